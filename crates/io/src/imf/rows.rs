//! Rows that hold a time and some numbers, among titles and headers.

use superdarn_core::{Error, Result, Time, Timestamp};

use crate::text;

/// The most lines above a row that are searched for its header. OMNIWeb lists up to 57 parameters.
const MAX_HEADING_LINES: usize = 200;
/// The longest line. OMNI's have 327 characters.
const MAX_LINE_BYTES: usize = 1 << 16;
/// What people and programs write for a missing value.
const BLANKS: [&str; 7] = ["", "nan", "na", "n/a", "null", "none", "-"];

pub struct Row<'a> {
    pub line: u64,
    /// Without any empty ones at the end.
    pub cells: Vec<&'a str>,
    /// What separates them, unless spaces or tabs do.
    pub separator: Option<char>,
    /// The lines since the row before.
    pub heading: Vec<&'a str>,
}

/// The rows among numbered lines.
#[derive(Clone)]
pub struct Rows<I> {
    lines: I,
    first_len: Option<usize>,
    has_double_tabs: bool,
}

impl<I> Rows<I> {
    pub fn new(lines: I) -> Self {
        Self { lines, first_len: None, has_double_tabs: false }
    }
}

impl<'a, I: Iterator<Item = (u64, &'a str)>> Iterator for Rows<I> {
    type Item = Result<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut heading = Vec::new();
        for (line, text) in &mut self.lines {
            let refuse = |problem| Some(Err(Error::malformed(problem).at_line(line)));
            if text.len() > MAX_LINE_BYTES {
                return refuse("the line is over the limit of 64 KiB");
            }
            let separator = separator(text);
            let cells = cells(text, separator);
            if !is_row(&cells) {
                heading.drain(..heading.len().saturating_sub(MAX_HEADING_LINES));
                heading.push(text);
                continue;
            }
            // Two tabs may be an empty cell or only alignment, so the other rows have to tell.
            self.has_double_tabs |= text.contains("\t\t");
            if *self.first_len.get_or_insert(cells.len()) != cells.len() && self.has_double_tabs {
                return refuse("a cell between tabs is empty, here or above; write nan in it");
            }
            return Some(Ok(Row { line, cells, separator, heading }));
        }
        None
    }
}

/// A comma that first comes after several numbers is a decimal comma.
fn separator(line: &str) -> Option<char> {
    let is_one_cell =
        |start: &str| !start.split_whitespace().skip(1).any(|word| is_figure(word) && !word.contains(':'));
    let comma = line.split_once(',').filter(|(start, _)| is_one_cell(start) && !line.contains('\t'));
    [';', '|'].into_iter().find(|&mark| line.contains(mark)).or(comma.map(|_| ','))
}

pub fn cells(line: &str, separator: Option<char>) -> Vec<&str> {
    fn bare(cell: &str) -> &str {
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | ','))
    }
    let Some(separator) = separator else {
        return line.split_whitespace().map(bare).filter(|cell| !cell.is_empty()).collect();
    };
    let mut is_quoted = false;
    let ends_cell = |c: char| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    };
    let mut cells: Vec<_> = line.split(ends_cell).map(bare).collect();
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}

fn is_row(cells: &[&str]) -> bool {
    let Some(first) = cells.first() else { return false };
    let figures = cells.iter().filter(|cell| is_figure(cell)).count();
    let words = cells.iter().filter(|cell| is_word(cell)).count();
    let starts_with_year = first.bytes().take_while(u8::is_ascii_digit).count() == 4;
    // OMNIWeb heads its columns with their numbers.
    let is_header = ["YYYY", "YEAR"].contains(first);
    (starts_with_year && (figures > 2 || words == 0)) || (figures > words.max(2) && !is_header)
}

/// Whether a cell starts as a number or a time does.
pub fn is_figure(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+', '.', '\u{2212}']).starts_with(|c: char| c.is_ascii_digit())
}

fn is_word(cell: &str) -> bool {
    !is_figure(cell) && !is_blank(cell)
}

