//! Packets, waypoints and star systems as people see them: the game's labels, the log's sentences and a map.

pub mod labels;
pub mod log;
pub mod map;
mod plot;
mod traffic;
