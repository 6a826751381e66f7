//! The median filter and the cell means of one batch, on either kind of device.

use std::sync::Arc;

use superdarn_core::device::{Arg, Device, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_kernels::PTX;
use superdarn_kernels::grid::{
    Beam, CellMean, Cells, Filter, FilterMemory, FittedRow, GPU_SLOT_BYTES, Limits, Median, Method, Sample,
    Sums, Support, TAIL_MARGIN,
};
use superdarn_kernels::lanes::{Lanes, Task};

use super::batch::Batch;
use super::geometry::CellTable;
use super::rows::{Echoes, Row};

/// Threads in a block, enough for the gates of most records at once.
const THREADS: u32 = 128;
/// The most threads in a block of the filter, where each needs about 2 kB of shared memory.
const FILTER_THREADS: usize = 32;

/// What one thread keeps from batch to batch.
#[derive(Default)]
pub struct Workspace {
    present: Mirrored<u8>,
    samples: Mirrored<Sample>,
    supports: Mirrored<Support>,
    medians: Mirrored<Median>,
    filter: FilterMemory,
    /// The result: for each interval, the mean of each cell.
    pub means: Mirrored<CellMean>,
}

pub struct Gridding<'a> {
    pub batch: Batch<'a>,
    pub table: &'a CellTable,
    pub limits: Limits,
    pub method: Method,
    pub workspace: &'a mut Workspace,
}

impl Gridding<'_> {
    /// Sizes the arrays, and fills the rows that the host has.
    fn prepare(&mut self, device: &Device) -> Result<(), DeviceError> {
        let (batch, workspace) = (&self.batch, &mut *self.workspace);
        let has_samples = |(row, _): &(&Row, usize)| matches!(row.source.echoes, Echoes::Admitted(_));
        workspace.present.reset(device, batch.sample_count + TAIL_MARGIN);
        workspace.samples.reset(device, batch.sample_count + TAIL_MARGIN);
        workspace.supports.reset(device, batch.median_count);
        workspace.medians.reset(device, batch.median_count);
        workspace.means.reset(device, batch.intervals.len() * self.table.centres.len());
        let present = workspace.present.overwrite()?;
        present.fill(0);
        // Samples that come only from the GPU need no side on the host.
        if device.is_gpu() && !batch.rows.iter().any(has_samples) {
            return Ok(());
        }
        let samples = workspace.samples.overwrite()?;
        for &(row, first) in &batch.rows {
            let mut put = |gate: usize, sample| (present[first + gate], samples[first + gate]) = (1, sample);
            match &row.source.echoes {
                Echoes::Admitted(all) => all[row.header.echoes.range()]
                    .iter()
                    .for_each(|&(gate, sample)| put(gate as usize, sample)),
                Echoes::Resident(_) if device.is_gpu() => {}
                Echoes::Resident(all) => {
                    for (gate, fit) in
                        (row.header.first_usable_gate.into()..).zip(&all.read()?[row.header.echoes.range()])
                    {
                        self.limits.sample(fit).into_iter().for_each(|sample| put(gate, sample));
                    }
                }
            }
        }
        Ok(())
    }

    /// Fills the rows whose fits are on a GPU.
    fn gather(&mut self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
        for run in self.batch.rows.chunk_by(|(row, _), (next, _)| Arc::ptr_eq(&row.source, &next.source)) {
            let Echoes::Resident(fits) = &run[0].0.source.echoes else { continue };
            let rows = run.iter().map(|&(Row { header, .. }, place)| FittedRow {
                fits: header.echoes,
                row: place as u64 + u64::from(header.first_usable_gate),
            });
            let rows = Mirrored::from(rows.collect::<Vec<_>>());
            let Workspace { present, samples, .. } = &mut *self.workspace;
            let arguments = [
                Arg::value(&self.limits),
                Arg::read(&rows),
                Arg::read(fits),
                Arg::update(present),
                Arg::update(samples),
            ];
            // SAFETY: these are the entry point's parameters, with a block for each row, and rows are apart.
            unsafe {
                launcher.launch(Entry::new(PTX, "grid_rows"), Shape::blocks(run.len(), THREADS), arguments)?
            };
        }
        Ok(())
    }
}

