//! The workspace's folders, and its programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process;

/// The folder of the workspace's manifest.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// The folder for build products.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Cargo, in the workspace.
pub fn cargo() -> Command {
    within(Command::new(env::var_os("CARGO").unwrap_or("cargo".into())))
}

/// Cargo or a program that runs it, in the workspace.
pub fn within(mut cargo: Command) -> Command {
    cargo.current_dir(root()).env("CARGO_TARGET_DIR", target());
    // Build scripts watch some of what `cargo run` says about xtask, and would run again.
    let is_about_xtask = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_about_xtask)) {
        cargo.env_remove(name);
    }
    cargo
}

/// The command, and the program that compares its output with RST's.
pub struct Programs {
    pub superdarn: PathBuf,
    pub parity: PathBuf,
}

impl Programs {
    /// Builds both for release at once, so that they share their dependencies.
    pub fn build() -> Result<Self> {
        let mut cargo = cargo();
        cargo.args([
            "build",
            "--release",
            "--bins",
            "--package=superdarn-tools",
            "--package=superdarn-parity",
        ]);
        process::run(&mut cargo)?;
        Ok(Self { superdarn: Self::path("superdarn"), parity: Self::path("parity") })
    }

    /// The builds that `cargo test --workspace` makes, which cost nothing after it.
    pub fn as_tested() -> Result<Self> {
        process::run(cargo().args(["build", "--workspace", "--bins", "--tests"]))?;
        let path = |name| target().join("debug").join(name).with_extension(env::consts::EXE_EXTENSION);
        Ok(Self { superdarn: path("superdarn"), parity: path("parity") })
    }

    /// Where the release program called `name` is built.
    pub fn path(name: &str) -> PathBuf {
        target().join("release").join(name).with_extension(env::consts::EXE_EXTENSION)
    }
}
