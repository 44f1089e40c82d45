//! Times passes on the device's own clock, for benchmarks.

use super::{Gpu, GpuError, Readback};

const STAMP_BYTES: usize = size_of::<u64>();

/// A start and an end stamp for each of `N` passes, all of which run between readings.
pub(crate) struct Stopwatch<const N: usize> {
    stamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: Readback,
}

impl<const N: usize> Stopwatch<N> {
    /// `None` if the device has no timestamps.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: Some("timestamps"), ty: wgpu::QueryType::Timestamp, count: 2 * N as u32 };
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            stamps: gpu.device.create_query_set(&descriptor),
            resolved: gpu.buffer(
                "timestamps",
                2 * N * STAMP_BYTES,
                wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            ),
            readback: Readback::new(gpu, "timestamps", 2 * N * STAMP_BYTES),
        })
    }

    /// Begins the compute pass that is `index`th, timing it if there is a stopwatch.
    pub fn compute_pass<'e>(
        watch: Option<&Self>,
        encoder: &'e mut wgpu::CommandEncoder,
        label: &str,
        index: u32,
    ) -> wgpu::ComputePass<'e> {
        let timestamp_writes = watch.map(|watch| wgpu::ComputePassTimestampWrites {
            query_set: &watch.stamps,
            beginning_of_pass_write_index: Some(2 * index),
            end_of_pass_write_index: Some(2 * index + 1),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes })
    }

    #[cfg(feature = "render")]
    pub fn render_stamps(&self, index: u32) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.stamps,
            beginning_of_pass_write_index: Some(2 * index),
            end_of_pass_write_index: Some(2 * index + 1),
        }
    }

    /// Waits for the device, and returns the seconds that each pass last took.
    pub fn read(&mut self, gpu: &Gpu) -> Result<[f64; N], GpuError> {
        let mut encoder = gpu.encoder("timestamps");
        encoder.resolve_query_set(&self.stamps, 0..2 * N as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback.buffer, 0, (2 * N * STAMP_BYTES) as u64);
        let tick_seconds = f64::from(gpu.queue.get_timestamp_period()) * 1e-9;
        self.readback.fetch(gpu, encoder, |bytes| {
            let stamp =
                |index: usize| bytemuck::pod_read_unaligned::<u64>(&bytes[index * STAMP_BYTES..][..STAMP_BYTES]);
            std::array::from_fn(|pass| stamp(2 * pass + 1).saturating_sub(stamp(2 * pass)) as f64 * tick_seconds)
        })
    }
}
