//! Work spread over rayon's threads, with results in order and bounded memory.

use std::collections::VecDeque;
use std::iter::Fuse;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::timing::{self, Stage};

/// The number of [`try_for_each`] items in progress. They share the look-ahead between them.
static DRIVERS: AtomicUsize = AtomicUsize::new(0);

/// The number of jobs that have been offered to other threads, and that none has looked at yet.
static OFFERS: AtomicUsize = AtomicUsize::new(0);
/// Enough for every stage of the longest chain to fill its window.
const OFFERS_PER_THREAD: usize = 32;

/// Runs `work` on the items, as many at once as there are threads, and stops at the first error.
///
/// This is for long items, such as files, whose work uses [`ordered_map`]: threads that find no item
/// left help with the items still running.
pub fn try_for_each<T: Sync, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    items.iter().par_bridge().try_for_each(|item| {
        DRIVERS.fetch_add(1, Relaxed);
        let result = work(item);
        DRIVERS.fetch_sub(1, Relaxed);
        result
    })
}

/// Applies `work` to each input on the current rayon pool and yields the results in input order.
///
/// Inputs are pulled by the caller's thread, at most twice the thread count ahead of the results.
/// A caller that would have to wait runs its own queued jobs instead, and never anyone else's. So
/// these iterators can be chained, and driven from every thread of the pool at once, without
/// deadlock. With one thread this is [`Iterator::map`].
///
/// ```
/// let squares: Vec<u32> = superdarn_core::parallel::ordered_map(1..5, |n| n * n).collect();
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
pub fn ordered_map<I, U, F>(inputs: I, work: F) -> OrderedMap<I::IntoIter, U>
where
    I: IntoIterator<Item: Send + 'static>,
    U: Send + 'static,
    F: Fn(I::Item) -> U + Send + Sync + 'static,
{
    let threads = rayon::current_num_threads();
    let window = if threads == 1 { 1 } else { 2 * threads };
    OrderedMap { inputs: inputs.into_iter().fuse(), work: Arc::new(work), jobs: VecDeque::new(), window }
}

/// The iterator that [`ordered_map`] returns.
pub struct OrderedMap<I: Iterator, U> {
    inputs: Fuse<I>,
    work: Arc<dyn Fn(I::Item) -> U + Send + Sync>,
    jobs: VecDeque<Arc<Job<I::Item, U>>>,
    window: usize,
}

impl<I: Iterator, U> OrderedMap<I, U> {
    /// Keeps at most `jobs` inputs in flight, for work whose inputs or results are large.
    #[must_use]
    pub fn at_most(mut self, jobs: usize) -> Self {
        self.window = self.window.min(jobs.max(1));
        self
    }
}

impl<I, U> Iterator for OrderedMap<I, U>
where
    I: Iterator<Item: Send + 'static>,
    U: Send + 'static,
{
    type Item = U;

    fn next(&mut self) -> Option<U> {
        if self.window == 1 {
            return self.inputs.next().map(&*self.work);
        }
        let share = (2 * rayon::current_num_threads() / DRIVERS.load(Relaxed).max(1)).clamp(2, self.window);
        let stage = timing::current();
        for input in self.inputs.by_ref().take(share.saturating_sub(self.jobs.len())) {
            let job = Arc::new(Job { state: Mutex::new(State::Queued(input)), finished: Condvar::new() });
            self.jobs.push_back(Arc::clone(&job));
            offer(&job, &self.work, stage);
        }
        let oldest = self.jobs.pop_front()?;
        for job in std::iter::once(&oldest).chain(&self.jobs) {
            if matches!(*oldest.state(), State::Done(_)) {
                break;
            }
            job.run(&*self.work);
        }
        Some(timing::charge(None, || oldest.wait()))
    }
}

/// Lets an idle thread do a job before its owner gets to it.
///
/// While every thread drives a chain of its own, none looks at the offers. So they are limited in
/// number and keep nothing alive, or memory would grow with the length of the run.
fn offer<T, U>(job: &Arc<Job<T, U>>, work: &Arc<dyn Fn(T) -> U + Send + Sync>, stage: Option<Stage>)
where
    T: Send + 'static,
    U: Send + 'static,
{
    if OFFERS.load(Relaxed) >= OFFERS_PER_THREAD * rayon::current_num_threads() {
        return;
    }
    OFFERS.fetch_add(1, Relaxed);
    let (job, work) = (Arc::downgrade(job), Arc::downgrade(work));
    rayon::spawn_fifo(move || {
        OFFERS.fetch_sub(1, Relaxed);
        if let (Some(job), Some(work)) = (job.upgrade(), work.upgrade()) {
            timing::charge(stage, || job.run(&*work));
        }
    });
}

impl<I: Iterator, U> Drop for OrderedMap<I, U> {
    /// Cancels the jobs that have not started.
    fn drop(&mut self) {
        for job in &self.jobs {
            *job.state() = State::Taken;
        }
    }
}

struct Job<T, U> {
    state: Mutex<State<T, U>>,
    finished: Condvar,
}

enum State<T, U> {
    Queued(T),
    Taken,
    Done(thread::Result<U>),
}

impl<T, U> Job<T, U> {
    fn state(&self) -> MutexGuard<'_, State<T, U>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does the job, unless another thread got to it first.
    fn run(&self, work: &dyn Fn(T) -> U) {
        let mut state = self.state();
        match std::mem::replace(&mut *state, State::Taken) {
            State::Queued(input) => {
                drop(state);
                let result = catch_unwind(AssertUnwindSafe(|| work(input)));
                *self.state() = State::Done(result);
                self.finished.notify_one();
            }
            other => *state = other,
        }
    }

    fn wait(&self) -> U {
        let mut state = self.state();
        loop {
            if let State::Done(result) = std::mem::replace(&mut *state, State::Taken) {
                return result.unwrap_or_else(|panic| resume_unwind(panic));
            }
            state = self.finished.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::sync::Barrier;

    use rayon::iter::IntoParallelIterator;

    use super::*;

    fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
    }

    #[test]
    fn chains_driven_from_every_thread_finish_in_order() {
        let chain = |_| ordered_map(ordered_map(0..500, |n| n + 1), |n| n * 2).collect::<Vec<u32>>();
        let results: Vec<_> = on_threads(3, || (0..8).into_par_iter().map(chain).collect());
        assert_eq!(results, vec![(1..=500).map(|n| n * 2).collect::<Vec<u32>>(); 8]);
    }

    #[test]
    fn inputs_are_pulled_only_a_window_ahead() {
        let pulled = on_threads(3, || {
            let pulled = Cell::new(0);
            ordered_map((0..).inspect(|_| pulled.set(pulled.get() + 1)), |n: u32| n).next();
            pulled.get()
        });
        assert_eq!(pulled, 6);
    }

    #[test]
    fn a_finished_chain_is_freed_while_every_thread_is_busy() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let (started, finished) = (Barrier::new(2), Barrier::new(2));
        let holders = pool.broadcast(|_| {
            started.wait();
            let buffers = Arc::new(0);
            let lent = Arc::clone(&buffers);
            ordered_map(0..100, move |n| n + *lent).count();
            let holders = Arc::strong_count(&buffers);
            finished.wait();
            holders
        });
        assert_eq!(holders, [1, 1]);
    }

    #[test]
    #[should_panic(expected = "job 3")]
    fn a_panic_reaches_the_caller() {
        on_threads(2, || ordered_map(0..9, |n| assert!(n != 3, "job 3")).count());
    }
}
