//! A survey on all the CPU's threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::Observer;
use crate::grow::tally::Tally;
use crate::grow::{Grower, Layer, Maps, Placer, Summary};

/// Each thread has a map of its own. Where these are very large, fewer threads work, to stay within this.
const MAP_BYTES: usize = 512 << 20;
/// A thread takes about this many nodes at a time.
const NODES_PER_TURN: u64 = 256;

/// Surveys the seeds, given by `begun` the nodes of each that are grown and on the maps already.
/// Returns how many more it grew.
pub(super) fn survey<O: Observer>(
    layer: &Layer,
    seeds: Range<u64>,
    maps: &mut Maps,
    observer: &mut O,
    begun: impl Fn(usize, &mut Vec<Summary>) + Sync,
) -> u64 {
    let (bins, count, max_nodes) = (maps.bins, seeds.end - seeds.start, layer.settings().max_nodes);
    let turn = NODES_PER_TURN.div_ceil(max_nodes.max(1).into());
    let threads =
        rayon::current_num_threads().min((MAP_BYTES / (8 * bins.count())).max(1)).min(count.div_ceil(turn) as usize);
    let (maps, taken) = (Mutex::new(maps), AtomicU64::new(0));
    let work = |_| {
        let (mut grower, mut tally, mut nodes) = (Grower::default(), Tally::new(&maps, bins, layer), Vec::new());
        let (mut seen, mut grown) = (observer.blank(), 0);
        loop {
            let first = taken.fetch_add(turn, Ordering::Relaxed);
            if first >= count {
                return (seen, grown);
            }
            for index in first..count.min(first + turn) {
                nodes.clear();
                begun(index as usize, &mut nodes);
                if nodes.len() < max_nodes as usize {
                    let mut placer = Placer::holding(layer, nodes.iter().map(|node| node.area));
                    grower.top_up(&mut placer, seeds.start + index, |node| {
                        nodes.push(tally.add(node));
                        grown += 1;
                    });
                }
                seen.observe(seeds.start + index, &nodes);
            }
        }
    };
    let (parts, grown): (Vec<O>, Vec<u64>) = (0..threads).into_par_iter().with_max_len(1).map(work).unzip();
    parts.into_iter().for_each(|part| observer.absorb(part));
    grown.iter().sum()
}
