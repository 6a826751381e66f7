use superdarn::Context;
use superdarn::analysis::{FillOptions, Quantity, fill};
use superdarn::location::{Magnetic, cell_around};
use superdarn::records::Grid;

use super::column;
use crate::support::all;

#[test]
fn a_measured_ring_gives_a_level_inside_and_a_logarithm_outside() {
    for (sign, resolution_deg) in [(1.0, 1.0), (-1.0, 2.0)] {
        let (mut grid, mut options) = (Grid::default(), FillOptions::default());
        for mlon_deg in (0..360).map(f64::from) {
            let mut vector =
                cell_around(Magnetic { mlat_deg: sign * 80.2, mlon_deg }, resolution_deg).unwrap();
            for width_m_s in [100.0, 300.0] {
                vector.width_m_s = width_m_s;
                grid.vectors.push(vector);
            }
        }
        (grid.extended, options.quantity) = (true, Quantity::Width);
        (options.boundary_deg, options.boundary_value) = (Some(60.0), 50.0);
        let filled = all(fill([Ok(grid.clone())], &options, &Context::default())).remove(0);

        let log = |mlat_deg: f64| ((90.0 - mlat_deg.abs()).to_radians() / 2.0).tan().ln();
        let ring = log(grid.vectors[0].mlat_deg.into());
        for cell in &filled.cells {
            let expected = 200.0 - 150.0 * ((log(cell.mlat_deg) - ring) / (log(60.0) - ring)).max(0.0);
            assert!((cell.value - expected).abs() < 0.3 && sign * cell.mlat_deg > 60.0, "{cell:?}");
            assert_eq!(cell.is_filled, grid.vectors.iter().all(|vector| vector.cell != cell.cell));
            assert!(cell.is_filled || cell.value == 200.0);
        }
        // The cells are nearly square, and cover the cap once.
        let area = 360.0 * (1.0 - 30_f64.to_radians().cos()).to_degrees() / resolution_deg.powi(2);
        assert!((column(&filled.table(), "width").len() as f64 / area - 1.0).abs() < 0.01);
    }
}

#[test]
fn an_empty_grid_warns_and_one_that_cannot_be_filled_is_an_error() {
    let (context, mut options, mut grids) =
        (Context::default(), FillOptions::default(), vec![Grid::default(); 3]);
    let at = |mlat_deg| cell_around(Magnetic { mlat_deg, mlon_deg: 10.0 }, 1.0).unwrap();
    (grids[1].vectors, grids[2].vectors) = (vec![at(85.0), at(-85.0)], vec![at(85.0)]);
    let results = Vec::from_iter(fill(grids.iter().cloned().map(Ok), &options, &context));
    assert!(results[0].as_ref().unwrap().cells.is_empty() && context.take_warnings().len() == 1);
    assert!(results[1].as_ref().is_err_and(|error| error.is_damage() && error.record() == Some(2)));
    assert_eq!(results[2].as_ref().unwrap().cells.last().unwrap().mlat_deg, 84.5);
    options.quantity = Quantity::Power;
    assert!(fill([Ok(grids.remove(2))], &options, &context).next().unwrap().is_err());
}
