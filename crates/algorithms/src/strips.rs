//! A Cholesky factor on the CPU, in strips of as many rows as a SIMD vector has lanes.
//!
//! A strip lies column by column, up to the end of its square on the diagonal. Rows are solved a *tile* at a time,
//! which is three vectors for each column, so that their sums with one strip fill the registers. At a few hundred
//! rows that is quicker than faer, whose products copy their operands first. Each value's sum runs through the
//! columns in order, so every instruction set gives the same bits.

use superdarn_kernels::lanes::{Lanes, MAX_WIDTH};

/// The SIMD vectors in a column of a tile.
pub const VECTORS: usize = 3;

/// The values of a factor, whose diagonal is kept as its reciprocals.
pub struct Strips<T>(pub T);

/// A tile's sums in the columns of one strip's square.
type Sums<L> = [[L; VECTORS]; MAX_WIDTH];

/// Room for a factor of this many rows, with any instruction set.
pub fn len(rows: usize) -> usize {
    rows * (rows + MAX_WIDTH) / 2
}

/// Where the strip is whose first row is `first`.
#[inline(always)]
fn place<L: Lanes>(first: usize) -> std::ops::Range<usize> {
    let start = first * (first + L::WIDTH) / 2;
    start..start + (first + L::WIDTH) * L::WIDTH
}

impl Strips<&mut [f64]> {
    /// Adds the rows that end where the tile's columns do. It holds their covariances, and is used up.
    /// A pivot that is not positive leaves values that are not finite.
    #[inline(always)]
    pub fn extend<L: Lanes>(&mut self, tile: &mut [[L; VECTORS]]) {
        let first_new = tile.len() - VECTORS * L::WIDTH;
        Strips(&*self.0).solve_tiles(&mut tile[..first_new], first_new);
        for vector in 0..VECTORS {
            let first = first_new + vector * L::WIDTH;
            let (before, square) = self.0[place::<L>(first)].split_at_mut(first * L::WIDTH);
            for (values, column) in before.chunks_exact_mut(L::WIDTH).zip(&*tile) {
                column[vector].store(values, 0);
            }
            let sums = reduced(tile, before);
            for (index, column) in sums[..L::WIDTH].iter().enumerate() {
                column[vector].store(square, index * L::WIDTH);
            }
            factor_square::<L>(square);
            finish(sums, square, &mut tile[first..]);
        }
    }
}

impl Strips<&[f64]> {
    /// The value on the diagonal in one row.
    #[inline(always)]
    pub fn diagonal<L: Lanes>(&self, row: usize) -> f64 {
        self.0[place::<L>(row - row % L::WIDTH)][row * L::WIDTH + row % L::WIDTH].recip()
    }

    /// Multiplies each row of some tiles by the factor's inverse. Their `columns` are a whole number of squares.
    #[inline(always)]
    pub fn solve_tiles<L: Lanes>(&self, tiles: &mut [[L; VECTORS]], columns: usize) {
        for first in (0..columns).step_by(L::WIDTH) {
            let (before, square) = self.0[place::<L>(first)].split_at(first * L::WIDTH);
            for tile in tiles.chunks_exact_mut(columns) {
                finish(reduced(tile, before), square, &mut tile[first..]);
            }
        }
    }

    /// The same for a tile whose columns before `first` are zeros, and are left out of it.
    #[inline(always)]
    pub fn solve_tail<L: Lanes>(&self, tail: &mut [[L; VECTORS]], first: usize) {
        for done in (0..tail.len()).step_by(L::WIDTH) {
            let (before, square) =
                self.0[place::<L>(first + done)][first * L::WIDTH..].split_at(done * L::WIDTH);
            finish(reduced(tail, before), square, &mut tail[done..]);
        }
    }

