//! Single rules, with figures from the game's description.

use std::sync::mpsc;

use orefield::mine::EventKind::*;
use orefield::mine::{Event, EventKind, KEPT_EVENTS, MAX_CLOCK, Mine, Modifiers, Request, Seconds, Status};
use orefield::world::*;

use crate::support::Scratch;
use crate::worlds::*;

fn mine_with(world: World, material: MaterialId, nodes: &[Node]) -> Mine {
    load(&store_with(world, &nodes.iter().map(|node| (material, node.clone())).collect::<Vec<_>>()))
}

fn amounts(mine: &mut Mine, requests: &[Request]) -> Vec<u32> {
    mine.extract(requests).iter().map(|outcome| outcome.amount).collect()
}

fn left(mine: &Mine) -> Vec<Vec<u32>> {
    mine.nodes(ZONE).map(|(_, deposit)| deposit.node().amounts.clone()).collect()
}

fn timeline(events: &[Event]) -> Vec<(u64, EventKind)> {
    events.iter().map(|event| (event.time.0, event.kind)).collect()
}

#[test]
fn a_daoden_crude_node_has_radius_40_spacing_80_and_about_83_000_cycles() {
    let filter = Filter { zones: vec![ZoneId(2)], materials: vec!["crude".into()] };
    let mut mine = started(World::built_in().select(&filter).unwrap(), 0);
    let settings = mine.world().zones[0].layers[0];
    assert_eq!((settings.radius(), settings.spacing()), (40, 80));
    let drills: Vec<_> = mine.nodes(ZoneId(2)).map(|(_, node)| node.node().ore().next().unwrap().0).collect();
    let cycles = drills.into_iter().map(|tile| {
        let outcomes = mine.extract(&vec![Request::new(ZoneId(2), CRUDE, tile); 90_000]);
        outcomes.iter().filter(|outcome| outcome.status == Status::Mined).count()
    });
    let cycles: Vec<_> = cycles.collect();
    assert!(cycles.iter().all(|cycles| (82_500..84_000).contains(cycles)), "{cycles:?}");
    assert!((664_000..669_000).contains(&cycles.iter().sum::<usize>()));
    assert_eq!(mine.nodes(ZoneId(2)).count(), 0);
}

#[test]
fn a_liquid_drains_nearest_first_unless_the_world_chooses_the_servers_order() {
    for (order, expected, from_dry_tile) in [
        (LiquidOrder::Nearest, [0, 50, 100, 100, 100], (0, 15)),
        (LiquidOrder::Farthest, [100, 100, 100, 50, 0], (4, 0)),
    ] {
        let mut world = small_world(&[CRUDE], 1);
        world.materials.liquid_order = order;
        let mut mine = mine_with(world, CRUDE, &[node(0, 0, 5, &[100; 5])]);
        assert_eq!(amounts(&mut mine, &[scaled(0.1, at(CRUDE, 0, 0))]), [150]);
        assert_eq!(left(&mine), [expected]);
        assert_eq!(amounts(&mut mine, &[scaled(0.01, at(CRUDE, from_dry_tile.0, 0))]), [from_dry_tile.1]);
    }
}

#[test]
fn equal_distances_go_by_row_then_column() {
    let mut mine = mine_with(small_world(&[CRUDE], 1), CRUDE, &[node(5, 5, 3, &[600; 9])]);
    mine.extract(&[at(CRUDE, 6, 6)]);
    assert_eq!(left(&mine), [[600, 0, 600, 300, 0, 600, 600, 600, 600]]);
}

#[test]
fn a_solid_comes_from_one_tile_of_the_first_node_that_has_ore_there() {
    let mut mine = mine_with(small_world(&[TITAN], 2), TITAN, &[node(0, 0, 2, &[2000, 9]), node(0, 0, 3, &[70, 0, 5])]);
    assert_eq!(amounts(&mut mine, &[at(TITAN, 0, 0); 4]), [1500, 500, 70, 0]);
    assert_eq!(left(&mine), [vec![0, 9], vec![0, 0, 5]]);
}

#[test]
fn the_four_modifiers_multiply_and_the_amount_is_truncated() {
    let mut mine = mine_with(small_world(&[TITAN], 1), TITAN, &[node(0, 0, 1, &[1_000_000])]);
    // 1500 x 1.5 x 1.25 x 0.5 x 3 = 4218.75
    let all = Modifiers::from([1.5, 1.25, 0.5, 3.0]).product();
    let requests = [all, Modifiers::default().product(), f64::NAN, -1.0].map(|factor| scaled(factor, at(TITAN, 0, 0)));
    assert_eq!(amounts(&mut mine, &requests), [4218, 1500, 0, 0]);
}

#[test]
fn the_enabler_is_needed_in_terraformable_zones_only() {
    for (terraformable, without) in [(true, Status::NeedsEnabler), (false, Status::Mined)] {
        let mut world = small_world(&[GAMMA], 1);
        world.zones[0].terraformable = terraformable;
        let mut mine = mine_with(world, GAMMA, &[node(0, 0, 1, &[1000])]);
        let outcomes = mine.extract(&[at(GAMMA, 0, 0), Request { enabler: true, ..at(GAMMA, 0, 0) }]);
        assert_eq!((outcomes[0].status, outcomes[1].amount), (without, 150));
    }
}

