//! One piece of work for a solver, in the form that the kernels read.

use bytemuck::{Pod, Zeroable};

use super::Settings;
use crate::fields::{BLOCK_SPAN, LATTICE_SHIFT, Lattice, Window};
use crate::grid::Chunk;
use crate::landmarks::LandmarkPlanner;

/// In [`Job::sources`], a neighbour that the job does not read.
pub(crate) const NO_SLOT: u32 = u32::MAX;

/// A block to solve, or a chunk to compose.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    /// In chunks.
    pub x: i32,
    pub y: i32,
    /// Where the result goes, in the pool of blocks or of chunks.
    pub slot: u32,
    /// The slots of the blocks that it reads, in the order of [`Chunk::neighbourhood`].
    pub sources: [u32; 9],
    /// For a block, the lattice points of its fields.
    pub window: Window,
    /// Where its planned stamps are among the lattice's values, or [`NO_SLOT`] if it has none.
    pub stamps: u32,
    /// The same for what is painted on it.
    pub paint: u32,
    /// The same for its fixed tiles. A device needs those for composing too.
    pub fixed_tiles: u32,
}

impl Job {
    /// It has no inputs yet.
    pub fn new(chunk: Chunk, slot: u32, sources: [u32; 9]) -> Self {
        Self {
            x: chunk.x,
            y: chunk.y,
            slot,
            sources,
            window: Window::default(),
            stamps: NO_SLOT,
            paint: NO_SLOT,
            fixed_tiles: NO_SLOT,
        }
    }

    /// Adds the long waves and the paint of its block to `lattice`.
    pub fn add_fields(&mut self, settings: &Settings, lattice: &mut Lattice) {
        let (fields, origin) = (&settings.fields, self.chunk().block_origin());
        self.window = lattice.cover(fields, origin, BLOCK_SPAN, LATTICE_SHIFT);
        self.paint = fields.block_paint(origin).map_or(NO_SLOT, |paint| lattice.attach(&[paint]));
    }

    /// Adds its block's stamps and fixed tiles.
    pub fn add_landmarks(&mut self, landmarks: &mut LandmarkPlanner, lattice: &mut Lattice) {
        let (stamps, fixed) = landmarks.block_plan(self.chunk());
        self.stamps = stamps.map_or(NO_SLOT, |stamps| lattice.attach(&stamps));
        self.fixed_tiles = fixed.attach(lattice).unwrap_or(NO_SLOT);
    }

    /// Adds just the fixed tiles.
    #[cfg(feature = "gpu")]
    pub fn add_fixed_tiles(&mut self, landmarks: &mut LandmarkPlanner, lattice: &mut Lattice) {
        self.fixed_tiles = landmarks.fixed_tiles(self.chunk()).attach(lattice).unwrap_or(NO_SLOT);
    }

    /// The same job, for a copy of its lattice that starts at `start`.
    #[cfg(feature = "gpu")]
    pub fn moved(self, start: u32) -> Self {
        let moved = |place: u32| place.saturating_add(start);
        Self {
            window: Window { start: self.window.start + start, ..self.window },
            stamps: moved(self.stamps),
            paint: moved(self.paint),
            fixed_tiles: moved(self.fixed_tiles),
            ..self
        }
    }

    pub fn chunk(&self) -> Chunk {
        Chunk::new(self.x, self.y)
    }
}
