//! Batched least squares by the normal equations, with one problem to a block.

use super::{Input, Output, thread};
use crate::lanes::Lanes;
use crate::least_squares::{MAX_VARIANCE_INFLATION, PATCH, Place, SLAB_ROWS, slab_stride, triangle};

const WARP: usize = 32;

/// This warp's share of `first..end`.
#[inline(always)]
fn by_warp(first: usize, end: usize) -> impl Iterator<Item = usize> {
    thread::stride(first + thread::index() / WARP, thread::count() / WARP, end)
}

/// This thread's share of `0..end`, which its warp covers once.
#[inline(always)]
fn by_lane(end: usize) -> impl Iterator<Item = usize> {
    thread::stride(thread::index() % WARP, WARP, end)
}

/// Multiplies each matrix, measurements included, by its transpose, into a packed lower triangle.
///
/// Slabs of rows pass through shared memory. A thread sums the products of two groups of columns,
/// and the groups are interleaved so that neighbouring threads read neighbouring values.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn normal_equations(
    unknowns: u64,
    first_rows: Input<u64>,
    matrices: Input<f64>,
    normals: Output<f64>,
) {
    let place = Place::new(unknowns as usize, &first_rows, thread::block_index());
    let (matrix, columns) = (&matrices[place.matrix()], place.unknowns + 1);
    let (slab, stride, groups) =
        (thread::shared::<f64>(), slab_stride(place.unknowns), columns.div_ceil(PATCH));
    for first_patch in thread::stride(0, thread::count(), triangle(groups)) {
        let patch = first_patch + thread::index();
        let left = (((8 * patch + 1) as f64).sqrt() as usize - 1) / 2;
        let (right, is_wanted) = (patch - triangle(left), left < groups);
        let mut sums = [[0.0; PATCH]; PATCH];
        for first_row in thread::stride(0, SLAB_ROWS, place.rows) {
            let rows = SLAB_ROWS.min(place.rows - first_row);
            for column in by_warp(0, groups * PATCH) {
                for row in by_lane(rows) {
                    let value =
                        if column < columns { matrix[column * place.rows + first_row + row] } else { 0.0 };
                    // SAFETY: each value goes to one thread, and the last slab's readers have passed a barrier.
                    unsafe { *slab.at(row * stride + column) = value };
                }
            }
            // SAFETY: the loops around this are the same for every thread.
            unsafe { thread::barrier() };
            for row in 0..if is_wanted { rows } else { 0 } {
                // SAFETY: the slab is only read between the two barriers.
                let value = |group: usize, k: usize| unsafe { slab.get(row * stride + group + k * groups) };
                for i in 0..PATCH {
                    for j in 0..PATCH {
                        sums[i][j] = value(left, i).mul_add(value(right, j), sums[i][j]);
                    }
                }
            }
            // SAFETY: as above.
            unsafe { thread::barrier() };
        }
        let first = thread::block_index() * triangle(columns);
        for i in 0..PATCH {
            for j in 0..PATCH {
                let (a, b) = (left + i * groups, right + j * groups);
                if is_wanted && a.max(b) < columns {
                    // SAFETY: each pair of columns belongs to one patch.
                    unsafe { *normals.at(first + triangle(a.max(b)) + a.min(b)) = sums[i][j] };
                }
            }
        }
    }
}

/// Solves each problem's normal equations, scaled to a unit diagonal, and finds its residuals.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn cholesky_solve(
    unknowns: u64,
    first_rows: Input<u64>,
    matrices: Input<f64>,
    normals: Input<f64>,
    results: Output<f64>,
) {
    let place = Place::new(unknowns as usize, &first_rows, thread::block_index());
    let n = place.unknowns;
    let normal = &normals[thread::block_index() * triangle(n + 1)..][..triangle(n + 1)];
    let (matrix, covariance) = (&matrices[place.matrix()], place.covariance().start);
    let (shared, scales, vector) = (thread::shared::<f64>(), triangle(n), triangle(n) + n);
    // SAFETY: every thread reaches each barrier. Between two barriers, a value that is written
    // belongs to one thread.
    unsafe {
        for i in thread::block_stride(n) {
            let diagonal = normal[triangle(i) + i];
            *shared.at(scales + i) = if diagonal == 0.0 { 0.0 } else { Lanes::sqrt(diagonal).recip() };
        }
        thread::barrier();
        for i in by_warp(0, n) {
            for j in by_lane(i + 1) {
                let scaled = normal[triangle(i) + j] * shared.get(scales + i) * shared.get(scales + j);
                *shared.at(triangle(i) + j) = if i == j { 1.0 } else { scaled };
            }
        }
        thread::barrier();
        invert_factor(shared, n, vector);
        for i in by_warp(0, n) {
            for j in by_lane(n) {
                let mut sum = 0.0;
                for k in i.max(j)..n {
                    sum = shared.get(triangle(k) + i).mul_add(shared.get(triangle(k) + j), sum);
                }
                *results.at(covariance + i * n + j) = sum * (shared.get(scales + i) * shared.get(scales + j));
            }
        }
        thread::barrier();
        for i in thread::block_stride(n) {
            let mut estimate = 0.0;
            for j in 0..n {
                estimate = results.get(covariance + j * n + i).mul_add(normal[triangle(n) + j], estimate);
            }
            *results.at(place.estimates().start + i) = estimate;
            *shared.at(vector + i) = estimate;
            // From here on the scales are not needed, and their place counts towards the rank.
            let inflation = results.get(covariance + i * n + i) * normal[triangle(i) + i];
            let counts = if inflation == 0.0 { 0.0 } else { 1.0 };
            let is_sound = inflation <= MAX_VARIANCE_INFLATION && estimate.is_finite();
            *shared.at(scales + i) = if is_sound { counts } else { f64::NAN };
        }
        thread::barrier();
        for row in thread::block_stride(place.rows) {
            let mut residual = matrix[n * place.rows + row];
            for i in 0..n {
                residual = matrix[i * place.rows + row].neg_mul_add(shared.get(vector + i), residual);
            }
            *results.at(place.residuals().start + row) = residual;
        }
        if thread::index() == 0 {
            *results.at(place.rank()) = (0..n).map(|i| shared.get(scales + i)).sum();
        }
    }
}

/// Replaces the packed lower triangle at the start of `shared` with the inverse of its Cholesky
/// factor. A pivot that is not positive leaves values that are not finite.
///
/// Each step eliminates a column. The same row operations, applied to the identity, build the
/// inverse in the columns that have been cleared.
///
/// # Safety
/// Every thread of the block calls this after a barrier. `n` values from `pivot_row` on are free.
#[inline(always)]
unsafe fn invert_factor(shared: Output<f64>, n: usize, pivot_row: usize) {
    // SAFETY: every thread reaches each barrier, and between two a written value has one user.
    unsafe {
        for k in 0..n {
            let scale = Lanes::sqrt(shared.get(triangle(k) + k)).recip();
            for j in thread::block_stride(n) {
                let value = if j == k { 1.0 } else { shared.get(triangle(j.max(k)) + j.min(k)) };
                *shared.at(pivot_row + j) = value * scale;
            }
            thread::barrier();
            for i in by_warp(k, n) {
                let factor = if i == k { -1.0 } else { shared.get(pivot_row + i) };
                for j in by_lane(i + 1) {
                    let value = shared.at(triangle(i) + j);
                    let kept = if i == k || j == k { 0.0 } else { *value };
                    *value = factor.neg_mul_add(shared.get(pivot_row + j), kept);
                }
            }
            thread::barrier();
        }
    }
}
