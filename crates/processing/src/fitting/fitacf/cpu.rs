//! FITACF on the CPU: a record at a time, with its strong gates packed into SIMD lanes.

use superdarn_core::records::{Complex32, Rawacf};
use superdarn_kernels::fitting::batch::NO_ROW;
use superdarn_kernels::fitting::{Gate, Mode, Period};
use superdarn_kernels::lanes::{Lanes, MAX_WIDTH, Task};
use superdarn_kernels::{fitacf2, fitacf3, narrow};

use super::{Job, Version, Workspace, constants, record};
use crate::fitting::products::find_rows;

pub struct Three<'a>(pub Job<'a>, pub &'a mut Workspace);

impl Task for Three<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self(Job { station, records, fits }, Workspace { modes, noise_biases }) = self;
        let (zeros, mut staged) = (zeros(records), Staged::default());
        let (mut scratch, mut gates) = (Vec::new(), Vec::new());
        for (raw, record) in records.iter().zip(fits) {
            let sounding = constants::for_version_3(station, &raw.sounding, noise_biases);
            let mode = modes.get(Version::Three, &raw.sounding);
            staged.fill(raw, mode, f64::from);
            let fit = fitacf3::Fit::new(&sounding, staged.period(raw, mode));
            record.sky_noise = narrow(fit.noise);
            for powers in staged.lag0_power.chunks_exact(L::WIDTH) {
                push_lanes(&mut record.lag0_power_db, fit.lag0_power_db(L::from_fn(|lane| powers[lane])));
            }
            record.lag0_power_db.truncate(staged.rows.len());

            // A gate with no lag products has too few lags, unless nothing is being rejected.
            let has_lags = |gate: usize| staged.rows[gate] != NO_ROW || sounding.averages <= 0.0;
            let candidates = (0..staged.rows.len()).filter(|&gate| fit.is_candidate(gate) && has_lags(gate));
            gates.clear();
            gates.extend(candidates.map(|gate| staged.gate(raw, gate, &zeros)));
            scratch.resize(mode.scratch_len().max(scratch.len()), fitacf3::Scratch::<L>::default());
            for (count, gates) in vectors::<L>(&mut gates) {
                fit.gates::<L>(gates, &mut scratch[..], |lane, result| {
                    if lane < count {
                        record::add_gate(record, gates[lane].number, &result, None);
                    }
                });
            }
        }
    }
}

pub struct Two<'a>(pub Job<'a>, pub &'a mut Workspace);

impl Task for Two<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self(Job { station, records, fits }, Workspace { modes, .. }) = self;
        let (zeros, mut staged) = (zeros(records), Staged::default());
        let (mut scratch, mut candidates, mut gates) = (Vec::new(), Vec::new(), Vec::new());
        for (raw, record) in records.iter().zip(fits) {
            let (sounding, mode) =
                (constants::for_version_2(station, &raw.sounding), modes.get(Version::Two, &raw.sounding));
            staged.fill(raw, mode, fitacf2::whole);
            candidates.clear();
            candidates.extend((0..staged.rows.len()).map(|gate| staged.gate(raw, gate, &zeros)));
            let fit = fitacf2::Fit::new(&sounding, staged.period(raw, mode), |gate| candidates[gate].acf);
            record.sky_noise = narrow(fit.noise);
            for powers in staged.lag0_power.chunks_exact(L::WIDTH) {
                push_lanes(&mut record.lag0_power_db, fit.lag0_power_db(L::from_fn(|lane| powers[lane])));
            }
            record.lag0_power_db.truncate(staged.rows.len());

            // Most gates of noise are strong enough, and fail only by their lags.
            candidates.retain(|gate| fit.is_candidate(gate.acf));
            scratch.resize(mode.scratch_len().max(scratch.len()), fitacf2::Scratch::<L>::default());
            gates.clear();
            for (count, candidates) in vectors::<L>(&mut candidates) {
                let passes = fit.screen::<L>(candidates, &mut scratch[..]);
                gates.extend((0..count).filter(|&lane| passes.lane(lane) > 0.0).map(|lane| candidates[lane]));
            }
            for (count, gates) in vectors::<L>(&mut gates) {
                fit.gates::<L>(gates, &mut scratch[..], |lane, [acf, xcf]| {
                    if lane < count {
                        record::add_gate(record, gates[lane].number, &acf, Some(&xcf));
                    }
                });
            }
        }
    }
}

/// The arrays that a fit reads besides the lag products, reused from record to record.
#[derive(Default)]
struct Staged {
    /// Padded to whole vectors.
    lag0_power: Vec<f64>,
    overlap_power: Vec<f64>,
    rows: Vec<u16>,
}

impl Staged {
    #[inline(always)]
    fn fill(&mut self, raw: &Rawacf, mode: Mode<'_>, convert: impl Fn(f32) -> f64) {
        let gates = raw.sounding.gates as usize;
        self.lag0_power.resize(gates.next_multiple_of(MAX_WIDTH), 0.0);
        for (slot, &power) in self.lag0_power.iter_mut().zip(&raw.lag0_power) {
            *slot = convert(power);
        }
        self.overlap_power.clear();
        self.overlap_power.resize((mode.pulses + 1) * gates, 0.0);
        mode.sum_overlaps(&self.lag0_power[..gates], &mut self.overlap_power);
        self.rows.resize(gates, NO_ROW);
        find_rows(raw, &mut self.rows);
    }

    #[inline(always)]
    fn period<'a>(&'a self, raw: &Rawacf, mode: Mode<'a>) -> Period<'a> {
        let (lag0_power, has_xcf) = (&self.lag0_power[..self.rows.len()], raw.sounding.xcf_flag != 0);
        Period { mode, lag0_power, overlap_power: &self.overlap_power, has_xcf, lag_stride: 1 }
    }

    #[inline(always)]
    fn gate<'a>(&self, raw: &'a Rawacf, number: usize, zeros: &'a [[f32; 2]]) -> Gate<'a> {
        let (row, lags) = (usize::from(self.rows[number]), raw.sounding.lags as usize);
        let products = |all: &'a [Complex32]| {
            bytemuck::cast_slice(all).get(row * lags..(row + 1) * lags).unwrap_or(zeros)
        };
        Gate { number, acf: products(&raw.acf), xcf: products(&raw.xcf) }
    }
}

/// The lag products of a gate that has none.
fn zeros(records: &[Rawacf]) -> Vec<[f32; 2]> {
    vec![[0.0; 2]; records.iter().map(|record| record.sounding.lags as usize).max().unwrap_or(0)]
}

/// The gates a vector at a time, each with the number of its lanes that are not repeats to fill it.
#[inline(always)]
fn vectors<'a, 'b, L: Lanes>(gates: &'a mut Vec<Gate<'b>>) -> impl Iterator<Item = (usize, &'a [Gate<'b>])> {
    let count = gates.len();
    gates.resize(count.next_multiple_of(L::WIDTH), gates.last().copied().unwrap_or_default());
    gates
        .chunks_exact(L::WIDTH)
        .enumerate()
        .map(move |(index, gates)| (L::WIDTH.min(count - index * L::WIDTH), gates))
}

#[inline(always)]
fn push_lanes<L: Lanes>(values: &mut Vec<f32>, lanes: L) {
    let narrowed: [f32; MAX_WIDTH] = std::array::from_fn(|lane| narrow(lanes.lane(lane % L::WIDTH)));
    values.extend_from_slice(&narrowed[..L::WIDTH]);
}
