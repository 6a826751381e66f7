//! The part of gridding that must go in order: which scans make each grid, and with which layouts.

use std::collections::VecDeque;
use std::sync::Arc;

use superdarn_core::records::{Grid, Station};
use superdarn_core::{Error, Result, Time, Timestamp};

use super::beams::{self, Statistics};
use super::coverage::Coverage;
use super::geometry::Geometry;
use super::job::Job;
use super::plan::Plan;
use super::rows::{Header, Piece, Row, Rows};
use super::scans::{Boxcar, FilteredScan, Scanner};
use super::seek::Seeker;
use super::strays::{Strays, Verdict};
use super::tally::SharedTally;
use super::{GridOptions, Removal, Tally};
use crate::Context;

/// Records in a job for a CPU thread, which should stay in its cache.
const CPU_JOB_RECORDS: usize = 128;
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
                None => planner.finish(&mut tally.lock()).err(),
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

pub(super) struct Planner {
    options: Arc<GridOptions>,
    context: Context,
    strays: Strays,
    /// `None` once the start of the window is found.
    seeker: Option<Seeker>,
    scanner: Scanner,
    station: Option<i16>,
    program: i16,
    /// The last rows so far, which an error at the end of a file names.
    latest: Option<Arc<Rows>>,
    is_between_files: bool,
    geometry: Option<Geometry>,
    open: Option<Open>,
    /// The time that places the scan after the last that was added, if that is whole.
    next_placed_at: Option<Time>,
    closed: Vec<Plan>,
    /// The records that `closed` must have to make a job, and the number that it does have.
    job_records: usize,
    closed_records: usize,
    ready: VecDeque<Result<Job>>,
}

impl Planner {
    pub fn new(options: &GridOptions, context: &Context) -> Self {
        let on_gpu = |bytes| GPU_JOB_RECORDS.min(bytes / RECORD_BYTES);
        Self {
            options: Arc::new(options.clone()),
            context: context.clone(),
            strays: Strays::default(),
            seeker: Seeker::new(options),
            scanner: Scanner::default(),
            station: None,
            program: 0,
            latest: None,
            is_between_files: true,
            geometry: None,
            open: None,
            next_placed_at: None,
            closed: Vec::new(),
            job_records: options
                .batch_records
                .unwrap_or(context.gpu_bytes_per_batch().map_or(CPU_JOB_RECORDS, on_gpu)),
            closed_records: 0,
            ready: VecDeque::new(),
        }
    }

    pub fn push(&mut self, piece: Piece, tally: &mut Tally) -> Result<()> {
        let (indices, rows) = match piece {
            Piece::Rows(rows) => (0..rows.headers.len(), rows),
            Piece::Record(rows, index) => (index..index + 1, rows),
            Piece::EndOfFile => {
                let has_ended = !std::mem::replace(&mut self.is_between_files, true);
                return if has_ended && self.context.has_rst_faults() {
                    self.end_file(tally)
                } else {
                    Ok(())
                };
            }
        };
        if self.is_between_files && self.latest.is_some() {
            self.context
                .keeps_fault("a scan is gridded twice, and one is broken up, where two files join", 0);
        }
        for index in indices {
            let header = rows.headers[index];
            let blame = |error| rows.blame(index, error);
            let (expected, found) = (*self.station.get_or_insert(header.station), header.station);
            if found == expected {
                self.push_row(Row { header, source: Arc::clone(&rows) }, tally).map_err(blame)?;
                continue;
            }
            let problem = format!("expected station {expected}, found {found}; grid one radar at a time");
            // A file that opens with another radar was named by mistake. Later on, it is a record's fault.
            if index == 0 && self.is_between_files {
                return Err(blame(Error::invalid(problem)));
            }
            self.context.skip(blame(Error::field("stid", problem)))?;
        }
        if !rows.headers.is_empty() {
            (self.latest, self.is_between_files) = (Some(rows), false);
        }
        Ok(())
    }

    fn push_row(&mut self, row: Row, tally: &mut Tally) -> Result<()> {
        (tally.records, tally.echoes) = (tally.records + 1, tally.echoes + row.header.counts.total());
        // The records of a joined day were put in order, and rid of strays, when they were chosen.
        if self.context.has_rst_faults() || self.options.joined_day.is_some() {
            return self.take(row, tally);
        }
        self.sift(Some(row), tally)
    }

