//! Turns clicks and drags into pins, dabs and routes, in edit mode.

use std::sync::Arc;

use egui::{Color32, Ui};
use glam::DVec2;

use super::controls::Touch;
use super::palette::Palette;
use super::sketch::Sketch;
use crate::art::Art;
use crate::rules::Surface;
use crate::{Brush, Camera, Cell, Dab, Edit, Half, Misfit, Pin, Route, RouteKind, Rules, World, WorldError};

/// Further out a pin is too small to see, and a short drag would be thousands of them.
const LEAST_PIN_ZOOM: f64 = 3.0;
/// The distance between the dabs of a drag, as a share of their radius.
const DAB_SPACING: f64 = 0.35;
/// A right click removes a route that ends within this many pixels.
const END_PIXELS: f64 = 12.0;
const MOST_MARKS: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Pin,
    Biome,
    Raise,
    Lower,
    Route(RouteKind),
}

pub(super) struct Editor {
    tool: Tool,
    palette: Palette,
    biome: String,
    field: String,
    radius_cells: u32,
    strength: f64,
    /// Where the present drag last did something, in cells.
    last: Option<DVec2>,
    /// The first click of a route.
    start: Option<Cell>,
    /// The routes that the pack can lay.
    route_kinds: Vec<RouteKind>,
}

impl Editor {
    pub fn new(rules: &Rules) -> Self {
        let can_lay = |&kind: &RouteKind| {
            let trial = Route::new(Cell::new(0, 0), Cell::new(1, 0), kind);
            Surface::of(&trial, rules.compiled(), &rules.compiled().presets[0]).is_ok()
        };
        Self {
            tool: Tool::Pin,
            palette: Palette::new(rules),
            biome: rules.biomes().next().unwrap_or_default().to_owned(),
            field: rules.fields().next().unwrap_or_default().to_owned(),
            radius_cells: 16,
            strength: 0.1,
            last: None,
            start: None,
            route_kinds: [RouteKind::Road, RouteKind::River].into_iter().filter(can_lay).collect(),
        }
    }

    /// Applies a touch of the mouse. Returns what to tell the user.
    pub fn touch(&mut self, world: &mut World, camera: &Camera, touch: Touch) -> Result<Option<String>, WorldError> {
        if touch.is_first {
            world.group_edits(true);
            self.last = None;
        }
        let brush = match self.tool {
            Tool::Route(_) if !touch.is_first => return Ok(None),
            Tool::Route(kind) => return Ok(self.click_route(world, camera, touch, kind)),
            _ if touch.erases => None,
            Tool::Pin => None,
            Tool::Biome => Some(Brush::Biome(self.biome.clone())),
            Tool::Raise => Some(Brush::Raise { field: self.field.clone(), by: self.strength }),
            Tool::Lower => Some(Brush::Raise { field: self.field.clone(), by: -self.strength }),
        };
        if brush.is_none() && camera.zoom() < LEAST_PIN_ZOOM {
            return Ok(touch.is_first.then(|| "zoom in to pin and unpin".to_owned()));
        }
        let spacing = brush.as_ref().map_or(0.25, |_| f64::from(self.radius_cells) * DAB_SPACING);
        let to = DVec2::from(camera.point_at(touch.pixels));
        let grid = world.rules().grid();
        let mut refusal = None;
        while let Some(point) =
            self.last.map_or(Some(to), |last| (last.distance(to) >= spacing).then(|| last.move_towards(to, spacing)))
        {
            let (cell, half) = grid.locate(point.into());
            let done = match (&brush, self.last.replace(point).map(|last| grid.locate(last.into()))) {
                (_, Some(before)) if before == (cell, half) => Ok(()),
                (Some(brush), _) => world.paint(Dab::new(cell, self.radius_cells, brush.clone())),
                (None, _) if touch.erases => world.unpin(cell).map(drop),
                (None, _) => world.pin(cell, &self.palette.choice(world.rules(), half)),
            };
            match done {
                Err(error @ WorldError::Solve(_)) => return Err(error),
                done => refusal = done.err().or(refusal),
            }
        }
        Ok(refusal.map(|error| error.to_string()))
    }

    /// Takes up the tool for roads, or the next one for routes. Returns what to tell the user.
    pub fn next_route_tool(&mut self) -> String {
        let after =
            self.route_kinds.iter().position(|&kind| self.tool == Tool::Route(kind)).map_or(0, |index| index + 1);
        let Some(&kind) = self.route_kinds.get(after).or(self.route_kinds.first()) else {
            return "this world has nothing to lay a road or a river with".to_owned();
        };
        self.tool = Tool::Route(kind);
        format!("click where the {kind} starts")
    }

