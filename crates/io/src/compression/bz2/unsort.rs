//! The inverse Burrows–Wheeler transform.
//!
//! Each row of the sorted rotations links to the row that starts one byte earlier in the text, so following
//! the links spells the text backwards. The links fill 3.6 MB and are visited at random: a single walk would
//! wait for a cache miss at every byte. Instead, every [`STRIDE`]th row starts a walk that ends at the next
//! such row. [`LANES`] walks take turns, so their misses overlap, and their pieces are joined at the end.

use super::{HeapArray, MAX_TEXT_BYTES};

/// The distance between rows that start a walk, and so the mean length of one.
const STRIDE: usize = 512;

/// The number of walks under way together.
const LANES: usize = 32;

/// The steps in a round, for which each lane gets that many bytes to write to. It is an odd number of cache
/// lines, so that the lanes write to different cache sets.
const ROUND: usize = 15 * 64;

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
        let (links, spelled, pieces) = (&*self.links.0, &mut *self.spelled.0, &mut self.pieces);
        let mut starts = (phase..row_count).step_by(STRIDE);
        pieces.clear();
        pieces.resize(starts.len(), Piece::default());

        let mut lanes: Vec<Lane> = starts
            .by_ref()
            .take(LANES)
            .map(|row| Lane { row: row as u32, piece: (row / STRIDE) as u32, base: 0 })
            .collect();
        let mut used = 0;
        while !lanes.is_empty() {
            for lane in &mut lanes {
                lane.base = used;
                used += ROUND as u32;
                pieces[lane.piece as usize].end = used;
            }
            for step in (0..ROUND as u32).rev() {
                let mut ended = false;
                for lane in &mut lanes {
                    let link = links[lane.row as usize % ROWS];
                    let at = lane.base + step;
                    spelled[at as usize % ROWS] = link as u8;
                    lane.row = first_rows[usize::from(link as u8)] + (link >> 8);
                    // SAFETY: x
                    unsafe {
                        std::arch::x86_64::_mm_prefetch::<3>(
                            links.as_ptr().wrapping_add(lane.row as usize).cast(),
                        )
                    };
                    if lane.row as usize % STRIDE == phase {
                        std::hint::cold_path();
                        let piece = &mut pieces[lane.piece as usize];
                        (piece.start, piece.previous) = (at, lane.row / STRIDE as u32);
                        if let Some(row) = starts.next() {
                            (lane.row, lane.piece) = (row as u32, (row / STRIDE) as u32);
                            pieces[row / STRIDE].end = at;
                        } else {
                            lane.row = u32::MAX;
                            ended = true;
                        }
                    }
                }
                if ended {
                    lanes.retain(|lane| lane.row != u32::MAX);
                }
            }
            for lane in &mut lanes {
                let next = pieces.len() as u32;
                let piece = &mut pieces[lane.piece as usize];
                (piece.start, piece.previous) = (lane.base, next);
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
    piece: u32,
    base: u32,
}
