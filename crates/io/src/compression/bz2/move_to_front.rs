//! The move-to-front list of byte values.

#[repr(align(64))]
pub(super) struct Spill(pub [u8; 256]);

/// Byte values, the most recently used first.
pub(super) trait List {
    /// Moves the value at `rank` to the front, and returns copies of it.
    fn promote(&mut self, rank: u8, spill: &mut Spill) -> [u8; 16];
}

/// The list as a plain array.
pub(super) struct Portable([u8; 256]);

impl Portable {
    pub fn new(alphabet: &[u8]) -> Self {
        Self(std::array::from_fn(|rank| alphabet.get(rank).copied().unwrap_or(0)))
    }
}

impl List for Portable {
    #[inline(always)]
    fn promote(&mut self, rank: u8, _: &mut Spill) -> [u8; 16] {
        let value = self.0[usize::from(rank)];
        self.0.copy_within(..usize::from(rank), 1);
        self.0[0] = value;
        [value; 16]
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2 {
    use std::arch::x86_64::__m256i;

    use bytemuck::cast;
    use pulp::x86::V3;

    use super::{List, Spill};

    /// The list in eight vector registers, with rank `r` in byte `r / 8` of register `r % 8`.
    pub struct Registers {
        simd: V3,
        rows: [__m256i; 8],
    }

    #[repr(align(32))]
    struct Masks([[u8; 32]; 256 + 7]);

    static MOVES: Masks = {
        let mut masks = [[0; 32]; 256 + 7];
        let mut index = 0;
        while index < 32 * masks.len() {
            let (entry, byte) = (index / 32, index % 32);
            masks[entry][byte] = if 8 * byte + 7 <= entry { 0xff } else { 0 };
            index += 1;
        }
        Masks(masks)
    };

    impl Registers {
        #[inline(always)]
        pub fn new(simd: V3, alphabet: &[u8]) -> Self {
            let mut bytes = [0u8; 256];
            for (rank, &value) in (0..=u8::MAX).zip(alphabet) {
                bytes[usize::from(rank.rotate_right(3))] = value;
            }
            Self { simd, rows: cast(bytes) }
        }
    }

    impl List for Registers {
        #[inline(always)]
        fn promote(&mut self, rank: u8, spill: &mut Spill) -> [u8; 16] {
            let (avx, avx2) = (self.simd.avx, self.simd.avx2);
            let old = self.rows;
            spill.0 = cast(old);
            let value = avx._mm256_set1_epi8(spill.0[usize::from(rank.rotate_right(3))] as i8);
            let carried = avx2._mm256_inserti128_si256::<1>(value, avx._mm256_castsi256_si128(old[7]));
            let wrapped = avx2._mm256_alignr_epi8::<15>(old[7], carried);
            for row in 0..8 {
                let before = if row == 0 { wrapped } else { old[row - 1] };
                let moves = cast(MOVES.0[usize::from(rank) + 7 - row]);
                self.rows[row] = avx2._mm256_blendv_epi8(old[row], before, moves);
            }
            cast(avx._mm256_castsi256_si128(value))
        }
    }
}
