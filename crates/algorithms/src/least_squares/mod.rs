//! Many small linear least-squares problems at once, with their covariances, on any device.
//!
//! Each is solved by its normal equations, scaled to a unit diagonal and factored by Cholesky's
//! method. An unknown whose column is all zero comes out as zero. A problem that is too thin for
//! that gets the solution of least norm, from a singular value decomposition on the CPU. One with
//! a value that is not finite gets NaN.
//!
//! ```
//! use superdarn_algorithms::least_squares::{LeastSquares, Problems, Solutions};
//! use superdarn_core::device::{Device, DeviceError};
//!
//! // A line through (0, 1), (1, 3) and (2, 5).
//! let device = Device::cpu();
//! let (mut problems, mut solutions) = (Problems::default(), Solutions::default());
//! problems.reset(&device, 2, [3])?;
//! problems.matrix_mut(0)?.copy_from_slice(&[1.0, 1.0, 1.0, 0.0, 1.0, 2.0, 1.0, 3.0, 5.0]);
//! device.scope(|scope| scope.run(LeastSquares::new(&problems, &mut solutions)))?;
//! let line = solutions.get(0)?;
//! assert!((line.estimates[0] - 1.0).abs() < 1e-12 && (line.estimates[1] - 2.0).abs() < 1e-12);
//! # Ok::<(), DeviceError>(())
//! ```

mod host;
mod inverse;

#[doc(hidden)]
pub use host::Fit;
use superdarn_core::device::{Arg, Device, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_kernels::PTX;
use superdarn_kernels::least_squares::{
    BLOCK_THREADS, Place, SLAB_ROWS, cholesky_shared_len, slab_stride, triangle,
};

type Result<T> = std::result::Result<T, DeviceError>;

/// A batch of problems with the same number of unknowns. Divide each row by its standard error.
#[derive(Debug, Default)]
pub struct Problems {
    places: Vec<Place>,
    first_rows: Mirrored<u64>,
    matrices: Mirrored<f64>,
}

/// The solutions of a batch. It keeps its memory from one batch to the next.
#[derive(Debug, Default)]
pub struct Solutions {
    places: Vec<Place>,
    results: Mirrored<f64>,
}

/// The solution of one problem.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Solution<'a> {
    /// The value of each unknown.
    pub estimates: &'a [f64],
    /// Their covariance, a symmetric matrix.
    pub covariance: &'a [f64],
    /// Each measurement less its fitted value.
    pub residuals: &'a [f64],
    /// The number of independent combinations of the unknowns that the rows determine.
    pub rank: usize,
}

/// The kernel that solves a batch. On a GPU it returns once the solutions are on the host.
#[derive(Debug)]
pub struct LeastSquares<'a> {
    problems: &'a Problems,
    solutions: &'a mut Solutions,
}

impl Problems {
    /// Makes room for problems with these numbers of rows. Their matrices are unspecified.
    pub fn reset(
        &mut self,
        device: &Device,
        unknowns: usize,
        rows: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        let mut first_rows = vec![0];
        for rows in rows {
            first_rows.push(first_rows[first_rows.len() - 1] + rows as u64);
        }
        self.places =
            (0..first_rows.len() - 1).map(|index| Place::new(unknowns, &first_rows, index)).collect();
        self.matrices.reset(device, self.places.last().map_or(0, |last| last.matrix().end));
        self.first_rows.reset(device, first_rows.len());
        self.first_rows.overwrite()?.copy_from_slice(&first_rows);
        Ok(())
    }

    /// Where each problem lies in the batch.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// One problem's matrix, by columns: one for each unknown, and then the measurements.
    pub fn matrix_mut(&mut self, index: usize) -> Result<&mut [f64]> {
        Ok(&mut self.matrices.update()?[self.places[index].matrix()])
    }

    /// The first rows and the matrices, as [`Place`] describes them, for a GPU kernel to fill in.
    pub fn arguments(&mut self) -> [Arg<'_>; 2] {
        [Arg::read(&self.first_rows), Arg::overwrite(&mut self.matrices)]
    }
}

