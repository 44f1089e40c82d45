//! Builds a world, with its solver and pools, from options.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::edit_log::EditLog;
use super::generation::{Choices, Generation};
use super::patches::Patches;
use super::pipeline::Pipeline;
use super::solver_options::SolverOptions;
use super::streaming::Streaming;
use super::themes::Themes;
use super::{World, WorldError};
use crate::compile::Rules;
use crate::edit::{Edit, Misfit, Pin, Pins};
use crate::executor::{self, Executor};
use crate::fields::{Coast, Dab, FieldSource, Heightmap, Level, Painting};
use crate::files::Files;
use crate::generator::Generator;
use crate::hash::Seed;
use crate::pack::suggest;
use crate::route::Route;

/// Sets up a [`World`]. Only the generator, the seed, the preset, the knobs, the sources of fields, the level and the edits change
/// its tiles. Names and values are checked by [`build`](Self::build).
///
/// ```
/// use tileloom::{Pack, World};
///
/// let rules = Pack::builtin("overworld")?.compile()?;
/// let world = World::builder(rules).seed("my island").preset("forest").pool_chunks(256).build()?;
/// assert_eq!(world.preset(), "forest");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct WorldBuilder {
    rules: Rules,
    generator: Generator,
    seed: Seed,
    preset: Option<String>,
    knobs: Vec<(String, f64)>,
    theme: Option<(Files, PathBuf)>,
    pins: Pins,
    sets: Pins,
    painting: Painting,
    pub(crate) saved: Saved,
    interrupt: Arc<AtomicBool>,
    solver_options: SolverOptions,
}

/// What the file of a saved world demands.
#[derive(Clone, Default)]
pub(crate) struct Saved {
    pub generator: Option<Generator>,
    /// The fields that come from a game.
    pub field_sources: Vec<String>,
    /// The files on the disk that it was opened from.
    #[cfg(feature = "export")]
    pub inputs: Vec<PathBuf>,
}

impl std::fmt::Debug for WorldBuilder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("WorldBuilder")
            .field("pack", &self.rules.id())
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

