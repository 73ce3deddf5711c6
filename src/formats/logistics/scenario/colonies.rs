//! A scenario's colonies, and the packets that are in flight when it starts.

use super::Cast;
use super::table::{Table, Value};
use crate::Result;
use crate::logistics::decimal::OrOverflow;
use crate::logistics::packets::{BASE_SPEED, Packet};
use crate::logistics::{Books, Colony, ColonyId, Mining, PacketId, World};

pub fn read(top: &Table, cast: &Cast, world: &mut World) -> Result<()> {
    top.each("colony", |id, table| {
        let colony = colony(id, table, cast, world)?;
        world.put_colony(id, colony).map_err(|error| table.blame(error))
    })?;
    top.each("packet", |_: PacketId, table| {
        let (destination, contents) = (cast.colonies.need(table, "destination")?, table.need("contents")?.minerals()?);
        let &Colony { race, system, .. } = world.colony(destination)?;
        let packet = Packet {
            race: cast.races.get(table, "race")?.unwrap_or(race),
            system: cast.systems.get(table, "system")?.unwrap_or(system),
            destination,
            contents,
            size: contents.total().or_overflow("the packet's size").map_err(|error| table.blame(error))?,
            speed: table.get("speed")?.unwrap_or(BASE_SPEED.into()),
            ..Packet::default()
        };
        world.add_packet(packet.starting_at(table.need("at")?.point()?)).map(drop).map_err(|error| table.blame(error))
    })
}

fn colony(id: ColonyId, table: &Table, cast: &Cast, world: &World) -> Result<Colony> {
    let name = table.need("name")?;
    let body = cast.bodies.find(table.value("body").unwrap_or(name))?;
    Ok(Colony {
        name: name.read()?,
        race: cast.races.or_first(table, "race")?,
        system: world.chart().bodies[&body].system,
        body,
        mass_drivers: table.or_default("mass_drivers")?,
        destination: destination(id, table.value("destination"), cast)?,
        reserve: table.minerals("reserve")?,
        books: Books { stock: table.minerals("stock")?, ..Books::default() },
        mining: Mining {
            government: table.or_default("mining")?,
            civilian: table.or_default("civilian_mining")?,
            complexes: table.or_default("civilian_complexes")?,
            purchase: table.or_default("purchase")?,
        },
        use_before_launch: table.minerals("use_before_launch")?,
        use_after_launch: table.minerals("use_after_launch")?,
        refuels: table.or_default("refuels")?,
        sto: table.or_default("sto")?,
    })
}

pub fn destination(source: ColonyId, value: Option<Value>, cast: &Cast) -> Result<Option<ColonyId>> {
    let Some(value) = value else { return Ok(None) };
    match cast.colonies.find(value) {
        Ok(destination) if destination == source => value.refuse("a colony cannot be its own destination"),
        Err(_) if value.read::<String>()?.eq_ignore_ascii_case("none") => Ok(None),
        found => found.map(Some),
    }
}
