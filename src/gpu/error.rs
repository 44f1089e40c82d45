//! Why a device cannot be had, or has failed.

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
