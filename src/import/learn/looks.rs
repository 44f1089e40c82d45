//! Sums up a tile's pixels, to tell which tiles look alike.

use std::hash::{Hash, Hasher};

use image::GenericImageView;

use crate::grid::Grid;
use crate::import::tiled::{File, Placed};

/// Premultiplied.
type Color = [f32; 4];

/// Each side has this many stretches, and each of those this many samples.
const STRETCHES: usize = 4;
/// How far within its cell a side is sampled.
const DEPTH: f64 = 0.02;

/// The mean colours of a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    pub mean: Color,
    /// North, east, south and west, each from left to right or top to bottom.
    sides: [[Color; STRETCHES]; 4],
}

fn distance(a: Color, b: Color) -> f32 {
    (0..4).map(|channel| (a[channel] - b[channel]).abs()).fold(0.0, f32::max)
}

fn side_distance(a: &[Color; STRETCHES], b: &[Color; STRETCHES]) -> f32 {
    (0..STRETCHES).map(|at| distance(a[at], b[at])).fold(0.0, f32::max)
}

impl Look {
    pub fn of(file: &File, shape: Grid, tile: Placed) -> Self {
        let Some((picture, [x, y, width, height])) = file.tilesets[tile.tileset].still(tile.id) else {
            return Self::default();
        };
        let extent = file.extent(tile, shape);
        let sample = |point: [f64; 2]| {
            let [across, down] = [0, 1].map(|axis| {
                let at = shape.to_pixels(point)[axis].floor() as i32 - extent[axis];
                (if tile.flips[1 + axis] { extent[2 + axis] - 1 - at } else { at }) as u32
            });
            let [across, down] = if tile.flips[0] { [down, across] } else { [across, down] };
            let is_inside = across < width && down < height && picture.pixels.in_bounds(x + across, y + down);
            let pixel @ [r, g, b, _] = if is_inside { picture.pixels[(x + across, y + down)].0 } else { [0; 4] };
            let is_key = |key: &String| key.eq_ignore_ascii_case(&format!("#{r:02x}{g:02x}{b:02x}"));
            if picture.color_key.as_ref().is_some_and(is_key) { [0.0; 4] } else { pixel.map(f32::from) }
        };
        let mean = |count: usize, point: &dyn Fn(usize) -> [f64; 2]| {
            let add =
                |sum: Color, own: Color| std::array::from_fn(|channel| sum[channel] + own[channel] / count as f32);
            (0..count).map(|at| sample(point(at))).fold([0.0; 4], add)
        };
        let along = |step: usize, steps: usize| (step as f64 + 0.5) / steps as f64;
        let stretch = |side: usize, stretch: usize| {
            mean(STRETCHES, &|at| {
                let at = along(stretch * STRETCHES + at, STRETCHES * STRETCHES);
                [[at, DEPTH], [1.0 - DEPTH, at], [at, 1.0 - DEPTH], [DEPTH, at]][side]
            })
        };
        Self {
            mean: mean(64, &|at| [along(at % 8, 8), along(at / 8, 8)]),
            sides: std::array::from_fn(|side| std::array::from_fn(|at| stretch(side, at))),
        }
    }

    /// With another drawn over it.
    pub fn under(self, top: &Self) -> Self {
        let blend = |low: Color, top: Color| {
            std::array::from_fn(|channel| top[channel] + low[channel] * (1.0 - top[3] / 255.0))
        };
        let sides =
            std::array::from_fn(|side| std::array::from_fn(|at| blend(self.sides[side][at], top.sides[side][at])));
        Self { mean: blend(self.mean, top.mean), sides }
    }

    /// From 0 to 255.
    pub fn apart(&self, other: &Self) -> f32 {
        distance(self.mean, other.mean)
    }

    /// The same for one side of both, where they differ most.
    pub fn apart_at(&self, other: &Self, side: usize) -> f32 {
        side_distance(&self.sides[side], &other.sides[side])
    }

    /// The same across the seam to another that lies on one side.
    pub fn step_to(&self, other: &Self, side: usize) -> f32 {
        side_distance(&self.sides[side], &other.sides[(side + 2) % 4])
    }
}

/// The same for tiles with the same pixels, flips and data.
pub(super) fn identity(file: &File, tile: Placed) -> u64 {
    let (tileset, mut hasher) = (&file.tilesets[tile.tileset], std::hash::DefaultHasher::new());
    (tile.flips, tile.is_turned, tileset.offset).hash(&mut hasher);
    for (picture, [x, y, width, height]) in tileset.frames(tile.id).iter().filter_map(|frame| tileset.cut(frame.id)) {
        let part = image::imageops::crop_imm(&*picture.pixels, x, y, width, height).to_image();
        (part.dimensions(), part.as_raw(), &picture.color_key).hash(&mut hasher);
    }
    if let Some(info) = tileset.tiles.get(&tile.id) {
        (&info.class, info.offset, info.has_collision_shapes, info.properties.to_string()).hash(&mut hasher);
    }
    hasher.finish()
}
