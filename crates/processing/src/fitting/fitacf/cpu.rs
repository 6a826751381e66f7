//! FITACF on the CPU: the strong gates of a batch's records, packed into SIMD lanes.

use superdarn_core::records::{Complex32, Rawacf};
use superdarn_kernels::fitacf2::sieve::{Squares, find_clear_lags, large_lags};
use superdarn_kernels::fitting::batch::{ModePlace, NO_ROW};
use superdarn_kernels::fitting::{Gate, Period, WORD_BITS};
use superdarn_kernels::lanes::{Lanes, MAX_WIDTH, Task};
use superdarn_kernels::{fitacf2, fitacf3, narrow};

use super::mode::Modes;
use super::{Job, Version, Workspace, constants, record};
use crate::fitting::products::find_rows;

pub struct Three<'a>(pub Job<'a>, pub &'a mut Workspace);

impl Task for Three<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self(Job { station, records, fits }, Workspace { modes, noise_biases, staged }) = self;
        let batch = Batch::new(Version::Three, records, modes, staged);
        let mut periods = Vec::with_capacity(records.len());
        for (index, (raw, record)) in records.iter().zip(&mut *fits).enumerate() {
            let sounding = constants::for_version_3(station, &raw.sounding, noise_biases);
            let fit = fitacf3::Fit::new(sounding, batch.period(index));
            record.sky_noise = narrow(fit.noise);
            for powers in batch.staged[index].lag0_power.chunks_exact(L::WIDTH) {
                let powers_db = fit.lag0_power_db(L::from_fn(|lane| powers[lane]));
                record.lag0_power_db.extend_from_slice(&powers_db.narrow()[..L::WIDTH]);
            }
            record.lag0_power_db.truncate(raw.sounding.gates as usize);
            periods.push(fit);
        }

        let (mut scratch, mut queue) =
            (vec![fitacf3::Scratch::<L>::default(); batch.scratch_len()], Queue::new());
        for group in batch.groups() {
            queue.clear();
            for index in group {
                let (fit, is_averaged) = (&periods[index], records[index].sounding.averages > 0);
                for (number, &row) in batch.staged[index].rows.iter().enumerate() {
                    // A gate with no lag products has too few lags, unless nothing is being rejected.
                    if fit.is_candidate(number) && (row != NO_ROW || !is_averaged) {
                        queue.push(index, batch.gate(index, fit, number));
                    }
                }
            }
            for (owners, gates) in queue.vectors::<L>() {
                fitacf3::Fit::gates::<L>(gates, &mut scratch[..], |lane, result| {
                    if let Some(&owner) = owners.get(lane) {
                        record::add_gate(&mut fits[owner], gates[lane].number, &result, None);
                    }
                });
            }
        }
    }
}

pub struct Two<'a>(pub Job<'a>, pub &'a mut Workspace);

