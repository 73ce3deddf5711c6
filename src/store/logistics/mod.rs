//! A [`Run`] in SQLite, under the game's table and column names.
//!
//! [`aurora`] reads the same tables from a save of the game itself.
//!
//! Saving is one transaction, decimals are text, and loading gives back exactly what was saved.

pub mod aurora;
mod aurora_tables;
mod fleets;
mod rows;
mod tables;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::error::ensure;
use crate::logistics::packets::Packet;
use crate::logistics::{BodyId, Chart, Colony, ColonyId, Deposits, LagrangePoint, Minerals, Run, SystemId, World};
use crate::{Error, Result};
use rows::{Json, Row, Tables, sql_error, whole};
use tables::{Game, Installation, State};

/// SQLite's `application_id` of our files.
const APPLICATION: i32 = i32::from_be_bytes(*b"ORFL");
const VERSION: i32 = 1;
const GAME: i64 = 1;

/// Saves a run in a new file, or over an earlier one. Any other database, a game's save above all, is refused.
pub fn save(run: &Run, path: &Path) -> Result<()> {
    let attempt = || {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let mut db = Connection::open_with_flags(path, flags).map_err(sql_error)?;
        let db = db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(sql_error)?;
        if pragma(&db, "schema_version")? != 0 {
            check_ours(&db)?;
        }
        let stamp = format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION}");
        db.execute_batch(&stamp).map_err(sql_error)?;
        write(Tables { db: &db, game: Some(GAME) }, run)?;
        db.commit().map_err(sql_error)
    };
    attempt().map_err(Error::at(path))
}

/// Loads a run that [`save`] wrote.
pub fn load(path: &Path) -> Result<Run> {
    reading(path, |db| check_ours(db).and_then(|()| read(Tables { db, game: Some(GAME) })))
}

/// Opens a database read-only and runs `read` on one snapshot of it, waiting a while for a writer to finish.
fn reading<T>(path: &Path, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    // SQLite's own message does not say what is wrong with the path.
    let is_file = path.metadata().map_err(Error::at(path))?.is_file();
    let attempt = || {
        ensure!(is_file, "this is not a file");
        let mut db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(sql_error)?;
        db.busy_timeout(Duration::from_secs(20)).map_err(sql_error)?;
        read(&*db.transaction().map_err(sql_error)?)
    };
    attempt().map_err(Error::at(path))
}

fn pragma(db: &Connection, name: &str) -> Result<i32> {
    db.pragma_query_value(None, name, |row| row.get(0)).map_err(sql_error)
}

fn check_ours(db: &Connection) -> Result<()> {
    ensure!(pragma(db, "application_id")? == APPLICATION, "this database is not a saved Orefield logistics run");
    ensure!(pragma(db, "user_version")? <= VERSION, "it was written by a newer Orefield");
    Ok(())
}

fn pairs<K: Copy, V: Clone>(map: &BTreeMap<K, V>) -> impl Iterator<Item = (K, V)> {
    map.iter().map(|(&key, value)| (key, value.clone()))
}

fn numbered<'a, T: Clone + 'a>(items: impl IntoIterator<Item = &'a T>) -> impl Iterator<Item = (i64, Json<T>)> {
    (1..).zip(items.into_iter().map(|item| Json(Some(item.clone()))))
}

fn write(tables: Tables, run: &Run) -> Result<()> {
    let World { chart, clock, colonies, former, packets, totals, waypoints, last_salvo, .. } = &run.world;
    tables.write([Game { id: GAME, name: run.title.clone(), clock: *clock }])?;
    let (last_packet, last_waypoint) = (packets.last_id(), waypoints.last_id());
    tables.write([State {
        increment: run.increment,
        last_packet,
        last_waypoint,
        last_salvo: *last_salvo,
        totals: *totals,
    }])?;
    tables.write(pairs(&chart.races))?;
    tables.write(pairs(&chart.systems))?;
    tables.write(pairs(&chart.stars))?;
    tables.write(pairs(&chart.bodies))?;
    tables.write(chart.bodies.iter().filter_map(|(&id, body)| Some((id, *body.deposits.clone()?))))?;
    tables.write(pairs(&chart.jump_points))?;
    let lagrange =
        chart.systems.iter().flat_map(|(&id, system)| system.lagrange_points.iter().map(move |&at| (id, at)));
    tables.write((1..).zip(lagrange).map(|(id, (system, point))| (id, system, point)))?;
    tables.write(pairs(&former.bodies))?;
    tables.write(pairs(&former.systems))?;
    tables.write(pairs(&former.fleets))?;
    tables.write(pairs(colonies))?;
    tables.write(pairs(&former.colonies))?;
    tables.write(colonies.iter().map(|(&id, colony)| (id, colony.books.changes)))?;
    tables.write(colonies.iter().flat_map(|(&colony, at)| {
        [(Installation::MASS_DRIVER, at.mass_drivers), (Installation::CIVILIAN_COMPLEX, at.mining.complexes)]
            .map(|(kind, amount)| Installation { colony, kind, amount })
    }))?;
    tables.write(packets.iter().map(|packet| (packet.clone(), packets.is_stalled(packet.id))))?;
    fleets::write(tables, &run.world)?;
    tables.write(numbered(&run.schedule))?;
    tables.write(numbered(&run.log))
}

