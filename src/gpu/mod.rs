//! Growing nodes with compute shaders. `shaders/types.wgsl` explains how the work is laid out.
//!
//! The device does what is common and leaves a layer unfinished when it meets something rare: a start that all the
//! draws miss, a blob wider than its window, or more than [`MOST_NODES`] nodes. The caller finishes those on the CPU.

mod adapter;
mod batch;
mod device;
mod layout;
mod scene;
mod shaders;
mod tables;
mod tuning;

pub use adapter::{Adapter, adapters};
pub use batch::Batch;
pub use device::Gpu;
pub use scene::Scene;
pub use tuning::Tuning;

/// The device grows at most this many nodes of a layer: one thread tests each start against all the boxes so far.
pub const MOST_NODES: u32 = 128;
