//! The ways of running the chain, which must all agree.

use std::fs::File;
use std::process::Stdio;

use crate::{Desk, expect};

#[test]
fn the_demo_needs_nothing_and_recovers_the_potential() {
    let desk = Desk::new(0);
    let text = desk.text("demo");
    assert!(desk.read("superdarn-demo/plots/20180411.north.map.png").starts_with(b"\x89PNG"));
    let words: Vec<_> = text.lines().last().unwrap().split_whitespace().collect();
    let [found_kv, true_kv] = [3, 5].map(|index| words[index].parse::<f64>().unwrap());
    assert!(text.contains("20180411.north.map") && (found_kv / true_kv - 1.0).abs() < 0.15, "{text}");
}

#[test]
fn run_the_single_commands_and_the_rst_tools_make_the_same_map() {
    let desk = Desk::new(7);
    desk.write("imf.txt", "2018 4 11 17 0 0 1 3 -4\n2018 4 11 19 0 0 1 3 -4\n");
    assert!(desk.text("run . --imf imf.txt -o out").contains("20180411.north.map: 2 maps"));

    for line in [
        "fit sas.rawacf -o sas.fitacf.bz2",
        "grid sas.fitacf.bz2 -o sas.grid",
        "map sas.grid --imf imf.txt -o sas.map",
    ] {
        desk.run(line);
    }
    desk.write("piped", desk.read("sas.rawacf"));
    for tool in [
        "make_fit -fitacf3",
        "make_grid -tl 60 -xtd",
        "combine_grid",
        "map_grd",
        "map_addhmb",
        "map_addimf -if imf.txt",
        "map_addmodel -o 8 -d l",
        "map_fit",
    ] {
        let input = File::open(desk.0.path().join("piped")).unwrap();
        desk.write("piped", expect(0, desk.command(&format!("rst {tool}")).stdin(input)).stdout);
    }
    let map = desk.read("out/20180411.north.map");
    assert!(desk.read("sas.map") == map && desk.read("piped") == map);
}

#[test]
fn a_run_says_what_it_assumed() {
    let warnings = Desk::new(5).says(0, "run . -o out");
    assert!(warnings.contains("IMF") && warnings.contains("TS18"), "{warnings}");
}

#[cfg(unix)]
#[test]
fn a_link_with_a_tools_name_is_that_tool() {
    let desk = Desk::new(1);
    let link = desk.0.path().join("make_fit");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_superdarn"), &link).unwrap();
    desk.write("fits", expect(0, &mut desk.program(link, "-fitacf3 --threads 2 sas.rawacf")).stdout);
    assert_eq!(
        desk.text("info fits"),
        "fits\n  kind     fitacf\n  radar    sas (5)\n  time     2018-04-11 18:00:00 to 2018-04-11 18:00:53 UT\n  \
         records  16\n  mode     program 151, channel 0, 60 gates of 45 km from 180 km: 16 records\n"
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new(5);
    let mut child =
        desk.command("fit sas.rawacf -o -").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn timings_name_the_stages_that_ran() {
    let report = Desk::new(1).says(0, "fit sas.rawacf -o out --timings --simd scalar");
    let stages: Vec<_> = report.lines().skip(1).take(4).filter_map(|line| line.split(' ').next()).collect();
    assert!(stages == ["read", "convert", "fit", "write"] && report.contains("cpu (scalar)"), "{report}");
}
