//! Loads a pack's art under a theme. `painter` draws it without a GPU.

mod aseprite;
pub(crate) mod decode;
#[cfg(feature = "viewer")]
mod figure;
mod heights;
mod jitter;
mod layout;
mod painter;
mod palette;
mod resample;
mod shade;
mod skin_table;
mod stencil;

use std::ops::Range;
use std::sync::Arc;

#[cfg(feature = "viewer")]
pub(crate) use figure::STRIDE_FRAMES;
use image::RgbaImage;
#[cfg(feature = "render")]
pub(crate) use jitter::{PIVOT, WARMTH};
pub(crate) use layout::Layout;
#[cfg(any(feature = "export", feature = "render"))]
pub(crate) use painter::{Canvas, Painter};
#[cfg(feature = "export")]
pub(crate) use painter::{lay_over, tinted};
use rayon::prelude::*;
#[cfg(feature = "render")]
pub(crate) use shade::{MOST_RELIEF, SHADE_COLOR};
use skin_table::SkinTables;
use stencil::Stencils;

use crate::grid::{Cell, Grid, Half};
use crate::hash::{fold, fold_xy};
use crate::pack::{PackError, Problems};
use crate::rules::{Compiled, Layer, Sprite, Theme};
use crate::solve::Settings;

/// What the renderer shows where no tile has any art.
#[cfg(feature = "render")]
pub(crate) const BACKDROP: [u8; 4] = [24, 26, 32, 255];
/// The longest side of a picture, in cells.
pub(crate) const MAX_PICTURE_CELLS: u32 = 16;
/// How far a picture may reach from the cell of its tile.
const MAX_REACH_CELLS: u32 = 16;
pub(crate) const MAX_ART_MIB: usize = 512;

