//! A run over a folder of several days, radars and hemispheres.

use std::fs;
use std::path::{Path, PathBuf};

use superdarn::io::{Reader, Writer};
use superdarn::records::Map;
use superdarn::{Context, Pipeline, Timestamp};

use crate::support::*;

fn write(folder: &Path, name: &str, station: i16, day: i16, minute: i16) -> PathBuf {
    let (mut simulation, path) = (simulation(5), folder.join(name));
    simulation.start = Timestamp::new(2018, 4, day, 18, minute, 0).time();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    Writer::create(&path).unwrap().write_all(rawacfs(&simulation, station).into_iter().map(Ok)).unwrap();
    path
}

#[test]
fn each_day_and_hemisphere_gets_the_map_that_the_stages_would_make() {
    let (input, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (name, station, day, minute) in [
        ("04/a-later.rawacf.gz", SASKATOON, 11, 5),
        ("04/b-earlier.rawacf", SASKATOON, 11, 0),
        ("20180411.1800.00.kod.d.rawacf.zst", 7, 11, 0),
        ("20180411.1800.00.mcm.a.rawacf", 20, 11, 0),
        ("20180412.1800.00.sas.rawacf", SASKATOON, 12, 0),
    ] {
        write(input.path(), name, station, day, minute);
    }
    fs::write(input.path().join("notes.txt"), "not data").unwrap();
    write(input.path(), ".snapshot/b-earlier.rawacf", SASKATOON, 11, 0);
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", input.path().join("broken.txt")).unwrap();
    let pipeline = Pipeline::new(Context::default());
    let outputs = pipeline.run(&[input.path().into()], &output).unwrap();

    let names = outputs.iter().map(|file| file.path.strip_prefix(&output).unwrap().to_str().unwrap());
    assert_eq!(
        names.collect::<Vec<_>>().join(" "),
        "20180411.north.map 20180411.south.map 20180412.north.map \
         fitacf/20180411.1800.00.kod.d.fitacf fitacf/20180411.1800.00.mcm.a.fitacf fitacf/20180412.1800.00.sas.fitacf \
         fitacf/a-later.fitacf fitacf/b-earlier.fitacf \
         grid/20180411.kod.d.grid grid/20180411.mcm.a.grid grid/20180411.sas.grid grid/20180412.sas.grid"
    );
    let fits = |name: &str| all(Reader::open(output.path().join(format!("fitacf/{name}.fitacf"))).unwrap());
    let grids = |files: &[&[_]]| grid(files, &pipeline.grid, pipeline.context()).into_iter().map(Ok);
    let radars = [grids(&[&fits("20180411.1800.00.kod.d")]), grids(&[&fits("b-earlier"), &fits("a-later")])];
    let expected: Vec<Map> =
        all(superdarn::map(superdarn::combine(radars), &pipeline.map, pipeline.context()));
    assert!(expected.len() >= 3 && fs::read(&outputs[0].path).unwrap() == encode(&expected));
}

#[test]
fn a_cut_off_file_fails_the_run_and_leaves_nothing_half_written() {
    let (input, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = write(input.path(), "sas.rawacf", SASKATOON, 11, 0);
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
    let error = Pipeline::new(Context::default()).run(&[input.path().into()], &output).unwrap_err();
    assert_eq!((error.path(), error.record()), (Some(&*path), Some(80)));
    assert_eq!(
        ["fitacf", "grid"].map(|part| fs::read_dir(output.path().join(part)).unwrap().count()),
        [0, 0]
    );
}

#[test]
fn two_copies_of_a_file_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["sas.rawacf", "copy/sas.rawacf.gz"] {
        write(folder.path(), name, SASKATOON, 11, 0);
    }
    let error = Pipeline::new(Context::default()).run(&[folder.path().into()], &folder).unwrap_err();
    assert!(error.to_string().contains("would overwrite"), "{error}");
}
