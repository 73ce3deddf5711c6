//! The folder that `generate` and `import` write: `ore.db`, `summary.csv` and a heatmap for each zone.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::ore_db::{self, Origin};
use super::output::Output;
use super::terrain::PackedTerrain;
use super::{mining_tables, world_tables};
use crate::formats::nodes::NodeRow;
use crate::formats::table::{self, as_text};
use crate::grow::Ending;
use crate::mine::saved::Account;
use crate::render::heatmap::{self, Ore};
use crate::render::{View, png};
use crate::world::{MaterialId, Materials, Node, World, ZoneId, ZoneMap};
use crate::{Error, Result};

const SUMMARY: &str = "summary.csv";

/// The ore of one zone and material.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LayerTotals {
    /// The zone.
    pub zone: ZoneId,
    /// The material's name.
    pub material: String,
    /// Its nodes.
    pub nodes: u32,
    /// How many it should have.
    pub maxnodes: u32,
    /// The tiles that hold ore.
    pub tiles: u64,
    /// The units.
    pub total: u64,
    /// The nodes that were trapped in a pocket.
    pub enclosed: u32,
    /// The nodes whose walk ran out of stamps.
    pub stamp_limit: u32,
}

/// Where a folder keeps a zone's heatmap. `variant` tells other views of it apart.
pub fn heatmap_name(zone: ZoneId, variant: &str) -> String {
    format!("heatmaps/zone-{zone}{variant}.png")
}

/// A zone that is ready to go into any number of stores.
pub(super) struct ReadyZone {
    pub map: ZoneMap,
    packed: Option<PackedTerrain>,
    /// The tiles and the units of its gravel.
    gravel: Option<(u32, u64)>,
}

impl ReadyZone {
    pub fn new(map: ZoneMap) -> Self {
        Self {
            packed: PackedTerrain::of(&map),
            gravel: map.gravel.as_ref().map(|gravel| (gravel.tiles(), gravel.total())),
            map,
        }
    }
}

/// A node on its way into a store.
pub(super) struct NewNode {
    pub row: NodeRow,
    pub node: Node,
    pub ending: Ending,
}

/// A folder being written, some zones at a time.
pub(super) struct OreFolder<'a> {
    output: Output,
    db_path: PathBuf,
    materials: &'a Materials,
    origin: Origin,
    seed: u64,
    heatmaps: bool,
    totals: Vec<LayerTotals>,
}

