//! Which of a published model's patterns a map gets. Each case's tables hold only those that it may read.

use std::fs;

use superdarn_algorithms::dipole::Coordinates;
use superdarn_core::Hemisphere::{self, North, South};
use superdarn_io::Tables;
use superdarn_processing::mapping::{add_imf, add_model};

use super::*;

/// The labels of a map of April, when the north is tilted some 17° towards the Sun.
fn labels(
    files: &[&str],
    hemisphere: Hemisphere,
    [by_nt, bz_nt, kp]: [f64; 3],
    mut options: MapOptions,
) -> Result<String> {
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        let path = folder.path().join(format!("superdarn/model/{file}.spx"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "\n\n\n60\n1 1\n0 0 0 0\n1 -1 0 9\n1 0 0 0\n1 1 0 9\n").unwrap();
    }
    let (mut imf, context) =
        (Imf::new(0.0, by_nt, bz_nt), Context::new(Tables::in_folders([folder.path().into()])));
    (imf.vx_km_s, imf.kp) = (-500.0, kp);
    (options.imf, options.hemisphere) = (ImfSource::Fixed(imf), Some(hemisphere));
    let maps = add_imf(start_maps([Ok(grid(0, []))], &options, &context), &options, &context);
    let label = add_model(maps, &options, &context).next().unwrap()?.model.unwrap();
    Ok(format!("{} {} {} {}", label.name, label.clock_angle, label.level, label.tilt))
}

fn nearest(model: Model) -> MapOptions {
    let mut options = options(2);
    (options.model, options.interpolate_model) = (Some(model), false);
    options
}

#[test]
fn each_model_takes_the_pattern_of_the_drivers_bin() {
    use Model::{Cs10, Psr10, Rg96, Ts18, Ts18Kp};
    for (model, hemisphere, drivers, file, expected) in [
        (Rg96, North, [0.0, 0.0, 0.0], "rg96/mod_2t3_315t45", "RG96 Bz+ 2<Kp<3 Null"),
        (Rg96, South, [4.0, 0.0, 0.0], "rg96/mod_0t4_225t315", "RG96 By- 0<BT<4 Null"),
        (Rg96, North, [0.0, 30.0, 0.0], "rg96/mod_7t20_315t45", "RG96 Bz+ 7<BT<20 Null"),
        (Rg96, North, [0.0, -30.0, 0.0], "rg96/mod_6t12_135t225", "RG96 Bz- 6<BT<12 Null"),
        (
            Psr10,
            South,
            [3.0, -4.0, 0.0],
            "psr10/mod_south_5t10_Bz-_By+_DP-",
            "PSR10 Bz-/By+ 5<BT<10 negative",
        ),
        (Cs10, North, [-10.0, 0.0, 0.0], "cs10/mod_north_4.10t20.00_By-_DP+", "CS10 By- 4.1<Esw<20 positive"),
        (Cs10, North, [0.0, -10.0, 0.0], "cs10/mod_north_2.90t4.10_Bz-_DP+", "CS10 Bz- 2.9<Esw<4.1 positive"),
        (Ts18, South, [2.0, 2.0, 0.0], "ts18/mod_1.20t1.60_Bz+_By-_DP-", "TS18 Bz+/By- 1.2<Esw<1.6 negative"),
        (Ts18Kp, North, [0.0, -1.0, 9.0], "ts18_kp/mod_6t8_Bz-", "TS18-Kp Bz- 6<Kp<8 Null"),
        (Ts18Kp, North, [0.0, 1.0, 9.0], "ts18_kp/mod_4t6_Bz+", "TS18-Kp Bz+ 4<Kp<6 Null"),
        (Ts18Kp, North, [0.0, 1.0, 9999.0], "ts18_kp/mod_0t1_Bz+", "TS18-Kp Bz+ 0<Kp<1 Null"),
    ] {
        assert_eq!(labels(&[file], hemisphere, drivers, nearest(model)).unwrap(), expected);
    }
}

#[test]
fn cs10_stops_at_the_strongest_level_that_it_has_for_a_southward_imf() {
    let files = ["2.20t2.90", "2.90t4.10"]
        .map(|level| ["DP0", "DP+"].map(|tilt| format!("cs10/mod_north_{level}_Bz-_{tilt}")));
    let (files, mut options): (Vec<_>, _) =
        (files.iter().flatten().map(String::as_str).collect(), nearest(Model::Cs10));
    options.interpolate_model = true;
    assert!(labels(&files, North, [0.0, -20.0, 0.0], options).unwrap().contains("180 deg. Esw    3.5 mV/m"));
}

#[test]
fn a_pattern_that_does_not_exist_is_an_error_that_is_not_skipped() {
    let error = labels(&["psr10/other"], North, [0.0, -1.0, 0.0], nearest(Model::Psr10)).unwrap_err();
    assert!(error.to_string().contains("no pattern north_0t3_Bz-_DP+") && !error.is_damage(), "{error}");
}

#[test]
fn only_ts18_has_patterns_in_eccentric_dipole_coordinates() {
    let [kp, cs10] = [Model::Ts18Kp, Model::Cs10].map(|model| {
        let mut options = nearest(model);
        options.coordinates = Coordinates::EccentricDipole;
        labels(&["ecdip/ts18_kp/mod_2t3_Bz+"], North, [0.0, 1.0, 2.0], options)
    });
    assert!(kp.is_ok() && cs10.unwrap_err().to_string().contains("use TS18"));
}
