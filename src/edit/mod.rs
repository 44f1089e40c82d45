//! Makes a generated world satisfy a set of pins, with as few changes as it can.
//!
//! The four passes run a second time, over finished tiles, and only for chunks that have pins. Each
//! such chunk gets a *patch*, which depends on its own pins and on its neighbours' patches of lower
//! passes. This runs on the CPU for both solvers.

mod misfit;
mod pins;
mod replacement;
mod search;

use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::Arc;

use lru::LruCache;
use misfit::describe;
pub use misfit::{Edit, Misfit};
pub use pins::Pin;
pub(crate) use pins::Pins;
use rustc_hash::{FxBuildHasher, FxHashMap};
use search::{Demand, Square};

use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Chunk};
use crate::rules::MAX_LAYERS;
use crate::solve::cpu::SyncSolver;
use crate::solve::{ChunkTiles, Settings};

/// A cell further than this from every pin, on either axis, is as it was generated.
pub const PIN_REACH: u32 = CHUNK_SIDE as u32 / 2 - 1;
/// The squares that are tried around a pin. Even the last keeps two patches of one pass apart.
const RADII: [u32; 8] = [0, 1, 2, 3, 4, 6, 9, PIN_REACH];
const KEPT_PATCHES: NonZero<usize> = NonZero::new(1024).unwrap();

/// A cell's tile in each layer, then its zone.
type Column = [u16; MAX_LAYERS + 1];

/// What the pins of one chunk do.
#[derive(Debug, Default)]
pub(crate) struct Patch {
    cells: FxHashMap<Cell, Column>,
    /// The pins that are satisfied. Later ones keep them so.
    held: Vec<(Demand, Pin)>,
    pub misfits: Vec<Misfit>,
}

impl Patch {
    /// The chunks in which two patches differ.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Chunk> {
        let cells = self.cells.keys().chain(other.cells.keys());
        cells.filter(|cell| self.cells.get(cell) != other.cells.get(cell)).map(|cell| cell.chunk())
    }
}

/// Works out patches for one world's settings, and remembers the latest.
#[derive(Clone)]
pub(crate) struct PinSolver {
    sync_solver: SyncSolver,
    patches: LruCache<Chunk, Arc<Patch>, FxBuildHasher>,
}

impl PinSolver {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { sync_solver: SyncSolver::new(settings), patches: LruCache::with_hasher(KEPT_PATCHES, FxBuildHasher) }
    }

    pub fn settings(&self) -> &Arc<Settings> {
        &self.sync_solver.settings
    }

    /// The chunks whose patches may change with the pins of `changed`, those included.
    pub fn dependents(pins: &Pins, changed: impl Iterator<Item = Chunk>) -> BTreeSet<Chunk> {
        let (mut all, mut next) = (BTreeSet::new(), Vec::from_iter(changed));
        while let Some(chunk) = next.pop() {
            if all.insert(chunk) {
                next.extend(pins.around(chunk).filter(|other| other.pass() > chunk.pass()));
            }
        }
        all
    }

    pub fn forget(&mut self, chunk: Chunk) {
        self.patches.pop(&chunk);
    }

    /// Whether pins change anything in a chunk.
    pub fn alters(&mut self, pins: &Pins, chunk: Chunk) -> bool {
        self.patches_around(pins, chunk, |_| true)
            .iter()
            .any(|patch| patch.cells.keys().any(|cell| cell.chunk() == chunk))
    }

    /// A chunk's final tiles.
    pub fn tiles(&mut self, pins: &Pins, chunk: Chunk) -> ChunkTiles {
        let mut tiles = ChunkTiles::from(&*self.sync_solver.tiles(chunk));
        for patch in self.patches_around(pins, chunk, |_| true) {
            for (cell, column) in patch.cells.iter().filter(|(cell, _)| cell.chunk() == chunk) {
                tiles
                    .chunks_mut(CHUNK_CELLS)
                    .zip(column)
                    .for_each(|(plane, &tile)| plane[cell.index_in_chunk()] = tile);
            }
        }
        tiles
    }

    /// In the order of their passes.
    fn patches_around(&mut self, pins: &Pins, chunk: Chunk, reads: impl Fn(usize) -> bool) -> Vec<Arc<Patch>> {
        let mut chunks: Vec<_> = pins.around(chunk).filter(|other| reads(other.pass())).collect();
        chunks.sort_by_key(|chunk| chunk.pass());
        chunks.into_iter().map(|chunk| self.patch(pins, chunk)).collect()
    }

    pub fn patch(&mut self, pins: &Pins, chunk: Chunk) -> Arc<Patch> {
        self.patches.get(&chunk).cloned().unwrap_or_else(|| {
            let earlier = self.patches_around(pins, chunk, |pass| pass < chunk.pass());
            let mut work = Work { sync_solver: &mut self.sync_solver, earlier: &earlier, patch: Patch::default() };
            for pin in pins.within(chunk) {
                match work.satisfy(pin) {
                    Ok(demand) => work.patch.held.push((demand, pin.clone())),
                    Err(reason) => work.patch.misfits.push(Misfit { edit: Edit::Pin(pin.clone()), reason }),
                }
            }
            let patch = Arc::new(work.patch);
            self.patches.put(chunk, patch.clone());
            patch
        })
    }
}

