//! From ACFs to spectra, in batches.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;
use std::{array, fmt};

use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftPlanner};
use superdarn_core::device::{Arg, Device, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_core::records::Complex32;
use superdarn_core::{Error, Result};
use superdarn_kernels::PTX;
use superdarn_kernels::lanes::{Lanes, Task};
use superdarn_kernels::signal::LagFactors;

use super::Taper;

/// The bins that the CPU prepares and transforms at once, which stay in its first cache.
const CPU_BINS: usize = 4096;
/// One warp, which has a butterfly for each thread at the usual size.
const GPU_THREADS: u32 = 32;

/// The Fourier transform of ACFs with evenly spaced lags.
///
/// The CPU uses rustfft and a GPU its own FFT, both in `f32`. They differ by less than a millionth of the
/// power at lag zero in any bin, as do CPUs with different instruction sets.
///
/// ```
/// use superdarn_algorithms::signal::{Taper, Transform};
/// use superdarn_core::{device::Device, records::Complex32};
///
/// // A quarter of a turn for each lag.
/// let acf = [0.0, 1.0, 2.0, 3.0].map(|lag| Complex32::cis(lag * std::f32::consts::FRAC_PI_2));
/// let spectrum = Transform::new(4, 16, Taper::Hann)?.spectra(&acf, &Device::cpu())?;
/// assert!(spectrum.iter().all(|&power| power <= spectrum[8 + 4]));
/// # Ok::<(), superdarn_core::Error>(())
/// ```
pub struct Transform {
    factors: Mirrored<LagFactors>,
    turns: Mirrored<[f32; 2]>,
    fft: Arc<dyn Fft<f32>>,
}

impl Transform {
    /// The most bins that a spectrum can have.
    pub const MAX_POINTS: usize = 4096;

    /// For ACFs of lags 0 to `lags - 1`, and spectra of `points` bins.
    ///
    /// # Errors
    /// There are no lags, or `points` is not a power of two from 16 to 4096 and at least twice `lags`.
    pub fn new(lags: usize, points: usize, taper: Taper) -> Result<Self> {
        if !points.is_power_of_two() || !(16..=Self::MAX_POINTS).contains(&points) {
            let most = Self::MAX_POINTS;
            return Err(Error::invalid(format!(
                "expected a power of two from 16 to {most} points in a spectrum, found {points}"
            )));
        }
        let len = points / 2;
        if !(1..=len).contains(&lags) {
            return Err(Error::invalid(format!(
                "expected 1 to {len} lags for {points} points, found {lags}"
            )));
        }
        let single = |value: Complex64| [value.re as f32, value.im as f32];
        let factors = (0..lags).map(|lag| {
            // Lag zero enters twice. The alternating sign moves zero frequency to the middle.
            let share = if lag == 0 { 0.5 } else { 1.0 - 2.0 * (lag % 2) as f64 };
            let (weight, angle) =
                (share * taper.weight(lag, lags) / points as f64, PI * lag as f64 / len as f64);
            let factor = |angle| single((1.0 + Complex64::I * Complex64::cis(angle)) * weight);
            LagFactors { positive: factor(-angle), negative: factor(angle) }
        });
        let turns = (0..len / 2).map(|step| single(Complex64::cis(-TAU * step as f64 / len as f64)));
        Ok(Self {
            factors: Vec::from_iter(factors).into(),
            turns: Vec::from_iter(turns).into(),
            fft: FftPlanner::new().plan_fft_forward(len),
        })
    }

    /// The number of bins in a spectrum.
    pub fn points(&self) -> usize {
        2 * self.fft.len()
    }

    /// The spectrum of each ACF in turn. Bin `n` is at `n / points - 1/2` turns a lag, and a spectrum's
    /// bins add up to the real part of its lag zero.
    ///
    /// # Errors
    /// `acfs` is not a whole number of ACFs, or the GPU fails.
    pub fn spectra(&self, acfs: &[Complex32], device: &Device) -> Result<Vec<f32>> {
        let (lags, found) = (self.factors.len(), acfs.len());
        if !found.is_multiple_of(lags) {
            return Err(Error::invalid(format!("expected ACFs of {lags} lags, found {found} values in all")));
        }
        let (acfs, mut power) =
            (bytemuck::cast_slice(acfs), Vec::with_capacity(found / lags * self.points()));
        device.scope(|scope| scope.run(Spectra { transform: self, acfs, power: &mut power }))?;
        Ok(power)
    }
}

impl fmt::Debug for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transform")
            .field("lags", &self.factors.len())
            .field("points", &self.points())
            .finish()
    }
}

