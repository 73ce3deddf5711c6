//! Zones and their settings.

use axum::Json;
use axum::extract::{Path, State};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Answer, Shared};
use crate::render::{heatmap, palette};
use crate::world::{Extraction, Materials, Zone};

#[derive(Serialize, ToSchema)]
pub(super) struct ZoneInfo {
    id: u32,
    name: String,
    width: u32,
    height: u32,
    terraformable: bool,
    /// `layers` for real terrain, or the stand-ins `island` and `flat`.
    terrain: &'static str,
    landmarks: Vec<LandmarkInfo>,
    layers: Vec<LayerInfo>,
}

#[derive(Serialize, ToSchema)]
struct LandmarkInfo {
    /// `base` or `teleport`.
    kind: &'static str,
    x: f64,
    y: f64,
}

#[derive(Serialize, ToSchema)]
struct LayerInfo {
    material: String,
    materialtype: u8,
    /// Its colour on heatmaps, as `#rrggbb`.
    color: String,
    liquid: bool,
    keepout: u32,
    /// Gravel has none.
    settings: Option<Settings>,
}

#[derive(Serialize, ToSchema)]
struct Settings {
    maxnodes: u32,
    maxtilespernode: u32,
    totalamountpernode: u32,
    minthreshold: f64,
}

fn describe(zone: &Zone, materials: &Materials) -> ZoneInfo {
    let held: Vec<_> = zone.materials().collect();
    let layers = held.iter().zip(heatmap::colors(&held)).map(|(&id, color)| LayerInfo {
        material: materials.name(id).into(),
        materialtype: id.0,
        color: palette::css(color),
        liquid: materials.get(id).is_some_and(|material| material.extraction == Extraction::Liquid),
        keepout: materials.keep_out(id),
        settings: zone.layer(id).map(|it| Settings {
            maxnodes: it.max_nodes,
            maxtilespernode: it.max_tiles,
            totalamountpernode: it.total,
            minthreshold: it.threshold,
        }),
    });
    let landmarks = zone.landmarks.iter().map(|it| LandmarkInfo { kind: it.kind.name(), x: it.x, y: it.y }).collect();
    let &Zone { width, height, terraformable, .. } = zone;
    ZoneInfo {
        id: zone.id.0,
        name: zone.name.clone(),
        width,
        height,
        terraformable,
        terrain: zone.terrain.name(),
        landmarks,
        layers: layers.collect(),
    }
}

/// All zones
#[utoipa::path(get, path = "/v1/zones", responses((status = OK, description = "The zones, in order of ID", body = Vec<ZoneInfo>)))]
pub(super) async fn zones(State(app): Shared) -> Json<Vec<ZoneInfo>> {
    Json(app.world.zones.iter().map(|zone| describe(zone, &app.world.materials)).collect())
}

/// One zone
#[utoipa::path(get, path = "/v1/zones/{zone}", params(("zone" = u32, Path, example = 2)), responses((status = OK, description = "The zone", body = ZoneInfo)))]
pub(super) async fn zone(State(app): Shared, Path(zone): Path<u32>) -> Answer<Json<ZoneInfo>> {
    Ok(Json(describe(app.zone(zone)?, &app.world.materials)))
}
