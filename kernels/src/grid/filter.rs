//! The boxcar of three beams, three gates and three scans around each gate.

use super::Sample;
use super::median::{self, Median, Scratch};
use crate::Span;
use crate::lanes::Lanes;

/// A gate needs more than this weight of echoes around it.
const MIN_WEIGHT: f64 = 12.0;

plain_data! {
    /// One record that takes part in a scan's filter.
    pub struct Neighbour {
        /// The place of its first gate among the samples.
        pub row: u32,
        /// 2 if it is of the middle scan, and 1 if not.
        pub weight: u32,
    }

    /// One beam of a filtered scan.
    pub struct Beam {
        /// Where the neighbours on the beam before, on this beam and on the beam after start, and end.
        pub neighbours: [u32; 4],
        /// Its gates among the medians.
        pub medians: Span,
        /// 1.5 at the edge of the fan, to make up for the missing neighbour, and 1 elsewhere.
        pub weight_scale: f32,
        /// The number of its geometry.
        pub geometry: u32,
    }
}

impl Beam {
    /// The memory that a [`Scratch`] needs: three values for each of three gates of each neighbour.
    #[inline(always)]
    pub fn scratch_len(&self) -> usize {
        9 * (self.neighbours[3] - self.neighbours[0]) as usize
    }
}

/// The echoes of some scans.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    /// The records of each filtered scan, by beam and then by time.
    pub neighbours: &'a [Neighbour],
    /// 1 where there is a sample, and 0 where not.
    pub present: &'a [u8],
    /// The samples.
    pub samples: &'a [Sample],
}

impl Filter<'_> {
    /// 1 for each of `L::WIDTH` gates from `gate` that has enough echoes around it, and 0 for the others.
    #[inline(always)]
    pub fn is_surrounded<L: Lanes>(&self, beam: &Beam, gate: usize) -> L {
        let (mut near, mut far) = (L::zero(), L::zero());
        let [first, own_first, own_end, end] = beam.neighbours.map(|index| index as usize);
        for (index, neighbour) in (first..end).zip(&self.neighbours[first..end]) {
            let present = &self.present[neighbour.row as usize + gate - 1..][..L::WIDTH + 2];
            let before = L::from_fn(|lane| present[lane].into());
            let middle = L::from_fn(|lane| present[lane + 1].into());
            let after = L::from_fn(|lane| present[lane + 2].into());
            let middle_weight = if (own_first..own_end).contains(&index) { 2.0 } else { 1.0 };
            let weight = L::splat(neighbour.weight.into());
            near = middle.mul_add(L::splat(middle_weight), before).mul_add(weight, near);
            far = after.mul_add(weight, far);
        }
        // Where the scans differ in length, gates past the shortest do not count.
        let next_gate = L::from_fn(|lane| lane as f64) + (gate + 1) as f64;
        let weight = near + far.or_zero(next_gate.lt(L::splat(beam.medians.range().len() as f64)));
        let weight = (weight * f64::from(beam.weight_scale)).floor();
        L::splat(1.0).or_zero(L::splat(MIN_WEIGHT).lt(weight))
    }

    /// Finds the median of the echoes around a gate that [`is_surrounded`](Self::is_surrounded).
    #[inline(always)]
    pub fn median<L: Lanes>(&self, beam: &Beam, gate: usize, scratch: &mut Scratch<'_>, median: &mut Median) {
        // The place before a row is empty, but the one after the last gate may be a longer record's.
        let gates = 2 + usize::from(gate + 1 < beam.medians.range().len());
        let (found, mut count) = (&mut *scratch.found, 0);
        let mut note = |records: &[Neighbour], next_gate: usize| {
            for record in records {
                let place = record.row as usize + next_gate - 1;
                found[count] = place as u32;
                count += usize::from(self.present[place]);
            }
        };
        for side in 0..3 {
            let records =
                &self.neighbours[beam.neighbours[side] as usize..beam.neighbours[side + 1] as usize];
            // A record from each scan is usual, and the compiler unrolls a loop of known length.
            if let (3, Ok(records)) = (gates, <&[Neighbour; 3]>::try_from(records)) {
                for offset in 0..3 {
                    note(records, gate + offset);
                }
            } else {
                for offset in 0..gates {
                    note(records, gate + offset);
                }
            }
        }
        median::find::<L>(self.samples, count, scratch, median);
    }
}
