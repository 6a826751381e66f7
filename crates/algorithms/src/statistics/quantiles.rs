//! Quantiles with a bounded relative error.

use rustc_hash::FxHashMap;

/// The bits of a value's fraction that choose its bucket.
const KEPT_BITS: u32 = 7;
const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - 1 - KEPT_BITS;

/// The distribution of some values, as counts in 128 buckets for each power of two that they reach.
///
/// The result is the same whatever the order of adding and merging.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quantiles {
    /// By the leading bits of the magnitude, with the value's sign.
    buckets: FxHashMap<i32, u64>,
    /// The least and the greatest value.
    extremes: Option<[f64; 2]>,
}

impl Quantiles {
    /// Each value is known to within this share of itself, which is 0.4%.
    pub const RELATIVE_ERROR: f64 = 1.0 / (2 << KEPT_BITS) as f64;

    /// Adds a value.
    pub fn add(&mut self, value: f64) {
        if value.is_finite() {
            let bucket = (value.abs().to_bits() >> DROPPED_BITS) as i32;
            *self.buckets.entry(if value < 0.0 { -bucket } else { bucket }).or_default() += 1;
            self.reach([value; 2]);
        }
    }

    /// Adds another's values.
    pub fn merge(&mut self, other: &Self) {
        other.buckets.iter().for_each(|(&bucket, count)| *self.buckets.entry(bucket).or_default() += count);
        other.extremes.into_iter().for_each(|extremes| self.reach(extremes));
    }

    /// The number of values.
    pub fn count(&self) -> u64 {
        self.buckets.values().sum()
    }

    /// The value that has this share of the others below it, interpolated between ranks as NumPy's
    /// `quantile` does. 0 and 1 give the extremes exactly. With no values, or a share outside those, it
    /// is NaN.
    pub fn quantile(&self, share: f64) -> f64 {
        let Some([least, most]) = self.extremes.filter(|_| (0.0..=1.0).contains(&share)) else {
            return f64::NAN;
        };
        let (mut buckets, last) = (Vec::from_iter(&self.buckets), self.count() - 1);
        buckets.sort_unstable();
        let ranked = |rank: u64| {
            let mut passed = 0;
            let bucket = buckets.iter().find(|&&(_, count)| {
                passed += count;
                passed > rank
            });
            match bucket {
                _ if rank == 0 => least,
                Some(&(&bucket, _)) if rank < last => middle(bucket).clamp(least, most),
                _ => most,
            }
        };
        let rank = share * last as f64;
        let (below, above) = (ranked(rank.floor() as u64), ranked(rank.ceil() as u64));
        below + (above - below) * rank.fract()
    }

    fn reach(&mut self, [low, high]: [f64; 2]) {
        let [least, most] = self.extremes.unwrap_or([low, high]);
        self.extremes = Some([least.min(low), most.max(high)]);
    }
}

/// The middle of a bucket, but zero for that of zero.
fn middle(bucket: i32) -> f64 {
    let bits = u64::from(bucket.unsigned_abs()) << DROPPED_BITS | 1 << (DROPPED_BITS - 1);
    f64::from_bits(bits) * f64::from(bucket.signum())
}

impl FromIterator<f64> for Quantiles {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut quantiles = Self::default();
        values.into_iter().for_each(|value| quantiles.add(value));
        quantiles
    }
}
