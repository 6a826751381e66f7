//! Stages that keep the kind of record, and drop some of its contents.

mod rewrite;
mod speckle;
mod trim;

pub use speckle::*;
pub use trim::*;
