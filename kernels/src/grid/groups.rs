//! The median filter on the CPU, where gates that have equally many echoes around them share the lanes.

use std::vec::Vec;

use super::filter::COLUMNS;
use super::median::{GROUP, Statistics};
use super::{Beam, Filter, Median, Neighbour, Sample, Slot, Support};
use crate::lanes::Lanes;

/// The echoes that three gates of a beam usually have at most: one from each of three scans.
const USUAL_RUN: usize = 9;

/// The filter's working memory, which is kept from batch to batch.
#[derive(Default)]
pub struct FilterMemory {
    /// The echoes of each beam's records, by gate and then by time. Those around a gate are three runs of these,
    /// from three beams, and that is RST's order.
    echoes: Vec<Sample>,
    /// The gates that have medians, by their number of echoes.
    gates: Vec<Vec<Gate>>,
    /// For the three beams in hand, where each gate's echoes start, from the gate before the first on.
    starts: [Vec<u32>; 3],
    slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
struct Gate {
    /// Its place among the medians.
    place: u32,
    /// The start and the end of each of its runs.
    runs: [[u32; 2]; 3],
}

impl Filter<'_> {
    /// Filters every gate.
    #[inline(always)]
    pub fn all<L: Lanes>(&self, memory: &mut FilterMemory, supports: &mut [Support], medians: &mut [Median]) {
        for beam in self.beams {
            let supports = &mut supports[beam.medians.range()];
            for (first, supports) in (0..).step_by(COLUMNS - 2).zip(supports.chunks_mut(COLUMNS - 2)) {
                self.survey(beam, first, supports);
            }
        }
        if self.method.threshold == 0 {
            for beam in self.beams {
                for (gate, place) in
                    beam.medians.range().enumerate().filter(|&(_, at)| supports[at].samples > 0)
                {
                    medians[place] = self.unfiltered(beam, gate);
                }
            }
            return;
        }
        self.list_gates(supports, memory);
        let FilterMemory { echoes, gates, slots, .. } = memory;
        slots.resize(gates.len() + USUAL_RUN, Slot::default());
        for (count, gates) in gates.iter().enumerate() {
            for group in gates.chunks(GROUP) {
                for (column, gate) in (0..GROUP).zip(group) {
                    gather(echoes, gate, column, slots);
                }
                let found =
                    Statistics::of::<L>(&mut slots[..count], group.len(), self.method.sorts_each_field != 0);
                for (column, gate) in (0..GROUP).zip(group) {
                    medians[gate.place as usize] = found.median(column);
                }
            }
        }
    }

    #[inline(always)]
    fn list_gates(
        &self,
        supports: &[Support],
        FilterMemory { echoes, gates, starts, .. }: &mut FilterMemory,
    ) {
        gates.resize_with(self.beams.iter().map(Beam::slots).max().unwrap_or(0), Vec::new);
        gates.iter_mut().for_each(Vec::clear);
        let (mut listed, mut last) = (0, None::<&Beam>);
        for beam in self.beams {
            // Two of a beam's sides are usually those of the beam before.
            let follows = last.is_some_and(|last| {
                last.neighbours[1..] == beam.neighbours[..3] && last.gates() == beam.gates()
            });
            starts.rotate_left(1);
            for side in if follows { 2..3 } else { 0..3 } {
                let records = self.side(beam, side);
                let room = listed + records.len() * beam.gates() + USUAL_RUN;
                echoes.resize(room.max(echoes.len()), Sample::default());
                starts[side].resize(beam.gates() + 3, 0);
                let (starts, row) = (&mut starts[side], |record| self.row(record, beam.gates()));
                listed = match records {
                    // A record from each scan is usual, and the compiler unrolls a loop of known length.
                    [before, now, after] => {
                        list_echoes([row(before), row(now), row(after)], listed, echoes, starts)
                    }
                    _ => list_echoes(Vec::from_iter(records.iter().map(row)), listed, echoes, starts),
                };
            }
            last = Some(beam);
            let windows = starts[0].windows(4).zip(starts[1].windows(4)).zip(starts[2].windows(4));
            for ((place, support), ((before, own), after)) in
                (beam.medians.start..).zip(&supports[beam.medians.range()]).zip(windows)
            {
                if support.samples > 0 {
                    let runs = [[before[0], before[3]], [own[0], own[3]], [after[0], after[3]]];
                    gates[usize::from(support.samples)].push(Gate { place, runs });
                }
            }
        }
    }

    #[inline(always)]
    fn row(&self, record: &Neighbour, gates: usize) -> Row<'_> {
        (&self.present[record.row as usize..][..gates], &self.samples[record.row as usize..][..gates])
    }
}

/// Whether each of a record's gates has a sample, and the samples.
type Row<'a> = (&'a [u8], &'a [Sample]);

/// Adds the echoes of one beam's records to the `listed` ones, and returns the new number.
#[inline(always)]
fn list_echoes<'a>(
    rows: impl AsRef<[Row<'a>]>,
    mut listed: usize,
    echoes: &mut [Sample],
    starts: &mut [u32],
) -> usize {
    let [before, gates @ .., after, end] = starts else { return listed };
    *before = listed as u32;
    for (gate, start) in gates.iter_mut().enumerate() {
        *start = listed as u32;
        // Echoes come in patches, so a processor can predict this. Within one it cannot, so there an absent sample
        // is stored too, and overwritten by the next.
        if rows.as_ref().iter().fold(0, |any, (present, _)| any | present[gate]) != 0 {
            for (present, samples) in rows.as_ref() {
                echoes[listed] = samples[gate];
                listed += usize::from(present[gate]);
            }
        }
    }
    (*after, *end) = (listed as u32, listed as u32);
    listed
}

/// Puts the echoes around a gate in a column of the slots. What is copied past a run's end is overwritten or unused.
#[inline(always)]
fn gather(echoes: &[Sample], gate: &Gate, column: usize, slots: &mut [Slot]) {
    let mut count = 0;
    for &[start, end] in &gate.runs {
        let (echoes, len) = (&echoes[start as usize..], (end - start) as usize);
        let (usual, slots) = (&echoes[..USUAL_RUN], &mut slots[count..]);
        for (index, slot) in slots[..USUAL_RUN].iter_mut().enumerate() {
            slot.set(column, &usual[index]);
        }
        for index in USUAL_RUN..len {
            slots[index].set(column, &echoes[index]);
        }
        count += len;
    }
}
