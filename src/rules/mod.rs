//! Compiles what decides tiles, and what they mean to a game, to immutable masks and integer weights.
//! It knows nothing of sprites, themes or files.
//!
//! `tiles` expands the short forms, `links` matches their sockets, `reduce` makes the problem
//! small, and `component` lays out what is left for the solvers. `reader` and the files that extend
//! it check the remaining tables, from which `weights` makes each preset's.

mod biome;
mod component;
mod connect;
mod cover;
mod field;
#[cfg(feature = "save")]
mod fingerprint;
mod gameplay;
mod ground;
mod kinds;
mod landmarks;
mod links;
mod names;
mod path;
mod plane_rules;
mod prefab;
mod preset;
mod quilt;
mod reader;
mod rectangles;
mod reduce;
mod shape;
mod shares;
mod sockets;
mod solver_table;
mod spots;
mod stamp;
mod stand_ins;
mod strategy;
mod surface;
mod tiles;
mod weightless;
mod weights;

use std::ops::Range;
use std::sync::OnceLock;

pub use biome::BIOMES;
pub(crate) use biome::{Biome, MAX_BIOMES, TileCover, WeightOverrides};
pub(crate) use component::{CacheLine, Channel, Class, Component, FAN, FAN_ENTRIES, Slice};
pub(crate) use connect::{Connect, Role, Style};
#[cfg(test)]
pub(crate) use cover::noise::wave_statistics;
pub(crate) use cover::{Goal, Subject};
pub(crate) use field::{Field, LONG_WAVE_SHIFT, MAX_FIELDS, MAX_OCTAVES, NoiseWave};
pub use gameplay::{Gameplay, Property};
pub(crate) use ground::Ground;
pub(crate) use kinds::{KindLink, Kinds};
pub(crate) use landmarks::{Bands, Landmarks, Rivers, Roads};
pub(crate) use links::{beyond, without_partner};
pub(crate) use names::tiles_named;
pub(crate) use path::{Path, side_towards};
pub(crate) use plane_rules::{PlaneRules, Support};
pub(crate) use prefab::{Entrance, FixedTile, Prefab};
pub use preset::Knob;
pub(crate) use preset::Preset;
pub(crate) use quilt::Quilt;
pub(crate) use reader::{Bounds, Reader, listed};
pub(crate) use rectangles::Rectangles;
#[cfg(feature = "save")]
pub(crate) use solver_table::MAX_LADDER;
#[cfg(feature = "gpu")]
pub(crate) use spots::SPOT_PERIOD;
pub(crate) use spots::Spots;
pub(crate) use stamp::{Force, Stamp};
pub(crate) use stand_ins::StandIn;
#[cfg(any(feature = "import", feature = "save"))]
pub(crate) use strategy::MAX_NAMED_PERIOD;
pub(crate) use strategy::{Background, MAX_PERIOD, Strategy};
pub(crate) use surface::{Fill, Surface};
pub(crate) use tiles::{Entry, Tile};
pub(crate) use weights::{Choice, ComponentWeights, Weights};
#[cfg(feature = "import")]
pub(crate) use {
    prefab::MAX_PANEL_SIDE, prefab::MAX_PREFAB_SIDE, prefab::MAX_PREFABS, tiles::MAX_TILES_IN_LAYER, tiles::MAX_WEIGHT,
};

use crate::generator::Generator;
use crate::grid::{Grid, Half};
use crate::pack::manifest::Manifest;
pub(crate) use crate::pack::manifest::Order;
use crate::pack::{PackError, Problems, Span};

/// The most layers that a pack may have.
pub(crate) const MAX_LAYERS: usize = 16;
/// The most tiles, after merging, among layers that constrain each other.
pub(crate) const MAX_CLASSES: usize = 1024;

/// The widest spacing of a scattered layer, in cells.
pub(crate) const MAX_SPACING: usize = 4;

/// That of a tile which can never be placed.
const NO_CLASS: u16 = u16::MAX;

/// Names a tile within its [`Rules`](crate::Rules). Ids run through the layers from the bottom up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct TileId(pub(crate) u16);

