//! The benchmark's layers, and running one batch of them with a check on its result.

use std::ops::Range;
use std::time::Instant;

use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::backend::{Backend, Loaded, Observer};
use crate::grow::{Grower, Layer, Maps, Placer, Summary};
use crate::sweep::{LayerSweep, Options, Stats};
use crate::world::*;
use crate::{Error, Result};

pub(super) const NODES_PER_SEED: u64 = 8;
/// Of a batch too large to repeat on the CPU, about this many seeds are checked.
const SAMPLED_SEEDS: u64 = 512;

/// A kind of ground and a size of node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Case {
    /// Whether the ground is an island strewn with rocks. Otherwise it is open.
    pub rough: bool,
    /// The tiles in a node.
    pub tiles: u32,
}

impl Case {
    /// All that are measured.
    pub const ALL: [Self; 6] = [
        Self::new(false, 100),
        Self::new(false, 500),
        Self::new(false, 2000),
        Self::new(true, 100),
        Self::USUAL,
        Self::new(true, 2000),
    ];
    /// The one that sizes are tuned for.
    pub const USUAL: Self = Self::new(true, 500);

    const fn new(rough: bool, tiles: u32) -> Self {
        Self { rough, tiles }
    }

    /// `open` or `rough`.
    pub fn terrain(self) -> &'static str {
        if self.rough { "rough" } else { "open" }
    }
}

pub(super) struct Workload {
    pub case: Case,
    zone: Zone,
    pub layer: Layer,
}

/// What a batch gave.
pub(super) struct Outcome {
    pub seconds: f64,
    pub maps: Maps,
    pub seen: Digest,
}

impl Workload {
    pub fn new(case: Case) -> Result<Self> {
        let settings = LayerSettings {
            material: MaterialId(1),
            max_nodes: NODES_PER_SEED as u32,
            max_tiles: case.tiles,
            total: 125_000_000,
            threshold: 0.5,
        };
        let zone =
            Zone::new(ZoneId(1), "", 1024, 1024, if case.rough { TerrainKind::Island } else { TerrainKind::Flat })?;
        let mut map = ZoneMap::stand_in(&Zone { layers: vec![settings], ..zone })?;
        // Each rock bends the 15 brushes around it: a seventh of the ground, besides coasts and cliffs.
        let rocks = Mask::from_fn(1024, 1024, |tile| {
            case.rough && xxh3_64(&(tile.y << 16 | tile.x).to_le_bytes()).is_multiple_of(100)
        });
        map.terrain = Terrain::from_ground(map.terrain.ground.without(&rocks).largest_region())?;
        Ok(Self { case, layer: Layer::of_zone(&map, &Materials::of_the_game())?.remove(0), zone: map.zone })
    }

    /// Sweeps the seeds as `orefield sweep` does, and digests every `stride`th.
    pub fn sweep(&self, backend: &mut Backend, loaded: &mut Loaded, seeds: Range<u64>, stride: u64) -> Result<Outcome> {
        let LayerSweep { mut maps, stats, .. } =
            LayerSweep::new(&self.zone, self.layer.settings(), Options::default())?;
        let (began, mut both) = (Instant::now(), Both(stats, Digest { stride, ..Digest::default() }));
        backend.survey(loaded, 0, seeds, &mut maps, &mut both)?;
        Ok(Outcome { seconds: began.elapsed().as_secs_f64(), maps, seen: both.1 })
    }

    /// The stride at which a batch is checked when the CPU has not done all of it.
    pub fn sampling_stride(seeds: u64) -> u64 {
        (seeds / SAMPLED_SEEDS) | 1
    }

