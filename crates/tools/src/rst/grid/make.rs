//! `make_grid`.

use superdarn::{Channel, Coordinates, GridOptions, HeightModel, MedianFilter, Scatter};

use super::input::{CFIT, open};
use crate::rst::flags::{parse, parse_like};
use crate::rst::{Flags, Tool};
use crate::{Usage, files};
use superdarn::jobs::{ChannelLabel, Gridding, Limit};

pub const MAKE_GRID: Tool = Tool {
    name: "make_grid",
    summary: "Grid one radar's fitacf files",
    flags: &[
        ("-sd YYYYMMDD", "start on this date"),
        ("-st HH:MM", "start at this time"),
        ("-ed YYYYMMDD", "end on this date, at the time of -et"),
        ("-et HH:MM", "end at this time"),
        ("-ex HH:MM", "end after this long"),
        ("-tl SECONDS", "scans of this length, in place of those that the scan flags mark"),
        ("-i SECONDS", "the time that each grid covers [120]"),
        ("-cn a|b", "grid one channel of a stereo radar"),
        ("-cn_fix a|b|c|d", "name this channel in the grids; a and b also choose it, as -cn does"),
        ("-ebm N,N", "leave out these beams"),
        ("-ns", "leave out records with a negative scan flag"),
        ("-minrng GATE", "leave out the gates before this one"),
        ("-maxrng GATE", "leave out this gate and those after it"),
        ("-minsrng KM", "the least slant range; it overrides -minrng and -maxrng"),
        ("-maxsrng KM", "the greatest slant range; it overrides -minrng and -maxrng"),
        ("-ion", "leave out ground scatter, as is the default"),
        ("-gs", "use only ground scatter"),
        ("-both", "use both kinds of scatter"),
        ("-vmin M/S", "the least speed [35]"),
        ("-vmax M/S", "the greatest speed [2500]"),
        ("-pmin DB", "the least power [3]"),
        ("-pmax DB", "the greatest power [60]"),
        ("-wmin M/S", "the least spectral width [10]"),
        ("-wmax M/S", "the greatest spectral width [1000]"),
        ("-vemin M/S", "the least velocity error [0]"),
        ("-vemax M/S", "the greatest velocity error [200]"),
        ("-nb", "apply none of those eight limits"),
        (
            "-fwgt MODE",
            "the median filter: 1 normal, 2 strict, 5 and 6 with the middle scan's settings, -1 off",
        ),
        ("-nav", "filter each scan without those on either side"),
        ("-isort", "take true medians of power and width"),
        ("-nlm", "keep the scans around a change of mode"),
        ("-fmax KHZ", "count a change of frequency by more than this as a change of mode; 0 for none"),
        ("-alt KM", "the virtual height; under 90, an elevation in degrees [300]"),
        ("-chisham", "use Chisham's virtual heights"),
        ("-ecdip", "use eccentric-dipole coordinates"),
        ("-inertial", "give velocities in an inertial frame"),
        ("-xtd", "store powers and widths too"),
        ("-fit", "the input is fitacf, as is the default"),
    ],
    different: &[("-c", "ignored; older versions needed it for several files"), CFIT],
    absent: &[
        ("-old", "grids are written only as DMAP; fit files are read without it"),
        ("-old_aacgm", "only AACGM-v2 and the eccentric dipole are built"),
    ],
    run: |flags, pipeline| {
        choose_scans(flags, &mut pipeline.grid)?;
        choose_intervals(flags, &mut pipeline.grid)?;
        choose_ranges(flags, &mut pipeline.grid)?;
        choose_echoes(flags, &mut pipeline.grid)?;
        choose_filter(flags, &mut pipeline.grid)?;
        choose_places(flags, &mut pipeline.grid)?;
        let inputs = flags.files().iter().map(|path| open(flags, path, pipeline));
        pipeline.grid_files(inputs, files::standard_output())?;
        Ok(())
    },
};

pub(super) fn choose_scans(flags: &Flags, options: &mut GridOptions) -> Result<(), Usage> {
    options.scan_s =
        flags.value_with("-tl", parse_like::<Gridding, u32>("scan-length"))?.filter(|&seconds| seconds > 0);
    (options.window, options.channel) = (flags.window()?, flags.value_with("-cn", parse)?);
    choose_beams(flags, options)
}

pub(super) fn choose_beams(flags: &Flags, options: &mut GridOptions) -> Result<(), Usage> {
    let beams = |text: &str| text.split(',').map(|beam| beam.trim().parse::<u16>()).collect::<Result<_, _>>();
    options.excluded_beams = flags.value_with("-ebm", beams)?.unwrap_or_default();
    Ok(())
}

