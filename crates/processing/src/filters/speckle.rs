//! Removing echoes that stand alone in range and time.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use superdarn_core::Result;
use superdarn_core::records::{Echo, Fitacf};

use super::rewrite;
use crate::Context;

/// An echo stays if this many of the nine places around it, its own among them, have one.
const MIN_ECHOES: u8 = 5;
/// About the most memory that waiting records take. It holds more than a day of an ordinary radar.
const MAX_WAITING_BYTES: usize = 256 << 20;
/// The gate that RST takes for the last, whatever a record has.
const LAST_GATE: usize = 249;

/// Removes salt-and-pepper noise from one file's records, as RST's `fit_speck_removal` does.
///
/// An echo is judged by three gates of its own record and of those before and after it on the same beam
/// and channel. So a record waits for its beam to be sounded again, which usually takes a scan. RST
/// reads the whole file first, and so would wait for ever. Here a record goes on as its beam's last once
/// 256 MB of records wait behind it, and there is a warning if the beam does come back.
///
/// An error in `records` is passed on at once, ahead of the records that wait.
pub fn despeckle<I>(records: I, context: &Context) -> Despeckled<I::IntoIter>
where
    I: IntoIterator<Item = Result<Fitacf>>,
{
    let (records, context) = (records.into_iter().fuse(), context.clone());
    let (waiting, tracks, abandoned) = Default::default();
    Despeckled {
        records,
        context,
        waiting,
        tracks,
        abandoned,
        spare_bytes: MAX_WAITING_BYTES as isize,
        passed: 0,
        echoes: 0,
        removed: 0,
    }
}

/// The iterator that [`despeckle`] returns.
pub struct Despeckled<I> {
    records: std::iter::Fuse<I>,
    context: Context,
    /// The records that have been read and not yet passed on, each with the memory that it was charged.
    waiting: VecDeque<(Fitacf, isize)>,
    tracks: FxHashMap<Source, Track>,
    /// The sources whose last record could wait no longer.
    abandoned: FxHashSet<Source>,
    spare_bytes: isize,
    /// The number of records that have been passed on.
    passed: usize,
    echoes: u64,
    removed: u64,
}

/// A beam and a channel.
type Source = (i16, i16);

/// Which gates of a record have a good echo.
type Gates = Vec<bool>;

/// The latest record of a source, which is still to be judged.
struct Track {
    /// Its number in the stream, from zero.
    number: usize,
    own: Gates,
    before: Option<Gates>,
}

fn source(fit: &Fitacf) -> Source {
    (fit.sounding.beam, fit.sounding.channel)
}

fn gates(fit: &Fitacf) -> Gates {
    let mut gates = vec![false; fit.sounding.gates.max(0) as usize];
    for echo in &fit.echoes {
        if let Some(has_echo) = gates.get_mut(echo.gate as usize) {
            *has_echo = echo.quality_flag == 1;
        }
    }
    gates
}

impl Track {
    /// The echoes around a gate that has one. Past the first record or gate, the edge is repeated.
    ///
    /// RST quirks (`fit_speck_removal`): that is not done past the last record, nor past the last gate
    /// unless there are 250, so more echoes go there. And in a corner the echo itself counts three times.
    fn echoes_around(&self, gate: usize, after: &[bool]) -> u8 {
        let is_last = gate == LAST_GATE && self.own.len() == LAST_GATE + 1;
        let near = [gate.saturating_sub(1), gate, gate + usize::from(!is_last)];
        let rows = [self.before.as_ref().unwrap_or(&self.own), &self.own, after];
        let count = |row: &[bool]| near.iter().filter(|&&gate| row.get(gate) == Some(&true)).count() as u8;
        rows.into_iter().map(count).sum::<u8>() - u8::from(self.before.is_none() && (gate == 0 || is_last))
    }
}

impl<I> Despeckled<I> {
    /// The number of echoes that have been judged so far.
    pub fn echoes(&self) -> u64 {
        self.echoes
    }

    /// The number of those that were removed.
    pub fn removed(&self) -> u64 {
        self.removed
    }

    fn push(&mut self, fit: Fitacf) {
        let (source, own) = (source(&fit), gates(&fit));
        if self.abandoned.remove(&source) {
            self.context.warn("a beam came back after so long that it was despeckled as if it were new", 1);
        }
        let before = self.tracks.remove(&source).map(|track| {
            self.judge(&track, &own);
            track.own
        });
        let bytes = (size_of::<Fitacf>() + 6 * own.len() + 2 * size_of::<Echo>() * fit.echoes.len()) as isize;
        self.tracks.insert(source, Track { number: self.passed + self.waiting.len(), own, before });
        self.waiting.push_back((fit, bytes));
        self.spare_bytes -= bytes;
    }

