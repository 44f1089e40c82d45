//! The camera: a centre and a zoom, which convert between cells and pixels.

use glam::{DMat2, DVec2};

use crate::compile::Rules;
use crate::grid::{Cell, Grid, WORLD_LIMIT};
use crate::world::World;

/// A view straight down on the world. Pixels count right and down from the middle of the view.
///
/// ```
/// use tileloom::{Camera, Cell, Pack, World};
///
/// let world = World::builder(Pack::builtin("hexworld")?.compile()?).build()?;
/// let mut camera = Camera::for_world(&world, Cell::new(0, 0), 32.0);
/// camera.pan([100.0, 0.0]);
/// println!("the hex under the pointer is {}", camera.cell_at([-40.0, 25.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// 64-bit, which still resolves a ten-millionth of a cell at the world's edge.
    centre: DVec2,
    zoom: f64,
    grid: Grid,
    /// Turns cells into the screen's directions, and keeps their area.
    pub(super) screen_from_cells: DMat2,
}

impl Camera {
    /// The furthest view: 64 cells to a pixel.
    pub const MIN_ZOOM: f64 = 1.0 / 64.0;
    /// The nearest view, in pixels to a cell.
    pub const MAX_ZOOM: f64 = 256.0;

    /// Looks at the top left corner of `centre`, with `zoom` pixels to a cell. Both are kept within their limits.
    ///
    /// It pans and picks by the shape of the world's cells. Where those are not square, the zoom is the side of a square
    /// of the same area.
    pub fn for_world(world: &World, centre: Cell, zoom: f64) -> Self {
        Self::new(centre, zoom).shaped_for(world.rules())
    }

    /// Like [`for_world`](Self::for_world), where there is no world yet. It takes cells to be square until it is
    /// [`shaped_for`](Self::shaped_for) some rules.
    pub fn new(centre: Cell, zoom: f64) -> Self {
        let mut camera = Self {
            centre: DVec2::new(centre.x.into(), centre.y.into()),
            zoom: 1.0,
            grid: Grid::square(1),
            screen_from_cells: DMat2::IDENTITY,
        };
        camera.zoom_by(zoom, [0.0; 2]);
        camera
    }

    /// Makes it pan and pick by the shape of a pack's cells.
    #[must_use]
    pub fn shaped_for(self, rules: &Rules) -> Self {
        let steps = DMat2::from_cols_array_2d(&rules.grid().steps());
        Self { grid: rules.grid(), screen_from_cells: steps / steps.determinant().sqrt(), ..self }
    }

    /// The point, in cells, that lies this many pixels right and down from the middle of the view.
    pub fn point_at(&self, pixels: [f64; 2]) -> [f64; 2] {
        (self.centre + self.screen_from_cells.inverse() * DVec2::from(pixels) / self.zoom).into()
    }

    /// The reverse of [`point_at`](Self::point_at).
    pub fn pixels_to(&self, point: [f64; 2]) -> [f64; 2] {
        (self.screen_from_cells * (DVec2::from(point) - self.centre) * self.zoom).into()
    }

    /// Puts a point, in cells, in the middle of the view. It stops at the world's edge.
    pub fn look_at(&mut self, point: [f64; 2]) {
        let (point, limit) = (DVec2::from(point), DVec2::splat(WORLD_LIMIT.into()));
        if !point.is_nan() {
            self.centre = point.clamp(-limit, limit);
        }
    }

    /// The point in the middle of the view, in cells.
    pub fn centre(&self) -> [f64; 2] {
        self.centre.into()
    }

    /// The cell that [`new`](Self::new) would take for this view.
    pub fn centre_cell(&self) -> Cell {
        Grid::square(1).locate(self.centre()).0
    }

    /// Pixels to a cell.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// The cell that lies this many pixels right and down from the middle of the view.
    pub fn cell_at(&self, pixels: [f64; 2]) -> Cell {
        self.grid.locate(self.point_at(pixels)).0
    }

    /// Moves right and down by pixels. It stops at the world's edge.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.look_at(self.point_at(pixels));
    }

    /// Multiplies the zoom, keeping still the point that lies `about` pixels from the middle of the view.
    pub fn zoom_by(&mut self, factor: f64, about: [f64; 2]) {
        if !factor.is_nan() {
            self.pan(about);
            self.zoom = (self.zoom * factor).clamp(Self::MIN_ZOOM, Self::MAX_ZOOM);
            self.pan(about.map(|pixels| -pixels));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_point_under_the_cursor() {
        let mut camera = Camera::new(Cell::new(-1_000_000_000, 7), 10.0);
        let before = camera.cell_at([305.0, -95.0]);
        camera.zoom_by(3.7, [305.0, -95.0]);
        assert_eq!((camera.cell_at([305.0, -95.0]), before), (before, Cell::new(-999_999_970, -3)));
    }

    #[test]
    fn nonsense_leaves_a_usable_camera() {
        let mut camera = Camera::new(Cell::new(i32::MAX, 0), f64::INFINITY);
        camera.pan([f64::NAN, 0.0]);
        camera.zoom_by(f64::NAN, [0.0; 2]);
        assert_eq!((camera.centre(), camera.zoom()), ([WORLD_LIMIT.into(), 0.0], Camera::MAX_ZOOM));
    }
}
