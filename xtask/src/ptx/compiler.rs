//! rustc as a PTX compiler, with a `core` built from source.
//!
//! `core` is built here even where rustup has the target, since the flags that it is built with
//! decide the bytes of the PTX.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::output_of;
use crate::toolchain::{Part, Toolchain};
use crate::tools::Tools;
use crate::workspace;

const TARGET: &str = "nvptx64-nvidia-cuda";
/// Each version of Rust makes other PTX, so the committed code can be checked only with the one that made it.
const RUST: &str = "1.95.0";

const FLAGS: [&str; 8] = [
    "--edition=2024",
    "-Ctarget-cpu=sm_70",
    "-Copt-level=3",
    "-Cembed-bitcode=yes",
    // A panic is a bare trap, so a checked index costs no call and no stack.
    "-Zunstable-options",
    "-Cpanic=immediate-abort",
    // No line numbers, so that editing a comment leaves the PTX as it is.
    "-Zlocation-detail=none",
    // This pass copies a barrier into both arms of a branch, where threads would never meet.
    "-Zmir-enable-passes=-JumpThreading",
];

/// rustc links this crate into everything. LLVM lowers all that the kernels need without it.
const EMPTY_BUILTINS: &str = "#![feature(compiler_builtins)]\n#![compiler_builtins]\n#![no_std]\n";

pub struct Compiler {
    toolchain: Toolchain,
    sysroot: PathBuf,
    version: String,
}

impl Compiler {
    /// Builds the sysroot under `tools`, unless one for this rustc and these flags is there.
    pub fn install(tools: &Tools) -> Result<Self> {
        let toolchain = Toolchain::install(tools, RUST, &[Part::Source])?;
        let version = output_of(toolchain.rustc().arg("--version"))?.trim().to_owned();
        let mut hasher = DefaultHasher::new();
        (&version, FLAGS).hash(&mut hasher);
        let sysroot = tools.folder().join(format!("sysroot-{:016x}", hasher.finish()));
        let compiler = Self { toolchain, sysroot, version };

        let libraries = compiler.sysroot.join("lib/rustlib").join(TARGET).join("lib");
        if !libraries.join("libcompiler_builtins.rlib").exists() {
            let source = compiler.toolchain.library_source();
            eprintln!("building core for {TARGET}");
            fs::create_dir_all(&libraries)?;
            fs::write(compiler.sysroot.join("builtins.rs"), EMPTY_BUILTINS)?;
            for (name, folder, file) in [
                ("core", &source, "core/src/lib.rs"),
                ("compiler_builtins", &compiler.sysroot, "builtins.rs"),
            ] {
                let flags = ["--crate-type=rlib", "-Zforce-unstable-if-unmarked", "--cap-lints=allow"];
                output_of(compiler.command(name, folder, file).args(flags).arg("--out-dir").arg(&libraries))?;
            }
        }
        Ok(compiler)
    }

    /// As `rustc --version` prints it.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The PTX of the crate whose root is `source`, a path within the workspace, built in `folder`.
    pub fn compile(&self, name: &str, source: &str, folder: &Path) -> Result<String> {
        // Cargo never builds the GPU's modules, so this is the only place to see their warnings.
        let flags =
            ["--crate-type=staticlib", "-Clto=fat", "-Ccodegen-units=1", "--emit=link,asm", "-Dwarnings"];
        output_of(self.command(name, workspace::root(), source).args(flags).arg("--out-dir").arg(folder))?;
        Ok(fs::read_to_string(folder.join(format!("{name}.s")))?)
    }

    /// Compiles `file` from within `folder`, whose own path reaches neither symbols nor data.
    fn command(&self, name: &str, folder: &Path, file: &str) -> Command {
        let mut command = self.toolchain.rustc();
        command.current_dir(folder).env("RUSTC_BOOTSTRAP", "1").args(FLAGS).arg("-Zremap-cwd-prefix=.");
        command.args([file, "--crate-name", name, "--target", TARGET, "--sysroot"]).arg(&self.sysroot);
        command
    }
}
