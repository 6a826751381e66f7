//! The `superdarn` command: it turns arguments into options, calls the library and presents the results.

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use superdarn::ErrorKind;

mod commands;
mod common;
mod files;
mod presets;
mod report;
mod rst;
mod times;

/// SuperDARN radar data to convection maps, with RST's numbers.
#[derive(Parser)]
#[command(name = "superdarn", version, after_help = EXIT_STATUS)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    common: common::Common,
}

const EXIT_STATUS: &str = "Exit status: 0 done; 1 failed, and left no half-written file; 2 wrong usage; \
                           3 done, but damaged input was skipped.";

/// A mistake on the command line that its parser could not see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn main() -> ExitCode {
    let Arguments { command, common } = presets::parse(rst::rewrite(std::env::args_os().collect()));
    let outcome: Result<()> = common.start_threads().and_then(|()| command.run(&common));
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            report::say(format_args!("superdarn: {error:#}"));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
        _ if report::has_told_of_damage() => ExitCode::from(3),
        _ => ExitCode::SUCCESS,
    }
}

/// Whether the reader of the output has had enough, as `head` soon does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref().map(superdarn::Error::kind) {
        Some(ErrorKind::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
