//! A batch's records as the kernels read them.

use superdarn_core::records::{Complex32, Rawacf};
use superdarn_kernels::fitacf2;
use superdarn_kernels::fitting::batch::{ModePlace, NO_ROW};
use superdarn_kernels::fitting::{Gate, Period};
use superdarn_kernels::lanes::{Lanes, MAX_WIDTH};

use crate::fitting::fitacf::Version;
use crate::fitting::fitacf::mode::Modes;
use crate::fitting::products::find_rows;

/// The arrays that a record's fit reads besides its lag products. They are reused.
#[derive(Default)]
pub struct Staged {
    mode: ModePlace,
    mode_number: u32,
    /// Padded to whole vectors.
    lag0_power: Vec<f64>,
    overlap_power: Vec<f64>,
    rows: Vec<u16>,
    /// For version 2.5.
    clear_lags: Vec<u32>,
}

pub struct Batch<'a> {
    records: &'a [Rawacf],
    staged: &'a [Staged],
    modes: &'a Modes,
    /// The lag products of a gate that has none.
    zeros: Vec<[f32; 2]>,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn new(
        version: Version,
        records: &'a [Rawacf],
        modes: &'a mut Modes,
        all: &'a mut Vec<Staged>,
    ) -> Self {
        all.resize_with(records.len().max(all.len()), Staged::default);
        for (raw, staged) in records.iter().zip(&mut *all) {
            let number = modes.find(version, &raw.sounding);
            (staged.mode, staged.mode_number) = (modes.place(number), number as u32);
            let (mode, gates) = (modes.at(staged.mode), raw.sounding.gates as usize);
            staged.lag0_power.resize(gates.next_multiple_of(MAX_WIDTH), 0.0);
            for (slot, &power) in staged.lag0_power.iter_mut().zip(&raw.lag0_power) {
                *slot = if version == Version::Two { fitacf2::whole(power) } else { power.into() };
            }
            staged.overlap_power.clear();
            staged.overlap_power.resize((mode.pulses + 1) * gates, 0.0);
            mode.sum_overlaps(&staged.lag0_power[..gates], &mut staged.overlap_power);
            staged.rows.resize(gates, NO_ROW);
            find_rows(raw, &mut staged.rows);
            if version == Version::Two {
                let (lag0_power, overlap_power) = (&staged.lag0_power[..gates], &staged.overlap_power);
                staged.clear_lags.resize(gates, 0);
                fitacf2::find_clear_lags(
                    &Period { mode, lag0_power, overlap_power, has_xcf: false },
                    &mut staged.clear_lags,
                );
            }
        }
        let most_lags = records.iter().map(|record| record.sounding.lags as usize).max().unwrap_or(0);
        Self { records, staged: &all[..records.len()], modes, zeros: vec![[0.0; 2]; most_lags] }
    }

    pub fn scratch_len(&self) -> usize {
        self.staged.iter().map(|staged| self.modes.at(staged.mode).scratch_len()).max().unwrap_or(0)
    }

    /// A number that is the same for records whose gates can share a vector.
    #[inline(always)]
    pub fn layout(&self, index: usize) -> u32 {
        self.staged[index].mode_number << 1 | u32::from(self.records[index].sounding.xcf_flag != 0)
    }

    /// Each gate's row of lag products.
    #[inline(always)]
    pub fn rows(&self, index: usize) -> &'a [u16] {
        &self.staged[index].rows
    }

    #[inline(always)]
    pub fn clear_lags(&self, index: usize) -> &'a [u32] {
        &self.staged[index].clear_lags
    }

    /// Fills the empty `results` with a function of each gate's lag-zero power.
    #[inline(always)]
    pub fn convert_lag0_power<L: Lanes>(
        &self,
        index: usize,
        results: &mut Vec<f32>,
        convert: impl Fn(L) -> L,
    ) {
        let Staged { lag0_power, rows, .. } = &self.staged[index];
        for powers in lag0_power.chunks_exact(L::WIDTH) {
            results.extend_from_slice(&convert(L::load(powers, 0)).narrow()[..L::WIDTH]);
        }
        results.truncate(rows.len());
    }

    #[inline(always)]
    pub fn period(&self, index: usize) -> Period<'a> {
        let Staged { mode, lag0_power, overlap_power, rows, .. } = &self.staged[index];
        let (mode, lag0_power) = (self.modes.at(*mode), &lag0_power[..rows.len()]);
        Period { mode, lag0_power, overlap_power, has_xcf: self.records[index].sounding.xcf_flag != 0 }
    }

    /// Finds a record's ACF or XCF by its [row](Self::rows).
    #[inline(always)]
    pub fn products<'b>(
        &'b self,
        index: usize,
        all: &'b [Complex32],
    ) -> impl Fn(u16) -> &'b [[f32; 2]] + Copy {
        let lags = self.records[index].sounding.lags as usize;
        let (all, zeros) = (bytemuck::cast_slice(all), &self.zeros[..lags]);
        #[inline(always)]
        move |row| all.get(usize::from(row) * lags..(usize::from(row) + 1) * lags).unwrap_or(zeros)
    }

    #[inline(always)]
    pub fn gate<'b, F>(&'b self, index: usize, fit: &'b F, number: usize) -> Gate<'b, F> {
        let (Rawacf { acf, xcf, .. }, row) = (&self.records[index], self.rows(index)[number]);
        Gate { fit, number, acf: self.products(index, acf)(row), xcf: self.products(index, xcf)(row) }
    }
}
