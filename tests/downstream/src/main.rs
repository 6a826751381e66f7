//! Starts the best device that this build and this machine have.

use superdarn::device::{DeviceError, Placement};

fn main() -> Result<(), DeviceError> {
    println!("{}", Placement::Auto.resolve(true)?[0]);
    Ok(())
}
