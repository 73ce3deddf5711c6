//! An open device with the shaders compiled, and what happens when it fails.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytemuck::Pod;

use super::{Adapter, Tuning, shaders};
use crate::{Error, Result};

/// No submission takes a hundredth of this on a working device.
const PATIENCE: Duration = Duration::from_secs(300);
/// Buffers beyond wgpu's default of 128 MiB are used where the adapter has them, up to this size.
const LARGEST_BUFFER: u64 = 1 << 30;

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    adapter: Adapter,
    tuning: Tuning,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// `advance`, `schedule` and `fill`.
    pub(super) stages: [wgpu::ComputePipeline; 3],
    /// The first thing that went wrong. After it nothing from the device is trusted.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the adapter and compiles the shaders.
    pub fn open(adapter: &Adapter, tuning: Tuning) -> Result<Self> {
        tuning.validate()?;
        let failure = Arc::new(OnceLock::new());
        contain(adapter, &failure, || {
            let offered = adapter.0.limits();
            let bytes = offered.max_storage_buffer_binding_size.min(offered.max_buffer_size).min(LARGEST_BUFFER);
            let required_limits =
                wgpu::Limits { max_storage_buffer_binding_size: bytes, max_buffer_size: bytes, ..offered };
            let options = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
            let (device, queue) =
                pollster::block_on(adapter.0.request_device(&options)).map_err(|error| error.to_string())?;
            let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
            device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
            device.set_device_lost_callback(move |_, cause| drop(on_loss.set(format!("the device was lost. {cause}"))));
            let stages = compile(&device, tuning);
            Ok(Self { adapter: adapter.clone(), tuning, device, queue, stages, failure: Arc::clone(&failure) })
        })
    }

    /// The adapter.
    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// How work is cut up on it.
    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    /// Destroys the device at once, for all clones. Later work fails as it does when a driver resets.
    pub fn destroy(&self) {
        self.device.destroy();
    }

    pub(super) fn largest_buffer(&self) -> u64 {
        self.device.limits().max_storage_buffer_binding_size
    }

    /// Runs work on the device, and turns every way in which wgpu can fail into an error.
    pub(super) fn contain<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Result<T> {
        contain(&self.adapter, &self.failure, work)
    }

    pub(super) fn buffer(&self, bytes: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        // A binding must hold at least one of its elements.
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes.max(256),
            usage,
            mapped_at_creation: false,
        })
    }

    /// Submits the commands, and returns the first `count` items that `from` then holds.
    pub(super) fn read<T: Pod>(
        &self,
        mut commands: wgpu::CommandEncoder,
        from: &wgpu::Buffer,
        count: usize,
        through: &wgpu::Buffer,
    ) -> Result<Vec<T>, String> {
        let bytes = (count * size_of::<T>()) as u64;
        if bytes == 0 {
            return Ok(Vec::new());
        }
        commands.copy_buffer_to_buffer(from, 0, through, 0, bytes);
        self.queue.submit([commands.finish()]);
        through.map_async(wgpu::MapMode::Read, ..bytes, drop);
        self.failure.get().map_or(Ok(()), |cause| Err(cause.clone()))?;
        self.device
            .poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(PATIENCE) })
            .map_err(|error| error.to_string())?;
        let items =
            bytemuck::pod_collect_to_vec(&through.get_mapped_range(..bytes).map_err(|error| error.to_string())?);
        through.unmap();
        Ok(items)
    }
}

fn contain<T>(adapter: &Adapter, failure: &OnceLock<String>, work: impl FnOnce() -> Result<T, String>) -> Result<T> {
    // wgpu's `Device::poll` panics when the device is lost.
    let result = match failure.get() {
        Some(cause) => Err(cause.clone()),
        None => catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the device was lost".into())),
    };
    match result {
        Ok(value) if failure.get().is_none() => Ok(value),
        other => Err(Error::Gpu(format!(
            "{} failed: {}",
            adapter.label(),
            failure.get_or_init(|| other.err().unwrap_or_default()).trim()
        ))),
    }
}

fn compile(device: &wgpu::Device, tuning: Tuning) -> [wgpu::ComputePipeline; 3] {
    let source = wgpu::ShaderSource::Wgsl(shaders::source().into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let constants = [("WALK_THREADS", tuning.walk_threads.into()), ("FILL_THREADS", tuning.fill_threads.into())];
    ["advance", "schedule", "fill"].map(|stage| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(stage),
            layout: None,
            module: &module,
            entry_point: Some(stage),
            // `fill` clears just the part of its 16 KB that the node needs.
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        })
    })
}
