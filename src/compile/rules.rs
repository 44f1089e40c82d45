//! Tells a game about a compiled pack: its presets, layers and tiles.

use std::fmt;
use std::sync::Arc;

use super::Rules;
use crate::appearance::Appearance;
use crate::generator::Generator;
use crate::grid::{Grid, Half};
use crate::pack::manifest::Manifest;
use crate::pack::{PackError, Problem};
use crate::rules::{Compiled, Entry, Gameplay, Knob, LayerId, Link, TileId};

impl fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Rules")
            .field("id", &self.id())
            .field("generator", &self.generator())
            .finish_non_exhaustive()
    }
}

impl Rules {
    /// What decides tiles.
    pub(crate) fn compiled(&self) -> &Arc<Compiled> {
        &self.compiled
    }

    /// How they look.
    pub(crate) fn appearance(&self) -> &Arc<Appearance> {
        &self.appearance
    }

    /// If the pack was learnt from a map or a bitmap: how much its worlds are like that.
    pub fn likeness(&self) -> Option<crate::pack::Likeness> {
        self.pack.likeness
    }

    #[cfg(any(feature = "save", feature = "export"))]
    pub(crate) fn pack(&self) -> &super::Pack {
        &self.pack
    }

    #[cfg(all(feature = "bundle", feature = "export"))]
    pub(crate) fn fit_entry(&self) -> &[u8] {
        &self.fit_entry
    }

    /// Itself, or its pack compiled again if it was compiled for another generator.
    pub(crate) fn for_generator(self, generator: Generator) -> Result<Self, PackError> {
        if self.generator() == generator { Ok(self) } else { self.pack.generator(generator).compile() }
    }

    fn manifest(&self) -> &Manifest {
        &self.pack.parsed.manifest
    }

    /// The pack's id.
    pub fn id(&self) -> &str {
        self.manifest().id.get_ref()
    }

    /// The pack's version.
    pub fn version(&self) -> &str {
        &self.manifest().version
    }

    /// The pack's licence.
    pub fn license(&self) -> &str {
        &self.manifest().license
    }

    /// The pack's description of itself, which may be empty.
    pub fn description(&self) -> &str {
        &self.manifest().description
    }

    /// The generator that it was compiled for.
    pub fn generator(&self) -> Generator {
        self.compiled.generator
    }

    /// The shape of its cells.
    pub fn grid(&self) -> Grid {
        self.compiled.shape
    }

    /// The presets' names. The first is the default, and the last is `plain`.
    pub fn presets(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.compiled.presets.iter().map(|preset| preset.name.as_str())
    }

    /// The themes' names. The first, if there is any, is the default.
    pub fn themes(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.appearance.themes.iter().map(|theme| theme.name.as_str())
    }

    /// The biomes' names, each once.
    pub fn biomes(&self) -> impl Iterator<Item = &str> + Clone {
        indexmap::IndexSet::<_>::from_iter(self.compiled.biomes.iter().map(|biome| biome.name.as_str())).into_iter()
    }

    /// The kinds of site, as [`World::nearest_sites`](crate::World::nearest_sites) takes them.
    pub fn site_kinds(&self) -> impl Iterator<Item = &str> + Clone {
        self.compiled.landmarks.sites.iter().map(|site| site.name.as_str())
    }

    /// The fields' names.
    pub fn fields(&self) -> impl Iterator<Item = &str> + Clone {
        self.compiled.fields().iter().map(|field| field.name.as_str())
    }

    /// The numbers that a user can set.
    pub fn knobs(&self) -> &[Knob] {
        &self.compiled.knobs
    }

    /// The layers, from the bottom up.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = LayerId> + Clone + use<> {
        (0..self.compiled.layers.len() as u8).map(LayerId)
    }

    /// The layer of this name.
    pub fn layer(&self, name: &str) -> Option<LayerId> {
        self.layers().find(|&layer| self.layer_name(layer) == name)
    }

    /// A layer's name.
    pub fn layer_name(&self, layer: LayerId) -> &str {
        self.compiled.layers.get(layer.index()).map_or("", |layer| &layer.name)
    }

    /// The part of each cell that a layer fills.
    pub fn layer_half(&self, layer: LayerId) -> Half {
        self.compiled.layers.get(layer.index()).map_or(Half::Whole, |layer| layer.half)
    }

    /// A layer's tiles.
    pub fn tiles(&self, layer: LayerId) -> impl ExactSizeIterator<Item = TileId> + Clone + use<> {
        self.compiled
            .layers
            .get(layer.index())
            .map_or(0..0, |layer| layer.tiles.clone())
            .map(|tile| TileId(tile as u16))
    }

    /// A tile's name within its layer.
    pub fn tile_name(&self, tile: TileId) -> &str {
        self.compiled.tiles.get(tile.index()).map_or("", |tile| &tile.name)
    }

    /// What an editor lists a tile as: its name, or that of its prop. It is `None` for those that come with another tile:
    /// borders, and all but one part of a prop.
    pub fn palette_name(&self, tile: TileId) -> Option<&str> {
        let tile = self.compiled.tiles.get(tile.index())?;
        let is_whole = !matches!(tile.entry, Entry::Border { .. }) && !tile.is_part;
        is_whole.then(|| tile.prop.as_deref().unwrap_or(&tile.name))
    }

    /// A tile's weight as authored.
    pub fn tile_weight(&self, tile: TileId) -> f64 {
        self.compiled.tiles.get(tile.index()).map_or(0.0, |tile| tile.weight)
    }

    /// What a tile means to a game.
    pub fn gameplay(&self, tile: TileId) -> &Gameplay {
        self.compiled.tiles.get(tile.index()).map_or(const { &Gameplay::NONE }, |tile| &tile.gameplay)
    }

    /// Whether a tile stands for nothing, as the first tile of a layer of props does. A pack says so with `empty`, or
    /// by giving the tile no sprite. No theme changes that.
    pub fn is_empty(&self, tile: TileId) -> bool {
        self.compiled.tiles.get(tile.index()).is_none_or(|tile| tile.is_empty)
    }

    /// The allowed pairs as authored, before merging: one way across each side, and from
    /// each layer to each one below it.
    pub fn links(&self) -> Vec<Link> {
        self.compiled.authored_links()
    }

    /// The files on the disk that its pack has read or looked for so far. Art is read when it is first drawn.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        self.pack.parsed.source.noted_files(true)
    }

    /// Faults that do not stop generation, such as a tile that can never be placed, a frozen layer, an `extends` that
    /// a folder hides, or what an import has to tell. Blocks that fall back are not among them: see
    /// [`World::fallback_chunks`](crate::World::fallback_chunks).
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
