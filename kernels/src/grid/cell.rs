//! The weighted mean of the filtered echoes in one cell.

use super::{Beam, Median, Support};
use crate::lanes::Lanes;
use crate::{Span, narrow};

/// In [`Cells::sweep_beams`], a beam that the sweep does not have.
pub const NO_BEAM: u32 = u32::MAX;

plain_data! {
    /// A gate that lies in a cell.
    pub struct Member {
        /// The cosine and sine of the beam's magnetic azimuth there.
        pub direction: [f64; 2],
        /// Its distance from the radar.
        pub slant_range_km: f64,
        /// What the Earth's rotation adds to the velocity of an echo there.
        pub corotation_m_s: f64,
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
        /// Its sweeps. A filtered scan is one sweep, and so is each record of an unfiltered one.
        pub sweeps: Span,
        /// 1 for velocities in an inertial frame, and 0 for the Earth's.
        pub is_inertial: u32,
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
        /// The number of values in the mean. If 0, the fields above mean nothing.
        pub values: u32,
        /// The number of echoes at the gates that have medians.
        pub echoes: u64,
    }
}

/// A gate, and the index of the cell that it lies in.
pub type Crossing = (Member, usize);

/// The filtered echoes of some scans, and where each lies.
#[derive(Clone, Copy, Debug)]
pub struct Cells<'a> {
    /// The gates of all cells.
    pub members: &'a [Member],
    /// Each sweep's part of `sweep_beams`.
    pub sweeps: &'a [Span],
    /// For each sweep and beam number, an index into `beams`, or [`NO_BEAM`].
    pub sweep_beams: &'a [u32],
    /// The beams of all sweeps.
    pub beams: &'a [Beam],
    /// The support of each of their gates.
    pub supports: &'a [Support],
    /// The median of each gate that has support.
    pub medians: &'a [Median],
}

impl Cells<'_> {
    /// Finds the mean of a cell's medians. Whether there are enough is for the caller to say.
    #[inline(always)]
    pub fn average(&self, interval: &Interval, cell: Cell, mean: &mut CellMean) {
        let members = &self.members[cell.members.range()];
        let mut sums = Sums::default();
        for sweep in &self.sweeps[interval.sweeps.range()] {
            let beams = &self.sweep_beams[sweep.range()];
            for member in members {
                let beam = self.beam(beams, member.beam.into());
                let Some(beam) = beam.filter(|beam| beam.geometry == member.geometry) else { continue };
                let place = beam.medians.start as usize + usize::from(member.gate);
                if self.supports[place].samples == 0 {
                    continue;
                }
                sums.add(&self.medians[place], member, interval);
                sums.echoes += u64::from(self.supports[place].own);
            }
        }
        (mean.values, mean.echoes) = (0, 0);
        if sums.count > 0 {
            *mean = sums.mean();
        }
    }

    /// The same for all cells at once, which is quicker on the CPU. `crossings` has each geometry's gates in order.
    ///
    /// `sums` is working memory for each cell, which starts and ends as the default.
    #[cfg(not(target_arch = "nvptx64"))]
    #[inline(always)]
    pub fn average_all(
        &self,
        interval: &Interval,
        crossings: &[std::vec::Vec<Crossing>],
        sums: &mut [Sums],
        means: &mut [CellMean],
    ) {
        for sweep in &self.sweeps[interval.sweeps.range()] {
            for beam in self.sweep_beams[sweep.range()].iter().filter_map(|&at| self.beams.get(at as usize)) {
                let (supports, medians) =
                    (&self.supports[beam.medians.range()], &self.medians[beam.medians.range()]);
                for (member, cell) in &crossings[beam.geometry as usize] {
                    let (gate, sums) = (usize::from(member.gate), &mut sums[*cell]);
                    if supports[gate].samples > 0 {
                        sums.add(&medians[gate], member, interval);
                        sums.echoes += u64::from(supports[gate].own);
                    }
                }
            }
        }
        for (sums, mean) in sums.iter_mut().zip(means) {
            (mean.values, mean.echoes) = (0, 0);
            if sums.count > 0 {
                *mean = core::mem::take(sums).mean();
            }
        }
    }

    /// The beam with this number among a sweep's `beams`, if it has one.
    #[inline(always)]
    pub(super) fn beam(&self, beams: &[u32], number: usize) -> Option<&Beam> {
        beams.get(number).and_then(|&at| self.beams.get(at as usize))
    }
}

/// Sums of filtered echoes, each value divided by its variance.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Sums {
    /// Northward and eastward velocity, power and width; the reciprocal variances of velocity, power and width;
    /// and slant range, which has no weight. Together they fill a vector, and so take one division.
    totals: [f64; 8],
    pub(super) count: usize,
    pub(super) echoes: u64,
}

impl Sums {
    #[inline(always)]
    pub(super) fn add(&mut self, median: &Median, member: &Member, interval: &Interval) {
        let [velocity, power, width] = median.value;
        let [velocity_variance, power_variance, width_variance] = median.variance;
        // A positive velocity is towards the radar, against the beam's direction.
        let [cosine, sine] = member.direction;
        // RST divides by the variance last in the Earth's frame, and first in the inertial one. The bits
        // differ.
        let (velocities, factors) = if interval.is_inertial == 0 {
            ([-velocity * cosine, -velocity * sine], [1.0; 2])
        } else {
            ([-(velocity + member.corotation_m_s); 2], member.direction)
        };
        let values = [velocities[0], velocities[1], power, width, 1.0, 1.0, 1.0, member.slant_range_km];
        let variances = [
            velocity_variance,
            velocity_variance,
            power_variance,
            width_variance,
            velocity_variance,
            power_variance,
            width_variance,
            1.0,
        ];
        let factors = [factors[0], factors[1], 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];
        for (index, total) in self.totals.iter_mut().enumerate() {
            *total += values[index] / variances[index] * factors[index];
        }
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn mean(&self) -> CellMean {
        let [north, east, power, width, weights @ .., range_km] = self.totals;
        let (north, east) = (north / weights[0], east / weights[0]);
        let error = |field: usize| narrow(1.0 / Lanes::sqrt(weights[field]));
        CellMean {
            velocity_m_s: [north, east],
            speed_m_s: [narrow(Lanes::sqrt(north * north + east * east)), error(0)],
            power_db: [narrow(power / weights[1]), error(1)],
            width_m_s: [narrow(width / weights[2]), error(2)],
            slant_range_km: narrow(range_km / self.count as f64),
            values: self.count as u32,
            echoes: self.echoes,
        }
    }
}
