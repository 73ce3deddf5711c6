//! Mining: its rules, its store and its commands.

mod commands;
mod durability;
mod model;
mod properties;
mod rules;
mod saves;
#[allow(dead_code)]
#[path = "../ore/support.rs"]
mod support;
mod worlds;
