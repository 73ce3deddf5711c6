//! A node: one patch of ore.

use super::{Rect, Tile};

/// The ore of one node, as the game stores it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    /// Its box.
    pub area: Rect,
    /// The units on each tile of the box, row by row; 0 where there is no ore.
    pub amounts: Vec<u32>,
}

impl Node {
    /// The gravel on a tile whose pixel in the gravel picture has this 16-bit grey level.
    pub fn gravel_amount(grey: u16) -> u32 {
        (u64::from(grey) * 350_000 / u64::from(u16::MAX)) as u32
    }

    /// The units on a tile of the zone.
    pub fn amount_at(&self, tile: Tile) -> u32 {
        let Rect { x, y, width, .. } = self.area;
        if self.area.contains(tile) { self.amounts[((tile.y - y) * width + tile.x - x) as usize] } else { 0 }
    }

    /// The tiles that hold ore, row by row, with their units.
    pub fn ore(&self) -> impl Iterator<Item = (Tile, u32)> + '_ {
        self.area.tiles().zip(self.amounts.iter().copied()).filter(|&(_, amount)| amount > 0)
    }

    /// How many tiles hold ore.
    #[inline]
    pub fn tiles(&self) -> u32 {
        self.amounts.iter().map(|&amount| u32::from(amount > 0)).sum()
    }

    /// The units in all.
    #[inline]
    pub fn total(&self) -> u64 {
        self.amounts.iter().map(|&amount| u64::from(amount)).sum()
    }

    /// The units on its richest tile.
    #[inline]
    pub fn richest(&self) -> u32 {
        self.amounts.iter().fold(0, |most, &amount| most.max(amount))
    }
}
