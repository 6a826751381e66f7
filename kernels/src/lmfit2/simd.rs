//! LMFIT2 in SIMD lanes.
//!
//! Searches differ tenfold in length, so lanes do not keep in step. Each lane takes a gate, goes
//! through its starts at its own pace, and then takes the next gate that is waiting.
//!
//! A step is mostly operations that wait for one another. So a few vectors take turns at each part of it, and the
//! processor works on the next while one waits.

use core::iter::repeat_n;
use std::vec;
use std::vec::Vec;

use super::model::Factor;
use super::{Fit, Gate, Misfit, STARTS, Sample, TOLERANCES, Term, bounds, starting_point};
use crate::lanes::{Lanes, Mask};
use crate::levenberg_marquardt::{Bounds, Minimum, Normal, Search, Step};

/// The vectors that take turns. With AVX-512, more would outgrow the first-level cache.
const VECTORS: usize = 4;

/// Fits each gate, whose lag products are among `samples`.
#[inline(always)]
pub fn fit_all<L: Lanes>(gates: &[Gate], samples: &[Sample], fits: &mut [Fit]) {
    for is_second_pass in [false, true] {
        let mut queue = Queue { gates, samples, fits, next: 0, is_second_pass, terms: Vec::new() };
        let mut vectors = Vec::with_capacity(VECTORS);
        while vectors.len() < VECTORS && queue.next < gates.len() {
            vectors.push(InProgress::<L>::new(&mut queue));
        }
        while !vectors.is_empty() {
            judge_trials(&mut vectors, &mut queue);
            propose_trials(&mut vectors);
            if queue.next == gates.len() {
                vectors.retain(|lanes| lanes.is_busy);
            }
        }
    }
}

#[inline(always)]
fn judge_trials<L: Lanes>(vectors: &mut [InProgress<L>], queue: &mut Queue<'_>) {
    for lanes in &mut *vectors {
        lanes.factor = lanes.misfit.factor(lanes.search.trial());
    }
    for lanes in &mut *vectors {
        lanes.found = lanes.misfit.at(lanes.search.trial()[0], &lanes.factor, &lanes.terms);
    }
    for lanes in &mut *vectors {
        lanes.finished = lanes.search.judge(lanes.found, &lanes.bounds, &TOLERANCES);
    }
    for lanes in vectors {
        if (lanes.finished & lanes.busy).any() {
            lanes.collect(lanes.finished & lanes.busy, queue);
            lanes.is_busy = lanes.busy.any();
        }
        lanes.search.restart(lanes.finished | !lanes.busy, &starting_point(lanes.top_speed_m_s, lanes.start));
    }
}

#[inline(always)]
fn propose_trials<L: Lanes>(vectors: &mut [InProgress<L>]) {
    for lanes in &mut *vectors {
        lanes.search.begin_step(&mut lanes.step);
    }
    loop {
        let (mut open, mut count) = ([0; VECTORS], 0);
        for (index, lanes) in vectors.iter().enumerate() {
            open[count] = index;
            count += usize::from(lanes.step.is_open());
        }
        if count == 0 {
            break;
        }
        for &index in &open[..count] {
            let InProgress { search, step, .. } = &mut vectors[index];
            search.choose_damping(step);
        }
        for &index in &open[..count] {
            let InProgress { search, step, .. } = &mut vectors[index];
            search.try_damping(step);
        }
    }
    for lanes in vectors {
        lanes.search.end_step(&lanes.step, &lanes.bounds);
    }
}

/// The gates of one pass.
struct Queue<'a> {
    gates: &'a [Gate],
    samples: &'a [Sample],
    /// The results, which replace those of the first pass.
    fits: &'a mut [Fit],
    next: usize,
    is_second_pass: bool,
    terms: Vec<Term<f64>>,
}

