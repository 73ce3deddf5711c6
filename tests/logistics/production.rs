//! The production tick: mining, the civilian share and the order of things.

use orefield::logistics::Mineral::Duranium;
use orefield::logistics::*;

use crate::{dec, run};

/// A tenth of a year at a colony that mines 600 tons in it, half of them by 3.9 civilian complexes.
fn tick(deposit: u32, keys: &str) -> (World, Vec<Event>) {
    let mut world = run(&format!(
        r#"
        race = [{{ name = "Us" }}, {{ name = "Them", npr = true }}]
        body = [
            {{ name = "Mine", at = [1e9, 0], deposits = {{ duranium = {{ tons = {deposit}, accessibility = 0.5 }} }} }},
            {{ name = "Hub", at = [0, 1e9] }},
        ]
        colony = [{{ name = "Mine", mining = 6000, civilian_mining = 6000, civilian_complexes = 3.9, {keys} }}, {{ name = "Hub" }}]"#
    ))
    .world;
    let events = world.step(Seconds(3_153_600)).unwrap();
    (world, events)
}

/// The stock, each packet's size and speed, and the first race's wealth.
fn outcome(deposit: u32, keys: &str) -> String {
    let (world, _) = tick(deposit, keys);
    let packets =
        world.packets().iter().map(|packet| format!("{}@{}", packet.size.normalize(), packet.speed.normalize()));
    let stock = world.colonies()[&ColonyId(1)].books.stock[Duranium].normalize();
    let wealth: Decimal = world.chart().races.values().map(|race| race.wealth).sum();
    format!("stock {stock}, packets [{}], wealth {}", packets.collect::<Vec<_>>().join(" "), wealth.normalize())
}

#[test]
fn an_npr_keeps_civilian_output_whatever_its_settings() {
    for keys in ["race = 'Them', purchase = true, destination = 'Hub'", "race = 'Them'"] {
        assert_eq!(outcome(9_000, keys), "stock 600, packets [], wealth 0");
    }
}

#[test]
fn a_purchase_without_a_destination_stays_local() {
    assert_eq!(outcome(9_000, "purchase = true"), "stock 600, packets [], wealth -75");
}

#[test]
fn a_purchase_with_a_destination_bypasses_drivers_reserves_and_records() {
    let keys = "purchase = true, destination = 'Hub', reserve = { duranium = 9000 }";
    assert_eq!(outcome(9_000, keys), "stock 300, packets [300@1000], wealth -75");
    let (world, events) = tick(9_000, keys);
    let books = world.colonies()[&ColonyId(1)].books;
    assert_eq!((books.changes, books.sent), (Minerals::ZERO, Minerals::ZERO));
    assert!(matches!(events[0].what, Happening::Purchased { wealth, .. } if wealth == dec("75")));
    assert!(matches!(events[1].what, Happening::Launched { civilian: true, usage: None, .. }));
}

#[test]
fn tax_keeps_only_the_government_share() {
    assert_eq!(outcome(9_000, "destination = 'Hub'"), "stock 300, packets [], wealth 37.5");
    assert_eq!(tick(9_000, "").0.totals().taxed[Duranium], dec("300"));
}

#[test]
fn mining_stops_at_the_deposit_and_an_empty_body_costs_nothing() {
    let keys = "purchase = true, destination = 'Hub'";
    assert_eq!(outcome(100, keys), "stock 50, packets [50@1000], wealth -75");
    assert_eq!(outcome(0, keys), "stock 0, packets [], wealth 0");
}

#[test]
fn one_tick_sends_the_civilian_packet_and_then_fresh_stock() {
    let keys = "purchase = true, destination = 'Hub', mass_drivers = 3";
    assert_eq!(outcome(9_000, keys), "stock 0, packets [300@1000 300@5000], wealth -75");
    assert!(matches!(tick(9_000, keys).1[2].what, Happening::Launched { civilian: false, usage: Some(12), .. }));
}

#[test]
fn industry_takes_before_the_launch_and_shipyards_after_it() {
    let keys = |when| format!("destination = 'Hub', mass_drivers = 3, use_{when}_launch = {{ duranium = 2000 }}");
    assert_eq!(outcome(9_000, &keys("before")), "stock 0, packets [100@15000], wealth 37.5");
    assert_eq!(outcome(9_000, &keys("after")), "stock 0, packets [300@5000], wealth 37.5");
}

#[test]
fn there_is_no_capacity_without_a_destination() {
    assert_eq!(outcome(9_000, "mass_drivers = 3"), "stock 300, packets [], wealth 37.5");
}

#[test]
fn an_npr_launch_changes_the_stock_record_but_makes_no_usage_record() {
    let (world, events) = tick(9_000, "race = 'Them', destination = 'Hub', mass_drivers = 3");
    let books = world.colonies()[&ColonyId(1)].books;
    assert_eq!((books.changes[Duranium], books.sent), (dec("-600"), Minerals::ZERO));
    assert!(matches!(events[0].what, Happening::Launched { usage: None, .. }));
}

#[test]
fn an_unused_budget_does_not_carry_over() {
    let (mut world, _) = tick(9_000, "destination = 'Hub', mass_drivers = 3");
    world.edit_colony(ColonyId(1), |colony| colony.books.stock[Duranium] = dec("2700")).unwrap();
    world.step(Seconds(3_153_600)).unwrap();
    assert_eq!(world.packets().get(PacketId(2)).unwrap().size, dec("1500"));
}

#[test]
fn colonies_on_one_body_share_its_deposit_in_order() {
    let mut world = run(r#"
        body = [{ name = "Rock", at = [1, 1], deposits = { duranium = { tons = 150 } } }]
        colony = [{ name = "A", body = "Rock", mining = 100 }, { name = "B", body = "Rock", mining = 100 }]"#)
    .world;
    world.step(Seconds::YEAR).unwrap();
    let stocks: Vec<_> = world.colonies().values().map(|colony| colony.books.stock[Duranium]).collect();
    assert_eq!(stocks, ["100", "50"].map(dec));
}
