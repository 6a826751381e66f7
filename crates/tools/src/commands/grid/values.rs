//! The values of the gridding options.

use superdarn::{Channel, Coordinates, GridOptions, HeightModel, Interpolation, MedianFilter, Scatter};

/// The value that `text` names, in any letter case.
pub fn named<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|(name, _)| text.eq_ignore_ascii_case(name)).map(|&(_, value)| value).ok_or_else(
        || {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            format!("expected {} or {}", names[..names.len() - 1].join(", "), names[names.len() - 1])
        },
    )
}

pub fn parse_scan_s(text: &str) -> Result<u32, &'static str> {
    if text == "0" { Ok(0) } else { parse_interval_s(text) }
}

pub fn parse_interval_s(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|seconds| (1..=86_400).contains(seconds)).ok_or("expected 1 to 86400 seconds")
}

pub fn parse_limit(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|limit: &f64| !limit.is_nan()).ok_or("expected a number")
}

pub fn parse_channel(text: &str) -> Result<Channel, String> {
    named(text, &[("a", Channel::A), ("b", Channel::B)])
}

pub fn parse_channel_label(text: &str) -> Result<i16, String> {
    named(text, &[("a", 1), ("b", 2), ("c", 3), ("d", 4)])
}

pub fn parse_scatter(text: &str) -> Result<Scatter, String> {
    named(
        text,
        &[("ionospheric", Scatter::Ionospheric), ("ground", Scatter::Ground), ("both", Scatter::Both)],
    )
}

pub fn parse_median_filter(text: &str) -> Result<MedianFilter, String> {
    named(
        text,
        &[("normal", MedianFilter::Normal), ("strict", MedianFilter::Strict), ("off", MedianFilter::Off)],
    )
}

pub fn parse_coordinates(text: &str) -> Result<Coordinates, String> {
    named(text, &[("aacgm", Coordinates::Aacgm), ("eccentric-dipole", Coordinates::EccentricDipole)])
}

pub fn parse_resolution_deg(text: &str) -> Result<f64, String> {
    let mut options = GridOptions::default();
    options.resolution_deg = parse_limit(text)?;
    options.check().map(|()| options.resolution_deg).map_err(|error| error.to_string())
}

pub fn parse_interpolation(text: &str) -> Result<Interpolation, String> {
    named(text, &[("nearest", Interpolation::Nearest), ("bilinear", Interpolation::Bilinear)])
}

/// `standard`, `chisham`, a height such as `400km`, or an elevation such as `15deg`.
pub fn parse_height_model(text: &str) -> Result<HeightModel, String> {
    let text = text.to_ascii_lowercase();
    let number = |unit| text.strip_suffix(unit)?.trim().parse().ok();
    let model = match (number("km"), number("deg")) {
        (Some(height_km), _) => HeightModel::Standard { height_km },
        (_, Some(elevation_deg)) => HeightModel::Elevation { elevation_deg },
        _ => named(&text, &[("standard", HeightModel::default()), ("chisham", HeightModel::Chisham)])
            .map_err(
                |_| "expected standard, chisham, a height such as 400km, or an elevation such as 15deg",
            )?,
    };
    model.check().map(|()| model).map_err(|error| error.to_string())
}