#[test]
fn gravel_never_shrinks_or_expires() {
    let scratch = Scratch::new();
    scratch.ok("generate --zone 45 --no-heatmaps");
    let ore = load(&scratch).nearest_ore(ZoneId(45), None, Tile::new(200, 200)).unwrap();
    let row = format!("45,gravel,{},{}", ore.tile.x, ore.tile.y);
    scratch.write("r.csv", format!("zone,material,x,y,modifier\n{row},1\n{row},900000\n{row},900000\n"));
    let (amount, out) = (ore.amount, scratch.ok("extract out r.csv").out);
    assert!(out.ends_with(&format!("{row},1,,mined\n{row},{amount},,mined\n{row},{amount},,mined\n")), "{out}");
    scratch.ok("advance out --by 30d --restart");
    let (mine, taken) = (load(&scratch), 1 + 2 * u64::from(amount));
    assert_eq!(mine.ore_at(ZoneId(45), ore.tile), [ore]);
    assert!(mine.ledger().map(|line| (line.balances(), line.flows.extracted)).eq([(true, taken)]));
}

#[test]
fn a_zone_start_deletes_nodes_at_or_below_one_percent_and_never_tops_up_past_maxnodes() {
    let nodes = [100, 101, 0, 5000].map(|units| node(units % 7, 0, 1, &[units]));
    for (max_nodes, kinds) in [(1, &[Started, Culled, Culled][..]), (3, &[Started, Culled, Culled, Grown])] {
        let mut mine = mine_with(small_world(&[TITAN], max_nodes), TITAN, &nodes);
        assert_eq!(left(&mine).len(), 4, "opening is not a start");
        assert!(mine.start_zones().unwrap().iter().map(|event| &event.kind).eq(kinds));
        assert_eq!(left(&mine)[..2], [[101], [5000]]);
        assert_eq!(mine.ledger().next().unwrap().flows.culled, 100);
    }
}

#[test]
fn a_node_expires_seven_days_after_it_was_last_mined_and_is_replaced_at_the_next_tick() {
    let mut mine = mine_with(small_world(&[TITAN], 1), TITAN, &[node(0, 0, 2, &[9000, 0])]);
    mine.advance(Seconds(50)).unwrap();
    mine.extract(&[at(TITAN, 0, 0)]);
    mine.advance(Seconds(10)).unwrap();
    mine.extract(&[at(TITAN, 1, 0)]);
    assert_eq!(mine.advance(Seconds(WEEK - 11)).unwrap(), []);
    let events = mine.advance(Seconds(71)).unwrap();
    assert_eq!(timeline(&events), [(WEEK + 50, Expired), (WEEK + 120, Grown)]);
    assert_eq!((events[0].units, events[1].node), (7500, Some(2)));
}

#[test]
fn flux_ore_tells_subscribers_of_a_decrease_once_in_five_seconds_and_of_every_removal() {
    let mut mine = mine_with(small_world(&[FLUX], 1), FLUX, &[node(0, 0, 1, &[700])]);
    let (sender, heard) = mpsc::channel();
    mine.subscribe(move |event| sender.send(*event).unwrap());
    for _ in 0..7 {
        mine.extract(&[at(FLUX, 0, 0)]);
        mine.advance(Seconds(1)).unwrap();
    }
    mine.advance(Seconds(WEEK + 113)).unwrap();
    let mined = [(0, FluxDecreased), (5, FluxDecreased), (6, Emptied), (6, FluxRemoved), (120, Grown)];
    let expired = [Expired, FluxRemoved, Grown].map(|kind| (WEEK + 120, kind));
    assert_eq!(timeline(&heard.try_iter().collect::<Vec<_>>()), [&mined[..], &expired].concat());
}

#[test]
fn starting_an_empty_mine_grows_what_generate_does_and_both_go_on_alike() {
    let scratch = Scratch::new();
    scratch.ok("generate --zone 20 --seed 5 --no-heatmaps");
    let mut stored = load(&scratch);
    let mut fresh = started(stored.world().clone(), 5);
    for mine in [&mut stored, &mut fresh] {
        mine.advance(Seconds(WEEK)).unwrap();
    }
    let nodes = |mine: &Mine| mine.nodes(ZoneId(20)).map(|(_, n)| (n.id(), n.node().clone())).collect::<Vec<_>>();
    assert!(nodes(&stored).len() == 27 && nodes(&stored) == nodes(&fresh) && stored.ledger().eq(fresh.ledger()));
}

#[test]
fn an_advance_that_is_too_long_or_lacks_terrain_changes_nothing() {
    let mut mine = Mine::new(small_world(&[TITAN], 10), 0, |_| Err(orefield::Error::invalid("no terrain")));
    for (by, why) in [(120, "no terrain"), (u64::MAX, "past"), (MAX_CLOCK.0, "at most 3500000d")] {
        let message = mine.advance(Seconds(by)).unwrap_err().to_string();
        assert!(message.contains(why) && mine.clock() == Seconds(0), "{message}");
    }
}

#[test]
fn history_is_bounded_and_its_numbers_go_on_after_reopening() {
    let scratch = store_with(small_world(&[TITAN], 10), &[]);
    let mut writer = orefield::store::Writer::open(&scratch.path("out")).unwrap();
    let count = writer.advance(Seconds(5100 * WEEK)).unwrap().len() as u64;
    writer.close().unwrap();
    let mut mine = load(&scratch);
    assert_eq!((count, mine.history().from(0).len()), (10 + 5099 * 20, KEPT_EVENTS));
    assert_eq!(mine.history().from(count - 1).map(|event| event.sequence).collect::<Vec<_>>(), [count - 1, count]);
    assert_eq!(mine.start_zones().unwrap()[0].sequence, count + 1);
}
