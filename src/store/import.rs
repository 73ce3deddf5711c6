//! Turning a game server's nodes into a store.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::ore_db::Origin;
use super::ore_folder::{LayerTotals, NewNode, OreFolder, ReadyZone};
use crate::Result;
use crate::formats::blob;
use crate::formats::nodes::NodeRow;
use crate::formats::world_folder::{WorldFolder, groups};
use crate::grow::Ending;

/// Writes a folder that holds the world with these nodes, leaving out any of a layer that the world lacks.
/// Nodes that are grown in it later come from `seed`.
pub fn import(
    source: &WorldFolder,
    rows: Vec<NodeRow>,
    seed: u64,
    out: &Path,
    heatmaps: bool,
    force: bool,
) -> Result<Vec<LayerTotals>> {
    let world = &source.world;
    if !force {
        OreFolder::check(out, world, Origin::Imported, heatmaps)?;
    }
    let mut by_zone: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for row in
        rows.into_iter().filter(|row| world.zone(row.zone).is_some_and(|zone| zone.layer(row.material).is_some()))
    {
        by_zone.entry(row.zone).or_default().push(row);
    }
    let mut folder = OreFolder::begin(out, &world.materials, Origin::Imported, seed, heatmaps, force)?;
    for zones in groups(&world.zones) {
        let unpack = |row: NodeRow| Ok(NewNode { node: blob::decode(row.area, &row.data)?, row, ending: Ending::Full });
        let nodes =
            zones.iter().map(|zone| by_zone.remove(&zone.id).unwrap_or_default().into_par_iter().map(unpack).collect());
        let nodes = nodes.collect::<Result<Vec<_>>>()?;
        folder.add(&source.maps(zones)?.into_par_iter().map(ReadyZone::new).collect::<Vec<_>>(), &nodes)?;
    }
    folder.commit()
}
