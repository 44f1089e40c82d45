//! Works out which sprites, meshes and palettes each tile has in each biome, under a theme.

use indexmap::IndexSet;

use super::palette::Palette;
use crate::appearance::{Piece, Skin, Sprite, Theme};
use crate::compile::Rules;
use crate::pack::Span;

/// How to make one tile's variants.
pub(crate) struct SkinnedTile<'a> {
    pub tile: usize,
    /// Whether `sprites` are the theme's files, and not the pack's.
    pub is_swapped: bool,
    pub sprites: &'a [Sprite],
    pub variants: Option<&'a (Vec<usize>, Span)>,
    pub palettes: Vec<&'a Palette>,
    /// The same for its meshes.
    pub is_mesh_swapped: bool,
    pub pieces: Option<&'a [Piece]>,
    pub mesh_palettes: Vec<&'a Palette>,
}

/// A *skin table* has a [`SkinnedTile`] for every tile. Biomes that no skin tells apart share one.
pub(crate) struct SkinTables<'a> {
    pub skinned_tiles: Vec<SkinnedTile<'a>>,
    /// For each skin table, for each tile.
    pub entries: Vec<usize>,
    /// For each biome, where its skin table starts in `entries`. The first skin table is for no biome.
    pub starts: Vec<usize>,
}

impl<'a> SkinTables<'a> {
    pub fn new(rules: &'a Rules, theme: &'a Theme) -> Self {
        let (rules, appearance) = (rules.compiled(), rules.appearance());
        let skins_in = |biome: Option<usize>| {
            let applies =
                |skin: &Skin| skin.biomes.as_ref().is_none_or(|biomes| biome.is_some_and(|biome| biomes[biome]));
            (0..theme.skins.len()).filter(|&skin| applies(&theme.skins[skin])).collect::<Vec<_>>()
        };
        let (mut skin_tables, mut skinned_tiles) = (IndexSet::from([skins_in(None)]), IndexSet::new());
        let start = |biome| skin_tables.insert_full(skins_in(Some(biome))).0 * rules.tiles.len();
        let starts = (0..rules.biomes.len()).map(start).collect();
        let mut entries = Vec::new();
        for (skins, tile) in skin_tables.iter().flat_map(|skins| (0..rules.tiles.len()).map(move |tile| (skins, tile)))
        {
            let own: Vec<_> = skins.iter().copied().filter(|&skin| theme.skins[skin].tiles[tile]).collect();
            entries.push(skinned_tiles.insert_full((tile, own)).0);
        }
        let skinned = |(tile, skins): (usize, Vec<usize>)| {
            let bare = SkinnedTile {
                tile,
                is_swapped: false,
                sprites: &appearance.tiles[tile].sprites,
                variants: None,
                palettes: Vec::new(),
                is_mesh_swapped: false,
                pieces: appearance.tiles[tile].pieces.as_deref(),
                mesh_palettes: Vec::new(),
            };
            // Of a prop's parts, only one draws.
            let skins = skins.into_iter().filter(|_| !rules.tiles[tile].is_part);
            skins.fold(bare, |skinned, skin| skinned.with(&theme.skins[skin]))
        };
        Self { skinned_tiles: skinned_tiles.into_iter().map(skinned).collect(), entries, starts }
    }
}

impl<'a> SkinnedTile<'a> {
    /// A new sprite or mesh undoes what earlier skins did to the old one.
    fn with(mut self, skin: &'a Skin) -> Self {
        if let Some(sprites) = &skin.sprites {
            self = Self { is_swapped: true, sprites, variants: None, palettes: Vec::new(), ..self };
        }
        if let Some(pieces) = &skin.pieces {
            self = Self { is_mesh_swapped: true, pieces: Some(pieces), mesh_palettes: Vec::new(), ..self };
        }
        self.variants = skin.variants.as_ref().or(self.variants);
        let palette = Some(&skin.palette[..]).filter(|palette| !palette.is_empty());
        self.palettes.extend(palette);
        self.mesh_palettes.extend(palette);
        self
    }
}
