//! Reads bits, the most significant first.

/// Bytes that go on with zeros past their end, so that a reader checks for the end only now and then.
pub(super) trait Bytes: Copy {
    /// The eight from `start` on, the first highest.
    fn word(self, start: usize) -> u64;
}

impl Bytes for &[u8] {
    #[inline(always)]
    fn word(self, start: usize) -> u64 {
        match self.get(start..start + 8) {
            Some(word) => u64::from_be_bytes(bytemuck::pod_read_unaligned(word)),
            None => last_word(self, start),
        }
    }
}

/// A copy of the next few bytes, which is read with no test for their end.
pub(super) struct Excerpt([u8; Self::BYTES + 8]);

impl Excerpt {
    const BYTES: usize = 2048;
    /// How many bits can be read from it.
    pub const BITS: usize = 8 * (Self::BYTES - 16);
}

impl Default for Excerpt {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Bytes for &Excerpt {
    #[inline(always)]
    fn word(self, start: usize) -> u64 {
        u64::from_be_bytes(bytemuck::pod_read_unaligned(&self.0[start % Excerpt::BYTES..][..8]))
    }
}

/// A reader.
#[derive(Clone, Copy)]
pub(super) struct Bits<B> {
    bytes: B,
    /// The first byte that `available` does not count.
    next_byte: u32,
    /// The coming bits, from the top down.
    buffer: u64,
    /// How many of them are counted as loaded, which is under 64.
    available: u32,
}

impl<'a> Bits<&'a [u8]> {
    /// Starts at bit `position` of `bytes`, which are far fewer than `u32::MAX`.
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        Self::at(bytes, position)
    }

    /// Whether bits from past the end have been consumed.
    #[inline(always)]
    pub fn is_overrun(&self) -> bool {
        self.position() > self.bytes.len() * 8
    }

    /// A reader of the same bits from `excerpt`.
    #[inline(always)]
    pub fn copy_to<'b>(&self, excerpt: &'b mut Excerpt) -> Bits<&'b Excerpt> {
        let rest = self.bytes.get(self.position() / 8..).unwrap_or_default();
        let (copy, zeros) = excerpt.0.split_at_mut(rest.len().min(Excerpt::BYTES + 8));
        copy.copy_from_slice(&rest[..copy.len()]);
        zeros.fill(0);
        Bits::at(excerpt, self.position() % 8)
    }

    /// Moves on to this `position` of the excerpt that was made here.
    pub fn go_on_from(&mut self, position: usize) {
        *self = Self::new(self.bytes, self.position() / 8 * 8 + position);
    }
}

impl<B: Bytes> Bits<B> {
    /// How many bits can be consumed after a [`refill`](Self::refill).
    pub const REFILLED: u32 = 56;

    #[inline(always)]
    fn at(bytes: B, position: usize) -> Self {
        let mut bits = Self { bytes, next_byte: (position / 8) as u32, buffer: 0, available: 0 };
        bits.refill();
        bits.consume(position as u32 % 8);
        bits
    }

    /// Goes to where another reader of the same bytes is.
    #[inline(always)]
    pub fn take_place_of(&mut self, other: &Self) {
        *self = Self { bytes: self.bytes, ..*other };
    }

    /// The number of bits before the next one.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.next_byte as usize * 8 - self.available as usize
    }

    /// Tops the buffer up. All its 64 bits can then be seen, though only whole bytes are counted.
    #[inline(always)]
    pub fn refill(&mut self) {
        self.buffer |= self.bytes.word(self.next_byte as usize).wrapping_shr(self.available);
        self.next_byte += (self.available ^ 63) / 8;
        self.available |= Self::REFILLED;
    }

    /// The next `count` bits, which a refill must have made available.
    #[inline(always)]
    pub fn peek(&self, count: u32) -> u64 {
        self.buffer >> (64 - count)
    }

    /// Passes over `count` bits, which a refill must have made available.
    #[inline(always)]
    pub fn consume(&mut self, count: u32) {
        self.buffer = self.buffer.wrapping_shl(count);
        self.available -= count;
    }

    /// Reads from 1 to [`REFILLED`](Self::REFILLED) bits.
    #[inline]
    pub fn read(&mut self, count: u32) -> u64 {
        if self.available < count {
            self.refill();
        }
        let value = self.peek(count);
        self.consume(count);
        value
    }

    /// Reads one bit.
    #[inline]
    pub fn flag(&mut self) -> bool {
        self.read(1) == 1
    }
}

/// The fewer than eight bytes from `start` on, and then zeros.
#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    let rest = bytes.get(start..).unwrap_or_default();
    let mut word = [0; 8];
    word[..rest.len()].copy_from_slice(rest);
    u64::from_be_bytes(word)
}
