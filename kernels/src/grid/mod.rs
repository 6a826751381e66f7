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
        let is_admitted = self.broken(sample, (fit.flags & GROUND != 0).into()) == 0;
        (fit.flags & FITTED != 0 && is_admitted).then_some(sample)
    }

    /// A bit for each limit that an echo breaks: the lowest for its ground flag, and the next four for the values of
    /// the sample. A NaN breaks none.
    #[inline(always)]
    pub fn broken(&self, [velocity, power, width, error]: Sample, ground_flag: i8) -> u32 {
        let mut bits = u32::from(i64::from(ground_flag) == self.excluded_ground_flag);
        let values = [velocity.abs(), power, width, error];
        for (index, &value) in values.iter().enumerate() {
            bits |= u32::from((value < self.least[index]) | (value > self.most[index])) << (1 + index);
        }
        bits
    }
}
