//! Get-or-create, names, the player's buttons, expiry and the map.

use std::path::Path;

use orefield::logistics::waypoints::*;
use orefield::logistics::*;
use orefield::render::logistics::labels::waypoint_labels;

use crate::command::orefield;
use crate::{assert_fails, run};

pub const US: RaceId = RaceId(1);
pub const NPR: RaceId = RaceId(2);
pub const SOL: SystemId = SystemId(1);
pub const FAR: SystemId = SystemId(2);
pub const ALPHA: FleetId = FleetId(1);
pub const BETA: FleetId = FleetId(2);

/// Two races and two linked systems, and whatever `more` adds, with its events of time 0 done.
pub fn world(more: &str) -> World {
    let mut run = run(&format!(
        r#"
        system = [{{ name = "Sol" }}, {{ name = "Far" }}]
        jump_point = [{{ name = "Out", at = [9e8, 0], link = "In" }}, {{ name = "In", system = "Far", at = [0, 7e8] }}]
        {more}
        [[race]]
        name = "Us"
        [[race]]
        name = "Them"
        npr = true
        hostile_to = "Us""#
    ));
    run.advance(Seconds(0)).unwrap();
    run.world
}

pub fn place(world: &mut World, race: RaceId, kind: Kind, x: f64, y: f64) -> Placed {
    world.create_waypoint(race, SOL, kind, Spot::At(Point::new(x, y)), "").unwrap()
}

pub fn names(world: &World) -> Vec<String> {
    world.waypoints().iter().map(Waypoint::display_name).collect()
}

#[test]
fn numbers_go_on_from_the_highest_that_is_left() {
    let (world, mut x) = (&mut world(""), 0.0);
    let mut add = |world: &mut World, kind| {
        x += 10.0;
        place(world, US, kind, x, 0.0)
    };
    let first = [(); 4].map(|()| add(world, Kind::Normal));
    world.delete_waypoint(first[2].id).unwrap();
    let fifth = add(world, Kind::Normal);
    world.delete_waypoint(fifth.id).unwrap();
    let again = add(world, Kind::Poi);
    assert_eq!((fifth.number, again.id, again.display_name()), (5, WaypointId(6), "Point of Interest #5".into()));
    assert_eq!(add(world, Kind::Normal).display_name(), "Waypoint #6");
    assert_eq!(place(world, NPR, Kind::Normal, 0.0, 0.0).number, 1);
    world.delete_listed_waypoints(US, SOL).unwrap();
    assert_eq!(add(world, Kind::Normal).number, 1);
}

#[test]
fn each_type_has_its_prefix_and_its_label() {
    let mut list = Waypoints::default();
    let kinds = Kind::ALL.into_iter().filter(|&kind| kind != Kind::DeepSpace);
    let requests: Vec<_> = kinds.map(|kind| Request::at(US, SOL, kind, Point::new(kind as i64 as f64, 0.0))).collect();
    let placed = list.get_or_create_all(&requests).unwrap();
    let described = placed.iter().map(|at| format!("{}/{}", at.display_name(), at.kind.label()));
    assert_eq!(
        described.collect::<Vec<_>>(),
        [
            "Waypoint #1/Normal",
            "Point of Interest #2/Point of Interest",
            "Urgent POI #3/Urgent POI",
            "Transit POI #4/Transit POI",
            "Waypoint #5/MarkedForDeletion",
            "Training Waypoint #6/Fleet Training",
            "Rendezvous Waypoint #7/Rendezvous",
            "Waypoint #8/Normal",
            "Temporary #9/Temporary",
            "Waypoint #10/Fleet Waypoint",
        ]
    );
}

