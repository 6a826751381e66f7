//! Small symmetric matrices, of which only the lower triangle is kept.

use super::replace;
use crate::lanes::{Lanes, Mask};

/// A pivot or a determinant that is this share of the diagonal's has only four digits left.
const SINGULAR: f64 = 1e-12;

pub type Symmetric<L, const N: usize> = [[L; N]; N];

/// The matrix times a vector.
#[inline(always)]
pub fn times<L: Lanes, const N: usize>(matrix: &Symmetric<L, N>, vector: &[L; N]) -> [L; N] {
    let mut product = *vector;
    for i in 0..N {
        product[i] = matrix[i][0] * vector[0];
        for j in 1..N {
            product[i] = matrix[i.max(j)][i.min(j)].mul_add(vector[j], product[i]);
        }
    }
    product
}

/// The matrix's quadratic form at a vector.
#[inline(always)]
pub fn form<L: Lanes, const N: usize>(matrix: &Symmetric<L, N>, vector: &[L; N]) -> L {
    dot(&times(matrix, vector), vector)
}

#[inline(always)]
pub fn dot<L: Lanes, const N: usize>(a: &[L; N], b: &[L; N]) -> L {
    let mut total = a[0] * b[0];
    for i in 1..N {
        total = a[i].mul_add(b[i], total);
    }
    total
}

/// The inverse of a matrix with a positive diagonal, as a matrix and a factor that is still to multiply it.
///
/// Where the matrix is singular, the inverse is large but finite.
#[inline(always)]
pub fn inverse<L: Lanes, const N: usize>(matrix: &Symmetric<L, N>) -> (Symmetric<L, N>, L) {
    if N != 3 {
        return (negated_inverse(matrix), L::splat(-1.0));
    }
    // Cofactors need one division, where elimination waits for three in turn.
    let (mut result, at) = (*matrix, |i: usize, j: usize| matrix[(i % N).max(j % N)][(i % N).min(j % N)]);
    for i in 0..N {
        for j in 0..i + 1 {
            result[i][j] =
                at(i + 1, j + 2).neg_mul_add(at(i + 2, j + 1), at(i + 1, j + 1) * at(i + 2, j + 2));
        }
    }
    let determinant = times(matrix, &core::array::from_fn(|i| result[i][0]))[0];
    let mut factor = determinant.recip();
    // A singular matrix's cofactors would take any descent to zero.
    let is_singular = determinant.le(at(0, 0) * SINGULAR * at(1, 1) * at(2, 2));
    if is_singular.any() {
        let negated = negated_inverse(matrix);
        for i in 0..N {
            replace(&mut result[i], is_singular, &negated[i]);
        }
        factor = L::select(is_singular, L::splat(-1.0), factor);
    }
    (result, factor)
}

#[inline(always)]
fn negated_inverse<L: Lanes, const N: usize>(matrix: &Symmetric<L, N>) -> Symmetric<L, N> {
    let mut result = *matrix;
    for i in 0..N {
        result[i][i] = result[i][i].at_least(matrix[i][i] * SINGULAR);
        sweep(&mut result, i);
    }
    result
}

/// Eliminates one unknown. Sweeping on a set of pivots leaves minus the inverse of their block.
#[inline(always)]
pub fn sweep<L: Lanes, const N: usize>(matrix: &mut Symmetric<L, N>, pivot: usize) {
    let reciprocal = matrix[pivot][pivot].recip();
    let column: [L; N] = core::array::from_fn(|i| matrix[i.max(pivot)][i.min(pivot)]);
    for i in 0..N {
        for j in 0..i + 1 {
            matrix[i][j] = match (i == pivot, j == pivot) {
                (true, true) => -reciprocal,
                (true, false) => column[j] * reciprocal,
                (false, true) => column[i] * reciprocal,
                (false, false) => (column[i] * reciprocal).neg_mul_add(column[j], matrix[i][j]),
            };
        }
    }
}
