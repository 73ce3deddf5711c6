//! The movement pass, what changes after a launch, the clock, orbits and the labels.

use orefield::logistics::Mineral::Duranium;
use orefield::logistics::packets::Packet;
use orefield::logistics::*;
use orefield::render::logistics::{labels, log};

use crate::{assert_fails, dec, run};

const SOURCE: ColonyId = ColonyId(1);
const HUB: ColonyId = ColonyId(2);
const OTHER: ColonyId = ColonyId(3);
const PACKET: PacketId = PacketId(1);
/// An increment of twelve sub-pulses.
const MINUTE: Seconds = Seconds(60);

/// A 200-ton packet that has just left for a hub 10,000,000 km away, at 5,000 km/s.
fn launched() -> World {
    let mut world = run(r#"
        race = [{ name = "Us" }, { name = "Them", npr = true }]
        system = [{ name = "Sol" }, { name = "Far" }]
        body = [
            { name = "Source", at = [1e7, 0] }, { name = "Hub", at = [2e7, 0] }, { name = "Other", at = [1e7, 5e6] },
            { name = "Abroad", at = [1e7, -1e5], system = "Far" },
        ]
        colony = [
            { name = "Source", mass_drivers = 2, destination = "Hub", stock = { duranium = 200 } },
            { name = "Hub", mass_drivers = 1, destination = "Other", reserve = { duranium = 1000 } },
            { name = "Other", mass_drivers = 1 },
        ]"#)
    .world;
    world.step(Seconds(3_153_600)).unwrap();
    world
}

fn after(action: Action) -> World {
    let mut world = launched();
    world.apply(&action).unwrap();
    world
}

fn position(world: &World) -> Point {
    world.packets().get(PACKET).unwrap().position
}

fn books(world: &World, colony: ColonyId) -> [Decimal; 4] {
    let Books { stock, changes, sent, received } = world.colony(colony).unwrap().books;
    [stock, changes, sent, received].map(|minerals| minerals[Duranium])
}

fn delivers_to_the_hub(mut world: World) -> bool {
    world.step(Seconds(3_600)).unwrap();
    world.packets().is_empty() && books(&world, HUB)[0] == dec("200")
}

#[test]
fn a_new_packet_waits_at_its_source_for_the_next_increment() {
    let (world, start) = (launched(), Point::new(1e7, 0.0));
    let packet = Packet {
        id: PACKET,
        race: RaceId(1),
        system: SystemId(1),
        destination: HUB,
        contents: Minerals::of([(Duranium, dec("200"))]),
        size: dec("200"),
        speed: dec("5000"),
        ..Packet::default()
    };
    assert_eq!(world.packets().iter().collect::<Vec<_>>(), [packet.starting_at(start)]);
    assert_eq!(books(&world, SOURCE), ["0", "-200", "200", "0"].map(dec));
}

#[test]
fn movement_refreshes_the_increment_start_but_not_the_last_position() {
    let mut world = launched();
    (0..2).for_each(|_| drop(world.step(MINUTE).unwrap()));
    let packet = world.packets().get(PACKET).unwrap();
    assert_eq!([packet.launched_at.x, packet.increment_start.x, packet.position.x], [1e7, 1.03e7, 1.06e7]);
}

#[test]
fn arrival_wins_at_exact_equality_and_nothing_is_delivered_early() {
    // A 1,200 s increment runs in sub-pulses of 60 s.
    let arrival = |km: u32, increment| {
        let mut world = run(&format!(
            "body = [{{ name = 'Hub', at = [{km}, 0] }}]\ncolony = [{{ name = 'Hub' }}]
            packet = [{{ destination = 'Hub', at = [0, 0], contents = {{ duranium = 5 }} }}]"
        ))
        .world;
        let time = world.step(Seconds(increment)).unwrap().first().map(|event| event.time.0);
        (time, world.packets().get(PACKET).map(|packet| packet.position.x.round()), books(&world, ColonyId(1))[0])
    };
    assert_eq!(arrival(60_000, 1_200), (Some(60), None, dec("5")));
    assert_eq!(arrival(60_001, 1_200), (Some(120), None, dec("5")));
    assert_eq!(arrival(60_001, 60), (None, Some(60_000.0), dec("0")));
}

#[test]
fn an_arrival_is_booked_and_recorded_as_usage_13() {
    let mut world = launched();
    let events = world.step(Seconds(3_600)).unwrap();
    // 2,000 s of flight end in the 17th sub-pulse of 120 s.
    assert!(matches!(
        events[..],
        [Event { time: Seconds(3_155_640), what: Happening::Arrived { usage: Some(13), .. } }]
    ));
    assert_eq!(books(&world, HUB), ["200", "200", "0", "200"].map(dec));
}

#[test]
fn a_packet_keeps_the_destination_that_it_was_launched_with() {
    for destination in [Some(OTHER), None] {
        assert!(delivers_to_the_hub(after(Action::SetDestination { colony: SOURCE, destination })));
    }
}

#[test]
fn a_packet_outlives_its_source() {
    assert!(delivers_to_the_hub(after(Action::RemoveColony { colony: SOURCE })));
}

#[test]
fn a_packet_needs_no_mass_driver_at_either_end() {
    for colony in [SOURCE, HUB] {
        assert!(delivers_to_the_hub(after(Action::SetMassDrivers { colony, mass_drivers: Decimal::ZERO })));
    }
}

#[test]
fn a_packet_steers_to_where_the_body_is_now() {
    let mut world = after(Action::MoveBody { body: BodyId(2), to: Point::new(1e7, -1e7) });
    world.step(MINUTE).unwrap();
    assert_eq!(position(&world), Point::new(1e7, -300_000.0));
}

#[test]
fn a_packet_follows_its_colony_to_another_body_even_in_another_system() {
    let mut world = after(Action::MoveColony { colony: HUB, body: BodyId(3) });
    world.step(MINUTE).unwrap();
    assert_eq!(position(&world), Point::new(1e7, 300_000.0));
    assert!(delivers_to_the_hub(after(Action::MoveColony { colony: HUB, body: BodyId(4) })));
}

#[test]
fn a_captured_colony_still_receives_and_loses_its_own_destination() {
    let mut world = after(Action::Capture { colony: HUB, race: RaceId(2) });
    assert_eq!(world.colony(HUB).unwrap().destination, None);
    assert_eq!(world.destinations(SOURCE).unwrap(), [OTHER]);
    let seen = |race, system| world.visible_packets(RaceId(race), SystemId(system)).count();
    assert_eq!([seen(1, 1), seen(2, 1), seen(1, 2)], [1, 0, 0]);
    let events = world.step(Seconds(3_600)).unwrap();
    assert!(matches!(events[0].what, Happening::Arrived { usage: None, .. }));
    assert_eq!(books(&world, HUB), ["200", "200", "0", "0"].map(dec));
}

#[test]
fn cargo_is_lost_with_its_destination_in_the_next_sub_pulse() {
    let mut world = after(Action::RemoveColony { colony: HUB });
    assert_eq!(world.packets().len(), 1);
    let events = world.step(MINUTE).unwrap();
    assert_eq!((events.len(), events[0].time), (1, Seconds(3_153_605)));
    assert_eq!(log::message(&world, &events[0].what), "Packet 1 was lost with 200 t: Hub is gone");
    assert!(world.packets().is_empty());
    assert_eq!((world.totals().lost[Duranium], books(&world, SOURCE)[0]), (dec("200"), dec("0")));
}

#[test]
fn whichever_colony_has_the_id_receives() {
    let mut world = after(Action::RemoveColony { colony: HUB });
    world.put_colony(HUB, world.colony(OTHER).unwrap().clone()).unwrap();
    assert!(delivers_to_the_hub(world));
}

#[test]
fn a_missing_body_and_a_body_at_the_origin_both_stall() {
    let body = BodyId(2);
    for action in [Action::RemoveBody { body }, Action::MoveBody { body, to: Point::ORIGIN }] {
        let mut world = after(action);
        let events = world.step(MINUTE).unwrap();
        assert!(log::message(&world, &events[0].what).starts_with("Destination of mass driver packet cannot be found"));
        assert_eq!(world.step(MINUTE).unwrap(), []);
        assert!(world.packets().is_stalled(PACKET));
        assert_eq!(position(&world), Point::new(1e7, 0.0));
        world.apply(&Action::MoveColony { colony: HUB, body: BodyId(3) }).unwrap();
        assert!(delivers_to_the_hub(world));
    }
}

#[test]
fn removing_a_system_removes_the_packets_launched_there() {
    let mut world = after(Action::MoveColony { colony: HUB, body: BodyId(4) });
    let events = world.apply(&Action::RemoveSystem { system: SystemId(1) }).unwrap();
    assert!(matches!(events[1].what, Happening::Lost { cause: LossCause::SystemRemoved, .. }));
    assert_eq!((world.packets().len(), world.totals().lost[Duranium]), (0, dec("200")));
    assert_eq!(world.colonies().keys().collect::<Vec<_>>(), [&HUB]);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut world = launched();
    let bad = [
        (Action::RemoveColony { colony: ColonyId(9) }, "no colony 9"),
        (Action::Capture { colony: HUB, race: RaceId(9) }, "no race 9"),
        (Action::MoveColony { colony: HUB, body: BodyId(9) }, "no body 9"),
        (Action::MoveBody { body: BodyId(1), to: Point::new(0.0, f64::NAN) }, "y is NaN"),
        (Action::SetMassDrivers { colony: HUB, mass_drivers: dec("-2") }, "-2"),
    ];
    bad.iter().for_each(|(action, part)| assert_fails(world.apply(action), &[part]));
    assert_fails(world.step(Seconds(0)), &["increment is 0 s"]);
    assert_eq!(world, launched());
}

#[test]
fn an_overflow_anywhere_in_an_increment_undoes_all_of_it() {
    type Edit = fn(&mut Colony);
    let edits: [(Edit, &str); 2] = [
        (|hub| hub.books.stock[Duranium] = Decimal::MAX, "receiving packet 1: the stock overflows"),
        (|hub| hub.mass_drivers = Decimal::MAX, "capacity overflows"),
    ];
    for (edit, part) in edits {
        let mut world = launched();
        world.edit_colony(HUB, edit).unwrap();
        let before = world.clone();
        assert_fails(world.step(Seconds(432_000)), &["\"Hub\"", part]);
        assert_eq!(world, before);
    }
}

#[test]
fn the_destination_list_wants_whole_drivers_and_the_same_survey_record() {
    let offered = |world: World| world.destinations(SOURCE).unwrap();
    let mass_drivers = dec("0.99");
    assert_eq!(offered(launched()), [HUB, OTHER]);
    assert_eq!(offered(after(Action::SetMassDrivers { colony: HUB, mass_drivers })), [OTHER]);
    assert_eq!(offered(after(Action::SetMassDrivers { colony: SOURCE, mass_drivers })), []);
    assert_eq!(offered(after(Action::MoveColony { colony: OTHER, body: BodyId(4) })), [HUB]);
}

#[test]
fn the_list_restores_its_selection_by_name_and_an_unknown_id_clears_it() {
    let mut world = after(Action::SetDestination { colony: SOURCE, destination: Some(OTHER) });
    world.edit_colony(OTHER, |colony| colony.name = "Hub".into()).unwrap();
    assert_eq!(world.shown_destination(SOURCE).unwrap(), Some(HUB));
    world.apply(&Action::SetDestination { colony: SOURCE, destination: Some(ColonyId(9)) }).unwrap();
    assert_eq!(world.colony(SOURCE).unwrap().destination, None);
}

#[test]
fn the_travel_time_label_changes_form_at_its_two_thresholds() {
    let world = launched();
    assert_eq!([SOURCE, OTHER].map(|id| labels::travel_time(world.travel_seconds(id).unwrap())), ["2.8 hours", "N/A"]);
    let labels = [7_200.0, 169_999.0, 170_000.0, 1_699_999.0, 1_700_000.0, 1e8].map(Some).map(labels::travel_time);
    assert_eq!(labels, ["2 hours", "47.2 hours", "2 days", "19.7 days", "20 days", "1,157 days"]);
}

#[test]
fn the_map_label_has_the_current_name_and_whole_numbers() {
    let mut world = launched();
    world.edit_colony(HUB, |colony| colony.name = "Luna".into()).unwrap();
    let packet = Packet { size: dec("1234.5"), ..world.packets().get(PACKET).unwrap() };
    assert_eq!(labels::packet(&world, &packet, false), "Mineral Packet to Luna  1,235 tons  5,000 km/s");
    assert!(labels::packet(&world, &packet, true).ends_with("km/s  Duranium 200"));
}

#[test]
fn the_sub_pulse_depends_on_the_increment() {
    let length = |increment, one_second_pulses| {
        Clock { one_second_pulses, ..Clock::default() }.pulses(Seconds(increment)).unwrap().length.0
    };
    let bounds = [60, 200, 400, 1_200, 3_600, 10_800, 28_800, 86_400, 432_000];
    assert_eq!(bounds.map(|bound| length(bound, false)), [5, 10, 20, 60, 120, 360, 900, 1_800, 7_200]);
    assert_eq!(bounds.map(|bound| length(bound + 1, false)), [10, 20, 60, 120, 360, 900, 1_800, 7_200, 21_600]);
    assert_eq!([length(5, false), length(5, true), length(30, true)], [5, 1, 5]);
}

#[test]
fn five_day_increments_and_a_five_day_period_give_ten_day_cycles() {
    let cycles = |period: &str| {
        let mut world = run(&format!("construction_cycle = '{period}'")).world;
        [(); 4].map(|()| world.step(Seconds(432_000)).map(|_| world.clock().last_cycle.0 / 86_400).unwrap())
    };
    assert_eq!(cycles("5d"), [0, 10, 10, 20]);
    assert_eq!(cycles("431999s"), [5, 10, 15, 20]);
}

#[test]
fn bodies_follow_their_orbits_once_a_cycle() {
    let mut world = run(r#"body = [
        { name = "Base", on = "Moon" },
        { name = "Moon", around = "Planet", orbit_km = 1000, period = "10d", eccentricity = 0.5 },
        { name = "Planet", orbit_au = 1, period = "20d", bearing = 180 },
        { name = "Trojan", orbit_au = 1, trojan_of = "Planet", trojan_angle = 90 },
        { name = "Comet", orbit_km = 1000, eccentricity = 0.6, direction = 90, bearing = 90, period = "10d" },
    ]"#)
    .world;
    let places = |world: &World| {
        world.chart().bodies.values().map(|body| (body.position.x.round(), body.position.y.round())).collect::<Vec<_>>()
    };
    let at_first = [(0.0, AU_KM - 1e3), (0.0, AU_KM - 1e3), (0.0, AU_KM), (-AU_KM, 0.0), (0.0, 1_600.0)];
    world.step(Seconds(4 * 86_400)).unwrap();
    assert_eq!(places(&world), at_first);
    world.step(Seconds::DAY).unwrap();
    // At its far end the comet has half the circular rate, so it turns 90 degrees, to the end of its minor axis.
    assert_eq!(places(&world), [(AU_KM, 1e3), (AU_KM, 1e3), (AU_KM, 0.0), (0.0, AU_KM), (800.0, 600.0)]);
}
