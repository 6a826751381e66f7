//! A given version of Rust, whichever one runs the chores.

use std::env::consts::{ARCH, EXE_SUFFIX};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::output_of;
use crate::tools::Tools;
use crate::workspace;

/// The oldest Rust that the project says it builds with.
pub const OLDEST: &str = concat!(env!("CARGO_PKG_RUST_VERSION"), ".0");
/// The Rust of releases. conda-forge has it for every target.
pub const FOR_RELEASES: &str = "1.94.0";

pub struct Toolchain {
    sysroot: PathBuf,
}

/// What is needed besides the compiler and its own machine's library.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// The standard library for this target.
    Library(&'a str),
    /// Its source.
    Source,
}

impl Toolchain {
    /// Has rustup install it, or else takes conda-forge's copy for Linux.
    pub fn install(tools: &Tools, version: &str, parts: &[Part<'_>]) -> Result<Self> {
        let sysroot = by_rustup(version, parts).or_else(|refusal| {
            let own = format!("{ARCH}-unknown-linux-gnu");
            let mut packages = vec!["rust".to_owned(), format!("rust-std-{own}")];
            packages.extend(parts.iter().filter_map(|part| match part {
                Part::Library(target) => (*target != own).then(|| format!("rust-std-{target}")),
                Part::Source => Some("rust-src".to_owned()),
            }));
            let installed = tools.conda_packages(&packages, version);
            installed.with_context(|| {
                format!("neither rustup nor micromamba could install Rust {version}; {refusal}")
            })
        })?;
        Ok(Self { sysroot })
    }

    /// The source of the standard library.
    pub fn library_source(&self) -> PathBuf {
        self.sysroot.join("lib/rustlib/src/rust/library")
    }

    pub fn rustc(&self) -> Command {
        Command::new(self.program("rustc"))
    }

    /// Its cargo, in the workspace.
    pub fn cargo(&self) -> Command {
        self.around(Command::new(self.program("cargo")))
    }

    /// A program that runs cargo in the workspace, made to run this one.
    pub fn around(&self, program: Command) -> Command {
        let mut program = workspace::within(program);
        program.env("CARGO", self.program("cargo")).env("RUSTC", self.program("rustc"));
        program
    }

    fn program(&self, name: &str) -> PathBuf {
        self.sysroot.join("bin").join(format!("{name}{EXE_SUFFIX}"))
    }
}

fn by_rustup(version: &str, parts: &[Part<'_>]) -> Result<PathBuf> {
    let mut install = Command::new("rustup");
    install.args(["toolchain", "install", version, "--profile", "minimal", "--no-self-update"]);
    for part in parts {
        install.args(match part {
            Part::Library(target) => ["--target", target],
            Part::Source => ["--component", "rust-src"],
        });
    }
    output_of(&mut install)?;
    Ok(output_of(Command::new("rustup").args(["run", version, "rustc", "--print", "sysroot"]))?.trim().into())
}
