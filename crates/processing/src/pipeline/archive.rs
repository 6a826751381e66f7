//! Finding an archive's rawacf files, and sorting them by day and radar.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use superdarn_core::records::Rawacf;
use superdarn_core::{Error, Hemisphere, Network, Result, Time};
use superdarn_io::Reader;
use walkdir::{DirEntry, WalkDir};

/// A rawacf file.
pub struct Source {
    pub path: PathBuf,
    /// Its name without `.rawacf` and what follows.
    pub stem: OsString,
    start: Time,
}

/// What a grid file is of. The order is that of a shell's glob.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RadarDay {
    /// The date, as `20180411`.
    pub day: String,
    /// The radar's code, and the channel's letter if the files' names have one, as `kod.d`.
    pub radar: String,
    pub hemisphere: Hemisphere,
}

/// The files among `inputs`, and the rawacf files at any depth in its folders, in time order.
pub fn survey(inputs: &[PathBuf], network: &Network) -> Result<BTreeMap<RadarDay, Vec<Source>>> {
    let mut paths = BTreeMap::new();
    for input in inputs {
        let found = rawacf_files(input)?;
        if found.is_empty() {
            return Err(Error::invalid("found no files named *.rawacf, or that with .bz2, .gz or .zst")
                .in_file(input));
        }
        for (stem, path) in found {
            if let Some(other) = paths.insert(stem, path.clone()).filter(|other| *other != path) {
                let problem = format!(
                    "its fits would overwrite those of {}; leave one of the two out",
                    other.display()
                );
                return Err(Error::invalid(problem).in_file(path));
            }
        }
    }
    let paths: Vec<_> = paths.into_iter().collect();
    let identified: Vec<_> =
        paths.into_par_iter().map(|(stem, path)| identify(stem, path, network)).collect();
    let mut days = BTreeMap::<_, Vec<Source>>::new();
    for file in identified {
        let (day, source) = file?;
        days.entry(day).or_default().push(source);
    }
    days.values_mut().for_each(|files| files.sort_by(|a, b| a.start.unix_s().total_cmp(&b.start.unix_s())));
    Ok(days)
}

/// The stems and paths of the rawacf files under `input`, or of that file whatever its name. Hidden
/// names, such as snapshots and what macOS leaves beside each copy, are passed over.
fn rawacf_files(input: &Path) -> Result<Vec<(OsString, PathBuf)>> {
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(input).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let stem = rawacf_stem(entry.path())
                    .or_else(|| (entry.depth() == 0).then(|| entry.file_name().into()));
                files.extend(stem.map(|stem| (stem, entry.into_path())));
            }
            // A broken link may be a file or a year that is missing, unless its name is of something else.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_other_file) => {}
            Err(error) => return Err(std::io::Error::from(error).into()),
        }
    }
    Ok(files)
}

fn is_other_file(path: &Path) -> bool {
    !path.is_dir() && path.extension().is_some() && rawacf_stem(path).is_none()
}

fn rawacf_stem(path: &Path) -> Option<OsString> {
    let has =
        |name: &Path, extension| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let mut name = Path::new(path.file_name()?);
    if ["bz2", "gz", "zst"].into_iter().any(|extension| has(name, extension)) {
        name = Path::new(name.file_stem()?);
    }
    name.file_stem().filter(|_| has(name, "rawacf")).map(OsString::from)
}

/// The day and the radar are those of the first record, whatever the name says.
fn identify(stem: OsString, path: PathBuf, network: &Network) -> Result<(RadarDay, Source)> {
    let first: Rawacf = Reader::open(&path)?.next().transpose()?.unwrap_or_default();
    let (start, locate) = (first.sounding.time.time(), |error: Error| error.at_record(1).in_file(&path));
    let radar = network.radar(first.sounding.station).map_err(locate)?;
    let hemisphere = radar.site(start).map_err(locate)?.hemisphere();
    let channel = Path::new(&stem).extension().and_then(|part| part.to_str()).filter(|part| part.len() == 1);
    let channel = channel.filter(|part| part.as_bytes()[0].is_ascii_alphabetic());
    let radar =
        channel.map_or(radar.code.clone(), |letter| format!("{}.{}", radar.code, letter.to_lowercase()));
    let date = start.timestamp();
    let day = format!("{:04}{:02}{:02}", date.year, date.month, date.day);
    Ok((RadarDay { day, radar, hemisphere }, Source { path, stem, start }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rawacf_is_known_in_any_case_and_compression() {
        let stem = |name| rawacf_stem(Path::new(name));
        for name in ["a/20180411.kod.d.rawacf", "20180411.kod.d.RAWACF.BZ2", "20180411.kod.d.rawacf.zst"] {
            assert_eq!(stem(name), Some("20180411.kod.d".into()));
        }
        for name in ["20180411.kod.fitacf.bz2", "20180411.kod.rawacf.md5", "rawacf"] {
            assert_eq!(stem(name), None);
        }
    }
}
