//! Turns clicks and drags into pins, dabs and routes.

use glam::DVec2;

use super::Pilot;
use crate::{Brush, Cell, Dab, Half, LayerId, Route, RouteKind, Rules, World, WorldError};

/// Further out a pin is too small to see, and a short drag would be thousands of them.
const LEAST_PIN_ZOOM: f64 = 3.0;
/// The distance between the pins of a drag, in cells, and between its dabs, as a share of their radius.
const PIN_SPACING: f64 = 0.25;
const DAB_SPACING: f64 = 0.35;
/// In 3D, a drag that leaps further than this many spacings has gone over a ridge, and leaves out what lies behind it.
const LONGEST_LEAP: f64 = 40.0;
/// In 3D, a pointer that has moved by fewer pixels is at rest.
const REST_PIXELS: f64 = 4.0;
/// Erasing removes a route that ends within this many pixels.
const END_PIXELS: f64 = 16.0;

/// What a click or a drag does.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are those of a pin and a dab")]
pub enum Tool {
    Pin { layer: String, tile: String },
    Erase,
    Biome { name: String, radius: u32 },
    Raise { field: String, by: f64, radius: u32 },
    Road,
    River,
}

impl Tool {
    pub(super) fn dab(&self, cell: Cell) -> Option<Dab> {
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

/// Keeps track of a drag, and of the first click of a route.
#[derive(Debug, Default)]
pub struct Editor {
    /// The latest touch of the present drag: its pixels, and the point in the middle of the view.
    latest: Option<(DVec2, [f64; 2])>,
    /// The point where that drag last did something.
    last: Option<DVec2>,
    start: Option<(Cell, RouteKind)>,
}

impl Editor {
    /// Applies one point of a click or a drag. Returns what to tell the user.
    pub fn touch(
        &mut self,
        world: &mut World,
        pilot: &Pilot,
        tool: &Tool,
        pixels: [f64; 2],
    ) -> Result<Option<String>, WorldError> {
        let is_3d = pilot.camera_3d().is_some();
        let centre = pilot.camera().centre();
        let is_first = self.latest.is_none();
        // An edit moves the land under a pointer at rest, which would then make another.
        let rests = |(own, view): (DVec2, _)| own.distance(pixels.into()) < REST_PIXELS && view == centre;
        if is_3d && self.latest.is_some_and(rests) {
            return Ok(None);
        }
        self.latest = Some((pixels.into(), centre));
        if is_first {
            world.group_edits(true);
        }
        let Some(point) = pilot.point_at(world, pixels) else { return Ok(None) };
        let (cell, _) = world.rules().grid().locate(point);
        if let Some(kind) = tool.route_kind() {
            return Ok(if is_first { self.click_route(world, cell, kind) } else { None });
        }
        let zoom = pilot.zoom_at(world, point);
        let erased_route = is_first && *tool == Tool::Erase && self.erase_route(world, cell, zoom);
        let radius = tool.dab(cell).map(|dab| f64::from(dab.radius_cells.max(1)));
        if radius.is_none() && zoom < LEAST_PIN_ZOOM {
            return Ok((is_first && !erased_route).then(|| "zoom in to pin and unpin".to_owned()));
        }
        let spacing = radius.map_or(PIN_SPACING, |radius| radius * DAB_SPACING);
        self.last.take_if(|last| is_3d && last.distance(point.into()) > LONGEST_LEAP * spacing);
        self.stroke(world, tool, point.into(), spacing)
    }

    /// Ends a click or a drag, which is undone as one.
    pub fn lift(&mut self, world: &mut World) {
        self.latest = None;
        self.last = None;
        world.group_edits(false);
    }

    /// Uses a tool from where it last did something, up to a point. Returns the last refusal.
    fn stroke(
        &mut self,
        world: &mut World,
        tool: &Tool,
        to: DVec2,
        spacing: f64,
    ) -> Result<Option<String>, WorldError> {
        let grid = world.rules().grid();
        let step = |last: DVec2| (last.distance(to) >= spacing).then(|| last.move_towards(to, spacing));
        let mut refusal = None;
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
            match done {
                Err(error @ WorldError::Solve(_)) => return Err(error),
                done => refusal = done.err().or(refusal),
            }
        }
        Ok(refusal.map(|error| error.to_string()))
    }

    /// The first click of a route that this tool would finish.
    pub(super) fn start_for(&self, tool: &Tool) -> Option<Cell> {
        self.start.filter(|&(_, kind)| tool.route_kind() == Some(kind)).map(|(cell, _)| cell)
    }

    fn click_route(&mut self, world: &mut World, cell: Cell, kind: RouteKind) -> Option<String> {
        match self.start.take().filter(|&(_, started)| started == kind) {
            Some((start, _)) => world.add_route(Route::new(start, cell, kind)).err().map(|error| error.to_string()),
            None => {
                self.start = Some((cell, kind));
                Some(format!("now choose where the {kind} ends"))
            }
        }
    }

    /// Forgets the first click of a route, or else removes a route that ends near a cell.
    fn erase_route(&mut self, world: &mut World, cell: Cell, zoom: f64) -> bool {
        let is_near = |end: &Cell| f64::from(end.distance(cell)) * zoom <= END_PIXELS.max(zoom);
        let ends = world.routes().iter().map(|route| [route.from, route.to]).rfind(|ends| ends.iter().any(is_near));
        self.start.take().is_some() || ends.is_some_and(|ends| world.remove_routes(ends))
    }
}

/// As [`World::pin`] takes it. Each triangle of a cell has its own layer, and the clicked one is taken if it has such
/// a tile.
fn tile_for(rules: &Rules, layer: &str, tile: &str, half: Half) -> String {
    let family = |layer: LayerId| &rules.compiled().layers[layer.index()].family;
    let is_twin = |&other: &LayerId| {
        rules.layer(layer).is_some_and(|own| family(own) == family(other))
            && rules.layer_half(other) == half
            && rules.tiles(other).any(|own| rules.tile_name(own) == tile)
    };
    format!("{}/{tile}", rules.layers().find(is_twin).map_or(layer, |twin| rules.layer_name(twin)))
}
