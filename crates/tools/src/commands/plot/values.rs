//! The values of the plotting options.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use superdarn::plot::Style;

/// Help that ends with the names that an option takes.
pub fn with_choices(help: &str, choices: &[impl Display]) -> String {
    format!("{help}: {}", Vec::from_iter(choices.iter().map(ToString::to_string)).join(", "))
}

/// A number as records have it, or a stereo radar's letter.
pub fn parse_channel(text: &str) -> Result<i16, &'static str> {
    let letter = ["a", "b", "c", "d"].iter().zip(1..).find(|(letter, _)| text.eq_ignore_ascii_case(letter));
    letter.map(|(_, number)| number).or(text.parse().ok()).ok_or("expected a number, or a letter from a to d")
}

pub fn parse_limits(text: &str) -> Result<[f64; 2], String> {
    let limits = pair(text, &[',']).ok_or("expected two numbers, such as -500,500")?;
    check(|style| style.limits = Some(limits)).map(|()| limits)
}

pub fn parse_size_px(text: &str) -> Result<[u32; 2], String> {
    let size_px = pair(text, &['x', 'X', ',']).ok_or("expected a width and a height, such as 1600x900")?;
    check(|style| style.size_px = Some(size_px)).map(|()| size_px)
}

pub fn parse_latitude_deg(text: &str) -> Result<f64, String> {
    within(text.trim_start_matches('-'), 20.0..=85.0)
}

pub fn parse_step_kv(text: &str) -> Result<f64, String> {
    within(text, 1.0..=100.0)
}

pub fn parse_fps(text: &str) -> Result<f64, String> {
    within(text, 0.1..=50.0)
}

fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

fn pair<T: FromStr>(text: &str, separators: &[char]) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn check(set: impl FnOnce(&mut Style)) -> Result<(), String> {
    let mut style = Style::default();
    set(&mut style);
    style.check().map_err(|error| error.to_string())
}
