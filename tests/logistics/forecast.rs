//! Forecasts from a made-up save, and what has tripped other tools that read one.

use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command::orefield;

struct Save {
    folder: TempDir,
    path: PathBuf,
}

/// The save of `aurora.sql`, changed by more SQL.
fn save(changes: &str) -> Save {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("AuroraDB.db");
    let script = format!("BEGIN; {} {changes}; COMMIT", include_str!("../data/aurora.sql"));
    Connection::open(&path).unwrap().execute_batch(&script).unwrap();
    Save { folder, path }
}

impl Save {
    fn run(&self, flags: &str) -> (i32, String, String) {
        orefield(self.folder.path(), format!("logistics forecast AuroraDB.db {flags}").trim(), "")
    }

    fn json(&self, flags: &str) -> Value {
        let (_, output, error) = self.run(&format!("--json {flags}"));
        serde_json::from_str(&output).expect(&error)
    }

    #[track_caller]
    fn refuses(&self, flags: &str, parts: &[&str]) {
        let (code, output, error) = self.run(flags);
        assert!(code == 2 && output.is_empty() && parts.iter().all(|part| error.contains(part)), "{error}");
        assert!(!error.contains("Secret"), "{error}");
    }
}

/// Some keys of each item of an array.
fn pick(items: &Value, keys: &[&str]) -> Value {
    items.as_array().unwrap().iter().map(|item| keys.iter().map(|&key| item[key].clone()).collect::<Value>()).collect()
}

/// Packet 2's seconds to go, and whether they are approximate. It is 600,000,000 km from Earth.
fn chase(changes: &str) -> Value {
    pick(&save(changes).json("")["packets"], &["in_seconds", "approximate"])[1].clone()
}

/// 600,000 s of flight end in the 334th sub-pulse of 1,800 s.
const TO_A_STILL_EARTH: i64 = 601_200;
/// After five days the packet is at (317.6e6, 0) and Earth at (0, -149.6e6): 351,070 s or 196 sub-pulses more.
const TO_A_MOVING_EARTH: i64 = 432_000 + 196 * 1_800;

#[test]
fn a_forecast_answers_every_question() {
    let forecast = save("").json("");
    assert_eq!([&forecast["increment"], &forecast["next_cycle"]], [86_400, 10_432_000]);
    let packets = pick(&forecast["packets"], &["id", "outcome", "time", "approximate"]);
    assert_eq!(
        packets,
        json!([[1, "arrives", 10_003_600, false], [2, "arrives", 10_000_000 + TO_A_MOVING_EARTH, false]])
    );
    let launch = &forecast["launches"][0];
    assert_eq!(
        pick(&forecast["launches"], &["name", "years", "civilian_packet"]),
        json!([["Mars", "0.0136986301369863", false]])
    );
    assert_eq!(
        (crate::dec(launch["budget"].as_str().unwrap()), &launch["packet"]["size"]),
        (crate::dec("136.986301369863"), &json!("50.1"))
    );
    assert_eq!(pick(&forecast["idle_mass_drivers"], &["name", "receives"]), json!([["Earth", true]]));
    // The POI is exactly at its limit at the second cycle, so it goes at the third.
    let waypoints = pick(&forecast["waypoints"], &["name", "outcome", "time"]);
    let expected = json!([
        ["Waypoint #1  (Earth)", "stays", null],
        ["Point of Interest #2", "expires", 11_296_000],
        ["Alpha Waypoint", "dropped", null]
    ]);
    assert_eq!(waypoints, expected);
    assert_eq!(pick(&forecast["fleets"], &["name", "waypoint"]), json!([["Alpha", 3]]));
}

#[test]
fn the_report_reads_well_and_the_exit_code_tells_of_findings() {
    let (code, report, _) = save("").run("");
    let parts = [
        "increments of 1 day",
        "arrives in 0d 01:00",
        "50 t at 2,734 km/s (Duranium 50)",
        "expires in 15d 00:00",
        "Alpha Waypoint is dropped",
    ];
    assert!(code == 1 && parts.iter().all(|part| report.contains(part)), "{report}");
    assert_eq!(save("UPDATE FCT_Waypoint SET FleetID = -1").run("").0, 0);
}

