//! LMFIT2.

use superdarn_core::device::{Device, DeviceError};
use superdarn_core::records::Rawacf;
use superdarn_core::{Error, Result};

use super::fitter::Job;

/// What one thread keeps from batch to batch.
#[derive(Default)]
pub struct Workspace;

pub fn check(_: &Rawacf) -> Result<()> {
    Err(Error::invalid("LMFIT2 is not built"))
}

impl Workspace {
    /// Completes the fits, moves those that are to be written to the front, and returns their number.
    pub fn fit(&mut self, _: Job<'_>, _: &Device) -> Result<usize, DeviceError> {
        Ok(0)
    }
}
