//! How a batch of least-squares problems and its solutions lie in memory, on every device.

use core::ops::Range;

/// The most that correlation between unknowns may inflate a variance before the normal equations
/// are given up. Up to here they keep seven digits.
pub const MAX_VARIANCE_INFLATION: f64 = 1e7;

/// The threads of a block that works on one problem.
pub const BLOCK_THREADS: u32 = 256;

/// The side of the patch of the normal matrix that a thread keeps in registers.
pub const PATCH: usize = 4;

/// The rows that a block holds in shared memory at a time.
pub const SLAB_ROWS: usize = 32;

/// One problem's place in a batch.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The number of unknowns.
    pub unknowns: usize,
    /// The number of equations.
    pub rows: usize,
    /// The number of equations in the problems before it.
    pub first_row: usize,
    index: usize,
}

impl Place {
    /// The place of problem `index`. `first_rows` ends with the number of all rows.
    #[inline(always)]
    pub fn new(unknowns: usize, first_rows: &[u64], index: usize) -> Self {
        let (first_row, end) = (first_rows[index] as usize, first_rows[index + 1] as usize);
        Self { unknowns, rows: end - first_row, first_row, index }
    }

    /// Its matrix among the matrices: a column for each unknown, and then the measurements.
    #[inline(always)]
    pub fn matrix(self) -> Range<usize> {
        let columns = self.unknowns + 1;
        self.first_row * columns..(self.first_row + self.rows) * columns
    }

    /// Its rank among the results. A GPU leaves NaN here for a problem that it did not solve.
    #[inline(always)]
    pub fn rank(self) -> usize {
        self.index * (1 + self.unknowns + self.unknowns * self.unknowns) + self.first_row
    }

    /// Its estimates among the results.
    #[inline(always)]
    pub fn estimates(self) -> Range<usize> {
        self.rank() + 1..self.rank() + 1 + self.unknowns
    }

    /// Their covariance among the results.
    #[inline(always)]
    pub fn covariance(self) -> Range<usize> {
        self.estimates().end..self.estimates().end + self.unknowns * self.unknowns
    }

    /// Its residuals among the results.
    #[inline(always)]
    pub fn residuals(self) -> Range<usize> {
        self.covariance().end..self.covariance().end + self.rows
    }
}

/// The distance between the rows of a slab. It is odd, so that a column spreads over all banks.
#[inline(always)]
pub const fn slab_stride(unknowns: usize) -> usize {
    (unknowns + 1).next_multiple_of(PATCH) + 1
}

/// Where a row starts in a packed lower triangle, which is also the size of the rows above it.
#[inline(always)]
pub const fn triangle(row: usize) -> usize {
    row * (row + 1) / 2
}

/// The values of shared memory that the Cholesky solve needs: a triangle and two vectors.
pub const fn cholesky_shared_len(unknowns: usize) -> usize {
    triangle(unknowns) + 2 * unknowns
}
