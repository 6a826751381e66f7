//! FITACF on correlation functions whose parameters are known.

use std::f64::consts::TAU;

use proptest::prelude::*;
use superdarn::io::Tables;
use superdarn::records::{Complex32, Fitacf, Rawacf};
use superdarn::{Algorithm, Context, ElevationFormula, FitOptions};

use crate::support::*;

const GATE: usize = 20;
const NOISE: f32 = 1.0;

/// A record with one echo and no scatter, whose cross-correlation leads by `phase_rad`.
fn noiseless(velocity_m_s: f64, width_m_s: f64, power: f64, phase_rad: f64) -> Rawacf {
    static TEMPLATE: std::sync::LazyLock<Rawacf> =
        std::sync::LazyLock::new(|| rawacfs(&simulation(1), SASKATOON).remove(7));
    let mut record = TEMPLATE.clone();
    let sounding = &record.sounding;
    let wave_number = TAU * f64::from(sounding.frequency_khz) * 1e3 / 299_792_458.0;
    let products = |lead_rad: f64| {
        let lags = sounding.lag_table[..sounding.lags as usize].iter();
        let path = lags.map(|[first, second]| {
            wave_number * f64::from(second - first) * f64::from(sounding.lag_unit_us) * 1e-6
        });
        path.map(|k| {
            Complex32::from_polar(
                (power * (-k * width_m_s).exp()) as f32,
                (2.0 * k * velocity_m_s + lead_rad) as f32,
            )
        })
        .collect()
    };
    (record.acf, record.xcf, record.gates) = (products(0.0), products(phase_rad), vec![GATE as i16]);
    record.lag0_power.fill(NOISE);
    record.lag0_power[GATE] = power as f32;
    record
}

fn fit_with(record: Rawacf, choose: impl FnOnce(&mut FitOptions), context: &Context) -> Fitacf {
    let mut options = FitOptions::default();
    choose(&mut options);
    all(superdarn::fit([Ok(record)], &options, context)).remove(0)
}

fn fit_version_2(mut record: Rawacf) -> Fitacf {
    // It takes this noise from lag zero, which a noiseless ACF does not have.
    record.sounding.search_noise = 0.0;
    fit_with(record, |options| options.algorithm = Algorithm::Fitacf2, &Context::default())
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_noiseless_acf_fits_back_to_its_parameters(
        velocity in -2000.0..2000.0, width in 10.0..400.0, power in 1e2..1e6, phase in -3.0..3.0,
    ) {
        let fit = fit(vec![noiseless(velocity, width, power, phase)]).remove(0);
        let ([echo], [elevation]) = (&fit.echoes[..], &fit.elevations[..]) else { panic!("{fit:?}") };
        prop_assert_eq!(echo.gate as usize, GATE);
        for (found, expected) in [
            (echo.velocity_m_s, velocity),
            (echo.width_m_s, width),
            (echo.power_db, 10.0 * (power / f64::from(fit.sky_noise)).log10()),
            (elevation.phase_rad, phase),
        ] {
            prop_assert!((f64::from(found) - expected).abs() < 0.01, "expected {}, found {}", expected, found);
        }
    }

    #[test]
    fn version_2_fits_the_acf_and_the_xcf_back_to_their_parameters(
        velocity in -1000.0..1000.0, width in 10.0..150.0, power in 1e3..1e6, phase in -1.5..1.5,
    ) {
        let fit = fit_version_2(noiseless(velocity, width, power, phase));
        let ([echo], [cross], [elevation]) = (&fit.echoes[..], &fit.cross_echoes[..], &fit.elevations[..]) else {
            panic!("{fit:?}")
        };
        prop_assert_eq!((fit.revision, echo.gate as usize, cross.quality_flag), ([2, 5], GATE, 1));
        for (found, expected) in [
            (echo.velocity_m_s, velocity),
            (cross.velocity_m_s, velocity),
            (echo.width_m_s, width),
            (cross.width_m_s, width),
            (echo.power_db, 10.0 * power.log10()),
            (elevation.phase_rad, phase),
        ] {
            prop_assert!((f64::from(found) - expected).abs() < 0.01, "expected {}, found {}", expected, found);
        }
    }
}

