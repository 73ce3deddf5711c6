//! Reading scenarios, and playing their timed events.

use orefield::formats::logistics::scenario::parse;
use orefield::logistics::{ColonyId, Happening, Mineral, Seconds};
use orefield::render::logistics::log::message;

use crate::{assert_fails, dec, run};

const START: &str = "[[body]]\nname = 'Earth'\nat = [1, 1]\n[[colony]]\nname = 'Earth'\n";

#[test]
fn a_mistake_is_named_with_its_line() {
    let mistakes: [(&str, &[&str]); 13] = [
        ("[[body]]\nname = 'X'\naround = 'Earth'\nat = [5, 0]", &["line 8", "`around`", "orbit_km"]),
        ("destination = 'Mras'", &["line 6", "no colony named \"Mras\"", "has Earth"]),
        ("destination = 'earth'", &["line 6", "its own destination"]),
        ("mass_driver = 1", &["line 6", "`mass_driver`", "mass_drivers"]),
        ("mining = 1\nMining = 2", &["line 7", "given twice"]),
        ("stock = { duranum = 1 }", &["line 6", "`duranum`", "Duranium"]),
        ("stock = { duranium = 1e40 }", &["line 6", "1e40 overflows"]),
        ("mining = -1", &["line 4", "\"Earth\"", "-1"]),
        ("mining = 1,5", &["line 6", "mining = 1,5"]),
        ("[[body]]\nname = 'X'\nat = [nan, 0]", &["line 8", "`at`", "finite"]),
        ("[[body]]\nname = 'X'\non = 'X'", &["line 6", "follows itself"]),
        ("[[colony]]\nname = 'EARTH'", &["line 7", "another colony"]),
        ("[[event]]\ntime = 12\ndo = 'capture'", &["line 7", "like 30d"]),
    ];
    for (mistake, parts) in mistakes {
        assert_fails(parse(&format!("{START}{mistake}"), "s.toml"), &[&["s.toml"], parts].concat());
    }
    assert_fails(parse("version = 2", "s.toml"), &["reads version 1"]);
    assert_fails(parse(&format!("a = {}", "[".repeat(100_000)), "s.toml"), &["line 1"]);
}

#[test]
fn numbers_keep_their_digits_and_keys_may_have_any_case() {
    let world = run(&format!("{START}Stock = {{ DURANIUM = 1_000.0000000000000000000000001 }}")).world;
    assert_eq!(world.colonies()[&ColonyId(1)].books.stock[Mineral::Duranium], dec("1000.0000000000000000000000001"));
}

#[test]
fn the_default_race_and_system_have_names_and_a_period_may_have_a_fraction() {
    let moon = "[[body]]\nname = 'Luna'\nsystem = 'sol'\naround = 'Earth'\norbit_km = 384400\nperiod = '27.322d'";
    let world = run(&format!("{START}race = 'Player'\n{moon}")).world;
    assert!((world.chart().bodies.values().last().unwrap().orbit.period_hours - 655.728).abs() < 1e-9);
}

#[test]
fn a_waypoint_is_found_by_any_name_that_the_log_gives_it() {
    let points =
        "[[waypoint]]\ntype = 'poi'\nbody = 'Earth'\n[[waypoint]]\nname = 'Stop #1'\ntype = 'named'\nat = [9, 9]\n";
    for (name, left) in [("Point of Interest #1  (Earth)", 2), ("point of interest #1", 2), (" STOP #1", 1)] {
        let event = format!("[[event]]\ntime = '1h'\ndo = 'delete_waypoint'\nwaypoint = '{name}'");
        let mut run = run(&format!("{START}{points}{event}"));
        run.advance(Seconds::DAY).unwrap();
        assert_eq!(run.world.waypoints().iter().map(|at| at.id.0).collect::<Vec<_>>(), [left], "{name}");
    }
}

