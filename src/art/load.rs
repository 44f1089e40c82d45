//! Loads the pictures of every tile under a theme, and reports all that is wrong with them.

use std::ops::Range;
use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;

use super::resample::{self, Fitting};
use super::sheets::{Fault, Placement, Sheets};
use super::skin_table::{SkinTables, SkinnedTile};
use super::stencil::Stencils;
use super::{Art, MAX_PICTURE_CELLS, TileArt, Variant, jitter, palette};
use crate::appearance::{Appearance, Sprite, Theme};
use crate::compile::Rules;
use crate::grid::Half;
use crate::images::MAX_ART_MIB;
use crate::pack::{PackError, Problems, Source};
use crate::rules::Compiled;

/// How far a picture may reach from the cell of its tile.
const MAX_REACH_CELLS: u32 = 16;

impl Art {
    pub fn load(rules: &Rules, theme: &Arc<Theme>) -> Result<Self, PackError> {
        let SkinTables { skinned_tiles, entries, starts } = SkinTables::new(rules, theme);
        let shape = rules.grid();
        let supplier = |source, is_swapped: bool| {
            let own = skinned_tiles.iter().filter(|skinned| skinned.is_swapped == is_swapped);
            let sheets = Sheets::load(source, own.flat_map(|skinned| skinned.sprites), shape);
            Supplier {
                sheets,
                #[cfg(feature = "mesh")]
                pieces: crate::mesh::Pieces::new(source),
                problems: Problems::new(source as &Source),
            }
        };
        let mut loader = Loader {
            rules: rules.compiled(),
            appearance: rules.appearance(),
            of_pack: supplier(&rules.appearance().source, false),
            of_theme: supplier(&theme.source, true),
            stencils: Stencils::new(shape),
            #[cfg(feature = "mesh")]
            grown: &rules.grown,
            bytes_left: MAX_ART_MIB << 20,
            art: Self {
                appearance: rules.appearance().clone(),
                theme: theme.clone(),
                shape,
                cell_pixels: resample::cell_pixels(shape),
                originals: Vec::new(),
                pictures: Vec::new(),
                variants: Vec::new(),
                tiles: Vec::new(),
                skin_tables: starts,
                reach: [0; 2],
            },
        };
        let variants: Vec<_> = skinned_tiles.iter().map(|skinned| loader.add_tile_variants(skinned)).collect();
        if let Err(error) = loader.of_theme.problems.check() {
            loader.of_pack.problems.absorb(0..0, error);
        }
        loader.of_pack.problems.check()?;
        for skin_table in entries.chunks(loader.rules.tiles.len()) {
            loader.add_skin_table(|tile| (&skinned_tiles[skin_table[tile]], variants[skin_table[tile]].clone()));
        }
        Ok(loader.art)
    }

    /// Adds a variant that no tile has, with its top left this many pixels from that of its cell's box.
    #[cfg(feature = "render")]
    pub fn add_sprite(&mut self, corner: [i32; 2], frames: &[RgbaImage]) {
        self.add_variant(&Fitting::new(self.shape, corner, frames), frames, 0.0);
    }

    fn add_variant(&mut self, fitting: &Fitting, frames: &[RgbaImage], fps: f32) {
        let first = self.pictures.len();
        let Fitting { origin, size, corner, .. } = *fitting;
        self.pictures.par_extend(frames.par_iter().map(|frame| fitting.apply(frame, self.appearance.pixel_art)));
        self.originals.extend(frames.iter().filter(|_| !self.shape.is_square()).cloned());
        self.variants.push(Variant { frames: first..self.pictures.len(), fps, origin, size, corner, cut_to: None });
    }
}

/// The pack or the theme: its images, and what is wrong in its file.
struct Supplier<'a> {
    sheets: Sheets<'a>,
    #[cfg(feature = "mesh")]
    pieces: crate::mesh::Pieces<'a>,
    problems: Problems<'a>,
}

struct Loader<'a> {
    rules: &'a Compiled,
    appearance: &'a Appearance,
    of_pack: Supplier<'a>,
    of_theme: Supplier<'a>,
    stencils: Stencils,
    #[cfg(feature = "mesh")]
    grown: &'a crate::mesh::GrowthCache,
    bytes_left: usize,
    art: Art,
}

