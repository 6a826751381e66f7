//! The unit in which symbols pass from stage to stage: those in a row that share a Huffman code.

/// The number of symbols in a group.
pub(super) const GROUP: usize = 50;

/// The number of groups in a chunk. A block's limits are checked after each.
pub(super) const GROUPS: usize = 16;

/// The number of symbols in a vector.
pub(super) const LANES: usize = 16;

/// The number of vectors that hold a group. It ends where they do.
pub(super) const VECTORS: usize = GROUP.div_ceil(LANES);

/// Where a group starts in a [`Padded`] array.
pub(super) const FIRST: usize = (VECTORS + 1) * LANES - GROUP;

/// A value for each symbol of a group, after enough padding to load any of them in the last lane of a vector.
pub(super) type Padded<T> = [T; FIRST + GROUP];

/// A move to the front, or a digit of a run's length, packed so that the inner loop need not branch on which.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Symbol(u16);

impl Symbol {
    /// The end of the block, and whatever has not been decoded. It makes no row.
    pub const NOTHING: Self = Self::new(0, 0);

    /// The symbol with this index in a code of `count` symbols.
    pub fn at(index: usize, count: usize) -> Self {
        match index {
            0 | 1 => Self::new(0, index as u8 + 1),
            _ if index + 1 == count => Self::NOTHING,
            _ => Self::new((index - 1) as u8, 0),
        }
    }

    /// A run repeats the front byte, so its digits have rank zero.
    const fn new(rank: u8, digit: u8) -> Self {
        Self(u16::from_le_bytes([!rank, digit]))
    }

    /// 1 or 2 for a digit of a run's length, and otherwise 0.
    #[inline(always)]
    pub fn digit(self) -> u16 {
        self.0 >> 8
    }

    /// Where its byte is in a list that has its front last.
    #[inline(always)]
    pub fn place(self) -> i16 {
        (self.0 & 0xff) as i16
    }

    /// Whether it moves a byte to the front.
    #[inline(always)]
    pub fn is_move(self) -> bool {
        self.0 < Self::NOTHING.0
    }
}

/// A group's symbols, and what later stages need to know of them.
#[repr(C, align(64))]
pub(super) struct Group {
    symbols: Padded<Symbol>,
    /// Each symbol's [place](Symbol::place). The padding is past every place.
    pub places: Padded<i16>,
    /// Whether each symbol is one row: a move, or the commonest run, a lone digit 1.
    pub has_only_singles: bool,
}

impl Group {
    pub fn empty() -> Self {
        let mut group =
            Self { symbols: [Symbol::NOTHING; _], places: [i16::MAX; _], has_only_singles: false };
        group.survey();
        group
    }

    #[inline(always)]
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols[FIRST..]
    }

    #[inline(always)]
    pub fn symbols_mut(&mut self) -> &mut [Symbol] {
        &mut self.symbols[FIRST..]
    }

    /// Works out the rest from the symbols.
    #[inline(always)]
    pub fn survey(&mut self) {
        let mut longer_runs = 0;
        for at in LANES..FIRST + GROUP {
            let symbol = self.symbols[at];
            self.places[at] = symbol.place() | if at < FIRST { i16::MAX } else { 0 };
            longer_runs |= symbol.digit() & (2 | self.symbols[at - 1].digit());
        }
        self.has_only_singles = (longer_runs == 0) & (self.symbols[FIRST + GROUP - 1] != Symbol::NOTHING);
    }
}
