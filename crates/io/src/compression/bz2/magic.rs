//! The magic numbers, and the search for a block's.

use super::bits::Bits;

/// The length of [`BLOCK_MAGIC`] and [`TRAILER_MAGIC`].
pub(super) const MAGIC_BITS: u32 = 48;

/// Starts a block.
pub(super) const BLOCK_MAGIC: u64 = 0x3141_5926_5359;

/// Starts the trailer of a stream.
pub(super) const TRAILER_MAGIC: u64 = 0x1772_4538_5090;

/// For each little-endian pair of bytes, whether it is [`BLOCK_MAGIC`] from one of its first 32 bits on.
static IN_MAGIC: [bool; 1 << 16] = {
    let mut pairs = [false; 1 << 16];
    let mut skipped = 0;
    while skipped < 32 {
        pairs[((BLOCK_MAGIC >> (32 - skipped)) as u16).swap_bytes() as usize] = true;
        skipped += 1;
    }
    pairs
};

/// The first bit from `start` on at which `bytes` hold [`BLOCK_MAGIC`], be it a block's or there by chance.
///
/// The 48 bits always cover the first two bytes of some group of four, so only those are looked up.
pub(super) fn find_block(bytes: &[u8], start: usize) -> Option<usize> {
    let (groups, _) = bytes.as_chunks::<4>();
    let mut group = start / 32;
    loop {
        let is_suspect = |&[a, b, ..]: &[u8; 4]| IN_MAGIC[usize::from(u16::from_le_bytes([a, b]))];
        group += groups.get(group..)?.iter().position(is_suspect)?;
        let mut places = (32 * group).saturating_sub(31).max(start)..=32 * group;
        if let Some(found) = places.find(|&at| Bits::new(bytes, at).read(MAGIC_BITS) == BLOCK_MAGIC) {
            return Some(found);
        }
        group += 1;
    }
}
