//! A scenario's events on waypoints and fleets.

use super::super::values::{choose, same_word};
use super::events::{Keys, place};
use super::table::Value;
use crate::Result;
use crate::logistics::waypoints::{
    Contact, ContactKind, Kind, LostTrack, Spot, Stance, StandingOrder, WaypointAction as Do, Which,
};
use crate::logistics::{FleetId, MoveAction, RaceId, SystemId};

pub type Read = fn(&Keys) -> Result<Do>;

pub const ACTIONS: &[(&str, Read)] = &[
    ("create_waypoint", create_waypoint),
    ("move_waypoint", |keys| {
        let waypoint = keys.waypoint(keys.race()?)?;
        Ok(Do::MoveWaypoint { waypoint, spot: keys.spot()?.1 })
    }),
    ("delete_waypoint", |keys| Ok(Do::DeleteWaypoint { waypoint: keys.waypoint(keys.race()?)? })),
    ("delete_all_waypoints", |keys| Ok(Do::DeleteAllWaypoints { race: keys.race()?, system: keys.system()? })),
    ("create_fleet_waypoint", |keys| {
        let elsewhere = keys.table.value("at").or(keys.table.value("body")).is_some();
        Ok(Do::CreateFleetWaypoint { fleet: keys.fleet()?, place: elsewhere.then(|| keys.spot()).transpose()? })
    }),
    ("order", |keys| {
        let action = keys.table.value("action").map(move_action).transpose()?.unwrap_or(MoveAction::MOVE_TO_LOCATION);
        Ok(Do::Order { fleet: keys.fleet()?, waypoint: keys.waypoint_of_fleet()?, action })
    }),
    ("standing_order", |keys| {
        Ok(Do::StandingOrder { fleet: keys.fleet()?, order: keys.choice("order", &STANDING_ORDERS)? })
    }),
    ("relocate_fleet", |keys| {
        Ok(Do::RelocateFleet { fleet: keys.fleet()?, waypoint: keys.waypoint_of_fleet()?, spacemaster: true })
    }),
    ("contact", contact),
    ("explosion", |keys| Ok(Do::Explosion { system: keys.system()?, at: keys.table.need("at")?.point()? })),
    ("lost_track", |keys| {
        Ok(Do::LostTrack(LostTrack {
            observer: keys.observer()?,
            system: keys.system()?,
            at: keys.table.need("at")?.point()?,
            stance: keys.stance()?,
            max_speed: keys.need("max_speed")?,
            since: keys.need("since")?,
        }))
    }),
    ("mark_planets", |keys| Ok(Do::MarkPlanets { race: keys.observer()?, system: keys.system()?, seed: keys.seed()? })),
    ("patrol", patrol),
    ("send_scouts", |keys| Ok(Do::SendScouts { fleets: keys.fleets()? })),
    ("avoid", |keys| Ok(Do::Avoid { fleet: keys.fleet()?, destination: keys.table.need("destination")?.point()? })),
    ("retreat", |keys| Ok(Do::Retreat { fleets: keys.fleets()?, seed: keys.seed()? })),
    ("launch_salvo", |keys| {
        Ok(Do::LaunchSalvo { fleet: keys.fleet()?, waypoint: keys.waypoint_of_fleet()?, speed: keys.need("speed")? })
    }),
];

const STANDING_ORDERS: [(&str, StandingOrder); 4] = [
    ("point_of_interest", StandingOrder::PointOfInterest),
    ("rendezvous", StandingOrder::Rendezvous),
    ("fleet_waypoint", StandingOrder::FleetWaypoint),
    ("transfer_fuel_and_return", StandingOrder::TransferFuelAndReturn),
];

const STANCES: [(&str, Stance); 3] =
    [("hostile", Stance::Hostile), ("neutral", Stance::Neutral), ("friendly", Stance::Friendly)];

