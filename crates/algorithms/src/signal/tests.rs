//! The reference values are from SciPy 1.17 and NumPy 2.4, by the lines of Python beside them.

use std::f64::consts::TAU;

use superdarn_core::device::{Device, Isa};
use superdarn_core::records::Complex32;
use superdarn_test_gpu::TestGpu;

use super::*;

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = impl Into<f64>>, expected: &[f64], allowed: f64) {
    let found: Vec<f64> = found.into_iter().map(Into::into).collect();
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= allowed);
    assert!(is_close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

/// `k = arange(lags); acf = exp((0.9j - 0.2) * k) + 0.5 * exp(-2j * k)`
fn two_echoes(lags: usize) -> Vec<Complex32> {
    let product = |lag: f32| (Complex32::new(-0.2, 0.9) * lag).exp() + Complex32::cis(-2.0 * lag) * 0.5;
    (0..lags).map(|lag| product(lag as f32)).collect()
}

/// `t = array([60.0 * n + 7 * (n * n % 5) for n in range(40) if n % 7 != 3 and not 20 < n < 26])`
/// `y = 100 + 30 * sin(2 * pi * t / 430) + 20 * cos(t * t)`
fn gappy_wave() -> (Vec<f64>, Vec<f64>) {
    let kept = (0..40).filter(|n| n % 7 != 3 && !(21..26).contains(n));
    let sample = |t: f64| (t, 100.0 + 30.0 * (TAU * t / 430.0).sin() + 20.0 * (t * t).cos());
    kept.map(|n| sample(f64::from(60 * n + 7 * (n * n % 5)))).unzip()
}

#[test]
fn each_window_gives_scipys_spectrum() {
    // fftshift(hfft(acf * get_window(name, 13, False)[6:12], 16))[[0, 3, 6, 10, 15]] / 16
    let cases = [
        (Taper::Rectangular, [0.000937, 0.3472434, 0.0389384, 0.411384, 0.0312268]),
        (Taper::Hamming, [0.0037977, 0.2058802, 0.0104307, 0.2778225, 0.0125644]),
        (Taper::Hann, [0.0040465, 0.1935877, 0.0079518, 0.2662084, 0.0109415]),
        (Taper::Blackman, [0.0170659, 0.1639078, 0.0194983, 0.2342941, 0.011908]),
    ];
    for (taper, expected) in cases {
        let power = Transform::new(6, 16, taper).unwrap().spectra(&two_echoes(6), &Device::cpu()).unwrap();
        assert_close([0, 3, 6, 10, 15].map(|bin| power[bin]), &expected, 2e-7);
        assert_close([power.iter().sum::<f32>()], &[1.5], 1e-6);
    }
}

#[test]
fn a_gpus_spectra_are_the_cpus_to_a_millionth_of_lag_zero() {
    TestGpu::any().run(|| {
        let gpu = Device::cuda(0).unwrap();
        for (lags, points, count) in [(8, 16, 2), (25, 128, 35), (3, 4096, 2), (1, 32, 0)] {
            let (transform, acf) =
                (Transform::new(lags, points, Taper::Rectangular).unwrap(), two_echoes(lags));
            let turned =
                |turn| (0..).zip(&acf).map(move |(lag, acf)| acf * Complex32::cis((lag * turn) as f32));
            let acfs: Vec<_> = (0..count).flat_map(turned).collect();
            let expected = transform.spectra(&acfs, &Device::cpu()).unwrap().into_iter().map(f64::from);
            assert_close(transform.spectra(&acfs, &gpu).unwrap(), &Vec::from_iter(expected), 1.5e-6);
        }
        assert_eq!((gpu.counters().launches, gpu.counters().fallbacks), (3, 0));
    });
}

#[test]
fn sizes_that_do_not_fit_are_refused() {
    for (lags, points) in [(0, 16), (9, 16), (4, 8), (4, 100), (4, 8192)] {
        assert!(Transform::new(lags, points, Taper::Hann).is_err(), "{lags} {points}");
    }
    assert!(Transform::new(4, 16, Taper::Hann).unwrap().spectra(&two_echoes(6), &Device::cpu()).is_err());
}

#[test]
fn moments_are_numpys_wherever_the_peak_lies() {
    // w = p * (p > 2); v = (arange(16) - 8) * 10; m = average(v, weights=w); and so on for (v - m)**n
    let mut power = [0, 0, 1, 3, 9, 10, 7, 5, 3, 1, 0, 0, 4, 0, 0, 0_u8].map(f32::from);
    for mean in [-20.48780487804878, 79.51219512195122] {
        let SpectralMoments { mean: found, deviation, skewness } = SpectralMoments::of(&power, 10.0);
        assert_close([found, deviation, skewness], &[mean, 23.88501106799042, 1.3679378808532048], 1e-12);
        power.rotate_right(10);
    }
    assert!(SpectralMoments::of(&[0.0; 16], 1.0).mean.is_nan() && peaks(&[0.0; 16], 1.0).is_empty());
}

#[test]
fn two_echoes_are_two_peaks_even_with_lags_missing() {
    let mut acf = two_echoes(24);
    (acf[16], acf[23]) = (f32::NAN.into(), f32::NAN.into());
    bridge_lags(&mut acf);
    let power = Transform::new(24, 128, Taper::Hann).unwrap().spectra(&acf, &Device::cpu()).unwrap();
    assert_close(peaks(&power, TAU / 128.0).iter().map(|peak| peak.position), &[-2.0, 0.9], 0.01);
}

#[test]
fn a_periodogram_is_scipys() {
    // lombscargle(t, y, 2 * pi * hz, floating_mean=True, normalize=True), and abs of normalize="amplitude"
    let power = [0.0638125925651, 0.0016801342257, 0.6690275720101, 0.2034811079042, 0.0114868885048];
    let amplitudes = [23.525193038450, 1.586073471916, 31.807379380359, 17.810042913867, 4.279619106922];
    let (times_s, values) = gappy_wave();
    let times_s: Vec<f64> = times_s.iter().map(|time_s| time_s + 1.5e9).collect();
    let fits =
        lomb_scargle(&times_s, &values, &[0.0002, 0.001, 0.0023, 0.004, 0.0081], &Device::cpu()).unwrap();
    assert_close(fits.iter().map(|fit| fit.power), &power, 1e-12);
    assert_close(fits.iter().map(|fit| fit.amplitude), &amplitudes, 1e-11);
}

#[test]
fn even_samples_have_a_periodogram_at_zero_and_at_their_nyquist_frequency() {
    let fit = |values: [f64; 4]| lomb_scargle(&[0.0, 1.0, 2.0, 3.0], &values, &[0.0, 0.5], &Device::cpu());
    let fits = fit([5.0, 1.0, 5.0, 1.0]).unwrap();
    assert_close(fits.iter().flat_map(|fit| [fit.power, fit.amplitude]), &[0.0, 0.0, 1.0, 2.0], 1e-12);
    assert_eq!(fit([3.0; 4]).unwrap(), [Sinusoid::default(); 2]);
    assert!(fit([1.0, f64::NAN, 2.0, 3.0]).is_err());
}

#[test]
fn a_periodogram_has_the_same_bits_on_every_device() {
    TestGpu::any().run(|| {
        let ((times_s, values), gpu) = (gappy_wave(), Device::cuda(0).unwrap());
        let frequencies_hz: Vec<f64> = (0..139).map(|step| f64::from(step) * 7e-5).collect();
        let on = |device: &Device| lomb_scargle(&times_s, &values, &frequencies_hz, device).unwrap();
        let expected = on(&gpu);
        Isa::available().for_each(|isa| assert_eq!(on(&Device::cpu_with(isa)), expected, "{isa}"));
        assert_eq!((gpu.counters().launches, gpu.counters().fallbacks), (1, 0));
    });
}
