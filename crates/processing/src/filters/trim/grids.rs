//! Leaving radars out of grids, and averaging grids over longer intervals.

use superdarn_core::Result;
use superdarn_core::records::{Grid, Station, Vector};

/// The station number of what is to be left out. Averaging still counts its places, as RST's does.
const EXCLUDED: i16 = -1;
/// The least error that weighs a speed, a power or a width, each in its own unit.
const LEAST_ERROR: f64 = 100.0;

/// How [`revise_grids`] changes grids. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReviseOptions {
    /// The station numbers of the radars to leave out.
    pub excluded_stations: Vec<i16>,
    /// Leave out only this stereo channel of theirs: 1 for A and 2 for B.
    pub excluded_channel: Option<i16>,
    /// Average each radar's vectors in each cell over this long, from the start of a grid.
    pub interval_s: Option<f64>,
}

/// Leaves radars out and averages over time, as RST's `trim_grid` does. A grid with no radar left is dropped.
pub fn revise_grids<I: IntoIterator<Item = Result<Grid>>>(
    grids: I,
    options: &ReviseOptions,
) -> impl Iterator<Item = Result<Grid>> + use<I> {
    let (options, interval_s) = (options.clone(), options.interval_s);
    let mut grids = grids.into_iter().map(move |grid| grid.map(|grid| mark(grid, &options))).peekable();
    let averaged = std::iter::from_fn(move || match (grids.next()?, interval_s) {
        (Ok(first), Some(interval_s)) => {
            let end = first.start + interval_s;
            let is_within = |grid: &Result<Grid>| grid.as_ref().is_ok_and(|grid| grid.start < end);
            let mut grid = average(first, std::iter::from_fn(|| grids.next_if(is_within)?.ok()));
            grid.end = end;
            Some(Ok(grid))
        }
        (other, _) => Some(other),
    });
    averaged.filter_map(|grid| grid.map(without_marked).transpose())
}

fn mark(mut grid: Grid, options: &ReviseOptions) -> Grid {
    let stations = grid.stations.iter_mut().map(|part| (&mut part.station, part.channel));
    for (station, channel) in
        stations.chain(grid.vectors.iter_mut().map(|part| (&mut part.station, part.channel)))
    {
        if options.excluded_stations.contains(station)
            && options.excluded_channel.is_none_or(|only| only == channel)
        {
            *station = EXCLUDED;
            // Unknown fields could no longer be matched with the stations and vectors.
            grid.extra.clear();
        }
    }
    grid
}

fn without_marked(mut grid: Grid) -> Option<Grid> {
    grid.stations.retain(|part| part.station != EXCLUDED);
    grid.vectors.retain(|part| part.station != EXCLUDED);
    (!grid.stations.is_empty()).then_some(grid)
}

/// A station's frequency, noise and deviation of the noise, which are averaged.
fn levels(station: &Station) -> [f64; 3] {
    [station.frequency_khz, station.noise_mean, station.noise_sd].map(f64::from)
}

fn average(mut all: Grid, rest: impl Iterator<Item = Grid>) -> Grid {
    let (mut sums, mut count): (Vec<_>, _) = (all.stations.iter().map(levels).collect(), 1.0);
    for grid in rest {
        for (place, station) in grid.stations.iter().enumerate() {
            let Some(known) = all.stations.iter().position(|known| known.station == station.station) else {
                all.stations.push(*station);
                sums.push(levels(station));
                continue;
            };
            sums[known].iter_mut().zip(levels(station)).for_each(|(sum, level)| *sum += level);
            merge(&mut all.stations[known], station);
            // RST quirk (`GridAdd`): the flag goes to whichever radar has this one's place in the list.
            if let Some(other) = all.stations.get_mut(place).filter(|_| station.excluded_ground_flag != 0) {
                other.excluded_ground_flag = 1;
            }
        }
        all.extended = if grid.vectors.is_empty() { all.extended } else { grid.extended };
        all.vectors.extend(grid.vectors);
        count += 1.0;
    }
    // RST quirk (`GridAdd`): the sums are divided by the number of grids, even those that lack the radar.
    for (station, sums) in all.stations.iter_mut().zip(sums) {
        [station.frequency_khz, station.noise_mean, station.noise_sd] = sums.map(|sum| (sum / count) as f32);
    }
    let place = |vector: &Vector| (vector.station, vector.cell);
    all.vectors.sort_by_key(place);
    all.vectors = all.vectors.chunk_by(|a, b| place(a) == place(b)).map(mean).collect();
    all.extra.clear();
    all
}

