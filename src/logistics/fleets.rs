//! Fleets and their move orders, as far as waypoints need them.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::ids::{find, find_mut};
use super::{
    BodyId, ColonyId, Event, FleetId, Happening, JumpPointId, Point, Pulses, RaceId, Seconds, SystemId, WaypointId,
    World,
};
use crate::error::ensure;
use crate::{Error, Result};

/// The game's `MoveActionID`. Apart from creating a fleet waypoint, what an action does on arrival is not modelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveAction(pub i64);

impl MoveAction {
    /// Ours, for a jump or a transfer of fuel.
    pub const OTHER: Self = Self(0);
    /// The default action, and the only one that reserves a point of interest.
    pub const MOVE_TO_LOCATION: Self = Self(2);
    /// Creates the fleet's waypoint where it arrives.
    pub const CREATE_FLEET_WAYPOINT: Self = Self(236);
    /// The actions that the game offers for a waypoint.
    pub const FOR_WAYPOINTS: [(Self, &str); 20] = [
        (Self::MOVE_TO_LOCATION, "Move to Location"),
        (Self(8), "Divide Fleet into Single Ships"),
        (Self(30), "Refuel from own Tankers"),
        (Self(69), "Activate Shields"),
        (Self(70), "Deactivate Shields"),
        (Self(95), "Detach Non-Survey Ships"),
        (Self(99), "Deploy Escorts"),
        (Self(100), "Detach Tankers"),
        (Self(101), "Detach Colliers"),
        (Self(102), "Active Sensors On"),
        (Self(103), "Active Sensors Off"),
        (Self(112), "Send Message"),
        (Self(122), "Activate Transponder - Friendly"),
        (Self(123), "Deactivate Transponder"),
        (Self(128), "Resupply from own Supply Ships"),
        (Self(133), "Launch Ready Ordnance"),
        (Self(161), "Release Tractored Ships"),
        (Self(188), "Detach Supply Ships"),
        (Self(221), "Activate Transponder - All"),
        (Self::CREATE_FLEET_WAYPOINT, "Create Fleet Waypoint"),
    ];
}

/// Where an order leads. It is looked up again at each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A waypoint.
    Waypoint(WaypointId),
    /// A body.
    Body(BodyId),
    /// A colony.
    Colony(ColonyId),
    /// A jump point, to go through.
    JumpPoint(JumpPointId),
    /// The indexes of the Lagrange points of the start system to enter and to leave by.
    Lagrange(usize, usize),
}

/// A move order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    /// What to do on arrival.
    pub action: MoveAction,
    /// The system that the fleet will be in when the order starts.
    pub start_system: SystemId,
    /// Where to go.
    pub destination: Destination,
}

/// A fleet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fleet {
    /// Its name.
    pub name: String,
    /// Its owner.
    pub race: RaceId,
    /// Its system.
    pub system: SystemId,
    /// Where it is.
    pub position: Point,
    /// In km/s.
    pub speed: f64,
    /// How many ships it has.
    pub ships: i64,
    /// The body that carries it along.
    pub orbit_body: Option<BodyId>,
    /// The colony that it is assigned to.
    pub assigned_colony: Option<ColonyId>,
    /// Whether its routes include Lagrange jumps.
    pub uses_lagrange: bool,
    /// Whether an NPR rule has given it new orders.
    pub redeployed: bool,
    /// Its queue.
    pub orders: VecDeque<Order>,
}

pub(crate) fn check_speed(speed: f64) -> Result<()> {
    ensure!((0.0..=1e9).contains(&speed), "the speed is {speed:?} km/s, but must be from 0 to 1e9");
    Ok(())
}

impl World {
    /// The fleets.
    pub fn fleets(&self) -> &BTreeMap<FleetId, Fleet> {
        &self.fleets
    }

    /// One fleet.
    pub fn fleet(&self, id: FleetId) -> Result<&Fleet> {
        find(&self.fleets, id)
    }

    /// One fleet, which must be this race's and in this system.
    pub(crate) fn fleet_in(&self, id: FleetId, race: RaceId, system: SystemId) -> Result<&Fleet> {
        let fleet = self.fleet(id)?;
        ensure!(
            (fleet.race, fleet.system) == (race, system),
            "{} is not that race's, or not in that system",
            fleet.name
        );
        Ok(fleet)
    }

