//! The solar wind as text, in the columns that RST's `map_addimf -if` reads.

use std::path::Path;

use superdarn_core::{Error, Result, Time, Timestamp};

use crate::text;

const COLUMNS: &str = "year, month, day, hour, minute, second, Bx, By, Bz, and optionally Vx and Kp";

/// What an empty cell is read as.
const EMPTY: &str = "nan";

/// One row of an IMF file. Values are as the file has them, fill values included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ImfSample {
    /// When it was measured.
    pub time: Time,
    /// Bx, By and Bz in GSM coordinates.
    pub field_nt: [f32; 3],
    /// The wind's velocity.
    pub vx_km_s: Option<f32>,
    /// The Kp index.
    pub kp: Option<f32>,
}

/// Reads rows of year, month, day, hour, minute, second, Bx, By, Bz, and optionally Vx and Kp.
///
/// Columns may be separated by spaces, tabs, commas or semicolons, and the time may be written as
/// `2018-04-11 18:00:00`. Titles, headers, `#` comments and empty rows are passed over.
pub fn read_imf(path: impl AsRef<Path>) -> Result<Vec<ImfSample>> {
    let path = path.as_ref();
    parse(&text::read(path)?).map_err(|error| error.in_file(path))
}

fn parse(text: &str) -> Result<Vec<ImfSample>> {
    let (mut samples, mut most_columns) = (Vec::new(), 0);
    for (number, line) in text::lines(text) {
        let (filled, locate) = (fill_empty_cells(line), |error: Error| error.at_line(number));
        let cells = split_time(without_zone(text::cells(&filled)).map_err(locate)?);
        let numbers =
            cells.iter().filter(|&&cell| cell != EMPTY && text::number::<f32>(cell, "").is_ok()).count();
        let is_row = numbers >= 6 || (!samples.is_empty() && line.starts_with(|c: char| c.is_ascii_digit()));
        if !is_row {
            check_header(&cells).map_err(locate)?;
            continue;
        }
        // Two tabs may be an empty cell or only alignment, so the other rows have to tell.
        most_columns = most_columns.max(cells.len());
        if cells.len() < most_columns && line.contains("\t\t") {
            return Err(locate(Error::malformed("a cell is empty; write nan in it")));
        }
        samples.push(sample(&cells).map_err(locate)?);
    }
    if samples.is_empty() {
        return Err(Error::malformed(format!("found no rows of {COLUMNS}")));
    }
    Ok(samples)
}

/// Marks the empty cells between others, which would otherwise shift the columns.
fn fill_empty_cells(line: &str) -> String {
    let separator = if line.contains(';') { ";" } else { "," };
    let line = line.trim_matches(|c: char| c.is_whitespace() || separator.contains(c));
    let cells = line.split(separator).map(|cell| if cell.trim().is_empty() { EMPTY } else { cell });
    cells.collect::<Vec<_>>().join(separator)
}

/// Refuses a header that names the field's components in another order than they are read in.
fn check_header(cells: &[&str]) -> Result<()> {
    let column = |name| cells.iter().position(|cell| cell.to_lowercase().starts_with(name));
    match ["bx", "by", "bz"].map(column) {
        [Some(x), Some(y), Some(z)] if !(x < y && y < z) => {
            Err(Error::malformed(format!("the header has another order than {COLUMNS}")))
        }
        _ => Ok(()),
    }
}

/// Removes the offset from UT that follows a time of day, and refuses any but zero.
fn without_zone(mut cells: Vec<&str>) -> Result<Vec<&str>> {
    let is_clock = |cell: &&str| cell.starts_with(|c: char| c.is_ascii_digit()) && cell.contains(':');
    let Some(at) = cells.iter().take(2).position(is_clock) else { return Ok(cells) };
    let is_zone = |cell: &str| {
        let digits = cell.strip_prefix(['+', '-']).unwrap_or_default().replace(':', "");
        digits.len() == 4 && digits.parse::<u16>().is_ok_and(|offset| offset <= 1400)
    };
    let clock = cells[at];
    let zone = match clock.rfind(['+', '-']).filter(|&sign| clock[..sign].contains(':')) {
        Some(sign) => {
            cells[at] = &clock[..sign];
            &clock[sign..]
        }
        None if cells.get(at + 1).is_some_and(|cell| is_zone(cell)) => cells.remove(at + 1),
        None => "",
    };
    if zone.contains(|c| matches!(c, '1'..='9')) {
        return Err(Error::malformed(format!("expected times in UT, found the offset {zone}")));
    }
    Ok(cells)
}

