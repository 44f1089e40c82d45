//! A wgpu device, with helpers for shaders, buffers and readback. It knows nothing of tiles.

mod error;
mod error_scopes;
#[cfg(test)]
pub(crate) mod inspect;
mod readback;
mod resources;
mod shader;
mod stopwatch;

use std::sync::Arc;

pub use error::GpuError;
use error_scopes::ErrorScopes;
pub(crate) use readback::Readback;
pub(crate) use resources::{Binding, UNIFORM_STRIDE};
pub(crate) use shader::{Shader, wgsl};
pub(crate) use stopwatch::Stopwatch;

/// A device and its queue. Clones share them.
///
/// ```no_run
/// use tileloom::{Gpu, Pack, World};
///
/// let gpu = Gpu::request()?; // Or Gpu::from_device(device, queue)?
/// let world = World::builder(Pack::builtin("meadow")?.compile()?).gpu(gpu.clone()).build()?;
/// println!("solving on {}", gpu.name());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// Only clones share it. wgpu's own comparison takes the devices of two instances for the same.
    info: Arc<wgpu::AdapterInfo>,
    error_scopes: Arc<ErrorScopes>,
}

impl Gpu {
    /// Opens the fastest adapter, which may be a software one. wgpu's `WGPU_*` variables are honoured.
    ///
    /// This blocks, so it is not there in a browser.
    #[cfg(not(target_family = "wasm"))]
    pub fn request() -> Result<Self, GpuError> {
        pollster::block_on(Self::request_async())
    }

    /// Opens the fastest adapter, as `request` does, without blocking.
    pub async fn request_async() -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Self::open(&Self::adapter(&instance, None).await?).await
    }

    /// Uses a game's own device, which comes from [`tileloom::wgpu`](crate::wgpu)'s version of wgpu. It needs WebGPU's
    /// default limits and no optional features. Its error handler is left alone.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self, GpuError> {
        check_limits(&device.limits())?;
        Ok(Self { info: device.adapter_info().into(), device, queue, error_scopes: Arc::default() })
    }

    pub(crate) async fn adapter(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<wgpu::Adapter, GpuError> {
        if let Ok(name) = std::env::var("WGPU_ADAPTER_NAME") {
            // wgpu's own helper panics when nothing matches.
            let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await.into_iter();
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
        instance.request_adapter(&options).await.map_err(|error| GpuError::NoAdapter(error.to_string()))
    }

    /// Asks for WebGPU's default limits, and beyond them for larger buffers, screens and workgroup memory.
    pub(crate) async fn open(adapter: &wgpu::Adapter) -> Result<Self, GpuError> {
        let offered = adapter.limits();
        check_limits(&offered)?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("tileloom"),
            required_features: adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::SUBGROUP),
            required_limits: wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
                max_compute_workgroup_storage_size: offered.max_compute_workgroup_storage_size,
                max_texture_dimension_2d: offered.max_texture_dimension_2d,
                ..wgpu::Limits::default().or_worse_values_from(&offered)
            },
            ..Default::default()
        };
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) = opened.map_err(|error| GpuError::failed("opening the device", error))?;
        Ok(Self { info: adapter.get_info().into(), device, queue, error_scopes: Arc::default() })
    }

    /// A clone that reports only the errors of its own work, however late they come.
    pub(crate) fn with_own_errors(&self) -> Self {
        Self { error_scopes: Arc::default(), ..self.clone() }
    }

    #[cfg(feature = "render")]
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.info, &other.info)
    }

    /// The device, for a game's own buffers and passes.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The queue that the solver and the renderer submit to.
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

    /// Whether it is a card with memory of its own.
    pub(crate) fn is_discrete(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::DiscreteGpu
    }

    /// The [`batch_blocks`](crate::WorldBuilder::batch_blocks) that keep it busiest, for a world that is
    /// [generated](crate::World::generate) in large regions. The default is for streaming, and takes less memory.
    pub fn bulk_batch_blocks(&self) -> usize {
        match self.info.device_type {
            wgpu::DeviceType::Cpu => 256,
            // Each of the four passes then fills the largest cards.
            wgpu::DeviceType::DiscreteGpu => 16_384,
            _ => 4096,
        }
    }

    /// OpenGL has one context, which a thread holds for as long as it compiles or computes.
    pub(crate) fn serves_one_thread(&self) -> bool {
        self.info.backend == wgpu::Backend::Gl
    }

    /// Blocks until the queue is empty. In a browser, which cannot wait, it fails.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.poll(true)
    }

    pub(crate) fn poll(&self, wait: bool) -> Result<(), GpuError> {
        self.poll_for(None, wait)
    }

    /// With `wait`, blocks until that submission has ended, or else the latest.
    fn poll_for(&self, submission_index: Option<wgpu::SubmissionIndex>, wait: bool) -> Result<(), GpuError> {
        if wait && cfg!(target_family = "wasm") {
            return Err(GpuError::failed("being waited for", "a browser's thread cannot wait; poll in each frame"));
        }
        self.error_scopes.poll()?;
        let how = if wait { wgpu::PollType::Wait { submission_index, timeout: None } } else { wgpu::PollType::Poll };
        self.device.poll(how).map(drop).map_err(|error| GpuError::failed("running its work", error))
    }

    /// Runs `work`, and returns any error that the device has reported by then. This never waits.
    pub(crate) fn checked<T>(&self, doing: &'static str, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{OutOfMemory, Validation};
        // wgpu panics when a browser's scope has an internal error. Using what failed is then a validation error.
        #[cfg(target_family = "wasm")]
        let filters = [Validation, OutOfMemory];
        #[cfg(not(target_family = "wasm"))]
        let filters = [Validation, wgpu::ErrorFilter::Internal, OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = work();
        for scope in scopes.into_iter().rev() {
            self.error_scopes.add(doing, scope.pop());
        }
        self.error_scopes.poll().map(|()| result)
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