#[test]
fn expiry_depends_on_the_age_the_increment_and_orders() {
    let fate = |changes, flags| pick(&save(changes).json(flags)["waypoints"], &["outcome", "in_seconds"])[1].clone();
    assert_eq!(fate("UPDATE FCT_Waypoint SET CreationTime = 3087999", ""), json!(["expires", 864_000]));
    assert_eq!(fate("UPDATE FCT_Waypoint SET CreationTime = 0", ""), json!(["expires", 432_000]));
    assert_eq!(
        fate("UPDATE FCT_Game SET MinConstructionPeriod = 432000", "--increment 5d"),
        json!(["expires", 1_728_000])
    );
    assert_eq!(fate("UPDATE FCT_MoveOrders SET DestinationType = 5", ""), json!(["stays", null]));
    assert_eq!(fate("UPDATE FCT_Waypoint SET WaypointType = 4", ""), json!(["expires", 86_400]));
}

#[test]
fn an_order_behind_one_that_is_lost_holds_no_waypoint() {
    let behind = save("INSERT INTO FCT_MoveOrders VALUES (9, 7, 1, 50, 3, 2, 1, 5, 2)").json("");
    assert_eq!(behind["waypoints"][1]["outcome"], "expires");
    assert!(behind["waypoints"][1]["reason"].as_str().unwrap().starts_with("at the earliest"));
    let of_no_fleet = save("INSERT INTO FCT_MoveOrders VALUES (9, 7, 1, 777, 1, 2, 1, 5, 2)");
    assert_eq!(of_no_fleet.json(""), save("").json(""));
    let marked = save("UPDATE FCT_Waypoint SET WaypointType = 4, FleetID = 0 WHERE WaypointID = 3").json("");
    assert_eq!(pick(&marked["fleets"], &["reason"]), json!([["Alpha Waypoint is marked for deletion"]]));
}

#[test]
fn a_null_that_would_change_an_answer_is_refused() {
    for (table, column) in [
        ("FCT_Game", "GameTime"),
        ("FCT_Game", "MinConstructionPeriod"),
        ("FCT_MassDriverPackets", "Xcor"),
        ("FCT_MassDriverPackets", "Speed"),
        ("FCT_Waypoint", "CreationTime"),
        ("FCT_Race", "NPR"),
    ] {
        save(&format!("UPDATE {table} SET {column} = NULL")).refuses("", &[table, column, "NULL"]);
        save(&format!("UPDATE {table} SET {column} = ''")).refuses("", &[table, column, "empty"]);
    }
}

#[test]
fn values_that_no_answer_depends_on_may_be_anything() {
    let odd = save(
        "UPDATE FCT_Population SET Duranium = 1e30 WHERE RaceID = 2; UPDATE FCT_Fleet SET Speed = 'n/a';
        UPDATE FCT_MassDriverPackets SET Sorium = -1e-14; ALTER TABLE FCT_Star DROP Xcor",
    );
    assert_eq!(odd.json(""), save("").json(""));
}

#[test]
fn a_destination_that_another_race_took_is_flagged_and_named_only_as_on_the_map() {
    let forecast = save("UPDATE FCT_Population SET RaceID = 2, PopName = 'Larder' WHERE PopulationID = 100").json("");
    assert_eq!(pick(&forecast["packets"], &["destination", "to_another_race"])[0], json!(["Larder", true]));
    assert_eq!(pick(&forecast["launches"], &["destination"]), json!([["another race's colony"]]));
    assert_eq!(pick(&forecast["idle_mass_drivers"], &["reason"]), json!([["its destination belongs to another race"]]));
}

#[test]
fn a_destination_with_no_owner_still_receives() {
    let forecast = save("UPDATE FCT_Population SET RaceID = NULL WHERE PopulationID = 100").json("");
    assert_eq!(pick(&forecast["packets"], &["outcome"]), json!([["arrives"], ["arrives"]]));
}