impl WorldBuilder {
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            generator: rules.generator(),
            rules,
            seed: Seed::default(),
            preset: None,
            knobs: Vec::new(),
            theme: None,
            pins: Pins::default(),
            sets: Pins::default(),
            painting: Painting::default(),
            saved: Saved::default(),
            interrupt: Arc::default(),
            solver_options: SolverOptions::default(),
        }
    }

    /// The version of the algorithms. The default is the one that the rules were compiled for, which
    /// [`Pack::generator`](crate::Pack::generator) chooses. If they differ, the pack is compiled again.
    ///
    /// A saved world keeps its own, and refuses any other.
    pub fn generator(self, generator: Generator) -> Self {
        Self { generator, ..self }
    }

    /// A number or any text. The default is 1.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// One of [`Rules::presets`]. The default is the first.
    pub fn preset(self, name: impl Into<String>) -> Self {
        Self { preset: Some(name.into()), ..self }
    }

    /// Sets one of [`Rules::knobs`]. Call it for each. The others keep their defaults.
    pub fn knob(mut self, name: impl Into<String>, value: f64) -> Self {
        self.knobs.push((name.into(), value));
        self
    }

    /// One of [`Rules::themes`], or a folder with a `theme.toml`. The default is the pack's first.
    pub fn theme(self, name_or_path: impl Into<PathBuf>) -> Self {
        self.theme_from(&Files::disk(), name_or_path)
    }

    /// Like [`theme`](Self::theme), with the folder in any [`Files`].
    pub fn theme_from(self, files: &Files, name_or_path: impl Into<PathBuf>) -> Self {
        Self { theme: Some((files.clone(), name_or_path.into())), ..self }
    }

    /// Adds pins, in any order. None is solved until its surroundings are, and any that then does
    /// not fit is among [`World::misfits`]. Of two in one layer of a cell, the later counts.
    pub fn pins(mut self, pins: impl IntoIterator<Item = Pin>) -> Self {
        for pin in pins {
            self.pins.insert(pin);
        }
        self
    }

    /// Starts with these tiles [set](World::set). Of two in one layer of a cell, the later counts.
    pub fn set_tiles(mut self, tiles: impl IntoIterator<Item = Pin>) -> Self {
        for tile in tiles {
            self.sets.insert(tile);
        }
        self
    }

    /// Adds dabs of a brush, in the order that they were painted.
    pub fn dabs(mut self, dabs: impl IntoIterator<Item = Dab>) -> Self {
        self.painting.dabs.extend(dabs);
        self
    }

    /// Adds roads and rivers, in the order that they were laid. Any that does not fit is among [`World::misfits`].
    pub fn routes(mut self, routes: impl IntoIterator<Item = Route>) -> Self {
        self.painting.routes.extend(routes);
        self
    }

    /// Makes the world a finite level.
    pub fn level(mut self, level: Level) -> Self {
        self.painting.level = Some(level);
        self
    }

    /// Lays an image over the field `elevation`.
    pub fn heightmap(mut self, heightmap: Heightmap) -> Self {
        self.painting.heightmap = Some(heightmap);
        self
    }

    /// Takes one of [`Rules::fields`] from `noise`, in place of the pack's own waves. Its `offset`, knobs and paint still add to it.
    ///
    /// `noise` is given places in cells, every fourth on each axis, and should answer from about -1 to 1.
    /// It runs on the CPU for both solvers. Worlds are the same on every machine only if its answers are.
    ///
    /// A world file records the names of such fields, and its builder fails until each has a source again.
    pub fn field_source(
        mut self,
        name: impl Into<String>,
        noise: impl noise::NoiseFn<f64, 2> + Send + Sync + 'static,
    ) -> Self {
        self.painting.sources.push(FieldSource { field: name.into(), noise: Arc::new(noise) });
        self
    }

    /// While this flag is set, [`World::generate`] and exports stop early with [`WorldError::Interrupted`].
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: flag, ..self }
    }

    /// How many chunks can be resident at once. The default is 4,096, or 3,855 with 16 layers. A device's limits may lower it.
    /// If the foci ask for more, the nearest are kept.
    pub fn pool_chunks(self, chunks: usize) -> Self {
        Self { solver_options: SolverOptions { pool_chunks: Some(chunks), ..self.solver_options }, ..self }
    }

    /// Where work on the CPU runs. The default is one pool that all worlds share.
    pub fn executor(self, executor: Executor) -> Self {
        Self { solver_options: SolverOptions { executor, ..self.solver_options }, ..self }
    }

    /// Gives the world a pool of its own with this many threads, in place of its [`executor`](Self::executor).
    pub fn threads(self, threads: usize) -> Self {
        self.executor(Executor(executor::Kind::Own(threads)))
    }

    /// The most blocks solved in one go. More fill a large GPU better and take more memory.
    /// The default suits the solver, and a device's limits may lower it.
    pub fn batch_blocks(self, blocks: usize) -> Self {
        Self { solver_options: SolverOptions { batch_blocks: Some(blocks), ..self.solver_options }, ..self }
    }

    /// Solves with compute shaders on this device. The tiles are the same as without.
    #[cfg(feature = "gpu")]
    pub fn gpu(self, gpu: crate::gpu::Gpu) -> Self {
        Self { solver_options: SolverOptions { gpu: Some(gpu), patience: None, ..self.solver_options }, ..self }
    }

    /// Like [`gpu`](Self::gpu), but the CPU solves if the device fails, or has no first chunk within `patience`.
    /// [`World::gpu_failure`] then tells why.
    ///
    /// A driver cannot be stopped while it compiles. It goes on in the background, except on OpenGL,
    /// where [`build`](Self::build) waits for it. A browser cannot wait at all, so there this is just `gpu`.
    #[cfg(feature = "gpu")]
    pub fn gpu_or_cpu(self, gpu: crate::gpu::Gpu, patience: std::time::Duration) -> Self {
        Self {
            solver_options: SolverOptions {
                gpu: Some(gpu),
                patience: (!cfg!(target_family = "wasm")).then_some(patience),
                ..self.solver_options
            },
            ..self
        }
    }

    /// Checks the choices, allocates the pools and, for a GPU, compiles the kernels. It solves nothing.
    pub fn build(self) -> Result<World, WorldError> {
        self.check()?;
        let rules = self.rules.for_generator(self.generator)?;
        if let Some(level) = &self.painting.level {
            // No other preset refuses what the first does not.
            Coast::new(level, rules.compiled(), &rules.compiled().presets[0], 0)
                .map_err(|reason| WorldError::Level { reason })?;
        }
        let mut choices = Choices::new(&rules, self.seed);
        if let Some(name) = &self.preset {
            choices.set_preset(&rules, name)?;
        }
        for (name, value) in &self.knobs {
            choices.set_knob(&rules, name, *value)?;
        }
        let mut themes = Themes::new(&rules);
        if let Some((files, name_or_path)) = &self.theme {
            themes.choose(&rules, files, name_or_path)?;
        }
        let generation = Generation::new(rules, choices, self.painting);
        let pipeline = Pipeline::start(self.solver_options, &generation.settings)?;
        Ok(World {
            streaming: Streaming::new(pipeline.solver.capacity().chunk_slots, generation.settings.clone()),
            patches: Patches::new(generation.settings.clone()),
            edit_log: EditLog::new(self.pins, self.sets),
            pin_queue: Default::default(),
            generation,
            themes,
            pipeline,
            interrupt: self.interrupt,
            #[cfg(feature = "export")]
            inputs: self.saved.inputs,
        })
    }

    fn check(&self) -> Result<(), WorldError> {
        if let Some(saved) = self.saved.generator.filter(|&saved| saved != self.generator) {
            return Err(WorldError::OtherGenerator { saved, given: self.generator });
        }
        let sourced = || self.painting.sources.iter().map(|source| &source.field);
        if let Some(name) = sourced().find(|name| !self.rules.fields().any(|field| field == *name)) {
            return Err(WorldError::UnknownField { name: name.clone(), advice: suggest(name, self.rules.fields()) });
        }
        if let Some(name) = self.saved.field_sources.iter().find(|name| !sourced().any(|field| field == *name)) {
            return Err(WorldError::MissingSource { name: name.clone() });
        }
        for pin in self.pins.iter().chain(self.sets.iter()) {
            pin.cell.within_limit()?;
        }
        for route in &self.painting.routes {
            if let Some(reason) = route.flaw() {
                return Err(Box::new(Misfit { edit: Edit::Route(route.clone()), reason }).into());
            }
        }
        for dab in &self.painting.dabs {
            if let Some(reason) = dab.flaw() {
                return Err(Box::new(Misfit { edit: Edit::Dab(dab.clone()), reason }).into());
            }
        }
        Ok(())
    }
}
