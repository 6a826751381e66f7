//! `tdiff.dat` files: calibrations of the delay between a radar's main array and its interferometer.

use std::ops::RangeInclusive;

use superdarn_core::{Error, Result, Time};

use super::Tables;
use super::hardware::parse_time;
use crate::text::{self, number};

pub(super) const FOLDER: &str = "superdarn/tdiff";
/// The columns up to the delay. Its error, and how it was found, follow.
const COLUMNS: usize = 9;

/// One measurement of the delay between the arrays, and the records that it holds for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Calibration {
    /// The number of the published method, as the file's header lists them.
    pub method: i32,
    /// The stereo channel, or 0 on a mono radar.
    pub channel: i16,
    /// The frequencies.
    pub frequencies_khz: RangeInclusive<i32>,
    /// The times.
    pub times: RangeInclusive<Time>,
    /// The delay.
    pub delay_us: f64,
}

impl Tables {
    /// The calibrations of the radar with this code, by one method. Most radars have none, but it is an
    /// error if no folder has any radar's.
    #[doc(hidden)]
    pub fn calibrations(&self, code: &str, method: i32) -> Result<Vec<Calibration>> {
        if !self.0.folders.iter().any(|folder| folder.join(FOLDER).is_dir()) {
            return Err(Error::missing_table(FOLDER));
        }
        let all = self.load(&format!("{FOLDER}/tdiff.dat.{code}"), Some(""), parse)?;
        Ok(all.into_iter().filter(|row| row.method == method).collect())
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Calibration>> {
    text::lines(text).map(|(number, line)| parse_line(line).map_err(|error| error.at_line(number))).collect()
}

fn parse_line(line: &str) -> Result<Calibration> {
    let cells = text::cells(line);
    if cells.len() < COLUMNS {
        return Err(Error::malformed(format!("expected at least {COLUMNS} columns, found {}", cells.len())));
    }
    Ok(Calibration {
        method: number(cells[0], "a method's number")?,
        channel: number(cells[1], "a channel's number")?,
        frequencies_khz: number(cells[2], "a frequency in kHz")?..=number(cells[3], "a frequency in kHz")?,
        times: parse_time(cells[4], cells[5])?..=parse_time(cells[6], cells[7])?,
        delay_us: number(cells[8], "a delay in microseconds")?,
    })
}

#[cfg(test)]
mod tests {
    use superdarn_core::Timestamp;

    use super::*;

    #[test]
    fn a_row_gives_a_delay_for_a_band_and_a_span_of_time() {
        let rows = parse(
            "#M C\n\n4 2 8000 9500 20200102 00:00:00 20200304 23:59:59 -0.05 0.001 1e3 1 # new cable\n",
        );
        let [Calibration { method: 4, channel: 2, frequencies_khz, times, delay_us: -0.05 }] =
            &rows.unwrap()[..]
        else {
            panic!("expected one row")
        };
        assert_eq!(*frequencies_khz, 8000..=9500);
        assert_eq!(*times.end(), Timestamp::new(2020, 3, 4, 23, 59, 59).time());
    }

    #[test]
    fn a_short_row_is_named() {
        assert_eq!(
            parse("\n4 2 8000").unwrap_err().to_string(),
            "line 2: expected at least 9 columns, found 3"
        );
    }
}
