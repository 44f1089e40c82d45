//! An endless world, which streams chunks around foci and generates regions.
//!
//! [`World`] is a front for parts with one job each: `generation` holds what its tiles depend on, `themes` how they
//! look, `edit_log` its edits, `patches` what its pins do, `pipeline` the solver, and `streaming` the resident chunks.
//! Its methods are in `choices`, `stream`, `edits`, `play`, `places`, `bulk` and `device`.

pub mod bench;
mod builder;
mod bulk;
mod choices;
mod collision;
#[cfg(feature = "gpu")]
mod device;
mod edit_log;
mod edits;
mod error;
mod focus;
mod generation;
mod map;
mod patches;
mod pin_queue;
mod pipeline;
mod places;
mod plan;
mod play;
mod reach;
mod snapshot;
mod solver_options;
mod stack;
mod store;
mod stream;
mod streaming;
mod survey;
mod themes;
#[cfg(feature = "gpu")]
mod warm_up;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use builder::WorldBuilder;
use edit_log::EditLog;
pub use error::WorldError;
#[cfg(feature = "render")]
pub(crate) use focus::STILL_UPDATES;
pub use focus::{FocusId, ViewFocus};
use generation::Generation;
pub use map::Map;
use patches::Patches;
use pin_queue::PinQueue;
pub use pipeline::Stats;
use pipeline::{Finished, Pipeline};
pub use snapshot::ChunkSnapshot;
pub use stack::Stack;
pub use store::Event;
use streaming::Streaming;
use themes::Themes;

use crate::compile::Rules;
use crate::grid::{Cell, Chunk};
use crate::solve::{Batch, Settings};

/// An endless map. Each cell depends only on the rules, the generator, the seed, the preset, the knobs, the edits and
/// its position.
///
/// Either stream it with [`add_focus`](Self::add_focus) and [`update`](Self::update), or ask for
/// a whole region with [`generate`](Self::generate).
///
/// Only [`generate`](Self::generate), [`settle`](Self::settle) and their variants wait for the solver, so a frame can
/// call the rest. In a browser nothing can wait for a GPU, so there those fail if one solves.
///
/// ```
/// use tileloom::{Cell, Event, Pack, World};
///
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).seed(42).build()?;
/// let player = Cell::new(3, -7);
/// let focus = world.add_focus(player, 64);
/// while world.tile(player).is_none() {
///     // Once in each frame:
///     world.move_focus(focus, player);
///     for event in world.update()? {
///         if let Event::Ready(chunk) = event {
///             println!("spawn at {}", chunk.origin());
///         }
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct World {
    generation: Generation,
    pub(crate) themes: Themes,
    edit_log: EditLog,
    patches: Patches,
    pin_queue: PinQueue,
    pipeline: Pipeline,
    streaming: Streaming,
    interrupt: Arc<AtomicBool>,
    /// Its world file and the height map that this names, which no export may replace.
    #[cfg(feature = "export")]
    pub(crate) inputs: Vec<std::path::PathBuf>,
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

    /// The rules that it obeys.
    pub fn rules(&self) -> &Rules {
        &self.generation.rules
    }

    /// A field at the top left corner of any cell, with nothing solved. It is from about -1 to 1, and is taken before
    /// the jitter of its `blend`. The preset `plain` has no fields.
    pub fn field(&self, name: &str, cell: Cell) -> Option<f64> {
        self.settings().field(name, cell.within_limit().ok()?)
    }

    /// What makes it finite, if anything does.
    pub fn level(&self) -> Option<&crate::fields::Level> {
        self.settings().painting.level.as_ref()
    }

    /// In a finite level of a pack with `[connect]`: where a player starts and leaves. A way inside the level joins them.
    pub fn spawn_and_exit(&self) -> Option<[Cell; 2]> {
        self.settings().with_landmarks(|landmarks| landmarks.spawn_and_exit())
    }

    /// The chunks, blocks and dispatches since it was built, and the present size of its pools.
    pub fn stats(&self) -> Stats {
        self.pipeline.stats(self.chunks().len())
    }

    /// The chunks whose blocks have found no solution so far, with the present seed, preset, knobs and paint.
    /// Their tiles are legal, but may be bare background. Only the first 4,096 are kept.
    pub fn fallback_chunks(&self) -> impl ExactSizeIterator<Item = Chunk> + Clone {
        self.pipeline.fallback_chunks()
    }

    /// Which solver it has: `gpu` or `cpu`.
    pub fn solver_name(&self) -> &'static str {
        #[cfg(feature = "gpu")]
        if self.gpu().is_some() {
            return "gpu";
        }
        "cpu"
    }

    /// Replaced whenever the seed, the preset, a knob or the painting changes.
    pub(crate) fn settings(&self) -> &Arc<Settings> {
        &self.generation.settings
    }

    /// Where its work runs.
    #[cfg(feature = "render")]
    pub(crate) fn workers(&self) -> &crate::executor::Workers {
        &self.pipeline.workers
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// Resident chunks keep their tiles until they are solved again.
    fn replace_generation(&mut self, generation: Generation) {
        self.streaming.outdate(&generation.settings);
        self.go_on_with(generation);
    }

    /// The same for one that differs only in its dabs and routes, which leave most chunks as they are.
    fn repaint(&mut self, generation: Generation) {
        let pinned = |chunk| self.edit_log.pins.around(chunk).next().is_some();
        self.streaming.repaint([&self.generation.settings, &generation.settings], pinned);
        self.go_on_with(generation);
    }

    fn go_on_with(&mut self, generation: Generation) {
        self.patches = Patches::new(generation.settings.clone());
        self.pipeline.outdate();
        self.generation = generation;
    }

    fn submit(&mut self, mut batch: Batch) -> Result<(), WorldError> {
        for (job, on_host) in batch.chunks.iter().zip(&mut batch.on_host) {
            *on_host |= !self.edit_log.sets.within(job.chunk()).is_empty();
        }
        Ok(self.pipeline.submit(batch, &self.patches, &self.edit_log.pins)?)
    }

    /// The oldest batch, if it has ended. With `wait`, this blocks for one step of the solver.
    fn collect(&mut self, wait: bool) -> Result<Option<Finished>, WorldError> {
        let mut finished = self.pipeline.collect(wait)?;
        if let Some(patched) = finished.as_mut().and_then(|finished| finished.patched.take()) {
            self.patches.learn_from(patched, &self.edit_log.pins);
        }
        let (sets, rules) = (&self.edit_log.sets, &self.generation.settings.rules);
        let chunks = finished.iter_mut().flat_map(|finished| &mut finished.chunks);
        for own in chunks.filter(|own| !sets.within(own.chunk).is_empty()) {
            // It has no tiles on the host if its first was set after its batch began.
            let tiles = own.tiles.get_or_insert_with(|| self.patches.tiles(&self.edit_log.pins, own.chunk));
            sets.lay_over(rules, own.chunk, tiles);
            self.pipeline.solver.overwrite(own.slot, tiles);
        }
        Ok(finished)
    }
}
