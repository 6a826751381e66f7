//! The errors of the lag products.

use super::{Fit, Gate, Misfit, Sample, Term};
use crate::lanes::Lanes;
use crate::math;
use crate::phasor::cos_sin;

/// The most that a lag's two samples are taken to be correlated.
const GREATEST_CORRELATION: f64 = 0.999;

impl Gate {
    /// Fills the gate's terms, with the errors that an `earlier` fit implies or else with the largest.
    ///
    /// `samples` are the batch's.
    #[inline(always)]
    pub fn weigh(&self, samples: &[Sample], earlier: Option<&Fit>, terms: &mut [Term<f64>]) -> Misfit<f64> {
        terms.fill(Term::default());
        let (samples, mut data_chi_squared) = (&samples[self.samples.range()], 0.0);
        // RST fault (`lmfit_acf`): a fit that MPFIT refuses has the first start's values, and a
        // chi-squared of zero. Leaving every weight at zero gives the same, if the caller keeps the gate.
        let is_refused = samples.len() < 2 || self.top_speed_m_s <= 0.0;
        for sample in if is_refused { &[] } else { samples } {
            let [real_weight, imaginary_weight] = self.weights(sample, earlier);
            let (real, imaginary) = (f64::from(sample.product[0]), f64::from(sample.product[1]));
            let weighted = [real * real_weight, imaginary * imaginary_weight];
            data_chi_squared += real * weighted[0] + imaginary * weighted[1];
            let term = &mut terms[terms.len() - 1 - (sample.lag - self.first_lag) as usize];
            term.data = [term.data[0] + weighted[0], term.data[1] + weighted[1]];
            term.mean += (real_weight + imaginary_weight) / 2.0;
            term.skew += (real_weight - imaginary_weight) / 2.0;
        }
        let (rate_s_m, first_lag) = (self.rate_s_m, self.first_lag.into());
        Misfit { data_chi_squared, rate_s_m, first_lag, has_two_weights: earlier.is_some() }
    }

    /// The reciprocals of the variances of a lag product's real and imaginary parts, from signal, noise and
    /// clutter, after Reimer, Hussey and McWilliams (2018).
    #[inline(always)]
    fn weights(&self, sample: &Sample, earlier: Option<&Fit>) -> [f64; 2] {
        let total = earlier.map_or(self.power, |fit| fit.values[0]) + self.noise + f64::from(sample.clutter);
        // Negative averages leave the errors, which go with their root, undefined.
        let weight = if self.averages < 0.0 { f64::NAN } else { self.averages / (total * total) };
        let Some(&Fit { values: [power, width, velocity], .. }) = earlier else { return [weight; 2] };
        let rate = self.rate_s_m * f64::from(sample.lag);
        let correlation = math::exp(-width * rate).at_most(GREATEST_CORRELATION) * power / total;
        let [cosine, sine] = cos_sin(2.0 * velocity * rate);
        let square = correlation * correlation;
        let shared = (1.0 - square) / 2.0;
        [weight / (shared + square * cosine * cosine), weight / (shared + square * sine * sine)]
    }
}
