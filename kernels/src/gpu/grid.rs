//! Gridding on a GPU. A block takes a row or a beam, and its threads the gates. Then a thread takes a cell.

use super::{Input, Output, thread};
use crate::Span;
use crate::fitting::GateFit;
use crate::grid::{
    Beam, Cell, CellMean, Cells, Filter, FittedRow, GPU_SLOT_BYTES, Interval, Limits, Median, Member, Method,
    Neighbour, Probe, Sample, Slot, Support,
};

/// Fills rows of samples from fits, without their returning to the host.
///
/// # Safety
/// There is a block for each row, and no two rows overlap.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn grid_rows(
    limits: Limits,
    rows: Input<FittedRow>,
    fits: Input<GateFit>,
    present: Output<u8>,
    samples: Output<Sample>,
) {
    let row = &rows[thread::block_index()];
    let fits = &fits[row.fits.range()];
    for gate in thread::block_stride(fits.len()) {
        if let Some(sample) = limits.sample(&fits[gate]) {
            let place = row.row as usize + gate;
            // SAFETY: the place is this thread's.
            unsafe { (*present.at(place), *samples.at(place)) = (1, sample) };
        }
    }
}

/// Filters every gate of every beam. Each thread has `slots` in shared memory, which are enough for any beam.
///
/// # Safety
/// There is a block for each beam, and no two beams share medians.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn grid_filter(
    method: Method,
    slots: u64,
    beams: Input<Beam>,
    neighbours: Input<Neighbour>,
    present: Input<u8>,
    samples: Input<Sample>,
    supports: Output<Support>,
    medians: Output<Median>,
) {
    let filter =
        Filter { method, beams: &beams, neighbours: &neighbours, present: &present, samples: &samples };
    let beam = &beams[thread::block_index()];
    const { assert!(size_of::<Slot>() == GPU_SLOT_BYTES) };
    let first = thread::index() * slots as usize;
    // SAFETY: these slots are this thread's, and any bits are a slot.
    let slots = unsafe { thread::shared::<Slot>().part(first..first + slots as usize) };
    for gate in thread::block_stride(beam.gates()) {
        // SAFETY: the gate is this thread's.
        let support = unsafe { supports.at(beam.medians.start as usize + gate) };
        filter.survey(beam, gate, core::slice::from_mut(support));
        if support.samples > 0 {
            // SAFETY: the place is that of the same gate.
            unsafe { *medians.at(beam.medians.start as usize + gate) = filter.median(beam, gate, slots) };
        }
    }
}

/// Averages every cell over every interval.
///
/// # Safety
/// Nothing else uses `means`.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn grid_cells(
    intervals: Input<Interval>,
    cells: Input<Cell>,
    members: Input<Member>,
    sweeps: Input<Span>,
    sweep_beams: Input<u32>,
    beams: Input<Beam>,
    supports: Input<Support>,
    medians: Input<Median>,
    means: Output<CellMean>,
) {
    let all = Cells {
        members: &members,
        sweeps: &sweeps,
        sweep_beams: &sweep_beams,
        beams: &beams,
        supports: &supports,
        medians: &medians,
    };
    for index in thread::grid_stride(means.len()) {
        let (interval, cell) = (&intervals[index / cells.len()], index % cells.len());
        // SAFETY: this cell of this interval is this thread's.
        let mean = unsafe { means.at(index) };
        all.average(interval, cells[cell], mean);
    }
}

/// Replaces every cell's mean over every interval with that of the scans' values at its centre.
///
/// # Safety
/// Nothing else uses `means`.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn grid_resample(
    intervals: Input<Interval>,
    cells: Input<Span>,
    probes: Input<Probe>,
    spacings: Input<u32>,
    sweeps: Input<Span>,
    sweep_beams: Input<u32>,
    beams: Input<Beam>,
    supports: Input<Support>,
    medians: Input<Median>,
    means: Output<CellMean>,
) {
    let all = Cells {
        members: &[],
        sweeps: &sweeps,
        sweep_beams: &sweep_beams,
        beams: &beams,
        supports: &supports,
        medians: &medians,
    };
    for index in thread::grid_stride(means.len()) {
        let (interval, cell) = (&intervals[index / cells.len()], index % cells.len());
        // SAFETY: this cell of this interval is this thread's.
        let mean = unsafe { means.at(index) };
        all.resample(interval, &probes[cells[cell].range()], &spacings, mean);
    }
}