    /// Adds a fleet, or replaces the one with this ID.
    pub fn put_fleet(&mut self, id: FleetId, fleet: Fleet) -> Result<()> {
        let check = || {
            ensure!(id.0 > 0, "its ID is {id}, but must be above 0");
            ensure!(fleet.ships >= 0, "it has {} ships, below 0", fleet.ships);
            find(&self.chart.races, fleet.race)?;
            self.chart.check_place(fleet.system, fleet.position).and(check_speed(fleet.speed))
        };
        check().map_err(|error| error.within(format!("fleet {:?}", fleet.name)))?;
        self.fleets.insert(id, fleet);
        Ok(())
    }

    /// Every order that leads to a waypoint.
    pub(crate) fn waypoint_orders(&self) -> impl Iterator<Item = (&Fleet, &Order, WaypointId)> {
        let orders = self.fleets.values().flat_map(|fleet| fleet.orders.iter().map(move |order| (fleet, order)));
        orders.filter_map(|(fleet, order)| match order.destination {
            Destination::Waypoint(id) => Some((fleet, order, id)),
            _ => None,
        })
    }

    /// Where an order leads, if that still exists.
    pub fn target_of(&self, order: &Order) -> Option<Point> {
        match order.destination {
            Destination::Waypoint(id) => Some(self.waypoints.get(id)?.position),
            Destination::Body(id) => Some(self.chart.bodies.get(&id)?.position),
            Destination::Colony(id) => Some(self.chart.bodies.get(&self.colonies.get(&id)?.body)?.position),
            Destination::JumpPoint(id) => self.chart.far_side(id).map(|_| self.chart.jump_points[&id].position),
            Destination::Lagrange(entry, _) => self.lagrange_point(order.start_system, entry),
        }
    }

    /// Where an order that is a jump comes out.
    pub fn exit_of(&self, order: &Order) -> Option<(SystemId, Point)> {
        match order.destination {
            Destination::JumpPoint(id) => self.chart.far_side(id).map(|far| (far.system, far.position)),
            Destination::Lagrange(_, exit) => {
                Some((order.start_system, self.lagrange_point(order.start_system, exit)?))
            }
            _ => None,
        }
    }

    fn lagrange_point(&self, system: SystemId, index: usize) -> Option<Point> {
        Some(self.chart.systems.get(&system)?.lagrange_points.get(index)?.position)
    }

    /// Where a fleet will be when its queue is done.
    fn end_of_queue(&self, fleet: &Fleet) -> (SystemId, Point) {
        let end = |order: &Order| self.exit_of(order).or(self.target_of(order).map(|at| (order.start_system, at)));
        fleet.orders.iter().rev().find_map(end).unwrap_or((fleet.system, fleet.position))
    }

    /// The waypoints that a fleet's destination list offers, in order of number.
    pub fn waypoint_destinations(&self, fleet: FleetId) -> Result<Vec<&super::waypoints::Waypoint>> {
        let fleet = self.fleet(fleet)?;
        Ok(self.waypoints.in_system(fleet.race, self.end_of_queue(fleet).0))
    }

    /// Queues an order for one of the race's waypoints, after the jumps that lead to its system.
    pub fn route_to_waypoint(&mut self, id: FleetId, waypoint: WaypointId, action: MoveAction) -> Result<()> {
        let (fleet, to) = (self.fleet(id)?, self.waypoints.find(waypoint)?);
        ensure!(to.race == fleet.race, "{} belongs to another race than {}", to.display_name(), fleet.name);
        ensure!(
            MoveAction::FOR_WAYPOINTS.iter().any(|&(offered, _)| offered == action),
            "move action {} is not offered for a waypoint",
            action.0
        );
        let (system, from) = self.end_of_queue(fleet);
        let route = self.chart.explore(fleet.race, system, from, |system, _| (system == to.system).then_some(()));
        let ((), route) =
            route.ok_or_else(|| Error::invalid(format!("{} knows no route to {}", fleet.name, to.display_name())))?;
        let ordered = Happening::Ordered {
            fleet: id,
            name: fleet.name.clone(),
            waypoint,
            destination: to.full_name(&self.chart),
        };
        route.into_iter().try_for_each(|jump| self.queue(id, Destination::JumpPoint(jump), MoveAction::OTHER))?;
        self.queue(id, Destination::Waypoint(waypoint), action)?;
        self.record(ordered);
        Ok(())
    }

