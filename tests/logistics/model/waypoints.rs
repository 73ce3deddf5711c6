//! The waypoint rules on one plain list, scanned for every question.

use orefield::logistics::waypoints::{Kind, Placed, Request, Search, Waypoint};
use orefield::logistics::{Point, System, WaypointId};

#[derive(Clone, Default)]
pub struct List {
    pub all: Vec<Waypoint>,
    pub last_id: i64,
}

impl List {
    pub fn get_or_create(&mut self, request: &Request) -> Placed {
        let kind = if request.kind == Kind::Named { Kind::Normal } else { request.kind };
        let placed = |at: &Waypoint, created, replaced| Placed {
            id: at.id,
            number: at.number,
            kind,
            name: at.name.clone(),
            created,
            replaced,
        };
        let merges = request.npr && matches!(kind, Kind::Poi | Kind::UrgentPoi);
        for km in [1.0, 5_000_000.0].into_iter().take(if merges { 2 } else { 1 }) {
            let found = self.all.iter_mut().find(|at| {
                (at.race, at.system, at.kind) == (request.race, request.system, kind)
                    && (at.position.x - request.position.x).abs() < km
                    && (at.position.y - request.position.y).abs() < km
            });
            if let Some(waypoint) = found {
                waypoint.created = request.time;
                return placed(waypoint, false, None);
            }
        }
        let fleet = request.fleet.filter(|fleet| fleet.0 > 0);
        let earlier = fleet.and_then(|_| self.all.iter().position(|at| at.fleet == fleet));
        let replaced = earlier.map(|index| self.all.remove(index).id);
        let neighbours = self.all.iter().filter(|at| (at.race, at.system) == (request.race, request.system));
        let number = neighbours.map(|at| at.number).max().unwrap_or(0) + 1;
        self.last_id += 1;
        let waypoint = Waypoint {
            id: WaypointId(self.last_id),
            race: request.race,
            system: request.system,
            kind,
            number,
            name: request.name.clone(),
            created: request.time,
            position: request.body.map_or(request.position, |body| body.1),
            body: request.body.map(|body| body.0),
            jump_point: request.jump_point,
            fleet,
        };
        placed(self.all.push_mut(waypoint), true, replaced)
    }

    pub fn nearest(
        &self,
        search: &Search,
        system: &System,
        reserved: impl Fn(WaypointId) -> bool,
    ) -> Option<WaypointId> {
        let reservable = matches!(search.kind, Kind::Poi | Kind::UrgentPoi | Kind::TransitPoi);
        let candidates = self.all.iter().filter(|at| {
            (at.race, at.system, at.kind, at.fleet) == (search.race, search.system, search.kind, search.fleet)
                && !(reservable && reserved(at.id))
        });
        let lengths = candidates.map(|at| (travel_km(system, search.origin, at.position), at.id));
        lengths.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }
}

pub fn travel_km(system: &System, from: Point, to: Point) -> f64 {
    let mut km = from.distance(to);
    for (i, entry) in system.lagrange_points.iter().enumerate() {
        for (j, exit) in system.lagrange_points.iter().enumerate() {
            if i != j {
                km = km.min(from.distance(entry.position) + exit.position.distance(to));
            }
        }
    }
    km
}
