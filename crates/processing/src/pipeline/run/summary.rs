//! How to run, and what a run did.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use superdarn_core::records::Kind;
use superdarn_core::{Error, Result};

use crate::{Damage, Warning};

/// How a run treats its folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Fits and grids only this share of the radars' days, and makes no maps.
    pub shard: Option<Shard>,
    /// Makes every output again, even those that are up to date.
    pub redo: bool,
    /// Fails with [`WouldBlock`](std::io::ErrorKind::WouldBlock) if another run has the folder. The
    /// default is to wait.
    pub fail_if_busy: bool,
}

/// One of several shares of a run, written `K/N` with `K` from 1 to `N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Share `number`, counting from one, of `count`.
    pub fn new(number: u32, count: u32) -> Result<Self> {
        if !(1..=count).contains(&number) {
            return Err(Error::invalid(format!("expected a shard from 1 to {count}, found {number}")));
        }
        Ok(Self { number, count })
    }

    /// Whether the job of this rank, counting from zero, is in this share.
    pub(super) fn has(self, rank: u32) -> bool {
        rank % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let (number, count) = numbers.ok_or_else(|| Error::invalid("expected K/N, such as 3/20"))?;
        Self::new(number, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// What a run did. What it found up to date is reported as it was when it was made.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct RunSummary {
    /// The outputs, by name.
    pub outputs: Vec<Output>,
    /// The inputs of which nothing could be used, and the grids that their data did not allow.
    pub unusable: Vec<Damage>,
    /// Why some grids or maps were not made, or why the run stopped.
    pub failures: Vec<Error>,
    /// The warnings that belong to no output.
    pub warnings: Vec<Warning>,
}

/// A file that a run wrote, or found up to date.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Where it is.
    pub path: PathBuf,
    /// What it holds.
    pub kind: Kind,
    /// The number of its records.
    pub records: u64,
    /// The files that it was made from.
    pub inputs: Vec<PathBuf>,
    /// Whether an earlier run made it.
    pub was_up_to_date: bool,
    /// The warnings about it.
    pub warnings: Vec<Warning>,
    /// What was skipped in its inputs.
    pub damage: Vec<Damage>,
}
