//! `map_grd`, `map_addhmb`, `map_addimf`, `map_addmodel` and `map_fit`.

use anyhow::Result;
use superdarn::io::{Reader, Record, read_imf};
use superdarn::mapping::{self, Doping, ImfSource, Model};
use superdarn::records::{Map, Text};
use superdarn::{Context, Hemisphere, MapOptions, Pipeline};

use super::{Flags, Tool};
use crate::commands::map::{constant_imf, parse_finite, parse_order};
use crate::files;

pub(super) const TOOLS: &[Tool] = &[MAP_GRD, MAP_ADDHMB, MAP_ADDIMF, MAP_ADDMODEL, MAP_FIT];

const MAP_GRD: Tool = Tool {
    name: "map_grd",
    summary: "Start a map file from a grid file",
    flags: &[
        ("-sh", "the southern hemisphere [that of the first grid's radars]"),
        ("-l DEGREES", "the boundary's latitude [60]"),
    ],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let options = &mut pipeline.map;
        options.hemisphere = flags.has("-sh").then_some(Hemisphere::South);
        options.initial_boundary_deg =
            flags.value_with("-l", parse_latitude)?.unwrap_or(options.initial_boundary_deg);
        filter(flags, pipeline, mapping::start_maps)
    },
};

const MAP_ADDHMB: Tool = Tool {
    name: "map_addhmb",
    summary: "Add the Heppner-Maynard boundary to a map file",
    flags: &[
        ("-cnt N", "the number of vectors that the boundary needs along it [3]"),
        ("-vel M/S", "their least speed [100]"),
        ("-wdt M/S", "their least spectral width [0]"),
        ("-ex ID,ID", "the stations whose vectors do not count"),
        ("-lat DEGREES", "a fixed latitude, in place of the search"),
        ("-nodef", "with too few vectors, leave the boundary to the model, in place of 62"),
    ],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let options = &mut pipeline.map.boundary;
        flags.set("-cnt", &mut options.min_vectors)?;
        for (flag, least_m_s) in [("-vel", &mut options.min_speed_m_s), ("-wdt", &mut options.min_width_m_s)]
        {
            // RST reads these as whole numbers.
            *least_m_s = flags.value_with(flag, parse_finite)?.map_or(*least_m_s, f32::trunc);
        }
        let stations = flags.value_with("-ex", |list| list.split(',').map(str::parse).collect())?;
        options.excluded_stations = stations.unwrap_or_default();
        options.fixed_deg = flags.value_with("-lat", parse_latitude)?;
        options.default_deg.take_if(|_| flags.has("-nodef"));
        filter(flags, pipeline, mapping::add_boundary)
    },
};

const MAP_ADDIMF: Tool = Tool {
    name: "map_addimf",
    summary: "Add the solar wind to a map file",
    flags: &[
        ("-if FILE", "rows of year, month, day, hour, minute, second, Bx, By, Bz, and optionally Vx and Kp"),
        ("-d HH:MM", "the solar wind's delay [00:30]"),
        ("-bx NT", "a constant Bx [0]"),
        ("-by NT", "a constant By [0]"),
        ("-bz NT", "a constant Bz [0]"),
        ("-vx KM/S", "a constant wind speed [0, which models take as 450]"),
        ("-kp KP", "a constant Kp index [0]"),
        ("-tilt DEGREES", "no effect, as in RST: the model finds the tilt from the date"),
        ("-omni", "no effect, as in RST"),
    ],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let options = &mut pipeline.map;
        options.imf_delay_s = flags.value_with("-d", parse_duration_s)?.unwrap_or(options.imf_delay_s);
        let [bx, by, bz, vx, kp] =
            ["-bx", "-by", "-bz", "-vx", "-kp"].map(|flag| flags.value_with(flag, parse_finite));
        let constant = constant_imf([bx?, by?, bz?, vx?, kp?]);
        let samples = flags.text("-if").map(read_imf).transpose()?;
        if samples.is_some() && !matches!(constant, ImfSource::None) {
            crate::report::say(format_args!(
                "superdarn: warning: with -if, constant values are not used, as in RST"
            ));
        }
        options.imf = samples.map_or(constant, |samples| ImfSource::Samples(samples.into()));
        filter(flags, pipeline, mapping::add_imf)
    },
};

