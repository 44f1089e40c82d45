//! Checks a pack and compiles it: a manifest in, immutable masks and integer weights out.
//!
//! `tiles` expands the short forms, `sockets` turns them into links, `reduce` makes the problem
//! small, and `component` lays out what is left for the solvers. `climate` reads fields, biomes
//! and presets, from which `weights` makes each preset's tables.

mod climate;
mod component;
mod reduce;
mod sockets;
mod sprite;
mod strategy;
mod tiles;
mod weights;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use climate::{Biome, MAX_FIELDS, MAX_OCTAVES, Preset, Shading};
#[cfg(feature = "render")]
pub(crate) use climate::{MAX_BIOMES, MAX_RAMP_STOPS};
pub(crate) use component::{Channel, Class, Component, FAN};
#[cfg(all(test, feature = "gpu"))]
pub(crate) use sockets::SQUARE;
#[cfg(feature = "art")]
pub(crate) use sprite::{Paint, Sprite};
pub(crate) use strategy::{Background, MAX_PERIOD, Strategy};
pub(crate) use tiles::Tile;
pub(crate) use weights::{Choice, ComponentWeights, Weights};

pub(crate) use crate::pack::manifest::Order;
use crate::pack::{Pack, PackError, Problem, Problems, Source, Span};

/// The most layers that a pack may have.
pub(crate) const MAX_LAYERS: usize = 16;
/// The most tiles, after merging, among layers that constrain each other.
pub(crate) const MAX_CLASSES: usize = 1024;

/// Names a tile within its [`Rules`]. Ids run through the layers from the bottom up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct TileId(pub(crate) u16);

impl TileId {
    /// Its position among all the pack's tiles.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Names a layer within its [`Rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LayerId(pub(crate) u8);

impl LayerId {
    /// Its position, counted from the bottom.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub name: String,
    pub span: Span,
    /// Whether its sprites stand up and are sorted by y.
    pub upright: bool,
    pub terrains: Vec<String>,
    /// Its part of [`Compiled::tiles`].
    pub tiles: Range<usize>,
    /// Its tiles after merging, without those that can never be placed.
    pub classes: Vec<Class>,
    /// Where a block stores its classes. A layer of one class needs no solving and has no plane.
    pub plane: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub id: String,
    pub version: String,
    pub license: String,
    pub description: String,
    pub source: Arc<Source>,
    pub cell_pixels: u32,
    pub pixel_art: bool,
    pub layers: Vec<Layer>,
    pub tiles: Vec<Tile>,
    pub components: Vec<Component>,
    pub biomes: Vec<Biome>,
    pub presets: Vec<Preset>,
    pub shading: Option<Shading>,
    pub warnings: Vec<Problem>,
}

impl Compiled {
    /// Everything but the components' strategies, which come from trials unless the pack names them.
    pub fn new(pack: &Pack) -> Result<Self, PackError> {
        Self::on_grid(pack, &sockets::SQUARE)
    }

    pub fn on_grid(pack: &Pack, grid: &[sockets::Adjacency]) -> Result<Self, PackError> {
        let manifest = &pack.manifest;
        let mut problems = Problems::new(&pack.source);
        let cell_pixels = sprite::cell_pixels(manifest, &mut problems);
        let (mut layers, tiles) = tiles::expand(manifest, &mut problems);
        let climate = climate::read(manifest, &layers, &tiles, &mut problems);
        sockets::check(&layers, &tiles, &mut problems);
        problems.check()?;

        let mut warnings = Problems::new(&pack.source);
        let links = sockets::links(&layers, &tiles, grid);
        let links = reduce::reduce(&mut layers, &tiles, links, &mut problems, &mut warnings);
        problems.check()?;
        let mut components = component::split(&mut layers, &links, &mut problems);
        problems.check()?;
        strategy::read(&manifest.solver, &layers, &tiles, &mut components, &mut problems);
        problems.check()?;

        Ok(Self {
            id: manifest.id.get_ref().clone(),
            version: manifest.version.clone(),
            license: manifest.license.clone(),
            description: manifest.description.clone(),
            source: pack.source.clone(),
            cell_pixels,
            pixel_art: manifest.pixel_art.unwrap_or(cell_pixels <= 32),
            layers,
            tiles,
            components,
            biomes: climate.biomes,
            presets: climate.presets,
            shading: climate.shading,
            warnings: warnings.take(),
        })
    }

