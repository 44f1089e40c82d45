//! The options that the viewer starts with.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::save_state::SavePlace;
use crate::Camera;
use crate::explore::Perspective;
use crate::export::Exporter;

/// How the viewer starts, and where it writes. Make them with [`Options::new`], and then set any field.
///
/// ```
/// use tileloom::viewer::Options;
/// use tileloom::{Camera, Cell};
///
/// let mut options = Options::new(Camera::new(Cell::new(0, 0), 32.0), [1280, 720]);
/// options.scales_zoom = true;
/// options.perspective.is_3d = Some(true);
/// // Another thread can close the viewer by setting this.
/// let quit = options.quit.clone();
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Options {
    /// The first view.
    pub camera: Camera,
    /// Whether that is in 3D, and from where it then looks at the camera's centre.
    pub perspective: Perspective,
    /// The window's width and height in pixels, before they are multiplied by the screen's scale factor.
    pub size: [u32; 2],
    /// Whether the camera's zoom is multiplied by that too, so that every screen starts with the same view. It is
    /// off by default.
    pub scales_zoom: bool,
    /// Writes the screenshots that F12 takes. By default, it refuses one that would hold an image from outside the
    /// pack's folder: see [`Exporter::allow_read`].
    pub exporter: Exporter,
    /// Where Ctrl+S saves, and where unsaved edits go at the end. The default is [`SavePlace::Unnamed`].
    pub save_place: SavePlace,
    /// Setting this flag saves any unsaved edits, and quits. The library installs no signal handlers, so set it from
    /// your own if Ctrl+C is to keep the edits.
    pub quit: Arc<AtomicBool>,
}

impl Options {
    /// Options with this first [`camera`](Self::camera) and window [`size`](Self::size), and no world file yet.
    pub fn new(camera: Camera, size: [u32; 2]) -> Self {
        Self {
            camera,
            perspective: Perspective::default(),
            size,
            scales_zoom: false,
            exporter: Exporter::default(),
            save_place: SavePlace::Unnamed,
            quit: Arc::default(),
        }
    }
}
