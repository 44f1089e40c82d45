//! Works out the dots and lines that edit mode draws over the world.

use glam::DVec2;

use super::{Editor, Pilot, Tool};
use crate::{Cell, Edit, Grid, Half, Pin, World};

/// Of each kind of dot.
const MOST_DOTS: usize = 4000;
const RIM_POINTS: u8 = 64;

/// What edit mode draws over the world, in pixels from the middle of the view.
#[derive(Debug, serde::Serialize)]
pub struct Marks {
    /// A dot for each pin.
    pub pins: Vec<[f64; 2]>,
    /// One for each that does not fit.
    pub misfits: Vec<[f64; 2]>,
    /// One for each end of a route.
    pub ends: Vec<[f64; 2]>,
    /// A closed line around what a click would touch.
    pub outline: Vec<[f64; 2]>,
    /// A line from the first click of a route to the pointer.
    pub leash: Vec<[f64; 2]>,
}

impl Marks {
    /// `pointed` is what lies under the pointer.
    pub fn new(world: &World, pilot: &Pilot, editor: &Editor, tool: &Tool, pointed: Option<(Cell, Half)>) -> Self {
        let rules = world.rules();
        let grid = rules.grid();
        let pixels_of = |(cell, half)| pilot.pixels_to(world, grid.middle(cell, half));
        let [first, last] = pilot.visible();
        let is_near =
            |(cell, _): &(Cell, Half)| (first.x..=last.x).contains(&cell.x) && (first.y..=last.y).contains(&cell.y);
        let dots = |places: &mut dyn Iterator<Item = (Cell, Half)>| {
            places.filter(is_near).take(MOST_DOTS).filter_map(pixels_of).collect()
        };
        let place_of = |pin: &Pin| (pin.cell, rules.layer(&pin.layer).map_or(Half::Whole, |own| rules.layer_half(own)));
        let misfits = world.misfits();
        let unfit =
            misfits.iter().filter_map(|misfit| if let Edit::Pin(pin) = &misfit.edit { Some(pin) } else { None });
        let start = editor.start_for(tool);
        let ends = world.routes().iter().flat_map(|route| [route.from, route.to]).chain(start);
        let outline = pointed.map(|place| outline(grid, tool, place)).unwrap_or_default();
        let leash = start.zip(pointed).map(|(start, (end, _))| [(start, Half::Whole), (end, Half::Whole)]);
        Self {
            pins: dots(&mut world.pins().map(place_of)),
            misfits: dots(&mut unfit.map(place_of)),
            ends: dots(&mut ends.map(|cell| (cell, Half::Whole))),
            outline: outline.into_iter().filter_map(|point| pilot.pixels_to(world, point)).collect(),
            leash: leash.into_iter().flatten().filter_map(pixels_of).collect(),
        }
    }
}

fn outline(grid: Grid, tool: &Tool, (cell, half): (Cell, Half)) -> Vec<[f64; 2]> {
    let Some(dab) = tool.dab(cell) else { return grid.outline(cell, half) };
    let rim = |step: u8| {
        let heading = DVec2::from_angle(f64::from(step) / f64::from(RIM_POINTS) * std::f64::consts::TAU);
        let radius = f64::from(dab.radius_cells) / DVec2::from(grid.unslanted(heading.into())).length();
        (DVec2::from(grid.middle(cell, half)) + heading * radius).into()
    };
    (0..RIM_POINTS).map(rim).collect()
}