    /// Takes the record before `next`, unless it is a stray.
    fn sift(&mut self, next: Option<Row>, tally: &mut Tally) -> Result<()> {
        match self.strays.push(next) {
            Some(Verdict::InOrder(row)) => self.take(row, tally)?,
            Some(Verdict::Stray(row)) => tally.remove(Removal::StrayTime, row.header.counts.total()),
            None => {}
        }
        Ok(())
    }

    fn take(&mut self, row: Row, tally: &mut Tally) -> Result<()> {
        if tally.source.is_empty() {
            tally.source = source(&row.header, &self.context)?;
            self.warn_of_literal_window(row.header.time);
        }
        let (echoes, is_taken) = (row.header.counts.total(), self.options.takes_channel(&row.header));
        tally.remove(if is_taken { Removal::OutsideWindow } else { Removal::OtherChannel }, echoes);
        if is_taken && self.seeker.is_none() && self.scanner.leaps_back(row.header.time, &self.context) {
            self.begin_afresh(tally)?;
        }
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

    fn warn_of_literal_window(&self, first: Time) {
        let (window, mut meant) = (self.options.window, self.options.window);
        meant.is_literal = false;
        if (window.start(first), window.end(first, first)) != (meant.start(first), meant.end(first, first)) {
            self.context
                .keeps_fault("a time with no date took the day of a record from just before midnight", 0);
        }
    }

    /// RST fault (`make_grid`): scans from an earlier time join the interval in progress.
    fn begin_afresh(&mut self, tally: &mut Tally) -> Result<()> {
        let (source, problem) = (&tally.source, "time fell back, and gridding began afresh");
        self.context.warn(format!("{source}: {problem}; give the files in order of time, and each once"), 0);
        if !self.context.has_rst_faults() {
            self.end_file(tally)?;
        }
        self.release();
        (self.open, self.geometry, self.scanner) = (None, None, Scanner::default());
        self.seeker = Seeker::new(&self.options);
        Ok(())
    }

    /// Takes the end of all the files.
    pub fn finish(&mut self, tally: &mut Tally) -> Result<()> {
        if self.context.has_rst_faults() {
            return Ok(());
        }
        self.sift(None, tally)?;
        self.end_file(tally)
    }

    fn end_file(&mut self, tally: &mut Tally) -> Result<()> {
        let Some(rows) = self.latest.clone() else { return Ok(()) };
        let blame = |error| rows.blame(rows.headers.len() - 1, error);
        if self.seeker.as_mut().is_some_and(|seeker| seeker.end_file(&self.options)) {
            self.enter_window(tally).map_err(blame)?;
        }
        let boxcar = self.scanner.end_file(&self.options, &self.context, tally);
        boxcar.map_or(Ok(()), |boxcar| self.add(boxcar, tally)).map_err(blame)
    }

    fn enter_window(&mut self, tally: &mut Tally) -> Result<()> {
        let Some(Seeker { start, kept, .. }) = self.seeker.take() else { return Ok(()) };
        self.scanner = Scanner::from_start(start);
        kept.into_iter().try_for_each(|row| self.scan(row, tally))
    }

    fn scan(&mut self, row: Row, tally: &mut Tally) -> Result<()> {
        let site = self.context.site(row.header.station, row.header.time)?;
        let boxcar = self.scanner.push(row, &site, &self.options, &self.context, tally);
        boxcar.map_or(Ok(()), |boxcar| self.add(boxcar, tally))
    }

    /// Makes a job of the intervals that are complete.
    fn release(&mut self) {
        if let Some(geometry) = self.geometry.as_mut().filter(|_| !self.closed.is_empty()) {
            let (plans, options) = (std::mem::take(&mut self.closed), Arc::clone(&self.options));
            self.ready.push_back(Ok(Job {
                plans,
                table: geometry.table(),
                options,
                context: self.context.clone(),
            }));
            self.closed_records = 0;
        }
    }

    /// The jobs of all the intervals that are complete.
    pub fn take_jobs(&mut self) -> VecDeque<Result<Job>> {
        self.release();
        std::mem::take(&mut self.ready)
    }

    /// Closes the open interval if the next scan is known to lie beyond it. Otherwise that would wait until
    /// that scan is filtered, which is a scan later.
    pub fn close_early(&mut self, tally: &mut Tally) {
        if let (Some(placed_at), Some(data_start)) = (self.next_placed_at, self.scanner.start) {
            self.close_before(placed_at, data_start, tally);
        }
    }

    fn close_before(&mut self, placed_at: Time, data_start: Time, tally: &mut Tally) {
        if let Some(open) = self.open.take_if(|open| placed_at > open.plan.grid.end)
            && (open.plan.grid.start >= data_start || self.options.joined_day.is_some())
        {
            self.close(open, tally);
        }
    }

    fn add(&mut self, boxcar: Boxcar, tally: &mut Tally) -> Result<()> {
        let (scan, station) = (&boxcar[1], self.station.unwrap_or_default());
        let (middle, data_start) = (scan.start.midpoint(scan.end), self.scanner.start.unwrap_or(scan.start));
        let (interval_start, placed_at) = self.options.place_scan(scan.start, scan.end);
        self.close_before(placed_at, data_start, tally);
        let next = &boxcar[2];
        self.next_placed_at = next.site.map(|_| self.options.place_scan(next.start, next.end).1);
        // In RST, a scan that takes the records after a join may never have been begun.
        let site = scan.site.map_or_else(|| self.context.site(station, scan.end), Ok)?;
        let geometry = match &mut self.geometry {
            Some(geometry) => geometry,
            none => {
                let day = self.options.joined_day.unwrap_or(data_start);
                none.insert(Geometry::new(&site, day, &self.options, &self.context)?)
            }
        };
        geometry.follow(&site, scan.end)?;
        let beams = beams::settings(&boxcar, &self.options);
        let layouts =
            beams.iter().map(|beam| beam.map(|beam| geometry.number(beam.layout, middle)).transpose());
        let layouts = layouts.collect::<Result<_>>()?;
        let filtered_gates = || beams.iter().flatten().map(|beam| beam.layout.gates);

        let open =
            self.open.get_or_insert_with(|| Open::new(station, interval_start, &self.options, &self.context));
        let start = open.plan.grid.start;
        if scan.end < start {
            let effect =
                format!("where time runs backwards in {}, scans join the interval in progress", tally.source);
            self.context.keeps_fault(effect, scan.rows.len() as u64);
        }
        let gates = scan.rows.iter().map(|row| row.header.gates).chain(filtered_gates());
        open.gates += gates.map(|gates| usize::from(gates) + 1).sum::<usize>() + 1;
        if open.gates > MAX_INTERVAL_GATES {
            return Err(Error::invalid(format!(
                "the interval from {start} has over {MAX_INTERVAL_GATES} gates; it is too long, or time does not move on"
            )));
        }
        self.program = beams::program(&beams).unwrap_or(self.program);
        open.statistics.add(&beams, &self.context);
        open.plan.scans.push(FilteredScan { gates: filtered_gates().min().unwrap_or(0), boxcar, layouts });
        Ok(())
    }

    fn close(&mut self, Open { mut plan, statistics, .. }: Open, tally: &mut Tally) {
        if let Some(geometry) = &mut self.geometry {
            plan.coverage = geometry.modes.cover(&plan.scans);
        }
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
    fn new(number: i16, start: Time, options: &GridOptions, context: &Context) -> Self {
        let mut station = Station::default();
        (station.station, station.channel, station.revision) = (number, options.stored_channel(), [2, 0]);
        station.excluded_ground_flag = options.limits().excluded_ground_flag as i16;
        station.bounds = options.stored_bounds();
        let mut grid = Grid::default();
        (grid.start, grid.end) = (start, start + options.interval_s.into());
        (grid.stations, grid.extended) = (vec![station], options.extended);
        // RST fault (`GridTableWrite`): a grid does not say which coordinates it is in.
        let effect = "the grids do not say that they are in eccentric-dipole coordinates";
        if options.coordinates != grid.coordinates && !context.keeps_fault(effect, 0) {
            grid.coordinates = options.coordinates;
        }
        Self {
            plan: Plan { grid, scans: Vec::new(), coverage: Coverage::default() },
            statistics: Statistics::default(),
            gates: 0,
        }
    }
}
