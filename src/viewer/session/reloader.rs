//! Builds the world again when its pack's files change.

use super::display::Display;
use super::messages::Messages;
use crate::viewer::watch::{News, Watch};
use crate::{Gpu, RenderError, Scene, World, WorldError};

pub(super) struct Reloader {
    watch: Watch,
    fault: Option<String>,
}

impl Reloader {
    pub fn new(world: &World) -> Self {
        let reloader = Self { watch: Watch::new(), fault: None };
        reloader.watch_files_of(world);
        reloader
    }

    /// Call it again when more art has been loaded, since a pack lists only the files that it has looked for.
    pub fn watch_files_of(&self, world: &World) {
        // Looking for its meshes lists them, whether the 3D view has loaded them yet or not.
        crate::art::image_files(world.rules(), &world.themes.chosen);
        self.watch.add_files(world.rules().files());
    }

    /// Whether files have changed since this last returned true. It never waits.
    pub fn is_due(&self, messages: &mut Messages) -> bool {
        let mut has_changed = false;
        for news in self.watch.news() {
            match news {
                News::Changed => has_changed = true,
                News::Refused(why) => messages.say(format!("changes to the pack's files may go unnoticed: {why}")),
            }
        }
        has_changed
    }

    /// Why the last reload failed, until one succeeds.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// Returns the world that is to replace `present`, with the same choices and edits, and makes the display ready
    /// for it. In 3D, its scene comes with it. `None` if the pack has errors.
    pub fn reload(
        &mut self,
        present: &World,
        is_3d: bool,
        build: impl FnOnce(&Gpu) -> Result<World, WorldError>,
        display: &mut Display,
        messages: &mut Messages,
    ) -> Option<(World, Option<Scene>)> {
        display.set_title("tileloom | reloading…");
        match self.try_reload(present, is_3d, build, display) {
            Ok((world, scene)) => {
                self.fault = None;
                self.watch.forget_listings();
                messages.say(format!("reloaded {}", world.rules().id()));
                Some((world, scene))
            }
            Err(error) => {
                self.fault = Some(error.to_string());
                // A pack that cannot be opened does not list the files that it misses. They are likely to appear here.
                let files = present.rules().files();
                self.watch
                    .add_listings(files.iter().filter_map(|file| Some(file.canonicalize().ok()?.parent()?.to_owned())));
                messages.notify_of(&error);
                None
            }
        }
    }

    fn try_reload(
        &self,
        present: &World,
        is_3d: bool,
        build: impl FnOnce(&Gpu) -> Result<World, WorldError>,
        display: &mut Display,
    ) -> Result<(World, Option<Scene>), RenderError> {
        let mut world = build(display.gpu())?;
        world.adopt_choices(present);
        let switched = display.switch_to(&world, is_3d);
        // Art that could not be loaded is watched too, so that mending it is noticed.
        self.watch_files_of(&world);
        switched.map(|scene| (world, scene))
    }
}
