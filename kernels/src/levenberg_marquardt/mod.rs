//! Bounded non-linear least squares, with a search of its own in each lane.
//!
//! This is Moré's trust-region form of Levenberg and Marquardt's method, with the decisions of
//! MINPACK and the bounds of MPFIT, so that a search takes MPFIT's path to within rounding. It works
//! on the normal equations, which a model can often sum far faster than it can fill a Jacobian.
//!
//! The caller drives a [`Search`]: it evaluates the model at [`Search::trial`], hands the result to
//! [`Search::judge`], and calls [`Search::propose`] for the next trial. A lane that has finished
//! can be restarted at once, so lanes never wait for one another, and no lane's bits depend on its
//! neighbours.
//!
//! Loops over a triangle are written `0..i + 1`. With `0..=i` they unroll too late, and a GPU copies the
//! matrices through its stack, byte by byte.
#![allow(clippy::needless_range_loop, reason = "loops over constant ranges unroll, on a GPU too")]

use crate::lanes::Lanes;

mod minimum;
mod normal;
mod step;
mod symmetric;

pub use minimum::Minimum;
pub use normal::Normal;
use step::Region;
pub use step::Step;

/// The radius of the first trust region, in units of the start's scaled distance from zero.
const FIRST_RADIUS: f64 = 100.0;
/// The share of its predicted gain that a step must make to be taken.
const ACCEPTABLE: f64 = 1e-4;
/// The trust region shrinks after a step that makes no more than this share,
const POOR: f64 = 0.25;
/// and grows after one that makes at least this.
const GOOD: f64 = 0.75;

/// When a search ends. Meeting any one of these is enough. The defaults are MPFIT's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerances {
    /// The share of chi-squared that a step gained, and was predicted to gain.
    pub gain: f64,
    /// The largest cosine between the residuals and a parameter's derivatives.
    pub gradient: f64,
    /// The trust region's radius, as a share of the parameters' scaled size.
    pub radius: f64,
    /// The number of evaluations. The derivatives at a new point count as one more.
    pub evaluations: u32,
}

impl Tolerances {
    /// The defaults, as a constant.
    pub const DEFAULT: Self = Self { gain: 1e-10, gradient: 1e-10, radius: 1e-10, evaluations: 400 };
}

impl Default for Tolerances {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// The least and the greatest value of each parameter. Either may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<L, const N: usize> {
    /// The least values.
    pub lower: [L; N],
    /// The greatest values.
    pub upper: [L; N],
}

/// A search for the `N` parameters that minimise chi-squared, in each lane.
#[derive(Clone, Copy)]
#[repr(C)]
#[cfg_attr(not(target_arch = "nvptx64"), repr(align(64)))]
pub struct Search<L: Lanes, const N: usize> {
    /// The best point so far.
    point: [L; N],
    /// The normal equations there, without the parameters that press against a bound.
    normal: Normal<L, N>,
    region: Region<L, N>,
    trial: [L; N],
    forecast: Forecast<L>,
    evaluations: L,
    /// The lanes whose trial is their start.
    is_new: L::Mask,
    /// The lanes that have not yet taken a step.
    is_at_start: L::Mask,
}

/// What the linear model says of the step to the trial point.
#[derive(Clone, Copy)]
struct Forecast<L> {
    /// The step's scaled length.
    length: L,
    /// The fall in chi-squared.
    gain: L,
    /// Half the rate at which chi-squared falls, where the step begins.
    slope: L,
}

impl<L: Lanes, const N: usize> Search<L, N> {
    /// A search from `start`, which is within the bounds.
    #[inline(always)]
    pub fn new(start: [L; N]) -> Self {
        let (zero, all) = (L::zero(), L::mask(true));
        Self {
            point: start,
            normal: Normal::default(),
            region: Region { weights: [zero; N], radius: zero, damping: zero },
            trial: start,
            forecast: Forecast { length: zero, gain: zero, slope: zero },
            evaluations: zero,
            is_new: all,
            is_at_start: all,
        }
    }

    /// Begins afresh from `start` in some lanes.
    #[inline(always)]
    pub fn restart(&mut self, lanes: L::Mask, start: &[L; N]) {
        replace(&mut self.trial, lanes, start);
        self.is_new = self.is_new | lanes;
    }

    /// The point at which the model is to be evaluated next.
    #[inline(always)]
    pub fn trial(&self) -> &[L; N] {
        &self.trial
    }

    /// The result of a lane that has just finished.
    #[inline(always)]
    pub fn minimum(&self, lane: usize) -> Minimum<N> {
        let mut minimum = Minimum { chi_squared: self.normal.chi_squared.lane(lane), ..Minimum::default() };
        for i in 0..N {
            minimum.parameters[i] = self.point[i].lane(lane);
            for j in 0..i + 1 {
                minimum.curvature[i][j] = self.normal.curvature[i][j].lane(lane);
            }
        }
        minimum
    }

