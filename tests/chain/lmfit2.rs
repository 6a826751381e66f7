//! LMFIT2 on correlation functions whose parameters are known.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use proptest::prelude::*;
use superdarn::device::{Device, Isa};
use superdarn::records::{Complex32, Echo, Fitacf, Rawacf};
use superdarn::{Algorithm, Context, FitOptions, Result};

use crate::support::*;

const GATE: usize = 20;

static RECORDS: LazyLock<Vec<Rawacf>> = LazyLock::new(|| rawacfs(&simulation(1), SASKATOON));

fn lmfit2_on(isa: Isa, batch_records: usize, records: &[Rawacf]) -> Vec<Result<Fitacf>> {
    let mut options = FitOptions::default();
    (options.algorithm, options.batch_records) = (Algorithm::Lmfit2, Some(batch_records));
    let context = Context::default().on([Device::cpu_with(isa)]);
    superdarn::fit(records.iter().cloned().map(Ok), &options, &context).collect()
}

fn lmfit2(records: &[Rawacf]) -> Vec<Fitacf> {
    all(lmfit2_on(Isa::detect(), 16, records).into_iter())
}

fn only_echo(record: Rawacf) -> Echo {
    let [echo] = lmfit2(&[record])[0].echoes[..] else { panic!("expected one echo") };
    echo
}

/// Gives a record one echo, with no scatter, over a noise of 1.
fn noiseless(mut record: Rawacf, velocity_m_s: f64, width_m_s: f64, power: f64) -> Rawacf {
    let sounding = &record.sounding;
    let rate =
        TAU * f64::from(sounding.frequency_khz) * f64::from(sounding.lag_unit_us) * 1e-3 / 299_792_458.0;
    let product = |[first, second]: &[i16; 2]| {
        let k = rate * f64::from(second - first);
        Complex32::from_polar((power * (-k * width_m_s).exp()) as f32, (2.0 * k * velocity_m_s) as f32)
    };
    record.acf = sounding.lag_table[..sounding.lags as usize].iter().map(product).collect();
    (record.xcf, record.gates) = (Vec::new(), vec![GATE as i16]);
    record.lag0_power.fill(1.0);
    record
}

/// Swaps the pulses of some lags, which makes those lags negative.
fn reversed(mut record: Rawacf, lags: &[usize]) -> Rawacf {
    let mut table = record.sounding.lag_table.to_vec();
    lags.iter().for_each(|&lag| table[lag].reverse());
    record.sounding.lag_table = table.into();
    record
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_noiseless_acf_fits_back_to_its_parameters(
        velocity in -1200.0..1200.0, width in -20.0..400.0, power in 1e1..1e6, negative_lags in 0..3_usize,
    ) {
        let record = reversed(RECORDS[7].clone(), &[2, 5][..negative_lags]);
        let echo = only_echo(noiseless(record, velocity, width, power));
        prop_assert_eq!(echo.gate as usize, GATE);
        for (found, expected) in
            [(echo.velocity_m_s, velocity), (echo.width_m_s, width), (echo.power_db, 10.0 * power.log10())]
        {
            prop_assert!((f64::from(found) - expected).abs() < 0.01, "expected {}, found {}", expected, found);
        }
    }
}

#[test]
fn strong_simulated_echoes_have_fitacf_3s_velocities_within_their_errors() {
    let records = &RECORDS[6..8];
    let (mut close, mut strong) = (0, 0);
    for (ours, theirs) in lmfit2(records).iter().zip(fit(records.to_vec())) {
        for expected in theirs.echoes.iter().filter(|echo| echo.power_db > 10.0) {
            let found = ours.echoes.iter().find(|echo| echo.gate == expected.gate).unwrap();
            close += u32::from((found.velocity_m_s - expected.velocity_m_s).abs() < found.velocity_error_m_s);
            strong += 1;
            assert!(found.velocity_error_m_s < 200.0, "{found:?}");
        }
    }
    assert!(strong > 10 && close * 10 >= strong * 9, "{close} of {strong}");
}

#[test]
fn the_instruction_set_and_the_batches_change_no_bit() {
    let mut records = RECORDS[..5].to_vec();
    for record in &mut records {
        record.gates.truncate(5);
        record.acf.truncate(5 * record.sounding.lags as usize);
        record.xcf.clear();
    }
    records[0].acf[30].re = f32::NAN;
    records[1] = reversed(records[1].clone(), &[3]);
    records[2].sounding.averages = 0;
    records[3].sounding.frequency_khz = 17_000;
    let expected = bits(all(lmfit2_on(Isa::SCALAR, 1, &records).into_iter()));
    for isa in Isa::available() {
        assert!(bits(all(lmfit2_on(isa, 4, &records).into_iter())) == expected, "the fits differ with {isa}");
    }
}

#[test]
fn echoes_that_are_wide_for_their_speed_are_flagged_as_ground() {
    let flag = |velocity, width| only_echo(noiseless(RECORDS[7].clone(), velocity, width, 1e3)).ground_flag;
    assert_eq!([flag(10.0, 20.0), flag(-10.0, 40.0), flag(90.0, 300.0)], [0, 1, 1]);
}

#[test]
fn a_gate_with_one_lag_keeps_the_first_starts_values() {
    let mut record = noiseless(RECORDS[7].clone(), 0.0, 50.0, 1e3);
    record.acf[1..].fill(Complex32::ZERO);
    let echo = only_echo(record);
    assert_eq!((echo.lags, echo.power_db, echo.width_m_s, echo.power_misfit), (1, 40.0, 200.0, 0.0));
}

#[test]
fn a_record_without_power_is_left_out_and_one_without_products_has_no_echoes() {
    let mut records = [0, 1, 2].map(|beam| noiseless(RECORDS[beam].clone(), 100.0, 50.0, 1e3));
    records[0].lag0_power.fill(0.0);
    (records[1].gates, records[1].acf) = Default::default();
    let found: Vec<_> = lmfit2(&records).iter().map(|fit| (fit.sounding.time, fit.echoes.len())).collect();
    assert_eq!(found, [(records[1].sounding.time, 0), (records[2].sounding.time, 1)]);
}

#[test]
fn an_absurd_lag_table_is_refused() {
    let mut record = RECORDS[0].clone();
    record.sounding.lag_table = [[0, 0], [0, 30_000]].into();
    let message = lmfit2_on(Isa::detect(), 1, &[record]).remove(0).unwrap_err().to_string();
    assert!(message.contains("`ltab`") && message.contains("found 0 to 30000"), "{message}");
}
