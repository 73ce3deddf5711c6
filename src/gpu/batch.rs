//! What comes back from the device.

use std::time::Duration;

use rayon::prelude::*;

use super::layout;
use crate::grow::{Grown, Layer, Summary};
use crate::world::Node;

/// The nodes that the device finished, for some layers and seeds.
pub struct Batch {
    pub(super) nodes: Vec<layout::Node>,
    /// Each node's amounts, or the three maps of `shaders/tally.wgsl`.
    pub(super) output: Vec<u32>,
    /// For each layer, the nodes that a seed has room for, and where its first seed's begin.
    pub(super) places: Vec<(usize, usize)>,
    /// How many there are.
    pub finished_nodes: u64,
    /// From the first dispatch to the end of the last.
    pub kernel_time: Duration,
}

impl Batch {
    fn finished(&self, layer: usize, seed: usize) -> impl Iterator<Item = &layout::Node> {
        let (room, first) = self.places[layer];
        self.nodes[first + seed * room..][..room].iter().take_while(|node| node.covered != 0)
    }

    /// The first nodes of the batch's layer number `index`, which is `layer`, for its seed number `seed`.
    pub fn grown(&self, index: usize, layer: &Layer, seed: usize) -> Vec<Grown> {
        let grown = |node: &layout::Node| {
            let amounts = self.output[node.first_amount as usize..][..node.area().size()].to_vec();
            Grown {
                node: Node { area: node.area(), amounts },
                start: node.start(),
                ending: layer.ending(node.start(), node.covered),
            }
        };
        self.finished(index, seed).map(grown).collect()
    }

    /// The same for a batch that was tallied, which has one layer.
    pub fn summaries(&self, layer: &Layer, seed: usize) -> impl Iterator<Item = Summary> {
        self.finished(0, seed).map(|node| {
            let &layout::Node { tiles, total, richest, covered, .. } = node;
            Summary {
                area: node.area(),
                start: node.start(),
                ending: layer.ending(node.start(), covered),
                tiles,
                total,
                richest,
            }
        })
    }

    /// For each bin of a batch that was tallied, its count of tiles and its amount.
    pub fn sums(&self) -> impl Iterator<Item = (u64, u128)> {
        let (covered, amounts) = self.output.split_at(self.output.len() / 3);
        let (low, high) = amounts.split_at(covered.len());
        covered
            .iter()
            .zip(low.iter().zip(high))
            .map(|(&covered, (&low, &high))| (covered.into(), u128::from(high) << 32 | u128::from(low)))
    }

    /// Counts the finished nodes. Returns `None` if one lies outside its zone or the output: the device is faulty.
    pub(super) fn count_sound(&self, layers: &[layout::Layer], seeds: usize, has_amounts: bool) -> Option<u64> {
        let is_sound = |node: &layout::Node, [width, height]: [u32; 2]| {
            let [low, start, high] = [node.low, node.start, node.high].map(layout::unpack_tile);
            [low.x, start.x, high.x, width - 1].is_sorted()
                && [low.y, start.y, high.y, height - 1].is_sorted()
                && (!has_amounts || node.first_amount as usize + node.area().size() <= self.output.len())
        };
        let in_layer = |(layer, &(room, first)): (&layout::Layer, &(usize, usize))| {
            let finished = self.nodes[first..][..room * seeds].par_iter().filter(|node| node.covered != 0);
            finished.map(|node| is_sound(node, layer.size).then_some(1)).sum::<Option<u64>>()
        };
        layers.iter().zip(&self.places).map(in_layer).sum()
    }
}
