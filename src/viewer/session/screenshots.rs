//! Writes a frame to a new PNG in the current folder, when one has been asked for.

use super::display::Display;
use super::messages::{Messages, Notice};
use crate::export::{self, Exporter};
use crate::{RenderError, World};

pub(super) struct Screenshots {
    exporter: Exporter,
    is_requested: bool,
}

impl Screenshots {
    pub fn new(exporter: Exporter) -> Self {
        Self { exporter, is_requested: false }
    }

    /// Asks for a picture of the next frame.
    pub fn request(&mut self) {
        self.is_requested = true;
    }

    /// A file that cannot be written is worth a message, not the end of the flight.
    pub fn take_if_requested(
        &mut self,
        display: &mut Display,
        frame: &wgpu::Texture,
        world: &World,
        messages: &mut Messages,
    ) -> Result<(), RenderError> {
        if !std::mem::take(&mut self.is_requested) {
            return Ok(());
        }
        let path = export::unused_picture_path(&std::env::current_dir().unwrap_or_default());
        let pixels = display.capture(frame)?;
        match self.exporter.write_screenshot(world, &path, [frame.width(), frame.height()], &pixels) {
            Ok(report) => {
                for image in &report.copied {
                    messages.notify(Notice::Message(format!("copied from {}", image.display())));
                }
                messages.say(format!("wrote {}", path.display()));
            }
            Err(error) => {
                let help = miette::Diagnostic::help(&error).map(|help| format!("; {help}")).unwrap_or_default();
                messages.say(format!("no screenshot was saved, because {error}{help}"));
            }
        }
        Ok(())
    }
}
