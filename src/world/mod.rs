//! What ore grows from: materials, zones, their settings and their terrain.

mod builtin;
mod check;
mod geometry;
mod island;
mod mask;
mod material;
mod node;
mod region;
mod relief;
mod select;
mod settings;
mod terrain;
mod zone;

pub use check::Finding;
pub use geometry::{Rect, Tile};
pub use mask::Mask;
pub use material::{Extraction, LiquidOrder, Material, MaterialId, Materials};
pub use node::Node;
pub use relief::Relief;
pub use select::{Change, Filter};
pub use settings::LayerSettings;
pub use terrain::{Terrain, TerrainLayers};
pub use zone::{Landmark, LandmarkKind, TerrainKind, Zone, ZoneId, ZoneMap};

use crate::error::ensure;
use crate::{Error, Result};

/// The longest side of a zone, in tiles.
pub const MAX_ZONE_SIDE: u32 = 8192;
/// The most zones in a world.
pub const MAX_ZONES: usize = 100_000;
/// The most bases and teleports in a zone.
pub const MAX_LANDMARKS: usize = 10_000;
/// The largest `maxnodes`.
pub const MAX_NODES: u32 = 100_000;
/// The largest `maxtilespernode`. Up to here a node's sum of weights fits in 64 bits.
pub const MAX_NODE_TILES: u32 = 65_535;
/// The largest `totalamountpernode`: the game keeps it in a signed 32-bit column.
pub const MAX_NODE_TOTAL: u32 = i32::MAX as u32;

/// A world's tables. Terrain is large, so it is made or read a zone at a time: see [`ZoneMap`].
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// What can be mined.
    pub materials: Materials,
    /// The zones, in order of ID.
    pub zones: Vec<Zone>,
}

impl World {
    /// A world of these zones, in any order. Fails unless its IDs are unique and all its layers can be grown.
    pub fn new(materials: Materials, mut zones: Vec<Zone>) -> Result<Self> {
        zones.sort_by_key(|zone| zone.id);
        if let Some([twice, _]) = zones.array_windows().find(|[a, b]| a.id == b.id) {
            return Err(Error::invalid(format!("zone {} is listed twice", twice.id)));
        }
        for Zone { id, layers, .. } in &mut zones {
            layers.sort_by_key(|layer| layer.material);
            for (place, &LayerSettings { material, .. }) in layers.iter().enumerate() {
                ensure!(materials.get(material).is_some(), "zone {id} has a layer of the unknown material {material}");
                ensure!(
                    place == 0 || layers[place - 1].material != material,
                    "zone {id} has material {material} twice"
                );
            }
        }
        Self { materials, zones }.changed(&[])
    }

    /// The zone with this ID.
    pub fn zone(&self, id: ZoneId) -> Option<&Zone> {
        self.zones.binary_search_by_key(&id, |zone| zone.id).ok().map(|index| &self.zones[index])
    }
}
