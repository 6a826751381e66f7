//! Lag windows.

use std::f64::consts::PI;

/// The window that fades an ACF towards its last lag. Each in turn has lower side lobes, or a wider peak.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Taper {
    /// None.
    Rectangular,
    /// Hamming's raised cosine, which ends at 0.08.
    Hamming,
    /// Von Hann's raised cosine, which ends at zero.
    #[default]
    Hann,
    /// Blackman's sum of three cosines.
    Blackman,
}

impl Taper {
    /// The weight of a lag, out of `lags`. The window is 1 at lag zero, and ends one lag past the last.
    pub fn weight(self, lag: usize, lags: usize) -> f64 {
        let angle = PI * lag as f64 / lags as f64;
        match self {
            Self::Rectangular => 1.0,
            Self::Hamming => 0.54 + 0.46 * angle.cos(),
            Self::Hann => 0.5 + 0.5 * angle.cos(),
            Self::Blackman => 0.42 + 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos(),
        }
    }
}
