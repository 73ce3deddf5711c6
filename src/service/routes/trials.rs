//! Trying other seeds and settings out. Nothing here changes the stored world.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::nodes::NodeInfo;
use super::{Answer, App, MaterialRef, Problem, Shared};
use crate::Error;
use crate::backend::Backend;
use crate::grow::{Ending, Layer};
use crate::service::jobs::{Job, Jobs};
use crate::world::{Change, Filter, MaterialId, World};

/// The most tiles in the nodes of one trial world: forty times those of the game's richest zone.
const MAX_TRIAL_TILES: u64 = 2_000_000;
/// The most nodes in it.
const MAX_TRIAL_NODES: u64 = 5000;
const MAX_JOB_SEEDS: u64 = 1_000_000_000;
const MAX_CHANGES: usize = 256;

impl App {
    /// A world of one zone, and of one material if one is given.
    pub(super) fn narrowed(&self, zone: u32, material: Option<MaterialId>) -> Answer<World> {
        let one = World { materials: self.world.materials.clone(), zones: vec![self.zone(zone)?.clone()] };
        Ok(one.select(&Filter { zones: Vec::new(), materials: material.iter().map(MaterialId::to_string).collect() })?)
    }

    fn trial_world(&self, zone: u32, material: Option<MaterialId>, set: &[String]) -> Answer<World> {
        if set.len() > MAX_CHANGES {
            return Err(Problem::too_large(format!("`set` has at most {MAX_CHANGES} changes")));
        }
        let changes = set
            .iter()
            .map(|text| text.parse().map_err(|error: Error| error.within(format_args!("{text:.80}"))))
            .collect::<Result<Vec<Change>, _>>()?;
        let filter = Filter { zones: Vec::new(), materials: material.iter().map(MaterialId::to_string).collect() };
        let world = self.narrowed(zone, None)?.changed(&changes)?.select(&filter)?;
        let sum = |of: fn(u64, u64) -> u64| {
            world.zones[0].layers.iter().map(|it| of(it.max_nodes.into(), it.max_tiles.into())).sum::<u64>()
        };
        if sum(|nodes, tiles| nodes * tiles) > MAX_TRIAL_TILES || sum(|nodes, _| nodes) > MAX_TRIAL_NODES {
            let limit = format!("{MAX_TRIAL_NODES} nodes and {MAX_TRIAL_TILES} tiles of ore");
            return Err(Problem::too_large(format!("a trial world has at most {limit}; the command line takes more")));
        }
        Ok(world)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PreviewOrder {
    /// By default the world's.
    seed: Option<u64>,
    /// Changed settings, as `--set` takes them.
    #[serde(default)]
    #[schema(example = json!(["titan.maxnodes=16"]))]
    set: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Preview {
    nodes: Vec<NodeInfo>,
    /// The layers that are short, and why.
    findings: Vec<String>,
}

/// The nodes that `generate` would give the zone for a seed and settings
#[utoipa::path(post, path = "/v1/zones/{zone}/preview", params(("zone" = u32, Path, example = 2)), request_body = PreviewOrder,
    responses((status = OK, description = "The nodes, with their amounts; no gravel", body = Preview)))]
pub(super) async fn preview(
    State(app): Shared,
    Path(zone): Path<u32>,
    Json(order): Json<PreviewOrder>,
) -> Answer<Response> {
    let (world, seed, shared) =
        (app.trial_world(zone, None, &order.set)?, order.seed.unwrap_or(app.seed), Arc::clone(&app));
    let seeds = seed..seed.checked_add(1).ok_or_else(|| Error::invalid("the largest seed is 18446744073709551614"))?;
    let task = move || {
        let mut backend = Backend::cpu();
        let mut loaded = backend.load(Layer::of_zone(&shared.workshop.map(&world.zones[0])?, &world.materials)?)?;
        let (grown, mut preview) =
            (backend.grow(&mut loaded, seeds)?.remove(0), Preview { nodes: Vec::new(), findings: Vec::new() });
        for (layer, nodes) in loaded.layers().iter().zip(grown) {
            preview
                .findings
                .extend(layer.finding(nodes.len() as u32, &world.materials).map(|finding| finding.to_string()));
            preview.nodes.extend(nodes.iter().map(|grown| {
                let short = Some(grown.ending).filter(|&ending| ending != Ending::Full);
                NodeInfo::new(&world.materials, layer.settings().material, None, &grown.node, short, true)
            }));
        }
        Ok(Json(preview).into_response())
    };
    app.workshop.run(task).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SweepOrder {
    #[schema(example = 2)]
    zone: u32,
    material: MaterialRef,
    /// How many seeds.
    #[schema(minimum = 1, maximum = 1_000_000_000, example = 1000)]
    seeds: u64,
    #[serde(default)]
    first_seed: u64,
    /// Changed settings, as `--set` takes them.
    #[serde(default)]
    set: Vec<String>,
}

/// Start a sweep of one zone and material
#[utoipa::path(post, path = "/v1/sweeps", request_body = SweepOrder, responses((status = ACCEPTED, description = "The job, queued", body = Job)))]
pub(super) async fn start_sweep(State(app): Shared, Json(order): Json<SweepOrder>) -> Answer<(StatusCode, Json<Job>)> {
    let world = app.trial_world(order.zone, Some(app.material(&order.material)?.id), &order.set)?;
    let end = order.first_seed.checked_add(order.seeds).filter(|_| (1..=MAX_JOB_SEEDS).contains(&order.seeds));
    let end = end.ok_or_else(|| {
        Error::invalid(format!("`seeds` must be from 1 to {MAX_JOB_SEEDS}, and all of them below 2^64 - 1"))
    })?;
    if world.zones[0].layers.is_empty() {
        return Err(Error::invalid("gravel is the same for every seed").into());
    }
    Ok((StatusCode::ACCEPTED, Json(Jobs::submit(&app, world, order.first_seed..end)?)))
}

/// The latest sweeps
#[utoipa::path(get, path = "/v1/sweeps", responses((status = OK, description = "The jobs, oldest first", body = Vec<Job>)))]
pub(super) async fn sweeps(State(app): Shared) -> Json<Vec<Job>> {
    Json(app.jobs.list())
}

/// A sweep's progress and, when it is done, its report
#[utoipa::path(get, path = "/v1/sweeps/{id}", params(("id" = u64, Path, example = 1)), responses((status = OK, description = "The job", body = Job)))]
pub(super) async fn sweep(State(app): Shared, Path(id): Path<u64>) -> Answer<Json<Job>> {
    app.jobs.get(id).map(Json)
}

/// Cancel a sweep, unless it has ended
#[utoipa::path(delete, path = "/v1/sweeps/{id}", params(("id" = u64, Path, example = 1)), responses((status = OK, description = "The job", body = Job)))]
pub(super) async fn cancel_sweep(State(app): Shared, Path(id): Path<u64>) -> Answer<Json<Job>> {
    app.jobs.cancel(id).map(Json)
}

#[derive(Serialize, ToSchema)]
struct ChanceMap<'a> {
    /// The side of a bin.
    bin_tiles: u32,
    columns: u32,
    rows: u32,
    /// For each bin, row by row, the chance that a world has the ore on one of its tiles.
    values: &'a [f32],
}

/// A finished sweep's map of where ore lands
#[utoipa::path(get, path = "/v1/sweeps/{id}/chance", params(("id" = u64, Path, example = 1)), responses((status = OK, description = "The map", body = ChanceMap)))]
pub(super) async fn chance(State(app): Shared, Path(id): Path<u64>) -> Answer<Response> {
    let chance = app
        .jobs
        .get(id)?
        .chance
        .ok_or_else(|| Problem::new(StatusCode::CONFLICT, format!("sweep {id} is not done")))?;
    let task = move || {
        let (bins, values) = &*chance;
        Ok(Json(ChanceMap { bin_tiles: 1 << bins.shift, columns: bins.columns(), rows: bins.rows(), values })
            .into_response())
    };
    app.workshop.run(task).await
}
