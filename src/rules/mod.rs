//! Checks a pack, and compiles it to immutable masks and integer weights.
//!
//! `tiles` expands the short forms, `sockets` turns them into links, `reduce` makes the problem
//! small, and `component` lays out what is left for the solvers. `reader` and the files that extend
//! it check the remaining tables, from which `weights` makes each preset's.

mod biome;
mod component;
mod connect;
mod field;
mod gameplay;
mod kinds;
mod landmarks;
mod preset;
mod reader;
mod reduce;
mod shape;
mod sockets;
mod sprite;
mod stamp;
mod stand_ins;
mod strategy;
mod theme;
mod tiles;
mod weights;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use biome::BIOMES;
pub(crate) use biome::{Biome, MAX_BIOMES, WeightOverrides};
pub(crate) use component::{Channel, Class, Component, FAN};
pub(crate) use connect::{Connect, Role};
#[cfg(feature = "render")]
pub(crate) use field::MAX_RAMP_STOPS;
pub(crate) use field::{Field, LONG_WAVE_SHIFT, MAX_FIELDS, MAX_OCTAVES, NoiseWave, Shading};
pub use gameplay::{Gameplay, Property};
pub(crate) use kinds::{KindLink, Kinds};
pub(crate) use landmarks::{Bands, Landmarks, Rivers, Roads};
pub use preset::Knob;
pub(crate) use preset::Preset;
pub(crate) use reader::Bounds;
use reader::{Reader, listed};
pub(crate) use sockets::{beyond, without_partner};
pub(crate) use sprite::Jitter;
#[cfg(feature = "art")]
pub(crate) use sprite::{Cut, Paint, Sprite};
pub(crate) use stamp::{Force, Stamp};
pub(crate) use stand_ins::StandIn;
pub(crate) use strategy::{Background, MAX_PERIOD, Strategy};
#[cfg(feature = "art")]
pub(crate) use theme::Skin;
pub(crate) use theme::Theme;
pub(crate) use tiles::Tile;
pub(crate) use weights::{Choice, ComponentWeights, Weights};
#[cfg(feature = "import")]
pub(crate) use {sprite::MAX_SEQUENCE, strategy::MAX_NAMED_PERIOD, tiles::MAX_TILES_IN_LAYER, tiles::MAX_WEIGHT};

use crate::grid::{Grid, Half};
pub(crate) use crate::pack::manifest::Order;
use crate::pack::{Address, Origin, Pack, PackError, Problem, Problems, Source, Span};

/// The most layers that a pack may have.
pub(crate) const MAX_LAYERS: usize = 16;
/// The most tiles, after merging, among layers that constrain each other.
pub(crate) const MAX_CLASSES: usize = 1024;

/// The widest spacing of a scattered layer, in cells.
pub(crate) const MAX_SPACING: usize = 4;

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
    /// As its author knows it. On a triangle grid that names two layers, of which the down triangles' comes first.
    pub family: String,
    pub half: Half,
    pub span: Span,
    /// Whether its sprites stand up and are sorted by y.
    pub upright: bool,
    /// Whether it fits itself to the layers beneath, and never changes them.
    pub follows: bool,
    pub opt_in: bool,
    /// Whether only pins heed its `down` sockets, so that the solvers keep it apart from the layers beneath.
    pub down_for_pins: bool,
    /// The offsets at which two of its tiles, other than the first, never stand.
    pub crowding: Vec<[i32; 2]>,
    pub jitter: Jitter,
    pub terrains: Vec<String>,
    /// Its part of [`Compiled::tiles`].
    pub tiles: Range<usize>,
    /// Its tiles after merging, without those that can never be placed.
    pub classes: Vec<Class>,
    /// Where a block stores its classes. A layer of one class needs no solving and has no plane.
    pub plane: Option<usize>,
}

