//! Get-or-create within a world, and what passing time does to waypoints.

use rustc_hash::FxHashSet;

use super::{Kind, Placed, Request, Waypoint, Waypoints};
use crate::Result;
use crate::logistics::ids::find;
use crate::logistics::{Event, Fleet, FleetId, Happening, Point, RaceId, Removal, SystemId, WaypointId, World};

impl World {
    /// The waypoints.
    pub fn waypoints(&self) -> &Waypoints {
        &self.waypoints
    }

    /// Runs the get-or-create rule for each request, in parallel, or for none if one names something unknown.
    ///
    /// The world fills in the time, whether the race is an NPR and where a body is.
    pub fn get_or_create(&mut self, mut requests: Vec<Request>) -> Result<Vec<Placed>> {
        for request in &mut requests {
            self.chart.check_place(request.system, request.position)?;
            (request.time, request.npr) = (self.clock.now, find(&self.chart.races, request.race)?.npr);
            if let Some((body, position)) = &mut request.body {
                *position = find(&self.chart.bodies, *body)?.position;
            }
            request.jump_point.map(|id| find(&self.chart.jump_points, id)).transpose()?;
            request.owner().map(|id| self.fleet(id)).transpose()?;
        }
        let placed = self.waypoints.get_or_create_all(&requests)?;
        if let Some(journal) = &mut self.journal {
            journal.extend(requests.iter().zip(&placed).map(|(request, placed)| placed.happening(request)));
        }
        Ok(placed)
    }

    pub(super) fn get_or_create_one(&mut self, request: Request) -> Result<Placed> {
        Ok(self.get_or_create(vec![request])?.swap_remove(0))
    }

    /// Marks where a fleet is as the spot that it returns to.
    pub fn create_fleet_waypoint(&mut self, fleet: FleetId) -> Result<Placed> {
        self.get_or_create_one(self.fleet_waypoint_request(fleet, self.fleet(fleet)?))
    }

    pub(crate) fn fleet_waypoint_request(&self, id: FleetId, fleet: &Fleet) -> Request {
        Request {
            time: self.clock.now,
            body: fleet.orbit_body.and_then(|body| Some((body, self.chart.bodies.get(&body)?.position))),
            name: format!("{} Waypoint", fleet.name),
            fleet: Some(id),
            ..Request::at(fleet.race, fleet.system, Kind::Fleet, fleet.position)
        }
    }

    /// A Temporary waypoint named after a fleet.
    pub(super) fn temporary_point(&mut self, fleet: FleetId, suffix: &str, at: Point) -> Result<WaypointId> {
        let Fleet { name, race, system, .. } = self.fleet(fleet)?;
        let request = Request { name: format!("{name} {suffix}"), ..Request::at(*race, *system, Kind::Temporary, at) };
        Ok(self.get_or_create_one(request)?.id)
    }

    /// The end of an increment.
    pub(crate) fn purge_waypoints(&mut self, events: &mut Vec<Event>) {
        let purged = self.waypoints.purge();
        events.extend(purged.iter().map(|waypoint| self.event(waypoint.removed(Removal::Reached))));
    }

    /// A construction cycle, after the bodies have moved.
    pub(crate) fn age_waypoints(&mut self, events: &mut Vec<Event>) {
        let position_of = |body| self.chart.bodies.get(&body).map(|body| body.position);
        self.waypoints.follow_bodies(position_of);
        for fleet in self.fleets.values_mut() {
            fleet.position = fleet.orbit_body.and_then(position_of).unwrap_or(fleet.position);
        }
        self.refresh_salvo_aims();
        let targeted: FxHashSet<_> = self.waypoint_orders().map(|(_, _, waypoint)| waypoint).collect();
        let expired = self.waypoints.expire(self.clock.now, |id| targeted.contains(&id));
        events.extend(expired.iter().map(|waypoint| self.event(waypoint.removed(Removal::Expired))));
    }
}

impl Request {
    /// A request with no body, jump point, name or fleet.
    pub fn at(race: RaceId, system: SystemId, kind: Kind, position: Point) -> Self {
        Self { race, system, kind, position, ..Self::default() }
    }
}

impl Placed {
    pub(crate) fn happening(&self, request: &Request) -> Happening {
        let (waypoint, name, race, system) = (self.id, self.display_name(), request.race, request.system);
        match self.created {
            true => Happening::WaypointCreated { waypoint, name, race, system, replaced: self.replaced },
            false => Happening::WaypointReused { waypoint, name, race, system },
        }
    }
}

impl Waypoint {
    pub(crate) fn removed(&self, cause: Removal) -> Happening {
        let Self { id: waypoint, race, system, position: at, .. } = *self;
        Happening::WaypointRemoved { waypoint, name: self.display_name(), race, system, at, cause }
    }
}
