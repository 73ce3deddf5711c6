//! Pictures and pages.

pub mod canvas;
pub mod logistics;
pub mod numbers;
pub mod palette;
pub mod png;
