//! Lag products from receiver samples, in `f32`, with the sums in the order of RST's `make_raw`.
//!
//! A lag is a pair of pulses. Its product for a gate is the first pulse's echo, conjugated, times the
//! second's, averaged over the period's pulse sequences. The cross-correlation takes the second echo
//! from the interferometer.

pub(crate) mod complex;
mod tile;

use complex::{Complex, over};
pub use tile::{Averages, PairScratch, PulseScratch};

use crate::Span;
use crate::lanes::Singles;

plain_data! {
    /// What holds for a whole integration period.
    pub struct Settings {
        /// How many 16-bit values lie from one gate's sample to the next's.
        pub stride: i64,
        /// How many lie from a sample of the main array to the interferometer's.
        pub interferometer: i64,
        /// What to take from the real and the imaginary part of each array's samples.
        pub dc_offsets: [[f32; 2]; 2],
        /// The number of gates.
        pub gates: u32,
        /// The number of gates whose first echo arrives before the next pulse is sent.
        pub clear_gates: u32,
        /// 1 if the imaginary part of a sample comes first.
        pub is_swapped: u32,
        /// 1 to compute cross-correlations; otherwise their sums are zero.
        pub has_xcf: u32,
        /// What each lag-zero power is divided by, unless it is zero.
        pub power_divisor: f32,
        /// What the sums are divided by.
        pub averages: f32,
    }

    /// One transmission of the pulse table.
    pub struct Sequence {
        /// The index of the value that the first gate has for a pulse at time zero.
        pub start: i64,
        /// What its products are divided by, unless it is zero.
        pub divisor: f32,
        /// What the sums are divided by after it, unless it is zero.
        pub rescale: f32,
    }

    /// Where one integration period lies in the arrays of a GPU's batch.
    pub struct PeriodPlace {
        /// Its settings.
        pub settings: Settings,
        /// Its values.
        pub values: Span,
        /// Its sequences.
        pub sequences: Span,
        /// Its pulses.
        pub pulses: Span,
        /// Its pairs of pulses.
        pub pairs: Span,
        /// Its gates, in the arrays that have an item for each gate.
        pub gates: Span,
        /// Its autocorrelations, gate by gate.
        pub acf: Span,
        /// Its cross-correlations, likewise, or nothing if they are not wanted.
        pub xcf: Span,
    }
}

/// One integration period.
#[derive(Clone, Copy)]
pub struct Period<'a> {
    /// Its settings.
    pub settings: &'a Settings,
    /// The two parts of each sample. Those that are needed and lie outside count as zero.
    pub values: &'a [i16],
    /// Its pulse sequences.
    pub sequences: &'a [Sequence],
    /// For each pulse, how many values lie from a sequence's start to the first gate's echo of that pulse.
    pub pulses: &'a [i64],
    /// Each lag's two pulses, and last a spare pair for lag zero.
    pub pairs: &'a [[u32; 2]],
}

/// What both arrays heard of one pulse.
#[derive(Clone, Copy)]
pub struct Echo<S> {
    main: Complex<S>,
    interferometer: Complex<S>,
}

/// The running sums of one lag. On a CPU, no vector straddles a cache line.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "nvptx64"), repr(align(64)))]
pub struct Sums<S> {
    acf: Complex<S>,
    xcf: Complex<S>,
}

impl<S: Singles> Default for Sums<S> {
    #[inline(always)]
    fn default() -> Self {
        Self { acf: Complex::zero(), xcf: Complex::zero() }
    }
}

impl Period<'_> {
    /// The number of lags.
    #[inline(always)]
    pub fn lags(&self) -> usize {
        self.pairs.len() - 1
    }

    /// Which of the pairs gives a gate this lag.
    #[inline(always)]
    pub fn pair_of(&self, gate: usize, lag: usize) -> usize {
        if lag == 0 && gate >= self.settings.clear_gates as usize { self.lags() } else { lag }
    }

    /// A pulse's echo from a gate for each lane, starting with `gate`.
    #[inline(always)]
    pub fn echo<S: Singles>(&self, sequence: &Sequence, pulse: i64, gate: usize) -> Echo<S> {
        let settings = self.settings;
        let first = sequence.start + pulse + gate as i64 * settings.stride;
        let mut echo =
            Echo { main: self.samples(first, &settings.dc_offsets[0]), interferometer: Complex::zero() };
        if settings.has_xcf != 0 {
            echo.interferometer = self.samples(first + settings.interferometer, &settings.dc_offsets[1]);
        }
        echo
    }

    #[inline(always)]
    fn samples<S: Singles>(&self, first: i64, dc_offset: &[f32; 2]) -> Complex<S> {
        let mut samples = Complex::<S>::gather(self.values, first, self.settings.stride);
        if self.settings.is_swapped != 0 {
            samples = Complex { re: samples.im, im: samples.re };
        }
        samples.less(*dc_offset)
    }

    /// Adds one sequence's products to a lag's sums.
    #[inline(always)]
    pub fn add_products<S: Singles>(
        &self,
        sums: &mut Sums<S>,
        sequence: &Sequence,
        [first, second]: [&Echo<S>; 2],
    ) {
        let Sequence { divisor, rescale, .. } = *sequence;
        sums.acf = (first.main.correlate(second.main).over(divisor) + sums.acf).over(rescale);
        if self.settings.has_xcf != 0 {
            sums.xcf = (first.main.correlate(second.interferometer).over(divisor) + sums.xcf).over(rescale);
        }
    }

    /// Adds one sequence's power to the sum of the lag-zero powers.
    #[inline(always)]
    pub fn add_power<S: Singles>(&self, sum: &mut S, sequence: &Sequence, echo: &Echo<S>) {
        let power = echo.main.correlate(echo.main).re;
        *sum = over(*sum + over(power, self.settings.power_divisor), sequence.rescale);
    }

    /// The average that a sum gives.
    #[inline(always)]
    pub fn average<S: Singles>(&self, sum: S) -> S {
        (sum / S::splat(self.settings.averages)).with_one_nan()
    }

    /// The averages of a lag's sums: the real and imaginary parts of the ACF, and then of the XCF.
    #[inline(always)]
    pub fn averages<S: Singles>(&self, Sums { acf, xcf }: &Sums<S>) -> [S; 4] {
        [self.average(acf.re), self.average(acf.im), self.average(xcf.re), self.average(xcf.im)]
    }
}
