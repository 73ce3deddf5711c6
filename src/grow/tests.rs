//! The tuned code against the rules done the slow and obvious way, with the same random numbers.

use std::collections::{HashMap, HashSet, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::world::*;

const NEIGHBOURS: [[i8; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

fn flood(ground: &Mask, from: Tile, most: usize) -> Vec<Tile> {
    let (mut found, mut queue, mut seen) = (Vec::new(), VecDeque::from([from]), HashSet::from([from]));
    while let Some(tile) = queue.pop_front().filter(|_| found.len() < most) {
        found.push(tile);
        queue.extend(
            NEIGHBOURS
                .map(|step| tile.offset(step))
                .into_iter()
                .filter(|&next| ground.contains(next) && seen.insert(next)),
        );
    }
    found
}

fn model_start(starts: &Mask, boxes: &[Rect], spacing: u32, random: random::Stream) -> Option<Tile> {
    let is_legal = |&tile: &Tile| {
        let gap = |area: &Rect| {
            tile.x.abs_diff(tile.x.clamp(area.x, area.columns().end - 1)).pow(2)
                + tile.y.abs_diff(tile.y.clamp(area.y, area.rows().end - 1)).pow(2)
        };
        starts.contains(tile) && boxes.iter().all(|area| gap(area) >= spacing * spacing)
    };
    let mut draws =
        (0..256).map(|i| Tile::new(random.below(2 * i, starts.width()), random.below(2 * i + 1, starts.height())));
    draws.find(is_legal).or_else(|| {
        let legal: Vec<_> = starts.bounds().tiles().filter(is_legal).collect();
        legal.get(random.below(512, legal.len() as u32) as usize).copied()
    })
}

fn model_walk(ground: &Mask, mut at: Tile, tiles: usize, random: random::Stream) -> HashMap<Tile, u32> {
    let (mut visits, mut brushes) = (HashMap::new(), HashMap::new());
    let mut directions = (0..).map(|draw| NEIGHBOURS[(random.word(draw / 10) >> (draw % 10 * 3)) as usize % 8]);
    for _ in 0..50_000 {
        let brush = brushes.entry(at).or_insert_with(|| flood(ground, at, 16));
        for &tile in brush.iter() {
            *visits.entry(tile).or_default() += 1;
            if visits.len() == tiles {
                return visits;
            }
        }
        if brush.len() > 1 {
            at = directions.by_ref().map(|step| at.offset(step)).find(|&next| ground.contains(next)).unwrap();
        }
    }
    visits
}

fn layer_on(ground: Mask, settings: LayerSettings) -> Layer {
    let zone = Zone::new(ZoneId(7), "", ground.width(), ground.height(), TerrainKind::Layers).unwrap();
    let map = ZoneMap::on_ground(&Zone { layers: vec![settings], ..zone }, ground).unwrap();
    Layer::of_zone(&map, &Materials::of_the_game()).unwrap().remove(0)
}

fn assert_follows_the_rules(ground: Mask, settings: LayerSettings, seed: u64) {
    let layer = layer_on(ground.clone(), settings);
    let nodes = Grower::default().layer(&layer, seed);
    assert_eq!(
        nodes,
        Grower::with_level(Level::baseline()).layer(&layer, seed),
        "vector instructions changed the result"
    );
    let mut boxes = Vec::new();
    for serial in 0..settings.max_nodes {
        let random = NodeKey { seed, zone: ZoneId(7), material: settings.material, serial }.streams();
        let start = model_start(&ground, &boxes, settings.spacing(), random.start);
        assert_eq!(nodes.get(serial as usize).map(|grown| grown.start), start);
        let (Some(start), Some(Grown { node, ending, .. })) = (start, nodes.get(serial as usize)) else { return };

        let tiles = settings.max_tiles as usize;
        let visits = model_walk(&ground, start, tiles, random.walk);
        let corner =
            |pick: fn(u32, u32) -> u32| visits.keys().fold(start, |a, b| Tile::new(pick(a.x, b.x), pick(a.y, b.y)));
        assert_eq!(node.area, Rect::spanning(corner(u32::min), corner(u32::max)));
        let short = if flood(&ground, start, tiles).len() < tiles { Ending::Enclosed } else { Ending::StampLimit };
        assert_eq!(*ending, if visits.len() == tiles { Ending::Full } else { short });

        let peak = f64::from(*visits.values().max().unwrap());
        let weight = |visits: &u32| settings.threshold + (1.0 - settings.threshold) * f64::from(*visits) / peak;
        let weights: f64 = visits.values().map(weight).sum();
        for ((index, tile), &amount) in (0..).zip(node.area.tiles()).zip(&node.amounts) {
            let drawn = (random.jitter.word(index / 2) >> (index % 2 * 16)) & 0xffff;
            let jitter = f64::from(29_492 + drawn * 6553 / 65_536) / 32_768.0;
            assert!((0.9..1.1).contains(&jitter));
            let exact = visits.get(&tile).map_or(0.0, weight) / weights * f64::from(settings.total) * jitter;
            let allowed = if exact == 0.0 { 0.0 } else { 1.0 + exact * 1e-4 };
            assert!((f64::from(amount) - exact).abs() <= allowed, "{tile:?} holds {amount}, not {exact}");
        }
        assert!(node.total() > 0);
        boxes.push(node.area);
    }
}

fn settings(max_nodes: u32, max_tiles: u32, total: u32, threshold: f64) -> LayerSettings {
    LayerSettings { material: MaterialId(1), max_nodes, max_tiles, total, threshold }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 160, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nodes_follow_the_rules_on_any_ground(
        (width, height) in (1..140_u32, 1..90_u32),
        blocked_percent in prop_oneof![Just(0), 0..20_u32, 20..70_u32],
        tiles in prop_oneof![1..40_u32, 40..900_u32],
        total in prop_oneof![Just(0), Just(MAX_NODE_TOTAL), 0..MAX_NODE_TOTAL],
        threshold in prop_oneof![Just(0.0), Just(1.0), Just(1e-9), 0.0..1.0],
        seed: u64,
    ) {
        let dice = NodeKey { seed, zone: ZoneId(0), material: MaterialId(0), serial: 0 }.streams().walk;
        let ground = Mask::from_fn(width, height, |tile| dice.below(tile.y * width + tile.x, 100) >= blocked_percent);
        assert_follows_the_rules(ground, settings(3, tiles, total.max(2 * tiles), threshold), seed);
    }
}

#[test]
fn a_blob_that_outgrows_its_window_is_not_clipped() {
    for seed in 0..4 {
        assert_follows_the_rules(Mask::from_fn(2000, 3, |tile| tile.y == 1), settings(1, 400, 1_000_000, 0.5), seed);
        assert_follows_the_rules(
            Mask::from_fn(600, 600, |tile| tile.x == tile.y),
            settings(1, 300, 1_000_000, 0.0),
            seed,
        );
    }
}

#[test]
fn huge_nodes_follow_the_rules_and_may_run_out_of_stamps() {
    assert_follows_the_rules(Mask::full(900, 700), settings(1, 20_000, MAX_NODE_TOTAL, 0.0), 1);
    assert_follows_the_rules(Mask::full(900, 700), settings(1, MAX_NODE_TILES, MAX_NODE_TOTAL, 1.0), 2);
    let layer = layer_on(Mask::full(900, 700), settings(1, 50_000, 1_000_000, 0.5));
    assert_eq!(Grower::default().layer(&layer, 0)[0].ending, Ending::StampLimit);
}

#[test]
fn a_crowded_layer_takes_every_start_that_exists() {
    assert_follows_the_rules(Mask::full(300, 200), settings(1000, 20, 1000, 0.5), 3);
    let layer = layer_on(Mask::full(300, 200), settings(1000, 20, 1000, 0.5));
    let placed = Grower::default().layer(&layer, 3).len() as u32;
    assert!(placed > 100);
    assert_eq!(layer.shortfall(placed), Some(Shortfall::Crowded(8)));
}

#[test]
fn daoden_crude_has_the_described_radius_and_spacing() {
    let crude = settings(8, 1257, 125_000_000, 0.5);
    assert_eq!((crude.radius(), crude.spacing()), (40, 80));
}
