//! Draws marks over the world and beneath the HUD's panels, at points that are given in cells.

use egui::{Align2, Color32, FontId, Pos2, Shape, Stroke};

use crate::{Camera, Cell};

pub(super) struct Sketch<'a> {
    pub camera: &'a Camera,
    pub painter: egui::Painter,
    size: [u32; 2],
}

/// The corners of a square of cells, clockwise.
pub(super) fn square(first: Cell, side: i32) -> [[f64; 2]; 4] {
    [(0, 0), (side, 0), (side, side), (0, side)].map(|(dx, dy)| [f64::from(first.x + dx), f64::from(first.y + dy)])
}

pub(super) fn middle(cell: Cell) -> [f64; 2] {
    [cell.x, cell.y].map(|cells| f64::from(cells) + 0.5)
}

impl<'a> Sketch<'a> {
    pub fn new(ui: &egui::Ui, camera: &'a Camera, size: [u32; 2]) -> Self {
        Self { camera, painter: ui.ctx().layer_painter(egui::LayerId::background()), size }
    }

    pub fn place(&self, point: [f64; 2]) -> Pos2 {
        let pixels = self.camera.pixels_to(point);
        [0, 1]
            .map(|axis| (pixels[axis] + f64::from(self.size[axis]) / 2.0) as f32 / self.painter.pixels_per_point())
            .into()
    }

    /// The first and last cell of a rectangle around all that is on screen.
    pub fn visible(&self) -> [Cell; 2] {
        let [width, height] = self.size.map(|pixels| f64::from(pixels) / 2.0);
        let corners = [[-width, -height], [width, -height], [-width, height], [width, height]]
            .map(|pixels| self.camera.cell_at(pixels));
        [i32::min, i32::max]
            .map(|pick| corners.into_iter().fold(corners[0], |a, b| Cell::new(pick(a.x, b.x), pick(a.y, b.y))))
    }

    /// The side of a cell, in the HUD's units.
    pub fn cell_size(&self) -> f32 {
        self.camera.zoom() as f32 / self.painter.pixels_per_point()
    }

    pub fn outline(&self, corners: impl IntoIterator<Item = [f64; 2]>, width: f32, color: Color32) {
        self.painter.add(Shape::closed_line(
            corners.into_iter().map(|corner| self.place(corner)).collect(),
            Stroke::new(width, color),
        ));
    }

    pub fn fill(&self, corners: impl IntoIterator<Item = [f64; 2]>, color: Color32) {
        let mut mesh = egui::Mesh::default();
        for corner in corners {
            mesh.colored_vertex(self.place(corner), color);
        }
        for last in 2..mesh.vertices.len() as u32 {
            mesh.add_triangle(0, last - 1, last);
        }
        self.painter.add(mesh);
    }

    /// White, on a dark plate.
    pub fn label(&self, point: [f64; 2], text: String, size: f32) {
        let text = self.painter.layout_no_wrap(text, FontId::proportional(size), Color32::WHITE);
        let place = Align2::CENTER_CENTER.anchor_size(self.place(point), text.size());
        self.painter.rect_filled(place.expand(3.0), 3.0, Color32::from_black_alpha(150));
        self.painter.galley(place.min, text, Color32::WHITE);
    }

    /// White, with a shadow.
    pub fn text(&self, point: [f64; 2], text: &str, size: f32) {
        for (shift, color) in [(1.0, Color32::BLACK), (0.0, Color32::WHITE)] {
            self.painter.text(
                self.place(point) + egui::Vec2::splat(shift),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(size),
                color,
            );
        }
    }
}
