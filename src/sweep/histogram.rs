//! The distribution of a whole number, in a form that adds up exactly.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A report shows at most this many bars.
const MOST_BARS: u64 = 48;
/// The standard normal's 97.5th percentile.
pub(super) const Z_95: f64 = 1.96;

/// Counts of values cut to their highest `BITS` bits, with the exact extremes and sums.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Histogram<const BITS: u32> {
    buckets: FxHashMap<u64, u64>,
    pub count: u64,
    pub sum: u128,
    /// The sum of squares, as its parts above and below 2^64: one such sum may not fit in 128 bits.
    squares: [u128; 2],
    pub least: u64,
    most: u64,
}

impl<const BITS: u32> Histogram<BITS> {
    fn bucket_width(value: u64) -> u64 {
        1 << (u64::BITS - value.leading_zeros()).saturating_sub(BITS)
    }

    #[inline]
    pub fn add(&mut self, value: u64) {
        *self.buckets.entry(value & !(Self::bucket_width(value) - 1)).or_default() += 1;
        let square = u128::from(value).pow(2);
        self.add_sums(1, value.into(), [square >> 64, u128::from(square as u64)], value, value);
    }

    pub fn absorb(&mut self, other: Self) {
        if other.count > 0 {
            self.add_sums(other.count, other.sum, other.squares, other.least, other.most);
            other.buckets.into_iter().for_each(|(bucket, count)| *self.buckets.entry(bucket).or_default() += count);
        }
    }

    #[inline]
    fn add_sums(&mut self, count: u64, sum: u128, squares: [u128; 2], least: u64, most: u64) {
        (self.least, self.most) = (if self.count == 0 { least } else { self.least.min(least) }, self.most.max(most));
        (self.count, self.sum) = (self.count + count, self.sum + sum);
        self.squares = [self.squares[0] + squares[0], self.squares[1] + squares[1]];
    }

    /// Returns `None` if it has no values.
    pub fn describe(&self) -> Option<Distribution> {
        let mut buckets: Vec<_> = self.buckets.iter().map(|(&low, &count)| (low, count)).collect();
        buckets.sort_unstable();
        let percentile = |percent: u128| {
            let mut seen = 0;
            let &(low, _) = buckets.iter().find(|(_, count)| {
                seen += u128::from(*count);
                seen * 100 >= percent * u128::from(self.count)
            })?;
            Some((low + Self::bucket_width(low) / 2).max(self.least).min(self.most))
        };
        let (p5, median, p95) = (percentile(5)?, percentile(50)?, percentile(95)?);
        let (count, mean) = (self.count as f64, self.sum as f64 / self.count as f64);
        let squares = self.squares[0] as f64 * (1_u128 << 64) as f64 + self.squares[1] as f64;
        let variance = if self.least == self.most {
            0.0
        } else {
            (squares / count - mean * mean).max(0.0) * count / (count - 1.0)
        };

        // Far outliers are counted beside the bars, so that they do not squeeze the rest into one.
        let reach = if p95 > p5 { 2 * (p95 - p5) } else { u64::MAX };
        let inside = |low: u64| {
            (p5.saturating_sub(reach)..=p95.saturating_add(reach)).contains(&(low + Self::bucket_width(low) / 2))
        };
        let (first, last) = (
            buckets.iter().position(|b| inside(b.0)).unwrap_or(0),
            buckets.iter().rposition(|b| inside(b.0)).unwrap_or(0),
        );
        let grain = Self::bucket_width(buckets[last].0);
        let from = buckets[first].0 / grain * grain;
        let width = (buckets[last].0 - from + 1).div_ceil(MOST_BARS).next_multiple_of(grain);
        let mut counts = vec![0; ((buckets[last].0 - from) / width + 1) as usize];
        buckets[first..=last].iter().for_each(|(low, count)| counts[((low - from) / width) as usize] += count);
        let total = |buckets: &[(u64, u64)]| buckets.iter().map(|(_, count)| count).sum();
        let bars = Bars { from, width, counts, below: total(&buckets[..first]), above: total(&buckets[last + 1..]) };
        let (deviation, margin) = (variance.sqrt(), Z_95 * (variance / count).sqrt());
        Some(Distribution {
            count: self.count,
            mean,
            margin,
            deviation,
            min: self.least,
            p5,
            median,
            p95,
            max: self.most,
            bars,
        })
    }
}

/// How a figure is spread.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Distribution {
    /// How many values there are.
    pub count: u64,
    /// Their mean.
    pub mean: f64,
    /// Half the 95% confidence interval of the mean.
    pub margin: f64,
    /// Their standard deviation.
    pub deviation: f64,
    /// The least.
    pub min: u64,
    /// The 5th percentile.
    pub p5: u64,
    /// The 50th.
    pub median: u64,
    /// The 95th.
    pub p95: u64,
    /// The greatest.
    pub max: u64,
    /// A histogram.
    pub bars: Bars,
}

/// A histogram with bars of one width.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Bars {
    /// Where the first bar begins.
    pub from: u64,
    /// How wide each is.
    pub width: u64,
    /// The values in each.
    pub counts: Vec<u64>,
    /// The values before the first.
    pub below: u64,
    /// The values after the last.
    pub above: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distribution_has_the_textbook_figures() {
        let mut histogram = Histogram::<16>::default();
        (1..=100).chain([10_000]).for_each(|value| histogram.add(value));
        let found = histogram.describe().unwrap();
        assert_eq!((found.min, found.p5, found.median, found.p95, found.max), (1, 6, 51, 96, 10_000));
        assert_eq!((found.bars.counts.iter().sum::<u64>(), found.bars.above), (100, 1));
        // From Python's statistics.mean and statistics.stdev.
        assert!((found.mean - 149.009_900_99).abs() < 1e-6 && (found.deviation - 990.432_991).abs() < 1e-6);
    }

    #[test]
    fn sums_hold_a_trillion_of_the_largest_layers() {
        let mut histogram = Histogram::<15>::default();
        [200_000_000_000_000, 240_000_000_000_000].into_iter().for_each(|value| histogram.add(value));
        (0..39).for_each(|_| histogram.absorb(histogram.clone()));
        let found = histogram.describe().unwrap();
        assert_eq!((found.count, found.mean), (1 << 40, 2.2e14));
        assert!((found.deviation / 2e13 - 1.0).abs() < 1e-9);
    }
}