impl TileId {
    /// What a cell holds in a layer that its rules do not have. It has no name.
    pub const NONE: Self = Self(u16::MAX);

    /// Its position among all the pack's tiles.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Names a layer within its [`Rules`](crate::Rules).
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
    /// Whether it fits itself to the layers beneath, and never changes them.
    pub follows: bool,
    pub opt_in: bool,
    /// Whether only pins heed its `down` sockets, so that the solvers keep it apart from the layers beneath.
    pub down_for_pins: bool,
    /// The offsets at which two of its tiles, other than the first, never stand.
    pub crowding: Vec<[i32; 2]>,
    /// From generator 2 on, the cells where those may stand.
    pub spots: Option<Box<Spots>>,
    /// From generator 2 on, a scattered layer's factor on the shares that weights give.
    pub density: Option<f64>,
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
    pub generator: Generator,
    pub shape: Grid,
    pub layers: Vec<Layer>,
    pub tiles: Vec<Tile>,
    pub components: Vec<Component>,
    /// For each tile.
    pub stand_ins: Vec<StandIn>,
    pub warp: Vec<NoiseWave>,
    pub biomes: Vec<Biome>,
    pub stamps: Vec<Stamp>,
    pub prefabs: Vec<Prefab>,
    pub quilt: Option<Quilt>,
    pub landmarks: Landmarks,
    /// What each `cover` asks for.
    pub goals: Vec<Goal>,
    pub knobs: Vec<Knob>,
    /// The tags of tiles that form lines without ends.
    pub line_tags: Vec<String>,
    /// The tags of tiles that can be walked up to.
    pub reached_tags: Vec<String>,
    pub presets: Vec<Preset>,
    /// For each tile, its position among its layer's classes, or [`NO_CLASS`].
    pub tile_classes: Vec<u16>,
    kinds: OnceLock<Kinds>,
}

impl Compiled {
    /// Reads the manifest's tables. Nothing can be solved until [`link`](Self::link) has run too.
    pub fn read(manifest: &Manifest, generator: Generator, problems: &mut Problems) -> Self {
        let shape = shape::read(manifest, problems);
        let (layers, tiles) = tiles::expand(manifest, generator, shape, problems);
        let field_names = manifest.fields.keys().map(|name| name.get_ref().as_str()).collect();
        let mut reader = Reader { generator, grid: shape, layers: &layers, tiles: &tiles, field_names, problems };
        let mut fields = reader.fields(manifest);
        let warp = reader.warp(&manifest.warp);
        let biomes = reader.biomes(&manifest.biomes);
        let layout = reader.cover(manifest, biomes, &mut fields);
        let mut stamps = reader.stamps(manifest, layout.biomes.len());
        let mut prefabs = reader.prefabs(manifest, &stamps, &layout);
        let quilt = reader.quilt(&prefabs);
        let landmarks = reader.landmarks(manifest, &mut stamps, &mut prefabs, &layout);
        let presets = reader.presets(manifest, fields, &mut stamps, &landmarks, &layout);
        let knobs = manifest.knobs.keys().map(|name| reader.knob(manifest, name, &landmarks, &layout)).collect();
        let line_tags = reader.tags(manifest.check.lines.as_ref());
        let reached_tags = reader.tags(manifest.check.reached.as_ref());
        if let Some(reached) = manifest.check.reached.as_ref().filter(|_| landmarks.connect.is_none()) {
            problems.add(reached.span(), "`reached` needs ways to reach them by", "add a [connect] table");
        }
        links::check_down_sockets(&layers, &tiles, problems);
        Self {
            generator,
            shape,
            layers,
            tiles,
            components: Vec::new(),
            stand_ins: Vec::new(),
            warp,
            biomes: layout.biomes,
            stamps,
            prefabs,
            quilt,
            landmarks,
            goals: layout.goals,
            knobs,
            line_tags,
            reached_tags,
            presets,
            tile_classes: Vec::new(),
            kinds: OnceLock::new(),
        }
    }

