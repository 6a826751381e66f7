//! What the fuzz targets do with an input. Any error is fine; a panic, a hang or a huge allocation is not.

mod parsers;
mod samples;
mod stages;

pub use parsers::{TABLE_FILES, arrays, message, records, table, text};
pub use samples::{SAMPLES, encode};
pub use stages::stages;
