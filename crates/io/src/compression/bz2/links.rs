//! The links that the inverse Burrows–Wheeler transform follows: one for each row of the sorted rotations.
//!
//! The nth row that ends in a byte links to the nth row that starts with it. The walk along the links is at
//! random, so the smaller they are, the more of them are in the cache. Here one takes three bytes: the rows that
//! end in one byte are dealt, in their order, into *series* of up to 32,768, and a link is a series and a place
//! in it.

use std::hint::select_unpredictable;

use super::MAX_TEXT_BYTES;
use super::fault::Fault;
use super::group::{GROUP, GROUPS, Symbol};
use super::simd::{Portable, Vectors, WIDTH, prefetch};

/// From the lowest bit up: a series, and the number of rows before this one in it. The top bit is [`IN_USE`].
pub(super) type Link = u32;

/// Set in every link, which tells it from a gap in the [list](super::move_to_front). The table leaves it out.
pub(super) const IN_USE: Link = 1 << 31;

/// The size of a link in the table.
pub(super) const LINK_BYTES: usize = 3;

/// The number of series that there can be. Each byte's first has the byte's own number.
const SERIES: usize = 512;

/// What a link gains from one row of its series to the next.
pub(super) const ONE_ROW: Link = SERIES as Link;

/// The number of links that are written at once for a run, whatever its length.
pub(super) const SPLAT: usize = 8;

/// The most links that a chunk writes, but for long runs. Limits are checked only between chunks.
const CHUNK_ROWS: usize = (GROUP * GROUPS + 1) * SPLAT;

/// A series with this many rows makes way for a new one.
const FULL: usize = (1 << (8 * LINK_BYTES)) / SERIES - CHUNK_ROWS;

const _: () = assert!(256 + (MAX_TEXT_BYTES + CHUNK_ROWS) / FULL < SERIES);

/// The links of a block.
pub(super) type Links = [u8; LINK_BYTES * (MAX_TEXT_BYTES + 2 * CHUNK_ROWS)];

/// The place of a link's row in its series.
#[inline(always)]
fn place(link: Link) -> usize {
    ((link & !IN_USE) / ONE_ROW) as usize
}

/// What each series of a block stands for.
pub(super) struct Series {
    /// The byte that its rows end in.
    bytes: [u8; SERIES],
    /// The row that its first links to.
    targets: [u32; SERIES],
    /// The number of rows in them all.
    pub rows: usize,
}

impl Series {
    /// The last byte of the row whose link is at this offset, and the offset of the link of the row that it links to.
    #[inline(always)]
    pub fn follow(&self, links: &Links, offset: usize) -> (u8, usize) {
        assert!(offset <= size_of::<Links>() - size_of::<Link>());
        let word: Link = bytemuck::pod_read_unaligned(&links[offset..offset + size_of::<Link>()]);
        let (series, place) = (word as usize % SERIES, word % (1 << (8 * LINK_BYTES)) / ONE_ROW);
        (self.bytes[series], LINK_BYTES * (self.targets[series] + place) as usize)
    }
}

/// Writes a block's links.
pub(super) struct Table<'a> {
    links: &'a mut Links,
    /// The number of bytes that are written.
    end: usize,
    /// What the next digit of a run is multiplied by. It doubles with each digit.
    weight: usize,
    register: &'a mut Register,
}

/// The series that have been started.
pub(super) struct Register {
    /// The byte of each, and its number of rows once it has ended.
    series: Vec<(u8, usize)>,
    has_overflowed: bool,
}

impl Register {
    pub fn new() -> Self {
        Self { series: (0..=u8::MAX).map(|byte| (byte, 0)).collect(), has_overflowed: false }
    }

    /// Ends the series that `next` would have gone on with, and returns the first link of a new one.
    fn renew(&mut self, next: Link) -> Link {
        let (byte, rows) = &mut self.series[next as usize % SERIES];
        let new = (*byte, 0);
        *rows = place(next);
        self.series.push(new);
        IN_USE | (self.series.len() - 1) as Link
    }

