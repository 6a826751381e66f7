//! The pools.

use superdarn_core::device::Mirrored;
use superdarn_test_gpu::TestGpu;

use crate::kernels::{AddScaled, CountFrom, filled, gpu, run};

const MEMORY_BYTES: usize = 1 << 20;

#[test]
fn batches_after_the_first_allocate_nothing() {
    TestGpu::any().run(|| {
        let gpu = gpu();
        let mut kept = Mirrored::default();
        for len in [1000, 990, 900, 1020] {
            kept.reset(&gpu, len);
            kept.overwrite().unwrap().fill(1.0);
            let mut fresh = filled(&gpu, len, 2.0);
            run(&gpu, AddScaled(1.0, &kept, &mut fresh)).unwrap();
            assert_eq!(fresh.read().unwrap(), vec![3.0; len]);
            assert_eq!(gpu.counters().allocations, 4);
        }
    });
}

#[test]
fn the_budget_always_fits_and_the_pool_stays_under_half_of_memory() {
    let test_gpu = TestGpu::stand_in().memory_bytes(MEMORY_BYTES);
    test_gpu.run(|| {
        let gpu = gpu();
        let budget = gpu.memory_budget_bytes().unwrap();
        for arrays in [1, 7, 2, 20, 3, 4, 1] {
            let mut batch: Vec<_> = (0..arrays).map(|_| Mirrored::new(&gpu, budget / arrays / 8)).collect();
            batch.iter_mut().for_each(|array| run(&gpu, CountFrom(0, array)).unwrap());
        }
        assert!((budget..MEMORY_BYTES / 2).contains(&gpu.counters().peak_bytes));
    });
    assert!((MEMORY_BYTES / 4..MEMORY_BYTES / 2).contains(&test_gpu.report().unwrap().peak_bytes));
}

#[test]
fn a_batch_that_does_not_fit_can_be_halved_until_it_does() {
    TestGpu::stand_in().memory_bytes(MEMORY_BYTES).run(|| {
        let gpu = gpu();
        let mut values = filled(&gpu, MEMORY_BYTES / 8, 5.0);
        while let Err(error) = run(&gpu, CountFrom(1, &mut values)) {
            assert!(error.is_out_of_memory(), "{error}");
            assert_eq!(values.read().unwrap()[0], 5.0);
            values.truncate(values.len() / 2);
        }
        assert_eq!((values.len(), values.read().unwrap()[0]), (MEMORY_BYTES / 32, 1.0));
    });
}

#[test]
fn threads_that_stay_within_the_budget_together_never_run_out() {
    const THREADS: usize = 16;
    TestGpu::stand_in().memory_bytes(MEMORY_BYTES).run(|| {
        let gpu = gpu();
        let share = gpu.memory_budget_bytes().unwrap() / THREADS / 8;
        let work = || {
            for round in 1..100 {
                let mut values = Mirrored::new(&gpu, share - round * round * 37 % share);
                run(&gpu, CountFrom(1, &mut values)).unwrap();
                assert_eq!(values.read().unwrap().last(), Some(&(values.len() as f64)));
            }
        };
        std::thread::scope(|threads| (0..THREADS).for_each(|_| _ = threads.spawn(work)));
    });
}
