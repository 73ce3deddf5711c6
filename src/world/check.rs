//! Settings that are valid but probably not what their author meant.

use std::fmt;

use serde::Serialize;

use super::{MaterialId, Materials, TerrainKind, Tile, ZoneId, ZoneMap};

/// Above this many tiles, a walk over open ground may run out of stamps first.
const SAFE_NODE_TILES: u32 = 15_000;

/// Something that a person should look at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The zone.
    pub zone: ZoneId,
    /// The material's name, unless the whole zone is meant.
    pub material: Option<String>,
    /// What is wrong, and why it matters.
    pub message: String,
}

impl Finding {
    /// A finding about one layer.
    pub fn in_layer(zone: ZoneId, materials: &Materials, material: MaterialId, message: String) -> Self {
        Self { zone, material: Some(materials.name(material).to_owned()), message }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.material {
            Some(material) => write!(f, "zone {}, {material}: {}", self.zone, self.message),
            None => write!(f, "zone {}: {}", self.zone, self.message),
        }
    }
}

impl ZoneMap {
    /// What looks wrong with this zone's settings.
    pub fn check(&self, materials: &Materials) -> Vec<Finding> {
        let zone = &self.zone;
        let mut findings = Vec::new();
        let mut in_zone = |message| findings.push(Finding { zone: zone.id, material: None, message });
        for landmark in &zone.landmarks {
            if !(0.0..=zone.width.into()).contains(&landmark.x) || !(0.0..=zone.height.into()).contains(&landmark.y) {
                in_zone(format!(
                    "the {} at {}, {} lies outside the zone",
                    landmark.kind.name(),
                    landmark.x,
                    landmark.y
                ));
            }
        }
        if zone.terrain == TerrainKind::Layers && !zone.terraformable {
            let (starts, ground) = (self.terrain.starts.count(), self.terrain.ground.count());
            let is_walkable =
                |&point: &Tile| self.terrain.ground.contains(point) || self.terrain.plants.contains(point);
            if starts == ground && !zone.passable_points.is_empty() && !zone.passable_points.iter().any(is_walkable) {
                in_zone("none of its passable points lies on ground, so nodes may start where no robot can go".into());
            }
            if starts < ground / 2 {
                in_zone(format!("only {starts} of its {ground} ground tiles can be reached from its passable point"));
            }
        }
        for layer in &zone.layers {
            let mut in_layer = |message| findings.push(Finding::in_layer(zone.id, materials, layer.material, message));
            let mean = layer.total / layer.max_tiles;
            let cycle = materials.get(layer.material).map_or(0, |material| material.amount);
            if mean < cycle {
                in_layer(format!("an average tile holds {mean} units, less than one drill cycle of {cycle}"));
            }
            if materials.keep_out(layer.material) > 0
                && zone.terrain == TerrainKind::Layers
                && zone.landmarks.is_empty()
            {
                in_layer("the zone lists no base or teleport for it to keep away from".into());
            }
            if layer.max_nodes == 0 {
                in_layer("maxnodes is 0, so nothing grows".into());
            }
            if layer.max_tiles > SAFE_NODE_TILES {
                in_layer(format!(
                    "maxtilespernode is {}; above {SAFE_NODE_TILES}, a walk may reach the stamp limit first and leave the node short",
                    layer.max_tiles
                ));
            }
            if layer.spacing() == 0 && layer.max_nodes > 1 {
                in_layer("nodes of under 4 tiles keep no spacing, so two may share a box, which the server cannot tell apart".into());
            }
        }
        findings
    }
}
