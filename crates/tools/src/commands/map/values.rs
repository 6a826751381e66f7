//! The values of mapping's options.

use superdarn::mapping::{BoundaryOptions, Doping, ImfSource, Model, ModelVectors};
use superdarn::records::Imf;
use superdarn::{Hemisphere, MapOptions};

use crate::commands::grid::named;

/// A latitude, or none for the model's. clap would take a bare `Option` for an option that may be left out.
#[derive(Clone)]
pub struct Fallback(pub Option<f32>);

pub fn parse_hemisphere(text: &str) -> Result<Hemisphere, String> {
    named(text, &[("north", Hemisphere::North), ("south", Hemisphere::South)])
}

pub fn parse_model(text: &str) -> Result<Model, String> {
    use Model::{Cs10, Psr10, Rg96, Ts18, Ts18Kp, TwoCell};
    named(
        text,
        &[
            ("ts18", Ts18),
            ("ts18-kp", Ts18Kp),
            ("cs10", Cs10),
            ("psr10", Psr10),
            ("rg96", Rg96),
            ("two-cell", TwoCell),
        ],
    )
}

pub fn parse_vectors(text: &str) -> Result<ModelVectors, String> {
    use ModelVectors::{AllCells, AtData, Residuals, Sparse};
    named(text, &[("sparse", Sparse), ("all-cells", AllCells), ("at-data", AtData), ("residuals", Residuals)])
}

pub fn parse_doping(text: &str) -> Result<Doping, String> {
    named(text, &DOPING_LEVELS)
}

pub const DOPING_LEVELS: [(&str, Doping); 4] = [
    ("low", Doping::Low),
    ("medium", Doping::Medium),
    ("heavy", Doping::Heavy),
    ("extreme", Doping::Extreme),
];

pub fn parse_floor(text: &str) -> Result<u8, String> {
    let (lowest, highest) = BoundaryOptions::FLOORS_DEG.into_inner();
    let floor_deg = text.parse().ok().filter(|deg| BoundaryOptions::FLOORS_DEG.contains(deg));
    floor_deg.ok_or_else(|| format!("expected whole degrees from {lowest} to {highest}"))
}

pub fn parse_fallback(text: &str) -> Result<Fallback, &'static str> {
    (!text.eq_ignore_ascii_case("model")).then(|| parse_latitude(text)).transpose().map(Fallback)
}

pub fn parse_kp(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|kp| (0.0..=9.0).contains(kp)).ok_or("expected a Kp from 0 to 9")
}

pub fn parse_latitude(text: &str) -> Result<f32, &'static str> {
    let latitude_deg = text.parse().ok().filter(|deg| (1.0..90.0).contains(deg));
    latitude_deg.ok_or("expected a latitude from 1 to below 90, in either hemisphere")
}

pub fn parse_finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value: &f32| value.is_finite()).ok_or("expected a number")
}

pub fn parse_order(text: &str) -> Result<i16, String> {
    let order = text.parse().ok().filter(|order| (1..=MapOptions::MAX_ORDER).contains(order));
    order.ok_or_else(|| format!("expected an order from 1 to {}", MapOptions::MAX_ORDER))
}

/// The solar wind with this Bx, By, Bz, Vx and Kp. If any is given, the rest are zero.
pub fn constant_imf(values: [Option<f32>; 5]) -> ImfSource {
    if values == [None; 5] {
        return ImfSource::None;
    }
    let [bx_nt, by_nt, bz_nt, vx_km_s, kp] = values.map(|value| value.map_or(0.0, f64::from));
    let mut imf = Imf::new(bx_nt, by_nt, bz_nt);
    (imf.vx_km_s, imf.kp) = (vx_km_s, kp);
    ImfSource::Fixed(imf)
}
