//! A scenario's timed events.

use super::super::values::choose;
use super::table::Table;
use super::{Cast, colonies};
use crate::Result;
use crate::logistics::{Action, ColonyId, Timed, World};

pub fn read(top: &Table, cast: &Cast, _world: &World) -> Result<Vec<Timed>> {
    let mut schedule = Vec::new();
    top.each("event", |_: i64, table| {
        let at = table.need("time")?.read()?;
        let read = table.need("do")?.read_with(|word| choose(word, ACTIONS))?;
        schedule.push(Timed { at, action: read(&Keys { table, cast })?, origin: table.place() });
        Ok(())
    })?;
    Ok(schedule)
}

/// The keys of one event.
struct Keys<'a, 'b> {
    table: &'a Table<'b>,
    cast: &'a Cast,
}

impl Keys<'_, '_> {
    fn colony(&self) -> Result<ColonyId> {
        self.cast.colonies.need(self.table, "colony")
    }

    fn need<T: super::super::values::FromText>(&self, key: &'static str) -> Result<T> {
        self.table.need(key)?.read()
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
