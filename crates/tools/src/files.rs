//! Opening the files that the command line names, where `-` is standard input or output.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Result;
use superdarn::Pipeline;
use superdarn::io::{Reader, Record, Writer};

use crate::Usage;

pub const STANDARD: &str = "-";

pub fn open<T: Record>(pipeline: &Pipeline, path: &Path) -> superdarn::Result<Reader<T>> {
    if path == STANDARD { Reader::new(io::stdin(), "standard input") } else { pipeline.open(path) }
}

pub fn standard_output() -> Writer<'static> {
    Writer::new(io::stdout(), "standard output")
}

/// Starts an output, unless finishing it would replace one of the inputs.
pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Writer<'static>> {
    // That name is a link, and replacing what it points to would defeat `>>`.
    if path == STANDARD || path == "/dev/stdout" {
        return Ok(standard_output());
    }
    if let Ok(target) = fs::canonicalize(path)
        && inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target))
    {
        return Err(Usage(format!("{} is an input, so it cannot be the output", path.display())).into());
    }
    Ok(Writer::create(path)?)
}
