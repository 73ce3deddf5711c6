//! A layer's settings: one row of the game's `mineralconfigs` table.

use serde::{Deserialize, Serialize};

use super::{MAX_NODE_TILES, MAX_NODE_TOTAL, MAX_NODES, MaterialId};
use crate::Result;
use crate::error::ensure;

/// How one material grows in one zone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerSettings {
    /// The material.
    #[serde(rename = "materialtype")]
    pub material: MaterialId,
    /// How many nodes the layer keeps.
    #[serde(rename = "maxnodes")]
    pub max_nodes: u32,
    /// How many tiles a node covers, unless it is trapped.
    #[serde(rename = "maxtilespernode")]
    pub max_tiles: u32,
    /// The units in a fresh node, before jitter.
    #[serde(rename = "totalamountpernode")]
    pub total: u32,
    /// The least weight of a tile, as a share of the richest tile's.
    #[serde(rename = "minthreshold")]
    pub threshold: f64,
}

impl LayerSettings {
    /// Fails, naming the column, unless the settings can be grown.
    pub fn validate(&self) -> Result<()> {
        let Self { max_nodes, max_tiles, total, threshold, .. } = *self;
        ensure!(max_nodes <= MAX_NODES, "maxnodes is {max_nodes}; the limit is {MAX_NODES}");
        ensure!(
            (1..=MAX_NODE_TILES).contains(&max_tiles),
            "maxtilespernode is {max_tiles}; it must be from 1 to {MAX_NODE_TILES}"
        );
        ensure!(
            (2 * max_tiles..=MAX_NODE_TOTAL).contains(&total),
            "totalamountpernode is {total}; it must be from {} (twice maxtilespernode) to {MAX_NODE_TOTAL}",
            2 * max_tiles
        );
        ensure!((0.0..=1.0).contains(&threshold), "minthreshold is {threshold}; it must be from 0 to 1");
        Ok(())
    }

    /// Whether a zone's start deletes a node that holds this many units.
    pub fn is_spent(&self, units: u64) -> bool {
        units <= u64::from(self.total / 100)
    }

    /// The game's nominal radius of a node, in tiles.
    pub fn radius(&self) -> u32 {
        (f64::from(self.max_tiles) / std::f64::consts::PI).sqrt() as u32 * 2
    }

    /// The least distance from a node's start to the box of any other node in its layer, in tiles.
    pub fn spacing(&self) -> u32 {
        2 * self.radius()
    }
}
