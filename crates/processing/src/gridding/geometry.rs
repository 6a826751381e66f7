//! Which cell each gate lies in, worked out once for each beam and layout of gates.

use std::f64::consts::PI;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use superdarn_algorithms::aacgm::{Aacgm, Magnetic};
use superdarn_algorithms::dipole::EccentricDipole;
use superdarn_algorithms::gates::{FieldDirection, FieldOfView};
use superdarn_algorithms::igrf::Igrf;
use superdarn_core::device::Mirrored;
use superdarn_core::records::Vector;
use superdarn_core::{Error, ErrorKind, Result, Time, Timestamp};
use superdarn_kernels::Span;
use superdarn_kernels::grid::{Cell, Member};

use super::scans::Scan;
use super::{Coordinates, GridOptions, HeightModel};
use crate::Context;

/// The most gates that are located for one radar. A day of many modes needs some ten thousand.
const MAX_LOCATED_GATES: usize = 1 << 20;

/// Where a beam's gates are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub beam: u16,
    pub gates: u16,
    pub first_gate_km: i16,
    pub gate_length_km: i16,
}

/// The cells as the kernels read them, in the order in which they were first seen.
#[derive(Default)]
pub struct CellTable {
    /// For each cell, a vector that has only its place.
    pub centres: Vec<Vector>,
    pub cells: Mirrored<Cell>,
    pub members: Mirrored<Member>,
}

/// Magnetic coordinates on one day.
enum Frame {
    Aacgm(Aacgm),
    Dipole(EccentricDipole),
}

impl Frame {
    /// The coordinates at `time`. Past the end of the tables they are the latest, with a warning.
    fn at(time: Time, coordinates: Coordinates, context: &Context) -> Result<Self> {
        const FIRST_RADAR_YEAR: i16 = 1983;
        let at = |time| match coordinates {
            Coordinates::EccentricDipole => {
                Ok(Self::Dipole(EccentricDipole::new(&Igrf::at(time, &*context.tables().igrf()?)?)))
            }
            _ => Aacgm::at(time, |year| context.tables().aacgm(year)).map(Self::Aacgm),
        };
        at(time).or_else(|error| {
            let is_outside = matches!(error.kind(), ErrorKind::OutsideTable { .. });
            let mut earlier = (FIRST_RADAR_YEAR..time.timestamp().year).rev().filter(|_| is_outside);
            let year_end = |year| Some((year, at(Timestamp::new(year, 12, 31, 0, 0, 0).time()).ok()?));
            let Some((year, frame)) = earlier.find_map(year_end) else { return Err(error.for_whole_file()) };
            context.warn(format!("{error}; the grids use the magnetic coordinates of the end of {year}"), 0);
            Ok(frame)
        })
    }
}

/// Every layout that a radar has used so far.
pub struct Geometry {
    view: FieldOfView,
    heights: HeightModel,
    frame: Frame,
    context: Context,
    layouts: FxHashMap<Layout, u32>,
    located_gates: usize,
    cell_numbers: FxHashMap<i32, usize>,
    cells: Vec<(Vector, Vec<Member>)>,
    table: Option<Arc<CellTable>>,
}

impl Geometry {
    /// As in RST, the hardware is that of the first scan to be filtered, and the coordinates are those
    /// of the midnight before the data start.
    pub fn new(
        station: i16,
        first: &Scan,
        data_start: Time,
        options: &GridOptions,
        context: &Context,
    ) -> Result<Self> {
        let network = context.tables().network()?;
        let radar = network.radar(station)?;
        // A scan that takes the records after a join may never have been given a start.
        let site = radar.site(first.start.whole_second()).or_else(|_| radar.site(first.end))?;
        Ok(Self {
            view: FieldOfView::new(site),
            heights: options.heights,
            frame: Frame::at(data_start.midnight(), options.coordinates, context)?,
            context: context.clone(),
            layouts: FxHashMap::default(),
            located_gates: 0,
            cell_numbers: FxHashMap::default(),
            cells: Vec::new(),
            table: None,
        })
    }

