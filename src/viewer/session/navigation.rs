//! Moves the camera, by the user's input or along the benchmark flight, and follows the cell under the cursor.

use winit::event::WindowEvent;

use crate::viewer::benchmark::Benchmark;
use crate::viewer::controls::{Command, Controls};
use crate::viewer::modes::Modes;
use crate::viewer::pointer::Pointer;
use crate::viewer::tour::Tour;
use crate::{Camera, Cell, World, WorldError};

pub(super) struct Navigation {
    camera: Camera,
    controls: Controls,
    pointer: Pointer,
    benchmark: Option<Benchmark>,
    tour: Tour,
}

impl Navigation {
    pub fn new(camera: Camera, world: &World) -> Self {
        Self {
            camera: camera.shaped_for(world.rules()),
            controls: Controls::default(),
            pointer: Pointer::default(),
            benchmark: None,
            tour: Tour::default(),
        }
    }

    /// Keeps the view in the world of a reloaded pack.
    pub fn carry_to(&mut self, world: &World) {
        self.camera = self.camera.shaped_for(world.rules());
        self.pointer = Pointer::default();
        if let Some(benchmark) = &mut self.benchmark {
            benchmark.chunks_before = 0;
        }
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    pub fn pointer(&self) -> &Pointer {
        &self.pointer
    }

    /// The cell under the cursor or, while that is away, in the middle of the view.
    pub fn pointed_cell(&self) -> Cell {
        self.pointer.place().map_or(self.camera.centre_cell(), |(cell, _)| cell)
    }

    /// `for_hud` says that the HUD has taken the event.
    pub fn handle(&mut self, event: &WindowEvent, for_hud: bool) -> Option<Command> {
        self.controls.handle(event, for_hud)
    }

    pub fn toggle_editing(&mut self, modes: &mut Modes) {
        modes.is_editing = !modes.is_editing;
        self.controls.is_editing = modes.is_editing;
    }

    /// Does nothing during a benchmark, which has the camera to itself.
    pub fn toggle_walking(&mut self, world: &mut World, modes: &mut Modes) {
        if !self.is_benchmarking() {
            modes.toggle_walking(world, &mut self.camera);
        }
    }

    /// Returns what to tell the user.
    pub fn jump_to_site(&mut self, world: &mut World, modes: &mut Modes) -> String {
        let Some((cell, kind)) = self.tour.next(world, self.camera.centre_cell()) else {
            return "there is no village or other site near here".to_owned();
        };
        self.camera.look_at(world.rules().grid().middle(cell, crate::Half::Whole));
        modes.carry_walker(world, &self.camera);
        format!("{kind} at {cell}")
    }

    /// Applies the input of the last `seconds` to the camera and the modes. Returns what to tell the user.
    pub fn steer(
        &mut self,
        world: &mut World,
        modes: &mut Modes,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<Option<String>, WorldError> {
        let touches = self.controls.take_touches(size);
        let heading = self.controls.steer(&mut self.camera, size, seconds);
        modes.advance(world, &mut self.camera, heading, touches, seconds)
    }

    pub fn follow_cursor(&mut self, world: &mut World, size: [u32; 2]) {
        let pixels = self.controls.pointer(size).filter(|_| !self.is_benchmarking());
        let place = pixels.map(|pixels| world.rules().grid().locate(self.camera.point_at(pixels)));
        self.pointer.follow(world, place.filter(|(cell, _)| cell.within_limit().is_ok()));
    }

    pub fn is_benchmarking(&self) -> bool {
        self.benchmark.is_some()
    }

    pub fn start_benchmark(&mut self, world: &mut World, modes: &mut Modes) {
        if modes.is_walking() {
            modes.toggle_walking(world, &mut self.camera);
        }
        self.benchmark = Some(Benchmark::new(self.camera, world.stats().chunks));
    }

    /// Flies the benchmark's next frame, given how long the last took. Returns false if none is left.
    pub fn advance_benchmark(&mut self, seconds: f64) -> bool {
        let next = self.benchmark.as_mut().and_then(|benchmark| benchmark.next(seconds));
        self.camera = next.unwrap_or(self.camera);
        next.is_some()
    }

    pub fn benchmark_progress(&self) -> Option<String> {
        self.benchmark.as_ref().map(Benchmark::progress)
    }

    /// Returns its result, if any frame was flown.
    pub fn end_benchmark(&mut self, world: &World) -> Option<String> {
        self.benchmark.take()?.result(world.stats().chunks)
    }
}
