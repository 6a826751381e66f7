//! Estimates for the lags that an ACF lacks.

use std::array;
use std::f32::consts::TAU;
use std::sync::LazyLock;

use superdarn_core::records::Complex32;

/// The rates of turning that are tried. They resolve the spectrum of half as many lags.
const RATES: usize = 64;

static TURNS: LazyLock<[Complex32; RATES]> =
    LazyLock::new(|| array::from_fn(|rate| Complex32::cis(TAU * rate as f32 / RATES as f32)));

/// Fills each run of NaN in an ACF from the lags on either side. A run at either end becomes zero.
///
/// A fast echo turns far between lags, and a straight line would cut the corner. So the line is drawn in
/// a frame that turns with the strongest echo.
///
/// ```
/// use superdarn_algorithms::signal::bridge_lags;
/// use superdarn_core::records::Complex32;
///
/// let mut acf = [0.0, f32::NAN, 4.0, f32::NAN, f32::NAN, 10.0].map(Complex32::cis);
/// bridge_lags(&mut acf);
/// assert!((acf[3] - Complex32::cis(6.0)).norm() < 1e-5);
/// ```
pub fn bridge_lags(acf: &mut [Complex32]) {
    let known = Vec::from_iter((0..acf.len()).filter(|&lag| !acf[lag].is_nan()));
    acf.iter_mut().filter(|product| product.is_nan()).for_each(|product| *product = Complex32::ZERO);
    let spans = || known.windows(2).map(|pair| (pair[0], pair[1] - pair[0]));
    if spans().all(|(_, span)| span == 1) {
        return;
    }
    // What is left of the phase from each known lag to the next refines the rate.
    let (coarse, mut sine, mut cosine) = (strongest_turn(acf), 0.0_f32, 0.0);
    for (first, span) in spans() {
        let rest = acf[first + span] * (acf[first] * coarse.powu(span as u32)).conj();
        (sine, cosine) = (sine + rest.im, cosine + rest.re * span as f32);
    }
    let most = TAU / RATES as f32;
    let turn = coarse * Complex32::cis(sine.atan2(cosine).clamp(-most, most));
    let turn = if turn.is_finite() { turn } else { coarse };
    for (first, span) in spans() {
        let (start, end) = (acf[first], acf[first + span] * turn.conj().powu(span as u32));
        for step in 1..span {
            acf[first + step] =
                (start + (end - start) * (step as f32 / span as f32)) * turn.powu(step as u32);
        }
    }
}

/// The turn from lag to lag at the peak of a coarse spectrum.
fn strongest_turn(acf: &[Complex32]) -> Complex32 {
    let (turns, lags, mut sums) = (&*TURNS, acf.len().min(RATES / 2), [Complex32::ZERO; RATES]);
    for (lag, product) in acf[..lags].iter().enumerate().rev() {
        let tapered = product * (lags - lag) as f32;
        sums.iter_mut().zip(turns).for_each(|(sum, turn)| *sum = *sum * turn.conj() + tapered);
    }
    turns[(0..RATES).max_by(|&a, &b| sums[a].re.total_cmp(&sums[b].re)).unwrap_or(0)]
}
