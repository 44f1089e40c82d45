//! An endless world: foci and regions in, finished chunks out.

mod builder;
mod bulk;
mod focus;
mod map;
mod plan;
mod stream;

use std::sync::Arc;

pub use builder::WorldBuilder;
pub use focus::FocusId;
use focus::{Foci, Focus};
pub use map::{Map, Stack};
use plan::Planner;
use stream::Store;

use crate::grid::{Cell, Chunk, RegionError};
use crate::hash::Seed;
use crate::rules::Rules;
use crate::solve::{Batch, Outcome, Settings, SolveError, Solver};

/// Why a world cannot do what was asked.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum WorldError {
    /// The pack has no preset of this name.
    #[error("the pack has no preset `{name}`; {advice}")]
    UnknownPreset {
        /// The name given.
        name: String,
        /// The likely typo, or the choices.
        advice: String,
    },
    /// A builder's option is zero or too large.
    #[error("{option} cannot be {value}; the limit is 1 to {most}")]
    OutOfRange {
        /// The builder's method.
        option: &'static str,
        /// The value given.
        value: usize,
        /// The largest value allowed.
        most: usize,
    },
    /// A region would not fit in memory as one [`Map`].
    #[error("a region of {cells} cells is past this pack's limit of {most} cells in one map")]
    #[diagnostic(help("generate it in parts; they join exactly"))]
    TooLarge {
        /// The cells asked for.
        cells: u64,
        /// The most that a map of this pack holds.
        most: u64,
    },
    /// A region is empty or outside the world.
    #[error(transparent)]
    Region(#[from] RegionError),
    /// The solver's threads or device failed.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Solve(#[from] SolveError),
}

impl From<std::convert::Infallible> for WorldError {
    fn from(never: std::convert::Infallible) -> Self {
        match never {}
    }
}

/// What [`World::update`] has to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The chunk has spawned, or [`World::tile`] can now read a chunk that was only drawn before.
    Ready(Chunk),
    /// The chunk has despawned.
    Dropped(Chunk),
}

/// Totals since the world was built, and the present state of its pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Chunks finished.
    pub chunks: u64,
    /// Blocks solved.
    pub blocks: u64,
    /// Blocks that ran out of attempts and kept what was there before.
    pub fallback_blocks: u64,
    /// Compute dispatches.
    pub dispatches: u64,
    /// Chunks whose tiles were copied from the device.
    pub chunks_read_back: u64,
    /// Chunks in the pool now.
    pub resident_chunks: usize,
    /// Chunks that the pool can hold.
    pub pool_chunks: usize,
    /// The most blocks in a batch.
    pub batch_blocks: usize,
    /// Host threads that solve. A GPU needs one.
    pub threads: usize,
    /// The size of all pools, which never changes.
    pub pool_bytes: u64,
}

/// An endless map. Each cell depends only on the rules, the seed, the preset and its position.
///
/// Either stream it with [`add_focus`](Self::add_focus) and [`update`](Self::update), or ask for
/// a whole region with [`generate`](Self::generate).
pub struct World {
    settings: Arc<Settings>,
    solver: Box<dyn Solver>,
    planner: Planner,
    foci: Foci,
    store: Store,
    stats: Stats,
    /// Tells this world from every other.
    #[cfg(feature = "render")]
    pub(crate) identity: Arc<()>,
}

fn find_preset(rules: &Rules, name: &str) -> Result<usize, WorldError> {
    let unknown =
        || WorldError::UnknownPreset { name: name.to_owned(), advice: crate::pack::suggest(name, rules.presets()) };
    rules.presets().position(|preset| preset == name).ok_or_else(unknown)
}

impl World {
    /// Starts to set up a world.
    pub fn builder(rules: Rules) -> WorldBuilder {
        WorldBuilder::new(rules)
    }

    fn new(settings: Arc<Settings>, solver: Box<dyn Solver>) -> Self {
        let capacity = solver.capacity();
        Self {
            settings,
            planner: Planner::new(capacity.block_slots),
            foci: Foci::default(),
            store: Store::new(capacity.chunk_slots),
            stats: Stats {
                pool_chunks: capacity.chunk_slots,
                batch_blocks: capacity.batch_jobs,
                threads: solver.threads(),
                pool_bytes: solver.bytes(),
                ..Stats::default()
            },
            solver,
            #[cfg(feature = "render")]
            identity: Arc::default(),
        }
    }

    /// The rules that it obeys.
    pub fn rules(&self) -> &Rules {
        &self.settings.rules
    }

    /// Its seed.
    pub fn seed(&self) -> &Seed {
        &self.settings.seed
    }