    /// The same for one row of plain numbers.
    #[inline(always)]
    pub fn solve<L: Lanes>(&self, values: &mut [f64]) {
        for first in (0..values.len()).step_by(L::WIDTH) {
            let (before, square) = self.0[place::<L>(first)].split_at(first * L::WIDTH);
            let mut sums = L::load(values, first);
            for (column, &solved) in before.chunks_exact(L::WIDTH).zip(&*values) {
                sums = L::load(column, 0).neg_mul_add(L::splat(solved), sums);
            }
            for (index, column) in square.chunks_exact(L::WIDTH).enumerate() {
                values[first + index] = sums.lane(index) * column[index];
                sums = L::load(column, 0).neg_mul_add(L::splat(values[first + index]), sums);
            }
        }
    }

    /// Multiplies such a row by the transpose of the factor's inverse.
    #[inline(always)]
    pub fn solve_transposed<L: Lanes>(&self, values: &mut [f64]) {
        for first in (0..values.len()).step_by(L::WIDTH).rev() {
            let (before, square) = self.0[place::<L>(first)].split_at(first * L::WIDTH);
            let (earlier, own) = values[..first + L::WIDTH].split_at_mut(first);
            for (index, column) in square.chunks_exact(L::WIDTH).enumerate().rev() {
                own[index] =
                    less_products(own[index], &column[index + 1..], &own[index + 1..]) * column[index];
            }
            for (value, column) in earlier.iter_mut().zip(before.chunks_exact(L::WIDTH)) {
                *value = less_products(*value, column, &own[..L::WIDTH]);
            }
        }
    }
}

/// A value less some products, from the last.
#[inline(always)]
fn less_products(mut value: f64, left: &[f64], right: &[f64]) -> f64 {
    for (left, right) in left.iter().zip(right).rev() {
        value -= left * right;
    }
    value
}

/// A tile's columns under a strip's square, less the products of its solved columns with the strip's.
#[inline(always)]
fn reduced<L: Lanes>(tile: &[[L; VECTORS]], before: &[f64]) -> Sums<L> {
    let (solved, own) = tile.split_at(before.len() / L::WIDTH);
    let mut sums = [[L::zero(); VECTORS]; MAX_WIDTH];
    sums[..L::WIDTH].copy_from_slice(&own[..L::WIDTH]);
    for (solved, column) in solved.iter().zip(before.chunks_exact(L::WIDTH)) {
        for index in 0..L::WIDTH {
            subtract(&mut sums[index], solved, column[index]);
        }
    }
    sums
}

/// Solves those sums with the square, into the first columns of `tile`.
#[inline(always)]
fn finish<L: Lanes>(sums: Sums<L>, square: &[f64], tile: &mut [[L; VECTORS]]) {
    let (square, tile) = (&square[..L::WIDTH * L::WIDTH], &mut tile[..L::WIDTH]);
    for index in 0..L::WIDTH {
        let mut sum = sums[index];
        for earlier in 0..index {
            subtract(&mut sum, &tile[earlier], square[earlier * L::WIDTH + index]);
        }
        let per_pivot = square[index * L::WIDTH + index];
        tile[index] = [sum[0] * per_pivot, sum[1] * per_pivot, sum[2] * per_pivot];
    }
}

#[inline(always)]
fn subtract<L: Lanes>(sums: &mut [L; VECTORS], solved: &[L; VECTORS], factor: f64) {
    for (sum, solved) in sums.iter_mut().zip(solved) {
        *sum = solved.neg_mul_add(L::splat(factor), *sum);
    }
}

/// Replaces a square on the diagonal with its own factor. What lies above the diagonal means nothing.
#[inline(always)]
fn factor_square<L: Lanes>(square: &mut [f64]) {
    for index in 0..L::WIDTH {
        let mut sums = L::load(square, index * L::WIDTH);
        for column in square.chunks_exact(L::WIDTH).take(index) {
            sums = L::load(column, 0).neg_mul_add(L::splat(column[index]), sums);
        }
        let per_pivot = sums.lane(index).sqrt().recip();
        (sums * per_pivot).store(square, index * L::WIDTH);
        square[index * L::WIDTH + index] = per_pivot;
    }
}
