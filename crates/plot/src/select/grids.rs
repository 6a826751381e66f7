//! Choosing among grids, or among maps.

use superdarn_core::records::{Grid, Map};
use superdarn_core::{Moment, Result, Time, Window};
use superdarn_processing::Context;

use super::nearest::Nearest;
use super::times::{self, Period};
use super::{Holdings, check_embargo};
use crate::Frames;

/// A record that has a grid.
pub trait Gridded {
    const NAME: &'static str;

    fn grid(&self) -> &Grid;

    fn span(&self) -> [Time; 2] {
        [self.grid().start, self.grid().end]
    }

    /// Whether any of its radars' data are embargoed. If so, it warns.
    fn check_embargo(&self, context: &Context) -> bool {
        let Grid { stations, start, .. } = self.grid();
        check_embargo(stations.iter().map(|radar| (radar.station, radar.program, *start)), context)
    }
}

impl Gridded for Grid {
    const NAME: &'static str = "grid";

    fn grid(&self) -> &Grid {
        self
    }
}

impl Gridded for Map {
    const NAME: &'static str = "map";

    fn grid(&self) -> &Grid {
        &self.grid
    }
}

/// The record at a time; or with no time, the earliest that has vectors, if any has.
pub fn at<T: Gridded>(
    records: &mut dyn Iterator<Item = Result<T>>,
    time: Moment,
    context: &Context,
) -> Result<T> {
    let (mut holdings, mut nearest, mut empty) =
        (Holdings::default(), Nearest::new(time), Nearest::new(time));
    for record in context.salvage(records) {
        let record = record?;
        holdings.add_span(record.span());
        let is_last_resort = time.clock_s.is_none() && record.grid().vectors.is_empty();
        if is_last_resort { &mut empty } else { &mut nearest }.offer(record.span(), record);
    }
    let lack = || holdings.lack(&format!("{}{}", T::NAME, times::phrase(time)), context);
    nearest.take().or(empty.take()).ok_or_else(lack)
}

/// The records that start in a window, in time order. There is at least one.
pub fn within<T: Gridded>(
    records: &mut dyn Iterator<Item = Result<T>>,
    window: Window,
    context: &Context,
) -> Result<Vec<T>> {
    let (mut holdings, mut period, mut chosen) = (Holdings::default(), None, Vec::new());
    for record in context.salvage(records) {
        let record = record?;
        holdings.add_span(record.span());
        if period.get_or_insert(Period::of(window, record.grid().start)).contains(record.grid().start) {
            chosen.push(record);
            Frames::check_len(chosen.len())?;
        }
    }
    if chosen.is_empty() {
        return Err(holdings.lack(&format!("{}{}", T::NAME, period.unwrap_or_default().phrase()), context));
    }
    chosen.sort_by(|a, b| a.grid().start.unix_s().total_cmp(&b.grid().start.unix_s()));
    Ok(chosen)
}
