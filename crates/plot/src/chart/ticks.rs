//! Round numbers and times for the marks on an axis.

use superdarn_core::{Time, Timestamp};

const DAY_S: f64 = 86_400.0;

#[derive(Clone, Debug, Default)]
pub struct Ticks {
    /// Each with its label. A second line follows a line end.
    pub major: Vec<(f64, String)>,
    pub minor: Vec<f64>,
}

impl Ticks {
    /// At most about `most` steps of 1, 2 or 5 times a power of ten.
    pub fn linear(limits @ [low, high]: [f64; 2], most: f64) -> Self {
        let step = round_step((high - low) / most);
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let is_two = (step / 10f64.powf((step.log10() + 1e-9).floor())).round() == 2.0;
        Self {
            major: multiples(limits, step).map(|value| (value, number(value, decimals))).collect(),
            minor: multiples(limits, step / if is_two { 2.0 } else { 5.0 }).collect(),
        }
    }

    /// Powers of ten, for an axis whose values are their logarithms.
    pub fn decades(limits @ [low, high]: [f64; 2], most: f64) -> Self {
        let label = |power: f64| match power {
            -2.0..5.0 => number(10f64.powf(power), (-power).max(0.0) as usize),
            _ => format!("1e{}", number(power, 0)),
        };
        let major = multiples(limits, ((high - low) / most).ceil()).map(|power| (power, label(power)));
        Self { major: major.collect(), minor: multiples(limits, 1.0).collect() }
    }

    /// Times of day, for seconds since 1970. Midnights have their dates, if there are several days.
    pub fn times(limits @ [start, end]: [f64; 2], most: f64) -> Self {
        // Seconds between major ticks, and between minor ones.
        const STEPS: [[u32; 2]; 15] = [
            [1, 1],
            [5, 1],
            [10, 2],
            [30, 10],
            [60, 10],
            [120, 30],
            [300, 60],
            [600, 120],
            [900, 300],
            [1800, 600],
            [3600, 900],
            [7200, 1800],
            [10_800, 3600],
            [21_600, 3600],
            [43_200, 10_800],
        ];
        let least_s = (end - start) / most;
        let days = || [round_step((least_s / DAY_S).max(1.0)) * DAY_S; 2];
        let mut steps = STEPS.iter().map(|step| step.map(f64::from));
        let [step_s, minor_s] = steps.find(|step| step[0] >= least_s).unwrap_or_else(days);
        let margin_s = (end - start) / 500.0;
        let has_days = multiples([start + margin_s, end - margin_s], DAY_S).next().is_some();
        let label = |unix_s: f64| {
            let Timestamp { year, month, day, hour, minute, second, .. } =
                Time::from_unix_s(unix_s).timestamp();
            match (hour, minute, second) {
                _ if step_s < 60.0 => format!("{hour:02}:{minute:02}:{second:02}"),
                (0, 0, 0) if has_days => format!("00:00\n{year}-{month:02}-{day:02}"),
                _ => format!("{hour:02}:{minute:02}"),
            }
        };
        let major = multiples(limits, step_s).map(|unix_s| (unix_s, label(unix_s)));
        Self { major: major.collect(), minor: multiples(limits, minor_s).collect() }
    }

    /// The same marks with no labels.
    pub fn unlabelled(mut self) -> Self {
        self.major.iter_mut().for_each(|(_, label)| label.clear());
        self
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    round_up(least, &[1.0, 2.0, 5.0])
}

/// A round number for the end of a scale, a little above `value`.
pub fn round_limit(value: f64) -> f64 {
    round_up(value, &[1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0])
}

fn round_up(value: f64, digits: &[f64]) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    digits
        .iter()
        .map(|digit| digit * power)
        .find(|&round| round >= value * (1.0 - 1e-9))
        .unwrap_or(10.0 * power)
}

pub fn multiples([low, high]: [f64; 2], step: f64) -> impl Iterator<Item = f64> {
    let [first, last] = [(low / step - 1e-7).ceil(), (high / step + 1e-7).floor()].map(|count| count as i64);
    (first..=last).map(move |count| count as f64 * step)
}

/// A number with a true minus sign, which zero never has.
pub fn number(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    if value < 0.0 && digits.contains(|digit| !matches!(digit, '0' | '.')) {
        format!("−{digits}")
    } else {
        digits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Ticks) -> Vec<String> {
        ticks.major.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_and_have_the_digits_that_they_need() {
        assert_eq!(labels(Ticks::linear([-0.25, 0.41], 4.0)), ["−0.2", "0.0", "0.2", "0.4"]);
        assert_eq!(labels(Ticks::linear([180.0, 3555.0], 4.0)), ["1000", "2000", "3000"]);
        assert_eq!(labels(Ticks::decades([0.0, 6.0], 2.0)), ["1", "1000", "1e6"]);
    }

    #[test]
    fn a_midnight_within_the_axis_has_its_date() {
        let start = Timestamp::new(2018, 4, 11, 22, 30, 0).time().unix_s();
        assert_eq!(
            labels(Ticks::times([start, start + 9000.0], 3.0)),
            ["23:00", "00:00\n2018-04-12", "01:00"]
        );
    }
}
