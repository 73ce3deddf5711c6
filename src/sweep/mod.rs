//! Many seeds at once: grows exactly the nodes that each seed gives, and keeps only tallies.
//!
//! Every tally is an integer sum, or a pick with a fixed tie-break. So seeds can be taken in any order and on any
//! device, and the parts add up to the same bytes.

mod compare;
mod histogram;
mod ranking;
pub mod report;
mod seeds;
mod stats;
#[cfg(feature = "gpu")]
pub mod stress;

use std::ops::Range;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

pub use compare::{Comparison, Difference, difference_map};
pub use ranking::Measure;
pub use seeds::{SeedSet, Shard};
pub use stats::Stats;

use crate::Result;
use crate::backend::{Backend, Loaded};
use crate::error::ensure;
use crate::grow::{Bins, Maps};
use crate::world::{LayerSettings, MAX_ZONE_SIDE, Zone};

/// The most seeds in a sweep. No sum can overflow below it.
pub const MAX_SEEDS: u64 = 1 << 40;
/// The most seeds in each of the lists of the best and the worst.
pub const MAX_TOP: u32 = 1000;
/// Unless they are asked for in full, maps have at most this many bins a side.
pub const MAP_SIDE: u32 = 512;

/// What a sweep keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// Whether maps have a bin for every tile.
    pub full_maps: bool,
    /// How many of the best and of the worst seeds to list.
    pub top: u32,
    /// What makes a seed good.
    pub by: Measure,
}

impl Default for Options {
    fn default() -> Self {
        Self { full_maps: false, top: 10, by: Measure::Total }
    }
}

impl Options {
    /// Fails if they are past a limit.
    pub fn validate(&self) -> Result<()> {
        ensure!(self.top <= MAX_TOP, "the top {} seeds are more than the limit of {MAX_TOP}", self.top);
        Ok(())
    }
}

/// All that a sweep knows about one zone and material.
#[derive(Clone, Debug)]
pub struct LayerSweep {
    /// The seeds that it covers.
    pub seeds: SeedSet,
    /// Where ore fell.
    pub maps: Maps,
    /// Everything else.
    pub stats: Stats,
}

impl LayerSweep {
    /// One that covers no seed yet. The zone is that of its [`ZoneMap`](crate::world::ZoneMap), with any
    /// stand-in landmarks.
    pub fn new(zone: &Zone, settings: &LayerSettings, options: Options) -> Result<Self> {
        options.validate()?;
        Ok(Self {
            seeds: SeedSet::default(),
            maps: Maps::new(Self::bins(zone, options)),
            stats: Stats::new(zone, settings, options),
        })
    }

    /// The grid of a zone's maps.
    pub fn bins(zone: &Zone, options: Options) -> Bins {
        Bins::fitting(zone.bounds(), if options.full_maps { MAX_ZONE_SIDE } else { MAP_SIDE })
    }

    /// Takes in those of the seeds that it lacks, for the loaded layer numbered `index`.
    ///
    /// The work goes in steps of about half a second, or two on a GPU. After each, `step_done` gets the sweep so far
    /// and the step's count of seeds, and may end the run with an error.
    pub fn extend(
        &mut self,
        backend: &mut Backend,
        loaded: &mut Loaded,
        index: usize,
        seeds: Range<u64>,
        mut step_done: impl FnMut(&Self, u64) -> Result<()>,
    ) -> Result<()> {
        let missing = self.seeds.gaps_in(seeds);
        ensure!(
            missing.count().saturating_add(self.seeds.count()) <= MAX_SEEDS,
            "a sweep has at most {MAX_SEEDS} seeds"
        );
        let settings = loaded.layers()[index].settings();
        let seed_tiles = (u64::from(settings.max_nodes) * u64::from(settings.max_tiles)).max(1);
        // A GPU is only fast on large batches.
        let is_fast = backend.usage().adapter.is_some() && !backend.usage().software;
        let (first_tiles, aim) =
            if is_fast { (1 << 27, Duration::from_secs(2)) } else { (1 << 22, Duration::from_millis(500)) };
        let mut step = (first_tiles / seed_tiles).max(rayon::current_num_threads() as u64);
        for mut rest in missing.ranges().iter().cloned() {
            while !rest.is_empty() {
                let (began, part) = (Instant::now(), rest.start..rest.end.min(rest.start.saturating_add(step)));
                backend.survey(loaded, index, part.clone(), &mut self.maps, &mut self.stats)?;
                step =
                    (step as f64 * aim.div_duration_f64(began.elapsed()).clamp(1.0, 16.0)).min(MAX_SEEDS as f64) as u64;
                rest.start = part.end;
                self.seeds.add(&part.clone().into())?;
                step_done(self, part.end - part.start)?;
            }
        }
        Ok(())
    }

    /// Adds a sweep of the same layer, with the same options, over other seeds.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        ensure!(self.maps.bins == other.maps.bins, "the maps have different bins");
        self.seeds.add(&other.seeds)?;
        self.maps.add(other.maps.covered.into_iter().zip(other.maps.amount));
        crate::backend::Observer::absorb(&mut self.stats, other.stats);
        Ok(())
    }

    /// For each bin, the chance that a world has this layer's ore on one of its tiles.
    pub fn chance(&self) -> Vec<f32> {
        self.per_tile_and_seed(self.maps.covered.iter().map(|&covered| covered as f64))
    }

    /// For each bin, the units on one of its tiles, averaged over all worlds.
    pub fn mean_amount(&self) -> Vec<f32> {
        self.per_tile_and_seed(self.maps.amount.iter().map(|&amount| if amount == 0 { 0.0 } else { amount as f64 }))
    }

    fn per_tile_and_seed(&self, sums: impl Iterator<Item = f64>) -> Vec<f32> {
        let seeds = self.seeds.count() as f64;
        let share = |(bin, sum): (usize, f64)| {
            if sum == 0.0 { 0.0 } else { (sum / (seeds * self.maps.bins.area(bin).size() as f64)) as f32 }
        };
        sums.enumerate().map(share).collect()
    }
}
