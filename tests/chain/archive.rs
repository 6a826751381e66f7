//! A run over a folder of several days, radars and hemispheres.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use superdarn::io::{Reader, Tables, Writer};
use superdarn::mapping::ImfSource;
use superdarn::records::{Imf, Map, Rawacf};
use superdarn::{Context, Output, Pipeline, RunOptions, RunSummary, Shard};
use tempfile::TempDir;

use crate::support::*;

/// Five scans of four beams and thirty gates, which is enough for a map and quick to fit.
static SCANS: LazyLock<Vec<Rawacf>> = LazyLock::new(|| {
    let mut records = rawacfs(&simulation(5), SASKATOON);
    records.retain(|record| record.sounding.beam < 4);
    records.iter_mut().for_each(|record| record.sounding.gates = 30);
    records
});

fn write(folder: &Path, name: &str, station: i16, day: i16, minute: i16) -> PathBuf {
    let path = folder.join(name);
    let records = SCANS.iter().cloned().map(|mut record| {
        (record.sounding.station, record.sounding.time.day) = (station, day);
        record.sounding.time.minute += minute;
        Ok(record)
    });
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    Writer::create(&path).unwrap().write_all(records).unwrap();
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
    assert!(expected[0].grid.vectors.len() > 10);
    assert!(expected.len() >= 3 && fs::read(&outputs[0].path).unwrap() == encode(&expected));
}

