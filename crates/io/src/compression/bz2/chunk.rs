//! The unit in which symbols pass from stage to stage.

/// The number of symbols in a row that share a Huffman code.
pub(super) const GROUP: usize = 50;

/// The number of groups in a chunk.
pub(super) const GROUPS: usize = 16;

/// A value for each symbol of a chunk, at `[index in group][group]`, so that each group has a vector lane.
pub(super) type Chunk<T> = [[T; GROUPS]; GROUP];
