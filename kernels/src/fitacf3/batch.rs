//! How a GPU launch is told where each integration period lies in the arrays of a batch.

use super::{Scratch, Sounding};
use crate::Span;

/// The row of a gate that has no lag products.
pub const NO_ROW: u16 = u16::MAX;

/// The memory of one thread's [`Scratch`] value, as the host allocates it.
pub type ScratchSpace = [f64; size_of::<Scratch<f64>>() / size_of::<f64>()];

plain_data! {
    /// Where a [`Mode`](super::Mode) lies in the tables of all modes.
    pub struct ModePlace {
        /// Its lags.
        pub lags: Span,
        /// Its overlaps.
        pub overlaps: Span,
        /// Its listening flags.
        pub listening: Span,
        /// The number of pulses.
        pub pulses: u64,
    }

    /// One integration period of a batch.
    pub struct PeriodPlace {
        /// Its parameters.
        pub sounding: Sounding,
        /// Its pulse sequence.
        pub mode: ModePlace,
        /// Its gates, in the arrays that have an item for each gate.
        pub gates: Span,
        /// Its autocorrelations, row by row.
        pub acf: Span,
        /// Its cross-correlations, row by row; rows that are absent count as zeros.
        pub xcf: Span,
        /// 1 to fit the cross-correlations, and 0 not to.
        pub has_xcf: u64,
    }
}
