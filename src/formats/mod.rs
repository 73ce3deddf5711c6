//! The games' files.

pub mod blob;
mod cell;
pub mod layers;
pub mod nodes;
pub mod npy;
pub mod requests;
pub mod table;
pub mod tsql;
pub mod world_folder;
pub mod world_tables;

pub mod logistics;
