//! Turns clicks and drags into pins, dabs and routes.

use serde::{Deserialize, Serialize};
use tileloom::glam::DVec2;
use tileloom::{Brush, Camera, Cell, Dab, Edit, Half, Pin, Route, RouteKind, Rules, World};
use tsify::Tsify;

/// Further out a pin is too small to see, and a short drag would be thousands of them.
const LEAST_PIN_ZOOM: f64 = 3.0;
/// The distance between the pins of a drag, in cells, and between its dabs, as a share of their radius.
const PIN_SPACING: f64 = 0.25;
const DAB_SPACING: f64 = 0.35;
/// Erasing removes a route that ends within this many pixels.
const END_PIXELS: f64 = 16.0;
const MOST_MARKS: usize = 4000;

/// What a click or a drag does.
#[derive(Clone, PartialEq, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Tool {
    Pin { layer: String, tile: String },
    Erase,
    Biome { name: String, radius: u32 },
    Raise { field: String, by: f64, radius: u32 },
    Road,
    River,
}

impl Tool {
    fn dab(&self, cell: Cell) -> Option<Dab> {
        match self.clone() {
            Self::Biome { name, radius } => Some(Dab::new(cell, radius, Brush::Biome(name))),
            Self::Raise { field, by, radius } => Some(Dab::new(cell, radius, Brush::Raise { field, by })),
            _ => None,
        }
    }

    fn route_kind(&self) -> Option<RouteKind> {
        match self {
            Self::Road => Some(RouteKind::Road),
            Self::River => Some(RouteKind::River),
            _ => None,
        }
    }
}

/// What edit mode draws over the world, in pixels from the middle of the view.
#[derive(Serialize, Tsify)]
pub struct Marks {
    pins: Vec<[f64; 2]>,
    misfits: Vec<[f64; 2]>,
    /// Those of routes.
    ends: Vec<[f64; 2]>,
    /// Around what a click would touch.
    outline: Vec<[f64; 2]>,
}

#[derive(Default)]
pub struct Editor {
    /// Where the present drag last did something, in cells.
    last: Option<DVec2>,
    /// The first click of a route.
    start: Option<(Cell, RouteKind)>,
}

impl Editor {
    /// Applies one point of a click or a drag. Returns what to tell the user.
    pub fn touch(&mut self, world: &mut World, camera: &Camera, tool: &Tool, pixels: [f64; 2]) -> Option<String> {
        let (to, cell) = (DVec2::from(camera.point_at(pixels)), camera.cell_at(pixels));
        let is_first = self.last.is_none();
        if is_first {
            world.group_edits(true);
        }
        if let Some(kind) = tool.route_kind() {
            self.last = Some(to);
            return is_first.then(|| self.click_route(world, cell, kind)).flatten();
        }
        let erased_route = is_first && *tool == Tool::Erase && self.erase_route(world, camera, pixels);
        let radius = tool.dab(cell).map(|dab| f64::from(dab.radius_cells.max(1)));
        if radius.is_none() && camera.zoom() < LEAST_PIN_ZOOM {
            self.last = Some(to);
            return (is_first && !erased_route).then(|| "zoom in to pin and unpin".to_owned());
        }
        let spacing = radius.map_or(PIN_SPACING, |radius| radius * DAB_SPACING);
        let step = |last: DVec2| (last.distance(to) >= spacing).then(|| last.move_towards(to, spacing));
        let (grid, mut refusal) = (world.rules().grid(), None);
        while let Some(point) = self.last.map_or(Some(to), step) {
            let (cell, half) = grid.locate(point.into());
            if self.last.replace(point).is_some_and(|last| grid.locate(last.into()) == (cell, half)) {
                continue;
            }
            let done = match (tool, tool.dab(cell)) {
                (_, Some(dab)) => world.paint(dab),
                (Tool::Pin { layer, tile }, _) => world.pin(cell, &tile_for(world.rules(), layer, tile, half)),
                _ => world.unpin(cell).map(drop),
            };
            refusal = done.err().or(refusal);
        }
        refusal.map(|error| error.to_string())
    }

    /// Ends a click or a drag, which is undone as one.
    pub fn lift(&mut self, world: &mut World) {
        self.last = None;
        world.group_edits(false);
    }

