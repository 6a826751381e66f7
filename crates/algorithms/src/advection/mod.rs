//! Carrying a tracer with a flow, across a square of cells with walls around it.
//!
//! The scheme is upwind and finite-volume, with limited slopes and Heun's two stages, which make it second
//! order where the tracer is smooth. It conserves the total to rounding and makes no value negative.
//! Every device gives the same bits.
//!
//! ```
//! use superdarn_algorithms::advection::Tracer;
//! use superdarn_core::device::Device;
//!
//! // Four cells, and a flow around the corner that they share.
//! let mut tracer = Tracer::new(2, &[1.0; 4], &[1.0, 0.0, 0.0, 0.0])?;
//! tracer.set_flow(&[0.0, 0.0, 0.0, 0.0, 0.1, 0.0, 0.0, 0.0, 0.0])?;
//! tracer.advance(2.0, &Device::cpu())?;
//! let values = tracer.values()?;
//! assert!(values[1] > values[2] && (values.iter().sum::<f64>() - 1.0).abs() < 1e-15);
//! # Ok::<(), superdarn_core::Error>(())
//! ```

#[cfg(test)]
mod tests;

use superdarn_core::device::{Arg, Device, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_core::{Error, Result};
use superdarn_kernels::PTX;
use superdarn_kernels::advection::{Flow, MARGIN, Stage};
use superdarn_kernels::lanes::{Lanes, Task};

/// The most of a cell's volume that leaves it in a step. What leaves is at most twice as rich as the cell,
/// so below a half no cell is emptied.
const MAX_COURANT: f64 = 0.45;
const MAX_STEPS: f64 = 1e6;

/// The amount of something for each unit of volume, in each cell. Arrays go row by row.
#[derive(Debug)]
pub struct Tracer {
    side: usize,
    values: Mirrored<f64>,
    predicted: Mirrored<f64>,
    flow: Fluxes,
    /// The largest share of a cell that leaves it in a second.
    fastest_hz: f64,
}

/// The arrays of a [`Flow`].
#[derive(Debug)]
struct Fluxes {
    along: Mirrored<f64>,
    across: Mirrored<f64>,
    per_volume: Mirrored<f64>,
}

impl Tracer {
    /// A square of `side` by `side` cells at rest, with these volumes and values.
    ///
    /// # Errors
    /// The lengths are not the square's, a volume is not positive, or a value is negative or not finite.
    pub fn new(side: usize, volumes: &[f64], values: &[f64]) -> Result<Self> {
        let cells = side.saturating_mul(side);
        check("positive volumes", volumes, cells, |volume| volume > 0.0)?;
        check("values of zero or more", values, cells, |value| value >= 0.0)?;
        let padded = |value: &dyn Fn(usize) -> f64| {
            let mut all = vec![0.0; (side + 2 * MARGIN).pow(2)];
            places(side).enumerate().for_each(|(cell, place)| all[place] = value(cell));
            Mirrored::from(all)
        };
        let [along, across, predicted] = [(); 3].map(|()| padded(&|_| 0.0));
        let flow = Fluxes { along, across, per_volume: padded(&|cell| volumes[cell].recip()) };
        Ok(Self { side, values: padded(&|cell| values[cell]), predicted, flow, fastest_hz: 0.0 })
    }

    /// Sets the flow, from its stream function at the cells' corners.
    ///
    /// The volume that crosses a face in a second is the difference between its ends, so each cell gains
    /// as much as it loses. With the first row at the bottom, the flow has higher values on its left.
    /// Nothing crosses the walls, so the stream function should be constant along them.
    ///
    /// # Errors
    /// There is not a finite number for each corner.
    pub fn set_flow(&mut self, stream: &[f64]) -> Result<()> {
        let (side, corners, columns) = (self.side, self.side + 1, self.side + 2 * MARGIN);
        check("finite values of the stream function", stream, corners * corners, |_| true)?;
        let Fluxes { along, across, per_volume } = &mut self.flow;
        let (along, across, per_volume) = (along.update()?, across.update()?, per_volume.read()?);
        for (cell, place) in places(side).enumerate() {
            let (row, column) = (cell / side, cell % side);
            let corner = row * corners + column;
            along[place] = if column > 0 { stream[corner + corners] - stream[corner] } else { 0.0 };
            across[place] = if row > 0 { stream[corner] - stream[corner + 1] } else { 0.0 };
        }
        let leaving_hz = |place: usize| {
            let outflows = [-along[place], along[place + 1], -across[place], across[place + columns]];
            outflows.iter().map(|outflow| outflow.max(0.0)).sum::<f64>() * per_volume[place]
        };
        self.fastest_hz = places(side).map(leaving_hz).fold(0.0, f64::max);
        Ok(())
    }

    /// Lets the flow run, in the fewest equal steps that are stable, and returns their number.
    ///
    /// # Errors
    /// The time is negative or needs over a million steps, or the GPU fails.
    pub fn advance(&mut self, time_s: f64, device: &Device) -> Result<usize> {
        let steps = (time_s * self.fastest_hz / MAX_COURANT).ceil();
        if !(time_s >= 0.0 && steps <= MAX_STEPS) {
            return Err(Error::invalid(format!(
                "expected a time of 0 to {MAX_STEPS} steps, found {time_s} s, which this flow takes in {steps}"
            )));
        }
        let Self { side, values, predicted, flow, .. } = self;
        let stage = |kept| Stage { columns: (*side + 2 * MARGIN) as u64, step_s: time_s / steps, kept };
        device.scope(|scope| {
            (0..steps as usize).try_for_each(|_| {
                scope.run(Advect { stage: stage(0.0), flow, source: values, target: predicted })?;
                scope.run(Advect { stage: stage(0.5), flow, source: predicted, target: values })
            })
        })?;
        Ok(steps as usize)
    }

    /// The values now.
    pub fn values(&self) -> Result<Vec<f64>> {
        let values = self.values.read()?;
        Ok(places(self.side).map(|place| values[place]).collect())
    }
}

/// Where each cell is, in arrays that have margins.
fn places(side: usize) -> impl Iterator<Item = usize> {
    let first = move |row| (row + MARGIN) * (side + 2 * MARGIN) + MARGIN;
    (0..side).flat_map(move |row| first(row)..first(row) + side)
}

fn check(what: &str, numbers: &[f64], len: usize, is_allowed: fn(f64) -> bool) -> Result<()> {
    let found = match numbers.iter().find(|&&number| !(number.is_finite() && is_allowed(number))) {
        Some(number) => format!("{number} among them"),
        None if numbers.len() != len => numbers.len().to_string(),
        None => return Ok(()),
    };
    Err(Error::invalid(format!("expected {len} {what}, found {found}")))
}

struct Advect<'a> {
    stage: Stage,
    flow: &'a Fluxes,
    source: &'a Mirrored<f64>,
    target: &'a mut Mirrored<f64>,
}

