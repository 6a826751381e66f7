//! From a batch of records to their spectra: even lags, one transform, and each spectrum's shape.

use std::collections::btree_map::{BTreeMap, Entry};
use std::f64::consts::TAU;

use superdarn_algorithms::signal::{Transform, bridge_lags, peaks};
use superdarn_core::device::Device;
use superdarn_core::records::{Complex32, Rawacf};
use superdarn_core::{Error, Result};
use superdarn_processing::{Context, LagScreen};

use super::{GateSpectrum, Spectra, SpectrumOptions};
use crate::SpectralMoments;

/// With fewer lags, a spectrum's shape is only its window's.
const MIN_LAGS: usize = 3;
const NO_SIGNAL_DB: f64 = -50.0;

/// What one thread keeps from batch to batch.
#[derive(Default)]
pub struct Workspace {
    screen: LagScreen,
    /// By the number of lags.
    transforms: BTreeMap<usize, Transform>,
}

/// A record's spectra, still without their powers and shapes, and the ACFs that these will come from.
struct Prepared {
    spectra: Spectra,
    lags: usize,
    acfs: Vec<Complex32>,
}

impl Workspace {
    /// The records come with their numbers. Only a device's failure is that of the whole batch.
    pub fn spectra(
        &mut self,
        batch: Vec<(u64, Result<Rawacf>)>,
        options: &SpectrumOptions,
        device: &Device,
        context: &Context,
    ) -> Result<Vec<Result<Spectra>>> {
        let mut prepared = Vec::from_iter(batch.into_iter().map(|(number, record)| {
            self.prepare(record?, options, context).map_err(|error| error.at_record(number))
        }));
        let mut sound: Vec<&mut Prepared> = prepared.iter_mut().flatten().collect();
        sound.sort_by_key(|record| record.lags);
        for group in sound.chunk_by_mut(|a, b| a.lags == b.lags) {
            let (lags, points) = (group[0].lags, group[0].spectra.velocities_m_s.len());
            let transform = match self.transforms.entry(lags) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Transform::new(lags, points, options.taper)?),
            };
            let acfs = Vec::from_iter(group.iter().map(|record| &record.acfs[..])).concat();
            let power = transform.spectra(&acfs, device)?;
            let mut rows = power.chunks(points);
            for Spectra { velocities_m_s, gates, .. } in group.iter_mut().map(|record| &mut record.spectra) {
                let spacing_m_s = velocities_m_s[points / 2 + 1];
                for (gate, power) in gates.iter_mut().zip(&mut rows) {
                    let shaped = if gate.lags < MIN_LAGS { &[] } else { power };
                    (gate.moments, gate.peaks) =
                        (SpectralMoments::of(shaped, spacing_m_s), peaks(shaped, spacing_m_s));
                    gate.power = power.to_vec();
                }
            }
        }
        Ok(prepared.into_iter().map(|record| Ok(record?.spectra)).collect())
    }

    fn prepare(&mut self, record: Rawacf, options: &SpectrumOptions, context: &Context) -> Result<Prepared> {
        let sounding = &record.sounding;
        for (field, found) in [("tfreq", sounding.frequency_khz), ("mpinc", sounding.lag_unit_us)] {
            if found <= 0 {
                return Err(Error::field(field, format!("expected a positive number, found {found}")));
            }
        }
        let screened = self.screen.screen(&record, context)?;
        let lags = 1 + screened.lags().iter().map(|lag| lag.units.abs() as usize).max().unwrap_or(0);
        let points = options.points.max((2 * lags).next_power_of_two());
        if points > Transform::MAX_POINTS {
            let (most, found) = (Transform::MAX_POINTS / 2 - 1, lags - 1);
            return Err(Error::field("ltab", format!("expected lags of up to {most} units, found {found}")));
        }

        let (mut gates, mut acfs, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        for (&gate, products) in record.gates.iter().zip(record.acf.chunks(screened.lags().len().max(1))) {
            let (power, noise) = (record.lag0_power[gate as usize], screened.noise as f32);
            let ratio = f64::from(power) / screened.noise;
            let power_db = if ratio > 1.0 { 10.0 * (ratio - 1.0).log10() } else { NO_SIGNAL_DB };
            let is_wanted =
                options.gate.is_none_or(|wanted| wanted == gate) && power_db >= options.min_power_db;
            if !(is_wanted && gate < sounding.gates && ratio.is_finite() && ratio > 0.0) {
                continue;
            }
            // Some sequences measure a lag several times, or backwards.
            sums.clear();
            sums.resize(lags, (Complex32::ZERO, 0.0_f32));
            sums[0] = (power.into(), 1.0);
            for (index, (lag, product)) in screened.lags().iter().zip(products).enumerate() {
                if lag.units != 0.0 && product.is_finite() && screened.is_usable(gate as usize, index) {
                    let (sum, count) = &mut sums[lag.units.abs() as usize];
                    *sum += if lag.units * screened.velocity_scale < 0.0 { product.conj() } else { *product };
                    *count += 1.0;
                }
            }
            let missing = if options.interpolate { f32::NAN.into() } else { Complex32::ZERO };
            let first = acfs.len();
            acfs.extend(
                sums.iter().map(|&(sum, count)| if count > 0.0 { sum / (count * noise) } else { missing }),
            );
            bridge_lags(&mut acfs[first..]);
            let lags = sums.iter().filter(|(_, count)| *count > 0.0).count();
            gates.push(GateSpectrum { gate, lags, power_db, ..GateSpectrum::default() });
        }

        let lag_unit_s = f64::from(sounding.lag_unit_us) * 1e-6;
        let spacing_m_s = screened.velocity_scale.abs() * TAU / (points as f64 * lag_unit_s);
        let velocities_m_s =
            (0..points).map(|bin| (bin as f64 - (points / 2) as f64) * spacing_m_s).collect();
        Ok(Prepared { spectra: Spectra { sounding: record.sounding, velocities_m_s, gates }, lags, acfs })
    }
}
