//! Reading a value from each of several gates into the lanes of a vector.

use core::marker::PhantomData;

use super::{Period, WORD_BITS};
use crate::lanes::{Lanes, MAX_WIDTH};

/// One range gate, where `F` is the fit of its integration period.
#[derive(Debug)]
pub struct Gate<'a, F> {
    /// What it shares with the period's other gates.
    pub fit: &'a F,
    /// Its number.
    pub number: usize,
    /// Its autocorrelation function, as real and imaginary parts.
    pub acf: &'a [[f32; 2]],
    /// Its cross-correlation function.
    pub xcf: &'a [[f32; 2]],
}

impl<F> Clone for Gate<'_, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for Gate<'_, F> {}

/// A gate for each lane. They may be of different periods, which then differ only in their values.
pub struct Gates<'a, F> {
    lanes: &'a [Gate<'a, F>],
    /// The first gate's period, for its mode, its stride and whether it has XCFs.
    pub layout: &'a Period<'a>,
}

impl<'a, F: AsRef<Period<'a>>> Gates<'a, F> {
    #[inline(always)]
    pub fn new<L: Lanes>(lanes: &'a [Gate<'a, F>]) -> Self {
        Self { lanes: &lanes[..L::WIDTH], layout: lanes[0].fit.as_ref() }
    }

    /// The fit of one lane's period.
    #[inline(always)]
    pub fn fit(&self, lane: usize) -> &'a F {
        self.lanes[lane].fit
    }

    /// The number of one lane's gate.
    #[inline(always)]
    pub fn number(&self, lane: usize) -> usize {
        self.lanes[lane].number
    }

    /// A value from the fit of each lane's period.
    #[inline(always)]
    pub fn each<L: Lanes>(&self, value: impl Fn(&F) -> f64) -> L {
        L::from_fn(|lane| value(self.fit(lane)))
    }

    #[inline(always)]
    pub fn lag0_power<L: Lanes>(&self) -> L {
        L::from_fn(|lane| self.fit(lane).as_ref().lag0_power[self.lanes[lane].number])
    }

    #[inline(always)]
    pub fn overlap_power<L: Lanes>(&self, pulse: usize) -> L {
        let row = pulse * self.layout.lag0_power.len();
        L::from_fn(|lane| self.fit(lane).as_ref().overlap_power[row + self.lanes[lane].number])
    }

    /// The lanes in which neither of a lag's samples was blanked.
    ///
    /// Ask for the lags in order from the first, with the same `word`, which keeps 32 lags' bits between
    /// calls.
    #[inline(always)]
    pub fn listening<L: Lanes>(&self, lag: usize, word: &mut L) -> L::Mask {
        // Lanes hold only floats, so the bits travel in the low end of the number 1.0.
        const ONE: u64 = 1f64.to_bits();
        if lag.is_multiple_of(WORD_BITS) {
            let flags = |lane: usize| self.layout.mode.listening_word(self.lanes[lane].number, lag);
            *word = L::from_fn(|lane| f64::from_bits(ONE | u64::from(flags(lane))));
        }
        L::splat(1.0).lt(word.and_bits(L::splat_bits(ONE | 1 << (lag % WORD_BITS))))
    }

    #[inline(always)]
    pub fn products<L: Lanes>(&self, is_cross: bool) -> Products<'a, L> {
        let (stride, mut rows) = (self.layout.lag_stride(), [&[][..]; MAX_WIDTH]);
        let len = self.layout.mode.lags.len() * stride;
        for (row, gate) in rows.iter_mut().zip(&self.lanes[..L::WIDTH]) {
            *row = &if is_cross { gate.xcf } else { gate.acf }[..len];
        }
        Products { rows, stride, lanes: PhantomData }
    }
}

/// Each lane's ACF or XCF.
pub struct Products<'a, L> {
    /// The lanes' rows have one length.
    rows: [&'a [[f32; 2]]; MAX_WIDTH],
    stride: usize,
    lanes: PhantomData<L>,
}

impl<L: Lanes> Products<'_, L> {
    /// The real and imaginary parts at a lag of each lane's own.
    #[inline(always)]
    pub fn each(&self, lag: impl Fn(usize) -> usize) -> (L, L) {
        L::from_pairs(|lane| self.rows[lane][lag(lane) * self.stride])
    }

    /// The real and imaginary parts at one lag.
    #[inline(always)]
    pub fn at(&self, lag: usize) -> (L, L) {
        let at = lag * self.stride;
        assert!(at < self.rows[0].len());
        // SAFETY: each lane's row is as long as the first. A check for each would cost as much as the load.
        L::from_pairs(|lane| unsafe { *self.rows[lane].get_unchecked(at) })
    }
}
