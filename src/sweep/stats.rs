//! The figures that a sweep gathers from each seed's nodes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::histogram::Histogram;
use super::ranking::{self, Least};
use super::{MAP_SIDE, Options};
use crate::backend::Observer;
use crate::grow::{Bins, Ending, Summary};
use crate::world::{Landmark, LandmarkKind, LayerSettings, Zone};

/// How many example seeds are kept of anything that goes wrong. They are the lowest.
const EXAMPLES: u32 = 10;

/// The figures of one layer over many seeds. [`report`](super::report) makes them readable.
#[derive(Clone, Debug)]
pub struct Stats {
    context: Arc<Context>,
    pub(crate) counts: Counts,
}

#[derive(Debug)]
struct Context {
    max_nodes: u32,
    options: Options,
    places: Bins,
    landmarks: Vec<Landmark>,
    /// The bases; in a zone with fewer than two, the teleports too.
    homes: Vec<Landmark>,
}

/// What is stored of [`Stats`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub(super) layer_nodes: Histogram<17>,
    pub(super) layer_total: Histogram<15>,
    pub(super) node_total: Histogram<13>,
    pub(super) node_tiles: Histogram<16>,
    pub(super) richest: Histogram<9>,
    pub(super) distance: Histogram<14>,
    pub(super) short: Seeds,
    pub(super) enclosed: Trapped,
    pub(super) stamp_limit: Trapped,
    /// Values and their seeds. The highest values are kept with their bits flipped.
    pub(super) lowest: Least<(u64, u64)>,
    pub(super) highest: Least<(u64, u64)>,
}

/// The seeds in which something happened.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Seeds {
    pub count: u64,
    pub examples: Least<u64>,
}

impl Seeds {
    fn add(&mut self, seed: u64) {
        self.count += 1;
        self.examples.offer(seed, EXAMPLES);
    }

    fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.examples.absorb(other.examples, EXAMPLES);
    }
}

/// Nodes whose walk ended early.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trapped {
    pub seeds: Seeds,
    /// By the bin that holds the middle of their box: all the nodes of one pocket have the same box.
    pub places: BTreeMap<u32, (u64, Example)>,
}

/// The node of the lowest seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Example {
    pub seed: u64,
    pub x: u32,
    pub y: u32,
    pub tiles: u32,
}

impl Trapped {
    fn add(&mut self, bin: u32, nodes: u64, example: Example) {
        let place = self.places.entry(bin).or_insert((0, example));
        *place = (place.0 + nodes, place.1.min(example));
    }

    fn absorb(&mut self, other: Self) {
        self.seeds.absorb(other.seeds);
        other.places.into_iter().for_each(|(bin, (nodes, example))| self.add(bin, nodes, example));
    }
}

impl Stats {
    pub(super) fn new(zone: &Zone, settings: &LayerSettings, options: Options) -> Self {
        let bases: Vec<_> =
            zone.landmarks.iter().copied().filter(|landmark| landmark.kind == LandmarkKind::Base).collect();
        let homes = if bases.len() < 2 { zone.landmarks.clone() } else { bases };
        let (max_nodes, places, landmarks) =
            (settings.max_nodes, Bins::fitting(zone.bounds(), MAP_SIDE), zone.landmarks.clone());
        Self { context: Arc::new(Context { max_nodes, options, places, landmarks, homes }), counts: Counts::default() }
    }

    pub(super) fn options(&self) -> Options {
        self.context.options
    }
}

impl Observer for Stats {
    fn blank(&self) -> Self {
        Self { context: Arc::clone(&self.context), counts: Counts::default() }
    }

    fn observe(&mut self, seed: u64, nodes: &[Summary]) {
        let (Context { max_nodes, options, places, landmarks, homes }, counts) = (&*self.context, &mut self.counts);
        counts.layer_nodes.add(nodes.len() as u64);
        counts.layer_total.add(nodes.iter().map(|node| u64::from(node.total)).sum());
        for node in nodes {
            counts.node_total.add(node.total.into());
            counts.node_tiles.add(node.tiles.into());
            counts.richest.add(node.richest.into());
            if let Some(tiles) = ranking::distance(node, landmarks) {
                counts.distance.add((tiles + 0.5) as u64);
            }
        }
        let is_short = nodes.len() < *max_nodes as usize;
        if is_short {
            counts.short.add(seed);
        }
        for (ending, trapped) in
            [(Ending::Enclosed, &mut counts.enclosed), (Ending::StampLimit, &mut counts.stamp_limit)]
        {
            let mut found = nodes.iter().filter(|node| node.ending == ending).peekable();
            if found.peek().is_some() {
                trapped.seeds.add(seed);
            }
            for (middle, tiles) in found.map(|node| (node.area.centre(), node.tiles)) {
                trapped.add(places.index(middle) as u32, 1, Example { seed, x: middle.x, y: middle.y, tiles });
            }
        }
        if let Some(value) = options.by.of(nodes, landmarks, homes) {
            let (low, high) = ((&mut counts.lowest, value), (&mut counts.highest, !value));
            let (best, worst) = if options.by.is_distance() { (low, high) } else { (high, low) };
            worst.0.offer((worst.1, seed), options.top);
            // It would hang the live server.
            if !is_short {
                best.0.offer((best.1, seed), options.top);
            }
        }
    }

    fn absorb(&mut self, other: Self) {
        let (counts, other, top) = (&mut self.counts, other.counts, self.context.options.top);
        counts.layer_nodes.absorb(other.layer_nodes);
        counts.layer_total.absorb(other.layer_total);
        counts.node_total.absorb(other.node_total);
        counts.node_tiles.absorb(other.node_tiles);
        counts.richest.absorb(other.richest);
        counts.distance.absorb(other.distance);
        counts.short.absorb(other.short);
        counts.enclosed.absorb(other.enclosed);
        counts.stamp_limit.absorb(other.stamp_limit);
        counts.lowest.absorb(other.lowest, top);
        counts.highest.absorb(other.highest, top);
    }
}
