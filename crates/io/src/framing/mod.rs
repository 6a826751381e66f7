//! Cutting a stream into blocks of whole records, and finding the next record after damage.

use std::io::Read;
use std::ops::Range;

use superdarn_core::pool::Pooled;
use superdarn_core::{DamageKind, Error, ErrorKind, Result};

use crate::frame::{Frame, START_BYTES};

mod container;
mod input;

pub use container::Container;
pub use input::BLOCK_BYTES;
use input::{Input, Stop};

/// How far the next record is looked for. A small compressed file can expand almost without end.
const MAX_SEARCH_BYTES: u64 = 256 << 20;
/// The sizes of record that may make a block run over.
const LARGE_BYTES: Range<usize> = 32 << 10..BLOCK_BYTES;

/// One or more whole records, not yet looked into.
pub struct Block {
    buffer: Pooled<Vec<u8>>,
    /// Where the first record starts in `buffer`.
    start: usize,
    /// The offset from there of each record, and of the end.
    bounds: Vec<usize>,
    pub container: Container,
    /// The number of the first, from one.
    pub first_record: u64,
    first_byte: u64,
}

impl Block {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn record(&self, index: usize) -> &[u8] {
        &self.buffer[self.start..][self.bounds[index]..self.bounds[index + 1]]
    }

    /// A record's offset in the stream.
    pub fn byte(&self, index: usize) -> u64 {
        self.first_byte + self.bounds[index] as u64
    }
}

/// The blocks of a stream. After damage it yields an error and goes on at the next record.
pub struct Blocks {
    input: Input,
    container: Container,
    state: State,
    /// Whether the container is still to be recognised.
    is_at_start: bool,
    records: u64,
    /// The stream offset of the end of the last record.
    last_end: u64,
    /// The size of the largest record so far.
    largest: usize,
    /// What to say if the stream has no record, until it has had one or a fault.
    without_records: Option<Error>,
    /// How much to read for each block.
    pub block_bytes: usize,
}

#[derive(PartialEq)]
enum State {
    Reading,
    /// What comes next is the rest of a record whose loss has been reported.
    AfterGap,
    Done,
}

