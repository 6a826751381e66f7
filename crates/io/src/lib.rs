//! SuperDARN's files: DMAP records, compression, tables and solar-wind text.
//!
//! Every format shares one [`Reader`] and one [`Writer`].
//!
//! ```
//! use superdarn_core::records::{Grid, Station};
//! use superdarn_io::{Reader, Writer};
//!
//! let mut grid = Grid::default();
//! grid.stations.push(Station::default());
//!
//! let mut bytes = Vec::new();
//! let mut writer = Writer::new(&mut bytes, "memory");
//! writer.write(&grid)?;
//! writer.finish()?;
//!
//! let read: Vec<Grid> = Reader::new(std::io::Cursor::new(bytes), "memory")?.collect::<Result<_, _>>()?;
//! assert_eq!(read, [grid]);
//! # Ok::<(), superdarn_core::Error>(())
//! ```

mod compression;
mod dmap;
mod formats;
mod imf;
mod reader;
mod summary;
mod tables;
mod text;
mod writer;

pub use compression::decompress;
pub use formats::{Record, Untyped};
pub use imf::*;
pub use reader::{Batch, Reader};
pub use summary::{Mode, Summary};
pub use tables::*;
pub use writer::{Encoded, Writer};
