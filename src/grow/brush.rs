//! The brush: the 16 tiles that a walker stamps, which bend around whatever is in the way.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::world::{Mask, Tile};

/// A tile's eight neighbours, in the order in which the game's flood takes them.
pub(crate) const AROUND: [[i8; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// The side of the squares of tiles whose brushes are worked out together.
const BLOCK: u32 = 16;

/// The first 16 tiles of a flood over the ground, as offsets from where it began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    offsets: [[i8; 2]; Self::TILES],
    len: u8,
    reach: u8,
    corner: [i8; 2],
    /// 0 if the brush is too long for a patch.
    columns: u64,
}

impl Hash for Brush {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(bytemuck::bytes_of(&self.offsets));
    }
}

/// A brush that fits in 8 x 8 tiles, as nearly all do, as a bitmap.
pub(crate) struct Patch {
    /// The offset of the bitmap's first tile.
    pub corner: [i8; 2],
    /// A byte for each column, and in it a bit for each row.
    pub columns: u64,
}

impl Brush {
    /// The tiles in a brush, unless the ground has fewer.
    pub const TILES: usize = 16;

    /// The brush where nothing is in the way.
    #[rustfmt::skip]
    pub(crate) const OPEN: Self = Self::new([
        [0, 0], [-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1],
        [1, 1], [-2, -2], [-1, -2], [0, -2], [-2, -1], [-2, 0], [1, -2], [2, -2],
    ], 16);

    /// Unused offsets are `[0, 0]`, which is in every brush.
    const fn new(offsets: [[i8; 2]; Self::TILES], len: usize) -> Self {
        let (mut low, mut high, mut reach, mut index) = ([0; 2], [0; 2], 0, 0);
        while index < 2 * Self::TILES {
            let (axis, along) = (index % 2, offsets[index / 2][index % 2]);
            low[axis] = if along < low[axis] { along } else { low[axis] };
            high[axis] = if along > high[axis] { along } else { high[axis] };
            reach = if along.unsigned_abs() > reach { along.unsigned_abs() } else { reach };
            index += 1;
        }
        let (mut columns, mut index) = (0, 0);
        while high[0] - low[0] < 8 && high[1] - low[1] < 8 && index < Self::TILES {
            columns |= 1 << (8 * (offsets[index][0] - low[0]) + offsets[index][1] - low[1]);
            index += 1;
        }
        Self { offsets, len: len as u8, reach, corner: low, columns }
    }

    pub(crate) fn flood(ground: &Mask, from: Tile) -> Self {
        // The ground not yet taken, a bit for each offset from -16 to 15. Rows are fetched as the flood nears them.
        let row = |dy: i8| ground.bits_from(from.x as i32 - 16, from.y.wrapping_add_signed(dy.into()));
        let (mut free, mut north, mut south) = ([0_u32; 32], 0, 0);
        free[16] = row(0) & !(1 << 16);
        let (mut offsets, mut len, mut next) = ([[0; 2]; Self::TILES + 8], 1, 0);
        while next < len && len < Self::TILES {
            let [x, y] = offsets[next];
            next += 1;
            if y == north {
                north -= 1;
                free[(16 + north) as usize] = row(north);
            }
            if y == south {
                south += 1;
                free[(16 + south) as usize] = row(south);
            }
            for [dx, dy] in AROUND {
                let (row, bit) = (&mut free[(y + dy + 16) as usize % 32], 1 << (x + dx + 16));
                offsets[len] = [x + dx, y + dy];
                len += usize::from(*row & bit != 0);
                *row &= !bit;
            }
        }
        offsets[len] = [0, 0];
        Self::new(*offsets.first_chunk().expect("it is longer"), len.min(Self::TILES))
    }

    /// Its tiles as `[dx, dy]`, in the order in which they are stamped.
    #[inline]
    pub fn offsets(&self) -> &[[i8; 2]] {
        &self.offsets[..usize::from(self.len)]
    }

    #[inline(always)]
    pub(crate) fn patch(&self) -> Option<Patch> {
        (self.columns != 0).then_some(Patch { corner: self.corner, columns: self.columns })
    }

    /// The longest of its offsets along either axis.
    #[inline]
    pub(crate) fn reach(&self) -> u8 {
        self.reach
    }
}

/// A zone's ground, with the brush on each of its tiles.
///
/// Brushes are worked out when a walker first comes near: one world touches a small part of a zone, while a sweep
/// comes back to every tile many times.
pub struct Ground {
    mask: Mask,
    /// The ground on which the brush is not [`Brush::OPEN`].
    rough: Mask,
    blocks: Vec<OnceLock<Box<Block>>>,
}

struct Block {
    /// For each rough tile, its place in `brushes`.
    index: [u8; (BLOCK * BLOCK) as usize],
    brushes: Vec<Brush>,
}

impl Ground {
    /// Prepares the tiles that ore may cover.
    pub fn new(mask: Mask) -> Self {
        let rough = mask.without(&mask.eroded(Brush::OPEN.offsets()));
        let blocks =
            (0..mask.width().div_ceil(BLOCK) * mask.height().div_ceil(BLOCK)).map(|_| OnceLock::new()).collect();
        Self { mask, rough, blocks }
    }

    /// The tiles that ore may cover.
    #[inline]
    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    #[inline]
    pub(crate) fn rough(&self) -> &Mask {
        &self.rough
    }

    /// The brush on a tile of the ground.
    #[inline]
    pub fn brush(&self, tile: Tile) -> &Brush {
        if self.rough.contains(tile) { self.rough_brush(tile) } else { &Brush::OPEN }
    }

    #[inline(always)]
    pub(crate) fn rough_brush(&self, tile: Tile) -> &Brush {
        let slot = &self.blocks[(tile.y / BLOCK * self.mask.width().div_ceil(BLOCK) + tile.x / BLOCK) as usize];
        let block = slot.get_or_init(|| self.block(tile.x / BLOCK * BLOCK, tile.y / BLOCK * BLOCK));
        &block.brushes[usize::from(block.index[(tile.y % BLOCK * BLOCK + tile.x % BLOCK) as usize])]
    }

    fn block(&self, left: u32, top: u32) -> Box<Block> {
        let mut block = Box::new(Block { index: [0; _], brushes: Vec::new() });
        for (place, index) in (0..).zip(&mut block.index) {
            let tile = Tile::new(left + place % BLOCK, top + place / BLOCK);
            if self.rough.contains(tile) {
                *index = block.brushes.len() as u8;
                block.brushes.push(Brush::flood(&self.mask, tile));
            }
        }
        block.brushes.shrink_to_fit();
        block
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
