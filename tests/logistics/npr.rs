//! What an NPR makes of contacts and lost tracks, and its patrols, scouts and retreats.

use orefield::logistics::waypoints::*;
use orefield::logistics::*;

use crate::waypoints::{ALPHA, BETA, FAR, NPR, SOL, US, names, place, world};
use crate::{assert_fails, run};

/// An NPR, second of two races, that has banned a body at (0, 1e9).
fn banning(more: &str) -> World {
    let races = "race = [{ name = 'Us' }, { name = 'Them', npr = true, banned_bodies = 'Ban' }]";
    run(&format!("{races}\nbody = [{{ name = 'Ban', at = [0, 1e9] }}]\n{more}")).world
}

fn contact(what: ContactKind, stance: Stance, x: f64, y: f64) -> Contact {
    Contact { observer: NPR, system: SOL, at: Point::new(x, y), what, stance }
}

fn scouts(more: &str) -> World {
    let fleet = |name, x| format!("{{ name = '{name}', race = 'Them', at = [{x}, 0], speed = 1e5 }}");
    world(&format!("fleet = [{}, {}]\n{more}", fleet("Alpha", 1e6), fleet("Beta", 2.6e9)))
}

fn numbers(ids: &[WaypointId]) -> Vec<i64> {
    ids.iter().map(|id| id.0).collect()
}

#[test]
fn nearby_contacts_of_one_type_merge() {
    let world = &mut world("");
    place(world, NPR, Kind::Poi, 100e6, 0.0);
    world.step(Seconds(60)).unwrap();
    let ship = |what, x, y| contact(what, Stance::Hostile, x, y);
    let (freighter, warship) = (ContactKind::CommercialShip, ContactKind::MilitaryShip);
    world
        .report_contacts(&[ship(freighter, 103e6, 4e6), ship(freighter, 106e6, 0.0), ship(warship, 103e6, 4e6)])
        .unwrap();
    assert_eq!(names(world), ["Point of Interest #1", "Point of Interest #2", "Urgent POI #3"]);
    let first = world.waypoints().get(WaypointId(1)).unwrap();
    assert_eq!((first.position, first.created), (Point::new(100e6, 0.0), Seconds(60)));
}

#[test]
fn each_contact_path_has_its_conditions() {
    use ContactKind::*;
    // The type made for hostile, neutral and friendly; first just inside the banned radius, then exactly on it.
    let table = [
        (CommercialShip, "1--1--"),
        (MilitaryShip, "2--21-"),
        (Salvo(0.0), "1--1--"),
        (Salvo(1.0), "------"),
        (Population, "2--222"),
        (Shipyard, "1--111"),
        (Environmental, "---111"),
        (Diplomat(1.01), "---222"),
        (Diplomat(1.0), "------"),
        (Transit(JumpPointId(1)), "3--3--"),
    ];
    let start = banning("jump_point = [{ name = 'Gate', at = [4, 4] }]");
    for (what, expected) in table {
        let cases = [9_999_999.0, 10_000_000.0].into_iter().flat_map(|x| {
            [Stance::Hostile, Stance::Neutral, Stance::Friendly].map(|stance| contact(what, stance, x, 1e9))
        });
        let made = cases.map(|contact| {
            assert_eq!(start.clone().report_contacts(&[Contact { observer: US, ..contact }]).unwrap(), []);
            start
                .clone()
                .report_contacts(&[contact])
                .unwrap()
                .first()
                .map_or("-".into(), |placed| (placed.kind as i64).to_string())
        });
        assert_eq!(made.collect::<String>(), expected, "{what:?}");
    }
}

#[test]
fn an_explosion_reaches_the_nprs_that_are_present() {
    let made = |system| scouts("").report_explosion(system, Point::new(1.0, 1.0)).unwrap().len();
    assert_eq!([SOL, FAR].map(made), [1, 0]);
}