fn read(tables: Tables) -> Result<Run> {
    let (game, state): (Game, State) = (only(tables)?, only(tables)?);
    let mut chart = Chart {
        races: map(tables)?,
        systems: map(tables)?,
        stars: map(tables)?,
        bodies: map(tables)?,
        jump_points: tables.read_if_there()?.into_iter().collect(),
    };
    for (_, system, point) in tables.read_if_there::<(i64, SystemId, LagrangePoint)>()? {
        chart.systems.entry(system).and_modify(|system| system.lagrange_points.push(point));
    }
    for (id, deposits) in tables.read::<(BodyId, Deposits)>()? {
        chart.bodies.entry(id).and_modify(|body| body.deposits = Some(Box::new(deposits)));
    }
    let mut world = World::new(chart, game.clock)?;
    let mut colonies = colonies(tables, "1")?;
    for (id, changes) in tables.read::<(ColonyId, Minerals)>()? {
        colonies.entry(id).and_modify(|colony| colony.books.changes = changes);
    }
    colonies.into_iter().try_for_each(|(id, colony)| world.put_colony(id, colony))?;
    world.former.colonies = map(tables)?;
    world.former.bodies = tables.read_if_there()?.into_iter().collect();
    world.former.systems = tables.read_if_there()?.into_iter().collect();
    world.former.fleets = tables.read_if_there()?.into_iter().collect();
    (world.totals, world.last_salvo) = (state.totals, state.last_salvo);
    fleets::read(tables, &mut world, state.last_waypoint)?;
    let packets: Vec<(Packet, bool)> = tables.read()?;
    world.packets.stalled = packets.iter().filter(|(_, stalled)| *stalled).map(|(packet, _)| packet.id).collect();
    world.packets.restore(packets.into_iter().map(|(packet, _)| packet).collect(), state.last_packet)?;
    Ok(Run { title: game.name, world, increment: state.increment, schedule: list(tables)?, log: list(tables)? })
}

/// The colonies that meet an SQL condition, with their installations.
fn colonies(tables: Tables, condition: &str) -> Result<BTreeMap<ColonyId, Colony>> {
    let mut colonies: BTreeMap<ColonyId, Colony> = tables.read_where(condition, "")?.into_iter().collect();
    if colonies.is_empty() {
        return Ok(colonies);
    }
    let kinds = format!(
        "{} IN ({}, {})",
        whole("PlanetaryInstallationID"),
        Installation::MASS_DRIVER,
        Installation::CIVILIAN_COMPLEX
    );
    for Installation { colony, kind, amount } in tables.read_where(&kinds, "")? {
        colonies.entry(colony).and_modify(|colony| match kind {
            Installation::MASS_DRIVER => colony.mass_drivers = colony.mass_drivers.saturating_add(amount),
            _ => colony.mining.complexes = colony.mining.complexes.saturating_add(amount),
        });
    }
    Ok(colonies)
}

fn only<R: Row>(tables: Tables) -> Result<R> {
    tables.read()?.pop().ok_or_else(|| Error::invalid(format!("the table {} is empty", R::TABLE)))
}

fn map<K: Ord, V>(tables: Tables) -> Result<BTreeMap<K, V>>
where
    (K, V): Row,
{
    Ok(tables.read()?.into_iter().collect())
}

fn list<T, C: FromIterator<T>>(tables: Tables) -> Result<C>
where
    (i64, Json<T>): Row,
{
    Ok(tables.read_where("1", "ORDER BY rowid")?.into_iter().filter_map(|(_, Json(item))| item).collect())
}
