//! Refusing a query string that a route would pass over.

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{Method, StatusCode};
use utoipa::openapi::RefOr;
use utoipa::openapi::path::{Parameter, ParameterIn};

use super::{Answer, Problem, operations};

/// The routes that take no query parameters. The others refuse unknown ones as they read theirs.
pub(super) fn queryless(api: &mut utoipa::openapi::OpenApi) -> HashSet<(Method, String)> {
    let is_query = |parameter: &_| matches!(parameter, RefOr::T(Parameter { parameter_in: ParameterIn::Query, .. }));
    let routes = operations(api).filter(|(.., operation)| !operation.parameters.iter().flatten().any(is_query));
    routes.map(|(method, path, _)| (method, path.to_owned())).collect()
}

pub(super) async fn refuse(
    State(queryless): State<Arc<HashSet<(Method, String)>>>,
    request: Request,
) -> Answer<Request> {
    if let Some(query) = request.uri().query().filter(|query| !query.is_empty())
        && let Some(path) = request.extensions().get::<MatchedPath>()
        && queryless.contains(&(request.method().clone(), path.as_str().into()))
    {
        let detail = format!("this route takes no query parameters, but got `{query:.100}`");
        return Err(Problem::new(StatusCode::BAD_REQUEST, detail));
    }
    Ok(request)
}
