//! Columns of numbers in text, as programs, people and spreadsheets write them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::str::FromStr;

use superdarn_core::{Error, Result};

/// The most text that is held whole. The largest table has under a megabyte.
const MAX_WHOLE_BYTES: u64 = 64 << 20;
/// The most that is read a line at a time: over three years of OMNI's 1-minute rows.
const MAX_STREAMED_BYTES: u64 = 512 << 20;
/// OMNI's lines have 327 characters.
const MAX_LINE_BYTES: usize = 1 << 16;
/// What word processors and web pages put for a minus sign.
pub const DASHES: [char; 6] = ['\u{2212}', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}'];

/// The text of a file, which may be compressed. Bytes that are not UTF-8 can only be in comments, so they are replaced.
pub fn read(path: &Path) -> Result<String> {
    let read = || {
        let (mut file, mut bytes) = (open(path)?.take(MAX_WHOLE_BYTES), Vec::new());
        file.read_to_end(&mut bytes)?;
        check_size(&file, MAX_WHOLE_BYTES)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    read().map_err(|error: Error| error.in_file(path))
}

/// Where some text is.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    /// Its file, or else what errors call it.
    pub name: &'a Path,
    /// The text, if it is in no file.
    pub contents: Option<&'a str>,
}

impl<'a> From<&'a Path> for Origin<'a> {
    fn from(name: &'a Path) -> Self {
        Self { name, contents: None }
    }
}

/// Gives `take` each line of some text in turn, with its number, and holds no more of a file than that line.
pub fn read_lines(origin: Origin<'_>, mut take: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
    let mut read = || {
        let input: Box<dyn BufRead> = match origin.contents {
            Some(text) => Box::new(text.as_bytes()),
            None => Box::new(open(origin.name)?),
        };
        let (mut file, mut line) = (input.take(MAX_STREAMED_BYTES), Vec::new());
        for number in 1.. {
            if !next_line(&mut file, &mut line).map_err(|error| error.at_line(number))? {
                break;
            }
            check_size(&file, MAX_STREAMED_BYTES)?;
            take(number, String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'))?;
        }
        Ok(())
    };
    read().map_err(|error: Error| error.in_file(origin.name))
}

fn open(path: &Path) -> Result<impl BufRead + use<>> {
    let mut file = BufReader::new(crate::decompress(File::open(path)?)?);
    if file.fill_buf()?.contains(&0) {
        return Err(Error::malformed("expected text, found binary data or UTF-16; save it as UTF-8"));
    }
    Ok(file)
}

fn check_size<R>(file: &io::Take<R>, max_bytes: u64) -> Result<()> {
    if file.limit() == 0 {
        return Err(Error::malformed(format!("the text reaches the limit of {} MiB", max_bytes >> 20)));
    }
    Ok(())
}

/// Reads up to a line feed, a carriage return or both, and says whether there was a line.
fn next_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> Result<bool> {
    line.clear();
    loop {
        let bytes = file.fill_buf()?;
        if bytes.is_empty() {
            return Ok(!line.is_empty());
        }
        let len = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
        let ending = bytes.get(len).copied();
        line.extend_from_slice(&bytes[..len]);
        file.consume(len + usize::from(ending.is_some()));
        if line.len() > MAX_LINE_BYTES {
            return Err(Error::malformed("the line is over the limit of 64 KiB"));
        }
        if ending == Some(b'\r') && file.fill_buf()?.starts_with(b"\n") {
            file.consume(1);
        }
        if ending.is_some() {
            return Ok(true);
        }
    }
}

/// The lines that hold more than a `#` comment, without it, numbered from one.
pub fn lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    let mut rest = text.trim_start_matches('\u{feff}');
    let lines = std::iter::from_fn(move || {
        let (line, end) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
        let is_past_end = rest.is_empty();
        rest = end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or_default();
        (!is_past_end).then(|| line[..memchr::memchr(b'#', line.as_bytes()).unwrap_or(line.len())].trim())
    });
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// The cells of a line. A comma separates them only where nothing else does; otherwise it is a decimal comma.
pub fn cells(line: &str) -> Vec<&str> {
    let mut cells = Vec::with_capacity(line.len() / 4);
    // Most lines have only spaces between their cells, and those are split several times as fast.
    if line
        .bytes()
        .fold(true, |is_plain, byte| is_plain & matches!(byte, b' ' | b'+' | b'-'..=b':' | b'A'..=b'z'))
    {
        cells.extend(line.split_ascii_whitespace());
        return cells;
    }
    let spaced = line.split_whitespace().nth(3).is_some() || line.contains([';', '\t', '|']);
    let separates = |c: char| c.is_whitespace() || matches!(c, ';' | '|' | '"') || (c == ',' && !spaced);
    cells.extend(line.split(separates).map(|cell| cell.trim_matches(',')).filter(|cell| !cell.is_empty()));
    cells
}

/// The number in a cell, which errors call `what`.
pub fn number<T: FromStr>(cell: &str, what: &str) -> Result<T> {
    let parsed = cell.parse().or_else(|_| cell.replace(',', ".").replace(DASHES, "-").parse());
    parsed.map_err(|_| unexpected(cell, what))
}

/// The error for a cell that is not `what`.
pub fn unexpected(cell: &str, what: &str) -> Error {
    Error::malformed(format!("expected {what}, found {}", quoted(cell)))
}

/// The start of a cell or a name, for a message.
pub fn quoted(cell: &str) -> String {
    format!("`{}`", cell.escape_debug().take(40).collect::<String>())
}
