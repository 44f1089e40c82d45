//! Keeps a flight going when its pack changes or its device is lost.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::{Meter, Overlay, Pointer, Session, ViewerError};
use crate::{Gpu, GpuError, RenderError, World, WorldError};

/// In a row, with no frame between.
const MOST_LOSSES: u32 = 5;

impl Session {
    /// Swaps in the world that `build` makes, if the pack's files have changed.
    pub fn reload_if_changed(&mut self, build: impl FnOnce(&Gpu) -> Result<World, WorldError>) {
        if !self.watch.has_changed() {
            return;
        }
        self.screen.window.set_title("tileloom | reloading…");
        let reloaded = build(&self.screen.gpu).map_err(RenderError::from).and_then(|mut world| {
            world.adopt_choices(&self.world);
            let renderer = crate::viewer::figure::renderer(&self.screen.gpu, &world, self.screen.format());
            self.watch.add(world.rules().files());
            Ok((renderer?, world))
        });
        self.fault = reloaded.as_ref().err().map(ToString::to_string);
        match reloaded {
            Ok((renderer, mut world)) => {
                self.modes = self.modes.carried_to(&mut world);
                (self.renderer, self.world, self.pointer, self.meter) =
                    (renderer, world, Pointer::default(), Meter::new());
                (self.camera, self.drawn_theme) = (self.camera.shaped_for(self.world.rules()), None);
                self.benchmark.iter_mut().for_each(|benchmark| benchmark.chunks_before = 0);
                self.say(format!("reloaded {}", self.world.rules().id()));
            }
            Err(error) => {
                // A file that is missing may be about to appear in any of these folders.
                self.watch.add(
                    self.world
                        .rules()
                        .files()
                        .iter()
                        .filter_map(|file| Some(file.canonicalize().ok()?.parent()?.to_owned())),
                );
                self.notify_of(&error);
            }
        }
        self.retitle();
    }

    /// Runs `work`, and recovers if it failed because the device is lost.
    pub(super) fn surviving_loss(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), ViewerError>,
    ) -> Result<(), ViewerError> {
        // wgpu and egui panic in some calls on a device that was lost a moment before. All that they touch is replaced.
        match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(())) => Ok(()),
            _ if self.screen.is_lost(true) => self.recover(),
            Ok(error) => error,
            Err(panic) => {
                self.save_edits();
                resume_unwind(panic)
            }
        }
    }

    /// The same world, with all its edits, on a new device.
    pub(super) fn recover(&mut self) -> Result<(), ViewerError> {
        self.losses += 1;
        if self.losses > MOST_LOSSES {
            return Err(RenderError::from(GpuError::failed("recovering", "each new device was lost at once")).into());
        }
        self.screen = self.screen.reopened().map_err(RenderError::from)?;
        self.overlay = Overlay::new(&self.screen, self.overlay.scale_factor).map_err(RenderError::from)?;
        // Should this device be lost too, the next frame finds that out.
        let _ = self.overlay.announce(&mut self.screen, "The GPU was lost. Starting again…");
        if self.world.gpu().is_some() {
            self.world.set_gpu(Some(self.screen.gpu.clone()))?;
        }
        self.renderer = crate::viewer::figure::renderer(&self.screen.gpu, &self.world, self.screen.format())?;
        let solver = self.world.gpu_failure().map(|why| format!("; the CPU solves, because {why}")).unwrap_or_default();
        self.say(format!("the GPU was lost, and is back{solver}"));
        self.screen.window.request_redraw();
        Ok(())
    }
}
