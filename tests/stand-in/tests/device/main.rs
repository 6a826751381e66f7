//! The device layer, through its public API alone, on the stand-in driver or a real GPU.

mod cache;
mod failures;
mod instructions;
mod kernels;
mod launches;
mod lmfit2;
mod memory;
mod placement;
mod transfers;
