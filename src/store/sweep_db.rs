//! `sweep.db`: a sweep's exact tallies, with the world that they came from.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3Default;

use super::format::Format;
use super::terrain::{PackedTerrain, read_map};
use super::world_tables;
use crate::error::ensure;
use crate::grow::{GENERATOR_VERSION, Maps};
use crate::sweep::{LayerSweep, Options, SeedSet};
use crate::world::{LayerSettings, Materials, World, Zone, ZoneId, ZoneMap};
use crate::{Error, Result};

pub(super) const FINISHED: &str = "sweep.db";
pub(super) const UNFINISHED: &str = "sweep-unfinished.db";
const FORMAT: Format = Format { noun: "sweep", mark: *b"OreS", version: 1, schema: include_str!("sweep.sql") };

/// Everything that a sweep's tallies depend on, but for the seeds.
#[derive(Clone)]
pub(super) struct Subject {
    pub generator: u32,
    pub options: Options,
    /// With any stand-in landmarks.
    pub world: World,
    pub terrain_hashes: BTreeMap<ZoneId, String>,
}

impl Subject {
    pub fn new(materials: &Materials, options: Options) -> Self {
        let world = World { materials: materials.clone(), zones: Vec::new() };
        Self { generator: GENERATOR_VERSION, options, world, terrain_hashes: BTreeMap::new() }
    }

    pub fn add(&mut self, map: &ZoneMap) {
        let size = [map.zone.width, map.zone.height].map(u32::to_le_bytes);
        self.terrain_hashes.insert(
            map.zone.id,
            hash([size.as_flattened(), &map.terrain.ground.to_bytes(), &map.terrain.starts.to_bytes()]),
        );
        self.world.zones.push(map.zone.clone());
    }

    /// The first thing that keeps the two sweeps' tallies from being added.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let layers = |subject: &Self| -> Vec<_> {
            subject.world.zones.iter().map(|zone| (zone.id, zone.materials().collect::<Vec<_>>())).collect()
        };
        if self.generator != other.generator {
            return Some(format!("the generator version ({} and {})", self.generator, other.generator));
        } else if self.options != other.options {
            return Some("the options --top, --by or --full".into());
        } else if layers(self) != layers(other) {
            return Some("the choice of zones and materials".into());
        }
        self.world.zones.iter().zip(&other.world.zones).find_map(|(ours, theirs)| {
            let keep_outs =
                |layer: &LayerSettings| [self, other].map(|subject| subject.world.materials.keep_out(layer.material));
            let changed =
                ours.layers.iter().zip(&theirs.layers).find(|(a, b)| a != b || keep_outs(a)[0] != keep_outs(a)[1]);
            let what = match changed {
                Some((layer, _)) => format!("the settings of {}", self.world.materials.name(layer.material)),
                None if self.terrain_hashes.get(&ours.id) != other.terrain_hashes.get(&ours.id) => "the terrain".into(),
                None if ours.landmarks != theirs.landmarks => "the bases and teleports".into(),
                None => return None,
            };
            Some(format!("{what} in zone {}", ours.id))
        })
    }
}

/// A sweep's database.
pub struct SweepStore {
    db: Connection,
    path: PathBuf,
    pub(super) subject: Subject,
    /// The range that was asked for, over all shards.
    pub(super) planned: Range<u64>,
    seeds: SeedSet,
}

impl SweepStore {
    /// Opens a finished sweep for looking, given its folder or its `sweep.db`.
    pub fn open(dir: &Path) -> Result<Self> {
        let path = if dir.is_file() { dir.to_owned() } else { dir.join(FINISHED) };
        ensure!(
            !dir.join(UNFINISHED).exists(),
            "the sweep in {} is unfinished; run its command again to finish it",
            dir.display()
        );
        ensure!(path.is_file(), "{} does not exist; `orefield sweep` writes one", path.display());
        Self::read(&path, false)
    }

    pub(super) fn read(path: &Path, writable: bool) -> Result<Self> {
        let flags = if writable { OpenFlags::SQLITE_OPEN_READ_WRITE } else { OpenFlags::SQLITE_OPEN_READ_ONLY };
        let db = FORMAT.open(path, flags)?;
        let read = || {
            let head: (u32, String, String, String) =
                db.query_row("SELECT generator, options, planned, seeds FROM world, sweep", [], |row| row.try_into())?;
            let mut hashes = db.prepare("SELECT * FROM terrainhashes")?;
            let hashes =
                hashes.query_map([], |row| Ok((ZoneId(row.get(0)?), row.get(1)?)))?.collect::<rusqlite::Result<_>>()?;
            Ok::<_, rusqlite::Error>((head, world_tables::read(&db)?, hashes))
        };
        let ((generator, options, planned, seeds), world, terrain_hashes) = read().map_err(Error::at(path))?;
        let subject = Subject { generator, options: from_json(&options, path)?, world, terrain_hashes };
        Ok(Self {
            subject,
            planned: from_json(&planned, path)?,
            seeds: from_json(&seeds, path)?,
            db,
            path: path.to_owned(),
        })
    }

