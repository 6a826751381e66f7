//! Gridding: the bounds on echoes, the median filter, and the weighted mean in each cell.
//!
//! The caller lays out each record's echoes as a row with a place for every gate, and describes
//! which rows are neighbours and which gates lie in each cell.

use crate::Span;
use crate::fitacf3::{FITTED, GROUND, GateFit};
use crate::lanes::MAX_WIDTH;

mod cell;
mod filter;
mod median;
mod sort;

pub use cell::{Cell, CellMean, Cells, Interval, Member, NO_BEAM};
pub use filter::{Beam, Filter, Neighbour};
pub use median::{Median, Scratch};

/// An echo's velocity, power and width, and a spare value that rounds it up to a vector.
pub type Sample = [f32; 4];

/// The empty places that must come before and after each row, so that the filter can overrun it.
pub const ROW_MARGIN: usize = MAX_WIDTH + 1;

/// The largest [`Beam::scratch_len`] that a GPU takes. It allows a beam that is sounded 20 times a scan.
pub const GPU_SCRATCH_LEN: usize = 9 * 72;

plain_data! {
    /// Which echoes are gridded. Each pair is a least and a greatest value.
    pub struct Limits {
        /// The magnitude of the velocity.
        pub speed_m_s: [f64; 2],
        /// Signal-to-noise ratio.
        pub power_db: [f64; 2],
        /// Spectral width.
        pub width_m_s: [f64; 2],
        /// The velocity's error.
        pub velocity_error_m_s: [f64; 2],
        /// The ground flag of the echoes that are left out.
        pub excluded_ground_flag: i64,
    }

    /// A row that is to be filled from fits that are on the device.
    pub struct FittedRow {
        /// The record's gates among the fits.
        pub fits: Span,
        /// The place of its first gate among the samples.
        pub row: u64,
    }
}

impl Limits {
    /// A gate's sample, if it has a fit and that is gridded.
    #[inline(always)]
    pub fn sample(&self, fit: &GateFit) -> Option<Sample> {
        let sample = [fit.velocity_m_s[0], fit.power_db[0], fit.width_m_s[0], 0.0];
        let is_admitted = self.admit(sample, fit.velocity_m_s[1], (fit.flags & GROUND != 0).into());
        (fit.flags & FITTED != 0 && is_admitted).then_some(sample)
    }

    /// Whether an echo is gridded. As in RST, a NaN breaks no limit.
    #[inline(always)]
    pub fn admit(&self, sample: Sample, velocity_error_m_s: f32, ground_flag: i8) -> bool {
        let breaks =
            |value: f32, [least, most]: [f64; 2]| (f64::from(value) < least) | (f64::from(value) > most);
        !(breaks(sample[0].abs(), self.speed_m_s)
            | breaks(sample[1], self.power_db)
            | breaks(sample[2], self.width_m_s)
            | breaks(velocity_error_m_s, self.velocity_error_m_s)
            | (i64::from(ground_flag) == self.excluded_ground_flag))
    }
}
