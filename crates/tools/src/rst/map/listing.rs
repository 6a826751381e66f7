//! Rows of text, spelled as RST's `printf` spells them.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use superdarn::{Time, Timestamp};

/// Prints a row for each item.
pub fn print<T>(items: impl Iterator<Item = superdarn::Result<T>>, row: impl Fn(&T) -> String) -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    for item in items {
        writeln!(output, "{}", row(&item?))?;
    }
    Ok(output.flush()?)
}

pub fn date_and_time(time: Time) -> String {
    let Timestamp { year, month, day, hour, minute, second, .. } = time.timestamp();
    format!("{year:04} {month:02} {day:02} {hour:02} {minute:02} {second:02}")
}

/// C's `%g`, with this many significant digits.
pub fn general(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    let Some((mantissa, Ok(exponent))) =
        scientific.split_once('e').map(|(mantissa, power)| (mantissa, power.parse::<i32>()))
    else {
        return scientific.to_lowercase();
    };
    let trimmed = |number: &str| {
        if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
            .to_owned()
    };
    match usize::try_from(digits as i32 - 1 - exponent) {
        Ok(decimals) if exponent >= -4 => trimmed(&format!("{value:.decimals$}")),
        _ => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelled_as_printf_spells_them() {
        let values = [
            0.0,
            -62.0,
            1200.0,
            83.123456,
            999_999.5,
            1e32,
            0.0001,
            0.000012345,
            f64::NAN,
            f64::NEG_INFINITY,
        ];
        let expected =
            ["0", "-62", "1200", "83.1235", "1e+06", "1e+32", "0.0001", "1.2345e-05", "nan", "-inf"];
        assert_eq!(values.map(|value| general(value, 6)), expected);
        assert_eq!([57.5, 58.5, 60.0].map(|value| general(value, 2)), ["58", "58", "60"]);
    }
}
