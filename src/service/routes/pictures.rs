//! Maps as PNG.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Answer, App, Problem, Shared};
use crate::render::heatmap::{self, Ore};
use crate::render::{View, png};
use crate::world::{MaterialId, Node, Rect, Zone};

/// A map that is drawn at a scale of the client's choosing has at most this many pixels a side.
const MAX_PIXELS: f32 = 4096.0;

async fn draw(
    app: &Arc<App>,
    zone: Zone,
    nodes: Vec<(MaterialId, Node)>,
    view: View,
    remark: String,
) -> Answer<impl IntoResponse + use<>> {
    let shared = Arc::clone(app);
    let task = move || {
        let ores = Ore::by_material(&zone, nodes.iter().map(|(material, node)| (*material, node)));
        Ok(png::encode(&heatmap::draw(&shared.workshop.map(&zone)?, &shared.world.materials, &ores, &view, &remark)?))
    };
    Ok(([(header::CONTENT_TYPE, "image/png")], app.workshop.run(task).await?))
}

/// A zone's terrain, at one pixel a tile
#[utoipa::path(get, path = "/v1/zones/{zone}/terrain.png", params(("zone" = u32, Path, example = 2)),
    responses((status = OK, description = "The picture", content_type = "image/png")))]
pub(super) async fn terrain(State(app): Shared, Path(zone): Path<u32>) -> Answer<impl IntoResponse> {
    draw(&app, app.zone(zone)?.clone(), Vec::new(), View { bare: true, ..View::default() }, String::new()).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Look {
    /// Only this material, by name or number, on a colour ramp.
    material: Option<String>,
    /// Only these tiles, as `X,Y,W,H`.
    #[param(pattern = "^[0-9]+,[0-9]+,[0-9]+,[0-9]+$")]
    region: Option<String>,
    /// Pixels a tile.
    scale: Option<f32>,
    /// Terrain and ore alone.
    #[serde(default)]
    bare: bool,
}

/// A heatmap of a zone's ore as it is now
#[utoipa::path(get, path = "/v1/zones/{zone}/heatmap.png", params(("zone" = u32, Path, example = 2), Look),
    responses((status = OK, description = "The picture", content_type = "image/png")))]
pub(super) async fn heatmap(
    State(app): Shared,
    Path(zone): Path<u32>,
    Query(look): Query<Look>,
) -> Answer<impl IntoResponse> {
    let zone = app.narrowed(zone, app.chosen_material(look.material.as_deref())?)?.zones.remove(0);
    let region = look.region.map(|text| text.parse::<Rect>().map_err(|error| error.within("region"))).transpose()?;
    let shown = region.and_then(|region| region.intersection(zone.bounds())).unwrap_or(zone.bounds());
    if look.scale.is_some_and(|scale| scale * shown.width.max(shown.height) as f32 > MAX_PIXELS) {
        return Err(Problem::too_large(format!(
            "at that scale the map would have more than {MAX_PIXELS} pixels a side"
        )));
    }
    let (id, materials) = (zone.id, zone.materials().collect::<Vec<_>>());
    let copy = app.engine.query(move |mine| {
        let wanted = mine
            .nodes(id)
            .filter(|(material, it)| materials.contains(material) && it.node().area.intersection(shown).is_some());
        (wanted.map(|(material, it)| (material, it.node().clone())).collect(), format!("at {}", mine.clock()))
    });
    let (nodes, remark) = copy.await?;
    draw(&app, zone, nodes, View { region, scale: look.scale, bare: look.bare }, remark).await
}
