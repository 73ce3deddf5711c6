//! What every request goes through: who may ask, how much they may send, and the headers of every answer.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;

use super::problem::{self, Answer, Problem};
use super::{App, viewer};
use crate::Result;
use crate::error::ensure;

/// The largest body.
pub(super) const MAX_BODY_BYTES: usize = 4 << 20;
/// Bodies above this size share a budget, so that many connections cannot each hold the largest.
const SMALL_BODY_BYTES: usize = 16 << 10;
const BODY_BUDGET_BYTES: usize = 128 << 20;
const BODY_PATIENCE: Duration = Duration::from_secs(20);

const ALWAYS: [(HeaderName, HeaderValue); 3] = [
    (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
    (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    (HeaderName::from_static("cross-origin-resource-policy"), HeaderValue::from_static("same-origin")),
];

pub(super) struct Guard {
    token: Option<String>,
    body_budget: Semaphore,
}

impl Guard {
    pub fn new(token: Option<String>) -> Result<Self> {
        let is_usable = |token: &String| !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(token.iter().all(is_usable), "the token must be ASCII letters, digits or punctuation, and not empty");
        Ok(Self { token, body_budget: Semaphore::new(BODY_BUDGET_BYTES) })
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    fn admit(&self, path: &str, headers: &HeaderMap) -> Answer<()> {
        let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let forbidden = |why: &str| Err(Problem::new(StatusCode::FORBIDDEN, why));
        let host = text("host").unwrap_or_default();
        // A site can point its own name at this machine. With a token that gains it nothing.
        if self.token.is_none() && !is_loopback(host) {
            return forbidden(
                "the Host header must name this machine's loopback address, unless the service has a token",
            );
        }
        if text("origin")
            .is_some_and(|origin| origin.split_once("://").is_none_or(|(_, from)| !from.eq_ignore_ascii_case(host)))
        {
            return forbidden("pages from other origins may not use this service");
        }
        // The viewer's files hold no secret, and a link to them must work from anywhere.
        if viewer::serves(path) {
            return Ok(());
        }
        // A picture or a script that another site embeds carries no Origin.
        if text("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none") {
            return forbidden("pages from other sites may not use this service");
        }
        let given = text("authorization")
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        match &self.token {
            Some(token) if !given.is_some_and(|(_, given)| given.trim().as_bytes().ct_eq(token.as_bytes()).into()) => {
                Err(Problem::new(StatusCode::UNAUTHORIZED, "send the service's token as `Authorization: Bearer TOKEN`"))
            }
            _ => Ok(()),
        }
    }

    async fn pass(&self, request: Request, next: Next) -> Answer<Response> {
        self.admit(request.uri().path(), request.headers())?;
        let too_large =
            || Problem::too_large(format!("a body must arrive whole and have at most {MAX_BODY_BYTES} bytes"));
        let size = request.body().size_hint().exact().unwrap_or(MAX_BODY_BYTES as u64);
        if size == 0 {
            return Ok(next.run(request).await);
        } else if size > MAX_BODY_BYTES as u64 {
            return Err(too_large());
        }
        let share = (size > SMALL_BODY_BYTES as u64).then(|| self.body_budget.try_acquire_many(size as u32));
        let _share = share.transpose().map_err(|_| Problem::too_many("large requests"))?;
        let (head, body) = request.into_parts();
        let read = tokio::time::timeout(BODY_PATIENCE, to_bytes(body, MAX_BODY_BYTES)).await;
        let bytes = read
            .map_err(|_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive"))?
            .map_err(|_| too_large())?;
        Ok(next.run(Request::from_parts(head, Body::from(bytes))).await)
    }
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        !host.contains('@')
            && (name.eq_ignore_ascii_case("localhost")
                || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback()))
    })
}

pub(super) async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = app.guard.pass(request, next).await.into_response();
    let status = response.status();
    if status.as_u16() >= 400
        && response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != problem::CONTENT_TYPE)
    {
        // axum refuses unknown routes and malformed requests in plain text.
        let (head, body) = response.into_parts();
        let text = to_bytes(body, MAX_BODY_BYTES).await.unwrap_or_default();
        let detail = if text.is_empty() {
            "there is no such route or method; /v1/openapi.json lists them".into()
        } else {
            format!("{:.500}", String::from_utf8_lossy(&text))
        };
        response = Problem::new(status, detail).into_response();
        response.headers_mut().extend(head.headers.get(header::ALLOW).map(|allowed| (header::ALLOW, allowed.clone())));
    }
    response.headers_mut().extend(ALWAYS);
    app.metrics.count_answer(status);
    response
}