    fn judge(&mut self, track: &Track, after: &[bool]) {
        let (fit, _) = &mut self.waiting[track.number - self.passed];
        let is_speck = |&index: &usize| {
            let gate = fit.echoes[index].gate as usize;
            track.own.get(gate) == Some(&true) && track.echoes_around(gate, after) < MIN_ECHOES
        };
        let specks: Vec<usize> = (0..fit.echoes.len()).filter(is_speck).collect();
        self.echoes += track.own.iter().filter(|&&has_echo| has_echo).count() as u64;
        self.removed += specks.len() as u64;
        rewrite::normalise(fit, &specks);
    }

    /// The source of the oldest record, if that is still to be judged.
    fn blocked_by(&self) -> Option<Source> {
        let source = source(&self.waiting.front()?.0);
        self.tracks.get(&source).is_some_and(|track| track.number == self.passed).then_some(source)
    }
}

impl<I: Iterator<Item = Result<Fitacf>>> Iterator for Despeckled<I> {
    type Item = Result<Fitacf>;

    fn next(&mut self) -> Option<Result<Fitacf>> {
        while self.waiting.is_empty() || self.blocked_by().is_some() && self.spare_bytes > 0 {
            match self.records.next() {
                Some(Ok(fit)) => self.push(fit),
                Some(Err(error)) => return Some(Err(error)),
                None => break,
            }
        }
        if let Some((source, track)) = self.blocked_by().and_then(|source| self.tracks.remove_entry(&source))
        {
            self.judge(&track, &[]);
            self.abandoned.insert(source);
        }
        let (fit, bytes) = self.waiting.pop_front()?;
        (self.passed, self.spare_bytes) = (self.passed + 1, self.spare_bytes + bytes);
        Some(Ok(fit))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use superdarn_core::records::{Field, Values};

    use super::*;

    /// A record from a picture of its gates.
    fn record((beam, picture): (i16, &str)) -> Result<Fitacf> {
        let mut fit = Fitacf::default();
        (fit.sounding.beam, fit.sounding.gates) = (beam, picture.len() as i16);
        for (gate, _) in picture.match_indices('#') {
            let mut echo = Echo::default();
            (echo.gate, echo.quality_flag) = (gate as i16, 1);
            fit.echoes.push(echo);
        }
        Ok(fit)
    }

    fn picture(fit: Result<Fitacf>) -> String {
        gates(&fit.unwrap()).iter().map(|&has_echo| if has_echo { '#' } else { '.' }).collect()
    }

    #[test]
    fn lone_echoes_go_and_the_first_record_and_gate_are_repeated_but_not_the_last() {
        let records = [(0, "##..#..##"), (1, "#########"), (0, "##.....##"), (0, "##..#..##")];
        let mut fits = despeckle(records.map(record), &Context::default());
        let pictures: Vec<_> = fits.by_ref().map(picture).collect();
        assert_eq!(pictures, ["##.....##", "########.", "##.....##", "#........"]);
        assert_eq!((fits.removed(), fits.echoes()), (6, 23));
    }

    #[test]
    fn a_record_waits_only_for_its_beams_next() {
        let read = Cell::new(0);
        let records = (0..).map(|number| record((number % 16, "###"))).inspect(|_| read.set(read.get() + 1));
        despeckle(records, &Context::default()).next();
        assert_eq!(read.get(), 17);
    }

    #[test]
    fn a_beam_that_stops_holds_up_the_others_only_while_memory_lasts() {
        let (context, beam) = (Context::default(), |number| i16::from(number % 500 == 0));
        let mut fits = despeckle((0..1000).map(|number| record((beam(number), "###"))), &context);
        fits.spare_bytes = 20_000;
        assert!(fits.next().is_some() && fits.waiting.len() < 100);
        assert_eq!(fits.count(), 999);
        assert!(context.take_warnings()[0].message.contains("came back"));
    }

    #[test]
    fn an_unknown_array_keeps_a_value_for_each_echo() {
        let mut fit = record((0, "#..#####")).unwrap();
        fit.extra.push(Field::new("new", [6], Values::I8(vec![0, 3, 4, 5, 6, 7])));
        let fit = despeckle([Ok(fit)], &Context::default()).next().unwrap().unwrap();
        assert_eq!(fit.extra, [Field::new("new", [3], Values::I8(vec![4, 5, 6]))]);
    }
}
