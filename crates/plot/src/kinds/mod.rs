//! The kinds of figure.

pub mod acf;
pub mod fan;
mod gate_record;
pub mod grid;
pub mod map;
pub mod range_time;
pub mod spectrum;
pub mod summary;
mod timeline;
mod vectors;
