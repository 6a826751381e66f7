//! Conjugate gradients, with vectors that stay on the device from the first iteration to the last.

use superdarn_core::device::{Arg, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_kernels::PTX;
use superdarn_kernels::lanes::{Lanes, Task};
use superdarn_kernels::laplace::{Descend, Mesh, Multiply, Pass, Ring, STRANDS, Scalars, Turn, strand};

type Result<T> = std::result::Result<T, DeviceError>;

pub struct Solver {
    sectors: usize,
    strips: usize,
    rings: Mirrored<Ring>,
    weights: Mirrored<f64>,
    solution: Mirrored<f64>,
    residual: Mirrored<f64>,
    direction: Mirrored<f64>,
    image: Mirrored<f64>,
    sums: Mirrored<f64>,
    scalars: Mirrored<Scalars>,
}

impl Solver {
    /// Starts with the mean of the other values in place of each NaN.
    pub fn new(rings: Vec<Ring>, sectors: usize, mut values: Vec<f64>) -> Self {
        let known = || values.iter().filter(|value| !value.is_nan());
        let (mean, mesh) = (known().sum::<f64>() / known().count() as f64, Mesh { rings: &rings, sectors });
        let mut weights = vec![0.0; values.len()];
        for (cell, value) in values.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
            let Ring { inward, outward, sideways } = rings[cell / sectors];
            (*value, weights[cell]) = (mean, 1.0 / (inward + outward + 2.0 * sideways));
        }
        let residual: Vec<f64> = (0..values.len())
            .map(|cell| -mesh.outflow::<f64>(&values, cell / sectors, cell % sectors))
            .collect();
        let direction: Vec<f64> = residual.iter().zip(&weights).map(|(a, b)| a * b).collect();
        let misfit = residual.iter().zip(&direction).map(|(a, b)| a * b).sum();
        let strips = mesh.bands() * sectors;
        Self {
            sectors,
            strips,
            rings: rings.into(),
            weights: weights.into(),
            image: vec![0.0; values.len()].into(),
            solution: values.into(),
            residual: residual.into(),
            direction: direction.into(),
            sums: vec![0.0; strips.next_multiple_of(STRANDS)].into(),
            scalars: vec![Scalars { misfit, ..Scalars::default() }].into(),
        }
    }

    pub fn misfit(&self) -> Result<f64> {
        Ok(self.scalars.read()?[0].misfit)
    }

    pub fn solution(&self) -> Result<&[f64]> {
        self.solution.read()
    }
}

pub struct Iterations<'a> {
    pub solver: &'a mut Solver,
    pub count: usize,
}

impl Kernel for Iterations<'_> {
    const NAME: &'static str = "laplace";

    fn cpu(self, isa: Isa) -> Result<()> {
        isa.run(self)
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<()> {
        let Solver { sectors, strips, rings, weights, solution, residual, direction, image, sums, scalars } =
            self.solver;
        let (sectors, strips, entry) = (*sectors as u64, Shape::items(*strips), |name| Entry::new(PTX, name));
        let mesh = || (Arg::value(&sectors), Arg::read(rings));
        let total = |is_misfit: u64, sums: &Mirrored<f64>, scalars: &mut Mirrored<Scalars>| {
            let shape = Shape::blocks(1, STRANDS as u32).with_shared_bytes(STRANDS * size_of::<f64>());
            let arguments = [Arg::value(&is_misfit), Arg::read(sums), Arg::update(scalars)];
            // SAFETY: these are the entry point's parameters, and the block that it asks for.
            unsafe { launcher.launch(entry("laplace_total"), shape, arguments) }
        };
        for _ in 0..self.count {
            let (sectors, rings) = mesh();
            let arguments = [sectors, rings, Arg::read(direction), Arg::overwrite(image), Arg::update(sums)];
            // SAFETY: these are the entry point's parameters, and it checks its indices.
            unsafe { launcher.launch(entry("laplace_multiply"), strips, arguments)? };
            total(0, sums, scalars)?;

            let ((sectors, rings), step, by) = (mesh(), Arg::read(scalars), Arg::read(weights));
            let arguments =
                [sectors, rings, step, by, Arg::read(image), Arg::update(residual), Arg::update(sums)];
            // SAFETY: likewise.
            unsafe { launcher.launch(entry("laplace_descend"), strips, arguments)? };
            total(1, sums, scalars)?;

            let ((sectors, rings), step, by) = (mesh(), Arg::read(scalars), Arg::read(weights));
            let (direction, solution) = (Arg::update(direction), Arg::update(solution));
            let arguments =
                [sectors, rings, step, by, Arg::read(residual), direction, solution, Arg::update(sums)];
            // SAFETY: likewise.
            unsafe { launcher.launch(entry("laplace_turn"), strips, arguments)? };
        }
        Ok(())
    }
}

impl Task for Iterations<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Result<()> {
        let Solver { sectors, rings, weights, solution, residual, direction, image, sums, scalars, .. } =
            self.solver;
        let (mesh, weights) = (Mesh { rings: rings.read()?, sectors: *sectors }, weights.read()?);
        let (solution, residual, direction) = (solution.update()?, residual.update()?, direction.update()?);
        let (image, sums, scalars) = (image.overwrite()?, sums.update()?, &mut scalars.update()?[0]);
        for _ in 0..self.count {
            sweep::<L>(&mesh, Multiply { direction, image: &mut *image }, sums);
            scalars.after_multiply(total::<L>(sums));
            sweep::<L>(&mesh, Descend { step: scalars.step, image, weights, residual: &mut *residual }, sums);
            scalars.after_descend(total::<L>(sums));
            let (direction, solution) = (&mut *direction, &mut *solution);
            sweep::<L>(&mesh, Turn { scalars: *scalars, weights, residual, direction, solution }, sums);
        }
        Ok(())
    }
}

/// Goes along the rings, as memory does. Each strip's sum still takes its cells in their order.
#[inline(always)]
fn sweep<L: Lanes>(mesh: &Mesh<'_>, mut pass: impl Pass, sums: &mut [f64]) {
    let whole = mesh.sectors - mesh.sectors % L::WIDTH;
    for (band, sums) in sums.chunks_exact_mut(mesh.sectors).take(mesh.bands()).enumerate() {
        sums.fill(0.0);
        for ring in mesh.band(band) {
            for (index, sums) in sums.chunks_exact_mut(L::WIDTH).enumerate() {
                (L::load(sums, 0) + pass.cells::<L>(mesh, ring, index * L::WIDTH)).store(sums, 0);
            }
            for (sector, sum) in sums.iter_mut().enumerate().skip(whole) {
                *sum += pass.cells::<f64>(mesh, ring, sector);
            }
        }
    }
}

#[inline(always)]
fn total<L: Lanes>(sums: &[f64]) -> f64 {
    let mut strands = [0.0; STRANDS];
    for first in (0..STRANDS).step_by(L::WIDTH) {
        strand::<L>(sums, first).store(&mut strands, first);
    }
    strands.iter().sum()
}
