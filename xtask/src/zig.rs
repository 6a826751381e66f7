//! Zig as the C compiler and linker for Linux. It has the headers and symbols of every processor's and every
//! version's C library, so it builds for Arm, and for clusters that are older than this machine.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::process::output_of;
use crate::tools::Tools;

/// The oldest C library that releases run on, which is CentOS 7's.
pub const GLIBC: [u32; 2] = [2, 17];

const ZIG: &str = "0.15.2";
/// Its `zig cc` leaves out the flags of rustc's that Zig does not know.
const CARGO_ZIGBUILD: &str = "0.24.1";

pub struct Zig {
    target: String,
    zig: PathBuf,
    compiler: PathBuf,
    archiver: PathBuf,
}

impl Zig {
    /// Installs it for a target such as `aarch64-unknown-linux-gnu`.
    pub fn install(tools: &Tools, target: &str) -> Result<Self> {
        let zig = tools.python_package("ziglang", ZIG)?.join("ziglang/zig");
        let folder = tools.python_package("cargo-zigbuild", CARGO_ZIGBUILD)?.join("bin");
        let own_name = format!("{}.{}.{}", target.replace("-unknown", ""), GLIBC[0], GLIBC[1]);
        let script = |name: &str, arguments: &str| -> Result<PathBuf> {
            let path = folder.join(format!("{own_name}-{name}"));
            let line = format!(r#"exec "$(dirname "$0")/cargo-zigbuild" zig {name} -- {arguments} "$@""#);
            fs::write(&path, format!("#!/bin/sh\n{line}\n"))?;
            output_of(Command::new("chmod").arg("+x").arg(&path)).map(|_| path)
        };
        // Zig would have C code stop at any undefined behaviour, and call a library that is not linked.
        let compiler = script("cc", &format!("-fno-sanitize=all -target {own_name}"))?;
        Ok(Self { target: target.replace('-', "_"), zig, compiler, archiver: script("ar", "")? })
    }

    /// Has cargo, or a program that runs it, use Zig.
    pub fn lend_to(&self, cargo: &mut Command) {
        cargo
            .env("CARGO_ZIGBUILD_ZIG_PATH", &self.zig)
            .env(format!("CARGO_TARGET_{}_LINKER", self.target.to_uppercase()), &self.compiler)
            .env(format!("CC_{}", self.target), &self.compiler)
            .env(format!("AR_{}", self.target), &self.archiver);
    }
}
