//! Loads a pack's art under a theme. `painter` draws it without a GPU.

#[cfg(feature = "export")]
mod inputs;
mod jitter;
#[cfg(any(feature = "export", feature = "render"))]
mod layout;
mod load;
mod order;
#[cfg(any(feature = "export", feature = "render"))]
mod painter;
mod palette;
mod pixels;
mod resample;
#[cfg(any(feature = "export", feature = "render"))]
mod shade;
mod sheets;
mod skin_table;
mod stencil;
#[cfg(feature = "mesh")]
mod top_views;

use std::ops::Range;
use std::sync::Arc;

use image::RgbaImage;
#[cfg(all(feature = "export", feature = "bundle"))]
pub(crate) use inputs::file_names;
#[cfg(feature = "export")]
pub(crate) use inputs::image_files;
#[cfg(feature = "mesh")]
pub(crate) use jitter::Pose;
#[cfg(feature = "render")]
pub(crate) use jitter::{PIVOT, WARMTH};
#[cfg(feature = "export")]
pub(crate) use layout::Layout;
pub(crate) use order::{Pass, Shown};
#[cfg(any(feature = "export", feature = "render"))]
pub(crate) use painter::{Canvas, Painter};
#[cfg(feature = "mesh")]
pub(crate) use palette::{Palette, recolored};
#[cfg(any(feature = "export", feature = "mesh"))]
pub(crate) use pixels::lay_over;
pub(crate) use pixels::tinted;
#[cfg(feature = "render")]
pub(crate) use shade::{MOST_RELIEF, SHADE_COLOR};
#[cfg(feature = "mesh")]
pub(crate) use skin_table::{SkinTables, SkinnedTile};

use crate::appearance::{Appearance, Shading, Theme};
use crate::grid::{Cell, Grid, Half};
use crate::hash::{fold, fold_xy};
use crate::solve::Settings;

/// What the renderer shows where no tile has any art.
#[cfg(feature = "mesh")]
pub(crate) const BACKDROP: [u8; 4] = [24, 26, 32, 255];
/// The longest side of a picture, in cells.
pub(crate) const MAX_PICTURE_CELLS: u32 = 16;

/// One of the interchangeable pictures of a tile, with all its frames.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    /// Its frames within [`Art::pictures`].
    pub frames: Range<usize>,
    pub fps: f32,
    /// From the tile's cell to the picture's top left one.
    pub origin: [i32; 2],
    /// In cells.
    pub size: [u32; 2],
    /// Where its original lies, in pixels.
    corner: [i32; 2],
    /// If it is ground on a hex or triangle grid, the part of a cell that it fills. Its pictures are then of that part's box.
    cut_to: Option<Half>,
}

impl Variant {
    /// How long each frame shows. It is 0 if they never change.
    pub fn frame_ms(&self) -> u32 {
        if self.fps > 0.0 && self.frames.len() > 1 { (1000.0 / self.fps).round() as u32 } else { 0 }
    }
}

#[derive(Debug)]
pub(crate) struct TileArt {
    /// Within [`Art::variants`].
    pub variants: Range<usize>,
    /// Drawn after all ground, sorted by y. Ground is whatever else fills exactly one cell.
    pub upright: bool,
    /// Whether a mesh, or nothing, stands in its place in 3D, so that it is not draped over the land.
    #[cfg_attr(not(feature = "mesh"), expect(dead_code, reason = "only 3D drapes tiles"))]
    pub is_modelled: bool,
    /// Within [`Art::tiles`].
    pub underlay: Option<usize>,
}

impl TileArt {
    /// Its variant in a cell with this [`Art::hash`], if it has any.
    pub fn variant(&self, hash: u32) -> Option<usize> {
        Some(self.variants.start + (hash as usize).checked_rem(self.variants.len())?)
    }
}

#[derive(Debug)]
pub(crate) struct Art {
    pub appearance: Arc<Appearance>,
    pub theme: Arc<Theme>,
    pub shape: Grid,
    /// The side of a cell in `pictures`.
    pub cell_pixels: u32,
    /// Premultiplied, and padded to whole cells.
    pub pictures: Vec<RgbaImage>,
    /// If cells are not square, each picture as it was drawn.
    originals: Vec<RgbaImage>,
    pub variants: Vec<Variant>,
    /// For each skin table, for each tile.
    pub tiles: Vec<TileArt>,
    /// For each biome, where its skin table starts.
    skin_tables: Vec<usize>,
    /// The most cells by which any picture reaches from its tile, along x and y.
    pub reach: [u32; 2],
}

