//! The gates of some records as the kernel takes them: their usable lags, noise and self-clutter.

use std::f64::consts::TAU;

use superdarn_core::records::{Complex32, Rawacf};
use superdarn_kernels::Span;
use superdarn_kernels::fitting::quiet_power;
use superdarn_kernels::lmfit2::{Gate, Sample};

use super::LIGHT_M_S;
use super::sequence::{Sequence, lag_span};
use crate::fitting::products::find_rows;

#[derive(Default)]
pub struct Batch {
    pub gates: Vec<Gate>,
    pub samples: Vec<Sample>,
    /// Each gate's number in its record.
    pub numbers: Vec<usize>,
    /// Each record's noise power, and its place among the gates.
    pub records: Vec<(f64, Span)>,
}

/// A gate that has something to fit.
struct Candidate<'a> {
    number: usize,
    acf: &'a [Complex32],
    /// The lags for whose two samples the receiver was listening.
    heard: Vec<usize>,
    /// Those of them whose products are not zero.
    usable: Vec<usize>,
}

impl Batch {
    pub fn new(records: &[Rawacf], as_rst: bool) -> Self {
        let mut batch = Self::default();
        records.iter().for_each(|record| batch.add(record, as_rst));
        batch
    }

    fn add(&mut self, record: &Rawacf, as_rst: bool) {
        let (sounding, noise) = (&record.sounding, sky_noise(record, as_rst));
        let (sequence, mut powers) = (Sequence::new(sounding, as_rst), vec![0.0; sounding.gates as usize]);
        let mut candidates = candidates(record, &sequence);
        // RST quirk (`Estimate_Self_Clutter`): a gate's power is that of its first usable lag, which
        // is not lag zero where that is blanked.
        for Candidate { number, acf, usable, .. } in &candidates {
            let (real, imaginary) = (f64::from(acf[usable[0]].re), f64::from(acf[usable[0]].im));
            powers[*number] = (real * real + imaginary * imaginary).sqrt();
        }

        // One lag gives no velocity.
        candidates.retain(|candidate| as_rst || candidate.usable.len() > 1 && sounding.frequency_khz > 0);

        let wavelength_m = LIGHT_M_S / (f64::from(sounding.frequency_khz) * 1000.0);
        let lag_unit_s = f64::from(sounding.lag_unit_us) * 1e-6;
        let (first_lag, last_lag) = lag_span(sounding);
        self.records.push((noise, Span::new(self.gates.len(), candidates.len())));
        for Candidate { number, acf, heard, usable } in candidates {
            self.numbers.push(number);
            self.gates.push(Gate {
                samples: Span::new(self.samples.len(), usable.len()),
                first_lag,
                terms: (last_lag.abs_diff(first_lag) + 1).next_multiple_of(2),
                power: powers[number],
                noise,
                averages: sounding.averages.into(),
                rate_s_m: TAU * lag_unit_s / wavelength_m,
                top_speed_m_s: wavelength_m / (8.0 * lag_unit_s),
            });
            self.samples.extend(usable.iter().enumerate().map(|(place, &lag)| {
                // RST fault (`Estimate_First_Order_Error`): clutter is dealt out by place in the list of
                // lags heard, so after a product of zero each lag gets another's, and the last the last's.
                let dealt = heard[if place + 1 == usable.len() { heard.len() - 1 } else { place }];
                let cluttered = if as_rst { dealt } else { lag };
                let (clutter, product) = (sequence.clutter(number, cluttered, &powers), acf[lag]);
                Sample { product: [product.re, product.im], clutter, lag: sequence.units(lag) }
            }));
        }
    }
}

fn candidates<'a>(record: &'a Rawacf, sequence: &Sequence) -> Vec<Candidate<'a>> {
    let (mut rows, lags) = (vec![0; record.sounding.gates as usize], record.sounding.lags as usize);
    find_rows(record, &mut rows);
    let candidate = |(number, row): (usize, u16)| {
        let acf = record.acf.get(usize::from(row) * lags..)?.get(..lags)?;
        let mut heard = Vec::from_iter(0..lags);
        heard.retain(|&lag| sequence.is_heard(number, lag));
        let mut usable = heard.clone();
        usable.retain(|&lag| acf[lag] != Complex32::ZERO);
        (!usable.is_empty()).then_some(Candidate { number, acf, heard, usable })
    };
    rows.into_iter()
        .enumerate()
        .filter(|&(number, _)| record.lag0_power[number] != 0.0)
        .filter_map(candidate)
        .collect()
}

/// The mean of the weakest gates. As in FITACF 3, the search noise stands in for a mean below one.
fn sky_noise(record: &Rawacf, as_rst: bool) -> f64 {
    let powers = record.lag0_power[..record.sounding.gates as usize].iter().map(|&power| power.into());
    let mean = quiet_power(&powers.collect::<Vec<_>>());
    match record.sounding.search_noise {
        // RST fault (`ACF_cutoff_pwr`): it is cut to a whole number, and a zero makes every power infinite.
        search if mean < 1.0 && as_rst => (search as i32).into(),
        search if mean < 1.0 && search > 0.0 => search.into(),
        _ => mean,
    }
}
