//! More inputs than a command line can hold.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use superdarn_core::{Error, Result};

use crate::STANDARD;
use crate::settings::settings;

/// Room for some millions of names.
const MAX_BYTES: u64 = 256 << 20;

settings! {
    /// A file that names inputs.
    pub struct Listing {
        /// Take more inputs from this file, or - for standard input: one a line, or as find -print0 writes them
        files_from: Option<PathBuf>;
    }
}

impl Listing {
    /// The inputs that were given, and then those of the list.
    pub fn after(&self, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let listed = self.files_from.as_ref().map(|list| read(list).map_err(|error| error.in_file(list)));
        Ok([given, &listed.transpose()?.unwrap_or_default()].concat())
    }
}

fn read(list: &Path) -> Result<Vec<PathBuf>> {
    let input: Box<dyn Read> =
        if list.as_os_str() == STANDARD { Box::new(io::stdin()) } else { Box::new(File::open(list)?) };
    let mut bytes = Vec::new();
    input.take(MAX_BYTES).read_to_end(&mut bytes)?;
    if bytes.len() as u64 >= MAX_BYTES {
        return Err(Error::invalid(format!("the list reaches the limit of {} MiB", MAX_BYTES >> 20)));
    }
    if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Err(Error::invalid("the list is in UTF-16; save it as UTF-8"));
    }
    let names = names(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes));
    if names.is_empty() { Err(Error::invalid("the list names no files")) } else { Ok(names) }
}

fn names(list: &[u8]) -> Vec<PathBuf> {
    let ends: &[u8] = if list.contains(&0) { b"\0" } else { b"\r\n" };
    list.split(|byte| ends.contains(byte)).filter(|name| !name.trim_ascii().is_empty()).map(path).collect()
}

fn path(name: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(name).into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_end_with_any_line_ending_or_else_with_zeros() {
        for list in ["a b\nc", "a b\r\n\r\nc\r\n", "a b\rc\r \r", "a b\0c\0"] {
            assert_eq!(names(list.as_bytes()), ["a b", "c"].map(PathBuf::from));
        }
        assert_eq!(names(b"a\nb\0"), [PathBuf::from("a\nb")]);
    }
}
