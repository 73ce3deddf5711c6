//! Saving and loading waypoints, fleets and salvos.

use super::pairs;
use super::rows::Tables;
use super::tables::{OrderRow, WaypointRow};
use crate::logistics::waypoints::{Kind, Salvo, Waypoint, Waypoints};
use crate::logistics::{Destination, Fleet, FleetId, MoveAction, Order, SalvoId, WaypointId, World};
use crate::{Error, Result};

/// Our own values of `DestinationType`, beside the game's for a waypoint.
const BODY: i64 = 101;
const COLONY: i64 = 102;
const JUMP_POINT: i64 = 103;
const LAGRANGE: i64 = 104;

pub fn write(tables: Tables, world: &World) -> Result<()> {
    tables.write(world.waypoints.iter().map(|at| WaypointRow { waypoint: at.clone(), kind: at.kind as i64 }))?;
    tables.write(pairs(&world.fleets))?;
    tables.write(pairs(&world.salvos))?;
    tables.write(world.fleets.iter().flat_map(|(&fleet, Fleet { race, orders, .. })| {
        (1..).zip(orders).map(move |(position, order)| {
            let (kind, destination, exit) = match order.destination {
                Destination::Waypoint(id) => (OrderRow::WAYPOINT, id.0, 0),
                Destination::Body(id) => (BODY, id.0, 0),
                Destination::Colony(id) => (COLONY, id.0, 0),
                Destination::JumpPoint(id) => (JUMP_POINT, id.0, 0),
                Destination::Lagrange(entry, exit) => (LAGRANGE, entry as i64, exit as i64),
            };
            let (action, start_system) = (order.action.0, order.start_system);
            OrderRow { fleet, race: *race, position, action, start_system, kind, destination, exit }
        })
    }))
}

pub fn read(tables: Tables, world: &mut World, last_id: WaypointId) -> Result<()> {
    let rows = tables.read_if_there()?.into_iter();
    let waypoints =
        rows.map(|WaypointRow { waypoint, kind }| Ok(Waypoint { kind: Kind::from_number(kind)?, ..waypoint }));
    world.waypoints = Waypoints::restore(waypoints.collect::<Result<_>>()?, last_id)?;
    tables.read_if_there::<(FleetId, Fleet)>()?.into_iter().try_for_each(|(id, fleet)| world.put_fleet(id, fleet))?;
    world.salvos = tables.read_if_there::<(SalvoId, Salvo)>()?.into_iter().collect();
    let mut orders: Vec<OrderRow> = tables.read_if_there()?;
    orders.sort_by_key(|order| order.position);
    for OrderRow { fleet, action, start_system, kind, destination: id, exit, .. } in orders {
        let destination = match kind {
            OrderRow::WAYPOINT => Destination::Waypoint(id.into()),
            BODY => Destination::Body(id.into()),
            COLONY => Destination::Colony(id.into()),
            JUMP_POINT => Destination::JumpPoint(id.into()),
            LAGRANGE => Destination::Lagrange(id as usize, exit as usize),
            _ => {
                return Err(Error::invalid(format!(
                    "an order of fleet {fleet} has the unknown DestinationType {kind}"
                )));
            }
        };
        let order = Order { action: MoveAction(action), start_system, destination };
        world.fleets.entry(fleet).and_modify(|fleet| fleet.orders.push_back(order));
    }
    Ok(())
}
