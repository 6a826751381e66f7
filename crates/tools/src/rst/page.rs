//! The page that lists RST's tools and flags as built, different or absent.

use std::io::{self, Write};

use super::{Tool, flags};

/// RST 5.1.1's programs for radar data that are not built, by what they are for.
const ABSENT: &[(&str, &str)] = &[
    ("Plots", "field_plot fov_plot grid_plot hmb_plot iqplot istp_plot map_plot pc_plot time_plot vec_plot"),
    (
        "Listings, for which see `superdarn dump` and `superdarn info`",
        "datdump dmapdump fit_cp fitstat fittoascii make_info make_smr make_vec map_ascii raw_cp rawstat",
    ),
    ("Joining files, which `cat` does for DMAP", "cat_fit cat_raw combine_snd"),
    (
        "Indices, which no tool here needs",
        "dmapblkinx index_file inxdump make_cfitinx make_efieldinx make_fitinx make_grdinx make_iqinx \
         make_mapinx make_rawinx",
    ),
    (
        "Legacy output, and the cfit and old snd formats",
        "cnvmaptomap fitacftofit grdmaptogrid make_cfit oldsndtosnd rawacftodat trim_cfit",
    ),
    ("Other formats", "dmaptocdf dmaptocdl dmaptoncdf dmaptoskeleton maptoefield maptometaxml savetodmap"),
    (
        "Other filters and analyses",
        "find_elvstat find_freqband fitfilter grid_filter lagfr_fix map_filter merge_grid solve_model",
    ),
    ("Solar wind from CDF files", "imfdelay istp_text"),
    ("Simulation, for which see `superdarn demo`", "make_sim sim_real"),
    (
        "Live data",
        "buffer_server dmapclient fitacfclient fitacfclientgui fitacfclientscan fitacfserver ipclient ipserver \
         merge_rt rtcfit rtfitacftofit rtfittofitacf rtgrid rtmultiplex rtpoll rtsnd shmemrecv shmemsend",
    ),
    ("Coordinates and times", "aacgmeval ecdipeval etime igrfeval invtime mlteval ptime radar_id rst_eval"),
];

const INTRODUCTION: &str = "\
# RST's tools and flags

<!-- Written by `superdarn rst --flags`. -->

Each flag of RST 5.1.1's tools is *built* if it works as RST's does, *different* if it is accepted and works
otherwise, and *absent* if it is refused by name, with exit status 2. Differences that no flag causes are
in [rst.md](rst.md#deliberate-differences).

Every tool also takes `--help`, `--option`, `--version`, and these:
";

pub fn write(mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{INTRODUCTION}")?;
    table(&mut out, &[("different", flags::IGNORED)])?;
    for tool in Tool::all() {
        writeln!(out, "\n## {}\n\n{}.", tool.name, tool.summary)?;
        let groups = [("built", tool.flags), ("different", tool.different), ("absent", tool.absent)];
        if groups.iter().any(|(_, flags)| !flags.is_empty()) {
            writeln!(out)?;
            table(&mut out, &groups)?;
        }
    }
    writeln!(out, "\n## Absent tools\n\nSo are RST's tests, and its utilities for images and XML.\n")?;
    writeln!(out, "| For | Tools |\n|---|---|")?;
    for (purpose, names) in ABSENT {
        let names =
            names.split(' ').filter(|name| super::find(name).is_none()).map(|name| format!("`{name}`"));
        writeln!(out, "| {purpose} | {} |", names.collect::<Vec<_>>().join(", "))?;
    }
    Ok(())
}

fn table(out: &mut impl Write, groups: &[(&str, super::FlagTable)]) -> io::Result<()> {
    writeln!(out, "| Flag | State | Notes |\n|---|---|---|")?;
    let mut rows = groups.iter().flat_map(|&(state, flags)| flags.iter().map(move |row| (state, row)));
    let escaped = |text: &str| text.replace('|', "\\|");
    rows.try_for_each(|(state, (flag, note))| {
        writeln!(out, "| `{}` | {state} | {} |", escaped(flag), escaped(note))
    })
}
