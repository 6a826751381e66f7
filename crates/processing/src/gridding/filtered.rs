//! The gridder's median-filtered scans as records of their own, which is what RST's `fitfilter` writes.
//!
//! The scans, the window and the limits are the gridder's. Its kernel is not used: that finds only what a
//! grid needs, which is no lag-zero power and no spread below a floor.

use std::sync::Arc;

use superdarn_core::parallel::ordered_map;
use superdarn_core::records::{Echo, Fitacf, Sounding};
use superdarn_core::{Result, Site};
use superdarn_io::Cfit;
use superdarn_io::source::Place;

use super::rows::{Echoes, Row, Rows};
use super::scans::{Boxcar, Scanner};
use super::seek::Seeker;
use super::{GridOptions, Intake, MedianFilter, Tally};
use crate::Context;

/// The records of each filtered scan: one for each beam up to the highest, or without the filter the scan's own.
/// They all have the scan's time, and the first has its flag.
///
/// The fits are of one radar, and have passed [`Rows::check`].
pub fn filter_scans<I: Iterator<Item = Result<Fitacf>>>(
    fits: I,
    options: &GridOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Cfit>> + use<I> {
    let (mut scans, options) = (Scans::new(options, context), Arc::new(options.clone()));
    let boxcars = fits.map(Some).chain([None]).flat_map(move |fit| match fit.transpose() {
        Ok(fit) => scans.push(fit).into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    crate::batching::flatten(ordered_map(boxcars, move |boxcar| {
        boxcar.map(|(boxcar, is_last)| records(&boxcar, is_last, &options))
    }))
}

/// Turns fits into boxcars.
struct Scans {
    intake: Intake,
    seeker: Option<Seeker>,
    scanner: Scanner,
    options: GridOptions,
    context: Context,
}

impl Scans {
    fn new(options: &GridOptions, context: &Context) -> Self {
        let (intake, seeker) = (Intake::new(options, context), Seeker::new(options));
        Self {
            intake,
            seeker,
            scanner: Scanner::of_one_file(),
            options: options.clone(),
            context: context.clone(),
        }
    }

    /// Takes a record or the end, and returns the boxcars that it completes, each with whether it is the last.
    fn push(&mut self, fit: Option<Fitacf>) -> Vec<(Boxcar, bool)> {
        let (is_end, row) = (fit.is_none(), fit.map(|fit| self.row(fit)));
        let Self { seeker, scanner, options, context, .. } = self;
        let rows = match (seeker.as_mut(), row) {
            (None, row) => Vec::from_iter(row.filter(|row| options.takes_channel(&row.header))),
            (Some(seeking), row) => {
                let is_found = match row {
                    Some(row) => seeking.push(row, options),
                    None => seeking.end_file(options),
                };
                let Some(Seeker { start, kept, .. }) = seeker.take_if(|_| is_found) else {
                    return Vec::new();
                };
                *scanner = Scanner::from_start(start);
                kept
            }
        };
        let (site, tally) = (Site::default(), &mut Tally::default());
        let complete = rows.into_iter().filter_map(|row| scanner.push(row, &site, options, context, tally));
        let mut boxcars = Vec::from_iter(complete.map(|boxcar| (boxcar, false)));
        if is_end {
            boxcars.extend(scanner.end_file(options, context, tally).map(|boxcar| (boxcar, true)));
        }
        boxcars
    }

    fn row(&self, fit: Fitacf) -> Row {
        let mut rows = self.intake.rows(std::slice::from_ref(&fit), None, Place::new(None, 1));
        let header = rows.headers[0];
        let mut record = Cfit::from(fit);
        if let Echoes::Admitted(all) = &rows.echoes {
            let mut is_admitted = vec![false; record.sounding.gates as usize];
            all[header.echoes.range()].iter().for_each(|&(gate, _)| is_admitted[gate as usize] = true);
            record.echoes.retain(|(echo, _)| is_admitted[echo.gate as usize]);
        }
        record.sounding.search_noise = header.noise as f32;
        rows.record = Some(record.into());
        Row { header, source: Arc::new(rows) }
    }
}

fn record_of(row: &Row) -> &Cfit {
    let Rows { record, .. } = &*row.source;
    record.as_ref().expect("`Scans::row` made the row")
}

fn records(boxcar: &Boxcar, is_last: bool, options: &GridOptions) -> Vec<Cfit> {
    let mut records = match options.median_filter {
        MedianFilter::Off => boxcar[1].rows.iter().map(|row| record_of(row).clone()).collect(),
        _ => Beams::of(boxcar, options).filtered(),
    };
    // RST quirk (`fitfilter`): each record has the microseconds of integration of the scan's first record, or
    // in a file's last scan those of its second.
    let integration_us = records.get(usize::from(is_last)).map_or(0, |it| it.sounding.integration_us);
    let station = boxcar.iter().flat_map(|scan| &scan.rows).next().map_or(0, |row| row.header.station);
    for (index, Cfit { revision, sounding, .. }) in records.iter_mut().enumerate() {
        *revision = [0, 0];
        sounding.station = station;
        sounding.time = boxcar[1].start.timestamp();
        sounding.scan_flag = (index == 0).into();
        sounding.integration_us = integration_us;
        sounding.beam_azimuth_deg = 0.0;
    }
    records
}

/// A record of a boxcar.
struct Neighbour<'a> {
    row: &'a Row,
    /// Whether it is of the scan that is filtered.
    is_current: bool,
    /// By gate, the velocity, power, width and lag-zero power of each echo that is within the limits.
    samples: Vec<Option<[f64; 4]>>,
}

/// The records of a boxcar by beam, and then by time.
struct Beams<'a> {
    beams: Vec<Vec<Neighbour<'a>>>,
    /// The number of gates that all of them have.
    gates: usize,
    options: &'a GridOptions,
}

impl<'a> Beams<'a> {
    fn of(boxcar: &'a Boxcar, options: &'a GridOptions) -> Self {
        let rows =
            || (0..).zip(boxcar).flat_map(|(age, scan)| scan.rows.iter().map(move |row| (age == 1, row)));
        let gates = rows().map(|(_, row)| row.header.gates).min().unwrap_or(0).into();
        let mut beams = Vec::new();
        beams.resize_with(
            1 + usize::from(rows().map(|(_, row)| row.header.beam).max().unwrap_or(0)),
            Vec::new,
        );
        for (is_current, row) in rows() {
            let mut samples = vec![None; gates];
            for (echo, [lag0_power_db, _]) in &record_of(row).echoes {
                if let Some(sample) = samples.get_mut(echo.gate as usize) {
                    *sample = Some(
                        [echo.velocity_m_s, echo.power_db, echo.width_m_s, *lag0_power_db].map(f64::from),
                    );
                }
            }
            beams[usize::from(row.header.beam)].push(Neighbour { row, is_current, samples });
        }
        Self { beams, gates, options }
    }

    fn filtered(&self) -> Vec<Cfit> {
        let record = |beam| {
            let sounding = self.settings(beam);
            let echoes =
                (0..sounding.gates.max(0) as usize).filter_map(|gate| self.echo(beam, gate)).collect();
            Cfit { sounding, echoes, ..Cfit::default() }
        };
        (0..self.beams.len()).map(record).collect()
    }

    /// A beam's settings. One that no record has gets those that RST starts from.
    fn settings(&self, beam: usize) -> Sounding {
        let (records, mut settings) = (&self.beams[beam], Sounding::default());
        if self.options.middle_scan_settings {
            settings.beam = Cfit::NO_BEAM;
            if let Some(middle) = records.iter().find(|record| record.is_current) {
                settings.clone_from(&record_of(middle.row).sounding);
            }
            settings.gates = self.gates as i16;
            return settings;
        }
        // RST quirk (`FilterRadarScan`): the channel is always -1.
        (settings.beam, settings.program, settings.channel, settings.gates) = (Cfit::NO_BEAM, -1, -1, -1);
        if !records.is_empty() {
            (settings.beam, settings.gates) = (beam as i16, self.gates as i16);
            set_means(&mut settings, &Vec::from_iter(records.iter().map(|record| record.row)));
        }
        settings
    }

    /// The filtered echo at a gate, if it has enough neighbours.
    fn echo(&self, beam: usize, gate: usize) -> Option<(Echo, [f32; 2])> {
        let around = |middle: usize, count: usize| middle.saturating_sub(1)..count.min(middle + 2);
        let (mut samples, mut weight) = (Vec::new(), 0);
        for near_beam in around(beam, self.beams.len()) {
            for near_gate in around(gate, self.gates) {
                for record in &self.beams[near_beam] {
                    let Some(sample) = record.samples[near_gate] else { continue };
                    let is_own = (near_beam, near_gate) == (beam, gate);
                    weight +=
                        1 << (u32::from(is_own) + u32::from(record.is_current && !self.options.single_scan));
                    samples.push(sample);
                }
            }
        }
        if beam == 0 || beam + 1 == self.beams.len() {
            weight += weight / 2;
        }
        (weight > self.options.median_filter.threshold()).then(|| {
            let key = |field| if self.options.independent_medians { field } else { 0 };
            let [velocity, power, width, lag0_power] =
                [0, 1, 2, 3].map(|field| median(&samples, field, key(field)));
            let mut echo = Echo::default();
            echo.gate = gate as i16;
            [echo.velocity_m_s, echo.velocity_error_m_s] = velocity;
            [echo.power_db, echo.power_error_db] = power;
            [echo.width_m_s, echo.width_error_m_s] = width;
            (echo, lag0_power)
        })
    }
}

/// Sets the means of some records' settings, each cut to a whole number as in RST.
fn set_means(settings: &mut Sounding, rows: &[&Row]) {
    let (soundings, count) = (|| rows.iter().map(|row| &record_of(row).sounding), rows.len() as i32);
    let mean = |value: fn(&Sounding) -> i16| {
        (soundings().map(|it| i32::from(value(it))).sum::<i32>() / count) as i16
    };
    settings.program = soundings().map(|it| it.program).find(|&program| program != -1).unwrap_or(-1);
    settings.averages = mean(|it| it.averages);
    settings.first_gate_km = mean(|it| it.first_gate_km);
    settings.gate_length_km = mean(|it| it.gate_length_km);
    settings.rise_time_us = mean(|it| it.rise_time_us);
    settings.frequency_khz = mean(|it| it.frequency_khz);
    settings.attenuation = mean(|it| it.attenuation);
    settings.search_noise =
        (rows.iter().map(|row| row.header.noise).fold(0, i32::wrapping_add) / count) as f32;

    // The seconds and the microseconds are averaged apart, so the latter may come to over a second.
    let (mut seconds, mut microseconds, count) = (0, 0, i64::from(count));
    for sounding in soundings() {
        seconds += i64::from(sounding.integration_s);
        microseconds += i64::from(sounding.integration_us);
        if microseconds > 1_000_000 {
            (seconds, microseconds) = (seconds + 1, microseconds - 1_000_000);
        }
    }
    settings.integration_s = (seconds / count) as i16;
    settings.integration_us = (microseconds / count + seconds % count * 1_000_000 / count) as i32;
}

/// The median and standard deviation of one field, without its outliers, with the samples in the order of `key`.
fn median(samples: &[[f64; 4]], field: usize, key: usize) -> [f32; 2] {
    let moments = |samples: &[[f64; 4]]| {
        let (values, count) = (|| samples.iter().map(|sample| sample[field]), samples.len() as f64);
        let mean = values().sum::<f64>() / count;
        let variance = values().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
        (mean, if variance > 0.0 { variance.sqrt() } else { 0.0 })
    };
    let ((mean, deviation), mut inliers) = (moments(samples), samples.to_vec());
    let is_outlier = |sample: &[f64; 4]| (sample[field] - mean).abs() > 2.0 * deviation;
    inliers.retain(|sample| !is_outlier(sample));
    // Adding zero makes the two zeros equal.
    inliers.sort_by(|a, b| (a[key] + 0.0).total_cmp(&(b[key] + 0.0)));
    let middle = inliers.get(inliers.len() / 2).map_or(f64::NAN, |sample| sample[field]);
    [middle as f32, moments(&inliers).1 as f32]
}