    /// Fails unless the outcome is the CPU's: `reference` if there is one, and otherwise on the seeds digested.
    pub fn check(&self, found: &Outcome, seeds: Range<u64>, reference: Option<&Outcome>) -> Result<()> {
        let Digest { stride, tiles, total, .. } = found.seen;
        let sums = (found.maps.covered.iter().sum::<u64>(), found.maps.amount.iter().sum::<u128>());
        let is_same = sums == (tiles, total)
            && match reference {
                Some(reference) => reference.seen == found.seen && reference.maps == found.maps,
                None => {
                    let sampled: Vec<_> =
                        (seeds.start.next_multiple_of(stride)..seeds.end).step_by(stride as usize).collect();
                    let digest = |grower: &mut Grower, &seed: &u64| {
                        let mut nodes = Vec::new();
                        grower.top_up(&mut Placer::new(&self.layer), seed, |grown| nodes.push(Summary::of(grown)));
                        digest(seed, &nodes)
                    };
                    sampled.par_iter().map_init(Grower::default, digest).reduce(|| 0, u64::wrapping_add)
                        == found.seen.hash
                }
            };
        if is_same { Ok(()) } else { Err(self.difference(&seeds)) }
    }

    pub fn difference(&self, seeds: &Range<u64>) -> Error {
        Error::Gpu(format!(
            "its ore differs from the CPU's on {} terrain, {} tiles a node, seeds {seeds:?}",
            self.case.terrain(),
            self.case.tiles
        ))
    }
}

/// Sums over all seeds, and a hash of every `stride`th.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Digest {
    stride: u64,
    pub nodes: u64,
    pub tiles: u64,
    total: u128,
    pub hashed_nodes: u64,
    hash: u64,
}

fn digest(seed: u64, nodes: &[Summary]) -> u64 {
    nodes.iter().fold(seed, |hash, &Summary { area, start, tiles, total, richest, .. }| {
        xxh3_64_with_seed(
            bytemuck::bytes_of(&[area.x, area.y, area.width, area.height, start.x, start.y, tiles, total, richest]),
            hash,
        )
    })
}

/// A sweep's own figures are gathered too, so that their cost is in the time.
struct Both(Stats, Digest);

impl Observer for Both {
    fn blank(&self) -> Self {
        Self(self.0.blank(), Digest { stride: self.1.stride, ..Digest::default() })
    }

    fn observe(&mut self, seed: u64, nodes: &[Summary]) {
        self.0.observe(seed, nodes);
        let seen = &mut self.1;
        nodes.iter().for_each(|node| {
            (seen.nodes, seen.tiles, seen.total) =
                (seen.nodes + 1, seen.tiles + u64::from(node.tiles), seen.total + u128::from(node.total))
        });
        if seed.is_multiple_of(seen.stride) {
            (seen.hashed_nodes, seen.hash) =
                (seen.hashed_nodes + nodes.len() as u64, seen.hash.wrapping_add(digest(seed, nodes)));
        }
    }

    fn absorb(&mut self, Self(stats, other): Self) {
        self.0.absorb(stats);
        let seen = &mut self.1;
        (seen.nodes, seen.tiles, seen.total) =
            (seen.nodes + other.nodes, seen.tiles + other.tiles, seen.total + other.total);
        (seen.hashed_nodes, seen.hash) = (seen.hashed_nodes + other.hashed_nodes, seen.hash.wrapping_add(other.hash));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_notices_other_nodes_and_a_single_wrong_unit() {
        let (workload, mut backend) = (Workload::new(Case::ALL[0]).unwrap(), Backend::cpu());
        let mut loaded = backend.load(vec![workload.layer.clone()]).unwrap();
        let mut sweep = |seeds, stride| workload.sweep(&mut backend, &mut loaded, seeds, stride).unwrap();
        let (reference, mut sampled, mut moved) = (sweep(0..20, 1), sweep(0..20, 3), sweep(0..20, 1));
        assert!(
            workload.check(&sampled, 0..20, None).is_ok() && workload.check(&moved, 0..20, Some(&reference)).is_ok()
        );
        assert!(workload.check(&sampled, 1..21, None).is_err());
        sampled.maps.amount[0] += 1;
        assert!(workload.check(&sampled, 0..20, None).is_err());
        moved.maps.amount.rotate_left(1);
        assert!(workload.check(&moved, 0..20, Some(&reference)).is_err());
    }
}
