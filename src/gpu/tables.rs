//! Terrain and settings in the form that `shaders/brush.wgsl` reads.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::shaders::OFFSET_BIAS;
use super::{MOST_NODES, layout};
use crate::grow::fill::fixed_threshold;
use crate::grow::ground::BAR;
use crate::grow::{Brush, Ground, Layer};
use crate::world::{Mask, Tile};

/// Rows of blocks are prepared in parallel, this many together.
const STRIPE_ROWS: u32 = 32;

pub(super) struct Tables {
    pub layers: Vec<layout::Layer>,
    pub table: Vec<[u32; 4]>,
    pub words: Vec<u32>,
}

impl Tables {
    /// Returns `None` if a table would be longer than `most_bytes`.
    pub fn new(layers: &[Layer], most_bytes: u64) -> Option<Self> {
        let mut tables = Self { layers: Vec::new(), table: entries(&Brush::OPEN).into(), words: Vec::new() };
        let (mut grounds, mut starts) = (FxHashMap::default(), FxHashMap::default());
        let mut nodes_before = 0;
        for layer in layers {
            let (settings, mask) = (layer.settings(), layer.ground().mask());
            let blocks = *grounds
                .entry(Arc::as_ptr(layer.ground()))
                .or_insert_with(|| tables.add_ground(layer.ground(), most_bytes));
            let starts =
                *starts.entry(Arc::as_ptr(layer.starts())).or_insert_with(|| tables.add_starts(layer.starts()));
            let nodes = settings.max_nodes.min(MOST_NODES);
            tables.layers.push(layout::Layer {
                size: [mask.width(), mask.height()],
                zone: layer.zone().0,
                material: settings.material.0.into(),
                nodes,
                nodes_before,
                tiles: settings.max_tiles,
                total: settings.total,
                threshold: fixed_threshold(settings),
                spacing: layer.spacing(),
                blocks: blocks?,
                starts,
            });
            nodes_before += nodes;
        }
        tables.fits(most_bytes).then_some(tables)
    }

    fn fits(&self, most_bytes: u64) -> bool {
        size_of_val(self.table.as_slice()).max(size_of_val(self.words.as_slice())) as u64 <= most_bytes
    }

    fn add_starts(&mut self, starts: &Mask) -> u32 {
        let first = self.words.len() as u32;
        self.words.extend(starts.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]));
        first
    }

    fn add_ground(&mut self, ground: &Ground, most_bytes: u64) -> Option<u32> {
        let (columns, rows) = (ground.mask().width().div_ceil(8), ground.mask().height().div_ceil(4));
        let first_block = self.table.len();
        let mut next_block = first_block;
        self.table.resize(first_block + (columns * rows) as usize, [0; 4]);
        let tops: Vec<u32> = (0..rows).step_by(STRIPE_ROWS as usize).collect();
        for tops in tops.chunks(2 * rayon::current_num_threads()) {
            let stripes: Vec<_> =
                tops.par_iter().map(|&top| Stripe::new(ground, columns, top..rows.min(top + STRIPE_ROWS))).collect();
            for Stripe { blocks, listed, brushes } in stripes {
                let (first_listed, first_brush) = (self.words.len() as u32, self.table.len() as u32);
                for [ground, rough, listed, _] in blocks {
                    self.table[next_block] = [ground, rough, first_listed + listed, 0];
                    next_block += 1;
                }
                self.words.extend(listed.iter().map(|brush| first_brush + brush));
                self.table.extend(brushes);
            }
            if !self.fits(most_bytes) {
                return None;
            }
        }
        Some(first_block as u32)
    }
}

/// Some rows of blocks, with places counted from the stripe's own lists.
#[derive(Default)]
struct Stripe {
    blocks: Vec<[u32; 4]>,
    listed: Vec<u32>,
    brushes: Vec<[u32; 4]>,
}

impl Stripe {
    fn new(ground: &Ground, columns: u32, rows: std::ops::Range<u32>) -> Self {
        let (mut stripe, mut known) = (Self::default(), FxHashMap::default());
        for (left, top) in rows.flat_map(|row| (0..columns).map(move |column| (column * 8, row * 4))) {
            let open = u32::from_le_bytes([0, 1, 2, 3].map(|dy| ground.mask().bits_from(left as i32, top + dy) as u8));
            // A block is one half of a bar.
            let bar = ground.rough_bars(left)[(top / BAR[1]) as usize] >> (left % BAR[0]);
            let mut rough = u32::from_le_bytes([0, 1, 2, 3].map(|dy| (bar >> (dy * BAR[0])) as u8));
            stripe.blocks.push([open, rough, stripe.listed.len() as u32, 0]);
            while rough != 0 {
                let brush = Brush::flood(
                    ground.mask(),
                    Tile::new(left + rough.trailing_zeros() % 8, top + rough.trailing_zeros() / 8),
                );
                stripe.listed.push(*known.entry(brush).or_insert_with(|| {
                    stripe.brushes.extend(entries(&brush));
                    stripe.brushes.len() as u32 - 3
                }));
                rough &= rough - 1;
            }
        }
        stripe
    }
}

fn entries(brush: &Brush) -> [[u32; 4]; 3] {
    let pack =
        |offset: [i8; 2]| u32::from(u16::from_le_bytes(offset.map(|along| OFFSET_BIAS.wrapping_add_signed(along))));
    let corner =
        |pick: fn(i8, i8) -> i8| brush.offsets().iter().fold([0, 0], |[x, y], &[dx, dy]| [pick(x, dx), pick(y, dy)]);
    let columns = brush.patch().columns();
    let mut entries = [[0; 4]; 3];
    entries[0] = [
        columns as u32,
        (columns >> 32) as u32,
        pack(corner(i8::min)) | pack(corner(i8::max)) << 16,
        brush.offsets().len() as u32,
    ];
    for (index, &offset) in brush.offsets().iter().enumerate() {
        entries[1 + index / 8][index / 2 % 4] |= pack(offset) << (index % 2 * 16);
    }
    entries
}
