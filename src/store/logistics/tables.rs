//! The tables of a saved run and of a saved game.
//!
//! Those named `FCT_` have the game's names for the game's columns, and a few more. Those named `Orefield_` are ours.

use rust_decimal::Decimal;

use super::rows::{Columns, Json, Maybe, Row, row};
use crate::logistics::packets::Packet;
use crate::logistics::waypoints::{Salvo, Waypoint};
use crate::logistics::{
    Body, BodyClass, BodyId, Clock, Colony, ColonyId, Deposits, Event, Fleet, FleetId, JumpPoint, JumpPointId,
    LagrangePoint, Minerals, Motion, PacketId, Race, RaceId, SalvoId, Seconds, Star, StarId, System, SystemId, Timed,
    Totals, WaypointId,
};

#[derive(Default)]
pub struct Game {
    pub id: i64,
    pub name: String,
    pub clock: Clock,
}

row!(Game, "FCT_Game", |game, c| {
    c.need("GameID", &mut game.id);
    c.may("GameName", &mut game.name);
    c.need("GameTime", &mut game.clock.now);
    c.may("LastGrowthTime", &mut game.clock.last_cycle);
    c.need("MinConstructionPeriod", &mut game.clock.cycle_period);
    c.may("OneSecondSubPulse", &mut game.clock.one_second_pulses);
});

/// The single row of what the game would work out again, or does not keep.
#[derive(Default)]
pub struct State {
    pub increment: Seconds,
    pub last_packet: PacketId,
    pub last_waypoint: WaypointId,
    pub last_salvo: SalvoId,
    pub totals: Totals,
}

row!(State, "Orefield_State", |state, c| {
    c.need("Increment", &mut state.increment);
    c.need("LastPacketID", &mut state.last_packet);
    c.may("LastWaypointID", &mut state.last_waypoint);
    c.may("LastSalvoID", &mut state.last_salvo);
    c.minerals("Mined", true, &mut state.totals.mined);
    c.minerals("Taxed", true, &mut state.totals.taxed);
    c.minerals("Used", true, &mut state.totals.used);
    c.minerals("Lost", true, &mut state.totals.lost);
});

row!((RaceId, Race), "FCT_Race", |(id, race), c| {
    c.need("RaceID", id);
    c.may("RaceName", &mut race.name);
    c.need("NPR", &mut race.npr);
    c.may("Wealth", &mut race.wealth);
    let mut shows_waypoints = Maybe(Some(!race.hides_waypoints));
    c.may("chkWaypoint", &mut shows_waypoints);
    race.hides_waypoints = shows_waypoints.0 == Some(false);
    c.json("Knowledge", &mut race.knowledge);
});

row!((SystemId, System), "FCT_System", |(id, system), c| {
    c.need("SystemID", id);
    c.may("SystemName", &mut system.name);
    c.json("SurveyLocations", &mut system.survey_locations);
});

row!((StarId, Star), "FCT_Star", |(id, star), c| {
    c.need("StarID", id);
    c.may("SystemID", &mut star.system);
    c.position(false, &mut star.position);
    c.may("Apoapsis", &mut star.apoapsis_au);
});

row!((BodyId, Body), "FCT_SystemBody", |(id, body), c| {
    c.need("SystemBodyID", id);
    c.may("SystemID", &mut body.system);
    c.may("StarID", &mut body.star);
    c.may("Name", &mut body.name);
    c.may("BodyClass", &mut body.class);
    c.may("Radius", &mut body.radius);
    c.position(true, &mut body.position);
    c.may("OrbitalDistance", &mut body.orbit.distance);
    c.may("Bearing", &mut body.orbit.bearing);
    c.may("Year", &mut body.orbit.period_hours);
    c.may("Eccentricity", &mut body.orbit.eccentricity);
    c.may("EccentricityDirection", &mut body.orbit.direction);
    motion_columns(body, c);
});

