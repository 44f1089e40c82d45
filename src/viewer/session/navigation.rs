//! Moves the view, by the user's input or along the benchmark flight, and follows the cell under the cursor.

use crate::explore::Pilot;
use crate::viewer::benchmark::Benchmark;
use crate::viewer::controls::Controls;
use crate::viewer::modes::Modes;
use crate::viewer::pointer::Pointer;
use crate::{Camera, Cell, Scene, World, WorldError};

pub(super) struct Navigation {
    pub pilot: Pilot,
    pub controls: Controls,
    pointer: Pointer,
    benchmark: Option<Benchmark>,
}

impl Navigation {
    pub fn new(pilot: Pilot) -> Self {
        Self { pilot, controls: Controls::default(), pointer: Pointer::default(), benchmark: None }
    }

    /// Keeps the view in the world of a reloaded pack.
    pub fn carry_to(&mut self, world: &World, scene: Option<Scene>) {
        self.pilot.carry_to(world, scene);
        self.pointer = Pointer::default();
        if let Some(benchmark) = &mut self.benchmark {
            benchmark.chunks_before = 0;
        }
    }

    pub fn camera(&self) -> &Camera {
        self.pilot.camera()
    }

    pub fn pointer(&self) -> &Pointer {
        &self.pointer
    }

    /// The cell under the cursor or, while that is away, in the middle of the view.
    pub fn pointed_cell(&self) -> Cell {
        self.pointer.place().map_or(self.camera().centre_cell(), |(cell, _)| cell)
    }

    /// Does nothing during a benchmark, which has the view to itself.
    pub fn toggle_walking(&mut self, world: &mut World, modes: &mut Modes) {
        match self.pilot.camera_3d() {
            _ if self.is_benchmarking() => {}
            Some(_) => self.pilot.toggle_walking(),
            None => modes.toggle_walking(world, &mut self.pilot),
        }
    }

    pub fn end_walk(&mut self, world: &mut World, modes: &mut Modes) {
        if modes.is_walking() || self.pilot.is_walking() {
            self.toggle_walking(world, modes);
        }
    }

    /// Returns what to tell the user.
    pub fn jump_to_site(&mut self, world: &mut World, modes: &mut Modes) -> String {
        let found = self.pilot.jump(world);
        modes.carry_walker(world, self.camera());
        found
    }

    /// Applies the input of the last `seconds` to the view and the modes. Returns what to tell the user.
    pub fn steer(
        &mut self,
        world: &mut World,
        modes: &mut Modes,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<Option<String>, WorldError> {
        self.pilot.size = size;
        let mut input = self.controls.take(size);
        if self.is_benchmarking() {
            input = Default::default();
        }
        if let Some([from, to]) = input.drag {
            self.pilot.drag(world, from, to);
        }
        self.pilot.look(input.look.into());
        self.pilot.roll(input.notches);
        let of_pilot = self.pilot.steer(world, input.keys, self.controls.pointer(size), seconds);
        Ok(modes.advance(world, &mut self.pilot, &input, seconds)?.or(of_pilot))
    }

    pub fn follow_cursor(&mut self, world: &mut World) {
        let pixels = self.controls.pointer(self.pilot.size).filter(|_| !self.is_benchmarking());
        let point = pixels.and_then(|pixels| self.pilot.point_at(world, pixels));
        let place = point.map(|point| world.rules().grid().locate(point));
        self.pointer.follow(world, place.filter(|(cell, _)| cell.within_limit().is_ok()));
    }

    pub fn is_benchmarking(&self) -> bool {
        self.benchmark.is_some()
    }

    pub fn start_benchmark(&mut self, world: &mut World, modes: &mut Modes) {
        self.end_walk(world, modes);
        self.benchmark = Some(Benchmark::new(&self.pilot, world.stats().chunks));
    }

    /// Flies the benchmark's next frame, given how long the last took. Returns false if none is left.
    pub fn advance_benchmark(&mut self, world: &mut World, seconds: f64) -> bool {
        self.benchmark.as_mut().is_some_and(|benchmark| benchmark.advance(&mut self.pilot, world, seconds))
    }

    pub fn benchmark_progress(&self) -> Option<String> {
        self.benchmark.as_ref().map(Benchmark::progress)
    }

    /// Returns its result, if any frame was flown.
    pub fn end_benchmark(&mut self, world: &World) -> Option<String> {
        self.benchmark.take()?.result(world.stats().chunks)
    }
}
