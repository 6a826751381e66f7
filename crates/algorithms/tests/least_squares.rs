//! One suite for the batched solver, on the CPU and on a GPU.

use superdarn_algorithms::least_squares::{LeastSquares, Problems, Solutions};
use superdarn_core::device::Device;
use superdarn_test_gpu::TestGpu;

/// A problem's columns, the last of which is the measurements.
type Columns = Vec<Vec<f64>>;

fn solve(device: &Device, batch: &[Columns]) -> Solutions {
    let (mut problems, mut solutions) = (Problems::default(), Solutions::default());
    problems.reset(device, batch[0].len() - 1, batch.iter().map(|columns| columns[0].len())).unwrap();
    for (index, columns) in batch.iter().enumerate() {
        problems.matrix_mut(index).unwrap().copy_from_slice(&columns.concat());
    }
    device.scope(|scope| scope.run(LeastSquares::new(&problems, &mut solutions))).unwrap();
    solutions
}

/// Columns with no pattern, whose sizes span twelve powers of ten.
fn scattered(rows: usize, unknowns: usize) -> Columns {
    let value = |row: usize, column: usize| (((row + 1) * (column + 3)).pow(2) as f64).sin();
    let size = |column: usize| 1e3_f64.powi(column as i32 % 5);
    (0..=unknowns).map(|column| (0..rows).map(|row| value(row, column) * size(column)).collect()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(is_close, "{found:?} is not {expected:?}");
}

/// The residuals are what the estimates leave, no column explains any more of them, and the
/// covariance inverts the normal matrix.
fn check_optimal(device: &Device, unknowns: usize, rows: &[usize]) {
    let batch: Vec<_> = rows.iter().map(|&rows| scattered(rows, unknowns)).collect();
    let solutions = solve(device, &batch);
    for (index, columns) in batch.iter().enumerate() {
        let (solution, (measured, design)) = (solutions.get(index).unwrap(), columns.split_last().unwrap());
        let norm = |column: &[f64]| dot(column, column).sqrt();
        assert_eq!(solution.rank, unknowns);
        for (row, (value, residual)) in measured.iter().zip(solution.residuals).enumerate() {
            let fitted: f64 = design.iter().zip(solution.estimates).map(|(column, x)| column[row] * x).sum();
            assert_close(&[(value - fitted - residual) / norm(measured)], &[0.0]);
        }
        for (i, column) in design.iter().enumerate() {
            assert_close(&[dot(column, solution.residuals) / norm(column) / norm(measured)], &[0.0]);
            let normal: Vec<f64> = design.iter().map(|other| dot(column, other)).collect();
            for (j, covariance) in solution.covariance.chunks(unknowns).enumerate() {
                assert_close(
                    &[dot(&normal, covariance) * norm(&design[j]) / norm(column)],
                    &[f64::from(i == j)],
                );
            }
        }
    }
}

fn check_awkward(device: &Device) {
    let batch = [
        vec![vec![0.0; 4], vec![1.0; 4], vec![1.0, 2.0, 3.0, 6.0]],
        vec![vec![1.0, 2.0], vec![1.0, 2.0], vec![2.0, 4.0]],
        vec![vec![3.0], vec![4.0], vec![25.0]],
        vec![vec![]; 3],
        vec![vec![1.0, 0.0], vec![0.0, 1.0], vec![f64::NAN, 1.0]],
        vec![vec![1.0, f64::INFINITY], vec![0.0, 1.0], vec![1.0, 1.0]],
    ];
    let solutions = solve(device, &batch);
    let [zero_column, twins, one_row, no_rows, nan, infinite] =
        std::array::from_fn(|n| solutions.get(n).unwrap());
    assert_close(zero_column.estimates, &[0.0, 3.0]);
    assert_close(zero_column.covariance, &[0.0, 0.0, 0.0, 0.25]);
    assert_close(&[zero_column.error_of(&[5.0, -4.0])], &[2.0]);
    assert_close(twins.estimates, &[1.0, 1.0]);
    assert_close(twins.covariance, &[0.05; 4]);
    assert_close(one_row.estimates, &[3.0, 4.0]);
    assert_close(no_rows.estimates, &[0.0, 0.0]);
    assert_eq!([zero_column, twins, one_row, no_rows].map(|solution| solution.rank), [1, 1, 1, 0]);
    assert!(nan.estimates.iter().chain(infinite.estimates).all(|estimate| estimate.is_nan()));
}

#[test]
fn the_cpu_finds_the_optimum_of_badly_scaled_problems() {
    for unknowns in [1, 6, 24, 49] {
        check_optimal(&Device::cpu(), unknowns, &[70, 97]);
    }
}

#[test]
fn a_gpu_finds_the_optimum_with_no_help_from_the_cpu() {
    TestGpu::any().run(|| {
        let gpu = Device::cuda(0).unwrap();
        check_optimal(&gpu, 6, &[9, 32, 70]);
        // More patches than a block has threads.
        check_optimal(&gpu, 89, &[131]);
        let counters = gpu.counters();
        assert_eq!((counters.launches, counters.downloads, counters.fallbacks), (4, 2, 0));
    });
}

#[test]
fn the_cpu_gives_thin_problems_the_least_norm_and_broken_ones_nan() {
    check_awkward(&Device::cpu());
}

#[test]
fn a_gpu_gives_thin_problems_the_least_norm_and_broken_ones_nan() {
    TestGpu::any().run(|| check_awkward(&Device::cuda(0).unwrap()));
}

#[test]
fn a_problem_too_wide_for_shared_memory_is_solved_on_the_cpu() {
    TestGpu::any().run(|| {
        let gpu = Device::cuda(0).unwrap();
        check_optimal(&gpu, 250, &[400]);
        assert_eq!(gpu.counters().fallbacks, 1);
    });
}
