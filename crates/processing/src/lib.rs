//! The stages of the SuperDARN chain, and the pipeline that runs them over files.
//!
//! A stage is a function over an iterator of records, and opens no files. The `superdarn` crate
//! re-exports all of this, and has examples.

mod batching;
mod context;
mod fitting;
mod gridding;
pub mod mapping;
mod pipeline;
mod simulation;

pub use context::{Context, Warning};
pub use fitting::{FitOptions, fit};
pub use gridding::{Channel, GridOptions, combine, grid};
pub use mapping::{MapOptions, map};
pub use pipeline::{Output, Pipeline, Progress};
pub use simulation::Simulation;
