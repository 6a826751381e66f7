//! The chain recovers the potential that the radars were shown.

use superdarn::location::Magnetic;
use superdarn::mapping::{ImfSource, MapField};
use superdarn::records::{Imf, Map};
use superdarn::{Context, Hemisphere, MapOptions, Simulation};

use crate::support::*;

const NORTH: &[i16] = &[1, 3, 5, 6, 7, 8, 9, 10, 64, 65, 66, 90];
const SOUTH: &[i16] = &[4, 11, 12, 13, 14, 15, 18, 19, 20, 22, 24, 96];

fn first_map(simulation: &Simulation, stations: &[i16]) -> Map {
    let (context, mut options) = (Context::default(), MapOptions::default());
    let grids = |&station| {
        grid(&[&fit(rawacfs(simulation, station))], &Default::default(), &context).into_iter().map(Ok)
    };
    options.imf = ImfSource::Fixed(Imf::new(0.0, 0.0, -1.0));
    superdarn::map(superdarn::combine(stations.iter().map(grids)), &options, &context)
        .next()
        .unwrap()
        .unwrap()
}

#[test]
fn the_map_follows_the_true_potential_and_not_the_model() {
    for (stations, hemisphere) in [(NORTH, Hemisphere::North), (SOUTH, Hemisphere::South)] {
        for drop_v in [50e3, 80e3] {
            let mut simulation = simulation(5);
            simulation.potential_drop_v = drop_v;
            let map = first_map(&simulation, stations);
            assert_eq!(map.hemisphere, hemisphere);
            assert!(
                (map.potential_drop.value_v / drop_v - 1.0).abs() < 0.15,
                "{hemisphere}: {:?} of {drop_v}",
                map.potential_drop
            );

            let mlat_deg = 77.0 * hemisphere.sign();
            let field = MapField::new(&map, &Context::default()).unwrap();
            let found = |mlt_h: f64| {
                field.potential_v(Magnetic { mlat_deg, mlon_deg: 15.0 * (mlt_h - map.mlt_h[2]) })
            };
            let truth = simulation.potential_v(mlat_deg, 6.0) - simulation.potential_v(mlat_deg, 18.0);
            assert!(
                ((found(6.0) - found(18.0)) / truth - 1.0).abs() < 0.15,
                "{hemisphere}: dawn {}, dusk {}",
                found(6.0),
                found(18.0)
            );
        }
    }
}

#[test]
fn the_polar_cap_flows_away_from_the_sun() {
    // Rankin Inlet looks over the pole, and is near noon at 18 UT.
    let fits = fit(rawacfs(&simulation(1), 65));
    let far: Vec<_> = fits[7].echoes.iter().filter(|echo| (25..40).contains(&echo.gate)).collect();
    assert!(far.len() == 15 && far.iter().all(|echo| echo.velocity_m_s < -200.0), "{far:?}");
}