    /// Its preset's name.
    pub fn preset(&self) -> &str {
        &self.settings.preset().name
    }

    /// Its counters.
    pub fn stats(&self) -> Stats {
        Stats { resident_chunks: self.store.len(), ..self.stats }
    }

    /// The device that it is solved on, if not the CPU.
    #[cfg(feature = "gpu")]
    pub fn gpu(&self) -> Option<&crate::gpu::Gpu> {
        self.solver.on_device().map(|(gpu, _)| gpu)
    }

    /// `gpu` or `cpu`.
    pub fn solver_name(&self) -> &'static str {
        #[cfg(feature = "gpu")]
        if self.gpu().is_some() {
            return "gpu";
        }
        "cpu"
    }

    /// Becomes the world of another seed. Every chunk despawns at once.
    pub fn set_seed(&mut self, seed: impl Into<Seed>) {
        self.reconfigure(self.settings.preset, seed.into());
    }

    /// Becomes the world of another preset. Every chunk despawns at once.
    pub fn set_preset(&mut self, name: &str) -> Result<(), WorldError> {
        self.reconfigure(find_preset(self.rules(), name)?, self.seed().clone());
        Ok(())
    }

    fn reconfigure(&mut self, preset: usize, seed: Seed) {
        if (preset, &seed) != (self.settings.preset, self.seed()) {
            self.settings = Settings::new(self.rules(), preset, seed);
            self.planner.clear();
            self.store.clear();
            self.foci.changed = true;
        }
    }

    /// Keeps the chunks within `radius_cells` of `centre`, on both axes, resident and readable.
    pub fn add_focus(&mut self, centre: Cell, radius_cells: u32) -> FocusId {
        self.foci.add(Focus { centre, reach: [radius_cells; 2], on_host: true, step: [0; 2] })
    }

    /// Moves a focus. Chunks ahead of its motion load first. A removed focus is ignored.
    pub fn move_focus(&mut self, focus: FocusId, centre: Cell) {
        self.foci.edit(focus, |focus| {
            focus.step = [(centre.x, focus.centre.x), (centre.y, focus.centre.y)]
                .map(|(to, from)| i64::from(to) - i64::from(from));
            focus.centre = centre;
        });
    }

    /// Removes a focus. Its chunks despawn unless another one holds them.
    pub fn remove_focus(&mut self, focus: FocusId) {
        self.foci.remove(focus);
    }

    /// What stands in a cell: `None` until its chunk is ready, and after it despawns.
    pub fn tile(&self, cell: Cell) -> Option<Stack<'_>> {
        let planes = self.store.get(cell.chunk())?.tiles.as_deref()?;
        Some(Stack {
            rules: self.rules(),
            planes,
            index: cell.index_in_chunk(),
            has_biomes: !self.settings.preset().is_plain,
        })
    }

    fn submit(&mut self, batch: Batch) -> Result<(), WorldError> {
        self.stats.blocks += batch.blocks() as u64;
        Ok(self.solver.submit(batch)?)
    }

    fn collect(&mut self, wait: bool) -> Result<Option<Outcome>, WorldError> {
        let outcome = self.solver.collect(wait)?;
        if let Some(outcome) = &outcome {
            self.stats.chunks += outcome.tiles.len() as u64;
            self.stats.fallback_blocks += outcome.fallback_blocks;
            self.stats.dispatches += outcome.dispatches;
            self.stats.chunks_read_back += outcome.chunks_read_back;
        }
        Ok(outcome)
    }
}

/// What drawing needs to know.
#[cfg(feature = "art")]
impl World {
    /// Replaced whenever the seed or the preset changes.
    pub(crate) fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }
}

#[cfg(feature = "render")]
impl World {
    /// Sets a focus whose tiles may stay on the device, adding it if need be. It lasts no longer than `lease`.
    pub(crate) fn set_view(
        &mut self,
        view: Option<FocusId>,
        lease: &Arc<()>,
        centre: Cell,
        reach: [u32; 2],
    ) -> FocusId {
        let id =
            view.unwrap_or_else(|| self.foci.add_leased(Focus { centre, reach, on_host: false, step: [0; 2] }, lease));
        self.move_focus(id, centre);
        self.foci.edit(id, |focus| focus.reach = reach);
        id
    }

    pub(crate) fn resident(&self, chunk: Chunk) -> Option<&stream::Resident> {
        self.store.get(chunk)
    }

    pub(crate) fn device_tiles(&self) -> Option<&wgpu::Buffer> {
        self.solver.on_device().map(|(_, tiles)| tiles)
    }
}
