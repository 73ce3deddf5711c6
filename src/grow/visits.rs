//! How often each tile has been stamped, in a dense window that follows the walk.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16};

use super::brush::{AROUND, Brush, Ground, Patch};
use super::position::Bounds;
use crate::world::{Rect, Tile};

const LANES: usize = 16;
/// The window reaches this far past the walker: room for a word's steps, the longest brush and then a vector.
const MARGIN: i32 = 44;
const OPEN_REACH: i32 = 2;

/// `LANES` tiles of a row, with a bit for each that is rough and has stays.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Run {
    x: u16,
    y: u16,
    bits: u32,
}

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
    rough_runs: Vec<Run>,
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
            let cells = self.counts.len().max(self.side * self.side);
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

    /// Makes room around the walker. Returns the stays, its cell in them, and the moves from cell to cell.
    #[inline(always)]
    pub fn stays_around(&mut self, tile: Tile) -> (&mut [u16], usize, &[isize; 8]) {
        let (x, y, inner) = (tile.x as i32, tile.y as i32, self.window.grown(-MARGIN));
        if (x - inner.left) | (inner.right - x) | (y - inner.top) | (inner.bottom - y) < 0 {
            self.widen();
        }
        let cell = self.cell(x, y);
        (&mut self.stays, cell, &self.cell_moves)
    }

    /// Stamps once for every stay, all of which lie within `bounds`, and clears them.
    #[inline(always)]
    pub fn stamp_stays<S: Simd>(&mut self, simd: S, ground: &Ground, bounds: Bounds) {
        let mut runs = std::mem::take(&mut self.rough_runs);
        if runs.len() < (bounds.width() / LANES + 2) * bounds.height() {
            runs.resize((bounds.width() / LANES + 2) * bounds.height(), Default::default());
        }
        let (mut found, row_words, side, stays) = (0, ground.rough().row_words(), self.side, self.stays.as_slice());
        let rough = &ground.rough().words()[bounds.top as usize * row_words..][..bounds.height() * row_words];
        for left in (bounds.left as usize / LANES..bounds.right as usize / LANES + 1).map(|strip| strip * LANES) {
            let rough_in = |row: usize| (rough[row * row_words + left / 64] >> (left % 64)) as u16;
            if (0..bounds.height()).all(|row| rough_in(row) == 0) {
                continue;
            }
            let first = self.cell(left as i32, bounds.top);
            for (row, cell) in (0..bounds.height()).map(|row| (row, first + row * side)) {
                let unvisited = u16x16::from_slice(simd, &stays[cell..cell + LANES]).simd_eq(0).to_bitmask() as u16;
                let bits = rough_in(row) & !unvisited;
                // Written always and kept sometimes, because a branch here would be a coin toss.
                runs[found] = Run { x: left as u16, y: (bounds.top as usize + row) as u16, bits: bits.into() };
                found += usize::from(bits != 0);
            }
        }
        let mut found_brushes = [(Tile::default(), &Brush::OPEN); 32];
        let mut rest = runs[..found].iter();
        let mut run = Run::default();
        while run.bits != 0 || rest.len() > 0 {
            // Looking up several brushes before using any lets their cache misses overlap.
            let (mut count, mut reached) = (0, 0);
            while count < found_brushes.len() {
                if run.bits == 0 {
                    let Some(&next) = rest.next() else { break };
                    run = next;
                }
                let tile = Tile::new(u32::from(run.x) + run.bits.trailing_zeros(), run.y.into());
                found_brushes[count] = (tile, ground.rough_brush(tile));
                reached = reached.max(found_brushes[count].1.reach());
                (count, run.bits) = (count + 1, run.bits & (run.bits - 1));
            }
            self.touched = self.touched.union(bounds.grown(reached.into()));
            for &(tile, brush) in &found_brushes[..count] {
                let cell = self.cell(tile.x as i32, tile.y as i32);
                let stays = std::mem::take(&mut self.stays[cell]);
                self.add(simd, tile, brush, stays);
            }
        }
        self.rough_runs = runs;
        self.spread(simd, bounds);
    }

    /// Stamps the open brush for all the stays at once, and clears them.
    ///
    /// The brush has a row of five tiles, two rows of four and a row of three, so a row of stays is summed along
    /// itself once and then serves four rows of counts.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, bounds: Bounds) {
        let reached = bounds.grown(OPEN_REACH);
        self.touched = self.touched.union(reached);
        let (first, side, zero) = (self.cell(reached.left, reached.top), self.side, u16x16::splat(simd, 0));
        let (all_stays, all_counts) = (self.stays.as_mut_slice(), self.counts.as_mut_slice());
        for left in (first..first + reached.width()).step_by(LANES) {
            let (mut owed, mut fresh) = ([zero; 3], zero);
            for row in 0..reached.height() - 1 {
                let cell = left + row * side;
                let stays = &all_stays[cell + 2 * side - 2..][..LANES + 4];
                let at = |dx: usize| u16x16::from_slice(simd, &stays[dx..dx + LANES]);
                let three = at(1) + at(2) + at(3);
                let four = three + at(4);
                let added = owed[0] + four + at(0);
                owed = [owed[1] + four, owed[2] + four, three];
                let counts = &mut all_counts[cell..cell + LANES];
                let before = u16x16::from_slice(simd, counts);
                let after = before + added;
                fresh += after.min(1) - before.min(1);
                after.store_slice(counts);
            }
            self.covered += u32::from(fresh.reduce_sum());
        }
        let first = first + 2 * side + 2;
        for row in (first..).step_by(side).take(bounds.height()) {
            (row..row + bounds.width())
                .step_by(LANES)
                .for_each(|cell| zero.store_slice(&mut all_stays[cell..cell + LANES]));
        }
    }

    /// Stamps once.
    #[inline(always)]
    pub fn stamp<S: Simd>(&mut self, simd: S, ground: &Ground, tile: Tile) {
        let brush = ground.brush(tile);
        self.touched = self.touched.union(Bounds::at(tile).grown(brush.reach().into()));
        self.add(simd, tile, brush, 1);
    }

    /// Undoes one stamp.
    #[inline(always)]
    pub fn take_back<S: Simd>(&mut self, simd: S, ground: &Ground, tile: Tile) {
        self.add(simd, tile, ground.brush(tile), 1_u16.wrapping_neg());
    }

    /// Adds `times`, with wrapping, to each count under the brush.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, tile: Tile, brush: &Brush, times: u16) {
        let Some(Patch { corner, columns }) = brush.patch() else {
            for cell in self.cells(tile, brush) {
                let before = self.counts[cell];
                self.counts[cell] = before.wrapping_add(times);
                self.covered = self.covered + u32::from(before == 0) - u32::from(self.counts[cell] == 0);
            }
            return;
        };
        // Vectors start on every eighth column. A load that straddled an earlier stamp's store would stall.
        let (left, top) = (tile.x as i32 + i32::from(corner[0]), tile.y as i32 + i32::from(corner[1]));
        let placed = u128::from(columns) << (8 * (left & 7));
        let (west, east) = u8x16::load_array(simd, placed.to_le_bytes()).widen();
        let mut rows = west.combine(east);
        let (cell, mut fresh) = (self.cell(left & !7, top), u16x16::splat(simd, 0));
        let side = self.side as u16 as usize;
        let all_counts = &mut self.counts[cell..][..7 * side + LANES];
        for row in 0..8 {
            let counts = &mut all_counts[row * side..row * side + LANES];
            let before = u16x16::from_slice(simd, counts);
            let after = before + (rows & 1) * times;
            fresh += after.min(1) - before.min(1);
            after.store_slice(counts);
            rows >>= 1;
        }
        self.covered = self.covered.wrapping_add_signed((fresh.reduce_sum() as i16).into());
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
        for cell in self.cells(tile, ground.brush(tile)) {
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
            for cell in (first + left..).step_by(side).take(rows) {
                let counts = u16x16::from_slice(simd, &self.counts[cell..cell + LANES]);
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
            for row in 0..height {
                let (from, to) = (first + row * side + left, row * width + left);
                packed[to..to + LANES].copy_from_slice(&all_counts[from..from + LANES]);
                zero.store_slice(&mut all_counts[from..from + LANES]);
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
