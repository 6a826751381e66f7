//! Lag products.

use ndarray::ArrayView2;

use super::{Complex32, Field, Sounding};
use crate::{Error, Result};

/// The correlation functions of one integration period.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rawacf {
    /// The radar's settings.
    pub sounding: Sounding,
    /// The version of the format (DMAP `rawacf.revision.major`, `rawacf.revision.minor`).
    pub revision: [i32; 2],
    /// The power, relative to the noise, below which gates were left out (DMAP `thr`).
    pub threshold: f32,
    /// Every gate's power at lag zero (DMAP `pwr0`).
    pub lag0_power: Vec<f32>,
    /// The gates that have lag products (DMAP `slist`).
    pub gates: Vec<i16>,
    /// The autocorrelation of each of those gates, lag by lag (DMAP `acfd`).
    pub acf: Vec<Complex32>,
    /// Their cross-correlations with the interferometer, or nothing (DMAP `xcfd`).
    pub xcf: Vec<Complex32>,
    /// Fields that this version does not know. They survive reading and rewriting.
    pub extra: Vec<Field>,
}

impl Rawacf {
    /// The autocorrelations, with a row for each of [`gates`](Self::gates) and a column for each lag.
    pub fn acf_array(&self) -> Result<ArrayView2<'_, Complex32>> {
        self.array("acfd", &self.acf)
    }

    /// The cross-correlations, likewise. A record without them gives no rows.
    pub fn xcf_array(&self) -> Result<ArrayView2<'_, Complex32>> {
        self.array("xcfd", &self.xcf)
    }

    /// Checks that the arrays have the sizes that the sounding gives them.
    pub fn check(&self) -> Result<()> {
        let gates = self.lag0_power.len();
        if usize::try_from(self.sounding.gates).ok().is_none_or(|expected| gates < expected) {
            return Err(Error::field(
                "pwr0",
                format!("expected {} gates, found {gates}", self.sounding.gates),
            ));
        }
        // As unsigned numbers, the negative ones come last.
        let last = self.gates.iter().fold(0, |last, &gate| last.max(gate as u16)) as i16;
        if last as usize >= gates && !self.gates.is_empty() {
            return Err(Error::field("slist", format!("gate {last} is not among the record's {gates}")));
        }
        self.acf_array().and(self.xcf_array()).map(drop)
    }

    fn array<'a>(&self, field: &str, products: &'a [Complex32]) -> Result<ArrayView2<'a, Complex32>> {
        let gates = if products.is_empty() { 0 } else { self.gates.len() };
        let lags = self.sounding.lags.max(0) as usize;
        ArrayView2::from_shape((gates, lags), products)
            .ok()
            .filter(|array| array.len() == products.len())
            .ok_or_else(|| {
                Error::field(
                    field,
                    format!("expected {gates} gates of {lags} lags, found {} values", products.len()),
                )
            })
    }
}
