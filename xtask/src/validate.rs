//! Holds the binary to a corpus of RST's output.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::workspace::Programs;
use crate::{corpus, process};

/// The options of `cargo xtask validate`.
#[derive(clap::Args)]
pub struct Args {
    /// The folder of cases.tsv [default: $SUPERDARN_CORPUS, or ../shared/corpus]
    corpus: Option<PathBuf>,
    /// auto, cpu, cuda or cuda:N.
    #[arg(long, default_value = "cpu")]
    device: String,
    /// Run only this group, or the cases whose output's name starts so.
    #[arg(long)]
    only: Option<String>,
    /// Use the tests' build, which checks overflows and assertions, in place of a release build.
    #[arg(long)]
    dev: bool,
}

/// Runs the cases, or says that there are none to run.
pub fn run(args: &Args) -> Result<()> {
    let Some(corpus) = corpus::find(args.corpus.as_deref())? else {
        println!("Validation was skipped: {}.", corpus::ABSENT);
        return Ok(());
    };
    let programs = if args.dev { Programs::as_tested()? } else { Programs::build(&[])? };
    let mut parity = Command::new(programs.parity);
    parity.arg("cases").args([corpus, programs.superdarn]).args(["--device", &args.device]);
    process::run(parity.args(args.only.iter().map(|only| format!("--only={only}"))))
}