fn is_blank(cell: &str) -> bool {
    BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

impl<'a> Row<'a> {
    pub fn cell(&self, column: usize) -> Result<&'a str> {
        let (wanted, found) = (column + 1, self.cells.len());
        let short = || Error::malformed(format!("expected at least {wanted} columns, found {found}"));
        self.cells.get(column).copied().ok_or_else(short)
    }

    /// The number in a cell, which is NaN if the cell is blank.
    pub fn value(&self, column: usize) -> Result<f32> {
        let cell = self.cell(column)?;
        if is_blank(cell) { Ok(f32::NAN) } else { text::number(cell, "a number") }
    }

    /// The number of cells from `column` up to the first with words in it.
    pub fn values_from(&self, column: usize) -> usize {
        self.cells.iter().skip(column).take_while(|cell| !is_word(cell)).count()
    }

    /// The column of the first date, or else of the first number.
    pub fn time_column(&self) -> usize {
        let first = |is_it: fn(&str) -> bool| self.cells.iter().position(|cell| is_it(cell));
        first(is_date).or_else(|| first(is_figure)).unwrap_or(0)
    }

    /// The time that starts in `column`, as six numbers or as a date and a time of day, and the
    /// column after it.
    pub fn time_from(&self, mut column: usize) -> Result<(Time, usize)> {
        let first = self.cell(column)?;
        let start = first.split(['-', '/', ' ']).next().unwrap_or(first);
        if !whole(start, "").is_ok_and(|year| (1900..=9999).contains(&year)) {
            return Err(text::unexpected(first, "a year, or a date such as 2018-04-11"));
        }
        let (mut parts, mut has_clock) = (Vec::new(), false);
        while parts.len() < 6 && !has_clock {
            let mut cell = self.cell(column)?;
            (column, has_clock) = (column + 1, cell.contains(':'));
            if has_clock {
                let zone;
                (cell, zone) = match self.cells.get(column).filter(|next| is_zone(next)) {
                    Some(next) => {
                        column += 1;
                        (cell, *next)
                    }
                    None => split_zone(cell),
                };
                if zone.contains(|c| matches!(c, '1'..='9')) {
                    return Err(Error::malformed(format!("expected times in UT, found the offset {zone}")));
                }
            }
            let is_joined = has_clock || is_date(cell);
            let splits =
                |c: char| c.is_whitespace() || (is_joined && matches!(c, '-' | '/' | ':' | 'T' | 'Z'));
            parts.extend(cell.split(splits).filter(|part| !part.is_empty() || cell.is_empty()));
        }
        match parts[..] {
            [year, month, day, hour, minute] => time([year, month, day, hour, minute, "0"]),
            [year, month, day, hour, minute, second] => time([year, month, day, hour, minute, second]),
            _ => Err(text::unexpected(&parts.join(" "), "a year, month, day, hour, minute and second")),
        }
        .map(|time| (time, column))
    }
}

pub fn is_date(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit()) && cell.matches(['-', '/']).count() >= 2
}

/// Whether a cell is an offset from UT, such as `+0200` or `-05:00`.
fn is_zone(cell: &str) -> bool {
    let digits = cell.strip_prefix(['+', '-']).unwrap_or_default().replace(':', "");
    digits.len() == 4 && digits.parse::<u16>().is_ok_and(|offset| offset <= 1400)
}

/// Parts a time of day from the offset that follows it.
fn split_zone(cell: &str) -> (&str, &str) {
    cell.split_at(cell.rfind(['+', '-']).filter(|&sign| cell[..sign].contains(':')).unwrap_or(cell.len()))
}

/// A whole number, which a spreadsheet may have written as `2018.0`.
pub fn whole(cell: &str, what: &str) -> Result<i16> {
    let value: f64 = text::number(cell, what)?;
    if f64::from(value as i16) == value { Ok(value as i16) } else { Err(text::unexpected(cell, what)) }
}

pub fn time([year, month, day, hour, minute, second]: [&str; 6]) -> Result<Time> {
    let (year, month, day) = (whole(year, "a year")?, whole(month, "a month")?, whole(day, "a day")?);
    let minute = Timestamp::new(year, month, day, whole(hour, "an hour")?, whole(minute, "a minute")?, 0);
    if !minute.is_valid() || year < 1900 {
        return Err(Error::malformed(format!("{minute} is not a date")));
    }
    match text::number::<f32>(second, "a second")? {
        seconds @ 0.0..=60.0 => Ok(minute.time() + f64::from(seconds)),
        _ => Err(text::unexpected(second, "a second from 0 to 60")),
    }
}

pub fn time_in_year([year, day, hour, minute]: [&str; 4]) -> Result<Time> {
    let time = time([year, "1", "1", hour, minute, "0"])?;
    let days = whole(day, "a day of the year")?;
    let midnight = time.midnight() + 86_400.0 * (f64::from(days) - 1.0);
    if midnight.timestamp().year != time.timestamp().year {
        return Err(text::unexpected(day, "a day of the year"));
    }
    Ok(midnight + (time - time.midnight()))
}
