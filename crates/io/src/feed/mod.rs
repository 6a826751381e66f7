//! Live data: the radars' network feeds, and files that are still being written.
//!
//! A [`Subscriber`] reads a feed, a [`Publisher`] serves one, and a [`Tail`] reads a growing file. A [`Live`]
//! source is either, and is opened again whenever it fails.
//!
//! ```
//! use superdarn_core::records::{Grid, Station};
//! use superdarn_io::AnyRecord;
//! use superdarn_io::feed::{Publisher, Subscriber};
//!
//! let mut grid = Grid::default();
//! grid.stations.push(Station::default());
//! let record = AnyRecord::Grid(grid);
//!
//! let mut publisher = Publisher::bind(&"tcp://127.0.0.1:0".parse()?)?;
//! let mut subscriber = Subscriber::connect(publisher.address())?;
//! publisher.replay([Ok(record.clone())], 1.0)?;
//! assert_eq!(subscriber.next().transpose()?, Some(record));
//! # Ok::<(), superdarn_core::Error>(())
//! ```

mod address;
mod json;
mod live;
mod payload;
mod publisher;
mod rst;
mod subscriber;
mod tail;
#[cfg(test)]
mod tests;
mod zmtp;

use std::io::{self, Read};

pub use address::Address;
pub use live::{Event, Live};
#[doc(hidden)]
pub use payload::records as message_records;
pub use publisher::Publisher;
pub use subscriber::Subscriber;
pub use tail::Tail;

/// The largest message, before and after decompression. A fitacf record is a few kilobytes.
const MAX_MESSAGE_BYTES: u64 = 16 << 20;

/// Reads a message's body. Memory grows with the bytes that arrive, not with the size that is claimed.
fn read_body(input: &mut impl Read, size: u64) -> io::Result<Vec<u8>> {
    if size > MAX_MESSAGE_BYTES {
        return Err(broken(format!("a message of {size} bytes is over the limit of 16 MiB")));
    }
    let mut body = Vec::new();
    input.take(size).read_to_end(&mut body)?;
    if (body.len() as u64) < size { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(body) }
}

fn read_array<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

/// A breach of the protocol, after which the connection is of no use.
fn broken(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}
