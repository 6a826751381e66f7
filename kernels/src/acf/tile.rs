//! A period on the CPU, in tiles of a vector's gates by a few sequences, which stay in the nearest cache.
//!
//! A pulse takes part in several lags, so a tile's echoes are converted once and then shared.
//!
//! Samples are whole numbers, and most are small. While a lag's sums stay under 2²⁴ they are exact in `f32`, so
//! RST's order of rounding does not matter and fused multiply-adds give its bits.

use super::{Complex, Echo, Period, Sequence, Settings, Sums};
use crate::lanes::{MAX_WIDTH, Singles};

/// The sequences in a tile.
const SEQUENCES: usize = 12;

/// Whole numbers are exact up to 2²⁴. This is a little under its square, for the rounding of the energies.
const EXACT_SQUARE: f32 = 0.99 * (1_u64 << 48) as f32;

/// One pulse's echoes in a tile. No vector straddles a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct PulseScratch<S> {
    echoes: [Echo<S>; SEQUENCES],
    /// The sum of the main array's squared samples, over these sequences and those before.
    main_energy: S,
    /// The same over both arrays.
    energy: S,
}

impl<S: Singles> Default for PulseScratch<S> {
    #[inline(always)]
    fn default() -> Self {
        let echo = Echo { main: Complex::zero(), interferometer: Complex::zero() };
        Self { echoes: [echo; SEQUENCES], main_energy: S::splat(0.0), energy: S::splat(0.0) }
    }
}

impl<S: Singles> PulseScratch<S> {
    /// Whether the sums of a lag from this pulse to a later one are exact, given whole samples.
    ///
    /// By the Cauchy-Schwarz inequality, no partial sum's square exceeds the product of the energies.
    #[inline(always)]
    fn is_exact_with(&self, late: &Self) -> bool {
        (self.main_energy * late.energy).bits_below(EXACT_SQUARE) == (1 << S::WIDTH) - 1
    }
}

/// One pair of pulses in a tile.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PairScratch<S> {
    sums: Sums<S>,
    /// At the end, each gate's average: of the ACF, and of the XCF.
    averages: [[[f32; 2]; 2 * MAX_WIDTH]; 2],
}

impl<S: Singles> Default for PairScratch<S> {
    #[inline(always)]
    fn default() -> Self {
        Self { sums: Sums::default(), averages: Default::default() }
    }
}

/// Adds `early.correlate(late)` to two sums between them, in half the operations, where none of those rounds.
#[inline(always)]
fn add_exactly<S: Singles>([sum, rest]: [&mut Complex<S>; 2], early: Complex<S>, late: Complex<S>) {
    *sum = Complex { re: sum.re.plus_product(early.re, late.re), im: sum.im.plus_product(early.re, late.im) };
    *rest =
        Complex { re: rest.re.plus_product(early.im, late.im), im: rest.im.minus_product(early.im, late.re) };
}

/// Where a period's results go, gate by gate.
pub struct Averages<'a> {
    /// The lag-zero powers.
    pub powers: &'a mut [f32],
    /// The autocorrelations.
    pub acf: &'a mut [[f32; 2]],
    /// The cross-correlations, or nothing if they are not wanted.
    pub xcf: &'a mut [[f32; 2]],
}

