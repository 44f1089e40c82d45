//! Assembles a shader from WGSL files and constants that are defined in Rust.

use std::fmt::{Display, Write};

use super::Gpu;

/// The text of a file under `shaders/`.
macro_rules! wgsl {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path, ".wgsl"))
    };
}
pub(crate) use wgsl;

#[derive(Clone, Debug, Default)]
pub(crate) struct Shader {
    pub source: String,
}

impl Shader {
    /// Appends a file, or generated code.
    pub fn add(mut self, source: impl Display) -> Self {
        // Writing to a string cannot fail.
        let _ = writeln!(self.source, "{source}");
        self
    }

    /// Declares `u32` constants.
    pub fn numbers<const N: usize>(self, constants: [(&str, usize); N]) -> Self {
        constants.into_iter().fold(self, |shader, (name, value)| shader.add(format_args!("const {name} = {value}u;")))
    }

    pub fn compile(&self, gpu: &Gpu, label: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source.as_str().into());
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }
}

impl Gpu {
    pub(crate) fn kernel(
        &self,
        module: &wgpu::ShaderModule,
        entry: &str,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(layout),
            module,
            entry_point: Some(entry),
            // Kernels set up their own workgroup memory: some drivers take seconds to compile the zeroing.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}
