//! Choosing each radar's hardware among the copies of its file, so that an older one never hides a newer.

use std::collections::BTreeSet;
use std::path::Path;

use superdarn_core::{Radar, Result};

use super::{HARDWARE, TableSource, Tables, built_in, files_in, hardware};
use crate::text;

/// One copy of a radar's hardware file.
struct Version {
    radar: Radar,
    source: TableSource,
    /// Whether it is in a folder that the user named, and so is used as it is.
    is_named: bool,
    /// Whether it is a published version that the built-in one replaces.
    is_superseded: bool,
}

impl Tables {
    /// Each radar, and the place of the file that was chosen for it.
    pub(super) fn radars(&self) -> Result<Vec<(Radar, TableSource)>> {
        let mut copies = Vec::new();
        for (index, folder) in self.0.folders.iter().enumerate() {
            read_folder(folder, index < self.0.named, &mut copies)?;
        }
        for (code, text) in built_in::HARDWARE {
            let radar = hardware::parse(code, text)?;
            copies.push(Version {
                radar,
                source: TableSource::BuiltIn,
                is_named: false,
                is_superseded: false,
            });
        }
        copies.retain(|copy| copy.is_named || !copy.is_superseded);
        let mut seen = BTreeSet::new();
        let firsts = copies.iter().filter(|copy| seen.insert(&copy.radar.code));
        Ok(firsts.map(|first| choose(first, &copies)).collect())
    }

    /// Whether `text`, as the file at this place in a tables folder, is a published version of a hardware
    /// file that the built-in one replaces.
    #[doc(hidden)]
    pub fn is_superseded(place: &str, text: &str) -> bool {
        let code = place.rsplit('/').next().and_then(hardware::code_of);
        code.is_some_and(|code| is_superseded(&code, text))
    }
}

fn read_folder(folder: &Path, is_named: bool, copies: &mut Vec<Version>) -> Result<()> {
    for name in files_in(&folder.join(HARDWARE))? {
        let Some(code) = hardware::code_of(&name) else { continue };
        let is_settled = copies.iter().any(|copy| copy.is_named && copy.radar.code == code);
        let path = folder.join(HARDWARE).join(name);
        // The first copy in a named folder is used whatever its age.
        let is_old = |text: &str| (is_settled || !is_named) && is_superseded(&code, text);
        let read = |text: String| Ok((hardware::parse(&code, &text)?, is_old(&text)));
        let copy: Result<_> = text::read(&path).and_then(read);
        let source = TableSource::Folder(folder.to_owned());
        match copy {
            Ok((radar, is_superseded)) => copies.push(Version { radar, source, is_named, is_superseded }),
            // A named folder is how users get round a faulty file elsewhere.
            Err(_) if is_settled => {}
            Err(error) => return Err(error.in_file(path)),
        }
    }
    Ok(())
}

/// The first copy of a radar's file, carried on by the others' later lines unless its folder was named.
fn choose(first: &Version, all: &[Version]) -> (Radar, TableSource) {
    let others = all.iter().filter(|other| other.radar.code == first.radar.code && !other.is_superseded);
    let mut current = first.radar.clone();
    for other in others.clone() {
        let last = current.sites.last().map(|site| site.since);
        current.sites.extend(other.radar.sites.iter().filter(|site| Some(site.since) > last));
    }
    if first.is_named {
        let mut radar = first.radar.clone();
        radar.outdated_since = current.sites.get(radar.sites.len()).map(|site| site.since);
        return (radar, first.source.clone());
    }
    let source = others.rev().find(|other| other.radar == current).unwrap_or(first).source.clone();
    (current, source)
}

/// Dates cannot tell this, since a published line may be corrected, or moved to an earlier date.
fn is_superseded(code: &str, text: &str) -> bool {
    let entry = format!("{code} {:08x}", checksum(text));
    built_in::SUPERSEDED_HARDWARE.contains(&entry)
        && built_in::SUPERSEDED_HARDWARE.lines().any(|line| line == entry)
}

/// The CRC-32 of a file's cells, with a space after each.
fn checksum(text: &str) -> u64 {
    let cells = text::lines(text).flat_map(|(_, line)| text::cells(line));
    let spaced: String = cells.flat_map(|cell| [cell, " "]).collect();
    crc_fast::checksum(crc_fast::CrcAlgorithm::Crc32IsoHdlc, spaced.as_bytes())
}

#[cfg(test)]
mod tests {
    use superdarn_core::Timestamp;
    use tempfile::TempDir;

    use super::*;

    const CVW: &str = include_str!("../../data/hdw/hdw.dat.cvw");

    /// Christmas Valley West's file before its upgrade, with this delay from 2013.
    fn before_the_upgrade(delay_us: &str) -> TempDir {
        let lines = CVW.lines().filter(|line| !line.contains("20260708"));
        let text = Vec::from_iter(lines).join("\n").replace("-0.346", delay_us);
        let folder = TempDir::new().unwrap();
        std::fs::create_dir_all(folder.path().join(HARDWARE)).unwrap();
        std::fs::write(folder.path().join(HARDWARE).join("hdw.dat.cvw"), text).unwrap();
        folder
    }

    /// The delay in 2020, the velocity sign in 2027, and whether the file is known to be out of date.
    fn cvw(tables: Tables) -> (f64, f64, bool) {
        let network = tables.network().unwrap();
        let radar = network.radar(206).unwrap();
        let site = |year| radar.site(Timestamp::new(year, 1, 1, 0, 0, 0).time()).unwrap();
        (site(2020).delay_us[0], site(2027).velocity_sign, radar.outdated_since.is_some())
    }

    #[test]
    fn rsts_older_file_gives_way_to_the_built_in_one_unless_its_folder_is_named() {
        let rst = before_the_upgrade("-0.351");
        assert_eq!(cvw(Tables::new([], [rst.path().into()])), (-0.346, -1.0, false));
        assert_eq!(cvw(Tables::in_folders([rst.path().into()])), (-0.351, 1.0, true));
    }

    #[test]
    fn a_users_own_values_stay_and_later_lines_are_added_to_them() {
        let own = before_the_upgrade("-0.333");
        assert_eq!(cvw(Tables::new([], [own.path().into()])), (-0.333, -1.0, false));
    }

    #[test]
    fn no_built_in_file_is_listed_as_superseded() {
        assert!(built_in::HARDWARE.iter().all(|(code, text)| !is_superseded(code, text)));
    }
}
