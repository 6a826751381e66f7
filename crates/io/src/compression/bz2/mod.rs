//! A fast, parallel bzip2 decoder.
//!
//! A file is a series of streams, and a stream is a header, blocks and a trailer. Blocks are independent,
//! but start at any bit and do not state their length. [`stream`] follows the file from start to end, and
//! it alone decides what is valid. With several threads, [`lookahead`] guesses where blocks start and
//! decodes them early; a wrong guess costs only time.
//!
//! [`block`] undoes the compressor's stages, last first:
//!
//! | Module | From | To |
//! |---|---|---|
//! | [`header`] | bits | the block's [`huffman`] codes |
//! | [`symbols`] | Huffman-coded [`move_to_front`] ranks | the [`links`] between the sorted rotations |
//! | [`unsort`] | those links | the text, by the inverse Burrows–Wheeler transform |
//! | [`runs`] | the text, with its runs shortened | the data |
//!
//! [`gpu`] decodes a whole file on a GPU instead, if it is sound. [`joiner`] is for writing.

mod bits;
mod block;
mod fault;
pub mod gpu;
mod group;
mod header;
mod huffman;
mod joiner;
mod links;
mod lookahead;
mod magic;
mod move_to_front;
mod pages;
mod randomised;
mod runs;
mod simd;
mod stream;
mod symbols;
#[cfg(test)]
mod tests;
mod unsort;
mod window;

pub(super) use joiner::Joiner;
pub(super) use stream::Decoder;

/// The longest text in a block, for each step of the level in the stream's header.
const TEXT_BYTES_PER_LEVEL: usize = 100_000;

/// The longest text in any block.
const MAX_TEXT_BYTES: usize = 9 * TEXT_BYTES_PER_LEVEL;

/// The longest compressed block: 20 bits for each byte of text, and ample room for the header.
const MAX_BLOCK_BYTES: usize = MAX_TEXT_BYTES * 20 / 8 + 50_000;
