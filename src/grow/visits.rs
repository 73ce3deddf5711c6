//! How often each tile has been stamped, in a dense window that follows the walk.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16};

use super::brush::{AROUND, Brush, Patch};
use super::ground::{BAR, Ground};
use super::position::{Bounds, Fence, Position};
use crate::world::{Rect, Tile};

const LANES: usize = 16;
/// The window reaches this far past the walker: room for a word's steps, the longest brush and then a vector.
const MARGIN: i32 = 44;
const OPEN_REACH: i32 = 2;

/// Between walks, every cell of the window is 0.
#[derive(Default)]
pub(super) struct Visits {
    /// The tiles of the square window.
    window: Bounds,
    side: usize,
    /// From a cell to its eight neighbours.
    cell_moves: [isize; 8],
    counts: Vec<u16>,
    /// How often the walker has stood on each tile without stamping it yet.
    stays: Vec<u16>,
    /// No stamp has reached outside this.
    touched: Bounds,
    covered: u32,
    rough_stays: Vec<(Tile, Patch)>,
    packed: Vec<u16>,
}

impl Visits {
    #[inline(always)]
    pub fn reset(&mut self, start: Tile, tiles: u32) {
        // The window's edges fall on multiples of eight, so that fewer vectors straddle cache lines.
        let (left, top) = (start.x as i32 & !7, start.y as i32 & !7);
        let reach = (3 * tiles.isqrt() + MARGIN as u32).next_multiple_of(8) as i32;
        self.set_window(Bounds { left, top, right: left + 7, bottom: top + 7 }.grown(reach));
        (self.touched, self.covered) = (Bounds::at(start), 0);
    }

    #[inline(always)]
    fn set_window(&mut self, window: Bounds) {
        self.window = window;
        if self.side != window.width() {
            self.side = window.width();
            self.cell_moves = AROUND.map(|[dx, dy]| isize::from(dy) * self.side as isize + isize::from(dx));
            let cells = self.counts.len().max(self.side * (self.side + 1));
            self.counts.resize(cells, 0);
            self.stays.resize(cells, 0);
        }
    }

    /// Doubles the window's side.
    #[cold]
    fn widen(&mut self) {
        let (old, old_side) = (self.window, self.side);
        let kept = [&mut self.counts, &mut self.stays].map(|cells| {
            let kept = cells[..old_side * old_side].to_vec();
            cells[..kept.len()].fill(0);
            kept
        });
        self.set_window(old.grown(old_side as i32 / 2));
        let first = self.cell(old.left, old.top);
        for (cells, kept) in [&mut self.counts, &mut self.stays].into_iter().zip(kept) {
            for (row, kept) in cells[first..].chunks_mut(self.side).zip(kept.chunks(old_side)) {
                row[..old_side].copy_from_slice(kept);
            }
        }
    }

    #[inline(always)]
    fn cell(&self, x: i32, y: i32) -> usize {
        (y - self.window.top) as usize * self.side + (x - self.window.left) as usize
    }

    /// How many tiles have been stamped.
    #[inline(always)]
    pub fn covered(&self) -> u32 {
        self.covered
    }

    /// Makes room around the walker. Returns the stays, its cell in them, the moves from cell to cell, and the tiles
    /// from which it can take a word's steps before it must ask again.
    #[inline(always)]
    pub fn stays_around(&mut self, at: Position) -> (&mut [u16], usize, [isize; 8], Fence) {
        if !Fence::of(self.window.grown(-MARGIN)).holds(at) {
            self.widen();
        }
        let cell = self.cell(at.tile().x as i32, at.tile().y as i32);
        (&mut self.stays, cell, self.cell_moves, Fence::of(self.window.grown(-MARGIN)))
    }

