//! Sets of seeds, and cutting a range into shards.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::{Error, Result};

/// Some seeds, as ranges in order with gaps between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeedSet(Vec<Range<u64>>);

impl From<Range<u64>> for SeedSet {
    fn from(range: Range<u64>) -> Self {
        Self(Vec::from_iter(Some(range).filter(|range| !range.is_empty())))
    }
}

impl SeedSet {
    /// Its ranges.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.0
    }

    /// How many seeds it has.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end.saturating_sub(range.start)).sum()
    }

    /// Whether all its seeds lie in the range.
    pub fn is_within(&self, outer: &Range<u64>) -> bool {
        self.0.iter().all(|range| outer.start <= range.start && range.end <= outer.end)
    }

    /// Adds other seeds. It is an error, which changes nothing, if it has any of them already.
    pub fn add(&mut self, other: &Self) -> Result<()> {
        let mut ranges = [self.0.as_slice(), &other.0].concat();
        ranges.sort_by_key(|range| range.start);
        for [earlier, later] in ranges.array_windows() {
            ensure!(earlier.end <= later.start, "seeds {}..{} overlap", later.start, earlier.end.min(later.end));
        }
        ranges.dedup_by(|later, earlier| (earlier.end == later.start).then(|| earlier.end = later.end).is_some());
        self.0 = ranges;
        Ok(())
    }

    /// The seeds of a range that it lacks.
    pub fn gaps_in(&self, whole: Range<u64>) -> Self {
        let starts = [whole.start].into_iter().chain(self.0.iter().map(|range| range.end));
        let ends = self.0.iter().map(|range| range.start).chain([whole.end]);
        Self(
            starts
                .zip(ends)
                .map(|(start, end)| start.max(whole.start)..end.min(whole.end))
                .filter(|gap| !gap.is_empty())
                .collect(),
        )
    }
}

impl fmt::Display for SeedSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(|range| format!("{range:?}")).collect::<Vec<_>>().join(", "))
    }
}

/// One of several nearly equal runs of a range of seeds, written `I/N` with I from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// All the seeds.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Its part of the seeds, which is empty for some shards if there are more shards than seeds.
    pub fn of(self, seeds: &Range<u64>) -> Range<u64> {
        let cut = |index: u32| {
            seeds.start
                + (u128::from(seeds.end.saturating_sub(seeds.start)) * u128::from(index) / u128::from(self.count))
                    as u64
        };
        cut(self.index)..cut(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        shard
            .filter(|shard| shard.index < shard.count)
            .ok_or_else(|| Error::invalid("expected I/N with I from 0 to N - 1, such as 0/4"))
    }
}
