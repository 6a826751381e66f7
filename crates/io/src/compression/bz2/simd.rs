//! Chooses the instruction set for the stages that gain from one.

use super::bits::Bits;
use super::fault::Fault;
use super::header::Header;
use super::move_to_front;
use super::symbols::{self, COLUMN_BYTES};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Simd {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
}

impl Simd {
    /// The fastest that this processor has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            return Self::Avx2(simd);
        }
        Self::Portable
    }

    /// Runs [`symbols::decode`].
    pub fn decode_symbols(
        self,
        header: &Header,
        bits: &mut Bits,
        column: &mut [u8; COLUMN_BYTES],
    ) -> Result<usize, Fault> {
        match self {
            Self::Portable => {
                symbols::decode(header, bits, move_to_front::Portable::new(&header.alphabet), column)
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => simd.vectorize(
                #[inline(always)]
                || {
                    symbols::decode(
                        header,
                        bits,
                        move_to_front::avx2::Registers::new(simd, &header.alphabet),
                        column,
                    )
                },
            ),
        }
    }
}
