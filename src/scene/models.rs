//! Loads the models of every tile under a theme, and reports all that is wrong with them.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Model;
use crate::appearance::{Form, Piece};
use crate::art::{Art, Palette, SkinTables, SkinnedTile, recolored};
use crate::compile::Rules;
use crate::hash;
use crate::mesh::{Lod, Pieces, Texture, levels_of_detail};
use crate::pack::manifest::ColliderSpec;
use crate::pack::{PackError, Problems};

/// How far a mesh may reach from its origin, in cells.
const MAX_REACH: f32 = 30.0;
/// In all levels of all models.
const MAX_TRIANGLES: usize = 1 << 20;

/// One of the interchangeable ways in which a tile stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variant {
    pub model: usize,
    /// Radians about +y.
    pub turn: f32,
    /// Its origin, as a point from the top left corner of its tile's cell.
    pub middle: [f32; 2],
    pub fills: bool,
    pub spins: bool,
    /// Whether it stands at its own point of the land, and not at its cell's lowest corner.
    pub is_loose: bool,
    /// It stands no lower than this. `None` lets it sink.
    pub floats_at: Option<Floor>,
    pub collider: ColliderSpec,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Floor {
    Level,
    Water,
}

#[derive(Debug, Default)]
pub(crate) struct Models {
    pub all: Vec<Model>,
    pub variants: Vec<Variant>,
    /// For each of the art's tiles, its part of `variants`.
    pub tiles: Vec<Range<usize>>,
}

/// The pack or the theme: its files, and what is wrong in its manifest.
struct Supplier<'a> {
    pieces: Pieces<'a>,
    problems: Problems<'a>,
}

