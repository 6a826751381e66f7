//! Compiles the kernels to the PTX that is committed, or checks that it is current.

mod assembler;
mod compiler;
mod limits;
mod rules;

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::tools::Tools;
use crate::workspace;
use assembler::Assembler;
use compiler::Compiler;

/// Each crate's name, its root, and where its PTX is kept.
const MODULES: [(&str, &str, &str); 2] = [
    ("superdarn_kernels", "kernels/src/lib.rs", "kernels/kernels.ptx"),
    ("test_kernels", "tests/stand-in/kernels/lib.rs", "tests/stand-in/kernels/kernels.ptx"),
];

/// The options of `cargo xtask ptx`.
#[derive(clap::Args)]
pub struct Args {
    /// Write nothing, and fail if the committed PTX is stale.
    #[arg(long)]
    check: bool,
}

/// Compiles each module, holds it to the rules and the limits, and has NVIDIA's assembler report on it.
pub fn run(args: &Args) -> Result<()> {
    let (compiler, assembler) = install_tools()?;
    let scratch = workspace::target().join("ptx");
    for (name, source, output) in MODULES {
        let ptx =
            header(source, compiler.version()) + &limits::declare(&compiler.compile(name, source, &scratch)?);
        rules::check(&ptx).with_context(|| format!("{source} compiles to PTX that cannot be used"))?;
        let path = workspace::root().join(output);
        let committed = fs::read_to_string(&path).unwrap_or_default();
        if args.check {
            ensure!(committed == ptx, "{output} is stale: run `cargo xtask ptx`");
        } else if committed != ptx {
            fs::write(&path, &ptx).with_context(|| format!("writing {output}"))?;
        }
        println!("{output}");
        assembler.report(&path, &scratch).with_context(|| format!("{output} cannot be used"))?;
    }
    Ok(())
}

fn install_tools() -> Result<(Compiler, Assembler)> {
    let tools = Tools::open()?;
    Ok((Compiler::install(&tools)?, Assembler::install(&tools)?))
}

fn header(source: &str, version: &str) -> String {
    format!("// Generated from {source} by `cargo xtask ptx`. Do not edit.\n// Compiler: {version}\n")
}
