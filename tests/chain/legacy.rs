//! Legacy formats.
