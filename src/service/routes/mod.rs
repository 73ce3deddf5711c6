//! The routes, and the OpenAPI document that is made from them.

mod events;
mod extract;
mod logistics;
mod material;
mod nodes;
mod pictures;
mod query;
mod status;
mod trials;
mod waypoints;
mod zones;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{Method, StatusCode};
use axum::routing::get;
use axum::{Json, Router, middleware};
use utoipa::OpenApi;
use utoipa::openapi::path::Operation;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Ref, RefOr, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::problem::{self, Answer, Problem};
use super::{App, guard, viewer};
use crate::world::{Material, MaterialId, Zone, ZoneId};
use material::MaterialRef;

type Shared = State<Arc<App>>;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Orefield",
        description = "Ore fields to query, mine and preview; mass-driver packets and waypoints."
    ),
    components(schemas(Problem))
)]
struct Api;

pub(super) fn router(app: &Arc<App>) -> Router {
    let (router, mut api) = OpenApiRouter::with_openapi(Api::openapi())
        .routes(routes!(status::health))
        .routes(routes!(status::metrics))
        .routes(routes!(status::world))
        .routes(routes!(status::ledger))
        .routes(routes!(zones::zones))
        .routes(routes!(zones::zone))
        .routes(routes!(nodes::nodes))
        .routes(routes!(nodes::node))
        .routes(routes!(nodes::tile))
        .routes(routes!(nodes::nearest))
        .routes(routes!(pictures::terrain))
        .routes(routes!(pictures::heatmap))
        .routes(routes!(extract::extract))
        .routes(routes!(extract::extract_batch))
        .routes(routes!(events::events))
        .routes(routes!(trials::preview))
        .routes(routes!(trials::sweeps, trials::start_sweep))
        .routes(routes!(trials::sweep, trials::cancel_sweep))
        .routes(routes!(trials::chance))
        .routes(routes!(logistics::scenario))
        .routes(routes!(logistics::load_scenario))
        .routes(routes!(logistics::advance))
        .routes(routes!(logistics::launch))
        .routes(routes!(logistics::system))
        .routes(routes!(waypoints::waypoints, waypoints::create_waypoint))
        .routes(routes!(waypoints::waypoint, waypoints::move_waypoint, waypoints::delete_waypoint))
        .split_for_parts();
    describe_refusals(&mut api, app.guard.has_token());
    let queryless = Arc::new(query::queryless(&mut api));
    router
        .route("/v1/openapi.json", get(async move || Json(api.clone())))
        .route("/metrics", get(status::metrics))
        .route("/", get(viewer::index))
        .route("/viewer/{name}", get(viewer::file))
        .layer(middleware::map_request_with_state(queryless, query::refuse))
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(Arc::clone(app), guard::guard))
        .with_state(Arc::clone(app))
}

/// Every route of the document, with its method and path.
fn operations(api: &mut utoipa::openapi::OpenApi) -> impl Iterator<Item = (Method, &str, &mut Operation)> {
    api.paths.paths.iter_mut().flat_map(|(path, item)| {
        let methods = [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
        let all =
            methods.into_iter().zip([&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete]);
        all.filter_map(|(method, operation)| Some((method, path.as_str(), operation.as_mut()?)))
    })
}

/// Any route can refuse in the same ways.
fn describe_refusals(api: &mut utoipa::openapi::OpenApi, has_token: bool) {
    let refusal = |why: &str| {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        RefOr::T(ResponseBuilder::new().description(why).content(problem::CONTENT_TYPE, problem).build())
    };
    for (.., operation) in operations(api) {
        let responses = &mut operation.responses.responses;
        responses.insert("4XX".into(), refusal("Refused. 409: the service is not live. 413, 429: past a limit."));
        responses.insert("503".into(), refusal("Overloaded, stopping, or unable to write. Nothing was changed."));
    }
    if has_token {
        api.components
            .get_or_insert_default()
            .add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
        api.security = Some(vec![SecurityRequirement::new("token", [""; 0])]);
    }
}

impl App {
    fn zone(&self, id: u32) -> Answer<&Zone> {
        self.world
            .zone(ZoneId(id))
            .ok_or_else(|| Problem::not_found(format!("there is no zone {id}; /v1/zones lists them")))
    }

    fn material(&self, named: &MaterialRef) -> crate::Result<&Material> {
        let materials = &self.world.materials;
        match named {
            MaterialRef::Number(number) => {
                materials.get(MaterialId(*number)).map_or_else(|| materials.find(&number.to_string()), Ok)
            }
            MaterialRef::Name(name) => materials.find(name),
        }
    }

    /// The material that a query string names, if it names one.
    fn chosen_material(&self, name: Option<&str>) -> Answer<Option<MaterialId>> {
        Ok(name.map(|name| self.world.materials.find(name).map(|material| material.id)).transpose()?)
    }

    pub(super) fn require_live(&self) -> Answer<()> {
        self.live.then_some(()).ok_or_else(|| {
            Problem::new(StatusCode::CONFLICT, "this service only looks; start it with --live to change anything")
        })
    }
}
