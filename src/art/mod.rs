//! A pack's art: sprite references in, decoded pictures out. `painter` draws them without a GPU.

mod decode;
mod painter;
mod shade;

use image::RgbaImage;
pub(crate) use painter::Painter;
#[cfg(feature = "render")]
pub(crate) use shade::{MOST_RELIEF, SHADE_COLOR};

use crate::pack::{PackError, Problems};
use crate::rules::{Compiled, Sprite, TileId};

/// What shows where no tile has any art.
pub(crate) const BACKDROP: [u8; 4] = [24, 26, 32, 255];
/// The longest side of a picture, in cells.
pub(crate) const MAX_PICTURE_CELLS: u32 = 16;
/// How far a picture may reach from the cell of its tile.
const MAX_REACH_CELLS: i32 = 16;
const MAX_ART_MIB: usize = 512;

/// One of a tile's interchangeable looks.
#[derive(Debug)]
pub(crate) struct Look {
    /// Its frames within [`Art::pictures`].
    pub frames: std::ops::Range<usize>,
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "exports show the first frame"))]
    pub fps: f32,
    /// From the tile's cell to the picture's top left one.
    pub origin: [i32; 2],
    /// In cells.
    pub size: [u32; 2],
}

#[derive(Debug)]
pub(crate) struct TileArt {
    /// Within [`Art::looks`].
    pub looks: std::ops::Range<usize>,
    /// Drawn after all ground, sorted by y. Ground is whatever else fills exactly one cell.
    pub upright: bool,
    pub underlay: Option<TileId>,
}

#[derive(Debug)]
pub(crate) struct Art {
    pub cell_pixels: u32,
    pub pixel_art: bool,
    /// Premultiplied, and padded to whole cells.
    pub pictures: Vec<RgbaImage>,
    pub looks: Vec<Look>,
    pub tiles: Vec<TileArt>,
    /// The most cells by which any picture reaches from its tile, along x and y.
    pub reach: [u32; 2],
}

impl Art {
    pub fn load(rules: &Compiled) -> Result<Self, PackError> {
        let mut problems = Problems::new(&rules.source);
        let files = decode::Files::load(rules);
        let (cell_pixels, pixel_art) = (rules.cell_pixels, rules.pixel_art);
        let mut art =
            Self { cell_pixels, pixel_art, pictures: Vec::new(), looks: Vec::new(), tiles: Vec::new(), reach: [0; 2] };
        let mut budget = MAX_ART_MIB << 20;
        for layer in &rules.layers {
            for tile in &rules.tiles[layer.tiles.clone()] {
                let first = art.looks.len();
                for sprite in &tile.sprites {
                    let added = files
                        .pictures(sprite, tile.footprint)
                        .and_then(|pictures| art.add(sprite, tile.footprint, pictures, &mut budget));
                    if let Err(fault) = added {
                        problems.add(sprite.span.clone(), fault.message, fault.fix);
                    }
                }
                let overhangs = art.looks[first..].iter().any(|look| (look.origin, look.size) != ([0; 2], [1; 2]));
                art.tiles.push(TileArt {
                    looks: first..art.looks.len(),
                    upright: layer.upright || overhangs,
                    underlay: tile.underlay,
                });
            }
        }
        problems.check()?;
        Ok(art)
    }

    /// Stands pictures on the bottom of their footprint, centred, and pads them to the cell grid.
    fn add(
        &mut self,
        sprite: &Sprite,
        footprint: [u32; 2],
        pictures: Vec<RgbaImage>,
        budget: &mut usize,
    ) -> Result<(), decode::Fault> {
        let cell = self.cell_pixels as i32;
        let (width, height) = pictures.first().map_or((0, 0), RgbaImage::dimensions);
        let corner = [
            (footprint[0] as i32 * cell - width as i32).div_euclid(2) + sprite.offset[0],
            cell - height as i32 + sprite.offset[1],
        ];
        let origin = corner.map(|pixels| pixels.div_euclid(cell));
        let inset = corner.map(|pixels| pixels.rem_euclid(cell) as u32);
        let size = [inset[0] + width, inset[1] + height].map(|pixels| pixels.div_ceil(self.cell_pixels));
        let reach = [0, 1].map(|axis| (-origin[axis]).max(origin[axis] + size[axis] as i32 - 1));
        if size[0].max(size[1]) > MAX_PICTURE_CELLS || reach[0].max(reach[1]) > MAX_REACH_CELLS {
            let message =
                format!("this sprite covers {}×{} cells of {cell} pixels, or lies far from its tile", size[0], size[1]);
            return Err(decode::Fault::new(
                message,
                format!("the limit is {MAX_PICTURE_CELLS} cells; check cell_pixels, variants and frames"),
            ));
        }
        let bytes = pictures.len() * (size[0] * size[1] * self.cell_pixels.pow(2) * 4) as usize;
        let past_limit = || {
            decode::Fault::new(
                format!("the pack's art is past the limit of {MAX_ART_MIB} MiB"),
                "use fewer or smaller pictures",
            )
        };
        *budget = budget.checked_sub(bytes).ok_or_else(past_limit)?;
        self.reach = [0, 1].map(|axis| self.reach[axis].max(reach[axis] as u32));
        for frames in pictures.chunks(sprite.frames as usize) {
            let first = self.pictures.len();
            self.pictures.extend(frames.iter().map(|frame| {
                let mut padded = RgbaImage::new(size[0] * self.cell_pixels, size[1] * self.cell_pixels);
                image::imageops::replace(&mut padded, frame, inset[0].into(), inset[1].into());
                padded
            }));
            self.looks.push(Look { frames: first..self.pictures.len(), fps: sprite.fps, origin, size });
        }
        Ok(())
    }

    /// A picture with `scale` pixels to a cell.
    pub fn scaled(&self, picture: usize, scale: u32) -> RgbaImage {
        use image::imageops::{FilterType, resize, thumbnail};
        let picture = &self.pictures[picture];
        let [width, height] = [picture.width(), picture.height()].map(|pixels| pixels / self.cell_pixels * scale);
        match scale.cmp(&self.cell_pixels) {
            std::cmp::Ordering::Equal => picture.clone(),
            std::cmp::Ordering::Less if self.cell_pixels.is_multiple_of(scale) => thumbnail(picture, width, height),
            std::cmp::Ordering::Greater if self.pixel_art => resize(picture, width, height, FilterType::Nearest),
            _ => resize(picture, width, height, FilterType::Triangle),
        }
    }
}
