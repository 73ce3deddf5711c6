//! The indexed, parallel waypoint code beside the plain list.

use orefield::logistics::waypoints::*;
use orefield::logistics::*;
use proptest::prelude::*;

use crate::model::waypoints::{List, travel_km};
use crate::model::worlds::{self, Dice, on_threads};
use crate::properties::seeded;

/// On a lattice, so that points often tie, coincide or lie exactly on a tolerance.
fn spot(dice: &mut Dice) -> Point {
    let mut axis = || (dice.below(9) - 4) as f64 * 2_500_000.0 + dice.below(4) as f64 * 0.5;
    Point::new(axis(), axis())
}

fn kind(dice: &mut Dice) -> Kind {
    Kind::ALL[[0, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 10, 10][dice.below(14) as usize]]
}

fn request(dice: &mut Dice, time: Seconds, systems: i64) -> Request {
    let (race, kind): (RaceId, _) = (dice.id(2), kind(dice));
    Request {
        time,
        npr: race == RaceId(2),
        body: (dice.below(8) == 0).then(|| (dice.id(3), spot(dice))),
        name: if dice.below(5) == 0 { format!("Name {}", dice.below(99)) } else { String::new() },
        fleet: (dice.below(12) == 0).then(|| FleetId(dice.below(6) - 1)),
        ..Request::at(race, dice.id(systems), kind, spot(dice))
    }
}

fn system(dice: &mut Dice) -> System {
    let lagrange_points = (0..dice.below(5)).map(|_| LagrangePoint { position: spot(dice), planet: None }).collect();
    System { lagrange_points, ..System::default() }
}

fn ids(waypoints: impl IntoIterator<Item = Waypoint>) -> Vec<WaypointId> {
    waypoints.into_iter().map(|waypoint| waypoint.id).collect()
}