impl Layer {
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.family == name
    }
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub id: String,
    pub version: String,
    pub license: String,
    pub description: String,
    pub source: Arc<Source>,
    pub shape: Grid,
    /// Whether each upright layer is drawn whole, and not row by row with the others.
    pub layer_by_layer: bool,
    pub pixel_art: bool,
    pub layers: Vec<Layer>,
    pub tiles: Vec<Tile>,
    pub components: Vec<Component>,
    /// For each tile.
    pub stand_ins: Vec<StandIn>,
    pub warp: Vec<NoiseWave>,
    pub biomes: Vec<Biome>,
    pub stamps: Vec<Stamp>,
    pub landmarks: Landmarks,
    pub knobs: Vec<Knob>,
    pub themes: Vec<Arc<Theme>>,
    /// The tags of tiles that form lines without ends.
    pub line_tags: Vec<String>,
    /// The tags of tiles that can be walked up to.
    pub reached_tags: Vec<String>,
    pub presets: Vec<Preset>,
    pub shading: Option<Shading>,
    pub warnings: Vec<Problem>,
    pub origin: Arc<Origin>,
    pub address: Address,
    kinds: OnceLock<Kinds>,
}

impl Compiled {
    #[track_caller]
    pub fn expect_layer(&self, layer: LayerId) {
        assert!(layer.index() < self.layers.len(), "{layer:?} belongs to other rules");
    }

    /// Everything but the components' strategies, which come from trials unless the pack names them.
    pub fn new(pack: &Pack) -> Result<Self, PackError> {
        let manifest = &pack.manifest;
        let mut problems = Problems::new(&pack.source);
        let shape = shape::read(manifest, &mut problems);
        let (mut layers, tiles) = tiles::expand(manifest, shape, &mut problems);
        let field_names = manifest.fields.keys().map(|name| name.get_ref().as_str()).collect();
        let mut reader = Reader { layers: &layers, tiles: &tiles, field_names, problems: &mut problems };
        let (fields, warp) = (reader.fields(manifest), reader.warp(&manifest.warp));
        let (biomes, mut stamps) = (reader.biomes(&manifest.biomes), reader.stamps(manifest));
        let landmarks = reader.landmarks(manifest, &mut stamps);
        let shading = manifest.shading.as_ref().map(|spec| reader.shading(spec, &fields));
        let mut presets = reader.presets(manifest, fields, &landmarks);
        let knobs = manifest.knobs.iter().map(|(name, spec)| reader.knob(name, spec, &landmarks)).collect();
        let themes = reader.themes(manifest, &pack.source, &biomes);
        let tags = tiles.iter().flat_map(|tile| &tile.gameplay.tags).map(String::as_str);
        let [line_tags, reached_tags] = [&manifest.check.lines, &manifest.check.reached].map(|list| {
            let known = |(tag, span): (&str, _)| {
                problems.find("tile with the tag", tag, span, tags.clone()).map(|_| tag.to_owned())
            };
            listed(list.as_ref()).filter_map(known).collect()
        });
        if let Some(reached) = manifest.check.reached.as_ref().filter(|_| landmarks.connect.is_none()) {
            problems.add(reached.span(), "`reached` needs ways to reach them by", "add a [connect] table");
        }
        sockets::check(&layers, &tiles, &mut problems);
        problems.check()?;

        let mut warnings = Problems::new(&pack.source);
        let mut links = sockets::links(&layers, &tiles, shape);
        links.retain(|link| link.is_rule(&layers));
        let mut stand_ins = stand_ins::detach(&layers, &tiles, &mut links, &mut problems);
        let links = reduce::reduce(&mut layers, &tiles, links, &mut problems, &mut warnings);
        problems.check()?;
        stand_ins::find_stand_ins(&layers, &tiles, &mut stand_ins, &mut problems);
        let mut components = component::split(&mut layers, &links, &mut problems);
        problems.check()?;
        strategy::read(&manifest.solver, &layers, &tiles, &mut components, &mut problems);
        for (preset, spec) in presets.iter_mut().zip(&manifest.presets) {
            preset.backgrounds = strategy::of_preset(spec, &layers, &tiles, &components, &mut problems);
        }
        problems.check()?;

        Ok(Self {
            id: manifest.id.get_ref().clone(),
            version: manifest.version.clone(),
            license: manifest.license.clone(),
            description: manifest.description.clone(),
            source: pack.source.clone(),
            shape,
            layer_by_layer: manifest.layer_by_layer,
            pixel_art: manifest.pixel_art.unwrap_or(shape.pixels[0] <= 32),
            layers,
            tiles,
            components,
            stand_ins,
            warp,
            biomes,
            stamps,
            landmarks,
            knobs,
            themes,
            line_tags,
            reached_tags,
            presets,
            shading,
            warnings: pack.notes.iter().cloned().chain(warnings.take()).collect(),
            origin: pack.origin.clone(),
            address: pack.address.clone(),
            kinds: OnceLock::new(),
        })
    }

