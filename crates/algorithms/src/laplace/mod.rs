//! Filling the gaps in a field on a polar cap, with the smoothest surface through its known values.
//!
//! That surface solves Laplace's equation on the sphere, with the known cells and the cap's boundary as
//! Dirichlet conditions. It has no peak or trough of its own. The finite-volume equations are accurate to
//! second order, and are solved by conjugate gradients with Jacobi's preconditioner. Every device gives
//! the same bits.
//!
//! ```
//! use superdarn_algorithms::laplace::{Cap, fill};
//! use superdarn_core::device::Device;
//!
//! let cap = Cap::new(10, 36, 30.0)?;
//! let mut values = vec![f64::NAN; 10 * 36];
//! values[5 * 36] = 8.0;
//! fill(cap, &mut values, &[0.0; 36], &Device::cpu())?;
//! assert!(values[5 * 36] == 8.0 && values.iter().all(|value| (0.0..=8.0).contains(value)));
//! # Ok::<(), superdarn_core::Error>(())
//! ```

mod solver;
#[cfg(test)]
mod tests;

use std::f64::consts::TAU;

use superdarn_core::device::Device;
use superdarn_core::{Error, Result};
use superdarn_kernels::laplace::Ring;

use self::solver::{Iterations, Solver};

/// The residual at which the search ends, as a share of the first.
const TOLERANCE: f64 = 1e-10;
/// The iterations between looks at the residual, which are all that the host waits for.
const ROUND: usize = 16;
const MAX_CELLS: usize = 1 << 22;
/// Larger values would overflow in the dot products.
const MAX_VALUE: f64 = 1e100;

/// A polar cap, cut into even rings and sectors. An array over it goes ring by ring, from the pole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cap {
    rings: usize,
    sectors: usize,
    colatitude_deg: f64,
}

impl Cap {
    /// The cap that reaches this far from the pole.
    ///
    /// # Errors
    /// The colatitude is not from 0.001° to 179°, or there are not 1 to 4,194,304 cells.
    pub fn new(rings: usize, sectors: usize, colatitude_deg: f64) -> Result<Self> {
        if !(1..=MAX_CELLS).contains(&rings.saturating_mul(sectors)) {
            let found = format!("{rings} rings of {sectors}");
            return Err(Error::invalid(format!("expected 1 to {MAX_CELLS} cells, found {found}")));
        }
        if !(0.001..=179.0).contains(&colatitude_deg) {
            return Err(Error::invalid(format!(
                "expected a colatitude of 0.001° to 179°, found {colatitude_deg}"
            )));
        }
        Ok(Self { rings, sectors, colatitude_deg })
    }

    /// The rings, and then one that holds the boundary's values, half a ring from the last.
    fn couplings(self) -> Vec<Ring> {
        let (height, width) =
            (self.colatitude_deg.to_radians() / self.rings as f64, TAU / self.sectors as f64);
        let face = |ring: usize| {
            let distance = if ring == self.rings { height / 2.0 } else { height };
            (ring as f64 * height).sin() * width / distance
        };
        let ring = |ring: usize| Ring {
            inward: face(ring),
            outward: face(ring + 1),
            sideways: height / (((ring as f64 + 0.5) * height).sin() * width),
        };
        (0..self.rings).map(ring).chain([Ring { inward: face(self.rings), ..Ring::default() }]).collect()
    }
}

/// Replaces each NaN among `values`, and returns the number of iterations that it took. `boundary` has
/// the value at the cap's edge in each sector.
///
/// # Errors
/// The lengths are not the cap's, a known value is not within ±1e100, or the GPU fails.
pub fn fill(cap: Cap, values: &mut [f64], boundary: &[f64], device: &Device) -> Result<usize> {
    let (expected, found) = ([cap.rings * cap.sectors, cap.sectors], [values.len(), boundary.len()]);
    if found != expected {
        return Err(Error::invalid(format!(
            "expected {expected:?} values in cap and boundary, found {found:?}"
        )));
    }
    let mut known = values.iter().filter(|value| !value.is_nan()).chain(boundary);
    if let Some(found) = known.find(|value| !(-MAX_VALUE..=MAX_VALUE).contains(*value)) {
        return Err(Error::invalid(format!("expected values within ±{MAX_VALUE:e}, found {found:e}")));
    }

    let mut solver = Solver::new(cap.couplings(), cap.sectors, [values, boundary].concat());
    let (goal, mut iterations) = (solver.misfit()? * TOLERANCE * TOLERANCE, 0);
    while solver.misfit()? > goal {
        // Without rounding, the method would end within an iteration for each cell.
        if iterations > 10 * (values.len() + ROUND) {
            return Err(Error::invalid(format!("the gaps were not filled in {iterations} iterations")));
        }
        device.scope(|scope| scope.run(Iterations { solver: &mut solver, count: ROUND }))?;
        iterations += ROUND;
    }
    values.copy_from_slice(&solver.solution()?[..values.len()]);
    Ok(iterations)
}
