//! What a player does with waypoints on the tactical map and in the fleet window.

use serde::{Deserialize, Serialize};

use super::{Kind, Placed, Request, Waypoint};
use crate::Result;
use crate::error::ensure;
use crate::logistics::ids::{find, find_mut};
use crate::logistics::{
    Body, BodyClass, BodyId, Colony, ColonyId, FleetId, Point, RaceId, Removal, SystemId, WaypointId, World,
};

/// A click snaps to a body within this many pixels on each axis.
const SNAP_PIXELS: f64 = 5.0;

/// A place on the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    /// A point in space.
    At(Point),
    /// A body.
    Body(BodyId),
    /// A click, which means the body under it if there is one.
    Click {
        /// The system that the map shows.
        system: SystemId,
        /// The point clicked.
        at: Point,
        /// The map's scale.
        km_a_pixel: f64,
    },
}

impl World {
    /// The body, if any, and the position that a spot stands for.
    pub fn snap(&self, race: RaceId, spot: Spot) -> Result<(Option<BodyId>, Point)> {
        match spot {
            Spot::At(at) => at.check().map(|()| (None, at)),
            Spot::Body(body) => Ok((Some(body), find(&self.chart.bodies, body)?.position)),
            Spot::Click { system, at, km_a_pixel } => {
                ensure!(
                    km_a_pixel > 0.0 && km_a_pixel.is_finite(),
                    "the scale is {km_a_pixel} km a pixel, but must be above 0"
                );
                let near = |to: Point| (to.x - at.x).abs().max((to.y - at.y).abs()) <= SNAP_PIXELS * km_a_pixel;
                let hit = self.clusters(race, system).into_iter().find(|at| !at.bodies.is_empty() && near(at.position));
                let body = hit.into_iter().flat_map(|cluster| cluster.bodies).min_by(|a, b| {
                    let (a, b) = (&self.chart.bodies[a], &self.chart.bodies[b]);
                    a.class.cmp(&b.class).then(b.radius.total_cmp(&a.radius))
                });
                self.snap(race, body.map_or(Spot::At(at), Spot::Body))
            }
        }
    }

    /// Places a waypoint, as the map's buttons do.
    pub fn create_waypoint(
        &mut self,
        race: RaceId,
        system: SystemId,
        kind: Kind,
        spot: Spot,
        name: &str,
    ) -> Result<Placed> {
        ensure!(
            kind != Kind::Fleet,
            "a fleet waypoint needs its fleet; in a scenario, the event create_fleet_waypoint makes one"
        );
        self.get_or_create_one(Request { name: name.to_owned(), ..self.spot_request(race, system, kind, spot)? })
    }

    /// Places a fleet's waypoint away from the fleet, as Set Fleet WP does. It gets the bare name of the fleet.
    pub fn set_fleet_waypoint(&mut self, fleet: FleetId, system: SystemId, spot: Spot) -> Result<Placed> {
        let owner = self.fleet(fleet)?;
        let request = self.spot_request(owner.race, system, Kind::Fleet, spot)?;
        self.get_or_create_one(Request { name: owner.name.clone(), fleet: Some(fleet), ..request })
    }

    fn spot_request(&self, race: RaceId, system: SystemId, kind: Kind, spot: Spot) -> Result<Request> {
        let (body, position) = self.snap(race, spot)?;
        if let Some(body) = body.map(|id| &self.chart.bodies[&id]) {
            ensure!(body.system == system, "{} is in another system", body.name);
        }
        Ok(Request { body: body.map(|body| (body, position)), ..Request::at(race, system, kind, position) })
    }

    /// The Deep Space Location mode: a colony on a new fixed asteroid, and no waypoint.
    pub fn create_deep_space_colony(
        &mut self,
        race: RaceId,
        system: SystemId,
        at: Point,
        name: &str,
    ) -> Result<ColonyId> {
        self.chart.check_place(system, at)?;
        // The IDs of what is gone are not given out again, since colonies, waypoints and packets may still hold them.
        let body = BodyId(self.chart.bodies.keys().chain(self.former.bodies.keys()).max().map_or(1, |id| id.0 + 1));
        let id = ColonyId(self.colonies.keys().chain(self.former.colonies.keys()).max().map_or(1, |id| id.0 + 1));
        self.put_colony(id, Colony { name: name.to_owned(), race, system, body, ..Colony::default() })?;
        let rock = Body { name: name.to_owned(), system, class: BodyClass::ASTEROID, position: at, ..Body::default() };
        self.chart.bodies.insert(body, rock);
        Ok(id)
    }

    /// Moves a waypoint. Salvos aimed at it lose their target ID, but fly on to it.
    pub fn move_waypoint(&mut self, id: WaypointId, to: Spot) -> Result<()> {
        let (body, position) = self.snap(self.waypoints.find(id)?.race, to)?;
        self.waypoints.relocate(id, body, position)?;
        self.salvos.values_mut().filter(|salvo| salvo.target == Some(id)).for_each(|salvo| salvo.target = None);
        self.refresh_salvo_aims();
        Ok(())
    }

    /// Deletes a waypoint at once. Orders and salvos bound for it are left as they are.
    pub fn delete_waypoint(&mut self, id: WaypointId) -> Result<Waypoint> {
        let waypoint = self.waypoints.find(id)?.clone();
        self.waypoints.remove(id);
        self.record(waypoint.removed(Removal::Deleted));
        Ok(waypoint)
    }

    /// Deletes every waypoint that the [list](Self::waypoint_list) shows.
    pub fn delete_listed_waypoints(&mut self, race: RaceId, system: SystemId) -> Result<Vec<Waypoint>> {
        find(&self.chart.races, race).and(find(&self.chart.systems, system))?;
        self.waypoint_list(race, system).into_iter().map(|row| self.delete_waypoint(row.id)).collect()
    }

    /// A race's Rendezvous waypoints in every system, in order of name.
    pub fn rendezvous_points(&self, race: RaceId) -> Vec<&Waypoint> {
        let mut points: Vec<_> =
            self.waypoints.iter().filter(|at| (at.race, at.kind) == (race, Kind::Rendezvous)).collect();
        points.sort_by_cached_key(|point| point.name.to_lowercase());
        points
    }

    /// Puts a fleet straight at one of its race's rendezvous points, with its orders.
    pub fn relocate_fleet(&mut self, fleet: FleetId, to: WaypointId, spacemaster: bool) -> Result<()> {
        let (to, fleet) = (self.waypoints.find(to)?, find_mut(&mut self.fleets, fleet)?);
        ensure!(
            (to.race, to.kind) == (fleet.race, Kind::Rendezvous),
            "{} is not a rendezvous point of the fleet's race",
            to.display_name()
        );
        ensure!(spacemaster || fleet.ships == 0, "SM Mode required to move non-empty fleets");
        (fleet.system, fleet.position, fleet.orbit_body, fleet.assigned_colony) =
            (to.system, to.position, to.body, None);
        Ok(())
    }
}
