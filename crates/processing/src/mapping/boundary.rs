//! The Heppner-Maynard boundary: the lower edge of convection, which lies higher on the dayside.

use std::collections::VecDeque;
use std::f64::consts::PI;
use std::iter;
use std::sync::{Arc, LazyLock};

use superdarn_algorithms::aacgm::Aacgm;
use superdarn_algorithms::sun::MagneticClock;
use superdarn_core::records::{BoundaryPoint, Map, ModelVector};
use superdarn_core::{Result, Time, Timestamp};

use super::geomagnetism::{aacgm_at, radians};
use super::options::checked_boundary_deg;
use super::stream::{each, extended, middle};
use super::{BoundaryOptions, MapOptions};
use crate::Context;

/// What a map has for a boundary that is left to the model.
pub(super) const UNDECIDED_DEG: f32 = -1.0;
/// The speed that marks a vector as holding the flow still.
pub(super) const STILL_M_S: f32 = 1.0;

/// The search tries boundaries at each degree from 40° to 75°.
const LOWEST_DEG: f32 = 40.0;
const CANDIDATES: usize = 36;
const OUTLINE_STEP_DEG: u16 = 5;
/// With a fixed boundary, RST renews the coordinates when they are this old.
const STALE_AFTER_S: f64 = 31.0 * 86_400.0;

/// Each candidate's latitude at each hour of local time.
static CANDIDATES_DEG: LazyLock<[[f32; CANDIDATES]; 24]> = LazyLock::new(|| {
    std::array::from_fn(|hour| std::array::from_fn(|n| latitude_deg(LOWEST_DEG + n as f32, hour as f32)))
});

/// A map on its way through the stage.
struct Pending {
    map: Map,
    aacgm: Arc<Aacgm>,
    boundary_deg: f32,
    /// The time that turns the boundary to face the Sun.
    time: Time,
}

