//! The GPU's part of a backend's work, and what happens when the GPU fails.

use std::ops::Range;

use rayon::prelude::*;

use super::{Backend, Loaded, Observer, Usage, cpu};
use crate::Result;
use crate::gpu::{Batch, Gpu, Scene};
use crate::grow::{Grown, Layer, Maps};

pub(super) struct Device {
    gpu: Gpu,
    is_required: bool,
}

impl Backend {
    /// A GPU whose failure is an error.
    pub fn gpu(gpu: Gpu) -> Self {
        Self::on(Device { gpu, is_required: true })
    }

    /// A GPU whose work the CPU takes over if it fails.
    pub fn gpu_or_cpu(gpu: Gpu) -> Self {
        Self::on(Device { gpu, is_required: false })
    }

    fn on(device: Device) -> Self {
        let adapter = device.gpu.adapter();
        let usage = Usage { adapter: Some(adapter.label()), software: !adapter.is_hardware(), ..Usage::default() };
        Self { device: Some(device), usage }
    }

    /// Passes a success on. After a failure that the CPU may make good, gives the GPU up.
    fn unless_lost<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if self.device.as_ref().is_some_and(|device| !device.is_required) => {
                (self.device, self.usage.gpu_failure) = (None, Some(error.to_string()));
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    pub(super) fn upload(&mut self, layers: &[Layer]) -> Result<Option<Scene>> {
        let Some(device) = self.device.as_ref().filter(|_| !layers.is_empty()) else { return Ok(None) };
        let uploaded = Scene::new(&device.gpu, layers);
        Ok(self.unless_lost(uploaded)?.flatten())
    }

    fn account(&mut self, scene: &Scene, batch: &Batch) {
        self.usage.gpu_nodes += batch.finished_nodes;
        self.usage.kernel_seconds += batch.kernel_time.as_secs_f64();
        self.usage.device_bytes = self.usage.device_bytes.max(scene.bytes());
    }

    /// Gives each layer of each world the nodes that the device finishes.
    pub(super) fn grow_on_device(
        &mut self,
        loaded: &mut Loaded,
        first_seed: u64,
        worlds: &mut [Vec<Vec<Grown>>],
    ) -> Result<()> {
        let Loaded { layers, scene: Some(scene) } = loaded else { return Ok(()) };
        let mut seeds = first_seed..first_seed;
        for worlds in worlds.chunks_mut(scene.seeds_to_grow() as usize) {
            if self.device.is_none() {
                break;
            }
            seeds = seeds.end..seeds.end + worlds.len() as u64;
            let Some(batch) = self.unless_lost(scene.grow(seeds.clone()))? else { break };
            self.account(scene, &batch);
            worlds.par_iter_mut().enumerate().for_each(|(seed, world)| {
                *world = layers.iter().enumerate().map(|(index, layer)| batch.grown(index, layer, seed)).collect();
            });
        }
        Ok(())
    }

    /// Surveys as many of the seeds as the device can, and returns the rest.
    pub(super) fn survey_on_device<O: Observer>(
        &mut self,
        loaded: &mut Loaded,
        index: usize,
        mut seeds: Range<u64>,
        maps: &mut Maps,
        observer: &mut O,
    ) -> Result<Range<u64>> {
        let Loaded { layers, scene: Some(scene) } = loaded else { return Ok(seeds) };
        let (layer, bins, most) = (&layers[index], maps.bins, scene.seeds_to_tally(index, maps.bins));
        let mut finished: Option<(Range<u64>, Batch)> = None;
        loop {
            let next = seeds.start..seeds.end.min(seeds.start.saturating_add(most));
            let goes_on = self.device.is_some() && !next.is_empty();
            // The CPU takes in one batch while the device grows the next.
            let result = std::thread::scope(|scope| {
                let running = goes_on.then(|| scope.spawn(|| scene.tally(index, next.clone(), bins)));
                if let Some((seeds, batch)) = finished.take() {
                    maps.add(batch.sums());
                    self.usage.cpu_nodes += cpu::survey(layer, seeds, maps, observer, |seed, nodes| {
                        nodes.extend(batch.summaries(layer, seed))
                    });
                }
                running.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            });
            let Some(batch) = result.map(|result| self.unless_lost(result)).transpose()?.flatten() else { break };
            self.account(scene, &batch);
            seeds.start = next.end;
            finished = Some((next, batch));
        }
        Ok(seeds)
    }
}
