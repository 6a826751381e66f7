//! Markdown tables, printed a row at a time as the figures come in.

pub fn start(caption: &str, heading: &[&str]) {
    println!("\n{caption}\n");
    row(heading);
    println!("{}|", "|---".repeat(heading.len()));
}

pub fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// A row of a name and numbers.
pub fn figures(name: &str, values: &[f64]) {
    row(&[name, &values.iter().copied().map(figure).collect::<Vec<_>>().join(" | ")]);
}

/// A figure, or a blank cell.
pub fn optional(value: Option<f64>) -> String {
    value.map(figure).unwrap_or_default()
}

/// Three significant digits, and no finer than thousandths.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&power| value < power).count();
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits() {
        assert_eq!([1234.4, 45.67, 1.234, 0.0123].map(figure), ["1234", "45.7", "1.23", "0.012"]);
    }
}
