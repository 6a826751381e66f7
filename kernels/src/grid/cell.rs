//! The weighted mean of the filtered echoes in one cell.

use super::{Beam, Median};
use crate::lanes::Lanes;
use crate::{Span, narrow};

/// In [`Cells::scan_beams`], a beam that the scan does not have.
pub const NO_BEAM: u32 = u32::MAX;

plain_data! {
    /// A gate that lies in a cell.
    pub struct Member {
        /// The cosine and sine of the beam's magnetic azimuth there.
        pub direction: [f64; 2],
        /// Its distance from the radar.
        pub slant_range_km: f64,
        /// The number of the geometry that puts it there.
        pub geometry: u32,
        /// The beam's number.
        pub beam: u16,
        /// The gate's number.
        pub gate: u16,
    }

    /// A cell that some beam has crossed.
    pub struct Cell {
        /// Its gates, by beam and then by gate.
        pub members: Span,
    }

    /// The span of time of one grid.
    pub struct Interval {
        /// Its filtered scans.
        pub scans: Span,
        /// The number of geometries that had been seen by its end.
        pub geometries: u32,
    }

    /// What a radar saw in one cell. Each pair of `f32` is a mean and its error.
    pub struct CellMean {
        /// The flow's northward and eastward parts. The host's `atan2` makes a direction of them.
        pub velocity_m_s: [f64; 2],
        /// The flow's speed.
        pub speed_m_s: [f32; 2],
        /// Signal-to-noise ratio.
        pub power_db: [f32; 2],
        /// Spectral width.
        pub width_m_s: [f32; 2],
        /// The distance from the radar.
        pub slant_range_km: f32,
        /// 1 if the cell has enough echoes. If 0, the other fields mean nothing.
        pub present: u32,
    }
}

/// The filtered echoes of some scans, and where each lies.
#[derive(Clone, Copy, Debug)]
pub struct Cells<'a> {
    /// The gates of all cells.
    pub members: &'a [Member],
    /// Each scan's part of `scan_beams`.
    pub scans: &'a [Span],
    /// For each scan and beam number, an index into `beams`, or [`NO_BEAM`].
    pub scan_beams: &'a [u32],
    /// The beams of all scans.
    pub beams: &'a [Beam],
    /// Their gates.
    pub medians: &'a [Median],
}

impl Cells<'_> {
    /// The mean of a cell, if more than a quarter of its gates had an echo.
    #[inline(always)]
    pub fn mean(&self, interval: &Interval, cell: Cell) -> Option<CellMean> {
        let (members, scans) = (&self.members[cell.members.range()], &self.scans[interval.scans.range()]);
        let (mut north, mut east, mut power, mut width, mut range_km) = (0.0, 0.0, 0.0, 0.0, 0.0);
        let (mut weights, mut count) = ([0.0; 3], 0_usize);
        for scan in scans {
            let beams = &self.scan_beams[scan.range()];
            for member in members {
                let beam = beams.get(usize::from(member.beam)).and_then(|&at| self.beams.get(at as usize));
                let Some(beam) = beam.filter(|beam| beam.geometry == member.geometry) else { continue };
                let median = &self.medians[beam.medians.start as usize + usize::from(member.gate)];
                if median.is_present() {
                    let (away, variance) = (-f64::from(median.value[0]), &median.variance);
                    north += away * member.direction[0] / variance[0];
                    east += away * member.direction[1] / variance[0];
                    power += f64::from(median.value[1]) / variance[1];
                    width += f64::from(median.value[2]) / variance[2];
                    for field in 0..3 {
                        weights[field] += 1.0 / variance[field];
                    }
                    range_km += member.slant_range_km;
                    count += 1;
                }
            }
        }
        // RST quirk (`GridTableTest`): the gates of every geometry so far count, in use or not. So a
        // radar that changes mode gets fewer vectors from then on.
        if count == 0
            || 4 * count
                <= scans.len() * members.iter().filter(|member| member.geometry < interval.geometries).count()
        {
            return None;
        }
        let (north, east) = (north / weights[0], east / weights[0]);
        let error = |field: usize| narrow(1.0 / Lanes::sqrt(weights[field]));
        Some(CellMean {
            velocity_m_s: [north, east],
            speed_m_s: [narrow(Lanes::sqrt(north * north + east * east)), error(0)],
            power_db: [narrow(power / weights[1]), error(1)],
            width_m_s: [narrow(width / weights[2]), error(2)],
            slant_range_km: narrow(range_km / count as f64),
            present: 1,
        })
    }
}
