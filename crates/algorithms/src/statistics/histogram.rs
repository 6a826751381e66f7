//! Counts in even bins.

use superdarn_core::{Error, Result};

const MAX_BINS: usize = 1_000_000;

/// The number of values in each of some even bins. As in NumPy, a bin includes its lower edge, and the
/// last its upper edge too.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    edges: Vec<f64>,
    counts: Vec<u64>,
    outside: [u64; 2],
}

impl Histogram {
    /// Empty bins from `low` to `high`.
    ///
    /// # Errors
    /// The limits are not finite and rising, or there are not 1 to a million bins.
    pub fn new([low, high]: [f64; 2], bins: usize) -> Result<Self> {
        if !(low < high && (high - low).is_finite() && (1..=MAX_BINS).contains(&bins)) {
            return Err(Error::invalid(format!(
                "expected 1 to {MAX_BINS} bins between rising limits, found {bins} from {low} to {high}"
            )));
        }
        let width = (high - low) / bins as f64;
        let edges = (0..bins).map(|bin| low + bin as f64 * width).chain([high]).collect();
        Ok(Self { edges, counts: vec![0; bins], outside: [0; 2] })
    }

    /// Adds a value.
    pub fn add(&mut self, value: f64) {
        let bins = self.counts.len();
        match self.edges[..bins].partition_point(|&edge| edge <= value) {
            _ if !value.is_finite() => {}
            0 => self.outside[0] += 1,
            _ if value > self.edges[bins] => self.outside[1] += 1,
            passed => self.counts[passed - 1] += 1,
        }
    }

    /// Adds another's values.
    ///
    /// # Errors
    /// It has other bins.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if self.edges != other.edges {
            return Err(Error::invalid("histograms with different bins cannot be merged"));
        }
        let own = self.counts.iter_mut().chain(&mut self.outside);
        own.zip(other.counts.iter().chain(&other.outside)).for_each(|(count, more)| *count += more);
        Ok(())
    }

    /// The edges of the bins, of which there is one more.
    pub fn edges(&self) -> &[f64] {
        &self.edges
    }

    /// The number of values in each bin.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The number below the first bin, and above the last.
    pub fn outside(&self) -> [u64; 2] {
        self.outside
    }
}
