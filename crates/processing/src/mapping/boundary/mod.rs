//! The Heppner-Maynard boundary: the lower edge of convection, which lies higher on the dayside.

mod search;
mod shape;

use std::collections::VecDeque;
use std::iter;
use std::sync::Arc;

use superdarn_algorithms::dipole::DipoleClock;
use superdarn_core::records::Map;
use superdarn_core::{Error, Result, Time, Timestamp};
use superdarn_io::BoundarySample;

pub(super) use self::search::CANDIDATES;
use self::search::search;
pub(super) use self::shape::{STILL_M_S, draw, latitude_deg};
use super::geomagnetism::{Clock, Frame};
use super::options::checked_boundary_deg;
use super::stream::{admitted, each, located, middle};
use super::{BoundaryOptions, MapOptions, Maps};
use crate::Context;

/// What a map has for a boundary that is left to the model.
pub(super) const UNDECIDED_DEG: f32 = -1.0;
/// With a given boundary, RST renews the coordinates when they are this old.
const STALE_AFTER_S: f64 = 31.0 * 86_400.0;

/// A map on its way through the stage.
struct Pending {
    map: Map,
    frame: Arc<Frame>,
    boundary_deg: f32,
    unsmoothed_deg: f32,
    /// The time that turns the boundary to face the Sun.
    time: Time,
}

/// Finds each map's boundary and holds the flow still outside it, as `map_addhmb` does.
///
/// Unless it is given, the latitude is the median of what a map and its two neighbours show.
pub fn add_boundary<'a>(
    maps: impl IntoIterator<Item = Result<Map>, IntoIter: 'a>,
    options: &MapOptions,
    context: &Context,
) -> Maps<'a> {
    if !options.boundary.enabled {
        return Box::new(maps.into_iter());
    }
    let (maps, is_given, context) =
        (decide(maps.into_iter(), options, context), is_given(&options.boundary), context.clone());
    Box::new(each(maps, move |Pending { mut map, frame, boundary_deg, time, .. }| {
        match *frame {
            _ if boundary_deg == UNDECIDED_DEG => map.boundary_deg = UNDECIDED_DEG,
            // RST quirk (`map_addhmb`): only the search sets the dipole up. The right clock would turn
            // the boundary with the Sun.
            Frame::Dipole(_) if is_given => {
                context.warn("as in RST, a given boundary in eccentric-dipole coordinates has its midnight at longitude 0, wherever the Sun is", 1);
                draw(&mut map, boundary_deg, Clock::Dipole(DipoleClock { midnight_mlon_deg: 0.0 }));
            }
            _ => draw(&mut map, boundary_deg, frame.clock(time)),
        }
        Ok(map)
    }))
}

/// The latitude that [`add_boundary`] would give each map, at the map's start, as `map_addhmb -t` lists it.
pub fn find_boundaries<I>(
    maps: I,
    options: &MapOptions,
    context: &Context,
) -> impl Iterator<Item = Result<BoundarySample>> + use<I>
where
    I: IntoIterator<Item = Result<Map>>,
{
    decide(maps.into_iter(), options, context).map(|pending| {
        let (pending, mut sample) = (pending?, BoundarySample::default());
        sample.time = pending.map.grid.start;
        [sample.boundary_deg, sample.unsmoothed_deg] =
            [pending.boundary_deg, pending.unsmoothed_deg].map(|deg| (deg != UNDECIDED_DEG).then_some(deg));
        Ok(sample)
    })
}

fn is_given(options: &BoundaryOptions) -> bool {
    options.fixed_deg.is_some() || !options.samples.is_empty()
}

