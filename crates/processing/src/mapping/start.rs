//! Grids become maps with nothing in them yet.

use superdarn_algorithms::sun::MagneticClock;
use superdarn_core::records::{Grid, Map};
use superdarn_core::{Hemisphere, Result};

use super::geomagnetism::aacgm_at;
use super::options::checked_boundary_deg;
use super::stream::{each, middle, with_first};
use super::{Doping, MapOptions};
use crate::Context;

/// The order of a map until a later stage sets it.
const INITIAL_ORDER: i16 = 4;
/// The station number that marks a radar or a vector as deleted.
const DELETED: i16 = -1;

/// Wraps each grid in a map, with its hemisphere and magnetic local times, as `map_grd` does.
pub fn start_maps<I>(
    grids: I,
    options: &MapOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Map>> + use<I>
where
    I: Iterator<Item = Result<Grid>>,
{
    let (chosen, boundary_deg, first) = (options.hemisphere, options.initial_boundary_deg, context.clone());
    let grids = with_first(grids, move |grid| chosen.map_or_else(|| hemisphere_of(grid, &first), Ok));
    let context = context.clone();
    each(grids, move |(grid, hemisphere)| start(grid, *hemisphere, boundary_deg, &context))
}

/// South if any radar is. If no radar is known, the vectors decide.
fn hemisphere_of(grid: &Grid, context: &Context) -> Result<Hemisphere> {
    let network = context.tables().network()?;
    let sites = grid.stations.iter().filter_map(|station| network.radar(station.station).ok()?.sites.first());
    let is_south = grid.vectors.first().is_some_and(|vector| vector.mlat_deg < 0.0);
    let of_vectors = if is_south { Hemisphere::South } else { Hemisphere::North };
    Ok(sites.map(|site| site.hemisphere()).max().unwrap_or(of_vectors))
}

fn start(mut grid: Grid, hemisphere: Hemisphere, boundary_deg: f32, context: &Context) -> Result<Map> {
    let sign = hemisphere.sign() as f32;
    grid.stations.retain(|station| station.station != DELETED);
    grid.vectors.retain(|vector| vector.station != DELETED);
    for vector in grid.vectors.iter_mut().filter(|_| !grid.extended) {
        // Later stages store these, and a file would not have brought them.
        [vector.power_db, vector.power_error_db, vector.width_m_s, vector.width_error_m_s] = [0.0; 4];
    }
    if grid.vectors.iter().any(|vector| vector.mlat_deg * sign < 0.0) {
        let problem = format!("vectors from the other hemisphere were mirrored into the {hemisphere}");
        context.warn(format!("{problem}; map each hemisphere's grids on their own"), 1);
    }
    let aacgm = aacgm_at(grid.start, context)?;
    let mut map = Map::default();
    map.grid = grid;
    map.hemisphere = hemisphere;
    map.boundary_deg = sign * checked_boundary_deg(&map, boundary_deg)?;
    map.order = INITIAL_ORDER;
    map.doping_level = Doping::Low as i16;
    (map.model_weighting, map.error_weighting) = (1, 1);
    map.mlt_h =
        [map.grid.start, map.grid.end, middle(&map)].map(|time| MagneticClock::at(time, &aacgm).mlt_h(0.0));
    Ok(map)
}