/// The gates that are being fitted, one in each lane.
///
/// The order of the fields keeps every vector within a cache line.
#[repr(C, align(64))]
struct InProgress<L: Lanes> {
    search: Search<L, 3>,
    step: Step<L, 3>,
    top_speed_m_s: L,
    bounds: Bounds<L, 3>,
    /// The number of the start that each lane is searching from.
    start: L,
    /// What the model's evaluation hands on.
    factor: Factor<L>,
    found: Normal<L, 3>,
    misfit: Misfit<L>,
    terms: Vec<Term<L>>,
    finished: L::Mask,
    /// The lanes that have a gate, and whether there are any.
    busy: L::Mask,
    is_busy: bool,
    /// Each lane's place in the queue, and what it has found there.
    progress: Vec<(usize, [Minimum<3>; STARTS])>,
}

impl<L: Lanes> InProgress<L> {
    /// Begins with the next gates of the queue.
    #[inline(always)]
    fn new(queue: &mut Queue<'_>) -> Self {
        let (zero, has_two_weights) = (L::zero(), queue.is_second_pass);
        let misfit = Misfit { data_chi_squared: zero, rate_s_m: zero, first_lag: zero, has_two_weights };
        let mut lanes = Self {
            search: Search::new([zero; 3]),
            misfit,
            terms: Vec::new(),
            top_speed_m_s: zero,
            bounds: bounds(zero),
            start: zero,
            factor: misfit.factor(&[zero; 3]),
            found: Normal::default(),
            step: Step::default(),
            finished: L::mask(false),
            busy: L::mask(false),
            is_busy: true,
            progress: vec![(0, [Minimum::default(); STARTS]); L::WIDTH],
        };
        for lane in 0..L::WIDTH {
            lanes.take_gate(lane, queue);
        }
        lanes.search = Search::new(starting_point(lanes.top_speed_m_s, lanes.start));
        lanes
    }

    /// Keeps the results of the lanes that have finished, and moves them on to their next start or gate.
    #[inline(always)]
    fn collect(&mut self, finished: L::Mask, queue: &mut Queue<'_>) {
        let (flags, mut lanes) = (L::splat(1.0).or_zero(finished), 0u32);
        for lane in 0..L::WIDTH {
            lanes |= u32::from(flags.lane(lane) != 0.0) << lane;
        }
        let starts = self.start;
        self.start = starts + flags;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let (start, (gate, minima)) = (starts.lane(lane) as usize, &mut self.progress[lane]);
            minima[start] = self.search.minimum(lane);
            if start + 1 == STARTS {
                queue.fits[*gate] = Fit::best_of(minima);
                self.take_gate(lane, queue);
            }
        }
    }

    #[inline(always)]
    fn take_gate(&mut self, lane: usize, queue: &mut Queue<'_>) {
        let own = L::from_fn(|other| other as f64).eq(L::splat(lane as f64));
        let Some(gate) = queue.gates.get(queue.next) else {
            self.busy = self.busy & !own;
            return;
        };
        let blank = Term { data: [L::zero(); 2], mean: L::zero(), skew: L::zero() };
        self.terms.splice(..0, repeat_n(blank, (gate.terms as usize).saturating_sub(self.terms.len())));
        queue.terms.resize(self.terms.len(), Term::default());
        let earlier = queue.is_second_pass.then(|| &queue.fits[queue.next]);
        let misfit = gate.weigh(queue.samples, earlier, &mut queue.terms);
        for (all, term) in self.terms.iter_mut().zip(&queue.terms) {
            insert(own, all.data.each_mut(), term.data);
            insert(own, [&mut all.mean, &mut all.skew], [term.mean, term.skew]);
        }
        let Misfit { data_chi_squared, rate_s_m, first_lag, .. } = &mut self.misfit;
        insert(
            own,
            [data_chi_squared, rate_s_m, first_lag],
            [misfit.data_chi_squared, misfit.rate_s_m, misfit.first_lag],
        );
        insert(own, [&mut self.top_speed_m_s, &mut self.start], [gate.top_speed_m_s, 0.0]);
        self.bounds = bounds(self.top_speed_m_s);
        (self.progress[lane].0, self.busy) = (queue.next, self.busy | own);
        queue.next += 1;
    }
}

#[inline(always)]
fn insert<L: Lanes, const N: usize>(lane: L::Mask, vectors: [&mut L; N], values: [f64; N]) {
    for index in 0..N {
        vectors[index].replace(lane, L::splat(values[index]));
    }
}
