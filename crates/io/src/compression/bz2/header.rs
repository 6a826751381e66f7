//! The header of a block.

use super::bits::Bits;
use super::fault::Fault;
use super::huffman::{Code, MAX_CODE_BITS, MAX_SYMBOLS};
use super::magic::MAGIC_BITS;

const MAX_CODES: usize = 6;

/// All that comes before a block's symbols.
#[derive(Default)]
pub(super) struct Header {
    /// The CRC of the block's data.
    pub crc: u32,
    /// Whether the text was scrambled before sorting, as bzip2 did before version 0.9.5.
    pub randomised: bool,
    /// The row of the sorted rotations that holds the text itself.
    pub origin: usize,
    /// The byte values in use, in rising order.
    pub alphabet: Vec<u8>,
    /// For each group of symbols, its index into `codes`.
    pub selectors: Vec<u8>,
    pub codes: Vec<Code>,
    /// The length of each symbol's word, code after code.
    pub lengths: Vec<u8>,
}

impl Header {
    /// Replaces this header with the one whose magic number `bits` stands at.
    pub fn read(&mut self, bits: &mut Bits<&[u8]>) -> Result<(), Fault> {
        bits.read(MAGIC_BITS);
        self.crc = bits.read(32) as u32;
        self.randomised = bits.flag();
        self.origin = bits.read(24) as usize;
        self.read_alphabet(bits)?;
        let code_count = bits.read(3) as usize;
        if !(2..=MAX_CODES).contains(&code_count) {
            return Err(Fault::Invalid("number of Huffman codes"));
        }
        self.read_selectors(bits, code_count)?;
        self.codes.clear();
        self.lengths.clear();
        (0..code_count).try_for_each(|_| self.read_code(bits))
    }

    /// A bitmap of the sixteen ranges of byte values, then a bitmap for each range in use.
    fn read_alphabet(&mut self, bits: &mut Bits<&[u8]>) -> Result<(), Fault> {
        let members = |bitmap: u64| (0..16).filter(move |bit| bitmap & (0x8000 >> bit) != 0);
        self.alphabet.clear();
        for range in members(bits.read(16)) {
            self.alphabet.extend(members(bits.read(16)).map(|value: u8| 16 * range + value));
        }
        if self.alphabet.is_empty() { Err(Fault::Invalid("alphabet")) } else { Ok(()) }
    }

    /// Each selector is a move-to-front rank, in unary.
    fn read_selectors(&mut self, bits: &mut Bits<&[u8]>, code_count: usize) -> Result<(), Fault> {
        // The list, a byte for each code, with its front lowest.
        let mut recent = u64::from_le_bytes([0, 1, 2, 3, 4, 5, 0, 0]);
        self.selectors.resize(bits.read(15) as usize, 0);
        // A copy of the reader can stay in registers.
        let mut own = *bits;
        for selectors in self.selectors.chunks_mut(Bits::<&[u8]>::REFILLED as usize / MAX_CODES) {
            own.refill();
            for selector in selectors {
                let rank = (own.peek(32) as u32).leading_ones();
                if rank as usize >= code_count {
                    *bits = own;
                    return Err(Fault::Invalid("choice of Huffman code"));
                }
                own.consume(rank + 1);
                *selector = (recent >> (8 * rank)) as u8;
                let moved = (0x100 << (8 * rank)) - 1;
                recent = (recent & !moved) | ((recent << 8) & moved) | u64::from(*selector);
            }
        }
        *bits = own;
        Ok(())
    }

    /// Each code length is given as steps up or down from the one before.
    fn read_code(&mut self, bits: &mut Bits<&[u8]>) -> Result<(), Fault> {
        let mut lengths = [0; MAX_SYMBOLS];
        let lengths = &mut lengths[..self.alphabet.len() + 2];
        let mut length = bits.read(5) as u8;
        for slot in lengths.iter_mut() {
            loop {
                if !(1..=MAX_CODE_BITS).contains(&u32::from(length)) {
                    return Err(Fault::Invalid("Huffman code length"));
                }
                if !bits.flag() {
                    break;
                }
                length = if bits.flag() { length - 1 } else { length + 1 };
            }
            *slot = length;
        }
        self.codes.push(Code::new(lengths));
        self.lengths.extend_from_slice(lengths);
        Ok(())
    }
}