fn same_history(seed: u64, systems: i64) {
    let (dice, mut ours, mut list, mut now) = (&mut Dice::new(seed), Waypoints::default(), List::default(), Seconds(0));
    for _ in 0..60 {
        now = now + Seconds(dice.below(3) * 1_296_000);
        let id: WaypointId = dice.id(list.last_id + 1);
        let index = list.all.iter().position(|at| at.id == id);
        match dice.below(10) {
            0 | 1 => {
                let batch: Vec<_> = (0..dice.below(300)).map(|_| request(dice, now, systems)).collect();
                let expected: Vec<_> = batch.iter().map(|request| list.get_or_create(request)).collect();
                assert_eq!(ours.get_or_create_all(&batch).unwrap(), expected);
            }
            2 => {
                let request = request(dice, now, systems);
                assert_eq!(ours.get_or_create(&request).unwrap(), list.get_or_create(&request));
            }
            3 => assert_eq!(ours.remove(id), index.map(|index| list.all.remove(index))),
            4 => {
                let (body, to) = ((dice.below(2) == 0).then(|| dice.id(3)), spot(dice));
                assert_eq!(ours.relocate(id, body, to).is_ok(), index.is_some());
                index.into_iter().for_each(|index| (list.all[index].body, list.all[index].position) = (body, to));
            }
            5 => {
                ours.mark(id);
                index.into_iter().for_each(|index| list.all[index].kind = Kind::Marked);
            }
            6 => assert_eq!(ids(ours.purge()), ids(list.all.extract_if(.., |at| at.kind == Kind::Marked))),
            7 => {
                let limit = |kind| {
                    [(1, 7_776_000), (8, 7_776_000), (2, 31_536_000), (3, 63_072_000)]
                        .into_iter()
                        .find(|row| row.0 == kind)
                };
                let old = |at: &mut Waypoint| {
                    at.id.0 % 5 != 0 && limit(at.kind as i64).is_some_and(|row| (now - at.created).0 > row.1)
                };
                assert_eq!(ids(ours.expire(now, |id| id.0 % 5 == 0)), ids(list.all.extract_if(.., old)));
            }
            8 => {
                let places = [None, Some(spot(dice)), Some(spot(dice)), None];
                ours.follow_bodies(|body| places[body.0 as usize]);
                list.all.iter_mut().for_each(|at| {
                    at.position = at.body.and_then(|body| places[body.0 as usize]).unwrap_or(at.position)
                });
            }
            _ => {
                let system: SystemId = dice.id(systems);
                assert_eq!(
                    ids(ours.remove_where(|at| at.system == system)),
                    ids(list.all.extract_if(.., |at| at.system == system))
                );
                ours = Waypoints::restore(ours.iter().cloned().collect(), ours.last_id()).unwrap();
            }
        }
        assert!(ours.iter().eq(&list.all) && ours.len() == list.all.len());
        for _ in 0..20 {
            let fleet = (dice.below(4) == 0).then(|| dice.id(4));
            let search =
                Search { race: dice.id(2), system: dice.id(systems), kind: kind(dice), fleet, origin: spot(dice) };
            let (system, reserved) = (system(dice), |id: WaypointId| id.0 % 3 == 0);
            assert_eq!(
                ours.nearest(&search, &system, reserved).map(|at| at.id),
                list.nearest(&search, &system, reserved)
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_operation_equals_the_plain_list(seed: u64, systems in 1..12_i64, threads in 1..5_usize) {
        on_threads(threads, || same_history(seed, systems));
    }

    #[test]
    fn searches_and_patrols_in_a_world_equal_the_plain_rules(seed: u64) {
        let (dice, race, sol) = (&mut Dice::new(seed), RaceId(1), SystemId(1));
        let far = |dice: &mut Dice| Point::ORIGIN.toward(spot(dice), 20.0);
        let mut chart = worlds::chart(1);
        let lagrange_points = (0..dice.below(4)).map(|_| LagrangePoint { position: far(dice), planet: None }).collect();
        let system = System { lagrange_points, ..System::default() };
        chart.systems.insert(sol, system.clone());
        let mut world = World::new(chart, Clock::default()).unwrap();
        let urgent = dice.below(2) * 9;
        let requests = (0..60).map(|index| Request::at(race, sol, if index < urgent { Kind::UrgentPoi } else { Kind::Poi }, far(dice)));
        world.get_or_create(requests.collect()).unwrap();
        let list = List { all: world.waypoints().iter().cloned().collect(), last_id: 0 };
        let start = far(dice);
        world.put_fleet(FleetId(1), Fleet { race, system: sol, position: start, ..Fleet::default() }).unwrap();
        let (moved_to, messaged): (WaypointId, WaypointId) = (dice.id(40), dice.id(40));
        world.route_to_waypoint(FleetId(1), moved_to, MoveAction::MOVE_TO_LOCATION).unwrap();
        world.route_to_waypoint(FleetId(1), messaged, MoveAction(112)).unwrap();

        let searches: Vec<_> = (0..600).map(|_| Search { race, system: sol, kind: Kind::Poi, fleet: None, origin: far(dice) }).collect();
        let expected: Vec<_> = searches.iter().map(|search| list.nearest(search, &system, |id| id == moved_to)).collect();
        prop_assert_eq!(world.nearest_waypoints(&searches).unwrap(), expected);

        let hostile = far(dice);
        let safe = list.all.iter().filter(|at| at.position.distance(hostile) >= 1e8);
        let (assigned, mut open): (Vec<_>, Vec<_>) = safe.partition(|at| [moved_to, messaged].contains(&at.id));
        open.retain(|at| assigned.iter().all(|other| travel_km(&system, at.position, other.position) >= 5e7));
        let kind = if open.iter().any(|at| at.kind == Kind::UrgentPoi) { Kind::UrgentPoi } else { Kind::Poi };
        let (open, mut stops, mut origin) = (List { all: open.into_iter().cloned().collect(), last_id: 0 }, Vec::new(), start);
        while stops.len() < 19 && let Some(id) = open.nearest(&Search { race, system: sol, kind, fleet: None, origin }, &system, |id| stops.contains(&id)) {
            origin = world.waypoints().get(id).unwrap().position;
            stops.push(id);
        }
        prop_assert_eq!(world.patrol(race, sol, &[FleetId(1)], &[hostile]).unwrap(), [stops]);
    }
}

#[test]
fn crowds_at_every_scale_equal_the_plain_list() {
    let (dice, mut ours, mut list) = (&mut Dice::new(9), Waypoints::default(), List::default());
    // Each round reaches further out, and puts a crowd on one body.
    for km in [30.0, 1e4, 1e9, 1e15] {
        let body = Some((BodyId(1), dice.point(km)));
        let at = |index, point| Request {
            body: body.filter(|_| index < 50),
            ..Request::at(RaceId(1), SystemId(1), Kind::Poi, point)
        };
        let batch: Vec<_> = (0..600).map(|index| at(index, dice.point(km))).collect();
        let expected: Vec<_> = batch.iter().chain(&batch).map(|request| list.get_or_create(request)).collect();
        assert_eq!(ours.get_or_create_all(&[&batch[..], &batch].concat()).unwrap(), expected);
        let doomed = |at: &Waypoint| at.position.x > km / 3.0;
        assert_eq!(ids(ours.remove_where(doomed)), ids(list.all.extract_if(.., |at| doomed(at))));
        for request in &batch[..200] {
            let search = Search {
                race: request.race,
                system: request.system,
                kind: Kind::Poi,
                fleet: None,
                origin: dice.point(km),
            };
            let (system, reserved) = (system(dice), |id: WaypointId| id.0 % 2 == 0);
            assert_eq!(
                ours.nearest(&search, &system, reserved).map(|at| at.id),
                list.nearest(&search, &system, reserved)
            );
        }
    }
}
