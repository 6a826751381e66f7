//! Decodes a block's symbols.

use std::hint::{cold_path, select_unpredictable};

use super::MAX_TEXT_BYTES;
use super::bits::Bits;
use super::fault::Fault;
use super::header::Header;
use super::huffman::{MAX_CODE_BITS, Symbol, TABLE_BITS};
use super::move_to_front::List;

const GROUP: usize = 50;
const PER_REFILL: usize = (Bits::REFILLED / TABLE_BITS) as usize;
const SPAN: usize = 1 << 20;
pub(super) const COLUMN_BYTES: usize = SPAN + 32;

#[inline(always)]
pub(super) fn decode(
    header: &Header,
    source: &mut Bits,
    mut list: impl List,
    column: &mut [u8; COLUMN_BYTES],
) -> Result<usize, Fault> {
    let mut bits = *source;
    let mut length = 0;
    let mut weight = 1usize;
    let mut spill = super::move_to_front::Spill([0; 256]);
    let result = 'block: {
        for &selector in &header.selectors {
            let code = &header.codes[usize::from(selector)];
            for _ in 0..GROUP / PER_REFILL {
                bits.refill();
                macro_rules! step {
                    () => {
                        let word = code.look_up(&bits);
                        let (mut rank, mut digit) = (word.rank, word.bits >> 6);
                        if word.bits == 0 {
                            cold_path();
                            bits.refill();
                            let Some((symbol, count)) = code.decode_rare(bits.peek(MAX_CODE_BITS) as u32)
                            else {
                                break 'block Err(Fault::Invalid("Huffman-coded data"));
                            };
                            bits.consume(count);
                            bits.refill();
                            (rank, digit) = match symbol {
                                Symbol::Rank(rank) => (rank, 0),
                                Symbol::RunDigit(digit) => (0, digit - 1),
                                Symbol::EndOfBlock => break 'block Ok(length),
                            };
                        } else {
                            bits.consume(u32::from(word.bits & 63));
                        }
                        let bytes = list.promote(rank, &mut spill);
                        column[length % SPAN..][..16].copy_from_slice(&bytes);
                        let count = select_unpredictable(rank == 0, weight << digit, 1);
                        weight = select_unpredictable(rank == 0, weight * 2, 1);
                        if count > 16 {
                            cold_path();
                            if length + count > MAX_TEXT_BYTES {
                                break 'block Err(Fault::TooLong);
                            }
                            for chunk in column[length..length + count].as_chunks_mut::<16>().0 {
                                *chunk = std::hint::black_box(bytes);
                            }
                        }
                        length += count;
                    };
                }
                step!();
                step!();
                step!();
                step!();
                step!();
            }
            if length > MAX_TEXT_BYTES || bits.is_overrun() {
                break 'block Err(Fault::TooLong);
            }
        }
        Err(Fault::Invalid("number of symbols"))
    };
    *source = bits;
    result
}
