//! Grouping records into scans, and keeping the last three for the median filter.

use std::sync::Arc;

use superdarn_core::Time;

use super::rows::Row;
use super::{Channel, GridOptions};
use crate::Context;

/// The most records in a scan. RST gives up on the file when one has more.
const MAX_SCAN_RECORDS: usize = 1000;

/// One sweep of the beams.
#[derive(Clone, Default)]
pub struct Scan {
    pub station: i16,
    pub start: Time,
    /// The time of its last record.
    pub end: Time,
    pub rows: Vec<Row>,
}

/// Three scans, oldest first.
pub type Window = [Arc<Scan>; 3];

#[derive(Clone, Copy, PartialEq)]
enum State {
    BetweenScans,
    InScan,
    BetweenFiles,
}

/// Turns records into the windows that are to be filtered.
pub struct Scanner {
    scan_s: Option<f64>,
    channel: Option<Channel>,
    context: Context,
    /// The scans take turns in these slots.
    ring: [Arc<Scan>; 3],
    slot: usize,
    state: State,
    /// Whether a scan has ended before the end of this file.
    file_has_scan: bool,
    /// The scans and ends of files that have gone by.
    steps: usize,
    /// The start of the first scan.
    pub first_start: Option<Time>,
}

impl Scanner {
    pub fn new(options: &GridOptions, context: &Context) -> Self {
        Self {
            scan_s: options.scan_s.map(f64::from),
            channel: options.channel,
            context: context.clone(),
            ring: Default::default(),
            slot: 0,
            state: State::BetweenScans,
            file_has_scan: false,
            steps: 0,
            first_start: None,
        }
    }

    /// Adds a record, and returns the window that it completes by beginning another scan.
    pub fn push(&mut self, row: Row) -> Option<Window> {
        let header = row.header;
        if self.channel.is_some_and(|channel| (channel == Channel::B) != (header.channel == 2)) {
            return None;
        }
        let scan = &self.ring[self.slot];
        let is_complete =
            self.scan_s.map_or(header.starts_scan, |length_s| scan.end - scan.start >= length_s);
        let is_full = scan.rows.len() >= MAX_SCAN_RECORDS;
        if is_full && !is_complete {
            let message = format!(
                "a scan was cut short at {MAX_SCAN_RECORDS} records; scan flags are missing, or time runs backwards"
            );
            self.context.warn(message, 0);
        }
        let window =
            if self.state == State::InScan && (is_complete || is_full) { self.close() } else { None };

        // RST quirk (`FitReadRadarScan`): a file's first records are added to whatever scan is in the
        // slot, which is three scans old. Starting afresh would change the grids around each join.
        if self.state == State::BetweenScans || is_full {
            let seconds = header.time.unix_s();
            let start = Time::from_unix_s(
                self.scan_s.map_or(seconds, |length_s| length_s * (seconds / length_s).trunc()),
            );
            self.ring[self.slot] =
                Arc::new(Scan { station: header.station, start, end: start, rows: Vec::with_capacity(32) });
        }
        self.state = State::InScan;
        let scan = Arc::make_mut(&mut self.ring[self.slot]);
        if scan.rows.is_empty() {
            scan.station = header.station;
        }
        scan.end = header.time;
        scan.rows.push(row);
        window
    }

    /// Returns the window that the end of a file completes. A file within one scan completes none.
    pub fn end_file(&mut self) -> Option<Window> {
        let window = if self.file_has_scan { self.close() } else { None };
        self.steps += usize::from(std::mem::take(&mut self.file_has_scan));
        if self.steps > 0 || self.state == State::InScan {
            self.state = State::BetweenFiles;
        }
        window
    }

    fn close(&mut self) -> Option<Window> {
        self.first_start.get_or_insert(self.ring[0].start);
        (self.state, self.file_has_scan) = (State::BetweenScans, true);
        self.steps += 1;
        self.slot = (self.slot + 1) % 3;
        (self.steps >= 3 && self.is_steady())
            .then(|| [0, 1, 2].map(|age| Arc::clone(&self.ring[(self.slot + age) % 3])))
    }

    /// Whether each beam has kept its gates in the same place.
    ///
    /// RST quirk (`FilterCheckOps`): the scans are compared with the one in the second slot, whichever
    /// of the three that is, so a beam that is missing from that scan is not checked.
    fn is_steady(&self) -> bool {
        let layout = |row: &Row| (row.header.first_gate_km, row.header.gate_length_km);
        let [first, second, third] = self.ring.each_ref().map(|scan| &scan.rows);
        let usual = second.first().map(layout);
        [first, second, third].iter().all(|rows| rows.iter().all(|row| Some(layout(row)) == usual))
            || second.iter().all(|own| {
                first
                    .iter()
                    .chain(third)
                    .all(|other| other.header.beam != own.header.beam || layout(other) == layout(own))
            })
    }
}
