//! The agreement rule as a program, for `cargo xtask` and for machines without cargo.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use superdarn_parity::{Case, Corpus, Outcome, compare, compare_lmfit2, read};

/// Compares output with RST's, under the agreement rule.
#[derive(Parser)]
enum Task {
    /// Compare two files. RST's is taken as LMFIT2's if its name ends in `.lmfit2`.
    Files { found: PathBuf, expected: PathBuf },
    /// Run the cases of a corpus through `superdarn rst`.
    Cases {
        corpus: PathBuf,
        /// The superdarn binary.
        program: PathBuf,
        /// auto, cpu, cuda or cuda:N.
        #[arg(long, default_value = "cpu")]
        device: String,
        /// A group, or the start of an output's name.
        #[arg(long, default_value = "")]
        only: String,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Files { found, expected } => {
            let rule = if expected.extension().is_some_and(|kind| kind == "lmfit2") {
                compare_lmfit2
            } else {
                compare
            };
            read(found).and_then(|found| rule(&found, &read(expected)?))
        }
        Task::Cases { corpus, program, device, only } => run(&corpus, &program, &device, &only),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(corpus: &Path, program: &Path, device: &str, only: &str) -> Result<()> {
    let corpus = Corpus::open(corpus)?;
    let is_chosen = |case: &&Case| case.group == only || case.output.starts_with(only);
    let (mut agreeing, mut failing) = (0, 0);
    for case in corpus.cases.iter().filter(is_chosen) {
        match corpus.run(case, program, device)? {
            Outcome::Agrees => agreeing += 1,
            Outcome::Fails(problem) => {
                failing += 1;
                println!("FAILED: {}: {problem}", case.output);
            }
        }
    }
    println!("On {device}, {agreeing} of {} cases agree with RST.", agreeing + failing);
    ensure!(failing == 0, "the output is not RST's");
    ensure!(agreeing > 0, "no case matches `{only}`");
    Ok(())
}
