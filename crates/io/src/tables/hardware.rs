//! `hdw.dat` files: one line for each configuration that a radar has had.

use std::path::Path;

use superdarn_core::{Error, Radar, Result, Site, Time, Timestamp};

use crate::text::{self, number};

const COLUMNS: usize = 22;

/// The radars of the `hdw.dat.CODE` files in a folder, by code. A folder that is not there has none.
pub fn read_folder(folder: &Path) -> Result<Vec<Radar>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut paths = list().map_err(|error| error.in_file(folder))?;
    paths.sort();
    let radars = paths.iter().filter_map(|path| {
        let code = path.file_name()?.to_str()?.strip_prefix("hdw.dat.")?;
        let read = || parse(code, &text::read(path)?).map_err(|error| error.in_file(path));
        // Editors leave backups such as hdw.dat.sas~ and hdw.dat.sas.bak.
        code.chars().all(|c| c.is_ascii_alphanumeric()).then(read)
    });
    radars.collect()
}

pub fn parse(code: &str, text: &str) -> Result<Radar> {
    let mut radar = Radar::default();
    radar.code = code.to_owned();
    for (line_number, line) in text::lines(text) {
        let (station, site) = parse_line(line).map_err(|error| error.at_line(line_number))?;
        if !radar.sites.is_empty() && station != radar.station {
            let problem = format!("expected station {}, found {station}", radar.station);
            return Err(Error::malformed(problem).at_line(line_number));
        }
        radar.station = station;
        radar.sites.push(site);
    }
    Ok(radar)
}

fn parse_line(line: &str) -> Result<(i16, Site)> {
    let cells = text::cells(line);
    if cells.len() < COLUMNS {
        return Err(Error::malformed(format!("expected {COLUMNS} columns, found {}", cells.len())));
    }
    let real = |column: usize| number::<f64>(cells[column], "a number");
    let mut site = Site::default();
    site.since = parse_time(cells[2], cells[3])?;
    [site.latitude_deg, site.longitude_deg, site.altitude_m] = [real(4)?, real(5)?, real(6)?];
    [site.boresight_deg, site.beam_offset_deg, site.beam_separation_deg] = [real(7)?, real(8)?, real(9)?];
    [site.velocity_sign, site.phase_sign] = [real(10)?, real(11)?];
    site.delay_us = [real(12)?, real(13)?];
    site.interferometer_m = [real(14)?, real(15)?, real(16)?];
    [site.rise_time_us, site.attenuation_step_db] = [real(17)?, real(18)?];
    site.gates = number(cells[20], "a number of gates")?;
    site.beams = number(cells[21], "a number of beams")?;
    if !(-90.0..=90.0).contains(&site.latitude_deg) || site.beams < 1 {
        let found = format!("{} and {}", site.latitude_deg, site.beams);
        return Err(Error::malformed(format!(
            "expected a latitude within ±90 and at least one beam, found {found}"
        )));
    }
    Ok((number(cells[0], "a station number")?, site))
}

pub fn parse_time(date: &str, clock: &str) -> Result<Time> {
    let date: i32 = number(date, "a date as YYYYMMDD")?;
    let mut clock = clock.split(':').map(|part| number(part, "a time as HH:MM:SS"));
    let mut clock = || clock.next().unwrap_or(Ok(0));
    let [year, month, day] = [date / 10_000, date / 100 % 100, date % 100].map(|part| part as i16);
    let time = Timestamp::new(year, month, day, clock()?, clock()?, clock()?);
    if !time.is_valid() {
        return Err(Error::malformed(format!("{time} is not a date and time")));
    }
    Ok(time.time())
}
