//! NASA's OMNI data: its whole files, and the subsets that OMNIWeb lists.
//!
//! Rows start with the year, the day of the year, the hour and, unless they are hourly, the minute.

use superdarn_core::{Error, Result};

use super::header::{Clock, Header};
use super::layout::{COLUMNS, Columns};
use super::rows::{self, Row};

const BY_MINUTE: Clock = Clock::DayOfYear([0, 1, 2], Some(3));
const BY_HOUR: Clock = Clock::DayOfYear([0, 1, 2], None);
/// OMNI has Kp in tenths.
const KP_UNITS: f32 = 10.0;
/// The 1-minute files have 46 columns and the 5-minute ones 49, but wide values run together in a few.
const HIGH_RESOLUTION_COLUMNS: usize = 40;
/// Enough rows to tell a magnitude from a component.
const TELLING_ROWS: usize = 2000;

/// Whether a row with no header starts with OMNI's time rather than RST's.
pub fn is_omni(row: &Row<'_>) -> bool {
    let [year, second, third, fourth, fifth, ..] = row.cells[..] else { return false };
    let is_value = fifth.contains(['.', ',']) && !year.contains(['.', ',']);
    let is_calendar = !is_value && rows::time([year, second, third, fourth, fifth, "0"]).is_ok();
    (!is_calendar || row.cells.len() >= HIGH_RESOLUTION_COLUMNS)
        && rows::time_in_year([year, second, third, "0"]).is_ok()
}

/// The columns that OMNIWeb's numbered list of parameters names, if these lines have one.
pub fn listed<'a>(lines: impl Iterator<Item = &'a str>, row: &Row<'_>) -> Result<Option<Columns>> {
    let mut names = Vec::new();
    for line in lines.map(str::trim) {
        let (number, name) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if number.parse() == Ok(names.len() + 1) {
            // A `.fmt` file has the Fortran format after a wide space.
            names.push(name.trim().split("  ").next().unwrap_or(name));
        }
    }
    let is_list = names.len() > 1 && names.iter().any(|name| name.contains("nT") || name.contains("km/s"));
    if !is_list {
        return Ok(None);
    }
    // A listing leaves the time out of its list.
    let (unlisted, time) = match row.cells.len().checked_sub(names.len()) {
        Some(0) if names.get(3).is_some_and(|name| name.to_lowercase().starts_with("min")) => (0, BY_MINUTE),
        Some(unlisted @ (0 | 3)) => (unlisted, BY_HOUR),
        Some(4) => (4, BY_MINUTE),
        _ => {
            let (listed, found) = (names.len(), row.cells.len());
            return Err(Error::malformed(format!(
                "{listed} parameters are listed, but the row has {found} columns"
            )));
        }
    };
    names.splice(..0, vec![""; unlisted]);
    let columns = Columns::named(&Header::new(&names), time)?.ok_or_else(|| {
        Error::malformed("the listed parameters lack By or Bz; select both, in GSM coordinates")
    })?;
    Ok(Some(Columns { kp: columns.kp.map(|(kp, _)| (kp, KP_UNITS)), len: names.len(), ..columns }))
}

/// The columns of a whole OMNI file, if the row is wide enough to be from one.
pub fn whole_file(row: &Row<'_>) -> Option<Columns> {
    let len = HIGH_RESOLUTION_COLUMNS;
    // An hourly row has the Bartels rotation, which is in the thousands, where the others have a minute.
    let is_hourly = row.cells[3].len() == 4 && row.cells[3].bytes().all(|byte| byte.is_ascii_digit());
    let columns = match is_hourly {
        true => Columns {
            time: BY_HOUR,
            bx: Some(12),
            by: 15,
            bz: 16,
            wind: Some((24, -1.0)),
            kp: Some((38, KP_UNITS)),
            len,
        },
        false => {
            Columns { time: BY_MINUTE, bx: Some(14), by: 17, bz: 18, wind: Some((22, 1.0)), kp: None, len }
        }
    };
    (row.cells.len() >= len).then_some(columns)
}

/// The columns of a subset that came without its list. OMNIWeb keeps its own order, so the usual
/// choice can be told from the values: perhaps the field's magnitude, then Bx, By and Bz, and
/// perhaps the speed or Vx.
pub fn subset<'a>(first: &Row<'_>, rest: impl Iterator<Item = Row<'a>>) -> Result<Columns> {
    let len = first.cells.len();
    let (time, start) = if first.cells[3].contains(['.', ',']) { (BY_HOUR, 3) } else { (BY_MINUTE, 4) };
    let measured = |row: &Row<'_>| {
        let values: Vec<f32> = (start..len).map(|column| row.value(column).ok()).collect::<Option<_>>()?;
        (values[0].abs() < 999.0).then_some(values)
    };
    let rows: Vec<_> =
        measured(first).into_iter().chain(rest.filter_map(|row| measured(&row))).take(TELLING_ROWS).collect();
    let is_wind = |n: usize| !rows.is_empty() && rows.iter().all(|row| row[n].abs() > 150.0);
    let field_len = (0..len - start).find(|&n| is_wind(n)).unwrap_or(len - start);
    // The mean of the magnitudes is at least the magnitude of the means, but for rounding.
    let starts_with_magnitude = rows.iter().all(|row| {
        let parts_nt = row.iter().take(field_len).skip(1).filter(|part| part.abs() < 999.0);
        row[0] >= 0.0 && row[0] + 0.2 >= parts_nt.map(|part| part * part).sum::<f32>().sqrt()
    });
    let bx = match (field_len, starts_with_magnitude) {
        (3, false) => start,
        (4, true) => start + 1,
        _ => {
            return Err(Error::malformed(format!(
                "the columns are not {COLUMNS}; if this is an OMNIWeb subset, put its .fmt file beside it with the same \
                 name, or add a header such as `year doy hour minute bx by bz`"
            )));
        }
    };
    let is_speed = rows.iter().all(|row| row.get(field_len).is_some_and(|&wind| wind > 0.0));
    let wind = (start + field_len < len).then_some((start + field_len, if is_speed { -1.0 } else { 1.0 }));
    Ok(Columns { time, bx: Some(bx), by: bx + 1, bz: bx + 2, wind, kp: None, len })
}
