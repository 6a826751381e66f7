//! The move-to-front list of byte values.
//!
//! Ranks in radar data are spread over the whole list, so a plain move shifts some 128 bytes. Here the list
//! is a row of slots with its front last. A move copies its value to a new slot at the end and leaves a gap,
//! and the gaps are closed once for a whole [`GROUP`] of moves. Which slot each move takes from follows from
//! the ranks alone, and is worked out beforehand, for many groups at once.

use std::array;

use super::chunk::{Chunk, GROUP, GROUPS};
use super::huffman::Symbol;
use super::simd::{SPAN, Slots, Vectors};

/// The length of the list, whatever the size of the alphabet.
const VALUES: usize = 256;

/// The number of moves of each group that are traced together, so that the steps need not wait for each other.
const TRACED: usize = 5;

/// Making the moves and closing the gaps each take this many steps.
const STEPS: usize = (VALUES + GROUP).div_ceil(SPAN);

/// The number of times that [`List::apply`] pauses for other work.
pub(super) const PAUSES: usize = 2 * STEPS;

const _: () = assert!(GROUP.is_multiple_of(TRACED) && GROUP.is_multiple_of(STEPS));
const _: () = assert!(VALUES == (STEPS - 1) * SPAN, "the new slots are the last span");

/// A chunk of moves to the front.
pub(super) struct Moves {
    /// The slot that each move would take from if gaps were closed at once.
    places: Chunk<i16>,
    /// The slot that it does take from.
    sources: Chunk<u16>,
}

impl Moves {
    /// Moves that leave the list as it is.
    pub fn none() -> Self {
        Self { places: [[0; _]; _], sources: array::from_fn(|index| [(VALUES - 1 + index) as u16; _]) }
    }

    /// Becomes the moves that `symbols` ask for.
    ///
    /// Closing a move's gap would pull every slot from its place on down by one. So a move's source is found
    /// by undoing that for each move before it, the latest first.
    #[inline(always)]
    pub fn plan(&mut self, symbols: &Chunk<Symbol>) {
        for (place, symbol) in self.places.as_flattened_mut().iter_mut().zip(symbols.as_flattened()) {
            *place = i16::from(!symbol.rank());
        }
        for (batch, sources) in self.sources.as_chunks_mut::<TRACED>().0.iter_mut().enumerate() {
            let (earlier, own) =
                (&self.places[..batch * TRACED], &self.places.as_chunks::<TRACED>().0[batch]);
            // One more than each slot, since vectors compare for `>` and not for `>=`.
            let mut ends = [[0; GROUPS]; TRACED];
            for (index, ends) in ends.iter_mut().enumerate() {
                *ends = own[index].map(|place| place.wrapping_add(1));
                for places in own[..index].iter().rev() {
                    undo(places, ends);
                }
            }
            for places in earlier.iter().rev() {
                for ends in &mut ends {
                    undo(places, ends);
                }
            }
            for (sources, ends) in sources.iter_mut().zip(ends) {
                *sources = ends.map(|end| end.wrapping_sub(1) as u16);
            }
        }
    }
}

#[inline(always)]
fn undo(places: &[i16; GROUPS], ends: &mut [i16; GROUPS]) {
    for group in 0..GROUPS {
        ends[group] = ends[group].wrapping_add(i16::from(ends[group] > places[group]));
    }
}

/// Byte values, the most recently used last.
pub(super) struct List {
    slots: Slots,
    /// For each slot, `0xff` if it holds a value and zero if it is a gap.
    filled: Slots,
}

impl List {
    #[inline(always)]
    pub fn new(alphabet: &[u8]) -> Self {
        let mut list = Self { slots: [0; _], filled: [0; _] };
        for (slot, &value) in list.slots[..VALUES].iter_mut().rev().zip(alphabet) {
            *slot = value;
        }
        list
    }

    /// Makes one `group` of `moves`, and gives the `values` that came to the front.
    ///
    /// It calls `pause` with each number below [`PAUSES`] in turn, at even intervals of its work.
    #[inline(always)]
    pub fn apply(
        &mut self,
        vectors: impl Vectors,
        moves: &Moves,
        group: usize,
        values: &mut [u8; GROUP],
        mut pause: impl FnMut(usize),
    ) {
        self.filled[..VALUES + GROUP].fill(0xff);
        for (step, sources) in moves.sources.as_chunks::<{ GROUP / STEPS }>().0.iter().enumerate() {
            pause(step);
            for (index, sources) in sources.iter().enumerate() {
                let source = usize::from(sources[group]);
                self.slots[VALUES + step * (GROUP / STEPS) + index] = self.slots[source];
                self.filled[source] = 0;
            }
        }
        let mut closed = 0;
        for step in 0..STEPS {
            // Only the last step overwrites the new slots, and by then the stores to them are long done.
            if step == STEPS - 1 {
                values.copy_from_slice(&self.slots[VALUES..][..GROUP]);
            }
            pause(STEPS + step);
            closed = vectors.close_gaps(&mut self.slots, &self.filled, step * SPAN, closed);
        }
    }
}
