//! The library from end to end, on simulated data.

mod archive;
mod bad_input;
mod fitting;
mod gridding;
mod invariance;
mod physics;
mod round_trip;
mod support;
