//! A world together with the place that its terrain comes from.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::layers;
use super::world_tables::{self, CONFIGS, LANDMARKS, MINERALS, POINTS, RULES, ZONES, Zones};
use crate::error::ensure;
use crate::world::{Change, Filter, Finding, Materials, Terrain, TerrainKind, World, Zone, ZoneMap};
use crate::{Error, Result};

/// Zones are held in memory in groups of about this many tiles.
const GROUP_TILES: usize = 1 << 25;
/// A zone counts as at least this many, for what it costs whatever its size.
const LEAST_ZONE_TILES: usize = 1 << 16;

/// A world folder that has been read, or the built-in world.
#[derive(Clone, Debug)]
pub struct WorldFolder {
    /// Its tables.
    pub world: World,
    /// The rows that were ignored, as the game ignores them.
    pub ignored: Vec<Finding>,
    dir: PathBuf,
    layers: PathBuf,
    lacks_landmarks: bool,
    lacks_points: bool,
}

impl WorldFolder {
    /// A world that needs no files, because all its zones have stand-in terrain.
    pub fn of(world: World) -> Self {
        Self {
            world,
            ignored: Vec::new(),
            dir: PathBuf::new(),
            layers: "layers".into(),
            lacks_landmarks: false,
            lacks_points: false,
        }
    }

    /// Reads the tables in a folder. Their names may be in any letter case.
    pub fn read(dir: &Path) -> Result<Self> {
        let listing = fs::read_dir(dir)
            .map_err(|cause| Error::at(dir)(format_args!("{cause}; a world is a folder with {ZONES} and {CONFIGS}")))?;
        let entries: Vec<_> = listing.flatten().map(|entry| entry.file_name()).collect();
        let find = |name: &str| {
            let exact = entries.iter().find(|entry| *entry == name);
            exact.or_else(|| entries.iter().find(|entry| entry.eq_ignore_ascii_case(name))).map(|entry| dir.join(entry))
        };
        let need = |name: &str| {
            find(name)
                .ok_or_else(|| Error::at(&dir.join(name))("no such file; `orefield init` writes an example world"))
        };

        let mut materials =
            find(MINERALS).map_or(Ok(Materials::of_the_game()), |path| world_tables::read_materials(&path))?;
        if let Some(path) = find(RULES) {
            materials.liquid_order = world_tables::read_liquid_order(&path)?;
        }
        let mut zones = Zones::read(&need(ZONES)?)?;
        let mut ignored = zones.read_settings(&need(CONFIGS)?, &materials)?;
        let lacks_landmarks = find(LANDMARKS).map(|path| zones.read_landmarks(&path)).transpose()?.is_none();
        let lacks_points = find(POINTS).map(|path| zones.read_passable_points(&path)).transpose()?.is_none();
        ignored.extend(zones.strays());
        let world = World { materials, zones: zones.enabled.into_values().collect() };
        Ok(Self {
            world,
            ignored,
            dir: dir.to_owned(),
            layers: find("layers").unwrap_or(dir.join("layers")),
            lacks_landmarks,
            lacks_points,
        })
    }

    /// Narrows and changes the world for one run, and checks that the files which the run needs are there.
    pub fn prepared(mut self, filter: &Filter, changes: &[Change], terrain: Option<TerrainKind>) -> Result<Self> {
        let chosen = self.world.select(filter)?.changed(changes)?;
        self.ignored.retain(|finding| chosen.zone(finding.zone).is_some() || self.world.zone(finding.zone).is_none());
        self.world = chosen;
        self.world.zones.iter_mut().for_each(|zone| zone.terrain = terrain.unwrap_or(zone.terrain));
        self.world.zones.iter().try_for_each(|zone| self.verify(zone))?;
        Ok(self)
    }

    fn verify(&self, zone: &Zone) -> Result<()> {
        if zone.terrain != TerrainKind::Layers {
            return Ok(());
        }
        layers::verify(&self.layers, zone)?;
        let missing = |name: &str| {
            format!(
                "{} is missing (a file with only its header says that there are none)",
                self.dir.join(name).display()
            )
        };
        if let Some(layer) = zone.layers.iter().find(|layer| self.world.materials.keep_out(layer.material) > 0) {
            let name = self.world.materials.name(layer.material);
            ensure!(
                !self.lacks_landmarks,
                "{}, and {name} in zone {} keeps away from bases and teleports",
                missing(LANDMARKS),
                zone.id
            );
        }
        let needs_points = !zone.terraformable && !zone.layers.is_empty();
        ensure!(
            !(needs_points && self.lacks_points),
            "{}, and zone {} needs it to tell which ground robots reach",
            missing(POINTS),
            zone.id
        );
        Ok(())
    }

    /// Reads or makes one zone's terrain.
    pub fn map(&self, zone: &Zone) -> Result<ZoneMap> {
        if zone.terrain != TerrainKind::Layers {
            return ZoneMap::stand_in(zone);
        }
        self.verify(zone)?;
        let terrain = Terrain::from_layers(zone, &layers::read(&self.layers, zone)?)?;
        let gravel = zone.has_gravel.then(|| layers::read_gravel(&self.layers, zone)).transpose()?;
        Ok(ZoneMap { zone: zone.clone(), terrain, gravel })
    }

    /// The same for several zones, in parallel.
    pub fn maps(&self, zones: &[Zone]) -> Result<Vec<ZoneMap>> {
        zones.par_iter().map(|zone| self.map(zone)).collect::<Vec<_>>().into_iter().collect()
    }
}

/// Zones in runs whose terrain fits in memory together.
pub fn groups(zones: &[Zone]) -> Vec<&[Zone]> {
    let (mut groups, mut rest) = (Vec::new(), zones);
    while !rest.is_empty() {
        let mut tiles = 0;
        let fits = |zone: &&Zone| {
            tiles += zone.bounds().size().max(LEAST_ZONE_TILES);
            tiles <= GROUP_TILES
        };
        let (group, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
        groups.push(group);
        rest = later;
    }
    groups
}
