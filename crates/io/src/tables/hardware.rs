//! `hdw.dat` files: one line for each configuration that a radar has had.

use std::str::FromStr;

use superdarn_core::{Error, Radar, Result, Site, Time, Timestamp};

use crate::text::{self, number};

const COLUMNS: usize = 22;
/// The columns of the layout that RST once used, with a line's end in place of its start.
const OLD_COLUMNS: usize = 19;

/// The code in a name such as `hdw.dat.sas`, to which Windows may have added capitals or `.txt`.
/// Backups such as `hdw.dat.sas~` and `hdw.dat.sas.bak` have none.
pub fn code_of(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let code = name.strip_suffix(".txt").unwrap_or(&name).strip_prefix("hdw.dat.")?;
    is_code(code).then(|| code.into())
}

pub fn is_code(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric())
}

pub fn parse(code: &str, text: &str) -> Result<Radar> {
    let mut radar = Radar::default();
    radar.code = code.to_owned();
    for (line_number, line) in text::lines(text) {
        add_line(&mut radar, &text::cells(line)).map_err(|error| error.at_line(line_number))?;
    }
    if radar.sites.is_empty() {
        return Err(Error::malformed(format!("expected at least one line of {COLUMNS} columns, found none")));
    }
    Ok(radar)
}

fn is_number(cell: &str) -> bool {
    number::<f64>(cell, "").is_ok()
}

/// A whole number, which a spreadsheet may have written as `16.0`.
fn whole<T: FromStr>(cell: &str, what: &str) -> Result<T> {
    number(cell.strip_suffix(".0").unwrap_or(cell), what)
}

fn add_line(radar: &mut Radar, cells: &[&str]) -> Result<()> {
    // Titles, headings and a spreadsheet's empty rows. A line with a mistake in it still has its numbers.
    let numbers = || cells.iter().filter(|cell| is_number(cell)).count();
    if !cells.first().is_some_and(|cell| is_number(cell)) && numbers() < COLUMNS / 2 {
        return Ok(());
    }
    let (station, site) = parse_line(cells)?;
    match radar.sites.last() {
        Some(_) if station != radar.station => {
            Err(Error::malformed(format!("expected station {}, found {station}", radar.station)))
        }
        Some(last) if site.since < last.since => Err(Error::malformed(format!(
            "expected lines in order of date, found {} after {}",
            site.since, last.since
        ))),
        _ => {
            radar.station = station;
            radar.sites.push(site);
            Ok(())
        }
    }
}

fn parse_line(cells: &[&str]) -> Result<(i16, Site)> {
    // Words may follow the columns, but another number means that they have shifted.
    if cells.len() < COLUMNS || cells.get(COLUMNS).is_some_and(|cell| is_number(cell)) {
        let is_old = cells.len() == OLD_COLUMNS && !cells[3].contains(':');
        let hint =
            if is_old { ", as in the layout of older versions of RST; get a current file" } else { "" };
        return Err(Error::malformed(format!("expected {COLUMNS} columns, found {}{hint}", cells.len())));
    }
    let real = |column: usize| match number::<f64>(cells[column], "a number")? {
        value if value.is_finite() => Ok(value),
        value => Err(Error::malformed(format!("expected a number in column {}, found {value}", column + 1))),
    };
    let mut site = Site::default();
    site.since = parse_time(cells[2], cells[3])?;
    [site.latitude_deg, site.longitude_deg, site.altitude_m] = [real(4)?, real(5)?, real(6)?];
    [site.boresight_deg, site.beam_offset_deg, site.beam_separation_deg] = [real(7)?, real(8)?, real(9)?];
    [site.velocity_sign, site.phase_sign] = [real(10)?, real(11)?];
    site.delay_us = [real(12)?, real(13)?];
    site.interferometer_m = [real(14)?, real(15)?, real(16)?];
    [site.rise_time_us, site.attenuation_step_db] = [real(17)?, real(18)?];
    site.gates = whole(cells[20], "a number of gates")?;
    site.beams = whole(cells[21], "a number of beams")?;
    if !(-90.0..=90.0).contains(&site.latitude_deg) || site.beams < 1 {
        let found = format!("{} and {}", site.latitude_deg, site.beams);
        return Err(Error::malformed(format!(
            "expected a latitude within ±90 and at least one beam, found {found}"
        )));
    }
    Ok((whole(cells[0], "a station number")?, site))
}

pub fn parse_time(date: &str, clock: &str) -> Result<Time> {
    // A spreadsheet may have put dashes in. With the year first, they leave no doubt.
    let is_dashed = date.len() == 10 && date.match_indices(['-', '/']).map(|(at, _)| at).eq([4, 7]);
    let digits = if is_dashed { date.replace(['-', '/'], "") } else { date.into() };
    let date: i32 = whole(&digits, "a date as YYYYMMDD")?;
    let mut clock = clock.split(':').map(|part| number(part, "a time as HH:MM:SS"));
    let mut clock = || clock.next().unwrap_or(Ok(0));
    let [year, month, day] = [date / 10_000, date / 100 % 100, date % 100].map(|part| part as i16);
    let time = Timestamp::new(year, month, day, clock()?, clock()?, clock()?);
    if !time.is_valid() {
        return Err(Error::malformed(format!("{time} is not a date and time")));
    }
    Ok(time.time())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINES: &str = "5 1 19930929 00:00:00 52.16 -106.53 494.0 23.1 0 3.24 1 1 -0.158 0 0 -100 0 100 10 2 75 16\n\
                         5 1 19961210 17:00:00 52.16 -106.53 494.0 23.1 0 3.24 1 1 0 0 0 -100 0 0 10 0 225 16\n";

    #[test]
    fn a_file_as_people_save_it_reads_as_the_clean_one() {
        let commas = LINES.replace(' ', ",");
        for text in [
            format!("\u{feff}{}", LINES.replace('\n', "\r\n")),
            LINES.replace('\n', " moved in 1996\r"),
            LINES.replace(' ', ";").replace('.', ","),
            LINES.replace("19961210", "1996-12-10"),
            LINES.replace("19961210", "19961210.0").replace(" 16", " 16.0"),
            format!("Saskatoon, saved 2024\nstid,status,date,time,lat,lon\n,,,,\n{commas}\n,,,,\n"),
        ] {
            assert_eq!(parse("sas", &text).unwrap(), parse("sas", LINES).unwrap(), "{text}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused_with_its_cause() {
        for (text, cause) in [
            (LINES.replacen('5', "S", 1), "line 1: expected a station number"),
            (LINES.replace([' ', '.'], ","), "line 1: expected 22 columns, found 28"),
            (LINES.replace("1996", "1990"), "line 2: expected lines in order"),
            (LINES.replace("19961210", "12/10/1996"), "line 2: expected a date"),
            (LINES.replace("23.1", "NaN"), "line 1: expected a number in column 8"),
            ("5 2999 0 52.16 -106.53 494 23.1 3.24 1 10 0 1 0 -100 0 0 0 225 16".into(), "older versions"),
            ("# EOF".into(), "found none"),
        ] {
            let message = parse("sas", &text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
