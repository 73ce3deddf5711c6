//! Reading scenarios, and playing their timed events.

use orefield::formats::logistics::scenario::parse;
use orefield::formats::logistics::values::FromText;
use orefield::logistics::{ColonyId, Happening, Mineral, Seconds};

use crate::{assert_fails, dec, run};

const START: &str = "[[body]]\nname = 'Earth'\nat = [1, 1]\n[[colony]]\nname = 'Earth'\n";

#[test]
fn a_mistake_is_named_with_its_line() {
    let mistakes: [(&str, &[&str]); 12] = [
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
fn a_year_has_365_days() {
    let read = ["1y", "0.5years", "2y 1d", "1day", "0"].map(|text| Seconds::from_text(text).unwrap().0);
    assert_eq!(read, [31_536_000, 15_768_000, 63_158_400, 86_400, 0]);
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
    assert_fails(run(&format!("{START}{event}{event}")).advance(Seconds::YEAR), &["line 10", "no colony 1"]);
}

#[test]
fn an_endless_run_is_refused_at_once() {
    assert_fails(run("increment = '1s'").advance(Seconds::YEAR), &["31536000 increments", "longer increment"]);
}