    /// Stamps once for every stay, all of which lie within `bounds`, and clears them.
    #[inline(always)]
    pub fn stamp_stays<S: Simd>(&mut self, simd: S, ground: &Ground, bounds: Bounds) {
        let (mut found, mut widest, side) = (std::mem::take(&mut self.rough_stays), Patch::OPEN.0, self.side);
        found.clear();
        let bars = (bounds.top as u32 / BAR[1]) as usize..(bounds.bottom as u32 / BAR[1]) as usize + 1;
        for left in (bounds.left as u32 / BAR[0]..bounds.right as u32 / BAR[0] + 1).map(|column| column * BAR[0]) {
            for (top, &rough) in bars.clone().map(|bar| bar as u32 * BAR[1]).zip(&ground.rough_bars(left)[bars.clone()])
            {
                if rough == 0 {
                    continue;
                }
                let stays = &self.stays[self.cell(left as i32, top as i32)..][..3 * side + LANES];
                let mut unvisited = 0;
                for row in 0..4 {
                    let stays = u16x16::from_slice(simd, &stays[row * side..row * side + LANES]);
                    unvisited |= stays.simd_eq(0).to_bitmask() << (row * LANES);
                }
                let mut bits = rough & !unvisited;
                while bits != 0 {
                    let tile = Tile::new(left + bits.trailing_zeros() % BAR[0], top + bits.trailing_zeros() / BAR[0]);
                    // Looking up all the patches before using any lets their cache misses overlap.
                    found.push((tile, ground.rough_patch(tile)));
                    bits &= bits - 1;
                }
            }
        }
        let mut fresh = u16x16::splat(simd, 0);
        for &(tile, patch) in &found {
            let cell = self.cell(tile.x as i32, tile.y as i32);
            let stays = std::mem::take(&mut self.stays[cell]);
            fresh += self.add::<S, 6>(simd, ground, tile, patch, stays);
            widest = widest.max(patch.0);
        }
        self.covered += u32::from(fresh.reduce_sum());
        self.touched = self.touched.union(bounds.grown(Patch(widest).reach()));
        self.rough_stays = found;
        self.spread(simd, bounds);
    }

