//! `ore.db`: a world's settings, terrain and nodes, enough to draw and mine it without its folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use image::RgbImage;
use rayon::prelude::*;
use rusqlite::{Connection, OpenFlags};

use super::commit::{PackedNode, Pending};
use super::format::{Format, reopen};
use super::log::{self, Header, Log, Snapshot, Tip};
use super::receipts::Receipts;
use super::terrain::{PackedTerrain, read_map};
use super::{mining_tables, world_tables};
use crate::error::ensure;
use crate::formats::nodes::NodeRow;
use crate::grow::Ending;
use crate::mine::saved::{Account, Counters, Place};
use crate::mine::{Deposit, KEPT_EVENTS, Mine, Seconds};
use crate::render::{View, heatmap};
use crate::world::{MaterialId, Materials, Node, TerrainKind, World, Zone, ZoneMap};
use crate::{Error, Result};

pub(super) const FILE: &str = "ore.db";
const FORMAT: Format = Format { noun: "store", mark: *b"OreF", version: 1, schema: include_str!("schema.sql") };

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

/// An `ore.db` that is open for looking, as it was at that moment with every commit so far. Nothing here changes
/// its folder, or keeps a [`Writer`](super::Writer) waiting.
pub struct Store {
    db: Connection,
    path: PathBuf,
    world: World,
    origin: Origin,
    seed: u64,
    /// As the file has them.
    counters: Counters,
    /// With the log's changes.
    accounts: BTreeMap<Place, Account>,
    tip: Tip,
    pending: Pending,
}

impl Store {
    /// Opens the store in a folder, or the file itself.
    pub fn open(dir: &Path) -> Result<Self> {
        let path = locate(dir)?;
        Self::with_log(&Snapshot::take(log::path_for(&path))?, path)
    }

