//! The names of a table's columns.

use superdarn_core::{Result, Time};

use super::rows::{self, Row};

pub struct Header {
    /// In lower case, with only their letters and digits.
    names: Vec<String>,
}

/// The columns of the time.
#[derive(Clone, Copy)]
pub enum Clock {
    /// This column and as many more as it takes.
    From(usize),
    /// The year, month, day and hour, and any minute and second.
    Calendar([usize; 4], [Option<usize>; 2]),
    /// The year, day of the year and hour, and any minute.
    DayOfYear([usize; 3], Option<usize>),
}

impl Header {
    pub fn new(names: &[&str]) -> Self {
        let plain =
            |name: &&str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").replace("imf", "");
        Self { names: names.iter().map(plain).collect() }
    }

    /// Each line above a row, the nearest first, read as if it were the row's header.
    pub fn above<'a>(row: &'a Row<'_>) -> impl Iterator<Item = Self> + 'a {
        row.heading.iter().rev().map(|line| {
            let mut names = rows::cells(line, row.separator.or(line.contains('\t').then_some('\t')));
            if row.separator.is_none() {
                names.retain(|name| !(name.is_empty() || name.starts_with(['(', '['])));
                // A date and a time of day may share a name.
                if names.len() + 1 == row.cells.len() && rows::is_date(row.cells[row.time_column()]) {
                    names.insert(row.time_column(), "");
                }
            }
            Self::new(&names)
        })
    }

    /// The first column whose name passes a test.
    pub fn find(&self, is_it: impl Fn(&str) -> bool) -> Option<usize> {
        self.names.iter().position(|name| is_it(name))
    }

    pub fn one_of(&self, spellings: &[&str]) -> Option<usize> {
        self.find(|name| spellings.contains(&name))
    }

    /// Where the row has its time, if the names line up with its cells and leave this column to a value.
    pub fn clock(&self, row: &Row<'_>, value: usize) -> Result<Option<Clock>> {
        if row.separator.is_none() && self.names.len() != row.cells.len() {
            return Ok(None);
        }
        let [year, month, day, hour, minute, second] = [
            &["year", "yr", "yyyy"][..],
            &["month", "mon", "mo"],
            &["day", "dy", "doy", "dayofyear"],
            &["hour", "hr"],
            &["minute", "minutes", "min", "mn", "mt"],
            &["second", "seconds", "sec", "sc"],
        ]
        .map(|spellings| self.one_of(spellings));
        // Any other column after the hour or the minute may be the time's next part, under an unknown name.
        let ends_time = |last: usize| {
            last + 1 == value || self.names.get(last + 1).is_none_or(|name| name.starts_with(['b', 'v']))
        };
        Ok(match (year, month, day, hour) {
            (Some(year), Some(month), Some(day), Some(hour))
                if minute.and(second).is_some() || ends_time(minute.unwrap_or(hour)) =>
            {
                Some(Clock::Calendar([year, month, day, hour], [minute, second]))
            }
            (Some(year), None, Some(day), Some(hour))
                if day.abs_diff(year) == 1 && (minute.is_some() || ends_time(hour)) =>
            {
                Some(Clock::DayOfYear([year, day, hour], minute))
            }
            _ => {
                let first = row.time_column();
                (!(first..row.time_from(first)?.1).contains(&value)).then_some(Clock::From(first))
            }
        })
    }
}

impl Clock {
    pub fn of(self, row: &Row<'_>) -> Result<Time> {
        let or_zero = |column: Option<usize>| column.map_or(Ok("0"), |column| row.cell(column));
        match self {
            Self::From(first) => Ok(row.time_from(first)?.0),
            Self::Calendar(columns, [minute, second]) => {
                let [year, month, day, hour] = columns.map(|column| row.cell(column));
                rows::time([year?, month?, day?, hour?, or_zero(minute)?, or_zero(second)?])
            }
            Self::DayOfYear(columns, minute) => {
                let [year, day, hour] = columns.map(|column| row.cell(column));
                rows::time_in_year([year?, day?, hour?, or_zero(minute)?])
            }
        }
    }
}
