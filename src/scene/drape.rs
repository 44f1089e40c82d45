//! Paints the ground tiles of a region as one texture, whose axes are those of the grid.

use image::{Rgba, RgbaImage};

use super::ground::Ground;
use crate::art::{Art, BACKDROP, Pose, lay_over, tinted};
use crate::grid::{Cell, Half};
use crate::mesh::Texture;

/// The first frame of each variant that may be ground, at one size.
pub(super) struct Drape {
    pixels: u32,
    pictures: Vec<Option<RgbaImage>>,
}

/// One picture on a cell's ground.
struct Coat<'a> {
    picture: &'a RgbaImage,
    half: Half,
    tint: [f32; 3],
}

impl Drape {
    pub fn new(art: &Art, pixels: u32) -> Self {
        let mut pictures = vec![None; art.variants.len()];
        for variant in art.tiles.iter().filter(|tile| !tile.upright).flat_map(|tile| tile.variants.clone()) {
            pictures[variant].get_or_insert_with(|| art.scaled(art.variants[variant].frames.start, pixels));
        }
        Self { pixels, pictures }
    }

    pub fn paint(&self, ground: &Ground, art: &Art) -> Texture {
        let (region, grid) = (ground.region, ground.grid());
        let coats = Vec::from_iter(region.cells().map(|cell| self.coats(ground, art, cell)));
        let size = [region.width(), region.height()].map(|cells| cells * self.pixels);
        let image = RgbaImage::from_fn(size[0], size[1], |x, y| {
            let point = [x, y].map(|pixel| (f64::from(pixel) + 0.5) / f64::from(self.pixels));
            // The hexes of the next region jut in. Those at the rim stand in for them.
            let (cell, half) = grid.locate(point);
            let own = [point[0] - f64::from(cell.x), point[1] - f64::from(cell.y)];
            let [across, down] = grid
                .share_of_box(half, own)
                .map(|share| ((share * f64::from(self.pixels)) as u32).min(self.pixels - 1));
            let [column, row] = [(cell.x, region.width()), (cell.y, region.height())]
                .map(|(at, count)| at.clamp(0, count as i32 - 1) as usize);
            let mut pixel = Rgba(BACKDROP);
            for coat in coats[row * region.width() as usize + column].iter().filter(|coat| coat.half == half) {
                lay_over(&mut pixel, tinted(coat.picture.get_pixel(across, down).0, coat.tint));
            }
            pixel
        });
        Texture { size, rgba: image.into_raw() }
    }

    /// From the bottom up.
    fn coats(&self, ground: &Ground, art: &Art, cell: Cell) -> Vec<Coat<'_>> {
        let (settings, layers) = (&ground.land.settings, &ground.rules().layers);
        let skin_table = art.skin_table(settings, ground.plane(cell, layers.len()));
        let mut coats = Vec::new();
        for (layer, own) in layers.iter().enumerate() {
            let (tile, hash) = (skin_table + usize::from(ground.plane(cell, layer)), Art::hash(settings, layer, cell));
            for tile in art.tiles[tile].underlay.into_iter().chain((!art.tiles[tile].is_modelled).then_some(tile)) {
                let picture = art.tiles[tile].variant(hash).and_then(|variant| self.pictures[variant].as_ref());
                let (pose, tint) = (Pose::new(art.appearance.layers[layer].jitter, hash), art.tint(settings, layer));
                let tint = [0, 1, 2].map(|channel| tint[channel] * pose.tint[channel]);
                coats.extend(picture.map(|picture| Coat { picture, half: own.half, tint }));
            }
        }
        coats
    }
}
