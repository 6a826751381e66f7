//! Table-driven Huffman decoding.

use super::bits::Bits;

/// The longest code word that the format allows.
pub(super) const MAX_CODE_BITS: u32 = 20;

/// Words up to this long take one look-up. Six such tables fit the first-level cache.
pub(super) const TABLE_BITS: u32 = 11;

/// A decoded word.
#[derive(Clone, Copy)]
#[repr(C, align(2))]
pub(super) struct Word {
    /// The word's length in bits. It is zero in the table where [`Code::decode_rare`] must be asked.
    pub bits: u8,
    /// The move-to-front rank.
    pub rank: u8,
}

/// What a word stands for.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    /// A digit, 1 or 2, of the number of times that the front byte repeats.
    RunDigit(u8),
    /// A move-to-front rank above zero.
    Rank(u8),
    EndOfBlock,
}

/// A canonical Huffman code.
pub(super) struct Code {
    table: [Word; 1 << TABLE_BITS],
    /// The symbols in the order of their words.
    symbols: [Symbol; 258],
    /// For each length, the index in `symbols` of its first word.
    first_symbol: [u16; MAX_CODE_BITS as usize + 1],
    /// For each length, the end of the range that words up to that length cover, when padded to the longest.
    limit: [u32; MAX_CODE_BITS as usize + 1],
    /// The first run digit's word, to tell the two digits apart.
    pub one: u32,
}

impl Code {
    /// The code whose symbols have these lengths, each from 1 to [`MAX_CODE_BITS`].
    ///
    /// The lengths need not make a complete code, since some encoders write such a code and never use it.
    pub fn new(lengths: &[u8]) -> Self {
        let mut code = Self {
            table: [Word { bits: 0, rank: 0 }; _],
            symbols: [Symbol::EndOfBlock; _],
            first_symbol: [0; _],
            limit: [0; _],
            one: 0,
        };
        let (mut count, mut word) = (0, 0u32);
        for bits in 1..=MAX_CODE_BITS as u8 {
            code.first_symbol[usize::from(bits)] = count;
            let span = 1 << (MAX_CODE_BITS - u32::from(bits));
            for index in (0..lengths.len()).filter(|&index| lengths[index] == bits) {
                let symbol = match index {
                    0 | 1 => Symbol::RunDigit(index as u8 + 1),
                    _ if index + 1 == lengths.len() => Symbol::EndOfBlock,
                    _ => Symbol::Rank((index - 1) as u8),
                };
                code.symbols[usize::from(count)] = symbol;
                let slot = |word: u32| (word >> (MAX_CODE_BITS - TABLE_BITS)) as usize;
                if u32::from(bits) <= TABLE_BITS
                    && let Some(slots) = code.table.get_mut(slot(word)..slot(word + span))
                {
                    match symbol {
                        Symbol::Rank(rank) => slots.fill(Word { bits, rank }),
                        Symbol::RunDigit(d) => slots.fill(Word { bits: bits | (d - 1) << 6, rank: 0 }),
                        Symbol::EndOfBlock => {}
                    }
                }
                count += 1;
                word += span;
            }
            code.limit[usize::from(bits)] = word;
        }
        code
    }

    /// The table's entry for the next word.
    #[inline(always)]
    pub fn look_up(&self, bits: &Bits) -> Word {
        self.table[bits.peek(TABLE_BITS) as usize]
    }

    /// The symbol and length of any word, from the next [`MAX_CODE_BITS`] bits.
    #[inline(always)]
    pub fn decode_rare(&self, word: u32) -> Option<(Symbol, u32)> {
        let bits = 1 + self.limit[1..].iter().filter(|&&limit| limit <= word).count();
        let first = usize::from(*self.first_symbol.get(bits)?);
        let offset = (word - self.limit[bits - 1]) >> (MAX_CODE_BITS - bits as u32);
        Some((*self.symbols.get(first + offset as usize)?, bits as u32))
    }
}
