//! Decodes blocks on other threads before the decoder reaches them.

use std::iter::Peekable;

use superdarn_core::parallel::{OrderedMap, ordered_map};
use superdarn_core::pool::{Pool, Pooled};

use super::MAX_BLOCK_BYTES;
use super::block::{Block, BlockDecoder, Randomised};
use super::magic::{MAGIC_BITS, find_block};
use super::window::SharedWindow;

/// How many bytes are searched at a time, while they are still in the cache from being read.
const SEARCH_BYTES: usize = 128 << 10;

/// Blocks decoded from wherever the block magic occurs, in the order of the file.
pub(super) struct Lookahead(Peekable<OrderedMap<Guesses, (u64, Option<Block>)>>);

impl Lookahead {
    /// Starts with the block at bit `position`.
    pub fn new(window: SharedWindow, position: u64, decoder: BlockDecoder) -> Self {
        let guesses = Guesses { window, next: Some(position), buffers: Pool::default() };
        let decode = move |Guess { position, bytes }| {
            (position, decoder.decode(&bytes, position as usize % 8, Randomised::Refuse).ok())
        };
        Self(ordered_map(guesses, decode).peekable())
    }

    /// Drops the guesses before bit `position`, and says whether any are left.
    pub fn skip_to(&mut self, position: u64) -> bool {
        while self.0.next_if(|(start, _)| *start < position).is_some() {}
        self.0.peek().is_some()
    }

    /// The block at bit `position`, unless it is damaged or the magic occurs inside it by chance.
    pub fn take(&mut self, position: u64) -> Option<Block> {
        self.0.next_if(|(start, _)| *start == position)?.1
    }
}

/// The bytes from one occurrence of the magic to the next.
struct Guess {
    position: u64,
    bytes: Pooled<Vec<u8>>,
}

/// Cuts the file at each magic. It ends where none follows within the length of a block.
struct Guesses {
    window: SharedWindow,
    next: Option<u64>,
    buffers: Pool<Vec<u8>>,
}

impl Iterator for Guesses {
    type Item = Guess;

    fn next(&mut self) -> Option<Guess> {
        let position = self.next.take()?;
        let mut window = self.window.lock();
        let first_bit = position as usize % 8;
        let mut searched = first_bit + MAGIC_BITS as usize;
        let mut wanted = 0;
        let guessed = loop {
            wanted += SEARCH_BYTES;
            let bytes = window.bytes_at(position, wanted);
            if let Some(end) = find_block(bytes, searched) {
                self.next = Some(position + (end - first_bit) as u64);
                break &bytes[..end.div_ceil(8)];
            }
            if bytes.len() < wanted || wanted >= MAX_BLOCK_BYTES {
                break bytes;
            }
            // A magic near the end of these bytes may have been cut in two.
            searched = 8 * (wanted - 16);
        };
        let mut bytes = self.buffers.take();
        guessed.clone_into(&mut bytes);
        Some(Guess { position, bytes })
    }
}
