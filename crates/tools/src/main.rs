//! The `superdarn` command.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    superdarn_tools::main(env::args_os().collect(), None).into()
}