/// The game spreads a body's motion over five columns.
fn motion_columns(body: &mut Body, c: &mut impl Columns) {
    let mut fixed = matches!(body.motion, Motion::Still | Motion::On(_));
    let mut fixed_to = body.motion.parent().filter(|_| fixed);
    let mut parent = body.motion.parent().filter(|_| !fixed).unwrap_or_default();
    let mut parent_type = i64::from(matches!(body.motion, Motion::Around(_)));
    let mut trojan_angle = if let Motion::Trojan(_, angle) = body.motion { angle } else { 0.0 };
    c.may("ParentBodyID", &mut parent);
    c.may("ParentBodyType", &mut parent_type);
    c.may("TrojanAsteroid", &mut trojan_angle);
    c.may("FixedBody", &mut fixed);
    c.may("FixedBodyParentID", &mut fixed_to);
    body.motion = match () {
        () if fixed => fixed_to.map_or(Motion::Still, Motion::On),
        () if trojan_angle != 0.0 => Motion::Trojan(parent, trojan_angle),
        () if parent_type != 0 || body.class == BodyClass::MOON => Motion::Around(parent),
        () => Motion::AroundStar,
    };
}

row!((BodyId, Deposits), "Orefield_Deposits", |(id, deposits), c| {
    c.need("SystemBodyID", id);
    c.minerals("", true, &mut deposits.tons);
    c.minerals("Accessibility", true, &mut deposits.accessibility);
});

row!((ColonyId, Colony), "FCT_Population", |(id, colony), c| {
    c.need("PopulationID", id);
    c.need("RaceID", &mut colony.race);
    c.may("PopName", &mut colony.name);
    c.may("SystemID", &mut colony.system);
    c.need("SystemBodyID", &mut colony.body);
    c.need("MassDriverDest", &mut colony.destination);
    c.may("PurchaseCivilianMinerals", &mut colony.mining.purchase);
    c.minerals("", true, &mut colony.books.stock);
    c.minerals("Reserve", false, &mut colony.reserve);
    c.may("GovernmentMiningRate", &mut colony.mining.government);
    c.may("CivilianMiningRate", &mut colony.mining.civilian);
    c.minerals("Sent", false, &mut colony.books.sent);
    c.minerals("Received", false, &mut colony.books.received);
    c.minerals("UseBefore", false, &mut colony.use_before_launch);
    c.minerals("UseAfter", false, &mut colony.use_after_launch);
    c.may("Refuels", &mut colony.refuels);
    c.may("HasSTO", &mut colony.sto);
});

row!((ColonyId, Minerals), "FCT_PopMDChanges", |(id, changes), c| {
    c.need("PopulationID", id);
    c.minerals("", true, changes);
});

#[derive(Default)]
pub struct Installation {
    pub colony: ColonyId,
    pub kind: i64,
    pub amount: Decimal,
}

impl Installation {
    pub const MASS_DRIVER: i64 = 24;
    pub const CIVILIAN_COMPLEX: i64 = 39;
}

row!(Installation, "FCT_PopulationInstallations", |installation, c| {
    c.need("PopID", &mut installation.colony);
    c.need("PlanetaryInstallationID", &mut installation.kind);
    c.need("Amount", &mut installation.amount);
});

row!((ColonyId, String), "Orefield_FormerColonies", |(id, name), c| {
    c.need("PopulationID", id);
    c.may("PopName", name);
});

row!((Packet, bool), "FCT_MassDriverPackets", |(packet, stalled), c| {
    c.need("PacketID", &mut packet.id);
    c.need("RaceID", &mut packet.race);
    c.need("SysID", &mut packet.system);
    c.need("DestID", &mut packet.destination);
    c.may("TotalSize", &mut packet.size);
    c.need("Speed", &mut packet.speed);
    c.position(true, &mut packet.position);
    c.may("LastXcor", &mut packet.launched_at.x);
    c.may("LastYcor", &mut packet.launched_at.y);
    c.may("IncrementStartX", &mut packet.increment_start.x);
    c.may("IncrementStartY", &mut packet.increment_start.y);
    c.minerals("", false, &mut packet.contents);
    c.may("Stalled", stalled);
});

row!((i64, Json<Timed>), "Orefield_Schedule", |(position, timed), c| {
    c.need("Position", position);
    c.need("Action", timed);
});

