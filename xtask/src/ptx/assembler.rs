//! NVIDIA's assembler, which shows without a GPU that a driver will accept the PTX.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::limits::{self, Usage};
use crate::process::output_of;
use crate::tools::Tools;

const PACKAGE: &str = "nvidia-cuda-nvcc";
const VERSION: &str = "13.0.88";
const ARCHITECTURES: [&str; 5] = ["sm_75", "sm_80", "sm_86", "sm_89", "sm_90"];

pub struct Assembler {
    ptxas: PathBuf,
}

impl Assembler {
    /// Installs `ptxas` from NVIDIA's Python package, unless it is there.
    pub fn install(tools: &Tools) -> Result<Self> {
        Ok(Self { ptxas: tools.python_package(PACKAGE, VERSION)?.join("nvidia/cu13/bin/ptxas") })
    }

    /// Assembles `ptx` for each architecture, and prints what each kernel needs there. Fails if that is over
    /// a limit.
    pub fn report(&self, ptx: &Path, scratch: &Path) -> Result<()> {
        let (mut rows, mut verdict) = (BTreeMap::<String, String>::new(), Ok(()));
        for architecture in ARCHITECTURES {
            let mut ptxas = Command::new(&self.ptxas);
            ptxas.args(["--verbose", "--gpu-name", architecture]).arg(ptx);
            let log = output_of(ptxas.arg("--output-file").arg(scratch.join("discarded.cubin")))
                .with_context(|| format!("assembling for {architecture}"))?;
            for (kernel, usage @ Usage { registers, spill_bytes, stack_bytes }) in parse(&log) {
                verdict =
                    verdict.and(limits::check(kernel, &usage).with_context(|| format!("on {architecture}")));
                let cell = format!("{registers}/{spill_bytes}/{stack_bytes}");
                rows.entry(kernel.to_owned()).or_default().push_str(&format!("{cell:>14}"));
            }
        }
        let heading = ARCHITECTURES.map(|architecture| format!("{architecture:>14}")).concat();
        println!("  {:<30}{heading}", "registers/spill B/stack B");
        for (kernel, cells) in rows {
            println!("  {kernel:<30}{cells}");
        }
        verdict
    }
}

/// Each kernel in the assembler's log. Its figures include those of the functions that it calls.
fn parse(log: &str) -> Vec<(&str, Usage)> {
    let kernels = log.split("Compiling entry function '").skip(1).filter_map(|part| part.split_once('\''));
    let numbers = |text: &str, unit: &str| -> Vec<u32> {
        text.match_indices(unit).filter_map(|(at, _)| text[..at].rsplit(' ').next()?.parse().ok()).collect()
    };
    let usage = |text| Usage {
        registers: numbers(text, " registers").into_iter().max().unwrap_or(0),
        spill_bytes: numbers(text, " bytes spill stores").into_iter().sum(),
        stack_bytes: numbers(text, " bytes stack frame").into_iter().sum(),
    };
    kernels.map(|(name, text)| (name, usage(text))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_gives_each_kernels_figures() {
        let log = "ptxas info    : Compiling entry function 'fit' for 'sm_90'\n\
                   ptxas info    : Function properties for fit\n    \
                   48 bytes stack frame, 8 bytes spill stores, 12 bytes spill loads\n\
                   ptxas info    : Used 96 registers, used 0 barriers, 48 bytes cumulative stack size\n";
        assert_eq!(parse(log), [("fit", Usage { registers: 96, spill_bytes: 8, stack_bytes: 48 })]);
    }
}
