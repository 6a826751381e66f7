//! The inverse Burrows–Wheeler transform.
//!
//! Each row of the sorted rotations links to the row that starts one byte earlier in the text, so following
//! the links spells the text backwards. The links fill 2.7 MB and are visited at random: a single walk would
//! wait for a cache miss at every byte. Instead, every [`STRIDE`]th row starts a walk that ends at the next
//! such row. [`LANES`] walks take turns, so their misses overlap, and their pieces are joined at the end.
//!
//! The links are a permutation whatever the block holds, so every walk ends and no row is passed twice.

use std::iter::StepBy;
use std::ops::Range;

use super::MAX_TEXT_BYTES;
use super::links::{LINK_BYTES, Links, Series};
use super::simd::{Simd, Vectors, WIDTH, dispatch, prefetch};

/// The distance between rows that start a walk, and so the mean length of one.
const STRIDE: usize = 1024;

/// The number of walks under way together.
const LANES: usize = 64;

/// The number of lanes whose steps are written out, one after another.
const UNROLLED: usize = 8;

/// The steps in a round, for which each lane gets that many bytes to write to. It is an odd number of cache
/// lines, so that the lanes write to different cache sets.
const ROUND: usize = 7 * LINE_BYTES;
const LINE_BYTES: usize = 64;

/// The number of pieces that are fetched ahead of the one that is being copied.
const PIECES_AHEAD: usize = 4;

/// Marks a lane that has no walk left. It runs on to the end of the round, and what it spells is not used.
const IDLE: u32 = u32::MAX;

/// What the walks have spelled. Only a lane's last round leaves bytes unused, and one more round is begun.
pub(super) type Spelled = [u8; MAX_TEXT_BYTES + 2 * LANES * ROUND];

/// A stretch of text that one walk spelled in one round.
#[derive(Clone, Copy, Default)]
struct Piece {
    start: u32,
    end: u32,
    /// The index of the piece that comes before this one in the text.
    previous: u32,
}

/// Returns the rotation in row `origin`, which takes the place of the links.
#[inline(never)]
pub(super) fn unsort<'a>(
    simd: Simd,
    links: &'a mut Links,
    series: &Series,
    origin: usize,
    spelled: &mut Spelled,
) -> &'a [u8] {
    let mut walks = Walks::new(series.rows, origin);
    while walks.lanes > 0 {
        let round = spelled[walks.round..].as_chunks_mut().0.first_chunk_mut();
        let round = round.expect("there is room for a round to spare");
        dispatch!(simd, |vectors| walks.take_round(vectors, links, series, round));
    }
    let text = &mut links[..series.rows];
    join(&walks.pieces, origin / STRIDE, spelled, text);
    text
}

/// The walks through one block.
struct Walks {
    /// The row that holds the text itself. The rows that start walks are whole strides from it.
    origin: usize,
    /// Those that are still to start one.
    starts: StepBy<Range<usize>>,
    /// The first piece of each walk, in the order of their rows, and then all other pieces.
    pieces: Vec<Piece>,
    /// The number of lanes that are in this round.
    lanes: usize,
    /// For each lane, where the link of its row is.
    offsets: [u32; LANES],
    /// For each lane, the index of the piece that it is spelling, or [`IDLE`].
    spelling: [u32; LANES],
    /// Where this round's bytes start.
    round: usize,
}

impl Walks {
    fn new(rows: usize, origin: usize) -> Self {
        let starts = (origin % STRIDE..rows).step_by(STRIDE);
        let (pieces, lanes) = (vec![Piece::default(); starts.len()], starts.len().min(LANES));
        let mut walks =
            Self { origin, starts, pieces, lanes, offsets: [0; _], spelling: [IDLE; _], round: 0 };
        for lane in 0..lanes {
            walks.start_walk(lane, (lane + 1) * ROUND);
        }
        walks
    }

    #[inline(always)]
    fn take_round(
        &mut self,
        vectors: impl Vectors,
        links: &Links,
        series: &Series,
        spelled: &mut [[u8; ROUND]; LANES],
    ) {
        for step in (0..ROUND).rev() {
            // A store that misses the cache holds up all others. So at each step, one lane's next line is fetched.
            let (lane, line) = (step % LANES, step / LINE_BYTES);
            let next_line_end = if line == 0 { (self.lanes + 1) * ROUND } else { line * LINE_BYTES };
            prefetch(spelled[lane].as_ptr().wrapping_add(next_line_end - LINE_BYTES));

            let (whole, rest) = self.offsets[..self.lanes].as_chunks_mut::<UNROLLED>();
            let (pieces, _) = spelled.as_chunks_mut::<UNROLLED>();
            for (offsets, pieces) in whole.iter_mut().zip(&mut *pieces) {
                take_steps(offsets, links, series, pieces, step);
            }
            if let Some(pieces) = pieces.get_mut(whole.len()) {
                take_steps(rest, links, series, pieces, step);
            }
            // A lane that has been dropped may add a false alarm.
            if self.offsets.iter().fold(false, |any, &offset| any | self.is_start(offset)) {
                self.end_walks(vectors, step);
            }
        }
        self.end_round();
    }

