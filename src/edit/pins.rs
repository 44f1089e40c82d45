//! Pins as a user gives them: by name, so that they outlast any change of preset, seed or pack.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::grid::{CHUNK_CELLS, Cell, Chunk};
use crate::rules::{Compiled, TileId, tiles_named};

/// A tile that a user has pinned or set in one layer of a cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Pin {
    /// Where it is.
    pub cell: Cell,
    /// The layer's name.
    pub layer: String,
    /// The tile's name.
    pub tile: String,
}

impl Pin {
    /// A pin for [`WorldBuilder::pins`](crate::WorldBuilder::pins).
    pub fn new(cell: Cell, layer: impl Into<String>, tile: impl Into<String>) -> Self {
        Self { cell, layer: layer.into(), tile: tile.into() }
    }

    /// For `TILE` or `LAYER/TILE`. A prop of many cells may also go by its own name.
    /// Of two triangles, the first that has the tile is taken unless its layer is named in full.
    pub(crate) fn named(rules: &Compiled, cell: Cell, name: &str) -> Result<Self, String> {
        let (layer, tile) = tiles_named(&rules.layers, &rules.tiles, name)?[0];
        Ok(Self::new(cell, &rules.layers[layer].name, &rules.tiles[tile].name))
    }

    /// Its layer and tile in a pack, if that has them.
    pub(crate) fn resolve(&self, rules: &Compiled) -> Option<(usize, TileId)> {
        let layer = rules.layers.iter().position(|layer| layer.name == self.layer)?;
        let tile = rules.layers[layer].tiles.clone().find(|&tile| rules.tiles[tile].name == self.tile)?;
        Some((layer, TileId(tile as u16)))
    }

    /// Puts its tile into the planes of its chunk, if the pack has that.
    pub(crate) fn write(&self, rules: &Compiled, planes: &mut [u16]) {
        if let Some((layer, tile)) = self.resolve(rules) {
            planes[layer * CHUNK_CELLS + self.cell.index_in_chunk()] = tile.0;
        }
    }

    fn place(&self) -> (Cell, &str) {
        (self.cell, &self.layer)
    }
}

/// A set of pins, with at most one in each layer of a cell. Those of a chunk are sorted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pins(BTreeMap<Chunk, Vec<Arc<Pin>>>);

impl Pins {
    /// It takes the place of any other in its layer of its cell.
    pub fn insert(&mut self, pin: Pin) {
        let own = self.0.entry(pin.cell.chunk()).or_default();
        match own.binary_search_by(|other| other.place().cmp(&pin.place())) {
            Ok(at) => own[at] = Arc::new(pin),
            Err(at) => own.insert(at, Arc::new(pin)),
        }
    }

    pub fn remove(&mut self, pin: &Pin) {
        if let Some(own) = self.0.get_mut(&pin.cell.chunk())
            && let Ok(at) = own.binary_search_by(|other| Pin::cmp(other, pin))
        {
            own.remove(at);
            if own.is_empty() {
                self.0.remove(&pin.cell.chunk());
            }
        }
    }

    pub fn within(&self, chunk: Chunk) -> &[Arc<Pin>] {
        self.0.get(&chunk).map_or(&[], Vec::as_slice)
    }

    pub fn at(&self, cell: Cell) -> impl Iterator<Item = &Pin> {
        let own = self.within(cell.chunk());
        let from_cell = &own[own.partition_point(|pin| pin.cell < cell)..];
        from_cell.iter().map(|pin| &**pin).take_while(move |pin| pin.cell == cell)
    }

    /// The one in the same layer of the same cell.
    pub fn in_place_of(&self, pin: &Pin) -> Option<&Pin> {
        self.at(pin.cell).find(|other| other.layer == pin.layer)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Pin> + Clone {
        self.0.values().flatten().map(|pin| &**pin)
    }

    /// Writes those of a chunk into its planes as they are, and mends nothing.
    pub fn lay_over(&self, rules: &Compiled, chunk: Chunk, planes: &mut [u16]) {
        for pin in self.within(chunk) {
            pin.write(rules, planes);
        }
    }

    pub fn chunks(&self) -> impl Iterator<Item = Chunk> {
        self.0.keys().copied()
    }

    /// The chunks with pins among one and those around it. Only their pins can change it.
    pub fn around(&self, chunk: Chunk) -> impl Iterator<Item = Chunk> {
        chunk.neighbourhood().into_iter().filter(|chunk| self.0.contains_key(chunk))
    }
}