    /// Creates a database with no tallies yet. `terrain` has that of the subject's zones which are not stand-ins.
    pub(super) fn create(path: &Path, subject: &Subject, terrain: &[(ZoneId, PackedTerrain)]) -> Result<Self> {
        let write = || {
            let db = FORMAT.create(path, &subject.world.materials, "swept", 0)?;
            db.execute(
                "INSERT INTO sweep VALUES (?, ?, ?)",
                [to_json(&subject.options), to_json(&(0..0)), to_json(&SeedSet::default())],
            )?;
            subject.world.zones.iter().try_for_each(|zone| world_tables::write_zone(&db, zone))?;
            terrain.iter().try_for_each(|(zone, packed)| packed.write(&db, *zone))?;
            subject.terrain_hashes.iter().try_for_each(|(zone, xxh3)| {
                db.execute("INSERT INTO terrainhashes VALUES (?, ?)", params![zone.0, xxh3]).map(drop)
            })?;
            db.execute_batch("COMMIT")
        };
        write().map_err(Error::at(path))?;
        Self::read(path, true)
    }

    pub(super) fn plan(&mut self, planned: Range<u64>, seeds: SeedSet) -> Result<()> {
        self.db
            .execute("UPDATE sweep SET planned = ?, seeds = ?", [to_json(&planned), to_json(&seeds)])
            .map_err(Error::at(&self.path))?;
        (self.planned, self.seeds) = (planned, seeds);
        Ok(())
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The zones and settings that were swept.
    pub fn world(&self) -> &World {
        &self.subject.world
    }

    /// The seeds that it covers when it is finished.
    pub fn seeds(&self) -> &SeedSet {
        &self.seeds
    }

    /// A zone's terrain.
    pub fn map(&self, zone: &Zone) -> Result<ZoneMap> {
        read_map(&self.path, zone, || PackedTerrain::read(&self.db, zone.id))
    }

    /// The seeds that a layer covers so far.
    pub(super) fn progress(&self, zone: &Zone, settings: &LayerSettings) -> Result<SeedSet> {
        let query = "SELECT seeds FROM tallies WHERE zoneid = ? AND materialtype = ?";
        let seeds: Option<String> = self
            .db
            .query_row(query, [zone.id.0, settings.material.0.into()], |row| row.get(0))
            .optional()
            .map_err(Error::at(&self.path))?;
        seeds.map_or(Ok(SeedSet::default()), |seeds| from_json(&seeds, &self.path))
    }

    /// A layer's tallies.
    pub fn layer(&self, zone: &Zone, settings: &LayerSettings) -> Result<LayerSweep> {
        let mut layer = LayerSweep::new(zone, settings, self.subject.options)?;
        let query = "SELECT seeds, counts, maps, xxh3 FROM tallies WHERE zoneid = ? AND materialtype = ?";
        let row = self
            .db
            .query_row(query, [zone.id.0, settings.material.0.into()], |row| row.try_into())
            .optional()
            .map_err(Error::at(&self.path))?;
        let Some((seeds, counts, maps, xxh3)): Option<(String, String, Vec<u8>, String)> = row else {
            return Ok(layer);
        };
        let maps = (xxh3 == hash([seeds.as_bytes(), counts.as_bytes(), &maps]))
            .then(|| Maps::from_bytes(layer.maps.bins, &maps));
        layer.maps = maps
            .flatten()
            .ok_or_else(|| Error::at(&self.path)(format_args!("the tallies of zone {} are damaged", zone.id)))?;
        (layer.seeds, layer.stats.counts) = (from_json(&seeds, &self.path)?, from_json(&counts, &self.path)?);
        Ok(layer)
    }

    /// The same, which must cover all the sweep's seeds.
    pub(super) fn finished_layer(&self, zone: &Zone, settings: &LayerSettings) -> Result<LayerSweep> {
        let layer = self.layer(zone, settings)?;
        ensure!(
            layer.seeds == self.seeds,
            "{} is unfinished: zone {} lacks some of its seeds",
            self.path.display(),
            zone.id
        );
        Ok(layer)
    }

    /// Stores a layer's tallies, whole or not at all.
    pub(super) fn save(&self, zone: &Zone, settings: &LayerSettings, layer: &LayerSweep) -> Result<()> {
        let (seeds, counts, maps) = (to_json(&layer.seeds), to_json(&layer.stats.counts), layer.maps.to_bytes());
        let row = params![
            zone.id.0,
            settings.material.0,
            seeds,
            counts,
            maps,
            hash([seeds.as_bytes(), counts.as_bytes(), &maps])
        ];
        self.db
            .execute("INSERT OR REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?)", row)
            .map(drop)
            .map_err(Error::at(&self.path))
    }
}

fn hash(parts: [&[u8]; 3]) -> String {
    let mut hasher = Xxh3Default::new();
    parts.iter().for_each(|part| hasher.update(part));
    format!("{:032x}", hasher.digest128())
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("tallies are plain numbers and lists")
}

fn from_json<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    serde_json::from_str(text).map_err(Error::at(path))
}
