//! Tests of packets and waypoints, their formats and their commands.

mod command;
mod fleets;
mod forecast;
mod launch;
mod model;
mod movement;
mod npr;
mod production;
mod properties;
mod scenarios;
mod store;
mod waypoint_properties;
mod waypoints;

use orefield::formats::logistics::scenario;
use orefield::logistics::{Decimal, Run};

fn dec(text: &str) -> Decimal {
    Decimal::from_str_exact(text).unwrap()
}

fn run(text: &str) -> Run {
    scenario::parse(text, "test.toml").unwrap()
}

#[track_caller]
fn assert_fails<T>(result: orefield::Result<T>, parts: &[&str]) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