    /// Worked out when the first pin needs them.
    pub fn kinds(&self) -> &Kinds {
        self.kinds.get_or_init(|| Kinds::new(self))
    }

    /// How many layers a block stores.
    pub fn planes(&self) -> usize {
        self.layers.iter().filter(|layer| layer.plane.is_some()).count()
    }

    /// A pack without biomes still has one, with no name and no wishes.
    pub fn biome_rows(&self) -> usize {
        self.biomes.len().max(1)
    }

    /// Rows in each weight table. A *zone* is a biome, alone or under one stamp.
    pub fn zones(&self) -> usize {
        self.biome_rows() * (self.stamps.len() + 1)
    }

    pub fn zone(&self, biome: usize, stamp: Option<usize>) -> u16 {
        (stamp.map_or(0, |stamp| stamp + 1) * self.biome_rows() + biome) as u16
    }

    /// The biome and the stamp of a zone.
    pub fn zone_parts(&self, zone: u16) -> (usize, Option<usize>) {
        (usize::from(zone) % self.biome_rows(), (usize::from(zone) / self.biome_rows()).checked_sub(1))
    }

    /// Whether some stamp forces one of a component's layers.
    pub fn is_forced(&self, component: &Component) -> bool {
        self.stamps.iter().any(|stamp| component.slices.iter().any(|slice| stamp.restricts(slice.layer)))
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

    /// The shape of its cells.
    pub fn grid(&self) -> Grid {
        self.0.shape
    }

    /// The presets' names. The first is the default, and the last is `plain`.
    pub fn presets(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.presets.iter().map(|preset| preset.name.as_str())
    }

    /// The themes' names. The first, if there is any, is the default.
    pub fn themes(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.themes.iter().map(|theme| theme.name.as_str())
    }

    /// The biomes' names, each once.
    pub fn biomes(&self) -> impl Iterator<Item = &str> + Clone {
        indexmap::IndexSet::<_>::from_iter(self.0.biomes.iter().map(|biome| biome.name.as_str())).into_iter()
    }

    /// The fields' names.
    pub fn fields(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.presets[0].fields.iter().map(|field| field.name.as_str())
    }

    /// The numbers that a user can set.
    pub fn knobs(&self) -> &[Knob] {
        &self.0.knobs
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

    /// The part of each cell that a layer fills. Panics if the id comes from other rules and is out of range.
    pub fn layer_half(&self, layer: LayerId) -> Half {
        self.0.layers[layer.index()].half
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

    /// What a tile means to a game. Panics if the id comes from other rules and is out of range.
    pub fn gameplay(&self, tile: TileId) -> &Gameplay {
        &self.0.tiles[tile.index()].gameplay
    }

    /// The allowed pairs as authored, before merging: one way across each side, and from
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
        sockets::one_way(layers, tiles, self.0.shape)
            .into_iter()
            .filter(|link| link.is_rule(layers))
            .map(list)
            .collect()
    }

    /// The files that its pack has read or looked for so far. Art is read when it is first drawn.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        self.0.source.files()
    }

    /// Faults that do not stop generation, such as a tile that can never be placed.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }
}
