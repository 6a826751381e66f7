//! The `superdarn` command, and what it knows of options and devices.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use superdarn::device::{Device, gpus};
use superdarn_tools::embedded::{self, Call};

use crate::errors::raise;
use crate::session::threads;

/// Runs the command in this process, and returns its exit status.
#[pyfunction]
pub fn main(py: Python<'_>, words: Vec<OsString>, script: PathBuf) -> u8 {
    py.detach(|| superdarn_tools::main(words, Some(script)))
}

/// An option's name, help, default and number of values, and whether it may name a file.
type Parameter = (String, String, String, usize, bool);

/// The long options of a command.
#[pyfunction]
pub fn parameters(command: Vec<String>) -> Option<Vec<Parameter>> {
    let all = embedded::parameters(&command)?.into_iter();
    Some(all.map(|own| (own.name, own.help, own.default, own.values, own.is_path)).collect())
}

/// Parses a command line, and returns its number of threads and the options in force.
#[pyfunction]
pub fn check(words: Vec<OsString>) -> PyResult<(usize, BTreeMap<String, String>)> {
    let call = Call::parse(words, Vec::new()).map_err(raise)?;
    Ok((threads(&call), call.options().clone()))
}

/// The name and description of the CPU and of each GPU, with a GPU's memory.
#[pyfunction]
pub fn devices(py: Python<'_>) -> Vec<(String, String, Option<usize>)> {
    let gpus = py.detach(gpus).unwrap_or_default().into_iter();
    let gpus = gpus.map(|gpu| (format!("cuda:{}", gpu.index), gpu.name, Some(gpu.memory_bytes)));
    [("cpu".into(), Device::cpu().isa().to_string(), None)].into_iter().chain(gpus).collect()
}
