//! Whether a job is worth starting a GPU for.

use serde::{Deserialize, Serialize};

use super::Backend;
use crate::Result;
use crate::gpu::{Adapter, Gpu, Tuning, adapters};
use crate::world::World;

/// Preparing a zone's terrain for the device takes one thread about this long for each tile.
const UPLOAD_SECONDS_PER_TILE: f64 = 1e-8;
/// A job that the CPU finishes in this time is not worth even listing the adapters for.
const NEGLIGIBLE_SECONDS: f64 = 0.5;

/// Which backend the user wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// A hardware GPU where it is faster for the job, and the CPU otherwise or if the GPU fails.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// Any adapter, a software one included.
    Gpu,
}

/// The size of a job.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    node_tiles: f64,
    terrain_tiles: f64,
    keeps_tiles: bool,
}

impl Job {
    /// Growing a world for some seeds, and keeping the nodes.
    pub fn generate(world: &World, seeds: u64) -> Self {
        let layers = world.zones.iter().flat_map(|zone| &zone.layers);
        let node_tiles =
            layers.map(|layer| f64::from(layer.max_nodes) * f64::from(layer.max_tiles)).sum::<f64>() * seeds as f64;
        Self {
            node_tiles,
            terrain_tiles: world.zones.iter().map(|zone| zone.bounds().size() as f64).sum(),
            keeps_tiles: true,
        }
    }

    /// The same, keeping only tallies.
    pub fn sweep(world: &World, seeds: u64) -> Self {
        Self { keeps_tiles: false, ..Self::generate(world, seeds) }
    }
}

/// What a benchmark learnt about one adapter. Rates are in tiles of ore a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The adapter's label.
    pub adapter: String,
    /// The best sizes found.
    pub tuning: Tuning,
    /// The time to open it and compile the shaders.
    pub start_seconds: f64,
    /// Its rate in a sweep.
    pub sweep_rate: f64,
    /// Its rate when the tiles are read back.
    pub generate_rate: f64,
    /// One CPU thread's rate in a sweep on the same machine.
    pub thread_rate: f64,
}

impl Profile {
    /// Cautious guesses, not measurements, for an adapter that has not been benchmarked.
    fn assumed(is_discrete: bool) -> Self {
        let sweep_rate = if is_discrete { 2e9 } else { 2e8 };
        Self {
            adapter: String::new(),
            tuning: Tuning::default(),
            start_seconds: 1.0,
            sweep_rate,
            generate_rate: 1.5e8,
            thread_rate: 1e8,
        }
    }

    fn of(adapter: &Adapter, known: &[Self]) -> Self {
        let learnt =
            known.iter().find(|profile| profile.adapter == adapter.label() && profile.tuning.validate().is_ok());
        learnt.cloned().unwrap_or_else(|| Self::assumed(adapter.is_discrete()))
    }

    /// The time that the adapter would save over `threads` CPU threads; negative if it is slower.
    pub fn seconds_saved(&self, job: Job, threads: usize) -> f64 {
        let rate = if job.keeps_tiles { self.generate_rate } else { self.sweep_rate };
        let on_gpu =
            self.start_seconds + job.terrain_tiles * UPLOAD_SECONDS_PER_TILE / threads as f64 + job.node_tiles / rate;
        job.node_tiles / (self.thread_rate * threads as f64) - on_gpu
    }
}

impl Backend {
    /// The backend for a job. `device` names an adapter as [`Adapter::find`] takes it.
    pub fn choose(choice: Choice, device: Option<&str>, job: Job, known: &[Profile]) -> Result<Self> {
        let threads = rayon::current_num_threads();
        let candidates = match choice {
            Choice::Cpu => Vec::new(),
            Choice::Gpu => {
                let adapter = Adapter::find(device)?;
                return Ok(Self::gpu(Gpu::open(&adapter, Profile::of(&adapter, known).tuning)?));
            }
            Choice::Auto if device.is_some() => vec![Adapter::find(device)?],
            Choice::Auto
                if job.node_tiles < Profile::assumed(true).thread_rate * threads as f64 * NEGLIGIBLE_SECONDS =>
            {
                Vec::new()
            }
            Choice::Auto => adapters(),
        };
        let rated = candidates.iter().filter(|adapter| adapter.is_hardware()).map(|adapter| {
            let profile = Profile::of(adapter, known);
            (profile.seconds_saved(job, threads), adapter, profile.tuning)
        });
        let mut backend = Self::cpu();
        if let Some((_, adapter, tuning)) = rated.filter(|(saved, ..)| *saved > 0.0).min_by(|a, b| b.0.total_cmp(&a.0))
        {
            match Gpu::open(adapter, tuning) {
                Ok(gpu) => backend = Self::gpu_or_cpu(gpu),
                Err(error) => backend.usage.gpu_failure = Some(error.to_string()),
            }
        }
        Ok(backend)
    }
}
