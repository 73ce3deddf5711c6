//! Fleets and salvos on their way to waypoints, and the searches that send them.

use orefield::logistics::waypoints::*;
use orefield::logistics::*;
use orefield::render::logistics::log::message;

use crate::assert_fails;
use crate::waypoints::{ALPHA, BETA, FAR, NPR, SOL, US, names, place, world};

const GO: MoveAction = MoveAction::MOVE_TO_LOCATION;
const MINUTE: Seconds = Seconds(60);

/// Two fleets of 100 km/s, a million km out.
fn fleets(more: &str) -> World {
    world(&format!(
        "fleet = [{{ name = 'Alpha', at = [1e6, 0], speed = 100 }}, {{ name = 'Beta', at = [1e6, 0], speed = 100 }}]\n{more}"
    ))
}

fn log(world: &mut World, increment: Seconds) -> Vec<String> {
    let (start, events) = (world.clock().now, world.step(increment).unwrap());
    events.iter().map(|event| format!("{} {}", (event.time - start).0, message(world, &event.what))).collect()
}

fn destinations(world: &World, fleet: FleetId) -> Vec<Destination> {
    world.fleet(fleet).unwrap().orders.iter().map(|order| order.destination).collect()
}

fn edit(world: &mut World, id: FleetId, edit: impl FnOnce(&mut Fleet)) {
    let mut fleet = world.fleet(id).unwrap().clone();
    edit(&mut fleet);
    world.put_fleet(id, fleet).unwrap();
}

#[test]
fn arrival_consumes_four_types_whatever_the_action() {
    let kinds =
        [Kind::Normal, Kind::Poi, Kind::UrgentPoi, Kind::TransitPoi, Kind::Training, Kind::Rendezvous, Kind::Temporary];
    let world = &mut fleets("");
    for kind in kinds {
        let id = place(world, US, kind, 1e6, 500.0).id;
        world.route_to_waypoint(ALPHA, id, MoveAction(69)).unwrap();
    }
    world.step(Seconds(5)).unwrap();
    assert_eq!(names(world), ["Waypoint #1", "Transit POI #4", "Rendezvous Waypoint #6"]);
    assert_fails(world.route_to_waypoint(ALPHA, WaypointId(1), MoveAction(3)), &["action 3 is not offered"]);
}

#[test]
fn a_marked_waypoint_serves_until_the_purge_and_then_clears_the_queue() {
    let world = &mut fleets("waypoint = [{ type = 'poi', at = [1e6, 500] }, { name = 'Next', at = [2e6, 0] }]");
    edit(world, BETA, |fleet| fleet.speed = 1.0);
    for (fleet, waypoint) in [(ALPHA, 1), (BETA, 1), (BETA, 2)] {
        world.route_to_waypoint(fleet, WaypointId(waypoint), GO).unwrap();
    }
    assert_eq!(log(world, MINUTE), ["5 Alpha reached Point of Interest #1", "60 Waypoint #1 was used up"]);
    assert_eq!(world.fleet(BETA).unwrap().position.y.round(), 60.0);
    assert_eq!(log(world, MINUTE), ["5 Destination of Beta cannot be found. Please issue new orders"]);
    assert_eq!(destinations(world, BETA), []);
}

#[test]
fn a_live_waypoint_at_the_origin_cannot_be_found() {
    let world = &mut fleets("waypoint = [{ at = [0, 0] }]");
    world.route_to_waypoint(ALPHA, WaypointId(1), GO).unwrap();
    assert!(log(world, MINUTE)[0].contains("Destination of Alpha cannot be found"));
}

#[test]
fn arrival_copies_the_body_and_move_to_location_clears_the_colony() {
    let world = &mut fleets("body = [{ name = 'Moon', at = [1e6, 100] }]\nwaypoint = [{ body = 'Moon' }]");
    let assigned = [MoveAction(69), GO].map(|action| {
        edit(world, ALPHA, |fleet| fleet.assigned_colony = Some(ColonyId(1)));
        world.route_to_waypoint(ALPHA, WaypointId(1), action).unwrap();
        assert_eq!(log(world, MINUTE), ["5 Alpha reached Waypoint #1  (Moon)"]);
        world.fleet(ALPHA).unwrap().assigned_colony
    });
    assert_eq!((assigned, world.fleet(ALPHA).unwrap().orbit_body), ([Some(ColonyId(1)), None], Some(BodyId(1))));
}

