//! Waypoints as the targets of missiles.

use std::collections::BTreeMap;

use super::{Kind, Waypoint};
use crate::Result;
use crate::error::ensure;
use crate::logistics::fleets::check_speed;
use crate::logistics::ids::find_mut;
use crate::logistics::{Event, FleetId, Happening, Point, RaceId, SalvoId, Seconds, SystemId, WaypointId, World};

/// As much of a fire control as concerns waypoints.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FireControl {
    /// Whether it is for missiles.
    pub missile: bool,
    /// Its target, which is looked up again at launch.
    pub target: Option<WaypointId>,
}

impl FireControl {
    /// Makes a waypoint its target.
    pub fn assign(&mut self, waypoint: WaypointId) -> Result<()> {
        ensure!(self.missile, "Waypoints may only be assigned to missile fire controls");
        self.target = Some(waypoint);
        Ok(())
    }
}

/// What a launch knows of a waypoint target.
#[derive(Clone, Debug, PartialEq)]
pub struct Lock {
    /// The waypoint's full display name.
    pub label: String,
    /// Always 0.
    pub speed: f64,
    /// What the range test reads. It is not the distance to the waypoint.
    pub range_km: f64,
}

/// Missiles in flight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Salvo {
    /// Their owner.
    pub race: RaceId,
    /// Their system.
    pub system: SystemId,
    /// Where they are.
    pub position: Point,
    /// In km/s.
    pub speed: f64,
    /// The game's `TargetID`, which moving the waypoint clears.
    pub target: Option<WaypointId>,
    /// The waypoint that they fly to, even after it is moved or deleted.
    pub remembered: Option<WaypointId>,
    /// Where that is, or last was.
    pub aim: Point,
}

impl World {
    /// The salvos.
    pub fn salvos(&self) -> &BTreeMap<SalvoId, Salvo> {
        &self.salvos
    }

    /// The waypoints that a fleet's combat tree offers, in order of full display name.
    pub fn missile_targets(&self, fleet: FleetId) -> Result<Vec<&Waypoint>> {
        let fleet = self.fleet(fleet)?;
        let mut targets = self.waypoints.in_system(fleet.race, fleet.system);
        targets.sort_by_cached_key(|waypoint| waypoint.full_name(&self.chart).to_lowercase());
        Ok(targets)
    }

    /// Looks up a fire control's waypoint. `range_km` is 0, or what an earlier fire control of the ship left there.
    pub fn lock(&self, control: &FireControl, range_km: f64) -> Option<Lock> {
        Some(Lock { label: self.waypoints.get(control.target?)?.full_name(&self.chart), speed: 0.0, range_km })
    }

    /// Fires from a fleet's position. If the waypoint is gone, nothing is fired: the game's Targeting Problem.
    pub fn launch_salvo(&mut self, fleet: FleetId, control: &FireControl, speed: f64) -> Result<Option<SalvoId>> {
        check_speed(speed)?;
        let from = self.fleet(fleet)?;
        let Some(&Waypoint { id, position: aim, .. }) = control.target.and_then(|id| self.waypoints.get(id)) else {
            self.record(Happening::TargetingProblem { fleet, name: from.name.clone() });
            return Ok(None);
        };
        let (race, system, position) = (from.race, from.system, from.position);
        self.last_salvo.0 += 1;
        self.salvos.insert(
            self.last_salvo,
            Salvo { race, system, position, speed, target: Some(id), remembered: Some(id), aim },
        );
        Ok(Some(self.last_salvo))
    }

    /// Replaces a salvo with its second stage. One that cannot move drops the waypoint.
    pub fn release_second_stage(&mut self, salvo: SalvoId, speed: f64) -> Result<()> {
        check_speed(speed)?;
        let salvo = find_mut(&mut self.salvos, salvo)?;
        salvo.speed = speed;
        if speed == 0.0 {
            (salvo.target, salvo.remembered) = (None, None);
        }
        Ok(())
    }

    /// Call this whenever waypoints have moved.
    pub(super) fn refresh_salvo_aims(&mut self) {
        for salvo in self.salvos.values_mut() {
            salvo.aim = salvo.remembered.and_then(|id| self.waypoints.get(id)).map_or(salvo.aim, |at| at.position);
        }
    }

    /// One sub-pulse. A salvo that reaches its waypoint is spent.
    pub(crate) fn move_salvos(&mut self, length: Seconds, events: &mut Vec<Event>) {
        self.salvos.retain(|&id, salvo| {
            let Some(waypoint) = salvo.remembered else { return true };
            let (reach, distance) = (salvo.speed * length.0 as f64, salvo.position.distance(salvo.aim));
            if reach < distance {
                salvo.position = salvo.position.toward(salvo.aim, reach / distance);
                return true;
            }
            let reached = self.waypoints.get(waypoint);
            let name = reached.map(Waypoint::display_name);
            if reached.is_some_and(|waypoint| waypoint.kind == Kind::Temporary) {
                self.waypoints.mark(waypoint);
            }
            events.push(Event {
                time: self.clock.now,
                what: Happening::SalvoArrived { salvo: id, waypoint, name, at: salvo.aim },
            });
            false
        });
    }
}
