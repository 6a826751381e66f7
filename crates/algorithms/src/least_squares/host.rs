//! One problem on the CPU, with faer.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::solvers::DenseSolveCore;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};
use superdarn_kernels::least_squares::{MAX_VARIANCE_INFLATION, Place};

struct Fit {
    estimates: Mat<f64>,
    covariance: Mat<f64>,
    rank: usize,
}

/// Solves the problem at `place`, and fills in its part of `results`.
pub(super) fn solve(place: Place, matrices: &[f64], results: &mut [f64]) {
    let Place { rows, unknowns: n, .. } = place;
    let augmented = MatRef::from_column_major_slice(&matrices[place.matrix()], rows, n + 1);
    let (design, measured) = augmented.split_at_col(n);
    let Some(fit) = by_cholesky(augmented).or_else(|| by_svd(design, measured)) else {
        results[place.rank()] = 0.0;
        results[place.estimates().start..place.residuals().end].fill(f64::NAN);
        return;
    };
    results[place.rank()] = fit.rank as f64;
    results[place.estimates()].copy_from_slice(fit.estimates.col_as_slice(0));
    MatMut::from_column_major_slice_mut(&mut results[place.covariance()], n, n).copy_from(&fit.covariance);
    let mut residuals = MatMut::from_column_major_slice_mut(&mut results[place.residuals()], rows, 1);
    residuals.copy_from(measured);
    matmul(residuals, Accum::Add, design, &fit.estimates, -1.0, Par::Seq);
}

/// Fails if the normal equations would lose too many digits.
fn by_cholesky(augmented: MatRef<'_, f64>) -> Option<Fit> {
    let n = augmented.ncols() - 1;
    let mut normal = Mat::<f64>::zeros(n + 1, n + 1);
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(
        &mut normal,
        lower,
        Accum::Replace,
        augmented.transpose(),
        full,
        augmented,
        full,
        1.0,
        Par::Seq,
    );

    // A column of zeros gets a unit diagonal and a scale of zero, which leaves it out.
    let scale = |i: usize| if normal[(i, i)] == 0.0 { 0.0 } else { normal[(i, i)].sqrt().recip() };
    let scales: Vec<f64> = (0..n).map(scale).collect();
    let scaled = Mat::from_fn(n, n, |i, j| if i == j { 1.0 } else { normal[(i, j)] * scales[i] * scales[j] });
    let inverse = scaled.llt(Side::Lower).ok()?.inverse();
    let covariance = Mat::from_fn(n, n, |i, j| inverse[(i, j)] * (scales[i] * scales[j]));
    let estimates = &covariance * normal.submatrix(n, 0, 1, n).transpose();
    let is_sound = (0..n).all(|i| inverse[(i, i)] <= MAX_VARIANCE_INFLATION && estimates[(i, 0)].is_finite());
    let rank = scales.iter().filter(|&&scale| scale != 0.0).count();
    is_sound.then_some(Fit { estimates, covariance, rank })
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
    Some(Fit { estimates, covariance: &root * root.transpose(), rank })
}
