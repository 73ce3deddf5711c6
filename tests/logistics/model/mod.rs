//! Plain models of the rules, and worlds to try them on. The benchmark uses them too.

pub mod packets;
pub mod waypoints;
pub mod worlds;
