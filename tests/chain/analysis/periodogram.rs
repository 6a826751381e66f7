use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use superdarn::Context;
use superdarn::analysis::{PeriodogramOptions, periodogram};

use super::{column, record};

#[test]
fn a_wave_is_found_in_the_fullest_gate_despite_gaps() {
    let fits = || {
        (0..120).filter(|minute| minute % 5 != 2 && !(50..70).contains(minute)).map(|minute| {
            let wave_m_s = 200.0 + 80.0 * (TAU * f64::from(minute) / 7.0).sin();
            Ok(record(f64::from(minute) * 60.0, 3, [(4, wave_m_s), (minute as i16 % 4, 0.0)]))
        })
    };
    let mut options = PeriodogramOptions::default();
    let found = periodogram(fits(), &options, &Context::default()).unwrap();
    let top = (0..found.power.len()).max_by(|&a, &b| found.power[a].total_cmp(&found.power[b])).unwrap();
    let periods_s = column(&found.table(), "period");
    assert_eq!((found.beam, found.gate, found.samples), (3, 4, 80));
    assert_eq!([periods_s[0], periods_s[periods_s.len() - 1]].map(f64::round), [7140.0, 120.0]);
    assert!((periods_s[top] - 420.0).abs() < 3.0 && (found.amplitudes[top] - 80.0).abs() < 2.0);
    assert!(found.false_alarm[top] < 1e-20);

    options.period_s = Some([1e-6, 100.0]);
    assert!(periodogram(fits(), &options, &Context::default()).is_err());
    (options.period_s, options.gate) = (None, Some(9));
    assert!(periodogram(fits(), &options, &Context::default()).is_err());
}

#[test]
fn white_noise_raises_false_alarms_about_as_often_as_stated() {
    let (mut random, context) = (ChaCha8Rng::seed_from_u64(1), Context::default());
    let alarms = (0..400).filter(|_| {
        let mut noise = || (0..12).map(|_| random.random::<f64>()).sum();
        let fits = (0..40)
            .map(|minute| Ok(record(f64::from(minute * 60 + minute * minute % 13), 0, [(0, noise())])));
        let found = periodogram(fits, &PeriodogramOptions::default(), &context).unwrap();
        found.false_alarm.iter().any(|&chance| chance < 0.1)
    });
    let alarms = alarms.count();
    assert!((20..55).contains(&alarms), "{alarms} of 400");
}
