//! Looking at the ore without changing it. A zone that does not exist holds none.

use serde::Serialize;

use super::field::Field;
use super::{Deposit, Mine};
use crate::world::{MaterialId, Rect, Tile, ZoneId};

/// One node's ore on one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct OreOnTile {
    /// The material.
    pub material: MaterialId,
    /// The node's ID; gravel has none.
    pub node: Option<i64>,
    /// The tile.
    #[serde(flatten)]
    pub tile: Tile,
    /// The units.
    pub amount: u32,
}

/// One material's ore in an area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct OreInArea {
    /// The material.
    pub material: MaterialId,
    /// The nodes that have ore there.
    pub nodes: u32,
    /// The units.
    pub total: u64,
}

impl OreOnTile {
    fn of(material: MaterialId, deposit: &Deposit, tile: Tile) -> Self {
        Self { material, node: deposit.id, tile, amount: deposit.node.amount_at(tile) }
    }
}

impl Mine {
    /// A zone's nodes, by material and then in order of placement.
    pub fn nodes(&self, zone: ZoneId) -> impl Iterator<Item = (MaterialId, &Deposit)> + Clone {
        let fields = self.fields[self.fields_of(zone)].iter();
        fields.flat_map(|field| field.nodes.iter().map(|deposit| (field.material, deposit)))
    }

    /// The ore on a tile, in the same order.
    pub fn ore_at(&self, zone: ZoneId, tile: Tile) -> Vec<OreOnTile> {
        let held = self.fields[self.fields_of(zone)].iter().flat_map(|field| {
            field.boxes.holding(tile).map(move |index| OreOnTile::of(field.material, &field.nodes[index], tile))
        });
        held.filter(|ore| ore.amount > 0).collect()
    }

    /// The ore of each material that has any in an area.
    pub fn ore_in(&self, zone: ZoneId, area: Rect) -> Vec<OreInArea> {
        let units = |deposit: &Deposit| {
            let tiles = deposit.node.area.intersection(area).into_iter().flat_map(Rect::tiles);
            tiles.map(|tile| u64::from(deposit.node.amount_at(tile))).sum::<u64>()
        };
        let sum = |field: &Field| {
            let shares = field.nodes.iter().map(units).filter(|&units| units > 0);
            let (nodes, total) = shares.fold((0, 0), |(nodes, total), units| (nodes + 1, total + units));
            (nodes > 0).then_some(OreInArea { material: field.material, nodes, total })
        };
        self.fields[self.fields_of(zone)].iter().filter_map(sum).collect()
    }

    /// The ore nearest to a tile of the zone, of one material or of any. Equal distances go by row, then column,
    /// then as [`nodes`](Self::nodes) lists them.
    pub fn nearest_ore(&self, zone: ZoneId, material: Option<MaterialId>, from: Tile) -> Option<OreOnTile> {
        self.world.zone(zone).filter(|zone| zone.bounds().contains(from))?;
        let (mut best, mut best_rank) = (None, (u32::MAX, 0, 0));
        for (material, deposit) in self.nodes(zone).filter(|&(held, _)| material.is_none_or(|wanted| wanted == held)) {
            let could_win = deposit.node.area.distance_squared(from) <= best_rank.0;
            if let Some(tile) = could_win.then(|| deposit.nearest_ore(from)).flatten() {
                let rank = (Rect::spanning(tile, tile).distance_squared(from), tile.y, tile.x);
                if rank < best_rank {
                    (best, best_rank) = (Some(OreOnTile::of(material, deposit, tile)), rank);
                }
            }
        }
        best
    }
}