    /// Two clicks lay a route. A right click forgets the first, or else removes a route that ends there.
    fn click_route(&mut self, world: &mut World, camera: &Camera, touch: Touch, kind: RouteKind) -> Option<String> {
        let cell = camera.cell_at(touch.pixels);
        match (self.start.take(), touch.erases) {
            (None, false) => {
                self.start = Some(cell);
                Some(format!("now click where the {kind} ends"))
            }
            (Some(start), false) => world.add_route(Route::new(start, cell, kind)).err().map(|error| error.to_string()),
            (Some(_), true) => None,
            (None, true) => {
                let is_near = |end: Cell| f64::from(end.distance(cell).saturating_sub(1)) * camera.zoom() <= END_PIXELS;
                let ends = world
                    .routes()
                    .iter()
                    .map(|route| [route.from, route.to])
                    .rfind(|ends| ends.iter().copied().any(is_near))?;
                world.remove_routes(ends);
                None
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World, art: &Arc<Art>) {
        let rules = world.rules();
        ui.horizontal_wrapped(|ui| {
            let has_biomes = rules.biomes().next().is_some();
            let has_fields = rules.fields().next().is_some();
            let tools = [
                (Tool::Pin, "pin", true),
                (Tool::Biome, "biome", has_biomes),
                (Tool::Raise, "raise", has_fields),
                (Tool::Lower, "lower", has_fields),
            ];
            for (tool, name, _) in tools.into_iter().filter(|(.., is_offered)| *is_offered) {
                ui.selectable_value(&mut self.tool, tool, name);
            }
            for &kind in &self.route_kinds {
                ui.selectable_value(&mut self.tool, Tool::Route(kind), kind.to_string());
            }
        });
        ui.separator();
        let (chosen, names): (_, Vec<_>) = match self.tool {
            Tool::Pin => return self.palette.show(ui, rules, art),
            Tool::Route(_) => return drop(ui.label("Click its two ends. Right click an end to remove it.")),
            Tool::Biome => (&mut self.biome, rules.biomes().collect()),
            Tool::Raise | Tool::Lower => (&mut self.field, rules.fields().collect()),
        };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
            for name in names {
                ui.selectable_value(chosen, name.to_owned(), name);
            }
        });
        ui.spacing_mut().slider_width = 84.0;
        ui.add(egui::Slider::new(&mut self.radius_cells, 2..=Dab::MAX_RADIUS).logarithmic(true).text("radius"));
        if self.tool != Tool::Biome {
            ui.add(egui::Slider::new(&mut self.strength, 0.01..=1.0).logarithmic(true).text("strength"));
        }
    }

    /// Marks the pins, in red those that do not fit, the ends of routes, and what a click would touch.
    pub fn sketch(&self, sketch: &Sketch, world: &World, misfits: &[Misfit], pointed: Option<(Cell, Half)>) {
        let [first, last] = sketch.visible();
        let rules = world.rules();
        let grid = rules.grid();
        let shows = |pin: &&Pin| (first.x..=last.x).contains(&pin.cell.x) && (first.y..=last.y).contains(&pin.cell.y);
        let unfit =
            misfits.iter().filter_map(|misfit| if let Edit::Pin(pin) = &misfit.edit { Some(pin) } else { None });
        let fitting = world.pins().filter(shows).take(MOST_MARKS).map(|pin| (pin, Color32::WHITE));
        for (pin, color) in fitting.chain(unfit.filter(shows).take(MOST_MARKS).map(|pin| (pin, Color32::RED))) {
            let half = rules.layer(&pin.layer).map_or(Half::Whole, |layer| rules.layer_half(layer));
            let radius = (sketch.cell_size() / 8.0).clamp(1.5, 4.0);
            sketch.painter.circle(
                sketch.place(grid.middle(pin.cell, half)),
                radius,
                color,
                (1.0, Color32::from_black_alpha(200)),
            );
        }
        let start = self.start.filter(|_| matches!(self.tool, Tool::Route(_)));
        for end in world.routes().iter().flat_map(|route| [route.from, route.to]).take(MOST_MARKS).chain(start) {
            sketch.painter.circle(
                sketch.place(grid.middle(end, Half::Whole)),
                4.0,
                Color32::YELLOW,
                (1.0, Color32::BLACK),
            );
        }
        let Some((cell, half)) = pointed else { return };
        if let Some(start) = start {
            sketch.outline([start, cell].map(|end| grid.middle(end, Half::Whole)), 1.5, Color32::YELLOW);
        }
        let rim = (0..64).map(|step| {
            let heading = DVec2::from_angle(f64::from(step) / 64.0 * std::f64::consts::TAU);
            DVec2::from(grid.middle(cell, half))
                + heading / DVec2::from(grid.unslanted(heading.into())).length() * f64::from(self.radius_cells)
        });
        let outline = if matches!(self.tool, Tool::Pin | Tool::Route(_)) {
            grid.outline(cell, half)
        } else {
            rim.map(Into::into).collect()
        };
        sketch.outline(outline.clone(), 3.5, Color32::from_black_alpha(120));
        sketch.outline(outline, 1.5, Color32::WHITE);
    }
}
