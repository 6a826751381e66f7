//! The kernel that factors a batch's covariances, and solves for its speeds.

use superdarn_core::device::{Arg, Entry, Isa, Kernel, Launcher, Shape};
use superdarn_kernels::PTX;
use superdarn_kernels::kriging::{Covariance, Layout, PANEL};
use superdarn_kernels::lanes::{Lanes, Task};

use super::{Fits, Result};
use crate::strips::{self, Strips, VECTORS};

/// The threads of a block that takes a column, or a problem's weights.
const BLOCK_THREADS: u32 = 128;

/// Fills in the factors and the summaries of fits whose measurements are loaded.
pub struct Factoring<'a>(pub &'a mut Fits);

impl Kernel for Factoring<'_> {
    const NAME: &'static str = "kriging_factors";

    fn cpu(self, isa: Isa) -> Result<()> {
        isa.run(self)
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<()> {
        let Fits { covariance, layout, counts, measurements, factors, summaries, .. } = self.0;
        let (problems, columns) = (counts.len(), layout.columns());
        let squares =
            Shape::blocks(problems, (PANEL * PANEL) as u32).with_shared_bytes(PANEL * size_of::<f64>());
        // SAFETY: these are the entry points' parameters, and they check their indices.
        unsafe {
            let arguments = [
                Arg::value(covariance),
                Arg::value(layout),
                Arg::read(measurements),
                Arg::overwrite(factors),
            ];
            let shape = Shape::blocks(problems * columns, BLOCK_THREADS);
            launcher.launch(Entry::new(PTX, "kriging_covariances"), shape, arguments)?;
            for first in (0..layout.padded).step_by(PANEL) {
                let rows = Shape::items(problems * (columns + 1 - first as usize - PANEL));
                for (name, shape) in [("kriging_square", squares), ("kriging_below", rows)] {
                    let arguments = [Arg::value(layout), Arg::value(&first), Arg::update(factors)];
                    launcher.launch(Entry::new(PTX, name), shape, arguments)?;
                }
            }
            let arguments = [Arg::value(layout), Arg::read(factors), Arg::overwrite(summaries)];
            launcher.launch(
                Entry::new(PTX, "kriging_weights"),
                Shape::blocks(problems, BLOCK_THREADS),
                arguments,
            )
        }
    }
}

impl Task for Factoring<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Result<()> {
        let Fits { covariance, layout, counts, measurements, factors, summaries, .. } = self.0;
        let (measurements, summaries) = (measurements.read()?, summaries.overwrite()?);
        let factors = factors.overwrite()?.chunks_exact_mut(strips::len(layout.columns()));
        let mut tile = vec![[L::zero(); VECTORS]; layout.columns()];
        for (problem, (&count, factor)) in counts.iter().zip(factors).enumerate() {
            let (measurements, mut factor) = (&measurements[layout.measurements(problem)], Strips(factor));
            for first in (0..count).step_by(VECTORS * L::WIDTH) {
                let tile = &mut tile[..first + VECTORS * L::WIDTH];
                fill(covariance, *layout, measurements, tile);
                factor.extend(tile);
            }

            let summary = &mut summaries[layout.summary(problem)];
            summary.fill(0.0);
            let (deviations, rest) = summary.split_at_mut(layout.columns());
            let (surprises, weights) = rest.split_at_mut(layout.columns());
            let (factor, rows) = (Strips(&*factor.0), count.next_multiple_of(L::WIDTH));
            for index in 0..count {
                deviations[index] = factor.diagonal::<L>(index);
                surprises[index] = layout.speed_m_s(measurements, index);
            }
            factor.solve::<L>(&mut surprises[..rows]);
            weights.copy_from_slice(surprises);
            factor.solve_transposed::<L>(&mut weights[..rows]);
        }
        Ok(())
    }
}

/// Fills a tile with the covariances of the rows that end where its columns do.
#[inline(always)]
fn fill<L: Lanes>(covariance: &Covariance, layout: Layout, measurements: &[f64], tile: &mut [[L; VECTORS]]) {
    let first = tile.len() - VECTORS * L::WIDTH;
    let mut rows = [layout.sight::<L>(measurements, first); VECTORS];
    for (vector, sights) in rows.iter_mut().enumerate() {
        *sights = layout.sight(measurements, first + vector * L::WIDTH);
    }
    for (index, column) in tile.iter_mut().enumerate() {
        let one = layout.sight::<f64>(measurements, index).splat();
        for (value, sights) in column.iter_mut().zip(&rows) {
            *value = covariance.of_sights(&one, sights);
        }
    }
    for (row, column) in tile[first..].iter_mut().enumerate() {
        let variance = layout.variance(measurements, first + row);
        let value = &mut column[row / L::WIDTH];
        *value = *value + L::from_fn(|lane| if lane == row % L::WIDTH { variance } else { 0.0 });
    }
}
