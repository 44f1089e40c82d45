//! Lists the sprites of a chunk or a region, in the order in which they are drawn.

use super::atlas::Atlas;
use crate::art::{Pass, Shown};
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell};
use crate::rules::LayerId;
use crate::solve::Settings;
use crate::world::ChunkSnapshot;

/// One sprite to draw.
///
/// A list is in drawing order. To join those of several chunks, or to put a player among the trees, sort stably by
/// `pass`, then by `foot`, and then from left to right.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawItem {
    /// Its position among [`Atlas::sprites`].
    pub sprite: u32,
    /// The left of its picture, in pixels.
    pub x: f32,
    /// The top of its picture. y grows down.
    pub y: f32,
    /// A factor on its width and height.
    pub scale: f32,
    /// Factors on its red, green and blue, from the preset and from jitter. They may be above 1.
    pub tint: [f32; 3],
    /// 0 for the ground, in which no cell hides another. All that stands upright comes in later ones.
    pub pass: u8,
    /// The bottom of its cell's box, in the pixels of `y`.
    pub foot: f32,
    /// The cell of its tile.
    pub cell: Cell,
    /// The layer of that tile. The ground that shows beneath a border has the border's.
    pub layer: LayerId,
}

impl Atlas {
    /// The top left of a cell's box, in pixels from that of the cell at 0,0.
    pub fn pixel_of(&self, cell: Cell) -> [f64; 2] {
        let [along, down] = self.art.shape.steps();
        [0, 1].map(|axis| f64::from(cell.x) * along[axis] + f64::from(cell.y) * down[axis])
    }

    /// The highest [`DrawItem::pass`] that a list can have. A game's own characters belong in it.
    pub fn last_pass(&self) -> u8 {
        Pass::all(self.rules.layers().len(), self.art.is_layer_by_layer(false)).count() as u8 - 1
    }

    /// What a chunk shows, in pixels from the [`pixel_of`](Self::pixel_of) its origin. Sprites may reach outside it.
    ///
    /// The list is empty if the chunk is of another pack, or its tiles are only on a device.
    pub fn draw_chunk(&self, chunk: &ChunkSnapshot) -> Vec<DrawItem> {
        let (Some(planes), mut items) = (chunk.planes(), Vec::new()) else { return Vec::new() };
        let origin = chunk.chunk().origin();
        let corner = |cell: Cell| self.pixel_of(cell - origin);
        let mut cells =
            Vec::from_iter((0..CHUNK_CELLS as i32).map(|at| origin.offset(at % CHUNK_SIDE, at / CHUNK_SIDE)));
        // Unless rows run straight across, they are not in the order of their height.
        if self.art.shape.steps()[0][1] != 0.0 {
            cells.sort_by(|&a, &b| corner(a)[1].total_cmp(&corner(b)[1]).then(a.x.cmp(&b.x)));
        }
        let plane = |cell: Cell, plane: usize| planes[plane * CHUNK_CELLS + cell.index_in_chunk()];
        self.list(&chunk.settings, &cells, corner, plane, false, |item| items.push(item));
        items
    }

    /// Visits what a picture of some of a map's cells shows, in its pixels. A `flat` one has no jitter.
    #[cfg(feature = "export")]
    pub(crate) fn draw_layout(
        &self,
        map: &crate::world::Map,
        layout: crate::art::Layout,
        flat: bool,
        visit: impl FnMut(DrawItem),
    ) {
        let mut cells = Vec::from_iter(map.region().cells().filter(|&cell| layout.contains(cell)));
        layout.sort(&mut cells);
        let corner = |cell| layout.corner(cell).map(|pixels| pixels as f64);
        self.list(&map.settings, &cells, corner, |cell, plane| map.plane(plane)[map.index(cell)], flat, visit);
    }

    /// `corner` gives the top left of a cell's box, and `plane` its tile in a layer or, past the last, its zone.
    fn list(
        &self,
        settings: &Settings,
        cells: &[Cell],
        corner: impl Fn(Cell) -> [f64; 2],
        plane: impl Fn(Cell, usize) -> u16,
        flat: bool,
        mut visit: impl FnMut(DrawItem),
    ) {
        let sizes = |rules: &crate::rules::Compiled| [rules.layers.len(), rules.tiles.len(), rules.presets.len()];
        if sizes(&settings.rules) != sizes(self.rules.compiled()) {
            return;
        }
        let art = &self.art;
        for (number, pass) in (0..).zip(Pass::all(settings.rules.layers.len(), art.is_layer_by_layer(flat))) {
            for &cell in cells {
                art.show(settings, &pass, (cell, |layer| plane(cell, layer)), !flat, |shown| {
                    let Shown { layer, variant, pose, .. } = shown;
                    let Some((sprite, place)) = self.variants[variant] else { return };
                    let ([left, top], [x, y]) =
                        (corner(cell).map(|pixels| pixels as f32), pose.moved(art.shape, place));
                    let tint = art.appearance.tint(settings.preset, layer);
                    visit(DrawItem {
                        sprite,
                        x: left + x,
                        y: top + y,
                        scale: pose.scale,
                        tint: [0, 1, 2].map(|channel| tint[channel] * pose.tint[channel]),
                        pass: number,
                        foot: top + art.shape.pixels[1] as f32,
                        cell,
                        layer: LayerId(layer as u8),
                    });
                });
            }
        }
    }
}
