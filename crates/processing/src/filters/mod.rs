//! Stages that keep the kind of record, and drop some of its contents.

mod speckle;
mod trim;

pub use speckle::*;
pub use trim::*;