impl Art {
    /// Where the tiles of a zone start in [`Art::tiles`]. `plain` has no biomes.
    pub fn skin_table(&self, settings: &Settings, zone: u16) -> usize {
        let biome = (!settings.preset().is_plain).then(|| settings.rules.zone_parts(zone).0);
        biome.and_then(|biome| self.skin_tables.get(biome)).copied().unwrap_or(0)
    }

    /// What picks the variant of a layer's tile in a cell, and its jitter.
    pub fn hash(settings: &Settings, layer: usize, cell: Cell) -> u32 {
        fold_xy(fold(!settings.fields.table.member_key, layer as u32), cell.x, cell.y)
    }

    /// Factors on the red, green and blue of a layer: the preset's, under the theme's light.
    pub fn tint(&self, settings: &Settings, layer: usize) -> [f32; 3] {
        let of_preset = self.appearance.tint(settings.preset, layer);
        [0, 1, 2].map(|channel| of_preset[channel] * self.theme.ambient[channel])
    }

    /// `plain` has no fields to shade by.
    pub fn shading(&self, settings: &Settings) -> Option<&Shading> {
        self.appearance.shading.as_ref().filter(|_| !settings.preset().is_plain)
    }

    /// A frame of a variant as it was drawn, with its place in pixels from the top left of its cell's box.
    pub fn as_drawn(&self, variant: &Variant, frame: usize) -> (&RgbaImage, [i32; 2]) {
        match self.originals.get(variant.frames.start + frame) {
            Some(original) => (original, variant.corner),
            None => (
                &self.pictures[variant.frames.start + frame],
                variant.origin.map(|cells| cells * self.cell_pixels as i32),
            ),
        }
    }

    /// The part of a variant's frames that shows, with `tint`, and its place from the top left of its cell's box.
    pub fn trimmed(&self, variant: &Variant, tint: [f32; 3]) -> (Vec<RgbaImage>, [i32; 2]) {
        let frames = (0..variant.frames.len()).map(|frame| self.as_drawn(variant, frame).0);
        let ([left, top, right, bottom], (_, corner)) = (visible_part(frames.clone()), self.as_drawn(variant, 0));
        let cut = |frame: &RgbaImage| {
            let mut frame = image::imageops::crop_imm(frame, left, top, right - left, bottom - top).to_image();
            for pixel in frame.pixels_mut() {
                pixel.0 = tinted(pixel.0, tint);
            }
            frame
        };
        (frames.map(cut).collect(), [corner[0] + left as i32, corner[1] + top as i32])
    }

    /// For one who has its pictures in another form, and only asks what shows where.
    pub fn without_pictures(self) -> Self {
        Self { pictures: Vec::new(), originals: Vec::new(), ..self }
    }

    /// A picture with `scale` pixels to a cell.
    pub fn scaled(&self, picture: usize, scale: u32) -> RgbaImage {
        let picture = &self.pictures[picture];
        self.resized(picture, [picture.width(), picture.height()].map(|pixels| pixels / self.cell_pixels * scale))
    }

    fn resized(&self, picture: &RgbaImage, [width, height]: [u32; 2]) -> RgbaImage {
        use image::imageops::{FilterType, resize, thumbnail};
        let (own_width, own_height) = picture.dimensions();
        if (width, height) == (own_width, own_height) {
            picture.clone()
        } else if own_width.is_multiple_of(width) && own_height.is_multiple_of(height) {
            thumbnail(picture, width, height)
        } else {
            let filter =
                if self.appearance.pixel_art && width > own_width { FilterType::Nearest } else { FilterType::Triangle };
            resize(picture, width, height, filter)
        }
    }
}

/// Left, top, right and bottom of the pixels that show in any of some pictures.
pub(crate) fn visible_part<'a>(pictures: impl Iterator<Item = &'a RgbaImage>) -> [u32; 4] {
    let visible = pictures.flat_map(RgbaImage::enumerate_pixels).filter(|(_, _, pixel)| pixel[3] > 0);
    let boxes = visible.map(|(x, y, _)| [x, y, x + 1, y + 1]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default()
}
