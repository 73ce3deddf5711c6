//! The structs that cross between the host and the shaders. `shaders/types.wgsl` describes their fields, and a test
//! in `shaders.rs` holds the two sides together.

use bytemuck::{Pod, Zeroable};

use crate::world::{Rect, Tile};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Batch {
    pub first_seed: [u32; 2],
    pub seeds: u32,
    pub first_layer: u32,
    pub jobs: u32,
    pub slots: u32,
    pub window: u32,
    pub words_per_round: u32,
    pub tallies: u32,
    pub bin_shift: u32,
    pub bin_columns: u32,
    pub output_words: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Layer {
    pub size: [u32; 2],
    pub zone: u32,
    pub material: u32,
    pub nodes: u32,
    pub nodes_before: u32,
    pub tiles: u32,
    pub total: u32,
    pub threshold: u32,
    pub spacing: u32,
    pub blocks: u32,
    pub starts: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub low: u32,
    pub high: u32,
    pub start: u32,
    pub covered: u32,
    pub tiles: u32,
    pub total: u32,
    pub richest: u32,
    pub first_amount: u32,
}

impl Node {
    pub fn area(&self) -> Rect {
        Rect::spanning(unpack_tile(self.low), unpack_tile(self.high))
    }

    pub fn start(&self) -> Tile {
        unpack_tile(self.start)
    }
}

pub(super) fn unpack_tile(packed: u32) -> Tile {
    Tile::new(packed & 0xffff, packed >> 16)
}

/// The part before the lists.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Control {
    pub live: u32,
    pub round: u32,
    pub filling: u32,
    pub next_live: u32,
    pub next_filling: u32,
    pub next_job: u32,
    pub next_amount: u32,
    pub spare: u32,
}

/// The host never looks inside a slot.
pub(super) const SLOT_BYTES: u64 = 88;