/// Finds each map's boundary and holds the flow still outside it, as `map_addhmb` does.
///
/// The latitude is the median of what a map and its two neighbours show.
pub fn add_boundary<I>(
    maps: I,
    options: &MapOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Map>> + use<I>
where
    I: Iterator<Item = Result<Map>>,
{
    let (options, context) = (options.boundary.clone(), context.clone());
    let (is_fixed, needs_widths) = (options.fixed_deg.is_some(), options.min_width_m_s > 0.0);
    let mut coordinates: Option<(Time, Arc<Aacgm>)> = None;
    let maps = maps.map(move |map| {
        let map = extended(map)?;
        let time = middle(&map);
        if needs_widths && map.grid.extended && map.grid.vectors.iter().all(|vector| vector.width_m_s == 0.0)
        {
            context.warn("the grids have no widths, so no vector passes the boundary's width threshold", 1);
        }
        coordinates.take_if(|(since, _)| is_fixed && (time - *since).abs() >= STALE_AFTER_S);
        let aacgm = match &coordinates {
            Some((_, aacgm)) => Arc::clone(aacgm),
            None => Arc::clone(&coordinates.insert((time, aacgm_at(time, &context)?.into())).1),
        };
        Ok((map, aacgm, time))
    });
    let estimated = each(maps, move |(map, aacgm, time)| {
        let found = options.fixed_deg.or_else(|| search(&map, MagneticClock::at(time, &aacgm), &options));
        let checked = found.or(options.default_deg).map(|deg| checked_boundary_deg(&map, deg)).transpose()?;
        Ok(Pending { map, aacgm, boundary_deg: checked.unwrap_or(UNDECIDED_DEG), time })
    });
    each(smooth(estimated, !is_fixed), |Pending { mut map, aacgm, boundary_deg, time }| {
        if boundary_deg == UNDECIDED_DEG {
            map.boundary_deg = UNDECIDED_DEG;
        } else {
            draw(&mut map, boundary_deg, MagneticClock::at(time, &aacgm));
        }
        Ok(map)
    })
}

/// The latitude at `mlt_h` of the boundary whose lowest is `lowest_deg`.
fn latitude_deg(lowest_deg: f32, mlt_h: f32) -> f32 {
    let phase = match mlt_h {
        11.0..=19.0 => PI / 8.0 * f64::from(mlt_h - 11.0),
        5.0..11.0 => PI / 6.0 * f64::from(11.0 - mlt_h),
        _ => return lowest_deg,
    };
    // The boundary at 59° rises by 11° towards noon, and the others in proportion to their size.
    let half_rise_deg = (90.0 - lowest_deg) / (90.0 - 59.0) * 5.5;
    (f64::from(lowest_deg) + f64::from(half_rise_deg) * (1.0 + phase.cos())) as f32
}

/// The lowest candidate that has enough fast vectors a degree above it.
fn search(map: &Map, clock: MagneticClock, options: &BoundaryOptions) -> Option<f32> {
    let vectors = &map.grid.vectors;
    vectors.iter().find(|vector| vector.speed_m_s > options.min_speed_m_s)?;
    let mut counts = [0; CANDIDATES];
    for vector in vectors {
        let hour = clock.mlt_h(vector.mlon_deg.into()) + 0.5;
        let is_narrow = vector.width_m_s < options.min_width_m_s;
        let is_slow = vector.speed_m_s.abs() < options.min_speed_m_s;
        if is_slow || is_narrow || hour.is_nan() || options.excluded_stations.contains(&vector.station) {
            continue;
        }
        let candidates = &CANDIDATES_DEG[hour as usize % 24];
        let below_deg = f64::from(vector.mlat_deg.abs()) - 1.0;
        let distance = |n: usize| (f64::from(candidates[n]) - below_deg).abs() as f32;
        let above = candidates.partition_point(|&deg| f64::from(deg) < below_deg).clamp(1, CANDIDATES - 1);
        counts[if distance(above - 1) <= distance(above) { above - 1 } else { above }] += 1;
    }
    counts.iter().position(|&count| count >= options.min_vectors).map(|n| LOWEST_DEG + n as f32)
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

/// Sets the map's boundary, and adds a still vector in each grid cell between the boundary and the
/// circle through its lowest point.
pub(super) fn draw(map: &mut Map, lowest_deg: f32, clock: MagneticClock) {
    let sign = map.hemisphere.sign() as f32;
    let boundary_at = |mlon_deg: f32| latitude_deg(lowest_deg, clock.mlt_h(mlon_deg.into()) as f32);
    map.boundary_deg = sign * lowest_deg;
    map.boundary.clear();
    for mlon_deg in (0..=360).step_by(OUTLINE_STEP_DEG.into()).map(|deg: u16| f32::from(deg)) {
        let mut point = BoundaryPoint::default();
        (point.mlat_deg, point.mlon_deg) = (sign * boundary_at(mlon_deg), mlon_deg);
        map.boundary.push(point);
    }

    let mut still = ModelVector::default();
    (still.azimuth_deg, still.speed_m_s) = (45.0, STILL_M_S);
    let rings = iter::successors(Some(lowest_deg + 0.5), |deg| Some(deg + 1.0));
    for ring_deg in rings.take_while(|&deg| deg < 90.0) {
        let cells = (360.0 * radians(ring_deg.into()).cos() + 0.5) as usize;
        let (step_deg, before) = ((360.0 / cells as f64) as f32, map.model_vectors.len());
        // RST quirk (`add_hmb_grd`): longitudes are summed in `f32`, so they drift from the cells'.
        let centres = iter::successors(Some(0.5 * step_deg), |deg| Some(deg + step_deg)).take(cells);
        for mlon_deg in centres.filter(|&mlon_deg| ring_deg <= boundary_at(mlon_deg)) {
            (still.mlat_deg, still.mlon_deg) = (sign * ring_deg, mlon_deg);
            map.model_vectors.push(still);
        }
        if map.model_vectors.len() == before {
            break;
        }
    }
}
