//! The text that mapping reads: the solar wind, its delays, and boundaries.

mod header;
mod layout;
mod omni;
mod rows;
mod schedules;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use schedules::{BoundarySample, DelaySample, read_boundaries, read_delays};
use superdarn_core::{Error, Result, Time};

use self::layout::{COLUMNS, Layout};
use crate::text;

/// One row of an IMF file. Fill values are as the file has them, and an empty cell is NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ImfSample {
    /// When it was measured.
    pub time: Time,
    /// Bx, By and Bz in GSM coordinates.
    pub field_nt: [f32; 3],
    /// The wind's velocity towards the Sun.
    pub vx_km_s: Option<f32>,
    /// The Kp index.
    pub kp: Option<f32>,
}

/// Reads the solar wind from text in any of these forms, which are told apart by their content.
///
/// | Form | Columns |
/// |---|---|
/// | RST's | Year, month, day, hour, minute, second, Bx, By, Bz, and optionally Vx and Kp |
/// | A table with a header | As named, in any order; the time may be one cell, as in `2018-04-11 18:00:00` |
/// | OMNI's 1-minute, 5-minute and hourly files | Fixed |
/// | An OMNIWeb listing | As its list of parameters says, or the `.fmt` file beside it |
///
/// Columns may be separated by spaces, tabs, commas or semicolons. Titles, `#` comments and empty
/// rows are passed over.
pub fn read_imf(path: impl AsRef<Path>) -> Result<Vec<ImfSample>> {
    let (path, legend) = (path.as_ref(), path.as_ref().with_extension("fmt"));
    let legend = if legend != path && legend.is_file() { text::read(&legend)? } else { String::new() };
    parse(&text::read(path)?, &legend).map_err(|error| error.in_file(path))
}

/// `legend` is the text of an OMNIWeb `.fmt` file, or empty.
fn parse(text: &str, legend: &str) -> Result<Vec<ImfSample>> {
    let (mut rows, mut samples, mut layout) = (rows::Rows::new(text::lines(text)), Vec::new(), None);
    while let Some(row) = rows.next() {
        let row = row?;
        let mut read = || {
            // Files that were joined may each have their own header.
            let layout = match Layout::stated(&row)?.or(layout) {
                Some(known) => layout.insert(known),
                None => layout.insert(Layout::implied(&row, legend, rows.clone().flatten())?),
            };
            layout.sample(&row)
        };
        samples.push(read().map_err(|error| error.at_line(row.line))?);
    }
    if samples.is_empty() {
        return Err(Error::malformed(format!("found no rows of OMNI data, or of {COLUMNS}")));
    }
    Ok(samples)
}
