//! Estimates for the lags that an ACF lacks.

use superdarn_core::records::Complex32;

/// Fills each run of NaN in an ACF from the lags on either side. A run at either end becomes zero.
///
/// A fast echo turns far between lags, and a straight line would cut the corner. So the line is drawn in
/// a frame that turns at the ACF's mean rate, which is the phase of its products of adjacent lags.
///
/// ```
/// use superdarn_algorithms::signal::bridge_lags;
/// use superdarn_core::records::Complex32;
///
/// let mut acf = [0.0, 2.0, f32::NAN, f32::NAN, 8.0].map(Complex32::cis);
/// bridge_lags(&mut acf);
/// assert!((acf[3] - Complex32::cis(6.0)).norm() < 1e-6);
/// ```
pub fn bridge_lags(acf: &mut [Complex32]) {
    let products = acf.windows(2).map(|pair| pair[1] * pair[0].conj());
    let sum: Complex32 = products.filter(|product| product.is_finite()).sum();
    let turn = Some(sum / sum.norm()).filter(|turn| turn.is_finite()).unwrap_or(Complex32::ONE);
    let mut before = None;
    for lag in 0..acf.len() {
        if acf[lag].is_nan() {
            acf[lag] = Complex32::ZERO;
        } else if let Some(first) = before.replace(lag).filter(|first| first + 1 < lag) {
            let span = lag - first;
            let (start, end) = (acf[first], acf[lag] * turn.conj().powu(span as u32));
            for step in 1..span {
                let share = step as f32 / span as f32;
                acf[first + step] = (start + (end - start) * share) * turn.powu(step as u32);
            }
        }
    }
}
