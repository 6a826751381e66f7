//! Writing records, so that a file appears whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use superdarn_core::timing::Stage;
use superdarn_core::{Error, Result};
use tempfile::TempPath;

use crate::compression::{Compression, Compressor};
use crate::dmap::Encoder;
use crate::formats::Record;

const BUFFER_BYTES: usize = 128 << 10;

/// Records as DMAP bytes. Threads can fill these for one [`Writer`].
#[derive(Debug, Default)]
pub struct Encoded {
    bytes: Vec<u8>,
    records: u64,
}

impl Encoded {
    /// Appends a record.
    pub fn push(&mut self, record: &impl Record) -> Result<()> {
        Encoder::record(&mut self.bytes, |out| record.encode(out))?;
        self.records += 1;
        Ok(())
    }

    /// Removes the records and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.records = 0;
    }
}

/// Writes records. Call [`finish`](Self::finish), or the file will not appear.
#[must_use]
pub struct Writer<'a> {
    output: Compressor<Box<dyn Write + Send + 'a>>,
    path: PathBuf,
    /// The file that is really being written, and the one that it will replace.
    draft: Option<(TempPath, PathBuf)>,
    pending: Encoded,
    records: u64,
}

impl<'a> Writer<'a> {
    /// Writes beside `path`, to replace it on finishing. A name that ends in `.bz2`, `.gz` or `.zst`
    /// is compressed. A device or a pipe is written directly.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            // Replace what a link points to, not the link.
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
                return Ok((File::create(path)?, None));
            }
            let folder = target.parent().unwrap_or(Path::new(""));
            let draft = tempfile::Builder::new()
                .prefix(".superdarn-")
                .make_in(folder, |path| File::create_new(path))?;
            let (file, draft) = draft.into_parts();
            if let Ok(earlier) = fs::metadata(&target) {
                file.set_permissions(earlier.permissions())?;
            }
            Ok((file, Some((draft, target))))
        };
        let (file, draft) = open().map_err(|error: std::io::Error| Error::from(error).in_file(path))?;
        Ok(Self { draft, ..Self::compressed(Box::new(file), path, Compression::for_path(path)) })
    }

    /// Writes plain DMAP to any output. Errors call it `name`.
    pub fn new(output: impl Write + Send + 'a, name: impl AsRef<Path>) -> Self {
        Self::compressed(Box::new(output), name.as_ref(), Compression::None)
    }

    fn compressed(output: Box<dyn Write + Send + 'a>, path: &Path, compression: Compression) -> Self {
        let output = Compressor::new(output, compression);
        Self { output, path: path.to_owned(), draft: None, pending: Encoded::default(), records: 0 }
    }

    /// Writes one record.
    pub fn write(&mut self, record: &impl Record) -> Result<()> {
        Stage::Convert.count(1);
        let pushed = Stage::Convert.time(|| self.pending.push(record));
        pushed.map_err(|error| error.at_record(self.records + 1).in_file(&self.path))?;
        self.records += 1;
        self.flush_at(BUFFER_BYTES)
    }

    /// Writes records that are already encoded.
    pub fn write_encoded(&mut self, records: &Encoded) -> Result<()> {
        self.pending.bytes.extend_from_slice(&records.bytes);
        self.records += records.records;
        self.flush_at(BUFFER_BYTES)
    }

    /// Writes every record, or stops at the first error, and finishes.
    pub fn write_all<T: Record>(mut self, records: impl IntoIterator<Item = Result<T>>) -> Result<u64> {
        records.into_iter().try_for_each(|record| self.write(&record?))?;
        self.finish()
    }

    /// Completes the output and returns the number of records in it.
    pub fn finish(mut self) -> Result<u64> {
        self.flush_at(0)?;
        let complete = || {
            self.output.finish()?.flush()?;
            self.draft
                .map_or(Ok(()), |(draft, target)| draft.persist(target).map_err(|failure| failure.error))
        };
        Stage::Write.time(complete).map_err(|error| Error::from(error).in_file(&self.path))?;
        Ok(self.records)
    }

    fn flush_at(&mut self, bytes: usize) -> Result<()> {
        if self.pending.bytes.len() >= bytes {
            Stage::Write.count(self.pending.bytes.len());
            let written = Stage::Write.time(|| self.output.write_all(&self.pending.bytes));
            written.map_err(|error| Error::from(error).in_file(&self.path))?;
            self.pending.clear();
        }
        Ok(())
    }
}