    /// Stamps the open brush for all the stays at once, and clears them.
    ///
    /// The brush has a row of five tiles, two rows of four and a row of three, so a row of stays is summed along
    /// itself once and then serves four rows of counts.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, bounds: Bounds) {
        let reached = bounds.grown(OPEN_REACH);
        let (first, side, zero) = (self.cell(reached.left, reached.top), self.side, u16x16::splat(simd, 0));
        let (rows, mut fresh) = (reached.height() - 1, 0);
        for left in (first..first + reached.width()).step_by(LANES) {
            let (mut owed, mut fresh_here) = ([zero; 3], zero);
            let all_stays = self.stays[left + 2 * side - 2..][..rows * side].chunks_exact(side);
            for (stays, counts) in all_stays.zip(self.counts[left..][..rows * side].chunks_exact_mut(side)) {
                let at = |dx: usize| u16x16::from_slice(simd, &stays[..LANES + 4][dx..dx + LANES]);
                let three = at(1) + at(2) + at(3);
                let four = three + at(4);
                let added = owed[0] + four + at(0);
                owed = [owed[1] + four, owed[2] + four, three];
                let before = u16x16::from_slice(simd, &counts[..LANES]);
                let after = before + added;
                fresh_here += after.min(1) - before.min(1);
                after.store_slice(&mut counts[..LANES]);
            }
            fresh += u32::from(fresh_here.reduce_sum());
        }
        self.covered += fresh;
        let first = first + 2 * side + 2;
        for left in (first..first + bounds.width()).step_by(LANES) {
            for stays in self.stays[left..][..bounds.height() * side].chunks_exact_mut(side) {
                zero.store_slice(&mut stays[..LANES]);
            }
        }
    }

    /// Stamps once.
    #[inline(always)]
    pub fn stamp<S: Simd>(&mut self, simd: S, ground: &Ground, tile: Tile) {
        let patch = self.add_one(simd, ground, tile, 1);
        self.touched = self.touched.union(Bounds::at(tile).grown(patch.reach()));
    }

    /// Undoes one stamp.
    #[inline(always)]
    pub fn take_back<S: Simd>(&mut self, simd: S, ground: &Ground, tile: Tile) {
        self.add_one(simd, ground, tile, 1_u16.wrapping_neg());
    }

    #[inline(always)]
    fn add_one<S: Simd>(&mut self, simd: S, ground: &Ground, tile: Tile, times: u16) -> Patch {
        let (patch, fresh) = if ground.is_rough(tile) {
            let patch = ground.rough_patch(tile);
            (patch, self.add::<S, 6>(simd, ground, tile, patch, times))
        } else {
            (Patch::OPEN, self.add::<S, 4>(simd, ground, tile, Patch::OPEN, times))
        };
        self.covered = self.covered.wrapping_add_signed((fresh.reduce_sum() as i16).into());
        patch
    }

    /// Adds `times`, with wrapping, to each count under the brush. One that has more than `ROWS` rows is slower.
    /// The sum of the lanes that it returns is still to be added to `covered`.
    #[inline(always)]
    fn add<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        ground: &Ground,
        tile: Tile,
        patch: Patch,
        times: u16,
    ) -> u16x16<S> {
        if patch.columns() == 0 {
            self.add_long(&ground.brush(tile), tile, times);
            return u16x16::splat(simd, 0);
        }
        // Vectors start on every eighth column. A load that straddled an earlier stamp's store would stall.
        let (left, top) = patch.corner(tile);
        let placed = u128::from(patch.columns()) << (8 * (left & 7));
        let (west, east) = u8x16::load_array(simd, placed.to_le_bytes()).widen();
        let (cell, side) = (self.cell(left & !7, top), self.side as u16 as usize);
        let (mut rows, mut fresh) = (west.combine(east), u16x16::splat(simd, 0));
        let all_counts = &mut self.counts[cell..][..7 * side + LANES];
        let is_tall = patch.columns() & u64::from_le_bytes([0xff << ROWS; 8]) != 0;
        for row in 0..8 {
            if row == ROWS && !is_tall {
                break;
            }
            let counts = &mut all_counts[row * side..row * side + LANES];
            let before = u16x16::from_slice(simd, counts);
            let after = before + (rows & 1) * times;
            fresh += after.min(1) - before.min(1);
            after.store_slice(counts);
            rows >>= 1;
        }
        fresh
    }

    #[cold]
    fn add_long(&mut self, brush: &Brush, tile: Tile, times: u16) {
        for cell in self.cells(tile, brush) {
            let before = self.counts[cell];
            self.counts[cell] = before.wrapping_add(times);
            self.covered = self.covered + u32::from(before == 0) - u32::from(self.counts[cell] == 0);
        }
    }

    #[inline(always)]
    fn cells<'a>(&self, tile: Tile, brush: &'a Brush) -> impl Iterator<Item = usize> + use<'a> {
        let (centre, side) = (self.cell(tile.x as i32, tile.y as i32), self.side as isize);
        brush
            .offsets()
            .iter()
            .map(move |&[dx, dy]| centre.wrapping_add_signed(isize::from(dy) * side + isize::from(dx)))
    }

    /// Repeats a stamp that was taken back, up to the moment that `tiles` tiles are covered. Returns its length.
    #[inline(always)]
    pub fn stamp_until(&mut self, ground: &Ground, tile: Tile, tiles: u32) -> u32 {
        let mut length = 0;
        for cell in self.cells(tile, &ground.brush(tile)) {
            let goes_on = self.covered < tiles;
            self.covered += u32::from(goes_on & (self.counts[cell] == 0));
            self.counts[cell] += u16::from(goes_on);
            length += u32::from(goes_on);
        }
        length
    }

    /// Moves the counts out of the window. Returns the box of the stamped tiles, its counts and their peak.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S) -> (Rect, &[u16], u32) {
        let (touched, side, zero) = (self.touched, self.side, u16x16::splat(simd, 0));
        let (first, rows) = (self.cell(touched.left, touched.top), touched.height());
        let (mut west, mut east, mut peak, mut last_rows, mut first_rows) = (usize::MAX, 0, zero, zero, zero);
        for left in (0..touched.width()).step_by(LANES) {
            // Numbering the rows from each end makes both the first and the last stamped row a maximum.
            let (mut most, mut down, mut up) = (zero, zero, u16x16::splat(simd, rows as u16));
            for counts in self.counts[first + left..][..rows * side].chunks_exact(side) {
                let counts = u16x16::from_slice(simd, &counts[..LANES]);
                most = most.max(counts);
                (last_rows, first_rows) = (last_rows.max(counts.min(1) * down), first_rows.max(counts.min(1) * up));
                (down, up) = (down + 1, up - 1);
            }
            let columns = most.simd_ne(zero).to_bitmask();
            if columns != 0 {
                (west, east) = (west.min(left + columns.trailing_zeros() as usize), left + columns.ilog2() as usize);
            }
            peak = peak.max(most);
        }
        let (north, south) = (rows - usize::from(first_rows.reduce_max()), usize::from(last_rows.reduce_max()));

        let (width, height) = (east - west + 1, south - north + 1);
        if self.packed.len() < width * height + LANES {
            self.packed.resize(width * height + LANES, 0);
        }
        let (first, packed, all_counts) =
            (first + north * side + west, self.packed.as_mut_slice(), self.counts.as_mut_slice());
        // A row's last vector runs over into the next row's place, so the first strip is written last.
        for left in (0..width.div_ceil(LANES)).rev().map(|strip| strip * LANES) {
            for (row, counts) in all_counts[first + left..][..height * side].chunks_exact_mut(side).enumerate() {
                packed[row * width + left..][..LANES].copy_from_slice(&counts[..LANES]);
                zero.store_slice(&mut counts[..LANES]);
            }
        }
        let (x, y) = (touched.left + west as i32, touched.top + north as i32);
        (
            Rect::new(x as u32, y as u32, width as u32, height as u32),
            &packed[..width * height],
            peak.reduce_max().into(),
        )
    }
}
