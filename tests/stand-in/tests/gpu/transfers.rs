//! What is copied, when, and in which order.

use std::sync::Barrier;
use std::thread;

use rayon::prelude::*;
use superdarn_core::device::{Device, Mirrored, On};
use superdarn_test_gpu::TestGpu;

use crate::kernels::{AddScaled, CountFrom, filled, gpu, run, transfers};

#[test]
fn only_a_stale_side_is_copied() {
    let test_gpu = TestGpu::any();
    test_gpu.run(|| {
        let gpu = gpu();
        let (terms, mut sums) = (Mirrored::from(vec![1.0; 3]), filled(&gpu, 3, 10.0));
        run(&gpu, AddScaled(1.0, &terms, &mut sums)).unwrap();
        run(&gpu, AddScaled(2.0, &terms, &mut sums)).unwrap();
        assert_eq!(transfers(&gpu), (2, 0));
        assert_eq!(
            [sums.read().unwrap(), sums.read().unwrap(), terms.read().unwrap()],
            [[13.0; 3], [13.0; 3], [1.0; 3]]
        );
        assert_eq!(transfers(&gpu), (2, 1));

        sums.update().unwrap()[0] = 0.0;
        run(&gpu, AddScaled(1.0, &terms, &mut sums)).unwrap();
        assert_eq!(sums.update().unwrap(), [1.0, 14.0, 14.0]);
        assert_eq!(transfers(&gpu), (3, 2));

        run(&gpu, CountFrom(0, &mut sums)).unwrap();
        sums.overwrite().unwrap().fill(5.0);
        assert_eq!(sums.read().unwrap(), [5.0; 3]);
        assert_eq!(transfers(&gpu), (3, 2));
    });
    if let Some(report) = test_gpu.report() {
        assert_eq!((report.uploads, report.downloads, report.launches), (3, 2, vec![4]));
    }
}

#[test]
fn scratch_never_touches_the_host() {
    TestGpu::any().run(|| {
        let gpu = gpu();
        let (mut scratch, mut more) = (Mirrored::new(&gpu, 1000), Mirrored::new(&gpu, 1000));
        run(&gpu, CountFrom(0, &mut scratch)).unwrap();
        run(&gpu, CountFrom(0, &mut more)).unwrap();
        run(&gpu, AddScaled(1.0, &scratch, &mut more)).unwrap();
        assert_eq!((transfers(&gpu), gpu.counters().allocations), ((0, 0), 2));
    });
}

#[test]
fn a_truncated_array_transfers_only_what_is_left() {
    TestGpu::any().run(|| {
        let gpu = gpu();
        let mut values = Mirrored::new(&gpu, 1000);
        run(&gpu, CountFrom(7, &mut values)).unwrap();
        values.truncate(2);
        assert_eq!(values.read().unwrap(), [7.0, 8.0]);
        assert_eq!(gpu.counters().download_bytes, 16);
    });
}

#[test]
fn the_host_waits_for_work_that_it_would_disturb() {
    TestGpu::any().run(|| {
        let gpu = gpu();
        let (mut terms, mut sums) = (filled(&gpu, 4, 1.0), filled(&gpu, 4, 0.0));
        gpu.scope(|scope| {
            scope.run(AddScaled(1.0, &terms, &mut sums))?;
            terms.overwrite()?.fill(10.0);
            scope.run(AddScaled(1.0, &terms, &mut sums))?;
            // The second of these takes over the first one's memory.
            scope.run(AddScaled(1.0, &filled(&gpu, 4, 100.0), &mut sums))?;
            scope.run(AddScaled(1.0, &filled(&gpu, 4, 1000.0), &mut sums))?;
            assert_eq!(sums.read()?, [1111.0; 4]);
            scope.run(AddScaled(-1.0, &terms, &mut sums))?;
            scope.download(&sums)?;
            assert_eq!(sums.read()?, [1101.0; 4]);
            Ok(())
        })
        .unwrap();
        assert_eq!(gpu.counters().downloads, 2);
    });
}

#[test]
fn a_scope_waits_for_another_that_is_using_its_arrays() {
    TestGpu::any().run(|| {
        let gpu = gpu();
        let (mut terms, mut sums) = (Mirrored::new(&gpu, 2), filled(&gpu, 2, 0.0));
        gpu.scope(|outer| {
            outer.run(CountFrom(1, &mut terms))?;
            run(&gpu, AddScaled(1.0, &terms, &mut sums))?;
            outer.run(AddScaled(10.0, &terms, &mut sums))?;
            run(&gpu, CountFrom(500, &mut terms))
        })
        .unwrap();
        assert_eq!(sums.read().unwrap(), [11.0, 22.0]);
    });
}

#[test]
fn a_table_is_uploaded_once_for_all_threads() {
    TestGpu::any().run(|| {
        const THREADS: usize = 8;
        let (gpu, table, queued) = (gpu(), Mirrored::from(vec![2.0; 5000]), Barrier::new(THREADS));
        let work = |number: f64| {
            let mut sums = Mirrored::new(&gpu, table.len());
            sums.overwrite().unwrap().par_iter_mut().for_each(|sum| *sum = number);
            let all_queue = gpu.scope(|scope| {
                let result = scope.run(AddScaled(number, &table, &mut sums));
                queued.wait();
                result
            });
            all_queue.map(|()| sums).unwrap()
        };
        thread::scope(|threads| {
            let results: Vec<_> =
                (0..THREADS).map(|number| threads.spawn(move || work(number as f64))).collect();
            for (number, sums) in results.into_iter().enumerate() {
                assert_eq!(sums.join().unwrap().read().unwrap(), [3.0 * number as f64; 5000]);
            }
        });
        assert_eq!(transfers(&gpu), (THREADS + 1, THREADS));
        assert_eq!(gpu.counters().compilations, 1);
    });
}

#[test]
fn on_moves_a_whole_batch_ahead_of_its_use() {
    TestGpu::any().run(|| {
        let gpu = gpu();
        let mut batch = [filled(&gpu, 2, 1.0), filled(&gpu, 2, 2.0)];
        batch.on(&gpu).unwrap();
        assert_eq!(transfers(&gpu), (2, 0));
        let [terms, sums] = &mut batch;
        run(&gpu, AddScaled(1.0, terms, sums)).unwrap();
        batch.on(&Device::cpu()).unwrap();
        assert_eq!(transfers(&gpu), (2, 1));
        assert_eq!(batch[1].read().unwrap(), [3.0; 2]);
    });
}
