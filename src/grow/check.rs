//! Trying a zone's settings out, to find what only shows when nodes grow.

use super::{Ending, Grower, Layer, Placer};
use crate::Result;
use crate::world::{Finding, LayerSettings, Materials, ZoneMap};

/// A layer is tried with as many seeds as give about this many tiles, within `TRIAL_SEEDS`.
const TRIAL_TILES: u64 = 100_000;
const TRIAL_SEEDS: [u64; 2] = [1, 16];

/// How a layer fared with a few seeds.
pub struct Tryout {
    /// In words, how often and why it was short, if it ever was.
    pub shortfall: Option<String>,
    nodes: u32,
    enclosed: u32,
}

impl Tryout {
    /// Grows the layer a few times.
    pub fn of(layer: &Layer, grower: &mut Grower) -> Self {
        let LayerSettings { max_nodes, max_tiles, .. } = *layer.settings();
        let seeds =
            (TRIAL_TILES / (u64::from(max_nodes) * u64::from(max_tiles)).max(1)).clamp(TRIAL_SEEDS[0], TRIAL_SEEDS[1]);
        let (mut fewest, mut short, mut nodes, mut enclosed) = (max_nodes, 0, 0, 0);
        for seed in 0..seeds {
            let mut placer = Placer::new(layer);
            grower.top_up(&mut placer, seed, |grown| enclosed += u32::from(grown.ending == Ending::Enclosed));
            let placed = placer.placed();
            (fewest, short, nodes) = (fewest.min(placed), short + u32::from(placed < max_nodes), nodes + placed);
        }
        let shortfall = layer.shortfall(fewest).map(|why| {
            format!("the layer is short for {short} of {seeds} trial seeds, with as few as {fewest} of {max_nodes} nodes: {why}")
        });
        Self { shortfall, nodes, enclosed }
    }
}

/// What looks wrong with a zone: [`ZoneMap::check`], and what a few trial seeds show.
pub fn check(map: &ZoneMap, materials: &Materials) -> Result<Vec<Finding>> {
    let (mut findings, mut grower) = (map.check(materials), Grower::default());
    for layer in Layer::of_zone(map, materials)? {
        let Tryout { shortfall, nodes, enclosed } = Tryout::of(&layer, &mut grower);
        // The game traps about one node in a hundred on its own terrain.
        let trapped = (enclosed * 10 > nodes).then(|| {
            format!("{enclosed} of {nodes} trial nodes were trapped in pockets, with all their ore on a few tiles")
        });
        let finding = |message| Finding::in_layer(layer.zone(), materials, layer.settings().material, message);
        findings.extend(shortfall.into_iter().chain(trapped).map(finding));
    }
    Ok(findings)
}
