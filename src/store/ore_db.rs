//! `ore.db`: a world's settings, terrain and nodes, enough to draw and mine it without its folder.

use std::path::{Path, PathBuf};

use image::RgbImage;
use rusqlite::{Connection, OpenFlags, params};

use super::terrain::PackedTerrain;
use super::world_tables;
use crate::error::ensure;
use crate::formats::blob;
use crate::formats::nodes::NodeRow;
use crate::grow::{Ending, GENERATOR_VERSION};
use crate::render::{View, heatmap};
use crate::world::{MaterialId, Materials, Node, Rect, TerrainKind, World, Zone, ZoneMap};
use crate::{Error, Result};

pub(super) const FILE: &str = "ore.db";
/// "OreF", in SQLite's `application_id`.
const APPLICATION_ID: i32 = 0x4f72_6546;
/// In SQLite's `user_version`.
const FORMAT_VERSION: i32 = 1;

/// Where a store's first nodes came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// They were grown from the store's seed.
    Generated,
    /// They were exported from a game server.
    Imported,
}

impl Origin {
    /// The line under a heatmap's title.
    pub(super) fn remark(self, seed: u64) -> String {
        match self {
            Self::Generated => format!("seed {seed}"),
            Self::Imported => "imported ore".into(),
        }
    }
}

/// A node in a store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredNode {
    /// Its `id` in `mineralnodes`; gravel has none.
    pub id: Option<i64>,
    /// Its material.
    pub material: MaterialId,
    /// Its ore.
    pub node: Node,
    /// Why it was born with fewer tiles than `maxtilespernode`, if it was.
    pub short: Option<Ending>,
}

/// An `ore.db` that is open for looking. Nothing here changes it.
pub struct Store {
    db: Connection,
    path: PathBuf,
    world: World,
    origin: Origin,
    seed: u64,
}