#[test]
fn the_load_rules_drop_rows_and_say_why() {
    let save = save(
        "INSERT INTO FCT_MassDriverPackets (PacketID, GameID, RaceID, SysID, DestID, Speed, Xcor, Ycor) VALUES
            (4, 7, 1, 9, 999, 1, 1, 1), (5, 7, 1, 9, 100, 1, 1, 1), (6, 7, 9, 1, 100, 1, 1, 1), (7, 7, 1, 1, 101, 1, 1, 1), (8, 7, 1, 1, 100, 0, 1, 1);
        DELETE FROM FCT_SystemBody WHERE SystemBodyID = 11;
        UPDATE FCT_Waypoint SET SystemID = 9 WHERE WaypointID = 1; UPDATE FCT_Waypoint SET RaceID = 9 WHERE WaypointID = 2",
    );
    let forecast = save.json("--all-races");
    let expected = json!([
        ["dropped", "its destination, colony 999, does not exist"],
        ["dropped", "system 9 does not exist"],
        ["dropped", "race 9 does not exist"],
        ["stalls", "the body of Mars does not exist"],
        ["stalls", "its speed is 0"],
    ]);
    assert_eq!(
        pick(&forecast["packets"], &["outcome", "reason"]).as_array().unwrap()[3..],
        expected.as_array().unwrap()[..]
    );
    assert_eq!(pick(&forecast["waypoints"], &["outcome"]), json!([["dropped"], ["dropped"], ["dropped"], ["expires"]]));
    assert_eq!(pick(&forecast["fleets"], &["id"]), json!([[50], [60]]));
}

#[test]
fn a_body_moves_only_if_the_game_moves_it_and_its_elements_fit() {
    let earth = |set: &str| format!("UPDATE FCT_SystemBody SET {set} WHERE SystemBodyID = 10");
    assert_eq!(chase("UPDATE FCT_Game SET OrbitalMotion = 0"), json!([TO_A_STILL_EARTH, false]));
    assert_eq!(chase(&earth("FixedBody = 1")), json!([TO_A_STILL_EARTH, false]));
    assert_eq!(chase(&earth("BodyClass = 3")), json!([TO_A_STILL_EARTH, false]));
    assert_eq!(
        chase(&(earth("BodyClass = 3") + "; UPDATE FCT_Game SET OrbitalMotionAst = 1")),
        json!([TO_A_MOVING_EARTH, false])
    );
    assert_eq!(chase(&earth("Ycor = 0.99")), json!([TO_A_MOVING_EARTH, false]));
    assert_eq!(chase(&earth("Ycor = 1.01")), json!([TO_A_STILL_EARTH, true]));
    assert_eq!(chase(&earth("Year = 0")), json!([TO_A_STILL_EARTH, true]));
    assert_eq!(chase(&earth("FixedBody = 1, FixedBodyParentID = 10")), json!([TO_A_STILL_EARTH, true]));
}

#[test]
fn moons_and_trojans_move_with_their_parents() {
    let moon = "INSERT INTO FCT_SystemBody (SystemBodyID, GameID, StarID, BodyClass, ParentBodyID, ParentBodyType, Xcor, Ycor, OrbitalDistance, Bearing, Year, Eccentricity)
        VALUES (12, 7, 1, 2, 10, 1, 149601000, 0, 1000, 90, 120, 0.5); UPDATE FCT_Population SET SystemBodyID = 12 WHERE PopulationID = 100";
    assert_eq!(chase(moon), json!([TO_A_MOVING_EARTH, false]));
    let trojan = "UPDATE FCT_SystemBody SET Year = 480 WHERE SystemBodyID = 11;
        UPDATE FCT_SystemBody SET BodyClass = 3, Year = 0, TrojanAsteroid = -90, ParentBodyID = 11 WHERE SystemBodyID = 10";
    assert_eq!(chase(trojan), json!([TO_A_MOVING_EARTH, false]));
}

#[test]
fn companion_stars_and_version_3_saves_are_approximate() {
    let shift = "UPDATE FCT_Star SET Ycor = 5e9; UPDATE FCT_SystemBody SET Ycor = Ycor + 5e9; UPDATE FCT_MassDriverPackets SET Ycor = Ycor + 5e9";
    assert_eq!(chase(shift), json!([TO_A_MOVING_EARTH, true]));
    assert_eq!(chase("ALTER TABLE FCT_Game ADD OrbitalMovementInSubPulse"), json!([TO_A_MOVING_EARTH, true]));
}

#[test]
fn short_increments_are_exact_and_a_very_long_flight_still_ends() {
    let still = save(
        "UPDATE FCT_Game SET OrbitalMotion = 0; UPDATE FCT_MassDriverPackets SET Xcor = Xcor + 1 WHERE PacketID = 2",
    );
    assert_eq!(
        ["5s", "7s"].map(|step| still.json(&format!("--increment {step}"))["packets"][1]["in_seconds"].clone()),
        [600_005, 600_003]
    );
    let slow = save("UPDATE FCT_MassDriverPackets SET Speed = 0.001").json("");
    assert_eq!(pick(&slow["packets"], &["outcome"]), json!([["stalls"], ["stalls"]]));
}

