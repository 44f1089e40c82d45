//! What can be switched on during a flight: editing, walking and the debug overlay.

use std::sync::Arc;

use egui::Ui;
use glam::DVec2;

use super::controls::Touch;
use super::debug::Debug;
use super::editor::Editor;
use super::figure::STRIDE_FRAMES;
use super::sketch::Sketch;
use super::walker::Walker;
use crate::art::Art;
use crate::{Camera, Cell, FrameStats, Half, Misfit, World, WorldError};

/// A walk starts no further out than this many pixels to a cell.
const WALK_ZOOM: f64 = 40.0;

pub(super) struct Modes {
    /// It keeps its choices while it is off.
    pub editor: Editor,
    pub is_editing: bool,
    walker: Option<Walker>,
    pub debug: Option<Debug>,
    /// As of the latest frame.
    misfits: Vec<Misfit>,
}

impl Modes {
    pub fn new(world: &World) -> Self {
        Self { editor: Editor::new(world.rules()), is_editing: false, walker: None, debug: None, misfits: Vec::new() }
    }

    /// The same modes in a world of a reloaded pack.
    pub fn carried_to(&self, world: &mut World) -> Self {
        Self {
            is_editing: self.is_editing,
            walker: self.walker.as_ref().map(|walker| Walker::new(world, walker.feet)),
            debug: self.debug.as_ref().map(|_| Debug::new(world)),
            ..Self::new(world)
        }
    }

    pub fn is_walking(&self) -> bool {
        self.walker.is_some()
    }

    pub fn toggle_walking(&mut self, world: &mut World, camera: &mut Camera) {
        match self.walker.take() {
            Some(walker) => walker.leave(world),
            None => {
                camera.zoom_by((WALK_ZOOM / camera.zoom()).max(1.0), [0.0; 2]);
                self.walker = Some(Walker::new(world, camera.centre()));
            }
        }
    }

    /// Sets the walker down where the camera now is, if there is one.
    pub fn carry_walker(&mut self, world: &mut World, camera: &Camera) {
        if let Some(walker) = self.walker.take() {
            walker.leave(world);
            self.walker = Some(Walker::new(world, camera.centre()));
        }
    }

    pub fn toggle_debug(&mut self, world: &World) {
        self.debug = self.debug.is_none().then(|| Debug::new(world));
    }

    /// Moves on by a frame. Returns what to tell the user.
    pub fn advance(
        &mut self,
        world: &mut World,
        camera: &mut Camera,
        heading: DVec2,
        touches: Vec<Touch>,
        seconds: f64,
    ) -> Result<Option<String>, WorldError> {
        let mut message = None;
        if let Some(walker) = &mut self.walker {
            let has_landed = walker.land(world);
            walker.walk(world, camera, heading, seconds);
            camera.look_at(walker.feet);
            if !has_landed {
                self.toggle_walking(world, camera);
                message = Some("there is nowhere to stand near here".to_owned());
            }
        }
        for touch in touches {
            message = self.editor.touch(world, camera, touch)?.or(message);
        }
        if let Some(debug) = &mut self.debug {
            debug.advance(world, seconds);
        }
        let misfits = world.misfits();
        if let Some(misfit) = misfits.last().filter(|_| misfits.len() > self.misfits.len()) {
            let others = if misfits.len() > 1 { format!(", as are {} more", misfits.len() - 1) } else { String::new() };
            message = message.or(Some(format!("{misfit}; it is kept{others}")));
        }
        self.misfits = misfits;
        Ok(message)
    }

    /// The walker's feet and the frame of its art.
    pub fn figure(&self) -> Option<([f64; 2], u32)> {
        let walker = self.walker.as_ref()?;
        Some((
            walker.feet,
            walker.facing as u32 * STRIDE_FRAMES
                + (walker.stride * f64::from(STRIDE_FRAMES)).ceil() as u32 % STRIDE_FRAMES,
        ))
    }

    pub fn has_panel(&self) -> bool {
        self.is_editing || self.debug.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World, art: &Arc<Art>, frame: FrameStats) {
        if self.is_editing {
            self.editor.show(ui, world, art);
            ui.label(format!(
                "{} pins, {} dabs, {} routes, {} that do not fit",
                world.pins().count(),
                world.dabs().len(),
                world.routes().len(),
                self.misfits.len()
            ));
            ui.separator();
        }
        if let Some(debug) = &mut self.debug {
            debug.show(ui, world, frame);
            ui.separator();
        }
    }

    pub fn sketch(&mut self, sketch: &Sketch, world: &World, pointed: Option<(Cell, Half)>) {
        if let Some(debug) = &mut self.debug {
            debug.sketch(sketch, world);
        }
        if self.is_editing {
            self.editor.sketch(sketch, world, &self.misfits, pointed);
        }
    }
}