impl Store {
    /// Opens the store in a folder, or the file itself.
    pub fn open(dir: &Path) -> Result<Self> {
        let path = if dir.is_file() { dir.to_owned() } else { dir.join(FILE) };
        ensure!(
            path.is_file(),
            "{} does not exist; `orefield generate` and `orefield import` write one",
            path.display()
        );
        let db = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(Error::at(&path))?;
        // One transaction, so that every query sees the same ore.
        db.execute_batch("BEGIN").map_err(Error::at(&path))?;
        let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).map_err(Error::at(&path));
        ensure!(pragma("application_id")? == APPLICATION_ID, "{} is not an Orefield store", path.display());
        let version = pragma("user_version")?;
        ensure!(
            version == FORMAT_VERSION,
            "{} has format version {version}, and this Orefield reads {FORMAT_VERSION}",
            path.display()
        );
        let (origin, seed): (String, String) =
            db.query_row("SELECT origin, seed FROM world", [], |row| row.try_into()).map_err(Error::at(&path))?;
        let origin = if origin == "imported" { Origin::Imported } else { Origin::Generated };
        let (seed, world) =
            (seed.parse().map_err(Error::at(&path))?, world_tables::read(&db).map_err(Error::at(&path))?);
        Ok(Self { db, path, world, origin, seed })
    }

    /// Its materials, zones and settings.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The seed that its nodes grow from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Where its first nodes came from.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// A zone's terrain. The zone is one of [`world`](Self::world), or of a selection from it.
    pub fn map(&self, zone: &Zone) -> Result<ZoneMap> {
        if zone.terrain != TerrainKind::Layers {
            return ZoneMap::stand_in(zone);
        }
        let packed = PackedTerrain::read(&self.db, zone.id).map_err(Error::at(&self.path))?;
        packed
            .unpack(zone)
            .map_err(|error| error.within(format_args!("{}, terrain of zone {}", self.path.display(), zone.id)))
    }

    /// The zone's rows of `mineralnodes` for the materials that it has settings for, in order of placement.
    pub fn rows(&self, zone: &Zone) -> Result<Vec<NodeRow>> {
        Ok(self.numbered_rows(zone)?.into_iter().map(|(_, row, _)| row).collect())
    }

    fn numbered_rows(&self, zone: &Zone) -> Result<Vec<(i64, NodeRow, Option<Ending>)>> {
        let query = "SELECT id, materialtype, x, y, width, height, data, enclosed FROM mineralnodes LEFT JOIN shortnodes USING (id)
                     WHERE zoneid = ? ORDER BY id";
        let read = |row: &rusqlite::Row| {
            let (id, material, x, y, width, height, data, enclosed): (_, _, _, _, _, _, _, Option<bool>) =
                row.try_into()?;
            let short = enclosed.map(|enclosed| if enclosed { Ending::Enclosed } else { Ending::StampLimit });
            Ok((
                id,
                NodeRow { zone: zone.id, material: MaterialId(material), area: Rect::new(x, y, width, height), data },
                short,
            ))
        };
        let rows = self.db.prepare_cached(query).and_then(|mut query| query.query_map([zone.id.0], read)?.collect());
        let mut rows: Vec<_> = rows.map_err(Error::at(&self.path))?;
        rows.retain(|(_, row, _)| zone.layer(row.material).is_some());
        Ok(rows)
    }

    /// The same nodes unpacked, followed by the zone's gravel.
    pub fn nodes(&self, zone: &Zone) -> Result<Vec<StoredNode>> {
        let unpack = |(id, row, short): (i64, NodeRow, _)| {
            let node = blob::decode(row.area, &row.data)
                .map_err(|error| error.within(format_args!("{}, node {id}", self.path.display())))?;
            Ok(StoredNode { id: Some(id), material: row.material, node, short })
        };
        let mut nodes = self.numbered_rows(zone)?.into_iter().map(unpack).collect::<Result<Vec<_>>>()?;
        if zone.has_gravel {
            nodes.extend(self.map(zone)?.gravel.map(|node| StoredNode {
                id: None,
                material: MaterialId::GRAVEL,
                node,
                short: None,
            }));
        }
        Ok(nodes)
    }

    /// Draws a zone's ore.
    pub fn heatmap(&self, zone: &Zone, view: &View) -> Result<RgbImage> {
        let nodes = self.nodes(zone)?;
        let ores = heatmap::Ore::by_material(zone, nodes.iter().map(|stored| (stored.material, &stored.node)));
        heatmap::draw(&self.map(zone)?, &self.world.materials, &ores, view, &self.origin.remark(self.seed))
    }
}

/// Creates a store that has no zones yet.
pub(super) fn create(path: &Path, materials: &Materials, origin: Origin, seed: u64) -> rusqlite::Result<Connection> {
    let db = reopen(path)?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    db.pragma_update(None, "user_version", FORMAT_VERSION)?;
    db.execute_batch(include_str!("schema.sql"))?;
    let origin = if origin == Origin::Imported { "imported" } else { "generated" };
    db.execute("INSERT INTO world VALUES (?, ?, ?)", params![origin, seed.to_string(), GENERATOR_VERSION])?;
    world_tables::write_materials(&db, materials)?;
    Ok(db)
}

/// Begins a transaction on a store that is still being staged, and so needs no journal.
pub(super) fn reopen(path: &Path) -> rusqlite::Result<Connection> {
    let db = Connection::open(path)?;
    db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; BEGIN")?;
    Ok(db)
}

pub(super) fn insert_node(db: &Connection, row: &NodeRow, ending: Ending) -> rusqlite::Result<()> {
    let Rect { x, y, width, height } = row.area;
    let id = db.prepare_cached("INSERT INTO mineralnodes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?.insert(params![
        row.zone.0,
        row.material.0,
        x,
        y,
        width,
        height,
        row.data
    ])?;
    if ending != Ending::Full {
        db.prepare_cached("INSERT INTO shortnodes VALUES (?, ?)")?.execute(params![id, ending == Ending::Enclosed])?;
    }
    Ok(())
}
