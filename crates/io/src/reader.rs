//! Reading records from a file or a pipe, lazily.

use std::fs::File;
use std::io::Read;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use superdarn_core::pool::{Pool, Pooled};
use superdarn_core::timing::Stage;
use superdarn_core::{Error, ErrorKind, Result};

use crate::compression::decompress;
use crate::dmap::{Block, Blocks, Fields, Index};
use crate::formats::{self, Record};

/// A stream of records of type `T`. bzip2, gzip and zstd are recognised by content.
///
/// A record that cannot be read gives an error with its place, and reading goes on with the next.
pub struct Reader<T> {
    blocks: Blocks,
    path: Arc<Path>,
    indices: Pool<Index>,
    batch: Option<Batch<T>>,
}

impl<T: Record> Reader<T> {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(File::open(path).map_err(|error| Error::from(error).in_file(path))?, path)
    }

    /// Reads from any source. Errors call it `name`.
    pub fn new(input: impl Read + Send + 'static, name: impl AsRef<Path>) -> Result<Self> {
        let path: Arc<Path> = name.as_ref().into();
        let input = decompress(input).map_err(|error| Error::from(error).in_file(&path))?;
        Ok(Self { blocks: Blocks::new(input), path, indices: Pool::default(), batch: None })
    }

    /// The name that errors give the input.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the next record into `record`, reusing its memory. Returns false at the end.
    pub fn read_into(&mut self, record: &mut T) -> Result<bool> {
        self.with_next(|fields| formats::decode(record, fields)).transpose().map(|read| read.is_some())
    }

    /// Passes the next record's fields to `read`.
    pub(crate) fn with_next<U>(
        &mut self,
        read: impl FnOnce(&mut Fields<'_>) -> Result<U>,
    ) -> Option<Result<U>> {
        match self.next_batch()? {
            Ok(batch) => self.batch.insert(batch).with_next(read),
            Err(error) => Some(Err(error)),
        }
    }

    /// The rest of the records in batches, still to be decoded, so that other threads can do that.
    pub fn into_batches(mut self) -> impl Iterator<Item = Result<Batch<T>>> + Send {
        std::iter::from_fn(move || self.next_batch())
    }

    /// Makes batches of about this many bytes. The default suits a CPU core's cache.
    #[must_use]
    pub fn with_batch_bytes(mut self, bytes: usize) -> Self {
        self.blocks.block_bytes = bytes;
        self
    }

    fn next_batch(&mut self) -> Option<Result<Batch<T>>> {
        if let Some(batch) = self.batch.take().filter(|batch| !batch.is_empty()) {
            return Some(Ok(batch));
        }
        let block = self.blocks.next()?.map_err(|error| error.in_file(&self.path));
        Some(block.map(|block| Batch {
            block,
            path: Arc::clone(&self.path),
            index: self.indices.take(),
            decoded: 0,
            offset: 0,
            record: PhantomData,
        }))
    }
}

impl<T: Record> Iterator for Reader<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        let mut record = T::default();
        Stage::Convert.count(1);
        Stage::Convert.time(|| self.read_into(&mut record)).map(|read| read.then_some(record)).transpose()
    }
}

/// Consecutive records in a pooled buffer, still to be decoded.
pub struct Batch<T> {
    block: Block,
    path: Arc<Path>,
    index: Pooled<Index>,
    decoded: usize,
    offset: usize,
    record: PhantomData<T>,
}

impl<T: Record> Batch<T> {
    /// The number of records left.
    pub fn len(&self) -> usize {
        self.block.len - self.decoded
    }

    /// Whether every record has been decoded.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name that errors give the input.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number in the file of the next record, from one.
    pub fn next_record(&self) -> u64 {
        self.block.first_record + self.decoded as u64
    }

    /// Decodes the next record into `record`, reusing its memory. Returns false at the end.
    pub fn read_into(&mut self, record: &mut T) -> Result<bool> {
        self.with_next(|fields| formats::decode(record, fields)).transpose().map(|read| read.is_some())
    }

    /// As [`read_into`](Self::read_into), and gives an error from `check` the record's place.
    pub fn read_checked(&mut self, record: &mut T, check: impl FnOnce(&T) -> Result<()>) -> Result<bool> {
        let read = self.with_next(|fields| formats::decode(record, fields).and_then(|()| check(record)));
        read.transpose().map(|read| read.is_some())
    }

    /// Shows the next record to `look`, and leaves it to be read again. If decoding or `look` fails, the
    /// record is used up instead.
    pub fn peek<U>(&mut self, look: impl FnOnce(&T) -> Result<U>) -> Result<U> {
        let (mut record, place) = (T::default(), (self.decoded, self.offset));
        let seen = self.with_next(|fields| formats::decode(&mut record, fields).and_then(|()| look(&record)));
        seen.unwrap_or_else(|| Err(ErrorKind::Empty.into())).inspect(|_| (self.decoded, self.offset) = place)
    }

    fn with_next<U>(&mut self, read: impl FnOnce(&mut Fields<'_>) -> Result<U>) -> Option<Result<U>> {
        let (number, byte) = (self.next_record(), self.block.first_byte + self.offset as u64);
        let bytes = self.block.record_at(self.offset)?;
        self.decoded += 1;
        self.offset += bytes.len();
        let result = Fields::parse(bytes, &mut self.index).and_then(|mut fields| read(&mut fields));
        Some(result.map_err(|error| error.at_record(number).at_byte(byte).in_file(&self.path)))
    }
}
