//! rustc as a PTX compiler, with a `core` built from source.
//!
//! `core` is built here even where rustup has the target, since the flags that it is built with
//! decide the bytes of the PTX.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::process::output_of;
use crate::workspace;

const TARGET: &str = "nvptx64-nvidia-cuda";
const LIBRARY_SOURCE: &str = "lib/rustlib/src/rust/library";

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
    sysroot: PathBuf,
    version: String,
}

impl Compiler {
    /// Builds the sysroot under `tools`, unless one for this rustc and these flags is there.
    pub fn install(tools: &Path) -> Result<Self> {
        let version = output_of(rustc().arg("--version"))?.trim().to_owned();
        let mut hasher = DefaultHasher::new();
        (&version, FLAGS).hash(&mut hasher);
        let sysroot = tools.join(format!("sysroot-{:016x}", hasher.finish()));
        let compiler = Self { sysroot, version };

        let libraries = compiler.sysroot.join("lib/rustlib").join(TARGET).join("lib");
        if !libraries.join("libcompiler_builtins.rlib").exists() {
            let source = library_source(tools, &compiler.version)?;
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
        let mut command = rustc();
        command.current_dir(folder).env("RUSTC_BOOTSTRAP", "1").args(FLAGS).arg("-Zremap-cwd-prefix=.");
        command.args([file, "--crate-name", name, "--target", TARGET, "--sysroot"]).arg(&self.sysroot);
        command
    }
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

/// The source of this rustc's standard library: the toolchain's own, or else conda-forge's.
fn library_source(tools: &Path, version: &str) -> Result<PathBuf> {
    let own = Path::new(output_of(rustc().args(["--print", "sysroot"]))?.trim()).join(LIBRARY_SOURCE);
    let release = version.split(' ').nth(1).context("rustc prints no version")?;
    let prefix = tools.join(format!("rust-src-{release}"));
    let fetched = prefix.join(LIBRARY_SOURCE);
    if let Some(source) = [&own, &fetched].into_iter().find(|source| source.join("core").exists()) {
        return Ok(source.clone());
    }
    eprintln!("installing rust-src {release}");
    let Err(rustup_error) = output_of(Command::new("rustup").args(["component", "add", "rust-src"])) else {
        return Ok(own);
    };
    let create = ["create", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix"];
    output_of(Command::new("micromamba").args(create).arg(&prefix).arg(format!("rust-src={release}")))
        .with_context(|| format!("neither rustup nor micromamba could install rust-src; {rustup_error}"))?;
    Ok(fetched)
}
