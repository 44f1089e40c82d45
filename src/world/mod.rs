//! An endless world, which streams chunks around foci and generates regions.

mod builder;
mod bulk;
mod choices;
mod collision;
mod edits;
mod error;
mod focus;
mod history;
mod map;
mod mending;
mod plan;
mod solver_options;
mod stack;
mod stream;
#[cfg(feature = "gpu")]
mod warm_up;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use builder::WorldBuilder;
pub use error::WorldError;
pub use focus::FocusId;
use focus::{Foci, Focus};
use history::History;
use indexmap::IndexSet;
pub use map::Map;
use mending::Mending;
use plan::Planner;
use solver_options::SolverOptions;
pub use stack::Stack;
use stream::Store;

use crate::grid::{CHUNK_SIDE, Cell, Chunk, Half, Region, WORLD_LIMIT};
use crate::rules::{Rules, Theme};
use crate::solve::{Batch, Outcome, Settings, Solver};

const MOST_FALLBACK_CHUNKS: usize = 4096;

/// What [`World::update`] has to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The chunk has spawned, or [`World::tile`] can now read a chunk that was only drawn before.
    Ready(Chunk),
    /// An edit has changed the chunk's tiles.
    Changed(Chunk),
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
    /// The size of all pools, which never grow.
    pub pool_bytes: u64,
}

/// An endless map. Each cell depends only on the rules, the seed, the preset, the knobs, the edits and its position.
///
/// Either stream it with [`add_focus`](Self::add_focus) and [`update`](Self::update), or ask for
/// a whole region with [`generate`](Self::generate).
pub struct World {
    settings: Arc<Settings>,
    /// The pack's, then those loaded from folders.
    themes: Vec<Arc<Theme>>,
    theme: Arc<Theme>,
    /// Where those were loaded from, by name.
    theme_folders: BTreeMap<String, PathBuf>,
    solver_options: SolverOptions,
    solver: Box<dyn Solver>,
    /// The settings of the batch that the solver is running.
    solving: Option<Arc<Settings>>,
    fallbacks: IndexSet<Chunk>,
    interrupt: Arc<AtomicBool>,
    /// Its world file and the height map that this names, which no export may replace.
    pub(crate) inputs: Vec<PathBuf>,
    planner: Planner,
    foci: Foci,
    store: Store,
    mending: Mending,
    history: History,
    stats: Stats,
    /// Tells this world from every other.
    #[cfg(feature = "render")]
    pub(crate) identity: Arc<()>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("World")
            .field("pack", &self.rules().id())
            .field("seed", &self.seed())
            .field("preset", &self.preset())
            .finish_non_exhaustive()
    }
}

impl World {
    /// Starts to set up a world.
    pub fn builder(rules: Rules) -> WorldBuilder {
        WorldBuilder::new(rules)
    }

    fn new(settings: Arc<Settings>, solver_options: SolverOptions, solver: Box<dyn Solver>) -> Self {
        let capacity = solver.capacity();
        let themes = settings.rules.0.themes.clone();
        Self {
            theme: themes.first().cloned().unwrap_or_else(|| Arc::new(Theme::none(&settings.rules.0))),
            themes,
            settings,
            planner: Planner::new(capacity.block_slots),
            theme_folders: BTreeMap::new(),
            mending: Mending::default(),
            history: History::default(),
            foci: Foci::default(),
            store: Store::new(capacity.chunk_slots),
            stats: Stats::default(),
            solving: None,
            fallbacks: IndexSet::new(),
            interrupt: Arc::default(),
            inputs: Vec::new(),
            solver_options,
            solver,
            #[cfg(feature = "render")]
            identity: Arc::default(),
        }
    }

    /// The rules that it obeys.
    pub fn rules(&self) -> &Rules {
        &self.settings.rules
    }

