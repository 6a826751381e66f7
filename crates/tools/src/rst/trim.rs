//! The `trim_*` tools.

use anyhow::Result;
use superdarn::filters::{ReviseOptions, TrimOptions, Trimmable, revise_grids, trim};
use superdarn::io::Record;
use superdarn::records::{Fitacf, Grid, Iqdat, Map, Rawacf, Snd, Text};
use superdarn::{Moment, Pipeline};

use super::{Flags, Tool};
use crate::{Usage, files};

pub(super) const TOOLS: &[Tool] = &[TRIM_IQ, TRIM_RAW, TRIM_FIT, TRIM_SND, TRIM_GRID, TRIM_MAP];

/// The flags of the span of time, and then a tool's own.
macro_rules! with_window {
    ($($own:expr),* $(,)?) => {
        &[
            ("-sd YYYYMMDD", "start on this day"),
            ("-st HH:MM", "start at this time"),
            ("-ed YYYYMMDD", "end on this day, if -et is given"),
            ("-et HH:MM", "end at this time"),
            ("-ex HH:MM", "end after this long"),
            $($own),*
        ]
    };
}

const OLD: (&str, &str) = ("-old", "legacy files are read without it, and are never written");

const TRIM_IQ: Tool = Tool {
    name: "trim_iq",
    summary: "Keep a span of time of an iqdat file",
    flags: with_window![("-chnnum N", "set the number of receivers")],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let receivers = flags.value::<i32>("-chnnum")?.filter(|&receivers| receivers > 0);
        write(trimmed(flags, pipeline, &options(flags, pipeline)?)?, |record: &mut Iqdat| {
            record.receivers = receivers.unwrap_or(record.receivers);
            // RST fault (`IQEncode`): the arrays are cut to the lengths that the counts give them. Some radars
            // count one receiver, and store the interferometer's samples too.
            let len = |counts: &[i32]| {
                counts.iter().fold(2, |len: usize, &count| len.saturating_mul(count as usize))
            };
            let (held, kept) = (
                record.values.len(),
                len(&[record.sequences.len() as i32, record.receivers, record.sequence_samples]),
            );
            if kept < held {
                let share = if 2 * kept == held { "half" } else { "some" };
                let warning = format!(
                    "as in RST, {share} of the samples are dropped, since there are more than `chnnum` receivers \
                     would give; set the true number with -chnnum"
                );
                pipeline.context().warn(warning, 1);
            }
            record.values.truncate(kept);
            record.blanks_us.truncate(len(&[record.blank_count]));
        })
    },
};

const TRIM_RAW: Tool = Tool {
    name: "trim_raw",
    summary: "Keep a span of time of a rawacf file",
    flags: with_window![],
    different: &[],
    absent: &[OLD, ("-t THRESHOLD", "RST refuses it too")],
    run: |flags, pipeline| write::<Rawacf>(trimmed(flags, pipeline, &options(flags, pipeline)?)?, |_| ()),
};

const TRIM_FIT: Tool = Tool {
    name: "trim_fit",
    summary: "Keep a span of time, a control program or a channel of a fitacf file",
    flags: with_window![("-cp ID", "keep only this control program")],
    different: &[
        ("-cn CHANNEL", "keep only channel a or b; any other is wrong usage, where RST keeps both"),
        ("-sc", "keep every channel and call it that of -cn; alone it is wrong usage, where RST writes -1"),
    ],
    absent: &[OLD, ("-i", "it makes an index for a legacy file")],
    run: |flags, pipeline| {
        let mut options = options(flags, pipeline)?;
        (options.program, options.channel) =
            (flags.value::<i16>("-cp")?.filter(|&id| id != -1), channel(flags)?);
        let unnamed = || flags.mistake("name the channel for -sc with -cn");
        let channel = flags.has("-sc").then(|| options.channel.take().ok_or_else(unnamed)).transpose()?;
        write(rewound(flags, pipeline, &options)?, |fit: &mut Fitacf| {
            fit.sounding.channel = channel.unwrap_or(fit.sounding.channel);
        })
    },
};

const TRIM_SND: Tool = Tool {
    name: "trim_snd",
    summary: "Keep a span of time of a snd file",
    flags: with_window![],
    different: &[],
    absent: &[],
    run: |flags, pipeline| write::<Snd>(rewound(flags, pipeline, &options(flags, pipeline)?)?, |_| ()),
};

