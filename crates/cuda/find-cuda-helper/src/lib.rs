//! Replaces the crate with which cust's build scripts look for a CUDA toolkit and link `libcuda`.
//!
//! `superdarn-cuda-shim` supplies the driver's functions instead, so there is nothing to find.

/// Links nothing.
pub fn include_cuda() {
    println!("cargo:rerun-if-changed=build.rs");
}