#[test]
fn both_tolerances_are_open_squares() {
    let reuses = |race, kind, dx: f64, dy: f64| {
        let world = &mut world("");
        place(world, race, kind, 1e8, 0.0);
        !place(world, race, kind, 1e8 + dx, dy).created
    };
    for (race, kind, km) in
        [(US, Kind::Poi, 1.0), (NPR, Kind::TransitPoi, 1.0), (NPR, Kind::Poi, 5e6), (NPR, Kind::UrgentPoi, 5e6)]
    {
        let near = km - 0.001;
        assert!(reuses(race, kind, near, -near) && reuses(race, kind, -near, near), "{kind:?}");
        assert!(
            [(km, 0.0), (-km, 0.0), (0.0, km), (0.0, -km)].iter().all(|&(dx, dy)| !reuses(race, kind, dx, dy)),
            "{kind:?}"
        );
    }
}

#[test]
fn a_match_on_the_spot_comes_before_an_older_one_in_the_area() {
    let world = &mut world("");
    place(world, NPR, Kind::Poi, 1e8, 0.0);
    let second = place(world, NPR, Kind::Poi, 2e8, 0.0).id;
    world.move_waypoint(second, Spot::At(Point::new(1e8 + 50.0, 0.0))).unwrap();
    assert_eq!([50.0, 48.0].map(|dx| place(world, NPR, Kind::Poi, 1e8 + dx, 0.0).id.0), [2, 1]);
}

#[test]
fn a_reused_waypoint_changes_only_its_creation_time() {
    let world = &mut world("");
    let id = world.create_waypoint(US, SOL, Kind::Named, Spot::At(Point::new(5.0, 5.0)), "First").unwrap().id;
    let before = world.waypoints().get(id).unwrap().clone();
    world.step(Seconds(60)).unwrap();
    world.create_waypoint(US, SOL, Kind::Normal, Spot::At(Point::new(5.5, 5.0)), "Second").unwrap();
    assert_eq!(world.waypoints().iter().collect::<Vec<_>>(), [&Waypoint { created: Seconds(60), ..before }]);
}

#[test]
fn a_body_gives_a_new_waypoint_its_position_but_the_request_is_what_matches() {
    let (mut list, body) = (Waypoints::default(), Some((BodyId(1), Point::new(9.0, 9.0))));
    let request = Request { body, ..Request::at(US, SOL, Kind::Normal, Point::new(1.0, 1.0)) };
    assert!(list.get_or_create_all(&[request.clone(), request]).unwrap().iter().all(|placed| placed.created));
    assert!(list.iter().all(|waypoint| waypoint.position == Point::new(9.0, 9.0)));
}

#[test]
fn only_an_unnamed_waypoint_shows_its_body_as_its_race_knows_it() {
    let mut chart = world("body = [{ name = 'Sol III', at = [1, 1] }]").chart().clone();
    chart.races.get_mut(&US).unwrap().knowledge.body_names.insert(BodyId(1), "Earth".into());
    let mut world = World::new(chart, Clock::default()).unwrap();
    for (race, kind, name) in [(US, Kind::Normal, ""), (NPR, Kind::Normal, ""), (US, Kind::Rendezvous, "Home")] {
        world.create_waypoint(race, SOL, kind, Spot::Body(BodyId(1)), name).unwrap();
    }
    let full: Vec<_> = world.waypoints().iter().map(|waypoint| waypoint.full_name(world.chart())).collect();
    assert_eq!(full, ["Waypoint #1  (Earth)", "Waypoint #1  (Sol III)", "Home"]);
    let rows = world.waypoint_list(US, SOL).into_iter().map(|row| format!("{} {} {}", row.number, row.kind, row.name));
    assert_eq!(rows.collect::<Vec<_>>(), ["1 Normal Earth", "2 Rendezvous Home"]);
}

