//! The tables of `ore.db` that mining changes. SQLite's integers have a sign; unsigned ones keep their bits.

use std::collections::BTreeMap;

use rusqlite::{Connection, Error, Result, Row, params};

use super::commit::{PackedNode, Pending};
use super::receipts::Receipt;
use crate::grow::Ending;
use crate::mine::saved::{Account, Counters, Place};
use crate::mine::{Event, EventKind, Flows, KEPT_EVENTS, MAX_CLOCK, Seconds};
use crate::world::{MaterialId, Rect, ZoneId};

const NODES: &str =
    "SELECT id, zoneid, materialtype, x, y, width, height, data, enclosed, ifnull(born, 0), ifnull(touched, 0)
                     FROM mineralnodes LEFT JOIN shortnodes USING (id) LEFT JOIN nodetimes USING (id)";

fn unsigned(row: &Row, column: usize) -> Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

fn time(row: &Row, column: usize) -> Result<Seconds> {
    let time = Seconds(unsigned(row, column)?);
    if time.0 <= 2 * MAX_CLOCK.0 { Ok(time) } else { Err(Error::IntegralValueOutOfRange(column, time.0 as i64)) }
}

fn place(row: &Row, first: usize) -> Result<Place> {
    Ok((ZoneId(row.get(first)?), MaterialId(row.get(first + 1)?)))
}

fn area(row: &Row, first: usize) -> Result<Rect> {
    Ok(Rect::new(row.get(first)?, row.get(first + 1)?, row.get(first + 2)?, row.get(first + 3)?))
}

/// The counters, and the number of the save that wrote the file.
pub(super) fn read_counters(db: &Connection) -> Result<(Counters, u64)> {
    let query = "SELECT seconds, max(nextnode, (SELECT ifnull(max(id), 0) + 1 FROM mineralnodes)), saves FROM clock";
    db.query_row(query, [], |row| Ok((Counters { clock: time(row, 0)?, next_node: row.get(1)? }, unsigned(row, 2)?)))
}

pub(super) fn read_accounts(db: &Connection) -> Result<BTreeMap<Place, Account>> {
    let read = |row: &Row| {
        let [grown, imported, extracted, expired, culled] = [2, 3, 4, 5, 6].map(|column| unsigned(row, column));
        let flows =
            Flows { grown: grown?, imported: imported?, extracted: extracted?, expired: expired?, culled: culled? };
        Ok((place(row, 0)?, Account { flows, serial: row.get(7)?, flux_quiet_until: time(row, 8)? }))
    };
    db.prepare("SELECT * FROM ledger")?.query_map([], read)?.collect()
}

