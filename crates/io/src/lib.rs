//! SuperDARN's files: DMAP records, legacy formats, HDF5 and netCDF, compression, tables and solar-wind text.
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

mod apl;
mod arrays;
mod borealis;
mod checksum;
mod compression;
mod converted;
mod dmap;
pub mod ends;
pub mod feed;
mod find;
mod formats;
mod frame;
mod framing;
mod imf;
mod legacy;
mod matrix;
mod opening;
mod points;
mod reader;
mod resident;
pub mod source;
mod stream;
mod summary;
mod tables;
mod text;
mod timed;
mod writer;

pub use borealis::write_antennas_iq;
pub use compression::decompress;
pub use find::{DataFile, Found, PassedOver, find_files};
pub use formats::{AnyRecord, Edit, Editable, Record, Untyped, Verified, carried_scalars};
pub use imf::{BoundarySample, DelaySample, ImfSample, parse_imf, read_boundaries, read_delays, read_imf};
pub use legacy::cfit::Cfit;
pub use legacy::join::{Joiner, StoredRecord};
pub use matrix::read_matrix;
pub use points::{Direction, PointColumns, Position, Spot, parse_track, read_points, read_track};
pub use reader::Reader;
pub use summary::{Mode, Summary};
pub use tables::{Calibration, RadarListing, TableInUse, TableSource, Tables};
pub use text::read as read_text;
pub use writer::{Draft, Encoded, Writer};
#[doc(hidden)]
pub use {checksum::Checksum, compression::expand_on_gpu, resident::ResidentRawacf};
