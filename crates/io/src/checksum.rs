//! A checksum that keeps up with reading and writing.

use std::io::{self, Write};

use crc_fast::{CrcAlgorithm, Digest};

/// The CRC-64/NVME of the bytes that are written to it.
pub struct Checksum(Digest);

impl Default for Checksum {
    fn default() -> Self {
        Self(Digest::new(CrcAlgorithm::Crc64Nvme))
    }
}

impl Checksum {
    /// Takes more bytes.
    // Other crates are optimised less than this one, and would each compile the loops for themselves.
    #[inline(never)]
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// The checksum so far.
    pub fn value(&self) -> u64 {
        self.0.finalize()
    }

    /// The number of bytes so far.
    pub fn bytes(&self) -> u64 {
        self.0.get_amount()
    }
}

impl Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
