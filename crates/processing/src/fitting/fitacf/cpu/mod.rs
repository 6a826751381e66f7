//! FITACF on the CPU: the strong gates of a batch's records, packed into SIMD lanes.

use superdarn_kernels::fitacf2::sieve::large_lags;
use superdarn_kernels::fitting::GateFit;
use superdarn_kernels::fitting::batch::NO_ROW;
use superdarn_kernels::lanes::{Lanes, Task};
use superdarn_kernels::{fitacf2, fitacf3, narrow};

use super::constants::{self, NoiseBiases};
use super::mode::Modes;
use super::record;
use super::version::Version;
use crate::fitting::fitter::Job;

mod batch;
mod queue;
mod sieve;

use batch::{Batch, Staged};

/// What is reused from batch to batch.
#[derive(Default)]
pub struct Memory {
    staged: Vec<Staged>,
    sieve: sieve::Sieve,
    queue: queue::Queue,
    results: Vec<GateFit>,
}

pub struct Three<'a> {
    pub job: Job<'a>,
    pub modes: &'a mut Modes,
    pub noise_biases: &'a mut NoiseBiases,
    pub memory: &'a mut Memory,
}

impl Task for Three<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { job: Job { station, records, fits, .. }, modes, noise_biases, memory } = self;
        let Memory { staged, queue, results, .. } = memory;
        let soundings: Vec<_> = records
            .iter()
            .map(|raw| constants::for_version_3(station, &raw.sounding, noise_biases))
            .collect();
        let (batch, mut periods) =
            (Batch::new(Version::Three, records, modes, staged), Vec::with_capacity(records.len()));
        queue.clear();
        for (index, (raw, record)) in records.iter().zip(&mut *fits).enumerate() {
            let sounding = &soundings[index];
            let (fit, rows) = (fitacf3::Fit::new(sounding, batch.period(index)), batch.rows(index));
            let acf = batch.products(index, &raw.acf);
            record.sky_noise = narrow(fit.noise);
            batch.convert_lag0_power::<L>(
                index,
                &mut record.lag0_power_db,
                #[inline(always)]
                |power| fit.lag0_power_db(power),
            );
            for (gate, &row) in rows.iter().enumerate() {
                // A gate with no lag products has too few lags, unless nothing is being rejected.
                if fit.is_candidate(gate)
                    && (row != NO_ROW || sounding.averages <= 0.0)
                    && let Some(length) = fit.length(gate, acf(row))
                {
                    queue.push(&batch, index, gate, length);
                }
            }
            periods.push(fit);
        }

        let (mut scratch, mut lanes) =
            (vec![fitacf3::Scratch::<L>::default(); batch.scratch_len()], Vec::new());
        results.resize(queue.gates().len(), GateFit::default());
        for vector in queue.vectors::<L>() {
            vector.load::<L, _>(&batch, &periods, &mut lanes);
            fitacf3::Fit::gates::<L>(&lanes, &mut scratch[..], |lane, result| {
                results[vector.place(lane)] = result
            });
        }
        for (&(index, gate), result) in queue.gates().iter().zip(&*results) {
            record::add_gate(&mut fits[index], gate, result, None);
        }
    }
}

pub struct Two<'a> {
    pub job: Job<'a>,
    pub modes: &'a mut Modes,
    pub memory: &'a mut Memory,
}

impl Task for Two<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { job: Job { station, records, fits, .. }, modes, memory } = self;
        let Memory { staged, sieve, queue, results } = memory;
        let soundings: Vec<_> =
            records.iter().map(|raw| constants::for_version_2(station, &raw.sounding)).collect();
        let (batch, mut periods) =
            (Batch::new(Version::Two, records, modes, staged), Vec::with_capacity(records.len()));
        queue.clear();
        for (index, (raw, record)) in records.iter().zip(&mut *fits).enumerate() {
            let (rows, clear_lags, acf) =
                (batch.rows(index), batch.clear_lags(index), batch.products(index, &raw.acf));
            sieve.fill(raw);
            let fit = fitacf2::Fit::new(
                &soundings[index],
                batch.period(index),
                clear_lags,
                |gate| acf(rows[gate]),
                #[inline(always)]
                |gate, limit| large_lags::<L::Singles>(sieve.squares(rows[gate]), limit) & clear_lags[gate],
            );
            record.sky_noise = narrow(fit.noise);
            batch.convert_lag0_power::<L>(
                index,
                &mut record.lag0_power_db,
                #[inline(always)]
                |power| fit.lag0_power_db(power),
            );
            for (gate, (&row, &clear)) in rows.iter().zip(clear_lags).enumerate() {
                if fit.is_candidate(acf(row))
                    && let Some(length) = fit.length::<L::Singles>(sieve.squares(row), clear)
                {
                    queue.push(&batch, index, gate, length);
                }
            }
            periods.push(fit);
        }

        let (mut scratch, mut lanes) =
            (vec![fitacf2::Scratch::<L>::default(); batch.scratch_len()], Vec::new());
        results.resize(2 * queue.gates().len(), GateFit::default());
        let (results, _) = results.as_chunks_mut();
        for vector in queue.vectors::<L>() {
            vector.load::<L, _>(&batch, &periods, &mut lanes);
            fitacf2::Fit::gates::<L>(&lanes, &mut scratch[..], |lane, result| {
                results[vector.place(lane)] = result
            });
        }
        for (&(index, gate), [acf, xcf]) in queue.gates().iter().zip(&*results) {
            record::add_gate(&mut fits[index], gate, acf, Some(xcf));
        }
    }
}
