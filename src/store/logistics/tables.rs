//! The tables of the star systems, colonies and packets.
//!
//! Those named `FCT_` have the game's names for the game's columns, and a few more. Those named `Orefield_` are ours.

use rust_decimal::Decimal;

use super::rows::{Columns, Json, Row};
use crate::logistics::packets::Packet;
use crate::logistics::{
    Body, BodyClass, BodyId, Clock, Colony, ColonyId, Deposits, Event, Minerals, Motion, PacketId, Race, RaceId,
    Seconds, Star, StarId, System, SystemId, Timed, Totals,
};

/// Implements [`Row`]: the type, its table, a pattern for its parts and its columns.
macro_rules! row {
    ($type:ty, $table:literal, |$this:pat_param, $columns:ident| $body:expr) => {
        impl Row for $type {
            const TABLE: &'static str = $table;

            fn columns(&mut self, $columns: &mut impl Columns) {
                let $this = self;
                $body
            }
        }
    };
}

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
    pub totals: Totals,
}

row!(State, "Orefield_State", |state, c| {
    c.need("Increment", &mut state.increment);
    c.need("LastPacketID", &mut state.last_packet);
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
});

row!((SystemId, System), "FCT_System", |(id, system), c| {
    c.need("SystemID", id);
    c.may("SystemName", &mut system.name);
});

row!((StarId, Star), "FCT_Star", |(id, star), c| {
    c.need("StarID", id);
    c.may("SystemID", &mut star.system);
    c.position(true, &mut star.position);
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
    c.need("PopName", name);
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
