//! The boxcar of three beams, three gates and three scans around each gate.

use super::Sample;
use super::median::{Median, Slot, Statistics};
use crate::Span;

/// The number of gates that [`Filter::survey`] takes at once, plus one on either side.
pub(super) const COLUMNS: usize = if cfg!(target_arch = "nvptx64") { 3 } else { 32 };

/// The places that must follow the last row, so that the filter can overrun it. Each row also needs
/// an empty place before it.
pub const TAIL_MARGIN: usize = COLUMNS;

plain_data! {
    /// How to filter.
    pub struct Method {
        /// A gate needs more than this weight of echoes around it. With 0 there is no filter: a beam
        /// has one neighbour, whose echoes are taken as they are.
        pub threshold: u32,
        /// 1 to put power and width each in its own order, and 0 to put them in order of velocity.
        pub sorts_each_field: u32,
    }

    /// One record that takes part in a scan's filter.
    pub struct Neighbour {
        /// The place of its first gate among the samples.
        pub row: u32,
        /// What each of its echoes weighs. One at the gate itself weighs twice as much.
        pub weight: u16,
        /// 1 if it is of the scan that is filtered, and 0 if of one on either side.
        pub is_current: u16,
    }

    /// One beam of a filtered scan.
    pub struct Beam {
        /// Four indices into the neighbours, which bound three runs: the records of the beam before, of this
        /// beam, and of the beam after.
        pub neighbours: [u32; 4],
        /// Its gates among the medians.
        pub medians: Span,
        /// 1 at the edge of the fan, where weights count half as much again, and 0 elsewhere.
        pub is_edge: u32,
        /// The number of its geometry.
        pub geometry: u32,
    }

    /// How many echoes a gate's median is taken from.
    pub struct Support {
        /// The number in its boxcar, or 0 if they are too few and it has no median.
        pub samples: u16,
        /// The number at the gate itself, in the scan that is filtered.
        pub own: u16,
    }
}

impl Beam {
    /// The [`Slot`]s that its gates need: one for three gates of each neighbour, and one to spare.
    #[inline(always)]
    pub fn slots(&self) -> usize {
        3 * (self.neighbours[3] - self.neighbours[0]) as usize + 1
    }

    /// The number of its gates.
    #[inline(always)]
    pub fn gates(&self) -> usize {
        self.medians.range().len()
    }
}

/// The echoes of some scans.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    /// How to filter them.
    pub method: Method,
    /// The beams of each filtered scan.
    pub beams: &'a [Beam],
    /// The records of each filtered scan, by beam and then by time.
    pub neighbours: &'a [Neighbour],
    /// 1 where there is a sample, and 0 where not.
    pub present: &'a [u8],
    /// The samples.
    pub samples: &'a [Sample],
}

impl Filter<'_> {
    /// Finds the support of some gates from `first` on: one on a GPU, and up to thirty on the CPU.
    #[inline(always)]
    pub fn survey(&self, beam: &Beam, first: usize, supports: &mut [Support]) {
        let [mut counts, mut weights, mut own_weights, mut own] = [[0_u16; COLUMNS]; 4];
        let [start, own_start, own_end, end] = beam.neighbours.map(|index| index as usize);
        for (index, neighbour) in (start..end).zip(&self.neighbours[start..end]) {
            let present = &self.present[neighbour.row as usize + first - 1..][..COLUMNS];
            let is_own = u16::from((own_start..own_end).contains(&index));
            for column in 0..COLUMNS {
                let count = u16::from(present[column]);
                counts[column] += count;
                weights[column] += count * neighbour.weight;
                own_weights[column] += count * (neighbour.weight * is_own);
                own[column] += count * (neighbour.is_current * is_own);
            }
        }
        // Where the scans differ in length, gates past the shortest do not count.
        let last_column = (beam.gates() - first) as u16;
        for column in 0..COLUMNS {
            let is_within = u16::from(column as u16 <= last_column);
            (counts[column], weights[column]) = (counts[column] * is_within, weights[column] * is_within);
        }
        let mut samples = own;
        if self.method.threshold > 0 {
            for at in 1..COLUMNS - 1 {
                let weight = weights[at - 1] + weights[at] + weights[at + 1] + own_weights[at];
                let is_surrounded = weight + weight / 2 * beam.is_edge as u16 > self.method.threshold as u16;
                samples[at] = (counts[at - 1] + counts[at] + counts[at + 1]) * u16::from(is_surrounded);
            }
        }
        for (at, support) in (1..COLUMNS - 1).zip(supports) {
            *support = Support { samples: samples[at], own: own[at] };
        }
    }

    /// A gate's echo as it is gridded without the filter.
    #[inline(always)]
    pub(super) fn unfiltered(&self, beam: &Beam, gate: usize) -> Median {
        Median::unfiltered(self.samples[self.neighbours[beam.neighbours[1] as usize].row as usize + gate])
    }

    /// The records of the beam before, of this beam or of the beam after, as `side` goes from 0 to 2.
    #[inline(always)]
    pub(super) fn side(&self, beam: &Beam, side: usize) -> &[Neighbour] {
        &self.neighbours[beam.neighbours[side] as usize..beam.neighbours[side + 1] as usize]
    }

    /// The median of one gate that has support, which is a GPU thread's job.
    #[inline(always)]
    pub fn median(&self, beam: &Beam, gate: usize, slots: &mut [Slot]) -> Median {
        if self.method.threshold == 0 {
            return self.unfiltered(beam, gate);
        }
        // The place before a row is empty, but the one after the last gate may be a longer record's.
        let (gates, mut count) = (2 + usize::from(gate + 1 < beam.gates()), 0);
        // This is RST's order. An absent sample is overwritten by the next, so that nothing branches.
        for side in 0..3 {
            for offset in 0..gates {
                for record in self.side(beam, side) {
                    let place = record.row as usize + gate + offset - 1;
                    slots[count].set(0, &self.samples[place]);
                    count += usize::from(self.present[place]);
                }
            }
        }
        Statistics::of::<f64>(&mut slots[..count], 1, self.method.sorts_each_field != 0).median(0)
    }
}
