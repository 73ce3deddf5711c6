//! A sweep's result as `report.json` has it. It depends only on the world, the seeds and the options.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::histogram::Z_95;
pub use super::histogram::{Bars, Distribution};
use super::stats::Trapped;
use super::{LayerSweep, Measure, SeedSet};
use crate::grow::GENERATOR_VERSION;
use crate::world::{LayerSettings, Materials, TerrainKind, Zone, ZoneId};

/// How many of the places where nodes are trapped a report lists.
const LISTED_PLACES: usize = 20;

/// A whole sweep.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The version of this format.
    pub version: u32,
    /// The version of the rules of growth.
    pub generator: u32,
    /// The seeds covered.
    pub seeds: SeedSet,
    /// The nodes grown.
    pub nodes: u64,
    /// What the best and the worst seeds are ranked by.
    pub by: Measure,
    /// Each zone and material.
    pub layers: Vec<LayerReport>,
}

impl Report {
    /// Puts the layers of one sweep together.
    pub fn new(seeds: SeedSet, by: Measure, layers: Vec<LayerReport>) -> Self {
        Self {
            version: 1,
            generator: GENERATOR_VERSION,
            seeds,
            nodes: layers.iter().map(|layer| layer.nodes).sum(),
            by,
            layers,
        }
    }
}

/// One zone and material.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LayerReport {
    /// The zone.
    pub zone: ZoneId,
    /// Its name.
    pub zone_name: String,
    /// Its terrain.
    pub terrain: TerrainKind,
    /// The material's name.
    pub material: String,
    /// The row of `mineralconfigs`.
    pub settings: LayerSettings,
    /// The material's keep-out distance.
    pub keepout: u32,
    /// The seeds covered.
    pub seeds: u64,
    /// The nodes grown.
    pub nodes: u64,
    /// Their tiles with ore.
    pub tiles: u128,
    /// Their units.
    pub total: u128,
    /// The seeds for which the layer has fewer nodes than `maxnodes`.
    pub short: Short,
    /// The nodes that started in a pocket.
    pub enclosed: Early,
    /// The nodes that ran out of stamps.
    pub stamp_limit: Early,
    /// The layer's units, for each seed.
    pub total_ore: Option<Distribution>,
    /// A node's units.
    pub node_total: Option<Distribution>,
    /// A node's tiles with ore.
    pub node_tiles: Option<Distribution>,
    /// The units on a node's richest tile.
    pub richest_tile: Option<Distribution>,
    /// The tiles from a node's start to the nearest base or teleport, where the zone has one.
    pub distance: Option<Distribution>,
    /// The best of the seeds in which the layer is not short, best first.
    pub best: Vec<Ranked>,
    /// The worst seeds, worst first.
    pub worst: Vec<Ranked>,
    /// The maps.
    pub maps: MapFiles,
}

/// How often something happens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    /// The times that it did.
    pub count: u64,
    /// That as a share of the chances.
    pub share: f64,
    /// The share's 95% confidence interval, by Wilson's method.
    pub interval: [f64; 2],
}

impl Rate {
    fn new(count: u64, chances: u64) -> Self {
        if chances == 0 {
            return Self { count, share: 0.0, interval: [0.0, 1.0] };
        }
        let (hits, n, z2) = (count as f64, chances as f64, Z_95 * Z_95);
        let (middle, half) =
            ((hits + z2 / 2.0) / (n + z2), Z_95 * (hits * (n - hits) / n + z2 / 4.0).sqrt() / (n + z2));
        let low = if count == 0 { 0.0 } else { middle - half };
        Self { count, share: hits / n, interval: [low, (middle + half).min(1.0)] }
    }
}

/// Seeds whose layer is short. The game's server would search for room forever.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Short {
    /// Among all seeds.
    pub seeds: Rate,
    /// The fewest nodes that any seed gave.
    pub fewest_nodes: u64,
    /// The lowest such seeds.
    pub examples: Vec<u64>,
}

/// Nodes whose walk ended before it had covered `maxtilespernode` tiles.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Early {
    /// Among all nodes.
    pub nodes: Rate,
    /// The seeds that have one, among all seeds.
    pub seeds: Rate,
    /// The lowest such seeds.
    pub examples: Vec<u64>,
    /// In how many places they lie.
    pub place_count: usize,
    /// The commonest of those.
    pub places: Vec<Place>,
}

/// A place where nodes end early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The middle column of the example's box.
    pub x: u32,
    /// Its middle row.
    pub y: u32,
    /// The nodes that ended here.
    pub nodes: u64,
    /// The lowest seed that has one.
    pub seed: u64,
    /// That node's tiles.
    pub tiles: u32,
}

/// A seed with its value of the sweep's measure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ranked {
    /// The seed.
    pub seed: u64,
    /// The value.
    pub value: f64,
}

