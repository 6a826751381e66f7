//! Some intervals that can be gridded apart from all others, and their layout for the kernels.

use std::f64::consts::PI;
use std::sync::Arc;

use superdarn_core::Result;
use superdarn_core::device::Device;
use superdarn_core::records::Grid;
use superdarn_kernels::Span;
use superdarn_kernels::grid::{Beam, CellMean, Interval, Limits, NO_BEAM, Neighbour, ROW_MARGIN};
use superdarn_kernels::narrow;

use super::geometry::CellTable;
use super::kernel::{Gridding, Workspace};
use super::rows::Row;
use super::scans::{Scan, Window};
use crate::batching;

/// A scan with those on either side.
pub struct FilteredScan {
    pub window: Window,
    /// The number of gates that all three have.
    pub gates: u16,
    /// By beam number, the number of the beam's layout if any of the three has the beam.
    pub layouts: Vec<Option<u32>>,
}

/// One interval.
pub struct Plan {
    /// The result, but for its vectors.
    pub grid: Grid,
    pub scans: Vec<FilteredScan>,
    pub layouts_seen: u32,
}

pub struct Job {
    pub plans: Vec<Plan>,
    pub table: Arc<CellTable>,
    pub limits: Limits,
}

impl Job {
    pub fn run(self, device: &Device, workspace: &mut Workspace) -> Result<Vec<Grid>> {
        let mut grids = Vec::with_capacity(self.plans.len());
        batching::shrinking(&self.plans, device, |plans, device| {
            let batch = Batch::new(plans);
            device.scope(|scope| {
                scope.run(Gridding { batch, table: &self.table, limits: &self.limits, workspace })
            })?;
            let (means, cells) = (workspace.means.read()?, self.table.centres.len());
            grids.extend(
                plans
                    .iter()
                    .enumerate()
                    .map(|(index, plan)| self.finish(plan, &means[index * cells..][..cells])),
            );
            Ok(())
        })?;
        Ok(grids)
    }

    fn finish(&self, plan: &Plan, means: &[CellMean]) -> Grid {
        let mut grid = plan.grid.clone();
        let station = &mut grid.stations[0];
        for (&(mut vector), mean) in
            self.table.centres.iter().zip(means).filter(|(_, mean)| mean.present != 0)
        {
            let [north, east] = mean.velocity_m_s;
            (vector.station, vector.channel) = (station.station, station.channel);
            (vector.azimuth_deg, vector.slant_range_km) =
                (narrow(east.atan2(north) * 180.0 / PI), mean.slant_range_km);
            [vector.speed_m_s, vector.speed_error_m_s] = mean.speed_m_s;
            if grid.extended {
                [vector.power_db, vector.power_error_db] = mean.power_db;
                [vector.width_m_s, vector.width_error_m_s] = mean.width_m_s;
            }
            grid.vectors.push(vector);
        }
        station.vectors = grid.vectors.len() as i16;
        grid
    }
}

/// Intervals as the kernels' flat arrays.
#[derive(Default)]
pub struct Batch<'a> {
    /// Each record, and the place of its first gate among the samples.
    pub rows: Vec<(&'a Row, usize)>,
    pub sample_count: usize,
    pub median_count: usize,
    pub neighbours: Vec<Neighbour>,
    pub beams: Vec<Beam>,
    pub scan_beams: Vec<u32>,
    pub scans: Vec<Span>,
    pub intervals: Vec<Interval>,
    /// The scans that have their rows, and the index of the first of those.
    placed: Vec<(&'a Arc<Scan>, usize)>,
}

impl<'a> Batch<'a> {
    fn new(plans: &'a [Plan]) -> Self {
        let mut batch = Self { sample_count: ROW_MARGIN, ..Self::default() };
        for plan in plans {
            let scans = Span::new(batch.scans.len(), plan.scans.len());
            batch.intervals.push(Interval { scans, geometries: plan.layouts_seen });
            plan.scans.iter().for_each(|scan| batch.add(scan));
        }
        batch
    }

    /// The index of a scan's first row. Successive windows overlap, and share the rows.
    fn place(&mut self, scan: &'a Arc<Scan>) -> usize {
        if let Some(&(_, first)) =
            self.placed.iter().rev().take(3).find(|(other, _)| Arc::ptr_eq(other, scan))
        {
            return first;
        }
        let first = self.rows.len();
        for row in &scan.rows {
            self.rows.push((row, self.sample_count));
            self.sample_count += usize::from(row.header.gates) + ROW_MARGIN;
        }
        self.placed.push((scan, first));
        first
    }

    fn add(&mut self, FilteredScan { window, gates, layouts }: &'a FilteredScan) {
        // A counting sort by beam. `starts[beam + 1]` is where a beam's neighbours start.
        let mut starts = vec![0; layouts.len() + 3];
        window
            .iter()
            .flat_map(|scan| &scan.rows)
            .for_each(|row| starts[usize::from(row.header.beam) + 2] += 1);
        starts.iter_mut().fold(self.neighbours.len() as u32, |total, start| {
            *start += total;
            *start
        });
        let mut next = starts.clone();
        self.neighbours.resize(starts[layouts.len() + 2] as usize, Neighbour::default());
        for (scan, weight) in window.iter().zip([1, 2, 1]) {
            let first = self.place(scan);
            for &(row, place) in &self.rows[first..][..scan.rows.len()] {
                let slot = &mut next[usize::from(row.header.beam) + 1];
                self.neighbours[*slot as usize] = Neighbour { row: place as u32, weight };
                *slot += 1;
            }
        }

        self.scans.push(Span::new(self.scan_beams.len(), layouts.len()));
        for (number, layout) in layouts.iter().enumerate() {
            self.scan_beams.push(layout.map_or(NO_BEAM, |_| self.beams.len() as u32));
            if let Some(geometry) = *layout {
                self.beams.push(Beam {
                    neighbours: std::array::from_fn(|side| starts[number + side]),
                    medians: Span::new(self.median_count, (*gates).into()),
                    weight_scale: if number == 0 || number + 1 == layouts.len() { 1.5 } else { 1.0 },
                    geometry,
                });
                self.median_count += usize::from(*gates);
            }
        }
    }
}
