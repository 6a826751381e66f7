//! Makes what a release offers: for each system an archive of the command and a wheel, and their checksums.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use memchr::memmem;
use sha2::{Digest, Sha256};

use crate::files::{files_in, make_empty};
use crate::toolchain::{self, Part, Toolchain};
use crate::tools::Tools;
use crate::zig::{GLIBC, Zig};
use crate::{process, workspace};

const LINUX: [&str; 2] = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"];
const MATURIN: &str = "1.17.3";
const CHECKSUMS: &str = "SHA256SUMS";

/// Each shell, and where it looks for the command's completions.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "share/bash-completion/completions/superdarn"),
    ("zsh", "share/zsh/site-functions/_superdarn"),
    ("fish", "share/fish/vendor_completions.d/superdarn.fish"),
    ("powershell", "share/powershell/superdarn.ps1"),
];

/// The options of `cargo xtask dist`.
#[derive(clap::Args)]
pub struct Args {
    /// The systems to build for. The first must be this machine's, and only Linux's can be built on another.
    #[arg(long = "target", value_name = "TRIPLE", default_values = LINUX)]
    targets: Vec<String>,
}

/// Fills `dist` under the target folder.
pub fn run(args: &Args) -> Result<()> {
    let (out, staging) = (workspace::target().join("dist"), workspace::target().join("dist-staging"));
    make_empty(&out)?;
    make_empty(&staging)?;
    let builder = Builder::install(&args.targets)?;
    let mut describer = None;
    for target in &args.targets {
        let program = builder.program(target)?;
        let name = format!("superdarn-{}-{target}", env!("CARGO_PKG_VERSION"));
        lay_out(&staging.join(&name), &program, describer.get_or_insert(program.clone()))?;
        // Git's tar on Windows would take a drive's letter for a host's name.
        let archive = Path::new("../dist").join(format!("{name}.tar.gz"));
        process::run(Command::new("tar").current_dir(&staging).arg("-czf").arg(archive).arg(name))?;
        builder.wheel(target, &out)?;
    }
    let sums = checksums(&out)?;
    fs::write(out.join(CHECKSUMS), &sums)?;
    print!("Wrote {}:\n{sums}", out.display());
    Ok(())
}

struct Builder {
    toolchain: Toolchain,
    maturin: PathBuf,
    /// For each of the Linux targets.
    zigs: Vec<Zig>,
}

impl Builder {
    fn install(targets: &[String]) -> Result<Self> {
        let (tools, parts) =
            (Tools::open()?, Vec::from_iter(targets.iter().map(|target| Part::Library(target))));
        let linux = targets.iter().filter(|target| is_linux(target));
        Ok(Self {
            toolchain: Toolchain::install(&tools, toolchain::FOR_RELEASES, &parts)?,
            maturin: tools.python_package("maturin", MATURIN)?.join(format!("bin/maturin{EXE_SUFFIX}")),
            zigs: linux.map(|target| Zig::install(&tools, target)).collect::<Result<_>>()?,
        })
    }

    fn build(&self, mut builder: Command, target: &str) -> Result<()> {
        self.zigs.iter().for_each(|zig| zig.lend_to(&mut builder));
        builder.env("CARGO_PROFILE_RELEASE_STRIP", "symbols");
        process::run(builder.args(["--release", "--locked", "--target", target]))
    }

    fn program(&self, target: &str) -> Result<PathBuf> {
        // With the Python package selected too, the dependencies have the wheel's features, and are built once.
        let mut cargo = self.toolchain.cargo();
        cargo.args(["build", "--bin=superdarn", "--package=superdarn-tools", "--package=superdarn-py"]);
        self.build(cargo, target)?;
        let program = workspace::target().join(target).join(format!("release/superdarn{EXE_SUFFIX}"));
        let needed = newest_glibc(&fs::read(&program)?);
        ensure!(needed <= Some(GLIBC), "{} needs glibc {needed:?}", program.display());
        Ok(program)
    }

    /// maturin refuses a wheel that needs a newer C library than its name says.
    fn wheel(&self, target: &str, out: &Path) -> Result<()> {
        let mut maturin = self.toolchain.around(Command::new(&self.maturin));
        maturin.args(["build", "--out"]).arg(out);
        if is_linux(target) {
            maturin.arg(format!("--compatibility=manylinux_{}_{}", GLIBC[0], GLIBC[1]));
        }
        self.build(maturin, target)
    }
}

fn is_linux(target: &str) -> bool {
    target.contains("-linux-")
}

/// The newest version of glibc's symbols that a program names.
fn newest_glibc(program: &[u8]) -> Option<[u32; 2]> {
    const MARK: &[u8] = b"\0GLIBC_";
    let version = |at: usize| {
        let text = program[at + MARK.len()..].split(|&byte| byte == 0).next()?;
        let mut numbers = str::from_utf8(text).ok()?.split('.').map(|number| number.parse().ok());
        Some([numbers.next()??, numbers.next()??])
    };
    memmem::find_iter(program, MARK).filter_map(version).max()
}

/// Lays a program out as under `/usr/local`. `describer` is a build of it that runs on this machine.
fn lay_out(folder: &Path, program: &Path, describer: &Path) -> Result<()> {
    let put = |place: &Path, bytes: Vec<u8>| {
        let path = folder.join(place);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes))
    };
    fs::create_dir_all(folder.join("bin"))?;
    fs::copy(program, folder.join(format!("bin/superdarn{EXE_SUFFIX}")))?;
    process::run(Command::new(describer).arg("manual").arg(folder.join("share/man/man1")))?;
    for (shell, place) in COMPLETIONS {
        let script = process::output_of(Command::new(describer).args(["completions", shell]))?;
        put(place.as_ref(), script.into())?;
    }
    // The manual, and the licences of the program and of the tables, font and coastlines that are built into it.
    let listed =
        ["ls-files", "README.md", "CHANGELOG.md", "CITATION.cff", "*LICENSE*", "docs", "*/data/README.md"];
    for name in process::output_of(Command::new("git").current_dir(workspace::root()).args(listed))?.lines() {
        put(&Path::new("share/doc/superdarn").join(name), fs::read(workspace::root().join(name))?)?;
    }
    Ok(())
}

/// A line for each file, as `sha256sum --check` reads it.
fn checksums(folder: &Path) -> Result<String> {
    let line = |path: PathBuf| {
        let name = path.file_name().context("a file has no name")?.to_string_lossy();
        Ok(format!("{:x}  {name}\n", Sha256::digest(fs::read(&path)?)))
    };
    files_in(folder)?.into_iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_of_glibc_are_compared_as_numbers() {
        assert_eq!(newest_glibc(b"\0GLIBC_2.2.5\0GLIBC_2.18\0GLIBC_PRIVATE\0GLIBC_2.9\0"), Some([2, 18]));
        assert_eq!(newest_glibc(b"\0GCC_3.0\0"), None);
    }
}
