//! Which column of an IMF file holds what.

use superdarn_core::{Error, Result};

use super::header::{Clock, Header};
use super::rows::Row;
use super::{ImfSample, omni};

pub const COLUMNS: &str = "year, month, day, hour, minute, second, Bx, By, Bz, and optionally Vx and Kp";

#[derive(Clone, Copy)]
pub enum Layout {
    /// RST's columns, with the time starting in this one.
    Positional(usize),
    Named(Columns),
}

#[derive(Clone, Copy)]
pub struct Columns {
    pub time: Clock,
    /// No model uses Bx, so a listing may lack it.
    pub bx: Option<usize>,
    pub by: usize,
    pub bz: usize,
    /// The column, and its sign as Vx.
    pub wind: Option<(usize, f32)>,
    /// The column, and how many of its units make one of Kp.
    pub kp: Option<(usize, f32)>,
    /// The number of cells in a row that was not cut off.
    pub len: usize,
}

impl Layout {
    /// What the lines above a row say of its columns.
    pub fn stated(row: &Row<'_>) -> Result<Option<Self>> {
        if let Some(columns) = omni::listed(row.heading.iter().copied(), row)? {
            return Ok(Some(Self::Named(columns)));
        }
        for header in Header::above(row) {
            let Some(columns) = Columns::named(&header, Clock::From(0))? else { continue };
            if let Some(time) = header.clock(row, columns.bx.unwrap_or(columns.by))? {
                return Ok(Some(Self::Named(Columns { time, ..columns })));
            }
            if columns.bx.is_some_and(|bx| ![bx, columns.by, columns.bz].is_sorted()) {
                return Err(Error::malformed(format!(
                    "the header above does not match this row, and has another order than {COLUMNS}"
                )));
            }
        }
        Ok(None)
    }

    /// What a file with no header must hold, from its first row and those after it.
    pub fn implied<'a>(row: &Row<'_>, legend: &str, rest: impl Iterator<Item = Row<'a>>) -> Result<Self> {
        if !omni::is_omni(row) {
            return Ok(Self::Positional(row.time_column()));
        }
        let listed = omni::listed(legend.lines(), row)?;
        listed.or_else(|| omni::whole_file(row)).map_or_else(|| omni::subset(row, rest), Ok).map(Self::Named)
    }

    pub fn sample(self, row: &Row<'_>) -> Result<ImfSample> {
        match self {
            Self::Named(columns) => columns.sample(row),
            Self::Positional(first) => {
                let (time, bx) = row.time_from(first)?;
                let field_nt = [row.value(bx)?, row.value(bx + 1)?, row.value(bx + 2)?];
                let count = row.values_from(bx + 3);
                if count > 2 {
                    let found = row.cells.len();
                    return Err(Error::malformed(format!(
                        "expected {COLUMNS}, or a header, found {found} columns"
                    )));
                }
                let optional = |n: usize| (n < count).then(|| row.value(bx + 3 + n)).transpose();
                Ok(ImfSample { time, field_nt, vx_km_s: optional(0)?, kp: optional(1)? })
            }
        }
    }
}

impl Columns {
    /// The columns that a header names, if By and Bz are among them.
    pub fn named(header: &Header, time: Clock) -> Result<Option<Self>> {
        let in_system = |axis, system| header.find(|name| name.starts_with(axis) && name.contains(system));
        let component = |axis| in_system(axis, "gsm").or(in_system(axis, ""));
        let (Some(by), Some(bz)) = (component("by"), component("bz")) else { return Ok(None) };
        if ["by", "bz"]
            .into_iter()
            .any(|axis| in_system(axis, "gse").is_some() && in_system(axis, "gsm").is_none())
        {
            return Err(Error::malformed("By and Bz are in GSE coordinates; the models need them in GSM"));
        }
        let speed = header.find(|name| name.contains("speed") || ["v", "vkms", "vsw"].contains(&name));
        let wind = header
            .find(|name| name.starts_with("vx"))
            .map(|vx| (vx, 1.0))
            .or(speed.map(|speed| (speed, -1.0)));
        let kp = header.one_of(&["kp", "kpindex"]).map(|kp| (kp, 1.0));
        Ok(Some(Self { time, bx: component("bx"), by, bz, wind, kp, len: 0 }))
    }

    fn sample(self, row: &Row<'_>) -> Result<ImfSample> {
        row.cell(self.len.saturating_sub(1))?;
        // Empty cells at the end of a row leave no trace, unless a separator marks them.
        let value = |column| {
            if row.separator.is_some() && column >= row.cells.len() {
                Ok(f32::NAN)
            } else {
                row.value(column)
            }
        };
        let optional =
            |column| (column < row.cells.len() || row.separator.is_some()).then(|| value(column)).transpose();
        let scaled = |column: Option<(usize, f32)>| match column {
            Some((column, unit)) => Ok::<_, Error>(optional(column)?.map(|value| value / unit)),
            None => Ok(None),
        };
        Ok(ImfSample {
            time: self.time.of(row)?,
            field_nt: [self.bx.map_or(Ok(0.0), value)?, value(self.by)?, value(self.bz)?],
            vx_km_s: scaled(self.wind)?,
            kp: scaled(self.kp)?,
        })
    }
}