impl Kernel for Gridding<'_> {
    const NAME: &'static str = "grid";

    fn cpu(mut self, isa: Isa) -> Result<(), DeviceError> {
        self.prepare(&Device::cpu_with(isa))?;
        isa.run(self)
    }

    fn gpu(mut self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
        // An odd number spreads the threads' slots over the banks of shared memory.
        let slots = self.batch.beams.iter().map(Beam::slots).max().unwrap_or(0) | 1;
        let threads = FILTER_THREADS.min(launcher.max_shared_bytes() / (slots * GPU_SLOT_BYTES));
        if threads == 0 {
            return launcher.fall_back(self);
        }
        self.prepare(launcher.device())?;
        self.gather(launcher)?;
        let (batch, Workspace { present, samples, supports, medians, means, .. }) =
            (self.batch, self.workspace);
        let (beams, neighbours) = (Mirrored::from(batch.beams), Mirrored::from(batch.neighbours));
        let (sweeps, sweep_beams) = (Mirrored::from(batch.sweeps), Mirrored::from(batch.sweep_beams));
        let intervals = Mirrored::from(batch.intervals);
        let each_beam =
            Shape::blocks(beams.len(), threads as u32).with_shared_bytes(threads * slots * GPU_SLOT_BYTES);
        let (each_mean, slots) = (Shape::items(means.len()), slots as u64);

        let arguments = [
            Arg::value(&self.method),
            Arg::value(&slots),
            Arg::read(&beams),
            Arg::read(&neighbours),
            Arg::read(present),
            Arg::read(samples),
            Arg::overwrite(supports),
            Arg::overwrite(medians),
        ];
        // SAFETY: these are the entry point's parameters, with a block for each beam, and beams' medians are apart.
        unsafe { launcher.launch(Entry::new(PTX, "grid_filter"), each_beam, arguments)? };
        let arguments = [
            Arg::read(&intervals),
            Arg::read(&self.table.cells),
            Arg::read(&self.table.members),
            Arg::read(&sweeps),
            Arg::read(&sweep_beams),
            Arg::read(&beams),
            Arg::read(supports),
            Arg::read(medians),
            Arg::overwrite(means),
        ];
        // SAFETY: these are the entry point's parameters, and it checks its indices.
        unsafe { launcher.launch(Entry::new(PTX, "grid_cells"), each_mean, arguments)? };
        let Some(table) = &self.table.resampling else { return Ok(()) };
        let arguments = [
            Arg::read(&intervals),
            Arg::read(&table.spans),
            Arg::read(&table.probes),
            Arg::read(&table.spacings),
            Arg::read(&sweeps),
            Arg::read(&sweep_beams),
            Arg::read(&beams),
            Arg::read(supports),
            Arg::read(medians),
            Arg::update(means),
        ];
        // SAFETY: these are the entry point's parameters, and it checks its indices.
        unsafe { launcher.launch(Entry::new(PTX, "grid_resample"), each_mean, arguments) }
    }
}

impl Task for Gridding<'_> {
    type Output = Result<(), DeviceError>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let (batch, Workspace { present, samples, supports, medians, filter: memory, means }) =
            (&self.batch, self.workspace);
        let (beams, neighbours) = (&batch.beams[..], &batch.neighbours[..]);
        let filter = Filter {
            method: self.method,
            beams,
            neighbours,
            present: present.read()?,
            samples: samples.read()?,
        };
        let (supports, medians) = (supports.overwrite()?, medians.overwrite()?);
        filter.all::<L>(memory, supports, medians);

        let all = Cells {
            members: &[],
            sweeps: &batch.sweeps,
            sweep_beams: &batch.sweep_beams,
            beams,
            supports,
            medians,
        };
        let means = means.overwrite()?;
        let mut sums = vec![Sums::default(); self.table.centres.len()];
        for (interval, means) in batch.intervals.iter().zip(means.chunks_mut(sums.len().max(1))) {
            all.average_all(interval, &self.table.crossings, &mut sums, means);
        }

        let Some(table) = &self.table.resampling else { return Ok(()) };
        let (spans, probes, spacings) = (table.spans.read()?, table.probes.read()?, table.spacings.read()?);
        let mut each = means.iter_mut();
        for interval in &batch.intervals {
            for (span, mean) in spans.iter().zip(&mut each) {
                all.resample(interval, &probes[span.range()], spacings, mean);
            }
        }
        Ok(())
    }
}
