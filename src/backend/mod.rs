//! Runs growth on the CPU or a GPU, with the same result on either.

#[cfg(feature = "gpu")]
mod choose;
mod cpu;
#[cfg(feature = "gpu")]
mod device;

use std::fmt;
use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

#[cfg(feature = "gpu")]
pub use choose::{Choice, Job, Profile};

use crate::Result;
use crate::grow::{Grower, Grown, Layer, Maps, Placer, Summary};

/// Where nodes are grown: on the CPU alone, or on a GPU with the CPU finishing what it leaves.
#[derive(Default)]
pub struct Backend {
    #[cfg(feature = "gpu")]
    device: Option<device::Device>,
    usage: Usage,
}

/// What a [`Backend`] has done so far.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Usage {
    /// The adapter, unless the CPU works alone.
    pub adapter: Option<String>,
    /// Whether that adapter only imitates a GPU.
    pub software: bool,
    /// The nodes that the adapter grew.
    pub gpu_nodes: u64,
    /// The nodes that the CPU grew.
    pub cpu_nodes: u64,
    /// The time spent in shaders.
    pub kernel_seconds: f64,
    /// The most device memory in use at once.
    pub device_bytes: u64,
    /// Why the GPU was given up, if it was.
    pub gpu_failure: Option<String>,
}

impl Usage {
    /// `cpu` or `gpu`.
    pub fn backend(&self) -> &'static str {
        if self.adapter.is_some() { "gpu" } else { "cpu" }
    }

    /// The share of the nodes that the CPU grew.
    pub fn cpu_share(&self) -> f64 {
        self.cpu_nodes as f64 / (self.cpu_nodes + self.gpu_nodes).max(1) as f64
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.adapter {
            None => write!(f, "the CPU (threads: {})", rayon::current_num_threads())?,
            Some(adapter) => {
                let kind = if self.software { "a software GPU" } else { "the GPU" };
                write!(f, "{kind}, {adapter}, which handed {:.2}% of the nodes to the CPU", 100.0 * self.cpu_share())?;
            }
        }
        self.gpu_failure.iter().try_for_each(|cause| write!(f, "; the CPU took over because {cause}"))
    }
}

/// Layers that a [`Backend`] is ready to grow.
pub struct Loaded {
    layers: Vec<Layer>,
    #[cfg(feature = "gpu")]
    scene: Option<crate::gpu::Scene>,
}

impl Loaded {
    /// The layers.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }
}

/// Gathers figures from the layers of a survey. Each thread has its own, and sees seeds in no fixed order.
pub trait Observer: Send + Sync + Sized {
    /// One that has seen nothing.
    fn blank(&self) -> Self;
    /// Takes in the nodes that a seed gave.
    fn observe(&mut self, seed: u64, nodes: &[Summary]);
    /// Takes in what another has seen.
    fn absorb(&mut self, other: Self);
}

impl Backend {
    /// The CPU alone, on rayon's current thread pool.
    pub fn cpu() -> Self {
        Self::default()
    }

    /// What it has done so far.
    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// Readies some layers, which on a GPU means uploading their terrain.
    pub fn load(&mut self, layers: Vec<Layer>) -> Result<Loaded> {
        Ok(Loaded {
            #[cfg(feature = "gpu")]
            scene: self.upload(&layers)?,
            layers,
        })
    }

    /// Grows every layer for every seed. The result is by seed, then by layer, then in order of placement.
    pub fn grow(&mut self, loaded: &mut Loaded, seeds: Range<u64>) -> Result<Vec<Vec<Vec<Grown>>>> {
        let mut worlds: Vec<_> = seeds.clone().map(|_| vec![Vec::new(); loaded.layers.len()]).collect();
        #[cfg(feature = "gpu")]
        self.grow_on_device(loaded, seeds.start, &mut worlds)?;
        let jobs = worlds
            .iter_mut()
            .zip(seeds)
            .flat_map(|(world, seed)| world.iter_mut().zip(&loaded.layers).map(move |job| (seed, job)));
        let finish = |grower: &mut Grower, (seed, (nodes, layer)): (u64, (&mut Vec<Grown>, &Layer))| {
            let begun = nodes.len();
            let mut placer = Placer::holding(layer, nodes.iter().map(|grown| grown.node.area));
            grower.top_up(&mut placer, seed, |grown| nodes.push(grown.clone()));
            (nodes.len() - begun) as u64
        };
        self.usage.cpu_nodes +=
            jobs.collect::<Vec<_>>().into_par_iter().with_min_len(4).map_init(Grower::default, finish).sum::<u64>();
        Ok(worlds)
    }

    /// Grows the layer numbered `index` for every seed, adds its tiles to `maps` and shows its nodes to `observer`.
    /// After an error, both may hold a part of the seeds.
    pub fn survey(
        &mut self,
        loaded: &mut Loaded,
        index: usize,
        seeds: Range<u64>,
        maps: &mut Maps,
        observer: &mut impl Observer,
    ) -> Result<()> {
        #[cfg(feature = "gpu")]
        let seeds = self.survey_on_device(loaded, index, seeds, maps, observer)?;
        self.usage.cpu_nodes += cpu::survey(&loaded.layers[index], seeds, maps, observer, |_, _| {});
        Ok(())
    }
}
