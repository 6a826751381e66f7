//! The built-in font.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

pub const DATA: &[u8] = include_bytes!("../../data/Arimo.ttf");
/// The height of capitals and digits, in ems.
pub const CAP_HEIGHT: f64 = 0.69;
/// How far descenders go below the baseline, in ems.
pub const DESCENT: f64 = 0.21;

pub static FACE: LazyLock<Face<'static>> = LazyLock::new(|| Face::parse(DATA, 0).expect("the font is sound"));

/// A character's glyph, or the empty box.
pub fn glyph(character: char) -> GlyphId {
    FACE.glyph_index(character).unwrap_or_default()
}

/// The width of a glyph, in ems.
pub fn advance(glyph: GlyphId) -> f64 {
    f64::from(FACE.glyph_hor_advance(glyph).unwrap_or(0)) / f64::from(FACE.units_per_em())
}

/// The width of a character, in ems. Layouts ask for the same few very often.
pub fn width(character: char) -> f64 {
    static LATIN: LazyLock<[f64; 256]> =
        LazyLock::new(|| std::array::from_fn(|code| advance(glyph((code as u8).into()))));
    LATIN.get(character as usize).copied().unwrap_or_else(|| advance(glyph(character)))
}
