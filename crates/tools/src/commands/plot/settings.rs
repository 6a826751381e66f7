//! The options of each kind of figure.

use superdarn::Moment;
use superdarn::plot::{
    AcfPlot, ColourMap, Coordinates, FanPlot, GridPlot, Ground, MapPlot, Parameter, RangeAxis, RangeTimePlot,
    SpectrumPlot, Style, SummaryPlot,
};

use super::values::{
    parse_channel, parse_latitude_deg, parse_limits, parse_size_px, parse_step_kv, with_choices,
};
use crate::commands::analysis::spectrum;
use crate::times::{Span, parse_moment};

#[derive(clap::Args)]
pub struct RangeTime {
    #[command(flatten)]
    quantity: Quantity,
    #[command(flatten)]
    summary: Summary,
}

#[derive(clap::Args)]
pub struct Summary {
    /// The beam [default: the one with the most echoes]
    #[arg(long, value_name = "N")]
    beam: Option<i16>,
    /// The channel: its number in the records, or a stereo radar's a or b [default: the lowest]
    #[arg(long, value_parser = parse_channel)]
    channel: Option<i16>,
    #[command(flatten)]
    span: Span,
    #[arg(long, default_value_t, help = with_choices("What the vertical axis measures", RangeAxis::ALL))]
    axis: RangeAxis,
    /// The values at the bottom and the top of that axis [default: all gates]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = parse_limits)]
    axis_limits: Option<[f64; 2]>,
    /// What to do with ground scatter: grey, colour or hide [default: grey for velocity, or else colour]
    #[arg(long, value_name = "HOW")]
    ground: Option<Ground>,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Args)]
pub struct Fan {
    #[command(flatten)]
    quantity: Quantity,
    /// A time during the scan: 10:05 or 2013-10-02T10:05 (UT) [default: the first whole scan]
    #[arg(long, value_parser = parse_moment)]
    time: Option<Moment>,
    /// The channel: its number in the records, or a or b [default: the one that sweeps the most beams]
    #[arg(long, value_parser = parse_channel)]
    channel: Option<i16>,
    #[arg(long, value_name = "NAME", default_value_t, help = with_choices("The coordinates", Coordinates::ALL))]
    coordinates: Coordinates,
    /// What to do with ground scatter: grey, colour or hide [default: colour]
    #[arg(long, value_name = "HOW")]
    ground: Option<Ground>,
    #[command(flatten)]
    globe: Globe,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Args)]
pub struct Grid {
    /// A time during the record: 10:05 or 2013-10-02T10:05 (UT) [default: the first with vectors]
    #[arg(long, value_parser = parse_moment)]
    time: Option<Moment>,
    #[command(flatten)]
    globe: Globe,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Args)]
pub struct Map {
    /// Colour between the contours: red for negative, and blue for positive
    #[arg(long)]
    filled: bool,
    /// The potential between contours [default: 5]
    #[arg(long, value_name = "KV", value_parser = parse_step_kv)]
    contour_step: Option<f64>,
    #[command(flatten)]
    grid: Grid,
}

#[derive(clap::Args)]
pub struct Acf {
    /// The time of the record: 10:05:30 or 2013-10-02T10:05:30 (UT) [default: an early, clear echo's]
    #[arg(long, value_parser = parse_moment)]
    time: Option<Moment>,
    /// The beam [default: any]
    #[arg(long, value_name = "N")]
    beam: Option<i16>,
    /// The channel: its number in the records, or a stereo radar's a or b [default: any]
    #[arg(long, value_parser = parse_channel)]
    channel: Option<i16>,
    /// The gate [default: the one with the clearest echo]
    #[arg(long, value_name = "N")]
    gate: Option<i16>,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Args)]
pub struct Spectrum {
    /// The time of the record: 10:05:30 or 2013-10-02T10:05:30 (UT) [default: an early, clear echo's]
    #[arg(long, value_parser = parse_moment)]
    time: Option<Moment>,
    #[command(flatten)]
    spectra: spectrum::Settings,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Args)]
