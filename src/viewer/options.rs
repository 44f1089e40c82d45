//! The options that the viewer starts with.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::save_state::SavePlace;
use crate::Camera;
use crate::export::Exporter;

/// How the viewer starts.
#[derive(Debug)]
#[non_exhaustive]
pub struct Options {
    /// The first view.
    pub camera: Camera,
    /// The window's width and height in pixels, before they are multiplied by the screen's scale factor.
    pub size: [u32; 2],
    /// Whether the camera's zoom is multiplied by that too, so that every screen starts with the same view.
    pub scales_zoom: bool,
    /// Writes the screenshots.
    pub exporter: Exporter,
    /// Where Ctrl+S saves, and where unsaved edits go at the end.
    pub save_place: SavePlace,
    /// Setting this, say from a signal handler, quits as Esc does.
    pub quit: Arc<AtomicBool>,
}

impl Options {
    /// With no world file yet.
    pub fn new(camera: Camera, size: [u32; 2]) -> Self {
        Self {
            camera,
            size,
            scales_zoom: false,
            exporter: Exporter::default(),
            save_place: SavePlace::Unnamed,
            quit: Arc::default(),
        }
    }
}
