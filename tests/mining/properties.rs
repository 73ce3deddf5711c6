//! Random mining against the simple model, and against itself in other orders.

use orefield::mine::{EventKind, Mine, Seconds};
use orefield::store::Writer;
use orefield::world::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::model::{Model, ModelNode};
use crate::worlds::*;

const MATERIALS: [MaterialId; 4] = [TITAN, CRUDE, GAMMA, FLUX];

#[derive(Clone, Debug)]
enum Step {
    Extract {
        seed: u64,
        count: u64,
    },
    Advance(u64),
    Restart,
    Commit,
    /// Closes the writer, and opens another.
    Reopen,
    /// Drops the writer, with whatever it has not committed.
    Crash,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let time = prop_oneof![0..8_u64, 100..300_u64, 0..WEEK, Just(WEEK), Just(WEEK - 1)];
    let step = prop_oneof![
        6 => (any::<u64>(), 1..40_u64).prop_map(|(seed, count)| Step::Extract { seed, count }),
        1 => any::<u64>().prop_map(|seed| Step::Extract { seed, count: 4200 }),
        5 => time.prop_map(Step::Advance),
        1 => Just(Step::Restart),
        4 => Just(Step::Commit),
        1 => Just(Step::Reopen),
        2 => Just(Step::Crash),
    ];
    prop::collection::vec(step, 1..30)
}

/// Nodes that often overlap, are sometimes wider than 64 tiles, and may be empty or nearly so.
fn imported() -> impl Strategy<Value = Vec<(MaterialId, Node)>> {
    let width = prop_oneof![3 => 1..8_u32, 1 => 60..140_u32];
    let one = (0..4_usize, 0..12_u32, 0..8_u32, width, 1..7_u32, any::<u64>(), 0..3_usize).prop_map(
        |(material, x, y, width, height, seed, wealth)| {
            let amount =
                |tile| draw([tile, seed], [2, 40, 3000][wealth]) as u32 * u32::from(draw([tile, !seed], 3) == 0);
            (MATERIALS[material], node(x, y, width, &(0..u64::from(width * height)).map(amount).collect::<Vec<_>>()))
        },
    );
    prop::collection::vec(one, 0..14)
}

fn world(terraformable: bool, farthest: bool) -> World {
    let mut world = small_world(&MATERIALS, 3);
    world.zones[0].terraformable = terraformable;
    world.materials.liquid_order = if farthest { LiquidOrder::Farthest } else { LiquidOrder::Nearest };
    world
}