struct Spectra<'a> {
    transform: &'a Transform,
    acfs: &'a [[f32; 2]],
    power: &'a mut Vec<f32>,
}

impl Kernel for Spectra<'_> {
    const NAME: &'static str = "spectra";

    /// rustfft chooses its own instruction set.
    fn cpu(self, isa: Isa) -> Result<(), DeviceError> {
        let (factors, fft, points) =
            (self.transform.factors.read()?, &self.transform.fft, self.transform.points());
        let mut scratch = vec![Complex32::ZERO; fft.get_inplace_scratch_len()];
        for acfs in self.acfs.chunks(CPU_BINS / points * factors.len()) {
            let first = self.power.len();
            self.power.resize(first + acfs.len() / factors.len() * points, 0.0);
            let values: &mut [[f32; 2]] = bytemuck::cast_slice_mut(&mut self.power[first..]);
            isa.run(Fold { acfs, factors, len: fft.len(), inputs: values });
            fft.process_with_scratch(bytemuck::cast_slice_mut(values), &mut scratch);
        }
        Ok(())
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
        let (Transform { factors, turns, .. }, points) = (self.transform, self.transform.points());
        let (count, acfs) = (self.acfs.len() / factors.len(), Mirrored::from(self.acfs.to_vec()));
        let mut pairs = Mirrored::<[f32; 2]>::new(launcher.device(), count * points / 2);
        let shape = Shape::blocks(count, GPU_THREADS).with_shared_bytes(points * size_of::<f32>());
        let arguments = [Arg::read(factors), Arg::read(turns), Arg::read(&acfs), Arg::overwrite(&mut pairs)];
        // SAFETY: these are the entry point's parameters, with a block and its memory for each ACF.
        unsafe { launcher.launch(Entry::new(PTX, "spectra"), shape, arguments)? };
        self.power.extend_from_slice(pairs.read()?.as_flattened());
        Ok(())
    }
}

/// Puts ACFs into the inputs of their FFTs, which start as zeros.
struct Fold<'a> {
    acfs: &'a [[f32; 2]],
    factors: &'a [LagFactors],
    len: usize,
    inputs: &'a mut [[f32; 2]],
}

impl Task for Fold<'_> {
    type Output = ();

    /// The compiler makes vectors of the runs, and keeps a run's factors in registers.
    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        const RUN: usize = 4;
        let (lags, rest) = (self.factors.len(), (self.factors.len() - 1) % RUN);
        for first in 0..=rest {
            self.lags::<2>(first);
        }
        for first in (rest + 1..lags).step_by(RUN) {
            self.lags::<{ 2 * RUN }>(first);
        }
    }
}

impl Fold<'_> {
    /// Adds the terms of some lags, which have `N` real numbers between them.
    #[inline(always)]
    fn lags<const N: usize>(&mut self, first: usize) {
        // What a real part of one adds to each number, and what an imaginary part does.
        let (factors, units) = (&self.factors[first..first + N / 2], [[1.0, 0.0], [0.0, 1.0]]);
        let ahead: [[f32; N]; 2] = units.map(|unit| array::from_fn(|at| factors[at / 2].ahead(unit)[at % 2]));
        let behind: [[f32; N]; 2] =
            units.map(|unit| array::from_fn(|at| factors[(N - 1 - at) / 2].behind(unit)[at % 2]));
        let mirror = (self.len - (first + N / 2 - 1)) % self.len;
        for (acf, input) in
            self.acfs.chunks_exact(self.factors.len()).zip(self.inputs.chunks_exact_mut(self.len))
        {
            let mut parts = [0.0; N];
            parts.copy_from_slice(&acf.as_flattened()[2 * first..][..N]);
            let values = &mut input.as_flattened_mut()[2 * first..][..N];
            for at in 0..N {
                values[at] += parts[at & !1] * ahead[0][at] + parts[at | 1] * ahead[1][at];
            }
            let values = &mut input.as_flattened_mut()[2 * mirror..][..N];
            for at in 0..N {
                values[at] +=
                    parts[(N - 1 - at) & !1] * behind[0][at] + parts[(N - 1 - at) | 1] * behind[1][at];
            }
        }
    }
}
