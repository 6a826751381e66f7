//! The tables that depend only on the pulse sequence and the range gates, built once for each mode.

use std::ops::Range;
use std::sync::Arc;

use superdarn_core::device::Mirrored;
use superdarn_core::records::Sounding;
use superdarn_kernels::Span;
use superdarn_kernels::fitacf3::batch::ModePlace;
use superdarn_kernels::fitacf3::{Lag, Mode, Overlap};

/// How many modes are kept between batches. Radars interleave a few at most.
const KEPT_MODES: usize = 32;

/// Everything that a mode's tables depend on.
#[derive(PartialEq)]
struct Key {
    settings: [i16; 8],
    pulse_table: Arc<[i16]>,
    lag_table: Arc<[[i16; 2]]>,
}

/// The tables of the modes seen so far, end to end.
#[derive(Default)]
pub struct Modes {
    known: Vec<(Key, ModePlace)>,
    lags: Vec<Lag>,
    overlaps: Vec<Overlap>,
    listening: Vec<f32>,
    resident: Option<Resident>,
}

/// The same tables, for a GPU to keep.
pub struct Resident {
    pub lags: Mirrored<Lag>,
    pub overlaps: Mirrored<Overlap>,
    pub listening: Mirrored<f32>,
}

impl Modes {
    /// Forgets the modes if there are too many.
    pub fn trim(&mut self) {
        if self.known.len() > KEPT_MODES {
            *self = Self::default();
        }
    }

    /// Where the tables of a record's mode are.
    pub fn place(&mut self, sounding: &Sounding) -> ModePlace {
        let settings = [
            sounding.gates,
            sounding.lags,
            sounding.lag_unit_us,
            sounding.sample_separation_us,
            sounding.first_gate_delay_us,
            sounding.pulse_length_us,
            sounding.stereo_offset_us,
            sounding.channel,
        ];
        let is_match = |key: &Key| {
            key.settings == settings
                && key.pulse_table == sounding.pulse_table
                && key.lag_table == sounding.lag_table
        };
        if let Some((_, place)) = self.known.iter().rev().find(|(key, _)| is_match(key)) {
            return *place;
        }
        let place = ModePlace {
            lags: append(&mut self.lags, lags(sounding)),
            overlaps: append(&mut self.overlaps, overlaps(sounding)),
            listening: append(&mut self.listening, listening(sounding)),
            pulses: sounding.pulse_table.len().max(1) as u64,
        };
        let (pulse_table, lag_table) = (sounding.pulse_table.clone(), sounding.lag_table.clone());
        self.known.push((Key { settings, pulse_table, lag_table }, place));
        self.resident = None;
        place
    }

    pub fn at(&self, place: ModePlace) -> Mode<'_> {
        Mode {
            pulses: place.pulses as usize,
            lags: &self.lags[place.lags.range()],
            overlaps: &self.overlaps[place.overlaps.range()],
            listening: &self.listening[place.listening.range()],
        }
    }

    pub fn resident(&mut self) -> &Resident {
        self.resident.get_or_insert_with(|| Resident {
            lags: self.lags.clone().into(),
            overlaps: self.overlaps.clone().into(),
            listening: self.listening.clone().into(),
        })
    }
}

fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Span {
    let start = table.len();
    table.extend(items);
    Span::new(start, table.len() - start)
}

/// The times of each lag's pulses. A table that is too short is filled with zeros.
fn pulse_pairs(sounding: &Sounding) -> impl Iterator<Item = [i16; 2]> {
    sounding.lag_table.iter().copied().chain(std::iter::repeat([0; 2])).take(sounding.lags as usize)
}

fn samples_per_lag_unit(sounding: &Sounding) -> i64 {
    i64::from(sounding.lag_unit_us) / i64::from(sounding.sample_separation_us)
}

fn lags(sounding: &Sounding) -> impl Iterator<Item = Lag> {
    pulse_pairs(sounding).map(|pair @ [first, second]| Lag {
        time_s: ((i64::from(second) - i64::from(first)) * i64::from(sounding.lag_unit_us)) as f64 * 1e-6,
        pulses: pair
            .map(|time| sounding.pulse_table.iter().rposition(|&pulse| pulse == time).unwrap_or(0) as u32),
    })
}

fn overlaps(sounding: &Sounding) -> impl Iterator<Item = Overlap> {
    let pulses = || (0..).zip(sounding.pulse_table.iter().map(|&time| i64::from(time)));
    pulses().flat_map(move |(pulse, time)| {
        pulses()
            .filter(move |&(other, _)| other != pulse)
            .map(move |(_, other_time)| (time - other_time) * samples_per_lag_unit(sounding))
            .filter(|offset| offset.abs() < sounding.gates.into())
            .map(move |offset| Overlap { pulse, gate_offset: offset as i32 })
    })
}

/// The samples that are lost while this channel, or the other one of a stereo radar, transmits.
fn blanked_samples(sounding: &Sounding) -> Vec<Range<i64>> {
    let own = sounding.pulse_table.iter().map(|&time| i64::from(time) * i64::from(sounding.lag_unit_us));
    let mut pulses_us: Vec<i64> = own.clone().collect();
    if sounding.stereo_offset_us != 0 && matches!(sounding.channel, 1 | 2) {
        let offset_us = i64::from(sounding.stereo_offset_us) * if sounding.channel == 1 { -1 } else { 1 };
        pulses_us.extend(own.map(|time_us| time_us + offset_us));
        pulses_us.sort_unstable();
    }
    let (length_us, step_us) =
        (i64::from(sounding.pulse_length_us), i64::from(sounding.sample_separation_us));
    let first_sample_from =
        |time_us: i64| (time_us - i64::from(sounding.first_gate_delay_us) + step_us - 1).div_euclid(step_us);
    let mut next = 0;
    let blanked = pulses_us.into_iter().map(|pulse_us| {
        let start_us = pulse_us - length_us / 2;
        let last_us = (start_us as f64 + 1.5 * length_us as f64 + 100.0) as i64;
        let start = first_sample_from(start_us).max(next);
        next = first_sample_from(last_us + 1).max(start);
        start..next
    });
    blanked.collect()
}

fn listening(sounding: &Sounding) -> Vec<f32> {
    let (gates, lags, blanked) =
        (i64::from(sounding.gates), sounding.lags as usize, blanked_samples(sounding));
    let mut listening = vec![1.0; gates as usize * lags];
    for (lag, pair) in pulse_pairs(sounding).enumerate() {
        for first_sample in pair.map(|time| i64::from(time) * samples_per_lag_unit(sounding)) {
            for samples in &blanked {
                for gate in (samples.start - first_sample).max(0)..(samples.end - first_sample).min(gates) {
                    listening[gate as usize * lags + lag] = 0.0;
                }
            }
        }
    }
    listening
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pulse_blanks_two_samples_and_the_other_channel_blanks_more() {
        let mut sounding = Sounding::default();
        (sounding.lag_unit_us, sounding.sample_separation_us, sounding.pulse_length_us) = (1500, 300, 300);
        (sounding.first_gate_delay_us, sounding.pulse_table) = (1200, [0, 14].into());
        assert_eq!(blanked_samples(&sounding), [0..0, 66..68]);
        (sounding.channel, sounding.stereo_offset_us) = (2, 400);
        assert_eq!(blanked_samples(&sounding), [0..0, 0..0, 66..68, 68..69]);
    }
}
