//! The sizes that suit one GPU and not another. None of them changes any result.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;

/// How work is cut up on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    /// Walks in a workgroup.
    pub walk_threads: u32,
    /// Threads that fill one node together.
    pub fill_threads: u32,
    /// Walks under way at once, as far as memory allows.
    pub walkers: u32,
    /// Words of ten directions that a walk takes in one dispatch.
    pub words_per_round: u32,
    /// The most nodes in one batch of a sweep.
    pub batch_nodes: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { walk_threads: 64, fill_threads: 64, walkers: 1 << 17, words_per_round: 16, batch_nodes: 1 << 22 }
    }
}

impl Tuning {
    /// Fails unless every size is within what the shaders are built for.
    pub fn validate(&self) -> Result<()> {
        // Past these, an invocation could loop more than the 65,535 times that Mesa's software driver allows.
        let limits = [
            ("threads in a walk workgroup", self.walk_threads, 32..=256),
            ("threads in a fill workgroup", self.fill_threads, 32..=256),
            ("walkers", self.walkers, 1..=1 << 20),
            ("words a round", self.words_per_round, 1..=64),
            ("nodes in a batch", self.batch_nodes, 1..=1 << 23),
        ];
        for (what, value, allowed) in limits {
            ensure!(
                allowed.contains(&value),
                "{value} {what} is not possible; use {} to {}",
                allowed.start(),
                allowed.end()
            );
        }
        Ok(())
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { walk_threads, fill_threads, walkers, words_per_round, batch_nodes } = self;
        write!(
            f,
            "walk {walk_threads}, fill {fill_threads}, {walkers} walkers, {words_per_round} words, batch {batch_nodes}"
        )
    }
}
