//! The move-to-front list of byte values.
//!
//! Ranks in radar data are spread over the whole list, so a plain move shifts some 128 bytes. Here the list
//! is a row of slots with its front last. A move copies its value to a new slot at the end and leaves a gap,
//! and the gaps are closed once for a whole [`GROUP`] of moves. Which slot each move takes from follows from
//! the ranks alone, and is worked out beforehand, with vectors.
//!
//! A slot holds not a byte but its next [`Link`], so the moves also count each byte's rows.

use std::array;

use super::group::{FIRST, GROUP, LANES, Padded, VECTORS};
use super::links::{IN_USE, Link};
use super::simd::{SPAN, Slots, Vectors, Words};

/// The length of the list, whatever the size of the alphabet.
const VALUES: usize = 256;

/// Making the moves and closing the gaps each take this many steps.
const STEPS: usize = (VALUES + GROUP).div_ceil(SPAN);

/// The number of times that [`List::apply`] pauses for other work.
pub(super) const PAUSES: usize = 2 * STEPS;

const _: () = assert!(GROUP.is_multiple_of(STEPS));
const _: () = assert!(VALUES == (STEPS - 1) * SPAN, "the new slots are the last span");

const _: () = assert!(STEPS == 5 && VECTORS == 4, "their loops are written out");

/// A loop that is written out, so that every index in it is a constant.
macro_rules! unrolled {
    ($index:ident in [$($value:literal),*] => $body:block) => {$({
        let $index: usize = $value;
        $body
    })*};
}

/// A group of moves to the front: the slot that each takes from.
#[repr(align(64))]
pub(super) struct Moves([Words; VECTORS]);

impl Moves {
    /// Moves that leave the list as it is.
    pub fn none() -> Self {
        let slot = |at: usize| (VALUES - 1 + LANES + at - FIRST) as i16;
        Self(array::from_fn(|vector| array::from_fn(|lane| slot(vector * LANES + lane))))
    }

    #[inline(always)]
    fn slot(&self, index: usize) -> usize {
        usize::from(self.0.as_flattened()[FIRST - LANES + index] as u16)
    }
}

/// Finds a group's moves, a part at a time. Each has a lane.
pub(super) struct Planner<'a> {
    /// The slot that each move would take from if gaps were closed at once.
    places: &'a Padded<i16>,
    /// One more than each one's slot so far, since vectors compare for `>` and not for `>=`.
    ends: [Words; VECTORS],
}

impl<'a> Planner<'a> {
    #[inline(always)]
    pub fn new(vectors: impl Vectors, places: &'a Padded<i16>) -> Self {
        let mut ends = [[0; LANES]; VECTORS];
        for (vector, ends) in ends.iter_mut().enumerate() {
            *ends = vectors.raise_over(vector_at(places, LANES * (vector + 1)), [-1; LANES]);
        }
        Self { places, ends }
    }

    /// Does one of [`PAUSES`] equal parts.
    ///
    /// Closing a move's gap would pull every slot from its place on down by one. So a move's source is found
    /// by undoing that for each move before it, the latest first.
    #[inline(always)]
    pub fn plan_part(&mut self, vectors: impl Vectors, part: usize) {
        unrolled!(vector in [0, 1, 2, 3] => {
            let (own, ends) = (LANES * (vector + 1), &mut self.ends[vector]);
            let earlier_moves = own + LANES - 1 - FIRST;
            for back in earlier_moves * part / PAUSES..earlier_moves * (part + 1) / PAUSES {
                *ends = vectors.raise_over(*ends, vector_at(self.places, own - 1 - back));
            }
        });
    }

    #[inline(always)]
    pub fn finish(mut self) -> Moves {
        self.ends.as_flattened_mut().iter_mut().for_each(|end| *end = end.wrapping_sub(1));
        Moves(self.ends)
    }
}

#[inline(always)]
fn vector_at(places: &Padded<i16>, first: usize) -> Words {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&places[first..][..LANES]))
}

/// The next link of each byte value, the most recently used last. A gap is zero.
pub(super) struct List<'a>(&'a mut Slots);

impl<'a> List<'a> {
    #[inline(always)]
    pub fn new(slots: &'a mut Slots, alphabet: &[u8]) -> Self {
        slots[..VALUES].fill(IN_USE);
        for (slot, &value) in slots[..VALUES].iter_mut().rev().zip(alphabet) {
            *slot |= Link::from(value);
        }
        Self(slots)
    }

    pub fn links(&mut self) -> &mut [Link] {
        &mut self.0[..VALUES]
    }

    /// Makes a group of `moves`. `advance` gets each one's index and link, and says what comes to the front.
    ///
    /// It calls `pause` with each number below [`PAUSES`] in turn, at even intervals of its work.
    #[inline(always)]
    pub fn apply(
        &mut self,
        vectors: impl Vectors,
        moves: &Moves,
        mut advance: impl FnMut(usize, Link) -> Link,
        mut pause: impl FnMut(usize),
    ) {
        let slots = &mut *self.0;
        unrolled!(step in [0, 1, 2, 3, 4] => {
            pause(step);
            for index in step * (GROUP / STEPS)..(step + 1) * (GROUP / STEPS) {
                let link = std::mem::take(&mut slots[moves.slot(index)]);
                slots[VALUES + index] = advance(index, link);
            }
        });
        let mut closed = 0;
        unrolled!(step in [0, 1, 2, 3, 4] => {
            pause(STEPS + step);
            closed = vectors.close_gaps(slots, step * SPAN, closed);
        });
        debug_assert_eq!(closed, VALUES);
    }
}
