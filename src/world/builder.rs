//! Builds a world, with its solver and pools, from options.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::choices::{find_preset, turn};
use super::solver_options::SolverOptions;
use super::{World, WorldError};
use crate::edit::{Edit, Misfit, Pin, Pins};
use crate::fields::{Dab, FieldSource, Heightmap, Painting};
use crate::hash::Seed;
use crate::pack::suggest;
use crate::rules::{Knob, Rules};
use crate::solve::Settings;

/// Sets up a [`World`]. Only the seed, the preset, the knobs, the sources of fields and the edits change its tiles.
#[derive(Clone)]
#[must_use]
pub struct WorldBuilder {
    rules: Rules,
    seed: Seed,
    preset: Option<String>,
    knobs: Vec<(String, f64)>,
    theme: Option<PathBuf>,
    pins: Pins,
    painting: Painting,
    /// The fields that a world file says come from a game.
    pub(crate) needed_sources: Vec<String>,
    /// The files that it was opened from.
    pub(crate) inputs: Vec<PathBuf>,
    interrupt: Arc<AtomicBool>,
    solver_options: SolverOptions,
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
            rules,
            seed: Seed::default(),
            preset: None,
            knobs: Vec::new(),
            theme: None,
            pins: Pins::default(),
            painting: Painting::default(),
            needed_sources: Vec::new(),
            inputs: Vec::new(),
            interrupt: Arc::default(),
            solver_options: SolverOptions::default(),
        }
    }

    /// A number or any text. The default is 1.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// One of [`Rules::presets`]. The default is the first.
    pub fn preset(self, name: impl Into<String>) -> Self {
        Self { preset: Some(name.into()), ..self }
    }

    /// Sets one of [`Rules::knobs`].
    pub fn knob(mut self, name: impl Into<String>, value: f64) -> Self {
        self.knobs.push((name.into(), value));
        self
    }

    /// One of [`Rules::themes`], or a folder with a `theme.toml`. The default is the pack's first.
    pub fn theme(self, name_or_path: impl Into<PathBuf>) -> Self {
        Self { theme: Some(name_or_path.into()), ..self }
    }

    /// Adds pins, in any order. None is solved until its surroundings are, and any that then does
    /// not fit is among [`World::misfits`]. Of two in one layer of a cell, the later counts.
    pub fn pins(mut self, pins: impl IntoIterator<Item = Pin>) -> Self {
        pins.into_iter().for_each(|pin| drop(self.pins.insert(pin)));
        self
    }

    /// Adds dabs of a brush, in the order that they were painted.
    pub fn dabs(mut self, dabs: impl IntoIterator<Item = Dab>) -> Self {
        self.painting.dabs.extend(dabs);
        self
    }

    /// Lays an image over the field `elevation`.
    pub fn heightmap(mut self, heightmap: Heightmap) -> Self {
        self.painting.heightmap = Some(heightmap);
        self
    }

    /// Takes one of [`Rules::fields`] from `noise`, in place of the pack's own waves. Its `offset` and knobs still add to it.
    ///
    /// `noise` is given places in cells, every fourth on each axis, and should answer from about -1 to 1.
    /// It runs on the CPU for both solvers. Worlds are the same on every machine only if its answers are.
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

    /// How many threads the CPU solver runs. The default is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { solver_options: SolverOptions { threads: Some(threads), ..self.solver_options }, ..self }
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
    /// where [`build`](Self::build) waits for it.
    #[cfg(feature = "gpu")]
    pub fn gpu_or_cpu(self, gpu: crate::gpu::Gpu, patience: std::time::Duration) -> Self {
        Self {
            solver_options: SolverOptions { gpu: Some(gpu), patience: Some(patience), ..self.solver_options },
            ..self
        }
    }

    /// Allocates the pools and, for a GPU, compiles the kernels.
    pub fn build(mut self) -> Result<World, WorldError> {
        let known = self.rules.fields();
        if let Some(FieldSource { field, .. }) =
            self.painting.sources.iter().find(|source| known.clone().all(|own| own != source.field))
        {
            return Err(WorldError::UnknownField { name: field.clone(), advice: suggest(field, known) });
        }
        if let Some(name) =
            self.needed_sources.iter().find(|name| self.painting.sources.iter().all(|source| source.field != **name))
        {
            return Err(WorldError::MissingSource { name: name.clone() });
        }
        drop(known);
        let preset = self.preset.as_ref().map_or(Ok(0), |name| find_preset(&self.rules, name))?;
        let mut knobs: Vec<_> = self.rules.knobs().iter().map(Knob::default_value).collect();
        self.knobs.iter().try_for_each(|(name, value)| turn(&self.rules, &mut knobs, name, *value))?;
        self.pins.iter().try_for_each(|pin| pin.cell.within_limit().map(drop))?;
        if let Some((reason, dab)) = self.painting.dabs.iter().find_map(|dab| Some((dab.flaw()?, dab))) {
            return Err(Box::new(Misfit { edit: Edit::Dab(dab.clone()), reason }).into());
        }
        let settings = Settings::new(&self.rules, preset, self.seed, knobs, self.painting);
        let solver = self.solver_options.start(&settings)?;
        let mut world = World::new(settings, self.solver_options, solver);
        world.inputs = self.inputs;
        (world.mending.pins, world.interrupt) = (self.pins.into(), self.interrupt);
        self.theme.map_or(Ok(()), |theme| world.set_theme(theme))?;
        Ok(world)
    }
}
