//! A node that is being mined, and how a drill takes from it.

use super::Seconds;
use super::live_tiles::LiveTiles;
use crate::grow::Ending;
use crate::world::{LiquidOrder, Node, Tile};

/// How a field's nodes give up their ore.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flow {
    Solid,
    Liquid(LiquidOrder),
    Gravel,
}

/// What the batch in progress has taken from a node. Requests are numbered by their place in it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Haul {
    pub units: u64,
    pub last_request: u32,
}

/// A node in a [`Mine`](super::Mine).
// Threads mine neighbouring nodes, which must not share a cache line.
#[derive(Clone, Debug)]
#[repr(align(128))]
pub struct Deposit {
    pub(super) id: Option<i64>,
    pub(super) node: Node,
    pub(super) short: Option<Ending>,
    pub(super) born: Seconds,
    pub(super) touched: Seconds,
    pub(super) haul: Haul,
    /// A bit for each tile that has changed since the last save; empty if none has.
    pub(super) changed: Vec<u64>,
    total: u64,
    live: LiveTiles,
    /// For each tile of a liquid's box, the tile that a drill there last drew from. Tiles never fill again, so
    /// while that one holds ore it is still the first in the drill's order.
    sources: Vec<u32>,
}

impl Deposit {
    pub(crate) fn new(id: Option<i64>, node: Node, short: Option<Ending>, born: Seconds, touched: Seconds) -> Self {
        let (total, live, (haul, changed, sources)) = (node.total(), LiveTiles::of(&node), Default::default());
        Self { id, node, short, born, touched, haul, changed, total, live, sources }
    }

    /// Its `id` in `mineralnodes`, which no other node of the world ever has. Gravel has none.
    pub fn id(&self) -> Option<i64> {
        self.id
    }

    /// Its ore.
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// The units left in it.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Why it was born with fewer tiles than `maxtilespernode`, if it was.
    pub fn short(&self) -> Option<Ending> {
        self.short
    }

    /// When it was placed.
    pub fn born(&self) -> Seconds {
        self.born
    }

    /// When it was last mined, or else placed.
    pub fn touched(&self) -> Seconds {
        self.touched
    }

    /// Its ore nearest to a tile of the zone; of equals, the first by row, then column.
    pub fn nearest_ore(&self, tile: Tile) -> Option<Tile> {
        let area = self.node.area;
        (self.total > 0).then(|| {
            let index = self.live.nearest(tile.x as i32 - area.x as i32, tile.y as i32 - area.y as i32) as u32;
            Tile::new(area.x + index % area.width, area.y + index / area.width)
        })
    }

    /// Runs one cycle of a drill on a tile of the box. `None` is "no ore here".
    #[inline(always)]
    pub(super) fn drill(&mut self, flow: Flow, tile: Tile, wanted: u32) -> Option<u32> {
        let (x, y) = (tile.x - self.node.area.x, tile.y - self.node.area.y);
        let index = (y * self.node.area.width + x) as usize;
        let here = self.node.amounts[index];
        match flow {
            Flow::Liquid(LiquidOrder::Nearest) if here > wanted => Some(self.take(index, wanted)),
            Flow::Liquid(order @ LiquidOrder::Nearest) if self.total > 0 => Some(self.drain(order, x, y, wanted)),
            _ if here == 0 => None,
            Flow::Liquid(order) => Some(self.drain(order, x, y, wanted)),
            Flow::Solid => Some(self.take(index, wanted)),
            Flow::Gravel => Some(here.min(wanted)),
        }
    }

    #[inline(always)]
    fn take(&mut self, index: usize, wanted: u32) -> u32 {
        let taken = self.node.amounts[index].min(wanted);
        self.node.amounts[index] -= taken;
        self.total -= u64::from(taken);
        if self.node.amounts[index] == 0 {
            self.live.remove(index);
        }
        if self.changed.is_empty() {
            self.changed = vec![0; self.node.amounts.len().div_ceil(64)];
        }
        self.changed[index / 64] |= u64::from(taken > 0) << (index % 64);
        taken
    }

    fn drain(&mut self, order: LiquidOrder, x: u32, y: u32, wanted: u32) -> u32 {
        const UNKNOWN: u32 = u32::MAX;
        if self.sources.is_empty() {
            self.sources = vec![UNKNOWN; self.node.amounts.len()];
        }
        let (drill, mut taken) = ((y * self.node.area.width + x) as usize, 0);
        while taken < wanted && self.total > 0 {
            let mut source = self.sources[drill] as usize;
            if self.node.amounts.get(source).is_none_or(|&amount| amount == 0) {
                source = match order {
                    LiquidOrder::Nearest => self.live.nearest(x as i32, y as i32),
                    LiquidOrder::Farthest => self.live.farthest(x, y),
                };
                self.sources[drill] = source as u32;
            }
            taken += self.take(source, wanted - taken);
        }
        taken
    }
}
