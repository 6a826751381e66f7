//! Sorting an archive's files by day and radar, and sharing them out among shards.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde::{Deserialize, Serialize};
use superdarn_core::records::{Iqdat, Kind, Rawacf, Sounding};
use superdarn_core::{Error, ErrorKind, Hemisphere, Network, Result, Time};
use superdarn_io::{Reader, Record};

use super::Shard;
use super::manifest::Stamp;
use super::search::{channel, stated_radar_day};
use crate::Context;

/// A file of lag products or of samples.
pub struct Source {
    pub path: PathBuf,
    /// Its name without `.rawacf` and what follows.
    pub stem: OsString,
    pub stamp: Stamp,
    pub identity: Identity,
}

/// What a file's first usable record says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub is_iqdat: bool,
    pub station: i16,
    start_unix_s: f64,
}

impl Identity {
    pub fn start(&self) -> Time {
        Time::from_unix_s(self.start_unix_s)
    }
}

/// What a grid file is of. The order is that of a shell's glob.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RadarDay {
    /// The date, as `20180411`.
    pub day: String,
    /// The radar's code, and the channel's letter if the files' names have one, as `kod.d`.
    pub radar: String,
    pub hemisphere: Hemisphere,
}

impl fmt::Display for RadarDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.day, self.radar)
    }
}

/// The files of a run.
pub struct Survey {
    /// Each radar's files of each day, in time order.
    pub days: Vec<(RadarDay, Vec<Source>)>,
    /// Why each of the others cannot be used.
    pub faults: Vec<Error>,
}

/// Looks into the files that are not `known`, and keeps the days and radars that fall to `shard`.
pub fn survey(
    files: BTreeMap<OsString, PathBuf>,
    known: &HashMap<Stamp, Identity>,
    shard: Option<Shard>,
    context: &Context,
) -> Result<Survey> {
    let network = context.tables().network()?;
    let place = |(stem, path): (OsString, PathBuf)| {
        let placed = context.check_interrupt().and_then(|()| source(stem, path.clone(), known, &network));
        placed.map_err(|error| error.in_file(path))
    };
    // A name that states its radar and day is believed, so that a shard opens few files but its own.
    let (named, others): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(stem, _)| stated_radar_day(stem).is_some());
    let mut placed: Vec<_> = others.into_par_iter().map(place).collect();
    let titles = named.iter().filter_map(|(stem, _)| stated_radar_day(stem));
    let titles: BTreeSet<_> = titles.chain(placed.iter().flatten().map(|(day, _)| day.to_string())).collect();
    let own: BTreeSet<_> = (0..)
        .zip(titles)
        .filter(|(rank, _)| shard.is_none_or(|shard| shard.has(*rank)))
        .map(|(_, title)| title)
        .collect();
    let is_own = |stem: &OsStr| stated_radar_day(stem).is_some_and(|title| own.contains(&title));
    // The first shard answers for the files that say nothing of whose they are.
    placed.retain(|file| file.is_ok() || shard.is_none_or(|shard| shard.has(0)));
    placed.append(&mut named.into_par_iter().filter(|(stem, _)| is_own(stem)).map(place).collect());
    context.check_interrupt()?;

    let (mut days, mut faults) = (BTreeMap::<_, Vec<Source>>::new(), Vec::new());
    for file in placed {
        match file {
            // A file that belongs elsewhere than its name says is left to the plain run.
            Ok((day, _)) if shard.is_some() && !own.contains(&day.to_string()) => {}
            Ok((day, source)) => days.entry(day).or_default().push(source),
            Err(error) => faults.push(error),
        }
    }
    for sources in days.values_mut() {
        sources.sort_by(|a, b| {
            a.identity.start_unix_s.total_cmp(&b.identity.start_unix_s).then(a.stem.cmp(&b.stem))
        });
    }
    Ok(Survey { days: days.into_iter().collect(), faults })
}

/// The day and the radar are those of the first usable record, whatever the name says.
fn source(
    stem: OsString,
    path: PathBuf,
    known: &HashMap<Stamp, Identity>,
    network: &Network,
) -> Result<(RadarDay, Source)> {
    let stamp = Stamp::of(&path)?;
    let identity = known.get(&stamp).copied().map_or_else(|| identify(&path, network), Ok)?;
    let radar = network.radar(identity.station)?;
    let hemisphere = radar.site(identity.start())?.hemisphere();
    let radar = channel(&stem).map_or(radar.code.clone(), |letter| format!("{}.{letter}", radar.code));
    let date = identity.start().timestamp();
    let day = format!("{:04}{:02}{:02}", date.year, date.month, date.day);
    Ok((RadarDay { day, radar, hemisphere }, Source { path, stem, stamp, identity }))
}

fn identify(path: &Path, network: &Network) -> Result<Identity> {
    if !path.is_file() {
        return Err(Error::invalid("a run reads its files twice, so it cannot read a pipe or a device"));
    }
    match first_usable(path, network, |record: Rawacf| record.sounding) {
        Err(error) if matches!(error.kind(), ErrorKind::WrongKind { found: Kind::Iqdat, .. }) => {
            Ok(Identity { is_iqdat: true, ..first_usable(path, network, |record: Iqdat| record.sounding)? })
        }
        identity => identity,
    }
}

fn first_usable<T: Record>(path: &Path, network: &Network, sounding: fn(T) -> Sounding) -> Result<Identity> {
    let identities = Reader::open(path)?.zip(1..).map(|(record, number)| {
        let Sounding { station, time, .. } = sounding(record?);
        let site = network.radar(station).and_then(|radar| radar.site(time.time()));
        site.map_err(|error| error.at_record(number))?;
        Ok(Identity { is_iqdat: false, station, start_unix_s: time.time().unix_s() })
    });
    // The damage on the way is reported when the file is fitted.
    Context::default().salvage(identities).next().unwrap_or_else(|| Err(ErrorKind::Empty.into()))
}
