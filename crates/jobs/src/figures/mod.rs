//! The jobs that give a figure, and the settings that they share.

mod animation;
mod beam;
mod field_of_view;
mod gate;
mod globe;
mod polar;
mod sounding;
mod time_series;

pub use animation::{Animated, MovingFigure, Series};
pub use beam::{BeamView, RangeTimeFigure, SummaryFigure};
pub use field_of_view::{FieldOfViewFigure, GateValues};
pub use gate::{AcfFigure, IqFigure, SpectrumFigure};
pub use globe::{Globe, Marks, Night};
pub use polar::{FanFigure, GridFigure, MapFigure};
pub use sounding::SoundingFigure;
use superdarn_core::records::{Fitacf, Kind};
use superdarn_core::{ErrorKind, Result};
use superdarn_plot::{ColourMap, Style, as_fitacf};
pub use time_series::TimeSeriesFigure;

use crate::session::Records;
use crate::settings::settings;
use crate::{Operands, STANDARD, Session, Size};

const OPERANDS: Operands = Operands::many(
    "The files to plot, which may be compressed, or - for standard input",
    "The figure to write: a name that ends in .png, .svg or .pdf",
);

settings! {
    /// How a figure looks.
    pub struct Look {
        /// The ends of the scale, such as -500,500
        limits: Option<[f64; 2]> = shown_as("LOW,HIGH");
        /// The colours
        colour_map: Option<ColourMap> = aliases(["color-map", "colormap", "cmap"]);
        /// The size in pixels, of which 180 make an inch on paper
        size: Option<Size> = shown_as("WIDTHxHEIGHT");
        /// The heading
        title: Option<String>;
    }
}

impl Look {
    /// The style.
    pub fn style(&self) -> Style {
        let mut style = Style::default();
        style.limits = self.limits;
        style.colour_map = self.colour_map;
        style.size_px = self.size.map(|size| size.0);
        style.title = self.title.clone();
        style
    }
}

/// The records of fitacf files, and those of snd files as fitacf.
fn fits(session: &Session) -> impl Iterator<Item = Result<Fitacf>> {
    session.inputs().iter().flat_map(|input| -> Records<'_, Fitacf> {
        let mut fits = session.records_of(vec![input.clone()]).peekable();
        let refusal = fits.peek().and_then(|first| first.as_ref().err()).map(|error| error.kind());
        match refusal {
            Some(ErrorKind::WrongKind { found: Kind::Snd, .. }) if input.as_os_str() != STANDARD => {
                Box::new(session.records_of(vec![input.clone()]).map(|snd| snd.map(as_fitacf)))
            }
            _ => Box::new(fits),
        }
    })
}

/// Makes a struct that has a `look` and `options` a job that draws with this function of `plot`. It may be given
/// a function that reads the records, and then one that reads what else the options need.
macro_rules! figure {
    ($type:ty, $name:literal, $draw:path) => {
        figure!($type, $name, $draw, $crate::Session::records);
    };
    ($type:ty, $name:literal, $draw:path, $records:path) => {
        figure!($type, $name, $draw, $records, |figure: &Self| Ok(figure.options()));
    };
    ($type:ty, $name:literal, $draw:path, $records:path, $options:expr) => {
        impl $crate::Job for $type {
            const NAME: &'static str = $name;
            const OPERANDS: $crate::Operands = super::OPERANDS;

            fn check(&self) -> superdarn_core::Result<()> {
                self.look.style().check()
            }
        }

        impl $crate::FigureJob for $type {
            fn draw(&self, session: &$crate::Session) -> superdarn_core::Result<superdarn_plot::Figure> {
                let options: superdarn_core::Result<_> = $options(self);
                $draw($records(session), &options?, session.context()).map_err(|error| session.blame(error))
            }
        }
    };
}

use figure;
