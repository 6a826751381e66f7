//! Non-linear least squares for a few parameters within bounds, by Levenberg and Marquardt's method.
//!
//! The steps are those of MPFIT, to within rounding. [`minimize`] solves one problem; LMFIT2 takes
//! the same steps for many at once, in SIMD lanes or on a GPU.
//!
//! ```
//! use superdarn_algorithms::levenberg_marquardt::{Bounds, Tolerances, minimize};
//!
//! // A decay, a exp(-b t), through points whose standard error is 0.1.
//! let points = [(0.0, 8.0), (1.0, 4.0), (2.0, 2.0), (3.0, 1.0)];
//! let bounds = Bounds { lower: [0.0; 2], upper: [f64::INFINITY; 2] };
//! let minimum = minimize([1.0, 1.0], &bounds, &Tolerances::default(), |[a, b]| {
//!     points.map(|(t, y): (f64, f64)| {
//!         let decay = (-b * t).exp();
//!         ((y - a * decay) / 0.1, [decay / 0.1, -t * a * decay / 0.1])
//!     })
//! });
//! let [a, b] = minimum.parameters;
//! assert!((a - 8.0).abs() < 1e-9 && (b - 2f64.ln()).abs() < 1e-9);
//! assert!(minimum.errors()[0] < 0.1);
//! ```

pub use superdarn_kernels::levenberg_marquardt::{Bounds, Minimum, Tolerances};
use superdarn_kernels::levenberg_marquardt::{Normal, Search};

/// Searches from `start`, or from the nearest point within the bounds, for a local minimum of chi-squared.
///
/// For each measurement, `residuals` gives its excess over the model and the model's derivatives, all
/// divided by its standard error. A start at which they are not finite is returned as it is, with a
/// chi-squared that is not finite either.
pub fn minimize<const N: usize, R: IntoIterator<Item = (f64, [f64; N])>>(
    start: [f64; N],
    bounds: &Bounds<f64, N>,
    tolerances: &Tolerances,
    mut residuals: impl FnMut([f64; N]) -> R,
) -> Minimum<N> {
    let mut search = Search::new(std::array::from_fn(|i| start[i].max(bounds.lower[i]).min(bounds.upper[i])));
    loop {
        let mut normal = Normal::default();
        for (residual, derivatives) in residuals(*search.trial()) {
            normal.add(residual, &derivatives);
        }
        if search.judge(normal, bounds, tolerances) {
            return search.minimum(0);
        }
        search.propose(bounds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free<const N: usize>() -> Bounds<f64, N> {
        Bounds { lower: [f64::NEG_INFINITY; N], upper: [f64::INFINITY; N] }
    }

    fn assert_close<const N: usize>(found: [f64; N], expected: [f64; N]) {
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}");
    }

    fn rosenbrock([x, y]: [f64; 2]) -> [(f64, [f64; 2]); 2] {
        [(10.0 * (y - x * x), [20.0 * x, -10.0]), (1.0 - x, [1.0, 0.0])]
    }

    /// A polynomial through five points of 1 + 2 t.
    fn polynomial<const N: usize>(coefficients: [f64; N]) -> [(f64, [f64; N]); 5] {
        [-2.0, -1.0, 0.0, 1.0, 2.0].map(|t: f64| {
            let powers = std::array::from_fn(|power| t.powi(power as i32));
            (1.0 + 2.0 * t - powers.iter().zip(coefficients).map(|(a, b)| a * b).sum::<f64>(), powers)
        })
    }

    #[test]
    fn a_curved_valley_is_followed_to_its_end() {
        assert_close(minimize([-1.2, 1.0], &free(), &Tolerances::default(), rosenbrock).parameters, [1.0; 2]);
    }

    #[test]
    fn a_bound_holds_its_parameter_and_leaves_the_others_free() {
        let bounds = Bounds { upper: [0.5, f64::INFINITY], ..free() };
        for start in [[-1.2, 1.0], [7.0, 1.0]] {
            let minimum = minimize(start, &bounds, &Tolerances::default(), rosenbrock);
            assert_eq!(minimum.parameters[0], 0.5);
            assert_close(minimum.parameters, [0.5, 0.25]);
            assert_close(minimum.errors(), [0.0, 0.1]);
        }
    }

    #[test]
    fn a_linear_model_has_the_textbook_covariance() {
        let minimum = minimize([5.0; 3], &free(), &Tolerances::default(), polynomial);
        assert_close(minimum.parameters, [1.0, 2.0, 0.0]);
        let expected = [[17.0 / 35.0, 0.0, -1.0 / 7.0], [0.0, 0.1, 0.0], [-1.0 / 7.0, 0.0, 1.0 / 14.0]];
        minimum
            .covariance()
            .into_iter()
            .zip(expected)
            .for_each(|(row, expected)| assert_close(row, expected));
        let quartic = minimize([5.0; 5], &free(), &Tolerances::default(), polynomial);
        assert_close(quartic.parameters, [1.0, 2.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn parameters_that_the_data_cannot_tell_apart_still_fit() {
        let residuals = |[a, b, _]: [f64; 3]| [2.0, 4.0].map(|y| (y - a - b, [1.0, 1.0, 0.0]));
        let minimum = minimize([1.0, 1.0, 9.0], &free(), &Tolerances::default(), residuals);
        let [a, b, unused] = minimum.parameters;
        assert_close([a + b, unused, minimum.chi_squared], [3.0, 9.0, 2.0]);
        assert_close(minimum.errors(), [0.5f64.sqrt(), 0.0, 0.0]);
        let residuals =
            |[a, b, c]: [f64; 3]| [2.0, 4.0].map(|y| (y - a - 0.3 * b - 7.0 * c, [1.0, 0.3, 7.0]));
        assert_close([minimize([1.0; 3], &free(), &Tolerances::default(), residuals).chi_squared], [2.0]);
    }

    #[test]
    fn a_search_backs_away_from_where_the_model_is_undefined() {
        let residuals = |[x]: [f64; 1]| [(-x.ln(), [1.0 / x])];
        assert_close(minimize([20.0], &free(), &Tolerances::default(), residuals).parameters, [1.0]);
        assert!(minimize([-1.0], &free(), &Tolerances::default(), residuals).chi_squared.is_nan());
    }

    #[test]
    fn the_budget_of_evaluations_is_kept() {
        let (mut tolerances, mut calls) = (Tolerances::default(), 0);
        tolerances.evaluations = 6;
        minimize([-1.2, 1.0], &free(), &tolerances, |point| {
            calls += 1;
            rosenbrock(point)
        });
        assert!((3..=6).contains(&calls), "{calls}");
    }
}
