//! Draws a heat map of a field over the view.

use std::time::Instant;

use egui::Color32;
use rustc_hash::FxHashMap;

use crate::viewer::sketch::Sketch;
use crate::{Cell, World};

/// Samples are at least this far apart, in the HUD's units.
const LEAST_SPACING: f32 = 9.0;
const LEAST_SPACING_IN_3D: f32 = 24.0;
const MOST_KEPT: usize = 1 << 17;
/// At -1, -0.5, 0, 0.5 and 1.
pub(super) const COLORS: [Color32; 5] = [
    Color32::from_rgb(20, 40, 130),
    Color32::from_rgb(50, 140, 220),
    Color32::from_rgb(245, 245, 235),
    Color32::from_rgb(240, 140, 50),
    Color32::from_rgb(150, 15, 35),
];

/// The samples so far, of one field of one world.
#[derive(Default)]
pub(super) struct Heat {
    samples: FxHashMap<Cell, Color32>,
}

fn color(value: f64) -> Color32 {
    let place = ((value as f32 + 1.0) * 2.0).clamp(0.0, 3.999);
    COLORS[place as usize].lerp_to_gamma(COLORS[place as usize + 1], place.fract()).gamma_multiply(0.85)
}

impl Heat {
    /// What cannot be sampled by `deadline` is left for later frames.
    pub fn sketch(&mut self, sketch: &Sketch, world: &World, field: &str, deadline: Instant) {
        if self.samples.len() > MOST_KEPT {
            self.samples.clear();
        }
        let spacing = if sketch.is_3d() { LEAST_SPACING_IN_3D } else { LEAST_SPACING };
        let step = ((spacing / sketch.cell_size()).ceil() as u32).next_power_of_two() as i32;
        let [first, last] = sketch.pilot.visible();
        let along = |first: i32, last: i32| ((first & -step)..=last + step).step_by(step as usize);
        let across = along(first.x, last.x).count() as u32;
        for cell in along(first.y, last.y).flat_map(|y| along(first.x, last.x).map(move |x| Cell::new(x, y))) {
            if !self.samples.contains_key(&cell)
                && Instant::now() < deadline
                && let Some(value) = world.field(field, cell)
            {
                self.samples.insert(cell, color(value));
            }
        }
        let mut mesh = egui::Mesh::default();
        let mut is_placed = Vec::new();
        for (row, y) in along(first.y, last.y).enumerate() {
            for (column, x) in along(first.x, last.x).enumerate() {
                let cell = Cell::new(x, y);
                let here = mesh.vertices.len() as u32;
                let place = sketch.place([x.into(), y.into()]);
                is_placed.push(place.is_some());
                mesh.colored_vertex(place.unwrap_or_default(), self.samples.get(&cell).copied().unwrap_or_default());
                if row > 0 && column > 0 {
                    let corners = [here, here - 1, here - across, here - across - 1];
                    if corners.iter().all(|&corner| is_placed[corner as usize]) {
                        mesh.add_triangle(corners[0], corners[1], corners[2]);
                        mesh.add_triangle(corners[1], corners[2], corners[3]);
                    }
                }
            }
        }
        sketch.painter.add(mesh);
    }
}
