//! Starts the best device that this build and this machine have.

use superdarn::device::{DeviceError, Placement, gpus};

fn main() -> Result<(), DeviceError> {
    let lacks_cuda = gpus().is_err_and(|error| error.to_string().contains("without the cuda feature"));
    assert_eq!(lacks_cuda, !cfg!(feature = "cuda"));
    println!("{}", Placement::Auto.resolve(true)?[0]);
    Ok(())
}
