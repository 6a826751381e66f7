//! Fitacf to grid: median-filtered velocities, averaged in equal-area magnetic cells.
//!
//! Records become [`rows`], rows are grouped into [`scans`], and a [`planner`] goes through the scans
//! in order, deciding all that depends on the past. What it leaves are [`job`]s that any thread or
//! device can do.

use std::sync::Arc;

use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::Pool;
use superdarn_core::records::{Bounds, Fitacf, Grid};
use superdarn_core::timing::Stage;
use superdarn_core::{Error, Result};
use superdarn_kernels::grid::Limits;

use crate::{Context, batching};

mod combine;
mod geometry;
mod job;
mod kernel;
mod planner;
mod rows;
mod scans;

pub use combine::combine;
pub(crate) use combine::lasting;
pub(crate) use rows::Rows;

/// Records that are turned into rows at once.
const BATCH_RECORDS: usize = 64;

/// One of a stereo radar's channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// Channel A, or the only one.
    A,
    /// Channel B.
    B,
}

/// How to grid. The default is RST's `make_grid -tl 60 -xtd`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GridOptions {
    /// The length of a scan, or `None` to start one at each record that has its scan flag set.
    pub scan_s: Option<u32>,
    /// The time that each grid covers.
    pub interval_s: u32,
    /// The channel to grid, or `None` for both together.
    pub channel: Option<Channel>,
    /// Whether to store powers and widths as well as velocities.
    pub extended: bool,
    /// The least and greatest line-of-sight speed of an echo that is used.
    pub speed_m_s: [f64; 2],
    /// Likewise for its signal-to-noise ratio.
    pub power_db: [f64; 2],
    /// Likewise for its spectral width.
    pub width_m_s: [f64; 2],
    /// Likewise for the error of its velocity.
    pub velocity_error_m_s: [f64; 2],
    /// About how many records are gridded at once; by default, what suits the device. It changes no result.
    pub batch_records: Option<usize>,
}

impl Default for GridOptions {
    fn default() -> Self {
        Self {
            scan_s: Some(60),
            interval_s: 120,
            channel: None,
            extended: true,
            speed_m_s: [35.0, 2500.0],
            power_db: [3.0, 60.0],
            width_m_s: [10.0, 1000.0],
            velocity_error_m_s: [0.0, 200.0],
            batch_records: None,
        }
    }
}

impl GridOptions {
    pub(crate) fn limits(&self) -> Limits {
        let Self { speed_m_s, power_db, width_m_s, velocity_error_m_s, .. } = *self;
        Limits { speed_m_s, power_db, width_m_s, velocity_error_m_s, excluded_ground_flag: 1 }
    }

    fn bounds(&self) -> Bounds {
        let (mut bounds, narrow) = (Bounds::default(), |pair: [f64; 2]| pair.map(|limit| limit as f32));
        (bounds.speed_m_s, bounds.power_db) = (narrow(self.speed_m_s), narrow(self.power_db));
        (bounds.width_m_s, bounds.velocity_error_m_s) =
            (narrow(self.width_m_s), narrow(self.velocity_error_m_s));
        bounds
    }

    fn check(&self) -> Result<()> {
        const DAY_S: u32 = 86_400;
        match [self.scan_s, Some(self.interval_s)]
            .into_iter()
            .flatten()
            .find(|seconds| !(1..=DAY_S).contains(seconds))
        {
            Some(seconds) => {
                Err(Error::invalid(format!("expected a scan or interval of 1 to {DAY_S} s, found {seconds}")))
            }
            None => Ok(()),
        }
    }
}

/// What the gridder is fed.
pub(crate) enum Piece {
    Rows(Arc<Rows>),
    EndOfFile,
}

/// Grids one radar's files, given in time order.
///
/// As in RST, this is not quite the same as gridding the files joined: the scan in progress is
/// broken off at the end of each. The last interval, which may be incomplete, is left out.
pub fn grid<F, R>(
    files: F,
    options: &GridOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Grid>> + use<F, R>
where
    F: IntoIterator<Item = R>,
    R: IntoIterator<Item = Result<Fitacf>>,
{
    let limits = options.limits();
    let pieces = files.into_iter().flat_map(move |records| {
        let checked = records.into_iter().zip(1..).map(|(record, number)| {
            record.and_then(|fit| {
                Rows::check(&fit.sounding).map(|()| fit).map_err(|error| error.at_record(number))
            })
        });
        let rows = ordered_map(batching::batches(checked, BATCH_RECORDS), move |fits| {
            Ok(Piece::Rows(Arc::new(Rows::new(&fits?, None, &limits))))
        });
        rows.chain([Ok(Piece::EndOfFile)])
    });
    grid_pieces(pieces, options, context)
}

pub(crate) fn grid_pieces<P: Iterator<Item = Result<Piece>>>(
    pieces: P,
    options: &GridOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Grid>> + use<P> {
    let refusal = options.check().err();
    let mut jobs = refusal.is_none().then(|| planner::jobs(pieces, options, context));
    let jobs = std::iter::from_fn(move || Stage::Grid.time(|| jobs.as_mut()?.next()));
    let (context, workspaces) = (context.clone(), Pool::default());
    let grids = ordered_map(jobs, move |job| {
        Stage::Grid.time(|| job?.run(context.next_device(), &mut workspaces.take()))
    });
    refusal.map(Err).into_iter().chain(batching::flatten(grids))
}
