use superdarn_core::device::Isa;
use superdarn_test_gpu::TestGpu;

use super::*;

/// Stereographic projection keeps functions harmonic, so these are the real parts of powers on a plane.
fn harmonic(colatitude_deg: f64, lon_rad: f64) -> f64 {
    let radius = 3.0 * (colatitude_deg.to_radians() / 2.0).tan();
    2.0 + radius * lon_rad.cos() + radius.powi(3) * (3.0 * lon_rad + 1.0).sin()
}

/// The harmonic function filled in from the boundary and one block of cells, and its worst error.
fn filled(rings: usize, sectors: usize, device: &Device) -> (Vec<f64>, f64) {
    let lon_rad = |cell: usize| ((cell % sectors) as f64 + 0.5) * TAU / sectors as f64;
    let exact = |cell: usize| harmonic(((cell / sectors) as f64 + 0.5) * 40.0 / rings as f64, lon_rad(cell));
    let is_known = |cell: usize| 4 * (cell / sectors) / rings == 2 && lon_rad(cell) < TAU / 4.0;
    let mut values =
        Vec::from_iter((0..rings * sectors).map(|n| if is_known(n) { exact(n) } else { f64::NAN }));
    let boundary = Vec::from_iter((0..sectors).map(|sector| harmonic(40.0, lon_rad(sector))));
    fill(Cap::new(rings, sectors, 40.0).unwrap(), &mut values, &boundary, device).unwrap();
    assert!((0..values.len()).filter(|&cell| is_known(cell)).all(|cell| values[cell] == exact(cell)));
    let error =
        values.iter().enumerate().map(|(cell, value)| (value - exact(cell)).abs()).max_by(f64::total_cmp);
    (values, error.unwrap())
}

#[test]
fn a_harmonic_function_is_found_to_second_order() {
    let errors = [16, 32, 64].map(|rings| filled(rings, 4 * rings, &Device::cpu()).1);
    let orders = [0, 1].map(|step| (errors[step] / errors[step + 1]).log2());
    assert!(
        errors[2] < 4e-4 && orders.iter().all(|order| (1.8..2.2).contains(order)),
        "{errors:?} {orders:?}"
    );
}

#[test]
fn every_device_gives_the_same_bits_and_the_vectors_stay_on_a_gpu() {
    TestGpu::any().run(|| {
        let gpu = Device::cuda(0).unwrap();
        let expected = filled(10, 19, &gpu);
        Isa::available()
            .for_each(|isa| assert_eq!(filled(10, 19, &Device::cpu_with(isa)), expected, "{isa}"));
        // Seven arrays go up once. The scalars come down once a round, and the solution at the end.
        let counters = gpu.counters();
        let rounds = counters.launches / (5 * ROUND);
        assert!(rounds > 1);
        assert_eq!((counters.uploads, counters.downloads, counters.fallbacks), (7, rounds + 1, 0));
    });
}

#[test]
fn a_cap_with_nothing_known_takes_its_boundarys_value() {
    for (rings, sectors) in [(1, 1), (3, 2), (5, 8)] {
        let (cap, mut values) = (Cap::new(rings, sectors, 30.0).unwrap(), vec![f64::NAN; rings * sectors]);
        fill(cap, &mut values, &vec![0.7; sectors], &Device::cpu()).unwrap();
        assert!(values.iter().all(|value| (value - 0.7).abs() < 1e-14), "{values:?}");
    }
}

#[test]
fn what_cannot_be_solved_is_refused() {
    let fill = |values: &mut [f64], edge| fill(Cap::new(2, 1, 30.0)?, values, &[edge], &Device::cpu());
    assert!(fill(&mut [f64::NAN, 1.0], 0.0).is_ok());
    assert!(fill(&mut [f64::NAN], 0.0).is_err() && fill(&mut [f64::NAN, f64::INFINITY], 0.0).is_err());
    assert!(fill(&mut [f64::NAN, 1.0], f64::NAN).is_err());
    assert!(Cap::new(0, 4, 30.0).is_err() && Cap::new(4, 4, f64::NAN).is_err());
}