    /// The number of layouts so far.
    pub fn len(&self) -> u32 {
        self.layouts.len() as u32
    }

    /// The number of a layout. A new one is located with the magnetic field of `time`.
    pub fn number(&mut self, layout: Layout, time: Time) -> Result<u32> {
        if let Some(&number) = self.layouts.get(&layout) {
            return Ok(number);
        }
        self.located_gates += usize::from(layout.gates);
        if self.located_gates > MAX_LOCATED_GATES {
            let message =
                format!("by {time}, changes of mode have put gates in over {MAX_LOCATED_GATES} places");
            return Err(Error::invalid(message));
        }
        let (number, igrf) = (self.len(), self.context.tables().igrf_13()?);
        let field = FieldDirection::new(&igrf, time.timestamp().year);
        for gate in 0..layout.gates {
            let slant_range_km = self.view.slant_range_km(layout.first_gate_km, layout.gate_length_km, gate);
            let position = self.view.locate(layout.beam as i16, slant_range_km, self.heights);
            let (bearing_deg, step_km) =
                (self.view.azimuth_deg(position, &field), layout.gate_length_km.into());
            let Some((place, azimuth_deg)) = (match &self.frame {
                Frame::Aacgm(aacgm) => position.to_magnetic(bearing_deg, step_km, aacgm),
                Frame::Dipole(dipole) => position.to_dipole(bearing_deg, step_km, dipole),
            }) else {
                self.context
                    .warn("some gates have no magnetic coordinates, and were left out of the grid", 0);
                continue;
            };
            let (sine, cosine) = (PI * positive_deg(azimuth_deg) / 180.0).sin_cos();
            let centre = centre_of_cell(place);
            let cell = *self.cell_numbers.entry(centre.cell).or_insert_with(|| {
                self.cells.push((centre, Vec::new()));
                self.cells.len() - 1
            });
            let member = Member {
                direction: [cosine, sine],
                slant_range_km,
                corotation_m_s: self.view.corotation_m_s(bearing_deg),
                geometry: number,
                beam: layout.beam,
                gate,
            };
            self.cells[cell].1.push(member);
        }
        self.layouts.insert(layout, number);
        self.table = None;
        Ok(number)
    }

    /// The cells so far. The table is shared, so that a GPU keeps it, until there is a new layout.
    pub fn table(&mut self) -> Arc<CellTable> {
        Arc::clone(self.table.get_or_insert_with(|| {
            let (mut cells, mut all) = (Vec::new(), Vec::new());
            for (_, members) in &mut self.cells {
                members.sort_by_key(|member| member.beam);
                cells.push(Cell { members: Span::new(all.len(), members.len()) });
                all.extend_from_slice(members);
            }
            let centres = self.cells.iter().map(|(centre, _)| *centre).collect();
            Arc::new(CellTable { centres, cells: cells.into(), members: all.into() })
        }))
    }
}

fn positive_deg(angle_deg: f64) -> f64 {
    if angle_deg < 0.0 { angle_deg + 360.0 } else { angle_deg }
}

/// Cells are a degree of latitude high, and as near to square as a whole number in each ring allows.
fn centre_of_cell(place: Magnetic) -> Vector {
    let (sign, ring) = (if place.mlat_deg > 0.0 { 1.0 } else { -1.0 }, place.mlat_deg.abs().trunc());
    let cells_per_deg = (360.0 * ((ring + 0.5) * PI / 180.0).cos() + 0.5).trunc() / 360.0;
    let column = (positive_deg(place.mlon_deg) * cells_per_deg).trunc();
    let mut centre = Vector::default();
    (centre.mlat_deg, centre.mlon_deg) =
        ((sign * (ring + 0.5)) as f32, ((column + 0.5) / cells_per_deg) as f32);
    centre.cell = (sign * (1000.0 * ring + column)) as i32;
    centre
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ring_around_the_pole_has_three_cells() {
        let centre = centre_of_cell(Magnetic { mlat_deg: -89.2, mlon_deg: -1.0 });
        assert_eq!((centre.mlat_deg, centre.mlon_deg, centre.cell), (-89.5, 300.0, -89_002));
    }
}
