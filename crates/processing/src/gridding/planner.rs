//! The part of gridding that must go in order: which scans make each grid, and with which layouts.

use std::collections::VecDeque;
use std::sync::Arc;

use superdarn_core::records::{Grid, Station};
use superdarn_core::{Error, Result, Time, Timestamp};

use super::beams::{self, Statistics};
use super::geometry::Geometry;
use super::job::{FilteredScan, Job, Plan};
use super::rows::{Header, Row, Rows};
use super::scans::{Boxcar, Scanner};
use super::seek::Seeker;
use super::tally::SharedTally;
use super::{GridOptions, Piece, Removal, Tally};
use crate::Context;

/// Records in a job for a CPU thread, which should stay in its cache.
const CPU_JOB_RECORDS: usize = 192;
/// Records in a job for a GPU.
const GPU_JOB_RECORDS: usize = 4096;
/// The GPU memory that an ordinary record takes.
const RECORD_BYTES: usize = 8 << 10;
/// The most gates in an interval, over its records and its filtered beams. A stereo radar's day has half.
const MAX_INTERVAL_GATES: usize = 1 << 24;

/// Turns pieces into jobs. An error in a piece is passed on, and one of the gridder's own ends the jobs.
pub fn jobs<P: Iterator<Item = Result<Piece>>>(
    pieces: P,
    options: &GridOptions,
    context: &Context,
    tally: SharedTally,
) -> impl Iterator<Item = Result<Job>> + use<P> {
    let (mut pieces, mut planner) = (Some(pieces), Planner::new(options, context));
    std::iter::from_fn(move || {
        while planner.ready.is_empty() {
            let outcome = match pieces.as_mut()?.next() {
                Some(Ok(piece)) => match planner.push(piece, &mut tally.lock()) {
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
    statistics: Statistics,
    gates: usize,
}

struct Planner {
    options: Arc<GridOptions>,
    context: Context,
    /// `None` once the start of the window is found.
    seeker: Option<Seeker>,
    scanner: Scanner,
    station: Option<i16>,
    program: i16,
    /// This file's last rows so far, which an error at its end names.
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
            options: Arc::new(options.clone()),
            context: context.clone(),
            seeker: Seeker::new(options),
            scanner: Scanner::default(),
            station: None,
            program: 0,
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

    fn push(&mut self, piece: Piece, tally: &mut Tally) -> Result<()> {
        let Piece::Rows(rows) = piece else {
            let Some(rows) = self.latest.take() else { return Ok(()) };
            return self.end_file(tally).map_err(|error| rows.blame(rows.headers.len() - 1, error));
        };
        for (index, &header) in rows.headers.iter().enumerate() {
            let blame = |error| rows.blame(index, error);
            let (expected, found) = (*self.station.get_or_insert(header.station), header.station);
            if found == expected {
                self.push_row(Row { header, source: Arc::clone(&rows) }, tally).map_err(blame)?;
                continue;
            }
            let problem = format!("expected station {expected}, found {found}; grid one radar at a time");
            // A file that opens with another radar was named by mistake. Later on, it is a record's fault.
            if index == 0 && self.latest.is_none() {
                return Err(blame(Error::invalid(problem)));
            }
            self.context.skip(blame(Error::field("stid", problem)))?;
        }
        if !rows.headers.is_empty() {
            self.latest = Some(rows);
        }
        Ok(())
    }

    fn push_row(&mut self, row: Row, tally: &mut Tally) -> Result<()> {
        if tally.records == 0 {
            tally.source = source(&row.header, &self.context)?;
        }
        let (echoes, is_taken) = (row.header.counts.total(), self.options.takes_channel(&row.header));
        (tally.records, tally.echoes) = (tally.records + 1, tally.echoes + echoes);
        tally.remove(if is_taken { Removal::OutsideWindow } else { Removal::OtherChannel }, echoes);
        match &mut self.seeker {
            Some(seeker) => {
                if seeker.push(row, &self.options) {
                    self.enter_window(tally)?;
                }
                Ok(())
            }
            None if is_taken => self.scan(row, tally),
            None => Ok(()),
        }
    }

    fn end_file(&mut self, tally: &mut Tally) -> Result<()> {
        if self.seeker.as_mut().is_some_and(|seeker| seeker.end_file(&self.options)) {
            self.enter_window(tally)?;
        }
        self.scanner.end_file(&self.options, tally).map_or(Ok(()), |boxcar| self.add(boxcar, tally))
    }

    fn enter_window(&mut self, tally: &mut Tally) -> Result<()> {
        let Some(Seeker { start, kept, .. }) = self.seeker.take() else { return Ok(()) };
        self.scanner = Scanner::from_start(start);
        kept.into_iter().try_for_each(|row| self.scan(row, tally))
    }

    fn scan(&mut self, row: Row, tally: &mut Tally) -> Result<()> {
        // RST would wait for time to catch up, and so lose the rest of the data.
        if self.scanner.leaps_back(row.header.time) {
            self.context.warn(
                format!("{}: time fell back by over a day, and gridding began afresh", tally.source),
                0,
            );
            self.release();
            (self.open, self.geometry, self.scanner) = (None, None, Scanner::default());
            self.seeker = Seeker::new(&self.options);
            if self.seeker.is_some() {
                return Ok(());
            }
        }
        let boxcar = self.scanner.push(row, &self.options, &self.context, tally);
        boxcar.map_or(Ok(()), |boxcar| self.add(boxcar, tally))
    }

    /// Makes a job of the intervals that are complete.
    fn release(&mut self) {
        if let Some(geometry) = self.geometry.as_mut().filter(|_| !self.closed.is_empty()) {
            let (plans, options) = (std::mem::take(&mut self.closed), Arc::clone(&self.options));
            self.ready.push_back(Ok(Job { plans, table: geometry.table(), options }));
            self.closed_records = 0;
        }
    }

    fn add(&mut self, boxcar: Boxcar, tally: &mut Tally) -> Result<()> {
        let (scan, station) = (&boxcar[1], self.station.unwrap_or_default());
        let (middle, data_start) = (scan.start.midpoint(scan.end), self.scanner.start.unwrap_or(scan.start));
        if let Some(open) = self.open.take_if(|open| middle > open.plan.grid.end)
            && open.plan.grid.start >= data_start
        {
            self.close(open, tally);
        }
        let geometry = match &mut self.geometry {
            Some(geometry) => geometry,
            none => none.insert(Geometry::new(station, scan, data_start, &self.options, &self.context)?),
        };
        let beams = beams::settings(&boxcar, &self.options);
        let layouts =
            beams.iter().map(|beam| beam.map(|beam| geometry.number(beam.layout, middle)).transpose());
        let layouts = layouts.collect::<Result<_>>()?;
        let filtered_gates = || beams.iter().flatten().map(|beam| beam.layout.gates);

        let open = self.open.get_or_insert_with(|| Open::new(station, scan.start, &self.options));
        let start = open.plan.grid.start;
        if scan.end < start {
            let message = "time runs backwards; as in RST, earlier scans join the interval in progress";
            self.context.warn(format!("{}: {message}", tally.source), scan.rows.len() as u64);
        }
        let gates = scan.rows.iter().map(|row| row.header.gates).chain(filtered_gates());
        open.gates += gates.map(|gates| usize::from(gates) + 1).sum::<usize>() + 1;
        if open.gates > MAX_INTERVAL_GATES {
            return Err(Error::invalid(format!(
                "the interval from {start} has over {MAX_INTERVAL_GATES} gates; it is too long, or time does not move on"
            )));
        }
        self.program = beams::program(&beams).unwrap_or(self.program);
        open.statistics.add(&beams);
        open.plan.layouts_seen = geometry.len();
        open.plan.scans.push(FilteredScan { gates: filtered_gates().min().unwrap_or(0), boxcar, layouts });
        Ok(())
    }

    fn close(&mut self, Open { mut plan, statistics, .. }: Open, tally: &mut Tally) {
        statistics.store(&mut plan.grid.stations[0]);
        plan.grid.stations[0].program = self.program;
        for scan in plan.scans.iter().map(|scan| &scan.boxcar[1]) {
            tally.pass(Removal::Unfinished, scan.echoes());
            tally.remove(Removal::Isolated, scan.echoes());
            self.closed_records += scan.rows.len().max(1);
        }
        self.closed.push(plan);
        if self.closed_records >= self.job_records {
            self.release();
        }
    }
}

/// A record's day and radar, as in `20180411 sas`.
fn source(header: &Header, context: &Context) -> Result<String> {
    let (Timestamp { year, month, day, .. }, network) =
        (header.time.timestamp(), context.tables().network()?);
    Ok(format!("{year:04}{month:02}{day:02} {}", network.radar(header.station)?.code))
}

impl Open {
    fn new(number: i16, start: Time, options: &GridOptions) -> Self {
        let mut station = Station::default();
        (station.station, station.channel, station.revision) = (number, options.stored_channel(), [2, 0]);
        station.excluded_ground_flag = options.limits().excluded_ground_flag as i16;
        station.bounds = options.stored_bounds();
        let mut grid = Grid::default();
        (grid.start, grid.end) = (start, start + options.interval_s.into());
        (grid.stations, grid.extended) = (vec![station], options.extended);
        Self {
            plan: Plan { grid, scans: Vec::new(), layouts_seen: 0 },
            statistics: Statistics::default(),
            gates: 0,
        }
    }
}
