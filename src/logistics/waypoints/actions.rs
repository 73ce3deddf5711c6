//! The waypoint rules as data, for scenarios and services.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sector::folded;
use super::{Contact, FireControl, Kind, LostTrack, Spot, StandingOrder};
use crate::error::ensure;
use crate::logistics::{FleetId, MoveAction, Point, RaceId, SystemId, WaypointId, World};
use crate::{Error, Result};

/// A way to name a waypoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Which {
    /// By ID.
    Id(WaypointId),
    /// By the display name that it has when the action is carried out.
    Named {
        /// Its owner.
        race: RaceId,
        /// Its system, if the name alone is not enough.
        system: Option<SystemId>,
        /// The name, in any letter case.
        name: String,
    },
}

/// An [`Action`](crate::logistics::Action) on waypoints or fleets. Each calls the method of [`World`] that it names.
///
/// Hostile fleets and STO colonies are those of the races that a race is hostile to. A `seed` decides any dice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum WaypointAction {
    /// [`World::create_waypoint`], or [`World::create_deep_space_colony`] for that type.
    CreateWaypoint { race: RaceId, system: SystemId, r#type: Kind, spot: Spot, name: String },
    /// [`World::move_waypoint`].
    MoveWaypoint { waypoint: Which, spot: Spot },
    /// [`World::delete_waypoint`].
    DeleteWaypoint { waypoint: Which },
    /// [`World::delete_listed_waypoints`].
    DeleteAllWaypoints { race: RaceId, system: SystemId },
    /// [`World::create_fleet_waypoint`], or [`World::set_fleet_waypoint`] with a place.
    CreateFleetWaypoint { fleet: FleetId, place: Option<(SystemId, Spot)> },
    /// [`World::route_to_waypoint`].
    Order { fleet: FleetId, waypoint: Which, action: MoveAction },
    /// [`World::follow_standing_order`].
    StandingOrder { fleet: FleetId, order: StandingOrder },
    /// [`World::relocate_fleet`].
    RelocateFleet { fleet: FleetId, waypoint: Which, spacemaster: bool },
    /// [`World::report_contacts`].
    Contact(Contact),
    /// [`World::report_explosion`].
    Explosion { system: SystemId, at: Point },
    /// [`World::report_lost_track`].
    LostTrack(LostTrack),
    /// [`World::mark_planets`].
    MarkPlanets { race: RaceId, system: SystemId, seed: u64 },
    /// [`World::patrol`], in the first fleet's system.
    Patrol { fleets: Vec<FleetId>, avoid_hostiles: bool },
    /// [`World::send_scouts`].
    SendScouts { fleets: Vec<FleetId> },
    /// [`World::avoid`].
    Avoid { fleet: FleetId, destination: Point },
    /// [`World::retreat`], from the first fleet's system.
    Retreat { fleets: Vec<FleetId>, seed: u64 },
    /// [`World::launch_salvo`].
    LaunchSalvo { fleet: FleetId, waypoint: Which, speed: f64 },
}

impl World {
    /// The waypoint that is meant. A name must fit exactly one.
    pub fn resolve(&self, which: &Which) -> Result<WaypointId> {
        let (race, system, name) = match which {
            Which::Id(id) => return Ok(*id),
            Which::Named { race, system, name } => (*race, *system, name),
        };
        let fits = |other: &str| folded(other).eq(folded(name));
        let mut found = (self.waypoints.maybe_named(race, system, name))
            .filter(|at| fits(&at.display_name()) || fits(&at.full_name(&self.chart)));
        let first =
            found.next().ok_or_else(|| Error::invalid(format!("that race has no waypoint named {name:?} now")))?;
        ensure!(found.next().is_none(), "several waypoints are named {name:?}; name its `system`, or rename one");
        Ok(first.id)
    }