impl Task for Two<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self(Job { station, records, fits }, Workspace { modes, staged, .. }) = self;
        let batch = Batch::new(Version::Two, records, modes, staged);
        let (mut periods, mut sieve) = (Vec::with_capacity(records.len()), Sieve::default());
        for (index, (raw, record)) in records.iter().zip(&mut *fits).enumerate() {
            let (sounding, period) = (constants::for_version_2(station, &raw.sounding), batch.period(index));
            sieve.fill(raw, &period);
            let (rows, acf) = (&batch.staged[index].rows, |gate| batch.row(index, &raw.acf, gate));
            let fit = fitacf2::Fit::new(
                sounding,
                period,
                acf,
                #[inline(always)]
                |gate, limit| large_lags(sieve.squares(rows[gate]), limit),
            );
            record.sky_noise = narrow(fit.noise);
            for powers in batch.staged[index].lag0_power.chunks_exact(L::WIDTH) {
                let powers_db = fit.lag0_power_db(L::from_fn(|lane| powers[lane]));
                record.lag0_power_db.extend_from_slice(&powers_db.narrow()[..L::WIDTH]);
            }
            record.lag0_power_db.truncate(rows.len());
            let mut passed = Vec::with_capacity(rows.len());
            for (gate, &row) in rows.iter().enumerate() {
                if fit.is_candidate(acf(gate)) {
                    passed.extend(
                        fit.length(sieve.squares(row), sieve.clear_lags[gate]).map(|length| (length, gate)),
                    );
                }
            }
            periods.push((fit, passed));
        }

        let (mut scratch, mut queue) =
            (vec![fitacf2::Scratch::<L>::default(); batch.scratch_len()], Queue::new());
        let (mut gates, mut order, mut results) = (Vec::new(), Vec::new(), Vec::new());
        for group in batch.groups() {
            gates.clear();
            order.clear();
            for index in group {
                for &(length, number) in &periods[index].1 {
                    order.push(u64::from(length) << 32 | gates.len() as u64);
                    gates.push((index, number));
                }
            }
            // A vector takes as long as its longest ACF, so those of like length go together.
            order.sort_unstable();
            queue.clear();
            for at in order.iter().map(|&key| key as u32 as usize) {
                let (index, number) = gates[at];
                queue.push(at, batch.gate(index, &periods[index].0, number));
            }
            results.resize(gates.len(), Default::default());
            for (owners, gates) in queue.vectors::<L>() {
                fitacf2::Fit::gates::<L>(gates, &mut scratch[..], |lane, result| {
                    if let Some(&owner) = owners.get(lane) {
                        results[owner] = result;
                    }
                });
            }
            for (&(index, number), [acf, xcf]) in gates.iter().zip(&results) {
                record::add_gate(&mut fits[index], number, acf, Some(xcf));
            }
        }
    }
}

/// What version 2.5's quick tests read of one record.
#[derive(Default)]
struct Sieve {
    /// The squared size of each lag product, and then a word's worth of zeros.
    squares: Vec<f32>,
    lags: usize,
    clear_lags: Vec<u32>,
}

impl Sieve {
    #[inline(always)]
    fn fill(&mut self, raw: &Rawacf, period: &Period<'_>) {
        self.squares.resize(raw.acf.len() + WORD_BITS, 0.0);
        let (squares, zeros) = self.squares.split_at_mut(raw.acf.len());
        for (square, product) in squares.iter_mut().zip(&raw.acf) {
            *square = product.re * product.re + product.im * product.im;
        }
        zeros.fill(0.0);
        self.lags = period.mode.lags.len();
        self.clear_lags.resize(period.lag0_power.len(), 0);
        find_clear_lags(period, &mut self.clear_lags);
    }

    #[inline(always)]
    fn squares(&self, row: u16) -> &Squares {
        let from_row = self.squares.get(usize::from(row) * self.lags..).and_then(<[f32]>::first_chunk);
        from_row.unwrap_or(&[0.0; WORD_BITS])
    }
}

/// The arrays that a record's fit reads besides its lag products. They are reused.
#[derive(Default)]
pub struct Staged {
    /// The mode, and whether there are XCFs. Gates can share a vector if this is the same.
    layout: (ModePlace, bool),
    /// Padded to whole vectors.
    lag0_power: Vec<f64>,
    overlap_power: Vec<f64>,
    rows: Vec<u16>,
}

