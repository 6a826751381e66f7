use superdarn::Context;
use superdarn::analysis::{Spectra, SpectrumOptions, spectra};
use superdarn::records::{Complex32, Rawacf};

use super::column;
use crate::support::{SASKATOON, all, fit, rawacfs, simulation};

fn of(records: &[Rawacf], options: &SpectrumOptions) -> Vec<Spectra> {
    all(spectra(records.iter().cloned().map(Ok), options, &Context::default()))
}

/// A record whose only echo is a pure tone at gate 41, which some pulses blank.
fn tone(velocity_m_s: f64) -> Rawacf {
    let mut record = rawacfs(&simulation(1), SASKATOON).remove(0);
    let sounding = &record.sounding;
    let rad_s =
        4.0 * std::f64::consts::PI * f64::from(sounding.frequency_khz) * 1e3 * velocity_m_s / 299_792_458.0;
    let phase = |&[a, b]: &[i16; 2]| rad_s * f64::from(b - a) * f64::from(sounding.lag_unit_us) * 1e-6;
    let lags = sounding.lag_table.iter().take(sounding.lags as usize);
    record.acf = lags.map(|pair| Complex32::from_polar(1000.0, phase(pair) as f32)).collect();
    record.lag0_power.fill(2.0);
    (record.gates, record.lag0_power[41], record.xcf) = (vec![41], 1000.0, Vec::new());
    record
}

#[test]
fn each_gate_has_the_fits_power_and_nearly_its_velocity() {
    let records = rawacfs(&simulation(1), SASKATOON);
    let mut misses_m_s = Vec::new();
    for (spectra, fit) in of(&records, &SpectrumOptions::default()).iter().zip(fit(records.clone())) {
        assert_eq!(
            spectra.gates.len(),
            fit.lag0_power_db.iter().filter(|&&power_db| power_db >= 3.0).count()
        );
        for gate in &spectra.gates {
            assert!((gate.power_db - f64::from(fit.lag0_power_db[gate.gate as usize])).abs() < 1e-4);
            let total = f64::from(gate.power.iter().sum::<f32>());
            assert!((10.0 * (total - 1.0).log10() - gate.power_db).abs() < 1e-3);
            let echo =
                fit.echoes.iter().find(|echo| echo.gate == gate.gate && echo.velocity_m_s.abs() > 100.0);
            misses_m_s.extend(echo.map(|echo| (gate.moments.mean - f64::from(echo.velocity_m_s)).abs()));
        }
    }
    misses_m_s.sort_by(f64::total_cmp);
    assert!(misses_m_s.len() > 100 && misses_m_s[misses_m_s.len() * 3 / 4] < 30.0, "{misses_m_s:?}");
}

#[test]
fn rubbish_in_a_blanked_lag_or_a_nan_does_not_reach_the_spectrum() {
    let (mut options, clean) = (SpectrumOptions::default(), tone(-700.0));
    let expected = of(std::slice::from_ref(&clean), &options).remove(0).gates.remove(0);
    assert!(expected.peaks.len() == 1 && (expected.peaks[0].position + 700.0).abs() < 1.0, "{expected:?}");
    let with = |lag: usize, product: f32, options: &SpectrumOptions| {
        let mut record = clean.clone();
        record.acf[lag] = product.into();
        let found = of(&[record], options).remove(0).gates.remove(0);
        found.power.iter().zip(&expected.power).all(|(a, b)| (a - b).abs() < 1e-3)
    };
    let ignored = (1..clean.acf.len()).filter(|&lag| with(lag, 1e6, &options)).count();
    assert!(ignored > 0 && ignored == clean.acf.len() - expected.lags, "{ignored} of {}", expected.lags);
    assert!(with(3, f32::NAN, &options));
    options.interpolate = false;
    assert!(!with(3, f32::NAN, &options));
}

#[test]
fn a_strong_echo_at_another_range_spoils_some_lags() {
    let (mut record, options) = (tone(300.0), SpectrumOptions::default());
    let alone = of(std::slice::from_ref(&record), &options)[0].gates[0].lags;
    record.lag0_power[41 - (record.sounding.lag_unit_us / record.sounding.sample_separation_us) as usize] =
        1e5;
    assert!(of(&[record], &options)[0].gates[0].lags < alone);
}

#[test]
fn a_bad_record_is_an_error_in_its_place_and_choices_narrow_the_tables() {
    let (mut records, mut options) = (rawacfs(&simulation(1), SASKATOON), SpectrumOptions::default());
    records[2].sounding.frequency_khz = 0;
    let results = Vec::from_iter(spectra(records.iter().cloned().map(Ok), &options, &Context::default()));
    assert!(results[2].as_ref().unwrap_err().to_string().starts_with("record 3: field `tfreq`"));
    assert_eq!(results.iter().flatten().count(), records.len() - 1);

    (options.beam, options.gate, options.min_power_db, options.points) = (Some(7), Some(30), -50.0, 16);
    let [chosen] = &of(&records, &options)[..] else { panic!("one record has that beam") };
    assert_eq!(column(&chosen.table(), "gate"), [30.0]);
    assert_eq!(column(&chosen.bin_table(), "beam"), [7.0; 64]);
}