const TRIM_GRID: Tool = Tool {
    name: "trim_grid",
    summary: "Keep a span of time of a grid file, leave radars out, or average it",
    flags: with_window![("-i SECONDS", "average over intervals of this length")],
    different: &[
        ("-exc RADARS", "leave out these three-letter codes or numbers; an unknown code is wrong usage"),
        ("-cn CHANNEL", "leave out only their channel a or b; any other is wrong usage"),
    ],
    absent: &[OLD],
    run: |flags, pipeline| {
        let (mut revision, network) = (ReviseOptions::default(), pipeline.context().tables().network()?);
        let station = |name: &str| match network.radars().iter().find(|radar| radar.code == name) {
            Some(radar) => Ok(radar.station),
            None => name.parse().map_err(|_| format!("no hardware file has the code `{name}`")),
        };
        let stations = |list: &str| {
            list.split(',').filter(|name| !name.is_empty()).map(station).collect::<Result<Vec<_>, _>>()
        };
        revision.excluded_stations = flags.value_with("-exc", stations)?.unwrap_or_default();
        revision.excluded_channel = channel(flags)?;
        revision.interval_s = flags.value::<u32>("-i")?.filter(|&seconds| seconds > 0).map(f64::from);
        let grids = revise_grids(trimmed(flags, pipeline, &options(flags, pipeline)?)?, &revision);
        // Of a map, it takes only the grid.
        write(grids, |grid: &mut Grid| grid.extra.clear())
    },
};

const TRIM_MAP: Tool = Tool {
    name: "trim_map",
    summary: "Keep a span of time of a map file",
    flags: with_window![
        ("-s TEXT", "set the source"),
        ("-major N", "set the major revision"),
        ("-minor N", "set the minor revision"),
    ],
    different: &[],
    absent: &[OLD],
    run: |flags, pipeline| {
        let source = flags.text("-s").map(|text| Text::from(text.as_encoded_bytes()));
        let revision: [Option<i16>; 2] = [flags.value("-major")?, flags.value("-minor")?];
        write(trimmed(flags, pipeline, &options(flags, pipeline)?)?, |map: &mut Map| {
            map.source = source.clone().or(map.source.take()).filter(|text| !text.as_bytes().is_empty());
            for (part, given) in map.revision.iter_mut().zip(revision) {
                *part = given.filter(|&number| number != -1).unwrap_or(*part);
            }
        })
    },
};

fn options(flags: &Flags, pipeline: &Pipeline) -> Result<TrimOptions, Usage> {
    let mut options = TrimOptions::default();
    (options.window, options.command) = (flags.window()?, pipeline.fit.command.clone());
    Ok(options)
}

fn channel(flags: &Flags) -> Result<Option<i16>, Usage> {
    flags.value_with("-cn", |name| match &*name.to_lowercase() {
        "a" => Ok(1),
        "b" => Ok(2),
        _ => Err("expected a or b"),
    })
}

fn trimmed<T: Record + Trimmable>(
    flags: &Flags,
    pipeline: &Pipeline,
    options: &TrimOptions,
) -> Result<impl Iterator<Item = superdarn::Result<T>> + use<T>> {
    Ok(trim(pipeline.context().salvage(files::open(pipeline, flags.file()?)?), options, pipeline.context()))
}

/// RST fault (`trim_fit`, `trim_snd`): given no start, they go back to the beginning of a file while they
/// hold its first record, and so write it twice. A pipe cannot go back.
fn rewound<T: Record + Trimmable + Clone>(
    flags: &Flags,
    pipeline: &Pipeline,
    options: &TrimOptions,
) -> Result<impl Iterator<Item = superdarn::Result<T>> + use<T>> {
    let (path, context) = (flags.file()?, pipeline.context());
    let mut records = context.salvage(files::open::<T>(pipeline, path)?).peekable();
    let goes_back = options.window.from == Moment::default() && files::regular_file(path).is_some();
    let repeat = records.peek().filter(|_| goes_back).and_then(|first| first.as_ref().ok()).cloned();
    if repeat.is_some() {
        context.warn("as in RST, the first record is written twice; give a start with -st, or use a pipe", 0);
    }
    Ok(trim(repeat.map(Ok).into_iter().chain(records), options, context))
}

fn write<T: Record>(
    records: impl Iterator<Item = superdarn::Result<T>>,
    change: impl Fn(&mut T),
) -> Result<()> {
    let changed = |mut record| {
        change(&mut record);
        record
    };
    files::standard_output().write_all(records.map(|record| record.map(changed)))?;
    Ok(())
}
