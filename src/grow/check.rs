//! Trying a zone's settings out, to find what only shows when nodes grow.

use super::{Ending, Grower, Layer, Placer};
use crate::Result;
use crate::world::{Finding, Materials, ZoneMap};

/// A layer is tried with as many seeds as give about this many tiles, within `TRIAL_SEEDS`.
const TRIAL_TILES: u64 = 100_000;
const TRIAL_SEEDS: [u64; 2] = [1, 16];

/// What looks wrong with a zone: [`ZoneMap::check`], and what a few trial seeds show.
pub fn check(map: &ZoneMap, materials: &Materials) -> Result<Vec<Finding>> {
    let (mut findings, mut grower) = (map.check(materials), Grower::default());
    for layer in Layer::of_zone(map, materials)? {
        let settings = layer.settings();
        let seeds = (TRIAL_TILES / (u64::from(settings.max_nodes) * u64::from(settings.max_tiles)).max(1))
            .clamp(TRIAL_SEEDS[0], TRIAL_SEEDS[1]);
        let (mut fewest, mut short, mut nodes, mut enclosed) = (settings.max_nodes, 0, 0, 0);
        for seed in 0..seeds {
            let mut placer = Placer::new(&layer);
            grower.top_up(&mut placer, seed, |grown| enclosed += u32::from(grown.ending == Ending::Enclosed));
            (fewest, short, nodes) = (
                fewest.min(placer.placed()),
                short + u32::from(placer.placed() < settings.max_nodes),
                nodes + placer.placed(),
            );
        }
        let mut report =
            |message| findings.push(Finding::in_layer(layer.zone(), materials, settings.material, message));
        if let Some(why) = layer.shortfall(fewest) {
            report(format!(
                "the layer is short for {short} of {seeds} trial seeds, with as few as {fewest} of {} nodes: {why}",
                settings.max_nodes
            ));
        }
        // The game traps about one node in a hundred on its own terrain.
        if enclosed * 10 > nodes {
            report(format!(
                "{enclosed} of {nodes} trial nodes were trapped in pockets, with all their ore on a few tiles"
            ));
        }
    }
    Ok(findings)
}
