//! Tells a game what stands in one cell.

use std::fmt;

use crate::grid::{Cell, Half};
use crate::rules::{Gameplay, LayerId, Property, Tile, TileId};
use crate::solve::Settings;

/// What stands in one cell: a tile in each layer, and what they mean to a game.
///
/// Its biome, stamp, fields and terrain are those of the cell's top left corner. On a triangle grid it has the tiles
/// of both triangles, unless it is narrowed to one [`half`](Self::half).
///
/// ```
/// use tileloom::{Cell, Pack, World};
///
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).build()?;
/// world.pin(Cell::new(0, 0), "water")?;
/// let map = world.generate(Cell::new(0, 0)..Cell::new(1, 1))?;
/// let stack = map.tile(Cell::new(0, 0)).unwrap();
/// assert!(stack.names().any(|name| name == "water"));
/// println!("solid: {}, cost: {}", stack.is_solid(), stack.cost());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    pub(super) settings: &'a Settings,
    /// A plane for each layer, then the zones.
    pub(super) planes: &'a [u16],
    pub(super) index: usize,
    pub(super) cell: Cell,
    /// The part of the cell that it answers for.
    pub(super) half: Half,
}

impl<'a> Stack<'a> {
    /// A layer's tile, or past the last layer, the zone.
    pub(crate) fn plane(&self, plane: usize) -> u16 {
        self.planes[self.planes.len() / (self.settings.rules.layers.len() + 1) * plane + self.index]
    }

    fn zone(&self) -> Option<(usize, Option<usize>)> {
        let rules = &self.settings.rules;
        (!self.settings.preset().is_plain).then(|| rules.zone_parts(self.plane(rules.layers.len())))
    }

    /// Each layer with its tile.
    fn top_down(self) -> impl Iterator<Item = (usize, &'a Tile)> {
        self.layers().rev().map(move |layer| (layer, &self.settings.rules.tiles[usize::from(self.plane(layer))]))
    }

    fn layers(self) -> impl DoubleEndedIterator<Item = usize> + use<'a> {
        let layers = &self.settings.rules.layers;
        (0..layers.len())
            .filter(move |&layer| self.half == Half::Whole || [Half::Whole, self.half].contains(&layers[layer].half))
    }

    /// On a triangle grid, just one of the cell's two triangles. On others, this changes nothing.
    #[must_use]
    pub fn half(self, half: Half) -> Self {
        Self { half, ..self }
    }

    fn gameplay(self) -> impl Iterator<Item = &'a Gameplay> {
        self.top_down().map(|(_, tile)| &tile.gameplay)
    }

    /// The tile in one layer. It is [`TileId::NONE`] if these rules have no such layer.
    pub fn get(&self, layer: LayerId) -> TileId {
        if layer.index() < self.settings.rules.layers.len() { TileId(self.plane(layer.index())) } else { TileId::NONE }
    }

    /// The tile in each layer, from the bottom up.
    pub fn tiles(self) -> impl Iterator<Item = TileId> + use<'a> {
        self.layers().map(move |layer| TileId(self.plane(layer)))
    }

    /// The names of those tiles.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.tiles().map(move |tile| self.settings.rules.tiles[tile.index()].name.as_str())
    }

    /// The cell's biome. The preset `plain` has none. Built-in packs take their names from [`BIOMES`](crate::BIOMES).
    pub fn biome(&self) -> Option<&'a str> {
        Some(&self.settings.rules.biomes.get(self.zone()?.0)?.name)
    }

    /// The stamp that lies on the cell, such as that of a river or a village.
    pub fn stamp(&self) -> Option<&'a str> {
        Some(&self.settings.rules.stamps[self.zone()?.1?].name)
    }

    /// A field at the cell's top left corner, from about -1 to 1. The preset `plain` has no fields.
    pub fn field(&self, name: &str) -> Option<f64> {
        self.settings.field(name, self.cell)
    }

    /// The field called `elevation`.
    pub fn elevation(&self) -> Option<f64> {
        self.field("elevation")
    }

    /// The topmost terrain at the cell's top left corner that is not [empty](crate::Rules::is_empty), or else the bottom tile.
    pub fn terrain(&self) -> &'a str {
        let rules = &self.settings.rules;
        // A terrain's position in its layer is also its tile's.
        let terrain =
            |(layer, tile): (usize, &Tile)| Some(&rules.tiles[rules.layers[layer].tiles.start + tile.corners?[0]]);
        let shown = self.top_down().filter_map(terrain).find(|terrain| !terrain.is_empty);
        &shown.unwrap_or(&rules.tiles[usize::from(self.plane(self.layers().next().unwrap_or(0)))]).name
    }

    /// The tiles above the bottom layer that are neither empty nor a terrain or border, from the bottom up.
    pub fn objects(self) -> impl Iterator<Item = TileId> + use<'a> {
        let bottom = if self.half == Half::Whole { self.settings.rules.shape.halves().len() } else { 1 };
        self.tiles().skip(bottom).filter(move |tile| {
            let tile = &self.settings.rules.tiles[tile.index()];
            tile.corners.is_none() && !tile.is_empty
        })
    }

    /// Whether the cell blocks movement. The topmost tile that says decides, so a bridge overrules its river.
    /// A cell of two triangles does if either does.
    pub fn is_solid(&self) -> bool {
        let halves = if self.half == Half::Whole {
            self.settings.rules.shape.halves()
        } else {
            std::slice::from_ref(&self.half)
        };
        halves.iter().any(|&half| self.half(half).gameplay().find_map(|tile| tile.solid).unwrap_or(false))
    }

    /// The time that it takes to cross, from the topmost tile that has a cost. Otherwise it is 1.
    pub fn cost(&self) -> f64 {
        self.gameplay().find_map(|tile| tile.cost).unwrap_or(1.0)
    }

    /// The share of sight that passes through, from the topmost tile that has one. Otherwise it is 1.
    pub fn visibility(&self) -> f64 {
        self.gameplay().find_map(|tile| tile.visibility).unwrap_or(1.0)
    }

    /// The tags of all its tiles, from the top down. Two tiles may give the same one.
    pub fn tags(self) -> impl Iterator<Item = &'a str> {
        self.gameplay().flat_map(|tile| &tile.tags).map(String::as_str)
    }

    /// The resources of all its tiles with their amounts, from the top down.
    pub fn resources(self) -> impl Iterator<Item = (&'a str, f64)> {
        self.gameplay().flat_map(|tile| &tile.resources).map(|(name, amount)| (name.as_str(), *amount))
    }

    /// A free property, from the topmost tile that has it.
    pub fn property(&self, name: &str) -> Option<&'a Property> {
        self.gameplay().flat_map(|tile| &tile.properties).find(|(own, _)| own == name).map(|(_, value)| value)
    }
}

impl fmt::Debug for Stack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
