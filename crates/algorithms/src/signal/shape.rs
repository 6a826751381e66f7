//! The moments and peaks of a spectrum whose ends meet.

/// Bins with no more than this share of the highest are taken for noise and side lobes.
const FLOOR: f32 = 0.2;

/// The shape of a spectrum. An empty one, or one with no power, has NaN for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpectralMoments {
    /// The mean position, weighted by power.
    pub mean: f64,
    /// The standard deviation about it.
    pub deviation: f64,
    /// The third moment over the cube of that; positive if the longer tail is on the positive side.
    pub skewness: f64,
}

/// A local maximum of a spectrum, from a parabola through three bins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Peak {
    /// Where it is.
    pub position: f64,
    /// Its height.
    pub power: f64,
}

impl SpectralMoments {
    /// The moments of the bins that have over a fifth of the highest one's power.
    ///
    /// Bins are `spacing` apart, with zero at the middle one, as [`Transform`](super::Transform) makes
    /// them. Each is taken at its alias nearest to the highest, so a peak may straddle the ends.
    pub fn of(power: &[f32], spacing: f64) -> Self {
        let (len, height) = (power.len() as f64, highest(power));
        let top = power.iter().position(|&power| power == height).unwrap_or(0) as f64;
        let mut sums = [0.0; 4];
        for (bin, &power) in power.iter().enumerate().filter(|&(_, &power)| power > FLOOR * height) {
            let (offset, mut term) = (wrapped(bin as f64 - top, len), f64::from(power));
            for sum in &mut sums {
                (*sum, term) = (*sum + term, term * offset);
            }
        }
        let [_, mean, square, cube] = sums.map(|sum| sum / sums[0]);
        let deviation = (square - mean * mean).abs().sqrt();
        Self {
            mean: wrapped(top + mean - len / 2.0, len) * spacing,
            deviation: deviation * spacing,
            skewness: (cube - 3.0 * mean * square + 2.0 * mean.powi(3)) / deviation.powi(3),
        }
    }
}

/// The peaks that have over a fifth of the highest bin's power, highest first. The bins are as for
/// [`SpectralMoments::of`].
pub fn peaks(power: &[f32], spacing: f64) -> Vec<Peak> {
    let (len, floor) = (power.len(), FLOOR * highest(power));
    let peak = |bin: usize| {
        let [before, own, after] = [bin + len - 1, bin, bin + 1].map(|bin| f64::from(power[bin % len]));
        (before < own && own >= after).then(|| {
            let shift = 0.5 * (before - after) / (before - 2.0 * own + after);
            let position = wrapped(bin as f64 + shift - len as f64 / 2.0, len as f64) * spacing;
            Peak { position, power: own - 0.25 * (before - after) * shift }
        })
    };
    let mut peaks: Vec<_> = (0..len).filter(|&bin| power[bin] > floor).filter_map(peak).collect();
    peaks.sort_by(|a, b| b.power.total_cmp(&a.power));
    peaks
}

fn highest(power: &[f32]) -> f32 {
    power.iter().copied().fold(0.0, f32::max)
}

/// The alias within half a period of zero, for a position within one and a half.
fn wrapped(position: f64, period: f64) -> f64 {
    match position {
        _ if position >= period / 2.0 => position - period,
        _ if position < -period / 2.0 => position + period,
        _ => position,
    }
}
