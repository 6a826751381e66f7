//! The GPU's arithmetic is the CPU's. On the stand-in this tests the interpreter, and on a real GPU
//! it tests the assumption that the whole project rests on.

#[path = "../../kernels/operations.rs"]
mod operations;

use std::collections::BTreeMap;

use superdarn_core::device::{Arg, Mirrored, Shape};
use superdarn_test_gpu::TestGpu;

use crate::kernels::{gpu, launch};

impl operations::Float for f64 {
    fn root(self) -> Self {
        self.sqrt()
    }

    fn fused(self, factor: Self, term: Self) -> Self {
        self.mul_add(factor, term)
    }

    fn whole(self) -> [Self; 4] {
        [self.floor(), self.ceil(), self.trunc(), self.round_ties_even()]
    }
}

#[test]
fn every_operation_gives_the_cpus_bits() {
    TestGpu::any().run(|| {
        let floats =
            [-0.0, 0.1, 0.5, -1.5, 2.5, 300.7, -7e4, 3e9, -1e19, 1e-40, 1e300, f64::INFINITY, f64::NAN];
        let integers = [0, 1, 7, 32, 64, 0x80, 0x8000, 1 << 31, u32::MAX.into(), u64::MAX >> 1, u64::MAX];
        let scattered = (1..12_u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let operands: Vec<u64> =
            floats.map(f64::to_bits).into_iter().chain(integers).chain(scattered).collect();
        let cases = operations::COUNT * operands.len().pow(2);

        let (input, mut results) = (Mirrored::from(operands.clone()), Mirrored::<u64>::new(&gpu(), cases));
        launch(&gpu(), "operate", Shape::items(cases), [Arg::read(&input), Arg::overwrite(&mut results)])
            .unwrap();
        let mut wrong = BTreeMap::new();
        for (index, &found) in results.read().unwrap().iter().enumerate() {
            let (operation, pair) = (index % operations::COUNT, index / operations::COUNT);
            let (a, b) = (operands[pair % operands.len()], operands[pair / operands.len()]);
            let expected = operations::case(&operands, index);
            if found != expected {
                wrong.insert(operation, format!("{a:#x} and {b:#x} give {found:#x}, not {expected:#x}"));
            }
        }
        assert!(wrong.is_empty(), "by operation: {wrong:#?}");
    });
}

#[test]
fn atomic_additions_are_all_counted() {
    TestGpu::any().run(|| {
        let values = Mirrored::from((0..1000_u32).map(|n| n % 3).collect::<Vec<_>>());
        let mut counts = Mirrored::from(vec![0_u32; 3]);
        launch(&gpu(), "histogram", Shape::items(1000), [Arg::read(&values), Arg::update(&mut counts)])
            .unwrap();
        assert_eq!(counts.read().unwrap(), [334, 333, 333]);
    });
}