    /// Whether a walk starts at the row whose link is here. A link's size is odd, so the remainder tells.
    #[inline(always)]
    fn is_start(&self, offset: u32) -> bool {
        offset % STRIDE as u32 == (LINK_BYTES * self.origin % STRIDE) as u32
    }

    /// Gives a lane the next walk, if there is one, to be spelled backwards from `end`.
    fn start_walk(&mut self, lane: usize, end: usize) {
        self.spelling[lane] = IDLE;
        if let Some(row) = self.starts.next() {
            (self.offsets[lane], self.spelling[lane]) = ((LINK_BYTES * row) as u32, (row / STRIDE) as u32);
            self.pieces[row / STRIDE].end = end as u32;
        }
    }

    /// Ends the walks that have just come to the start of another.
    #[inline(always)]
    fn end_walks(&mut self, vectors: impl Vectors, step: usize) {
        let mut arrivals = 0;
        for (part, offsets) in self.offsets.as_chunks::<WIDTH>().0.iter().enumerate() {
            let mut flags = [0; WIDTH];
            for (flag, &offset) in flags.iter_mut().zip(offsets) {
                *flag = if self.is_start(offset) { 0xff } else { 0 };
            }
            arrivals |= u64::from(vectors.bits_of(flags)) << (part * WIDTH);
        }
        while arrivals != 0 {
            let lane = arrivals.trailing_zeros() as usize;
            arrivals &= arrivals - 1;
            if lane < self.lanes && self.spelling[lane] != IDLE {
                let at = self.round + lane * ROUND + step;
                let piece = &mut self.pieces[self.spelling[lane] as usize];
                piece.start = at as u32;
                piece.previous = self.offsets[lane] / (LINK_BYTES * STRIDE) as u32;
                self.start_walk(lane, at);
            }
        }
    }

    /// Drops the idle lanes, and gives each of the others a new piece.
    fn end_round(&mut self) {
        let (next_round, mut kept) = (self.round + self.lanes * ROUND, 0);
        for lane in 0..self.lanes {
            if self.spelling[lane] != IDLE {
                let next = self.pieces.len() as u32;
                let piece = &mut self.pieces[self.spelling[lane] as usize];
                (piece.start, piece.previous) = ((self.round + lane * ROUND) as u32, next);
                (self.offsets[kept], self.spelling[kept]) = (self.offsets[lane], next);
                kept += 1;
                self.pieces.push(Piece { end: (next_round + kept * ROUND) as u32, ..Piece::default() });
            }
        }
        (self.lanes, self.round) = (kept, next_round);
    }
}

/// Moves some lanes on by one row each, and spells the bytes of this `step`.
#[inline(always)]
fn take_steps(offsets: &mut [u32], links: &Links, series: &Series, spelled: &mut [[u8; ROUND]], step: usize) {
    for (offset, spelled) in offsets.iter_mut().zip(spelled) {
        let next;
        (spelled[step], next) = series.follow(links, *offset as usize);
        *offset = next as u32;
        prefetch(links.as_ptr().wrapping_add(next));
        // One link in 32 lies across two cache lines.
        prefetch(links.as_ptr().wrapping_add(next + LINK_BYTES - 1));
    }
}

/// Fills `text` from its end, starting with piece `last`.
///
/// A text that repeats itself has links that make several cycles, and one of them is gone round many times.
fn join(pieces: &[Piece], last: usize, spelled: &Spelled, mut text: &mut [u8]) {
    let previous = |piece: Piece| pieces[piece.previous as usize];
    let mut piece = pieces[last];
    let mut ahead = (0..PIECES_AHEAD).fold(piece, |piece, _| previous(piece));
    while !text.is_empty() {
        for line in (ahead.start as usize..).step_by(LINE_BYTES).take(ROUND / LINE_BYTES) {
            prefetch(spelled.as_ptr().wrapping_add(line.min(ahead.end as usize)));
        }
        let length = text.len().min((piece.end - piece.start) as usize);
        let (rest, tail) = text.split_at_mut(text.len() - length);
        tail.copy_from_slice(&spelled[piece.end as usize - length..piece.end as usize]);
        (text, piece, ahead) = (rest, previous(piece), previous(ahead));
    }
}
