//! Advection on a GPU.

use super::{Input, Output, thread};
use crate::advection::{Flow, Stage};

/// Advances one cell with each thread.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn advect(
    stage: Stage,
    along: Input<f64>,
    across: Input<f64>,
    per_volume: Input<f64>,
    source: Input<f64>,
    target: Output<f64>,
) {
    let flow = Flow { along: &along, across: &across, per_volume: &per_volume };
    let cells = stage.cells(source.len());
    for index in thread::grid_stride(cells.len()) {
        let cell = cells.start + index;
        // SAFETY: each cell goes to one thread.
        let value = unsafe { target.at(cell) };
        *value = stage.advance(&flow, &source, cell, *value);
    }
}
