//! Options in, a world with its solver and pools out.

use std::path::PathBuf;

use super::choices::{find_preset, turn};
use super::{World, WorldError};
use crate::edit::{Edit, Misfit, Pin, Pins};
use crate::fields::{Dab, Heightmap, Painting};
use crate::hash::Seed;
use crate::rules::{Knob, Rules};
use crate::solve::cpu::CpuSolver;
use crate::solve::{Settings, Solver};

const DEFAULT_POOL_CHUNKS: usize = 4096;
const MAX_POOL_CHUNKS: usize = 1 << 20;
const MAX_THREADS: usize = 1024;

/// Sets up a [`World`]. Only the seed, the preset, the knobs and the edits change its tiles.
#[must_use]
pub struct WorldBuilder {
    rules: Rules,
    seed: Seed,
    preset: Option<String>,
    knobs: Vec<(String, f64)>,
    theme: Option<PathBuf>,
    pins: Pins,
    painting: Painting,
    pool_chunks: usize,
    threads: Option<usize>,
    batch_blocks: Option<usize>,
    #[cfg(feature = "gpu")]
    gpu: Option<crate::gpu::Gpu>,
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
            pool_chunks: DEFAULT_POOL_CHUNKS,
            threads: None,
            batch_blocks: None,
            #[cfg(feature = "gpu")]
            gpu: None,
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

    /// How many chunks can be resident at once. The default is 4,096; a device's limits may lower it.
    /// If the foci ask for more, the nearest are kept.
    pub fn pool_chunks(self, chunks: usize) -> Self {
        Self { pool_chunks: chunks, ..self }
    }

    /// How many threads the CPU solver runs. The default is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The most blocks solved in one go. More fill a large GPU better and take more memory.
    /// The default suits the solver, and a device's limits may lower it.
    pub fn batch_blocks(self, blocks: usize) -> Self {
        Self { batch_blocks: Some(blocks), ..self }
    }

    /// Solves with compute shaders on this device. The tiles are the same as without.
    #[cfg(feature = "gpu")]
    pub fn gpu(self, gpu: crate::gpu::Gpu) -> Self {
        Self { gpu: Some(gpu), ..self }
    }

    /// Allocates the pools and, for a GPU, compiles the kernels.
    pub fn build(self) -> Result<World, WorldError> {
        let limits = [
            ("pool_chunks", Some(self.pool_chunks), MAX_POOL_CHUNKS),
            ("threads", self.threads, MAX_THREADS),
            ("batch_blocks", self.batch_blocks, MAX_POOL_CHUNKS),
        ];
        for (option, value, most) in limits {
            if let Some(value) = value.filter(|value| !(1..=most).contains(value)) {
                return Err(WorldError::OutOfRange { option, value, most });
            }
        }
        let preset = self.preset.as_ref().map_or(Ok(0), |name| find_preset(&self.rules, name))?;
        let mut knobs: Vec<_> = self.rules.knobs().iter().map(Knob::default_value).collect();
        self.knobs.iter().try_for_each(|(name, value)| turn(&self.rules, &mut knobs, name, *value))?;
        self.pins.iter().try_for_each(|pin| pin.cell.within_limit().map(drop))?;
        if let Some((reason, dab)) = self.painting.dabs.iter().find_map(|dab| Some((dab.flaw()?, dab))) {
            return Err(Box::new(Misfit { edit: Edit::Dab(dab.clone()), reason }).into());
        }
        let solver = self.solver()?;
        let mut world = World::new(Settings::new(&self.rules, preset, self.seed, knobs, self.painting), solver);
        world.mending.pins = self.pins.into();
        self.theme.map_or(Ok(()), |theme| world.set_theme(theme))?;
        Ok(world)
    }

    fn solver(&self) -> Result<Box<dyn Solver>, WorldError> {
        #[cfg(feature = "gpu")]
        if let Some(gpu) = &self.gpu {
            let solver = crate::solve::gpu::GpuSolver::new(gpu, &self.rules.0, self.pool_chunks, self.batch_blocks);
            return Ok(Box::new(solver.map_err(crate::solve::SolveError::from)?));
        }
        Ok(Box::new(CpuSolver::new(&self.rules.0, self.pool_chunks, self.threads, self.batch_blocks)?))
    }
}