impl<'a> OreFolder<'a> {
    fn command(origin: Origin) -> &'static str {
        if origin == Origin::Imported { "import" } else { "generate" }
    }

    /// Fails if writing the world to `dir` would replace something that it may not.
    pub fn check(dir: &Path, world: &World, origin: Origin, heatmaps: bool) -> Result<()> {
        let pictures: Vec<_> = world.zones.iter().filter(|_| heatmaps).map(|zone| heatmap_name(zone.id, "")).collect();
        Output::check(
            dir,
            Self::command(origin),
            [ore_db::FILE, SUMMARY].into_iter().chain(pictures.iter().map(String::as_str)),
        )
    }

    pub fn begin(
        dir: &Path,
        materials: &'a Materials,
        origin: Origin,
        seed: u64,
        heatmaps: bool,
        force: bool,
    ) -> Result<Self> {
        let mut output = Output::begin(dir, Self::command(origin), force)?;
        let db_path = output.stage(ore_db::FILE)?;
        if origin == Origin::Imported {
            output.keep_precious(ore_db::FILE);
        }
        Ok(Self { output, db_path, materials, origin, seed, heatmaps, totals: Vec::new() })
    }

    /// Adds zones, each with its nodes in order of placement.
    pub fn add(&mut self, zones: &[ReadyZone], nodes: &[Vec<NewNode>]) -> Result<()> {
        let first_totals = self.totals.len();
        zones.iter().zip(nodes).for_each(|(zone, nodes)| self.add_totals(zone, nodes));
        let write = || {
            let mut totals = self.totals[first_totals..].iter();
            let db = if self.db_path.exists() {
                super::format::reopen(&self.db_path)?
            } else {
                ore_db::create(&self.db_path, self.materials, self.origin, self.seed)?
            };
            for (zone, nodes) in zones.iter().zip(nodes) {
                world_tables::write_zone(&db, &zone.map.zone)?;
                zone.packed.iter().try_for_each(|packed| packed.write(&db, zone.map.zone.id))?;
                for NewNode { row, ending, .. } in nodes {
                    let short = Some(*ending).filter(|&ending| ending != Ending::Full);
                    mining_tables::write_node(&db, None, (row.zone, row.material), row.area, &row.data, short)?;
                }
                let layers = totals.by_ref().take(zone.map.zone.layers.len() + usize::from(zone.gravel.is_some()));
                for (totals, layer) in layers.zip(&zone.map.zone.layers) {
                    let mut account = Account { serial: totals.nodes, ..Account::default() };
                    match self.origin {
                        Origin::Generated => account.flows.grown = totals.total,
                        Origin::Imported => account.flows.imported = totals.total,
                    }
                    mining_tables::write_account(&db, (totals.zone, layer.material), &account)?;
                }
            }
            db.execute_batch("COMMIT")
        };
        write().map_err(Error::at(&self.db_path))?;
        if !self.heatmaps {
            return Ok(());
        }
        let paths = zones
            .iter()
            .map(|zone| self.output.stage(&heatmap_name(zone.map.zone.id, "")))
            .collect::<Result<Vec<_>>>()?;
        (zones, nodes, paths).into_par_iter().try_for_each(|(ReadyZone { map, .. }, nodes, path)| {
            let gravel = map.gravel.iter().map(|gravel| (MaterialId::GRAVEL, gravel));
            let ores = Ore::by_material(&map.zone, nodes.iter().map(|new| (new.row.material, &new.node)).chain(gravel));
            let picture = heatmap::draw(map, self.materials, &ores, &View::default(), &self.origin.remark(self.seed))?;
            std::fs::write(&path, png::encode(&picture)).map_err(Error::at(&path))
        })
    }

    fn add_totals(&mut self, ready: &ReadyZone, nodes: &[NewNode]) {
        let zone = &ready.map.zone;
        let empty = |material, maxnodes| {
            let material = self.materials.name(material).to_owned();
            LayerTotals { zone: zone.id, material, nodes: 0, maxnodes, tiles: 0, total: 0, enclosed: 0, stamp_limit: 0 }
        };
        for layer in &zone.layers {
            let mut totals = empty(layer.material, layer.max_nodes);
            for new in nodes.iter().filter(|new| new.row.material == layer.material) {
                totals.nodes += 1;
                totals.tiles += u64::from(new.node.tiles());
                totals.total += new.node.total();
                totals.enclosed += u32::from(new.ending == Ending::Enclosed);
                totals.stamp_limit += u32::from(new.ending == Ending::StampLimit);
            }
            self.totals.push(totals);
        }
        // Gravel is neither grown nor a row of `mineralnodes`, so it adds nothing to the count of nodes.
        self.totals.extend(ready.gravel.map(|(tiles, total)| LayerTotals {
            tiles: tiles.into(),
            total,
            ..empty(MaterialId::GRAVEL, 0)
        }));
    }

    /// Puts the folder in place.
    pub fn commit(mut self) -> Result<Vec<LayerTotals>> {
        let header = ["zone", "material", "nodes", "maxnodes", "tiles", "total", "enclosed", "stamp_limit"];
        let rows = self.totals.iter().map(|t| {
            let numbers =
                [t.nodes.into(), t.maxnodes.into(), t.tiles, t.total, t.enclosed.into(), t.stamp_limit.into()];
            [t.zone.to_string(), as_text(&t.material)].into_iter().chain(numbers.map(|number| number.to_string()))
        });
        self.output.write(SUMMARY, table::to_bytes(&header, rows))?;
        self.output.commit()?;
        Ok(self.totals)
    }
}
