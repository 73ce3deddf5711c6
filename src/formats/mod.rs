//! The games' files, and Orefield's own text inputs: CSV tables, terrain layers, node blobs, T-SQL and scenarios.

pub mod blob;
mod cell;
pub mod layers;
pub mod logistics;
pub mod nodes;
pub mod npy;
pub mod requests;
pub mod span;
pub mod table;
pub mod tsql;
pub mod world_folder;
pub mod world_tables;
