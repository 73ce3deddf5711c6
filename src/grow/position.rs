//! A walker's position, packed for speed, and the bounds of many positions.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use crate::world::{Mask, Tile};

/// Where a walker stands, twice over: its bit in the ground's mask, and its tile. One addition moves both.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Position(u64);

impl Position {
    #[inline(always)]
    pub fn of(ground: &Mask, tile: Tile) -> Self {
        Self(u64::from(ground.bit_index(tile)) | u64::from(tile.x) << 32 | u64::from(tile.y) << 48)
    }

    /// What [`moved`](Self::moved) adds to go by an offset.
    #[inline(always)]
    pub fn step(ground: &Mask, [dx, dy]: [i8; 2]) -> u64 {
        let (east, south) = (Self::of(ground, Tile::new(1, 0)).0, Self::of(ground, Tile::new(0, 1)).0);
        east.wrapping_mul(dx as u64).wrapping_add(south.wrapping_mul(dy as u64))
    }

    #[inline(always)]
    pub fn moved(self, step: u64) -> Self {
        Self(self.0.wrapping_add(step))
    }

    /// Whether its bit is set in a mask's words. One before the first row or after the last is not.
    #[inline(always)]
    pub fn is_in(self, words: &[u64]) -> bool {
        words.get(self.0 as u32 as usize / 64).is_some_and(|word| word >> (self.0 % 64) & 1 != 0)
    }

    #[inline(always)]
    pub fn tile(self) -> Tile {
        Tile::new((self.0 >> 32) as u32 & 0xffff, (self.0 >> 48) as u32)
    }
}

/// A box that may reach outside the zone. All four edges belong to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    #[inline(always)]
    pub fn at(tile: Tile) -> Self {
        Self { left: tile.x as i32, top: tile.y as i32, right: tile.x as i32, bottom: tile.y as i32 }
    }

    /// The bounds of one position or more.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, path: &[Position]) -> Self {
        // Each 16-bit part of a position is compared on its own; those of its bit are of no use, and do no harm.
        let last = u16x16::load_array(
            simd,
            bytemuck::cast(*path.last_chunk().unwrap_or(&[
                path[0],
                path[0],
                path[path.len() / 2],
                path[path.len() - 1],
            ])),
        );
        let (mut low, mut high) = (last, last);
        for &four in path.as_chunks::<4>().0 {
            let four = u16x16::load_array(simd, bytemuck::cast(four));
            (low, high) = (low.min(four), high.max(four));
        }
        let ((low, other_low), (high, other_high)) = (low.split(), high.split());
        let (low, high) = (low.min(other_low), high.max(other_high));
        let (low, high) = (low.min(low.slide::<4>(low)), high.max(high.slide::<4>(high)));
        Self { left: low[2].into(), top: low[3].into(), right: high[2].into(), bottom: high[3].into() }
    }

    #[inline(always)]
    pub fn grown(self, by: i32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    #[inline(always)]
    pub fn width(self) -> usize {
        (self.right - self.left + 1) as usize
    }

    #[inline(always)]
    pub fn height(self) -> usize {
        (self.bottom - self.top + 1) as usize
    }
}

/// Bounds in the form that tests a [`Position`] fastest: both axes in one word, with a guard bit above each.
#[derive(Clone, Copy)]
pub(super) struct Fence {
    low: u32,
    high: u32,
}

impl Fence {
    const GUARDS: u32 = 0x8000_8000;

    #[inline(always)]
    pub fn of(bounds: Bounds) -> Self {
        let pack = |x: i32, y: i32| (x.clamp(0, 0x7fff) | y.clamp(0, 0x7fff) << 16) as u32;
        Self { low: pack(bounds.left, bounds.top), high: pack(bounds.right, bounds.bottom) | Self::GUARDS }
    }

    #[inline(always)]
    pub fn holds(self, at: Position) -> bool {
        let tile = (at.0 >> 32) as u32;
        ((tile | Self::GUARDS) - self.low) & (self.high - tile) & Self::GUARDS == Self::GUARDS
    }
}
