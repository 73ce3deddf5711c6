//! An NPR's detours around surface-to-orbit (STO) weapons, its retreats, and the guard against running into an enemy.

use crate::Result;
use crate::logistics::{Destination, FleetId, Point, RaceId, SystemId, WaypointId, World};

/// A path is blocked when it passes strictly nearer than this to a hostile STO population.
const STO_RANGE_KM: f64 = 500_000.0;
const DETOUR_KM: f64 = 100_000_000.0;
const TURN_DEGREES: f64 = 10.0;
/// The direct path is the first.
const TESTS: u32 = 36;
/// An escape point is this many times as far from the fleet as the nearest enemy is.
const ESCAPE_FACTOR: f64 = 10.0;
/// How far a fleet runs from an enemy on its own spot.
const BLIND_ESCAPE_KM: f64 = 10_000_000.0;

impl World {
    /// Sends a fleet to a Manoeuvre Point if the way to `destination` is blocked and another bearing is clear.
    pub fn avoid(&mut self, fleet: FleetId, destination: Point, stos: &[Point]) -> Result<Option<WaypointId>> {
        stos.iter().chain([&destination]).try_for_each(|point| point.check())?;
        let detour = detour(self.fleet(fleet)?.position, destination, stos);
        detour.map(|point| self.send_to_new_point(fleet, "Manoeuvre Point", point)).transpose()
    }

    /// Sends fleets away from the nearest of `hostiles`, and returns their waypoints. `bearing` throws 0 to 359.
    ///
    /// As in the game, the first fleet that has to make a detour is the last to get an order.
    pub fn retreat(
        &mut self,
        fleets: &[FleetId],
        hostiles: &[Point],
        stos: &[Point],
        mut bearing: impl FnMut() -> u16,
    ) -> Result<Vec<WaypointId>> {
        hostiles.iter().chain(stos).try_for_each(|point| point.check())?;
        let mut plan = Vec::new();
        for &fleet in fleets {
            let here = self.fleet(fleet)?.position;
            let Some(&enemy) = hostiles.iter().min_by(|a, b| here.distance(**a).total_cmp(&here.distance(**b))) else {
                break;
            };
            let escape = if enemy == here {
                here.along(bearing().into(), BLIND_ESCAPE_KM)
            } else {
                here.toward(enemy, -ESCAPE_FACTOR)
            };
            let detour = detour(here, escape, stos);
            plan.push(detour.map_or((fleet, "Escape Point", escape), |point| (fleet, "Manoeuvre Point", point)));
            if detour.is_some() {
                break;
            }
        }
        plan.iter().try_for_each(|(.., point)| point.check())?;
        plan.into_iter().map(|(fleet, suffix, point)| self.send_to_new_point(fleet, suffix, point)).collect()
    }

    fn send_to_new_point(&mut self, fleet: FleetId, suffix: &str, point: Point) -> Result<WaypointId> {
        let waypoint = self.temporary_point(fleet, suffix, point)?;
        self.redeploy(fleet, &[waypoint]).map(|()| waypoint)
    }

    /// The waypoint of a fleet's current order, if a fleet of a race that it is hostile to sits exactly there.
    pub fn encounter_position(&self, fleet: FleetId) -> Result<Option<Point>> {
        let fleet = self.fleet(fleet)?;
        let Some(Destination::Waypoint(id)) = fleet.orders.front().map(|order| order.destination) else {
            return Ok(None);
        };
        let enemies = self.hostile_fleets(fleet.race, fleet.system);
        Ok(self.waypoints.get(id).map(|waypoint| waypoint.position).filter(|point| enemies.contains(point)))
    }

    /// Where the fleets are that a race is hostile to, as perfect sensors would report them.
    pub fn hostile_fleets(&self, race: RaceId, system: SystemId) -> Vec<Point> {
        let fleets = self.fleets.values().filter(|fleet| fleet.system == system && self.is_hostile(race, fleet.race));
        fleets.map(|fleet| fleet.position).collect()
    }

    /// Where the colonies with STO weapons are that a race is hostile to.
    pub fn hostile_stos(&self, race: RaceId, system: SystemId) -> Vec<Point> {
        let armed = self.colonies.values().filter(|at| at.sto && at.system == system && self.is_hostile(race, at.race));
        armed.map(|colony| self.chart.position_of(colony.body)).collect()
    }

    fn is_hostile(&self, race: RaceId, to: RaceId) -> bool {
        race != to && self.chart.races.get(&race).is_some_and(|race| race.knowledge.hostile_to.contains(&to))
    }
}

/// The first clear point clockwise of a blocked path.
fn detour(from: Point, to: Point, stos: &[Point]) -> Option<Point> {
    let clear = |to| stos.iter().all(|&sto| distance_to_path(sto, from, to) >= STO_RANGE_KM);
    let bearing = libm::atan2(to.x - from.x, from.y - to.y).to_degrees();
    let mut turns = (1..TESTS).map(|turn| from.along(bearing + f64::from(turn) * TURN_DEGREES, DETOUR_KM));
    if clear(to) { None } else { turns.find(|&point| clear(point)) }
}

fn distance_to_path(point: Point, from: Point, to: Point) -> f64 {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
    point.distance(from.toward(to, along.clamp(0.0, 1.0)))
}
