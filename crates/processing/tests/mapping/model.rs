use std::fs;

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_io::Tables;
use superdarn_processing::mapping::{Doping, add_imf, add_model, fit_potential, potential_v, velocity};

use super::*;

/// The model's own map, with no boundary vectors to bend it.
fn model_alone(sign: f32, options: &MapOptions, context: &Context) -> Map {
    let too_fast = vector(sign * 70.0, 0.0, 0.0, 3000.0);
    let maps = add_imf(started([grid(0, [too_fast])]), options, context);
    all(fit_potential(add_model(maps, options, context), options, context)).remove(0)
}

#[test]
fn the_two_cell_pattern_is_positive_at_dawn_and_flows_from_noon_over_either_pole() {
    let context = Context::default();
    for sign in [1.0, -1.0] {
        let map = model_alone(sign as f32, &options(4), &context);
        let at = |mlat_deg: f64, mlt_h: f64| Magnetic {
            mlat_deg: sign * mlat_deg,
            mlon_deg: 15.0 * (mlt_h - map.mlt_h[2]),
        };
        let drop_v = 1e3 * (1e-4 * 450.0 * 450.0 + 11.7 * 4.0);
        assert!((map.potential_drop.value_v / drop_v - 1.0).abs() < 0.1, "{:?}", map.potential_drop);
        assert!(velocity(&map, at(85.0, 12.0), &context).unwrap().north_m_s * sign > 300.0);
        let [dawn_v, dusk_v, outside_v] =
            [at(75.0, 6.0), at(75.0, 18.0), at(50.0, 6.0)].map(|at| potential_v(&map, at).unwrap());
        assert!(((dawn_v - dusk_v) / drop_v - 1.0).abs() < 0.1 && outside_v == 0.0, "{dawn_v} {dusk_v}");
    }
}

#[test]
fn without_tables_ts18_is_an_error_and_the_default_is_a_warning() {
    let (mut options, context) = (options(4), Context::default());
    options.model = None;
    assert_eq!(model_alone(1.0, &options, &context).model.unwrap().name, "two-cell".into());
    assert_one_warning(&context, "SUPERDARN_TABLES");
    options.model = Some(Model::Ts18);
    let error = add_model(started([grid(0, [])]), &options, &context).next().unwrap().unwrap_err();
    assert!(error.to_string().contains("ts18"), "{error}");
}

#[test]
fn ts18_is_interpolated_between_its_patterns() {
    // Tables in which the two weakest levels have two cells, of 20 kV and of 60 kV.
    let folder = tempfile::tempdir().unwrap();
    let patterns = folder.path().join("superdarn/model/ts18");
    fs::create_dir_all(&patterns).unwrap();
    for (level, term_kv, boundary_deg) in [("0.00t1.20", 14.472, 66), ("1.20t1.60", 43.416, 62)] {
        for bin in ["Bz-_DP0", "Bz-_DP+", "Bz-_By-_DP0", "Bz-_By-_DP+"] {
            let text =
                format!("\n\n\n{boundary_deg}\n1 1\n0 0 0 0\n1 -1 0 {term_kv}\n1 0 0 0\n1 1 0 {term_kv}\n");
            fs::write(patterns.join(format!("mod_{level}_{bin}.spx")), text).unwrap();
        }
    }
    let (mut options, context) = (options(4), Context::new(Tables::in_folders([folder.path().into()])));
    let mut imf = Imf::new(0.0, 0.0, -2.5);
    imf.vx_km_s = -400.0;
    (options.model, options.imf) = (None, ImfSource::Fixed(imf));
    let map = model_alone(1.0, &options, &context);
    let label = map.model.unwrap();
    assert_eq!(
        [label.name, label.level, label.clock_angle],
        ["TS18", "Esw    1.0 mV/m", "Bang   180 deg."].map(Into::into)
    );
    assert!((map.potential_drop.value_v / 40e3 - 1.0).abs() < 0.1, "{:?}", map.potential_drop);

    options.boundary.default_deg = None;
    assert_eq!(mapped([grid(0, [])], &options, &context)[0].boundary_deg, 64.0);
}

#[test]
fn heavy_doping_doubles_the_middle_ring() {
    let count = |doping| {
        let mut options = options(8);
        options.doping = Some(doping);
        all(add_model(started([grid(0, [])]), &options, &Context::default()))[0].model_vectors.len()
    };
    assert_eq!([Doping::Low, Doping::Medium, Doping::Heavy].map(count), [104, 104, 248]);
}
