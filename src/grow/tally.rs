//! What a sweep keeps of the nodes that it grows: a summary of each, and maps of where their ore fell.

use std::sync::Mutex;

use fearless_simd::{Level, dispatch};

use super::{Ending, Grown, Layer};
use crate::world::{Node, Rect, Tile};

/// A node without its tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Its box.
    pub area: Rect,
    /// Where its walk began.
    pub start: Tile,
    /// Why its walk ended.
    pub ending: Ending,
    /// The tiles that hold ore.
    pub tiles: u32,
    /// The units in all. A fresh node has at most 1.1 times 2^31.
    pub total: u32,
    /// The units on its richest tile.
    pub richest: u32,
}

impl Summary {
    /// Sums a node up.
    #[inline(always)]
    pub fn of(grown: &Grown) -> Self {
        let (mut tiles, mut total, mut richest) = (0, 0, 0);
        for &amount in &grown.node.amounts {
            (tiles, total, richest) = (tiles + u32::from(amount > 0), total + amount, amount.max(richest));
        }
        Self { area: grown.node.area, start: grown.start, ending: grown.ending, tiles, total, richest }
    }
}

/// A zone cut into square bins of 2^`shift` tiles a side. Those on the east and south edges may be smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bins {
    /// The zone's width in tiles.
    pub width: u32,
    /// The zone's height in tiles.
    pub height: u32,
    /// The base-2 logarithm of a bin's side.
    pub shift: u32,
}

impl Bins {
    /// The smallest bins of which at most `most` span either side of the zone.
    pub fn fitting(zone: Rect, most: u32) -> Self {
        let shift = zone.width.max(zone.height).div_ceil(most).next_power_of_two().ilog2();
        Self { width: zone.width, height: zone.height, shift }
    }

    /// The bins in a row.
    pub fn columns(&self) -> u32 {
        self.width.div_ceil(1 << self.shift)
    }

    /// The rows of bins.
    pub fn rows(&self) -> u32 {
        self.height.div_ceil(1 << self.shift)
    }

    /// The bins in all.
    pub fn count(&self) -> usize {
        self.columns() as usize * self.rows() as usize
    }

    /// The bin that holds a tile, counting row by row.
    #[inline]
    pub fn index(&self, tile: Tile) -> usize {
        ((tile.y >> self.shift) * self.columns() + (tile.x >> self.shift)) as usize
    }

    /// The tiles of a bin.
    pub fn area(&self, index: usize) -> Rect {
        let (x, y) = ((index as u32 % self.columns()) << self.shift, (index as u32 / self.columns()) << self.shift);
        Rect::new(x, y, (self.width - x).min(1 << self.shift), (self.height - y).min(1 << self.shift))
    }
}

/// Where ore fell, summed over many nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maps {
    /// The grid.
    pub bins: Bins,
    /// For each bin, how many times one of its tiles held a node's ore.
    pub covered: Vec<u64>,
    /// For each bin, the units. 10^10 nodes on one tile would overflow 64 bits.
    pub amount: Vec<u128>,
}

impl Maps {
    /// No ore yet.
    pub fn new(bins: Bins) -> Self {
        Self { bins, covered: vec![0; bins.count()], amount: vec![0; bins.count()] }
    }

