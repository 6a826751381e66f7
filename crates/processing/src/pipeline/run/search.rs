//! Finding an archive's files by their names.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use superdarn_core::{Error, Result};
use walkdir::{DirEntry, WalkDir};

use crate::Context;

/// The extensions that are looked for. Of two files with one stem, the earlier here is used.
const EXTENSIONS: [&str; 3] = ["rawacf", "dat", "iqdat"];

/// What [`search`] found.
#[derive(Default)]
pub struct Found {
    /// Each file, by its name without `.rawacf` and what follows.
    pub files: BTreeMap<OsString, PathBuf>,
    /// The folders and links that could not be followed.
    pub faults: Vec<Error>,
}

/// The files among `inputs`, whatever their names, and the data files at any depth in its folders.
/// Hidden names, such as snapshots and what macOS leaves beside each copy, are passed over.
pub fn search(inputs: &[PathBuf], context: &Context) -> Result<Found> {
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut found = Found::default();
    for input in inputs {
        let mut count = 0;
        for entry in
            WalkDir::new(input).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let named = || (entry.depth() == 0).then(|| entry.file_name().into());
                    if let Some(stem) = parse(entry.path()).map(|(stem, _)| stem).or_else(named) {
                        found.add(stem, entry.into_path(), context)?;
                        count += 1;
                    }
                }
                Err(error) if error.depth() == 0 => return Err(located(error)),
                // A broken link may be a file or a year that is missing, unless its name is of something else.
                Err(error) if error.path().is_some_and(is_other_file) => {}
                Err(error) => found.faults.push(located(error)),
            }
        }
        if count == 0 {
            let problem = "found no files named *.rawacf, *.iqdat or *.dat, or those with .bz2, .gz or .zst";
            return Err(Error::invalid(problem).in_file(input));
        }
    }
    Ok(found)
}

impl Found {
    fn add(&mut self, stem: OsString, path: PathBuf, context: &Context) -> Result<()> {
        let other = match self.files.entry(stem) {
            Entry::Occupied(other) => other.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(path);
                return Ok(());
            }
        };
        let rank = |path: &Path| parse(path).map(|(_, rank)| rank);
        if rank(&path) != rank(other) {
            context.warn("some iqdat or dat files were passed over for rawacf files of the same names", 0);
            if rank(&path) < rank(other) {
                *other = path;
            }
        } else if fs::canonicalize(&path).ok() != fs::canonicalize(&other).ok() {
            let problem =
                format!("its fits would overwrite those of {}; leave one of the two out", other.display());
            return Err(Error::invalid(problem).in_file(path));
        }
        Ok(())
    }
}

fn located(error: walkdir::Error) -> Error {
    let (path, text) = (error.path().map(Path::to_owned), error.to_string());
    let error = Error::from(error.into_io_error().unwrap_or_else(|| io::Error::other(text)));
    path.iter().fold(error, Error::in_file)
}

fn is_other_file(path: &Path) -> bool {
    !path.is_dir() && path.extension().is_some() && parse(path).is_none()
}

/// A data file's stem, and the place of its extension in [`EXTENSIONS`].
fn parse(path: &Path) -> Option<(OsString, usize)> {
    let has =
        |name: &Path, extension| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let mut name = Path::new(path.file_name()?);
    if ["bz2", "gz", "zst"].into_iter().any(|extension| has(name, extension)) {
        name = Path::new(name.file_stem()?);
    }
    let (stem, rank) =
        (name.file_stem()?, EXTENSIONS.into_iter().position(|extension| has(name, extension))?);
    // Much else is called .dat, but a radar's file starts with its date.
    (!has(name, "dat") || starts_with_date(stem)).then(|| (stem.into(), rank))
}

fn starts_with_date(stem: &OsStr) -> bool {
    stem.as_encoded_bytes().get(..8).is_some_and(|date| date.iter().all(u8::is_ascii_digit))
}

/// The letter that ends a stem such as `20180411.1800.00.kod.d`.
pub fn channel(stem: &OsStr) -> Option<String> {
    let letter = Path::new(stem).extension()?.to_str()?;
    matches!(letter.as_bytes(), [letter] if letter.is_ascii_alphabetic()).then(|| letter.to_lowercase())
}

/// The day and radar that such a stem states, as `20180411.kod.d`.
pub fn stated_radar_day(stem: &OsStr) -> Option<String> {
    let (day, rest) = stem.to_str().filter(|_| starts_with_date(stem))?.split_at(8);
    let radar = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit()).to_lowercase();
    let code =
        channel(stem).map_or(Some(&radar[..]), |letter| radar.strip_suffix(&letter)?.strip_suffix('.'))?;
    (code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_alphabetic()))
        .then(|| format!("{day}.{radar}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_files_are_known_in_any_case_and_compression() {
        let stem = |name| parse(Path::new(name)).map(|(stem, _)| stem);
        for name in ["a/20180411.kod.d.rawacf", "20180411.kod.d.IQDAT.BZ2", "20180411.kod.d.dat.zst"] {
            assert_eq!(stem(name), Some("20180411.kod.d".into()));
        }
        for name in ["20180411.kod.fitacf.bz2", "20180411.kod.rawacf.md5", "rawacf", "omni.dat"] {
            assert_eq!(stem(name), None);
        }
    }

    #[test]
    fn only_the_archives_own_names_state_a_radar_and_day() {
        let stated = |stem| stated_radar_day(OsStr::new(stem));
        assert_eq!(stated("20180411.1800.00.KOD.d").unwrap(), "20180411.kod.d");
        assert_eq!(stated("20180411.18.sas").unwrap(), "20180411.sas");
        assert_eq!(["2002102300k", "20180411.sas.copy", "sas", "20180411"].map(stated), [const { None }; 4]);
    }
}
