//! Whether the kernels suit the hardware, by the stand-in's counts.

use superdarn::device::Device;
use superdarn::io::{Tables, Writer};
use superdarn::records::{Fitacf, Rawacf};
use superdarn::{Algorithm, Context, FitOptions, Simulation};
use superdarn_test_gpu::TestGpu;

fn rawacfs(count: usize) -> Vec<Rawacf> {
    Simulation::default().rawacf(5, &Tables::built_in()).unwrap().take(count).collect()
}

/// The CPU's fits, once the GPU has given the same bits.
fn fit_on_both(records: &[Rawacf], algorithm: Algorithm) -> Vec<Fitacf> {
    let mut options = FitOptions::default();
    options.algorithm = algorithm;
    let [found, expected] = [Device::cuda(0).unwrap(), Device::cpu()].map(|device| {
        let fits =
            superdarn::fit(records.iter().cloned().map(Ok), &options, &Context::default().on([device]));
        let (mut fits, mut bytes) = (fits.map(Result::unwrap).collect::<Vec<_>>(), Vec::new());
        fits.iter_mut().for_each(|fit| fit.sounding.origin = Default::default());
        Writer::new(&mut bytes, "memory").write_all(fits.iter().cloned().map(Ok)).unwrap();
        (bytes, fits)
    });
    assert!(found.0 == expected.0);
    assert_eq!(Device::cuda(0).unwrap().counters().fallbacks, 0);
    expected.1
}

#[test]
fn the_fitters_use_most_of_the_sectors_that_they_fetch() {
    let gpu = TestGpu::stand_in().count_sectors();
    gpu.run(|| {
        fit_on_both(&rawacfs(8), Algorithm::Fitacf3);
        fit_on_both(&rawacfs(8), Algorithm::Fitacf2);
        let mut record = rawacfs(1).remove(0);
        record.gates.truncate(2);
        record.acf.truncate(2 * record.sounding.lags as usize);
        record.xcf.clear();
        fit_on_both(&[record], Algorithm::Lmfit2);
    });
    let report = gpu.report().unwrap();
    for fitter in ["fitacf3", "fitacf2", "lmfit2"] {
        assert!(report.share_of_sectors_used(fitter) >= 0.7, "{fitter}: {report:#?}");
    }
    assert!(!report.host_cpu_time.is_zero());
}

#[test]
fn only_the_gates_worth_fitting_come_back() {
    const RECORDS: usize = 8;
    let (gpu, records) = (TestGpu::stand_in(), rawacfs(RECORDS));
    gpu.run(|| _ = fit_on_both(&records, Algorithm::Fitacf3));
    let fits = superdarn::fit(records.iter().cloned().map(Ok), &Default::default(), &Context::default());
    let echoes: usize = fits.map(|fit| fit.unwrap().echoes.len()).sum();
    // A record has its noise and each gate's power, and an echo its gate and 19 values.
    let needed = RECORDS * 4 * (1 + records[0].lag0_power.len()) + echoes * (2 + 19 * 4);
    let report = gpu.report().unwrap();
    assert!((needed..needed * 11 / 10).contains(&report.download_bytes), "{needed}: {report:#?}");
    let products: usize = records.iter().map(|record| 8 * (record.acf.len() + record.xcf.len())).sum();
    assert!((products..products * 11 / 10).contains(&report.upload_bytes), "{products}: {report:#?}");
}

#[test]
fn a_record_too_large_for_shared_memory_has_the_same_bits() {
    const GATES: usize = 1200;
    TestGpu::any().run(|| {
        let mut records = rawacfs(3);
        let weakest = records[1].lag0_power.iter().copied().fold(f32::INFINITY, f32::min);
        records[1].sounding.gates = GATES as i16;
        records[1].lag0_power.resize(GATES, weakest);
        for algorithm in [Algorithm::Fitacf3, Algorithm::Fitacf2] {
            assert!(fit_on_both(&records, algorithm).iter().all(|fit| !fit.echoes.is_empty()));
        }
    });
}

#[test]
fn records_with_no_gate_worth_fitting_take_one_launch() {
    TestGpu::any().run(|| {
        let mut records = rawacfs(2);
        records.iter_mut().for_each(|record| record.lag0_power.fill(1.0));
        assert!(fit_on_both(&records, Algorithm::Fitacf3).iter().all(|fit| fit.echoes.is_empty()));
        assert_eq!(Device::cuda(0).unwrap().counters().launches, 1);
    });
}
