//! What a folder's outputs were made from, so that a later run knows which of them still hold.
//!
//! The manifest has a page for each output and each input, named after that file, so no two jobs share
//! one. A page is written before its output appears, so even a blank or damaged one shows that the name is ours.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use superdarn_core::Network;

mod entry;
mod page;
mod stamps;
mod version_1;

pub use entry::{Entry, GridNote, MapNote, Note, Recipe, SourceNote};
pub use page::Page;
pub use stamps::{Digest, Seal, Stamp, Times, digest};

type Entries = BTreeMap<OsString, Arc<Entry>>;

/// The entries of a folder of pages, as they were when it was read.
#[derive(Default)]
pub struct Manifest {
    pub entries: Entries,
    /// Those that version 1 made, whether or not later ones have taken their place.
    pub version_1: Entries,
}

impl Manifest {
    pub fn read(folder: &Path, network: &Network) -> io::Result<Self> {
        let pages = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            pages => pages?.collect::<io::Result<_>>()?,
        };
        let read = |page: fs::DirEntry| {
            let bytes = page::bytes_of(&File::open(page.path()).ok()?)?;
            let name = page.path().file_stem()?.to_owned();
            let current = page::decode(&bytes, page::HEADER).map(|entry| (name, Arc::new(entry)));
            Some((current, version_1::entries(&page.file_name(), &bytes, network).unwrap_or_default()))
        };
        let (current, old): (Vec<_>, Vec<_>) = pages.into_par_iter().filter_map(read).unzip();
        let version_1 =
            Entries::from_iter(old.into_iter().flatten().map(|(name, old)| (name, Arc::new(old))));
        let mut entries = version_1.clone();
        entries.extend(current.into_iter().flatten());
        Ok(Self { entries, version_1 })
    }

    /// Each entry of one sort, with its name and its note.
    pub fn all<T: 'static>(
        &self,
        note: fn(&Entry) -> Option<&T>,
    ) -> impl Iterator<Item = (&OsString, &Arc<Entry>, &T)> {
        self.entries.iter().filter_map(move |(name, entry)| Some((name, entry, note(entry)?)))
    }
}
