//! Tiles and boxes of tiles. x grows to the east and y to the south.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// One square of a zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tile {
    /// Its column.
    pub x: u32,
    /// Its row.
    pub y: u32,
}

impl Tile {
    /// The tile in column `x` of row `y`.
    pub const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    /// The tile at an offset. Past the north or west edge it wraps to one that lies in no zone.
    #[must_use]
    pub fn offset(self, [dx, dy]: [i8; 2]) -> Self {
        Self::new(self.x.wrapping_add_signed(dx.into()), self.y.wrapping_add_signed(dy.into()))
    }
}

/// A box of tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    /// Its first column.
    pub x: u32,
    /// Its first row.
    pub y: u32,
    /// How many columns it has.
    pub width: u32,
    /// How many rows it has.
    pub height: u32,
}

impl Rect {
    /// The box of this size whose first tile is (`x`, `y`).
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The box from `low` to `high`, both included.
    pub const fn spanning(low: Tile, high: Tile) -> Self {
        Self::new(low.x, low.y, high.x - low.x + 1, high.y - low.y + 1)
    }

    /// Its columns.
    pub fn columns(&self) -> Range<u32> {
        self.x..self.x.saturating_add(self.width)
    }

    /// Its rows.
    pub fn rows(&self) -> Range<u32> {
        self.y..self.y.saturating_add(self.height)
    }

    /// How many tiles it has.
    pub fn size(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Its tiles, row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        self.rows().flat_map(move |y| self.columns().map(move |x| Tile::new(x, y)))
    }

    /// The tile in its middle.
    pub fn centre(&self) -> Tile {
        Tile::new(self.x + self.width / 2, self.y + self.height / 2)
    }

    /// Whether it holds the tile.
    pub fn contains(&self, tile: Tile) -> bool {
        self.columns().contains(&tile.x) && self.rows().contains(&tile.y)
    }

    /// The tiles that lie in both boxes, if there are any.
    pub fn intersection(&self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.columns().end.min(other.columns().end), self.rows().end.min(other.rows().end));
        (x < right && y < bottom).then(|| Self::new(x, y, right - x, bottom - y))
    }

    /// The square of the distance from a tile of a zone to the nearest tile of this box, which must have one.
    pub fn distance_squared(&self, tile: Tile) -> u32 {
        let gap = |at: u32, low: u32, length: u32| low.saturating_sub(at) + at.saturating_sub(low + length - 1);
        gap(tile.x, self.x, self.width).pow(2) + gap(tile.y, self.y, self.height).pow(2)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

impl FromStr for Rect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split(',').map(|part| part.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[x, y, width, height]) if width > 0 && height > 0 => Ok(Self::new(x, y, width, height)),
            _ => Err(Error::invalid("expected X,Y,W,H in whole tiles, W and H above 0, such as 400,300,128,128")),
        }
    }
}
