//! What a sweep keeps of the nodes that it grows: a summary of each, and maps of where their ore fell.

use std::sync::Mutex;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8, u64x8};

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
const LANES: usize = 8;

/// One thread's share of some [`Maps`], packed so that a tile costs one addition. Dropping it adds it to them.
pub(crate) struct Tally<'a, 'm> {
    maps: &'a Mutex<&'m mut Maps>,
    bins: Bins,
    level: Level,
    packed: Vec<u64>,
    /// A node's amounts, with room for a vector past the last.
    padded: Vec<u32>,
    /// How many nodes a packed bin is sure to hold, and how many have been added.
    capacity: u64,
    nodes: u64,
}

impl<'a, 'm> Tally<'a, 'm> {
    pub fn new(maps: &'a Mutex<&'m mut Maps>, bins: Bins, layer: &Layer) -> Self {
        let by_amount = (1 << AMOUNT_BITS) / (u64::from(layer.settings().total) * 9 / 8 + 1);
        let by_tiles = (u64::MAX >> AMOUNT_BITS) / u64::from(layer.settings().max_tiles).min(1 << (2 * bins.shift));
        let (packed, padded) = Default::default();
        Self { maps, bins, level: Level::new(), packed, padded, capacity: by_amount.min(by_tiles), nodes: 0 }
    }

    pub fn add(&mut self, grown: &Grown) -> Summary {
        if self.nodes == self.capacity {
            self.flush();
        }
        if self.packed.is_empty() {
            self.packed = vec![0; self.stride() * self.bins.rows() as usize];
        }
        self.nodes += 1;
        dispatch!(self.level, simd => {
            self.add_tiles(simd, &grown.node);
            Summary::of(grown)
        })
    }

    /// The length of a row of packed bins. The spare ones also keep the rows from sharing their places in the cache.
    #[inline(always)]
    fn stride(&self) -> usize {
        self.bins.columns() as usize + LANES
    }

    /// Goes down the box in strips. The last one reaches past it, and adds zeros there.
    #[inline(always)]
    fn add_tiles<S: Simd>(&mut self, simd: S, node: &Node) {
        let (area, shift, width, stride) = (node.area, self.bins.shift, node.area.width as usize, self.stride());
        self.padded.resize(self.padded.len().max(node.amounts.len() + LANES), 0);
        self.padded[..node.amounts.len()].copy_from_slice(&node.amounts);
        let (padded, packed, zero) = (self.padded.as_slice(), self.packed.as_mut_slice(), u64x8::splat(simd, 0));
        for left in (0..width).step_by(LANES) {
            let is_inside = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt((width - left) as u32);
            let (x, mut sums) = (area.x as usize + left, zero);
            for (y, first) in area.rows().zip((left..).step_by(width)) {
                let amounts = u32x8::from_slice(simd, &padded[first..first + LANES]);
                let amounts = is_inside.select(amounts, u32x8::splat(simd, 0));
                let ((west, east), (west_tiles, east_tiles)) = (amounts.widen(), amounts.min(1).widen());
                sums += west.combine(east) | west_tiles.combine(east_tiles) << AMOUNT_BITS;
                if shift == 0 {
                    let bins = &mut packed[y as usize * stride + x..][..LANES];
                    (u64x8::from_slice(simd, bins) + sums).store_slice(bins);
                    sums = zero;
                } else if (y + 1).trailing_zeros() >= shift || y + 1 == area.rows().end {
                    let bins = &mut packed[(y >> shift) as usize * stride..];
                    for (lane, sum) in sums.to_array().into_iter().enumerate() {
                        bins[(x + lane) >> shift] += sum;
                    }
                    sums = zero;
                }
            }
        }
    }

    fn flush(&mut self) {
        let bins = self.packed.chunks(self.stride()).flat_map(|row| &row[..row.len() - LANES]);
        let sums = bins.map(|sum| (sum >> AMOUNT_BITS, u128::from(sum % (1 << AMOUNT_BITS))));
        self.maps.lock().unwrap_or_else(std::sync::PoisonError::into_inner).add(sums);
        (self.packed, self.nodes) = (Vec::new(), 0);
    }
}

impl Drop for Tally<'_, '_> {
    fn drop(&mut self) {
        self.flush();
    }
}
