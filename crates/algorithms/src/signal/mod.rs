//! Spectra of correlation functions, and periodograms of uneven samples.

mod gaps;
mod periodogram;
mod shape;
mod taper;
#[cfg(test)]
mod tests;
mod transform;

pub use gaps::bridge_lags;
pub use periodogram::{Sinusoid, lomb_scargle};
pub use shape::{Peak, SpectralMoments, peaks};
pub use taper::Taper;
pub use transform::Transform;
