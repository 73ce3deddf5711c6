//! Pictures and pages.

pub mod canvas;
pub mod heatmap;
mod legend;
mod map;
pub mod numbers;
pub mod palette;
pub mod png;
mod pointers;
pub mod simulation;
mod terrain;

pub use map::View;