    /// Ends the block, given the link that would have come next for each byte.
    pub fn finish(mut self, nexts: &[Link]) -> Series {
        for &next in nexts {
            self.series[next as usize % SERIES].1 += place(next);
        }
        let mut order = Vec::from_iter(self.series.into_iter().enumerate());
        order.sort_by_key(|&(_, (byte, _))| byte);
        let mut all = Series { bytes: [0; _], targets: [0; _], rows: 0 };
        for (number, (byte, rows)) in order {
            (all.bytes[number], all.targets[number]) = (byte, all.rows as u32);
            all.rows += rows;
        }
        all
    }

    /// Writes a run of any length at `end`. Returns the link after it, and the new end.
    #[cold]
    #[inline(never)]
    fn write_run(
        &mut self,
        links: &mut Links,
        mut end: usize,
        mut link: Link,
        mut rows: usize,
    ) -> (Link, usize) {
        if rows.saturating_add(end / LINK_BYTES) > MAX_TEXT_BYTES {
            self.has_overflowed = true;
            return (link, end);
        }
        while rows > 0 {
            let part = rows.min(FULL.saturating_sub(place(link)));
            for first in (0..part).step_by(SPLAT) {
                Portable.splat(room_at(links, end + LINK_BYTES * first), link + first as Link * ONE_ROW);
            }
            (link, end, rows) = (link + part as Link * ONE_ROW, end + LINK_BYTES * part, rows - part);
            if place(link) >= FULL {
                link = self.renew(link);
            }
        }
        (link, end)
    }
}

#[inline(always)]
fn room_at(links: &mut Links, end: usize) -> &mut [u8; WIDTH] {
    assert!(end <= size_of::<Links>() - WIDTH);
    links[end..].first_chunk_mut().expect("the end has been checked")
}

impl<'a> Table<'a> {
    pub fn new(links: &'a mut Links, register: &'a mut Register) -> Self {
        Self { links, end: 0, weight: 1, register }
    }

    /// Fetches the memory that later groups will fill. A store that missed the cache would hold up all others.
    #[inline(always)]
    pub fn look_ahead(&self) {
        for line in 16..20 {
            prefetch(self.links.as_ptr().wrapping_add(self.end + 64 * line));
        }
    }

    /// Appends the rows of any symbol, whose byte's next link is `link`, and returns the link after them.
    ///
    /// Radar samples are close to noise, so a branch on the kind of symbol would often be mispredicted.
    #[inline(always)]
    pub fn push(&mut self, vectors: impl Vectors, symbol: Symbol, mut link: Link) -> Link {
        let run = self.weight.wrapping_mul(symbol.digit().into());
        self.weight = select_unpredictable(run == 0, 1, self.weight.wrapping_mul(2));
        if run > SPLAT {
            (link, self.end) = self.register.write_run(self.links, self.end, link, run);
            return link;
        }
        let rows = run + usize::from(symbol.is_move());
        vectors.splat(room_at(self.links, self.end), link);
        self.end += LINK_BYTES * rows;
        link + rows as Link * ONE_ROW
    }

    /// Whether this symbol would be a further digit of the last run.
    #[inline(always)]
    pub fn would_lengthen_run(&self, symbol: Symbol) -> bool {
        (self.weight != 1) & (symbol.digit() != 0)
    }

    /// Makes room for a group whose symbols are one row each, and of which this is the `last`. The function
    /// that it returns is [`push`](Self::push) for the symbol of each index in turn.
    #[inline(always)]
    pub fn push_singles(&mut self, last: Symbol) -> impl FnMut(usize, Link) -> Link {
        let room = &mut self.links[self.end..][..LINK_BYTES * GROUP + 1];
        self.end += LINK_BYTES * GROUP;
        self.weight = 1 + usize::from(last.digit());
        #[inline(always)]
        move |index, link: Link| {
            room[LINK_BYTES * index..][..size_of::<Link>()].copy_from_slice(&link.to_le_bytes());
            link + ONE_ROW
        }
    }

    /// Ends a chunk, and makes room for another in the series of each byte's next link.
    #[inline(always)]
    pub fn end_chunk(&mut self, nexts: &mut [Link]) -> Result<(), Fault> {
        if self.register.has_overflowed || self.end > LINK_BYTES * MAX_TEXT_BYTES {
            return Err(Fault::TooLong);
        }
        if place(nexts.iter().fold(0, |greatest, &next| next.max(greatest))) >= FULL {
            for next in nexts.iter_mut().filter(|next| place(**next) >= FULL) {
                *next = self.register.renew(*next);
            }
        }
        Ok(())
    }
}
