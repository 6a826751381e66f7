//! Sharing a batch's gates out among vectors.

use superdarn_kernels::fitting::Gate;
use superdarn_kernels::lanes::Lanes;

use super::batch::Batch;

/// The gates that are to be fitted, in the order of their records.
#[derive(Default)]
pub struct Queue {
    /// The index of each one's record, and its number there.
    gates: Vec<(usize, usize)>,
    /// Its layout, its length and its place in `gates`, from the highest bits down.
    keys: Vec<u64>,
    /// The same, by layout and then by length.
    sorted: Vec<u64>,
}

const PLACE_BITS: u32 = 30;
const LENGTH_BITS: u32 = 5;

impl Queue {
    pub fn clear(&mut self) {
        self.gates.clear();
        self.keys.clear();
    }

    /// Adds a gate whose fit will go through about `length` lags.
    #[inline(always)]
    pub fn push(&mut self, batch: &Batch<'_>, index: usize, gate: usize, length: usize) {
        let kind = u64::from(batch.layout(index)) << LENGTH_BITS | length.min((1 << LENGTH_BITS) - 1) as u64;
        self.keys.push(kind << PLACE_BITS | self.gates.len() as u64);
        self.gates.push((index, gate));
    }

    /// Each gate's record and number.
    pub fn gates(&self) -> &[(usize, usize)] {
        &self.gates
    }

    /// The gates' places, a vector's worth at a time. A vector takes as long as its longest ACF, so those
    /// of like length go together. One that is short of gates repeats its last.
    #[inline(always)]
    pub fn vectors<L: Lanes>(&mut self) -> impl Iterator<Item = Vector<'_>> {
        self.sort();
        let layouts = self.sorted.chunk_by(|a, b| (a ^ b) >> (PLACE_BITS + LENGTH_BITS) == 0);
        layouts.flat_map(|keys| keys.chunks(L::WIDTH)).map(|keys| Vector { keys, gates: &self.gates })
    }

    /// A counting sort by length. Most batches have one layout, and then no more is needed.
    fn sort(&mut self) {
        let length = |key: u64| (key >> PLACE_BITS) as usize % (1 << LENGTH_BITS);
        let mut starts = [0; (1 << LENGTH_BITS) + 1];
        self.keys.iter().for_each(|&key| starts[length(key) + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        self.sorted.resize(self.keys.len(), 0);
        for &key in &self.keys {
            self.sorted[starts[length(key)]] = key;
            starts[length(key)] += 1;
        }
        self.sorted.sort_by_key(|key| key >> (PLACE_BITS + LENGTH_BITS));
    }
}

/// The gates of one vector.
pub struct Vector<'a> {
    keys: &'a [u64],
    gates: &'a [(usize, usize)],
}

impl Vector<'_> {
    /// The place in the queue of a lane's gate.
    #[inline(always)]
    pub fn place(&self, lane: usize) -> usize {
        (self.keys[lane.min(self.keys.len() - 1)] % (1 << PLACE_BITS)) as usize
    }

    /// Fills `lanes` with the gates, given the fit of each record.
    #[inline(always)]
    pub fn load<'b, L: Lanes, F>(&self, batch: &'b Batch<'_>, fits: &'b [F], lanes: &mut Vec<Gate<'b, F>>) {
        lanes.clear();
        for lane in 0..L::WIDTH {
            let (index, gate) = self.gates[self.place(lane)];
            lanes.push(batch.gate(index, &fits[index], gate));
        }
    }
}
