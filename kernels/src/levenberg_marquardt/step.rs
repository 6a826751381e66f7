//! The trust region, and the damping that takes a step to its edge.

use super::symmetric::{Symmetric, dot, form, inverse, times};
use super::{FIRST_RADIUS, Normal, replace};
use crate::lanes::{Lanes, Mask};

/// How far a step may miss the edge, as a share of the radius.
const SLACK: f64 = 0.1;
/// The least and the greatest squared length that are at the edge, over the squared radius.
const INNER: f64 = (1.0 - SLACK) * (1.0 - SLACK);
const OUTER: f64 = (1.0 + SLACK) * (1.0 + SLACK);
/// A curvature that has fallen to this share of its greatest counts as none, before products of such underflow.
const FLAT: f64 = 1e-120;
/// The most dampings that are tried for one step.
const ATTEMPTS: u32 = 10;

/// The ellipsoid within which the linear model is trusted.
#[derive(Clone, Copy)]
pub(super) struct Region<L, const N: usize> {
    /// The weight of each parameter in a squared length: the greatest curvature that it has had.
    pub weights: [L; N],
    pub radius: L,
    /// The multiple of the weights that the last step added to the curvature.
    pub damping: L,
}

/// A step that is being chosen. Where it misses the region's edge, dampings are tried until one reaches that.
#[derive(Clone, Copy)]
#[repr(C)]
#[cfg_attr(not(target_arch = "nvptx64"), repr(align(64)))]
pub struct Step<L: Lanes, const N: usize> {
    /// The change in the parameters.
    pub(super) change: [L; N],
    latest: Attempt<L, N>,
    /// The damping of the latest attempt, until the next one's is chosen.
    damping: L,
    /// The right damping is known to lie between these two.
    lower: L,
    upper: L,
    /// The lanes that need another attempt.
    is_open: L::Mask,
    /// The lanes in which a parameter has no curvature.
    is_singular: L::Mask,
    /// The number of dampings that have been tried.
    dampings: u32,
}

/// What one damping gave, besides its step.
#[derive(Clone, Copy)]
struct Attempt<L, const N: usize> {
    /// The inverse of the damped curvature is this matrix times `factor`.
    inverse: Symmetric<L, N>,
    factor: L,
    /// The step times the weights.
    weighted: [L; N],
    squared_length: L,
}

impl<L: Lanes, const N: usize> Step<L, N> {
    /// Whether any lane needs another damping.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.dampings < ATTEMPTS && self.is_open.any()
    }
}

impl<L: Lanes, const N: usize> Default for Step<L, N> {
    #[inline(always)]
    fn default() -> Self {
        let (zero, none) = (L::zero(), L::mask(false));
        Self {
            change: [zero; N],
            latest: Attempt {
                inverse: [[zero; N]; N],
                factor: zero,
                weighted: [zero; N],
                squared_length: zero,
            },
            damping: zero,
            lower: zero,
            upper: zero,
            is_open: none,
            is_singular: none,
            dampings: 0,
        }
    }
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
            self.weights[i] = so_far.at_least(curvature.or_zero(lanes));
        }
        if new.any() {
            let size = self.squared_length(point).sqrt();
            let radius = L::select(size.eq(L::zero()), L::splat(1.0), size) * FIRST_RADIUS;
            self.radius.replace(new, radius);
            self.damping = self.damping.or_zero(!new);
        }
    }

    /// Tries the Gauss-Newton step, which is left open in those of the `lanes` where it leaves the region.
    #[inline(always)]
    pub fn try_undamped(&mut self, normal: &Normal<L, N>, lanes: L::Mask, step: &mut Step<L, N>) {
        // A parameter without curvature has no descent either. Any pivot leaves it where it is.
        let (mut matrix, mut is_singular) = (normal.curvature, L::mask(false));
        for i in 0..N {
            let is_flat = matrix[i][i].le(self.weights[i] * FLAT);
            (matrix[i][i], is_singular) =
                (L::select(is_flat, self.weights[i], matrix[i][i]), is_singular | is_flat);
        }
        step.change = self.attempt(&matrix, normal, &mut step.latest);
        // Lengths are compared by their squares, which are known sooner.
        step.is_open = lanes & !step.latest.squared_length.le(self.radius.square() * OUTER);
        (step.is_singular, step.dampings) = (is_singular, 0);
        self.damping = self.damping.or_zero(step.is_open);
    }

    /// Narrows the bounds on an open step's damping by its latest attempt, and chooses the next between them.
    #[inline(always)]
    pub fn choose_damping(&self, normal: &Normal<L, N>, step: &mut Step<L, N>) {
        let (edge, Attempt { inverse, factor, weighted, squared_length: reach }) =
            (self.radius.square(), &step.latest);
        // Newton's correction, from the reciprocal of the length, which is nearly linear in the damping.
        let rate = *reach / (form(inverse, weighted) * (*factor * self.radius));
        let correction = (reach.sqrt() - self.radius) * rate;
        let mut damping;
        if step.dampings == 0 {
            let squared_gradient = self.squared_gradient(normal);
            step.lower = L::zero().at_least(correction).or_zero(!step.is_singular);
            step.upper = (squared_gradient[0] / (squared_gradient[1] * edge)).sqrt();
            damping = self.damping.at_least(step.lower).at_most(step.upper);
            if (step.is_open & damping.eq(L::zero())).any() {
                damping = L::select(damping.eq(L::zero()), step.upper * (edge / *reach).sqrt(), damping);
            }
        } else {
            step.lower.replace(edge.lt(*reach), step.lower.at_least(step.damping));
            step.upper.replace(reach.lt(edge), step.upper.at_most(step.damping));
            damping = step.lower.at_least(step.damping + correction);
        }
        step.damping = L::select(L::zero().lt(damping), damping, step.upper * 1e-3);
    }

    /// Tries the damping that was chosen, in the lanes where the step is open.
    #[inline(always)]
    pub fn try_damping(&mut self, normal: &Normal<L, N>, step: &mut Step<L, N>) {
        let (last, mut matrix) = (step.latest.squared_length, normal.curvature);
        for i in 0..N {
            matrix[i][i] = self.weights[i].mul_add(step.damping, matrix[i][i]);
        }
        let change = self.attempt(&matrix, normal, &mut step.latest);
        replace(&mut step.change, step.is_open, &change);
        self.damping.replace(step.is_open, step.damping);

        let (edge, reach) = (self.radius.square(), step.latest.squared_length);
        let is_out_of_reach = step.lower.eq(L::zero()) & reach.le(last) & last.lt(edge);
        step.is_open = step.is_open & (reach.lt(edge * INNER) | (edge * OUTER).lt(reach)) & !is_out_of_reach;
        step.dampings += 1;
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
    fn attempt(
        &self,
        matrix: &Symmetric<L, N>,
        normal: &Normal<L, N>,
        attempt: &mut Attempt<L, N>,
    ) -> [L; N] {
        let (inverse, factor) = inverse(matrix);
        let mut step = times(&inverse, &normal.descent);
        for i in 0..N {
            step[i] = step[i] * factor;
            for j in 0..i + 1 {
                attempt.inverse[i][j] = inverse[i][j];
            }
        }
        (attempt.factor, attempt.weighted) = (factor, self.weighted(&step));
        attempt.squared_length = dot(&attempt.weighted, &step);
        step
    }
}
