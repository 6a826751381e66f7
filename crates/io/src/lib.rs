//! SuperDARN file formats.
