//! The inverse Burrows–Wheeler transform.
//!
//! Each row of the sorted rotations links to the row that starts one byte earlier in the text, so following
//! the links spells the text backwards. The links fill 3.6 MB and are visited at random: a single walk would
//! wait for a cache miss at every byte. Instead, every [`STRIDE`]th row starts a walk that ends at the next
//! such row. [`LANES`] walks take turns, so their misses overlap, and their pieces are joined at the end.

use super::simd::prefetch;
use super::{HeapArray, MAX_TEXT_BYTES};

/// The distance between rows that start a walk, and so the mean length of one.
const STRIDE: usize = 256;

/// The number of walks under way together.
const LANES: usize = 32;

/// The steps in a round, for which each lane gets that many bytes to write to. It is an odd number of cache
/// lines, so that the lanes write to different cache sets.
const ROUND: usize = 5 * 64;

/// A power of two above any row, so that a mask takes the place of a bounds check.
const ROWS: usize = MAX_TEXT_BYTES.next_power_of_two();

// Only a lane's last round leaves bytes unused.
const _: () = assert!(MAX_TEXT_BYTES + LANES * ROUND <= ROWS);

/// The transform's working memory.
#[derive(Default)]
pub(super) struct Unsorter {
    /// For each row, its last byte, and above that the number of earlier rows that end in the same byte.
    links: HeapArray<u32, ROWS>,
    /// What the walks have spelled.
    spelled: HeapArray<u8, ROWS>,
    /// The first piece of each walk, in the order of their rows, and then all other pieces.
    pieces: Vec<Piece>,
}

/// A stretch of text that one walk spelled in one round.
#[derive(Clone, Copy, Default)]
struct Piece {
    start: u32,
    end: u32,
    /// The index of the piece that comes before this one in the text.
    previous: u32,
}

impl Unsorter {
    /// Replaces the last `column` of the sorted rotations with the rotation in row `origin`.
    pub fn unsort(&mut self, column: &mut [u8], origin: usize) {
        let first_rows = self.link(column);
        self.walk(&first_rows, column.len(), origin % STRIDE);
        self.join(origin / STRIDE, column);
    }

    /// Fills `links`, and returns the first row that starts with each byte value.
    #[inline(never)]
    fn link(&mut self, column: &[u8]) -> [u32; 256] {
        let mut next: [u32; 256] = std::array::from_fn(|byte| byte as u32);
        for (link, &byte) in self.links.0.iter_mut().zip(column) {
            *link = next[usize::from(byte)];
            next[usize::from(byte)] += 1 << 8;
        }
        let mut rows = 0;
        next.map(|link| {
            rows += link >> 8;
            rows - (link >> 8)
        })
    }

    /// Walks from each row that is `phase` past a multiple of [`STRIDE`] to the next such row.
    ///
    /// The links are a permutation whatever the column holds, so every walk ends and no row is passed twice.
    #[inline(never)]
    fn walk(&mut self, first_rows: &[u32; 256], row_count: usize, phase: usize) {
        let (links, pieces) = (&*self.links.0, &mut self.pieces);
        let mut starts = (phase..row_count).step_by(STRIDE);
        pieces.clear();
        pieces.resize(starts.len(), Piece::default());

        let mut lanes: Vec<Lane> = starts.by_ref().take(LANES).map(Lane::starting_at).collect();
        let mut used = 0;
        while !lanes.is_empty() {
            let round = self.spelled.0[used..].as_chunks_mut::<ROUND>().0;
            for lane in &mut lanes {
                lane.start = used as u32;
                used += ROUND;
                pieces[lane.piece as usize].end = used as u32;
            }
            for step in (0..ROUND).rev() {
                for (lane, bytes) in lanes.iter_mut().zip(&mut *round) {
                    let link = links[lane.row as usize % ROWS];
                    bytes[step] = link as u8;
                    lane.row = first_rows[usize::from(link as u8)] + (link >> 8);
                    prefetch(links.as_ptr().wrapping_add(lane.row as usize));
                    if lane.row as usize % STRIDE == phase && lane.piece != IDLE {
                        lane.end_walk(step, starts.next(), pieces);
                    }
                }
            }
            lanes.retain(|lane| lane.piece != IDLE);
            for lane in &mut lanes {
                let next = pieces.len() as u32;
                let piece = &mut pieces[lane.piece as usize];
                (piece.start, piece.previous) = (lane.start, next);
                lane.piece = next;
                pieces.push(Piece::default());
            }
        }
    }

    /// Fills `text` from its end, starting with piece `last`.
    ///
    /// A text that repeats itself has links that make several cycles, and one of them is gone round many times.
    #[inline(never)]
    fn join(&self, last: usize, mut text: &mut [u8]) {
        let mut piece = self.pieces[last];
        while !text.is_empty() {
            let length = text.len().min((piece.end - piece.start) as usize);
            let (rest, tail) = text.split_at_mut(text.len() - length);
            tail.copy_from_slice(&self.spelled.0[piece.end as usize - length..piece.end as usize]);
            (text, piece) = (rest, self.pieces[piece.previous as usize]);
        }
    }
}

/// A walk under way.
struct Lane {
    row: u32,
    /// The index of the piece that it is spelling, or [`IDLE`].
    piece: u32,
    /// Where its bytes for this round start.
    start: u32,
}

/// Marks a lane that has no walk left. It runs on to the end of the round, and what it spells is not used.
const IDLE: u32 = u32::MAX;

impl Lane {
    fn starting_at(row: usize) -> Self {
        Self { row: row as u32, piece: (row / STRIDE) as u32, start: 0 }
    }

    /// Ends the walk at this `step` of the round, and starts one at the `next` row.
    #[cold]
    fn end_walk(&mut self, step: usize, next: Option<usize>, pieces: &mut [Piece]) {
        let at = self.start + step as u32;
        let piece = &mut pieces[self.piece as usize];
        (piece.start, piece.previous) = (at, self.row / STRIDE as u32);
        self.piece = IDLE;
        if let Some(row) = next {
            *self = Self { start: self.start, ..Self::starting_at(row) };
            pieces[self.piece as usize].end = at;
        }
    }
}
