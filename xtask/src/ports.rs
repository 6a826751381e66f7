//! Tries the systems that this machine is not, and the oldest Rust that the project builds with.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::toolchain::{self, Part, Toolchain};
use crate::tools::Tools;
use crate::workspace::{self, Programs};
use crate::zig::Zig;
use crate::{corpus, process};

const ARM_LINUX: &str = "aarch64-unknown-linux-gnu";
const MACOS: &str = "aarch64-apple-darwin";
const WINDOWS: &str = "x86_64-pc-windows-msvc";

/// Where Debian's `libc6-arm64-cross` puts Arm's C library.
const ARM_LIBRARIES: &str = "/usr/aarch64-linux-gnu";
/// The `links` keys of the dependencies that compile C, which a check does not need. Setting a key for a target
/// replaces that crate's build script.
const C_LIBRARIES: [&str; 2] = ["ring_core_0_17_14_", "zstd"];

/// The options of `cargo xtask ports`.
#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    ports: Vec<Port>,
    /// On Arm, run the real cases of the corpus too.
    #[arg(long)]
    corpus: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Port {
    /// Build for Arm Linux with the oldest Rust, and compare with RST's digests under qemu-user.
    Arm,
    /// Type-check for macOS.
    Macos,
    /// Type-check for Windows, with the oldest Rust.
    Windows,
}

pub fn run(args: &Args) -> Result<()> {
    let is_chosen = |port| args.ports.is_empty() || args.ports.contains(&port);
    // Between them these two have all the code that there is for either processor.
    let oldest =
        || Toolchain::install(&Tools::open()?, toolchain::OLDEST, &[ARM_LINUX, WINDOWS].map(Part::Library));
    if is_chosen(Port::Arm) {
        run_on_arm(&oldest()?, args.corpus).context("Arm Linux")?;
    }
    if is_chosen(Port::Windows) {
        check(&oldest()?, WINDOWS).context("Windows")?;
    }
    if is_chosen(Port::Macos) {
        let toolchain =
            Toolchain::install(&Tools::open()?, toolchain::FOR_RELEASES, &[Part::Library(MACOS)])?;
        check(&toolchain, MACOS).context("macOS")?;
    }
    Ok(())
}

/// Cargo for a target, with a folder of its own, so that it does not wait for other builds.
fn cargo(toolchain: &Toolchain, task: &str, target: &str) -> Command {
    let mut cargo = toolchain.cargo();
    cargo.args([task, "--locked", "--profile=ports", "--package=superdarn-tools", "--target", target]);
    cargo.arg("--target-dir").arg(workspace::target().join("ports"));
    cargo
}

fn check(toolchain: &Toolchain, target: &str) -> Result<()> {
    let mut cargo = cargo(toolchain, "check", target);
    cargo.args(C_LIBRARIES.map(|key| format!("--config=target.{target}.{key}.rustc-link-lib=[]")));
    process::run(cargo.arg("--package=superdarn-py"))
}

fn run_on_arm(toolchain: &Toolchain, has_corpus: bool) -> Result<()> {
    let mut build = cargo(toolchain, "build", ARM_LINUX);
    Zig::install(&Tools::open()?, ARM_LINUX)?.lend_to(&mut build);
    process::run(&mut build)?;

    let emulated = workspace::target().join("ports").join(ARM_LINUX).join("ports/emulated");
    let line = format!(r#"exec qemu-aarch64 -L {ARM_LIBRARIES} "$(dirname "$0")/superdarn" "$@""#);
    fs::write(&emulated, format!("#!/bin/sh\n{line}\n"))?;
    process::run(Command::new("chmod").arg("+x").arg(&emulated))?;
    let devices = process::output_of(Command::new(&emulated).arg("devices"));
    print!("{}", devices.context("Debian's qemu-user and libc6-arm64-cross are needed")?);

    let parity = Programs::as_tested()?.parity;
    let compare = |arguments: &[&Path]| process::run(Command::new(&parity).args(arguments).arg(&emulated));
    compare(&["digests".as_ref()])?;
    if has_corpus {
        compare(&["cases".as_ref(), &corpus::find(None)?.context(corpus::ABSENT)?])?;
    }
    Ok(())
}
