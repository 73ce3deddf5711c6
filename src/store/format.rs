//! What `ore.db` and `sweep.db` have in common: a mark, a version, and a world's tables.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, params};

use super::world_tables;
use crate::error::ensure;
use crate::grow::GENERATOR_VERSION;
use crate::world::Materials;
use crate::{Error, Result};

/// A kind of database.
pub(super) struct Format {
    /// What messages call it.
    pub noun: &'static str,
    /// In SQLite's `application_id`.
    pub mark: [u8; 4],
    /// In SQLite's `user_version`.
    pub version: i32,
    /// Its tables besides the world's.
    pub schema: &'static str,
}

impl Format {
    /// Opens a database, and fails unless it is of this kind and version.
    pub fn open(&self, path: &Path, flags: OpenFlags) -> Result<Connection> {
        let (db, name, ours) =
            (Connection::open_with_flags(path, flags).map_err(Error::at(path))?, path.display(), self.version);
        let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).map_err(Error::at(path));
        ensure!(pragma("application_id")?.to_be_bytes() == self.mark, "{name} is not an Orefield {}", self.noun);
        let version = pragma("user_version")?;
        ensure!(version == ours, "{name} has format version {version}, and this Orefield reads {ours}");
        Ok(db)
    }

    /// Creates one that has no zones yet, within a transaction.
    pub fn create(&self, path: &Path, materials: &Materials, origin: &str, seed: u64) -> rusqlite::Result<Connection> {
        let db = reopen(path)?;
        db.pragma_update(None, "application_id", i32::from_be_bytes(self.mark))?;
        db.pragma_update(None, "user_version", self.version)?;
        db.execute_batch(include_str!("world.sql"))?;
        db.execute_batch(self.schema)?;
        let row = params![origin, seed.to_string(), GENERATOR_VERSION, materials.liquid_order.name()];
        db.execute("INSERT INTO world VALUES (?, ?, ?, ?)", row)?;
        world_tables::write_materials(&db, materials)?;
        Ok(db)
    }
}

/// Begins a transaction on a database that is still being staged, and so needs no journal.
pub(super) fn reopen(path: &Path) -> rusqlite::Result<Connection> {
    let db = Connection::open(path)?;
    db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; BEGIN")?;
    Ok(db)
}
