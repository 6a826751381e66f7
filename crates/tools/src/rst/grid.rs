//! `make_grid` and `combine_grid`.

use super::Tool;
use crate::commands::grid::{parse_channel, parse_interval_s, parse_scan_s};
use crate::files;

pub(super) const TOOLS: &[Tool] = &[MAKE_GRID, COMBINE_GRID];

const MAKE_GRID: Tool = Tool {
    name: "make_grid",
    summary: "Grid one radar's fitacf files",
    flags: &[
        ("-tl SECONDS", "scans of this length, in place of those that the scan flags mark"),
        ("-i SECONDS", "the time that each grid covers [120]"),
        ("-cn a|b", "grid one channel of a stereo radar"),
        ("-xtd", "store powers and widths too"),
        ("-ion", "leave out ground scatter, as is the default"),
        ("-vmin M/S", "the least speed [35]"),
        ("-vmax M/S", "the greatest speed [2500]"),
        ("-pmin DB", "the least power [3]"),
        ("-pmax DB", "the greatest power [60]"),
        ("-wmin M/S", "the least spectral width [10]"),
        ("-wmax M/S", "the greatest spectral width [1000]"),
        ("-vemin M/S", "the least velocity error [0]"),
        ("-vemax M/S", "the greatest velocity error [200]"),
    ],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let options = &mut pipeline.grid;
        options.scan_s = flags.value_with("-tl", parse_scan_s)?.filter(|&seconds| seconds > 0);
        options.interval_s = flags.value_with("-i", parse_interval_s)?.unwrap_or(options.interval_s);
        (options.channel, options.extended) = (flags.value_with("-cn", parse_channel)?, flags.has("-xtd"));
        for (letters, [least, most]) in [
            ("v", &mut options.speed_m_s),
            ("p", &mut options.power_db),
            ("w", &mut options.width_m_s),
            ("ve", &mut options.velocity_error_m_s),
        ] {
            flags.set(&format!("-{letters}min"), least)?;
            flags.set(&format!("-{letters}max"), most)?;
            if least.is_nan() || most.is_nan() {
                return Err(flags
                    .mistake(format!("expected numbers for -{letters}min and -{letters}max"))
                    .into());
            }
        }
        pipeline.grid_files(
            flags.files().iter().map(|path| files::open(pipeline, path)),
            files::standard_output(),
        )?;
        Ok(())
    },
};

const COMBINE_GRID: Tool = Tool {
    name: "combine_grid",
    summary: "Merge several radars' grid files",
    flags: &[],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let inputs =
            flags.files().iter().map(|path| files::open(pipeline, path)).collect::<Result<Vec<_>, _>>()?;
        files::standard_output().write_all(pipeline.combine_files(inputs))?;
        Ok(())
    },
};
