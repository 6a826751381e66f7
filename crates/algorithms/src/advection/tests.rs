use std::f64::consts::FRAC_PI_2;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use superdarn_test_gpu::TestGpu;

use super::*;

/// A function of the square from -1 to 1, at `len` by `len` places that start this far into a cell.
fn sampled(side: usize, len: usize, offset: f64, function: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let at = |index: usize| (index as f64 + offset) * 2.0 / side as f64 - 1.0;
    (0..len * len).map(|index| function(at(index % len), at(index / len))).collect()
}

/// A bump after a quarter of a turn clockwise, and its mean error.
fn turned(side: usize, device: &Device) -> (Vec<f64>, f64) {
    let bump =
        |x0: f64, y0: f64| sampled(side, side, 0.5, |x, y| (-30.0 * (x - x0).hypot(y - y0).powi(2)).exp());
    let mut tracer =
        Tracer::new(side, &vec![4.0 / (side * side) as f64; side * side], &bump(0.0, 0.4)).unwrap();
    tracer.set_flow(&sampled(side, side + 1, 0.0, |x, y| (x * x + y * y).min(1.0) / 2.0)).unwrap();
    tracer.advance(FRAC_PI_2, device).unwrap();
    let values = tracer.values().unwrap();
    let error =
        values.iter().zip(bump(0.4, 0.0)).map(|(a, b)| (a - b).abs()).sum::<f64>() / values.len() as f64;
    (values, error)
}

#[test]
fn a_bump_goes_round_with_the_flow_to_nearly_second_order() {
    let [coarse, fine] = [32, 64].map(|side| turned(side, &Device::cpu()).1);
    assert!(fine < 1e-3 && (coarse / fine).log2() > 1.6, "{coarse} {fine}");
}

#[test]
fn every_device_gives_the_same_bits_and_the_values_stay_on_a_gpu() {
    TestGpu::any().run(|| {
        let gpu = Device::cuda(0).unwrap();
        let expected = turned(9, &gpu);
        Isa::available().for_each(|isa| assert_eq!(turned(9, &Device::cpu_with(isa)), expected, "{isa}"));
        let counters = gpu.counters();
        assert!(counters.launches > 10);
        assert_eq!((counters.uploads, counters.downloads, counters.fallbacks), (5, 1, 0));
    });
}

#[test]
fn what_cannot_be_carried_is_refused() {
    assert!(Tracer::new(1, &[0.0], &[1.0]).is_err() && Tracer::new(1, &[1.0], &[-1.0]).is_err());
    let mut tracer = Tracer::new(2, &[1.0; 4], &[1.0; 4]).unwrap();
    assert!(tracer.set_flow(&[0.0; 4]).is_err() && tracer.set_flow(&[f64::NAN; 9]).is_err());
    tracer.set_flow(&[0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]).unwrap();
    assert!([-1.0, 1e9, f64::NAN].iter().all(|&time_s| tracer.advance(time_s, &Device::cpu()).is_err()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(30) })]

    #[test]
    fn any_flow_conserves_the_total_and_leaves_nothing_negative(
        stream in prop::collection::vec(-5.0..5.0, 64),
        volumes in prop::collection::vec(0.2..5.0, 49),
        values in prop::collection::vec((-3.0..1.0_f64).prop_map(|value| value.max(0.0)), 49),
    ) {
        let total = |values: &[f64]| values.iter().zip(&volumes).map(|(a, b)| a * b).sum::<f64>();
        let mut tracer = Tracer::new(7, &volumes, &values).unwrap();
        tracer.set_flow(&stream).unwrap();
        for _ in 0..10 {
            tracer.advance(0.1, &Device::cpu()).unwrap();
            let now = tracer.values().unwrap();
            prop_assert!(now.iter().all(|&value| value >= 0.0));
            prop_assert!((total(&now) - total(&values)).abs() <= 1e-13 * total(&values));
        }
    }
}