#[test]
fn a_click_within_five_pixels_snaps_by_class_and_then_by_size() {
    let world = world(
        "body = [{ name = 'Rock', class = 'asteroid', radius_km = 9000, at = [1000, 0] }, { name = 'Small', radius_km = 10, at = [1000, 0] },
                 { name = 'Large', radius_km = 20, at = [1000.5, 0] }]",
    );
    let click = |x, y| world.snap(US, Spot::Click { system: SOL, at: Point::new(x, y), km_a_pixel: 10.0 }).unwrap();
    assert_eq!(click(1_050.0, -50.0), (Some(BodyId(3)), Point::new(1_000.5, 0.0)));
    assert_eq!(click(1_050.1, 0.0), (None, Point::new(1_050.1, 0.0)));
}

#[test]
fn a_move_changes_only_the_body_and_the_position_even_to_another_systems_body() {
    let world = &mut world("body = [{ name = 'Abroad', system = 'Far', at = [7, 7] }]");
    let id = place(world, US, Kind::Poi, 1.0, 1.0).id;
    let before = world.waypoints().get(id).unwrap().clone();
    world.step(Seconds(60)).unwrap();
    world.move_waypoint(id, Spot::Body(BodyId(1))).unwrap();
    assert_eq!(
        world.waypoints().get(id),
        Some(&Waypoint { body: Some(BodyId(1)), position: Point::new(7.0, 7.0), ..before })
    );
}

#[test]
fn only_an_nprs_list_shows_and_deletes_transit_points() {
    let world = &mut world("");
    for race in [US, NPR] {
        place(world, race, Kind::TransitPoi, 1.0, 1.0);
        world.delete_listed_waypoints(race, SOL).unwrap();
    }
    assert_eq!(world.waypoints().iter().map(|waypoint| waypoint.race).collect::<Vec<_>>(), [US]);
}

#[test]
fn a_deep_space_location_is_a_colony_and_no_waypoint() {
    let world = world("waypoint = [{ type = 'deep_space', name = 'Depot', at = [5, 6] }]");
    assert_eq!(world.chart().position_of(world.colony(ColonyId(1)).unwrap().body), Point::new(5.0, 6.0));
    assert!(world.waypoints().is_empty());
}

#[test]
fn a_waypoint_expires_only_strictly_beyond_its_limit() {
    let limits = [
        (Kind::Poi, 7_776_000),
        (Kind::Temporary, 7_776_000),
        (Kind::UrgentPoi, 31_536_000),
        (Kind::TransitPoi, 63_072_000),
    ];
    for (kind, limit) in limits {
        let world = &mut world("construction_cycle = '0'");
        [kind, Kind::Normal, Kind::Rendezvous, Kind::Training]
            .into_iter()
            .for_each(|kind| drop(place(world, US, kind, 1.0, 1.0)));
        (0..2).for_each(|_| drop(world.step(Seconds(limit / 2)).unwrap()));
        assert_eq!(world.waypoints().len(), 4, "{kind:?}");
        let events = world.step(Seconds(1)).unwrap();
        assert!(matches!(
            events[..],
            [Event { what: Happening::WaypointRemoved { waypoint: WaypointId(1), cause: Removal::Expired, .. }, .. }]
        ));
    }
}

#[test]
fn any_order_holds_off_expiry_and_expiry_waits_for_a_cycle() {
    let world = &mut world("fleet = [{ name = 'Alpha', race = 'Them', at = [5, 5], speed = 0 }]");
    let id = place(world, NPR, Kind::TransitPoi, 9.0, 9.0).id;
    world.route_to_waypoint(ALPHA, id, MoveAction(112)).unwrap();
    (0..3).for_each(|_| drop(world.step(Seconds::YEAR).unwrap()));
    world.put_fleet(ALPHA, Fleet { orders: [].into(), ..world.fleet(ALPHA).unwrap().clone() }).unwrap();
    let left = [430_000, 1].map(|seconds| world.step(Seconds(seconds)).map(|_| world.waypoints().len()).unwrap());
    assert_eq!(left, [1, 0]);
}

