//! A wgpu device, with helpers for shaders, buffers and readback. It knows nothing of tiles.

#[cfg(test)]
pub(crate) mod inspect;
mod readback;
mod resources;
mod shader;
mod stopwatch;

use std::sync::Arc;

pub(crate) use readback::Readback;
pub(crate) use resources::{Binding, UNIFORM_STRIDE};
pub(crate) use shader::{Shader, wgsl};
pub(crate) use stopwatch::Stopwatch;

/// Why a device cannot be had, or has failed.
#[derive(Clone, Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum GpuError {
    /// No graphics driver answered.
    #[error("no GPU adapter was found: {0}")]
    #[diagnostic(help(
        "install a Vulkan, Metal, DirectX 12 or OpenGL driver, and check any WGPU_* variables; generating on the CPU needs none"
    ))]
    NoAdapter(String),
    /// The device falls short of WebGPU's default limits.
    #[error("the device's {limit} is {has}, and at least {needs} is needed")]
    #[non_exhaustive]
    Limit {
        /// The field of [`wgpu::Limits`].
        limit: &'static str,
        /// The device's value.
        has: u64,
        /// The least that will do.
        needs: u64,
    },
    /// wgpu or the driver reported an error.
    #[error("the GPU failed while {doing}: {cause}")]
    #[non_exhaustive]
    Failed {
        /// What was going on.
        doing: &'static str,
        /// What was reported.
        cause: String,
    },
    /// The solver was given only so long to compile and to finish its first chunk.
    #[error("the GPU solver had no chunk ready after {} s", patience.as_secs_f64())]
    #[non_exhaustive]
    TooSlow {
        /// How long it had.
        patience: std::time::Duration,
    },
}

impl GpuError {
    pub(crate) fn failed(doing: &'static str, cause: impl ToString) -> Self {
        // wgpu's reports run over many indented lines.
        Self::Failed { doing, cause: Vec::from_iter(cause.to_string().split_whitespace()).join(" ") }
    }
}

/// A device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// Only clones share it. wgpu's own comparison takes the devices of two instances for the same.
    info: Arc<wgpu::AdapterInfo>,
}

impl Gpu {
    /// Opens the fastest adapter, which may be a software one. wgpu's `WGPU_*` variables are honoured.
    pub fn request() -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Self::open(&Self::adapter(&instance, None)?)
    }

    /// Uses a game's own device, which needs WebGPU's default limits. Its error handler is left alone.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self, GpuError> {
        check_limits(&device.limits())?;
        Ok(Self { info: device.adapter_info().into(), device, queue })
    }

    pub(crate) fn adapter(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<wgpu::Adapter, GpuError> {
        if let Ok(name) = std::env::var("WGPU_ADAPTER_NAME") {
            // wgpu's own helper panics when nothing matches.
            let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())).into_iter();
            let matches = |adapter: &wgpu::Adapter| {
                adapter.get_info().name.to_lowercase().contains(&name.to_lowercase())
                    && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
            };
            return adapters
                .find(matches)
                .ok_or_else(|| GpuError::NoAdapter(format!("none matches WGPU_ADAPTER_NAME={name}")));
        }
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        pollster::block_on(instance.request_adapter(&options)).map_err(|error| GpuError::NoAdapter(error.to_string()))
    }

    /// Asks for WebGPU's default limits, and beyond them only for larger buffers and screens.
    pub(crate) fn open(adapter: &wgpu::Adapter) -> Result<Self, GpuError> {
        let offered = adapter.limits();
        check_limits(&offered)?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("tileloom"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
                max_texture_dimension_2d: offered.max_texture_dimension_2d,
                ..wgpu::Limits::default().or_worse_values_from(&offered)
            },
            ..Default::default()
        };
        let opened = pollster::block_on(adapter.request_device(&descriptor));
        let (device, queue) = opened.map_err(|error| GpuError::failed("opening the device", error))?;
        Ok(Self { info: adapter.get_info().into(), device, queue })
    }

    #[cfg(feature = "render")]
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.info, &other.info)
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The adapter and backend, for people to read. A software driver is marked as one.
    pub fn name(&self) -> String {
        let software = if self.is_software() { ", software" } else { "" };
        format!("{} [{:?}{software}]", self.info.name, self.info.backend)
    }

    /// Whether the "GPU" is a driver that runs on the CPU.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// OpenGL has one context, which a thread holds for as long as it compiles or computes.
    pub(crate) fn serves_one_thread(&self) -> bool {
        self.info.backend == wgpu::Backend::Gl
    }

    /// Blocks until the queue is empty.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.poll(true)
    }

    pub(crate) fn poll(&self, wait: bool) -> Result<(), GpuError> {
        let how = if wait { wgpu::PollType::wait_indefinitely() } else { wgpu::PollType::Poll };
        self.device.poll(how).map(drop).map_err(|error| GpuError::failed("running its work", error))
    }

    /// Runs `work`, and returns any error that it raises on the device.
    pub(crate) fn checked<T>(&self, doing: &'static str, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.first().map_or(Ok(result), |error| Err(GpuError::failed(doing, error)))
    }
}

/// Checks the limits that the shaders come near.
fn check_limits(offered: &wgpu::Limits) -> Result<(), GpuError> {
    let default = wgpu::Limits::default();
    macro_rules! check {
        ($($limit:ident),*) => {$(
            if offered.$limit < default.$limit {
                return Err(GpuError::Limit { limit: stringify!($limit), has: offered.$limit.into(), needs: default.$limit.into() });
            }
        )*};
    }
    check!(
        max_storage_buffers_per_shader_stage,
        max_compute_invocations_per_workgroup,
        max_compute_workgroup_storage_size,
        max_compute_workgroups_per_dimension,
        max_storage_buffer_binding_size
    );
    Ok(())
}