struct Batch<'a> {
    records: &'a [Rawacf],
    staged: &'a [Staged],
    modes: &'a Modes,
    /// The lag products of a gate that has none.
    zeros: Vec<[f32; 2]>,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    fn new(version: Version, records: &'a [Rawacf], modes: &'a mut Modes, all: &'a mut Vec<Staged>) -> Self {
        all.resize_with(records.len().max(all.len()), Staged::default);
        for (raw, staged) in records.iter().zip(&mut *all) {
            staged.layout = (modes.place(version, &raw.sounding), raw.sounding.xcf_flag != 0);
            let (mode, gates) = (modes.at(staged.layout.0), raw.sounding.gates as usize);
            staged.lag0_power.resize(gates.next_multiple_of(MAX_WIDTH), 0.0);
            for (slot, &power) in staged.lag0_power.iter_mut().zip(&raw.lag0_power) {
                *slot = if version == Version::Two { fitacf2::whole(power) } else { power.into() };
            }
            staged.overlap_power.clear();
            staged.overlap_power.resize((mode.pulses + 1) * gates, 0.0);
            mode.sum_overlaps(&staged.lag0_power[..gates], &mut staged.overlap_power);
            staged.rows.resize(gates, NO_ROW);
            find_rows(raw, &mut staged.rows);
        }
        let most_lags = records.iter().map(|record| record.sounding.lags as usize).max().unwrap_or(0);
        Self { records, staged: &all[..records.len()], modes, zeros: vec![[0.0; 2]; most_lags] }
    }

    fn scratch_len(&self) -> usize {
        self.staged.iter().map(|staged| self.modes.at(staged.layout.0).scratch_len()).max().unwrap_or(0)
    }

    /// The records' indices, by layout. Only neighbours are joined, which bounds the search.
    fn groups(&self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        const NEIGHBOURS: usize = 64;
        (0..self.staged.len()).filter_map(move |first| {
            let start = first - first % NEIGHBOURS;
            let is_alike = move |index: &usize| self.staged[*index].layout == self.staged[first].layout;
            let is_first = !(start..first).any(|index| is_alike(&index));
            is_first.then(|| (first..self.staged.len().min(start + NEIGHBOURS)).filter(is_alike))
        })
    }

    #[inline(always)]
    fn period(&self, index: usize) -> Period<'a> {
        let Staged { layout: (mode, has_xcf), lag0_power, overlap_power, rows } = &self.staged[index];
        let (mode, lag0_power) = (self.modes.at(*mode), &lag0_power[..rows.len()]);
        Period { mode, lag0_power, overlap_power, has_xcf: *has_xcf }
    }

    #[inline(always)]
    fn row(&self, index: usize, products: &'a [Complex32], gate: usize) -> &[[f32; 2]] {
        let (row, lags) =
            (usize::from(self.staged[index].rows[gate]), self.records[index].sounding.lags as usize);
        bytemuck::cast_slice(products).get(row * lags..(row + 1) * lags).unwrap_or(&self.zeros)
    }

    #[inline(always)]
    fn gate<'b, F>(&'b self, index: usize, fit: &'b F, number: usize) -> Gate<'b, F> {
        let Rawacf { acf, xcf, .. } = &self.records[index];
        Gate { fit, number, acf: self.row(index, acf, number), xcf: self.row(index, xcf, number) }
    }
}

/// Gates that wait to be fitted, and for each an index that says whose result it is.
struct Queue<'a, F> {
    owners: Vec<usize>,
    gates: Vec<Gate<'a, F>>,
}

impl<'a, F> Queue<'a, F> {
    /// Enough for most batches.
    const CAPACITY: usize = 512;

    fn new() -> Self {
        Self { owners: Vec::with_capacity(Self::CAPACITY), gates: Vec::with_capacity(Self::CAPACITY) }
    }

    fn clear(&mut self) {
        self.owners.clear();
        self.gates.clear();
    }

    #[inline(always)]
    fn push(&mut self, owner: usize, gate: Gate<'a, F>) {
        self.owners.push(owner);
        self.gates.push(gate);
    }

    /// A vector's worth at a time. The last is filled with repeats, which have no owners.
    #[inline(always)]
    fn vectors<L: Lanes>(&mut self) -> impl Iterator<Item = (&[usize], &[Gate<'a, F>])> {
        if let Some(&last) = self.gates.last() {
            self.gates.resize(self.gates.len().next_multiple_of(L::WIDTH), last);
        }
        self.owners.chunks(L::WIDTH).zip(self.gates.chunks_exact(L::WIDTH))
    }
}
