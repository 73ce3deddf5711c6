//! Tests of the ore half through the library and the real command.

mod bad_input;
mod commands;
mod exchange;
mod game;
#[cfg(feature = "gpu")]
mod gpu;
mod pictures;
mod replacing;
mod support;
mod sweeps;
mod terrain;
