//! The Bayesian estimate of a flow that has no divergence, from speeds along lines of sight, on any device.
//!
//! The flow's stream function is a Gaussian process, whose [`Covariance`] is given. A batch of problems is solved
//! in the space of the data, by Cholesky's method. All instruction sets give the same bits, and a GPU agrees
//! with them to within rounding.
//!
//! ```
//! use superdarn_algorithms::kriging::{Component, Covariance, Fits, Measurement, Place, Scale};
//! use superdarn_core::device::{Device, DeviceError};
//!
//! // One measurement, which is as uncertain as the flow is, gives half of its speed to the estimate.
//! let scale = Scale { variance: 5000.0, per_km2: 1e-5 };
//! let covariance = Covariance { flow: [scale; 2], radar: Scale::default() };
//! let component = Component { point_km: [0.0; 3], across: [1.0, 0.0, 0.0] };
//! let measurement = Measurement { component, station: 5, speed_m_s: 300.0, variance: 1e4 };
//! let mut fits = Fits::default();
//! fits.solve(covariance, &[&[measurement]], &Device::cpu())?;
//! let place = Place { point_km: [0.0; 3], across: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]] };
//! assert!((fits.estimates(0, &[place])?[0].means[0] - 150.0).abs() < 1e-9);
//! # Ok::<(), DeviceError>(())
//! ```

mod estimating;
mod factoring;
#[cfg(test)]
mod tests;

use superdarn_core::device::{Device, DeviceError, Mirrored};
pub use superdarn_kernels::kriging::{Component, Covariance, Estimate, Place, Scale};
use superdarn_kernels::kriging::{FIELDS, Layout, PADDING};

use self::estimating::{Estimating, Streams};
use self::factoring::Factoring;
use crate::strips;

type Result<T> = std::result::Result<T, DeviceError>;

/// One speed along a line of sight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measurement {
    /// What it measures.
    pub component: Component,
    /// Its radar, with whose other measurements it shares errors.
    pub station: i16,
    /// Its value.
    pub speed_m_s: f64,
    /// That of the noise that it has alone, in (m/s)². It is positive.
    pub variance: f64,
}

/// A batch of solved problems. It keeps its memory from one batch to the next.
#[derive(Debug)]
pub struct Fits {
    /// Where they were solved.
    device: Device,
    covariance: Covariance,
    layout: Layout,
    /// The number of measurements in each, less the padding.
    counts: Vec<usize>,
    measurements: Mirrored<f64>,
    factors: Mirrored<f64>,
    summaries: Mirrored<f64>,
}

/// What one fit says of each of its measurements. If their covariance cannot be factored, some values are not finite.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fit<'a> {
    /// Its standard deviation about its prediction from those before it.
    pub deviations_m_s: &'a [f64],
    /// Its speed less that prediction, in those deviations.
    pub surprises: &'a [f64],
    /// What the whole fit leaves of it, over the variance of its noise.
    pub weights: &'a [f64],
}

impl Default for Fits {
    fn default() -> Self {
        let (covariance, layout, counts, measurements, factors, summaries) = Default::default();
        Self { device: Device::cpu(), covariance, layout, counts, measurements, factors, summaries }
    }
}

impl Fits {
    /// Replaces these with the fits of some problems. If a GPU's memory is short, the CPU solves them.
    pub fn solve(
        &mut self,
        covariance: Covariance,
        problems: &[&[Measurement]],
        device: &Device,
    ) -> Result<()> {
        self.covariance = covariance;
        self.counts = problems.iter().map(|problem| problem.len()).collect();
        let longest = self.counts.iter().copied().fold(1, usize::max);
        self.layout = Layout { padded: longest.next_multiple_of(PADDING) as u64 };
        self.load(problems, device)?;
        match self.factor(device) {
            Err(error) if error.is_out_of_memory() => self.factor(&Device::cpu_with(device.isa())),
            outcome => outcome,
        }
    }

    /// The fit of the problem at `index`.
    pub fn get(&self, index: usize) -> Result<Fit<'_>> {
        let summary = &self.summaries.read()?[self.layout.summary(index)];
        let part = |number: usize| &summary[number * self.layout.columns()..][..self.counts[index]];
        Ok(Fit { deviations_m_s: part(0), surprises: part(1), weights: part(2) })
    }

    /// What one problem's measurements say of some places, which are solved together where the problem was.
    pub fn estimates(&self, problem: usize, places: &[Place]) -> Result<Vec<Estimate>> {
        let mut estimates = vec![Estimate::default(); places.len()];
        let kernel = Estimating { fits: self, problem, places, estimates: &mut estimates };
        match self.device.scope(|scope| scope.run(kernel)) {
            Err(error) if error.is_out_of_memory() => self.again_on_cpu()?.estimates(problem, places),
            outcome => outcome.map(|()| estimates),
        }
    }

    /// The stream function alone, in km m/s. It takes no solve, and so a small part of the time.
    pub fn streams(&self, problem: usize, places: &[Place]) -> Result<Vec<f64>> {
        self.device.isa().run(Streams { fits: self, problem, places })
    }

    fn factor(&mut self, device: &Device) -> Result<()> {
        let (layout, problems) = (self.layout, self.counts.len());
        let len = if device.is_gpu() { layout.factor(0).len() } else { strips::len(layout.columns()) };
        self.device = device.clone();
        self.factors.reset(device, problems * len);
        self.summaries.reset(device, layout.summary(problems).start);
        device.scope(|scope| {
            scope.run(Factoring(self))?;
            scope.download(&self.summaries)
        })
    }

    /// The CPU cannot use a GPU's factors, which lie differently.
    fn again_on_cpu(&self) -> Result<Self> {
        let mut fits = Self {
            covariance: self.covariance,
            layout: self.layout,
            counts: self.counts.clone(),
            measurements: self.measurements.read()?.to_vec().into(),
            ..Self::default()
        };
        fits.factor(&Device::cpu_with(self.device.isa()))?;
        Ok(fits)
    }

    fn load(&mut self, problems: &[&[Measurement]], device: &Device) -> Result<()> {
        let (layout, end) = (self.layout, problems.len());
        self.measurements.reset(device, layout.measurements(end).start);
        // It is of no flow and has no covariance with the others, so it changes nothing.
        let padding = Measurement { variance: 1.0, ..Measurement::default() };
        let all = self.measurements.overwrite()?;
        for (index, problem) in problems.iter().enumerate() {
            let values = &mut all[layout.measurements(index)];
            for row in 0..layout.columns() {
                for (number, field) in problem.get(row).unwrap_or(&padding).fields().into_iter().enumerate() {
                    values[number * layout.columns() + row] = field;
                }
            }
        }
        Ok(())
    }
}

impl Measurement {
    /// In the order in which [`Layout`] reads them.
    fn fields(&self) -> [f64; FIELDS] {
        let Component { point_km: [x, y, z], across: [a, b, c] } = self.component;
        let length = (a * a + b * b + c * c).sqrt();
        let per_length = if length > 0.0 { length.recip() } else { 0.0 };
        [x, y, z, a, b, c, per_length, self.station.into(), self.variance, self.speed_m_s]
    }
}
