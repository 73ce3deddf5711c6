//! Growing whole worlds into folders, in bounded memory.
//!
//! Terrain is held a group of zones at a time. So that each group is prepared once for many seeds, a run of seeds'
//! folders stays open until all the groups have been through it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use serde::Serialize;

use super::ore_db::Origin;
use super::ore_folder::{LayerTotals, NewNode, OreFolder, ReadyZone};
use crate::backend::{Backend, Loaded};
use crate::error::ensure;
use crate::formats::blob;
use crate::formats::nodes::NodeRow;
use crate::formats::world_folder::{WorldFolder, groups};
use crate::grow::{Grown, Layer};
use crate::world::{Finding, Zone};
use crate::{Error, Result};

/// The most seeds in one run. Each is a folder; a sweep is the tool for more.
pub const MAX_GENERATED_SEEDS: u64 = 1_000_000;
/// Each open folder holds a file handle, of which macOS allows a process 256.
const OPEN_FOLDERS: usize = 128;
/// Seeds are grown in batches whose nodes have about this many tiles.
const BATCH_TILES: u64 = 8 << 20;

/// What to generate, and where.
pub struct Generation<'a> {
    /// The world.
    pub source: &'a WorldFolder,
    /// The seeds.
    pub seeds: Range<u64>,
    /// The output folder.
    pub out: &'a Path,
    /// Whether each seed gets a folder `seed-N` in it. Otherwise there must be one seed.
    pub folder_per_seed: bool,
    /// Whether to draw each zone.
    pub heatmaps: bool,
    /// Whether to replace what is not an earlier run's unmodified output.
    pub force: bool,
    /// When this is raised, the run ends soon with [`Error::Interrupted`]. Finished folders stay.
    pub stop: &'a AtomicBool,
}

/// One seed's finished folder.
#[derive(Clone, Debug, Serialize)]
pub struct Generated {
    /// The seed.
    pub seed: u64,
    /// The folder.
    pub dir: PathBuf,
    /// What each zone and material got.
    pub layers: Vec<LayerTotals>,
    /// The layers that have fewer nodes than `maxnodes`, and why.
    pub findings: Vec<Finding>,
}

/// Some zones, ready to grow and to store.
struct Group {
    zones: Vec<ReadyZone>,
    loaded: Loaded,
}

impl Generation<'_> {
    fn dir(&self, seed: u64) -> PathBuf {
        if self.folder_per_seed { self.out.join(format!("seed-{seed}")) } else { self.out.to_owned() }
    }

    /// Runs it. `advance` hears how many more zones are done, over all seeds; `finished` gets each seed in order.
    pub fn run(
        &self,
        backend: &mut Backend,
        advance: impl Fn(u64) + Sync,
        mut finished: impl FnMut(Generated),
    ) -> Result<()> {
        let (world, count) = (&self.source.world, self.seeds.end.saturating_sub(self.seeds.start));
        ensure!(
            count <= MAX_GENERATED_SEEDS,
            "{count} seeds are more than the {MAX_GENERATED_SEEDS} that one run writes; try a sweep"
        );
        ensure!(self.folder_per_seed || count == 1, "{count} seeds cannot share one folder");
        if !self.force {
            let check = |seed| OreFolder::check(&self.dir(seed), world, Origin::Generated, self.heatmaps).err();
            self.seeds.clone().into_par_iter().find_map_first(check).map_or(Ok(()), Err)?;
        }
        let groups = groups(&world.zones);
        let mut only_group = None;
        for first in self.seeds.clone().step_by(OPEN_FOLDERS) {
            let seeds = first..self.seeds.end.min(first.saturating_add(OPEN_FOLDERS as u64));
            let begin = |seed| {
                Ok((
                    OreFolder::begin(
                        &self.dir(seed),
                        &world.materials,
                        Origin::Generated,
                        seed,
                        self.heatmaps,
                        self.force,
                    )?,
                    Vec::new(),
                ))
            };
            let mut folders = seeds.clone().into_par_iter().map(begin).collect::<Result<Vec<_>>>()?;
            for zones in &groups {
                let mut group = only_group.take().map_or_else(|| self.prepare(zones, backend), Ok)?;
                self.grow(&mut group, backend, first, &mut folders, &advance)?;
                only_group = (groups.len() == 1).then_some(group);
            }
            let totals = folders
                .into_par_iter()
                .map(|(folder, findings)| Ok((folder.commit()?, findings)))
                .collect::<Result<Vec<_>>>()?;
            seeds.zip(totals).for_each(|(seed, (layers, findings))| {
                finished(Generated { seed, dir: self.dir(seed), layers, findings })
            });
        }
        Ok(())
    }

    fn prepare(&self, zones: &[Zone], backend: &mut Backend) -> Result<Group> {
        let prepare = |map| Ok((Layer::of_zone(&map, &self.source.world.materials)?, ReadyZone::new(map)));
        let (layers, zones): (Vec<_>, _) =
            self.source.maps(zones)?.into_par_iter().map(prepare).collect::<Result<_>>()?;
        Ok(Group { zones, loaded: backend.load(layers.concat())? })
    }

    /// Adds the group's zones to the folders of the seeds from `first` on.
    fn grow(
        &self,
        group: &mut Group,
        backend: &mut Backend,
        first: u64,
        folders: &mut [(OreFolder, Vec<Finding>)],
        advance: &(impl Fn(u64) + Sync),
    ) -> Result<()> {
        let tiles: u64 = group
            .loaded
            .layers()
            .iter()
            .map(|layer| u64::from(layer.settings().max_nodes) * u64::from(layer.settings().max_tiles))
            .sum();
        let mut seeds = first..first;
        for folders in folders.chunks_mut((BATCH_TILES / tiles.max(1)).max(1) as usize) {
            seeds = seeds.end..seeds.end + folders.len() as u64;
            let worlds = backend.grow(&mut group.loaded, seeds.clone())?;
            let (zones, layers) = (&group.zones, group.loaded.layers());
            folders.par_iter_mut().zip(worlds).try_for_each(|((folder, findings), grown)| {
                if self.stop.load(Ordering::Relaxed) {
                    return Err(Error::Interrupted);
                }
                findings.extend(
                    layers
                        .iter()
                        .zip(&grown)
                        .filter_map(|(layer, nodes)| layer.finding(nodes.len() as u32, &self.source.world.materials)),
                );
                let mut by_layer = layers.iter().zip(grown);
                let nodes = zones
                    .iter()
                    .map(|zone| by_layer.by_ref().take(zone.map.zone.layers.len()).flat_map(new_nodes).collect());
                folder.add(zones, &nodes.collect::<Vec<_>>())?;
                advance(zones.len() as u64);
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn new_nodes((layer, nodes): (&Layer, Vec<Grown>)) -> impl Iterator<Item = NewNode> {
    nodes.into_iter().map(|Grown { node, ending, .. }| {
        let row = NodeRow {
            zone: layer.zone(),
            material: layer.settings().material,
            area: node.area,
            data: blob::encode(&node),
        };
        NewNode { row, node, ending }
    })
}