fn choose_intervals(flags: &Flags, options: &mut GridOptions) -> Result<(), Usage> {
    options.interval_s =
        flags.value_with("-i", parse_like::<Gridding, _>("interval"))?.unwrap_or(options.interval_s);
    (options.extended, options.skip_negative_scan_flags) = (flags.has("-xtd"), flags.has("-ns"));
    options.channel_label = flags.value_with("-cn_fix", parse)?.map(|ChannelLabel(number)| number);
    // RST quirk (`make_grid`): the label replaces the channel that is read, so with b a radar that has
    // no channel B makes no grid. It is meant only to label.
    options.channel = match options.channel_label {
        None => options.channel,
        Some(1) => Some(Channel::A),
        Some(2) => Some(Channel::B),
        Some(_) => None,
    };
    Ok(())
}

/// To RST, -1 is no limit.
pub(super) fn parse_gate(text: &str) -> Result<Option<u16>, std::num::ParseIntError> {
    (text != "-1").then(|| text.parse()).transpose()
}

pub(super) fn parse_limit(text: &str) -> Result<f64, String> {
    parse(text).map(|Limit(limit)| limit)
}

fn choose_ranges(flags: &Flags, options: &mut GridOptions) -> Result<(), Usage> {
    let gate = |name| flags.value_with(name, parse_gate);
    let range_km = |name| flags.value_with(name, parse_limit).map(|km| km.filter(|&km| km != -1.0));
    let gates = gate("-minrng")?.flatten().unwrap_or(0)..gate("-maxrng")?.flatten().unwrap_or(u16::MAX);
    match (range_km("-minsrng")?, range_km("-maxsrng")?) {
        (None, None) => options.gates = gates,
        (least, most) => {
            options.range_km = [least.unwrap_or(f64::NEG_INFINITY), most.unwrap_or(f64::INFINITY)]
        }
    }
    Ok(())
}

pub(super) fn choose_echoes(flags: &Flags, options: &mut GridOptions) -> Result<(), Usage> {
    let kinds = [("-both", Scatter::Both), ("-ion", Scatter::Ionospheric), ("-gs", Scatter::Ground)];
    options.scatter =
        kinds.into_iter().find(|(flag, _)| flags.has(flag)).map(|(_, kind)| kind).unwrap_or_default();
    options.bounded = !flags.has("-nb");
    for (letters, pair) in [
        ("v", &mut options.speed_m_s),
        ("p", &mut options.power_db),
        ("w", &mut options.width_m_s),
        ("ve", &mut options.velocity_error_m_s),
    ] {
        for (end, limit) in ["min", "max"].into_iter().zip(pair) {
            *limit = flags.value_with(&format!("-{letters}{end}"), parse_limit)?.unwrap_or(*limit);
        }
    }
    Ok(())
}

pub(super) fn choose_filter(flags: &Flags, options: &mut GridOptions) -> Result<(), Usage> {
    // One less than the mode is a set of bits, of which RST reads the first and the third.
    let bits =
        |text: &str| (text != "-1").then(|| text.parse().map(|mode: u16| mode.saturating_sub(1))).transpose();
    (options.median_filter, options.middle_scan_settings) =
        match flags.value_with("-fwgt", bits)?.unwrap_or(Some(0)) {
            None => (MedianFilter::Off, false),
            Some(bits) => {
                (if bits & 1 == 0 { MedianFilter::Normal } else { MedianFilter::Strict }, bits & 4 != 0)
            }
        };
    (options.single_scan, options.independent_medians) = (flags.has("-nav"), flags.has("-isort"));
    options.steady_only = !flags.has("-nlm");
    options.max_frequency_change_khz = flags.value("-fmax")?.filter(|&khz| khz > 0);
    Ok(())
}

fn choose_places(flags: &Flags, options: &mut GridOptions) -> Result<(), Usage> {
    options.coordinates = if flags.has("-ecdip") { Coordinates::EccentricDipole } else { Coordinates::Aacgm };
    choose_heights_and_frame(flags, options)
}

pub(super) fn choose_heights_and_frame(flags: &Flags, options: &mut GridOptions) -> Result<(), Usage> {
    options.heights = match flags.value("-alt")? {
        _ if flags.has("-chisham") => HeightModel::Chisham,
        Some(elevation_deg @ ..90.0) => HeightModel::Elevation { elevation_deg },
        Some(height_km) => HeightModel::Standard { height_km },
        None => HeightModel::default(),
    };
    options.heights.check().map_err(|problem| flags.mistake(format!("-alt: {problem}")))?;
    options.inertial = flags.has("-inertial");
    Ok(())
}
