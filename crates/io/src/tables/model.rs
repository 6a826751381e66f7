//! `.spx` files: the patterns of the statistical convection models.

use num_complex::Complex32;
use superdarn_core::tables::ModelPattern;
use superdarn_core::{Error, Result};

use crate::text::number;

const TITLE_LINES: usize = 3;
const MAX_DEGREE: usize = 20;

/// Reads the titles, the boundary, the degree and order, then rows of l, m and a complex coefficient.
pub fn parse(text: &str) -> Result<ModelPattern> {
    let mut cells = text.lines().skip(TITLE_LINES).flat_map(str::split_ascii_whitespace);
    let mut next = || cells.next().unwrap_or("the end of the file");
    let mut pattern = ModelPattern::default();
    pattern.boundary_deg = number(next(), "a latitude")?;
    pattern.degree = number(next(), "a degree")?;
    let order: usize = number(next(), "an order")?;
    if pattern.degree > MAX_DEGREE {
        return Err(Error::malformed(format!(
            "degree {} is above the limit of {MAX_DEGREE}",
            pattern.degree
        )));
    }
    for m in (0..=pattern.degree).flat_map(|l| (0..=2 * l).map(move |n| n.abs_diff(l))) {
        let [_, _, real, imaginary] = [next(), next(), next(), next()];
        let term = Complex32::new(number(real, "a coefficient")?, number(imaginary, "a coefficient")?);
        pattern.coefficients_kv.push(if m <= order { term } else { Complex32::ZERO });
    }
    Ok(pattern)
}