impl<'a> Loader<'a> {
    fn supplier(&mut self, skinned: &SkinnedTile) -> &mut Supplier<'a> {
        if skinned.is_swapped { &mut self.of_theme } else { &mut self.of_pack }
    }

    /// Returns where a tile's variants are in the art.
    fn add_tile_variants(&mut self, skinned: &SkinnedTile) -> Range<usize> {
        let first = self.art.variants.len();
        for sprite in skinned.sprites {
            if let Err(fault) = self.add_variants(skinned, sprite) {
                self.supplier(skinned).problems.add(sprite.span.clone(), fault.message, fault.fix);
            }
        }
        #[cfg(feature = "mesh")]
        if skinned.sprites.is_empty() && !self.rules.tiles[skinned.tile].is_empty {
            self.add_top_views(skinned);
        }
        if let Some((kept, span)) = skinned.variants.filter(|_| self.art.variants.len() > first) {
            let all = self.art.variants.split_off(first);
            self.art.variants.extend(kept.iter().filter_map(|&variant| all.get(variant).cloned()));
            if kept.iter().any(|&variant| variant >= all.len()) {
                let message = format!("this lists a variant past the {} that a tile has", all.len());
                self.of_theme.problems.add(span.clone(), message, format!("use positions from 0 to {}", all.len() - 1));
            }
        }
        let variants = &self.art.variants[first..];
        if variants.iter().any(|variant| variant.cut_to.is_some() != variants[0].cut_to.is_some()) {
            let tile = &self.rules.tiles[skinned.tile];
            let message = format!("some variants of the tile `{}` are ground, and some are not", tile.name);
            let fix = "give all of them the size of a cell, or make its layer `upright`";
            self.of_pack.problems.add(tile.span.clone(), message, fix);
        }
        first..self.art.variants.len()
    }

    /// Adds each variant of a sprite.
    fn add_variants(&mut self, skinned: &SkinnedTile, sprite: &Sprite) -> Result<(), Fault> {
        let shape = self.art.shape;
        let layer = self.rules.layer_of(skinned.tile);
        let placement = Placement {
            half: self.rules.layers[layer].half,
            footprint: self.rules.tiles[skinned.tile].footprint,
            corner_mask: self.appearance.tiles[skinned.tile].corner_mask,
        };
        let mut pictures = self.supplier(skinned).sheets.pictures(sprite, placement)?;
        for palette in &skinned.palettes {
            pictures.par_iter_mut().for_each(|picture| palette::recolor(picture, palette));
        }
        let fills_a_cell = pictures.first().is_some_and(|own| <[u32; 2]>::from(own.dimensions()) == shape.pixels)
            && sprite.offset == [0; 2]
            && placement.footprint == [1; 2];
        let is_ground = fills_a_cell && self.may_have_ground(layer);
        let fitting = if is_ground { Fitting::ground(shape) } else { self.stand(sprite, placement, &pictures)? };

        self.spend(&fitting, pictures.len())?;
        for frames in pictures.chunks(sprite.frames as usize) {
            if is_ground && shape.slant().is_some() {
                self.add_cut_ground(placement.half, sprite.turns, frames, sprite.fps);
            } else {
                self.art.add_variant(&fitting, frames, sprite.fps);
            }
        }
        Ok(())
    }

    /// Adds a variant for each of a tile's meshes.
    #[cfg(feature = "mesh")]
    fn add_top_views(&mut self, skinned: &SkinnedTile) {
        use super::top_views::{self, Camera};

        let supplier = if skinned.is_mesh_swapped { &mut self.of_theme } else { &mut self.of_pack };
        let mut meshes = Vec::new();
        for piece in skinned.pieces.unwrap_or_default() {
            match top_views::meshes(piece, skinned, self.appearance, &mut supplier.pieces, self.grown) {
                Ok(own) => meshes.extend(own.into_iter().map(|mesh| (mesh, piece.fills))),
                Err([message, fix]) => supplier.problems.add(piece.span.clone(), message, fix),
            }
        }
        let (tile, layer) = (&self.rules.tiles[skinned.tile], self.rules.layer_of(skinned.tile));
        let camera = Camera::new(self.rules, skinned.tile);
        let is_ground = tile.footprint == [1; 2]
            && self.may_have_ground(layer)
            && meshes.iter().all(|(mesh, fills)| *fills || camera.wider_frame(mesh).is_none());
        for (mesh, fills) in meshes {
            let frame = if is_ground { None } else { camera.wider_frame(&mesh) }.unwrap_or(camera.cell_frame());
            let mut pictures = [camera.picture(&mesh, frame, fills && is_ground)];
            for palette in &skinned.mesh_palettes {
                palette::recolor(&mut pictures[0], palette);
            }
            let shape = self.art.shape;
            let fitting = if is_ground { Fitting::ground(shape) } else { Fitting::new(shape, frame.corner, &pictures) };
            if let Err(fault) = self.spend(&fitting, 1) {
                return self.of_pack.problems.add(tile.span.clone(), fault.message, fault.fix);
            }
            if is_ground && shape.slant().is_some() {
                self.add_cut_ground(self.rules.layers[layer].half, 0, &pictures, 0.0);
            } else {
                self.art.add_variant(&fitting, &pictures, 0.0);
            }
        }
    }

    /// Counts some pictures towards the limit.
    fn spend(&mut self, fitting: &Fitting, pictures: usize) -> Result<(), Fault> {
        let bytes = pictures * (fitting.size[0] * fitting.size[1] * self.art.cell_pixels.pow(2) * 4) as usize;
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(too_much)?;
        Ok(())
    }

    /// Tiled lets a tile overlap its neighbours in order, which only sprites do. An underlay is always ground.
    fn may_have_ground(&self, layer: usize) -> bool {
        let tiles = &self.appearance.tiles[self.rules.layers[layer].tiles.clone()];
        !self.appearance.layers[layer].upright
            && (!self.appearance.layer_by_layer || tiles.iter().any(|tile| tile.underlay.is_some()))
    }

    /// Stands pictures on the bottom of their footprint, or on the middle of their triangle, and centres them.
    fn stand(
        &self,
        sprite: &Sprite,
        Placement { half, footprint, .. }: Placement,
        pictures: &[RgbaImage],
    ) -> Result<Fitting, Fault> {
        let Art { shape, cell_pixels, .. } = self.art;
        let [across, down] = shape.pixels.map(|pixels| pixels as i32);
        let (width, height) = pictures.first().map_or((0, 0), RgbaImage::dimensions);
        if width.max(height) > 2 * MAX_PICTURE_CELLS * cell_pixels {
            return Err(too_large([width, height].map(|pixels| pixels.div_ceil(cell_pixels)), cell_pixels));
        }
        let bottom = if half == Half::Whole { down } else { shape.to_pixels(half.middle())[1].round() as i32 };
        let left = (footprint[0] as i32 * across - width as i32).div_euclid(2) + shape.box_shift(half);
        let fitting =
            Fitting::new(shape, [left + sprite.offset[0], bottom - height as i32 + sprite.offset[1]], pictures);
        let fits = fitting.size.iter().all(|&cells| cells <= MAX_PICTURE_CELLS)
            && reach(fitting.origin, fitting.size).iter().all(|&cells| cells <= MAX_REACH_CELLS);
        if fits { Ok(fitting) } else { Err(too_large(fitting.size, cell_pixels)) }
    }

    /// Adds a variant that is cut to a hex or a triangle.
    fn add_cut_ground(&mut self, half: Half, turns: u32, frames: &[RgbaImage], fps: f32) {
        let art = &mut self.art;
        let stencil = self.stencils.of(half);
        let turns = turns % 6;
        let drawn_for = if turns % 2 == 1 { self.stencils.of(half.opposite()) } else { stencil };
        let prepare = |frame: &RgbaImage| {
            let picture =
                if turns == 0 { stencil.filled(frame) } else { stencil.turned(&drawn_for.filled(frame), turns) };
            (art.resized(&picture, [art.cell_pixels; 2]), stencil.cut(picture))
        };
        let (pictures, originals): (Vec<_>, Vec<_>) = frames.par_iter().map(prepare).unzip();
        art.variants.push(Variant {
            frames: art.pictures.len()..art.pictures.len() + pictures.len(),
            fps,
            origin: [0; 2],
            size: [1; 2],
            corner: [art.shape.box_shift(half), 0],
            cut_to: Some(half),
        });
        art.pictures.extend(pictures);
        art.originals.extend(originals);
    }

    /// Adds an entry for every tile, with the skin and the variants that `skin_of` gives it.
    fn add_skin_table<'s>(&mut self, skin_of: impl Fn(usize) -> (&'s SkinnedTile<'s>, Range<usize>)) {
        let art = &mut self.art;
        let start = art.tiles.len();
        let is_slanted = art.shape.slant().is_some();
        let is_ground = |variant: &Variant| {
            if is_slanted { variant.cut_to.is_some() } else { variant.origin == [0; 2] && variant.size == [1; 2] }
        };
        for (layer, style) in self.rules.layers.iter().zip(&self.appearance.layers) {
            for tile in layer.tiles.clone() {
                let (skinned, range) = skin_of(tile);
                // From afar, the sprite of a mesh that fills its cell takes its place.
                let is_modelled = skinned.pieces.is_some_and(|pieces| !pieces.iter().any(|piece| piece.fills));
                let variants = &art.variants[range.clone()];
                let upright = style.upright || !variants.iter().all(is_ground);
                for variant in variants.iter().filter(|_| upright) {
                    let own = reach(variant.origin, variant.size);
                    art.reach = [0, 1].map(|axis| art.reach[axis].max(jitter::reach(style.jitter, own[axis])));
                }
                let underlay = self.appearance.tiles[tile].underlay.map(|tile| start + tile.index());
                art.tiles.push(TileArt { variants: range, upright, is_modelled, underlay });
            }
        }
    }
}

/// The most cells by which a picture reaches from its tile, along x and y.
fn reach(origin: [i32; 2], size: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| (-origin[axis]).max(origin[axis] + size[axis] as i32 - 1) as u32)
}

fn too_much() -> Fault {
    Fault::new(format!("the pack's art is past the limit of {MAX_ART_MIB} MiB"), "use fewer or smaller pictures")
}

fn too_large([across, down]: [u32; 2], cell_pixels: u32) -> Fault {
    Fault::new(
        format!("this sprite covers {across}×{down} cells of {cell_pixels} pixels, or lies far from its tile"),
        format!("the limit is {MAX_PICTURE_CELLS} cells; check cell_pixels, variants and frames"),
    )
}