    /// Adds an order, after a Lagrange jump if the fleet uses them and one is shorter.
    pub(crate) fn queue(&mut self, id: FleetId, destination: Destination, action: MoveAction) -> Result<()> {
        let fleet = self.fleet(id)?;
        let (start_system, from) = self.end_of_queue(fleet);
        let order = Order { action, start_system, destination };
        let system = self.chart.systems.get(&start_system).filter(|_| fleet.uses_lagrange);
        let jump = system.zip(self.target_of(&order)).and_then(|(system, to)| system.shortest_way(from, to).1);
        let jump = jump.map(|(entry, exit)| Order {
            action: MoveAction::OTHER,
            destination: Destination::Lagrange(entry, exit),
            ..order
        });
        find_mut(&mut self.fleets, id)?.orders.extend(jump.into_iter().chain([order]));
        Ok(())
    }

    /// The sub-pulses of fleets and salvos. It leaves the clock somewhere within the increment.
    pub(crate) fn move_fleets(&mut self, pulses: Pulses) -> Vec<Event> {
        let (start, mut events, mut fleets) = (self.clock.now, Vec::new(), std::mem::take(&mut self.fleets));
        let mut moving: Vec<_> = fleets.iter_mut().collect();
        for pulse in 0..pulses.count + i64::from(pulses.rest.0 > 0) {
            moving.retain(|(_, fleet)| !fleet.orders.is_empty());
            if moving.is_empty() && self.salvos.is_empty() {
                break;
            }
            let length = if pulse < pulses.count { pulses.length } else { pulses.rest };
            self.clock.now = start + pulses.end_of(pulse);
            moving.iter_mut().for_each(|(id, fleet)| self.move_fleet(**id, fleet, length, &mut events));
            self.move_salvos(length, &mut events);
        }
        self.fleets = fleets;
        events
    }

    /// A fleet goes on to its next order with what is left of the sub-pulse.
    fn move_fleet(&mut self, id: FleetId, fleet: &mut Fleet, length: Seconds, events: &mut Vec<Event>) {
        let mut reach = fleet.speed * length.0 as f64;
        while let Some(&order) = fleet.orders.front() {
            // A fleet that was put into another system cannot make the jumps that it had planned.
            let is_astray = order.start_system != fleet.system && self.exit_of(&order).is_some();
            let Some(to) = self.target_of(&order).filter(|&to| to != Point::ORIGIN && !is_astray) else {
                let (name, orders) = (fleet.name.clone(), std::mem::take(&mut fleet.orders).len());
                return events.push(self.event(Happening::OrdersLost { fleet: id, name, orders, at: fleet.position }));
            };
            let distance = fleet.position.distance(to);
            if reach > 0.0 && distance > 0.0 {
                fleet.orbit_body = None;
            }
            if reach < distance {
                fleet.position = fleet.position.toward(to, reach / distance);
                return;
            }
            (fleet.position, reach) = (to, reach - distance);
            fleet.orders.pop_front();
            self.arrive(id, fleet, order, events);
        }
    }

    fn arrive(&mut self, id: FleetId, fleet: &mut Fleet, order: Order, events: &mut Vec<Event>) {
        let (name, system, at) = (fleet.name.clone(), fleet.system, fleet.position);
        let (body, destination) = match order.destination {
            Destination::Waypoint(waypoint) => {
                let Some(reached) = self.waypoints.get(waypoint) else { return };
                let found = (reached.body, reached.full_name(&self.chart));
                if reached.is_consumed_by(id) {
                    self.waypoints.mark(waypoint);
                }
                found
            }
            Destination::Body(body) => {
                (Some(body), self.chart.body_name(fleet.race, body).unwrap_or_default().to_owned())
            }
            Destination::Colony(colony) => {
                fleet.assigned_colony = Some(colony);
                (Some(self.colonies[&colony].body), self.colonies[&colony].name.clone())
            }
            Destination::JumpPoint(_) | Destination::Lagrange(..) => {
                (fleet.system, fleet.position) = self.exit_of(&order).unwrap_or((system, at));
                let (to_system, to) = (fleet.system, fleet.position);
                fleet.orbit_body = None;
                return events.push(self.event(Happening::FleetJumped { fleet: id, name, system, at, to_system, to }));
            }
        };
        fleet.orbit_body = body.or(fleet.orbit_body);
        events.push(self.event(Happening::FleetArrived { fleet: id, name, destination, at }));
        if order.action == MoveAction::MOVE_TO_LOCATION {
            fleet.assigned_colony = None;
        } else if order.action == MoveAction::CREATE_FLEET_WAYPOINT {
            let request = self.fleet_waypoint_request(id, fleet);
            let placed = self.waypoints.place(&request);
            events.push(self.event(placed.happening(&request)));
        }
    }
}
