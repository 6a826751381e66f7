//! Choosing among no GPU, one and several.

use rayon::prelude::*;
use superdarn_core::device::{Device, DeviceError, Mirrored, Placement, gpus};
use superdarn_test_gpu::TestGpu;

use crate::kernels::{AddScaled, CountFrom, filled, gpu, run, transfers};

fn resolves_to_cpu(placement: Placement, work_is_large: bool) -> bool {
    matches!(&placement.resolve(work_is_large).unwrap()[..], [device] if !device.is_gpu())
}

#[test]
fn auto_leaves_the_driver_alone_for_small_work() {
    let test_gpu = TestGpu::stand_in();
    test_gpu.run(|| assert!(resolves_to_cpu(Placement::Auto, false)));
    assert_eq!(test_gpu.report(), None);
}

#[test]
fn without_a_gpu_auto_is_the_cpu_and_cuda_says_why_not() {
    for (test_gpu, reason) in [
        (TestGpu::stand_in().gpus(0), "no CUDA-capable device is detected (error 100)"),
        (TestGpu::any().env("SUPERDARN_CUDA_DRIVER", "absent-driver.so"), "absent-driver.so"),
    ] {
        let message = test_gpu.run(|| {
            assert!(resolves_to_cpu(Placement::Auto, true));
            eprint!("{}", Placement::AnyGpu.resolve(true).unwrap_err());
        });
        assert!(message.starts_with("CUDA is unavailable: ") && message.contains(reason), "{message}");
    }
}

#[test]
fn an_array_is_where_it_was_last_written() {
    TestGpu::any().run(|| {
        let mut values = Mirrored::from(vec![0.0]);
        assert_eq!(Placement::beside(&values), Placement::Cpu);
        run(&gpu(), CountFrom(0, &mut values)).unwrap();
        assert_eq!(Placement::beside(&values), Placement::Gpu(0));
        values.update().unwrap();
        assert_eq!(Placement::beside(&values), Placement::Cpu);
    });
}

#[test]
fn two_gpus_are_listed_and_a_third_is_not_there() {
    TestGpu::stand_in().gpus(2).memory_bytes(1 << 24).run(|| {
        let listed: Vec<_> = gpus().unwrap().iter().map(|gpu| (gpu.index, gpu.memory_bytes)).collect();
        assert_eq!(listed, [(0, 1 << 24), (1, 1 << 24)]);
        assert_eq!(Placement::Auto.resolve(true).unwrap().len(), 2);
        assert_eq!(Placement::Gpu(1).resolve(false).unwrap()[0].to_string(), "cuda:1 (Stand-in GPU)");
        assert!(matches!(Device::cuda(2), Err(DeviceError::NoSuchGpu { index: 2, count: 2, .. })));
    });
}

#[test]
fn batches_dealt_to_two_gpus_share_a_table() {
    TestGpu::stand_in().gpus(2).run(|| {
        let (devices, table) = (Placement::AnyGpu.resolve(false).unwrap(), Mirrored::from(vec![1.0; 10]));
        (0..20).into_par_iter().for_each(|batch| {
            let device = &devices[batch % 2];
            let mut sums = filled(device, 10, 0.5);
            run(device, AddScaled(batch as f64, &table, &mut sums)).unwrap();
            assert_eq!(sums.read().unwrap(), [batch as f64 + 0.5; 10]);
        });
        assert_eq!(devices.iter().map(transfers).collect::<Vec<_>>(), [(11, 10); 2]);
    });
}

#[test]
fn a_result_passes_from_one_gpu_to_another() {
    TestGpu::stand_in().gpus(2).run(|| {
        let (first, second) = (gpu(), Device::cuda(1).unwrap());
        let (ones, mut sums) = (Mirrored::from(vec![1.0; 2]), Mirrored::new(&first, 2));
        first
            .scope(|scope| {
                scope.run(CountFrom(1, &mut sums))?;
                run(&second, AddScaled(10.0, &ones, &mut sums))?;
                scope.run(AddScaled(100.0, &ones, &mut sums))
            })
            .unwrap();
        assert_eq!(sums.read().unwrap(), [111.0, 112.0]);
    });
}
