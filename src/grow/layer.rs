//! A layer that is ready to grow: one material's settings, and the ground that they apply to.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::{Ending, Ground};
use crate::Result;
use crate::error::ensure;
use crate::world::{Finding, LayerSettings, Mask, Materials, Tile, ZoneId, ZoneMap};

/// One material of one zone, ready to grow from any seed. Clones share their terrain.
#[derive(Clone)]
pub struct Layer {
    zone: ZoneId,
    settings: LayerSettings,
    spacing: u32,
    ground: Arc<Ground>,
    starts: Arc<Mask>,
    keep_out: u32,
    has_open_ground: bool,
}

impl Layer {
    /// Prepares all the layers of a zone.
    pub fn of_zone(map: &ZoneMap, materials: &Materials) -> Result<Vec<Self>> {
        let ZoneMap { zone, terrain, .. } = map;
        let fits = [&terrain.ground, &terrain.starts].iter().all(|mask| mask.bounds() == zone.bounds());
        ensure!(fits, "zone {} and its terrain differ in size", zone.id);
        ensure!(
            terrain.starts.without(&terrain.ground).count() == 0,
            "zone {} has starts that are not ground",
            zone.id
        );
        let ground = Arc::new(Ground::new(terrain.ground.clone()));
        let has_open_ground = terrain.starts.count() > 0;
        let mut starts_by_keep_out = BTreeMap::new();
        let prepare = |&settings: &LayerSettings| {
            settings.validate()?;
            let keep_out = materials.keep_out(settings.material);
            let starts = starts_by_keep_out
                .entry(keep_out)
                .or_insert_with(|| Arc::new(terrain.starts_keeping_out(zone, keep_out)));
            let (ground, starts) = (Arc::clone(&ground), Arc::clone(starts));
            Ok(Self { zone: zone.id, settings, spacing: settings.spacing(), ground, starts, keep_out, has_open_ground })
        };
        zone.layers.iter().map(prepare).collect()
    }

    /// Its zone.
    pub fn zone(&self) -> ZoneId {
        self.zone
    }

    /// Its settings.
    pub fn settings(&self) -> &LayerSettings {
        &self.settings
    }

    pub(crate) fn spacing(&self) -> u32 {
        self.spacing
    }

    /// The ground that its nodes may cover.
    pub fn ground(&self) -> &Arc<Ground> {
        &self.ground
    }

    /// The tiles on which its first node may start.
    pub fn starts(&self) -> &Arc<Mask> {
        &self.starts
    }

    /// Why a walk from `start` ended with `covered` tiles.
    pub(crate) fn ending(&self, start: Tile, covered: u32) -> Ending {
        if covered == self.settings.max_tiles {
            Ending::Full
        } else if self.ground.is_pocket(start, self.settings.max_tiles) {
            Ending::Enclosed
        } else {
            Ending::StampLimit
        }
    }

    /// The same as [`shortfall`](Self::shortfall), in words.
    pub fn finding(&self, placed: u32, materials: &Materials) -> Option<Finding> {
        let message = |why| format!("the layer is short, with {placed} of {} nodes: {why}", self.settings.max_nodes);
        self.shortfall(placed).map(|why| Finding::in_layer(self.zone, materials, self.settings.material, message(why)))
    }

    /// Why the layer is short, if growing it gave only `placed` nodes.
    pub fn shortfall(&self, placed: u32) -> Option<Shortfall> {
        (placed < self.settings.max_nodes).then_some(match (placed, self.has_open_ground) {
            (0, false) => Shortfall::NoGround,
            (0, true) => Shortfall::KeptOut(self.keep_out),
            _ => Shortfall::Crowded(self.spacing),
        })
    }
}

/// Why a layer has fewer nodes than `maxnodes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// The zone has nowhere to start a node.
    NoGround,
    /// Every start is within this many tiles of a base or a teleport.
    KeptOut(u32),
    /// Every start is closer than this many tiles to a node.
    Crowded(u32),
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGround => write!(f, "the zone has no gentle, reachable ground to start on"),
            Self::KeptOut(tiles) => {
                write!(f, "every start lies within the keep-out of {tiles} tiles around a base or teleport")
            }
            Self::Crowded(tiles) => write!(f, "no room is left at the spacing of {tiles} tiles from the other nodes"),
        }
    }
}
