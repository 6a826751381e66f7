//! Colour maps.

use crate::names::named;

/// Red, green and blue.
pub(crate) type Rgb = [u8; 3];

named! {
    /// A way to colour values from low to high.
    pub enum ColourMap {
        /// Dark red, pink, dark blue: the usual one for velocity, with blue towards the radar.
        Velocity = "velocity",
        /// Indigo, teal, gold: the usual one for spectral width.
        Width = "width",
        /// Matplotlib's `plasma`.
        Plasma = "plasma",
        /// The same from yellow to blue.
        PlasmaReversed = "plasma-reversed" | "plasma_r",
        /// Matplotlib's `inferno`.
        Inferno = "inferno",
        /// Matplotlib's `viridis`.
        Viridis = "viridis",
        /// Matplotlib's `cividis`.
        Cividis = "cividis",
        /// Google's rainbow.
        Turbo = "turbo",
        /// ColorBrewer's red, white and blue.
        RedBlue = "red-blue" | "rdbu",
        /// White to dark green.
        Greens = "greens",
        /// White to black.
        Greys = "greys" | "grays",
    }
}

const VELOCITY: [u32; 5] = [0x8b0000, 0xff0000, 0xffc0cb, 0x0000ff, 0x00008b];
const WIDTH: [u32; 10] =
    [0x4b0082, 0x191970, 0x000080, 0x0000cd, 0x008080, 0x3cb371, 0x32cd32, 0x9acd32, 0xffff00, 0xffd700];

impl ColourMap {
    /// The red, green and blue at this fraction of the way from low to high. Beyond the ends it is the end's.
    pub fn colour(self, fraction: f64) -> [u8; 3] {
        let fraction = if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) };
        let gradient = match self {
            Self::Velocity => return blend(&VELOCITY, fraction),
            Self::Width => return blend(&WIDTH, fraction),
            Self::PlasmaReversed => return Self::Plasma.colour(1.0 - fraction),
            Self::Plasma => colorous::PLASMA,
            Self::Inferno => colorous::INFERNO,
            Self::Viridis => colorous::VIRIDIS,
            Self::Cividis => colorous::CIVIDIS,
            Self::Turbo => colorous::TURBO,
            Self::RedBlue => colorous::RED_BLUE,
            Self::Greens => colorous::GREENS,
            Self::Greys => colorous::GREYS,
        };
        gradient.eval_continuous(fraction).into_array()
    }
}

/// The colour between evenly spaced stops.
fn blend(stops: &[u32], fraction: f64) -> Rgb {
    let place = fraction * (stops.len() - 1) as f64;
    let below = (place as usize).min(stops.len() - 2);
    [16, 8, 0].map(|shift| {
        let [low, high] = [below, below + 1].map(|stop| f64::from(stops[stop] >> shift & 0xff));
        (low + (high - low) * (place - below as f64)).round() as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn velocity_is_dark_red_away_pink_at_rest_and_dark_blue_towards() {
        let colours = [-1.0, 0.5, 1.0].map(|fraction| ColourMap::Velocity.colour(fraction));
        assert_eq!(colours, [[139, 0, 0], [255, 192, 203], [0, 0, 139]]);
    }

    #[test]
    fn a_wrong_name_is_answered_with_the_right_ones() {
        assert_eq!("Plasma_r".parse::<ColourMap>().unwrap(), ColourMap::PlasmaReversed);
        assert!("jet".parse::<ColourMap>().unwrap_err().to_string().contains("plasma-reversed, inferno"));
    }
}
