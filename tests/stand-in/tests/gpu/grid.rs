//! Each way of gridding on a GPU, against the CPU.

use std::fs;

use superdarn::device::{Device, Placement};
use superdarn::io::{Tables, Writer};
use superdarn::records::Rawacf;
use superdarn::{Context, GridOptions, Interpolation, MedianFilter, Pipeline, Simulation};
use superdarn_test_gpu::TestGpu;

/// Five scans of six beams, one of which is sounded three times a scan.
fn rawacfs() -> impl Iterator<Item = superdarn::Result<Rawacf>> {
    let mut simulation = Simulation::default();
    simulation.scans = 5;
    let records = simulation.rawacf(5, &Tables::built_in()).unwrap();
    records.filter(|record| record.sounding.beam < 8).map(|mut record| {
        record.sounding.beam = if record.sounding.beam < 6 { record.sounding.beam } else { 3 };
        Ok(record)
    })
}

fn contexts() -> [Context; 2] {
    [Context::default().on(Placement::AnyGpu.resolve(true).unwrap()), Context::default()]
}

#[test]
fn every_filter_and_frame_has_the_cpus_bits_and_tally() {
    TestGpu::any().run(|| {
        let mut fits: Vec<_> =
            superdarn::fit(rawacfs(), &Default::default(), &Context::default()).map(Result::unwrap).collect();
        fits[19].echoes[9].velocity_m_s = f32::NAN;
        let changes: [fn(&mut GridOptions); 6] = [
            |options| (options.independent_medians, options.inertial) = (true, true),
            |options| options.median_filter = MedianFilter::Strict,
            |options| options.median_filter = MedianFilter::Off,
            |options| options.single_scan = true,
            |options| (options.interpolation, options.resolution_deg) = (Some(Interpolation::Bilinear), 0.5),
            |options| {
                (options.interpolation, options.median_filter) =
                    (Some(Interpolation::Nearest), MedianFilter::Off)
            },
        ];
        for change in changes {
            let mut options = GridOptions::default();
            (options.scan_s, options.interval_s) = (None, 60);
            change(&mut options);
            let [found, expected] = contexts().map(|context| {
                let (mut grids, mut bytes) =
                    (superdarn::grid([fits.iter().cloned().map(Ok)], &options, &context), vec![]);
                Writer::new(&mut bytes, "memory").write_all(&mut grids).unwrap();
                (grids.tally(), bytes)
            });
            assert!(found == expected && found.0.vectors > 10, "{options:?}: {}", found.0);
        }
        assert_eq!(Device::cuda(0).unwrap().counters().fallbacks, 0);
    });
}

#[test]
fn limits_on_gates_apply_to_fits_that_stay_on_the_gpu() {
    TestGpu::any().run(|| {
        let [found, expected] = contexts().map(|context| {
            let (folder, mut pipeline) = (tempfile::tempdir().unwrap(), Pipeline::new(context));
            let input = folder.path().join("sas.rawacf");
            Writer::create(&input).unwrap().write_all(rawacfs()).unwrap();
            (pipeline.grid.scan_s, pipeline.grid.gates, pipeline.grid.range_km[1]) = (None, 20..99, 2000.0);
            pipeline.run(&[input], folder.path()).unwrap();
            fs::read(folder.path().join("grid/20180411.sas.grid")).unwrap()
        });
        assert!(found == expected && found.len() > 1500);
    });
}