/// A patch in the making.
struct Work<'a> {
    sync_solver: &'a mut SyncSolver,
    earlier: &'a [Arc<Patch>],
    patch: Patch,
}

impl Work<'_> {
    fn column(&mut self, cell: Cell) -> Column {
        let mut patches = [&self.patch].into_iter().chain(self.earlier.iter().rev().map(|patch| &**patch));
        patches.find_map(|patch| patch.cells.get(&cell).copied()).unwrap_or_else(|| {
            let tiles = self.sync_solver.tiles(cell.chunk());
            std::array::from_fn(|plane| tiles.get(plane * CHUNK_CELLS + cell.index_in_chunk()).copied().unwrap_or(0))
        })
    }

    /// The changes in the smallest square around a demand that meet it and keep all that is `held`.
    fn changes(&mut self, demand: Demand, held: &[Demand]) -> Option<Vec<(Cell, Column)>> {
        let settings = self.sync_solver.settings.clone();
        RADII
            .into_iter()
            .find_map(|radius| Square::new(&settings, demand, radius, |cell| self.column(cell)).solve(held))
    }

    fn satisfy(&mut self, pin: &Pin) -> Result<Demand, String> {
        let rules = &*self.sync_solver.settings.rules;
        let (layer, tile) =
            pin.resolve(rules).ok_or_else(|| format!("the pack has no such tile in a layer `{}`", pin.layer))?;
        rules.kinds().of_tile[tile.index()].ok_or("that tile can never be placed; `tileloom check` says why")?;
        let demand = Demand { cell: pin.cell, layer, tile };
        if self.column(pin.cell)[layer] == tile.0 {
            return Ok(demand);
        }
        let held: Vec<_> = self.held_near(pin.cell).map(|(demand, _)| *demand).collect();
        if let Some(changes) = self.changes(demand, &held) {
            self.patch.cells.extend(changes);
            return Ok(demand);
        }
        let alone = if held.is_empty() { None } else { self.changes(demand, &[]) };
        let upsets = |own: &Demand| {
            alone.iter().flatten().any(|(cell, column)| *cell == own.cell && column[own.layer] != own.tile.0)
        };
        Err(
            match self
                .held_near(pin.cell)
                .filter(|(own, _)| upsets(own))
                .min_by_key(|(own, _)| own.cell.distance(pin.cell))
            {
                Some((_, other)) => conflict(other),
                None => format!(
                    "no tiles within {PIN_REACH} cells were found that join it to the land around; `tileloom check` lists missing transitions"
                ),
            },
        )
    }

    fn held_near(&self, cell: Cell) -> impl Iterator<Item = &(Demand, Pin)> {
        let all = self.earlier.iter().flat_map(|patch| &patch.held).chain(&self.patch.held);
        all.filter(move |(demand, _)| demand.cell.distance(cell) <= PIN_REACH)
    }
}

/// The reason of a pin that cannot stand beside `other`.
pub(crate) fn conflict(other: &Pin) -> String {
    format!("it conflicts with {}", describe(&Edit::Pin(other.clone())))
}
