//! What will happen in a saved game if nobody does anything.
//!
//! `store::logistics::aurora` reads a [`Save`]; [`Save::forecast`] applies the game's rules to it.

mod packets;
mod waypoints;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::packets::Packet;
use super::waypoints::Waypoint;
use super::{BodyId, Chart, Clock, Colony, ColonyId, FleetId, RaceId, Seconds, SystemId, WaypointId};
use crate::Result;
pub use packets::{IdleDrivers, NextLaunch, PacketFate, PacketOutcome};
pub use waypoints::{LostOrders, WaypointFate, WaypointOutcome};

/// The rows of a saved game that a forecast depends on, before the game's load rules have been applied.
#[derive(Clone, Debug, Default)]
pub struct Save {
    /// The game's name.
    pub game: String,
    /// Its time.
    pub clock: Clock,
    /// The length of its latest increment.
    pub latest_increment: Option<Seconds>,
    /// Every race and system, and the bodies that matter, with the motion that the save bears out.
    pub chart: Chart,
    /// The bodies whose motion is not known exactly.
    pub approximate: BTreeSet<BodyId>,
    /// The colonies of every race, since a destination may have changed hands. Other races' have no stocks.
    pub colonies: BTreeMap<ColonyId, Colony>,
    /// The race to report on, or None for all.
    pub race: Option<RaceId>,
    /// Its packets.
    pub packets: Vec<Packet>,
    /// Its waypoints.
    pub waypoints: Vec<Waypoint>,
    /// The IDs of the other races' waypoints.
    pub other_waypoints: BTreeSet<WaypointId>,
    /// Every race's orders for waypoints, by fleet and then in the order of its queue.
    pub orders: Vec<SavedOrder>,
    /// Each race's names for systems.
    pub system_names: BTreeMap<(RaceId, SystemId), String>,
    /// What had to be assumed in reading it.
    pub notes: Vec<String>,
}

/// A move order whose destination is a waypoint.
#[derive(Clone, Debug, Default)]
pub struct SavedOrder {
    /// The fleet.
    pub fleet: FleetId,
    /// Its name.
    pub fleet_name: String,
    /// Its owner.
    pub race: RaceId,
    /// The destination.
    pub waypoint: WaypointId,
}

/// The answers. Times are game seconds.
#[derive(Clone, Debug, Serialize)]
pub struct Forecast {
    /// The game's name.
    pub game: String,
    /// The name of the race reported on, or None for all.
    pub race: Option<String>,
    /// The time of the save.
    pub time: Seconds,
    /// The increment assumed.
    pub increment: Seconds,
    /// The time of the next construction cycle.
    pub next_cycle: Seconds,
    /// Every packet, in order of ID.
    pub packets: Vec<PacketFate>,
    /// What each colony with a destination sends at the next cycle.
    pub launches: Vec<NextLaunch>,
    /// The colonies whose mass drivers have no usable destination.
    pub idle_mass_drivers: Vec<IdleDrivers>,
    /// Every waypoint, in order of ID.
    pub waypoints: Vec<WaypointFate>,
    /// The fleets that will lose their orders.
    pub fleets: Vec<LostOrders>,
    /// What had to be assumed.
    pub notes: Vec<String>,
}

impl Forecast {
    /// Whether anything will stall, be dropped or lose its orders.
    pub fn has_findings(&self) -> bool {
        self.packets.iter().any(|packet| packet.outcome != PacketOutcome::Arrives)
            || self.waypoints.iter().any(|waypoint| waypoint.outcome == WaypointOutcome::Dropped)
            || !self.fleets.is_empty()
    }
}

impl Save {
    /// Looks ahead in increments of one length: by default the save's latest, or five days if it has none.
    pub fn forecast(&self, increment: Option<Seconds>) -> Result<Forecast> {
        let mut notes = self.notes.clone();
        let increment = increment.or(self.latest_increment).unwrap_or_else(|| {
            notes.push("The save records no increment, so five days are assumed.".into());
            Seconds(5 * Seconds::DAY.0)
        });
        self.clock.check().and(self.clock.pulses(increment))?;
        let next_cycle = self.clock.first_cycle_after(self.clock.now, increment);
        let packets = self.packet_fates(increment)?;
        Ok(Forecast {
            game: self.game.clone(),
            race: self.race.and_then(|race| self.chart.races.get(&race)).map(|race| race.name.clone()),
            time: self.clock.now,
            increment,
            next_cycle,
            launches: self.next_launches(next_cycle, &packets)?,
            packets,
            idle_mass_drivers: self.idle_drivers(),
            waypoints: self.waypoint_fates(increment),
            fleets: self.lost_orders(),
            notes,
        })
    }

    fn shows(&self, race: RaceId) -> bool {
        self.race.is_none_or(|shown| shown == race)
    }

    fn system_name(&self, race: RaceId, system: SystemId) -> String {
        self.system_names.get(&(race, system)).cloned().unwrap_or_else(|| format!("system {system}"))
    }

    /// Why the game would skip a row of this race and system.
    fn missing_owner(&self, race: RaceId, system: SystemId) -> Option<String> {
        if !self.chart.races.contains_key(&race) {
            return Some(format!("race {race} does not exist"));
        }
        (!self.chart.systems.contains_key(&system)).then(|| format!("system {system} does not exist"))
    }
}
