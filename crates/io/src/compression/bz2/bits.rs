//! Reads bits, the most significant first.

/// A reader that gives zeros past the end of its bytes, so that callers check for the end only now and then.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    /// The first byte that `available` does not count.
    next_byte: u32,
    /// The coming bits, from the top down.
    buffer: u64,
    /// How many of them are counted as loaded, in the low six bits.
    available: u32,
}

impl<'a> Bits<'a> {
    /// How many bits can be consumed after a [`refill`](Self::refill).
    pub const REFILLED: u32 = 56;

    /// Starts at bit `position` of `bytes`, which are far fewer than `u32::MAX`.
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        let mut bits = Self { bytes, next_byte: (position / 8) as u32, buffer: 0, available: 0 };
        bits.refill();
        bits.consume(position as u32 % 8);
        bits
    }

    /// The number of bits before the next one.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.next_byte as usize * 8 - self.available as usize % 64
    }

    /// Whether bits from past the end have been consumed.
    #[inline(always)]
    pub fn is_overrun(&self) -> bool {
        self.position() > self.bytes.len() * 8
    }

    /// Tops the buffer up with whole bytes.
    #[inline(always)]
    pub fn refill(&mut self) {
        let start = self.next_byte as usize;
        let word = match self.bytes.get(start..start + 8) {
            Some(word) => u64::from_be_bytes(bytemuck::pod_read_unaligned(word)),
            None => last_word(self.bytes, start),
        };
        self.buffer |= word.wrapping_shr(self.available);
        self.next_byte += (!self.available % 64) / 8;
        self.available |= Self::REFILLED;
    }

    /// The next `count` bits, which a refill must have made available.
    #[inline(always)]
    pub fn peek(&self, count: u32) -> u64 {
        self.buffer >> (64 - count)
    }

    /// Passes over `count % 64` bits, which a refill must have made available.
    ///
    /// A processor's shift ignores the higher bits by itself, so the caller saves the time to clear them.
    #[inline(always)]
    pub fn consume(&mut self, count: u32) {
        self.buffer = self.buffer.wrapping_shl(count);
        self.available = self.available.wrapping_sub(count);
    }

    /// Reads from 1 to [`REFILLED`](Self::REFILLED) bits.
    #[inline]
    pub fn read(&mut self, count: u32) -> u64 {
        if self.available % 64 < count {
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
