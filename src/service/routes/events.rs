//! The world's events, as server-sent events.
//!
//! A reader is only a place in the history, from which it is sent more as fast as it takes it. So a slow one costs
//! no memory, and one that falls behind what is kept is told so.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{self, KeepAlive, Sse};
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;
use tokio::sync::OwnedSemaphorePermit;
use utoipa::IntoParams;

use super::{Answer, App, Problem, Shared};
use crate::mine::Event;
use crate::world::ZoneId;

const EVENTS_AT_ONCE: usize = 256;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct EventFilter {
    /// Only this zone's.
    zone: Option<u32>,
}

struct Reader {
    app: Arc<App>,
    zone: Option<ZoneId>,
    /// The number of the last event that it has had.
    seen: u64,
    _place: OwnedSemaphorePermit,
}

impl Reader {
    /// Returns `None` when the stream is to end.
    async fn next(mut self) -> Option<(Vec<sse::Event>, Self)> {
        let (app, seen) = (&self.app, self.seen);
        let mut latest = app.engine.latest_event.clone();
        let latest = *app.stopping.run_until_cancelled(latest.wait_for(|&latest| latest != seen)).await?.ok()?;
        let from = seen.min(latest) + 1;
        let events: Vec<Event> = app
            .engine
            .query(move |mine| mine.history().from(from).take(EVENTS_AT_ONCE).copied().collect())
            .await
            .ok()?;
        let resumed_after = events.first().map_or(latest, |first| first.sequence - 1);
        let gap = (resumed_after != seen)
            .then(|| sse::Event::default().id(resumed_after.to_string()).event("gap").data("{}"));
        let send = |event: &Event| {
            let sent = sse::Event::default().id(event.sequence.to_string()).event(event.kind.name());
            sent.json_data(event.named(&app.world.materials)).ok()
        };
        let sent = gap
            .into_iter()
            .chain(events.iter().filter(|event| self.zone.is_none_or(|zone| zone == event.zone)).filter_map(send))
            .collect();
        self.seen = events.last().map_or(latest, |last| last.sequence);
        Some((sent, self))
    }
}

/// Node and flux-ore events from now on, or from after `Last-Event-ID`
///
/// Each has its number as `id`, its kind as `event`, and JSON as `data`. The event `gap` says that some are no longer kept.
#[utoipa::path(get, path = "/v1/events", params(EventFilter, ("Last-Event-ID" = Option<u64>, Header, nullable = false)),
    responses((status = OK, description = "An endless stream", content_type = "text/event-stream")))]
pub(super) async fn events(
    State(app): Shared,
    Query(filter): Query<EventFilter>,
    headers: HeaderMap,
) -> Answer<Sse<impl Stream<Item = Result<sse::Event, Infallible>>>> {
    let zone = filter.zone.map(|zone| app.zone(zone).map(|zone| zone.id)).transpose()?;
    let given = headers.get("last-event-id").map(|id| id.to_str().ok().and_then(|id| id.trim().parse().ok()));
    let seen = given
        .unwrap_or(Some(*app.engine.latest_event.borrow()))
        .ok_or_else(|| Problem::new(StatusCode::BAD_REQUEST, "Last-Event-ID must be an event's number"))?;
    let _place = Arc::clone(&app.event_readers).try_acquire_owned().map_err(|_| Problem::too_many("event readers"))?;
    // The ID lets a reader that loses its connection before the first event resume without missing any.
    let greeting = stream::iter([sse::Event::default().id(seen.to_string()).comment("")]);
    let events = stream::unfold(Reader { app, zone, seen, _place }, Reader::next).flat_map(stream::iter);
    Ok(Sse::new(greeting.chain(events).map(Ok)).keep_alive(KeepAlive::default()))
}
