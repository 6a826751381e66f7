//! `superdarn trace`.

use std::path::PathBuf;

use anyhow::Result;
use superdarn::analysis::{self, TraceOptions, TracePoint};
use superdarn::plot::{self, Figure, MapPlot};
use superdarn::records::Map;
use superdarn::{Context, Moment};

use super::{Records, lazily, parse_number, parse_pair, read, write};
use crate::common::Common;
use crate::times::{parse_clock_s, parse_moment};
use crate::{files, report};

#[derive(clap::Args)]
pub struct Trace {
    /// One hemisphere's fitted map files, or - for standard input
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// A table of the path, or of the patch if there is one: .csv, .parquet or .nc. Or a figure of both:
    /// .png, .svg or .pdf
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(clap::Args)]
pub struct Settings {
    /// Where to start: magnetic latitude in degrees, and magnetic local time in hours
    #[arg(long, value_name = "MLAT,MLT", value_parser = parse_pair, allow_hyphen_values = true)]
    from: [f64; 2],
    /// When to start: 10:05 or 2013-10-02T10:05 (UT) [default: where the maps begin, or end if backwards]
    #[arg(long, value_name = "TIME", value_parser = parse_moment)]
    start: Option<Moment>,
    /// How long to go on [default: as long as the maps do]
    #[arg(long, value_name = "HH:MM", value_parser = parse_clock_s)]
    duration: Option<f64>,
    /// Go back in time, to find where the plasma came from
    #[arg(long)]
    backwards: bool,
    /// The time between the points of the path
    #[arg(long, value_name = "SECONDS", default_value_t = TraceOptions::default().interval_s)]
    #[arg(value_parser = parse_number)]
    interval: f64,
    /// Carry a round patch of plasma with this radius
    #[arg(long, value_name = "RADIUS_KM", value_parser = parse_number)]
    patch: Option<f64>,
    /// The side of the patch's cells
    #[arg(long, value_name = "KM", default_value_t = TraceOptions::default().cell_km)]
    #[arg(value_parser = parse_number, requires = "patch")]
    cell_size: f64,
    /// The time between the pictures of the patch
    #[arg(long, value_name = "SECONDS", default_value_t = TraceOptions::default().patch_interval_s)]
    #[arg(value_parser = parse_number, requires = "patch")]
    patch_interval: f64,
}

impl Settings {
    pub fn options(&self) -> TraceOptions {
        let mut options = TraceOptions::default();
        [options.mlat_deg, options.mlt_h] = self.from;
        options.start = self.start.unwrap_or_default();
        options.start.clock_s = options.start.clock_s.or(options.start.day.and(Some(0.0)));
        (options.duration_s, options.backwards, options.interval_s) =
            (self.duration, self.backwards, self.interval);
        (options.patch_radius_km, options.cell_km) = (self.patch, self.cell_size);
        options.patch_interval_s = self.patch_interval;
        options
    }
}

impl Trace {
    pub fn run(self, common: &Common) -> Result<()> {
        let mut trace = analysis::Trace::default();
        common.process(&self.inputs, |pipeline| {
            if plot::Format::of(&self.output).is_ok() {
                files::check_is_no_input(&self.output, &self.inputs)?;
                let maps: Vec<Map> = read(pipeline, &self.inputs).collect::<superdarn::Result<_>>()?;
                trace = self.follow(Box::new(maps.iter().cloned().map(Ok)), pipeline.context())?;
                return files::save_figure(draw(&trace, maps, pipeline.context())?, &self.output, common);
            }
            let table = lazily(|| {
                trace = self.follow(read(pipeline, &self.inputs), pipeline.context())?;
                Ok(if trace.patches.is_empty() { trace.table() } else { trace.patch_table() })
            });
            write(table, &self.output, &self.inputs, common)
        })?;
        if let ([first, .., last], false) = (&trace.path[..], common.quiet) {
            let place = |at: &TracePoint| format!("{:.1}°, {:.1} MLT at {}", at.mlat_deg, at.mlt_h, at.time);
            report::say(format_args!("from {} to {}", place(first), place(last)));
        }
        Ok(())
    }

    fn follow(&self, maps: Records<'_, Map>, context: &Context) -> superdarn::Result<analysis::Trace> {
        analysis::trace(maps, &self.settings.options(), context).map_err(|error| match &self.inputs[..] {
            [input] if error.record().is_some() => error.in_file(input),
            _ => error,
        })
    }
}

/// The path and the last patch, over the map that holds when the trace ends.
fn draw(trace: &analysis::Trace, maps: Vec<Map>, context: &Context) -> superdarn::Result<Figure> {
    let mut options = MapPlot::default();
    options.paths = vec![trace.path.iter().map(|point| [point.mlat_deg, point.mlt_h]).collect()];
    options.patch = trace.patches.last().map(|last| {
        let mut patch = plot::Patch::default();
        patch.points = last.cells.iter().map(|cell| [cell.mlat_deg, cell.mlt_h, cell.density]).collect();
        (patch.spacing_km, patch.label) = (last.cell_km, "Relative density".into());
        patch
    });
    let has_begun = |map: &Map| trace.path.last().is_some_and(|end| map.grid.start <= end.time);
    let map = maps.into_iter().filter(has_begun).max_by_key(|map| map.grid.start.timestamp());
    plot::map(map.map(Ok), &options, context)
}
