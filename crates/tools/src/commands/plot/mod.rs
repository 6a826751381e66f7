//! `superdarn plot`.

use std::path::PathBuf;

use anyhow::Result;
use superdarn::io::Record;
use superdarn::plot::{self, Figure, Format, Frames};
use superdarn::{Context, Pipeline, Window};

use crate::common::Common;
use crate::times::Span;
use crate::{Usage, files};

pub mod settings;
mod values;

pub use values::parse_channel;

#[derive(clap::Subcommand)]
pub enum Plot {
    /// One beam of fitacf files against time and range
    RangeTime(Still<settings::RangeTime>),
    /// One beam's noise, frequency, mode, power, velocity, width and elevation
    Summary(Still<settings::Summary>),
    /// One scan of one or more radars' fitacf files, on a map
    Fan(Moving<settings::Fan>),
    /// A grid's line-of-sight vectors
    Grid(Moving<settings::Grid>),
    /// A convection map: potential contours, fitted vectors, the boundary and the IMF
    Map(Moving<settings::Map>),
    /// One gate of a rawacf file: its lags, which of them are rejected, and the fit
    Acf(Still<settings::Acf>),
    /// The Doppler spectra of one rawacf record, and one gate's as a curve
    Spectrum(Still<settings::Spectrum>),
}

/// A kind that has one figure.
#[derive(clap::Args)]
pub struct Still<S: clap::Args> {
    /// The files to plot, which may be compressed, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// The figure to write: a name that ends in .png, .svg or .pdf
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    pub settings: S,
}

/// A kind that can also be a run of figures.
#[derive(clap::Args)]
pub struct Moving<S: clap::Args> {
    #[command(flatten)]
    pub still: Still<S>,
    #[command(flatten)]
    pub series: Series,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A run of figures, as frames or as an animation (-o NAME.gif)")]
pub struct Series {
    /// Write a figure for each time: NAME-0001.png, NAME-0002.png and so on
    #[arg(long)]
    frames: bool,
    #[command(flatten)]
    pub span: Span,
    /// The frames a second of an animation
    #[arg(long, value_name = "N", default_value_t = 5.0, value_parser = values::parse_fps)]
    pub fps: f64,
}

type Records<'a, T> = Box<dyn Iterator<Item = superdarn::Result<T>> + 'a>;

impl Plot {
    pub fn run(self, common: &Common) -> Result<()> {
        match self {
            Self::RangeTime(it) => {
                it.run(common, |data, context| plot::range_time(data, &it.settings.options(), context))
            }
            Self::Summary(it) => {
                it.run(common, |data, context| plot::summary(data, &it.settings.options(), context))
            }
            Self::Acf(it) => it.run(common, |data, context| plot::acf(data, &it.settings.options(), context)),
            Self::Spectrum(it) => {
                it.run(common, |data, context| plot::spectrum(data, &it.settings.options(), context))
            }
            Self::Fan(it) => {
                let options = it.still.settings.options();
                it.run(
                    common,
                    options.time,
                    |data, context| plot::fan(data, &options, context),
                    |data, window, context| plot::fan_frames(data, &options, window, context),
                )
            }
            Self::Grid(it) => {
                let options = it.still.settings.options();
                it.run(
                    common,
                    options.time,
                    |data, context| plot::grid(data, &options, context),
                    |data, window, context| plot::grid_frames(data, &options, window, context),
                )
            }
            Self::Map(it) => {
                let options = it.still.settings.options();
                it.run(
                    common,
                    options.time,
                    |data, context| plot::map(data, &options, context),
                    |data, window, context| plot::map_frames(data, &options, window, context),
                )
            }
        }
    }
}

impl<S: clap::Args> Still<S> {
    fn run<T: Record>(
        &self,
        common: &Common,
        draw: impl FnOnce(Records<'_, T>, &Context) -> superdarn::Result<Figure>,
    ) -> Result<()> {
        Format::of(&self.output).map_err(|error| Usage(error.to_string()))?;
        files::check_is_no_input(&self.output, &self.inputs)?;
        let figure = common.process(&[], |pipeline| Ok(self.read(pipeline, draw)?))?;
        files::save_figure(figure, &self.output, common)
    }

    /// Does `work` on the records of every input in turn. With one input, an error names it.
    fn read<T: Record, U>(
        &self,
        pipeline: &Pipeline,
        work: impl FnOnce(Records<'_, T>, &Context) -> superdarn::Result<U>,
    ) -> superdarn::Result<U> {
        let records = self.inputs.iter().flat_map(|path| -> Records<'_, T> {
            match files::open(pipeline, path) {
                Ok(reader) => Box::new(pipeline.context().salvage(reader)),
                Err(error) => Box::new([Err(error)].into_iter()),
            }
        });
        work(Box::new(records), pipeline.context()).map_err(|error| match &self.inputs[..] {
            [only] => error.in_file(only),
            _ => error,
        })
    }
}

impl<S: clap::Args> Moving<S> {
    fn run<T: Record>(
        &self,
        common: &Common,
        time: superdarn::Moment,
        draw: impl FnOnce(Records<'_, T>, &Context) -> superdarn::Result<Figure>,
        draw_all: impl FnOnce(Records<'_, T>, Window, &Context) -> superdarn::Result<Frames>,
    ) -> Result<()> {
        let Self { still: still @ Still { inputs, output, .. }, series: Series { frames, span, fps } } = self;
        let (is_gif, window) =
            (output.extension().is_some_and(|it| it.eq_ignore_ascii_case("gif")), span.window());
        let mistake = |text: &str| Err(Usage(text.into()).into());
        if !is_gif && Format::of(output).is_err() {
            return mistake(&format!(
                "{}: expected a name that ends in .png, .svg, .pdf or .gif",
                output.display()
            ));
        }
        match (is_gif, *frames) {
            (true, true) => {
                return mistake("--frames writes .png, .svg or .pdf; leave it out for an animation");
            }
            (false, false) if window == Window::default() => return still.run(common, draw),
            (false, false) => {
                return mistake("--from and --to need --frames or a .gif; --time chooses one figure");
            }
            _ if time != Default::default() => {
                return mistake("--time chooses one figure; a run takes --from and --to");
            }
            _ => {}
        }
        common.process(&[], |pipeline| {
            let frames = still.read(pipeline, |records, context| draw_all(records, window, context))?;
            let outputs = if is_gif { vec![output.clone()] } else { frames.paths(output) };
            outputs.iter().try_for_each(|path| files::check_is_no_input(path, inputs))?;
            Ok(if is_gif { frames.animate(output, *fps) } else { frames.save(output).map(drop) }?)
        })
    }
}