#[test]
fn a_colony_that_buys_civilian_output_is_flagged() {
    let buys = "UPDATE FCT_Population SET PurchaseCivilianMinerals = 1; UPDATE FCT_PopulationInstallations SET PlanetaryInstallationID = 39 WHERE PopID = 101";
    assert_eq!(
        pick(&save(buys).json("")["launches"], &["name", "packet", "civilian_packet"]),
        json!([["Mars", null, true]])
    );
}

#[test]
fn several_games_or_player_races_are_asked_about_and_kept_apart() {
    let games = save(
        "INSERT INTO FCT_Game (GameID, GameName, GameTime) VALUES (8, 'Other', 'broken');
        INSERT INTO FCT_Race VALUES (1, 8, 'Others', 0, 1); INSERT INTO FCT_PopulationInstallations VALUES (8, 101, 24, 9);
        INSERT INTO FCT_Waypoint SELECT 9, 8, 1, 1, 0, 0, 1, 1, 1, 0, '', 0, 0; INSERT INTO FCT_Increments VALUES (3, 8, 2e7, 5)",
    );
    games.refuses("", &["--game", "7 \"Campaign\", 8 \"Other\""]);
    games.refuses("--game 9", &["no game \"9\""]);
    assert_eq!([games.json("--game 7"), games.json("--game campaign")], [save("").json(""), save("").json("")]);
    let races = save("INSERT INTO FCT_Race VALUES (3, 7, 'Martians', 0, 1)");
    races.refuses("", &["--race", "1 \"Terrans\", 3 \"Martians\""]);
    assert_eq!(races.json("--race Martians")["packets"], json!([]));
}

#[test]
fn columns_and_tables_that_do_not_matter_may_come_and_go() {
    let older = save(
        "ALTER TABLE FCT_Waypoint DROP FleetID; ALTER TABLE FCT_SystemBody DROP Eccentricity; ALTER TABLE FCT_SystemBody DROP FixedBody;
        ALTER TABLE FCT_Game DROP OneSecondSubPulse; ALTER TABLE FCT_Game DROP LastGrowthTime; ALTER TABLE FCT_Race ADD Novelty;
        ALTER TABLE FCT_MassDriverPackets RENAME Xcor TO XCOR; DROP TABLE FCT_Star; DROP TABLE FCT_Fleet; DROP TABLE FCT_System;
        DROP TABLE FCT_SystemBodyName",
    )
    .json("");
    assert_eq!(older["packets"], save("").json("")["packets"]);
    assert_eq!(pick(&older["waypoints"], &["outcome"]), json!([["stays"], ["expires"], ["stays"]]));
    assert_eq!(older["notes"].as_array().unwrap().len(), 2);
}

#[test]
fn numbers_and_booleans_may_be_stored_in_any_type() {
    let odd = save(
        "UPDATE FCT_Race SET NPR = CASE NPR WHEN 1 THEN 'TRUE' ELSE 'FALSE' END; UPDATE FCT_Population SET PurchaseCivilianMinerals = 'False', SystemBodyID = SystemBodyID * 1.0;
        UPDATE FCT_Game SET OrbitalMotion = 'TRUE', OneSecondSubPulse = 'FALSE', GameTime = '10000000'; UPDATE FCT_SystemBody SET FixedBody = 'FALSE';
        UPDATE FCT_MassDriverPackets SET Speed = CASE PacketID WHEN 1 THEN 1000.0 ELSE 1000 END, RaceID = RaceID || '', GameID = '7';
        UPDATE FCT_PopulationInstallations SET PlanetaryInstallationID = PlanetaryInstallationID || '';
        UPDATE FCT_MoveOrders SET DestinationType = DestinationType || ''",
    );
    assert_eq!(odd.json(""), save("").json(""));
    save("UPDATE FCT_MassDriverPackets SET Speed = 'fast'")
        .refuses("", &["FCT_MassDriverPackets", "PacketID 1", "Speed", "fast"]);
    save("UPDATE FCT_MassDriverPackets SET Xcor = 9e999").refuses("", &["packet 1", "x is inf"]);
}