struct Quantity {
    #[arg(short, long, value_name = "NAME", default_value_t)]
    #[arg(help = with_choices("What the colours show, by this or its DMAP name", Parameter::ALL))]
    parameter: Parameter,
}

#[derive(clap::Args)]
struct Globe {
    /// Show the whole cap down to this latitude [default: what holds the data]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = parse_latitude_deg)]
    min_latitude: Option<f64>,
    /// Leave the coastlines out
    #[arg(long)]
    no_coastlines: bool,
}

#[derive(clap::Args)]
struct Look {
    /// The ends of the scale, such as -500,500
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = parse_limits)]
    limits: Option<[f64; 2]>,
    #[arg(long, value_name = "NAME", aliases = ["color-map", "colormap", "cmap"])]
    #[arg(help = with_choices("The colours", ColourMap::ALL))]
    colour_map: Option<ColourMap>,
    /// The size in pixels, of which 180 make an inch on paper
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size_px)]
    size: Option<[u32; 2]>,
    /// The heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

impl Look {
    fn style(&self) -> Style {
        let mut style = Style::default();
        (style.limits, style.colour_map, style.size_px) = (self.limits, self.colour_map, self.size);
        style.title.clone_from(&self.title);
        style
    }
}

impl RangeTime {
    pub fn options(&self) -> RangeTimePlot {
        let (mut plot, Summary { beam, channel, span, axis, axis_limits, ground, look }) =
            (RangeTimePlot::default(), &self.summary);
        (plot.parameter, plot.beam, plot.channel, plot.window) =
            (self.quantity.parameter, *beam, *channel, span.window());
        (plot.axis, plot.axis_limits, plot.ground, plot.style) = (*axis, *axis_limits, *ground, look.style());
        plot
    }
}

impl Summary {
    pub fn options(&self) -> SummaryPlot {
        let mut plot = SummaryPlot::default();
        (plot.beam, plot.channel, plot.window) = (self.beam, self.channel, self.span.window());
        (plot.axis, plot.axis_limits, plot.ground, plot.style) =
            (self.axis, self.axis_limits, self.ground, self.look.style());
        plot
    }
}

impl Fan {
    pub fn options(&self) -> FanPlot {
        let mut plot = FanPlot::default();
        (plot.parameter, plot.time, plot.channel) =
            (self.quantity.parameter, self.time.unwrap_or_default(), self.channel);
        (plot.coordinates, plot.ground, plot.style) = (self.coordinates, self.ground, self.look.style());
        (plot.min_latitude_deg, plot.coastlines) = (self.globe.min_latitude, !self.globe.no_coastlines);
        plot
    }
}

impl Grid {
    pub fn options(&self) -> GridPlot {
        let mut plot = GridPlot::default();
        (plot.time, plot.style) = (self.time.unwrap_or_default(), self.look.style());
        (plot.min_latitude_deg, plot.coastlines) = (self.globe.min_latitude, !self.globe.no_coastlines);
        plot
    }
}

impl Map {
    pub fn options(&self) -> MapPlot {
        let (mut plot, GridPlot { time, min_latitude_deg, coastlines, style, .. }) =
            (MapPlot::default(), self.grid.options());
        (plot.time, plot.min_latitude_deg, plot.coastlines, plot.style) =
            (time, min_latitude_deg, coastlines, style);
        (plot.filled, plot.contour_step_kv) = (self.filled, self.contour_step);
        plot
    }
}

impl Acf {
    pub fn options(&self) -> AcfPlot {
        let mut plot = AcfPlot::default();
        (plot.time, plot.beam, plot.channel) = (self.time.unwrap_or_default(), self.beam, self.channel);
        (plot.gate, plot.style) = (self.gate, self.look.style());
        plot
    }
}

impl Spectrum {
    pub fn options(&self) -> SpectrumPlot {
        let mut plot = SpectrumPlot::default();
        (plot.time, plot.spectra, plot.style) =
            (self.time.unwrap_or_default(), self.spectra.options(), self.look.style());
        plot
    }
}
