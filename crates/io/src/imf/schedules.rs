//! Values that hold from one row's time until the next: boundaries, and delays of the solar wind.

use std::path::Path;

use superdarn_core::{Error, Result, Time};

use super::header::{Clock, Header};
use super::rows::{Row, Rows, whole};
use crate::text;

/// The latitude that RST writes for a boundary that is left to the model.
const UNDECIDED_DEG: f32 = -1.0;

/// One row of a boundary file. A latitude is the distance from the equator at midnight, or `None` for
/// a boundary that is left to the model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BoundarySample {
    /// From when it holds.
    pub time: Time,
    /// The latitude that maps take.
    pub boundary_deg: Option<f32>,
    /// The latitude before it was smoothed.
    pub unsmoothed_deg: Option<f32>,
}

/// One row of a file of delays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DelaySample {
    /// From when it holds.
    pub time: Time,
    /// The time that the solar wind takes from where it was measured.
    pub delay_s: f32,
}

/// Reads rows of year, month, day, hour, minute, second, latitude, and optionally the latitude before
/// smoothing, as `map_addhmb -t` writes them. They come back in time order.
pub fn read_boundaries(path: impl AsRef<Path>) -> Result<Vec<BoundarySample>> {
    let names = [&["median", "lat", "latitude", "latmin", "boundary"][..], &["actual", "unsmoothed"]];
    read(path.as_ref(), "a latitude", names, |row, time, [smoothed, unsmoothed]| {
        let own_deg = row.value(if row.values_from(unsmoothed) > 0 { unsmoothed } else { smoothed })?;
        let boundary_deg = match row.value(smoothed)? {
            UNDECIDED_DEG => None,
            // Anything lower is more likely an hour, from a list with the maps' ends in it.
            latitude_deg @ 25.0..90.0 => Some(latitude_deg),
            _ => {
                return Err(text::unexpected(
                    row.cells[smoothed],
                    "a latitude from 25 to below 90 in either hemisphere, or -1",
                ));
            }
        };
        Ok(BoundarySample {
            time,
            boundary_deg,
            unsmoothed_deg: (own_deg != UNDECIDED_DEG).then_some(own_deg),
        })
    })
}

/// Reads rows of year, month, day, hour, minute, second, and then a delay in hours and minutes. They
/// come back in time order.
pub fn read_delays(path: impl AsRef<Path>) -> Result<Vec<DelaySample>> {
    let names = [&["dhour", "delayhours"][..], &["dminute", "delayminutes"]];
    read(path.as_ref(), "a delay in hours and minutes", names, |row, time, [hours, minutes]| {
        let (hours, minutes) =
            (whole(row.cell(hours)?, "whole hours")?, whole(row.cell(minutes)?, "whole minutes")?);
        Ok(DelaySample { time, delay_s: f32::from(hours) * 3600.0 + f32::from(minutes) * 60.0 })
    })
}

/// `sample` is given each row, its time and the columns of its two values. These follow the time,
/// unless a header has one of their `names`.
fn read<T>(
    path: &Path,
    what: &str,
    names: [&[&str]; 2],
    sample: impl Fn(&Row<'_>, Time, [usize; 2]) -> Result<T>,
) -> Result<Vec<T>> {
    let mut named: Option<(Clock, _)> = None;
    let mut read_row = |row: &Row<'_>| {
        if let Some((header, first)) =
            Header::above(row).find_map(|header| header.one_of(names[0]).map(|first| (header, first)))
        {
            let columns = [first, header.one_of(names[1]).unwrap_or(first + 1)];
            named = header.clock(row, first)?.map(|clock| (clock, columns));
        }
        let (time, columns) = match named {
            Some((clock, columns)) => (clock.of(row)?, columns),
            None => row.time_from(row.time_column()).map(|(time, next)| (time, [next, next + 1]))?,
        };
        Ok((time, sample(row, time, columns)?))
    };
    let timed = |row: Result<Row<'_>>| {
        row.and_then(|row| read_row(&row).map_err(|error: Error| error.at_line(row.line)))
    };
    let text = text::read(path)?;
    let mut samples = Rows::new(text::lines(&text))
        .map(timed)
        .collect::<Result<Vec<_>>>()
        .map_err(|error| error.in_file(path))?;
    if samples.is_empty() {
        return Err(Error::malformed(format!(
            "found no rows of year, month, day, hour, minute, second and {what}"
        ))
        .in_file(path));
    }
    samples.sort_by(|a, b| a.0.unix_s().total_cmp(&b.0.unix_s()));
    Ok(samples.into_iter().map(|(_, sample)| sample).collect())
}