#[test]
fn a_fleet_has_one_waypoint_unless_it_is_handed_another_fleets() {
    let world = &mut fleets("");
    let earlier = world.set_fleet_waypoint(BETA, FAR, Spot::At(Point::new(1.0, 1.0))).unwrap();
    let alphas = world.create_fleet_waypoint(ALPHA).unwrap();
    assert_eq!(world.create_fleet_waypoint(BETA).unwrap(), Placed { created: false, ..alphas });
    assert_eq!(names(world), ["Beta", "Alpha Waypoint"]);
    assert_eq!(world.search_from(BETA, &[Kind::Fleet]).unwrap().unwrap().waypoint, earlier.id);
    edit(world, BETA, |fleet| fleet.position.x = 5.0);
    assert_eq!(world.create_fleet_waypoint(BETA).unwrap().replaced, Some(earlier.id));
    assert_eq!(names(world), ["Alpha Waypoint", "Beta Waypoint"]);
}

#[test]
fn only_its_own_fleet_consumes_a_fleet_waypoint() {
    let world = &mut fleets("waypoint = [{ at = [1e6, 500] }]");
    assert!(!world.follow_standing_order(ALPHA, StandingOrder::FleetWaypoint).unwrap());
    world.route_to_waypoint(ALPHA, WaypointId(1), MoveAction::CREATE_FLEET_WAYPOINT).unwrap();
    assert_eq!(log(world, MINUTE), ["5 Alpha reached Waypoint #1", "5 Us placed Alpha Waypoint"]);
    world.route_to_waypoint(BETA, WaypointId(2), GO).unwrap();
    assert_eq!(log(world, MINUTE), ["5 Beta reached Alpha Waypoint"]);
    assert!(world.follow_standing_order(ALPHA, StandingOrder::FleetWaypoint).unwrap());
    assert_eq!(log(world, MINUTE), ["5 Alpha reached Alpha Waypoint", "60 Alpha Waypoint was used up"]);
}

#[test]
fn only_move_to_location_reserves_and_only_points_of_interest() {
    for (kind, action, expected) in
        [(Kind::Poi, GO, 2), (Kind::TransitPoi, GO, 2), (Kind::Poi, MoveAction(112), 1), (Kind::Rendezvous, GO, 1)]
    {
        let world = &mut fleets("");
        [2e6, 3e6].into_iter().for_each(|x| drop(place(world, US, kind, x, 0.0)));
        world.route_to_waypoint(ALPHA, WaypointId(1), action).unwrap();
        for fleet in [ALPHA, BETA] {
            assert_eq!(world.search_from(fleet, &[kind]).unwrap().unwrap().waypoint, WaypointId(expected));
        }
    }
}

#[test]
fn a_lagrange_jump_makes_a_far_point_the_nearest_and_the_fleet_takes_it() {
    let world = &mut fleets(
        "lagrange_point = [{ at = [1e6, 1000] }, { at = [-5e9, 0] }]
        waypoint = [{ type = 'poi', at = [1e6, -4000] }, { type = 'poi', at = [-5e9, 2000] }]",
    );
    world.follow_standing_order(ALPHA, StandingOrder::PointOfInterest).unwrap();
    assert_eq!(log(world, MINUTE)[..2], ["10 Alpha made a Lagrange jump", "30 Alpha reached Point of Interest #2"]);
}

#[test]
fn the_search_goes_urgent_then_plain_then_abroad_from_the_arrival_point() {
    let world = &mut fleets(
        "waypoint = [{ type = 'poi', at = [2e6, 0] }, { type = 'urgent_poi', at = [9e9, 0] },
            { type = 'poi', system = 'Far', at = [1e6, 0] }, { type = 'poi', system = 'Far', at = [0, 8e8] }]",
    );
    let found = [(); 4].map(|()| {
        let found = world.search_from(BETA, &[Kind::UrgentPoi, Kind::Poi]).unwrap().unwrap();
        world.route_to_waypoint(ALPHA, found.waypoint, GO).unwrap();
        (found.waypoint.0, found.route.len())
    });
    assert_eq!(found, [(2, 0), (1, 0), (4, 1), (3, 1)]);
    assert!(!world.follow_standing_order(BETA, StandingOrder::PointOfInterest).unwrap());
    assert_eq!(world.waypoint_destinations(ALPHA).unwrap().iter().map(|at| at.id.0).collect::<Vec<_>>(), [3, 4]);
    edit(world, ALPHA, |fleet| fleet.speed = 1e9);
    assert!(log(world, MINUTE).contains(&"20 Alpha jumped to Far".to_owned()));
    assert_eq!((world.fleet(ALPHA).unwrap().system, world.waypoints().len()), (FAR, 0));
}

