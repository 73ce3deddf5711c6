//! The nearest-waypoint search, in one system and across jump points, and the standing orders that use it.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Kind, Waypoint, Waypoints};
use crate::Result;
use crate::logistics::ids::find;
use crate::logistics::{
    Destination, FleetId, JumpPointId, MoveAction, Point, RaceId, System, SystemId, WaypointId, World,
};

/// A question for the nearest-waypoint search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Search {
    /// Whose waypoints.
    pub race: RaceId,
    /// In which system.
    pub system: SystemId,
    /// Of which type.
    pub kind: Kind,
    /// Owned by this fleet, or by none.
    pub fleet: Option<FleetId>,
    /// Nearest to this.
    pub origin: Point,
}

/// A waypoint that a search across systems found.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// The waypoint.
    pub waypoint: WaypointId,
    /// The jump points to go through, in order.
    pub route: Vec<JumpPointId>,
}

/// The standing orders that concern waypoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StandingOrder {
    /// "MV: Point of Interest": to the nearest Urgent POI, or else the nearest POI.
    PointOfInterest,
    /// "MV: Rendezvous Point".
    Rendezvous,
    /// "MV: Fleet Waypoint".
    FleetWaypoint,
    /// "LG: Transfer Fuel and Return".
    TransferFuelAndReturn,
}

/// A race, the system that one of its Move to Location orders starts in, and that order's waypoint.
pub(super) type Reservations = FxHashSet<(RaceId, SystemId, WaypointId)>;

impl Waypoints {
    /// The waypoint with the shortest way through `system`. Points of interest that are `reserved` do not count.
    pub fn nearest(
        &self,
        search: &Search,
        system: &System,
        reserved: impl Fn(WaypointId) -> bool,
    ) -> Option<&Waypoint> {
        let reservable = matches!(search.kind, Kind::Poi | Kind::UrgentPoi | Kind::TransitPoi);
        let free = |waypoint: &Waypoint| !(reservable && reserved(waypoint.id));
        if let Some(fleet) = search.fleet {
            let wanted = (search.race, search.system, search.kind);
            let owned = self.owned_by(fleet).filter(|at| (at.race, at.system, at.kind) == wanted && free(at));
            let km = |waypoint: &Waypoint| system.travel_km(search.origin, waypoint.position);
            return owned.min_by(|a, b| km(a).total_cmp(&km(b)));
        }
        let sector = self.sector(search.race, search.system)?;
        let rank = |slot| Some(sector.get(slot)).filter(|at| at.fleet.is_none() && free(at)).map(|at| at.id);
        sector.index(search.kind)?.nearest(search.origin, system, rank).map(|(slot, _)| sector.get(slot))
    }
}

impl World {
    /// Answers many searches in parallel. They do not reserve anything from each other.
    pub fn nearest_waypoints(&self, searches: &[Search]) -> Result<Vec<Option<WaypointId>>> {
        let reservations = self.reservations();
        let found = searches.par_iter().with_min_len(256).map(|search| {
            search.origin.check()?;
            Ok(self.nearest(search, find(&self.chart.systems, search.system)?, &reservations))
        });
        found.collect::<Vec<_>>().into_iter().collect()
    }

    pub(super) fn nearest(&self, search: &Search, system: &System, reservations: &Reservations) -> Option<WaypointId> {
        let reserved = |id| reservations.contains(&(search.race, search.system, id));
        self.waypoints.nearest(search, system, reserved).map(|waypoint| waypoint.id)
    }

    pub(super) fn reservations(&self) -> Reservations {
        let orders = self.waypoint_orders().filter(|(_, order, _)| order.action == MoveAction::MOVE_TO_LOCATION);
        orders.map(|(fleet, order, waypoint)| (fleet.race, order.start_system, waypoint)).collect()
    }

    /// Looks for each of `kinds` in the fleet's system, then in the others that it can reach, nearest first.
    pub fn search_from(&self, fleet: FleetId, kinds: &[Kind]) -> Result<Option<Found>> {
        let (from, reservations) = (self.fleet(fleet)?, self.reservations());
        if kinds == [Kind::Fleet] && self.waypoints.owned_by(fleet).next().is_none() {
            return Ok(None);
        }
        Ok(self
            .chart
            .explore(from.race, from.system, from.position, |system, origin| {
                let chart = self.chart.systems.get(&system)?;
                kinds.iter().find_map(|&kind| {
                    let search =
                        Search { race: from.race, system, kind, fleet: (kind == Kind::Fleet).then_some(fleet), origin };
                    self.nearest(&search, chart, &reservations)
                })
            })
            .map(|(waypoint, route)| Found { waypoint, route }))
    }

    /// Acts once on a standing order, adding to the fleet's queue. Returns whether there was anywhere to go.
    pub fn follow_standing_order(&mut self, fleet: FleetId, order: StandingOrder) -> Result<bool> {
        let kinds: &[Kind] = match order {
            StandingOrder::PointOfInterest => &[Kind::UrgentPoi, Kind::Poi],
            StandingOrder::Rendezvous => &[Kind::Rendezvous],
            StandingOrder::FleetWaypoint => &[Kind::Fleet],
            StandingOrder::TransferFuelAndReturn => return self.transfer_fuel_and_return(fleet),
        };
        let found = self.search_from(fleet, kinds)?;
        found
            .map(|found| self.route_to_waypoint(fleet, found.waypoint, MoveAction::MOVE_TO_LOCATION))
            .transpose()
            .map(|sent| sent.is_some())
    }

    fn transfer_fuel_and_return(&mut self, id: FleetId) -> Result<bool> {
        let fleet = self.fleet(id)?;
        let (race, system, here) = (fleet.race, fleet.system, fleet.position);
        let chart = find(&self.chart.systems, system)?;
        let depots = self.colonies.iter().filter(|(_, at)| at.refuels && (at.race, at.system) == (race, system));
        let km = |to| if fleet.uses_lagrange { chart.travel_km(here, to) } else { here.distance(to) };
        let depots = depots.map(|(&id, colony)| (id, km(self.chart.position_of(colony.body))));
        let Some((depot, _)) = depots.min_by(|a, b| a.1.total_cmp(&b.1)) else { return Ok(false) };
        let back = match self.chart.bodies.iter().find(|(_, body)| (body.system, body.position) == (system, here)) {
            Some((&body, _)) => Destination::Body(body),
            None => Destination::Waypoint(self.temporary_point(id, "Return Point", here)?),
        };
        self.queue(id, Destination::Colony(depot), MoveAction::OTHER)?;
        self.queue(id, back, MoveAction::MOVE_TO_LOCATION)?;
        Ok(true)
    }
}
