//! The scenario: loading it, playing it on and looking at its systems.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::waypoints::WaypointInfo;
use super::{Answer, Problem, Shared};
use crate::error::ensure;
use crate::formats::logistics::{requests, scenario};
use crate::logistics::{Event, Happening, Minerals, Point, Run, Seconds, SystemId, Timed, World};
use crate::render::logistics::{labels, log};
use crate::service::desk::{Desk, KEPT_EVENTS};
use crate::{Error, Result};

/// One request plays a scenario for at most this long.
const ADVANCE_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Serialize, ToSchema)]
struct Named {
    id: i64,
    name: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Scenario {
    title: String,
    /// The game time in seconds.
    time: i64,
    races: Vec<Named>,
    systems: Vec<Named>,
}

impl Scenario {
    fn of(run: &Run) -> Self {
        let chart = run.world.chart();
        let races = chart.races.iter().map(|(id, race)| Named { id: id.0, name: race.name.clone() }).collect();
        let systems = chart.systems.iter().map(|(id, system)| Named { id: id.0, name: system.name.clone() }).collect();
        Self { title: run.title.clone(), time: run.world.clock().now.0, races, systems }
    }
}

/// The scenario of packets and waypoints; at first, the example
#[utoipa::path(get, path = "/v1/logistics", responses((status = OK, description = "The scenario", body = Scenario)))]
pub(super) async fn scenario(State(app): Shared) -> Json<Scenario> {
    Json(Scenario::of(&app.desk.current()))
}

/// Replace the scenario, and carry out its events of time 0
#[utoipa::path(put, path = "/v1/logistics/scenario", request_body(content = String, content_type = "text/plain", description = "TOML, as `logistics run` reads it"),
    responses((status = OK, description = "The new scenario", body = Scenario)))]
pub(super) async fn load_scenario(State(app): Shared, text: String) -> Answer<Json<Scenario>> {
    let load = move |run: &mut Run| {
        if text.trim().is_empty() {
            return Err(Error::invalid("the body is empty; send a scenario as TOML").into());
        }
        *run = scenario::parse(&text, "the scenario")?;
        play(run, Seconds(0), Timed::apply)?;
        Ok(Json(Scenario::of(run)))
    };
    Desk::change(&app, load).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Span {
    /// Of game time.
    #[schema(minimum = 0, example = 86_400)]
    seconds: i64,
}

#[derive(Serialize, ToSchema)]
struct Advanced<'a> {
    time: i64,
    /// The latest 10,000 of what happened, as lines of the event log: each has `time` and `message`.
    #[schema(value_type = Vec<Object>)]
    events: Vec<log::Line<'a>>,
    /// How many happened before those.
    omitted: usize,
}

/// Play the scenario on: colonies launch, packets and fleets move
#[utoipa::path(post, path = "/v1/logistics/advance", request_body = Span, responses((status = OK, description = "What happened", body = Advanced)))]
pub(super) async fn advance(State(app): Shared, Json(span): Json<Span>) -> Answer<Response> {
    // Clients' changes may have taken away what an event needs, and nobody can edit the event any more.
    let or_skip = |timed: &Timed, world: &mut World| {
        timed.apply(world).or_else(|error| Ok(vec![world.event(Happening::Skipped { reason: error.to_string() })]))
    };
    let change = move |run: &mut Run| {
        let known = run.log.len();
        play(run, Seconds(span.seconds), or_skip)?;
        let omitted = (run.log.len() - known).saturating_sub(KEPT_EVENTS);
        let events = run.log[known + omitted..].iter().map(|event| log::Line::new(&run.world, event)).collect();
        Ok(Json(Advanced { time: run.world.clock().now.0, events, omitted }).into_response())
    };
    Desk::change(&app, change).await
}

fn play(run: &mut Run, span: Seconds, act: impl Fn(&Timed, &mut World) -> Result<Vec<Event>>) -> Result<()> {
    let (began, start) = (Instant::now(), run.world.clock().now);
    let is_in_time = |world: &World| {
        let cure = if world.clock().now > start { "advance in shorter steps" } else { "spread its events over time" };
        ensure!(began.elapsed() < ADVANCE_PATIENCE, "that takes more than {ADVANCE_PATIENCE:?} to play; {cure}");
        Ok(())
    };
    run.advance_acting(
        span,
        |timed, world| is_in_time(world).and_then(|()| act(timed, world)),
        |world, _| is_in_time(world),
    )
}

/// Work out one colony's launch, as `packets launch` does; the scenario is not involved
#[utoipa::path(post, path = "/v1/logistics/launch",
    request_body(content = Object, example = json!({"mass_drivers": 2, "elapsed_seconds": 3_153_600, "stock": {"Duranium": 900}, "reserve": {"Duranium": 100}})),
    responses((status = OK, description = "`years`, `budget` and `packet`, with decimals as strings", body = Object)))]
pub(super) async fn launch(Json(colony): Json<Box<RawValue>>) -> Answer<Response> {
    let colony = serde_json::from_str(colony.get())
        .map_err(|cause| Error::invalid(format!("expected an object: {cause:.200}")))?;
    Ok(Json(requests::export(&colony)?.launch()?).into_response())
}

