//! The stages of the SuperDARN chain.

mod context;

pub use context::{Context, Warning};
