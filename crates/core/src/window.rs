//! Spans of time that may be given by the clock alone, and take their dates from the data.

use crate::Time;

/// A date, a time of day, both or neither.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// The midnight that starts the day.
    pub day: Option<Time>,
    /// The time since midnight.
    pub clock_s: Option<f64>,
}

impl From<Time> for Moment {
    fn from(time: Time) -> Self {
        Self { day: Some(time.midnight()), clock_s: Some(time - time.midnight()) }
    }
}

/// The span of time to process, as RST's `-sd`, `-st`, `-ed`, `-et` and `-ex` give it. The default is all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Window {
    /// What this lacks is taken from the first record.
    pub from: Moment,
    /// A missing day is taken from the data. As in RST, a day with no time of day sets no end.
    pub to: Moment,
    /// The length, which overrides `to`.
    pub length_s: Option<f64>,
}

impl Window {
    /// The start, if one is set, for data that begin at `first`.
    pub fn start(&self, first: Time) -> Option<Time> {
        let Moment { day, clock_s } = self.from;
        (self.from != Moment::default()).then(|| {
            day.unwrap_or(first.midnight()) + clock_s.unwrap_or(first.whole_second() - first.midnight())
        })
    }

    /// The end, if one is set, of a window that opens at `start`. A missing day is that of `data`.
    pub fn end(&self, start: Time, data: Time) -> Option<Time> {
        let by_clock = self.to.clock_s.map(|clock_s| self.to.day.unwrap_or(data.midnight()) + clock_s);
        self.length_s.map(|length_s| start + length_s).or(by_clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Timestamp;

    #[test]
    fn the_data_supply_what_is_left_out() {
        let at = |day, hour| Timestamp::new(2018, 4, day, hour, 0, 0).time();
        let mut window = Window::default();
        assert_eq!((window.start(at(11, 2)), window.end(at(11, 2), at(11, 2))), (None, None));
        (window.from.day, window.to.clock_s) = (Some(at(12, 0)), Some(5.0 * 3600.0));
        assert_eq!(window.start(at(11, 2)), Some(at(12, 2)));
        assert_eq!(window.end(at(12, 2), at(12, 2)), Some(at(12, 5)));
        window.length_s = Some(3600.0);
        assert_eq!(window.end(at(12, 2), at(12, 2)), Some(at(12, 3)));
    }
}
