//! Ways to tell that a file, or a set of options, is as it was.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::fs::{self, File, Metadata};
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use superdarn_io::Checksum;

/// A SHA-256 digest.
pub type Digest = [u8; 32];

/// The digest of a value's `Debug` text, which covers every field without a list of them.
pub fn digest(value: &impl Debug) -> Digest {
    let mut hasher = io::BufWriter::new(Sha256::new());
    write!(hasher, "{value:?}").and_then(|()| hasher.flush()).expect("hashing cannot fail");
    hasher.get_mut().finalize_reset().into()
}

/// What tells one state of an input from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    /// Its name without its folders, so that an archive can be moved.
    name: Vec<u8>,
    bytes: u64,
    modified_ns: i128,
}

impl Stamp {
    /// The file's stamp as it is now.
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        Ok(Self { name: name_of(path).into(), bytes: metadata.len(), modified_ns: modified_ns(&metadata)? })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }
}

fn name_of(path: &Path) -> &[u8] {
    path.file_name().map_or(&[], OsStr::as_encoded_bytes)
}

fn modified_ns(metadata: &Metadata) -> io::Result<i128> {
    Ok(match metadata.modified()?.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    })
}

/// What tells an output from any other file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seal {
    pub bytes: u64,
    /// Version 1 of the manifest has none.
    pub checksum: Option<u64>,
    /// Its times, once it is known to be on the disk. Until then, and whenever they change, only reading
    /// it shows that it is whole.
    pub vouched: Option<Times>,
}

impl Seal {
    /// Stands for a file that is yet to be written. No file has it.
    pub const UNWRITTEN: Self = Self { bytes: u64::MAX, checksum: None, vouched: None };

    /// The seal of a file's present contents.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut checksum = Checksum::default();
        io::copy(&mut BufReader::with_capacity(1 << 18, File::open(path)?), &mut checksum)?;
        Ok(Seal::from(&checksum))
    }

    /// What it says of the contents.
    pub fn contents(&self) -> (u64, Option<u64>) {
        (self.bytes, self.checksum)
    }
}

/// When a file was modified and, where the system tells, when it last changed in any way. No program can
/// set the second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Times {
    modified_ns: i128,
    changed: (i64, i64),
}

impl Times {
    pub fn of(metadata: &Metadata) -> io::Result<Self> {
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = (0, 0);
        Ok(Self { modified_ns: modified_ns(metadata)?, changed })
    }
}

impl From<&Checksum> for Seal {
    fn from(checksum: &Checksum) -> Self {
        Self { bytes: checksum.bytes(), checksum: Some(checksum.value()), vouched: None }
    }
}
