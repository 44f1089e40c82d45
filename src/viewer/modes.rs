//! What can be switched on during a flight: editing, walking in 2D and the debug overlay.

use std::sync::Arc;

use egui::Ui;

use super::controls::Input;
use super::debug::Debug;
use super::figure::STRIDE_FRAMES;
use super::sketch::Sketch;
use super::toolbox::{Toolbox, draw_marks};
use super::walker::Walker;
use crate::art::Art;
use crate::explore::{Editor, Marks, Pilot, Tool};
use crate::{Camera, Cell, FrameStats, Half, Misfit, World, WorldError};

/// A walk starts no further out than this many pixels to a cell.
const WALK_ZOOM: f64 = 40.0;
pub(super) const EDIT_HINT: &str = "press P, and a click forces a piece: the land around it follows";

pub(super) struct Modes {
    /// It keeps its choices while it is off.
    pub toolbox: Toolbox,
    editor: Editor,
    pub is_editing: bool,
    walker: Option<Walker>,
    pub debug: Option<Debug>,
    /// As of the latest frame.
    misfits: Vec<Misfit>,
}

impl Modes {
    pub fn new(world: &World) -> Self {
        Self {
            toolbox: Toolbox::new(world.rules()),
            editor: Editor::default(),
            is_editing: false,
            walker: None,
            debug: None,
            misfits: Vec::new(),
        }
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

    pub fn toggle_walking(&mut self, world: &mut World, pilot: &mut Pilot) {
        match self.walker.take() {
            Some(walker) => walker.leave(world),
            None => {
                pilot.zoom_by(world, (WALK_ZOOM / pilot.camera().zoom()).max(1.0), [0.0; 2]);
                self.walker = Some(Walker::new(world, pilot.camera().centre()));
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
        pilot: &mut Pilot,
        input: &Input,
        seconds: f64,
    ) -> Result<Option<String>, WorldError> {
        let mut message = (input.has_clicked && pilot.is_3d()).then(|| EDIT_HINT.to_owned());
        if let Some(walker) = &mut self.walker {
            let has_landed = walker.land(world);
            walker.walk(world, pilot.camera(), input.keys.pace(), seconds);
            pilot.look_at(world, walker.feet);
            if !has_landed {
                self.toggle_walking(world, pilot);
                message = Some("there is nowhere to stand near here".to_owned());
            }
        }
        for touch in &input.touches {
            if touch.is_first {
                self.editor.lift(world);
            }
            let tool = if touch.erases { Tool::Erase } else { self.toolbox.tool(world.rules()) };
            message = self.editor.touch(world, pilot, &tool, touch.pixels.into())?.or(message);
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
            self.toolbox.show(ui, world, art);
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
            let tool = self.toolbox.tool(world.rules());
            draw_marks(sketch, &Marks::new(world, sketch.pilot, &self.editor, &tool, pointed));
        }
    }
}