#[track_caller]
fn assert_agrees(mine: &Mine, model: &Model) {
    let nodes = mine.nodes(ZONE).map(|(material, deposit)| {
        assert_eq!(deposit.total(), deposit.node().total());
        ModelNode { id: deposit.id().unwrap(), material, node: deposit.node().clone(), touched: deposit.touched().0 }
    });
    let mut nodes: Vec<_> = nodes.collect();
    nodes.sort_by_key(|node| node.id);
    assert_eq!((mine.clock().0, &nodes), (model.clock, &model.nodes));
    assert!(mine.ledger().all(|line| line.balances() && line.flows == model.flows[&line.material]));
    assert_eq!(mine.history().from(0).map(|e| (e.time.0, e.kind, e.node)).collect::<Vec<_>>(), model.events);
    assert!(mine.history().from(0).map(|event| event.sequence).eq(1..=model.events.len() as u64));
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn a_store_follows_the_simple_model_through_mining_time_and_reopening(
        nodes in imported(), steps in steps(), terraformable: bool, farthest: bool,
    ) {
        let world = world(terraformable, farthest);
        let (scratch, mut model) = (store_with(world.clone(), &nodes), Model::new(&world, &nodes));
        let open = || Writer::open(&scratch.path("out")).unwrap();
        let (mut writer, mut committed) = (open(), model.clone());
        for step in steps {
            match step {
                Step::Extract { seed, count } => {
                    let requests = aimed(writer.mine(), seed, count);
                    let expected: Vec<_> = requests.iter().map(|request| model.extract(request)).collect();
                    prop_assert_eq!(writer.extract(&requests), expected);
                }
                Step::Advance(by) => {
                    writer.advance(Seconds(by)).unwrap();
                    model.advance(by);
                }
                Step::Restart => {
                    writer.start_zones().unwrap();
                    model.start_zones();
                }
                Step::Commit => {
                    writer.commit().unwrap();
                    committed = model.clone();
                }
                Step::Reopen => {
                    writer.close().unwrap();
                    (writer, committed) = (open(), model.clone());
                }
                Step::Crash => {
                    drop(writer);
                    (writer, model) = (open(), committed.clone());
                }
            }
            assert_agrees(writer.mine(), &model);
            assert_agrees(&load(&scratch), &committed);
            let listed = scratch.nodes("out").into_iter().map(|(_, stored)| (stored.id.unwrap(), stored.node));
            prop_assert!(listed.eq(committed.nodes.iter().map(|node| (node.id, node.node.clone()))));
        }
    }

    #[test]
    fn queries_agree_with_a_look_at_every_tile(nodes in imported(), x in 0..200_u32, y in 0..40_u32, side in 1..30_u32) {
        let mine = load(&store_with(world(false, false), &nodes));
        let (from, area) = (Tile::new(x, y), Rect::new(x / 10, y / 10, side, side));
        let mut ore: Vec<_> = nodes.iter().flat_map(|(m, node)| node.ore().map(|(tile, units)| (*m, tile, units))).collect();
        ore.sort_by_key(|ore| ore.0);
        for material in [None, Some(CRUDE)] {
            let nearest = ore.iter().filter(|ore| material.is_none_or(|material| material == ore.0));
            let nearest = nearest.min_by_key(|(_, t, _)| (t.x.abs_diff(x).pow(2) + t.y.abs_diff(y).pow(2), t.y, t.x));
            let found = mine.nearest_ore(ZONE, material, from);
            prop_assert_eq!(found.map(|ore| (ore.material, ore.tile, ore.amount)), nearest.copied());
        }
        let here = mine.ore_at(ZONE, Tile::new(area.x, area.y)).into_iter().map(|ore| (ore.material, ore.tile, ore.amount));
        prop_assert!(here.eq(ore.iter().copied().filter(|ore| ore.1 == Tile::new(area.x, area.y))));
        let total = |m| ore.iter().filter(|ore| ore.0 == m && area.contains(ore.1)).map(|ore| u64::from(ore.2)).sum();
        let totals = MATERIALS.into_iter().map(|m| (m, total(m))).filter(|&(_, total)| total > 0);
        prop_assert!(mine.ore_in(ZONE, area).into_iter().map(|ore| (ore.material, ore.total)).eq(totals));
    }
}

/// Three zones that are crowded with nodes, many of them overlapping.
fn crowded() -> Mine {
    let mut world = world(true, false);
    world.zones[0].layers.iter_mut().for_each(|layer| (layer.max_nodes, layer.total) = (200, 200_000));
    world.zones = (1..4).map(|id| Zone { id: ZoneId(id), ..world.zones[0].clone() }).collect();
    started(world, 3)
}

#[test]
fn a_batch_on_any_number_of_threads_equals_its_requests_one_by_one() {
    let mut one_by_one = crowded();
    let requests = aimed(&one_by_one, 0, 300_000);
    let expected: Vec<_> = requests.iter().map(|request| one_by_one.extract_one(request)).collect();
    assert!(one_by_one.history().from(0).filter(|event| event.kind == EventKind::Emptied).count() > 100);
    for threads in [1, 3] {
        let (mut mine, pool) = (crowded(), rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        assert!(pool.install(|| mine.extract(&requests)) == expected);
        assert!(state(&mine) == state(&one_by_one));
    }
}

#[test]
fn thirty_days_at_once_equal_thirty_days_in_steps() {
    let [mut at_once, mut in_steps] = [(); 2].map(|()| {
        let mut mine = crowded();
        for seed in 0..5 {
            mine.extract(&aimed(&mine, seed, 200));
            mine.advance(Seconds(1001)).unwrap();
        }
        mine
    });
    let events = at_once.advance(Seconds(30 * 86_400)).unwrap();
    let mut stepped = Vec::new();
    while let left @ 1.. = at_once.clock().0 - in_steps.clock().0 {
        stepped.extend(in_steps.advance(Seconds(left.min(1 + draw([left, 0], 9000)))).unwrap());
    }
    assert!(events.len() > 1000 && events == stepped);
    assert!(state(&at_once) == state(&in_steps));
}