struct Loader<'a> {
    rules: &'a Rules,
    art: &'a Art,
    /// Of the pack, then of the theme.
    suppliers: [Supplier<'a>; 2],
    /// By all that makes a model, as text.
    known: FxHashMap<String, Option<usize>>,
    /// Each texture that was recoloured, with the palettes and the result.
    textures: Vec<(Arc<Texture>, Vec<&'a Palette>, Arc<Texture>)>,
    triangles_left: usize,
    models: Models,
}

impl Models {
    pub fn load(rules: &Rules, art: &Art) -> Result<Self, PackError> {
        let SkinTables { skinned_tiles, entries, .. } = SkinTables::new(rules, &art.theme);
        let suppliers = [&rules.appearance().source, &art.theme.source]
            .map(|source| Supplier { pieces: Pieces::new(source), problems: Problems::new(source) });
        let mut loader = Loader {
            rules,
            art,
            suppliers,
            known: FxHashMap::default(),
            textures: Vec::new(),
            triangles_left: MAX_TRIANGLES,
            models: Self::default(),
        };
        let mut done = vec![None; skinned_tiles.len()];
        for (entry, &skinned) in entries.iter().enumerate() {
            let own = done[skinned].get_or_insert_with(|| loader.add_tile(&skinned_tiles[skinned], entry)).clone();
            loader.models.tiles.push(own);
        }
        let [of_pack, of_theme] = &mut loader.suppliers;
        if let Err(error) = of_theme.problems.check() {
            of_pack.problems.absorb(0..0, error);
        }
        of_pack.problems.check().map(|()| loader.models)
    }
}

impl<'a> Loader<'a> {
    /// Returns where the variants of one of the art's tiles are.
    fn add_tile(&mut self, skinned: &SkinnedTile<'a>, entry: usize) -> Range<usize> {
        let (rules, appearance) = (self.rules.compiled(), self.rules.appearance());
        let (tile, layer) = (&rules.tiles[skinned.tile], rules.layer_of(skinned.tile));
        let [width, height] = tile.footprint.map(|cells| cells as f32);
        let [x, y] = rules.layers[layer].half.middle().map(|along| along as f32);
        let middle = [x + (width - 1.0) / 2.0, y - (height - 1.0) / 2.0];
        let is_scattered = appearance.layers[layer].is_scattered;
        let floor = if tile.corners.is_some() { Floor::Level } else { Floor::Water };
        let first = self.models.variants.len();

        for piece in skinned.pieces.unwrap_or_default() {
            let spins = piece.spins.unwrap_or(is_scattered && !piece.fills);
            let variants = self.models_of(skinned, piece).into_iter().map(|model| Variant {
                model,
                turn: -(appearance.tiles[skinned.tile].degrees as f32).to_radians(),
                middle,
                fills: piece.fills,
                spins,
                is_loose: spins || (is_scattered && !piece.fills),
                floats_at: (!piece.sinks).then_some(if piece.fills { Floor::Level } else { floor }),
                collider: piece.collider.unwrap_or(if spins { ColliderSpec::Capsule } else { ColliderSpec::Cell }),
            });
            self.models.variants.extend(variants);
        }
        let sprites = &self.art.tiles[entry];
        for variant in sprites.variants.clone().filter(|_| skinned.pieces.is_none() && sprites.upright) {
            let across = self.art.shape.to_pixels(middle.map(f64::from))[0] as f32;
            let Some(model) = Model::billboard(tile.name.clone(), self.art, variant, across) else { continue };
            self.models.variants.push(Variant {
                model: self.models.all.len(),
                turn: 0.0,
                middle,
                fills: false,
                spins: false,
                is_loose: true,
                floats_at: Some(floor),
                collider: if is_scattered { ColliderSpec::Capsule } else { ColliderSpec::Cell },
            });
            self.models.all.push(model);
        }
        first..self.models.variants.len()
    }

    /// One for a file, and one for each variant of what is grown.
    fn models_of(&mut self, skinned: &SkinnedTile<'a>, piece: &Piece) -> Vec<usize> {
        let count = if let Form::Grown { variants, .. } = piece.form { variants } else { 1 };
        let shape = self.rules.appearance().tiles[skinned.tile].shape;
        let mut models = Vec::new();
        for variant in 0..count {
            let Piece { form, scale, degrees, offset, fills, .. } = piece;
            let look = (skinned.is_mesh_swapped, &skinned.mesh_palettes);
            let key = format!("{:?}", (form, variant, shape, scale, degrees, offset, fills, look));
            if !self.known.contains_key(&key) {
                let loaded = self.add_model(skinned, piece, variant).map_err(|[message, fix]| {
                    self.suppliers[usize::from(skinned.is_mesh_swapped)].problems.add(piece.span.clone(), message, fix);
                });
                self.known.insert(key.clone(), loaded.ok());
            }
            models.extend(self.known[&key]);
        }
        models
    }

    fn add_model(&mut self, skinned: &SkinnedTile<'a>, piece: &Piece, variant: u32) -> Result<usize, [String; 2]> {
        let appearance = self.rules.appearance();
        let (name, mut lods) = match &piece.form {
            Form::Files(names) => {
                let shape = appearance.tiles[skinned.tile].shape.unwrap_or("*");
                let names = Vec::from_iter(names.iter().map(|name| name.replace('*', shape)));
                let pieces = &mut self.suppliers[usize::from(skinned.is_mesh_swapped)].pieces;
                let given = names.iter().map(|name| pieces.read(name)).collect::<Result<_, _>>()?;
                (stem(&names[0]).to_owned(), levels_of_detail(given, piece.fills))
            }
            Form::Grown { growth, seed, .. } => {
                let name = &self.rules.compiled().tiles[skinned.tile].name;
                (format!("{name}_{variant}"), self.rules.grown.grow(growth, hash::fold(*seed, variant)).to_vec())
            }
        };
        for lod in &mut lods {
            lod.mesh.transform(piece.placement(appearance.cell_size));
            lod.error *= piece.unit(appearance.cell_size);
            self.recolor(lod, &skinned.mesh_palettes);
        }
        if lods.first().is_none_or(|finest| finest.mesh.primitives.is_empty()) {
            return Err([format!("the mesh `{name}` has no triangles"), "write `mesh = []` to show nothing".into()]);
        }
        let reach = lods.iter().flat_map(|lod| lod.mesh.bounds()).flatten().map(f32::abs).fold(0.0, f32::max);
        if reach > MAX_REACH {
            let fix = format!("the limit is {MAX_REACH} cells; check its `scale` and the pack's `cell_size`");
            return Err([format!("the mesh `{name}` reaches {reach:.0} cells from its origin"), fix]);
        }
        let triangles = lods.iter().map(|lod| lod.mesh.triangle_count()).sum();
        self.triangles_left = self.triangles_left.checked_sub(triangles).ok_or_else(|| {
            [
                format!("the pack's meshes are past the limit of {MAX_TRIANGLES} triangles"),
                "use fewer or simpler meshes".into(),
            ]
        })?;
        self.models.all.push(Model::new(name, lods));
        Ok(self.models.all.len() - 1)
    }

    /// With a texture, the colours of vertices are only factors, and stay.
    fn recolor(&mut self, lod: &mut Lod, palettes: &[&'a Palette]) {
        let moved = |[r, g, b]: [u8; 3]| {
            let [r, g, b, _] = palettes.iter().fold([r, g, b, u8::MAX], |color, palette| recolored(color, palette));
            [r, g, b]
        };
        for primitive in lod.mesh.primitives.iter_mut().filter(|_| !palettes.is_empty()) {
            let Some(texture) = &mut primitive.material.texture else {
                for vertex in &mut primitive.vertices {
                    vertex.color = moved(vertex.color);
                }
                continue;
            };
            let known = self.textures.iter().find(|(from, own, _)| Arc::ptr_eq(from, texture) && own == palettes);
            if let Some((.., recolored)) = known {
                *texture = recolored.clone();
                continue;
            }
            let mut own = Texture::clone(texture);
            for [r, g, b, _] in own.rgba.as_chunks_mut().0 {
                [*r, *g, *b] = moved([*r, *g, *b]);
            }
            let before = std::mem::replace(texture, Arc::new(own));
            self.textures.push((before, palettes.to_vec(), texture.clone()));
        }
    }
}

/// The name of a node, or else that of a file without its folder and its ending.
fn stem(name: &str) -> &str {
    let file = || name.rsplit(['/', '\\']).next().unwrap_or(name);
    name.rsplit_once('#').map_or_else(|| file().rsplit_once('.').map_or(file(), |(stem, _)| stem), |(_, node)| node)
}