    /// Opens `ore.db`, after its log has been read.
    pub(super) fn with_log(log: &Snapshot, path: PathBuf) -> Result<Self> {
        let db = FORMAT.open(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // One transaction, so that every query sees the same ore.
        db.execute_batch("BEGIN").map_err(Error::at(&path))?;
        let (origin, seed): (String, String) =
            db.query_row("SELECT origin, seed FROM world", [], |row| row.try_into()).map_err(Error::at(&path))?;
        let origin = if origin == "imported" { Origin::Imported } else { Origin::Generated };
        let (seed, world) =
            (seed.parse().map_err(Error::at(&path))?, world_tables::read(&db).map_err(Error::at(&path))?);
        let (counters, saves) = mining_tables::read_counters(&db).map_err(Error::at(&path))?;
        let mut accounts = mining_tables::read_accounts(&db).map_err(Error::at(&path))?;
        let (header, mut pending) = (Header::new(saves, seed, &accounts), Pending::default());
        let tip = log.replay(header, |commit| postcard::from_bytes(commit).map(|commit| pending.add(commit)))?;
        accounts.extend(&pending.accounts);
        Ok(Self { db, path, world, origin, seed, counters, accounts, tip, pending })
    }

    /// The world time.
    pub fn clock(&self) -> Seconds {
        self.pending.counters.unwrap_or(self.counters).clock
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
        read_map(&self.path, zone, || PackedTerrain::read(&self.db, zone.id))
    }

    /// The zone's rows of `mineralnodes` for the materials that it has settings for, in order of placement.
    pub fn rows(&self, zone: &Zone) -> Result<Vec<NodeRow>> {
        let row = |packed: PackedNode| {
            let blame = blame_node(&self.path, packed.id);
            let PackedNode { place: (zone, material), area, data, .. } = self.pending.update(packed).map_err(blame)?;
            Ok(NodeRow { zone, material, area, data })
        };
        self.packed_nodes(zone)?.into_iter().map(row).collect()
    }

    /// The same nodes before the mining that is pending.
    fn packed_nodes(&self, zone: &Zone) -> Result<Vec<PackedNode>> {
        let mut nodes = mining_tables::read_nodes(&self.db, zone.id).map_err(Error::at(&self.path))?;
        nodes.extend(self.pending.grown.range((zone.id, i64::MIN)..=(zone.id, i64::MAX)).map(|(_, node)| node.clone()));
        nodes.retain(|node| zone.layer(node.place.1).is_some() && !self.pending.gone.contains(&node.id));
        for PackedNode { id, area, .. } in &nodes {
            let is_inside = zone.bounds().intersection(*area) == Some(*area);
            ensure!(
                is_inside,
                "{}, node {id}: the box {area} is empty or leaves zone {}",
                self.path.display(),
                zone.id
            );
        }
        Ok(nodes)
    }

    /// The same nodes unpacked, followed by the zone's gravel.
    pub fn nodes(&self, zone: &Zone) -> Result<Vec<StoredNode>> {
        let unpack = |packed: PackedNode| {
            let (node, _) = self.pending.unpack(&packed).map_err(blame_node(&self.path, packed.id))?;
            Ok(StoredNode { id: Some(packed.id), material: packed.place.1, node, short: packed.short })
        };
        let mut nodes = self.packed_nodes(zone)?.into_iter().map(unpack).collect::<Result<Vec<_>>>()?;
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
        heatmap::draw(&self.map(zone)?, &self.world.materials, &ores, view, &self.remark(self.clock()))
    }

    /// The line under the title of a heatmap of this world at some time.
    pub fn remark(&self, clock: Seconds) -> String {
        let origin = self.origin.remark(self.seed);
        if clock.0 == 0 { origin } else { format!("{origin} · at {clock}") }
    }

    /// Loads everything into memory: for queries, or as a copy to mine that never touches the store.
    pub fn into_mine(self) -> Result<Mine> {
        let world = self.world.clone();
        self.load(world, KEPT_EVENTS)
    }

    /// The same for a selection from [`world`](Self::world), without the earlier events.
    pub fn into_part(self, world: &World) -> Result<Mine> {
        // The latest event numbers the next.
        self.load(world.clone(), 1)
    }

    fn load(self, world: World, most_events: usize) -> Result<Mine> {
        let packed = world.zones.iter().map(|zone| self.packed_nodes(zone)).collect::<Result<Vec<_>>>()?;
        let Self { db, path, seed, counters, accounts, pending, .. } = self;
        let unpack = |packed: PackedNode| {
            let (node, touched) = pending.unpack(&packed).map_err(blame_node(&path, packed.id))?;
            Ok((packed.place, Deposit::new(Some(packed.id), node, packed.short, packed.born, touched)))
        };
        let nodes = packed.into_par_iter().flatten().map(unpack).collect::<Result<Vec<_>>>()?;
        let mut events = mining_tables::read_events(&db, most_events).map_err(Error::at(&path))?;
        events.extend(pending.events);
        // It is kept packed. By the time that it is needed, another world may have taken the file's name.
        let real = world.zones.iter().filter(|zone| zone.terrain == TerrainKind::Layers);
        let terrain = real.map(|zone| Ok((zone.id, PackedTerrain::read(&db, zone.id)?)));
        let terrain = terrain.collect::<rusqlite::Result<BTreeMap<_, _>>>().map_err(Error::at(&path))?;
        let maps = move |zone: &Zone| {
            read_map(&path, zone, || terrain.get(&zone.id).ok_or(rusqlite::Error::QueryReturnedNoRows))
        };
        let mut mine = Mine::new(world, seed, maps);
        mine.restore(pending.counters.unwrap_or(counters), accounts, nodes, events)?;
        Ok(mine)
    }

    pub(super) fn receipts(&self) -> Result<Receipts> {
        let (mut receipts, saved) = (Receipts::default(), mining_tables::read_receipts(&self.db));
        let all = saved.map_err(Error::at(&self.path))?.into_iter().chain(self.pending.receipts.iter().cloned());
        all.for_each(|receipt| receipts.add(receipt));
        Ok(receipts)
    }

    /// For the holder of the writer's lock: the log, and the world time of the last save.
    pub(super) fn resume_log(&self) -> Result<(Log, Seconds)> {
        Ok((Log::resume(&self.path, self.tip)?, self.counters.clock))
    }

    /// The ledger that the next save would write.
    pub(super) fn accounts(&self) -> &BTreeMap<Place, Account> {
        &self.accounts
    }

    /// For the holder of the writer's lock: writes and syncs a copy of the file that has the log folded in, and
    /// that the log's latest header names.
    pub(super) fn write_copy(self, copy: &Path, kept_receipts: Option<usize>) -> Result<()> {
        let Self { db, path, tip, pending, .. } = self;
        if tip.end == 0 {
            return Err(Error::at(&path)("another store has taken its place"));
        }
        let mut nodes: Vec<_> = pending.grown.values().cloned().collect();
        nodes.sort_by_key(|node| node.id);
        let is_saved = |id: &i64| nodes.binary_search_by_key(id, |node| node.id).is_err();
        let mut mined: Vec<_> = pending.mined.keys().copied().filter(is_saved).collect();
        mined.sort_unstable();
        nodes.splice(..0, mining_tables::read_nodes_by_id(&db, &mined).map_err(Error::at(&path))?);
        let update = || nodes.into_par_iter().map(|node| pending.update(node)).collect::<Result<Vec<_>>>();
        let (copied, nodes) = rayon::join(|| fs::copy(&path, copy).map_err(Error::at(copy)), update);
        let nodes = copied.and(nodes)?;
        let write = || {
            let db = reopen(copy)?;
            mining_tables::write_pending(&db, tip.header.saves, &pending, &nodes, kept_receipts)?;
            db.execute_batch("COMMIT")
        };
        write().map_err(Error::at(copy))?;
        File::options().write(true).open(copy).and_then(|file| file.sync_all()).map_err(Error::at(copy))
    }
}

/// The store in a folder, or the file itself.
pub(super) fn locate(dir: &Path) -> Result<PathBuf> {
    let path = if dir.is_file() { dir.to_owned() } else { dir.join(FILE) };
    ensure!(path.is_file(), "{} does not exist; `orefield generate` and `orefield import` write one", path.display());
    Ok(path)
}

fn blame_node(path: &Path, id: i64) -> impl Fn(Error) -> Error {
    move |error| error.within(format_args!("{}, node {id}", path.display()))
}

/// Creates a store that has no zones yet.
pub(super) fn create(path: &Path, materials: &Materials, origin: Origin, seed: u64) -> rusqlite::Result<Connection> {
    FORMAT.create(path, materials, if origin == Origin::Imported { "imported" } else { "generated" }, seed)
}
