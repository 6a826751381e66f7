//! The trust region, and the damping that takes a step to its edge.

use super::symmetric::{dot, form, inverse, times};
use super::{FIRST_RADIUS, Normal, greatest, least, replace};
use crate::lanes::{Lanes, Mask};

/// How far a step may miss the edge, as a share of the radius.
const SLACK: f64 = 0.1;
/// A curvature that has fallen to this share of its greatest counts as none, before products of such underflow.
const FLAT: f64 = 1e-120;
/// The most dampings that are tried for one step.
const ATTEMPTS: usize = 10;

/// The ellipsoid within which the linear model is trusted.
#[derive(Clone, Copy)]
pub(super) struct Region<L, const N: usize> {
    /// The weight of each parameter in a squared length: the greatest curvature that it has had.
    pub weights: [L; N],
    pub radius: L,
    /// The multiple of the weights that the last step added to the curvature.
    pub damping: L,
}

/// The step that one damping gives.
struct Attempt<L, const N: usize> {
    step: [L; N],
    squared_length: L,
    /// Newton's correction to the damping, from the reciprocal of the length, which is nearly linear in it.
    correction: L,
}

impl<L: Lanes, const N: usize> Region<L, N> {
    #[inline(always)]
    fn weighted(&self, vector: &[L; N]) -> [L; N] {
        let mut weighted = self.weights;
        for i in 0..N {
            weighted[i] = weighted[i] * vector[i];
        }
        weighted
    }

    #[inline(always)]
    pub fn squared_length(&self, vector: &[L; N]) -> L {
        dot(&self.weighted(vector), vector)
    }

    /// Learns the curvature of a new point in `lanes`. Those that are also `new` begin there.
    #[inline(always)]
    pub fn rescale(&mut self, lanes: L::Mask, new: L::Mask, normal: &Normal<L, N>, point: &[L; N]) {
        for i in 0..N {
            let curvature = normal.curvature[i][i];
            let so_far = L::select(new, L::splat(1.0).or_zero(curvature.eq(L::zero())), self.weights[i]);
            self.weights[i] = greatest(so_far, curvature.or_zero(lanes));
        }
        if new.any() {
            let size = self.squared_length(point).sqrt();
            let radius = L::select(size.eq(L::zero()), L::splat(1.0), size) * FIRST_RADIUS;
            self.radius.replace(new, radius);
            self.damping = self.damping.or_zero(!new);
        }
    }

    /// The Gauss-Newton step where it is within the region, and elsewhere a damped step to about the edge.
    #[inline(always)]
    pub fn step(&mut self, normal: &Normal<L, N>, lanes: L::Mask) -> [L; N] {
        // A parameter without curvature has no descent either. Any pivot leaves it where it is.
        let (mut matrix, mut is_singular) = (normal.curvature, L::mask(false));
        for i in 0..N {
            let is_flat = matrix[i][i].le(self.weights[i] * FLAT);
            (matrix[i][i], is_singular) =
                (L::select(is_flat, self.weights[i], matrix[i][i]), is_singular | is_flat);
        }
        // Lengths are compared by their squares, which are known sooner.
        let edge = self.radius.square();
        let (inner, outer) = (edge * ((1.0 - SLACK) * (1.0 - SLACK)), edge * ((1.0 + SLACK) * (1.0 + SLACK)));
        let Attempt { mut step, squared_length: mut last, correction } = self.attempt(&matrix, normal);
        let mut is_open = lanes & !last.le(outer);
        self.damping = self.damping.or_zero(is_open);
        if !is_open.any() {
            return step;
        }

        let squared_gradient = self.squared_gradient(normal);
        let mut lower = greatest(L::zero(), correction).or_zero(!is_singular);
        let mut upper = (squared_gradient[0] / (squared_gradient[1] * edge)).sqrt();
        let mut damping = least(greatest(self.damping, lower), upper);
        if (is_open & damping.eq(L::zero())).any() {
            damping = L::select(damping.eq(L::zero()), upper * (edge / last).sqrt(), damping);
        }
        for _ in 0..ATTEMPTS {
            damping = L::select(L::zero().lt(damping), damping, upper * 1e-3);
            for i in 0..N {
                matrix[i][i] = self.weights[i].mul_add(damping, normal.curvature[i][i]);
            }
            let Attempt { step: damped, squared_length: reach, correction } = self.attempt(&matrix, normal);
            replace(&mut step, is_open, &damped);
            self.damping = L::select(is_open, damping, self.damping);
            let is_out_of_reach = lower.eq(L::zero()) & reach.le(last) & last.lt(edge);
            is_open = is_open & (reach.lt(inner) | outer.lt(reach)) & !is_out_of_reach;
            if !is_open.any() {
                break;
            }
            lower = L::select(edge.lt(reach), greatest(lower, damping), lower);
            upper = L::select(reach.lt(edge), least(upper, damping), upper);
            (damping, last) = (greatest(lower, damping + correction), reach);
        }
        step
    }

    /// The squared length of the gradient in scaled parameters, as a fraction, which saves divisions.
    #[inline(always)]
    fn squared_gradient(&self, normal: &Normal<L, N>) -> [L; 2] {
        let [mut above, mut below] = [normal.descent[0].square(), self.weights[0]];
        for i in 1..N {
            above = above.mul_add(self.weights[i], normal.descent[i].square() * below);
            below = below * self.weights[i];
        }
        [above, below]
    }

    /// The step that `matrix` gives in place of the curvature.
    #[inline(always)]
    fn attempt(&self, matrix: &[[L; N]; N], normal: &Normal<L, N>) -> Attempt<L, N> {
        let (inverse, factor) = inverse(matrix);
        let mut step = times(&inverse, &normal.descent);
        for i in 0..N {
            step[i] = step[i] * factor;
        }
        let weighted = self.weighted(&step);
        let squared_length = dot(&weighted, &step);
        let rate = squared_length / (form(&inverse, &weighted) * (factor * self.radius));
        Attempt { step, squared_length, correction: (squared_length.sqrt() - self.radius) * rate }
    }
}
