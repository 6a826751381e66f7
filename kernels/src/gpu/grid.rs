//! Gridding on a GPU. A block takes a row, a beam or an interval, and its threads the gates or cells.

use core::mem::MaybeUninit;

use super::{Input, Output, thread};
use crate::Span;
use crate::fitacf3::GateFit;
use crate::grid::{
    Beam, Cell, CellMean, Cells, Filter, FittedRow, GPU_SCRATCH_LEN, Interval, Limits, Median, Member,
    Neighbour, Sample, Scratch,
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

/// Filters every gate of every beam.
///
/// # Safety
/// There is a block for each beam, and no two beams share medians.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn grid_filter(
    beams: Input<Beam>,
    neighbours: Input<Neighbour>,
    present: Input<u8>,
    samples: Input<Sample>,
    medians: Output<Median>,
) {
    let filter = Filter { neighbours: &neighbours, present: &present, samples: &samples };
    let beam = &beams[thread::block_index()];
    // The hardware interleaves the threads' local arrays. Only the part that is needed is cleared.
    let mut memory = [const { MaybeUninit::<u32>::uninit() }; GPU_SCRATCH_LEN];
    let memory = &mut memory[..beam.scratch_len()];
    memory.iter_mut().for_each(|value| _ = value.write(0));
    // SAFETY: every value has just been written.
    let memory = unsafe { core::slice::from_raw_parts_mut(memory.as_mut_ptr().cast::<u32>(), memory.len()) };
    let mut scratch = Scratch::new(memory);
    for gate in thread::block_stride(beam.medians.range().len()) {
        // SAFETY: the gate is this thread's.
        let median = unsafe { medians.at(beam.medians.start as usize + gate) };
        median.clear();
        if filter.is_surrounded::<f64>(beam, gate) != 0.0 {
            filter.median::<f64>(beam, gate, &mut scratch, median);
        }
    }
}

/// Averages every cell over every interval.
///
/// # Safety
/// There is a block for each interval.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn grid_cells(
    intervals: Input<Interval>,
    cells: Input<Cell>,
    members: Input<Member>,
    scans: Input<Span>,
    scan_beams: Input<u32>,
    beams: Input<Beam>,
    medians: Input<Median>,
    means: Output<CellMean>,
) {
    let all =
        Cells { members: &members, scans: &scans, scan_beams: &scan_beams, beams: &beams, medians: &medians };
    let interval = &intervals[thread::block_index()];
    for cell in thread::block_stride(cells.len()) {
        // SAFETY: this cell of this interval is this thread's.
        let slot = unsafe { means.at(thread::block_index() * cells.len() + cell) };
        match all.mean(interval, cells[cell]) {
            Some(mean) => *slot = mean,
            None => slot.present = 0,
        }
    }
}
