//! One problem on the CPU.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use superdarn_kernels::lanes::Isa;
use superdarn_kernels::least_squares::{MAX_VARIANCE_INFLATION, Place};

use super::Solution;
use super::inverse::{Invert, Triangle};

/// The rows of the normal matrix that are made at a time. At these sizes, faer's own triangular
/// product spends much of its time above the diagonal.
const PANEL: usize = 24;

/// The unknowns of one problem.
#[derive(Debug)]
pub struct Fit {
    estimates: Vec<f64>,
    covariance: Vec<f64>,
    rank: usize,
}

impl Fit {
    /// Solves a problem by its normal equations, unless they would lose too many digits.
    ///
    /// `normal` has a column and a row for each of the `n` unknowns and then for the measurements. Only its lower
    /// triangle is read.
    pub fn of_normal_equations(normal: &[f64], n: usize, isa: Isa) -> Option<Self> {
        let columns = || normal.chunks_exact(n + 1).take(n).enumerate();
        // A column of zeros gets a unit diagonal and a scale of zero, which leaves it out.
        let scale = |square: f64| if square == 0.0 { 0.0 } else { square.sqrt().recip() };
        let scales = Vec::from_iter(columns().map(|(j, column)| scale(column[j])));
        let mut scaled = Triangle::identity(n);
        for (j, column) in columns() {
            let below = scaled.column(j)[1..].iter_mut().zip(&column[j + 1..]).zip(&scales[j + 1..]);
            below.for_each(|((slot, value), scale)| *slot = value * (scale * scales[j]));
        }
        isa.run(Invert(&mut scaled));
        let is_sound = (0..n).all(|j| scaled.column(j)[0] <= MAX_VARIANCE_INFLATION);

        let mut covariance = vec![0.0; n * n];
        for j in 0..n {
            for (i, value) in (j..).zip(scaled.column(j)) {
                let value = *value * (scales[i] * scales[j]);
                (covariance[j * n + i], covariance[i * n + j]) = (value, value);
            }
        }
        let mut estimates = vec![0.0; n];
        for (j, column) in columns() {
            estimates.iter_mut().zip(&covariance[j * n..]).for_each(|(sum, value)| *sum += value * column[n]);
        }
        let rank = scales.iter().filter(|&&scale| scale != 0.0).count();
        (is_sound && estimates.iter().all(|value| value.is_finite())).then_some(Self {
            estimates,
            covariance,
            rank,
        })
    }

    /// The value of each unknown.
    pub fn estimates(&self) -> &[f64] {
        &self.estimates
    }

    /// The whole solution, given the residuals.
    pub fn solution<'a>(&'a self, residuals: &'a [f64]) -> Solution<'a> {
        Solution { estimates: &self.estimates, covariance: &self.covariance, residuals, rank: self.rank }
    }
}

/// Solves the problem at `place`, and fills in its part of `results`.
pub(super) fn solve(place: Place, matrices: &[f64], results: &mut [f64], isa: Isa) {
    let Place { rows, unknowns: n, .. } = place;
    let augmented = MatRef::from_column_major_slice(&matrices[place.matrix()], rows, n + 1);
    let (design, measured) = augmented.split_at_col(n);
    let fit = Fit::of_normal_equations(&normal_matrix(augmented), n, isa);
    let Some(fit) = fit.or_else(|| by_svd(design, measured)) else {
        results[place.rank()] = 0.0;
        results[place.estimates().start..place.residuals().end].fill(f64::NAN);
        return;
    };
    results[place.rank()] = fit.rank as f64;
    results[place.estimates()].copy_from_slice(&fit.estimates);
    results[place.covariance()].copy_from_slice(&fit.covariance);
    let mut residuals = MatMut::from_column_major_slice_mut(&mut results[place.residuals()], rows, 1);
    residuals.copy_from(measured);
    matmul(
        residuals,
        Accum::Add,
        design,
        MatRef::from_column_major_slice(&fit.estimates, n, 1),
        -1.0,
        Par::Seq,
    );
}

/// The lower triangle of the matrix's transpose times the matrix.
fn normal_matrix(matrix: MatRef<'_, f64>) -> Vec<f64> {
    let size = matrix.ncols();
    let mut values = vec![0.0; size * size];
    let mut normal = MatMut::from_column_major_slice_mut(&mut values, size, size);
    for end in (1..=size).rev().step_by(PANEL) {
        let (start, len) = (end.saturating_sub(PANEL), end.min(PANEL));
        let (left, right) = (matrix.subcols(start, len).transpose(), matrix.subcols(0, end));
        matmul(normal.as_mut().submatrix_mut(start, 0, len, end), Accum::Replace, left, right, 1.0, Par::Seq);
    }
    values
}

/// Fails if a value is not finite.
fn by_svd(design: MatRef<'_, f64>, measured: MatRef<'_, f64>) -> Option<Fit> {
    if !design.is_all_finite() || !measured.is_all_finite() {
        return None;
    }
    let svd = design.thin_svd().ok()?;
    let singular = svd.S().column_vector();
    let noise = singular[0] * design.nrows().max(design.ncols()) as f64 * f64::EPSILON;
    let rank = singular.iter().take_while(|&&value| value > noise).count();
    let root = Mat::from_fn(design.ncols(), rank, |i, k| svd.V()[(i, k)] / singular[k]);
    let estimates = &root * (svd.U().subcols(0, rank).transpose() * measured);
    let values = |matrix: Mat<f64>| matrix.col_iter().flat_map(|column| column.iter().copied()).collect();
    Some(Fit { estimates: values(estimates), covariance: values(&root * root.transpose()), rank })
}
