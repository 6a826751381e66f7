//! Columns of numbers in text, as programs, people and spreadsheets write them.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use superdarn_core::{Error, Result};

/// The text of a file, which may be compressed. Bytes that are not UTF-8 can only be in comments, so they are replaced.
pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(crate::decompress).and_then(|mut file| file.read_to_end(&mut bytes));
    read.map_err(|error| Error::from(error).in_file(path))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The lines that hold more than a `#` comment, without it, numbered from one.
pub fn lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    (1..)
        .zip(lines.map(|line| line.split('#').next().unwrap_or(line).trim()))
        .filter(|(_, line)| !line.is_empty())
}

/// The cells of a line. A comma separates them only where nothing else does; otherwise it is a decimal comma.
pub fn cells(line: &str) -> Vec<&str> {
    let spaced = line.contains([';', '\t', '|']) || line.split_whitespace().count() > 3;
    let separates = |c: char| c.is_whitespace() || matches!(c, ';' | '|' | '"') || (c == ',' && !spaced);
    line.split(separates).map(|cell| cell.trim_matches(',')).filter(|cell| !cell.is_empty()).collect()
}

/// The number in a cell, which errors call `what`.
pub fn number<T: FromStr>(cell: &str, what: &str) -> Result<T> {
    let parsed = cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse());
    parsed.map_err(|_| Error::malformed(format!("expected {what}, found `{}`", cell.escape_debug())))
}
