//! A row for each grid vector.

use superdarn_core::Result;
use superdarn_core::records::{Grid, Vector};

use super::headings::*;
use super::{Cell, Content, Locator, Table};
use crate::HeightModel;

struct Row<'a> {
    grid: &'a Grid,
    vector: &'a Vector,
    cell: Cell,
    mlt_h: f64,
}

impl Row<'_> {
    /// A power or a width, which a grid holds as zero if it has none. No real one has an error of zero.
    fn extension(&self, value: f32) -> f32 {
        if self.grid.extended && self.vector.power_error_db != 0.0 { value } else { f32::NAN }
    }
}

impl Locator {
    /// A row for each vector of these grids, with the local time of the middle of its grid.
    ///
    /// # Errors
    /// A date is outside the tables.
    pub fn vector_table<'a>(&self, grids: impl IntoIterator<Item = &'a Grid>) -> Result<Table> {
        let mut rows = Vec::new();
        for grid in grids {
            let clock = self.clock(grid.start.midpoint(grid.end))?;
            for vector in &grid.vectors {
                let cell = self.cell(vector, grid.start)?;
                rows.push(Row { grid, vector, cell, mlt_h: clock.mlt_h(cell.centre.mlon_deg) });
            }
        }
        Ok(table(&rows, self.cell_height_km()))
    }
}

fn table(rows: &[Row<'_>], height_km: f64) -> Table {
    let mut table =
        Table::new(Content::Vectors, "grid vectors", HeightModel::Standard { height_km }, &[rows.len()]);
    table.add(TIME, rows, |row| row.grid.start);
    table.add(DURATION, rows, |row| row.grid.end - row.grid.start);
    table.add(STATION, rows, |row| row.vector.station);
    table.add(CHANNEL, rows, |row| row.vector.channel);
    table.add(heading("cell", "", "number of the grid cell"), rows, |row| row.vector.cell);
    table.add(LAT, rows, |row| row.cell.centre.lat_deg);
    table.add(LON, rows, |row| row.cell.centre.lon_deg);
    table.add(MLAT, rows, |row| row.cell.centre.mlat_deg);
    table.add(MLON, rows, |row| row.cell.centre.mlon_deg);
    table.add(MLT, rows, |row| row.mlt_h);
    let azimuth = heading("azimuth", "degree", "direction of the flow, east of geographic north");
    table.add(azimuth, rows, |row| row.cell.azimuth_deg);
    let azimuth = heading("mazimuth", "degree", "direction of the flow, east of magnetic north");
    table.add(azimuth, rows, |row| row.vector.azimuth_deg);
    // Older files have no ranges, and read as zero.
    table.add(RANGE, rows, |row| Some(row.vector.slant_range_km).filter(|&km| km != 0.0).unwrap_or(f32::NAN));
    let speed = heading("speed", "m s-1", "line-of-sight speed, towards the azimuth");
    table.add(speed, rows, |row| row.vector.speed_m_s);
    table.add(heading("speed_e", "m s-1", "error of the speed"), rows, |row| row.vector.speed_error_m_s);
    table.add(POWER, rows, |row| row.extension(row.vector.power_db));
    table.add(POWER_ERROR, rows, |row| row.extension(row.vector.power_error_db));
    table.add(WIDTH, rows, |row| row.extension(row.vector.width_m_s));
    table.add(WIDTH_ERROR, rows, |row| row.extension(row.vector.width_error_m_s));
    table
}
