//! Gives a chunk simple shapes to collide with: a height field, boxes and capsules.

use glam::{Quat, Vec3};

use super::ground::{Ground, SPLITS, cells, within_split};
use super::instances::{self, Standing};
use super::models::Models;
use crate::art::Art;
use crate::grid::{CHUNK_SIDE, Cell, Half};
use crate::pack::manifest::ColliderSpec;

const SIDE: usize = CHUNK_SIDE as usize;
const CORNERS: usize = SIDE + 1;
/// A solid cell rises at least this far, and every solid reaches this far into the land. Lengths are in cells.
const LEAST_HEIGHT: f32 = 1.0;
const ROOT: f32 = 0.5;
const DECK_THICKNESS: f32 = 0.25;
/// The least and the greatest radius of a trunk or a stone.
const RADII: [f32; 2] = [0.08, 0.45];

/// What a physics library needs of a chunk. It counts from its origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Colliders {
    /// In space: the top left corner of the chunk's first cell, at the height 0.
    pub origin: [f64; 3],
    /// The land, which goes on under water. A flight of steps is a ramp in it.
    pub ground: HeightField,
    /// Its solid tiles, other than water, and the decks of its bridges.
    pub solids: Vec<Solid>,
}

/// The heights of a chunk's corners. Its triangles are those of the land that is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightField {
    /// 33×33, row by row. Each is a whole number of 256ths of a cell.
    pub heights: Vec<f32>,
    /// 32×32, row by row. A cell is split from its top right to its bottom left or, if it is flipped, the other way.
    pub flipped: Vec<bool>,
    /// The x and z of a step along a row, and of one to the next row. Only on a square grid are they at right angles.
    pub steps: [[f32; 2]; 2],
}

/// An upright shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    /// A cuboid.
    Box {
        /// Its middle.
        middle: [f32; 3],
        /// Half its width, height and depth.
        half_size: [f32; 3],
        /// Radians about +y.
        turn: f32,
    },
    /// A cylinder with round ends.
    Capsule {
        /// Its lowest point.
        foot: [f32; 3],
        /// From there to its highest, which is at least twice the radius.
        height: f32,
        /// Of the cylinder and its ends.
        radius: f32,
    },
}

impl HeightField {
    /// Its vertices and triangles, for a library that has no such height field.
    pub fn triangles(&self) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
        let [along, down] = self.steps;
        let vertex = |(index, &height): (usize, &f32)| {
            let [x, y] = [index % CORNERS, index / CORNERS].map(|count| count as f32);
            [x * along[0] + y * down[0], height, x * along[1] + y * down[1]]
        };
        let triangles = self.flipped.iter().enumerate().flat_map(|(cell, &is_flipped)| {
            let first = cell / SIDE * CORNERS + cell % SIDE;
            let index = |corner: usize| (first + corner / 2 * CORNERS + corner % 2) as u32;
            SPLITS[usize::from(is_flipped)].map(|triangle| triangle.map(index))
        });
        (self.heights.iter().enumerate().map(vertex).collect(), triangles.collect())
    }

    /// At an x and z. Outside the chunk, it is that of its rim.
    pub fn height_at(&self, place: [f32; 2]) -> f32 {
        let point = glam::Mat2::from_cols_array_2d(&self.steps).inverse() * glam::Vec2::from(place);
        let point = point.to_array().map(|along| along.clamp(0.0, CHUNK_SIDE as f32));
        let [x, y] = point.map(|along| (along as usize).min(CORNERS - 2));
        let corners = [0, 1, CORNERS, CORNERS + 1].map(|step| self.heights[y * CORNERS + x + step]);
        within_split(corners, [point[0] - x as f32, point[1] - y as f32], self.flipped[y * SIDE + x])
    }
}