/// Settles each map's latitude.
fn decide<I>(
    maps: I,
    options: &MapOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Pending>> + use<I>
where
    I: Iterator<Item = Result<Map>>,
{
    let (coordinates, options) = (options.coordinates, options.boundary.clone());
    let (is_given, floor_deg, first) = (is_given(&options), options.floor_deg, context.clone());
    let mut latest: Option<(Time, Arc<Frame>)> = None;
    let maps = maps.map(move |map| {
        let map = admitted(map)?;
        let time = middle(&map);
        latest.take_if(|(since, _)| is_given && (time - *since).abs() >= STALE_AFTER_S);
        let frame = match &latest {
            Some((_, frame)) => Arc::clone(frame),
            None => Arc::clone(&latest.insert((time, Frame::at(time, coordinates, &first)?.into())).1),
        };
        Ok((map, frame, time))
    });
    let each_context = context.clone();
    let estimated = each(maps, move |(map, frame, time)| {
        let [boundary_deg, unsmoothed_deg] = estimate(&map, &frame, &options, &each_context)?;
        let checked_deg = boundary_deg.map(|deg| checked_boundary_deg(&map, deg)).transpose()?;
        let [boundary_deg, unsmoothed_deg] =
            [checked_deg, unsmoothed_deg].map(|deg| deg.unwrap_or(UNDECIDED_DEG));
        Ok(Pending { map, frame, boundary_deg, unsmoothed_deg, time })
    });
    let context = context.clone();
    smooth(located(estimated), !is_given).inspect(move |pending| {
        if !is_given && pending.as_ref().is_ok_and(|pending| pending.boundary_deg == f32::from(floor_deg)) {
            let lowest_deg = *BoundaryOptions::FLOORS_DEG.start();
            let remedy = if floor_deg > lowest_deg {
                format!("; --boundary-floor goes down to {lowest_deg}")
            } else {
                String::new()
            };
            context.warn(
                format!(
                    "the boundary sits at its floor of {floor_deg}°, and the flow may reach lower{remedy}"
                ),
                1,
            );
        }
    })
}

/// One map's latitude, and the unsmoothed one to report with it.
fn estimate(
    map: &Map,
    frame: &Frame,
    options: &BoundaryOptions,
    context: &Context,
) -> Result<[Option<f32>; 2]> {
    let (samples, time, vectors) = (&options.samples, middle(map), &map.grid.vectors);
    if let Some(sample) = samples.get(samples.partition_point(|sample| sample.time < time).saturating_sub(1))
    {
        return Ok([sample.boundary_deg, sample.unsmoothed_deg]);
    }
    if options.fixed_deg.is_some() {
        return Ok([options.fixed_deg; 2]);
    }
    if !BoundaryOptions::FLOORS_DEG.contains(&options.floor_deg) {
        let (lowest, highest) = BoundaryOptions::FLOORS_DEG.into_inner();
        return Err(Error::invalid(format!(
            "expected a boundary floor from {lowest}° to {highest}°, found {}°",
            options.floor_deg
        )));
    }
    if options.min_width_m_s > 0.0
        && !vectors.is_empty()
        && vectors.iter().all(|vector| vector.width_m_s == 0.0)
    {
        context.warn(
            "the grids have no widths, so no vector passes the boundary's width threshold; grid with -xtd",
            1,
        );
    }
    Ok([search(map, frame.clock(time), options).or(options.fallback_deg); 2])
}

/// Gives each map the median boundary of the three maps around it, or of the nearest three at
/// either end. Of only two maps, both take the second's.
fn smooth(
    maps: impl Iterator<Item = Result<Pending>>,
    enabled: bool,
) -> impl Iterator<Item = Result<Pending>> {
    let mut maps = maps.fuse();
    let mut held = VecDeque::new();
    let mut window: VecDeque<(f32, Time)> = VecDeque::new();
    let (mut released, mut previous_start) = (0_usize, None);
    iter::from_fn(move || {
        if !enabled {
            return maps.next();
        }
        while window.len() < 3 || held.len() < 2 {
            match maps.next() {
                Some(Ok(next)) => {
                    window.push_front((next.boundary_deg, next.time));
                    window.truncate(3);
                    held.push_back(next);
                }
                Some(error) => return Some(error),
                None => break,
            }
        }
        let mut pending = held.pop_front()?;
        // RST quirk (`map_addhmb`): the boundary is turned to the time of the latest map in the
        // window. The map's own time would turn it back by half a degree.
        (pending.boundary_deg, pending.time) = window[0];
        if let [a, b, c] = *window.make_contiguous() {
            pending.boundary_deg = c.0.clamp(a.0.min(b.0), a.0.max(b.0));
        }
        // For the second map and the last, it also takes the year from the map before.
        if let Some(start) = previous_start.filter(|_| released == 1 || held.is_empty()) {
            pending.time = new_year(start) + (pending.time - new_year(pending.time));
        }
        (released, previous_start) = (released + 1, Some(pending.map.grid.start));
        Some(Ok(pending))
    })
}

fn new_year(time: Time) -> Time {
    Timestamp::new(time.timestamp().year, 1, 1, 0, 0, 0).time()
}