/// A track lost on the banned body, with a reach of 7,200,000 km.
fn lose_track(stance: Stance, gate: &str, lagrange_km: f64) -> Vec<String> {
    let mut world = banning(&format!(
        "system = [{{ name = 'Sol' }}, {{ name = 'Far' }}]
        jump_point = [{{ name = 'Out', link = 'In', {gate} }}, {{ name = 'In', system = 'Far', at = [7, 7] }}]
        lagrange_point = [{{ at = [{}, 1e9] }}, {{ at = [5e9, 0] }}]",
        -lagrange_km
    ));
    let track = LostTrack {
        observer: NPR,
        system: SOL,
        at: Point::new(0.0, 1e9),
        stance,
        max_speed: 2_000.0,
        since: Seconds(3_600),
    };
    assert_eq!(world.report_lost_track(&LostTrack { observer: US, ..track }).unwrap(), []);
    let placed = world.report_lost_track(&track).unwrap();
    let describe = |placed: &Placed| {
        let at = world.waypoints().get(placed.id).unwrap();
        let (new, jump) = (if placed.created { "new" } else { "old" }, at.jump_point.map_or(0, |id| id.0));
        format!("{new} {:?} {} {:e} {jump}", at.kind, at.system, at.position.x)
    };
    placed.iter().map(describe).collect()
}

#[test]
fn a_lost_hostile_track_marks_every_way_out() {
    let made = [
        "new UrgentPoi 1 3e6 0",
        "new TransitPoi 1 3e6 1",
        "new UrgentPoi 2 7e0 0",
        "new UrgentPoi 1 -6e6 0",
        "new UrgentPoi 1 5e9 0",
    ];
    assert_eq!(
        lose_track(Stance::Hostile, "at = [3e6, 1.004e9]", 6e6),
        [&made[..], &["old UrgentPoi 1 3e6 0"]].concat()
    );
    // Exactly along an axis, 5,000,000 km is not within the tolerance.
    assert_eq!(lose_track(Stance::Hostile, "at = [5e6, 1e9]", 6e6)[5], "new UrgentPoi 1 0e0 0");
}

#[test]
fn a_lost_track_needs_reach_and_a_survey_and_respects_the_ban_unless_hostile() {
    let neutral = |gate, lagrange_km| lose_track(Stance::Neutral, gate, lagrange_km);
    assert_eq!(neutral("at = [7.2e6, 1e9]", 7.2e6), [""; 0]);
    assert_eq!(neutral("at = [7199999, 1e9]", 7_199_999.0).len(), 4);
    assert_eq!(neutral("at = [3e6, 1e9], unexplored_by = 'Them'", 8e6), ["new Poi 1 3e6 0"]);
    assert_eq!(neutral("at = [3e6, 1e9], unknown_to = 'Them'", 8e6), [""; 0]);
}

#[test]
fn planets_within_20_au_get_one_point_each() {
    let world = &mut world(
        "body = [{ name = 'Near', orbit_au = 10, eccentricity = 0.99 }, { name = 'Edge', orbit_au = 16, eccentricity = 0.25 },
            { name = 'Twin', orbit_au = 1 }, { name = 'Sister', orbit_au = 1.01 }, { name = 'Rock', class = 'asteroid', orbit_au = 3 }]",
    );
    assert_eq!(world.mark_planets(US, SOL, || 3).unwrap(), []);
    assert_eq!(world.mark_planets(NPR, SOL, || 3).unwrap().len(), 3);
    assert_eq!(names(world), ["POI - Near", "POI - Twin"]);
    assert_eq!(world.mark_planets(NPR, SOL, || 3).unwrap().len(), 1);
}

#[test]
fn a_companions_planet_needs_a_near_star_or_lagrange_points_at_both_ends() {
    let marked = |au, points: &str| {
        let world = &mut world(&format!(
            "star = [{{ name = 'B', at = [2e9, 0], apoapsis_au = {au} }}]\nlagrange_point = [{points}]
            body = [{{ name = 'Inner', orbit_au = 1 }}, {{ name = 'Outer', orbit_au = 30 }}, {{ name = 'B1', star = 'B', orbit_au = 1 }}]"
        ));
        world.mark_planets(NPR, SOL, || 3).unwrap().len() == 2
    };
    let pair = |planet| format!("{{ at = [1, 1], planet = 'B1' }}, {{ at = [2, 2], planet = '{planet}' }}");
    assert_eq!(
        [marked(19.9, ""), marked(20.0, ""), marked(20.0, &pair("Inner")), marked(20.0, &pair("Outer"))],
        [true, false, true, false]
    );
}

