//! Project chores.

mod process;
mod ptx;
mod workspace;

use clap::Parser;

/// Project chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile the kernels to PTX.
    Ptx(ptx::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Ptx(args) => ptx::run(&args),
    }
}
