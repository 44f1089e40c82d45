//! A pack's art: sprite references and a theme in, decoded pictures out. `painter` draws them without a GPU.

mod decode;
mod jitter;
mod painter;
mod palette;
mod shade;
mod wardrobe;

use std::ops::Range;
use std::sync::Arc;

use image::RgbaImage;
#[cfg(feature = "render")]
pub(crate) use jitter::{PIVOT, WARMTH};
pub(crate) use painter::Painter;
use rayon::prelude::*;
#[cfg(feature = "render")]
pub(crate) use shade::{MOST_RELIEF, SHADE_COLOR};
use wardrobe::Wardrobes;

use crate::pack::{PackError, Problems};
use crate::rules::{Compiled, Layer, Sprite, Theme};
use crate::solve::Settings;

/// What shows where no tile has any art.
pub(crate) const BACKDROP: [u8; 4] = [24, 26, 32, 255];
/// The longest side of a picture, in cells.
pub(crate) const MAX_PICTURE_CELLS: u32 = 16;
/// How far a picture may reach from the cell of its tile.
const MAX_REACH_CELLS: u32 = 16;
const MAX_ART_MIB: usize = 512;

/// One of a tile's interchangeable looks.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    /// Its frames within [`Art::pictures`].
    pub frames: Range<usize>,
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "exports show the first frame"))]
    pub fps: f32,
    /// From the tile's cell to the picture's top left one.
    pub origin: [i32; 2],
    /// In cells.
    pub size: [u32; 2],
}

impl Look {
    /// The most cells by which it reaches from its tile, along x and y.
    fn reach(&self) -> [u32; 2] {
        [0, 1].map(|axis| (-self.origin[axis]).max(self.origin[axis] + self.size[axis] as i32 - 1) as u32)
    }
}

#[derive(Debug)]
pub(crate) struct TileArt {
    /// Within [`Art::looks`].
    pub looks: Range<usize>,
    /// Drawn after all ground, sorted by y. Ground is whatever else fills exactly one cell.
    pub upright: bool,
    /// Within [`Art::tiles`].
    pub underlay: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Art {
    pub theme: Arc<Theme>,
    pub cell_pixels: u32,
    pub pixel_art: bool,
    /// Premultiplied, and padded to whole cells.
    pub pictures: Vec<RgbaImage>,
    pub looks: Vec<Look>,
    /// For each wardrobe, for each tile.
    pub tiles: Vec<TileArt>,
    /// For each biome, where its wardrobe starts.
    wardrobes: Vec<usize>,
    /// The most cells by which any picture reaches from its tile, along x and y.
    pub reach: [u32; 2],
}

impl Art {
    pub fn load(rules: &Compiled, theme: &Arc<Theme>) -> Result<Self, PackError> {
        let Wardrobes { outfits, worn, starts } = Wardrobes::new(rules, theme);
        let mut sources = [(false, &rules.source), (true, &theme.source)].map(|(is_swapped, source)| {
            let sprites =
                outfits.iter().filter(|outfit| outfit.is_swapped == is_swapped).flat_map(|outfit| outfit.sprites);
            (decode::Files::load(source, sprites, rules.cell_pixels), Problems::new(source))
        });
        let mut art = Self {
            theme: theme.clone(),
            cell_pixels: rules.cell_pixels,
            pixel_art: rules.pixel_art,
            pictures: Vec::new(),
            looks: Vec::new(),
            tiles: Vec::new(),
            wardrobes: starts,
            reach: [0; 2],
        };
        let (mut budget, mut made) = (MAX_ART_MIB << 20, Vec::new());
        for outfit in &outfits {
            let (tile, first) = (&rules.tiles[outfit.tile], art.looks.len());
            let (files, problems) = &mut sources[usize::from(outfit.is_swapped)];
            for sprite in outfit.sprites {
                let added = files.pictures(sprite, tile).and_then(|mut pictures| {
                    let recolor =
                        |picture: &mut _| outfit.palettes.iter().for_each(|own| palette::recolor(picture, own));
                    pictures.par_iter_mut().for_each(recolor);
                    art.add(sprite, tile.footprint, pictures, &mut budget)
                });
                if let Err(fault) = added {
                    problems.add(sprite.span.clone(), fault.message, fault.fix);
                }
            }
            if let Some((kept, span)) = outfit.variants.filter(|_| art.looks.len() > first) {
                let all = art.looks.split_off(first);
                art.looks.extend(kept.iter().filter_map(|&variant| all.get(variant).cloned()));
                if art.looks.len() < first + kept.len() {
                    let fix = format!("use positions from 0 to {}", all.len() - 1);
                    sources[1].1.add(
                        span.clone(),
                        format!("this lists a variant past the {} that a tile has", all.len()),
                        fix,
                    );
                }
            }
            made.push(first..art.looks.len());
        }
        let [(_, mut problems), (_, mut of_theme)] = sources;
        of_theme.check().unwrap_or_else(|error| problems.absorb(0..0, error));
        problems.check()?;
        for wardrobe in worn.chunks(rules.tiles.len()) {
            let start = art.tiles.len();
            for (layer, id) in rules.layers.iter().flat_map(|layer| layer.tiles.clone().map(move |id| (layer, id))) {
                art.add_tile(
                    layer,
                    made[wardrobe[id]].clone(),
                    rules.tiles[id].underlay.map(|tile| start + tile.index()),
                );
            }
        }
        Ok(art)
    }

    fn add_tile(&mut self, layer: &Layer, looks: Range<usize>, underlay: Option<usize>) {
        let own = &self.looks[looks.clone()];
        let upright = layer.upright || own.iter().any(|look| (look.origin, look.size) != ([0; 2], [1; 2]));
        for look in own.iter().filter(|_| upright) {
            self.reach = [0, 1].map(|axis| self.reach[axis].max(jitter::reach(layer.jitter, look.reach()[axis])));
        }
        self.tiles.push(TileArt { looks, upright, underlay });
    }

    /// Where the tiles of a zone start in [`Art::tiles`]. `plain` has no biomes.
    pub fn wardrobe(&self, settings: &Settings, zone: u16) -> usize {
        let biome = (!settings.preset().is_plain).then(|| settings.rules.0.zone_parts(zone).0);
        biome.and_then(|biome| self.wardrobes.get(biome)).copied().unwrap_or(0)
    }

    /// Factors on the red, green and blue of a layer: the preset's, under the theme's light.
    pub fn tint(&self, settings: &Settings, layer: usize) -> [f32; 3] {
        [0, 1, 2].map(|channel| settings.preset().tints[layer][channel] * self.theme.ambient[channel])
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
        let look = Look { frames: 0..0, fps: sprite.fps, origin, size };
        let reach = look.reach();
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
        for frames in pictures.chunks(sprite.frames as usize) {
            let first = self.pictures.len();
            self.pictures.extend(frames.iter().map(|frame| {
                let mut padded = RgbaImage::new(size[0] * self.cell_pixels, size[1] * self.cell_pixels);
                image::imageops::replace(&mut padded, frame, inset[0].into(), inset[1].into());
                padded
            }));
            self.looks.push(Look { frames: first..self.pictures.len(), ..look });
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
