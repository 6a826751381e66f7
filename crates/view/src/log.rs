//! The messages that the page shows, with repeats folded together.

use std::collections::VecDeque;

use serde::Serialize;
use superdarn_core::Time;

const MAX_MESSAGES: usize = 50;

/// The latest messages, newest first.
#[derive(Default, Serialize)]
pub struct Log(VecDeque<Message>);

#[derive(Serialize)]
struct Message {
    /// What it is about, and its text without figures.
    #[serde(skip)]
    likeness: (String, String),
    time: f64,
    text: String,
    count: u64,
}

impl Log {
    /// Adds a message. Returns the number of times that it has come from this origin, whatever its figures.
    pub fn note(&mut self, origin: &str, text: &str) -> u64 {
        let likeness = (origin.into(), text.replace(|letter: char| letter.is_ascii_digit(), ""));
        let earlier = self.0.iter().position(|message| message.likeness == likeness);
        let count = earlier.and_then(|at| self.0.remove(at)).map_or(0, |message| message.count) + 1;
        self.0.push_front(Message { likeness, time: Time::now().unix_s(), text: text.into(), count });
        self.0.truncate(MAX_MESSAGES);
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_that_differ_only_in_figures_are_counted_together() {
        let mut log = Log::default();
        assert_eq!(
            ["message 9: bad", "closed", "message 10: bad"].map(|text| log.note("feed", text)),
            [1, 1, 2]
        );
        assert_eq!(log.note("another feed", "closed"), 1);
        (0..100).for_each(|length| _ = log.note("feed", &"x".repeat(length)));
        assert_eq!(log.0.len(), MAX_MESSAGES);
    }
}
