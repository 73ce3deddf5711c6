//! A zone's ground, prepared for walkers.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashSet;

use super::brush::{AROUND, Brush, Patch};
use crate::world::{Mask, Tile};

/// Rough tiles are kept in bars of this many columns and rows, a word each.
pub(crate) const BAR: [u32; 2] = [16, 4];
/// The side of the squares of tiles whose patches are kept together.
const BLOCK: u32 = 16;

/// A zone's ground, with the brush on each of its tiles.
///
/// A brush is worked out when a walker first stands on its tile: one world touches a small part of a zone, while a
/// sweep comes back to every tile many times.
pub struct Ground {
    mask: Mask,
    /// The ground with nothing in the way for the ten steps of a random word.
    clear: Mask,
    /// The ground on which the brush is not [`Brush::OPEN`], in columns of bars.
    rough: Vec<u64>,
    /// For each rough tile its [`Patch`], or 0 until that is needed.
    blocks: Vec<OnceLock<Box<[AtomicU64; (BLOCK * BLOCK) as usize]>>>,
}

impl Ground {
    /// Prepares the tiles that ore may cover.
    pub fn new(mask: Mask) -> Self {
        let bent = mask.without(&mask.eroded(Brush::OPEN.offsets()));
        let (columns, rows) = (mask.width().div_ceil(BAR[0]) as usize, mask.height().div_ceil(BAR[1]) as usize);
        let mut rough = vec![0; columns * rows];
        for y in 0..mask.height() {
            for (index, &word) in bent.row(y).iter().enumerate().filter(|&(_, &word)| word != 0) {
                for column in 4 * index..columns.min(4 * index + 4) {
                    rough[column * rows + y as usize / 4] |= (word >> (column % 4 * 16) & 0xffff) << (y % 4 * 16);
                }
            }
        }
        // Tiles 1, then 3, then 6 apart leave no gap, and reach ten tiles each way.
        let apart = [1, 3, 6].into_iter().flat_map(|by| [[[-by, 0], [by, 0]], [[0, -by], [0, by]]]);
        let clear = apart.fold(mask.clone(), |clear, offsets| clear.eroded(&offsets));
        let blocks =
            (0..mask.width().div_ceil(BLOCK) * mask.height().div_ceil(BLOCK)).map(|_| OnceLock::new()).collect();
        Self { mask, clear, rough, blocks }
    }

    /// The tiles that ore may cover.
    #[inline]
    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    #[inline]
    pub(super) fn clear(&self) -> &Mask {
        &self.clear
    }

    /// The rough tiles in the column of bars that holds `x`, from the top. Each bar's bits go row by row.
    #[inline(always)]
    pub(crate) fn rough_bars(&self, x: u32) -> &[u64] {
        let rows = self.mask.height().div_ceil(BAR[1]) as usize;
        &self.rough[(x / BAR[0]) as usize * rows..][..rows]
    }

    #[inline(always)]
    pub(super) fn is_rough(&self, tile: Tile) -> bool {
        self.rough_bars(tile.x)[(tile.y / BAR[1]) as usize] >> (tile.y % BAR[1] * BAR[0] + tile.x % BAR[0]) & 1 != 0
    }

    /// The brush on a tile of the ground.
    #[inline]
    pub fn brush(&self, tile: Tile) -> Brush {
        if self.mask.contains(tile) && self.is_rough(tile) { Brush::flood(&self.mask, tile) } else { Brush::OPEN }
    }

    /// How many tiles the brush has on a tile of the ground, and so throughout its region.
    #[inline(always)]
    pub(super) fn brush_tiles(&self, tile: Tile) -> usize {
        let patch = if self.is_rough(tile) { self.rough_patch(tile) } else { Patch::OPEN };
        if patch.columns() == 0 { self.brush(tile).offsets().len() } else { patch.columns().count_ones() as usize }
    }

    #[inline(always)]
    pub(super) fn rough_patch(&self, tile: Tile) -> Patch {
        let block = &self.blocks[(tile.y / BLOCK * self.mask.width().div_ceil(BLOCK) + tile.x / BLOCK) as usize];
        let block = block.get_or_init(|| Box::new([const { AtomicU64::new(0) }; _]));
        let known = &block[(tile.y % BLOCK * BLOCK + tile.x % BLOCK) as usize];
        match known.load(Ordering::Relaxed) {
            0 => self.learn_patch(tile, known),
            bits => Patch(bits),
        }
    }

    /// Threads that race here store the same value.
    #[cold]
    fn learn_patch(&self, tile: Tile, known: &AtomicU64) -> Patch {
        let patch = Brush::flood(&self.mask, tile).patch();
        known.store(patch.0, Ordering::Relaxed);
        patch
    }

    /// Whether fewer than `tiles` tiles can be walked to from `from`.
    pub(super) fn is_pocket(&self, from: Tile, tiles: u32) -> bool {
        let (mut seen, mut waiting) = (FxHashSet::from_iter([from]), vec![from]);
        while let Some(tile) = waiting.pop() {
            if seen.len() >= tiles as usize {
                return false;
            }
            let neighbours = AROUND.into_iter().map(|offset| tile.offset(offset));
            waiting.extend(neighbours.filter(|&next| self.mask.contains(next) && seen.insert(next)));
        }
        true
    }
}