#[test]
fn a_route_takes_the_shorter_way_by_explored_jump_points() {
    let route = |middle: &str| {
        let scenario = format!(
            "system = [{{ name = 'A' }}, {{ name = 'B' }}, {{ name = 'C' }}]
            race = [{{ name = 'Us' }}]
            jump_point = [
                {{ name = 'AC', at = [900, 0], link = 'CA' }}, {{ name = 'CA', system = 'C', at = [1, 0] }},
                {{ name = 'AB', at = [10, 0], link = 'BA' }}, {{ name = 'BA', system = 'B', at = [1, 0] }},
                {{ name = 'BC', system = 'B', at = [20, 0], link = 'CB', {middle} }}, {{ name = 'CB', system = 'C', at = [2, 0] }},
            ]"
        );
        let chart = crate::run(&scenario).world.chart().clone();
        chart.explore(US, SOL, Point::ORIGIN, |system, at| (system == SystemId(3)).then_some(at.x)).unwrap()
    };
    assert_eq!(route(""), (2.0, vec![JumpPointId(3), JumpPointId(5)]));
    assert_eq!(route("unexplored_by = 'Us'"), (1.0, vec![JumpPointId(1)]));
}

#[test]
fn fleets_on_one_spot_share_a_return_point_unless_a_body_is_there() {
    let depot = "colony = [{ name = 'Depot', refuels = true }]\nbody = [{ name = 'Depot', at = [2e6, 0] }";
    assert!(!fleets("").follow_standing_order(ALPHA, StandingOrder::TransferFuelAndReturn).unwrap());
    for (more, back, made) in [
        ("]", Destination::Waypoint(WaypointId(1)), &["Alpha Return Point"][..]),
        (", { name = 'Here', at = [1e6, 0] }]", Destination::Body(BodyId(2)), &[]),
    ] {
        let world = &mut fleets(&format!("{depot}{more}"));
        for fleet in [ALPHA, BETA] {
            assert!(world.follow_standing_order(fleet, StandingOrder::TransferFuelAndReturn).unwrap());
            assert_eq!(destinations(world, fleet), [Destination::Colony(ColonyId(1)), back]);
        }
        assert_eq!(names(world), made);
    }
}

#[test]
fn the_nearest_depot_is_measured_by_the_way_that_the_fleet_would_take() {
    for (uses_lagrange, depot) in [(false, 1), (true, 2)] {
        let mut run = crate::run(&format!(
            "body = [{{ name = 'Near', at = [1e8, 1e6] }}, {{ name = 'Far', at = [1e9, 1e6] }}]
            colony = [{{ name = 'Near', refuels = true }}, {{ name = 'Far', refuels = true }}]
            lagrange_point = [{{ at = [1e6, 1e6] }}, {{ at = [1.001e9, 1e6] }}]
            fleet = [{{ name = 'F', at = [2e6, 1e6], speed = 1, uses_lagrange = {uses_lagrange} }}]"
        ));
        run.world.follow_standing_order(ALPHA, StandingOrder::TransferFuelAndReturn).unwrap();
        assert!(destinations(&run.world, ALPHA).contains(&Destination::Colony(ColonyId(depot))));
    }
}

