//! Finding the machine's graphics adapters.

use crate::{Error, Result};

/// A graphics adapter that can run the shaders.
#[derive(Clone)]
pub struct Adapter(pub(super) wgpu::Adapter);

/// All usable adapters, the most promising first. `WGPU_BACKEND` narrows the graphics interfaces tried.
pub fn adapters() -> Vec<Adapter> {
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
    // The shaders size their own dispatches within the limits, so wgpu need not check each on the device.
    options.flags = wgpu::InstanceFlags::empty();
    let options = options.with_env();
    let backends = options.backends;
    let found = pollster::block_on(wgpu::Instance::new(options).enumerate_adapters(backends));
    let can_compute = |adapter: &wgpu::Adapter| {
        let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
        adapter.get_downlevel_capabilities().flags.contains(needed)
    };
    let mut adapters: Vec<_> = found.into_iter().filter(can_compute).map(Adapter).collect();
    adapters.sort_by_key(|adapter| (!adapter.is_hardware(), !adapter.is_discrete()));
    adapters
}

impl Adapter {
    /// The adapter that `wanted` names, by its place in [`adapters`] or by part of its name; without one, the first.
    pub fn find(wanted: Option<&str>) -> Result<Self> {
        let all = adapters();
        let list: Vec<_> =
            all.iter().enumerate().map(|(index, adapter)| format!("{index} ({})", adapter.label())).collect();
        if all.is_empty() {
            return Err(Error::Gpu(
                "no graphics adapter was found. Install your GPU's driver with Vulkan, Metal or DirectX 12 support (on Debian \
                 and Ubuntu: libvulkan1, and mesa-vulkan-drivers or the NVIDIA driver), or use --backend cpu"
                    .into(),
            ));
        }
        let wanted = wanted.unwrap_or("0");
        let by_place = wanted.parse().ok().and_then(|index: usize| all.get(index));
        let is_place = wanted.len() == 1 && wanted.parse::<u8>().is_ok();
        let by_name =
            || all.iter().find(|adapter| !is_place && adapter.label().to_lowercase().contains(&wanted.to_lowercase()));
        let found = by_place.or_else(by_name).cloned();
        found.ok_or_else(|| Error::Gpu(format!("no adapter matches {wanted:?}; the adapters are {}", list.join(", "))))
    }

    /// The maker's name for it.
    pub fn name(&self) -> String {
        self.0.get_info().name
    }

    /// The graphics interface through which it is reached, such as `vulkan`.
    pub fn interface(&self) -> &'static str {
        self.0.get_info().backend.to_str()
    }

    /// Its name and interface.
    pub fn label(&self) -> String {
        format!("{} on {}", self.name(), self.interface())
    }

    /// Its driver's name and version.
    pub fn driver(&self) -> String {
        let info = self.0.get_info();
        format!("{} {}", info.driver, info.driver_info).trim().to_owned()
    }

    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub fn kind(&self) -> &'static str {
        match self.0.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete",
            wgpu::DeviceType::IntegratedGpu => "integrated",
            wgpu::DeviceType::VirtualGpu => "virtual",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::Other => "other",
        }
    }

    /// Whether it is more than an imitation that runs on the CPU.
    pub fn is_hardware(&self) -> bool {
        self.0.get_info().device_type != wgpu::DeviceType::Cpu
    }

    /// Whether it is a card with its own memory.
    pub fn is_discrete(&self) -> bool {
        self.0.get_info().device_type == wgpu::DeviceType::DiscreteGpu
    }
}