impl Period<'_> {
    /// Computes the whole period. `pulses` has an item for each pulse, and `pairs` one for each pair.
    #[inline(always)]
    pub fn correlate<S: Singles>(
        &self,
        pulses: &mut [PulseScratch<S>],
        pairs: &mut [PairScratch<S>],
        out: &mut Averages<'_>,
    ) {
        let is_scaled =
            self.sequences.iter().any(|sequence| sequence.divisor != 0.0 || sequence.rescale != 0.0);
        if is_scaled || self.settings.dc_offsets != [[0.0; 2]; 2] || self.settings.power_divisor != 0.0 {
            return self.tiles(false, pulses, pairs, out);
        }
        // The usual cases get copies of the loops in which the settings are constants.
        let plain = Settings { dc_offsets: [[0.0; 2]; 2], power_divisor: 0.0, ..*self.settings };
        if plain.has_xcf == 0 {
            Period { settings: &Settings { has_xcf: 0, ..plain }, ..*self }.tiles(true, pulses, pairs, out);
        } else {
            Period { settings: &Settings { has_xcf: 1, ..plain }, ..*self }.tiles(true, pulses, pairs, out);
        }
    }

    /// `is_whole` says that no offset or attenuation makes fractions of the samples or their products.
    #[inline(always)]
    fn tiles<S: Singles>(
        &self,
        is_whole: bool,
        pulses: &mut [PulseScratch<S>],
        pairs: &mut [PairScratch<S>],
        out: &mut Averages<'_>,
    ) {
        for first in (0..self.settings.gates as usize).step_by(S::WIDTH) {
            let gates = first..(first + S::WIDTH).min(self.settings.gates as usize);
            // The gates before `split` have the first of these pairs for lag zero, and the rest the second.
            let lag0_pairs = [self.pair_of(first, 0), self.pair_of(gates.end - 1, 0)];
            let split = (self.settings.clear_gates as usize).clamp(gates.start, gates.end);
            let mut powers = [S::splat(0.0); 2];
            for pair in &mut *pairs {
                pair.sums = Sums::default();
            }
            for scratch in &mut *pulses {
                (scratch.main_energy, scratch.energy) = (S::splat(0.0), S::splat(0.0));
            }
            for sequences in self.sequences.chunks(SEQUENCES) {
                for (&pulse, scratch) in self.pulses.iter().zip(&mut *pulses) {
                    self.convert(sequences, pulse, first, scratch);
                }
                for (pair, (&[early, late], PairScratch { sums, .. })) in
                    self.pairs.iter().zip(&mut *pairs).enumerate()
                {
                    if (1..self.lags()).contains(&pair) || pair == lag0_pairs[0] || pair == lag0_pairs[1] {
                        let both = [&pulses[early as usize], &pulses[late as usize]];
                        *sums = self.add_lag(is_whole, *sums, sequences, both);
                    }
                }
                // A tile seldom has gates on both sides of the split.
                let sides = if split == first { 1..2 } else { 0..1 + usize::from(split < gates.end) };
                for (power, &pair) in powers[sides.clone()].iter_mut().zip(&lag0_pairs[sides]) {
                    for (sequence, echo) in sequences.iter().zip(&pulses[self.pairs[pair][0] as usize].echoes)
                    {
                        self.add_power(power, &if is_whole { Sequence::default() } else { *sequence }, echo);
                    }
                }
            }

            let powers = [self.average(powers[0]), self.average(powers[1])];
            for (lane, gate) in gates.clone().enumerate() {
                out.powers[gate] = powers[usize::from(gate >= split)].lanes()[lane];
            }
            if self.lags() > 0 {
                self.store(pairs, first, gates.len(), out);
            }
        }
    }

    /// A lag's sums with the products of some more sequences.
    #[inline(always)]
    fn add_lag<S: Singles>(
        &self,
        is_whole: bool,
        mut sums: Sums<S>,
        sequences: &[Sequence],
        [early, late]: [&PulseScratch<S>; 2],
    ) -> Sums<S> {
        let all = sequences.iter().zip(&early.echoes).zip(&late.echoes);
        if is_whole && early.is_exact_with(late) {
            // The terms of the early echo's imaginary part have sums of their own, so that none waits.
            let mut rest = Sums::default();
            for ((_, Echo { main: early, .. }), late) in all {
                add_exactly([&mut sums.acf, &mut rest.acf], *early, late.main);
                if self.settings.has_xcf != 0 {
                    add_exactly([&mut sums.xcf, &mut rest.xcf], *early, late.interferometer);
                }
            }
            sums = Sums { acf: sums.acf + rest.acf, xcf: sums.xcf + rest.xcf };
        } else {
            for ((sequence, early), late) in all {
                let sequence = if is_whole { Sequence::default() } else { *sequence };
                self.add_products(&mut sums, &sequence, [early, late]);
            }
        }
        sums
    }

    /// Fills in one pulse's echoes, and adds to its energies.
    #[inline(always)]
    fn convert<S: Singles>(
        &self,
        sequences: &[Sequence],
        pulse: i64,
        gate: usize,
        scratch: &mut PulseScratch<S>,
    ) {
        let Settings { stride, is_swapped, has_xcf, interferometer, dc_offsets, .. } = *self.settings;
        let (mut energies, mut done) = ([S::splat(0.0); 4], 0);
        // Usually a vector's samples lie side by side, and within the record.
        if stride == 2 && is_swapped == 0 && self.values.len() >= 2 * S::WIDTH {
            let last = self.values.len() - 2 * S::WIDTH;
            for (sequence, slot) in sequences.iter().zip(&mut scratch.echoes) {
                // A negative index becomes one that is far too large.
                let main = (sequence.start + pulse + 2 * gate as i64) as usize;
                let other = if has_xcf == 0 { main } else { main.wrapping_add(interferometer as usize) };
                if main > last || other > last {
                    break;
                }
                let mut echo = Echo {
                    main: Complex::unzip(&self.values[main..]).less(dc_offsets[0]),
                    interferometer: Complex::zero(),
                };
                if has_xcf != 0 {
                    echo.interferometer = Complex::unzip(&self.values[other..]).less(dc_offsets[1]);
                }
                self.add_squares(&mut energies, &echo);
                (*slot, done) = (echo, done + 1);
            }
        }
        for (sequence, slot) in sequences.iter().zip(&mut scratch.echoes).skip(done) {
            *slot = self.echo(sequence, pulse, gate);
            self.add_squares(&mut energies, slot);
        }
        let main_energy = energies[0] + energies[1];
        scratch.main_energy = scratch.main_energy + main_energy;
        scratch.energy = scratch.energy + main_energy + (energies[2] + energies[3]);
    }

    #[inline(always)]
    fn add_squares<S: Singles>(&self, sums: &mut [S; 4], Echo { main, interferometer }: &Echo<S>) {
        let parts = [main.re, main.im, interferometer.re, interferometer.im];
        for index in 0..if self.settings.has_xcf == 0 { 2 } else { 4 } {
            sums[index] = sums[index].plus_product(parts[index], parts[index]);
        }
    }

    /// Turns the sums of this many gates from `first` on into their rows of averages.
    #[inline(always)]
    fn store<S: Singles>(
        &self,
        pairs: &mut [PairScratch<S>],
        first: usize,
        gates: usize,
        out: &mut Averages<'_>,
    ) {
        for PairScratch { sums, averages } in &mut *pairs {
            let parts = self.averages(sums);
            for (index, averages) in averages.iter_mut().enumerate() {
                for (lane, average) in averages[..S::WIDTH].iter_mut().enumerate() {
                    *average = [parts[2 * index].lanes()[lane], parts[2 * index + 1].lanes()[lane]];
                }
            }
        }
        for (index, products) in [&mut *out.acf, &mut *out.xcf].into_iter().enumerate() {
            let rows = products.chunks_exact_mut(self.lags()).skip(first);
            for (lane, row) in rows.take(gates.min(S::WIDTH)).enumerate() {
                for (product, pair) in row.iter_mut().zip(&*pairs) {
                    *product = pair.averages[index][lane];
                }
                row[0] = pairs[self.pair_of(first + lane, 0)].averages[index][lane];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::lanes::{Isa, Lanes, Task};

    const GATES: usize = 20;
    /// The values of one array in a sequence of two pulses.
    const VALUES: usize = 4 * GATES;

    impl Task for Period<'_> {
        type Output = [Vec<[f32; 2]>; 2];

        #[inline(always)]
        fn run<L: Lanes>(self) -> Self::Output {
            let [mut acf, mut xcf] = [(); 2].map(|()| vec![[0.0; 2]; GATES]);
            let mut out = Averages { powers: &mut [0.0; GATES], acf: &mut acf, xcf: &mut xcf };
            self.correlate::<L::Singles>(
                &mut [PulseScratch::default(); 2],
                &mut [PairScratch::default(); 2],
                &mut out,
            );
            [acf, xcf]
        }
    }

    /// Each product rounded and then added, as RST does it.
    fn plainly(values: &[i16], gate: usize, array: usize) -> [f32; 2] {
        values.chunks(2 * VALUES).fold([0.0; 2], |[re, im], sequence| {
            let sample = |at: usize| [sequence[at], sequence[at + 1]].map(f32::from);
            let ([a, b], [c, d]) = (sample(2 * gate), sample(array * VALUES + 2 * (GATES + gate)));
            [a * c + b * d + re, a * d - c * b + im]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(200) })]

        /// Samples that are nearly alike make the largest sums, and these pass 2²⁴ at any point or at none.
        #[test]
        fn sums_have_rsts_rounding_on_either_side_of_the_exact_range(
            levels in prop::array::uniform4((0.0..15.0).prop_map(|bits: f64| bits.exp2() as i16)),
            jitter in (1..40_usize).prop_flat_map(|sequences| prop::collection::vec(0..4_i16, 2 * VALUES * sequences)),
        ) {
            let values = Vec::from_iter(jitter.iter().enumerate().map(|(at, jitter)| levels[at / (VALUES / 2) % 4] - jitter));
            let starts = (0..values.len() as i64).step_by(2 * VALUES);
            let period = Period {
                settings: &Settings {
                    stride: 2,
                    interferometer: VALUES as i64,
                    gates: GATES as u32,
                    has_xcf: 1,
                    averages: 1.0,
                    ..Settings::default()
                },
                values: &values,
                sequences: &Vec::from_iter(starts.map(|start| Sequence { start, ..Sequence::default() })),
                pulses: &[0, 2 * GATES as i64],
                pairs: &[[0, 1]; 2],
            };
            let expected = [0, 1].map(|array| Vec::from_iter((0..GATES).map(|gate| plainly(&values, gate, array))));
            for isa in Isa::available() {
                prop_assert_eq!(&isa.run(period), &expected);
            }
        }
    }
}
