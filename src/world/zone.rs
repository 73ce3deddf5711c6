//! Zones: their rows in the world's tables, and their terrain once it has been read or made.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{LayerSettings, Mask, MaterialId, Node, Rect, Terrain, Tile, island, mask};
use crate::error::ensure;
use crate::{Error, Result};

/// A zone's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ZoneId(pub u32);

impl fmt::Display for ZoneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Where a zone's terrain comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TerrainKind {
    /// The real thing: the game's layer files, or a caller's own masks.
    Layers,
    /// A stand-in island that depends only on the zone's ID, size and terraformability.
    Island,
    /// Open ground from edge to edge.
    Flat,
}

impl TerrainKind {
    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Layers => "layers",
            Self::Island => "island",
            Self::Flat => "flat",
        }
    }
}

impl FromStr for TerrainKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known =
            [Self::Layers, Self::Island, Self::Flat].into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| Error::invalid("expected layers, island or flat"))
    }
}

/// What a landmark is. Ore keeps away from both alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LandmarkKind {
    /// A docking base.
    Base,
    /// A teleport.
    Teleport,
}

impl LandmarkKind {
    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Teleport => "teleport",
        }
    }
}

impl FromStr for LandmarkKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = [Self::Base, Self::Teleport].into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| Error::invalid("expected base or teleport"))
    }
}

/// A base or a teleport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmark {
    /// Which of the two.
    pub kind: LandmarkKind,
    /// Tiles from the zone's west edge.
    pub x: f64,
    /// Tiles from the zone's north edge.
    pub y: f64,
}

impl Landmark {
    /// The square of the distance to a tile's centre.
    #[inline]
    pub fn distance_squared(&self, tile: Tile) -> f64 {
        let (dx, dy) = (f64::from(tile.x) + 0.5 - self.x, f64::from(tile.y) + 0.5 - self.y);
        dx * dx + dy * dy
    }
}

/// One island of the game.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// Its number.
    pub id: ZoneId,
    /// What people call it.
    pub name: String,
    /// Its width in tiles.
    pub width: u32,
    /// Its height in tiles.
    pub height: u32,
    /// Whether players can reshape it, so that ore may cover slopes.
    pub terraformable: bool,
    /// The game's `zonetype`.
    pub zone_type: u32,
    /// Where its terrain comes from.
    pub terrain: TerrainKind,
    /// Its bases and teleports.
    pub landmarks: Vec<Landmark>,
    /// Tiles that robots can reach, in the order listed.
    pub passable_points: Vec<Tile>,
    /// What grows here, in order of material.
    pub layers: Vec<LayerSettings>,
    /// Whether it holds gravel, as training zones do.
    pub has_gravel: bool,
}

impl Zone {
    /// The `zonetype` of a training zone.
    pub const TRAINING: u32 = 3;

    /// An ordinary zone with no ore yet.
    pub fn new(id: ZoneId, name: &str, width: u32, height: u32, terrain: TerrainKind) -> Result<Self> {
        mask::check_size(width, height)?;
        let (landmarks, passable_points, layers) = Default::default();
        let (name, terraformable, zone_type, has_gravel) = (name.to_owned(), false, 1, false);
        Ok(Self {
            id,
            name,
            width,
            height,
            terraformable,
            zone_type,
            terrain,
            landmarks,
            passable_points,
            layers,
            has_gravel,
        })
    }

    /// All its tiles.
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// Its settings for a material.
    pub fn layer(&self, material: MaterialId) -> Option<&LayerSettings> {
        self.layers.iter().find(|layer| layer.material == material)
    }

    /// The materials that it holds, in order.
    pub fn materials(&self) -> impl Iterator<Item = MaterialId> + '_ {
        self.layers.iter().map(|layer| layer.material).chain(self.has_gravel.then_some(MaterialId::GRAVEL))
    }
}

/// A zone together with its terrain.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneMap {
    /// The zone. On a stand-in island its landmarks include any that were made up for it.
    pub zone: Zone,
    /// Its terrain.
    pub terrain: Terrain,
    /// Its gravel, if it has any.
    pub gravel: Option<Node>,
}

impl ZoneMap {
    /// The zone on ground of your own, of its size: a node may start on, and cover, any tile of the mask.
    pub fn on_ground(zone: &Zone, ground: Mask) -> Result<Self> {
        ensure!(ground.bounds() == zone.bounds(), "zone {} and its ground differ in size", zone.id);
        Ok(Self { zone: zone.clone(), terrain: Terrain::from_ground(ground)?, gravel: None })
    }

    /// The zone on made-up terrain: open ground if its terrain is [`TerrainKind::Flat`], otherwise its island.
    pub fn stand_in(zone: &Zone) -> Result<Self> {
        mask::check_size(zone.width, zone.height)?;
        let mut zone = zone.clone();
        let terrain = if zone.terrain == TerrainKind::Flat {
            Terrain::from_ground(Mask::full(zone.width, zone.height))?
        } else {
            zone.terrain = TerrainKind::Island;
            island::terrain(&zone)?
        };
        if zone.terrain == TerrainKind::Island && zone.landmarks.is_empty() {
            zone.landmarks = island::landmarks(&zone, &terrain.starts);
        }
        let gravel = zone.has_gravel.then(|| island::gravel(&zone, &terrain.ground));
        Ok(Self { zone, terrain, gravel })
    }
}