    /// The bins in order, as LEB128 numbers: each one's count of tiles and, unless that is 0, its amount.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut bytes, mut number) = (Vec::new(), unsigned_varint::encode::u128_buffer());
        for (&covered, amount) in self.covered.iter().zip(&self.amount) {
            if covered == 0 {
                bytes.push(0);
            } else {
                bytes.extend(unsigned_varint::encode::u128(covered.into(), &mut number));
                bytes.extend(unsigned_varint::encode::u128(*amount, &mut number));
            }
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, if it is whole.
    pub fn from_bytes(bins: Bins, mut bytes: &[u8]) -> Option<Self> {
        let mut maps = Self::new(bins);
        for (covered, amount) in maps.covered.iter_mut().zip(&mut maps.amount) {
            let (count, rest) = unsigned_varint::decode::u64(bytes).ok()?;
            bytes = rest;
            if count != 0 {
                (*covered, (*amount, bytes)) = (count, unsigned_varint::decode::u128(rest).ok()?);
            }
        }
        bytes.is_empty().then_some(maps)
    }

    /// Adds a count of tiles and an amount to each bin.
    pub fn add(&mut self, sums: impl IntoIterator<Item = (u64, u128)>) {
        for ((covered, amount), (more_covered, more)) in self.covered.iter_mut().zip(&mut self.amount).zip(sums) {
            // Skipping empty bins leaves the pages of a sparse map untouched.
            if more_covered != 0 {
                (*covered, *amount) = (*covered + more_covered, *amount + more);
            }
        }
    }
}

/// A packed bin holds its amount in this many low bits, and its count of tiles above them.
const AMOUNT_BITS: u32 = 44;

/// One thread's share of some [`Maps`], packed so that a tile costs one addition. Dropping it adds it to them.
pub(crate) struct Tally<'a, 'm> {
    maps: &'a Mutex<&'m mut Maps>,
    bins: Bins,
    level: Level,
    packed: Vec<u64>,
    /// The sums down each column of a node, within one row of bins.
    columns: Vec<u64>,
    /// How many nodes a packed bin is sure to hold, and how many have been added.
    capacity: u64,
    nodes: u64,
}

impl<'a, 'm> Tally<'a, 'm> {
    pub fn new(maps: &'a Mutex<&'m mut Maps>, bins: Bins, layer: &Layer) -> Self {
        let by_amount = (1 << AMOUNT_BITS) / (u64::from(layer.settings().total) * 9 / 8 + 1);
        let by_tiles = (u64::MAX >> AMOUNT_BITS) / u64::from(layer.settings().max_tiles).min(1 << (2 * bins.shift));
        let (packed, columns) = Default::default();
        Self { maps, bins, level: Level::new(), packed, columns, capacity: by_amount.min(by_tiles), nodes: 0 }
    }

    pub fn add(&mut self, grown: &Grown) -> Summary {
        if self.nodes == self.capacity {
            self.flush();
        }
        if self.packed.is_empty() {
            self.packed = vec![0; self.bins.count()];
        }
        self.nodes += 1;
        dispatch!(self.level, _ => {
            self.add_tiles(&grown.node);
            Summary::of(grown)
        })
    }

    #[inline(always)]
    fn add_tiles(&mut self, node: &Node) {
        #[inline(always)]
        fn add_row(sums: &mut [u64], amounts: &[u32]) {
            for (sum, &amount) in sums.iter_mut().zip(amounts) {
                *sum += u64::from(amount) | u64::from(amount.min(1)) << AMOUNT_BITS;
            }
        }
        let (area, shift) = (node.area, self.bins.shift);
        self.columns.resize(area.width as usize, 0);
        for (y, amounts) in area.rows().zip(node.amounts.chunks_exact(area.width as usize)) {
            let bins = &mut self.packed[self.bins.index(Tile::new(0, y))..];
            if shift == 0 {
                add_row(&mut bins[area.x as usize..], amounts);
                continue;
            }
            add_row(&mut self.columns, amounts);
            if (y + 1).trailing_zeros() >= shift || y + 1 == area.rows().end {
                for (x, sum) in area.columns().zip(&mut self.columns) {
                    bins[(x >> shift) as usize] += std::mem::take(sum);
                }
            }
        }
    }

    fn flush(&mut self) {
        let sums = self.packed.iter().map(|sum| (sum >> AMOUNT_BITS, u128::from(sum % (1 << AMOUNT_BITS))));
        self.maps.lock().unwrap_or_else(std::sync::PoisonError::into_inner).add(sums);
        (self.packed, self.nodes) = (Vec::new(), 0);
    }
}

impl Drop for Tally<'_, '_> {
    fn drop(&mut self) {
        self.flush();
    }
}
