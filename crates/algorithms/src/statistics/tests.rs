//! The reference values are from NumPy 2.4, by the lines of Python beside them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// `x = array([(n * n % 1009 - 300) * 1.7 for n in range(2000)])`, and two values to be passed over.
fn values() -> impl Iterator<Item = f64> + Clone {
    (0..2000).map(|n| f64::from(n * n % 1009 - 300) * 1.7).chain([f64::NAN, f64::INFINITY])
}

#[test]
fn moments_are_numpys_even_far_from_zero() {
    // x.mean(), x.var(ddof=1)
    for offset in [0.0, 1e9] {
        let mut moments = Moments::from_iter(values().take(700).map(|value| value + offset));
        moments.merge(&Moments::default());
        moments.merge(&values().skip(700).map(|value| value + offset).collect());
        assert_eq!(moments.count(), 2000);
        assert!((moments.mean() - offset - 352.71855).abs() < 1e-5, "{moments:?}");
        assert!((moments.variance() - 258_095.171_746_770_88).abs() < 1e-2, "{moments:?}");
    }
    assert!(Moments::default().mean().is_nan() && Moments::from_iter([1.0]).variance().is_nan());
}

#[test]
fn quantiles_are_numpys_within_their_stated_error() {
    // quantile(x, [0.01, 0.25, 0.5, 0.9]), x.min(), x.max()
    let quantiles = Quantiles::from_iter(values());
    for (share, expected) in [(0.01, -499.817), (0.25, -85.0), (0.5, 351.05), (0.9, 1057.91)] {
        let found = quantiles.quantile(share);
        assert!((found / expected - 1.0).abs() <= Quantiles::RELATIVE_ERROR, "{share}: {found}");
    }
    assert_eq!([quantiles.quantile(0.0), quantiles.quantile(1.0)], [-510.0, 1203.6]);
    assert!(quantiles.quantile(1.5).is_nan() && Quantiles::default().quantile(0.5).is_nan());
}

#[test]
fn a_histogram_is_numpys() {
    // histogram(x, 5, (-340, 1020))[0], (x < -340).sum(), (x > 1020).sum()
    let [mut first, mut second] = [(); 2].map(|()| Histogram::new([-340.0, 1020.0], 5).unwrap());
    values().take(700).for_each(|value| first.add(value));
    values().skip(700).for_each(|value| second.add(value));
    first.merge(&second).unwrap();
    assert_eq!((first.counts(), first.outside()), (&[317, 302, 312, 308, 316][..], [209, 236]));
    assert!(first.merge(&Histogram::new([0.0, 1.0], 5).unwrap()).is_err());
    assert!(Histogram::new([1.0, 1.0], 5).is_err() && Histogram::new([0.0, 1.0], 0).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(40) })]

    #[test]
    fn merged_quantiles_are_those_of_the_whole_and_near_each_rank(
        mut values in prop::collection::vec((-99..99_i8).prop_map(|n| f64::from(n).powi(5) / 7e4), 2..60),
        cut in 0..60_usize,
    ) {
        let (first, second) = values.split_at(cut.min(values.len()));
        let mut merged = Quantiles::from_iter(second.iter().copied());
        merged.merge(&first.iter().copied().collect());
        prop_assert_eq!(&merged, &values.iter().copied().collect());
        values.sort_by(f64::total_cmp);
        for (rank, value) in values.iter().enumerate() {
            let found = merged.quantile(rank as f64 / (values.len() - 1) as f64);
            prop_assert!((found - value).abs() <= value.abs() * Quantiles::RELATIVE_ERROR + 1e-8);
        }
    }
}
