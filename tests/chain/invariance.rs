//! The instruction set, the number of threads and the size of batches change no bit.

use proptest::prelude::*;
use superdarn::device::{Device, Isa};
use superdarn::io::Writer;
use superdarn::records::{Map, Rawacf};
use superdarn::{Algorithm, Context, FitOptions, Pipeline};

use crate::support::*;

/// Records with the things that make lanes and batches differ: NaN, no averages, and mixed modes.
fn awkward(seed: u64) -> Vec<Rawacf> {
    let mut simulation = simulation(7);
    simulation.seed = seed;
    let mut records = rawacfs(&simulation, SASKATOON);
    for (index, record) in records.iter_mut().enumerate() {
        match (index + seed as usize) % 13 {
            0 => record.acf.iter_mut().step_by(97).for_each(|product| product.re = f32::NAN),
            1 => record.sounding.averages = 0,
            2 => (record.sounding.channel, record.sounding.stereo_offset_us) = (2, 400),
            3 => record.sounding.beam = 7,
            4 => record.xcf.clear(),
            _ => {}
        }
    }
    records
}

fn chain(
    records: &[Rawacf],
    isa: Isa,
    threads: usize,
    batch_records: Option<usize>,
) -> (Vec<u8>, Vec<u8>, Vec<Map>) {
    let mut pipeline = Pipeline::new(Context::default().on([Device::cpu_with(isa)]));
    (pipeline.fit.batch_records, pipeline.grid.batch_records) = (batch_records, batch_records);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let context = pipeline.context();
        let fits = all(superdarn::fit(records.iter().cloned().map(Ok), &pipeline.fit, context));
        let grids = grid(&[&fits], &pipeline.grid, context);

        let (mut fit_file, mut grid_file) = (Vec::new(), Vec::new());
        pipeline.fit_file(reader(encode(records)), Writer::new(&mut fit_file, "fits")).unwrap();
        pipeline.grid_files([Ok(reader(fit_file.clone()))], Writer::new(&mut grid_file, "grids")).unwrap();
        let fits = bits(fits);
        assert!(
            bits(all(reader(fit_file))) == fits && grid_file == encode(&grids),
            "files and iterators differ"
        );
        (fits, grid_file, all(superdarn::map(grids.into_iter().map(Ok), &pipeline.map, context)))
    })
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn fitacf_2_has_one_result(seed in 0..1000_u64, batch_records in 1..100_usize) {
        let (records, mut options) = (awkward(seed), FitOptions::default());
        options.algorithm = Algorithm::Fitacf2;
        let mut fit = |isa, batch_records| {
            options.batch_records = Some(batch_records);
            let context = Context::default().on([Device::cpu_with(isa)]);
            all(superdarn::fit(records.iter().cloned().map(Ok), &options, &context))
        };
        let expected = fit(Isa::SCALAR, 1);
        prop_assert!(expected.iter().map(|fit| fit.echoes.len()).sum::<usize>() > 1000);
        let expected = bits(expected);
        for isa in Isa::available() {
            prop_assert!(bits(fit(isa, batch_records)) == expected, "the fits differ with {}", isa);
        }
    }

    #[test]
    fn the_chain_has_one_result(seed in 0..1000_u64, threads in 2..5_usize, batch_records in 1..50_usize) {
        let records = awkward(seed);
        let (fits, grids, maps) = chain(&records, Isa::SCALAR, 1, None);
        prop_assert!(maps.len() == 2 && maps[0].grid.vectors.len() > 100);
        for isa in Isa::available() {
            let (plain, varied) = (chain(&records, isa, 1, None), chain(&records, isa, threads, Some(batch_records)));
            prop_assert!(plain.0 == fits && varied.0 == fits, "the fits differ with {}", isa);
            prop_assert!(plain.1 == grids && varied.1 == grids, "the grids differ with {}", isa);
            prop_assert!(encode(&plain.2) == encode(&varied.2), "the maps differ with {}", isa);
            // Only the solved fields may differ between instruction sets.
            superdarn_parity::compare(&all(reader(encode(&plain.2))), &all(reader(encode(&maps)))).unwrap();
        }
    }
}
