//! SuperDARN radar data to convection maps, with RST's numbers.

pub use superdarn_algorithms as algorithms;
pub use superdarn_core::{Error, ErrorKind, Hemisphere, Network, Radar, Result, Site, Time, Timestamp};
pub use superdarn_core::{device, records, tables, timing};
pub use superdarn_io as io;
pub use superdarn_processing::*;
