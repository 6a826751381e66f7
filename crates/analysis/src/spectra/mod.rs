//! Doppler spectra of the gates of rawacf records.

mod batch;
mod tables;

use std::iter;

use superdarn_algorithms::signal::Transform;
use superdarn_core::Result;
use superdarn_core::device::Device;
use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::Pool;
use superdarn_core::records::{Rawacf, Sounding};
use superdarn_processing::Context;

use self::batch::Workspace;
use crate::{Peak, SpectralMoments, Taper};

/// The records in a batch for a CPU thread.
const CPU_BATCH: usize = 16;
/// The same for a GPU, at the default number of points.
const GPU_BATCH: usize = 512;

/// Which spectra to make, and how.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpectrumOptions {
    /// The lag window.
    pub taper: Taper,
    /// The number of bins: a power of two from 16 to 4096. A record whose lags need more has more.
    pub points: usize,
    /// The least signal-to-noise ratio of a gate that gets a spectrum.
    pub min_power_db: f64,
    /// Whether missing and bad lags are interpolated. If not they are zero, which raises the side lobes.
    pub interpolate: bool,
    /// The only beam whose records are taken.
    pub beam: Option<i16>,
    /// The only gate.
    pub gate: Option<i16>,
    /// The only channel, by its number in the records.
    pub channel: Option<i16>,
}

impl Default for SpectrumOptions {
    fn default() -> Self {
        let (taper, [beam, gate, channel]) = Default::default();
        Self { taper, points: 128, min_power_db: 3.0, interpolate: true, beam, gate, channel }
    }
}

/// The spectra of one record.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spectra {
    /// The radar's settings.
    pub sounding: Sounding,
    /// The middle of each bin, rising. A velocity is positive towards the radar.
    pub velocities_m_s: Vec<f64>,
    /// The gates that are strong enough.
    pub gates: Vec<GateSpectrum>,
}

/// The spectrum of one gate.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GateSpectrum {
    /// The gate's number.
    pub gate: i16,
    /// The number of different lags that could be used, with lag zero.
    pub lags: usize,
    /// The signal-to-noise ratio at lag zero, or -50 dB if there is only noise, as in a fit's `pwr0`.
    pub power_db: f64,
    /// The power in each bin, as a multiple of all the noise. Side lobes can be negative.
    pub power: Vec<f32>,
    /// Its moments, in m/s. With fewer than three lags they are NaN, and there are no peaks.
    pub moments: SpectralMoments,
    /// Its peaks, highest first, at velocities in m/s.
    pub peaks: Vec<Peak>,
}

/// The Doppler spectra of each record.
///
/// A lag is left out if the pulse sequence lacks it, it was sampled during a pulse, it is not finite, or
/// echoes from other ranges swamp it. A record that cannot be used gives an error in its place, and the
/// others go on.
pub fn spectra<'a>(
    records: impl IntoIterator<Item = Result<Rawacf>> + 'a,
    options: &SpectrumOptions,
    context: &Context,
) -> Box<dyn Iterator<Item = Result<Spectra>> + 'a> {
    if let Err(error) = Transform::new(1, options.points, options.taper) {
        return Box::new(iter::once(Err(error)));
    }
    let SpectrumOptions { beam, channel, points, .. } = *options;
    let is_wanted = move |Rawacf { sounding, .. }: &Rawacf| {
        beam.is_none_or(|beam| beam == sounding.beam)
            && channel.is_none_or(|channel| channel == sounding.channel)
    };
    let mut records =
        (1..).zip(records).filter(move |(_, record)| record.as_ref().map_or(true, is_wanted)).fuse();
    let has_gpu = context.devices().iter().any(Device::is_gpu);
    let len = if has_gpu { GPU_BATCH * 128 / points.max(128) } else { CPU_BATCH };
    let batches =
        iter::from_fn(move || Some(Vec::from_iter(records.by_ref().take(len))).filter(|it| !it.is_empty()));
    let (options, context, workspaces) = (options.clone(), context.clone(), Pool::<Workspace>::default());
    let results = ordered_map(batches.enumerate(), move |(turn, batch): (usize, Vec<_>)| {
        let device = &context.devices()[turn % context.devices().len()];
        workspaces.take().spectra(batch, &options, device, &context).unwrap_or_else(|error| vec![Err(error)])
    });
    Box::new(results.flatten())
}
