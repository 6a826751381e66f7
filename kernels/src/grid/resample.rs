//! A scan's value at the centre of a cell, from the gates around it.

use super::cell::Sums;
use super::median::FIELDS;
use super::{Beam, CellMean, Cells, Interval, Median, Member};

plain_data! {
    /// Where a cell's centre lies in one geometry.
    pub struct Probe {
        /// The gate that it lies in, with the range and the line of sight of the centre itself.
        pub member: Member,
        /// How far it is from that gate's middle, in beams and in gates, each from −0.5 to 0.5. With
        /// zeros, the gate is taken as it is.
        pub offset: [f64; 2],
    }
}

impl Cells<'_> {
    /// Replaces a cell's mean with that of the sweeps' values at its centre, and keeps its count of
    /// echoes.
    ///
    /// `spacings` has a number for each geometry, which is the same where the gates' ranges are.
    #[inline(always)]
    pub fn resample(&self, interval: &Interval, probes: &[Probe], spacings: &[u32], mean: &mut CellMean) {
        let mut sums = Sums::default();
        for sweep in &self.sweeps[interval.sweeps.range()] {
            for probe in probes {
                if let Some(median) = self.interpolate(&self.sweep_beams[sweep.range()], probe, spacings) {
                    sums.add(&median, &probe.member, interval);
                }
            }
        }
        mean.values = 0;
        if sums.count > 0 {
            *mean = CellMean { echoes: mean.echoes, ..sums.mean() };
        }
    }

    /// One sweep's value, unless the probe lies in a gap. Empty gates beside it take no part.
    ///
    /// Neighbouring medians share most of their echoes, so mixing them does not lessen their variance.
    #[inline(always)]
    fn interpolate(
        &self,
        beams: &[u32],
        Probe { member, offset }: &Probe,
        spacings: &[u32],
    ) -> Option<Median> {
        let (beam, gate) = (usize::from(member.beam), usize::from(member.gate));
        self.median(self.beam(beams, beam).filter(|own| own.geometry == member.geometry)?, gate)?;
        let is_alike =
            |other: &&Beam| spacings[other.geometry as usize] == spacings[member.geometry as usize];
        let (mut mixed, mut total) = (Median::default(), 0.0);
        for corner in 0..4 {
            let (beam, across) = tap(beam, offset[0], corner & 1 != 0);
            let (gate, along) = tap(gate, offset[1], corner & 2 != 0);
            let median = self.beam(beams, beam).filter(is_alike).and_then(|beam| self.median(beam, gate));
            let weight = across * along;
            // A neighbour of no weight is left out, since its value may not be finite.
            let Some(median) = median.filter(|_| weight > 0.0) else { continue };
            for field in 0..FIELDS {
                mixed.value[field] += weight * median.value[field];
                mixed.variance[field] += weight * median.variance[field];
            }
            total += weight;
        }
        for field in 0..FIELDS {
            mixed.value[field] /= total;
            mixed.variance[field] /= total;
        }
        Some(mixed)
    }

    #[inline(always)]
    fn median(&self, beam: &Beam, gate: usize) -> Option<&Median> {
        let place = (gate < beam.gates()).then(|| beam.medians.start as usize + gate)?;
        (self.supports[place].samples > 0).then(|| &self.medians[place])
    }
}

/// Along one axis, the number and the weight of the nearest point, or of the next on the offset's side.
/// The one before the first has a number that nothing has.
#[inline(always)]
fn tap(nearest: usize, offset: f64, is_next: bool) -> (usize, f64) {
    let (next, share) = if offset < 0.0 { (nearest.wrapping_sub(1), -offset) } else { (nearest + 1, offset) };
    if is_next { (next, share) } else { (nearest, 1.0 - share) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Span;
    use crate::grid::Support;

    /// The power at a probe in a scan of two beams of two gates, with these powers, or NaN for no echo.
    fn power_db(powers_db: [f64; 4], spacings: [u32; 2], offset: [f64; 2]) -> Option<f32> {
        let beam = |number: u32| Beam {
            medians: Span::new(2 * number as usize, 2),
            geometry: number,
            ..Beam::default()
        };
        let cells = Cells {
            members: &[],
            sweeps: &[Span::new(0, 2)],
            sweep_beams: &[0, 1],
            beams: &[beam(0), beam(1)],
            supports: &powers_db.map(|power| Support { samples: (!power.is_nan()).into(), own: 1 }),
            medians: &powers_db.map(|power| Median { value: [power; 3], variance: [1.0; 3] }),
        };
        let interval = Interval { sweeps: Span::new(0, 1), ..Interval::default() };
        let mut mean = CellMean::default();
        cells.resample(&interval, &[Probe { member: Member::default(), offset }], &spacings, &mut mean);
        (mean.values == 1).then_some(mean.power_db[0])
    }

    #[test]
    fn a_plane_is_followed_between_gates_and_not_past_the_edge_of_the_fan() {
        let plane = [10.0, 14.0, 18.0, 22.0];
        assert_eq!(power_db(plane, [0, 0], [0.25, 0.5]), Some(14.0));
        assert_eq!(power_db(plane, [0, 0], [0.0, 0.0]), Some(10.0));
        assert_eq!(power_db(plane, [0, 0], [-0.25, -0.5]), Some(10.0));
    }

    #[test]
    fn gaps_and_beams_with_other_ranges_are_not_crossed() {
        assert_eq!(power_db([f64::NAN, 14.0, 18.0, 22.0], [0, 0], [0.49, 0.49]), None);
        assert_eq!(power_db([10.0, 14.0, f64::NAN, f64::NAN], [0, 0], [0.25, 0.5]), Some(12.0));
        assert_eq!(power_db([10.0, 14.0, 18.0, 22.0], [0, 1], [0.25, 0.5]), Some(12.0));
    }
}
