//! Cells of other heights, and interpolation at their centres.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use superdarn::location::Locator;
use superdarn::location::cell_size_deg;
use superdarn::mapping::ImfSource;
use superdarn::records::{Echo, Fitacf, Grid, Imf, Vector};
use superdarn::{Context, GridOptions, Interpolation, MapOptions, MedianFilter};

use crate::support::*;

static FITS: LazyLock<Vec<Fitacf>> = LazyLock::new(|| fit(rawacfs(&simulation(5), SASKATOON)));

fn options(resolution_deg: f64, interpolation: Option<Interpolation>) -> GridOptions {
    let mut options = GridOptions::default();
    (options.resolution_deg, options.interpolation) = (resolution_deg, interpolation);
    options
}

/// The unfiltered grid of a radar that has an echo in each gate where `power_db` gives one.
fn painted(
    station: i16,
    interpolation: Interpolation,
    power_db: impl Fn(&Fitacf, i16) -> Option<f32>,
) -> Grid {
    let mut fits = FITS.clone();
    for fit in &mut fits {
        fit.sounding.station = station;
        let echo = |gate| {
            let mut echo = Echo::default();
            (echo.gate, echo.quality_flag, echo.velocity_m_s, echo.power_db) =
                (gate, 1, 300.0, power_db(fit, gate)?);
            Some(echo)
        };
        fit.echoes = (20..60).filter_map(echo).collect();
    }
    let mut options = options(0.5, Some(interpolation));
    (options.median_filter, options.bounded) = (MedianFilter::Off, false);
    grid(&[&fits], &options, &Context::default()).remove(0)
}

fn cells(grid: &Grid) -> BTreeSet<i32> {
    grid.vectors.iter().map(|vector| vector.cell).collect()
}

#[test]
fn bilinear_follows_a_smooth_field_between_the_gates_in_either_hemisphere() {
    let locator = Locator::new(Default::default(), &Context::default()).unwrap();
    // McMurdo looks over the southern magnetic pole.
    for station in [SASKATOON, 20] {
        let height =
            |mlat_deg: f64, mlon_deg: f64| (90.0 - mlat_deg.abs()) * (mlon_deg + 60.0).to_radians().sin();
        let at_gate = |fit: &Fitacf, gate| {
            let centre = locator.beam(&fit.sounding).unwrap().gate(gate as usize).unwrap().centre;
            Some(height(centre.mlat_deg, centre.mlon_deg) as f32)
        };
        let [nearest, bilinear] = [Interpolation::Nearest, Interpolation::Bilinear].map(|interpolation| {
            let miss =
                |it: &Vector| (height(it.mlat_deg.into(), it.mlon_deg.into()) - f64::from(it.power_db)).abs();
            let mut misses: Vec<_> =
                painted(station, interpolation, at_gate).vectors.iter().map(miss).collect();
            misses.sort_by(f64::total_cmp);
            // Along the rim there is nothing to interpolate towards.
            misses[misses.len() * 4 / 5]
        });
        assert!(bilinear < 0.02 && nearest > 0.1, "station {station}: {bilinear} {nearest}");
    }
}

#[test]
fn every_centre_belongs_to_one_gate_and_gaps_stay_empty() {
    let is_black = |fit: &Fitacf, gate: i16| (fit.sounding.beam + gate) % 2 == 0;
    let paint = |keep: &dyn Fn(&Fitacf, i16) -> bool| {
        painted(SASKATOON, Interpolation::Bilinear, |fit, gate| keep(fit, gate).then_some(10.0))
    };
    let [black, white, whole] =
        [paint(&is_black), paint(&|fit, gate| !is_black(fit, gate)), paint(&|_, _| true)];
    assert!(cells(&black).is_disjoint(&cells(&white)) && &cells(&black) | &cells(&white) == cells(&whole));
    assert!(black.vectors.len() > 400 && black.vectors.iter().all(|vector| vector.power_db == 10.0));
    // The gates cover a sector of 52 degrees, from about 1000 to 2800 km away.
    let area_km2 = whole.vectors.len() as f64 * (0.5_f64.to_radians() * 6671.0).powi(2);
    assert!(
        (area_km2 / (52.0_f64.to_radians() / 2.0 * (2800.0 * 2800.0 - 1000.0 * 1000.0)) - 1.0).abs() < 0.1
    );
}

#[test]
fn interpolation_accounts_for_every_echo_once() {
    let options = options(0.5, Some(Interpolation::Bilinear));
    let mut grids = superdarn::grid([FITS.iter().cloned().map(Ok)], &options, &Context::default());
    all(&mut grids);
    let tally = grids.tally();
    assert_eq!(tally.gridded + tally.removals().map(|(_, echoes)| echoes).sum::<u64>(), tally.echoes);
    assert!(tally.gridded > 500, "{tally}");
}

#[test]
fn other_resolutions_survive_files_and_combining_and_make_the_same_map() {
    let (context, mut map_options) = (Context::default(), MapOptions::default());
    (map_options.imf, map_options.boundary.fixed_deg) =
        (ImfSource::Fixed(Imf::new(0.0, 0.0, -1.0)), Some(60.0));
    let network = [1, 3, 5, 6, 7, 9, 10, 64, 65, 90].map(|station| fit(rawacfs(&simulation(5), station)));
    for options in [options(0.5, None), options(0.5, Some(Interpolation::Bilinear)), options(2.0, None)] {
        let files = network.iter().map(|fits| reader(encode(&grid(&[fits], &options, &context))));
        let map = superdarn::map(superdarn::combine(files), &map_options, &context).next().unwrap().unwrap();
        assert!(map.grid.vectors.iter().all(|vector| cell_size_deg(vector)[0] == options.resolution_deg));
        let drop = map.potential_drop.value_v / simulation(5).potential_drop_v;
        assert!((drop - 1.0).abs() < 0.15, "{drop} for {options:?}");
    }
}
