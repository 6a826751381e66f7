//! Lomb and Scargle's periodogram.

use std::f64::consts::TAU;

use superdarn_core::device::{Arg, Device, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_core::{Error, Result};
use superdarn_kernels::PTX;
use superdarn_kernels::lanes::{Lanes, Task};
use superdarn_kernels::signal::sinusoid;

use crate::statistics::Moments;

/// A sinusoid and a constant fit any three samples.
const MIN_SAMPLES: usize = 4;

/// The sinusoid of one frequency that best fits some samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sinusoid {
    /// The share of the samples' variance that it explains, from 0 to 1.
    pub power: f64,
    /// Its amplitude, in the samples' unit.
    pub amplitude: f64,
}

/// The periodogram of samples at any times, with a mean that is fitted afresh at each frequency.
///
/// This is SciPy's `lombscargle` with `floating_mean=True` and `normalize=True`. Every device gives the
/// same bits.
///
/// ```
/// use superdarn_algorithms::signal::lomb_scargle;
/// use superdarn_core::device::Device;
///
/// let times_s = [0.0, 60.0, 180.0, 240.0, 420.0, 480.0];
/// let values = times_s.map(|time_s| 100.0 + 30.0 * f64::sin(std::f64::consts::TAU * time_s / 300.0));
/// let fits = lomb_scargle(&times_s, &values, &[1.0 / 300.0], &Device::cpu())?;
/// assert!((fits[0].amplitude - 30.0).abs() < 1e-9 && (fits[0].power - 1.0).abs() < 1e-9);
/// # Ok::<(), superdarn_core::Error>(())
/// ```
///
/// # Errors
/// There are fewer than four samples, the lengths differ, a number is not finite, or the GPU fails.
pub fn lomb_scargle(
    times_s: &[f64],
    values: &[f64],
    frequencies_hz: &[f64],
    device: &Device,
) -> Result<Vec<Sinusoid>> {
    if times_s.len() != values.len() || values.len() < MIN_SAMPLES {
        let (times, values) = (times_s.len(), values.len());
        return Err(Error::invalid(format!(
            "expected {MIN_SAMPLES} or more samples for a periodogram, found {times} times and {values} values"
        )));
    }
    if let Some(found) = times_s.iter().chain(values).chain(frequencies_hz).find(|number| !number.is_finite())
    {
        return Err(Error::invalid(format!("expected finite numbers for a periodogram, found {found}")));
    }
    // Times from the middle keep the phases small, and so exact.
    let (middle_s, moments) = (times_s[times_s.len() / 2], Moments::from_iter(values.iter().copied()));
    let samples =
        times_s.iter().zip(values).map(|(time_s, value)| [time_s - middle_s, value - moments.mean()]);
    let samples = Mirrored::from(Vec::from_iter(samples));
    let frequencies_rad_s = Mirrored::from(Vec::from_iter(frequencies_hz.iter().map(|hz| TAU * hz)));
    let mut fits = Mirrored::new(device, frequencies_hz.len());
    let kernel = Periodogram { samples: &samples, frequencies_rad_s: &frequencies_rad_s, fits: &mut fits };
    device.scope(|scope| scope.run(kernel))?;

    let variance = moments.variance() * (1.0 - 1.0 / values.len() as f64);
    let share = |explained: f64| if variance > 0.0 { (explained / variance).clamp(0.0, 1.0) } else { 0.0 };
    Ok(fits
        .read()?
        .iter()
        .map(|&[explained, amplitude]| Sinusoid { power: share(explained), amplitude })
        .collect())
}

struct Periodogram<'a> {
    samples: &'a Mirrored<[f64; 2]>,
    frequencies_rad_s: &'a Mirrored<f64>,
    fits: &'a mut Mirrored<[f64; 2]>,
}

impl Kernel for Periodogram<'_> {
    const NAME: &'static str = "periodogram";

    fn cpu(self, isa: Isa) -> Result<(), DeviceError> {
        isa.run(self)
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
        let shape = Shape::items(self.fits.len());
        let arguments =
            [Arg::read(self.samples), Arg::read(self.frequencies_rad_s), Arg::overwrite(self.fits)];
        // SAFETY: these are the entry point's parameters, and it checks its indices.
        unsafe { launcher.launch(Entry::new(PTX, "periodogram"), shape, arguments) }
    }
}

impl Task for Periodogram<'_> {
    type Output = Result<(), DeviceError>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let (samples, frequencies, fits) =
            (self.samples.read()?, self.frequencies_rad_s.read()?, self.fits.overwrite()?);
        for (frequencies, fits) in frequencies.chunks(L::WIDTH).zip(fits.chunks_mut(L::WIDTH)) {
            let [explained, amplitude] =
                sinusoid(samples, L::from_fn(|lane| frequencies[lane.min(frequencies.len() - 1)]));
            for (lane, fit) in fits.iter_mut().enumerate() {
                *fit = [explained.lane(lane), amplitude.lane(lane)];
            }
        }
        Ok(())
    }
}
