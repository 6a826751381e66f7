//! Project chores.
//!
//! This crate depends on none of the project's, so it runs whatever state they are in. It starts
//! the programs that it needs of them.

mod bench;
mod bundle;
mod corpus;
mod dist;
mod files;
mod ports;
mod process;
mod ptx;
mod toolchain;
mod tools;
mod validate;
mod workspace;
mod zig;

use std::process::ExitCode;

use clap::Parser;

/// Project chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile the kernels to PTX.
    Ptx(ptx::Args),
    /// Compare the output with RST's, on simulated records and on a corpus of real ones.
    Validate(validate::Args),
    /// Time the release binary beside the RST on PATH.
    Bench(bench::Args),
    /// Pack checks and timings for a machine that has a GPU, but no cargo and no network.
    GpuBundle(bundle::Args),
    /// Run the Arm build under emulation, and type-check for macOS and Windows.
    Ports(ports::Args),
    /// Make the archives, wheels and checksums of a release.
    Dist(dist::Args),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Ptx(args) => ptx::run(&args),
        Task::Validate(args) => validate::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::GpuBundle(args) => bundle::run(&args),
        Task::Ports(args) => ports::run(&args),
        Task::Dist(args) => dist::run(&args),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
