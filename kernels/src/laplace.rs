//! The passes of conjugate gradients for Laplace's equation on rings of cells, with no stored matrix.
//!
//! An iteration is [`Multiply`], [`Descend`] and [`Turn`]. The first two also make a dot product, whose
//! order of summation is the same on every device: down each strip, which is one sector of a band of
//! rings; then along each [`strand`] of strips; and last across the strands.

use core::ops::Range;

use crate::lanes::Lanes;

/// The rings in a band.
const BAND_RINGS: usize = 8;
/// The number of strands. The strips' sums are padded with zeros to a multiple of it.
pub const STRANDS: usize = 32;

plain_data! {
    /// How strongly a ring's cells are tied to their neighbours: a face's length over the distance across it.
    pub struct Ring {
        /// To the ring before; zero for the first.
        pub inward: f64,
        /// To the ring after; zero for the last.
        pub outward: f64,
        /// To each neighbour in the ring.
        pub sideways: f64,
    }

    /// The numbers that one pass leaves for the next.
    pub struct Scalars {
        /// The square of the residual, by the cells' weights.
        pub misfit: f64,
        /// How far to go in the present direction.
        pub step: f64,
        /// How much of that direction the next one keeps.
        pub carry: f64,
    }
}

impl Scalars {
    /// Takes the total of [`Multiply`]. Once the solution is exact, that is zero and nothing moves.
    #[inline(always)]
    pub fn after_multiply(&mut self, curvature: f64) {
        self.step = if curvature > 0.0 { self.misfit / curvature } else { 0.0 };
    }

    /// Takes the total of [`Descend`].
    #[inline(always)]
    pub fn after_descend(&mut self, misfit: f64) {
        (self.carry, self.misfit) = (if self.misfit > 0.0 { misfit / self.misfit } else { 0.0 }, misfit);
    }
}

/// Rings of equally many cells. An array over them goes ring by ring.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    /// The rings, from the pole outwards.
    pub rings: &'a [Ring],
    /// The cells in each.
    pub sectors: usize,
}

impl Mesh<'_> {
    /// The number of bands.
    #[inline(always)]
    pub fn bands(&self) -> usize {
        self.rings.len().div_ceil(BAND_RINGS)
    }

    /// The rings of a band.
    #[inline(always)]
    pub fn band(&self, band: usize) -> Range<usize> {
        band * BAND_RINGS..self.rings.len().min((band + 1) * BAND_RINGS)
    }

    /// What flows out of the cells from this sector on: minus the Laplacian, times the cell's area.
    #[inline(always)]
    pub fn outflow<L: Lanes>(&self, values: &[f64], ring: usize, sector: usize) -> L {
        let (Ring { inward, outward, sideways }, sectors) = (self.rings[ring], self.sectors);
        let row = &values[ring * sectors..][..sectors];
        let (own, last) = (L::load(row, sector), sectors - 1);
        let west = match sector {
            0 => L::from_fn(|lane| row[if lane == 0 { last } else { lane - 1 }]),
            _ => L::load(row, sector - 1),
        };
        let east = match sector + L::WIDTH == sectors {
            true => L::from_fn(|lane| row[if lane + 1 == L::WIDTH { 0 } else { sector + lane + 1 }]),
            false => L::load(row, sector + 1),
        };
        let inner = L::load(values, ring.saturating_sub(1) * sectors + sector);
        let outer = L::load(values, (ring + 1).min(self.rings.len() - 1) * sectors + sector);
        (own - inner) * inward + (own - outer) * outward + ((own - west) + (own - east)) * sideways
    }
}

/// An array that a pass changes. Each strip uses only its own cells.
pub trait Vector {
    /// The values from `cell` on.
    fn get<L: Lanes>(&self, cell: usize) -> L;
    /// Replaces them.
    fn set<L: Lanes>(&mut self, cell: usize, values: L);
}

impl Vector for &mut [f64] {
    #[inline(always)]
    fn get<L: Lanes>(&self, cell: usize) -> L {
        L::load(self, cell)
    }

    #[inline(always)]
    fn set<L: Lanes>(&mut self, cell: usize, values: L) {
        values.store(self, cell);
    }
}

/// Work on every cell.
pub trait Pass {
    /// Does the cells from this sector on, and returns their terms of the dot product.
    fn cells<L: Lanes>(&mut self, mesh: &Mesh<'_>, ring: usize, sector: usize) -> L;

    /// Does the strips from this sector on, and returns their sums.
    #[inline(always)]
    fn strips<L: Lanes>(&mut self, mesh: &Mesh<'_>, band: usize, sector: usize) -> L {
        let mut sum = L::zero();
        for ring in mesh.band(band) {
            sum = sum + self.cells::<L>(mesh, ring, sector);
        }
        sum
    }
}

/// Applies the operator to the direction of search.
#[derive(Debug)]
pub struct Multiply<'a, V> {
    /// That direction. It is zero at the cells that are held.
    pub direction: &'a [f64],
    /// The result.
    pub image: V,
}

impl<V: Vector> Pass for Multiply<'_, V> {
    #[inline(always)]
    fn cells<L: Lanes>(&mut self, mesh: &Mesh<'_>, ring: usize, sector: usize) -> L {
        let (cell, image) = (ring * mesh.sectors + sector, mesh.outflow::<L>(self.direction, ring, sector));
        self.image.set(cell, image);
        image * L::load(self.direction, cell)
    }
}

/// Updates the residual for a step in that direction.
#[derive(Debug)]
pub struct Descend<'a, V> {
    /// [`Scalars::step`].
    pub step: f64,
    /// The result of [`Multiply`].
    pub image: &'a [f64],
    /// One over the operator's diagonal, which preconditions it; zero at the cells that are held.
    pub weights: &'a [f64],
    /// What flows into each cell.
    pub residual: V,
}

impl<V: Vector> Pass for Descend<'_, V> {
    #[inline(always)]
    fn cells<L: Lanes>(&mut self, mesh: &Mesh<'_>, ring: usize, sector: usize) -> L {
        let cell = ring * mesh.sectors + sector;
        let residual = self.residual.get::<L>(cell) - L::load(self.image, cell) * self.step;
        self.residual.set(cell, residual);
        residual.square() * L::load(self.weights, cell)
    }
}

/// Takes that step, and chooses the next direction.
#[derive(Debug)]
pub struct Turn<'a, V> {
    /// The results of the other two passes.
    pub scalars: Scalars,
    /// As in [`Descend`].
    pub weights: &'a [f64],
    /// As in [`Descend`].
    pub residual: &'a [f64],
    /// As in [`Multiply`].
    pub direction: V,
    /// The values so far.
    pub solution: V,
}

impl<V: Vector> Pass for Turn<'_, V> {
    #[inline(always)]
    fn cells<L: Lanes>(&mut self, mesh: &Mesh<'_>, ring: usize, sector: usize) -> L {
        let cell = ring * mesh.sectors + sector;
        let direction = self.direction.get::<L>(cell);
        self.solution.set(cell, self.solution.get::<L>(cell) + direction * self.scalars.step);
        let downhill = L::load(self.residual, cell) * L::load(self.weights, cell);
        self.direction.set(cell, downhill + direction * self.scalars.carry);
        L::zero()
    }
}

/// The totals of the strands from `first` on. A strand is every [`STRANDS`]th of the strips' sums.
#[inline(always)]
pub fn strand<L: Lanes>(sums: &[f64], first: usize) -> L {
    let mut total = L::zero();
    for round in 0..sums.len() / STRANDS {
        total = total + L::load(sums, round * STRANDS + first);
    }
    total
}
