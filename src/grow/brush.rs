//! The brush: the 16 tiles that a walker stamps, which bend around whatever is in the way.

use std::hash::{Hash, Hasher};

use crate::world::{Mask, Tile};

/// A tile's eight neighbours, in the order in which the game's flood takes them.
pub(crate) const AROUND: [[i8; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// The first 16 tiles of a flood over the ground, as offsets from where it began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    /// Unused ones are `[0, 0]`, which is in every brush.
    offsets: [[i8; 2]; Self::TILES],
    len: u8,
}

impl Hash for Brush {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(bytemuck::bytes_of(&self.offsets));
    }
}

/// A brush as a bitmap of 7 columns and 8 rows, which holds nearly any: a byte for each column, with a bit for each
/// row. The top byte says where the bitmap lies and how far the brush reaches. No patch is 0.
#[derive(Clone, Copy)]
pub(crate) struct Patch(pub(super) u64);

impl Patch {
    pub(super) const OPEN: Self = Brush::OPEN.patch();
    /// For a brush that does not fit.
    const NONE: Self = Self(u64::MAX << 56);

    /// The bitmap, or 0 if the brush does not fit.
    #[inline(always)]
    pub fn columns(self) -> u64 {
        self.0 & !Self::NONE.0
    }

    /// The bitmap's first tile, for a walker on `tile`.
    #[inline(always)]
    pub(super) fn corner(self, tile: Tile) -> (i32, i32) {
        (tile.x as i32 - (self.0 >> 56 & 7) as i32, tile.y as i32 - (self.0 >> 59 & 7) as i32)
    }

    /// No offset is longer along either axis. The greatest of some patches has the greatest reach.
    #[inline(always)]
    pub(super) fn reach(self) -> i32 {
        [2, 3, 7, 15][(self.0 >> 62) as usize]
    }
}

impl Brush {
    /// The tiles in a brush, unless the ground has fewer.
    pub const TILES: usize = 16;

    /// The brush where nothing is in the way.
    #[rustfmt::skip]
    pub(crate) const OPEN: Self = Self { len: 16, offsets: [
        [0, 0], [-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1],
        [1, 1], [-2, -2], [-1, -2], [0, -2], [-2, -1], [-2, 0], [1, -2], [2, -2],
    ] };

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
        Self { offsets: *offsets.first_chunk().expect("it is longer"), len: len.min(Self::TILES) as u8 }
    }

    /// Its tiles as `[dx, dy]`, in the order in which they are stamped.
    #[inline]
    pub fn offsets(&self) -> &[[i8; 2]] {
        &self.offsets[..usize::from(self.len)]
    }

    /// The same as a bitmap.
    pub(crate) const fn patch(&self) -> Patch {
        // A bit for each offset from -16 to 15 that occurs along the axis.
        let (offsets, mut across, mut down, mut index) = (&self.offsets, 0_u32, 0_u32, 0);
        while index < Self::TILES {
            (across, down) = (across | 1 << (offsets[index][0] + 16), down | 1 << (offsets[index][1] + 16));
            index += 1;
        }
        let (west, north) = (16 - across.trailing_zeros(), 16 - down.trailing_zeros());
        if across >> (16 - west) >= 1 << 7 || down >> (16 - north) >= 1 << 8 {
            return Patch::NONE;
        }
        let reach =
            ((across | down) & !(0b1_1111 << 14) != 0) as u64 + ((across | down) & !(0b111_1111 << 13) != 0) as u64;
        let (mut bits, mut index) = ((west as u64) << 56 | (north as u64) << 59 | reach << 62, 0);
        while index < Self::TILES {
            bits |= 1 << (8 * (offsets[index][0] + west as i8) + offsets[index][1] + north as i8);
            index += 1;
        }
        Patch(bits)
    }
}
