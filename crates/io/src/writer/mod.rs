//! Writing records, so that a file appears whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};

use superdarn_core::timing::Stage;
use superdarn_core::{Error, Result};

use crate::compression::{Compression, Compressor};
use crate::dmap::Encoder;
use crate::formats::Record;

mod aligned;
mod draft;

use aligned::Aligned;
pub use draft::Draft;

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
    output: Compressor<Aligned<Box<dyn Write + Send + 'a>>>,
    path: PathBuf,
    draft: Option<Draft>,
    /// Memory for the record that is being written.
    latest: Encoded,
    records: u64,
}

impl<'a> Writer<'a> {
    /// Writes beside `path`, to replace it on finishing. A name that ends in `.bz2`, `.gz` or `.zst`
    /// is compressed. A device or a pipe is written directly.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let opened = Draft::create(path).and_then(|draft| Ok((draft.handle()?, draft)));
        let (file, draft) = opened.map_err(|error| Error::from(error).in_file(path))?;
        Ok(Self { draft: Some(draft), ..Self::compressed(Box::new(file), path, Compression::for_path(path)) })
    }

    /// Writes plain DMAP to any output. Errors call it `name`.
    pub fn new(output: impl Write + Send + 'a, name: impl AsRef<Path>) -> Self {
        Self::compressed(Box::new(output), name.as_ref(), Compression::None)
    }

    /// Whether [`create`](Self::create) would compress a file of this name.
    #[doc(hidden)]
    pub fn compresses(path: &Path) -> bool {
        !matches!(Compression::for_path(path), Compression::None)
    }

    fn compressed(output: Box<dyn Write + Send + 'a>, path: &Path, compression: Compression) -> Self {
        let output = Compressor::new(Aligned::new(output), compression);
        Self { output, path: path.to_owned(), draft: None, latest: Encoded::default(), records: 0 }
    }

    /// The name that errors give the output.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes one record.
    pub fn write(&mut self, record: &impl Record) -> Result<()> {
        Stage::Convert.count(1);
        self.latest.clear();
        let pushed = Stage::Convert.time(|| self.latest.push(record));
        pushed.map_err(|error| error.at_record(self.records + 1).in_file(&self.path))?;
        self.records += 1;
        write(&mut self.output, &self.latest.bytes, &self.path)
    }

    /// Writes records that are already encoded.
    #[doc(hidden)]
    pub fn write_encoded(&mut self, records: &Encoded) -> Result<()> {
        self.records += records.records;
        write(&mut self.output, &records.bytes, &self.path)
    }

    /// Writes every record, or stops at the first error, and finishes.
    pub fn write_all<T: Record>(mut self, records: impl IntoIterator<Item = Result<T>>) -> Result<u64> {
        records.into_iter().try_for_each(|record| self.write(&record?))?;
        self.finish()
    }

    /// Completes the output and returns the number of records in it.
    pub fn finish(self) -> Result<u64> {
        let complete = || {
            self.output.finish()?.flush()?;
            self.draft.map_or(Ok(()), Draft::commit)
        };
        Stage::Write.time(complete).map_err(|error| Error::from(error).in_file(&self.path))?;
        Ok(self.records)
    }
}

fn write(output: &mut impl Write, bytes: &[u8], path: &Path) -> Result<()> {
    Stage::Write.count(bytes.len());
    Stage::Write.time(|| output.write_all(bytes)).map_err(|error| Error::from(error).in_file(path))
}
