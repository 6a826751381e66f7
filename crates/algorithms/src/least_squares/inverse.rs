//! The inverse of a positive definite matrix, by Cholesky's method.
//!
//! If the matrix is `L Lᵀ`, its inverse is `X Xᵀ`, where `X` is the transpose of `L`'s inverse. That is an upper
//! triangle, so a [tile](crate::strips) of its rows has nothing in the columns before its first row.

use superdarn_kernels::lanes::{Lanes, MAX_WIDTH, Task};

use crate::strips::{self, Strips, VECTORS};

/// A symmetric matrix, column by column. Only its lower triangle means anything.
///
/// Rows and columns of the identity matrix fill it up to a whole number of tiles.
pub struct Triangle {
    size: usize,
    /// The distance between columns.
    stride: usize,
    values: Vec<f64>,
}

impl Triangle {
    /// The identity matrix.
    pub fn identity(size: usize) -> Self {
        let stride = size.next_multiple_of(VECTORS * MAX_WIDTH);
        let mut values = vec![0.0; stride * stride];
        values.iter_mut().step_by(stride + 1).for_each(|value| *value = 1.0);
        Self { size, stride, values }
    }

    /// A column, from the diagonal down.
    pub fn column(&mut self, index: usize) -> &mut [f64] {
        &mut self.values[index * self.stride..][index..self.size]
    }

    /// The rows of a tile in one column.
    #[inline(always)]
    fn load<L: Lanes>(&self, first_row: usize, column: usize) -> [L; VECTORS] {
        let values = &self.values[column * self.stride + first_row..];
        [L::load(values, 0), L::load(values, L::WIDTH), L::load(values, 2 * L::WIDTH)]
    }
}

/// Replaces a matrix with its inverse. If it is not positive definite, some of the diagonal is then not finite.
pub struct Invert<'a>(pub &'a mut Triangle);

impl Task for Invert<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (matrix, rows, blank) = (self.0, VECTORS * L::WIDTH, [L::zero(); VECTORS]);
        let (size, firsts) = (matrix.size, (0..matrix.size).step_by(rows));
        let padded = size.next_multiple_of(rows);
        let (mut factor, mut tile) = (vec![0.0; strips::len(padded)], Vec::with_capacity(padded));
        for first in firsts.clone() {
            tile.clear();
            for column in 0..first + rows {
                tile.push(matrix.load::<L>(first, column));
            }
            Strips(&mut factor[..]).extend(&mut tile);
        }

        let mut tails = Vec::new();
        for first in firsts.clone() {
            let mut tail = vec![blank; size.next_multiple_of(L::WIDTH) - first];
            for (row, column) in tail.iter_mut().take(rows).enumerate() {
                column[row / L::WIDTH] = L::from_fn(|lane| f64::from(lane == row % L::WIDTH));
            }
            Strips(&factor[..]).solve_tail(&mut tail, first);
            tails.push(tail);
        }

        for (first, tail) in firsts.zip(&tails) {
            for column in (0..size.min(first + rows)).step_by(L::WIDTH) {
                let others = &tails[column / rows][first - column / rows * rows..];
                let sums = products(tail, others, column % rows / L::WIDTH);
                for (index, sums) in sums[..L::WIDTH].iter().enumerate() {
                    for (vector, sum) in sums.iter().enumerate() {
                        sum.store(
                            &mut matrix.values,
                            (column + index) * matrix.stride + first + vector * L::WIDTH,
                        );
                    }
                }
            }
        }
    }
}

/// The products of a tile's rows with each row of one `vector` of another tile.
#[inline(always)]
fn products<L: Lanes>(
    tile: &[[L; VECTORS]],
    others: &[[L; VECTORS]],
    vector: usize,
) -> [[L; VECTORS]; MAX_WIDTH] {
    let mut sums = [[L::zero(); VECTORS]; MAX_WIDTH];
    for (own, other) in tile.iter().zip(others) {
        for (lane, sums) in sums[..L::WIDTH].iter_mut().enumerate() {
            let factor = L::splat(other[vector].lane(lane));
            for (sum, own) in sums.iter_mut().zip(own) {
                *sum = own.mul_add(factor, *sum);
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use superdarn_kernels::lanes::Isa;

    use super::*;

    /// The inverse of the matrix whose entries are `ratio` to the power of their distance from the diagonal.
    fn inverse(size: usize, ratio: f64, isa: Isa) -> Vec<Vec<f64>> {
        let mut matrix = Triangle::identity(size);
        for column in 0..size {
            (0..).zip(matrix.column(column)).for_each(|(distance, value)| *value = ratio.powi(distance));
        }
        isa.run(Invert(&mut matrix));
        (0..size).map(|column| matrix.column(column).to_vec()).collect()
    }

    #[test]
    fn every_instruction_set_gives_the_known_inverse_with_the_same_bits() {
        for size in [2, 7, 24, 25, 81] {
            let scalar = inverse(size, 0.5, Isa::SCALAR);
            for (column, values) in scalar.iter().enumerate() {
                let diagonal = if column == 0 || column == size - 1 { 1.0 } else { 1.25 };
                for (value, expected) in values.iter().zip([diagonal, -0.5].into_iter().chain([0.0; 81])) {
                    assert!((value * 0.75 - expected).abs() < 1e-14, "column {column} of {size}");
                }
            }
            assert!(Isa::available().all(|isa| inverse(size, 0.5, isa) == scalar));
        }
    }

    #[test]
    fn a_matrix_that_is_not_positive_definite_gives_no_finite_diagonal() {
        for (ratio, isa) in
            [1.0, 2.0].into_iter().flat_map(|ratio| Isa::available().map(move |isa| (ratio, isa)))
        {
            assert!(!inverse(30, ratio, isa)[0][0].is_finite());
        }
    }
}
