//! The games' files, and ours.

pub mod logistics;
