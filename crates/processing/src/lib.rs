//! The stages of the SuperDARN chain.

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
