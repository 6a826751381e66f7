//! The mean and the variance.

/// The count, mean and variance of some values, by the updates of Welford and of Chan, Golub and LeVeque,
/// which keep their precision however large the mean is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    count: u64,
    mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
}

impl Moments {
    /// Adds a value.
    #[inline]
    pub fn add(&mut self, value: f64) {
        if value.is_finite() {
            self.merge(&Self { count: 1, mean: value, squares: 0.0 });
        }
    }

    /// Adds another's values. The order of merging changes only the rounding.
    #[inline]
    pub fn merge(&mut self, other: &Self) {
        let (count, shift) = (self.count + other.count, other.mean - self.mean);
        let share = other.count as f64 / count.max(1) as f64;
        self.squares += other.squares + self.count as f64 * share * shift * shift;
        (self.count, self.mean) = (count, self.mean + shift * share);
    }

    /// The number of values.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean, or NaN if there are none.
    pub fn mean(&self) -> f64 {
        if self.count == 0 { f64::NAN } else { self.mean }
    }

    /// Their sample variance, which divides by one less than the count; NaN if there are fewer than two.
    pub fn variance(&self) -> f64 {
        if self.count < 2 { f64::NAN } else { self.squares / (self.count - 1) as f64 }
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}
