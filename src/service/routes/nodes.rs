//! Where ore lies.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Answer, App, Problem, Shared};
use crate::error::ensure;
use crate::grow::Ending;
use crate::mine::OreOnTile;
use crate::world::{MaterialId, Materials, Node, Rect, Tile, Zone, ZoneId};

/// The most amounts in one answer.
pub(super) const MAX_AMOUNTS: usize = 16 << 20;

#[derive(Serialize, ToSchema)]
pub(super) struct NodeInfo {
    /// No other node of the world ever has it. Gravel and previews have none.
    id: Option<i64>,
    material: String,
    materialtype: u8,
    x: u32,
    y: u32,
    width: u32,
    height: u32,
    /// The tiles that hold ore.
    tiles: u32,
    total: u64,
    /// The units on the richest tile.
    richest: u32,
    /// `enclosed` or `stamp_limit`, if it was born with fewer tiles than `maxtilespernode`.
    #[schema(value_type = Option<String>)]
    short: Option<Ending>,
    /// The units on each tile of its box, row by row.
    #[serde(skip_serializing_if = "Option::is_none")]
    amounts: Option<Vec<u32>>,
}

impl NodeInfo {
    pub fn new(
        materials: &Materials,
        material: MaterialId,
        id: Option<i64>,
        node: &Node,
        short: Option<Ending>,
        with_amounts: bool,
    ) -> Self {
        let (Rect { x, y, width, height }, amounts) = (node.area, with_amounts.then(|| node.amounts.clone()));
        let (name, tiles, total, richest) =
            (materials.name(material).into(), node.tiles(), node.total(), node.richest());
        Self {
            id,
            material: name,
            materialtype: material.0,
            x,
            y,
            width,
            height,
            tiles,
            total,
            richest,
            short,
            amounts,
        }
    }
}

async fn find_nodes(
    app: &App,
    zone: ZoneId,
    with_amounts: bool,
    is_wanted: impl Fn(MaterialId, Option<i64>) -> bool + Send + 'static,
) -> Answer<Vec<NodeInfo>> {
    let found = app.engine.query(move |mine| {
        let wanted = || mine.nodes(zone).filter(|(material, deposit)| is_wanted(*material, deposit.id()));
        let fits =
            !with_amounts || wanted().map(|(_, deposit)| deposit.node().amounts.len()).sum::<usize>() <= MAX_AMOUNTS;
        fits.then(|| {
            wanted()
                .map(|(material, it)| {
                    NodeInfo::new(&mine.world().materials, material, it.id(), it.node(), it.short(), with_amounts)
                })
                .collect()
        })
    });
    found.await?.ok_or_else(|| {
        Problem::too_large(format!(
            "that is more than {MAX_AMOUNTS} amounts; ask for one material or one node, or read gravel by the tile"
        ))
    })
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct NodeFilter {
    /// Only this material, by name or number.
    material: Option<String>,
    /// Whether to include each tile's units.
    #[serde(default)]
    amounts: bool,
}

/// A zone's nodes
#[utoipa::path(get, path = "/v1/zones/{zone}/nodes", params(("zone" = u32, Path, example = 2), NodeFilter),
    responses((status = OK, description = "By material, then in order of placement", body = Vec<NodeInfo>)))]
pub(super) async fn nodes(
    State(app): Shared,
    Path(zone): Path<u32>,
    Query(filter): Query<NodeFilter>,
) -> Answer<Response> {
    let (zone, chosen) = (app.zone(zone)?.id, app.chosen_material(filter.material.as_deref())?);
    let nodes = Json(
        find_nodes(&app, zone, filter.amounts, move |material, _| chosen.is_none_or(|chosen| chosen == material))
            .await?,
    );
    if filter.amounts { app.workshop.run(|| Ok(nodes.into_response())).await } else { Ok(nodes.into_response()) }
}

/// One node, with its amounts
#[utoipa::path(get, path = "/v1/zones/{zone}/nodes/{id}", params(("zone" = u32, Path, example = 2), ("id" = i64, Path, example = 1)),
    responses((status = OK, description = "The node", body = NodeInfo)))]
pub(super) async fn node(State(app): Shared, Path((zone, id)): Path<(u32, i64)>) -> Answer<Json<NodeInfo>> {
    let mut found = find_nodes(&app, app.zone(zone)?.id, true, move |_, node| node == Some(id)).await?;
    found.pop().map(Json).ok_or_else(|| Problem::not_found(format!("zone {zone} has no node {id}")))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Spot {
    x: u32,
    y: u32,
    /// Only this material, by name or number.
    material: Option<String>,
}

impl Spot {
    fn tile(&self, zone: &Zone) -> crate::Result<Tile> {
        let Self { x, y, .. } = *self;
        ensure!(
            zone.bounds().contains(Tile::new(x, y)),
            "{x}, {y} is outside zone {}, which has {} x {} tiles",
            zone.id,
            zone.width,
            zone.height
        );
        Ok(Tile::new(x, y))
    }
}

/// One node's ore on one tile.
#[derive(Serialize, ToSchema)]
pub(super) struct Ore {
    material: String,
    materialtype: u8,
    node: Option<i64>,
    x: u32,
    y: u32,
    amount: u32,
}

impl Ore {
    fn new(materials: &Materials, OreOnTile { material, node, tile, amount }: OreOnTile) -> Self {
        Self { material: materials.name(material).into(), materialtype: material.0, node, x: tile.x, y: tile.y, amount }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct TileInfo {
    x: u32,
    y: u32,
    ore: Vec<Ore>,
}

/// The ore on a tile
#[utoipa::path(get, path = "/v1/zones/{zone}/tile", params(("zone" = u32, Path, example = 2), Spot), responses((status = OK, description = "The tile", body = TileInfo)))]
pub(super) async fn tile(
    State(app): Shared,
    Path(zone): Path<u32>,
    Query(spot): Query<Spot>,
) -> Answer<Json<TileInfo>> {
    let (zone, chosen) = (app.zone(zone)?, app.chosen_material(spot.material.as_deref())?);
    let (id, tile) = (zone.id, spot.tile(zone)?);
    let found = app
        .engine
        .query(move |mine| mine.ore_at(id, tile))
        .await?
        .into_iter()
        .filter(|ore| chosen.is_none_or(|chosen| chosen == ore.material));
    Ok(Json(TileInfo { x: tile.x, y: tile.y, ore: found.map(|ore| Ore::new(&app.world.materials, ore)).collect() }))
}

/// The ore nearest to a tile; 404 if the zone has none
#[utoipa::path(get, path = "/v1/zones/{zone}/nearest", params(("zone" = u32, Path, example = 2), Spot), responses((status = OK, description = "The ore", body = Ore)))]
pub(super) async fn nearest(State(app): Shared, Path(zone): Path<u32>, Query(spot): Query<Spot>) -> Answer<Json<Ore>> {
    let (zone, chosen) = (app.zone(zone)?, app.chosen_material(spot.material.as_deref())?);
    let (id, tile) = (zone.id, spot.tile(zone)?);
    let found = app.engine.query(move |mine| mine.nearest_ore(id, chosen, tile)).await?;
    found
        .map(|ore| Json(Ore::new(&app.world.materials, ore)))
        .ok_or_else(|| Problem::not_found(format!("zone {id} has no such ore")))
}
