//! Orefield grows ore fields for whole game zones on the GPU and the CPU, and draws them as heatmaps.

pub mod backend;
mod error;
#[cfg(feature = "formats")]
pub mod formats;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod grow;
pub mod logistics;
pub mod mine;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "service")]
pub mod service;
#[cfg(feature = "store")]
pub mod store;

pub mod sweep;
pub mod world;

pub use error::{Error, Result};