row!((i64, Json<Event>), "Orefield_Events", |(position, event), c| {
    c.need("Position", position);
    c.need("Event", event);
});

row!((BodyId, String), "Orefield_FormerBodies", |(id, name), c| {
    c.need("SystemBodyID", id);
    c.may("Name", name);
});

row!((SystemId, String), "Orefield_FormerSystems", |(id, name), c| {
    c.need("SystemID", id);
    c.may("SystemName", name);
});

row!((FleetId, String), "Orefield_FormerFleets", |(id, name), c| {
    c.need("FleetID", id);
    c.may("FleetName", name);
});

row!((JumpPointId, JumpPoint), "FCT_JumpPoint", |(id, point), c| {
    c.need("WarpPointID", id);
    c.need("SystemID", &mut point.system);
    c.need("WPLink", &mut point.link);
    c.position(true, &mut point.position);
});

row!((i64, SystemId, LagrangePoint), "FCT_LagrangePoint", |(id, system, point), c| {
    c.need("LagrangePointID", id);
    c.need("SystemID", system);
    c.need("PlanetID", &mut point.planet);
    c.position(true, &mut point.position);
});

/// The type is kept apart as a number, since a newer game may have more.
#[derive(Default)]
pub struct WaypointRow {
    pub waypoint: Waypoint,
    pub kind: i64,
}

row!(WaypointRow, "FCT_Waypoint", |WaypointRow { waypoint, kind }, c| {
    c.need("WaypointID", &mut waypoint.id);
    c.need("RaceID", &mut waypoint.race);
    c.need("SystemID", &mut waypoint.system);
    c.may("OrbitBodyID", &mut waypoint.body);
    c.need("CreationTime", &mut waypoint.created);
    c.position(true, &mut waypoint.position);
    c.may("Number", &mut waypoint.number);
    c.need("WaypointType", kind);
    c.may("Name", &mut waypoint.name);
    c.may("JumpPointID", &mut waypoint.jump_point);
    c.may("FleetID", &mut waypoint.fleet);
});

row!((FleetId, Fleet), "FCT_Fleet", |(id, fleet), c| {
    c.need("FleetID", id);
    c.may("FleetName", &mut fleet.name);
    c.may("RaceID", &mut fleet.race);
    c.may("SystemID", &mut fleet.system);
    c.position(false, &mut fleet.position);
    c.may("Speed", &mut fleet.speed);
    c.may("OrbitBodyID", &mut fleet.orbit_body);
    c.may("AssignedColonyID", &mut fleet.assigned_colony);
    c.may("ShipCount", &mut fleet.ships);
    c.may("UsesLagrangePoints", &mut fleet.uses_lagrange);
    c.may("Redeployed", &mut fleet.redeployed);
});

#[derive(Default)]
pub struct OrderRow {
    pub fleet: FleetId,
    pub race: RaceId,
    pub position: i64,
    pub action: i64,
    pub start_system: SystemId,
    pub kind: i64,
    pub destination: i64,
    pub exit: i64,
}

impl OrderRow {
    /// The `DestinationType` of a waypoint.
    pub const WAYPOINT: i64 = 5;
}

row!(OrderRow, "FCT_MoveOrders", |order, c| {
    c.need("FleetID", &mut order.fleet);
    c.may("RaceID", &mut order.race);
    c.may("MoveOrder", &mut order.position);
    c.may("MoveActionID", &mut order.action);
    c.may("StartSystemID", &mut order.start_system);
    c.need("DestinationType", &mut order.kind);
    c.need("DestinationID", &mut order.destination);
    c.may("LagrangeExit", &mut order.exit);
});

row!((SalvoId, Salvo), "Orefield_Salvos", |(id, salvo), c| {
    c.need("SalvoID", id);
    c.need("RaceID", &mut salvo.race);
    c.need("SystemID", &mut salvo.system);
    c.position(true, &mut salvo.position);
    c.need("Speed", &mut salvo.speed);
    c.need("TargetID", &mut salvo.target);
    c.need("WaypointID", &mut salvo.remembered);
    c.need("AimX", &mut salvo.aim.x);
    c.need("AimY", &mut salvo.aim.y);
});
