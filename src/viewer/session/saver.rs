//! Saves the world, and lets the viewer quit only when no edit would be lost unawares.

use super::messages::Messages;
use crate::viewer::save_state::{SavePlace, SaveState};
use crate::{Camera, World};

#[derive(Clone, Copy, PartialEq)]
enum Quit {
    NotAsked,
    /// The edits could not be saved. Asking again at once gives them up.
    Refused,
    Allowed,
}

pub(super) struct Saver {
    state: SaveState,
    quit: Quit,
}

impl Saver {
    pub fn new(place: SavePlace, world: &World) -> Self {
        Self { state: SaveState::new(place, world), quit: Quit::NotAsked }
    }

    pub fn has_unsaved(&self, world: &World) -> bool {
        self.state.has_unsaved(world)
    }

    /// Returns whether that worked. Either way, it says what happened.
    pub fn save(&mut self, world: &World, camera: &Camera, messages: &mut Messages) -> bool {
        let saved = self.state.save(world, camera);
        let is_saved = saved.is_ok();
        messages.say(saved.unwrap_or_else(|error| error.to_string()));
        is_saved
    }

    /// Returns whether every edit is now in a file.
    pub fn save_edits(&mut self, world: &World, camera: &Camera, messages: &mut Messages) -> bool {
        !self.has_unsaved(world) || self.save(world, camera, messages)
    }

    pub fn ask_to_quit(&mut self, world: &World, camera: &Camera, messages: &mut Messages) {
        if self.save_edits(world, camera, messages) || self.quit == Quit::Refused {
            self.quit = Quit::Allowed;
        } else {
            self.quit = Quit::Refused;
            messages.show(format!("{}\nQuit again to lose the edits.", messages.shown().unwrap_or_default()));
        }
    }

    /// The user has gone on to something else, so the next try to quit counts as the first.
    pub fn forget_refusal(&mut self) {
        if self.quit == Quit::Refused {
            self.quit = Quit::NotAsked;
        }
    }

    pub fn may_quit(&self) -> bool {
        self.quit == Quit::Allowed
    }
}
