//! How long the process has spent in each stage of the chain.
//!
//! Times are summed over threads. A stage that pulls its input from another is not charged for it.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A part of the chain that is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading and decompressing; counts decompressed bytes.
    Read,
    /// Turning bytes into records and records into bytes; counts records.
    Convert,
    /// Computing lag products; counts records.
    Acf,
    /// Fitting ACFs; counts records.
    Fit,
    /// Gridding; counts fitted records.
    Grid,
    /// Mapping; counts maps.
    Map,
    /// Compressing and writing; counts bytes before compression.
    Write,
}

static NANOSECONDS: [AtomicU64; Stage::ALL.len()] = [const { AtomicU64::new(0) }; _];
static COUNTS: [AtomicU64; Stage::ALL.len()] = [const { AtomicU64::new(0) }; _];

thread_local! {
    static RUNNING: Cell<Option<(Stage, Instant)>> = const { Cell::new(None) };
}

impl Stage {
    /// Every stage, in the order that data pass through them.
    pub const ALL: &[Self] =
        &[Self::Read, Self::Convert, Self::Acf, Self::Fit, Self::Grid, Self::Map, Self::Write];

    /// Runs `work` and charges its time to this stage.
    pub fn time<T>(self, work: impl FnOnce() -> T) -> T {
        charge(Some(self), work)
    }

    /// Adds to the bytes or records that this stage has handled.
    pub fn count(self, amount: usize) {
        COUNTS[self as usize].fetch_add(amount as u64, Relaxed);
    }

    /// The time charged so far, and the bytes or records counted.
    pub fn total(self) -> (Duration, u64) {
        (Duration::from_nanos(NANOSECONDS[self as usize].load(Relaxed)), COUNTS[self as usize].load(Relaxed))
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The stage that this thread is in.
pub(crate) fn current() -> Option<Stage> {
    RUNNING.get().map(|(stage, _)| stage)
}

/// Runs `work` on the clock of `stage`, or on none.
pub(crate) fn charge<T>(stage: Option<Stage>, work: impl FnOnce() -> T) -> T {
    let outer = switch_to(stage);
    let result = work();
    switch_to(outer);
    result
}

fn switch_to(stage: Option<Stage>) -> Option<Stage> {
    let now = Instant::now();
    let (stopped, since) = RUNNING.replace(stage.map(|stage| (stage, now)))?;
    NANOSECONDS[stopped as usize].fetch_add((now - since).as_nanos() as u64, Relaxed);
    Some(stopped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outer_stage_resumes_after_an_inner_one() {
        let seen = Stage::Grid.time(|| [Stage::Fit.time(current), current()]);
        assert_eq!((seen, current()), ([Some(Stage::Fit), Some(Stage::Grid)], None));
    }
}
