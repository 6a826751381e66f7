//! An interpreter for PTX as rustc emits it.
//!
//! [`link`] turns an entry point and the functions that it calls into a [`Program`] of a few simple
//! operations on numbered slots, and [`run`] executes that. Anything that it does not know, down to
//! a modifier, is refused.

mod convert;
mod float;
mod instruction;
mod integer;
mod linker;
mod machine;
mod memory;
mod program;
mod syntax;
mod value;

pub use linker::link;
pub use machine::{Launch, run};
pub use memory::{Memory, POISON};
pub use program::Program;

/// A refusal says what was not understood.
type Result<T> = std::result::Result<T, String>;
