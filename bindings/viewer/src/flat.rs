//! Lists the sprites of a square of the world, for a page that has no WebGPU and draws them itself.
//!
//! Places are in the atlas's pixels, from the top left of the box of the cell at 0,0.

use tileloom::glam::{DMat2, DVec2};
use tileloom::{Atlas, Cell, Chunk, ChunkSnapshot, DrawItem, ViewFocus, WORLD_LIMIT, World};

use crate::fault::Result;

/// A sprite's scale and jitter take it no further from its cell than this many times its size.
const MOST_GROWTH: f64 = 1.5;

pub struct Flat {
    pub atlas: Atlas,
    focus: ViewFocus,
    pixels_from_cells: DMat2,
    /// Where the point 0,0 lies.
    origin: DVec2,
    /// How far a sprite can lie from its cell.
    reach: f64,
}

impl Flat {
    pub fn new(world: &World) -> Result<Self> {
        let atlas = Atlas::new(world)?;
        let steps = DMat2::from_cols_array_2d(&[Cell::new(1, 0), Cell::new(0, 1)].map(|cell| atlas.pixel_of(cell)));
        // A triangle's box starts at its corner, and any other box has its cell in the middle.
        let origin = match world.rules().grid().topology() {
            "triangle" => DVec2::ZERO,
            _ => (DVec2::from(atlas.cell_size().map(f64::from)) - steps * DVec2::ONE) / 2.0,
        };
        let sides = atlas.sprites().iter().flat_map(|sprite| &sprite.frames[0].rect[2..]).copied();
        let reach = MOST_GROWTH * f64::from(sides.chain(atlas.cell_size()).max().unwrap_or(0));
        Ok(Self { atlas, focus: world.add_view(), pixels_from_cells: steps, origin, reach })
    }

    pub fn pixels_of(&self, point: [f64; 2]) -> [f64; 2] {
        (self.origin + self.pixels_from_cells * DVec2::from(point)).into()
    }

    /// The side of a square with the area of a cell, which is what a camera's zoom measures.
    pub fn cell_side(&self) -> f64 {
        self.pixels_from_cells.determinant().sqrt()
    }

    /// Has the world stream all that shows in a rectangle.
    pub fn keep(&self, corner: DVec2, size: DVec2) {
        let [first, last] = self.cells(corner, size);
        let middle = Cell::new(first.x.midpoint(last.x), first.y.midpoint(last.y));
        self.focus.place(middle, [last.x.abs_diff(middle.x) + 1, last.y.abs_diff(middle.y) + 1]);
    }

    /// The corners of the cells whose sprites can show in a rectangle.
    fn cells(&self, corner: DVec2, size: DVec2) -> [Cell; 2] {
        let cells_from_pixels = self.pixels_from_cells.inverse();
        let middle = cells_from_pixels * (corner + size / 2.0 - self.origin);
        let half = cells_from_pixels.abs() * (size / 2.0 + self.reach);
        let limit = DVec2::splat(WORLD_LIMIT.into());
        [middle - half, middle + half].map(|point| point.floor().clamp(-limit, limit).as_ivec2().into())
    }

    /// The chunks that can show in a square, once all are resident.
    pub fn chunks<'a>(&self, world: &'a World, corner: DVec2, side: f64) -> Option<Vec<&'a ChunkSnapshot>> {
        let [first, last] = self.cells(corner, DVec2::splat(side)).map(Cell::chunk);
        let row = |y| (first.x..=last.x).map(move |x| world.chunk(Chunk::new(x, y)));
        (first.y..=last.y).flat_map(row).collect()
    }

    /// For each sprite in a square, in drawing order: its number, its x and y from `corner`, its scale and its tint.
    pub fn items(&self, world: &World, corner: DVec2, side: f64) -> Vec<f32> {
        let mut items = Vec::new();
        for chunk in self.chunks(world, corner, side).unwrap_or_default() {
            let shift = (DVec2::from(self.atlas.pixel_of(chunk.chunk().origin())) - corner).as_vec2();
            for mut item in self.atlas.draw_chunk(chunk) {
                item.x += shift.x;
                item.y += shift.y;
                item.foot += shift.y;
                let [.., width, height] = self.atlas.sprites()[item.sprite as usize].frames[0].rect;
                let shows = |start: f32, length: u32| start < side as f32 && start + length as f32 * item.scale > 0.0;
                if shows(item.x, width) && shows(item.y, height) {
                    items.push(item);
                }
            }
        }
        let across = |cell: Cell| self.atlas.pixel_of(cell)[0];
        items.sort_by(|a, b| {
            a.pass.cmp(&b.pass).then(a.foot.total_cmp(&b.foot)).then(across(a.cell).total_cmp(&across(b.cell)))
        });
        let numbers = |item: DrawItem| [item.sprite as f32, item.x, item.y, item.scale].into_iter().chain(item.tint);
        items.into_iter().flat_map(numbers).collect()
    }
}
