//! Moves the view by the user's input, in 2D and in 3D, and converts between its pixels and the world's points.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::orbit::{Orbit, eased};
use super::rig::Rig;
use super::tour::Tour;
use super::{Keys, Perspective};
use crate::{Camera, Camera3d, Cell, Grid, Half, RenderError, Renderer, Scene, World, WorldError};

const PIXELS_PER_SECOND: f64 = 800.0;
const DEGREES_PER_SECOND: f64 = 90.0;
const DEGREES_PER_PIXEL: f64 = 0.22;
const DOUBLINGS_PER_SECOND: f64 = 2.0;
const DOUBLINGS_PER_NOTCH: f64 = 0.3;
/// The wheel's zoom eases in over about this long.
const EASE_SECONDS: f64 = 0.07;

/// A view of a world, in 2D or 3D. Pixels count right and down from its middle.
#[derive(Debug)]
pub struct Pilot {
    /// In pixels.
    pub size: [u32; 2],
    /// Its pixels to one of those that the speeds of keys and turns count.
    pub density: f64,
    /// The furthest 2D view, in pixels to a cell.
    pub least_zoom: f64,
    /// In 3D, it follows the orbit.
    camera: Camera,
    grid: Grid,
    rig: Option<Rig>,
    /// What the wheel has yet to zoom by.
    doublings_left: f64,
    tour: Tour,
}

impl Pilot {
    /// It starts in 2D.
    pub fn new(world: &World, camera: Camera, size: [u32; 2]) -> Self {
        Self {
            size,
            density: 1.0,
            least_zoom: Camera::MIN_ZOOM,
            camera: camera.shaped_for(world.rules()),
            grid: world.rules().grid(),
            rig: None,
            doublings_left: 0.0,
            tour: Tour::default(),
        }
    }

    /// The 2D view. In 3D, it is the one of the same place and scale.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The 3D view, if that is the one to draw.
    pub fn camera_3d(&self) -> Option<&Camera3d> {
        self.rig.as_ref().map(|rig| &rig.camera)
    }

    /// Whether it is in 3D, and not on its way back.
    pub fn is_3d(&self) -> bool {
        self.rig.as_ref().is_some_and(|rig| !rig.is_leaving)
    }

    /// Whether it is on foot in 3D.
    pub fn is_walking(&self) -> bool {
        self.rig.as_ref().is_some_and(Rig::is_walking)
    }

    /// The present one. In 3D, it has every field.
    pub fn perspective(&self) -> Perspective {
        let orbit = self.rig.as_ref().filter(|rig| !rig.is_leaving).map(|rig| rig.orbit);
        Perspective {
            is_3d: Some(orbit.is_some()),
            heading: orbit.map(|orbit| orbit.heading),
            tilt: orbit.map(|orbit| orbit.tilt),
            distance: orbit.map(|orbit| orbit.distance),
        }
    }

    /// The zoom, in pixels to a cell, of what lies one cell from the eye.
    fn zoom_at_one_cell(&self) -> f64 {
        let [across, down] = [[1.0, 0.0], [0.0, 1.0]].map(|step| DVec2::from(self.grid.to_ground(step)));
        let fov = Camera3d::new([0.0; 3], 0.0, 0.0).fov;
        across.perp_dot(down).abs().sqrt() * f64::from(self.size[1].max(1)) / 2.0 / (fov / 2.0).tan()
    }

    /// The heading of what is up in 2D. That is north, but on an isometric grid.
    fn flat_heading(&self) -> f64 {
        let mut at_origin = self.camera;
        at_origin.look_at([0.0; 2]);
        let [x, z] = self.grid.to_ground(at_origin.point_at([0.0, -1.0]));
        x.atan2(-z).to_degrees().round()
    }

    fn ground(&self) -> DVec2 {
        self.grid.to_ground(self.camera.centre()).into()
    }

    /// Works out the 3D camera, and has the 2D one follow it.
    fn aim(&mut self, world: &World) {
        let zoom_at_one_cell = self.zoom_at_one_cell();
        let Some(rig) = &mut self.rig else { return };
        rig.aim(world);
        self.camera.zoom_by(zoom_at_one_cell / rig.orbit.distance / self.camera.zoom(), [0.0; 2]);
        self.camera.look_at(self.grid.to_point(rig.orbit.ground.into()));
    }

