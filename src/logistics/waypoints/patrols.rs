//! How an NPR uses its points of interest: patrol routes, scouts and jump points to guard. The caller picks the fleets.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Index;
use super::{Kind, Search, Waypoint};
use crate::error::ensure;
use crate::logistics::ids::find;
use crate::logistics::{FleetId, JumpPointId, MoveAction, Point, RaceId, System, SystemId, WaypointId, World};
use crate::{Error, Result};

/// With the exclusion on, points strictly nearer than this to a hostile fleet are left out.
const EXCLUSION_KM: f64 = 100_000_000.0;
/// A point is covered by an assigned one whose way to it is strictly shorter than this.
const COVER_KM: f64 = 50_000_000.0;
/// The game's limit is 20, but it counts from 1.
const MAX_STOPS: usize = 19;

impl World {
    /// Gives each fleet a route over the uncovered points of interest, and returns its stops.
    ///
    /// `hostiles` are the hostile fleets to keep away from: none with the exclusion off. As in the game, the fleets of
    /// one pass all draw on the same points. A fleet that gets no stops keeps its orders.
    pub fn patrol(
        &mut self,
        race: RaceId,
        system: SystemId,
        fleets: &[FleetId],
        hostiles: &[Point],
    ) -> Result<Vec<Vec<WaypointId>>> {
        let chart = find(&self.chart.systems, system)?;
        hostiles.iter().try_for_each(|at| at.check())?;
        let starts = fleets.iter().map(|&id| Ok(self.fleet_in(id, race, system)?.position));
        let starts = starts.collect::<Result<Vec<_>>>()?;

        let mut points = self.waypoints.in_system(race, system);
        points.retain(|point| matches!(point.kind, Kind::Poi | Kind::UrgentPoi));
        points.retain(|point| hostiles.iter().all(|hostile| hostile.distance(point.position) >= EXCLUSION_KM));
        let orders =
            self.waypoint_orders().filter(|(fleet, order, _)| (fleet.race, order.start_system) == (race, system));
        let targeted: FxHashSet<_> = orders.map(|(_, _, waypoint)| waypoint).collect();
        let (assigned, mut points): (Vec<_>, Vec<_>) =
            points.into_iter().partition(|point| targeted.contains(&point.id));
        let assigned = Index::of(assigned.iter().map(|point| point.position));
        points.retain(|point| assigned.nearest(point.position, chart, Some).is_none_or(|(_, km)| km >= COVER_KM));
        if points.iter().any(|point| point.kind == Kind::UrgentPoi) {
            points.retain(|point| point.kind == Kind::UrgentPoi);
        }

        let index = Index::of(points.iter().map(|point| point.position));
        let routes: Vec<_> = starts.into_iter().map(|start| chain(&points, &index, chart, start)).collect();
        for (&fleet, stops) in fleets.iter().zip(&routes).filter(|(_, stops)| !stops.is_empty()) {
            self.redeploy(fleet, stops)?;
        }
        Ok(routes)
    }

    /// The systems that want a scout: those with an Urgent POI, then those with a POI, each by falling value and then ID.
    pub fn scout_targets(&self, race: RaceId) -> Result<Vec<(SystemId, Kind)>> {
        let values = &find(&self.chart.races, race)?.knowledge.system_values;
        let systems_with = |kind| {
            let points = self.waypoints.iter().filter(|point| (point.race, point.kind) == (race, kind));
            let systems: BTreeSet<_> =
                points.map(|at| (Reverse(values.get(&at.system).unwrap_or(&0)), at.system)).collect();
            systems.into_iter().map(move |(_, system)| (system, kind))
        };
        Ok(systems_with(Kind::UrgentPoi).chain(systems_with(Kind::Poi)).collect())
    }

    /// Sends one of `scouts` to each target in turn: the first that can reach a free point there. Returns who goes where.
    pub fn send_scouts(&mut self, race: RaceId, scouts: &[FleetId]) -> Result<Vec<(FleetId, SystemId)>> {
        for &id in scouts {
            ensure!(self.fleet(id)?.race == race, "{} is not that race's", self.fleet(id)?.name);
        }
        let arrivals = |id: FleetId| {
            let (fleet, mut arrivals) = (&self.fleets[&id], FxHashMap::default());
            self.chart.explore(race, fleet.system, fleet.position, |system, origin| {
                arrivals.insert(system, origin);
                None::<()>
            });
            (id, arrivals)
        };
        let mut idle: Vec<_> = scouts.par_iter().copied().map(arrivals).collect();
        let (mut reservations, mut sent) = (self.reservations(), Vec::new());
        for (system, kind) in self.scout_targets(race)? {
            let choice = idle.iter().find_map(|(id, arrivals)| {
                let search = Search { race, system, kind, fleet: None, origin: *arrivals.get(&system)? };
                Some((*id, self.nearest(&search, self.chart.systems.get(&system)?, &reservations)?))
            });
            if let Some((fleet, waypoint)) = choice {
                self.redeploy(fleet, &[waypoint])?;
                idle.retain(|&(id, _)| id != fleet);
                sent.push((fleet, system));
                reservations = self.reservations();
            }
        }
        Ok(sent)
    }

    /// The jump points of a race's Transit POIs, in one system or in all. As in the game, one without any is an error.
    pub fn jump_points_to_cover(&self, race: RaceId, system: Option<SystemId>) -> Result<Vec<JumpPointId>> {
        let points = self.waypoints.iter().filter(|point| (point.race, point.kind) == (race, Kind::TransitPoi));
        let points = points.filter(|point| system.is_none_or(|system| point.system == system));
        points
            .map(|point| {
                let jump_point = point.jump_point.filter(|id| self.chart.jump_points.contains_key(id));
                jump_point.ok_or_else(|| Error::invalid(format!("{} has no jump point to cover", point.display_name())))
            })
            .collect()
    }

    /// Replaces a fleet's orders with moves to these waypoints, which it can reach.
    pub(super) fn redeploy(&mut self, fleet: FleetId, stops: &[WaypointId]) -> Result<()> {
        self.fleets.entry(fleet).and_modify(|fleet| {
            fleet.orders.clear();
            fleet.redeployed = true;
        });
        stops.iter().try_for_each(|&stop| self.route_to_waypoint(fleet, stop, MoveAction::MOVE_TO_LOCATION))
    }
}

/// Each stop is the nearest to the one before.
fn chain(points: &[&Waypoint], index: &Index, system: &System, mut from: Point) -> Vec<WaypointId> {
    let mut stops = Vec::new();
    while stops.len() < MAX_STOPS {
        let unvisited = |slot| Some(points[slot as usize].id).filter(|id| !stops.contains(id));
        let Some((slot, _)) = index.nearest(from, system, unvisited) else { break };
        stops.push(points[slot as usize].id);
        from = points[slot as usize].position;
    }
    stops
}
