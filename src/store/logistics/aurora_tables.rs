//! The tables, and the slimmer views of tables, that are only ever read from the game's own saves.

use super::rows::{Columns, Maybe, Row, row};
use crate::logistics::{BodyId, Colony, ColonyId, FleetId, RaceId, Seconds, SystemId, WaypointId};

#[derive(Default)]
pub struct GameName(pub i64, pub String);

row!(GameName, "FCT_Game", |GameName(id, name), c| {
    c.need("GameID", id);
    c.may("GameName", name);
});

#[derive(Default)]
pub struct Settings {
    id: i64,
    pub last_cycle: Maybe<Seconds>,
    pub orbital_motion: Maybe<bool>,
    pub asteroid_motion: Maybe<bool>,
}

row!(Settings, "FCT_Game", |settings, c| {
    c.need("GameID", &mut settings.id);
    c.may("LastGrowthTime", &mut settings.last_cycle);
    c.may("OrbitalMotion", &mut settings.orbital_motion);
    c.may("OrbitalMotionAst", &mut settings.asteroid_motion);
});

#[derive(Default)]
pub struct Increment {
    pub id: i64,
    pub time: Seconds,
    pub length: Seconds,
}

row!(Increment, "FCT_Increments", |increment, c| {
    c.may("IncrementID", &mut increment.id);
    c.may("GameTime", &mut increment.time);
    c.may("Length", &mut increment.length);
});

#[derive(Default)]
pub struct SystemName {
    pub race: RaceId,
    pub system: SystemId,
    pub name: String,
}

row!(SystemName, "FCT_RaceSysSurvey", |row, c| {
    c.may("SystemID", &mut row.system);
    c.may("RaceID", &mut row.race);
    c.may("Name", &mut row.name);
});

#[derive(Default)]
pub struct BodyName {
    pub race: RaceId,
    pub body: BodyId,
    pub name: String,
}

row!(BodyName, "FCT_SystemBodyName", |row, c| {
    c.may("SystemBodyID", &mut row.body);
    c.may("RaceID", &mut row.race);
    c.may("Name", &mut row.name);
});

#[derive(Default)]
pub struct FleetName {
    pub id: FleetId,
    pub race: RaceId,
    pub name: String,
}

row!(FleetName, "FCT_Fleet", |row, c| {
    c.need("FleetID", &mut row.id);
    c.may("RaceID", &mut row.race);
    c.may("FleetName", &mut row.name);
});

/// A colony of a race that is not reported on, as far as it matters as a destination.
#[derive(Default)]
pub struct OtherColony(pub ColonyId, pub Colony);

row!(OtherColony, "FCT_Population", |OtherColony(id, colony), c| {
    c.need("PopulationID", id);
    c.need("RaceID", &mut colony.race);
    c.may("PopName", &mut colony.name);
    c.need("SystemBodyID", &mut colony.body);
});

/// A waypoint of a race that is not reported on.
#[derive(Default)]
pub struct OtherWaypoint(pub WaypointId);

row!(OtherWaypoint, "FCT_Waypoint", |OtherWaypoint(id), c| {
    c.need("WaypointID", id);
    c.need("RaceID", &mut RaceId::default());
});
