//! Orefield grows ore fields for whole game zones on the GPU and the CPU, and draws them as heatmaps.

mod error;
#[cfg(feature = "formats")]
pub mod formats;
pub mod logistics;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "store")]
pub mod store;

pub use error::{Error, Result};
