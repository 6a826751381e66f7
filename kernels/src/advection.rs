//! What a flow does to the contents of square cells, by an upwind finite-volume scheme.

use crate::lanes::Lanes;

/// The rows and columns of still, empty cells that surround the others.
pub const MARGIN: usize = 2;

/// A smaller value is set to zero, before it can lose precision.
const NEGLIGIBLE: f64 = 1e-200;

plain_data! {
    /// One stage of a time step: a step of Euler's method, mixed with what the target holds.
    pub struct Stage {
        /// The number of cells in a row, with the margins.
        pub columns: u64,
        /// The length of the step.
        pub step_s: f64,
        /// The share of the target's value that is kept.
        pub kept: f64,
    }
}

/// A steady flow. Each array has a value for each cell, row by row.
#[derive(Clone, Copy, Debug)]
pub struct Flow<'a> {
    /// The volume that enters in a second from the cell before, in the same row.
    pub along: &'a [f64],
    /// The same from the row before.
    pub across: &'a [f64],
    /// One over the cell's volume.
    pub per_volume: &'a [f64],
}

impl Stage {
    /// The cells that are advanced, out of `len`: all but the rows of the margins.
    #[inline(always)]
    pub fn cells(&self, len: usize) -> core::ops::Range<usize> {
        MARGIN * self.columns as usize..len - MARGIN * self.columns as usize
    }

    /// The target's new values at the cells from `cell` on, given its old ones there.
    #[inline(always)]
    pub fn advance<L: Lanes>(&self, flow: &Flow<'_>, source: &[f64], cell: usize, old: L) -> L {
        let gain = net_inflow::<L>(flow.along, source, cell, 1)
            + net_inflow::<L>(flow.across, source, cell, self.columns as usize);
        let stepped = L::load(source, cell) + gain * (L::load(flow.per_volume, cell) * self.step_s);
        let mixed = old * self.kept + stepped * (1.0 - self.kept);
        mixed.or_zero(!mixed.abs().lt(L::splat(NEGLIGIBLE)))
    }
}

/// What enters by one face less what leaves by the opposite one. Neighbours are `step` apart.
#[inline(always)]
fn net_inflow<L: Lanes>(fluxes: &[f64], values: &[f64], cell: usize, step: usize) -> L {
    let (before, own, after) =
        (L::load(values, cell - step), L::load(values, cell), L::load(values, cell + step));
    // The cells on both sides of a face compute the same bits for it, so nothing is lost between them.
    carried(L::load(fluxes, cell), [L::load(values, cell - 2 * step), before, own, after])
        - carried(L::load(fluxes, cell + step), [before, own, after, L::load(values, cell + 2 * step)])
}

/// What a flux carries through the face in the middle of four cells.
///
/// The value at the face is the upwind cell's, plus half of its slope as van Leer's monotonised central
/// limiter allows. So it lies between the values on either side, and is at most twice the upwind one.
#[inline(always)]
fn carried<L: Lanes>(flux: L, [a, b, c, d]: [L; 4]) -> L {
    let is_forward = L::zero().lt(flux);
    let upwind = L::select(is_forward, b, c);
    let (behind, ahead) = (upwind - L::select(is_forward, a, d), L::select(is_forward, c, b) - upwind);
    let rise = least(least(behind.abs(), ahead.abs()), (behind + ahead).abs() * 0.25);
    flux * (upwind + rise.times_sign_of(ahead).or_zero(L::zero().lt(behind.times_sign_of(ahead))))
}

#[inline(always)]
fn least<L: Lanes>(a: L, b: L) -> L {
    L::select(a.lt(b), a, b)
}
