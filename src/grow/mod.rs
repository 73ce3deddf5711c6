//! Growing nodes on the CPU: a start, a random walk that stamps a brush, and a fill that turns visits into ore.
//!
//! `random`, `start`, `walk`, `fill` and `tally` each have a twin of the same name in `shaders/`, and must give the same bits.

pub(crate) mod brush;
mod check;
pub(crate) mod fill;
pub(crate) mod ground;
mod layer;
mod position;
pub(crate) mod random;
pub(crate) mod start;
pub(crate) mod tally;
mod visits;
pub(crate) mod walk;

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

pub use brush::Brush;
pub use check::{Tryout, check};
pub use ground::Ground;
pub use layer::{Layer, Shortfall};
pub use start::Placer;
pub use tally::{Bins, Maps, Summary};

use crate::world::{Node, Tile};
use random::NodeKey;

/// Names the rules by which a seed becomes a world. Results of different versions cannot be mixed.
pub const GENERATOR_VERSION: u32 = 1;

/// A walk ends after this many stamps at the latest.
pub const MAX_STAMPS: u32 = 50_000;

/// Why a node's walk ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It covered `maxtilespernode` tiles.
    Full,
    /// It started in a pocket of ground that has fewer tiles than that.
    Enclosed,
    /// There was room, but it ran out of stamps.
    StampLimit,
}

/// A fresh node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grown {
    /// Its ore.
    pub node: Node,
    /// Where its walk began.
    pub start: Tile,
    /// Why its walk ended.
    pub ending: Ending,
}

/// Working memory for growing nodes on one thread. Make one and use it many times.
pub struct Grower {
    level: Level,
    walk: walk::Walk,
    jitter: Vec<u32>,
    grown: Grown,
}

impl Default for Grower {
    fn default() -> Self {
        Self::with_level(Level::new())
    }
}

impl Grower {
    fn with_level(level: Level) -> Self {
        let grown = Grown { node: Node::default(), start: Tile::default(), ending: Ending::Full };
        Self { level, walk: walk::Walk::default(), jitter: Vec::new(), grown }
    }

    /// Grows a whole layer. It has fewer than `maxnodes` nodes only if there was no room for another.
    pub fn layer(&mut self, layer: &Layer, seed: u64) -> Vec<Grown> {
        let mut nodes = Vec::new();
        self.top_up(&mut Placer::new(layer), seed, |grown| nodes.push(grown.clone()));
        nodes
    }

    /// Grows the nodes that a fresh layer still lacks after those that `placer` holds, and shows each to `each`.
    pub fn top_up(&mut self, placer: &mut Placer, seed: u64, mut each: impl FnMut(&Grown)) {
        for serial in placer.placed()..placer.layer().settings().max_nodes {
            match self.node(placer, seed, serial) {
                Some(grown) => each(grown),
                None => break,
            }
        }
    }

    /// Grows the node numbered `serial` away from those that `placer` holds, and adds it to them. Returns `None`
    /// if no start is legal.
    pub fn node(&mut self, placer: &mut Placer, seed: u64, serial: u32) -> Option<&Grown> {
        let (layer, settings) = (placer.layer(), placer.layer().settings());
        let random = NodeKey { seed, zone: layer.zone(), material: settings.material, serial }.streams();
        let start = placer.find_start(random.start)?;
        let covered = dispatch!(self.level, simd => {
            let blob = self.walk.run(simd, layer.ground(), start, settings.max_tiles, random.walk);
            fill::fill(&blob, settings, random.jitter, &mut self.jitter, &mut self.grown.node);
            blob.covered
        });
        (self.grown.start, self.grown.ending) = (start, layer.ending(start, covered));
        placer.add(self.grown.node.area);
        Some(&self.grown)
    }
}

#[cfg(test)]
mod tests;