    /// Turns sockets into links, and those into components. Strategies that the pack does not name are left for `fit`.
    pub fn link(
        &mut self,
        manifest: &Manifest,
        problems: &mut Problems,
        warnings: &mut Problems,
    ) -> Result<(), PackError> {
        let Self { layers, tiles, .. } = self;
        let mut links = links::both_ways(layers, tiles, self.shape);
        links.retain(|link| link.is_rule(layers));
        self.stand_ins = stand_ins::detach(layers, tiles, &mut links, problems);
        let links = reduce::reduce(layers, tiles, links, problems, warnings);
        problems.check()?;
        stand_ins::find_stand_ins(layers, tiles, &mut self.stand_ins, problems);
        self.components = component::split(layers, &links, problems);
        problems.check()?;
        if self.generator >= Generator::V2 {
            for component in &mut self.components {
                component.weighted = weightless::others(component, layers, tiles);
            }
        }
        self.tile_classes = vec![NO_CLASS; tiles.len()];
        for (position, class) in layers.iter().flat_map(|layer| layer.classes.iter().enumerate()) {
            for tile in &class.members {
                self.tile_classes[tile.index()] = position as u16;
            }
        }
        solver_table::read(&manifest.solver, layers, tiles, &mut self.components, problems);
        for (preset, spec) in self.presets.iter_mut().zip(&manifest.presets) {
            preset.backgrounds = solver_table::of_preset(spec, layers, tiles, &self.components, problems);
        }
        prefab::reconcile(self, problems);
        problems.check()
    }

    /// A tile's position among the classes of its layer, unless it can never be placed.
    pub fn class_of(&self, tile: usize) -> Option<usize> {
        Some(self.tile_classes[tile]).filter(|&class| class != NO_CLASS).map(usize::from)
    }

    /// Whether prefabs, paths, routes and the edges of levels can fix tiles.
    pub fn fixes_tiles(&self) -> bool {
        self.generator >= Generator::V2
    }

    /// The rooms and ways of a preset: its own, or else the pack's.
    pub fn connect<'a>(&'a self, preset: &'a Preset) -> Option<&'a Connect> {
        preset.connect.as_ref().or(self.landmarks.connect.as_ref()).filter(|_| !preset.is_plain)
    }

    /// Resolves the names of its layers, tiles and fields.
    pub fn reader<'a, 'p>(&'a self, problems: &'a mut Problems<'p>) -> Reader<'a, 'p> {
        let field_names = self.fields().iter().map(|field| field.name.as_str()).collect();
        Reader {
            generator: self.generator,
            grid: self.shape,
            layers: &self.layers,
            tiles: &self.tiles,
            field_names,
            problems,
        }
    }

    /// The fields as the first preset has them. Every preset but `plain` has the same names and slopes.
    pub fn fields(&self) -> &[Field] {
        &self.presets[0].fields
    }

    /// The allowed pairs as authored, before merging.
    pub fn authored_links(&self) -> Vec<Link> {
        let Self { layers, tiles, .. } = self;
        let id = |layer: usize, tile: usize| TileId((layers[layer].tiles.start + tile) as u16);
        let list = |link: links::Link| {
            let rows = link.allowed.iter().enumerate();
            Link {
                a: LayerId(link.from as u8),
                b: LayerId(link.to as u8),
                offset: link.offset,
                pairs: rows.flat_map(|(a, row)| row.ones().map(move |b| [id(link.from, a), id(link.to, b)])).collect(),
            }
        };
        links::one_way(layers, tiles, self.shape).into_iter().filter(|link| link.is_rule(layers)).map(list).collect()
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

    /// The position of a tile's layer.
    #[cfg(feature = "art")]
    pub fn layer_of(&self, tile: usize) -> usize {
        self.layers.partition_point(|layer| layer.tiles.end <= tile)
    }

    /// Rows in each weight table. A *zone* is a biome, alone or under one stamp.
    pub fn zones(&self) -> usize {
        self.biome_rows() * (self.stamps.len() + 1)
    }

    #[cfg(feature = "mesh")]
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