impl Blocks {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        Self {
            input: Input::new(source),
            container: Container::Dmap,
            state: State::Reading,
            is_at_start: true,
            records: 0,
            last_end: 0,
            largest: 0,
            without_records: Some(ErrorKind::Empty.into()),
            block_bytes: BLOCK_BYTES,
        }
    }

    fn recognise(&mut self) {
        self.input.fill(BLOCK_BYTES);
        self.is_at_start = self.input.unused().is_empty();
        self.container = Container::recognise(self.input.unused());
    }

    /// What is at this offset in the unused bytes.
    ///
    /// A record that lost some bytes, or whose size lies, covers the start of the next. Searching every
    /// record for that would be slow, so only those are searched that are larger than any before, or
    /// that no record follows.
    #[inline]
    fn examine(&mut self, offset: usize) -> Frame {
        let bytes = &self.input.unused()[offset..];
        match self.container.frame(bytes) {
            Frame::Record(size) if bytes.len() < size + START_BYTES && self.input.stop.is_none() => {
                Frame::Short(Some(size + START_BYTES))
            }
            Frame::Record(size) if size > self.largest || !self.container.is_start(&bytes[size..]) => {
                if self.container.find_start(bytes, 1..size).is_some() {
                    return Frame::Broken(Frame::OVERLAPS);
                }
                self.largest = self.largest.max(size);
                Frame::Record(size)
            }
            frame => frame,
        }
    }

    /// Hands over the record of this size, and those after it that are whole.
    fn cut_block(&mut self, first_size: usize) -> Block {
        let (mut bounds, mut end) = (vec![0, first_size], first_size);
        while end < self.block_bytes {
            match self.examine(end) {
                Frame::Record(size) => {
                    end += size;
                    bounds.push(end);
                }
                // To read the rest of a large record takes less time than to copy its start into the next block.
                Frame::Short(Some(size)) if LARGE_BYTES.contains(&size) && self.input.stop.is_none() => {
                    self.input.fill(end + size + START_BYTES);
                }
                _ => break,
            }
        }
        let (first_record, first_byte) = (self.records + 1, self.input.position);
        let (buffer, start) = self.input.split_off(end);
        let block = Block { buffer, start, bounds, container: self.container, first_record, first_byte };
        self.records += block.len() as u64;
        (self.last_end, self.without_records) = (self.input.position, None);
        block
    }

    fn has_searched_enough(&self) -> bool {
        self.input.position - self.last_end > MAX_SEARCH_BYTES
    }

    /// Moves on to the first record at or after this offset, and says whether there was one before the
    /// input stopped.
    fn seek(&mut self, mut from: usize) -> bool {
        while !self.has_searched_enough() {
            let (bytes, has_stopped) = (self.input.unused(), self.input.stop.is_some());
            let end = bytes.len().saturating_sub(if has_stopped { 0 } else { START_BYTES });
            let found = self.container.find_start(bytes, from..end);
            if found.is_some() || has_stopped {
                self.input.advance(found.unwrap_or(end));
                return found.is_some();
            }
            if end > from {
                // In text, the byte before a record is part of what marks it.
                self.input.advance(end - 1);
                from = 1;
            }
            self.input.fill(BLOCK_BYTES);
        }
        false
    }

    /// Passes over junk, or over a record that the input stops in, and says what was wrong, if anything.
    fn recover(&mut self, frame: Frame) -> Option<Error> {
        let (start, without_records) = (self.input.position, self.without_records.take());
        let foreign = (start == 0).then(|| container::describe_foreign(self.input.unused()));
        let is_found = self.seek(1);
        let (end, skipped) = (self.input.position, self.input.position - start);
        let stop = if is_found { None } else { self.input.stop.take() };
        self.state = match stop {
            Some(Stop::Gap(_)) => State::AfterGap,
            None if is_found => State::Reading,
            _ => State::Done,
        };
        let (damage, problem) = match (stop, frame, foreign) {
            (Some(Stop::Failure(error)), ..) if end == 0 => return Some(error.into()),
            (Some(Stop::Failure(error)), ..) => return Some(Error::from(error).at_byte(end)),
            (Some(Stop::Gap(error)), ..) => (DamageKind::Compression, error.to_string()),
            _ if !is_found && self.has_searched_enough() => (
                DamageKind::Other,
                "there is no record within the limit of 256 MiB; the rest was not read".into(),
            ),
            _ if skipped == 0 => return without_records,
            (Some(Stop::End), Frame::Foreign, Some(foreign)) => {
                return Some(Error::damaged(DamageKind::NotARecord, foreign));
            }
            (Some(Stop::End), Frame::Short(Some(size)), _) => (
                DamageKind::CutOff,
                format!("the file ends at byte {end}, after {skipped} of the record's {size} bytes"),
            ),
            (Some(Stop::End), Frame::Short(None), _) => {
                (DamageKind::CutOff, format!("the file ends at byte {end}, within the record"))
            }
            (_, Frame::Foreign, _) => {
                (DamageKind::NotARecord, format!("the next {skipped} bytes are not a record"))
            }
            (_, Frame::Broken(fault), _) => {
                (DamageKind::Framing, format!("{fault}; {skipped} bytes were passed over"))
            }
            _ => (DamageKind::Framing, format!("{}; {skipped} bytes were passed over", Frame::OVERLAPS)),
        };
        let error = Error::damaged(damage, problem).at_byte(start);
        if skipped == 0 || matches!(frame, Frame::Foreign) {
            return Some(error);
        }
        self.records += 1;
        Some(error.at_record(self.records))
    }
}

impl Iterator for Blocks {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        while self.state != State::Done {
            if self.is_at_start {
                self.recognise();
            }
            if std::mem::replace(&mut self.state, State::Reading) == State::AfterGap {
                self.seek(0);
            }
            self.input.fill(self.block_bytes);
            match self.examine(0) {
                Frame::Record(size) => return Some(Ok(self.cut_block(size))),
                Frame::Filler(size) if !self.has_searched_enough() => self.input.advance(size),
                Frame::Short(size) if self.input.stop.is_none() => {
                    self.input.fill(size.unwrap_or(2 * self.input.unused().len() + START_BYTES));
                }
                frame => return self.recover(frame).map(Err),
            }
        }
        None
    }
}