#[test]
fn a_fleet_put_into_another_system_cannot_use_the_first_ones_lagrange_points() {
    let mut run = run("
        system = [{ name = 'A' }, { name = 'B' }]
        lagrange_point = [{ at = [10, 0] }, { at = [1e9, 0] }]
        waypoint = [{ name = 'W', type = 'named', at = [1e9, 9] }, { name = 'R', type = 'rendezvous', system = 'B', at = [5, 5] }]
        fleet = [{ name = 'F', at = [1e6, 1], speed = 1, route = ['W'] }]
        event = [{ time = '1h', do = 'relocate_fleet', fleet = 'F', waypoint = 'R' }]");
    run.advance(Seconds::DAY).unwrap();
    let fleet = run.world.fleets().values().next().unwrap();
    assert_eq!((fleet.system.0, fleet.orders.len()), (2, 0));
    assert!(run.log.iter().any(|event| matches!(event.what, Happening::OrdersLost { orders: 2, .. })));
}

#[test]
fn fleets_of_two_systems_cannot_retreat_together() {
    let mut run = run("
        system = [{ name = 'A' }, { name = 'B' }]
        fleet = [{ name = 'F', at = [1, 1], speed = 1 }, { name = 'G', system = 'B', at = [1, 1], speed = 1 }]
        event = [{ time = '1h', do = 'retreat', fleets = ['F', 'G'] }]");
    assert_fails(run.advance(Seconds::DAY), &["G is not that race's, or not in that system"]);
}

#[test]
fn an_event_happens_at_its_time_even_within_an_increment() {
    let mut run = run(&format!("{START}[[event]]\ntime = '36h'\ndo = 'remove_colony'\ncolony = 'Earth'"));
    let mut stops = Vec::new();
    let watch = |world: &orefield::logistics::World, _: &[_]| {
        stops.push(world.clock().now.0 / 3_600);
        Ok(())
    };
    run.advance_watching(Seconds(60 * 3_600), watch).unwrap();
    assert_eq!(stops, [0, 24, 36, 48, 60]);
    assert!(matches!((run.log[1].time, &run.log[1].what), (Seconds(129_600), Happening::ColonyLost { .. })));
}

#[test]
fn an_event_that_cannot_happen_names_its_line() {
    let event = "[[event]]\ntime = '1d'\ndo = 'remove_colony'\ncolony = 'Earth'\n";
    assert_fails(
        run(&format!("{START}{event}{event}")).advance(Seconds::YEAR),
        &["line 10", "the colony \"Earth\" has been removed"],
    );
}

#[test]
fn what_went_with_a_system_is_still_spoken_of_by_name() {
    for (event, gone) in [
        ("do = 'remove_system', system = 'Far'", "the system \"Far\""),
        ("do = 'create_waypoint', system = 'Far', at = [1, 1]", "the system \"Far\""),
        ("do = 'remove_body', body = 'Rock'", "the body \"Rock\""),
        ("do = 'create_fleet_waypoint', fleet = 'Guard'", "the fleet \"Guard\""),
    ] {
        let mut run = run(&format!(
            "
            system = [{{ name = 'Near' }}, {{ name = 'Far' }}]
            body = [{{ name = 'Rock', system = 'Far', at = [9e9, 1] }}]
            waypoint = [{{ name = 'Post', body = 'Rock' }}]
            fleet = [{{ name = 'Guard', system = 'Far', at = [1, 1], speed = 1, route = ['Post'] }}]
            event = [{{ time = '1h', do = 'remove_system', system = 'Far' }}, {{ time = '2h', {event} }}]"
        ));
        assert_fails(run.advance(Seconds::DAY), &[gone, "has been removed"]);
        let log: Vec<_> = run.log.iter().map(|event| message(&run.world, &event.what)).collect();
        for line in ["Guard is to go to Post", "The system Far was removed", "Guard went with its system"] {
            assert!(log.iter().any(|told| told == line), "{log:?}");
        }
    }
}

#[test]
fn an_endless_run_is_refused_at_once() {
    assert_fails(run("increment = '1s'").advance(Seconds::YEAR), &["31536000 increments", "longer increment"]);
}
