//! Connected regions of a mask, found a run of tiles at a time.

use super::{Mask, Tile};

impl Mask {
    /// The tiles that can be reached from `from` by steps through the four sides, without leaving the set.
    #[must_use]
    pub fn region(&self, from: Tile) -> Self {
        let mut rest = self.clone();
        rest.remove_region(from);
        self.without(&rest)
    }

    /// The largest such region; of equals, the first in row order.
    #[must_use]
    pub fn largest_region(&self) -> Self {
        let (mut rest, mut best) = (self.clone(), (0, Tile::default()));
        for y in 0..self.height() {
            while let Some(x) = next(rest.row(y), 0, self.width(), true) {
                let size = rest.remove_region(Tile::new(x, y));
                if size > best.0 {
                    best = (size, Tile::new(x, y));
                }
            }
        }
        self.region(best.1)
    }

    /// Takes a region out of the set, and returns its size.
    fn remove_region(&mut self, from: Tile) -> u32 {
        let mut size = 0;
        let mut waiting = Vec::from_iter(self.contains(from).then_some((from.y, from.x..from.x + 1)));
        while let Some((y, touching)) = waiting.pop() {
            let mut x = touching.start;
            while let Some(found) = next(self.row(y), x, touching.end, true) {
                x = next(self.row(y), found, self.width(), false).unwrap_or(self.width());
                let run = run_start(self.row(y), found)..x;
                size += run.end - run.start;
                self.set_span(y, run.clone(), false);
                let beside = [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < self.height());
                waiting.extend(beside.map(|y| (y, run.clone())));
            }
        }
        size
    }
}

/// The first column in `from..to` whose bit is `wanted`.
fn next(row: &[u64], from: u32, to: u32, wanted: bool) -> Option<u32> {
    let mut x = from;
    while x < to {
        let word = row[x as usize / 64];
        let ahead = if wanted { word } else { !word } >> (x % 64);
        if ahead != 0 {
            return Some(x + ahead.trailing_zeros()).filter(|&x| x < to);
        }
        x = (x | 63) + 1;
    }
    None
}

/// The first column of the run of set bits that holds `x`.
fn run_start(row: &[u64], mut x: u32) -> u32 {
    loop {
        let gaps = !row[x as usize / 64] << (63 - x % 64);
        if gaps != 0 {
            return x + 1 - gaps.leading_zeros();
        }
        if x < 64 {
            return 0;
        }
        x = (x & !63) - 1;
    }
}