impl Solutions {
    /// The solution of the problem at `index`.
    pub fn get(&self, index: usize) -> Result<Solution<'_>> {
        let (place, results) = (self.places[index], self.results.read()?);
        Ok(Solution {
            estimates: &results[place.estimates()],
            covariance: &results[place.covariance()],
            residuals: &results[place.residuals()],
            rank: results[place.rank()] as usize,
        })
    }

    fn reset(&mut self, device: &Device, places: &[Place]) {
        places.clone_into(&mut self.places);
        self.results.reset(device, places.last().map_or(0, |last| last.residuals().end));
    }
}

impl Solution<'_> {
    /// The standard error of the sum of the estimates times `weights`.
    pub fn error_of(&self, weights: &[f64]) -> f64 {
        // The covariance is symmetric, so each column is taken down to half its value on the diagonal.
        let mut halves = vec![0.0; self.estimates.len()];
        for (index, (column, weight)) in self.covariance.chunks(halves.len().max(1)).zip(weights).enumerate()
        {
            halves[..index].iter_mut().zip(column).for_each(|(sum, value)| *sum += weight * value);
            halves[index] += 0.5 * weight * column[index];
        }
        // Rounding can take a variance of zero just below it.
        (2.0 * halves.iter().zip(weights).map(|(a, b)| a * b).sum::<f64>()).abs().sqrt()
    }
}

impl<'a> LeastSquares<'a> {
    /// Will replace `solutions` with those of `problems`.
    pub fn new(problems: &'a Problems, solutions: &'a mut Solutions) -> Self {
        Self { problems, solutions }
    }
}

impl Kernel for LeastSquares<'_> {
    const NAME: &'static str = "least_squares";

    /// For its products and the SVD, faer chooses its own instruction set.
    fn cpu(self, isa: Isa) -> Result<()> {
        let Self { problems, solutions } = self;
        solutions.reset(&Device::cpu_with(isa), &problems.places);
        let (matrices, results) = (problems.matrices.read()?, solutions.results.overwrite()?);
        problems.places.iter().for_each(|&place| host::solve(place, matrices, results, isa));
        Ok(())
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<()> {
        let unknowns = self.problems.places.first().map_or(0, |place| place.unknowns);
        let shared_bytes = [SLAB_ROWS * slab_stride(unknowns), cholesky_shared_len(unknowns)]
            .map(|len| len * size_of::<f64>());
        if shared_bytes.iter().any(|&bytes| bytes > launcher.max_shared_bytes()) {
            return launcher.fall_back(self);
        }
        let Self { problems: Problems { places, first_rows, matrices }, solutions } = self;
        let [multiply, solve] =
            shared_bytes.map(|bytes| Shape::blocks(places.len(), BLOCK_THREADS).with_shared_bytes(bytes));
        let mut normals = Mirrored::<f64>::new(launcher.device(), places.len() * triangle(unknowns + 1));
        solutions.reset(launcher.device(), places);
        let (unknowns, results) = (unknowns as u64, &mut solutions.results);
        let inputs = || (Arg::value(&unknowns), Arg::read(first_rows), Arg::read(matrices));
        // SAFETY: these are the entry points' parameters, and they check their indices.
        unsafe {
            let (unknowns, first_rows, matrices) = inputs();
            let arguments = [unknowns, first_rows, matrices, Arg::overwrite(&mut normals)];
            launcher.launch(Entry::new(PTX, "normal_equations"), multiply, arguments)?;
            let (unknowns, first_rows, matrices) = inputs();
            let arguments = [unknowns, first_rows, matrices, Arg::read(&normals), Arg::overwrite(results)];
            launcher.launch(Entry::new(PTX, "cholesky_solve"), solve, arguments)?;
        }
        for &place in places {
            if results.read()?[place.rank()].is_nan() {
                host::solve(place, matrices.read()?, results.update()?, launcher.device().isa());
            }
        }
        Ok(())
    }
}
