//! Draws marks over the world and beneath the HUD's panels, at points that are given in cells.

use egui::{Align2, Color32, FontId, Pos2, Shape, Stroke};
use glam::DVec2;

use crate::explore::Pilot;
use crate::{Cell, World};

/// In 3D, a line follows the land in pieces of this many cells.
const PIECE_CELLS: f64 = 4.0;

pub(super) struct Sketch<'a> {
    pub pilot: &'a Pilot,
    pub painter: egui::Painter,
    world: &'a World,
}

/// The corners of a square of cells, clockwise.
pub(super) fn square(first: Cell, side: i32) -> [[f64; 2]; 4] {
    [(0, 0), (side, 0), (side, side), (0, side)].map(|(dx, dy)| [f64::from(first.x + dx), f64::from(first.y + dy)])
}

pub(super) fn middle(cell: Cell) -> [f64; 2] {
    [cell.x, cell.y].map(|cells| f64::from(cells) + 0.5)
}

impl<'a> Sketch<'a> {
    pub fn new(ui: &egui::Ui, pilot: &'a Pilot, world: &'a World) -> Self {
        Self { pilot, painter: ui.ctx().layer_painter(egui::LayerId::background()), world }
    }

    /// That of some pixels from the middle of the view, in the HUD's units.
    pub fn position(&self, pixels: [f64; 2]) -> Pos2 {
        [0, 1]
            .map(|axis| {
                (pixels[axis] + f64::from(self.pilot.size[axis]) / 2.0) as f32 / self.painter.pixels_per_point()
            })
            .into()
    }

    /// In 3D, a point behind the eye has none.
    pub fn place(&self, point: [f64; 2]) -> Option<Pos2> {
        self.pilot.pixels_to(self.world, point).map(|pixels| self.position(pixels))
    }

    pub fn is_3d(&self) -> bool {
        self.pilot.camera_3d().is_some()
    }

    /// The side of a cell in the middle of the view, in the HUD's units.
    pub fn cell_size(&self) -> f32 {
        self.pilot.camera().zoom() as f32 / self.painter.pixels_per_point()
    }

    pub fn outline(&self, corners: &[[f64; 2]], width: f32, color: Color32) {
        let mut places = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [from, to] = [from, to].map(DVec2::from);
            let pieces = if self.is_3d() { (from.distance(to) / PIECE_CELLS).ceil() } else { 1.0 };
            places.extend((0..pieces as u32).map(|piece| self.place(from.lerp(to, f64::from(piece) / pieces).into())));
        }
        places.extend(places.first().copied());
        for run in places.split(Option::is_none) {
            self.painter.add(Shape::line(run.iter().flatten().copied().collect(), Stroke::new(width, color)));
        }
    }

    pub fn fill(&self, corners: &[[f64; 2]], color: Color32) {
        let mut mesh = egui::Mesh::default();
        for &corner in corners {
            let Some(place) = self.place(corner) else { return };
            mesh.colored_vertex(place, color);
        }
        for last in 2..mesh.vertices.len() as u32 {
            mesh.add_triangle(0, last - 1, last);
        }
        self.painter.add(mesh);
    }

    /// White, on a dark plate.
    pub fn label(&self, point: [f64; 2], text: String, size: f32) {
        let Some(place) = self.place(point) else { return };
        let text = self.painter.layout_no_wrap(text, FontId::proportional(size), Color32::WHITE);
        let place = Align2::CENTER_CENTER.anchor_size(place, text.size());
        self.painter.rect_filled(place.expand(3.0), 3.0, Color32::from_black_alpha(150));
        self.painter.galley(place.min, text, Color32::WHITE);
    }

    /// White, with a shadow.
    pub fn text(&self, point: [f64; 2], text: &str, size: f32) {
        let Some(place) = self.place(point) else { return };
        for (shift, color) in [(1.0, Color32::BLACK), (0.0, Color32::WHITE)] {
            self.painter.text(
                place + egui::Vec2::splat(shift),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(size),
                color,
            );
        }
    }
}
