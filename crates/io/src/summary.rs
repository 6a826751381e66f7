//! What a file holds, in brief.

use std::collections::{BTreeMap, BTreeSet};

use superdarn_core::Time;
use superdarn_core::records::Kind;

use crate::AnyRecord;

/// A way of running a radar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Mode {
    /// The control program's number.
    pub program: i16,
    /// The stereo channel.
    pub channel: i16,
    /// The number of gates, the distance to the first in km and their length in km. Grids do not say.
    pub gates: Option<[i16; 3]>,
}

/// The kind, radars, time span and modes of a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The kind of its first record.
    pub kind: Option<Kind>,
    /// The number of records.
    pub records: u64,
    /// The earliest and the latest time.
    pub span: Option<(Time, Time)>,
    /// The station numbers.
    pub stations: BTreeSet<i16>,
    /// The number of records that have each mode.
    pub modes: BTreeMap<Mode, u64>,
}

impl Summary {
    /// Takes one more record into account.
    pub fn add(&mut self, record: &AnyRecord) {
        let mut modes = BTreeSet::new();
        for station in record.grid().iter().flat_map(|grid| &grid.stations) {
            self.stations.insert(station.station);
            modes.insert(Mode { program: station.program, channel: station.channel, gates: None });
        }
        if let Some(sounding) = record.sounding() {
            self.stations.insert(sounding.station);
            let gates = Some([sounding.gates, sounding.first_gate_km, sounding.gate_length_km]);
            modes.insert(Mode { program: sounding.program, channel: sounding.channel, gates });
        }
        modes.into_iter().for_each(|mode| *self.modes.entry(mode).or_default() += 1);
        let (start, end) = record.span();
        let (first, last) = self.span.unwrap_or((start, end));
        self.span = Some((if start < first { start } else { first }, if end > last { end } else { last }));
        self.kind.get_or_insert(record.kind());
        self.records += 1;
    }
}
