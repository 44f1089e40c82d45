//! The tiles that prefabs, paths, routes and a level's edge fix in a block.

use crate::fields::Lattice;
use crate::grid::BLOCK_CELLS;
use crate::rules::{MAX_LAYERS, TileId};

/// In a plane, a cell that is left to the solver.
pub(crate) const FREE: u16 = TileId::NONE.0;

type Plane = [u16; BLOCK_CELLS];

/// They overrule biomes and stamps, but never sockets: a block that cannot hold them falls back.
#[derive(Clone, Debug, Default)]
pub(crate) struct FixedTiles {
    planes: [Option<Box<Plane>>; MAX_LAYERS],
}

impl FixedTiles {
    /// The most that [`attach`](Self::attach) adds for a pack of this many layers, in words.
    #[cfg(feature = "gpu")]
    pub fn most_words(layers: usize) -> usize {
        MAX_LAYERS + layers * size_of::<Plane>() / 4
    }

    /// A tile id or [`FREE`] for each cell, unless all are free.
    #[inline(always)]
    pub fn plane(&self, layer: usize) -> Option<&Plane> {
        self.planes[layer].as_deref()
    }

    pub(super) fn get(&self, layer: usize, cell: usize) -> Option<usize> {
        Some(self.plane(layer)?[cell]).filter(|&tile| tile != FREE).map(usize::from)
    }

    pub(super) fn set(&mut self, layer: usize, cell: usize, tile: Option<usize>) {
        if tile.is_some() || self.planes[layer].is_some() {
            self.planes[layer].get_or_insert_with(|| Box::new([FREE; _]))[cell] = tile.map_or(FREE, |tile| tile as u16);
        }
    }

    /// Stores its planes, and then a list of how far before that list each starts, which is 0 for none. Returns where
    /// the list is, unless nothing is fixed.
    pub fn attach(&self, lattice: &mut Lattice) -> Option<u32> {
        self.planes.iter().flatten().next()?;
        let starts = self.planes.each_ref().map(|plane| plane.as_ref().map(|plane| lattice.attach(&plane[..])));
        let list = lattice.values.len() as u32;
        Some(lattice.attach(&starts.map(|start| start.map_or(0, |start| list - start))))
    }

    /// What was attached at `start`. Nothing is fixed if that lies past the end.
    pub fn attached(lattice: &Lattice, start: u32) -> Self {
        let distances = lattice.attached::<[u32; MAX_LAYERS]>(start).unwrap_or(&[0; _]);
        let plane = |distance: u32| lattice.attached(start - distance).filter(|_| distance > 0).copied().map(Box::new);
        Self { planes: distances.map(plane) }
    }
}
