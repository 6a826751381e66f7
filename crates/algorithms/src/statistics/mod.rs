//! Summaries that take values one at a time, in bounded memory, and can be merged.
//!
//! Each passes over values that are not finite.
//!
//! ```
//! use superdarn_algorithms::statistics::Quantiles;
//!
//! let mut morning = Quantiles::from_iter([120.0, 480.0]);
//! morning.merge(&Quantiles::from_iter([300.0, f64::NAN]));
//! assert!((morning.quantile(0.5) / 300.0 - 1.0).abs() <= Quantiles::RELATIVE_ERROR);
//! ```

mod histogram;
mod moments;
mod quantiles;
#[cfg(test)]
mod tests;

pub use histogram::Histogram;
pub use moments::Moments;
pub use quantiles::Quantiles;
