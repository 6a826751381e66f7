//! Shapes, variants and the trace.

use superdarn_core::device::{Arg, Device, Mirrored, Shape};
use superdarn_test_gpu::TestGpu;

use crate::kernels::{AddScaled, CountFrom, Negate, filled, gpu, launch, transfers};

#[test]
fn a_stride_covers_every_item_once_with_the_cpus_bits() {
    TestGpu::any().run(|| {
        for len in [0, 1, 129, 1_200_001] {
            let [on_cpu, on_gpu] = [Device::cpu(), gpu()].map(|device| {
                let (mut terms, mut sums) = (Mirrored::new(&device, len), filled(&device, len, 0.1));
                device
                    .scope(|scope| {
                        scope.run(CountFrom(3, &mut terms))?;
                        scope.run(AddScaled(1.0 / 3.0, &terms, &mut sums))
                    })
                    .unwrap();
                sums
            });
            assert!(on_cpu.read().unwrap() == on_gpu.read().unwrap(), "{len} items");
        }
        assert_eq!(gpu().counters().launches, 6);
    });
}

#[test]
fn the_threads_of_a_block_share_memory_across_barriers() {
    TestGpu::any().run(|| {
        let rows = Mirrored::from((0..3000).map(f64::from).collect::<Vec<_>>());
        // The last is more shared memory than a kernel has unless it asks.
        for (threads, shared_bytes) in [(1, 8), (64, 512), (1024, 60_000)] {
            let mut sums = filled(&gpu(), 3, 0.0);
            let shape = Shape::blocks(3, threads).with_shared_bytes(shared_bytes);
            launch(&gpu(), "sum_rows", shape, [Arg::read(&rows), Arg::update(&mut sums)]).unwrap();
            assert_eq!(sums.read().unwrap(), [499_500.0, 1_499_500.0, 2_499_500.0]);
        }
    });
}

#[test]
fn a_kernel_without_a_variant_falls_back_and_the_trace_says_so_once() {
    let trace = TestGpu::any().env("SUPERDARN_TRACE", "1").run(|| {
        let gpu = gpu();
        let (terms, mut sums) = (Mirrored::from(vec![1.0; 2]), Mirrored::new(&gpu, 2));
        for _ in 0..2 {
            gpu.scope(|scope| {
                scope.run(CountFrom(1, &mut sums))?;
                scope.run(Negate(&mut sums))?;
                scope.run(AddScaled(10.0, &terms, &mut sums))
            })
            .unwrap();
            assert_eq!(sums.read().unwrap(), [9.0, 8.0]);
        }
        assert_eq!((gpu.counters().fallbacks, transfers(&gpu)), (2, (3, 4)));
    });
    let lines: Vec<_> = trace.lines().map(|line| line.split_once("): ").unwrap().1).collect();
    let shape = "2 items in 1 x 128 threads, 0 shared bytes";
    let expected = [
        &format!("count_from(4 bytes, overwrite f64[2]), {shape}"),
        "fell back to the CPU",
        &format!("add_scaled(8 bytes, read f64[2] uploaded, update f64[2] uploaded), {shape}"),
    ];
    assert_eq!(lines, expected);
    assert!(trace.contains("trace: negate on cuda:0 ("), "{trace}");
}

#[test]
fn a_launch_that_does_not_match_its_entry_point_is_refused() {
    TestGpu::any().run(|| {
        let (rows, mut sums) = (Mirrored::from(vec![1.0]), Mirrored::from(vec![2.0]));
        for (name, shape, problem) in [
            ("sum_columns", Shape::items(1), "the PTX has no such entry point"),
            ("count_from", Shape::items(1), "expected arguments of [4, 16] bytes, found [16, 16]"),
            ("sum_rows", Shape::blocks(1, 0), "expected 1 to 1024 threads in a block, found 0"),
            (
                "sum_rows",
                Shape::blocks(1, 1).with_shared_bytes(1 << 30),
                "of shared memory, found 1073741824",
            ),
        ] {
            let error =
                launch(&gpu(), name, shape, [Arg::read(&rows), Arg::overwrite(&mut sums)]).unwrap_err();
            assert!(error.to_string().contains(name) && error.to_string().ends_with(problem), "{error}");
        }
        assert_eq!(sums.read().unwrap(), [2.0]);
    });
}