    /// Goes into 3D at once, with a perspective's angles and distance. `scene` is the world's.
    pub fn show_3d(&mut self, world: &mut World, scene: Scene, perspective: Perspective) {
        self.show_2d(world);
        let given = |value: Option<f64>| value.filter(|value| value.is_finite());
        let mut orbit = Orbit::default();
        orbit.ground = self.ground();
        orbit.heading = given(perspective.heading).unwrap_or(self.flat_heading());
        orbit.tilt = given(perspective.tilt).unwrap_or(Perspective::DEFAULT_TILT);
        orbit.distance = given(perspective.distance).unwrap_or(self.zoom_at_one_cell() / self.camera.zoom());
        self.rig.insert(Rig::new(world, scene, orbit)).keep_readable(world);
        self.aim(world);
    }

    /// Goes into 2D at once.
    pub fn show_2d(&mut self, world: &mut World) {
        if let Some(mut rig) = self.rig.take() {
            rig.release(world);
        }
    }

    /// Goes into 3D, and tilts up from straight down as it is steered. `scene` is the world's.
    pub fn stand_up(&mut self, world: &mut World, scene: Scene) {
        if self.rig.is_none() {
            self.show_3d(world, scene, Perspective { tilt: Some(0.0), ..Perspective::default() });
        }
        let heading = self.flat_heading();
        if let Some(rig) = &mut self.rig {
            rig.is_leaving = false;
            rig.swing_to(heading, Perspective::DEFAULT_TILT);
        }
    }

    /// Ends any walk, tilts back to straight down as it is steered, and then goes into 2D.
    pub fn lie_down(&mut self) {
        let heading = self.flat_heading();
        if let Some(rig) = &mut self.rig {
            if rig.is_walking() {
                rig.toggle_walking();
            }
            rig.is_leaving = true;
            rig.swing_to(heading, 0.0);
        }
    }

    /// Draws the view, and follows a change of the world's theme.
    pub fn render(
        &mut self,
        renderer: &mut Renderer,
        world: &World,
        target: &wgpu::TextureView,
        seconds: f64,
    ) -> Result<(), RenderError> {
        let Some(rig) = &mut self.rig else { return renderer.render(world, &self.camera, target, seconds) };
        if !rig.scene.is_for(world) {
            rig.set_scene(renderer.scene(world)?.clone());
        }
        renderer.render_3d(world, &rig.camera, target, seconds)
    }

    /// Keeps the view in a world that takes the last one's place. Without that world's scene, it goes into 2D.
    pub fn carry_to(&mut self, world: &World, scene: Option<Scene>) {
        self.camera = self.camera.shaped_for(world.rules());
        self.grid = world.rules().grid();
        let ground = self.ground();
        match (&mut self.rig, scene) {
            (Some(rig), Some(scene)) => rig.carry_to(world, scene, ground),
            _ => self.rig = None,
        }
    }

    /// Waits for the chunks around a 3D view, and takes up their height at once.
    pub fn settle(&mut self, world: &mut World) -> Result<(), WorldError> {
        if let Some(rig) = &mut self.rig {
            world.wait_until_settled()?;
            rig.settle(world);
        }
        Ok(())
    }

    /// Starts or ends a walk in 3D.
    pub fn toggle_walking(&mut self) {
        if let Some(rig) = &mut self.rig {
            rig.toggle_walking();
        }
    }

    /// Puts a point in the middle of the view.
    pub fn look_at(&mut self, world: &World, point: [f64; 2]) {
        self.camera.look_at(point);
        let ground = self.ground();
        if let Some(rig) = &mut self.rig {
            rig.jump(world, ground);
        }
    }

    /// Jumps to the next village or other site. Returns what to tell the user.
    pub fn jump(&mut self, world: &World) -> String {
        let Some(site) = self.tour.next(world, self.camera.centre_cell()) else {
            return "there is no village or other site near here".to_owned();
        };
        self.look_at(world, self.grid.middle(site.cell, Half::Whole));
        format!("{} at {}", site.kind.replace('_', " "), site.cell)
    }

    /// Takes the land under some pixels to others. On foot, it looks around instead.
    pub fn drag(&mut self, world: &World, from: [f64; 2], to: [f64; 2]) {
        let [from, to] = [from, to].map(DVec2::from);
        match &mut self.rig {
            _ if from == to || !(from - to).is_finite() => return,
            None => self.camera.pan((from - to).into()),
            Some(rig) if rig.is_walking() => self.look((to - from).into()),
            Some(rig) => {
                let rays = [from, to].map(|pixels| rig.ray(pixels, self.size));
                rig.orbit.drag(rig.camera.eye.into(), rays, rig.pick(world, rays[0]));
            }
        }
        self.aim(world);
    }

    /// Turns a 3D view as the mouse does that moves right and down by pixels.
    pub fn look(&mut self, [right, down]: [f64; 2]) {
        self.turn([right, -down].map(|pixels| pixels / self.density * DEGREES_PER_PIXEL));
    }

