//! Offers the tools of edit mode, and draws their marks.

use std::sync::Arc;

use egui::{Color32, Ui};

use super::palette::Palette;
use super::sketch::Sketch;
use crate::art::Art;
use crate::explore::{Marks, Tool};
use crate::rules::Surface;
use crate::{Cell, Dab, Route, RouteKind, Rules, World};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Pin,
    Biome,
    Raise,
    Lower,
    Route(RouteKind),
}

pub(super) struct Toolbox {
    kind: Kind,
    palette: Palette,
    biome: String,
    field: String,
    radius_cells: u32,
    strength: f64,
    /// The routes that the pack can lay.
    route_kinds: Vec<RouteKind>,
}

impl Toolbox {
    pub fn new(rules: &Rules) -> Self {
        let can_lay = |&kind: &RouteKind| {
            let trial = Route::new(Cell::new(0, 0), Cell::new(1, 0), kind);
            Surface::of(&trial, rules.compiled(), &rules.compiled().presets[0]).is_ok()
        };
        Self {
            kind: Kind::Pin,
            palette: Palette::new(rules),
            biome: rules.biomes().next().unwrap_or_default().to_owned(),
            field: rules.fields().next().unwrap_or_default().to_owned(),
            radius_cells: 16,
            strength: 0.1,
            route_kinds: [RouteKind::Road, RouteKind::River].into_iter().filter(can_lay).collect(),
        }
    }

    /// The chosen one, with its settings.
    pub fn tool(&self, rules: &Rules) -> Tool {
        let radius = self.radius_cells;
        match self.kind {
            Kind::Pin => self.palette.tool(rules),
            Kind::Biome => Tool::Biome { name: self.biome.clone(), radius },
            Kind::Raise => Tool::Raise { field: self.field.clone(), by: self.strength, radius },
            Kind::Lower => Tool::Raise { field: self.field.clone(), by: -self.strength, radius },
            Kind::Route(RouteKind::Road) => Tool::Road,
            Kind::Route(RouteKind::River) => Tool::River,
        }
    }

    /// Takes up the tool for roads, or the next one for routes. Returns what to tell the user.
    pub fn next_route_tool(&mut self) -> String {
        let after =
            self.route_kinds.iter().position(|&kind| self.kind == Kind::Route(kind)).map_or(0, |index| index + 1);
        let Some(&kind) = self.route_kinds.get(after).or(self.route_kinds.first()) else {
            return "this world has nothing to lay a road or a river with".to_owned();
        };
        self.kind = Kind::Route(kind);
        format!("click where the {kind} starts")
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World, art: &Arc<Art>) {
        let rules = world.rules();
        ui.horizontal_wrapped(|ui| {
            let has_biomes = rules.biomes().next().is_some();
            let has_fields = rules.fields().next().is_some();
            let tools = [
                (Kind::Pin, "pin", true),
                (Kind::Biome, "biome", has_biomes),
                (Kind::Raise, "raise", has_fields),
                (Kind::Lower, "lower", has_fields),
            ];
            for (tool, name, _) in tools.into_iter().filter(|(.., is_offered)| *is_offered) {
                ui.selectable_value(&mut self.kind, tool, name);
            }
            for &kind in &self.route_kinds {
                ui.selectable_value(&mut self.kind, Kind::Route(kind), kind.to_string());
            }
        });
        ui.separator();
        let (chosen, names): (_, Vec<_>) = match self.kind {
            Kind::Pin => {
                ui.label("A click forces this piece, and the land around it follows.");
                return self.palette.show(ui, rules, art);
            }
            Kind::Route(_) => return drop(ui.label("Click its two ends. Right click an end to remove it.")),
            Kind::Biome => (&mut self.biome, rules.biomes().collect()),
            Kind::Raise | Kind::Lower => (&mut self.field, rules.fields().collect()),
        };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
            for name in names {
                ui.selectable_value(chosen, name.to_owned(), name);
            }
        });
        ui.spacing_mut().slider_width = 84.0;
        ui.add(egui::Slider::new(&mut self.radius_cells, 2..=Dab::MAX_RADIUS).logarithmic(true).text("radius"));
        if self.kind != Kind::Biome {
            ui.add(egui::Slider::new(&mut self.strength, 0.01..=1.0).logarithmic(true).text("strength"));
        }
    }
}

/// Pins are white, or red if they do not fit, and the ends of routes are yellow.
pub(super) fn draw_marks(sketch: &Sketch, marks: &Marks) {
    let pin_radius = (sketch.cell_size() / 8.0).clamp(1.5, 4.0);
    let dots = [
        (&marks.pins, pin_radius, Color32::WHITE),
        (&marks.misfits, pin_radius, Color32::RED),
        (&marks.ends, 4.0, Color32::YELLOW),
    ];
    for (places, radius, color) in dots {
        for &pixels in places {
            sketch.painter.circle(sketch.position(pixels), radius, color, (1.0, Color32::from_black_alpha(200)));
        }
    }
    let lines = [
        (&marks.leash, 1.5, Color32::YELLOW),
        (&marks.outline, 3.5, Color32::from_black_alpha(120)),
        (&marks.outline, 1.5, Color32::WHITE),
    ];
    for (corners, width, color) in lines {
        let corners = corners.iter().map(|&pixels| sketch.position(pixels)).collect();
        sketch.painter.add(egui::Shape::closed_line(corners, (width, color)));
    }
}