#[test]
fn without_planets_the_inner_survey_locations_get_points_on_a_three() {
    let locations: Vec<_> = (1..=8).map(|index| format!("[{index}e8, 0]")).collect();
    let scenario = format!(
        "race = [{{ name = 'Them', npr = true }}]\nsystem = [{{ name = 'Sol', survey_locations = [{}] }}]",
        locations.join(",")
    );
    let (mut world, mut throws) = (run(&scenario).world, [3, 1, 3, 2, 1, 3, 3, 3].into_iter());
    place(&mut world, RaceId(1), Kind::Poi, 3e8, 0.0);
    assert_eq!(world.mark_planets(RaceId(1), SOL, || throws.next().unwrap()).unwrap().len(), 2);
    assert_eq!(names(&world), ["Point of Interest #1", "POI #1", "POI #6"]);
}

fn line_of_points(count: i64) -> World {
    let mut world = scouts("");
    (1..=count).for_each(|index| drop(place(&mut world, NPR, Kind::Poi, index as f64 * 1e8, 0.0)));
    world
}

#[test]
fn a_route_holds_19_stops() {
    let stops = [18, 19, 20].map(|count| line_of_points(count).patrol(NPR, SOL, &[ALPHA], &[]).unwrap()[0].len());
    assert_eq!(stops, [18, 19, 19]);
}

#[test]
fn two_scouts_share_stops_and_one_loses_its_queue() {
    let mut world = line_of_points(25);
    let routes = world.patrol(NPR, SOL, &[ALPHA, BETA], &[]).unwrap();
    assert_eq!(numbers(&routes[0]), (1..=19).collect::<Vec<_>>());
    assert_eq!(numbers(&routes[1]), (7..=25).rev().collect::<Vec<_>>());
    assert!(world.fleet(ALPHA).unwrap().redeployed);
    let events: Vec<_> = (0..20).flat_map(|_| world.step(Seconds(1_200)).unwrap()).collect();
    assert!(events.iter().any(|event| matches!(event.what, Happening::OrdersLost { orders: 5.., .. })));
    assert!(world.waypoints().is_empty());
}

#[test]
fn a_patrol_prefers_urgent_points_and_keeps_its_orders_when_there_are_none() {
    let mut world = line_of_points(3);
    let urgent = place(&mut world, NPR, Kind::UrgentPoi, -9e9, 0.0).id;
    assert_eq!(world.patrol(NPR, SOL, &[ALPHA], &[]).unwrap(), [[urgent]]);
    assert_eq!(numbers(&world.patrol(NPR, SOL, &[BETA], &[]).unwrap()[0]), [3, 2, 1]);
    let before = world.clone();
    assert_eq!(world.patrol(NPR, SOL, &[ALPHA], &[]).unwrap(), [[]]);
    assert_eq!(world, before);
}

#[test]
fn the_exclusion_and_the_cover_are_strict() {
    let stops = |km| line_of_points(1).patrol(NPR, SOL, &[ALPHA], &[Point::new(1e8, km)]).unwrap()[0].len();
    assert_eq!([99_999_999.0, 100_000_000.0].map(stops), [0, 1]);
    let stops = |km| {
        let mut world = line_of_points(1);
        place(&mut world, NPR, Kind::Poi, 1e8, km);
        world.route_to_waypoint(BETA, WaypointId(1), MoveAction(112)).unwrap();
        world.patrol(NPR, SOL, &[ALPHA], &[]).unwrap()[0].len()
    };
    assert_eq!([49_999_999.0, 50_000_000.0].map(stops), [0, 1]);
}

