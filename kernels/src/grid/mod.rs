//! Gridding: the bounds on echoes, the median filter, and each cell's mean or resampled value.
//!
//! The caller lays out each record's echoes as a row with a place for every gate, and describes
//! which rows are neighbours and which gates lie in each cell.

use crate::Span;
use crate::fitting::{FITTED, GROUND, GateFit};

mod cell;
mod filter;
#[cfg(not(target_arch = "nvptx64"))]
mod groups;
mod median;
mod resample;
mod sort;

pub use cell::{Cell, CellMean, Cells, Crossing, Interval, Member, NO_BEAM, Sums};
pub use filter::{Beam, Filter, Method, Neighbour, Support, TAIL_MARGIN};
#[cfg(not(target_arch = "nvptx64"))]
pub use groups::FilterMemory;
pub use median::{Median, Slot};
pub use resample::Probe;

/// An echo's velocity, power, width and velocity error.
pub type Sample = [f32; 4];

/// The size of a [`Slot`] on a GPU.
pub const GPU_SLOT_BYTES: usize = 72;

plain_data! {
    /// Which echoes are gridded.
    pub struct Limits {
        /// The least of each value of a [`Sample`], where the first is the velocity's magnitude.
        pub least: [f32; 4],
        /// The greatest.
        pub most: [f32; 4],
        /// The least and the greatest slant range. Like `gates`, it is applied to whole rows, by the caller.
        pub range_km: [f64; 2],
        /// The gates' numbers.
        pub gates: Span,
        /// The ground flag of the echoes that are left out.
        pub excluded_ground_flag: i64,
    }

    /// A row that is to be filled from fits that are on the device.
    pub struct FittedRow {
        /// The record's gates among the fits.
        pub fits: Span,
        /// The place of the first of those among the samples.
        pub row: u64,
    }
}

impl Limits {
    /// A gate's sample, if it has a fit and that is gridded.
    #[inline(always)]
    pub fn sample(&self, fit: &GateFit) -> Option<Sample> {
        let sample = [fit.velocity_m_s[0], fit.power_db[0], fit.width_m_s[0], fit.velocity_m_s[1]];
        let is_admitted = self.first_broken(sample, (fit.flags & GROUND != 0).into()).is_none();
        (fit.flags & FITTED != 0 && is_admitted).then_some(sample)
    }

    /// The first limit that an echo breaks: 0 for its ground flag, and from 1 on for the values of the sample.
    /// A NaN breaks none.
    #[inline(always)]
    pub fn first_broken(&self, [velocity, power, width, error]: Sample, ground_flag: i8) -> Option<usize> {
        let breaks = |index: usize, value: f32| value < self.least[index] || value > self.most[index];
        if i64::from(ground_flag) == self.excluded_ground_flag {
            Some(0)
        } else if breaks(0, velocity.abs()) {
            Some(1)
        } else if breaks(1, power) {
            Some(2)
        } else if breaks(2, width) {
            Some(3)
        } else {
            breaks(3, error).then_some(4)
        }
    }
}
