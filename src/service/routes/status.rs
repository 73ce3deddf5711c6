//! How the service and its world are doing.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Answer, Problem, Shared};
use crate::mine::{Flows, LedgerLine};
use crate::store::Origin;

#[derive(Serialize, ToSchema)]
pub(super) struct Health {
    /// Always `ok`.
    status: &'static str,
}

/// Whether the service can do its work
#[utoipa::path(get, path = "/v1/health", responses((status = OK, description = "It can", body = Health)))]
pub(super) async fn health(State(app): Shared) -> Answer<Json<Health>> {
    app.engine
        .is_healthy()
        .then_some(Json(Health { status: "ok" }))
        .ok_or_else(|| Problem::unavailable("the store cannot be written"))
}

/// Counters for Prometheus; also at /metrics
#[utoipa::path(get, path = "/v1/metrics", responses((status = OK, description = "The counters", body = String, content_type = "application/openmetrics-text")))]
pub(super) async fn metrics(State(app): Shared) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], app.metrics.to_text())
}

#[derive(Serialize, ToSchema)]
pub(super) struct WorldState {
    /// Whether the clock runs and changes are accepted.
    live: bool,
    seed: u64,
    /// Whether its first nodes came from a game server, and not from the seed.
    imported: bool,
    /// The world time in seconds.
    clock: u64,
}

/// The world's seed and clock
#[utoipa::path(get, path = "/v1/world", responses((status = OK, description = "The world", body = WorldState)))]
pub(super) async fn world(State(app): Shared) -> Answer<Json<WorldState>> {
    Ok(Json(WorldState {
        live: app.live,
        seed: app.seed,
        imported: app.origin == Origin::Imported,
        clock: app.engine.query(|mine| mine.clock().0).await?,
    }))
}

/// grown + imported = in_ground + extracted + expired + culled.
#[derive(Serialize, ToSchema)]
pub(super) struct Account {
    zone: u32,
    material: String,
    materialtype: u8,
    grown: u64,
    imported: u64,
    in_ground: u64,
    extracted: u64,
    expired: u64,
    culled: u64,
    balances: bool,
}

/// Where each layer's ore came from and went
#[utoipa::path(get, path = "/v1/ledger", responses((status = OK, description = "A line for each zone and material", body = Vec<Account>)))]
pub(super) async fn ledger(State(app): Shared) -> Answer<Json<Vec<Account>>> {
    let account = |line: LedgerLine| {
        let (Flows { grown, imported, extracted, expired, culled }, balances) = (line.flows, line.balances());
        let (material, materialtype) = (app.world.materials.name(line.material).to_owned(), line.material.0);
        Account {
            zone: line.zone.0,
            material,
            materialtype,
            grown,
            imported,
            in_ground: line.in_ground,
            extracted,
            expired,
            culled,
            balances,
        }
    };
    Ok(Json(app.engine.query(|mine| mine.ledger().collect::<Vec<_>>()).await?.into_iter().map(account).collect()))
}
