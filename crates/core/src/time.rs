//! Universal time, without leap seconds.

use std::fmt;
use std::ops::{Add, Sub};

use chrono::{DateTime, Datelike, NaiveDate, Timelike, Utc};

/// An instant, as seconds since 1970 in an `f64`. RST keeps time so, and its rounding shows in grids.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Time(f64);

/// A date and time of day, as records store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Timestamp {
    pub year: i16,
    pub month: i16,
    pub day: i16,
    pub hour: i16,
    pub minute: i16,
    pub second: i16,
    pub microsecond: i32,
}

impl Time {
    /// The instant this many seconds after the start of 1970.
    pub const fn from_unix_s(seconds: f64) -> Self {
        Self(seconds)
    }

    /// The present.
    pub fn now() -> Self {
        Self(Utc::now().timestamp() as f64)
    }

    /// Seconds since the start of 1970.
    pub const fn unix_s(self) -> f64 {
        self.0
    }

    /// The start of this second.
    #[must_use]
    pub fn whole_second(self) -> Self {
        Self(self.0.floor())
    }

    /// The start of this day.
    #[must_use]
    pub fn midnight(self) -> Self {
        Self((self.0 / 86_400.0).floor() * 86_400.0)
    }

    /// Halfway to `other`.
    #[must_use]
    pub fn midpoint(self, other: Self) -> Self {
        Self((self.0 + other.0) / 2.0)
    }

    /// The date and time of day.
    pub fn timestamp(self) -> Timestamp {
        let civil = self.civil();
        Timestamp {
            year: civil.year() as i16,
            month: civil.month() as i16,
            day: civil.day() as i16,
            hour: civil.hour() as i16,
            minute: civil.minute() as i16,
            second: civil.second() as i16,
            microsecond: (((self.0 - self.0.floor()) * 1e6).round() as i32).min(999_999),
        }
    }

    /// The day of the year, from 1.
    pub fn day_of_year(self) -> u32 {
        self.civil().ordinal()
    }

    /// The year with the part of it that has passed, to the whole second.
    pub fn decimal_year(self) -> f64 {
        let civil = self.civil();
        let hours =
            f64::from(civil.hour()) + (f64::from(civil.minute()) + f64::from(civil.second()) / 60.0) / 60.0;
        let days_in_year = if civil.date_naive().leap_year() { 366.0 } else { 365.0 };
        f64::from(civil.year()) + (f64::from(civil.ordinal0()) + hours / 24.0) / days_in_year
    }

    /// The time as C's `asctime` spells it, which is how records say when they were made.
    #[doc(hidden)]
    pub fn to_asctime(self) -> String {
        self.civil().format("%a %b %e %T %Y").to_string()
    }

    fn civil(self) -> DateTime<Utc> {
        DateTime::from_timestamp(self.0.floor() as i64, 0).unwrap_or_default()
    }
}

impl Timestamp {
    /// A time on the whole second.
    pub const fn new(year: i16, month: i16, day: i16, hour: i16, minute: i16, second: i16) -> Self {
        Self { year, month, day, hour, minute, second, microsecond: 0 }
    }

    /// Whether this is a real date. Radars do write hour 24 and second 60, which roll over.
    pub fn is_valid(self) -> bool {
        let clock = (0..=24).contains(&self.hour)
            && (0..=60).contains(&self.minute)
            && (0..=60).contains(&self.second);
        clock && (1..=9999).contains(&self.year) && self.date().is_some()
    }

    /// The instant. A date that does not exist counts as the first of 1970.
    pub fn time(self) -> Time {
        let midnight = self.date().unwrap_or_default().and_time(chrono::NaiveTime::MIN).and_utc().timestamp();
        let minute = midnight + i64::from(self.hour) * 3600 + i64::from(self.minute) * 60;
        Time(minute as f64) + (f64::from(self.second) + f64::from(self.microsecond) / 1e6)
    }

    fn date(self) -> Option<NaiveDate> {
        NaiveDate::from_ymd_opt(self.year.into(), self.month.try_into().ok()?, self.day.try_into().ok()?)
    }
}

impl Add<f64> for Time {
    type Output = Self;

    fn add(self, seconds: f64) -> Self {
        Self(self.0 + seconds)
    }
}

impl Sub for Time {
    type Output = f64;

    fn sub(self, earlier: Self) -> f64 {
        self.0 - earlier.0
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { year, month, day, hour, minute, second, .. } = self;
        write!(f, "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.timestamp().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn second_sixty_rolls_over_and_february_thirtieth_does_not_exist() {
        assert_eq!(Timestamp::new(2016, 12, 31, 23, 59, 60).time().to_string(), "2017-01-01 00:00:00");
        assert!(!Timestamp::new(2016, 2, 30, 0, 0, 0).is_valid());
        assert!(!Timestamp::default().is_valid());
    }

    #[test]
    fn a_leap_year_is_half_over_at_the_start_of_july_second() {
        assert_eq!(Timestamp::new(2020, 7, 2, 0, 0, 0).time().decimal_year(), 2020.5);
    }
}
