//! A scenario's timed events.

use super::super::values::{FromText, choose};
use super::table::Table;
use super::{Cast, colonies, waypoints};
use crate::logistics::{Action, BodyId, ColonyId, FleetId, Point, Seconds, SystemId, Timed, World};
use crate::{Error, Result};

/// The events, in the order in which those of one time happen.
pub fn read(top: &Table, cast: &Cast, world: &World) -> Result<Vec<Timed>> {
    // These tables are short for an event.
    let shorthand = |key, read: waypoints::Read| {
        let timed = |table: &Table| {
            let action = Action::Waypoints(read(&Keys { table, cast, world })?);
            Ok(Timed { at: table.or_default("time")?, action, origin: table.place() })
        };
        top.list(key).into_iter().map(|value| value.table(timed)).collect::<Result<Vec<_>>>()
    };
    let mut schedule = shorthand("waypoint", waypoints::create_waypoint)?;
    for (fleet, value) in (1..).map(FleetId).zip(top.list("fleet")) {
        let table = value.peek()?;
        for stop in table.list("route") {
            let action = Action::Waypoints(waypoints::stop(&Keys { table: &table, cast, world }, fleet, stop)?);
            schedule.push(Timed { at: Seconds(0), action, origin: stop.place() });
        }
    }
    schedule.extend(shorthand("contact", waypoints::contact)?);
    schedule.extend(shorthand("patrol", waypoints::patrol)?);

    let on_colonies = ACTIONS.iter().map(|&(word, read)| (word, Reader::Colonies(read)));
    let readers: Vec<_> =
        on_colonies.chain(waypoints::ACTIONS.iter().map(|&(word, read)| (word, Reader::Waypoints(read)))).collect();
    top.each("event", |_: i64, table| {
        let (at, keys) = (table.need("time")?.read()?, Keys { table, cast, world });
        let action = match table.need("do")?.read_with(|word| choose(word, &readers))? {
            Reader::Colonies(read) => read(&keys)?,
            Reader::Waypoints(read) => Action::Waypoints(read(&keys)?),
        };
        schedule.push(Timed { at, action, origin: table.place() });
        Ok(())
    })?;
    Ok(schedule)
}

#[derive(Clone, Copy)]
enum Reader {
    Colonies(Read),
    Waypoints(waypoints::Read),
}

/// The keys of one event.
pub struct Keys<'a, 'b> {
    pub table: &'a Table<'b>,
    pub cast: &'a Cast,
    pub world: &'a World,
}

impl Keys<'_, '_> {
    fn colony(&self) -> Result<ColonyId> {
        self.cast.colonies.need(self.table, "colony")
    }

    pub fn need<T: FromText>(&self, key: &'static str) -> Result<T> {
        self.table.need(key)?.read()
    }
}

/// Reads `body`, or `at` and `system`.
pub fn place(table: &Table, cast: &Cast, world: &World) -> Result<(SystemId, Option<BodyId>, Point)> {
    match (cast.bodies.get(table, "body")?, table.value("at")) {
        (None, Some(at)) => Ok((cast.systems.or_first(table, "system")?, None, at.point()?)),
        (Some(id), None) => {
            let body = &world.chart().bodies[&id];
            match cast.systems.get(table, "system")? {
                Some(system) if system != body.system => table.need("system")?.refuse("the body is in another system"),
                _ => Ok((body.system, Some(id), body.position)),
            }
        }
        _ => Err(table.blame(Error::invalid("give either `at` or `body`"))),
    }
}

type Read = fn(&Keys) -> Result<Action>;

const ACTIONS: &[(&str, Read)] = &[
    ("set_destination", |keys| {
        let colony = keys.colony()?;
        let destination = colonies::destination(colony, Some(keys.table.need("destination")?), keys.cast)?;
        Ok(Action::SetDestination { colony, destination })
    }),
    ("set_reserve", |keys| {
        Ok(Action::SetReserve { colony: keys.colony()?, mineral: keys.need("mineral")?, tons: keys.need("tons")? })
    }),
    ("set_mass_drivers", |keys| {
        Ok(Action::SetMassDrivers { colony: keys.colony()?, mass_drivers: keys.need("mass_drivers")? })
    }),
    ("set_purchase", |keys| Ok(Action::SetPurchase { colony: keys.colony()?, purchase: keys.need("purchase")? })),
    ("capture", |keys| Ok(Action::Capture { colony: keys.colony()?, race: keys.cast.races.need(keys.table, "race")? })),
    ("move_colony", |keys| {
        Ok(Action::MoveColony { colony: keys.colony()?, body: keys.cast.bodies.need(keys.table, "body")? })
    }),
    ("remove_colony", |keys| Ok(Action::RemoveColony { colony: keys.colony()? })),
    ("move_body", |Keys { table, cast, .. }| {
        Ok(Action::MoveBody { body: cast.bodies.need(table, "body")?, to: table.need("at")?.point()? })
    }),
    ("remove_body", |Keys { table, cast, .. }| Ok(Action::RemoveBody { body: cast.bodies.need(table, "body")? })),
    ("remove_system", |Keys { table, cast, .. }| {
        Ok(Action::RemoveSystem { system: cast.systems.need(table, "system")? })
    }),
];