    pub(crate) fn apply_to_waypoints(&mut self, action: &WaypointAction) -> Result<()> {
        use WaypointAction as Do;
        match action {
            Do::CreateWaypoint { race, system, r#type: Kind::DeepSpace, spot, name } => {
                let at = if let Spot::Click { at, .. } = *spot { at } else { self.snap(*race, *spot)?.1 };
                self.create_deep_space_colony(*race, *system, at, name).map(drop)
            }
            Do::CreateWaypoint { race, system, r#type, spot, name } => {
                self.create_waypoint(*race, *system, *r#type, *spot, name).map(drop)
            }
            Do::MoveWaypoint { waypoint, spot } => self.move_waypoint(self.resolve(waypoint)?, *spot),
            Do::DeleteWaypoint { waypoint } => self.delete_waypoint(self.resolve(waypoint)?).map(drop),
            Do::DeleteAllWaypoints { race, system } => self.delete_listed_waypoints(*race, *system).map(drop),
            Do::CreateFleetWaypoint { fleet, place: None } => self.create_fleet_waypoint(*fleet).map(drop),
            Do::CreateFleetWaypoint { fleet, place: Some((system, spot)) } => {
                self.set_fleet_waypoint(*fleet, *system, *spot).map(drop)
            }
            Do::Order { fleet, waypoint, action } => self.route_to_waypoint(*fleet, self.resolve(waypoint)?, *action),
            Do::StandingOrder { fleet, order } => self.follow_standing_order(*fleet, *order).map(drop),
            Do::RelocateFleet { fleet, waypoint, spacemaster } => {
                self.relocate_fleet(*fleet, self.resolve(waypoint)?, *spacemaster)
            }
            Do::Contact(contact) => self.report_contacts(&[*contact]).map(drop),
            Do::Explosion { system, at } => self.report_explosion(*system, *at).map(drop),
            Do::LostTrack(track) => self.report_lost_track(track).map(drop),
            Do::MarkPlanets { race, system, seed } => {
                let mut throw = die(*seed, 3);
                self.mark_planets(*race, *system, || 1 + throw() as u8).map(drop)
            }
            Do::Patrol { fleets, avoid_hostiles } => {
                let (race, system) = self.base_of(fleets)?;
                let hostiles = if *avoid_hostiles { self.hostile_fleets(race, system) } else { Vec::new() };
                self.patrol(race, system, fleets, &hostiles).map(drop)
            }
            Do::SendScouts { fleets } => self.send_scouts(self.base_of(fleets)?.0, fleets).map(drop),
            Do::Avoid { fleet, destination } => {
                let (race, system) = self.base_of(&[*fleet])?;
                self.avoid(*fleet, *destination, &self.hostile_stos(race, system)).map(drop)
            }
            Do::Retreat { fleets, seed } => {
                let (race, system) = self.base_of(fleets)?;
                fleets.iter().try_for_each(|&id| self.fleet_in(id, race, system).map(drop))?;
                self.retreat(
                    fleets,
                    &self.hostile_fleets(race, system),
                    &self.hostile_stos(race, system),
                    die(*seed, 360),
                )
                .map(drop)
            }
            Do::LaunchSalvo { fleet, waypoint, speed } => {
                let control = FireControl { missile: true, target: Some(self.resolve(waypoint)?) };
                self.launch_salvo(*fleet, &control, *speed).map(drop)
            }
        }
    }

    fn base_of(&self, fleets: &[FleetId]) -> Result<(RaceId, SystemId)> {
        let first = self.fleet(*fleets.first().ok_or_else(|| Error::invalid("the list of fleets is empty"))?)?;
        Ok((first.race, first.system))
    }
}

/// Throws from 0 to `sides` - 1.
fn die(seed: u64, sides: u64) -> impl FnMut() -> u16 {
    let mut throws = 0_u64;
    move || {
        throws += 1;
        (xxh3_64_with_seed(&throws.to_le_bytes(), seed) % sides) as u16
    }
}
