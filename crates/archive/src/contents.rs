//! Which radars and times a file has, and which of its records are strays.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use superdarn_core::records::Grid;
use superdarn_core::{DamageKind, Error, Hemisphere, Network, Time};
use superdarn_io::Checksum;

use crate::Mark;
use crate::time::{Span, joined};

/// The longest pause in data that count as continuous.
pub const PAUSE_S: f64 = 600.0;
/// How far back time may step in a file that is in order, as it does between stereo channels.
pub const BACKSTEP_S: f64 = 60.0;
/// A record's time is judged among this many, so up to three strays in a row are seen for what they are.
const JURY: usize = 7;
/// How far from the middle one of those a stray is.
const STRAY_S: f64 = 300.0;
/// The same for grids, which may be sparse.
const STRAY_GRID_S: f64 = 86_400.0;
/// A radar with this many records in a row in another's file was not put there by a wrong station number.
const FEW_RECORDS: usize = 8;

/// Whose some records are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Observer {
    Radar(i16),
    /// The northern radars, in grids that have been combined.
    North,
    /// The southern ones.
    South,
}

impl Observer {
    pub fn all_in(hemisphere: Hemisphere) -> Self {
        if hemisphere == Hemisphere::North { Self::North } else { Self::South }
    }

    /// The radars of the hemisphere that one of a grid's stations is in. If it is unknown, the vectors tell.
    pub fn around(station: i16, grid: &Grid, network: &Network) -> Self {
        let by_vector =
            || grid.vectors.first().filter(|vector| vector.mlat_deg < 0.0).map(|_| Hemisphere::South);
        Self::all_in(Self::Radar(station).hemisphere(network).or_else(by_vector).unwrap_or_default())
    }

    pub fn hemisphere(self, network: &Network) -> Option<Hemisphere> {
        match self {
            Self::Radar(station) => Some(network.radar(station).ok()?.sites.first()?.hemisphere()),
            Self::North => Some(Hemisphere::North),
            Self::South => Some(Hemisphere::South),
        }
    }
}

/// One observer's records in one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub observer: Observer,
    /// When it has records, between pauses. There is at least one span.
    pub spans: Vec<Span>,
    pub is_in_order: bool,
    /// The places among the observer's records, from zero, of those with a wrong time.
    pub strays: Vec<usize>,
    /// The stereo channels that it has, in order.
    pub channels: Vec<i16>,
    /// The checksum of its records' times, beams, channels and frequencies, which a copy shares.
    pub fingerprint: u64,
}

impl Track {
    /// From its first record to its last.
    pub fn extent(&self) -> Span {
        self.spans[0].hull(self.spans[self.spans.len() - 1])
    }
}

/// Notes a file's records as they go by.
#[derive(Default)]
pub struct Census {
    observers: BTreeMap<Observer, Vec<Seen>>,
    is_of_grids: bool,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    unix_s: f64,
    number: u64,
    channel: i16,
    beam: u16,
    frequency_khz: i16,
}

impl Census {
    pub fn add(&mut self, Mark { station, time, channel, beam, frequency_khz, number, .. }: Mark) {
        let seen = Seen { unix_s: time.unix_s(), number, channel, beam, frequency_khz };
        self.observers.entry(Observer::Radar(station)).or_default().push(seen);
    }

    /// The census of a file of grids: one radar's if no other is in it, and otherwise its hemispheres'.
    pub fn of_grids<E>(grids: impl Iterator<Item = Result<Grid, E>>, network: &Network) -> Result<Self, E> {
        let (mut census, mut stations) = (Self { is_of_grids: true, ..Self::default() }, Vec::new());
        for (grid, number) in grids.zip(1..) {
            let grid = grid?;
            for station in grid.stations.iter().map(|station| station.station) {
                let seen = census.observers.entry(Observer::around(station, &grid, network)).or_default();
                if seen.last().is_none_or(|last| last.number != number) {
                    seen.push(Seen { unix_s: grid.start.unix_s(), number, ..Seen::default() });
                }
                if !stations.contains(&station) {
                    stations.push(station);
                }
            }
        }
        if let [station] = stations[..]
            && network.radar(station).is_ok()
        {
            census.observers =
                census.observers.into_values().map(|seen| (Observer::Radar(station), seen)).collect();
        }
        Ok(census)
    }

    /// The tracks, with the fullest first, and what is wrong with each stray, in the file's order.
    pub fn finish(self) -> (Vec<Track>, Vec<Error>) {
        let mut observers = Vec::from_iter(self.observers);
        let stray_s = if self.is_of_grids { STRAY_GRID_S } else { STRAY_S };
        observers.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.len()));
        let most = observers.first().map_or(0, |(_, seen)| seen.len());
        let (mut tracks, mut strays) = (Vec::new(), Vec::new());
        for (observer, seen) in observers {
            match observer {
                Observer::Radar(station) if are_intruders(&seen, most) => {
                    let problem =
                        format!("a stray record of station {station}, among those of another radar");
                    strays.extend(
                        seen.iter().map(|seen| Error::field("stid", &problem).at_record(seen.number)),
                    );
                }
                _ => tracks.extend(track(observer, &seen, stray_s, &mut strays)),
            }
        }
        strays.sort_by_key(Error::record);
        (tracks, strays)
    }
}

