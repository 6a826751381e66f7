//! The matrices of the map fit, made where they are solved.

use super::{Input, Output, thread};
use crate::harmonics::{Component, design_row, terms};
use crate::least_squares::Place;

/// Fills one map's matrix with each block, and one of its rows with each thread.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn map_matrices(
    degree: u64,
    first_rows: Input<u64>,
    components: Input<Component>,
    matrices: Output<f64>,
) {
    let place = Place::new(terms(degree as usize), &first_rows, thread::block_index());
    for row in thread::block_stride(place.rows) {
        design_row(degree as usize, &components[place.first_row + row..], |column, gain: f64| {
            // SAFETY: each row goes to one thread.
            unsafe { *matrices.at(place.matrix().start + column * place.rows + row) = gain };
        });
    }
}
