//! The histogram of one of the echoes' values.

use superdarn_algorithms::statistics::Histogram;
use superdarn_core::Result;
use superdarn_core::records::Fitacf;
use superdarn_processing::Scatter;
use superdarn_processing::location::Table;

use crate::Quantity;
use crate::columns::{heading, table};

/// How many echoes have a value in each of some bins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distribution {
    /// The value.
    pub quantity: Quantity,
    /// Its bins.
    pub bins: Histogram,
}

/// Adds the good echoes of one kind to `bins`.
pub fn histogram(
    records: impl IntoIterator<Item = Result<Fitacf>>,
    quantity: Quantity,
    scatter: Scatter,
    mut bins: Histogram,
) -> Result<Distribution> {
    for fit in records {
        let echoes = fit?.echoes.into_iter().filter(|echo| echo.quality_flag == 1 && scatter.includes(echo));
        echoes.for_each(|echo| bins.add(quantity.of(&echo).into()));
    }
    Ok(Distribution { quantity, bins })
}

impl Distribution {
    /// A row for each bin, between one for all that is below them and one for all that is above.
    pub fn table(&self) -> Table {
        let (units, [below, above]) = (heading(self.quantity).1, self.bins.outside());
        let edges = [&[f64::NEG_INFINITY], self.bins.edges(), &[f64::INFINITY]].concat();
        let counts = [&[below], self.bins.counts(), &[above]].concat();
        table! {
            "histogram of echoes", (0..counts.len());
            "low", units, "lower edge of the bin": F64 = |bin| edges[bin];
            "high", units, "upper edge of the bin": F64 = |bin| edges[bin + 1];
            "echoes", "", "echoes in the bin": I64 = |bin| counts[bin] as i64;
        }
    }
}