    /// Turns a 3D view right and up, in degrees.
    pub fn turn(&mut self, degrees: [f64; 2]) {
        if let Some(rig) = self.rig.as_mut().filter(|_| DVec2::from(degrees).is_finite()) {
            rig.turn(degrees.into());
        }
    }

    /// Multiplies the zoom, and keeps still what lies under some pixels.
    pub fn zoom_by(&mut self, world: &World, factor: f64, about: [f64; 2]) {
        match &mut self.rig {
            _ if factor.is_nan() => return,
            None => self.camera.zoom_by(factor.max(self.least_zoom / self.camera.zoom()), about),
            Some(rig) if rig.is_walking() => {}
            Some(rig) => {
                let ray = rig.ray(about.into(), self.size);
                rig.orbit.zoom(factor.max(0.0), rig.camera.eye.into(), ray, rig.pick(world, ray));
            }
        }
        self.aim(world);
    }

    /// Zooms in by notches of the wheel, as it is steered.
    pub fn roll(&mut self, notches: f64) {
        self.doublings_left += DOUBLINGS_PER_NOTCH * notches;
    }

    /// Moves on by `seconds`, with the pointer at some pixels unless it is away. Returns what to tell the user.
    pub fn steer(&mut self, world: &mut World, keys: Keys, pointer: Option<[f64; 2]>, seconds: f64) -> Option<String> {
        let share = if self.doublings_left.abs() < 1e-3 { 1.0 } else { eased(seconds, EASE_SECONDS) };
        let doublings = self.doublings_left * share + keys.zoom * DOUBLINGS_PER_SECOND * keys.haste() * seconds;
        self.doublings_left *= 1.0 - share;
        if doublings != 0.0 {
            self.zoom_by(world, doublings.exp2(), pointer.unwrap_or_default());
        }
        let Some(rig) = &mut self.rig else {
            self.camera.pan((keys.direction_2d() * PIXELS_PER_SECOND * self.density * keys.haste() * seconds).into());
            return None;
        };
        rig.turn(DVec2::new(keys.arrows[0], -keys.arrows[1]) * DEGREES_PER_SECOND * seconds);
        let stands = rig.advance(world, DVec2::from(keys.wasd).normalize_or_zero(), keys.haste(), seconds);
        let has_left = rig.has_left();
        self.aim(world);
        if has_left {
            self.show_2d(world);
        }
        (!stands).then(|| "there is nowhere to stand near here".to_owned())
    }

    /// The point under some pixels. There is none in the sky.
    pub fn point_at(&self, world: &World, pixels: [f64; 2]) -> Option<[f64; 2]> {
        let Some(rig) = &self.rig else { return Some(self.camera.point_at(pixels)) };
        let hit = rig.pick(world, rig.ray(pixels.into(), self.size))?;
        Some(self.grid.to_point(hit.xz().into()))
    }

    fn position_of(&self, rig: &Rig, world: &World, point: [f64; 2]) -> DVec3 {
        let [x, z] = self.grid.to_ground(point);
        DVec3::new(x, rig.scene.height(world, [x, z]), z)
    }

    /// The reverse of [`point_at`](Self::point_at). In 3D, there are none behind the eye, or far off the screen.
    pub fn pixels_to(&self, world: &World, point: [f64; 2]) -> Option<[f64; 2]> {
        let Some(rig) = &self.rig else { return Some(self.camera.pixels_to(point)) };
        let pixels = rig.camera.pixels_to(self.position_of(rig, world, point).into(), self.size)?;
        (DVec2::from(pixels).length() < 4.0 * f64::from(self.size[0] + self.size[1])).then_some(pixels)
    }

    /// Pixels to a cell, at a point.
    pub fn zoom_at(&self, world: &World, point: [f64; 2]) -> f64 {
        let Some(rig) = &self.rig else { return self.camera.zoom() };
        self.zoom_at_one_cell() / self.position_of(rig, world, point).distance(rig.camera.eye.into())
    }

    /// The first and last cell of a rectangle around all that is on screen. In 3D, it leaves out the far distance.
    pub fn visible(&self) -> [Cell; 2] {
        if let Some(rig) = &self.rig {
            let reach = Cell::new(1, 1) * (1.25 * rig.orbit.distance + 16.0) as i32;
            return [self.camera.centre_cell() - reach, self.camera.centre_cell() + reach];
        }
        let [width, height] = self.size.map(|pixels| f64::from(pixels) / 2.0);
        let corners = [[-width, -height], [width, -height], [-width, height], [width, height]]
            .map(|pixels| self.camera.cell_at(pixels));
        [i32::min, i32::max]
            .map(|pick| corners.into_iter().fold(corners[0], |a, b| Cell::new(pick(a.x, b.x), pick(a.y, b.y))))
    }
}
