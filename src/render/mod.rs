//! Pictures and pages.

pub mod canvas;
pub mod chart;
pub mod heatmap;
mod legend;
pub mod logistics;
mod map;
pub mod numbers;
pub mod palette;
pub mod png;
mod pointers;
pub mod simulation;
pub mod sweep;
mod terrain;

pub use map::View;
