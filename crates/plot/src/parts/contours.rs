//! Contour lines of values on a lattice, by marching squares.

use std::collections::{BTreeMap, BTreeSet};

/// A side of a square, as the indices of its two ends in rising order.
type Side = [usize; 2];

/// The lines along which `values`, stored row by row, equal `level`. Each point is a column and a row.
///
/// A closed line ends with its first point. Squares that have a NaN corner are left out.
pub fn contours(values: &[f64], columns: usize, level: f64) -> Vec<Vec<[f64; 2]>> {
    let mut steps = steps(values, columns, level);
    let crossing = |[from, to]: Side| {
        let share = (level - values[from]) / (values[to] - values[from]);
        let place = |index: usize| [(index % columns) as f64, (index / columns) as f64];
        [0, 1].map(|axis| place(from)[axis] + share * (place(to)[axis] - place(from)[axis]))
    };
    // Open lines come first, so that each is followed from its start. What is left then is loops.
    let entered: BTreeSet<Side> = steps.values().copied().collect();
    let mut starts: Vec<Side> = steps.keys().copied().collect();
    starts.sort_by_key(|side| entered.contains(side));
    let follow =
        |start| std::iter::successors(Some(start), |side| steps.remove(side)).map(crossing).collect();
    starts.into_iter().map(follow).filter(|line: &Vec<_>| line.len() > 1).collect()
}

/// For each side by which a line enters a square, the side by which it leaves.
fn steps(values: &[f64], columns: usize, level: f64) -> BTreeMap<Side, Side> {
    let mut steps = BTreeMap::new();
    let rows = values.len().checked_div(columns).unwrap_or(0);
    for last in (1..rows).flat_map(|row| (1..columns).map(move |column| row * columns + column)) {
        let corners = [last - columns - 1, last - columns, last, last - 1];
        let is_high = corners.map(|corner| values[corner] > level);
        if is_high == [is_high[0]; 4] {
            continue;
        }
        let middle = corners.iter().map(|&corner| values[corner]).sum::<f64>() / 4.0;
        let side = |n: usize| {
            let [from, to] = [corners[n % 4], corners[(n + 1) % 4]];
            [from.min(to), from.max(to)]
        };
        let rises = |n: usize| !is_high[n % 4] && is_high[(n + 1) % 4];
        let falls = |n: usize| is_high[n % 4] && !is_high[(n + 1) % 4];
        // At a saddle two sides fall. The middle says whether the high corners are joined or cut off.
        let turns = if middle > level { [3, 2, 1] } else { [1, 2, 3] };
        for entry in (0..4).filter(|&n| rises(n) && !middle.is_nan()) {
            let exit = turns.into_iter().map(|turn| entry + turn).find(|&n| falls(n));
            steps.extend(exit.map(|exit| (side(entry), side(exit))));
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lattice(value: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        (0..21 * 21).map(|index| value(f64::from(index % 21), f64::from(index / 21))).collect()
    }

    #[test]
    fn a_cone_has_one_closed_circle() {
        let lines = contours(&lattice(|x, y| (x - 10.0).hypot(y - 9.0)), 21, 6.5);
        let [circle] = &lines[..] else { panic!("{lines:?}") };
        assert!(circle.len() > 40 && circle.first() == circle.last());
        assert!(circle.iter().all(|[x, y]| ((x - 10.0).hypot(y - 9.0) - 6.5).abs() < 0.03));
    }

    #[test]
    fn a_saddle_has_two_whole_lines_that_keep_to_their_own_corners() {
        for level in [-0.1, 0.1] {
            let lines = contours(&lattice(|x, y| (x - 10.5) * (y - 10.5)), 21, level);
            assert_eq!(lines.len(), 2);
            for line in lines {
                let corner = |[x, y]: [f64; 2]| [x > 10.5, y > 10.5];
                assert!(line.len() >= 20 && line.iter().all(|&point| corner(point) == corner(line[0])));
            }
        }
    }
}
