//! Drilling.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Answer, App, MaterialRef, Problem, Shared};
use crate::mine::{Modifiers, Request, Status};
use crate::service::engine::Idempotency;
use crate::world::{Tile, ZoneId};

const MAX_BATCH: usize = 10_000;
const MAX_KEY_BYTES: usize = 255;

/// One cycle of one drill. Its yield is the material's `amount` times all the modifiers, each 1 by default.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Cycle {
    material: MaterialRef,
    #[schema(maximum = 8191)]
    x: u32,
    #[schema(maximum = 8191)]
    y: u32,
    /// The product of any modifiers that are not given by name.
    #[schema(minimum = 0)]
    modifier: Option<f64>,
    #[schema(minimum = 0)]
    mining_amount_modifier: Option<f64>,
    #[schema(minimum = 0)]
    effect_mining_amount_modifier: Option<f64>,
    #[schema(minimum = 0)]
    drone_amplification_mining_amount_modifier: Option<f64>,
    #[schema(minimum = 0)]
    effect_excavator_mining_amount_modifier: Option<f64>,
    /// Whether the robot has the enabler effect.
    enabler: Option<bool>,
}

impl Cycle {
    fn request(&self, app: &App, zone: ZoneId) -> crate::Result<Request> {
        let factor = |given| Modifiers::checked("a modifier", given);
        let named = Modifiers {
            mining_amount_modifier: factor(self.mining_amount_modifier)?,
            effect_mining_amount_modifier: factor(self.effect_mining_amount_modifier)?,
            drone_amplification_mining_amount_modifier: factor(self.drone_amplification_mining_amount_modifier)?,
            effect_excavator_mining_amount_modifier: factor(self.effect_excavator_mining_amount_modifier)?,
        };
        let (material, tile, modifier) =
            (app.material(&self.material)?.id, Tile::new(self.x, self.y), named.product() * factor(self.modifier)?);
        let request = Request { zone, material, tile, modifier, enabler: self.enabler.unwrap_or(false) };
        request.check(&app.world).map(|()| request)
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct Yield {
    /// The units taken.
    amount: u32,
    /// The item that they are, where known.
    definition: Option<u32>,
    /// `mined`, `no_ore` or `needs_enabler`.
    #[schema(value_type = String)]
    result: Status,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
#[expect(dead_code, reason = "it only describes the header")]
struct Retry {
    /// A name for the request that is unique over all zones. A retry with the same name gets the first answer, and
    /// mines nothing. Another request with that name gets 422.
    #[param(rename = "Idempotency-Key", min_length = 1, max_length = 255)]
    key: Option<String>,
}

async fn drill(app: &App, headers: &HeaderMap, requests: Vec<Request>) -> Answer<impl Iterator<Item = Yield>> {
    app.require_live()?;
    let key = headers
        .get("idempotency-key")
        .map(|key| key.to_str().ok().filter(|key| (1..=MAX_KEY_BYTES).contains(&key.len())));
    let malformed = || {
        Problem::new(StatusCode::BAD_REQUEST, format!("an Idempotency-Key has 1 to {MAX_KEY_BYTES} ASCII characters"))
    };
    let key = key.map(|key| key.ok_or_else(malformed)).transpose()?;
    let idempotency =
        key.map(|key| Idempotency { key: key.to_owned(), fingerprint: requests.iter().fold(0, fingerprint) });
    let definitions: Vec<_> =
        requests.iter().map(|request| app.world.materials.get(request.material).and_then(|it| it.definition)).collect();
    let outcomes = app.engine.extract(requests, idempotency).await?;
    Ok(outcomes.into_iter().zip(definitions).map(|(outcome, definition)| Yield {
        amount: outcome.amount,
        definition,
        result: outcome.status,
    }))
}

/// Stores keep these, so the bytes that are hashed must not change.
fn fingerprint(so_far: u64, request: &Request) -> u64 {
    let Request { zone, material, tile, modifier, enabler } = *request;
    let words = [zone.0.into(), material.0.into(), tile.x.into(), tile.y.into(), modifier.to_bits(), enabler.into()];
    xxh3_64_with_seed(words.map(u64::to_le_bytes).as_flattened(), so_far)
}

/// Mine one cycle. The answer comes only once the result is on disk
#[utoipa::path(post, path = "/v1/zones/{zone}/extract", params(("zone" = u32, Path, example = 2), Retry), request_body = Cycle,
    responses((status = OK, description = "What it took, which is 0 where there is no ore", body = Yield)))]
pub(super) async fn extract(
    State(app): Shared,
    Path(zone): Path<u32>,
    headers: HeaderMap,
    Json(cycle): Json<Cycle>,
) -> Answer<Json<Yield>> {
    let request = cycle.request(&app, app.zone(zone)?.id)?;
    Ok(Json(drill(&app, &headers, vec![request]).await?.next().expect("every request has an outcome")))
}

/// Mine up to 10,000 cycles in order, all or none
#[utoipa::path(post, path = "/v1/zones/{zone}/extract/batch", params(("zone" = u32, Path, example = 2), Retry), request_body = Vec<Cycle>,
    responses((status = OK, description = "What each took", body = Vec<Yield>)))]
pub(super) async fn extract_batch(
    State(app): Shared,
    Path(zone): Path<u32>,
    headers: HeaderMap,
    Json(cycles): Json<Vec<Cycle>>,
) -> Answer<Json<Vec<Yield>>> {
    if cycles.len() > MAX_BATCH {
        return Err(Problem::too_large(format!("{} cycles are more than the {MAX_BATCH} of a batch", cycles.len())));
    }
    let zone = app.zone(zone)?.id;
    let requests = cycles
        .into_iter()
        .enumerate()
        .map(|(index, cycle)| cycle.request(&app, zone).map_err(|error| error.within(format_args!("[{index}]"))));
    Ok(Json(drill(&app, &headers, requests.collect::<Result<_, _>>()?).await?.collect()))
}
