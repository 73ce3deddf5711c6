//! Finding the boxes of a field that hold a tile, however many there are.

use crate::world::{Rect, Tile};

/// A grid over the zone, each cell listing the boxes that reach into it.
#[derive(Clone, Debug, Default)]
pub(super) struct Boxes {
    areas: Vec<Rect>,
    /// Whether each box shares a tile with another.
    overlaps: Vec<bool>,
    /// A cell is 2 to this power tiles wide.
    shift: u32,
    columns: u32,
    /// Where each cell's list begins in `listed`, and where the last ends.
    starts: Vec<u32>,
    listed: Vec<u32>,
}

impl Boxes {
    pub fn new(zone: Rect, areas: Vec<Rect>) -> Self {
        let cell_tiles = zone.size() / (32 * areas.len().max(1));
        let mean_box = areas.iter().map(Rect::size).sum::<usize>() / areas.len().max(1);
        let shift = cell_tiles.max(mean_box).max(16).ilog2() / 2;
        let (columns, rows) = ((zone.width >> shift) + 1, (zone.height >> shift) + 1);
        let mut entries = Vec::new();
        for (index, area) in (0..).zip(&areas) {
            let cell = |x: u32, y: u32| Tile::new(x >> shift, y >> shift);
            let cells = Rect::spanning(cell(area.x, area.y), cell(area.columns().end - 1, area.rows().end - 1));
            entries.extend(cells.tiles().map(|cell| (cell.y * columns + cell.x, index)));
        }
        entries.sort_unstable();
        let (mut starts, mut overlaps) = (Vec::new(), vec![false; areas.len()]);
        for (place, &(cell, _)) in (0..).zip(&entries) {
            starts.resize(cell as usize + 1, place);
        }
        starts.resize((columns * rows + 1) as usize, entries.len() as u32);
        for cell in entries.chunk_by(|a, b| a.0 == b.0) {
            for &(_, one) in cell {
                let meets = |&(_, other): &(u32, u32)| {
                    other != one && areas[one as usize].intersection(areas[other as usize]).is_some()
                };
                overlaps[one as usize] = overlaps[one as usize] || cell.iter().any(meets);
            }
        }
        Self { areas, overlaps, shift, columns, starts, listed: entries.into_iter().map(|(_, index)| index).collect() }
    }

    /// The boxes that hold the tile, in order.
    #[inline(always)]
    pub fn holding(&self, tile: Tile) -> impl Iterator<Item = usize> + Clone + '_ {
        let cell = ((tile.y >> self.shift) as usize * self.columns as usize) + (tile.x >> self.shift) as usize;
        let listed = match self.starts.get(cell..cell + 2) {
            Some(&[start, end]) => &self.listed[start as usize..end as usize],
            _ => &[],
        };
        listed.iter().map(|&index| index as usize).filter(move |&index| {
            let area = &self.areas[index];
            (tile.x.wrapping_sub(area.x) < area.width) & (tile.y.wrapping_sub(area.y) < area.height)
        })
    }

    #[inline(always)]
    pub fn overlaps(&self, index: usize) -> bool {
        self.overlaps[index]
    }
}