#[test]
fn relocation_needs_the_spacemaster_for_ships_and_keeps_the_orders() {
    let world = &mut fleets(
        "body = [{ name = 'Base', system = 'Far', at = [8, 8] }]
        waypoint = [{ type = 'rendezvous', name = 'Zulu', body = 'Base' }, { type = 'rendezvous', name = 'Echo', at = [5, 5] }]",
    );
    assert_eq!(world.rendezvous_points(US).iter().map(|at| at.id.0).collect::<Vec<_>>(), [2, 1]);
    world.route_to_waypoint(ALPHA, WaypointId(2), GO).unwrap();
    assert_fails(world.relocate_fleet(ALPHA, WaypointId(1), false), &["SM Mode required"]);
    world.relocate_fleet(ALPHA, WaypointId(1), true).unwrap();
    let fleet = world.fleet(ALPHA).unwrap();
    assert_eq!((fleet.system, fleet.position.x, fleet.orbit_body, fleet.orders.len()), (FAR, 8.0, Some(BodyId(1)), 1));
    edit(world, BETA, |fleet| fleet.ships = 0);
    world.relocate_fleet(BETA, WaypointId(1), false).unwrap();
}

#[test]
fn the_encounter_guard_wants_an_enemy_exactly_on_the_waypoint() {
    let guard = |x| {
        let world = &mut fleets("");
        edit(world, BETA, |fleet| fleet.race = NPR);
        let id = place(world, NPR, Kind::Normal, x, 0.0).id;
        world.route_to_waypoint(BETA, id, GO).unwrap();
        world.encounter_position(BETA).unwrap()
    };
    assert_eq!([1e6, 1e6 + 0.001].map(guard), [Some(Point::new(1e6, 0.0)), None]);
}

fn fire(world: &mut World, waypoint: i64) -> Option<SalvoId> {
    let mut control = FireControl { missile: true, target: None };
    control.assign(WaypointId(waypoint)).unwrap();
    world.launch_salvo(ALPHA, &control, 100.0).unwrap()
}

#[test]
fn only_a_missile_fire_control_takes_a_waypoint_and_its_range_is_not_measured() {
    let world = &mut fleets("waypoint = [{ name = 'Zulu', at = [9e9, 0] }, { name = 'Echo', at = [5, 5] }]");
    assert_fails(FireControl::default().assign(WaypointId(1)), &["only be assigned to missile fire controls"]);
    assert_eq!(world.missile_targets(ALPHA).unwrap().iter().map(|at| at.id.0).collect::<Vec<_>>(), [2, 1]);
    let lock = world.lock(&FireControl { missile: true, target: Some(WaypointId(1)) }, 70.0);
    assert_eq!(lock, Some(Lock { label: "Zulu".into(), speed: 0.0, range_km: 70.0 }));
    let gone = WaypointAction::LaunchSalvo { fleet: ALPHA, waypoint: Which::Id(WaypointId(9)), speed: 1.0 };
    let events = world.apply(&Action::Waypoints(gone)).unwrap();
    assert_eq!(message(world, &events[1].what), "Alpha cannot locate its designated waypoint target");
    assert!(world.salvos().is_empty());
}

#[test]
fn a_salvo_consumes_only_a_temporary_waypoint() {
    let world = &mut fleets(
        "waypoint = [{ type = 'poi', at = [1e6, 6000] }, { type = 'temporary', at = [1e6, 500] }, { type = 'temporary', at = [1e6, 6001] }]",
    );
    (1..=3).for_each(|waypoint| assert!(fire(world, waypoint).is_some()));
    world.step(MINUTE).unwrap();
    assert_eq!(names(world), ["Point of Interest #1", "Temporary #3"]);
}

#[test]
fn a_salvo_remembers_a_waypoint_that_is_moved_or_deleted_until_its_stage_stands_still() {
    let world = &mut fleets("waypoint = [{ at = [2e6, 0] }]");
    let [flying, buoy] = [(); 2].map(|()| fire(world, 1).unwrap());
    world.release_second_stage(buoy, 0.0).unwrap();
    world.move_waypoint(WaypointId(1), Spot::At(Point::new(1e6, 1e6))).unwrap();
    world.delete_waypoint(WaypointId(1)).unwrap();
    world.step(MINUTE).unwrap();
    let (flying, buoy) = (&world.salvos()[&flying], &world.salvos()[&buoy]);
    assert_eq!((flying.target, flying.position.x, flying.position.y.round()), (None, 1e6, 6_000.0));
    assert_eq!((buoy.remembered, buoy.position.y), (None, 0.0));
}
