//! Table-driven Huffman decoding.

use super::bits::{Bits, Bytes};
use super::group::Symbol;

/// The longest code word that the format allows.
pub(super) const MAX_CODE_BITS: u32 = 20;

/// Words up to this long take one look-up.
pub(super) const TABLE_BITS: u32 = 10;

/// The most symbols in a code: two run digits, 255 ranks and the end of the block.
pub(super) const MAX_SYMBOLS: usize = 258;

/// A canonical Huffman code.
#[repr(C)]
pub(super) struct Code {
    /// The length of the word that some bits start with. It is zero for long words, the end of the block, and
    /// bits that are no word. Each look-up waits for the last, and on AMD's cores one that needs no scale and no
    /// offset answers a cycle sooner. So this is a table of bytes, and comes first.
    table_bits: [u8; 1 << TABLE_BITS],
    /// That word's symbol.
    table: [Symbol; 1 << TABLE_BITS],
    /// The symbols in the order of their words.
    symbols: [Symbol; MAX_SYMBOLS],
    /// For each length, the number of words up to that length.
    counts: [usize; MAX_CODE_BITS as usize + 1],
    /// For each length, the end of the range that words up to that length cover, when padded to the longest.
    limits: [usize; MAX_CODE_BITS as usize + 1],
}

impl Code {
    /// The code whose symbols have these lengths, each from 1 to [`MAX_CODE_BITS`].
    ///
    /// The lengths need not make a proper code, since an encoder may write one that it never uses.
    pub fn new(lengths: &[u8]) -> Self {
        let mut code = Self {
            table_bits: [0; _],
            table: [Symbol::NOTHING; _],
            symbols: [Symbol::NOTHING; _],
            counts: [0; _],
            limits: [0; _],
        };
        for &bits in lengths {
            code.counts[usize::from(bits)] += 1;
        }
        for bits in 1..=MAX_CODE_BITS as usize {
            code.limits[bits] =
                code.limits[bits - 1] + (code.counts[bits] << (MAX_CODE_BITS as usize - bits));
            code.counts[bits] += code.counts[bits - 1];
        }
        let mut places = code.counts;
        for (index, &bits) in lengths.iter().enumerate() {
            let (symbol, shorter) = (Symbol::at(index, lengths.len()), usize::from(bits) - 1);
            code.symbols[places[shorter]] = symbol;
            if let Some(spare_bits) = TABLE_BITS.checked_sub(bits.into())
                && symbol != Symbol::NOTHING
            {
                let first = (code.limits[shorter] >> (MAX_CODE_BITS - TABLE_BITS))
                    + ((places[shorter] - code.counts[shorter]) << spare_bits);
                let entries = first..first + (1 << spare_bits);
                code.table_bits.get_mut(entries.clone()).unwrap_or_default().fill(bits);
                code.table.get_mut(entries).unwrap_or_default().fill(symbol);
            }
            places[shorter] += 1;
        }
        code
    }

    /// The symbol whose word comes next and the word's length, or [`Symbol::NOTHING`] and zero.
    #[inline(always)]
    pub fn look_up(&self, bits: &Bits<impl Bytes>) -> (Symbol, u32) {
        let start = bits.peek(TABLE_BITS) as usize;
        (self.table[start], self.table_bits[start].into())
    }

    /// Reads any symbol, or gives `None` if the bits are no word.
    #[inline(always)]
    pub fn read(&self, bits: &mut Bits<impl Bytes>) -> Option<Symbol> {
        bits.refill();
        if let (symbol, length @ 1..) = self.look_up(bits) {
            bits.consume(length);
            return Some(symbol);
        }
        let word = bits.peek(MAX_CODE_BITS) as usize;
        let shorter = self.limits[1..].iter().position(|&limit| word < limit)?;
        let offset = (word - self.limits[shorter]) >> (MAX_CODE_BITS as usize - 1 - shorter);
        bits.consume(shorter as u32 + 1);
        Some(self.symbols[self.counts[shorter] + offset])
    }
}
