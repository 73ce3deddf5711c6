//! Which tiles of a node still hold ore, a bit each, for finding the nearest or the farthest a row at a time.

use crate::world::Node;

/// Places are relative to the node's box.
#[derive(Clone, Debug)]
pub(super) struct LiveTiles {
    words: Vec<u64>,
    row_words: usize,
    width: u32,
    height: u32,
}

/// A squared distance above a tile's index, so that the least is the nearest, then the first by row and column.
type Rank = u64;

impl LiveTiles {
    pub fn of(node: &Node) -> Self {
        let (width, height) = (node.area.width, node.area.height);
        let word = |amounts: &[u32]| amounts.iter().rev().fold(0, |word, &amount| word << 1 | u64::from(amount > 0));
        let words = node.amounts.chunks(width as usize).flat_map(|row| row.chunks(64).map(word)).collect();
        Self { words, row_words: width.div_ceil(64) as usize, width, height }
    }

    pub fn remove(&mut self, index: usize) {
        let (x, y) = ((index as u32 % self.width) as usize, (index as u32 / self.width) as usize);
        self.words[y * self.row_words + x / 64] &= !(1 << (x % 64));
    }

    #[inline(always)]
    fn row(&self, y: u32) -> &[u64] {
        &self.words[y as usize * self.row_words..][..self.row_words]
    }

    /// The index of the tile nearest to a place, which may lie outside the box. There must be a tile.
    pub fn nearest(&self, x: i32, y: i32) -> usize {
        let (column, home) = (x.clamp(0, self.width as i32 - 1) as u32, y.clamp(0, self.height as i32 - 1) as u32);
        let square = |gap: i32| u64::from(gap.unsigned_abs()).pow(2);
        let mut best = Rank::MAX;
        // Returns whether the row was near enough to matter.
        let mut try_row = |row: u32| {
            let rise = square(row as i32 - y);
            if row >= self.height || rise > best >> 32 {
                return false;
            }
            if let Some(found) = nearest_in_row(self.row(row), column) {
                best = best.min((rise + square(found as i32 - x)) << 32 | u64::from(row * self.width + found));
            }
            true
        };
        try_row(home);
        let mut step = 1;
        while try_row(home.wrapping_sub(step)) | try_row(home + step) {
            step += 1;
        }
        best as u32 as usize
    }

    /// The index of the tile farthest from a place in the box. There must be a tile.
    pub fn farthest(&self, x: u32, y: u32) -> usize {
        let ends = (0..self.height).flat_map(|row| {
            let ends = [first_from(self.row(row), 0), last_up_to(self.row(row), self.width - 1)];
            ends.into_iter().flatten().map(move |column| (column, row))
        });
        let rank = |(column, row): (u32, u32)| {
            Rank::from(!(column.abs_diff(x).pow(2) + row.abs_diff(y).pow(2))) << 32
                | Rank::from(row * self.width + column)
        };
        ends.map(rank).min().unwrap_or(0) as u32 as usize
    }
}

/// Of two at the same distance, the western.
#[inline(always)]
fn nearest_in_row(row: &[u64], x: u32) -> Option<u32> {
    if let &[word] = row {
        // Nearly every box is this narrow. A side with no ore counts as 64 away, which any tile beats.
        let (west, east) = ((word << (63 - x)).leading_zeros(), (word >> x).trailing_zeros());
        return (word != 0).then_some(if west <= east { x.wrapping_sub(west) } else { x + east });
    }
    match (last_up_to(row, x), first_from(row, x)) {
        (Some(west), Some(east)) => Some(if x - west <= east - x { west } else { east }),
        (west, east) => west.or(east),
    }
}

#[inline(always)]
fn first_from(row: &[u64], x: u32) -> Option<u32> {
    let (mut at, mut word) = (x / 64, row[x as usize / 64] & !0 << (x % 64));
    while word == 0 {
        at += 1;
        word = *row.get(at as usize)?;
    }
    Some(at * 64 + word.trailing_zeros())
}

#[inline(always)]
fn last_up_to(row: &[u64], x: u32) -> Option<u32> {
    let (mut at, mut word) = (x / 64, row[x as usize / 64] & !0 >> (63 - x % 64));
    while word == 0 {
        at = at.checked_sub(1)?;
        word = row[at as usize];
    }
    Some(at * 64 + word.ilog2())
}
