//! Finding the boundary that one map's vectors show.

use std::sync::LazyLock;

use superdarn_core::records::Map;

use super::shape::latitude_deg;
use crate::mapping::BoundaryOptions;
use crate::mapping::geomagnetism::Clock;

/// The search tries a boundary at each degree from its floor up to 75°.
const LOWEST_DEG: u8 = *BoundaryOptions::FLOORS_DEG.start();
pub const CANDIDATES: usize = (75 - LOWEST_DEG as usize) + 1;

/// Each candidate's latitude at each hour of local time.
static CANDIDATES_DEG: LazyLock<[[f32; CANDIDATES]; 24]> = LazyLock::new(|| {
    std::array::from_fn(|hour| {
        std::array::from_fn(|n| latitude_deg(f32::from(LOWEST_DEG) + n as f32, hour as f32))
    })
});

/// The lowest candidate that has enough fast vectors a degree above it.
pub fn search(map: &Map, clock: Clock, options: &BoundaryOptions) -> Option<f32> {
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
        let candidates = &CANDIDATES_DEG[hour as usize % 24][usize::from(options.floor_deg - LOWEST_DEG)..];
        let below_deg = f64::from(vector.mlat_deg.abs()) - 1.0;
        let distance = |n: usize| (f64::from(candidates[n]) - below_deg).abs() as f32;
        let above =
            candidates.partition_point(|&deg| f64::from(deg) < below_deg).clamp(1, candidates.len() - 1);
        counts[if distance(above - 1) <= distance(above) { above - 1 } else { above }] += 1;
    }
    counts
        .iter()
        .position(|&count| count >= options.min_vectors)
        .map(|n| f32::from(options.floor_deg) + n as f32)
}
