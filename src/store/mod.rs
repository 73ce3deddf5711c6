//! What is kept on disk.

pub mod logistics;
pub mod output;