/// RST quirk (`GridAdd`): the count is of the vectors before averaging, and the error's limits are the first grid's.
fn merge(all: &mut Station, station: &Station) {
    all.vectors = all.vectors.wrapping_add(station.vectors);
    let (wide, own) = (&mut all.bounds, &station.bounds);
    for ([least, greatest], [own_least, own_greatest]) in [
        (&mut wide.speed_m_s, own.speed_m_s),
        (&mut wide.power_db, own.power_db),
        (&mut wide.width_m_s, own.width_m_s),
    ] {
        (*least, *greatest) = (least.min(own_least), greatest.max(own_greatest));
    }
}

/// The mean of one radar's vectors in one cell.
///
/// RST quirk (`GridIntegrate`): azimuths are averaged as plain numbers, and the channel is lost.
fn mean(vectors: &[Vector]) -> Vector {
    let sum = |value: &dyn Fn(&Vector) -> f64| vectors.iter().fold(0.0, |sum, vector| sum + value(vector));
    let plain =
        |value: fn(&Vector) -> f32| (sum(&|vector| value(vector).into()) / vectors.len() as f64) as f32;
    let weighted = |pair: fn(&Vector) -> [f32; 2]| {
        let variance = |vector: &Vector| f64::from(pair(vector)[1]).clamp(LEAST_ERROR, f64::INFINITY).powi(2);
        let weight = sum(&|vector| 1.0 / variance(vector));
        [sum(&|vector| f64::from(pair(vector)[0]) / variance(vector)) / weight, 1.0 / weight.sqrt()]
            .map(|x| x as f32)
    };
    let mut mean = vectors[0];
    mean.channel = 0;
    (mean.azimuth_deg, mean.slant_range_km) = (plain(|v| v.azimuth_deg), plain(|v| v.slant_range_km));
    [mean.speed_m_s, mean.speed_error_m_s] = weighted(|v| [v.speed_m_s, v.speed_error_m_s]);
    [mean.power_db, mean.power_error_db] = weighted(|v| [v.power_db, v.power_error_db]);
    [mean.width_m_s, mean.width_error_m_s] = weighted(|v| [v.width_m_s, v.width_error_m_s]);
    mean
}

#[cfg(test)]
mod tests {
    use superdarn_core::Time;

    use super::*;

    /// A minute's grid with one vector for each station, channel, speed and error.
    fn grid(minute: u8, parts: &[(i16, i16, f32, f32)]) -> Result<Grid> {
        let mut grid = Grid::default();
        grid.start = Time::from_unix_s(f64::from(minute) * 60.0);
        for &part in parts {
            let (mut station, mut vector) = (Station::default(), Vector::default());
            (vector.station, vector.channel, vector.speed_m_s, vector.speed_error_m_s) = part;
            (station.station, station.channel) = (vector.station, vector.channel);
            grid.stations.push(station);
            grid.vectors.push(vector);
        }
        Ok(grid)
    }

    fn speeds<const N: usize>(grids: [Result<Grid>; N], options: &ReviseOptions) -> Vec<Vec<f32>> {
        let speeds =
            |grid: Result<Grid>| grid.unwrap().vectors.iter().map(|vector| vector.speed_m_s).collect();
        revise_grids(grids, options).map(speeds).collect()
    }

    #[test]
    fn one_channel_of_a_radar_is_left_out_and_so_is_a_grid_of_nothing_else() {
        let options =
            ReviseOptions { excluded_stations: vec![10], excluded_channel: Some(2), interval_s: None };
        let grids = [
            grid(0, &[(10, 1, 1.0, 0.0), (10, 2, 2.0, 0.0), (9, 2, 3.0, 0.0)]),
            grid(1, &[(10, 2, 4.0, 0.0)]),
        ];
        assert_eq!(speeds(grids, &options), [[1.0, 3.0]]);
    }

    #[test]
    fn each_radars_speeds_are_weighted_by_errors_of_at_least_100() {
        let options = ReviseOptions { interval_s: Some(120.0), ..ReviseOptions::default() };
        let grids = [
            grid(0, &[(6, 0, 100.0, 10.0)]),
            grid(1, &[(6, 0, 600.0, 200.0), (5, 0, 50.0, 10.0)]),
            grid(2, &[(6, 0, 900.0, 10.0)]),
        ];
        assert_eq!(speeds(grids, &options), [vec![50.0, 200.0], vec![900.0]]);
    }
}
