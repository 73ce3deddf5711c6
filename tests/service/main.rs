//! Tests of `orefield serve`, over real connections on loopback.

mod api;
mod durability;
mod guards;
mod server;
#[expect(dead_code, reason = "the ore tests use the rest")]
#[path = "../ore/support.rs"]
mod support;
