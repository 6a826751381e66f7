//! Columns of numbers in text, as programs, people and spreadsheets write them.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use superdarn_core::{Error, Result};

/// Over three years of OMNI's 1-minute rows.
const MAX_BYTES: u64 = 512 << 20;

/// The text of a file, which may be compressed. Bytes that are not UTF-8 can only be in comments, so they are replaced.
pub fn read(path: &Path) -> Result<String> {
    read_text(path).map_err(|error| error.in_file(path))
}

fn read_text(path: &Path) -> Result<String> {
    let (mut file, mut bytes) = (crate::decompress(File::open(path)?)?.take(1024), Vec::with_capacity(4096));
    file.read_to_end(&mut bytes)?;
    if bytes.contains(&0) {
        return Err(Error::malformed("expected text, found binary data or UTF-16; save it as UTF-8"));
    }
    file.set_limit(MAX_BYTES - bytes.len() as u64);
    file.read_to_end(&mut bytes)?;
    if file.limit() == 0 {
        return Err(Error::malformed(format!("the text reaches the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// The lines that hold more than a `#` comment, without it, numbered from one.
pub fn lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    (1..)
        .zip(lines.map(|line| line.split('#').next().unwrap_or(line).trim()))
        .filter(|(_, line)| !line.is_empty())
}

/// The cells of a line. A comma separates them only where nothing else does; otherwise it is a decimal comma.
pub fn cells(line: &str) -> Vec<&str> {
    let spaced = line.split_whitespace().nth(3).is_some() || line.contains([';', '\t', '|']);
    let separates = |c: char| c.is_whitespace() || matches!(c, ';' | '|' | '"') || (c == ',' && !spaced);
    line.split(separates).map(|cell| cell.trim_matches(',')).filter(|cell| !cell.is_empty()).collect()
}

/// The number in a cell, which errors call `what`.
pub fn number<T: FromStr>(cell: &str, what: &str) -> Result<T> {
    let parsed = cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse());
    parsed.map_err(|_| unexpected(cell, what))
}

/// The error for a cell that is not `what`. It quotes no more than the cell's start.
pub fn unexpected(cell: &str, what: &str) -> Error {
    let start: String = cell.escape_debug().take(40).collect();
    Error::malformed(format!("expected {what}, found `{start}`"))
}
