//! What a file holds, in brief.

use std::collections::{BTreeMap, BTreeSet};

use superdarn_core::records::{Grid, Kind, Sounding};
use superdarn_core::{Error, Result, Time};

use crate::dmap::Fields;
use crate::formats::{self, Untyped};
use crate::reader::Reader;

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
    /// Reads all the records.
    pub fn of(mut reader: Reader<Untyped>) -> Result<Self> {
        let mut summary = Self::default();
        while let Some(added) = reader.with_next(|fields| summary.add(fields)) {
            added?;
        }
        Ok(summary)
    }

    fn add(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let kind = formats::kind(fields)
            .ok_or_else(|| Error::malformed("the record is of no known SuperDARN kind"))?;
        let mut modes = BTreeSet::new();
        let (start, end) = if matches!(kind, Kind::Grid | Kind::Map) {
            let mut grid = Grid::default();
            formats::decode(&mut grid, fields)?;
            for station in &grid.stations {
                self.stations.insert(station.station);
                modes.insert(Mode { program: station.program, channel: station.channel, gates: None });
            }
            (grid.start, grid.end)
        } else {
            let mut sounding = Sounding::default();
            formats::read_sounding(&mut sounding, fields)?;
            self.stations.insert(sounding.station);
            let gates = Some([sounding.gates, sounding.first_gate_km, sounding.gate_length_km]);
            modes.insert(Mode { program: sounding.program, channel: sounding.channel, gates });
            (sounding.time.time(), sounding.time.time())
        };
        modes.into_iter().for_each(|mode| *self.modes.entry(mode).or_default() += 1);
        let (first, last) = self.span.unwrap_or((start, end));
        self.span = Some((if start < first { start } else { first }, if end > last { end } else { last }));
        self.kind.get_or_insert(kind);
        self.records += 1;
        Ok(())
    }
}
