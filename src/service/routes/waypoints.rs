//! The scenario's waypoints.

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::{Answer, Problem, Shared};
use crate::Error;
use crate::formats::logistics::values::FromText;
use crate::logistics::waypoints::{Kind, Spot, Waypoint};
use crate::logistics::{BodyId, Point, RaceId, Run, SystemId, WaypointId};
use crate::service::desk::Desk;

/// Every change saves the whole scenario, so the service holds at most this many.
const MAX_WAYPOINTS: usize = 100_000;
const MAX_NAME_CHARS: usize = 200;

#[derive(Serialize, ToSchema)]
pub(super) struct WaypointInfo {
    id: i64,
    race: i64,
    system: i64,
    #[schema(value_type = String)]
    r#type: Kind,
    number: i64,
    display_name: String,
    /// In km.
    x: f64,
    y: f64,
    /// The body that it follows.
    body: Option<i64>,
}

impl From<&Waypoint> for WaypointInfo {
    fn from(it: &Waypoint) -> Self {
        let (Point { x, y }, body) = (it.position, it.body.map(|body| body.0));
        Self {
            id: it.id.0,
            race: it.race.0,
            system: it.system.0,
            r#type: it.kind,
            number: it.number,
            display_name: it.display_name(),
            x,
            y,
            body,
        }
    }
}

fn find(run: &Run, id: i64) -> Answer<Json<WaypointInfo>> {
    run.world
        .waypoints()
        .get(WaypointId(id))
        .map(|it| Json(it.into()))
        .ok_or_else(|| Problem::not_found(format!("there is no waypoint {id}")))
}

fn spot(x: Option<f64>, y: Option<f64>, body: Option<i64>) -> Answer<Spot> {
    let spot = body.map(|body| Spot::Body(BodyId(body))).or(x.zip(y).map(|(x, y)| Spot::At(Point::new(x, y))));
    Ok(spot.ok_or_else(|| Error::invalid("give `x` and `y`, or a `body`"))?)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct WaypointFilter {
    race: Option<i64>,
    system: Option<i64>,
}

/// The waypoints, of one race or system if asked
#[utoipa::path(get, path = "/v1/logistics/waypoints", params(WaypointFilter), responses((status = OK, description = "In order of ID", body = Vec<WaypointInfo>)))]
pub(super) async fn waypoints(
    State(app): Shared,
    Query(WaypointFilter { race, system }): Query<WaypointFilter>,
) -> Json<Vec<WaypointInfo>> {
    let is_wanted =
        |it: &&Waypoint| race.is_none_or(|race| race == it.race.0) && system.is_none_or(|system| system == it.system.0);
    Json(app.desk.current().world.waypoints().iter().filter(is_wanted).map(WaypointInfo::from).collect())
}

/// One waypoint
#[utoipa::path(get, path = "/v1/logistics/waypoints/{id}", params(("id" = i64, Path, example = 1)), responses((status = OK, description = "The waypoint", body = WaypointInfo)))]
pub(super) async fn waypoint(State(app): Shared, Path(id): Path<i64>) -> Answer<Json<WaypointInfo>> {
    find(&app.desk.current(), id)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewWaypoint {
    #[schema(example = 1)]
    race: i64,
    #[schema(example = 1)]
    system: i64,
    /// `normal` (the default), `poi`, `urgent_poi`, `rendezvous`, `temporary` or another of the game's types, or its number.
    #[serde(default, deserialize_with = "name_or_number")]
    #[schema(value_type = String, example = "poi")]
    r#type: Kind,
    #[serde(default)]
    name: String,
    x: Option<f64>,
    y: Option<f64>,
    /// A body to follow, in place of `x` and `y`.
    body: Option<i64>,
}

fn name_or_number<'de, D: Deserializer<'de>>(json: D) -> Result<Kind, D::Error> {
    let given = Value::deserialize(json)?;
    Kind::from_text(&given.as_str().map_or_else(|| given.to_string(), str::to_owned)).map_err(serde::de::Error::custom)
}

/// Create a waypoint, or reuse the one that is already there
#[utoipa::path(post, path = "/v1/logistics/waypoints", request_body = NewWaypoint, responses((status = OK, description = "The waypoint", body = WaypointInfo)))]
pub(super) async fn create_waypoint(State(app): Shared, Json(new): Json<NewWaypoint>) -> Answer<Json<WaypointInfo>> {
    let spot = spot(new.x, new.y, new.body)?;
    let create = move |run: &mut Run| {
        if run.world.waypoints().len() >= MAX_WAYPOINTS || new.name.chars().count() > MAX_NAME_CHARS {
            return Err(Problem::too_large(format!(
                "the service holds {MAX_WAYPOINTS} waypoints, with names of up to {MAX_NAME_CHARS} characters"
            )));
        }
        let placed = run.world.create_waypoint(RaceId(new.race), SystemId(new.system), new.r#type, spot, &new.name)?;
        find(run, placed.id.0)
    };
    Desk::change(&app, create).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Destination {
    x: Option<f64>,
    y: Option<f64>,
    /// A body to follow, in place of `x` and `y`.
    body: Option<i64>,
}

/// Move a waypoint
#[utoipa::path(patch, path = "/v1/logistics/waypoints/{id}", params(("id" = i64, Path, example = 1)), request_body = Destination,
    responses((status = OK, description = "The waypoint", body = WaypointInfo)))]
pub(super) async fn move_waypoint(
    State(app): Shared,
    Path(id): Path<i64>,
    Json(to): Json<Destination>,
) -> Answer<Json<WaypointInfo>> {
    let spot = spot(to.x, to.y, to.body)?;
    let change = move |run: &mut Run| {
        find(run, id).and_then(|_| Ok(run.world.move_waypoint(WaypointId(id), spot)?))?;
        find(run, id)
    };
    Desk::change(&app, change).await
}

/// Delete a waypoint
#[utoipa::path(delete, path = "/v1/logistics/waypoints/{id}", params(("id" = i64, Path, example = 1)),
    responses((status = OK, description = "The waypoint as it was", body = WaypointInfo)))]
pub(super) async fn delete_waypoint(State(app): Shared, Path(id): Path<i64>) -> Answer<Json<WaypointInfo>> {
    Desk::change(&app, move |run| {
        find(run, id).and_then(|found| Ok(run.world.delete_waypoint(WaypointId(id)).map(|_| found)?))
    })
    .await
}