/// Where a layer's maps are, and their shape.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MapFiles {
    /// The path of the chance map within the sweep's folder, less `.png` or `.npy`.
    pub chance: String,
    /// The same for the map of mean amounts.
    pub mean: String,
    /// The side of a bin, in tiles.
    pub bin_tiles: u32,
    /// The bins in a row.
    pub columns: u32,
    /// The rows.
    pub rows: u32,
    /// The mean chance over the bins that ever held ore.
    pub typical_chance: Option<f64>,
    /// A hash of the exact sums behind both maps.
    pub xxh3: String,
}

/// The start of the names of a layer's files. The number keeps two materials with like names apart.
pub fn file_stem(zone: ZoneId, settings: &LayerSettings, material: &str) -> String {
    let name: String = material.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    format!("maps/zone-{zone}-{}-{}", settings.material, name.to_ascii_lowercase())
}

fn places(trapped: &Trapped) -> Vec<Place> {
    let mut places: Vec<_> = trapped
        .places
        .values()
        .map(|&(nodes, at)| Place { x: at.x, y: at.y, nodes, seed: at.seed, tiles: at.tiles })
        .collect();
    places.sort_by_key(|place| std::cmp::Reverse(place.nodes));
    places
}

impl LayerSweep {
    /// Every place where nodes were trapped in a pocket, the commonest first.
    pub fn pockets(&self) -> Vec<Place> {
        places(&self.stats.counts.enclosed)
    }

    /// Its figures.
    pub fn report(&self, zone: &Zone, settings: &LayerSettings, materials: &Materials) -> LayerReport {
        let (counts, seeds, by, bins) =
            (&self.stats.counts, self.seeds.count(), self.stats.options().by, self.maps.bins);
        let nodes = counts.node_tiles.count;
        let early = |trapped: &Trapped| {
            let all = places(trapped);
            Early {
                nodes: Rate::new(all.iter().map(|place| place.nodes).sum(), nodes),
                seeds: Rate::new(trapped.seeds.count, seeds),
                examples: trapped.seeds.examples.0.clone(),
                place_count: all.len(),
                places: all.into_iter().take(LISTED_PLACES).collect(),
            }
        };
        let ranked =
            |value: u64, seed| Ranked { seed, value: value as f64 / if by.is_distance() { 100.0 } else { 1.0 } };
        let lowest = counts.lowest.0.iter().map(|&(value, seed)| ranked(value, seed)).collect();
        let highest = counts.highest.0.iter().map(|&(flipped, seed)| ranked(!flipped, seed)).collect();
        let (best, worst) = if by.is_distance() { (lowest, highest) } else { (highest, lowest) };
        let material = materials.name(settings.material).to_owned();
        let reached: usize =
            (0..bins.count()).filter(|&bin| self.maps.covered[bin] > 0).map(|bin| bins.area(bin).size()).sum();
        let stem = file_stem(zone.id, settings, &material);
        LayerReport {
            zone: zone.id,
            zone_name: zone.name.clone(),
            terrain: zone.terrain,
            material,
            settings: *settings,
            keepout: materials.keep_out(settings.material),
            seeds,
            nodes,
            tiles: counts.node_tiles.sum,
            total: counts.node_total.sum,
            short: Short {
                seeds: Rate::new(counts.short.count, seeds),
                fewest_nodes: counts.layer_nodes.least,
                examples: counts.short.examples.0.clone(),
            },
            enclosed: early(&counts.enclosed),
            stamp_limit: early(&counts.stamp_limit),
            total_ore: counts.layer_total.describe(),
            node_total: counts.node_total.describe(),
            node_tiles: counts.node_tiles.describe(),
            richest_tile: counts.richest.describe(),
            distance: counts.distance.describe(),
            best,
            worst,
            maps: MapFiles {
                chance: format!("{stem}-chance"),
                mean: format!("{stem}-mean"),
                bin_tiles: 1 << bins.shift,
                columns: bins.columns(),
                rows: bins.rows(),
                typical_chance: (reached > 0).then(|| counts.node_tiles.sum as f64 / seeds as f64 / reached as f64),
                xxh3: format!("{:016x}", xxh3_64(&self.maps.to_bytes())),
            },
        }
    }
}

impl LayerReport {
    /// Its distributions with their names.
    pub fn distributions(&self) -> [(&'static str, Option<&Distribution>); 5] {
        [
            ("Ore in the layer", self.total_ore.as_ref()),
            ("Ore in a node", self.node_total.as_ref()),
            ("Tiles in a node", self.node_tiles.as_ref()),
            ("A node's richest tile", self.richest_tile.as_ref()),
            ("Tiles to a base or teleport", self.distance.as_ref()),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::Rate;

    #[test]
    fn intervals_are_wilsons() {
        // Newcombe (1998), "Two-sided confidence intervals for the single proportion".
        for (count, chances, expected) in
            [(81, 263, [0.2553, 0.3662]), (0, 20, [0.0, 0.1611]), (1, 29, [0.0061, 0.1718])]
        {
            assert_eq!(Rate::new(count, chances).interval.map(|end| (end * 1e4).round() / 1e4), expected);
        }
    }
}
