//! Cutting a stream into blocks of whole records.

use std::io::{self, Read};

use superdarn_core::pool::{Pool, Pooled};
use superdarn_core::timing::Stage;
use superdarn_core::{Error, ErrorKind, Result};

use super::{HEADER_BYTES, SIGNATURE, word};

/// The largest record that is accepted. The largest real ones, of iqdat, are a few megabytes.
const MAX_RECORD_BYTES: usize = 64 << 20;
/// Small enough that a block and its decoded records stay in a core's own cache.
const BLOCK_BYTES: usize = 192 << 10;

/// One or more whole records, not yet looked into.
pub struct Block {
    buffer: Pooled<Vec<u8>>,
    range: std::ops::Range<usize>,
    /// The number of records.
    pub len: usize,
    /// The number of the first, from one.
    pub first_record: u64,
    /// The stream offset of the first.
    pub first_byte: u64,
}

impl Block {
    /// The records, back to back.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }

    /// The record that starts at `offset` in [`bytes`](Self::bytes).
    pub fn record_at(&self, offset: usize) -> Option<&[u8]> {
        let rest = &self.bytes()[offset..];
        Some(&rest[..word(rest, 4)?])
    }
}

/// The blocks of a stream. After damage it yields an error and goes on at the next record.
pub struct Blocks {
    input: Box<dyn Read + Send>,
    pool: Pool<Vec<u8>>,
    buffer: Pooled<Vec<u8>>,
    /// The part of `buffer` that has been read and not yet used.
    unused: std::ops::Range<usize>,
    state: State,
    bytes_used: u64,
    records_used: u64,
    /// How much to read for each block.
    pub block_bytes: usize,
}

enum State {
    Reading,
    /// The input has ended, perhaps with an error that is still to be reported.
    Ended(Option<io::Error>),
    Done,
}

/// The size of the record that `bytes` starts with, or as much as it takes to tell; `None` if no record does.
fn needed_bytes(bytes: &[u8]) -> Option<usize> {
    if bytes.len() < HEADER_BYTES {
        return bytes.iter().zip(SIGNATURE).all(|(&a, b)| a == b).then_some(HEADER_BYTES);
    }
    let (size, fields) = (word(bytes, 4)?, word(bytes, 8)? + word(bytes, 12)?);
    (bytes.starts_with(&SIGNATURE) && (HEADER_BYTES + 3 * fields..=MAX_RECORD_BYTES).contains(&size))
        .then_some(size)
}

impl Blocks {
    pub fn new(input: Box<dyn Read + Send>) -> Self {
        let pool = Pool::default();
        let (buffer, state) = (pool.take(), State::Reading);
        Self {
            input,
            pool,
            buffer,
            unused: 0..0,
            state,
            bytes_used: 0,
            records_used: 0,
            block_bytes: BLOCK_BYTES,
        }
    }

    fn unused(&self) -> &[u8] {
        &self.buffer[self.unused.clone()]
    }

    fn advance(&mut self, bytes: usize) {
        self.unused.start += bytes;
        self.bytes_used += bytes as u64;
    }

    /// Reads until at least `bytes` are unused, and a block's worth, or the input ends.
    fn fill(&mut self, bytes: usize) {
        let bytes = bytes.max(self.block_bytes);
        self.buffer.copy_within(self.unused.clone(), 0);
        self.unused = 0..self.unused.len();
        while self.unused.end < bytes && matches!(self.state, State::Reading) {
            // Grow with the data that arrive, not with the size that a header claims.
            let end = bytes.min(self.buffer.len().max(2 * self.unused.end).max(BLOCK_BYTES));
            if self.buffer.len() < end {
                self.buffer.resize(end, 0);
            }
            match Stage::Read.time(|| self.input.read(&mut self.buffer[self.unused.end..end])) {
                Ok(0) => self.state = State::Ended(None),
                Ok(read) => {
                    Stage::Read.count(read);
                    self.unused.end += read;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.state = State::Ended(Some(error)),
            }
        }
    }

    /// Hands over the whole records at the start of the unused bytes.
    fn cut_block(&mut self) -> Block {
        let (mut bytes, mut len) = (0, 0);
        while let Some(size) =
            needed_bytes(&self.unused()[bytes..]).filter(|size| bytes + size <= self.unused.len())
        {
            bytes += size;
            len += 1;
        }
        let (range, first_byte) = (self.unused.start..self.unused.start + bytes, self.bytes_used);
        self.advance(bytes);
        let mut next = self.pool.take();
        let rest = self.unused.len();
        if next.len() < rest {
            next.resize(rest, 0);
        }
        next[..rest].copy_from_slice(self.unused());
        self.unused = 0..rest;
        let first_record = self.records_used + 1;
        self.records_used += len as u64;
        Block { buffer: std::mem::replace(&mut self.buffer, next), range, len, first_record, first_byte }
    }

    /// Moves on to the next thing that looks like a record, and describes what was passed over.
    fn skip_damage(&mut self) -> Error {
        let start = self.bytes_used;
        loop {
            if self.unused.len() < HEADER_BYTES {
                self.fill(HEADER_BYTES);
            }
            if self.unused.len() < HEADER_BYTES {
                self.advance(self.unused.len());
                break;
            }
            if needed_bytes(self.unused()).is_some() {
                break;
            }
            let next = memchr::memmem::find(&self.unused()[1..], &SIGNATURE);
            self.advance(1 + next.unwrap_or(self.unused.len() - SIGNATURE.len()));
        }
        if start == 0 && self.unused.is_empty() {
            return Error::malformed("this is not a DMAP file");
        }
        Error::malformed(format!("the next {} bytes are not a DMAP record", self.bytes_used - start))
            .at_byte(start)
    }

    /// What is wrong with the way that the input ended, if anything.
    fn ending(&mut self, needed: usize) -> Option<Error> {
        let error = match std::mem::replace(&mut self.state, State::Done) {
            State::Ended(Some(error)) if self.bytes_used == 0 && self.unused.is_empty() => {
                return Some(error.into());
            }
            State::Ended(Some(error)) => error.into(),
            State::Ended(None) if !self.unused.is_empty() => Error::malformed(format!(
                "the file ends after {} of the {needed} bytes needed",
                self.unused.len()
            )),
            State::Ended(None) if self.bytes_used == 0 => return Some(ErrorKind::Empty.into()),
            _ => return None,
        };
        Some(error.at_record(self.records_used + 1).at_byte(self.bytes_used))
    }
}

impl Iterator for Blocks {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        loop {
            match needed_bytes(self.unused()) {
                None => return Some(Err(self.skip_damage())),
                Some(size) if size <= self.unused.len() => return Some(Ok(self.cut_block())),
                Some(size) if matches!(self.state, State::Reading) => self.fill(size),
                Some(size) => return self.ending(size).map(Err),
            }
        }
    }
}