    fn click_route(&mut self, world: &mut World, cell: Cell, kind: RouteKind) -> Option<String> {
        match self.start.take().filter(|(_, started)| *started == kind) {
            Some((start, _)) => world.add_route(Route::new(start, cell, kind)).err().map(|error| error.to_string()),
            None => {
                self.start = Some((cell, kind));
                Some(format!("now choose where the {kind} ends"))
            }
        }
    }

    /// Forgets the first click of a route, or else removes a route that ends near some pixels.
    fn erase_route(&mut self, world: &mut World, camera: &Camera, pixels: [f64; 2]) -> bool {
        let is_near = |end: &Cell| {
            let middle = camera.pixels_to(world.rules().grid().middle(*end, Half::Whole));
            DVec2::from(middle).distance(pixels.into()) <= END_PIXELS.max(camera.zoom())
        };
        let ends = world.routes().iter().map(|route| [route.from, route.to]).rfind(|ends| ends.iter().any(is_near));
        self.start.take().is_some() || ends.is_some_and(|ends| world.remove_routes(ends))
    }

    pub fn marks(&self, world: &World, camera: &Camera, size: [u32; 2], tool: &Tool, at: Option<[f64; 2]>) -> Marks {
        let (rules, grid) = (world.rules(), world.rules().grid());
        let middle = |cell, half| camera.pixels_to(grid.middle(cell, half));
        let shows = |pixels: &[f64; 2]| (0..2).all(|axis| pixels[axis].abs() <= f64::from(size[axis]) / 2.0);
        let dots = |pins: &mut dyn Iterator<Item = &Pin>| {
            let half = |pin: &Pin| rules.layer(&pin.layer).map_or(Half::Whole, |layer| rules.layer_half(layer));
            pins.map(|pin| middle(pin.cell, half(pin))).filter(shows).take(MOST_MARKS).collect()
        };
        let misfits = world.misfits();
        let mut unfit =
            misfits.iter().filter_map(|misfit| if let Edit::Pin(pin) = &misfit.edit { Some(pin) } else { None });
        let start = self.start.filter(|(_, kind)| tool.route_kind() == Some(*kind)).map(|(cell, _)| cell);
        let ends = world.routes().iter().flat_map(|route| [route.from, route.to]).chain(start);
        Marks {
            pins: dots(&mut world.pins()),
            misfits: dots(&mut unfit),
            ends: ends.map(|cell| middle(cell, Half::Whole)).filter(shows).take(MOST_MARKS).collect(),
            outline: at.map(|pixels| outline(rules, camera, tool, pixels)).unwrap_or_default(),
        }
    }
}

fn outline(rules: &Rules, camera: &Camera, tool: &Tool, pixels: [f64; 2]) -> Vec<[f64; 2]> {
    let grid = rules.grid();
    let (cell, half) = grid.locate(camera.point_at(pixels));
    let Some(dab) = tool.dab(cell) else {
        return grid.outline(cell, half).into_iter().map(|point| camera.pixels_to(point)).collect();
    };
    let (middle, radius) = (DVec2::from(grid.middle(cell, half)), f64::from(dab.radius_cells));
    // A dab is round on the ground, and the axes of hexes and triangles lie 60° apart there.
    let slant = if grid.topology() == "square" { 0.0 } else { 1.0 };
    let rim = |step: u8| {
        let heading = DVec2::from_angle(f64::from(step) / 64.0 * std::f64::consts::TAU);
        camera.pixels_to((middle + heading * radius / (1.0 + slant * heading.x * heading.y).sqrt()).into())
    };
    (0..64).map(rim).collect()
}

/// As `World::pin` takes it. The two triangles of a cell have layers side by side, and the clicked one is taken if it
/// has such a tile.
fn tile_for(rules: &Rules, layer: &str, tile: &str, half: Half) -> String {
    let twin = rules.layer(layer).filter(|&own| rules.layer_half(own) != half).and_then(|own| {
        let index = if half == Half::Up { own.index() + 1 } else { own.index().checked_sub(1)? };
        let has_tile = |&twin: &_| rules.tiles(twin).any(|other| rules.tile_name(other) == tile);
        rules.layers().nth(index).filter(|&twin| rules.layer_half(twin) == half).filter(has_tile)
    });
    format!("{}/{tile}", twin.map_or(layer, |twin| rules.layer_name(twin)))
}