impl Kernel for Advect<'_> {
    const NAME: &'static str = "advect";

    fn cpu(self, isa: Isa) -> Result<(), DeviceError> {
        isa.run(self)
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
        let shape = Shape::items(self.stage.cells(self.source.len()).len());
        let arguments = [
            Arg::value(&self.stage),
            Arg::read(&self.flow.along),
            Arg::read(&self.flow.across),
            Arg::read(&self.flow.per_volume),
            Arg::read(self.source),
            Arg::update(self.target),
        ];
        // SAFETY: these are the entry point's parameters, and it checks its indices.
        unsafe { launcher.launch(Entry::new(PTX, "advect"), shape, arguments) }
    }
}

impl Task for Advect<'_> {
    type Output = Result<(), DeviceError>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let Fluxes { along, across, per_volume } = self.flow;
        let flow = Flow { along: along.read()?, across: across.read()?, per_volume: per_volume.read()? };
        let (stage, source, target) = (self.stage, self.source.read()?, self.target.update()?);
        let cells = stage.cells(source.len());
        let rest = cells.end - cells.len() % L::WIDTH;
        for cell in (cells.start..rest).step_by(L::WIDTH) {
            stage.advance(&flow, source, cell, L::load(target, cell)).store(target, cell);
        }
        for (cell, value) in (rest..).zip(&mut target[rest..cells.end]) {
            *value = stage.advance(&flow, source, cell, *value);
        }
        Ok(())
    }
}