/// One of a tile's interchangeable looks.
#[derive(Clone, Debug)]
pub(crate) struct Look {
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

/// The most cells by which a picture reaches from its tile, along x and y.
fn reach(origin: [i32; 2], size: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| (-origin[axis]).max(origin[axis] + size[axis] as i32 - 1) as u32)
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

impl TileArt {
    /// Its look in a cell with this [`Art::hash`], if it has any.
    pub fn look(&self, hash: u32) -> Option<usize> {
        Some(self.looks.start + (hash as usize).checked_rem(self.looks.len())?)
    }
}

#[derive(Debug)]
pub(crate) struct Art {
    pub theme: Arc<Theme>,
    pub shape: Grid,
    /// The side of a cell in `pictures`.
    pub cell_pixels: u32,
    pub pixel_art: bool,
    /// Premultiplied, and padded to whole cells.
    pub pictures: Vec<RgbaImage>,
    /// If cells are not square, each picture as it was drawn.
    originals: Vec<RgbaImage>,
    pub looks: Vec<Look>,
    /// For each skin table, for each tile.
    pub tiles: Vec<TileArt>,
    /// For each biome, where its skin table starts.
    skin_tables: Vec<usize>,
    /// The most cells by which any picture reaches from its tile, along x and y.
    pub reach: [u32; 2],
}

impl Art {
    pub fn load(rules: &Compiled, theme: &Arc<Theme>) -> Result<Self, PackError> {
        let SkinTables { skinned_tiles, entries, starts } = SkinTables::new(rules, theme);
        let mut sources = [(false, &rules.source), (true, &theme.source)].map(|(is_swapped, source)| {
            let sprites = skinned_tiles
                .iter()
                .filter(|skinned| skinned.is_swapped == is_swapped)
                .flat_map(|skinned| skinned.sprites);
            (decode::Files::load(source, sprites, rules.shape), Problems::new(source))
        });
        let mut art = Self {
            theme: theme.clone(),
            shape: rules.shape,
            cell_pixels: resample::cell_pixels(rules.shape),
            originals: Vec::new(),
            pixel_art: rules.pixel_art,
            pictures: Vec::new(),
            looks: Vec::new(),
            tiles: Vec::new(),
            skin_tables: starts,
            reach: [0; 2],
        };
        let (mut budget, mut made, stencils) = (MAX_ART_MIB << 20, Vec::new(), Stencils::new(rules.shape));
        for skinned in &skinned_tiles {
            let (tile, first) = (&rules.tiles[skinned.tile], art.looks.len());
            let Some(layer) = rules.layers.iter().find(|layer| layer.tiles.contains(&skinned.tile)) else { continue };
            // Tiled lets a tile overlap its neighbours in order, which only sprites do. An underlay is always ground.
            let has_underlays = || rules.tiles[layer.tiles.clone()].iter().any(|tile| tile.underlay.is_some());
            let may_be_ground = !layer.upright && (!rules.layer_by_layer || has_underlays());
            let (files, problems) = &mut sources[usize::from(skinned.is_swapped)];
            for sprite in skinned.sprites {
                let added = files.pictures(sprite, tile, layer.half).and_then(|mut pictures| {
                    let recolor =
                        |picture: &mut _| skinned.palettes.iter().for_each(|own| palette::recolor(picture, own));
                    pictures.par_iter_mut().for_each(recolor);
                    let is_box =
                        pictures.first().is_some_and(|own| <[u32; 2]>::from(own.dimensions()) == rules.shape.pixels);
                    let is_ground = may_be_ground && is_box && (sprite.offset, tile.footprint) == ([0; 2], [1; 2]);
                    let fitting = art.fitting(sprite, tile.footprint, layer.half, is_ground, &pictures)?;
                    let bytes =
                        pictures.len() * (fitting.size[0] * fitting.size[1] * art.cell_pixels.pow(2) * 4) as usize;
                    budget = budget.checked_sub(bytes).ok_or_else(too_much)?;
                    for frames in pictures.chunks(sprite.frames as usize) {
                        match is_ground && rules.shape.slant().is_some() {
                            true => art.add_ground(&stencils, layer.half, sprite, frames),
                            false => art.add_look(&fitting, frames, sprite.fps),
                        }
                    }
                    Ok(())
                });
                if let Err(fault) = added {
                    problems.add(sprite.span.clone(), fault.message, fault.fix);
                }
            }
            if let Some((kept, span)) = skinned.variants.filter(|_| art.looks.len() > first) {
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
            if art.looks[first..].iter().any(|look| look.cut_to.is_some() != art.looks[first].cut_to.is_some()) {
                let message = format!("some looks of the tile `{}` are ground, and some are not", tile.name);
                sources[0].1.add(
                    tile.span.clone(),
                    message,
                    "give all of them the size of a cell, or make its layer `upright`",
                );
            }
            made.push(first..art.looks.len());
        }
        let [(_, mut problems), (_, mut of_theme)] = sources;
        of_theme.check().unwrap_or_else(|error| problems.absorb(0..0, error));
        problems.check()?;
        for skin_table in entries.chunks(rules.tiles.len()) {
            let start = art.tiles.len();
            for (layer, id) in rules.layers.iter().flat_map(|layer| layer.tiles.clone().map(move |id| (layer, id))) {
                art.add_tile(
                    layer,
                    made[skin_table[id]].clone(),
                    rules.tiles[id].underlay.map(|tile| start + tile.index()),
                );
            }
        }
        Ok(art)
    }

    fn add_tile(&mut self, layer: &Layer, looks: Range<usize>, underlay: Option<usize>) {
        let (own, is_slanted) = (&self.looks[looks.clone()], self.shape.slant().is_some());
        let is_ground =
            |look: &Look| if is_slanted { look.cut_to.is_some() } else { (look.origin, look.size) == ([0; 2], [1; 2]) };
        let upright = layer.upright || own.iter().any(|look| !is_ground(look));
        for look in own.iter().filter(|_| upright) {
            self.reach = [0, 1]
                .map(|axis| self.reach[axis].max(jitter::reach(layer.jitter, reach(look.origin, look.size)[axis])));
        }
        self.tiles.push(TileArt { looks, upright, underlay });
    }

    /// Where the tiles of a zone start in [`Art::tiles`]. `plain` has no biomes.
    pub fn skin_table(&self, settings: &Settings, zone: u16) -> usize {
        let biome = (!settings.preset().is_plain).then(|| settings.rules.0.zone_parts(zone).0);
        biome.and_then(|biome| self.skin_tables.get(biome)).copied().unwrap_or(0)
    }

    /// What picks the look of a layer's tile in a cell, and its jitter.
    pub fn hash(settings: &Settings, layer: usize, cell: Cell) -> u32 {
        fold_xy(fold(!settings.fields.table.member_key, layer as u32), cell.x, cell.y)
    }

    /// Factors on the red, green and blue of a layer: the preset's, under the theme's light.
    pub fn tint(&self, settings: &Settings, layer: usize) -> [f32; 3] {
        [0, 1, 2].map(|channel| settings.preset().tints[layer][channel] * self.theme.ambient[channel])
    }

    /// Stands pictures on the bottom of their footprint, or on the middle of their triangle, and centres them.
    fn fitting(
        &self,
        sprite: &Sprite,
        footprint: [u32; 2],
        half: Half,
        is_ground: bool,
        pictures: &[RgbaImage],
    ) -> Result<resample::Fitting, decode::Fault> {
        if is_ground {
            return Ok(resample::Fitting::ground(self.shape));
        }
        let (cell, [across, down]) = (self.cell_pixels, self.shape.pixels.map(|pixels| pixels as i32));
        let (width, height) = pictures.first().map_or((0, 0), RgbaImage::dimensions);
        if width.max(height) > 2 * MAX_PICTURE_CELLS * cell {
            return Err(too_large([width, height].map(|pixels| pixels.div_ceil(cell)), cell));
        }
        let bottom = if half == Half::Whole { down } else { self.shape.to_pixels(half.middle())[1].round() as i32 };
        let left = (footprint[0] as i32 * across - width as i32).div_euclid(2) + self.shape.box_shift(half);
        let fitting = resample::Fitting::new(
            self.shape,
            [left + sprite.offset[0], bottom - height as i32 + sprite.offset[1]],
            pictures,
        );
        let fits = fitting.size.iter().all(|&cells| cells <= MAX_PICTURE_CELLS)
            && reach(fitting.origin, fitting.size).iter().all(|&cells| cells <= MAX_REACH_CELLS);
        if fits { Ok(fitting) } else { Err(too_large(fitting.size, cell)) }
    }

    /// For a hex or a triangle.
    fn add_ground(&mut self, stencils: &Stencils, half: Half, sprite: &Sprite, frames: &[RgbaImage]) {
        let (first, stencil, turns) = (self.pictures.len(), stencils.of(half), sprite.turns % 6);
        let drawn_for = if turns % 2 == 1 { stencils.of(half.opposite()) } else { stencil };
        let prepare = |frame: &RgbaImage| {
            let picture =
                if turns == 0 { stencil.filled(frame) } else { stencil.turned(&drawn_for.filled(frame), turns) };
            (self.resized(&picture, [self.cell_pixels; 2]), stencil.cut(picture))
        };
        let (pictures, originals): (Vec<_>, Vec<_>) = frames.par_iter().map(prepare).unzip();
        self.pictures.extend(pictures);
        self.originals.extend(originals);
        let corner = [self.shape.box_shift(half), 0];
        self.looks.push(Look {
            frames: first..self.pictures.len(),
            fps: sprite.fps,
            origin: [0; 2],
            size: [1; 2],
            corner,
            cut_to: Some(half),
        });
    }

    fn add_look(&mut self, fitting: &resample::Fitting, frames: &[RgbaImage], fps: f32) {
        let (first, resample::Fitting { origin, size, corner, .. }) = (self.pictures.len(), *fitting);
        self.pictures.par_extend(frames.par_iter().map(|frame| fitting.apply(frame, self.pixel_art)));
        self.originals.extend(frames.iter().filter(|_| !self.shape.is_square()).cloned());
        self.looks.push(Look { frames: first..self.pictures.len(), fps, origin, size, corner, cut_to: None });
    }

    /// A frame of a look as it was drawn, with its place in pixels from the top left of its cell's box.
    #[cfg(feature = "export")]
    pub fn as_drawn(&self, look: &Look, frame: usize) -> (&RgbaImage, [i32; 2]) {
        match self.originals.get(look.frames.start + frame) {
            Some(original) => (original, look.corner),
            None => {
                (&self.pictures[look.frames.start + frame], look.origin.map(|cells| cells * self.cell_pixels as i32))
            }
        }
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
            let filter = if self.pixel_art && width > own_width { FilterType::Nearest } else { FilterType::Triangle };
            resize(picture, width, height, filter)
        }
    }
}

/// The files that [`Art::load`] reads for a theme, each once.
#[cfg(feature = "export")]
pub(crate) fn image_files(rules: &Compiled, theme: &Theme) -> Vec<crate::pack::images::ImageFile> {
    let mut names = indexmap::IndexSet::new();
    for skinned in SkinTables::new(rules, theme).skinned_tiles {
        names.extend(skinned.sprites.iter().flat_map(Sprite::images).map(|name| (skinned.is_swapped, name)));
    }
    let file = |(is_swapped, name)| if is_swapped { &theme.source } else { &rules.source }.image_file(name);
    names.into_iter().filter_map(file).collect()
}

/// Left, top, right and bottom of the pixels that show in any of some pictures.
pub(crate) fn visible_part<'a>(pictures: impl Iterator<Item = &'a RgbaImage>) -> [u32; 4] {
    let visible = pictures.flat_map(RgbaImage::enumerate_pixels).filter(|(_, _, pixel)| pixel[3] > 0);
    let boxes = visible.map(|(x, y, _)| [x, y, x + 1, y + 1]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default()
}

fn too_much() -> decode::Fault {
    decode::Fault::new(
        format!("the pack's art is past the limit of {MAX_ART_MIB} MiB"),
        "use fewer or smaller pictures",
    )
}

fn too_large([across, down]: [u32; 2], cell_pixels: u32) -> decode::Fault {
    decode::Fault::new(
        format!("this sprite covers {across}×{down} cells of {cell_pixels} pixels, or lies far from its tile"),
        format!("the limit is {MAX_PICTURE_CELLS} cells; check cell_pixels, variants and frames"),
    )
}
