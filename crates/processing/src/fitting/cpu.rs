//! FITACF 3 on the CPU: a record at a time, with its strong gates packed into SIMD lanes.

use superdarn_core::records::Complex32;
use superdarn_kernels::fitacf3::batch::NO_ROW;
use superdarn_kernels::fitacf3::{Gate, Period, Scratch, lag0_power_db, sky_noise};
use superdarn_kernels::lanes::{Lanes, MAX_WIDTH, Task};
use superdarn_kernels::narrow;

use super::{Fitacf3, Workspace, constants, record};

impl Task for Fitacf3<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Workspace { modes, noise_biases, fits, .. } = self.workspace;
        let most_lags = self.records.iter().map(|record| record.sounding.lags as usize).max();
        let zeros = vec![[0.0; 2]; most_lags.unwrap_or(0)];
        let (mut scratch, mut rows, mut gates) = (Vec::<Scratch<L>>::new(), Vec::new(), Vec::new());
        for (raw, fit) in self.records.iter().zip(fits) {
            let (sounding, place) =
                (constants::of(self.site, &raw.sounding, noise_biases), modes.place(&raw.sounding));
            let (mode, lag0_power) = (modes.at(place), &raw.lag0_power[..raw.sounding.gates as usize]);
            let (noise, has_xcf) = (sky_noise(&sounding, lag0_power), raw.sounding.xcf_flag != 0);
            let period = Period { sounding: &sounding, mode, lag0_power, noise, has_xcf, lag_stride: 1 };
            fit.sky_noise = narrow(noise);
            powers_db::<L>(lag0_power, noise, &mut fit.lag0_power_db);

            rows.resize(lag0_power.len(), NO_ROW);
            record::find_rows(raw, &mut rows);
            gates.clear();
            for (number, &row) in rows.iter().enumerate() {
                // A gate with no lag products has too few lags, unless nothing is being rejected.
                if period.is_candidate(number) && (row != NO_ROW || sounding.averages <= 0.0) {
                    let products = |all| row_of(all, row, mode.lags.len()).unwrap_or(&zeros);
                    gates.push(Gate { number, acf: products(&raw.acf), xcf: products(&raw.xcf) });
                }
            }
            let count = gates.len();
            if let Some(&last) = gates.last() {
                gates.resize(count.next_multiple_of(L::WIDTH), last);
            }
            if scratch.len() < mode.scratch_len() {
                scratch.resize(mode.scratch_len(), Scratch::default());
            }
            for (first, gates) in (0..).step_by(L::WIDTH).zip(gates.chunks_exact(L::WIDTH)) {
                period.fit::<L>(gates, &mut scratch[..], |lane, result| {
                    if first + lane < count {
                        record::add_gate(fit, gates[lane].number, &result);
                    }
                });
            }
        }
    }
}

#[inline(always)]
fn row_of(products: &[Complex32], row: u16, lags: usize) -> Option<&[[f32; 2]]> {
    bytemuck::cast_slice(products).get(usize::from(row) * lags..)?.get(..lags)
}

#[inline(always)]
fn powers_db<L: Lanes>(powers: &[f32], noise: f64, decibels: &mut Vec<f32>) {
    decibels.extend_from_slice(powers);
    decibels.extend([0.0; MAX_WIDTH]);
    for chunk in decibels[..powers.len().next_multiple_of(L::WIDTH)].chunks_exact_mut(L::WIDTH) {
        let result = lag0_power_db(L::from_fn(|lane| chunk[lane].into()), noise);
        for (lane, slot) in chunk.iter_mut().enumerate() {
            *slot = narrow(result.lane(lane));
        }
    }
    decibels.truncate(powers.len());
}
