//! Equations are solved on one device: by [rings](super::rings) where the CPU can, and otherwise as matrices.

use superdarn_algorithms::least_squares::{Fit, LeastSquares, Problems, Solution, Solutions};
use superdarn_core::device::{Arg, Device, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_kernels::PTX;
use superdarn_kernels::harmonics::{Component, design_row, terms};
use superdarn_kernels::lanes::{Lanes, Task};
use superdarn_kernels::least_squares::BLOCK_THREADS;

use super::equations::Equations;
use super::rings::Rings;

#[derive(Default)]
pub struct Solver {
    problems: Problems,
    solutions: Solutions,
}

impl Solver {
    /// Solves the equations of maps of one order, and gives `take` each one's index and solution.
    pub fn solve(
        &mut self,
        maps: &[&Equations],
        device: &Device,
        mut take: impl FnMut(usize, Solution<'_>),
    ) -> Result<(), DeviceError> {
        let Self { problems, solutions } = self;
        let (order, isa) = (maps.first().map_or(0, |map| map.cap.order), device.isa());
        if let [Equations { components, .. }] = maps
            && !device.is_gpu()
            && let Some(rings) = Rings::of(order, components)
            && let Some(fit) = Fit::of_normal_equations(&rings.normal_equations(isa), terms(order), isa)
        {
            take(0, fit.solution(&rings.residuals(fit.estimates(), isa)));
            return Ok(());
        }
        problems.reset(device, terms(order), maps.iter().map(|map| map.components.len()))?;
        device.scope(|scope| {
            scope.run(Matrices { order, maps, problems })?;
            scope.run(LeastSquares::new(problems, solutions))
        })?;
        (0..maps.len()).try_for_each(|index| solutions.get(index).map(|solution| take(index, solution)))
    }
}

/// Fills in the matrices. A GPU is sent six numbers for each row, and expands them itself.
struct Matrices<'a> {
    order: usize,
    maps: &'a [&'a Equations],
    problems: &'a mut Problems,
}

impl Kernel for Matrices<'_> {
    const NAME: &'static str = "map_matrices";

    fn cpu(self, isa: Isa) -> Result<(), DeviceError> {
        for (index, map) in self.maps.iter().enumerate() {
            let matrix = self.problems.matrix_mut(index)?;
            isa.run(Matrix { order: self.order, components: &map.components, matrix });
        }
        Ok(())
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
        let mut components =
            Mirrored::new(launcher.device(), self.maps.iter().map(|map| map.components.len()).sum());
        let all = components.overwrite()?;
        for (map, place) in self.maps.iter().zip(self.problems.places()) {
            all[place.first_row..][..place.rows].copy_from_slice(&map.components);
        }
        let (order, [first_rows, matrices]) = (self.order as u64, self.problems.arguments());
        let arguments = [Arg::value(&order), first_rows, Arg::read(&components), matrices];
        let shape = Shape::blocks(self.maps.len(), BLOCK_THREADS);
        // SAFETY: these are the entry point's parameters, and it checks its indices.
        unsafe { launcher.launch(Entry::new(PTX, "map_matrices"), shape, arguments) }
    }
}

struct Matrix<'a> {
    order: usize,
    components: &'a [Component],
    matrix: &'a mut [f64],
}

impl Task for Matrix<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let rows = self.components.len();
        for (chunk, components) in self.components.chunks_exact(L::WIDTH).enumerate() {
            design_row(
                self.order,
                components,
                #[inline(always)]
                |column, gains: L| {
                    let slots = &mut self.matrix[column * rows + chunk * L::WIDTH..][..L::WIDTH];
                    for (lane, slot) in slots.iter_mut().enumerate() {
                        *slot = gains.lane(lane);
                    }
                },
            );
        }
    }
}
