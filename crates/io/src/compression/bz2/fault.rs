//! What can be wrong with a bzip2 file.

use std::io;

use crate::compression::damage;

/// The cause of a failure to decode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("the file is cut off")]
    CutOff,
    #[error("expected another stream or the end of the file")]
    NotAStream,
    #[error("expected a block or the end of the stream")]
    NotABlock,
    #[error("the block's {0} is invalid")]
    Invalid(&'static str),
    #[error("the block is longer than its stream allows")]
    TooLong,
    #[error("the block's CRC is {found:08x}, expected {expected:08x}")]
    BlockCrc { found: u32, expected: u32 },
    #[error("the stream's CRC is {found:08x}, expected {expected:08x}")]
    StreamCrc { found: u32, expected: u32 },
}

impl Fault {
    /// The error for this fault in the header, block or trailer that starts at bit `position` of the file.
    /// `end` is the bit at which the next block starts, or the file ends.
    pub fn between(self, position: u64, end: u64) -> io::Error {
        let message = format!("bzip2 data at byte {}: {self}", position / 8);
        match self {
            Self::CutOff => {
                damage::error(io::ErrorKind::UnexpectedEof, format!("{message} at byte {}", end / 8))
            }
            _ => damage::error(io::ErrorKind::InvalidData, message),
        }
    }
}