#[test]
fn version_2_needs_five_lags_and_two_sequences() {
    let echoes = |lags: usize, averages| {
        let mut record = noiseless(100.0, 20.0, 1e4, 0.0);
        record.acf[lags..].fill(Complex32::ZERO);
        record.sounding.averages = averages;
        fit_version_2(record).echoes.iter().map(|echo| echo.lags).collect::<Vec<_>>()
    };
    assert_eq!([echoes(5, 30), echoes(4, 30), echoes(20, 1)], [vec![5], vec![], vec![]]);
}

#[test]
fn the_formulas_for_elevation_agree_for_arrays_in_line_and_not_otherwise() {
    let difference = |station| {
        let [general, in_line] = [ElevationFormula::Shepherd, ElevationFormula::InLine].map(|formula| {
            let mut record = noiseless(100.0, 50.0, 1e4, 1.0);
            (record.sounding.station, record.sounding.beam) = (station, 2);
            fit_with(record, |options| options.elevation = formula, &Context::default()).elevations[0]
                .angle_deg
        });
        (general - in_line).abs()
    };
    // Goose Bay's interferometer is 1.5 m to one side.
    assert!(difference(SASKATOON) < 1e-4 && (0.01..3.0).contains(&difference(1)), "{}", difference(1));
}

#[test]
fn a_calibration_overrides_a_fixed_delay_where_it_applies() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("superdarn/tdiff/tdiff.dat.sas");
    std::fs::create_dir_all(table.parent().unwrap()).unwrap();
    std::fs::write(table, "4 0 8000 12000 20000101 00:00:00 20991231 23:59:59 0.02 0.001 100 1\n").unwrap();
    let context = Context::new(Tables::in_folders([folder.path().to_owned()]));
    let fit = |method, frequency_khz| {
        let mut record = noiseless(100.0, 50.0, 1e4, 1.0);
        record.sounding.frequency_khz = frequency_khz;
        let fit = fit_with(
            record,
            |options| (options.delay_us, options.delay_method) = (Some(0.01), method),
            &context,
        );
        (fit.delay_us, context.take_warnings().len(), fit.elevations[0].angle_deg)
    };
    let [(0.01, 0, fixed_deg), (0.02, 0, calibrated_deg), (0.01, 1, _), (0.01, 1, _)] =
        [fit(None, 12_000), fit(Some(4), 12_000), fit(Some(4), 12_001), fit(Some(5), 12_000)]
    else {
        panic!("the wrong delay, or the wrong warnings")
    };
    assert!((fixed_deg - calibrated_deg).abs() > 1.0);
}

#[test]
fn slow_and_narrow_echoes_are_ground_scatter() {
    let flag = |velocity, width| fit(vec![noiseless(velocity, width, 1e3, 0.0)])[0].echoes[0].ground_flag;
    assert_eq!([flag(10.0, 20.0), flag(-10.0, 70.0), flag(35.0, 5.0)], [1, 0, 0]);
}

#[test]
fn the_simulated_elevation_comes_back() {
    let fits = fit(rawacfs(&simulation(1), SASKATOON));
    // 1080 km away and 300 km up is 11.1° above the horizon.
    let angle = |fit: &superdarn::records::Fitacf| {
        Some(fit.elevations[fit.echoes.iter().position(|echo| echo.gate == 20)?].fitted_deg)
    };
    let mut angles: Vec<f32> = fits.iter().filter_map(angle).collect();
    angles.sort_by(f32::total_cmp);
    assert!(angles.len() == 16 && (angles[8] - 11.1).abs() < 1.0, "{angles:?}");
}

#[test]
fn gates_may_be_listed_in_any_order() {
    let records = rawacfs(&simulation(1), SASKATOON);
    let mut reversed = records.clone();
    for record in &mut reversed {
        let reverse =
            |all: &[Complex32]| all.rchunks(record.sounding.lags as usize).flatten().copied().collect();
        (record.acf, record.xcf) = (reverse(&record.acf), reverse(&record.xcf));
        record.gates.reverse();
    }
    assert!(bits(fit(reversed)) == bits(fit(records)));
}

#[test]
fn settings_are_normalised_as_rst_writes_them() {
    let mut record = noiseless(100.0, 100.0, 1e3, 0.0);
    (record.sounding.max_noise, record.sounding.xcf_flag) = (40_000, 0);
    record.sounding.lag_table = record.sounding.lag_table[..23].into();
    let fit = fit(vec![record]).remove(0);
    assert_eq!((fit.sounding.max_noise, fit.sounding.lag_table.last()), (-25_536, Some(&[0, 0])));
    assert_eq!((fit.echoes.len(), fit.elevations.len(), fit.sounding.origin.code), (1, 0, 1));
}