    /// Takes or rejects the trial point, given its normal equations. Returns the lanes that have finished.
    #[inline(always)]
    pub fn judge(
        &mut self,
        mut found: Normal<L, N>,
        bounds: &Bounds<L, N>,
        tolerances: &Tolerances,
    ) -> L::Mask {
        let (is_new, before, after) = (self.is_new, self.normal.chi_squared, found.chi_squared);
        let is_far_worse = !after.lt(before * 100.0);
        let gain = L::select(is_far_worse, -before, before - after);
        let Forecast { gain: expected, .. } = self.forecast;
        let expects_nothing = expected.eq(L::zero());
        self.resize_region(gain, is_far_worse, expects_nothing);

        let is_taken = is_new | ((expected * ACCEPTABLE).le(gain) & !expects_nothing);
        replace(&mut self.point, is_taken, &self.trial);
        self.is_at_start = is_new | (self.is_at_start & !is_taken);
        self.evaluations = self.evaluations.or_zero(!is_new) + 1.0;

        let negligible = before * tolerances.gain;
        let has_levelled_off =
            gain.abs().le(negligible) & expected.le(negligible) & (gain.le(expected * 2.0) | expects_nothing);
        let smallest = self.region.squared_length(&self.point) * (tolerances.radius * tolerances.radius);
        let is_out_of_evaluations = L::splat(tolerances.evaluations.into()).le(self.evaluations);
        let has_ended =
            !is_new & (has_levelled_off | self.region.radius.square().le(smallest) | is_out_of_evaluations);

        // As in MPFIT, a search that has ended keeps the curvature from before its last step, and the
        // chi-squared of a last trial that was rejected for being worse.
        let goes_on = is_taken & !has_ended;
        found.hold_at_bounds(&self.point, bounds);
        self.normal.replace(goes_on, &found);
        self.normal.chi_squared = L::select(is_taken | (has_ended & before.lt(after)), after, before);
        self.evaluations = self.evaluations + L::splat(1.0).or_zero(goes_on);
        self.region.rescale(goes_on, is_new, &found, &self.point);
        self.is_new = L::mask(false);
        has_ended | (goes_on & found.is_stationary(tolerances.gradient))
    }

    #[inline(always)]
    fn resize_region(&mut self, gain: L, is_far_worse: L::Mask, expects_nothing: L::Mask) {
        let (Forecast { length, gain: expected, slope }, region) = (self.forecast, &mut self.region);
        let radius = L::select(self.is_at_start, region.radius.at_most(length), region.radius);
        let is_poor = !(expected * POOR).lt(gain) | expects_nothing;
        let is_good = region.damping.eq(L::zero()) | (expected * GOOD).le(gain);
        // After a loss, the region shrinks to the bottom of a parabola along the step.
        let parabolic = L::select(gain.lt(L::zero()), L::splat(2.0) - gain / slope, L::splat(2.0));
        let shrinkage = L::select(is_far_worse, L::splat(10.0), parabolic.at_most(L::splat(10.0)));
        let (shrunk, kept) =
            (radius.at_most(length * 10.0) / shrinkage, L::select(is_good, length * 2.0, radius));
        region.radius = L::select(is_poor, shrunk, kept);
        region.damping =
            region.damping * L::select(is_poor, shrinkage, L::select(is_good, L::splat(0.5), L::splat(1.0)));
    }

    /// Chooses the next trial point, in the lanes that have not just been restarted.
    #[inline(always)]
    pub fn propose(&mut self, bounds: &Bounds<L, N>) {
        let mut step = Step::default();
        self.begin_step(&mut step);
        while step.is_open() {
            self.choose_damping(&mut step);
            self.try_damping(&mut step);
        }
        self.end_step(&step, bounds);
    }

    /// The first part of [`propose`](Self::propose). Each part is one long chain of operations that wait for one
    /// another, so a processor gets through more if several searches take turns at each.
    #[inline(always)]
    pub fn begin_step(&mut self, step: &mut Step<L, N>) {
        self.region.try_undamped(&self.normal, !self.is_new, step);
    }

    /// The second part. It and the third are repeated while the step [is open](Step::is_open).
    #[inline(always)]
    pub fn choose_damping(&self, step: &mut Step<L, N>) {
        self.region.choose_damping(&self.normal, step);
    }

    /// The third part.
    #[inline(always)]
    pub fn try_damping(&mut self, step: &mut Step<L, N>) {
        self.region.try_damping(&self.normal, step);
    }

    /// The last part.
    #[inline(always)]
    pub fn end_step(&mut self, &Step { change: mut step, .. }: &Step<L, N>, bounds: &Bounds<L, N>) {
        // A parameter on a bound stays within it. The step is then cut short at the first bound it meets.
        let (mut ends, mut rooms, mut share) = ([L::zero(); N], [L::zero(); N], [L::splat(1.0); 2]);
        for i in 0..N {
            ends[i] = L::select(step[i].lt(L::zero()), bounds.lower[i], bounds.upper[i]);
            rooms[i] = (ends[i] - self.point[i]).abs();
            step[i] = step[i].or_zero(!rooms[i].eq(L::zero()));
            let is_sooner = (rooms[i] * share[1]).lt(step[i].abs() * share[0]);
            replace(&mut share, is_sooner, &[rooms[i], step[i].abs()]);
        }
        let share = share[0] / share[1];
        for i in 0..N {
            step[i] = step[i] * share;
            let has_arrived = (rooms[i] * (1.0 - 2.0 * f64::EPSILON)).le(step[i].abs());
            let trial = L::select(has_arrived, ends[i], self.point[i] + step[i]);
            self.trial[i] = L::select(self.is_new, self.trial[i], trial);
        }

        // MPFIT quirk: the share enters the forecast again, though the step is already shortened.
        let squared_length = self.region.squared_length(&step);
        let (linear, damped) = (
            symmetric::form(&self.normal.curvature, &step).abs() * share.square(),
            squared_length * self.region.damping * share,
        );
        self.forecast =
            Forecast { length: squared_length.sqrt(), gain: linear + damped * 2.0, slope: linear + damped };
    }
}

#[inline(always)]
fn replace<L: Lanes, const N: usize>(values: &mut [L; N], lanes: L::Mask, with: &[L; N]) {
    for i in 0..N {
        values[i].replace(lanes, with[i]);
    }
}