#[test]
fn a_destination_may_be_null_itself_gone_or_unreachable() {
    let reason = |changes: &str| save(changes).json("")["idle_mass_drivers"][1]["reason"].clone();
    let to = |value| reason(&format!("UPDATE FCT_Population SET MassDriverDest = {value} WHERE PopulationID = 101"));
    assert_eq!(
        ["NULL", "101", "999"].map(to),
        ["no destination is set", "it is its own destination", "its destination, colony 999, does not exist"]
    );
    assert_eq!(reason("UPDATE FCT_SystemBody SET Xcor = 0 WHERE SystemBodyID = 10"), "the body of Earth is at (0, 0)");
}

#[test]
fn a_save_may_have_thousands_of_systems() {
    let large = save(
        "CREATE TABLE n AS WITH RECURSIVE n(i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 3499) SELECT i FROM n;
        INSERT INTO FCT_System SELECT i, 7 FROM n;
        INSERT INTO FCT_SystemBody (SystemBodyID, GameID, SystemID, Xcor, Ycor, FixedBody) SELECT i, 7, i, 1800000, 0, 1 FROM n;
        INSERT INTO FCT_Population (PopulationID, GameID, RaceID, SystemBodyID) SELECT i, 7, 1, i FROM n;
        INSERT INTO FCT_MassDriverPackets (PacketID, GameID, RaceID, SysID, DestID, Speed, Xcor, Ycor) SELECT i, 7, 1, i, i, 1000, 0, 0 FROM n",
    );
    let packets = pick(&large.json("")["packets"], &["in_seconds"]);
    assert_eq!(packets.as_array().unwrap()[2..], vec![json!([1_800]); 2_500]);
}

#[test]
fn a_player_sees_nothing_that_only_other_races_know() {
    let save = save("");
    for flags in ["", "--json"] {
        assert!(!format!("{:?}", save.run(flags)).contains("Secret"));
    }
    assert_eq!(pick(&save.json("--race 2")["packets"], &["id", "system"]), json!([[3, "Secret Nest"]]));
}

#[test]
fn the_game_may_have_the_save_open_and_its_bytes_never_change() {
    for mode in ["DELETE", "WAL"] {
        let save = save("");
        let (expected, game) = (save.json(""), Connection::open(&save.path).unwrap());
        game.execute_batch(&format!(
            "PRAGMA journal_mode = {mode}; BEGIN IMMEDIATE; DELETE FROM FCT_MassDriverPackets"
        ))
        .unwrap();
        let bytes = fs::read(&save.path).unwrap();
        assert_eq!(save.json(""), expected);
        assert!(fs::read(&save.path).unwrap() == bytes);
    }
}

#[test]
fn what_is_not_a_whole_save_is_refused() {
    for table in [
        "FCT_Race",
        "FCT_Population",
        "FCT_PopulationInstallations",
        "FCT_MassDriverPackets",
        "FCT_SystemBody",
        "FCT_Waypoint",
        "FCT_MoveOrders",
    ] {
        save(&format!("DROP TABLE {table}")).refuses("", &["AuroraDB.db", &format!("lacks the table {table}")]);
    }
    save("ALTER TABLE FCT_MassDriverPackets DROP Speed").refuses("", &["lacks the column Speed"]);
    let other = save("DROP TABLE FCT_Game");
    other.refuses("", &["not an Aurora save"]);
    fs::write(&other.path, "Dear diary, ".repeat(100)).unwrap();
    other.refuses("", &["not an Aurora save"]);
    fs::remove_file(&other.path).unwrap();
    other.refuses("", &["AuroraDB.db"]);
    assert!(!other.path.exists());
}

#[test]
fn a_fault_in_another_races_waypoint_is_no_concern_and_a_missing_purchase_column_is_noted() {
    assert_eq!(save("UPDATE FCT_Waypoint SET CreationTime = NULL WHERE WaypointID = 4").json(""), save("").json(""));
    let forecast = save("ALTER TABLE FCT_Population DROP COLUMN PurchaseCivilianMinerals").json("");
    assert!(forecast["notes"].to_string().contains("buy civilian output"), "{forecast}");
}

#[test]
fn a_launch_says_when_a_packet_arrives_before_it() {
    let relay = save("UPDATE FCT_Population SET MassDriverDest = 101 WHERE PopulationID = 100").json("");
    let flags = pick(&relay["launches"], &["id", "receives_first"]);
    assert_eq!((&flags[0], &flags[1]), (&json!([100, true]), &json!([101, false])));
}
