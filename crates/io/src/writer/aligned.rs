//! Writing in whole blocks.

use std::io::{self, Write};

/// Linux copies writes that start and end at multiples of this into its cache in three quarters of the time.
const BLOCK_BYTES: usize = 64 << 10;

/// Passes on only whole blocks, until it is flushed or dropped.
pub struct Aligned<W: Write> {
    output: W,
    /// The start of the next block.
    part: Vec<u8>,
}

impl<W: Write> Aligned<W> {
    pub fn new(output: W) -> Self {
        Self { output, part: Vec::new() }
    }

    fn write_part(&mut self) -> io::Result<()> {
        let written = self.output.write_all(&self.part);
        self.part.clear();
        written
    }
}

impl<W: Write> Write for Aligned<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.part.is_empty() && bytes.len() >= BLOCK_BYTES {
            return self.output.write(&bytes[..bytes.len() - bytes.len() % BLOCK_BYTES]);
        }
        let taken = bytes.len().min(BLOCK_BYTES - self.part.len());
        self.part.extend_from_slice(&bytes[..taken]);
        if self.part.len() == BLOCK_BYTES {
            self.write_part()?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_part().and_then(|()| self.output.flush())
    }
}

impl<W: Write> Drop for Aligned<W> {
    /// After a failure, this lets standard output end with a whole record.
    fn drop(&mut self) {
        _ = self.write_part();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_arrive_in_order_and_in_whole_blocks_until_the_end() {
        let bytes = Vec::from_iter((0..5 * BLOCK_BYTES + 7).map(|index| (index % 251) as u8));
        for piece in [1000, BLOCK_BYTES, 2 * BLOCK_BYTES + 1] {
            let mut written = Vec::new();
            let mut aligned = Aligned::new(&mut written);
            for piece in bytes.chunks(piece) {
                aligned.write_all(piece).unwrap();
                assert!(aligned.output.len().is_multiple_of(BLOCK_BYTES));
            }
            drop(aligned);
            assert_eq!(written, bytes);
        }
    }
}
