//! Finding the record that a window of time starts from.
//!
//! Which record that is decides where every scan starts, so each step here is one of RST's `make_grid`.

use superdarn_core::Time;

use super::GridOptions;
use super::rows::Row;
use super::scans::MAX_SCAN_RECORDS;

#[derive(Clone, Copy)]
enum Step {
    /// Reading a file's first scan, which supplies whatever the window leaves out. It spans these
    /// times so far, and takes the next record whatever that is if a file has just ended.
    Measuring { span: Option<[Time; 2]>, is_joining: bool },
    /// The next record says whether the start is ahead, or the file is to be read from its beginning.
    Peeking,
    /// Passing over records until one is after the start.
    Skipping,
    /// Passing over records until one begins a scan.
    Aligning,
}

/// Takes records until it has found the start.
pub struct Seeker {
    step: Step,
    /// The start of the window, less the scan that the filter needs before it.
    pub start: Time,
    /// The time of the record that ended the measured scan.
    next_scan: Time,
    /// The records that may yet be gridded. Once the start is found, they are the first that are.
    pub kept: Vec<Row>,
}

impl Seeker {
    /// A seeker, if the window has a start.
    pub fn new(options: &GridOptions) -> Option<Self> {
        let step = Step::Measuring { span: None, is_joining: false };
        let (start, next_scan, kept) = Default::default();
        (options.window.from != Default::default()).then_some(Self { step, start, next_scan, kept })
    }

    /// Takes a record of any channel, and says whether the start is found.
    pub fn push(&mut self, row: Row, options: &GridOptions) -> bool {
        let is_after_start = row.header.time > self.start.whole_second();
        match self.step {
            Step::Measuring { span, is_joining } => {
                self.measure(row, span, is_joining, options);
                return false;
            }
            Step::Peeking | Step::Skipping if !is_after_start => {
                (self.step, self.kept) = (Step::Skipping, vec![row]);
                return false;
            }
            Step::Skipping => self.kept = vec![row],
            Step::Peeking | Step::Aligning => self.kept.push(row),
        }
        self.align(options)
    }

    /// Takes the end of a file, and says whether the start is found.
    pub fn end_file(&mut self, options: &GridOptions) -> bool {
        let (start, times) = (self.start.whole_second(), || self.kept.iter().map(|row| row.header.time));
        let at_last = (times().next_back() == Some(start)).then(|| self.kept.len() - 1);
        self.step = match (self.step, times().position(|time| time > start).or(at_last)) {
            (Step::Aligning, _) => return true,
            (Step::Measuring { span, .. }, _) => Step::Measuring { span, is_joining: span.is_some() },
            (_, Some(first)) => {
                self.kept.drain(..first);
                self.align(options);
                return true;
            }
            // RST quirk (`make_grid`): the record that was read ahead begins the next file's first scan,
            // so a start with no date keeps the first file's.
            (_, None) => Step::Measuring {
                span: Some([options.scan_start(self.next_scan), self.next_scan]),
                is_joining: false,
            },
        };
        self.kept.clear();
        false
    }

    fn measure(&mut self, row: Row, span: Option<[Time; 2]>, is_joining: bool, options: &GridOptions) {
        let header = row.header;
        if !options.takes_channel(&header) {
            if header.starts_scan() && !self.kept.iter().any(|row| row.header.starts_scan()) {
                self.kept.push(row);
            }
            return;
        }
        self.kept.push(row);
        self.step = match span {
            Some(span)
                if !is_joining && options.ends_scan(span, &header) || self.kept.len() > MAX_SCAN_RECORDS =>
            {
                (self.start, self.next_scan) = (options.window_start(span), header.time);
                Step::Peeking
            }
            _ => {
                let start = span.map_or(options.scan_start(header.time), |[start, _]| start);
                Step::Measuring { span: Some([start, header.time]), is_joining: false }
            }
        };
    }

    /// Drops the records before the first that can begin a scan, and says whether there is one.
    fn align(&mut self, options: &GridOptions) -> bool {
        self.step = Step::Aligning;
        if options.scan_s.is_some() {
            self.kept.retain(|row| options.takes_channel(&row.header));
            return true;
        }
        // RST quirk (`make_grid`): this record is gridded whatever its channel, and so is a file's last.
        let flagged = self.kept.iter().position(|row| row.header.starts_scan());
        let mut rest = self.kept.split_off(flagged.unwrap_or(self.kept.len() - 1)).into_iter();
        self.kept =
            rest.next().into_iter().chain(rest.filter(|row| options.takes_channel(&row.header))).collect();
        flagged.is_some()
    }
}
