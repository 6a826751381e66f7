//! Warnings and damage, with repeats folded together so that memory stays bounded.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};
use superdarn_core::Error;

/// The most warnings, and the most files with damage, that are told apart.
const MAX_ENTRIES: usize = 10_000;
/// The most causes that are told apart in one file.
const MAX_CAUSES: usize = 12;

/// Something that the user should know, though the work went on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// What happened, and what to do about it.
    pub message: String,
    /// The number of records that it happened to, or 0 if it is not about records.
    pub records: u64,
}

/// Parts of one input that were skipped for one cause. The place and the figures are those of the first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Damage {
    /// The file.
    #[serde(serialize_with = "lossy")]
    pub path: Option<PathBuf>,
    /// The record, counting from one those that could be found.
    pub record: Option<u64>,
    /// The offset in the decompressed data.
    pub byte: Option<u64>,
    /// The line of a text file, counting from one.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: String,
    /// The number of records, or stretches of bytes, that were skipped.
    pub count: u64,
}

/// serde refuses a name that is not UTF-8.
fn lossy<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

impl Damage {
    /// Whether the causes differ only in their figures.
    fn is_like(&self, other: &Self) -> bool {
        let is_wording = |byte: &u8| !matches!(byte, b'0'..=b'9' | b'-' | b'.');
        self.cause.bytes().filter(is_wording).eq(other.cause.bytes().filter(is_wording))
    }

    fn place(&self) -> [u64; 3] {
        [self.byte, self.line, self.record].map(|place| place.unwrap_or(u64::MAX))
    }
}

impl From<&Error> for Damage {
    fn from(error: &Error) -> Self {
        let (path, cause) = (error.path().map(Into::into), error.kind().to_string());
        Self { path, record: error.record(), byte: error.byte(), line: error.line(), cause, count: 1 }
    }
}

/// What a context has been told.
#[derive(Debug, Default)]
pub(super) struct Findings {
    warnings: Vec<Warning>,
    damage: BTreeMap<Option<PathBuf>, Vec<Damage>>,
}

impl Findings {
    pub fn add_warning(&mut self, message: &str, records: u64) {
        let position = |message| self.warnings.iter().position(|warning| warning.message == message);
        let is_kept = self.warnings.len() < MAX_ENTRIES || position(message).is_some();
        let message = if is_kept { message } else { "there were more warnings" };
        match position(message) {
            Some(at) => self.warnings[at].records += records,
            None => self.warnings.push(Warning { message: message.into(), records }),
        }
    }

    pub fn add_damage(&mut self, damage: &Damage) {
        let lumped = |path, cause: &str| Damage {
            path,
            cause: cause.into(),
            count: damage.count,
            ..Damage::default()
        };
        let damage = match self.damage.get(&damage.path) {
            None if self.damage.len() >= MAX_ENTRIES => &lumped(None, "damage in other files"),
            Some(known) if known.len() >= MAX_CAUSES && !known.iter().any(|known| known.is_like(damage)) => {
                &lumped(damage.path.clone(), "damage of other kinds")
            }
            _ => damage,
        };
        let known = self.damage.entry(damage.path.clone()).or_default();
        match known.iter_mut().find(|known| known.is_like(damage)) {
            // Threads report in any order.
            Some(known) if damage.place() < known.place() => {
                *known = Damage { count: known.count + damage.count, ..damage.clone() };
            }
            Some(known) => known.count += damage.count,
            None => known.push(damage.clone()),
        }
    }

    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    pub fn take_damage(&mut self) -> Vec<Damage> {
        self.damage.values_mut().for_each(|causes| causes.sort_by_key(Damage::place));
        std::mem::take(&mut self.damage).into_values().flatten().collect()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.records {
            0 => f.write_str(&self.message),
            1 => write!(f, "{} (1 record)", self.message),
            records => write!(f, "{} ({records} records)", self.message),
        }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut error = Error::malformed(&self.cause);
        error = self.record.into_iter().fold(error, Error::at_record);
        error = self.byte.into_iter().fold(error, Error::at_byte);
        error = self.line.into_iter().fold(error, Error::at_line);
        self.path.iter().fold(error, Error::in_file).fmt(f)?;
        if self.count > 1 {
            write!(f, " (and {} more like it)", self.count - 1)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(errors: impl IntoIterator<Item = Error>) -> Vec<Damage> {
        let mut findings = Findings::default();
        errors.into_iter().for_each(|error| findings.add_damage(&Damage::from(&error)));
        findings.take_damage()
    }

    #[test]
    fn causes_that_differ_only_in_figures_are_one_line_at_the_earliest_place() {
        let error =
            |n: i64| Error::field("bmnum", format!("found {}", 5 - n)).at_record(n as u64).in_file("a");
        let lines: Vec<_> = folded([9, 2, 30].map(error)).iter().map(Damage::to_string).collect();
        assert_eq!(lines, ["a: record 2: field `bmnum`: found 3 (and 2 more like it)"]);
    }

    #[test]
    fn endless_causes_and_files_are_counted_in_bounded_memory() {
        let causes = folded((1..100).map(|n| Error::malformed("x".repeat(n)).in_file("a")));
        let files = folded((0..MAX_ENTRIES + 9).map(|n| Error::malformed("x").in_file(n.to_string())));
        let sizes = |all: &[Damage]| (all.len(), all.iter().map(|damage| damage.count as usize).sum());
        assert_eq!(sizes(&causes), (MAX_CAUSES + 1, 99));
        assert_eq!(sizes(&files), (MAX_ENTRIES + 1, MAX_ENTRIES + 9));
    }
}
