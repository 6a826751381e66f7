//! A failure of the driver or of a kernel is an error, and never a wrong result.

use superdarn_core::device::{Arg, DeviceError, Mirrored, Shape};
use superdarn_test_gpu::TestGpu;

use crate::kernels::{AddScaled, filled, gpu, launch, run};

/// The first attempt fails and changes nothing, and the second succeeds.
fn first_error() -> DeviceError {
    let gpu = gpu();
    let (terms, mut sums) = (filled(&gpu, 2, 1.0), filled(&gpu, 2, 2.0));
    let error = run(&gpu, AddScaled(1.0, &terms, &mut sums)).unwrap_err();
    run(&gpu, AddScaled(1.0, &terms, &mut sums)).unwrap();
    assert_eq!(sums.read().unwrap(), [3.0; 2]);
    error
}

#[test]
fn a_refused_allocation_is_out_of_memory() {
    for nth in [1, 2] {
        TestGpu::stand_in().fail_allocation(nth).run(|| assert!(first_error().is_out_of_memory()));
    }
}

#[test]
fn a_refused_launch_gives_the_drivers_code_and_words() {
    TestGpu::stand_in().fail_launch(1).run(|| {
        let expected = "CUDA failed to launch a kernel: too many resources requested for launch (error 701)";
        assert_eq!(first_error().to_string(), expected);
    });
}

// A fault costs a real GPU its context, which is no thing to do to a shared machine.
#[test]
fn a_panic_in_a_kernel_fails_the_scope_and_any_read_of_its_results() {
    TestGpu::stand_in().run(|| {
        let gpu = gpu();
        let (too_few, mut sums) = (filled(&gpu, 1, 1.0), filled(&gpu, 2, 2.0));
        let scope = gpu.scope(|scope| {
            scope.run(AddScaled(1.0, &too_few, &mut sums)).expect("queueing succeeds");
            scope.download(&sums)
        });
        assert!(matches!(scope, Err(DeviceError::Driver { code: 719, .. })), "{scope:?}");
        assert!(sums.read().is_err());
    });
}

#[test]
fn the_stand_in_notices_a_read_past_an_allocation() {
    TestGpu::stand_in().run(|| {
        let (terms, mut sums) = (Mirrored::from(vec![0.0; 32]), Mirrored::from(vec![0.0]));
        let result = launch(&gpu(), "overrun", Shape::items(1), [Arg::read(&terms), Arg::update(&mut sums)]);
        assert!(matches!(result, Err(DeviceError::Driver { code: 700, .. })), "{result:?}");
    });
}
