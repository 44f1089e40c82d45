//! Moves a figure on foot in 2D, and stops it at solid cells.

use glam::DVec2;

use crate::explore::landing::{self, Landing, is_open, stack_at};
use crate::{Camera, Cell, FocusId, World};

const CELLS_PER_SECOND: f64 = 5.0;
/// Half the width and depth of its feet, in cells.
const GIRTH: f64 = 0.22;
/// No step is longer, so it cannot pass through anything.
const LONGEST_STEP: f64 = 0.1;
/// A cost of nothing would be an endless speed.
const LEAST_COST: f64 = 0.25;
const CELLS_PER_STRIDE: f64 = 1.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Facing {
    South,
    North,
    West,
    East,
}

pub(super) struct Walker {
    /// In cells.
    pub feet: [f64; 2],
    pub facing: Facing,
    /// How far it is through a stride, from 0 to 1.
    pub stride: f64,
    focus: FocusId,
}

fn cell_of(world: &World, point: [f64; 2]) -> Cell {
    let (cell, _) = world.rules().grid().locate(point);
    cell
}

impl Walker {
    pub fn new(world: &mut World, feet: [f64; 2]) -> Self {
        Self { feet, facing: Facing::South, stride: 0.0, focus: world.add_focus(cell_of(world, feet), landing::REACH) }
    }

    pub fn leave(self, world: &mut World) {
        world.remove_focus(self.focus);
    }

    fn fits(world: &World, feet: DVec2) -> bool {
        let grid = world.rules().grid();
        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|corner| feet + DVec2::from(corner) * GIRTH / grid.halves().len() as f64);
        corners.into_iter().all(|corner| is_open(world, grid.locate(corner.into())))
    }

    /// Moves it to the nearest open ground if it stands on none: at first, or after the world has
    /// changed under it. Returns false if there is none near.
    pub fn land(&mut self, world: &World) -> bool {
        if !Self::fits(world, self.feet.into()) {
            match landing::find(world, cell_of(world, self.feet), |_| true) {
                Landing::Unknown => {}
                Landing::Nowhere => return false,
                Landing::At(middle) => self.feet = middle,
            }
        }
        true
    }

    /// Walks for `seconds` along `heading`, which is a direction on the screen. It slides along what stops it.
    pub fn walk(&mut self, world: &mut World, camera: &Camera, heading: DVec2, seconds: f64) {
        let velocity = (DVec2::from(camera.point_at((heading * camera.zoom()).into())) - DVec2::from(camera.centre()))
            * CELLS_PER_SECOND;
        let start = DVec2::from(self.feet);
        let mut feet = start;
        // Triangles also have sides along their cells' diagonals.
        let slant = f64::from(u8::from(world.rules().grid().halves().len() > 1));
        let steps = (velocity.length() * seconds / LEAST_COST / LONGEST_STEP).ceil();
        for _ in 0..steps as u32 {
            let cost = stack_at(world, world.rules().grid().locate(feet.into()))
                .map_or(1.0, |stack| stack.cost())
                .max(LEAST_COST);
            let step = velocity * seconds / steps / cost;
            let ways =
                [step, step * DVec2::X, step * DVec2::Y, DVec2::new(1.0, -1.0) * (step.x - step.y) / 2.0 * slant]
                    .map(|way| feet + way);
            feet = ways.into_iter().find(|&to| to != feet && Self::fits(world, to)).unwrap_or(feet);
        }
        self.facing = match (heading.x.abs() >= heading.y.abs(), heading.x > 0.0, heading.y > 0.0) {
            _ if heading == DVec2::ZERO => self.facing,
            (true, true, _) => Facing::East,
            (true, false, _) => Facing::West,
            (false, _, true) => Facing::South,
            (false, _, false) => Facing::North,
        };
        self.stride = if feet == start { 0.0 } else { (self.stride + feet.distance(start) / CELLS_PER_STRIDE).fract() };
        self.feet = feet.into();
        world.move_focus(self.focus, cell_of(world, self.feet));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pack, Pin, Region};

    /// A walker who is dropped at 0.5, 0.5 on grass with these pins, and where it is after walking for a second.
    fn after_a_second(pins: impl IntoIterator<Item = (i32, i32, &'static str)>, heading: DVec2) -> Option<[f64; 2]> {
        let pack = "format = 1\nid = 't'\nversion = '1'\nlicense = 'CC0-1.0'\n[[layers]]\nname = 'l'\ntiles = [{ name = 'grass' }, \
            { name = 'mud', weight = 0, gameplay.cost = 2 }, { name = 'water', weight = 0, gameplay.solid = true }]";
        let pins = pins.into_iter().map(|(x, y, tile)| Pin::new(Cell::new(x, y), "l", tile));
        let mut world = World::builder(Pack::from_toml(pack).unwrap().compile().unwrap()).pins(pins).build().unwrap();
        let mut walker = Walker::new(&mut world, [0.5; 2]);
        world.settle().unwrap();
        walker.land(&world).then(|| {
            walker.walk(&mut world, &Camera::new(Cell::default(), 32.0), heading, 1.0);
            walker.feet
        })
    }

    #[test]
    fn it_is_slowed_by_cost_stopped_by_what_is_solid_and_slides_along_it() {
        let is_near =
            |feet: Option<[f64; 2]>, x: f64, y: f64| DVec2::from(feet.unwrap()).distance(DVec2::new(x, y)) < 0.05;
        let wall = || (-9..9).map(|y| (2, y, "water"));
        assert!(is_near(after_a_second([], DVec2::X), 5.5, 0.5));
        assert!(is_near(after_a_second((0..9).map(|x| (x, 0, "mud")), DVec2::X), 3.0, 0.5));
        assert!(is_near(after_a_second(wall(), DVec2::X), 2.0 - GIRTH, 0.5));
        assert!(is_near(after_a_second(wall(), DVec2::new(0.8, 0.6)), 2.0 - GIRTH, 3.5));
    }

    #[test]
    fn it_lands_on_the_nearest_ground_with_room_or_not_at_all() {
        let lake = |reach| Region::around(Cell::default(), [reach; 2]).cells().map(|cell| (cell.x, cell.y, "water"));
        assert_eq!(after_a_second(lake(3).filter(|&(x, y, _)| (x, y) != (1, 0)), DVec2::ZERO), Some([0.5, -3.5]));
        assert_eq!(after_a_second(lake(landing::REACH), DVec2::ZERO), None);
    }
}
