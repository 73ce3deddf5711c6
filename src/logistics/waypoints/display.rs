//! The tactical map's list of waypoints and its clusters.

use super::Kind;
use super::index::{Index, Slot};
use crate::logistics::{BodyId, FleetId, Point, RaceId, SystemId, WaypointId, World};

/// Things less than this far apart on each axis share a cluster.
const CLUSTER_KM: f64 = 1.0;

/// A row of the waypoint list.
#[derive(Clone, Debug, PartialEq)]
pub struct ListRow {
    /// The waypoint.
    pub id: WaypointId,
    /// Its number.
    pub number: i64,
    /// Its type, in words.
    pub kind: &'static str,
    /// Its name, or else its body's.
    pub name: String,
}

/// The things that the map draws at one place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    /// Where the first of them is.
    pub position: Point,
    /// The bodies.
    pub bodies: Vec<BodyId>,
    /// The waypoints, whose labels come after those of bodies and before those of fleets.
    pub waypoints: Vec<WaypointId>,
    /// The fleets.
    pub fleets: Vec<FleetId>,
}

impl Cluster {
    /// Joins each cluster to the first one that is less than `km` from it on each axis.
    pub fn merge(clusters: impl IntoIterator<Item = Self>, km: f64) -> Vec<Self> {
        let (mut merged, mut index) = (Vec::<Self>::new(), Index::default());
        for cluster in clusters {
            if let Some(slot) = index.first_within(cluster.position, km, |slot| slot) {
                let into = &mut merged[slot as usize];
                into.bodies.extend(cluster.bodies);
                into.waypoints.extend(cluster.waypoints);
                into.fleets.extend(cluster.fleets);
            } else {
                index.insert(cluster.position, merged.len() as Slot);
                merged.push(cluster);
            }
        }
        merged
    }
}

impl World {
    /// The waypoint list of a race's map of a system. Only an NPR's shows Transit POIs.
    pub fn waypoint_list(&self, race: RaceId, system: SystemId) -> Vec<ListRow> {
        let listed = self.waypoints.in_system(race, system).into_iter();
        listed
            .filter(|waypoint| waypoint.kind != Kind::TransitPoi || self.chart.is_npr(race))
            .map(|waypoint| {
                let body = waypoint.body.filter(|_| waypoint.name.is_empty());
                let name = body.and_then(|body| self.chart.body_name(race, body)).unwrap_or(&waypoint.name).to_owned();
                ListRow { id: waypoint.id, number: waypoint.number, kind: waypoint.kind.label(), name }
            })
            .collect()
    }

    /// The clusters of a race's map of a system: its bodies, and the race's waypoints of every type and its fleets.
    pub fn clusters(&self, race: RaceId, system: SystemId) -> Vec<Cluster> {
        let at = |position| Cluster { position, ..Cluster::default() };
        let bodies = self.chart.bodies.iter().filter(|(_, body)| body.system == system);
        let bodies = bodies.map(|(&id, body)| Cluster { bodies: vec![id], ..at(body.position) });
        let waypoints = self.waypoints.in_system(race, system).into_iter();
        let waypoints = waypoints.map(|waypoint| Cluster { waypoints: vec![waypoint.id], ..at(waypoint.position) });
        let fleets = self.fleets.iter().filter(|(_, fleet)| (fleet.race, fleet.system) == (race, system));
        let fleets = fleets.map(|(&id, fleet)| Cluster { fleets: vec![id], ..at(fleet.position) });
        Cluster::merge(bodies.chain(waypoints).chain(fleets), CLUSTER_KM)
    }
}