pub(super) fn write_account(db: &Connection, (zone, material): Place, account: &Account) -> Result<()> {
    let Flows { grown, imported, extracted, expired, culled } = account.flows;
    let (serial, quiet) = (account.serial.into(), account.flux_quiet_until.0);
    let row = [zone.0.into(), material.0.into(), grown, imported, extracted, expired, culled, serial, quiet];
    db.prepare_cached("REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row.map(u64::cast_signed))?;
    Ok(())
}

fn node(row: &Row) -> Result<PackedNode> {
    let short =
        row.get::<_, Option<bool>>(8)?.map(|enclosed| if enclosed { Ending::Enclosed } else { Ending::StampLimit });
    let (born, touched) = (time(row, 9)?, time(row, 10)?);
    Ok(PackedNode {
        id: row.get(0)?,
        place: place(row, 1)?,
        area: area(row, 3)?,
        data: row.get(7)?,
        short,
        born,
        touched,
    })
}

/// In order of placement.
pub(super) fn read_nodes(db: &Connection, zone: ZoneId) -> Result<Vec<PackedNode>> {
    db.prepare_cached(&format!("{NODES} WHERE zoneid = ? ORDER BY id"))?.query_map([zone.0], node)?.collect()
}

pub(super) fn read_nodes_by_id(db: &Connection, ids: &[i64]) -> Result<Vec<PackedNode>> {
    let mut query = db.prepare(&format!("{NODES} WHERE id = ?"))?;
    ids.iter().map(|id| query.query_row([id], node)).collect()
}

/// Adds a row to `mineralnodes`. Without an ID it gets the next.
pub(super) fn write_node(
    db: &Connection,
    id: Option<i64>,
    (zone, material): Place,
    Rect { x, y, width, height }: Rect,
    data: &[u8],
    short: Option<Ending>,
) -> Result<()> {
    let row = params![id, zone.0, material.0, x, y, width, height, data];
    let id = db.prepare_cached("REPLACE INTO mineralnodes VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.insert(row)?;
    if let Some(ending) = short {
        db.prepare_cached("REPLACE INTO shortnodes VALUES (?, ?)")?.execute(params![id, ending == Ending::Enclosed])?;
    }
    Ok(())
}

/// The latest events, oldest first.
pub(super) fn read_events(db: &Connection, most: usize) -> Result<Vec<Event>> {
    let read = |row: &Row| {
        let name = row.get_ref(2)?.as_str()?;
        let kind = EventKind::ALL.into_iter().find(|kind| kind.name() == name);
        Ok(Event {
            sequence: unsigned(row, 0)?,
            time: time(row, 1)?,
            kind: kind.ok_or_else(|| Error::InvalidColumnType(2, "kind".into(), rusqlite::types::Type::Text))?,
            zone: ZoneId(row.get(3)?),
            material: row.get::<_, Option<u8>>(4)?.map(MaterialId),
            node: row.get(5)?,
            area: area(row, 6)?,
            units: unsigned(row, 10)?,
            born: row.get::<_, Option<i64>>(11)?.map(|born| Seconds(born as u64)),
        })
    };
    let query = "SELECT * FROM events WHERE sequence > (SELECT max(sequence) FROM events) - ? ORDER BY sequence";
    db.prepare(query)?.query_map([most as i64], read)?.collect()
}

/// Oldest first.
pub(super) fn read_receipts(db: &Connection) -> Result<Vec<Receipt>> {
    let read = |row: &Row| Ok(Receipt { key: row.get(1)?, fingerprint: unsigned(row, 2)?, answer: row.get(3)? });
    db.prepare("SELECT * FROM receipts ORDER BY id")?.query_map([], read)?.collect()
}

/// Writes a log's changes. `nodes` are those that it grew or mined, as they are now. Receipts are cut to the
/// latest `kept_receipts`, if that is known.
pub(super) fn write_pending(
    db: &Connection,
    saves: u64,
    pending: &Pending,
    nodes: &[PackedNode],
    kept_receipts: Option<usize>,
) -> Result<()> {
    db.execute("UPDATE clock SET saves = ?", [saves.cast_signed()])?;
    if let Some(Counters { clock, next_node }) = pending.counters {
        db.execute("UPDATE clock SET seconds = ?, nextnode = ?", [clock.0 as i64, next_node])?;
    }
    pending.accounts.iter().try_for_each(|(&place, account)| write_account(db, place, account))?;
    for table in ["mineralnodes", "shortnodes", "nodetimes"] {
        let mut delete = db.prepare(&format!("DELETE FROM {table} WHERE id = ?"))?;
        pending.gone.iter().try_for_each(|id| delete.execute([id]).map(drop))?;
    }
    let mut write_times = db.prepare("REPLACE INTO nodetimes VALUES (?, ?, ?)")?;
    for node in nodes {
        write_node(db, Some(node.id), node.place, node.area, &node.data, node.short)?;
        write_times.execute([node.id, node.born.0 as i64, node.touched.0 as i64])?;
    }

    let mut insert = db.prepare("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for e in &pending.events {
        let ([sequence, time, units], Rect { x, y, width, height }) =
            ([e.sequence, e.time.0, e.units].map(u64::cast_signed), e.area);
        let (kind, material, born) = (e.kind.name(), e.material.map(|id| id.0), e.born.map(|born| born.0 as i64));
        insert.execute(params![sequence, time, kind, e.zone.0, material, e.node, x, y, width, height, units, born])?;
    }
    db.execute("DELETE FROM events WHERE sequence <= (SELECT max(sequence) FROM events) - ?", [KEPT_EVENTS as i64])?;

    let mut insert = db.prepare("INSERT INTO receipts VALUES (NULL, ?, ?, ?)")?;
    let outdated = pending.receipts.len().saturating_sub(kept_receipts.unwrap_or(usize::MAX));
    for Receipt { key, fingerprint, answer } in &pending.receipts[outdated..] {
        insert.execute(params![key, fingerprint.cast_signed(), answer])?;
    }
    if let Some(kept) = kept_receipts {
        db.execute("DELETE FROM receipts WHERE id <= (SELECT max(id) FROM receipts) - ?", [kept as i64])?;
    }
    Ok(())
}
