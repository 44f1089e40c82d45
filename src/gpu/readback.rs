//! Brings bytes from the device to the host, with or without waiting.

use std::sync::{Arc, OnceLock};

use super::{Gpu, GpuError};

const DOING: &str = "returning results";

pub(crate) struct Readback {
    /// Copy into this, submit, then call [`Readback::start`].
    pub buffer: wgpu::Buffer,
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
    /// The one that fills it. Later ones are not waited for.
    submission: Option<wgpu::SubmissionIndex>,
}

impl Readback {
    pub fn new(gpu: &Gpu, label: &str, bytes: usize) -> Self {
        Self {
            buffer: gpu.buffer(label, bytes, wgpu::BufferUsages::MAP_READ),
            mapped: Arc::default(),
            submission: None,
        }
    }

    pub fn start(&mut self, submission: wgpu::SubmissionIndex) {
        self.submission = Some(submission);
        self.mapped = Arc::default();
        let mapped = self.mapped.clone();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(mapped.set(result)));
    }

    /// Whether [`finish`](Self::finish) would now have an answer.
    pub fn has_arrived(&self, gpu: &Gpu, wait: bool) -> Result<bool, GpuError> {
        if self.mapped.get().is_none() {
            gpu.poll_for(self.submission.clone(), wait)?;
        }
        if wait {
            // Another thread's poll may be just about to run the callback.
            self.mapped.wait();
        }
        Ok(self.mapped.get().is_some())
    }

    /// Once the bytes have arrived, passes them to `read` and frees the buffer for the next copy.
    pub fn finish<T>(&mut self, gpu: &Gpu, wait: bool, read: impl FnOnce(&[u8]) -> T) -> Result<Option<T>, GpuError> {
        self.has_arrived(gpu, wait)?;
        let Some(result) = self.mapped.get() else { return Ok(None) };
        result.clone().map_err(|error| GpuError::failed(DOING, error))?;
        let value = read(&self.buffer.get_mapped_range(..).map_err(|error| GpuError::failed(DOING, error))?);
        self.buffer.unmap();
        Ok(Some(value))
    }

    /// Frees the buffer for the next copy, whether or not its bytes have arrived.
    pub fn discard(&mut self) {
        self.buffer.unmap();
    }

    /// Submits `encoder`, which ends in a copy to the buffer, and waits for the bytes.
    pub fn fetch<T>(
        &mut self,
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        gpu.checked(DOING, || self.start(gpu.queue.submit([encoder.finish()])))?;
        self.finish(gpu, true, read)?.ok_or_else(|| GpuError::failed(DOING, "no answer came"))
    }
}
