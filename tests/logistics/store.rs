//! Saving and resuming.

use orefield::formats::logistics::scenario::EXAMPLE;
use orefield::logistics::{Run, Seconds};
use orefield::store::logistics::{load, save};
use rusqlite::Connection;

use crate::model::worlds::Dice;
use crate::properties::{economy, play};
use crate::{assert_fails, run};

fn days(count: i64) -> Seconds {
    Seconds(count * 86_400)
}

#[test]
fn a_run_that_is_saved_and_resumed_equals_one_that_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.db");
    let (mut straight, mut resumed) = (run(EXAMPLE), run(EXAMPLE));
    straight.advance(days(40)).unwrap();
    for span in [7, 11, 6, 16] {
        resumed.advance(days(span)).unwrap();
        save(&resumed, &path).unwrap();
        resumed = load(&path).unwrap();
    }
    // The text shows trailing zeros, which equality would pass over.
    assert_eq!(format!("{:?}", resumed.world.colonies()), format!("{:?}", straight.world.colonies()));
    assert_eq!(resumed, straight);
}

#[test]
fn everything_comes_back_after_random_events() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..4 {
        let (dice, path) = (&mut Dice::new(seed), folder.path().join("run.db"));
        let mut run = Run { world: economy(dice, 10), ..run("") };
        run.log = (0..40).flat_map(|_| play(&mut run.world, dice, 10)).collect();
        save(&run, &path).unwrap();
        assert_eq!(load(&path).unwrap(), run);
    }
}

#[test]
fn the_store_has_the_names_of_the_game_and_every_digit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.db");
    let scenario = "body = [{ name = 'A', at = [1, 2] }]
        colony = [{ name = 'A', mass_drivers = 1.50, reserve = { gallicite = -0.1234567890123456789012345678 } }]
        packet = [{ destination = 'A', at = [3.5, 4], speed = 1000.0000000000000000000000013, contents = { sorium = 7.10 } }]";
    save(&run(scenario), &path).unwrap();
    let query = "SELECT concat_ws(' ', PacketID, p.GameID, p.RaceID, SysID, DestID, TotalSize, Speed, p.Sorium, Xcor,
        LastYcor, IncrementStartX, MassDriverDest, ReserveGallicite, Amount)
        FROM FCT_MassDriverPackets p, FCT_Population, FCT_PopulationInstallations WHERE PlanetaryInstallationID = 24";
    let row: String = Connection::open(&path).unwrap().query_row(query, [], |row| row.get(0)).unwrap();
    assert_eq!(
        row,
        "1 1 1 1 1 7.10 1000.0000000000000000000000013 7.10 3.5 4.0 3.5 0 -0.1234567890123456789012345678 1.50"
    );
}

#[test]
fn a_save_that_fails_half_way_leaves_the_earlier_one() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut run) = (folder.path().join("run.db"), run(EXAMPLE));
    save(&run, &path).unwrap();
    let earlier = run.clone();
    // The log is written last, and a view cannot be dropped as a table.
    let view = "ALTER TABLE Orefield_Events RENAME TO kept; CREATE VIEW Orefield_Events AS SELECT *, 0 rowid FROM kept";
    Connection::open(&path).unwrap().execute_batch(view).unwrap();
    run.advance(days(10)).unwrap();
    assert_fails(save(&run, &path), &["run.db"]);
    assert_eq!(load(&path).unwrap(), earlier);
}

#[test]
fn other_databases_and_newer_or_damaged_ones_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.db");
    Connection::open(&path).unwrap().execute_batch("CREATE TABLE FCT_Game (GameID)").unwrap();
    let bytes = std::fs::read(&path).unwrap();
    assert_fails(save(&run(""), &path), &["other.db", "not a saved Orefield"]);
    assert_eq!(std::fs::read(&path).unwrap(), bytes);

    let path = folder.path().join("run.db");
    save(&run(EXAMPLE), &path).unwrap();
    let db = Connection::open(&path).unwrap();
    db.execute_batch("UPDATE FCT_Population SET Sorium = 'lots' WHERE PopulationID = 2").unwrap();
    assert_fails(load(&path), &["FCT_Population", "PopulationID 2", "Sorium", "lots"]);
    db.execute_batch("PRAGMA user_version = 99").unwrap();
    assert_fails(load(&path), &["newer Orefield"]);
}

#[test]
fn waypoints_fleets_and_counters_come_back_at_every_increment() {
    let folder = tempfile::tempdir().unwrap();
    let more = "[[event]]\ntime = '3d'\ndo = 'launch_salvo'\nfleet = 'Task Force'\nwaypoint = 'Task Force Waypoint'\nspeed = 1";
    let (path, mut straight) =
        (folder.path().join("run.db"), run(&(include_str!("../../examples/border-patrol.toml").to_owned() + more)));
    let mut resumed = straight.clone();
    for _ in 0..13 {
        straight.advance(days(1)).unwrap();
        resumed.advance(days(1)).unwrap();
        save(&resumed, &path).unwrap();
        resumed = load(&path).unwrap();
        assert_eq!(resumed, straight);
    }
    // The game would have dropped the fleet waypoint, and the standing order would have done nothing.
    assert_eq!(resumed.world.fleets().values().last().unwrap().orders.len(), 2);
    assert_eq!(resumed.world.salvos().len(), 1);
}

#[test]
fn a_run_saved_by_version_1_opens_and_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.db");
    Connection::open(&path).unwrap().execute_batch(include_str!("../data/run-version-1.sql")).unwrap();
    let mut run = load(&path).unwrap();
    let counts = |run: &Run| (run.world.colonies().len(), run.world.waypoints().len(), run.schedule.len());
    assert_eq!((run.world.clock().now, run.world.packets().len(), counts(&run)), (days(6), 5, (7, 5, 3)));
    run.advance(days(24)).unwrap();
    assert_eq!(counts(&run), (6, 3, 0));
}

#[test]
fn the_scenario_in_the_manual_delivers() {
    let manual = include_str!("../../docs/scenarios.md");
    let mut run = run(manual.split("```").nth(1).unwrap().trim_start_matches("toml"));
    run.advance(days(60)).unwrap();
    let stock = run.world.colonies().values().next().unwrap().books.stock;
    assert_eq!(stock.total().unwrap().round_dp(20), 900.into());
}
