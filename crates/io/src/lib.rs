//! SuperDARN file formats.

pub mod compression;
