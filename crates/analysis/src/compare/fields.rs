//! Adding up the differences in each field.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use superdarn_algorithms::statistics::{Moments, Quantiles};
use superdarn_core::records::{Field, Values};
use superdarn_io::Untyped;

use super::FieldDifference;
use super::pairing::{find, numbers, paired_rows, row_keys};

const OF_THE_RUN: [&[u8]; 2] = [b"origin.time", b"origin.command"];

#[derive(Default)]
pub struct Tallies(FxHashMap<Vec<u8>, Tally>);

#[derive(Default)]
struct Tally {
    /// The number of fields that were seen before it.
    rank: usize,
    /// The number of values on each side.
    values: [u64; 2],
    compared: u64,
    differing: u64,
    differences: Moments,
    squares: Moments,
    magnitudes: Quantiles,
}

impl Tallies {
    pub fn add(&mut self, records @ [first, second]: [&Untyped; 2]) {
        let mut pairings = BTreeMap::new();
        for (side, record) in records.into_iter().enumerate() {
            for field in record.0.iter().filter(|field| !OF_THE_RUN.contains(&field.name.as_bytes())) {
                let (name, rank) = (field.name.as_bytes(), self.0.len());
                let tally = self.0.entry(name.to_vec()).or_insert_with(|| Tally { rank, ..Tally::default() });
                tally.values[side] += field.shape.iter().product::<usize>() as u64;
                if side == 0
                    && let Some(other) = find(second, name)
                {
                    let keys = row_keys(first, field);
                    let is_keyed = !keys.is_empty() && keys == row_keys(second, other);
                    let rows =
                        is_keyed.then(|| pairings.entry(keys).or_insert_with(|| paired_rows(records, keys)));
                    tally.add([field, other], rows.map(|rows| &rows[..]));
                }
            }
        }
    }

    pub fn finish(self) -> Vec<FieldDifference> {
        let mut tallies = Vec::from_iter(self.0);
        tallies.sort_unstable_by_key(|(_, tally)| tally.rank);
        let summary = |(name, tally): (Vec<u8>, Tally)| FieldDifference {
            name: String::from_utf8_lossy(&name).into_owned(),
            compared: tally.compared,
            differing: tally.differing,
            only_first: tally.values[0].saturating_sub(tally.compared),
            only_second: tally.values[1].saturating_sub(tally.compared),
            mean: tally.differences.mean(),
            rms: tally.squares.mean().sqrt(),
            median: tally.magnitudes.quantile(0.5),
            largest: tally.magnitudes.quantile(1.0),
        };
        tallies.into_iter().map(summary).collect()
    }
}

impl Tally {
    /// Compares the values of some pairs of rows, or else of the whole fields, in order.
    fn add(&mut self, fields: [&Field; 2], rows: Option<&[[usize; 2]]>) {
        if let [Values::Text(first), Values::Text(second)] = fields.map(|field| &field.values) {
            self.compared += first.len().min(second.len()) as u64;
            self.differing += first.iter().zip(second).filter(|(a, b)| a != b).count() as u64;
        }
        let [Some(first), Some(second)] = fields.map(numbers) else { return };
        let widths = fields.map(|field| field.shape.iter().skip(rows.iter().len()).product::<usize>());
        for &[a, b] in rows.unwrap_or(&[[0, 0]]) {
            let row = |values: &'_ Vec<f64>, row: usize, width: usize| {
                row * width..values.len().min((row + 1) * width)
            };
            let (first, second) =
                (first.get(row(&first, a, widths[0])), second.get(row(&second, b, widths[1])));
            for (a, b) in first.into_iter().flatten().zip(second.into_iter().flatten()) {
                self.compared += 1;
                self.differing += u64::from(a != b && !(a.is_nan() && b.is_nan()));
                self.differences.add(b - a);
                self.squares.add((b - a).powi(2));
                self.magnitudes.add((b - a).abs());
            }
        }
    }
}