#[test]
fn a_waypoint_follows_its_body_and_goes_with_its_system() {
    let world = &mut world(
        "body = [{ name = 'Earth', orbit_au = 1, period = '20d', bearing = 180 }]
        waypoint = [{ body = 'Earth' }, { at = [3, 4] }, { at = [3, 4], system = 'Far' }]",
    );
    world.step(Seconds(432_000)).unwrap();
    assert_eq!(world.waypoints().iter().map(|at| at.position.x.round()).collect::<Vec<_>>(), [AU_KM, 3.0, 3.0]);
    world.apply(&Action::RemoveSystem { system: SOL }).unwrap();
    assert_eq!(world.waypoints().iter().map(|at| at.system).collect::<Vec<_>>(), [FAR]);
}

#[test]
fn things_under_1_km_apart_share_a_cluster_and_labels_stack() {
    let world = world(
        "body = [{ name = 'Earth', at = [100, 0] }]
        waypoint = [{ body = 'Earth' }, { at = [101, 0] }, { at = [100.999, -0.999], type = 'transit_poi' }]",
    );
    let clusters = world.clusters(US, SOL);
    let ids = |clusters: &[Cluster]| {
        clusters.iter().map(|at| at.waypoints.iter().map(|id| id.0).collect()).collect::<Vec<Vec<_>>>()
    };
    assert_eq!(ids(&clusters), [vec![1, 3], vec![2]]);
    assert_eq!(ids(&Cluster::merge(clusters.clone(), 10.0)), [[1, 3, 2]]);
    let (labels, next) = waypoint_labels(&world, &clusters[0], 0);
    let labels: Vec<_> = labels.iter().map(|label| (label.text.as_str(), label.dot, label.offset)).collect();
    assert_eq!((labels, next), (vec![("Waypoint #1", true, (9, -7)), ("Transit POI #3", false, (9, -22))], 2));

    let mut chart = world.chart().clone();
    chart.races.get_mut(&US).unwrap().hides_waypoints = true;
    let mut hidden = World::new(chart, Clock::default()).unwrap();
    place(&mut hidden, US, Kind::Normal, 1.0, 1.0);
    assert_eq!(waypoint_labels(&hidden, &hidden.clusters(US, SOL)[1], 1), (vec![], 2));
}

#[test]
fn a_batch_with_one_bad_request_changes_nothing() {
    let (mut world, good) = (world(""), Request::at(US, SOL, Kind::Normal, Point::new(1.0, 1.0)));
    let before = world.clone();
    let bad = [
        (Request { position: Point::new(f64::INFINITY, 0.0), ..good.clone() }, "x is inf"),
        (Request { kind: Kind::DeepSpace, ..good.clone() }, "request 101: type 9"),
        (Request { system: SystemId(9), ..good.clone() }, "no system 9"),
        (Request { fleet: Some(FleetId(9)), ..good.clone() }, "no fleet 9"),
    ];
    for (request, part) in bad {
        assert_fails(world.get_or_create([vec![good.clone(); 100], vec![request]].concat()), &[part]);
    }
    assert_eq!(world, before);
}

#[test]
fn the_command_answers_each_line() {
    let input = r#"{"time":0,"race":1,"npr":true,"system":1,"type":1,"x":1e8,"y":0,"name":"","fleet":0}
        {"time":5,"race":1,"npr":true,"system":1,"type":"poi","x":1.03e8,"y":4e6}
        {"time":5.5,"race":1,"system":1,"type":7,"x":0,"y":0,"name":"Caf\u00e9 \"9\""}
        {"time":9,"race":1,"system":1,"type":11,"x":0,"y":0}"#;
    let (code, output, error) = orefield(Path::new("."), "waypoints apply -", input);
    let expected = r#"{"id":1,"number":1,"display_name":"Point of Interest #1","created":true}
{"id":1,"number":1,"display_name":"Point of Interest #1","created":false}
{"id":2,"number":2,"display_name":"Café \"9\"","created":true}
"#;
    assert_eq!((code, output.as_str()), (2, expected));
    assert!(error.contains("line 4: `type`: 11 is not a waypoint type"), "{error}");
}