#[test]
fn a_cut_off_file_fails_a_strict_run_and_leaves_nothing_half_written() {
    let (input, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = write(input.path(), "sas.rawacf", SASKATOON, 11, 0);
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
    let error =
        Pipeline::new(Context::default().strict(true)).run(&[input.path().into()], &output).unwrap_err();
    assert_eq!((error.path(), error.record()), (Some(&*path), Some(20)));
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

/// Two radars' files of one day, of which Saskatoon has two, and a folder for a run on them.
struct Archive {
    input: TempDir,
    output: TempDir,
}

impl Archive {
    fn new() -> Self {
        let archive = Self { input: tempfile::tempdir().unwrap(), output: tempfile::tempdir().unwrap() };
        write(archive.input.path(), "20180411.1800.00.kod.rawacf", 7, 11, 0);
        write(archive.input.path(), "20180411.1800.00.sas.rawacf", SASKATOON, 11, 0);
        write(archive.input.path(), "20180411.1805.00.sas.rawacf", SASKATOON, 11, 5);
        archive
    }

    fn summary(&self, pipeline: &Pipeline, options: &RunOptions) -> RunSummary {
        pipeline.run_with(&[self.input.path().into()], &self.output, options).unwrap()
    }

    /// The names of the files that a run makes, without the date.
    fn made(&self, pipeline: &Pipeline) -> String {
        names_made(&pipeline.run(&[self.input.path().into()], &self.output).unwrap())
    }

    fn map(&self) -> Vec<u8> {
        fs::read(self.output.path().join("20180411.north.map")).unwrap()
    }

    /// The map of an unbroken run in another folder.
    fn fresh_map(&self, pipeline: &Pipeline) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        fs::read(&pipeline.run(&[self.input.path().into()], &folder).unwrap()[0].path).unwrap()
    }
}

fn names_made(outputs: &[Output]) -> String {
    let made = outputs.iter().filter(|output| !output.was_up_to_date);
    Vec::from_iter(made.map(|output| &output.path.file_name().unwrap().to_str().unwrap()[9..])).join(" ")
}

fn pipeline() -> Pipeline {
    Pipeline::new(Context::default())
}

const EVERYTHING: &str =
    "north.map 1800.00.kod.fitacf 1800.00.sas.fitacf 1805.00.sas.fitacf kod.grid sas.grid";

#[test]
fn a_second_run_makes_only_what_is_missing_or_out_of_date() {
    let (archive, mut pipeline) = (Archive::new(), pipeline());
    assert_eq!(archive.made(&pipeline), EVERYTHING);
    pipeline.fit.command = "another command".into();
    assert_eq!(archive.made(&pipeline), "");

    fs::remove_file(archive.output.path().join("fitacf/20180411.1805.00.sas.fitacf")).unwrap();
    fs::write(archive.output.path().join("grid/20180411.kod.grid"), "tampered with").unwrap();
    assert_eq!(archive.made(&pipeline), "1805.00.sas.fitacf kod.grid");

    pipeline.map.imf = ImfSource::Fixed(Imf::new(1.0, 3.0, -4.0));
    assert_eq!(archive.made(&pipeline), "north.map");
    pipeline.grid.interval_s = 60;
    assert_eq!(archive.made(&pipeline), "north.map kod.grid sas.grid");

    write(archive.input.path(), "20180411.1805.00.sas.rawacf", SASKATOON, 11, 6);
    assert_eq!(archive.made(&pipeline), "north.map 1805.00.sas.fitacf sas.grid");
    assert!(archive.map() == archive.fresh_map(&pipeline));

    fs::remove_file(archive.input.path().join("20180411.1800.00.kod.rawacf")).unwrap();
    assert_eq!(archive.made(&pipeline), "north.map");
    pipeline.fit.delay_us = Some(0.1);
    assert_eq!(archive.made(&pipeline), "north.map 1800.00.sas.fitacf 1805.00.sas.fitacf sas.grid");
}

#[test]
fn a_hardware_file_outdates_only_the_radar_and_dates_that_it_changes() {
    let (archive, tables) = (Archive::new(), tempfile::tempdir().unwrap());
    let with_lines = |lines: &[(&str, f64)]| {
        let line = |(date, boresight): &(&str, f64)| {
            format!(
                "5 1 {date} 00:00:00 52.16 -106.53 494 {boresight} 0 3.24 1 1 0 0 0 -100 0 0 10 0 225 16\n"
            )
        };
        fs::create_dir_all(tables.path().join("superdarn/hdw")).unwrap();
        fs::write(tables.path().join("superdarn/hdw/hdw.dat.sas"), String::from_iter(lines.iter().map(line)))
            .unwrap();
        archive.made(&Pipeline::new(Context::new(Tables::in_folders([tables.path().into()]))))
    };
    assert_eq!(with_lines(&[("19930929", 23.1)]), EVERYTHING);
    assert_eq!(with_lines(&[("19930929", 23.1), ("20200101", 25.0)]), "");
    assert_eq!(with_lines(&[("19930929", 25.0)]), "north.map 1800.00.sas.fitacf 1805.00.sas.fitacf sas.grid");
}

#[test]
fn a_damaged_manifest_costs_only_time() {
    let archive = Archive::new();
    archive.made(&pipeline());
    let (map, page) = (archive.map(), archive.output.path().join(".superdarn/manifest/20180411.kod"));
    let damages: [fn(&mut Vec<u8>); 3] =
        [|page| page.truncate(90), |page| page[100] ^= 1, |page| page[19] = b'9'];
    for damage in damages {
        let mut bytes = fs::read(&page).unwrap();
        damage(&mut bytes);
        fs::write(&page, bytes).unwrap();
        assert_eq!(archive.made(&pipeline()), "1800.00.kod.fitacf kod.grid");
    }
    assert!(archive.map() == map);
}

#[test]
fn bad_files_stop_no_others_and_are_reported_again_by_a_later_run() {
    let archive = Archive::new();
    let path = |name| archive.input.path().join(name);
    let (whole, cut) =
        (fs::read(path("20180411.1805.00.sas.rawacf")).unwrap(), path("20180411.1805.00.sas.rawacf"));
    fs::write(&cut, &whole[..whole.len() - 1]).unwrap();
    fs::write(path("empty.rawacf"), "").unwrap();
    // Its first record says whose it is, but none can be fitted.
    let mut unfittable = SCANS[..4].to_vec();
    unfittable
        .iter_mut()
        .for_each(|record| (record.sounding.time.minute, record.sounding.sample_separation_us) = (2, 0));
    fs::write(path("unfittable.rawacf"), encode(&unfittable)).unwrap();

    let reports = [EVERYTHING, ""].map(|expected| {
        let pipeline = pipeline();
        let summary = archive.summary(&pipeline, &RunOptions::default());
        assert_eq!((names_made(&summary.outputs).as_str(), summary.unusable.len()), (expected, 2));
        (pipeline.context().take_damage(), pipeline.context().take_warnings())
    });
    assert_eq!(reports[0], reports[1]);
    let places = reports[0].0.iter().map(|damage| (damage.path.clone().unwrap(), damage.record));
    assert_eq!(
        Vec::from_iter(places),
        [(cut.clone(), Some(20)), (path("empty.rawacf"), None), (path("unfittable.rawacf"), Some(1))]
    );

    ["empty.rawacf", "unfittable.rawacf"].into_iter().for_each(|name| fs::remove_file(path(name)).unwrap());
    assert!(archive.map() == archive.fresh_map(&pipeline()));
    let strict = Pipeline::new(Context::default().strict(true));
    let error = strict.run(&[archive.input.path().into()], &archive.output).unwrap_err();
    assert_eq!((error.path(), error.record()), (Some(&*cut), Some(20)));
}

#[test]
fn shards_split_the_work_and_a_plain_run_then_makes_only_the_maps() {
    let archive = Archive::new();
    let shares = [1, 2, 3].map(|number| {
        let mut options = RunOptions::default();
        options.shard = Some(Shard::new(number, 3).unwrap());
        names_made(&archive.summary(&pipeline(), &options).outputs)
    });
    assert_eq!(shares, ["1800.00.kod.fitacf kod.grid", "1800.00.sas.fitacf 1805.00.sas.fitacf sas.grid", ""]);
    assert_eq!(archive.made(&pipeline()), "north.map");
    assert!(archive.map() == archive.fresh_map(&pipeline()));
}

#[test]
fn iqdat_gives_the_fits_of_its_lag_products() {
    let (folder, pipeline) = (tempfile::tempdir().unwrap(), pipeline());
    let samples = Vec::from_iter(simulation(1).iqdat(SASKATOON, &Tables::built_in()).unwrap().take(3));
    fs::write(folder.path().join("sas.iqdat"), encode(&samples)).unwrap();
    let outputs = pipeline.run(&[folder.path().into()], &folder).unwrap();
    let rawacfs = all(superdarn::acf(samples.into_iter().map(Ok), &pipeline.acf, pipeline.context()));
    assert!(bits(all(Reader::open(&outputs[0].path).unwrap())) == bits(fit(rawacfs)));
}

#[test]
fn despeckling_in_a_run_is_the_filter_between_the_stages() {
    let (archive, mut pipeline) = (Archive::new(), pipeline());
    pipeline.fit.despeckle = true;
    archive.made(&pipeline);
    let plain = fit(all(Reader::open(archive.input.path().join("20180411.1800.00.kod.rawacf")).unwrap()));
    let expected = all(superdarn::filters::despeckle(plain.iter().cloned().map(Ok), pipeline.context()));
    let grids = grid(&[&expected], &pipeline.grid, pipeline.context());
    let found = all(Reader::open(archive.output.path().join("fitacf/20180411.1800.00.kod.fitacf")).unwrap());
    assert!(bits(found) == bits(expected.clone()) && bits(expected) != bits(plain));
    assert!(fs::read(archive.output.path().join("grid/20180411.kod.grid")).unwrap() == encode(&grids));
}
