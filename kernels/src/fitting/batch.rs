//! How a GPU launch is told where each integration period lies in the arrays of a batch.

use crate::Span;

/// The row of a gate that has no lag products.
pub const NO_ROW: u16 = u16::MAX;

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

    /// Where an integration period's data lie.
    pub struct DataPlace {
        /// Its gates, in the arrays that have an item for each gate.
        pub gates: Span,
        /// Its autocorrelations, row by row.
        pub acf: Span,
        /// Its cross-correlations, row by row; rows that are absent count as zeros.
        pub xcf: Span,
    }

    /// One integration period of a batch.
    pub struct PeriodPlace {
        /// Its data.
        pub data: DataPlace,
        /// Its pulse sequence.
        pub mode: ModePlace,
        /// 1 to fit the cross-correlations, and 0 not to.
        pub has_xcf: u64,
    }
}
