//! A set of a zone's tiles, one bit each.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::{MAX_ZONE_SIDE, Rect, Tile};
use crate::Result;
use crate::error::ensure;

/// A set of a zone's tiles.
///
/// Every row ends with at least one clear bit, so a step off the east or west edge lands on a tile that is not
/// in the set, and a walker needs no test for edges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    width: u32,
    height: u32,
    words: Vec<u64>,
}

impl Mask {
    /// No tile of a zone of this size.
    pub fn empty(width: u32, height: u32) -> Self {
        Self { width, height, words: vec![0; (width as usize / 64 + 1) * height as usize] }
    }

    /// Every tile of a zone of this size.
    pub fn full(width: u32, height: u32) -> Self {
        let mut mask = Self::empty(width, height);
        (0..height).for_each(|y| mask.set_span(y, 0..width, true));
        mask
    }

    /// The tiles that pass a test.
    pub fn from_fn(width: u32, height: u32, test: impl Fn(Tile) -> bool) -> Self {
        Self::from_rows(width, height, |y, row| (0..).zip(row).for_each(|(x, is_in)| *is_in = test(Tile::new(x, y))))
    }

    /// The tiles that `fill` marks, given each row's number and a flag for each of its tiles.
    ///
    /// A `fill` that is inlined is compiled for the processor's widest vectors.
    pub fn from_rows(width: u32, height: u32, mut fill: impl FnMut(u32, &mut [bool])) -> Self {
        let mut mask = Self::empty(width, height);
        let mut flags = vec![false; mask.row_words() * 64];
        dispatch!(Level::new(), simd => {
            for y in 0..height {
                fill(y, &mut flags[..width as usize]);
                for (word, flags) in mask.row_mut(y).iter_mut().zip(bytemuck::cast_slice(&flags).as_chunks().0) {
                    *word = u8x64::load_array(simd, *flags).simd_ne(0).to_bitmask();
                }
            }
        });
        mask
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(width: u32, height: u32, bytes: &[u8]) -> Result<Self> {
        check_size(width, height)?;
        let mut mask = Self::full(width, height);
        ensure!(bytes.len() == mask.words.len() * 8, "{} bytes are no mask of {width} x {height} tiles", bytes.len());
        mask.words.iter_mut().zip(bytes.as_chunks().0).for_each(|(word, &bytes)| *word &= u64::from_le_bytes(bytes));
        Ok(mask)
    }

    /// Rows of `width / 64 + 1` little-endian 64-bit words, the lowest bit first.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The zone's width.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The zone's height.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The whole zone.
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// Whether the tile is in the set. One outside the zone is not.
    #[inline]
    pub fn contains(&self, tile: Tile) -> bool {
        tile.x < self.width
            && tile.y < self.height
            && self.words[self.bit_index(tile) as usize / 64] >> (tile.x % 64) & 1 != 0
    }

    /// How many tiles are in the set.
    pub fn count(&self) -> u32 {
        count_ones(&self.words)
    }

    /// The tiles in the set, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        (0..self.height).flat_map(move |y| self.columns(y).map(move |x| Tile::new(x, y)))
    }

    /// Puts some tiles of row `y` into the set, or takes them out. Columns past the zone's edge are ignored.
    pub fn set_span(&mut self, y: u32, columns: Range<u32>, is_in: bool) {
        let (start, end) = (columns.start, columns.end.min(self.width));
        let row = self.row_mut(y);
        for index in (start / 64..end.div_ceil(64)).filter(|_| start < end) {
            let below = |x: u32| !u64::MAX.unbounded_shl(x.saturating_sub(index * 64));
            let (word, span) = (&mut row[index as usize], below(end) & !below(start));
            *word = if is_in { *word | span } else { *word & !span };
        }
    }

    /// The tiles in both sets, which are of one zone.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    /// The tiles of this set that are not in the other, which is of the same zone.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    fn combine(&self, other: &Self, rule: impl Fn(u64, u64) -> u64) -> Self {
        assert_eq!(self.bounds(), other.bounds(), "masks of different zones");
        Self { words: self.words.iter().zip(&other.words).map(|(&a, &b)| rule(a, b)).collect(), ..*self }
    }

    /// The tiles from which every one of the offsets leads to a tile in the set.
    pub(crate) fn eroded(&self, offsets: &[[i8; 2]]) -> Self {
        let mut result = self.clone();
        let mut source = vec![0; self.row_words() + 2];
        for y in 0..self.height {
            for &[dx, dy] in offsets {
                match y.checked_add_signed(dy.into()).filter(|&y| y < self.height) {
                    Some(y) => source[1..=self.row_words()].copy_from_slice(self.row(y)),
                    None => source.fill(0),
                }
                let (first, shift) = (usize::from(dx >= 0), dx.rem_euclid(64) as u32);
                for ((word, low), high) in result.row_mut(y).iter_mut().zip(&source[first..]).zip(&source[first + 1..])
                {
                    *word &= low >> shift | (high << 1) << (63 - shift);
                }
            }
        }
        result
    }

    /// The columns of row `y` that are in the set.
    pub(crate) fn columns(&self, y: u32) -> impl Iterator<Item = u32> + '_ {
        (0..).step_by(64).zip(self.row(y)).flat_map(|(first, &word)| {
            std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
                .take_while(|&word| word != 0)
                .map(move |word| first + word.trailing_zeros())
        })
    }

    pub(crate) fn row_count(&self, y: u32) -> u32 {
        count_ones(self.row(y))
    }

    #[inline]
    pub(crate) fn row(&self, y: u32) -> &[u64] {
        &self.words[y as usize * self.row_words()..][..self.row_words()]
    }

    fn row_mut(&mut self, y: u32) -> &mut [u64] {
        let length = self.row_words();
        &mut self.words[y as usize * length..][..length]
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(crate) fn row_words(&self) -> usize {
        self.width as usize / 64 + 1
    }

    #[inline]
    pub(crate) fn bit_index(&self, tile: Tile) -> u32 {
        tile.y * self.row_words() as u32 * 64 + tile.x
    }

    /// The bits of 32 tiles in a row, the first lowest. Tiles outside the zone are clear.
    #[inline]
    pub(crate) fn bits_from(&self, x: i32, y: u32) -> u32 {
        let row = if y < self.height { self.row(y) } else { &[] };
        let word = |index: i32| u128::from(row.get(index as usize).copied().unwrap_or(0));
        ((word(x >> 6) | word((x >> 6) + 1) << 64) >> (x & 63)) as u32
    }
}

fn count_ones(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}

pub(super) fn check_size(width: u32, height: u32) -> Result<()> {
    ensure!(
        [width, height].iter().all(|side| (1..=MAX_ZONE_SIDE).contains(side)),
        "a zone of {width} x {height} tiles is not possible; each side is from 1 to {MAX_ZONE_SIDE}"
    );
    Ok(())
}