pub(super) fn of(ground: &Ground, art: &Art, models: &Models) -> Colliders {
    let (first, last) = (ground.region.first(), ground.region.last());
    let height = |index: usize| {
        let corner = first.offset((index % CORNERS) as i32, (index / CORNERS) as i32);
        cells(ground.corner(Cell::new(corner.x.min(last.x + 1), corner.y.min(last.y + 1))).height)
    };
    let is_flipped = |index: usize| {
        let cell = first.offset((index % SIDE) as i32, (index / SIDE) as i32);
        ground.region.contains(cell) && ground.is_flipped(&ground.corners(cell))
    };
    let steps = [[1.0, 0.0], [0.0, 1.0]].map(|step| ground.grid().to_ground(step).map(|along| along as f32));
    let places = ground.region.cells().flat_map(|cell| ground.grid().halves().iter().map(move |&half| (cell, half)));
    Colliders {
        origin: ground.origin(),
        ground: HeightField {
            heights: (0..CORNERS * CORNERS).map(height).collect(),
            flipped: (0..SIDE * SIDE).map(is_flipped).collect(),
            steps,
        },
        solids: places.filter_map(|(cell, half)| solid(ground, art, models, cell, half)).collect(),
    }
}

/// The topmost tile that says whether it is solid decides, as it does in 2D.
fn solid(ground: &Ground, art: &Art, models: &Models, cell: Cell, half: Half) -> Option<Solid> {
    let rules = ground.rules();
    let layers = (0..rules.layers.len()).rev().filter(|&layer| rules.layers[layer].half == half);
    let mut tiles = layers.map(|layer| (layer, &rules.tiles[usize::from(ground.plane(cell, layer))]));
    let (layer, tile) = tiles.find(|(_, tile)| tile.gameplay.solid.is_some()).filter(|(_, tile)| !tile.is_part)?;
    let all = ground.corners(cell);
    let corners = half.corners().iter().map(|&corner| all[corner]);
    let is_wet = corners.clone().any(|corner| corner.terrace < ground.land.terraces.water);
    if tile.gameplay.solid == Some(false) {
        let top = corners.clone().map(|corner| cells(corner.level)).sum::<f32>() / corners.len() as f32;
        let middle = ground.position(cell, half.middle().map(|along| along as f32), top - DECK_THICKNESS / 2.0);
        return is_wet.then_some(Solid::Box {
            middle: middle.into(),
            half_size: [0.5, DECK_THICKNESS / 2.0, 0.5],
            turn: 0.0,
        });
    }
    if is_wet && tile.gameplay.tags.iter().any(|tag| tag == "water") {
        return None;
    }

    let heights = corners.map(|corner| cells(corner.height));
    let (lowest, highest) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
    let mut top = highest.max(lowest + LEAST_HEIGHT);
    if let Some((_, Standing { instance, variant })) =
        instances::in_cell(ground, art, models, cell).find(|own| own.0 == layer)
    {
        let (model, position) = (&models.all[instance.model], Vec3::from(instance.position));
        let [low, high] = model.bounds.map(|corner| Vec3::from(corner) * instance.scale);
        match variant.collider {
            ColliderSpec::Cell => top = top.max(position.y + high.y),
            ColliderSpec::Box => {
                let middle = position + Quat::from_rotation_y(instance.turn) * (low + high) / 2.0;
                return Some(Solid::Box {
                    middle: middle.into(),
                    half_size: ((high - low) / 2.0).into(),
                    turn: instance.turn,
                });
            }
            ColliderSpec::Capsule => {
                let radius = (model.foot_radius * instance.scale).clamp(RADII[0], RADII[1] * tile.footprint[0] as f32);
                return Some(capsule(position, high.y, radius));
            }
        }
    }
    let [width, depth] = tile.footprint.map(|cells| cells as f32);
    let [x, y] = half.middle().map(|along| along as f32);
    let foot = ground.position(cell, [x + (width - 1.0) / 2.0, y - (depth - 1.0) / 2.0], lowest);
    Some(match ground.grid().slant() {
        // The circle within a hex or a triangle touches those of its neighbours.
        Some(_) => capsule(foot, top - lowest, if half == Half::Whole { 0.5 } else { 0.29 }),
        None => {
            let half_height = (top - lowest + ROOT) / 2.0;
            Solid::Box {
                middle: foot.with_y(top - half_height).into(),
                half_size: [width / 2.0, half_height, depth / 2.0],
                turn: 0.0,
            }
        }
    })
}

/// Its round lower end lies in the land.
fn capsule(on: Vec3, height: f32, radius: f32) -> Solid {
    let depth = ROOT + radius;
    Solid::Capsule { foot: on.with_y(on.y - depth).into(), height: depth + height.max(radius), radius }
}