const MAP_ADDMODEL: Tool = Tool {
    name: "map_addmodel",
    summary: "Add a statistical model's vectors to a map file",
    flags: &[
        ("-o ORDER", "the order of the fit to come [the file's]"),
        ("-d l|m|h|e", "the doping level: low, medium, heavy or extreme [the file's]"),
        ("-ts18", "use TS18, or fail without its tables [TS18 if found, or else a two-cell pattern]"),
        ("-noigrf", "assume a dipole in place of the IGRF"),
    ],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let options = &mut pipeline.map;
        options.order = flags.value_with("-o", parse_order)?;
        let levels = [
            ("low", Doping::Low),
            ("medium", Doping::Medium),
            ("heavy", Doping::Heavy),
            ("extreme", Doping::Extreme),
        ];
        options.doping = flags.value_with("-d", |text| by_initial(text, &levels))?;
        (options.model, options.dipole_field) =
            (flags.has("-ts18").then_some(Model::Ts18), flags.has("-noigrf"));
        filter(flags, pipeline, mapping::add_model)
    },
};

const MAP_FIT: Tool = Tool {
    name: "map_fit",
    summary: "Fit the potential in a map file",
    flags: &[
        ("-o ORDER", "the order of the fit [the file's]"),
        ("-ew y|n", "whether each vector is weighted by its own error [the file's]"),
        ("-mw n|f", "whether the model's weight is normalised to the order, or fixed [the file's]"),
        ("-s TEXT", "the source that the maps name [map_fit]"),
        ("-major N", "the major revision that they name [1]"),
        ("-minor N", "the minor revision [13]"),
    ],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let options = &mut pipeline.map;
        options.order = flags.value_with("-o", parse_order)?;
        options.error_weighting =
            flags.value_with("-ew", |text| by_initial(text, &[("yes", true), ("no", false)]))?;
        options.model_weighting =
            flags.value_with("-mw", |text| by_initial(text, &[("normalised", true), ("fixed", false)]))?;
        let source = flags.text("-s").map(|text| Text::from(text.as_encoded_bytes()));
        let (major, minor) = (flags.value("-major")?, flags.value("-minor")?);
        let sign = |mut map: Map| {
            map.source = source.clone().or(map.source);
            map.revision = [major.unwrap_or(map.revision[0]), minor.unwrap_or(map.revision[1])];
            map
        };
        filter(flags, pipeline, |maps, options, context| {
            mapping::fit_potential(maps, options, context).map(|map| map.map(sign))
        })
    },
};

/// Passes the tool's file through a stage to standard output.
fn filter<T: Record, I: Iterator<Item = superdarn::Result<Map>>>(
    flags: &Flags,
    pipeline: &Pipeline,
    stage: impl FnOnce(Reader<T>, &MapOptions, &Context) -> I,
) -> Result<()> {
    let records = files::open(pipeline, flags.file()?)?;
    let (path, maps) = (records.path().to_owned(), stage(records, &pipeline.map, pipeline.context()));
    files::standard_output().write_all(maps).map_err(|error| error.in_file(path))?;
    Ok(())
}

fn parse_latitude(text: &str) -> Result<f32, &'static str> {
    let latitude_deg = text.parse().ok().filter(|deg| (1.0..90.0).contains(deg));
    latitude_deg.ok_or("expected a latitude from 1 to below 90, in either hemisphere")
}

/// Reads hours, or hours and minutes.
fn parse_duration_s(text: &str) -> Result<f32, &'static str> {
    let (hours, minutes) = text.split_once(':').unwrap_or((text, "0"));
    let part = |text: &str| text.parse::<u16>().map(f32::from).map_err(|_| "expected HH:MM");
    Ok(part(hours)? * 3600.0 + part(minutes)? * 60.0)
}

/// The choice that starts with the text's first letter, which is all that RST looks at.
fn by_initial<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let initial = text.chars().next().unwrap_or_default().to_ascii_lowercase();
    choices.iter().find(|choice| choice.0.starts_with(initial)).map(|choice| choice.1).ok_or_else(|| {
        format!("expected one of {}", choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", "))
    })
}
