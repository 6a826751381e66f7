//! The record that is nearest to a time, whatever order the records come in.

use superdarn_core::{Moment, Time};

use super::times::{TOLERANCE_S, miss_s};

/// Keeps the best record so far. Of those that are equally near, that is the earliest.
pub struct Nearest<T> {
    moment: Moment,
    best: Option<((f64, Time), T)>,
}

impl<T> Nearest<T> {
    pub fn new(moment: Moment) -> Self {
        Self { moment, best: None }
    }

    pub fn offer(&mut self, span: [Time; 2], record: T) {
        let rank = (miss_s(self.moment, span), span[0]);
        if rank.0 <= TOLERANCE_S && self.best.as_ref().is_none_or(|(best, _)| rank < *best) {
            self.best = Some((rank, record));
        }
    }

    pub fn take(self) -> Option<T> {
        self.best.map(|(_, record)| record)
    }
}