    /// How many layers a block stores.
    pub fn planes(&self) -> usize {
        self.layers.iter().filter(|layer| layer.plane.is_some()).count()
    }

    /// Rows in each weight table. A pack without biomes still has one.
    pub fn biome_rows(&self) -> usize {
        self.biomes.len().max(1)
    }
}

/// Which tiles of layer `b` may stand at `offset` from which tiles of layer `a`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The layer of each pair's first tile.
    pub a: LayerId,
    /// The layer of its second.
    pub b: LayerId,
    /// Cells right and down.
    pub offset: [i32; 2],
    /// The pairs that are allowed.
    pub pairs: Vec<[TileId; 2]>,
}

/// A compiled pack: all that a [`World`](crate::World) needs to know. Clones share their data.
#[derive(Clone, Debug)]
pub struct Rules(pub(crate) Arc<Compiled>);

impl Rules {
    /// The pack's id.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The pack's version.
    pub fn version(&self) -> &str {
        &self.0.version
    }

    /// The pack's licence.
    pub fn license(&self) -> &str {
        &self.0.license
    }

    /// The pack's description of itself, which may be empty.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    /// The shape of its grid.
    pub fn topology(&self) -> &'static str {
        "square"
    }

    /// The presets' names. The first is the default, and the last is `plain`.
    pub fn presets(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.presets.iter().map(|preset| preset.name.as_str())
    }

    /// The layers, from the bottom up.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = LayerId> + Clone + use<> {
        (0..self.0.layers.len() as u8).map(LayerId)
    }

    /// The layer of this name.
    pub fn layer(&self, name: &str) -> Option<LayerId> {
        self.layers().find(|&layer| self.layer_name(layer) == name)
    }

    /// A layer's name. Panics if the id comes from other rules and is out of range.
    pub fn layer_name(&self, layer: LayerId) -> &str {
        &self.0.layers[layer.index()].name
    }

    /// A layer's tiles. Panics if the id comes from other rules and is out of range.
    pub fn tiles(&self, layer: LayerId) -> impl ExactSizeIterator<Item = TileId> + Clone + use<> {
        self.0.layers[layer.index()].tiles.clone().map(|tile| TileId(tile as u16))
    }

    /// A tile's name within its layer. Panics if the id comes from other rules and is out of range.
    pub fn tile_name(&self, tile: TileId) -> &str {
        &self.0.tiles[tile.index()].name
    }

    /// A tile's weight as authored. Panics if the id comes from other rules and is out of range.
    pub fn tile_weight(&self, tile: TileId) -> f64 {
        self.0.tiles[tile.index()].weight
    }

    /// The allowed pairs as authored, before merging: east and south within each layer, and from
    /// each layer to each one below it.
    pub fn links(&self) -> Vec<Link> {
        let Compiled { layers, tiles, .. } = &*self.0;
        let id = |layer: usize, tile: usize| TileId((layers[layer].tiles.start + tile) as u16);
        let list = |link: sockets::Link| {
            let rows = link.allowed.iter().enumerate();
            Link {
                a: LayerId(link.from as u8),
                b: LayerId(link.to as u8),
                offset: link.offset,
                pairs: rows.flat_map(|(a, row)| row.ones().map(move |b| [id(link.from, a), id(link.to, b)])).collect(),
            }
        };
        sockets::one_way(layers, tiles, &sockets::SQUARE).into_iter().map(list).collect()
    }

    /// Faults that do not stop generation, such as a tile that can never be placed.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }
}
