//! The viewer's error.

use crate::{GpuError, RenderError, WorldError};

/// Why the viewer did not open, or stopped.
///
/// After [`NoDisplay`](Self::NoDisplay) or [`NoAdapter`](Self::NoAdapter), a program can still
/// [export](crate::export) a picture, which needs neither.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum ViewerError {
    /// There is no display to open a window on. It holds the window system's reason.
    #[error("there is no display: {0}")]
    #[diagnostic(help("`tileloom fly --screenshot` and `tileloom generate` need none"))]
    NoDisplay(String),
    /// No adapter can draw to the window.
    #[error(transparent)]
    #[diagnostic(transparent)]
    NoAdapter(GpuError),
    /// The world cannot be built or solved.
    #[error(transparent)]
    #[diagnostic(transparent)]
    World(#[from] WorldError),
    /// The world cannot be drawn.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Render(#[from] RenderError),
}

impl ViewerError {
    pub(super) fn no_display(cause: impl ToString) -> Self {
        // winit starts its messages with a place in its own source.
        let cause = cause.to_string();
        let plain =
            cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*cause, |(_, plain)| plain);
        Self::NoDisplay(plain.trim_end_matches('.').to_owned())
    }
}
