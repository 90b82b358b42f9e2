//! Rates with their 95 % confidence intervals.

use std::fmt;

use crate::Report;

/// Standard deviations to either side that hold 95 % of a normal distribution.
const Z: f64 = 1.96;

/// How many of some trials had a property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub hits: usize,
    pub total: usize,
}

impl Share {
    /// Not a number when there were no trials, so that no target is met by an empty row.
    pub fn percent(self) -> f64 {
        100.0 * self.hits as f64 / self.total as f64
    }

    pub fn misses(self) -> usize {
        self.total - self.hits
    }

    /// Wilson's score interval, in percent. Unlike the usual one it holds near 0 and 100 too.
    fn interval(self) -> (f64, f64) {
        let hits = self.hits as f64;
        let total = self.total as f64;
        let middle = hits + Z * Z / 2.0;
        let reach = Z * (hits * (total - hits) / total + Z * Z / 4.0).sqrt();
        let scale = 100.0 / (total + Z * Z);
        (((middle - reach) * scale).max(0.0), (middle + reach) * scale)
    }

    /// Reports it against a floor in percent.
    pub fn at_least(self, floor: f64, what: &str, report: &mut Report) {
        report.target(what, &self.to_string(), &format!("≥ {floor} %"), self.percent() >= floor);
    }

    /// Reports it against a rival's hits in the same trials.
    pub fn beats(self, rival: Self, what: &str, report: &mut Report) {
        let value = format!("{} against {} of {}", self.hits, rival.hits, self.total);
        report.target(what, &value, "more", self.hits > rival.hits);
    }

    /// Reports it against a ceiling in percent.
    pub fn at_most(self, ceiling: f64, what: &str, report: &mut Report) {
        let met = self.percent() <= ceiling;
        report.target(what, &self.to_string(), &format!("≤ {ceiling} %"), met);
    }
}

impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(trials: I) -> Self {
        trials.into_iter().fold(Self::default(), |sum, hit| Self {
            hits: sum.hits + usize::from(hit),
            total: sum.total + 1,
        })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.total == 0 {
            return f.write_str("no scenes");
        }
        let (low, high) = self.interval();
        write!(f, "{:.1} % [{low:.1}, {high:.1}], {}/{}", self.percent(), self.hits, self.total)
    }
}

/// The percentage of the way from a low baseline's wins to a high one's that a policy goes, and
/// half the width of its interval. Each trial says whether `[low, policy, high]` won.
pub fn gap_closed(trials: impl Iterator<Item = [bool; 3]>) -> (f64, f64) {
    let gain = |won: bool, low: bool| f64::from(i8::from(won) - i8::from(low));
    let gains: Vec<_> = trials.map(|[low, it, high]| (gain(it, low), gain(high, low))).collect();
    let gap: f64 = gains.iter().map(|gain| gain.1).sum();
    if gap <= 0.0 {
        return (f64::NAN, f64::NAN);
    }
    let ratio = gains.iter().map(|gain| gain.0).sum::<f64>() / gap;
    // The delta method for a ratio of paired sums.
    let squares: f64 = gains.iter().map(|(it, high)| (it - ratio * high).powi(2)).sum();
    (100.0 * ratio, 100.0 * Z * squares.sqrt() / gap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_textbook() {
        assert_eq!(Share { hits: 8, total: 10 }.to_string(), "80.0 % [49.0, 94.3], 8/10");
        assert_eq!(Share { hits: 0, total: 100 }.to_string(), "0.0 % [0.0, 3.7], 0/100");
        assert!(Share::default().percent().is_nan());
    }

    #[test]
    fn a_gap_counts_only_what_the_low_baseline_loses() {
        let trials = [[true; 3], [false; 3], [false, true, true], [false, false, true]];
        assert_eq!(gap_closed(trials.into_iter()).0, 50.0);
        assert!(gap_closed([[true; 3]].into_iter()).0.is_nan());
    }
}
