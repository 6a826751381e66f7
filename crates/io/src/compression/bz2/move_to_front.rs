//! The move-to-front list of byte values.
//!
//! Ranks in radar data are spread over the whole list, so a plain move shifts some 128 bytes. Here the list
//! is a row of slots with its front last. A move copies its value to a new slot at the end and leaves a gap,
//! and the gaps are closed once for a whole [`GROUP`] of moves. Which slot each move takes from follows from
//! the ranks alone, and is worked out beforehand in vector lanes.

use std::array;

use super::huffman::{GROUP, Symbol};
use super::simd::{SPAN, Slots, Vectors};

/// The length of the list, whatever the size of the alphabet.
const VALUES: usize = 256;

/// The number of moves that are traced in one vector.
const LANES: usize = 16;

/// A group of moves, after enough that change nothing to fill whole vectors.
const PADDED: usize = GROUP.next_multiple_of(LANES);

/// Making the moves and closing the gaps each take this many steps.
const STEPS: usize = (VALUES + GROUP).div_ceil(SPAN);

/// The number of times that [`List::apply`] pauses for other work.
pub(super) const PAUSES: usize = 2 * STEPS;

const _: () = assert!(PADDED == 4 * LANES && GROUP.is_multiple_of(STEPS) && VALUES == (STEPS - 1) * SPAN);

/// A group of moves to the front.
#[derive(Clone, Copy)]
pub(super) struct Moves {
    /// For each move, the slot that it would take from if gaps were closed at once. Padding comes first.
    places: [i16; LANES + PADDED],
    /// For each move, the slot that it does take from.
    sources: [u16; PADDED],
}

impl Moves {
    /// Moves that leave the list as it is.
    pub fn none() -> Self {
        let sources = array::from_fn(|index| (VALUES - 1 + GROUP + index - PADDED) as u16);
        Self { places: [i16::MAX; _], sources }
    }

    /// Turns `groups` into the moves that `symbols` ask for.
    #[inline(always)]
    pub fn plan(groups: &mut [Self], symbols: &[Symbol]) {
        for (moves, symbols) in groups.iter_mut().zip(symbols.as_chunks::<GROUP>().0) {
            for (place, symbol) in moves.places[LANES + PADDED - GROUP..].iter_mut().zip(symbols) {
                *place = i16::from(!symbol.rank());
            }
        }
        // A separate pass, since loading across stores that are still under way is slow.
        for moves in groups {
            moves.trace();
        }
    }

    /// Finds the sources.
    ///
    /// Closing a move's gap would pull every slot from its place on down by one. So a move's source is found
    /// by undoing that for each move before it, the latest first.
    #[inline(always)]
    fn trace(&mut self) {
        // One more than each slot, since vectors compare for `>` and not for `>=`.
        let mut ends: [i16; PADDED] = array::from_fn(|index| self.places[LANES + index].wrapping_add(1));
        self.undo::<3>(&mut ends);
        self.undo::<2>(&mut ends);
        self.undo::<1>(&mut ends);
        self.undo::<0>(&mut ends);
        for (source, end) in self.sources.iter_mut().zip(ends) {
            *source = end.wrapping_sub(1) as u16;
        }
    }

    /// In each lane of the vectors from `FIRST` on, undoes the [`LANES`] moves before that lane of `FIRST`.
    #[inline(always)]
    fn undo<const FIRST: usize>(&self, ends: &mut [i16; PADDED]) {
        for window in ((FIRST * LANES).max(PADDED - GROUP + 1)..FIRST * LANES + LANES).rev() {
            let places = &self.places[window..][..LANES];
            for ends in &mut ends.as_chunks_mut::<LANES>().0[FIRST..] {
                for lane in 0..LANES {
                    ends[lane] = ends[lane].wrapping_add(i16::from(ends[lane] > places[lane]));
                }
            }
        }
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

    /// Makes the `moves`, and gives the `values` that came to the front.
    ///
    /// It calls `pause` with each number below [`PAUSES`] in turn, at even intervals of its work.
    #[inline(always)]
    pub fn apply(
        &mut self,
        vectors: impl Vectors,
        moves: &Moves,
        values: &mut [u8; GROUP],
        mut pause: impl FnMut(usize),
    ) {
        self.filled[..VALUES + GROUP].fill(0xff);
        for step in 0..STEPS {
            pause(step);
            for index in 0..GROUP / STEPS {
                let index = step * (GROUP / STEPS) + index;
                let source = usize::from(moves.sources[PADDED - GROUP + index]);
                self.slots[VALUES + index] = self.slots[source];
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