#[test]
fn scout_targets_go_by_urgency_then_value_then_id() {
    let mut run = run(
        "race = [{ name = 'Them', npr = true }]
        system = [{ name = 'A' }, { name = 'B' }, { name = 'C', value = 5 }, { name = 'D', value = -1 }]
        waypoint = [{ type = 1, system = 'B', at = [1, 1] }, { type = 1, at = [1, 1] }, { type = 1, system = 'C', at = [1, 1] }, { type = 2, system = 'D', at = [1, 1] }]",
    );
    run.advance(Seconds(0)).unwrap();
    assert_eq!(
        run.world.scout_targets(RaceId(1)).unwrap().iter().map(|(system, _)| system.0).collect::<Vec<_>>(),
        [4, 3, 1, 2]
    );
    let mut world = scouts(
        "waypoint = [{ race = 'Them', type = 1, at = [1, 1] }, { race = 'Them', type = 1, at = [9e9, 1] }, { race = 'Them', type = 2, system = 'Far', at = [1, 1] }]",
    );
    assert_eq!(world.send_scouts(NPR, &[ALPHA, BETA]).unwrap(), [(ALPHA, FAR), (BETA, SOL)]);
    assert_eq!([ALPHA, BETA].map(|id| world.fleet(id).unwrap().orders.len()), [2, 1]);
}

#[test]
fn transit_points_name_the_jump_points_to_cover_and_one_without_any_is_an_error() {
    let mut world = world("contact = [{ race = 'Them', type = 'transit', jump_point = 'In', stance = 'hostile' }]");
    let covered = [None, Some(FAR), Some(SOL)].map(|system| world.jump_points_to_cover(NPR, system).unwrap());
    assert_eq!(covered, [vec![JumpPointId(2)], vec![JumpPointId(2)], vec![]]);
    place(&mut world, NPR, Kind::TransitPoi, 1.0, 1.0);
    assert_fails(world.jump_points_to_cover(NPR, None), &["Transit POI #1 has no jump point"]);
}

/// Each waypoint's name and its offset from Alpha, in whole millions of km.
fn offsets(world: &World) -> Vec<(String, f64, f64)> {
    world
        .waypoints()
        .iter()
        .map(|at| (at.display_name(), (at.position.x / 1e6 - 1.0).round(), (at.position.y / 1e6).round()))
        .collect()
}

#[test]
fn avoidance_turns_in_steps_of_ten_degrees_until_the_path_is_clear() {
    let avoid = |x: f64, y| {
        let mut world = scouts("");
        let waypoint = world.avoid(ALPHA, Point::new(2e8, 0.0), &[Point::new(1e6 + x, y)]).unwrap();
        assert_eq!(world.fleet(ALPHA).unwrap().orders.len(), waypoint.iter().len());
        offsets(&world)
    };
    let point = |x, y| [("Alpha Manoeuvre Point".to_owned(), x, y)];
    assert_eq!(avoid(5e7, 500_000.0), []);
    assert_eq!(avoid(5e7, 499_999.0), point(98.0, 17.0));
    // From 2,000,000 km, a turn of 10 degrees passes at 347,000 km and one of 20 degrees at 684,000 km.
    assert_eq!(avoid(2e6, 0.0), point(94.0, 34.0));
    assert_eq!(avoid(1e5, 0.0), []);
}

#[test]
fn a_retreat_runs_ten_times_the_enemys_distance_or_on_a_random_bearing() {
    let retreat = |fleets: &[FleetId], enemy, stos: &[Point]| {
        let mut world = scouts("");
        world.retreat(fleets, &[Point::new(-9e10, 0.0), enemy], stos, || 90).unwrap();
        offsets(&world)
    };
    let enemy = Point::new(1e6, 3e6);
    assert_eq!(retreat(&[ALPHA], enemy, &[]), [("Alpha Escape Point".into(), 0.0, -30.0)]);
    assert_eq!(retreat(&[ALPHA], Point::new(1e6, 0.0), &[]), [("Alpha Escape Point".into(), 10.0, 0.0)]);
    assert_eq!(retreat(&[ALPHA, BETA], enemy, &[]).len(), 2);
    assert_eq!(
        retreat(&[ALPHA, BETA], enemy, &[Point::new(1e6, -2e7)]),
        [("Alpha Manoeuvre Point".into(), 17.0, -98.0)]
    );
}
