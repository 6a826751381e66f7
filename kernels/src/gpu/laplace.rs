//! Conjugate gradients on a GPU. A thread takes a strip, and the scalars never leave the device.

use super::{Input, Output, thread};
use crate::lanes::Lanes;
use crate::laplace::{Descend, Mesh, Multiply, Pass, Ring, STRANDS, Scalars, Turn, Vector, strand};

/// An array that is given only to a [`Pass`] that [`sweep`] runs.
struct Shared(Output<f64>);

impl Vector for Shared {
    #[inline(always)]
    fn get<L: Lanes>(&self, cell: usize) -> L {
        // SAFETY: a pass uses only the cells of its strip, and each strip goes to one thread.
        L::splat(unsafe { self.0.get(cell) })
    }

    #[inline(always)]
    fn set<L: Lanes>(&mut self, cell: usize, values: L) {
        // SAFETY: as in `get`.
        unsafe { *self.0.at(cell) = values.lane(0) };
    }
}

#[inline(always)]
fn sweep(sectors: u64, rings: &[Ring], mut pass: impl Pass, sums: Output<f64>) {
    let mesh = Mesh { rings, sectors: sectors as usize };
    for strip in thread::grid_stride(mesh.bands() * mesh.sectors) {
        let sum = pass.strips(&mesh, strip / mesh.sectors, strip % mesh.sectors);
        // SAFETY: each strip goes to one thread.
        unsafe { *sums.at(strip) = sum };
    }
}

/// [`Multiply`].
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn laplace_multiply(
    sectors: u64,
    rings: Input<Ring>,
    direction: Input<f64>,
    image: Output<f64>,
    sums: Output<f64>,
) {
    sweep(sectors, &rings, Multiply { direction: &direction, image: Shared(image) }, sums);
}

/// [`Descend`].
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn laplace_descend(
    sectors: u64,
    rings: Input<Ring>,
    scalars: Input<Scalars>,
    weights: Input<f64>,
    image: Input<f64>,
    residual: Output<f64>,
    sums: Output<f64>,
) {
    let pass =
        Descend { step: scalars[0].step, image: &image, weights: &weights, residual: Shared(residual) };
    sweep(sectors, &rings, pass, sums);
}

/// [`Turn`].
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn laplace_turn(
    sectors: u64,
    rings: Input<Ring>,
    scalars: Input<Scalars>,
    weights: Input<f64>,
    residual: Input<f64>,
    direction: Output<f64>,
    solution: Output<f64>,
    sums: Output<f64>,
) {
    let (direction, solution) = (Shared(direction), Shared(solution));
    let pass = Turn { scalars: scalars[0], weights: &weights, residual: &residual, direction, solution };
    sweep(sectors, &rings, pass, sums);
}

/// Adds up the strips' sums, and gives the total to the scalars: as that of [`Descend`] if `is_misfit`
/// is 1, and of [`Multiply`] if it is 0.
///
/// # Safety
/// There is one block, with a thread and a shared value for each strand.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn laplace_total(is_misfit: u64, sums: Input<f64>, scalars: Output<Scalars>) {
    let strands = thread::shared::<f64>();
    // SAFETY: each thread writes its own value before the barrier, and only the first goes on.
    unsafe {
        *strands.at(thread::index()) = strand(&sums, thread::index());
        thread::barrier();
        if thread::index() == 0 {
            let (total, scalars) = (strands.view(0..STRANDS).iter().sum(), scalars.at(0));
            if is_misfit == 1 { scalars.after_descend(total) } else { scalars.after_multiply(total) }
        }
    }
}
