//! Builds the last column of a block's sorted rotations from its symbols.
//!
//! Radar samples are close to noise, so a branch on the kind of each symbol would often be mispredicted.
//! But a rank stands for one byte, and so does the commonest run, a lone digit 1. Stretches that hold
//! nothing else are copied whole.

use std::hint::select_unpredictable;

use super::MAX_TEXT_BYTES;
use super::fault::Fault;
use super::huffman::Symbol;

/// The number of symbols that are appended together.
pub(super) const CHUNK: usize = 800;

/// The number of symbols that are tested for runs together.
const STRETCH: usize = 16;

/// The number of bytes that are written at once for a run, whatever its length.
const SPLAT: usize = 16;

/// Room for the longest column, and for what is written past its end before that is noticed.
pub(super) const COLUMN_BYTES: usize = MAX_TEXT_BYTES + STRETCH * SPLAT;

/// The column so far.
pub(super) struct Column<'a> {
    bytes: &'a mut [u8; COLUMN_BYTES],
    length: usize,
    /// What the next run digit is multiplied by. It doubles with each digit of a run.
    weight: usize,
}

impl<'a> Column<'a> {
    pub fn new(bytes: &'a mut [u8; COLUMN_BYTES]) -> Self {
        Self { bytes, length: 0, weight: 1 }
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// Appends what the first `count` of `symbols` stand for, given the byte value of each.
    #[inline(always)]
    pub fn extend(
        &mut self,
        symbols: &[Symbol; CHUNK],
        values: &[u8; CHUNK],
        count: usize,
    ) -> Result<(), Fault> {
        // For each symbol, whether it is a digit 2 or any digit that follows another.
        let mut lengthens = [0; CHUNK];
        lengthens[0] = symbols[0].digit();
        for index in 1..CHUNK {
            lengthens[index] = symbols[index].digit() & (2 | u8::from(symbols[index - 1].rank() == 0));
        }
        let (stretches, rest) = symbols[..count].as_chunks::<STRETCH>();
        for ((symbols, values), lengthens) in
            stretches.iter().zip(values.as_chunks::<STRETCH>().0).zip(lengthens.as_chunks::<STRETCH>().0)
        {
            if *lengthens != [0; STRETCH] {
                self.extend_with_runs(symbols, values)?;
            } else {
                self.bytes[self.length..][..STRETCH].copy_from_slice(values);
                self.length += STRETCH;
                self.weight = 1 + usize::from(symbols[STRETCH - 1].digit());
                self.check_length()?;
            }
        }
        self.extend_with_runs(rest, &values[count - rest.len()..])
    }

    /// Appends at most [`STRETCH`] symbols of any kind.
    #[inline(always)]
    fn extend_with_runs(&mut self, symbols: &[Symbol], values: &[u8]) -> Result<(), Fault> {
        for (symbol, &value) in symbols.iter().zip(values) {
            let run = self.weight * usize::from(symbol.digit());
            self.weight = select_unpredictable(run == 0, 1, 2 * self.weight);
            if run <= SPLAT {
                self.bytes[self.length..][..SPLAT].fill(value);
            } else {
                let room = self.bytes[..MAX_TEXT_BYTES].get_mut(self.length..self.length + run);
                room.ok_or(Fault::TooLong)?.fill(value);
            }
            self.length += run.max(1);
        }
        self.check_length()
    }

    #[inline(always)]
    fn check_length(&self) -> Result<(), Fault> {
        if self.length > MAX_TEXT_BYTES { Err(Fault::TooLong) } else { Ok(()) }
    }
}
