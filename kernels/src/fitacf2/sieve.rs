//! Quick tests that spare most gates the fit. They work on a `u32` with a bit for each of a gate's first 32
//! lags.
//!
//! Most gates hold only noise, and have too few good lags. A gate that passes here may still fail the fit's
//! own tests, but one that fails here would always have.

use super::Fit;
use super::selection::{MIN_LAGS, NEGLIGIBLE};
use crate::fitting::WORD_BITS;
use crate::lanes::Singles;

/// The squared sizes of a gate's first lag products. Any past its last lag are ignored.
pub type Squares = [f32; WORD_BITS];

/// The lags whose squared size is not surely below `limit`.
#[inline(always)]
pub fn large_lags<S: Singles>(squares: &Squares, limit: f64) -> u32 {
    // Squares near the least `f32` have lost their precision.
    let limit = if (1e-30..1e30).contains(&limit) { (limit * 0.999) as f32 } else { 0.0 };
    let mut small = 0;
    for part in 0..WORD_BITS / S::WIDTH {
        small |= S::load(&squares[part * S::WIDTH..]).bits_below(limit) << (part * S::WIDTH);
    }
    !small
}

impl Fit<'_> {
    /// About how many lags the fit of a candidate with these squares and [clear](super::find_clear_lags)
    /// lags will go through; or `None` if too few are good.
    #[inline(always)]
    pub fn length<S: Singles>(&self, squares: &Squares, clear: u32) -> Option<usize> {
        let has_all_lags = self.period.mode.lags.len() <= WORD_BITS;
        if has_all_lags && f64::from(clear.count_ones()) < MIN_LAGS {
            return None;
        }
        let (first, floor) = (f64::from(squares[0]), self.floor * self.floor.abs());
        let fluctuation = first / self.sounding.averages;
        // A lag below the floor weighs `NEGLIGIBLE`, so it counts as faded only if the fluctuation is larger
        // than that.
        let can_fade = fluctuation > 2.0 * NEGLIGIBLE * NEGLIGIBLE;
        let strong = clear & large_lags::<S>(squares, if can_fade { fluctuation.max(floor) } else { 0.0 });
        let faded = clear & !strong;
        // The ACF ends where two clear lags in a row have faded. The addition's carry moves each faded lag's
        // bit past the lags that are not clear, to the next that is.
        let ends = (faded << 1).wrapping_add(!clear) & faded;
        let before_end = !ends & ends.wrapping_sub(1);
        let may_fit =
            f64::from((strong & before_end).count_ones()) >= MIN_LAGS || (ends == 0 && !has_all_lags);
        may_fit.then(|| (clear & before_end).count_ones() as usize)
    }
}