/// Splits a date and a time of day, in the first two cells, into their parts.
fn split_time(cells: Vec<&str>) -> Vec<&str> {
    let (time, values) = cells.split_at(cells.len().min(2));
    let parts = time.iter().flat_map(|cell| {
        let is_time = cell.starts_with(|c: char| c.is_ascii_digit()) && cell.contains(['-', '/', ':']);
        cell.split(move |c| is_time && matches!(c, '-' | '/' | ':' | 'T' | 'Z'))
            .filter(|part| !part.is_empty())
    });
    let mut cells: Vec<&str> = parts.collect();
    if cells.len() == 5 {
        cells.push("0");
    }
    cells.extend(values);
    cells
}

fn sample(cells: &[&str]) -> Result<ImfSample> {
    if !(9..=11).contains(&cells.len()) {
        return Err(Error::malformed(format!("expected {COLUMNS}, found {} columns", cells.len())));
    }
    let whole = |index: usize, what| text::number::<i16>(cells[index], what);
    let value = |index: usize| text::number::<f32>(cells[index], "a number");
    let (year, month, day) = (whole(0, "a year")?, whole(1, "a month")?, whole(2, "a day")?);
    let minute = Timestamp::new(year, month, day, whole(3, "an hour")?, whole(4, "a minute")?, 0);
    if !minute.is_valid() || year < 1900 {
        return Err(Error::malformed(format!("{minute} is not a date; the columns are {COLUMNS}")));
    }
    let optional = |index| (index < cells.len()).then(|| value(index)).transpose();
    let second = value(5)?;
    if !(0.0..=60.0).contains(&second) {
        return Err(Error::malformed(format!(
            "expected a second from 0 to 60, found {second}; the columns are {COLUMNS}"
        )));
    }
    let time = minute.time() + f64::from(second);
    Ok(ImfSample {
        time,
        field_nt: [value(6)?, value(7)?, value(8)?],
        vx_km_s: optional(9)?,
        kp: optional(10)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_reads_the_same_however_it_was_saved() {
        let time = Timestamp::new(2018, 4, 11, 18, 2, 0).time();
        let expected = [ImfSample { time, field_nt: [5.5, -2.0, 1.25], vx_km_s: None, kp: None }];
        for text in [
            "2018 04 11 18 2 00 5.5 -2 1.25\n",
            "\u{feff}IMF for April 2018\r\nyr,mo,dy,hr,mt,sc,bx,by,bz\r\n\r\n2018,4,11,18,2,0,5.5,-2,1.25,,\r\n",
            "2018;4;11;18;2;0;5,5;-2;1,25",
            "2018-04-11T18:02:00Z, 5.5, -2, 1.25 # quiet",
            "2018-04-11 18:02:00+00:00,5.5,-2,1.25",
            "2018/04/11 18:02\t5.5\t-2\t1.25",
        ] {
            assert_eq!(parse(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_bad_row_is_named() {
        let message = |row: &str| parse(&format!("2018 4 11 18 0 0 1 2 3\n\n{row}")).unwrap_err().to_string();
        assert_eq!(message("2018 4 11 18 1 0 1 x 3"), "line 3: expected a number, found `x`");
        assert!(message("2018 4 11 18").contains("found 4 columns"));
        assert!(message("11/04/2018 18:01:00 1 2 3").contains("is not a date"));
        for (row, expected) in [
            ("2018-04-11T17:00:00-05:00 1 2 3", "found the offset -05:00"),
            ("2018-04-11 19:00:00 +0200 1 2 3", "found the offset +0200"),
            ("time,Bz,By,Bx", "another order"),
            ("2018 4 11 18 1 -1.5 2 3 -400", "expected a second"),
        ] {
            assert!(message(row).contains(expected), "{row}");
        }
    }

    #[test]
    fn an_empty_cell_shifts_no_column() {
        let [sample] = parse("2018,4,11,17,0,0,,2,3,-400").unwrap()[..] else { panic!("one row") };
        assert!(
            sample.field_nt[0].is_nan()
                && sample.field_nt[1..] == [2.0, 3.0]
                && sample.vx_km_s == Some(-400.0)
        );
        assert!(parse("2018-04-11 17:00\t1\t2\t3\t-400\n2018-04-11 17:01\t\t2\t3\t-400").is_err());
    }
}
