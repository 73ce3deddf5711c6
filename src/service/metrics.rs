//! The service's counters, for Prometheus.

use axum::http::StatusCode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub(super) struct Metrics {
    registry: Registry,
    answers: Family<[(&'static str, u16); 1], Counter>,
    pub connections: Gauge,
    pub cycles: Counter,
    pub units: Counter,
    pub commit_seconds: Histogram,
    pub failed_commits: Counter,
    pub failed_saves: Counter,
    pub clock: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let (answers, connections, cycles, units, failed_commits, failed_saves, clock) = Default::default();
        let (registry, commit_seconds) =
            (Registry::with_prefix("orefield"), Histogram::new(exponential_buckets(1e-4, 2.0, 15)));
        let mut it =
            Self { registry, answers, connections, cycles, units, commit_seconds, failed_commits, failed_saves, clock };
        it.registry.register("http_responses", "Answers, by status", it.answers.clone());
        it.registry.register("connections", "Open connections", it.connections.clone());
        it.registry.register("extractions", "Drill cycles that are on disk", it.cycles.clone());
        it.registry.register("extracted_units", "The units that they took", it.units.clone());
        it.registry.register("commit_seconds", "The time that commits take", it.commit_seconds.clone());
        it.registry.register("failed_commits", "Commits that did not reach the disk", it.failed_commits.clone());
        it.registry.register("failed_saves", "Times that the log could not be folded in", it.failed_saves.clone());
        it.registry.register("world_clock_seconds", "The world time", it.clock.clone());
        it
    }

    pub fn count_answer(&self, status: StatusCode) {
        self.answers.get_or_create(&[("status", status.as_u16())]).inc();
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a string takes any write");
        text
    }
}