/// A star system. Positions are in km, and decimals are strings.
#[derive(Serialize, ToSchema)]
struct SystemInfo {
    id: i64,
    name: String,
    time: i64,
    /// The primary comes first.
    stars: Vec<StarInfo>,
    jump_points: Vec<JumpPointInfo>,
    bodies: Vec<BodyInfo>,
    colonies: Vec<ColonyInfo>,
    packets: Vec<PacketInfo>,
    fleets: Vec<FleetInfo>,
    waypoints: Vec<WaypointInfo>,
}

#[derive(Serialize, ToSchema)]
struct StarInfo {
    x: f64,
    y: f64,
}

#[derive(Serialize, ToSchema)]
struct JumpPointInfo {
    id: i64,
    x: f64,
    y: f64,
    /// The system that it leads to.
    to: Option<Named>,
}

#[derive(Serialize, ToSchema)]
struct BodyInfo {
    id: i64,
    name: String,
    x: f64,
    y: f64,
}

#[derive(Serialize, ToSchema)]
struct ColonyInfo {
    id: i64,
    name: String,
    race: i64,
    body: i64,
    /// The colony that its packets go to.
    destination: Option<i64>,
    stock: BTreeMap<&'static str, String>,
}

#[derive(Serialize, ToSchema)]
struct PacketInfo {
    id: i64,
    race: i64,
    x: f64,
    y: f64,
    /// A colony.
    destination: i64,
    size: String,
    speed: String,
    contents: BTreeMap<&'static str, String>,
    stalled: bool,
    label: String,
}

#[derive(Serialize, ToSchema)]
struct FleetInfo {
    id: i64,
    name: String,
    race: i64,
    x: f64,
    y: f64,
}

fn describe(world: &World, system: SystemId) -> Option<SystemInfo> {
    let chart = world.chart();
    let tons =
        |minerals: &Minerals| minerals.present().map(|(mineral, tons)| (mineral.name(), tons.to_string())).collect();
    let companions = chart.stars.values().filter(|it| it.system == system).map(|it| it.position);
    let stars = [Point::ORIGIN].into_iter().chain(companions).map(|Point { x, y }| StarInfo { x, y });
    let jump_points = chart.jump_points.iter().filter(|(_, it)| it.system == system).map(|(&id, it)| {
        let named = |system: SystemId| Some(Named { id: system.0, name: world.system_name(system)?.into() });
        JumpPointInfo {
            id: id.0,
            x: it.position.x,
            y: it.position.y,
            to: chart.far_side(id).and_then(|far| named(far.system)),
        }
    });
    let bodies = chart.bodies.iter().filter(|(_, it)| it.system == system);
    let bodies =
        bodies.map(|(id, it)| BodyInfo { id: id.0, name: it.name.clone(), x: it.position.x, y: it.position.y });
    let colonies = world.colonies().iter().filter(|(_, it)| it.system == system).map(|(id, it)| ColonyInfo {
        id: id.0,
        name: it.name.clone(),
        race: it.race.0,
        body: it.body.0,
        destination: it.destination.map(|to| to.0),
        stock: tons(&it.books.stock),
    });
    let packets = world.packets().iter().filter(|it| it.system == system).map(|it| PacketInfo {
        id: it.id.0,
        race: it.race.0,
        x: it.position.x,
        y: it.position.y,
        destination: it.destination.0,
        size: it.size.to_string(),
        speed: it.speed.to_string(),
        contents: tons(&it.contents),
        stalled: world.packets().is_stalled(it.id),
        label: labels::packet(world, &it, false),
    });
    let fleets = world.fleets().iter().filter(|(_, it)| it.system == system);
    let fleets = fleets.map(|(id, it)| FleetInfo {
        id: id.0,
        name: it.name.clone(),
        race: it.race.0,
        x: it.position.x,
        y: it.position.y,
    });
    Some(SystemInfo {
        id: system.0,
        name: chart.systems.get(&system)?.name.clone(),
        time: world.clock().now.0,
        stars: stars.collect(),
        jump_points: jump_points.collect(),
        bodies: bodies.collect(),
        colonies: colonies.collect(),
        packets: packets.collect(),
        fleets: fleets.collect(),
        waypoints: world.waypoints().iter().filter(|it| it.system == system).map(WaypointInfo::from).collect(),
    })
}

/// A system with its stars, jump points, bodies, colonies, packets, fleets and waypoints
#[utoipa::path(get, path = "/v1/logistics/systems/{id}", params(("id" = i64, Path, example = 1)), responses((status = OK, description = "The system", body = SystemInfo)))]
pub(super) async fn system(State(app): Shared, Path(id): Path<i64>) -> Answer<Response> {
    let run = app.desk.current();
    let task = move || {
        describe(&run.world, SystemId(id))
            .map(|it| Json(it).into_response())
            .ok_or_else(|| Problem::not_found(format!("there is no system {id}")))
    };
    app.workshop.run(task).await
}
