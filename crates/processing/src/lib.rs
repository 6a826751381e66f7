//! The stages of the SuperDARN chain, and the pipeline that runs them over files.
//!
//! A stage is a function over an iterator of records, and opens no files. The `superdarn` crate
//! re-exports all of this, and has examples.

mod batching;
mod context;
mod correlation;
pub mod filters;
mod fitting;
mod gridding;
pub mod location;
pub mod mapping;
mod pipeline;
mod simulation;

pub use context::*;
pub use correlation::*;
pub use fitting::*;
pub use gridding::*;
pub use mapping::{MapOptions, map};
pub use pipeline::*;
pub use simulation::*;
