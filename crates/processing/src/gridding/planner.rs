//! The part of gridding that must go in order: which scans make each grid, and with which layouts.

use std::collections::VecDeque;
use std::sync::Arc;

use superdarn_core::records::{Grid, Station};
use superdarn_core::{Error, Result};

use super::geometry::{Geometry, Layout};
use super::job::{FilteredScan, Job, Plan};
use super::rows::{Row, Rows};
use super::scans::{Scanner, Window};
use super::{Channel, GridOptions, Piece};
use crate::Context;

/// Records in a job for a CPU thread, which should stay in its cache.
const CPU_JOB_RECORDS: usize = 192;
/// Records in a job for a GPU.
const GPU_JOB_RECORDS: usize = 4096;
/// The GPU memory that an ordinary record takes.
const RECORD_BYTES: usize = 8 << 10;

/// Turns pieces into jobs. An error in a piece is passed on, and one of the gridder's own ends the jobs.
pub fn jobs<P: Iterator<Item = Result<Piece>>>(
    pieces: P,
    options: &GridOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Job>> + use<P> {
    let (mut pieces, mut planner) = (Some(pieces), Planner::new(options, context));
    std::iter::from_fn(move || {
        while planner.ready.is_empty() {
            let outcome = match pieces.as_mut()?.next() {
                Some(Ok(piece)) => match planner.push(piece) {
                    Ok(()) => continue,
                    Err(error) => Some(error),
                },
                Some(Err(error)) => {
                    planner.release();
                    planner.ready.push_back(Err(error));
                    continue;
                }
                None => None,
            };
            pieces = None;
            planner.release();
            planner.ready.extend(outcome.map(Err));
        }
        planner.ready.pop_front()
    })
}

/// An interval that is still taking scans.
struct Open {
    plan: Plan,
    frequency_khz: f64,
    noise: f64,
    noise_sd: f64,
}

/// Sums over the records of one beam in a window.
#[derive(Clone, Copy, Default)]
struct BeamSums {
    records: i32,
    program: i16,
    first_gate_km: i32,
    gate_length_km: i32,
    frequency_khz: i32,
    noise: i32,
}

struct Planner {
    options: GridOptions,
    context: Context,
    scanner: Scanner,
    station: Option<i16>,
    /// The last rows so far, which an error at the end of their file names.
    latest: Option<Arc<Rows>>,
    geometry: Option<Geometry>,
    open: Option<Open>,
    closed: Vec<Plan>,
    /// The records that `closed` must have to make a job, and the number that it does have.
    job_records: usize,
    closed_records: usize,
    ready: VecDeque<Result<Job>>,
}

impl Planner {
    fn new(options: &GridOptions, context: &Context) -> Self {
        let on_gpu = |bytes| GPU_JOB_RECORDS.min(bytes / RECORD_BYTES);
        Self {
            options: options.clone(),
            context: context.clone(),
            scanner: Scanner::new(options, context),
            station: None,
            latest: None,
            geometry: None,
            open: None,
            closed: Vec::new(),
            job_records: options
                .batch_records
                .unwrap_or(context.gpu_bytes_per_batch().map_or(CPU_JOB_RECORDS, on_gpu)),
            closed_records: 0,
            ready: VecDeque::new(),
        }
    }

    fn push(&mut self, piece: Piece) -> Result<()> {
        match piece {
            Piece::Rows(rows) => {
                self.latest = Some(Arc::clone(&rows));
                rows.headers.iter().enumerate().try_for_each(|(index, &header)| {
                    self.push_row(Row { header, source: Arc::clone(&rows) })
                        .map_err(|error| rows.blame(index, error))
                })
            }
            Piece::EndOfFile => match (self.scanner.end_file(), self.latest.take()) {
                (Some(window), Some(rows)) => {
                    self.add(window).map_err(|error| rows.blame(rows.headers.len() - 1, error))
                }
                _ => Ok(()),
            },
        }
    }

    fn push_row(&mut self, row: Row) -> Result<()> {
        let (expected, found) = (*self.station.get_or_insert(row.header.station), row.header.station);
        if found != expected {
            return Err(Error::field(
                "stid",
                format!("expected station {expected}, found {found}; grid one radar at a time"),
            ));
        }
        self.scanner.push(row).map_or(Ok(()), |window| self.add(window))
    }

    /// Makes a job of the intervals that are complete.
    fn release(&mut self) {
        if let Some(geometry) = self.geometry.as_mut().filter(|_| !self.closed.is_empty()) {
            let (plans, limits) = (std::mem::take(&mut self.closed), self.options.limits());
            self.ready.push_back(Ok(Job { plans, table: geometry.table(), limits }));
            self.closed_records = 0;
        }
    }

    fn add(&mut self, window: Window) -> Result<()> {
        let scan = &window[1];
        let (middle, data_start) =
            (scan.start.midpoint(scan.end), self.scanner.first_start.unwrap_or(scan.start));
        // An interval that starts before the data is one that time ran backwards into.
        if let Some(open) = self.open.take_if(|open| middle > open.plan.grid.end)
            && open.plan.grid.start >= data_start
        {
            self.close(open);
        }
        let geometry = match &mut self.geometry {
            Some(geometry) => geometry,
            none => none.insert(Geometry::new(scan, data_start, &self.context)?),
        };

        let beams = sum_by_beam(&window);
        let gates = window.iter().flat_map(|scan| &scan.rows).map(|row| row.header.gates).min().unwrap_or(0);
        let layouts = (0..).zip(&beams).map(|(beam, sums)| {
            let mean = |total: i32| (total / sums.records) as i16;
            let layout = || Layout {
                beam,
                gates,
                first_gate_km: mean(sums.first_gate_km),
                gate_length_km: mean(sums.gate_length_km),
            };
            (sums.records > 0).then(|| geometry.number(layout(), middle)).transpose()
        });
        let layouts = layouts.collect::<Result<_>>()?;

        let open = self.open.get_or_insert_with(|| Open::new(&window, &self.options));
        open.add_statistics(&beams);
        open.plan.layouts_seen = geometry.len();
        open.plan.scans.push(FilteredScan { window, gates, layouts });
        Ok(())
    }

    fn close(&mut self, Open { mut plan, frequency_khz, noise, noise_sd }: Open) {
        let station = &mut plan.grid.stations[0];
        [station.frequency_khz, station.noise_mean, station.noise_sd] =
            [frequency_khz, noise, noise_sd].map(|total| (total / plan.scans.len() as f64) as f32);
        self.closed_records += plan.scans.iter().map(|scan| scan.window[1].rows.len()).sum::<usize>();
        self.closed.push(plan);
        if self.closed_records >= self.job_records {
            self.release();
        }
    }
}

fn sum_by_beam(window: &Window) -> Vec<BeamSums> {
    let headers = || window.iter().flat_map(|scan| &scan.rows).map(|row| &row.header);
    let mut beams =
        vec![BeamSums::default(); headers().map(|header| usize::from(header.beam) + 1).max().unwrap_or(0)];
    for header in headers() {
        let sums = &mut beams[usize::from(header.beam)];
        if sums.records == 0 || sums.program == -1 {
            sums.program = header.program;
        }
        sums.records += 1;
        sums.first_gate_km += i32::from(header.first_gate_km);
        sums.gate_length_km += i32::from(header.gate_length_km);
        sums.frequency_khz += i32::from(header.frequency_khz);
        sums.noise = sums.noise.wrapping_add(header.noise);
    }
    beams
}

impl Open {
    fn new([_, first, _]: &Window, options: &GridOptions) -> Self {
        let mut station = Station::default();
        (station.station, station.revision, station.bounds) = (first.station, [2, 0], options.bounds());
        station.channel = options.channel.map_or(0, |channel| if channel == Channel::A { 1 } else { 2 });
        station.excluded_ground_flag = options.limits().excluded_ground_flag as i16;
        let mut grid = Grid::default();
        (grid.start, grid.end) = (first.start, first.start + options.interval_s.into());
        (grid.stations, grid.extended) = (vec![station], options.extended);
        Self {
            plan: Plan { grid, scans: Vec::new(), layouts_seen: 0 },
            frequency_khz: 0.0,
            noise: 0.0,
            noise_sd: 0.0,
        }
    }

    /// Adds a scan's means over its beams. As in RST, each beam's own mean is cut to a whole number.
    fn add_statistics(&mut self, beams: &[BeamSums]) {
        let used = || beams.iter().filter(|sums| sums.records > 0);
        let mean = |value: &dyn Fn(&BeamSums) -> f64| used().map(value).sum::<f64>() / used().count() as f64;
        let noise_of = |sums: &BeamSums| f64::from(sums.noise / sums.records);
        let noise = mean(&noise_of);
        self.frequency_khz += mean(&|sums| (sums.frequency_khz / sums.records).into());
        self.noise += noise;
        self.noise_sd += mean(&|sums| (noise_of(sums) - noise) * (noise_of(sums) - noise)).sqrt();
        self.plan.grid.stations[0].program = used().next_back().map_or(0, |sums| sums.program);
    }
}
