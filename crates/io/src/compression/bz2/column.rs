//! Builds the last column of a block's sorted rotations from its symbols.
//!
//! Radar samples are close to noise, so a branch on the kind of each symbol would often be mispredicted.
//! But a rank stands for one byte, and so does the commonest run, a lone digit 1. Stretches that hold
//! nothing else are copied whole.

use std::hint::select_unpredictable;

use super::MAX_TEXT_BYTES;
use super::chunk::{Chunk, GROUP, GROUPS};
use super::fault::Fault;
use super::huffman::Symbol;

/// The number of symbols that are tested for runs together.
const STRETCH: usize = GROUP / 2;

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

    /// Appends what the first of `symbols` stand for, as many as have their byte value in `values`.
    #[inline(always)]
    pub fn extend(&mut self, symbols: &Chunk<Symbol>, values: &[u8]) -> Result<(), Fault> {
        const PARTS: usize = GROUP / STRETCH;
        let parts = symbols.as_chunks::<STRETCH>().0;
        let mut has_runs = [[0; GROUPS]; PARTS];
        for (has_runs, symbols) in has_runs.iter_mut().zip(parts) {
            *has_runs = find_runs(symbols);
        }
        for (index, values) in values.chunks(STRETCH).enumerate() {
            let (group, part) = (index / PARTS % GROUPS, index % PARTS);
            if has_runs[part][group] == 0 && values.len() == STRETCH {
                self.bytes[self.length..][..STRETCH].copy_from_slice(values);
                self.length += STRETCH;
                self.weight = 1 + usize::from(parts[part][STRETCH - 1][group].digit());
            } else {
                for (symbols, &value) in parts[part].iter().zip(values) {
                    self.push(symbols[group], value)?;
                }
            }
            if self.length > MAX_TEXT_BYTES {
                return Err(Fault::TooLong);
            }
        }
        Ok(())
    }

    /// Appends a symbol of any kind.
    #[inline(always)]
    fn push(&mut self, symbol: Symbol, value: u8) -> Result<(), Fault> {
        let run = self.weight * usize::from(symbol.digit());
        self.weight = select_unpredictable(run == 0, 1, 2 * self.weight);
        self.bytes[self.length..self.length + SPLAT].fill(value);
        if run > SPLAT {
            let room = self.bytes[..MAX_TEXT_BYTES].get_mut(self.length..self.length + run);
            room.ok_or(Fault::TooLong)?.fill(value);
        }
        self.length += run.max(1);
        Ok(())
    }
}

/// For each group, zero unless this stretch of it has a digit 2, or a digit that may follow another.
#[inline(always)]
fn find_runs(stretch: &[[Symbol; GROUPS]; STRETCH]) -> [u16; GROUPS] {
    let mut found = [0; GROUPS];
    for (group, found) in found.iter_mut().enumerate() {
        let mut before = 1;
        for symbols in stretch {
            let digit = symbols[group].digit();
            *found |= digit & (2 | before);
            before = digit;
        }
    }
    found
}
