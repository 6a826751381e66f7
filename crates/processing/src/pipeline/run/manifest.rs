//! What a folder's outputs were made from, so that a later run knows which of them still hold.
//!
//! The manifest has a page for each radar and day and one for each map, so no two jobs share a file and
//! a kill costs at most a page. A page that is damaged, or of another version, is taken to be blank.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use superdarn_core::{Error, Result};

use super::survey::Identity;
use crate::{Context, Damage, Warning};

/// What a page starts with. The digest of the rest follows. Change the number with the structs below.
const HEADER: &[u8] = b"superdarn manifest 1\n";
const MAX_PAGE_BYTES: usize = 64 << 20;

pub type Digest = [u8; 32];

/// The digest of a value's `Debug` text, which covers every field without a list of them.
pub fn digest(value: &impl Debug) -> Digest {
    let mut hasher = io::BufWriter::new(Sha256::new());
    write!(hasher, "{value:?}").and_then(|()| hasher.flush()).expect("hashing cannot fail");
    hasher.get_mut().finalize_reset().into()
}

/// What tells one state of a file from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    /// Its name without its folders, so that an archive can be moved.
    name: Vec<u8>,
    pub bytes: u64,
    modified_ns: i128,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        let modified_ns = match metadata.modified()?.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        Ok(Self { name: name_of(path).into(), bytes: metadata.len(), modified_ns })
    }
}

fn name_of(path: &Path) -> &[u8] {
    path.file_name().map_or(&[], OsStr::as_encoded_bytes)
}

/// All that decides an output's bits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub program: String,
    pub options: Digest,
    pub tables: Digest,
    pub inputs: Inputs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Inputs {
    /// A file of the archive.
    Source(Stamp, Identity),
    /// Other outputs, by the digests of their recipes. Making one of them again thus outdates nothing.
    Outputs(Vec<Digest>),
}

/// An output as it was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    name: Vec<u8>,
    pub recipe: Recipe,
    /// `None` if there were no records, and so is no file.
    stamp: Option<Stamp>,
    pub records: u64,
    pub warnings: Vec<Warning>,
    pub damage: Vec<Damage>,
}

impl Entry {
    /// Describes the file that has just been made at `path`.
    pub fn new(path: &Path, recipe: Recipe, records: u64, context: &Context) -> Self {
        let (warnings, damage) = (context.take_warnings(), context.take_damage());
        Self { name: name_of(path).into(), recipe, stamp: Stamp::of(path).ok(), records, warnings, damage }
    }
}

/// A folder of pages.
pub struct Manifest(pub PathBuf);

impl Manifest {
    /// Opens a page, waiting until no other process has it.
    pub fn page(&self, title: &str) -> Result<Page> {
        let path = self.0.join(title);
        let open = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = open.map_err(|error| Error::from(error).in_file(&path))?;
        // A file system without locks has been warned of.
        _ = file.lock();
        Ok(Page { entries: read(&file).unwrap_or_default(), file, path })
    }

    /// The archive's files that earlier runs looked into.
    pub fn sources(&self) -> Vec<(Stamp, Identity)> {
        let pages = fs::read_dir(&self.0).into_iter().flatten().flatten().par_bridge();
        let entries = pages.filter_map(|page| read(&File::open(page.path()).ok()?)).flatten_iter();
        let source = |entry: Entry| match entry.recipe.inputs {
            // With other hardware files, a record that was skipped might now be the first.
            Inputs::Source(stamp, identity) if entry.damage.is_empty() => Some((stamp, identity)),
            _ => None,
        };
        entries.filter_map(source).collect()
    }
}

fn read(file: &File) -> Option<Vec<Entry>> {
    let mut bytes = Vec::new();
    file.take(MAX_PAGE_BYTES as u64).read_to_end(&mut bytes).ok()?;
    let (sum, body) = bytes.strip_prefix(HEADER)?.split_first_chunk::<32>()?;
    let config = bincode::config::standard().with_limit::<MAX_PAGE_BYTES>();
    (Digest::from(Sha256::digest(body)) == *sum).then_some(())?;
    Some(bincode::serde::decode_from_slice(body, config).ok()?.0)
}

/// The entries of one job's outputs. It is locked while it is open.
pub struct Page {
    file: File,
    path: PathBuf,
    entries: Vec<Entry>,
}

impl Page {
    /// The entry of the output at `path`, if that was made by this recipe and has not been touched since.
    pub fn find(&self, path: &Path, recipe: &Recipe) -> Option<&Entry> {
        let entry = self.entries.iter().find(|entry| entry.name == name_of(path))?;
        (entry.recipe == *recipe && entry.stamp == Stamp::of(path).ok()).then_some(entry)
    }

    pub fn insert(&mut self, entry: Entry) -> Result<()> {
        self.entries.retain(|other| other.name != entry.name);
        self.entries.push(entry);
        self.save().map_err(|error| Error::from(error).in_file(&self.path))
    }

    /// Writes in place, since the lock belongs to this file and the digest exposes a torn write.
    fn save(&mut self) -> io::Result<()> {
        let body = bincode::serde::encode_to_vec(&self.entries, bincode::config::standard())
            .map_err(io::Error::other)?;
        let bytes = [HEADER, &Digest::from(Sha256::digest(&body)), &body].concat();
        self.file.rewind()?;
        self.file.write_all(&bytes)?;
        self.file.set_len(bytes.len() as u64)
    }
}