    /// The chunks, blocks and dispatches since it was built, and the present size of its pools.
    pub fn stats(&self) -> Stats {
        let capacity = self.solver.capacity();
        Stats {
            resident_chunks: self.store.len(),
            pool_chunks: capacity.chunk_slots,
            batch_blocks: capacity.batch_jobs,
            threads: self.solver.threads(),
            pool_bytes: self.solver.bytes(),
            ..self.stats
        }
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

    /// Keeps the chunks within `radius_cells` of `centre`, on both axes, resident and readable.
    pub fn add_focus(&mut self, centre: Cell, radius_cells: u32) -> FocusId {
        self.foci.add(Focus { centre, reach: [radius_cells; 2], on_host: true, step: [0; 2] })
    }

    /// Moves a focus. Chunks ahead of its motion load first. A removed focus, or another world's, is ignored.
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
        Some(Stack { settings: &self.settings, planes, index: cell.index_in_chunk(), cell, half: Half::Whole })
    }

    /// A field at the top left corner of any cell, with nothing solved. The preset `plain` has no fields.
    pub fn field(&self, name: &str, cell: Cell) -> Option<f64> {
        self.settings.field(name, cell.within_limit().ok()?)
    }

    /// Rectangles that cover exactly the solid cells of a chunk, without overlap: `None` unless it is ready.
    pub fn collision_rects(&self, chunk: Chunk) -> Option<Vec<Region>> {
        self.store.get(chunk)?.tiles.as_ref()?;
        let first = chunk.origin();
        let side = |from: i32| -> i64 { if from == WORLD_LIMIT { 1 } else { CHUNK_SIDE.into() } };
        let area = Region::new(first.x.into(), first.y.into(), side(first.x), side(first.y)).ok()?;
        Some(collision::merge(area, |cell| self.tile(cell).is_some_and(|stack| stack.is_solid())))
    }

    /// The chunks whose blocks have found no solution so far, with the present seed, preset, knobs and paint.
    /// Their tiles are legal, but may be bare background. Only the first 4,096 are kept.
    pub fn fallback_chunks(&self) -> impl ExactSizeIterator<Item = Chunk> + Clone {
        self.fallbacks.iter().copied()
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    fn submit(&mut self, batch: Batch) -> Result<(), WorldError> {
        self.stats.blocks += batch.blocks() as u64;
        self.mending.start(&batch)?;
        let settings = batch.settings.clone();
        self.solver.submit(batch)?;
        self.solving = Some(settings);
        Ok(())
    }

    /// The outcome of the running batch, if it has ended. With `wait`, this blocks for one step of the solver.
    fn collect(&mut self, wait: bool) -> Result<Option<Outcome>, WorldError> {
        self.mending.failure.clone().map_or(Ok(()), Err)?;
        let mut outcome = if wait || !self.mending.is_busy() { self.solver.collect(wait)? } else { None };
        if let Some(outcome) = &mut outcome {
            if self.solving.take().is_some_and(|settings| Arc::ptr_eq(&settings, &self.settings)) {
                self.fallbacks.extend(outcome.fallbacks.iter().copied());
                self.fallbacks.truncate(MOST_FALLBACK_CHUNKS);
            }
            self.mending.finish(&self.settings, &mut *self.solver, outcome)?;
            self.stats.chunks += outcome.tiles.len() as u64;
            self.stats.fallback_blocks += outcome.fallbacks.len() as u64;
            self.stats.dispatches += outcome.dispatches;
            self.stats.chunks_read_back += outcome.chunks_read_back;
        }
        Ok(outcome)
    }
}

/// What drawing and checking need to know.
impl World {
    /// Replaced whenever the seed, the preset, a knob or the painting changes.
    pub(crate) fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }

    #[cfg(feature = "art")]
    pub(crate) fn skins(&self) -> &Arc<Theme> {
        &self.theme
    }

    #[cfg(feature = "art")]
    pub(crate) fn all_skins(&self) -> &[Arc<Theme>] {
        if self.themes.is_empty() { std::slice::from_ref(&self.theme) } else { &self.themes }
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