pub fn create_waypoint(keys: &Keys) -> Result<Do> {
    let (system, spot) = keys.spot()?;
    let (kind, name) = (keys.table.or_default::<Kind>("type")?, keys.table.or_default("name")?);
    Ok(Do::CreateWaypoint { race: keys.race()?, system, r#type: kind, spot, name })
}

pub fn patrol(keys: &Keys) -> Result<Do> {
    Ok(Do::Patrol { fleets: keys.fleets()?, avoid_hostiles: keys.table.or_default("avoid_hostiles")? })
}

pub fn contact(keys: &Keys) -> Result<Do> {
    type What = fn(&Keys) -> Result<ContactKind>;
    const KINDS: [(&str, What); 8] = [
        ("commercial_ship", |_| Ok(ContactKind::CommercialShip)),
        ("military_ship", |_| Ok(ContactKind::MilitaryShip)),
        ("salvo", |keys| Ok(ContactKind::Salvo(keys.table.or_default("speed")?))),
        ("population", |_| Ok(ContactKind::Population)),
        ("shipyard", |_| Ok(ContactKind::Shipyard)),
        ("environmental", |_| Ok(ContactKind::Environmental)),
        ("diplomat", |keys| Ok(ContactKind::Diplomat(keys.need("bonus")?))),
        ("transit", |keys| Ok(ContactKind::Transit(keys.cast.jump_points.need(keys.table, "jump_point")?))),
    ];
    let what = keys.choice("type", &KINDS)?(keys)?;
    let (system, at) = match what {
        ContactKind::Transit(_) => Default::default(),
        _ => (keys.system()?, keys.table.need("at")?.point()?),
    };
    Ok(Do::Contact(Contact { observer: keys.observer()?, system, at, what, stance: keys.stance()? }))
}

/// An order for one stop of a fleet's `route`.
pub fn stop(keys: &Keys, fleet: FleetId, name: Value) -> Result<Do> {
    let waypoint = Which::Named { race: keys.world.fleet(fleet)?.race, system: None, name: name.read()? };
    Ok(Do::Order { fleet, waypoint, action: MoveAction::MOVE_TO_LOCATION })
}

/// By its ID or its description.
fn move_action(value: Value) -> Result<MoveAction> {
    value.read_with(|text| {
        let by_id = MoveAction::FOR_WAYPOINTS.iter().find(|(action, _)| same_word(&action.0.to_string(), text));
        by_id.map_or_else(
            || choose(text, &MoveAction::FOR_WAYPOINTS.map(|(id, name)| (name, id))),
            |&(action, _)| Ok(action),
        )
    })
}

impl Keys<'_, '_> {
    fn race(&self) -> Result<RaceId> {
        self.cast.races.or_first(self.table, "race")
    }

    /// It has no default, since the first race is seldom an NPR and the event would then do nothing.
    fn observer(&self) -> Result<RaceId> {
        self.cast.races.need(self.table, "race")
    }

    fn system(&self) -> Result<SystemId> {
        self.cast.systems.or_first(self.table, "system")
    }

    fn fleet(&self) -> Result<FleetId> {
        self.cast.fleets.need(self.table, "fleet")
    }

    fn fleets(&self) -> Result<Vec<FleetId>> {
        self.table.need("fleets").and_then(|_| self.cast.fleets.list(self.table, "fleets"))
    }

    fn stance(&self) -> Result<Stance> {
        self.choice("stance", &STANCES)
    }

    fn seed(&self) -> Result<u64> {
        Ok(self.table.or_default::<i64>("seed")?.unsigned_abs())
    }

    fn choice<T: Copy>(&self, key: &'static str, choices: &[(&str, T)]) -> Result<T> {
        self.table.need(key)?.read_with(|word| choose(word, choices))
    }

    fn spot(&self) -> Result<(SystemId, Spot)> {
        let (system, body, at) = place(self.table, self.cast, self.world)?;
        Ok((system, body.map_or(Spot::At(at), Spot::Body)))
    }

    fn waypoint(&self, race: RaceId) -> Result<Which> {
        Ok(Which::Named { race, system: self.cast.systems.get(self.table, "system")?, name: self.need("waypoint")? })
    }

    fn waypoint_of_fleet(&self) -> Result<Which> {
        self.waypoint(self.world.fleet(self.fleet()?)?.race)
    }
}
