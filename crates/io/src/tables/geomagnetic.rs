//! The coefficient files of AACGM-v2 and the IGRF.

use superdarn_core::tables::{AacgmEpoch, GaussCoefficients, IgrfTable};
use superdarn_core::{Error, Result};

use crate::text::{self, number};

/// The first epoch that is kept. SuperDARN's first radar is from 1983.
const FIRST_YEAR: f64 = 1980.0;

pub fn parse_aacgm(text: &str) -> Result<AacgmEpoch> {
    let mut epoch = AacgmEpoch(Box::new([[[[0.0; AacgmEpoch::HARMONICS]; 3]; 5]; 2]));
    let mut cells = text.split_ascii_whitespace();
    for slot in epoch.0.iter_mut().flatten().flatten().flatten() {
        *slot = number(cells.next().unwrap_or("the end of the file"), "a coefficient")?;
    }
    Ok(epoch)
}

/// Reads a header of `g/h n m`, the epochs and a title for the secular variation, then the rows below it.
pub fn parse_igrf(text: &str) -> Result<IgrfTable> {
    let mut lines = text::lines(text).skip_while(|(_, line)| !line.starts_with("g/h"));
    let (_, header) = lines.next().ok_or_else(|| Error::malformed("found no line that starts with `g/h`"))?;
    let years = header.split_ascii_whitespace().skip(3).map_while(|cell| cell.parse().ok());
    let mut table = IgrfTable::default();
    table.epochs =
        years.filter(|&year| year >= FIRST_YEAR).map(|year| (year, GaussCoefficients::default())).collect();
    for (line_number, line) in lines {
        parse_igrf_row(line, &mut table).map_err(|error| error.at_line(line_number))?;
    }
    Ok(table)
}

fn parse_igrf_row(line: &str, table: &mut IgrfTable) -> Result<()> {
    let mut cells = line.split_ascii_whitespace();
    let kind = usize::from(cells.next() == Some("h"));
    let mut index = |what| number::<usize>(cells.next().unwrap_or_default(), what);
    let (degree, order) = (index("a degree")?, index("an order")?);
    if degree > IgrfTable::DEGREE || order > degree {
        return Err(Error::malformed(format!("there is no harmonic of degree {degree} and order {order}")));
    }
    let epochs = table.epochs.iter_mut().rev().map(|(_, field)| field);
    for field in std::iter::once(&mut table.secular_variation).chain(epochs) {
        field[degree][order][kind] = number(cells.next_back().unwrap_or_default(), "a coefficient")?;
    }
    Ok(())
}
