//! The instruction sets, and the few operations that the compiler cannot vectorise for itself.

use super::group::LANES;
use super::links::{IN_USE, LINK_BYTES, Link, ONE_ROW, SPLAT};

/// The number of bytes in a vector.
pub(super) const WIDTH: usize = 32;

/// The number of slots that [`Vectors::close_gaps`] handles.
pub(super) const SPAN: usize = 64;

/// A row of links. Only the first few hundred are used, but no `u16` index needs a bounds check.
pub(super) type Slots = [Link; 1 << 16];

/// A vector of small numbers.
pub(super) type Words = [i16; LANES];

/// A power of two above any slot in use, so that a mask takes the place of bounds checks.
const SLOTS_USED: usize = 512;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Simd {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
}

impl Simd {
    /// All that this processor has, the slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Self::Avx2),
        ];
        all.into_iter().flatten()
    }

    /// The fastest that this processor has.
    pub fn detect() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }
}

/// Evaluates `$work` compiled for `$simd`, with `$vectors` bound to its [`Vectors`].
///
/// Only what is inlined into `$work` gets the instruction set.
macro_rules! dispatch {
    ($simd:expr, |$vectors:pat_param| $work:expr) => {
        match $simd {
            super::simd::Simd::Portable => {
                let $vectors = super::simd::Portable;
                $work
            }
            #[cfg(target_arch = "x86_64")]
            super::simd::Simd::Avx2(simd) => simd.vectorize(super::simd::once(
                #[inline(always)]
                || {
                    let $vectors = simd;
                    $work
                },
            )),
        }
    };
}
pub(super) use dispatch;

/// Makes a closure `FnOnce` and no more. Any other is called through a shim, which a large one is not inlined from.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn once<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    work
}

/// Starts to bring `address` into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address has no effect but on the cache.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Operations that are written for each instruction set. A flag is a byte that is either zero or `0xff`.
pub(super) trait Vectors: Copy {
    /// A bit for each flag, from the lowest up.
    fn bits_of(self, flags: [u8; WIDTH]) -> u32;

    /// Moves those of the [`SPAN`] slots at `from` that are [`IN_USE`] down to `to`.
    ///
    /// Returns where they end. The rest of the slots up to `from + SPAN` are left with any values.
    fn close_gaps(self, slots: &mut Slots, from: usize, to: usize) -> usize;

    /// Adds one to each of the `words` that is over its limit.
    fn raise_over(self, words: Words, limits: Words) -> Words;

    /// Writes `link` and the next of its series as the table holds them, [`SPLAT`] in all, and then bytes of no use.
    fn splat(self, room: &mut [u8; WIDTH], link: Link);
}

/// Any processor.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Vectors for Portable {
    #[inline(always)]
    fn bits_of(self, flags: [u8; WIDTH]) -> u32 {
        let any = flags.iter().fold(0, |any, flag| any | flag) != 0;
        if any { flags.iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag & 1)) } else { 0 }
    }

    #[inline(always)]
    fn close_gaps(self, slots: &mut Slots, from: usize, to: usize) -> usize {
        let mut to = to % SLOTS_USED;
        for index in 0..SPAN {
            let link = slots[from + index];
            slots[to] = link;
            to += usize::from(link >= IN_USE);
        }
        to
    }

    #[inline(always)]
    fn raise_over(self, words: Words, limits: Words) -> Words {
        std::array::from_fn(|lane| words[lane].wrapping_add((words[lane] > limits[lane]).into()))
    }

    #[inline(always)]
    fn splat(self, room: &mut [u8; WIDTH], link: Link) {
        const TWICE: u64 = 1 + (1 << (8 * LINK_BYTES));
        let first_pair = u64::from(link & !IN_USE) * TWICE + u64::from(ONE_ROW) * (TWICE - 1);
        for pair in 0..SPLAT / 2 {
            let both = first_pair + 2 * pair as u64 * u64::from(ONE_ROW) * TWICE;
            room[2 * LINK_BYTES * pair..][..8].copy_from_slice(&both.to_le_bytes());
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use bytemuck::{cast, cast_slice, pod_read_unaligned};
    use pulp::x86::V3;

    use super::{Link, ONE_ROW, SLOTS_USED, SPAN, SPLAT, Slots, Vectors, WIDTH, Words};

    #[repr(align(32))]
    struct Places([[u32; 8]; 256]);

    /// For each mask of eight bits, the places of its ones.
    static PLACES: Places = {
        let mut places = [[0; 8]; 256];
        let mut index = 0;
        while index < 8 * 256 {
            let (mask, bit) = (index / 8usize, index % 8);
            places[mask][(mask % (1 << bit)).count_ones() as usize] = bit as u32;
            index += 1;
        }
        Places(places)
    };

    impl Vectors for V3 {
        #[inline(always)]
        fn bits_of(self, flags: [u8; WIDTH]) -> u32 {
            self.avx2._mm256_movemask_epi8(cast(flags)) as u32
        }

        #[inline(always)]
        fn close_gaps(self, slots: &mut Slots, from: usize, to: usize) -> usize {
            const LANES: usize = 8;
            let mut to = to % SLOTS_USED;
            for vector in 0..SPAN / LANES {
                let links = pod_read_unaligned(cast_slice(&slots[from + vector * LANES..][..LANES]));
                let mask = self.avx._mm256_movemask_ps(links) as u8;
                let kept = self.avx2._mm256_permutevar8x32_ps(links, cast(PLACES.0[usize::from(mask)]));
                slots[to..][..LANES].copy_from_slice(&cast::<_, [Link; LANES]>(kept));
                to += mask.count_ones() as usize;
            }
            to
        }

        #[inline(always)]
        fn raise_over(self, words: Words, limits: Words) -> Words {
            let minus_ones = self.avx2._mm256_cmpgt_epi16(cast(words), cast(limits));
            cast(self.avx2._mm256_sub_epi16(cast(words), minus_ones))
        }

        #[inline(always)]
        fn splat(self, room: &mut [u8; WIDTH], link: Link) {
            const LOW_BYTES: [u8; 16] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0];
            const BOTH_HALVES: [u32; 8] = [0, 1, 2, 4, 5, 6, 7, 7];
            let rows: [Link; SPLAT] = std::array::from_fn(|row| row as Link * ONE_ROW);
            let links = self.avx2._mm256_add_epi32(cast([link; SPLAT]), cast(rows));
            let halves = self.avx2._mm256_shuffle_epi8(links, cast([LOW_BYTES; 2]));
            *room = cast(self.avx2._mm256_permutevar8x32_epi32(halves, cast(BOTH_HALVES)));
        }
    }
}
