//! What a sweep shows: findings in words, maps, and pages that need no other file.

pub mod compare_page;
pub mod findings;
pub mod maps;
mod page;
pub mod report_page;

pub use page::Picture;