/// Whether a radar's records are a scattered few in a file whose main radar has `most`.
fn are_intruders(seen: &[Seen], most: usize) -> bool {
    let longest_run = seen.chunk_by(|a, b| a.number + 1 == b.number).map(<[_]>::len).max().unwrap_or(0);
    let is_few = seen.len() < FEW_RECORDS && 2 * seen.len() <= most;
    is_few || longest_run < FEW_RECORDS && 20 * seen.len() <= most
}

fn track(observer: Observer, seen: &[Seen], stray_s: f64, errors: &mut Vec<Error>) -> Option<Track> {
    let (mut instants, mut strays, mut channels) = (Vec::new(), Vec::new(), Vec::new());
    let (mut latest_s, mut is_in_order) = (f64::NEG_INFINITY, true);
    let mut checksum = Checksum::default();
    for (place, &Seen { unix_s, number, channel, beam, frequency_khz }) in seen.iter().enumerate() {
        if let Some(usual_s) = time_strayed_from(seen, place, stray_s) {
            let [found, usual] = [unix_s, usual_s].map(Time::from_unix_s);
            let problem = format!("a stray record of {found}, among those of about {usual}");
            errors.push(Error::damaged(DamageKind::StrayTime, problem).at_record(number));
            strays.push(place);
            continue;
        }
        is_in_order &= unix_s >= latest_s - BACKSTEP_S;
        latest_s = latest_s.max(unix_s);
        instants.push(Span::new(unix_s, unix_s));
        checksum.add(&unix_s.to_le_bytes());
        checksum.add([channel.to_le_bytes(), beam.to_le_bytes(), frequency_khz.to_le_bytes()].as_flattened());
        if let Err(place) = channels.binary_search(&channel) {
            channels.insert(place, channel);
        }
    }
    let (spans, fingerprint) = (joined(instants, PAUSE_S), checksum.value());
    (!spans.is_empty()).then_some(Track { observer, spans, is_in_order, strays, channels, fingerprint })
}

/// The median time of the records around this one, if it is far from that. A record that is in order is
/// its own median, so a pause in the data makes no stray.
fn time_strayed_from(seen: &[Seen], place: usize, stray_s: f64) -> Option<f64> {
    let first = place.saturating_sub(JURY / 2).min(seen.len().saturating_sub(JURY));
    let jury = &seen[first..seen.len().min(first + JURY)];
    let mut times_s = [0.0; JURY];
    let times_s = &mut times_s[..jury.len()];
    times_s.iter_mut().zip(jury).for_each(|(time_s, seen)| *time_s = seen.unix_s);
    times_s.sort_by(f64::total_cmp);
    // At a file's ends the median is some records away, which is far if they are sparse.
    let step_s = times_s.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
    let median_s = times_s[times_s.len() / 2];
    ((seen[place].unix_s - median_s).abs() > stray_s.max(JURY as f64 * step_s)).then_some(median_s)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tracks of records with these stations and times, and the numbers of the strays.
    fn census(records: impl IntoIterator<Item = (i16, f64)>) -> (Vec<Track>, Vec<u64>) {
        let mut census = Census::default();
        for ((station, unix_s), number) in records.into_iter().zip(1..) {
            census.add(Mark { station, time: Time::from_unix_s(unix_s), number, ..Mark::default() });
        }
        let (tracks, strays) = census.finish();
        (tracks, strays.iter().filter_map(Error::record).collect())
    }

    fn steady(start_s: f64, count: u32) -> impl Iterator<Item = (i16, f64)> + Clone {
        (0..count).map(move |n| (5, start_s + 3.0 * f64::from(n)))
    }

    #[test]
    fn a_stray_is_found_wherever_it_is_and_takes_no_other_record_with_it() {
        for place in 0..=12 {
            for stray in [(5, 4e7), (5, -4e7), (5, 400.0), (6, 10.0)] {
                let mut records = Vec::from_iter(steady(0.0, 12));
                records.insert(place, stray);
                let (tracks, strays) = census(records);
                assert_eq!(strays, [place as u64 + 1]);
                assert_eq!((tracks.len(), &tracks[0].spans[..]), (1, &[Span::new(0.0, 33.0)][..]));
                assert!(tracks[0].is_in_order);
            }
        }
    }

    #[test]
    fn pauses_sparse_records_and_files_that_were_joined_make_no_strays() {
        let (paused, strays) = census(steady(0.0, 9).chain([(5, 5000.0)]).chain(steady(9000.0, 9)));
        assert_eq!((paused[0].spans.len(), paused[0].is_in_order, strays), (3, true, vec![]));
        assert_eq!(census((0..9).map(|hour| (5, 3600.0 * f64::from(hour)))).1, [0; 0]);
        let (twice, strays) = census(steady(0.0, 900).chain(steady(0.0, 900)));
        assert_eq!((twice[0].spans.len(), twice[0].is_in_order, strays), (1, false, vec![]));
        let (radars, strays) = census(steady(0.0, 900).chain(steady(0.0, 16).map(|(_, time_s)| (6, time_s))));
        assert_eq!((radars.len(), strays), (2, vec![]));
    }

    #[test]
    fn a_wrong_station_that_recurs_is_no_radar() {
        let records =
            steady(0.0, 900).zip(1..).map(|((_, time_s), n)| (if n % 50 == 0 { 6 } else { 5 }, time_s));
        let (tracks, strays) = census(records);
        assert_eq!((tracks.len(), strays.len()), (1, 18));
    }
}
