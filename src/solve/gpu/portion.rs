//! Plans a batch's inputs on the host's threads, and cuts it into portions that fit the device's buffers.

use std::sync::Arc;

use rayon::prelude::*;

use super::host_clock::thread_seconds;
use crate::grid::PASSES;
use crate::solve::{Batch, Job, RUN_JOBS, Run, Settings};

/// A batch whose inputs are known.
pub(super) struct Planned {
    batch: Batch,
    /// Those of its blocks, and then those of its chunks.
    runs: Vec<Run>,
    /// The CPU time that they took, if they were planned in parallel.
    pub parallel_seconds: f64,
}

impl Planned {
    /// With `is_parallel`, this runs on the pool of the caller's thread.
    pub fn new(batch: Batch, is_parallel: bool) -> Self {
        let blocks = batch.blocks.chunks(RUN_JOBS).map(|jobs| (Run::of_blocks as fn(&Settings, &[Job]) -> Run, jobs));
        let work = Vec::from_iter(blocks.chain(batch.chunks.chunks(RUN_JOBS).map(|jobs| (Run::of_chunks as _, jobs))));
        if !is_parallel {
            let runs = work.into_iter().map(|(plan, jobs)| plan(&batch.settings, jobs)).collect();
            return Self { batch, runs, parallel_seconds: 0.0 };
        }
        let timed = work.into_par_iter().map(|(plan, jobs)| {
            let start = thread_seconds();
            (plan(&batch.settings, jobs), thread_seconds() - start)
        });
        let (runs, seconds): (Vec<_>, Vec<f64>) = timed.unzip();
        Self { batch, runs, parallel_seconds: seconds.into_iter().sum() }
    }

    /// Mostly there is one. No run has more than `most_values` in its lattice.
    pub fn into_portions(self, most_values: usize) -> Vec<Portion> {
        let Batch { settings, blocks, on_host, .. } = self.batch;
        let (mut portions, mut portion) = (Vec::new(), Portion::new(&settings));
        let mut on_host = on_host.into_iter();
        for (index, Run { jobs, lattice }) in self.runs.into_iter().enumerate() {
            if portion.lattice_values + lattice.values.len() > most_values {
                portions.push(std::mem::replace(&mut portion, Portion::new(&settings)));
            }
            let moved = jobs.iter().map(|job| job.moved(portion.lattice_values as u32));
            if index < blocks.len().div_ceil(RUN_JOBS) {
                for job in moved {
                    portion.passes[job.chunk().pass()].push(job);
                }
            } else {
                portion.chunks.extend(moved);
                portion.on_host.extend(on_host.by_ref().take(jobs.len()));
            }
            portion.lattice_values += lattice.values.len();
            portion.lattices.push(lattice.values);
        }
        portions.push(Portion { is_last: true, ..portion });
        portions
    }
}

/// What one submission takes through zones, all four passes and composing.
pub(super) struct Portion {
    pub settings: Arc<Settings>,
    pub passes: [Vec<Job>; PASSES],
    pub chunks: Vec<Job>,
    /// For each chunk, whether the host needs its tiles.
    pub on_host: Vec<bool>,
    /// They lie on the device one after another.
    pub lattices: Vec<Vec<i32>>,
    lattice_values: usize,
    /// Whether it ends its batch.
    pub is_last: bool,
}

impl Portion {
    fn new(settings: &Arc<Settings>) -> Self {
        Self {
            settings: settings.clone(),
            passes: Default::default(),
            chunks: Vec::new(),
            on_host: Vec::new(),
            lattices: Vec::new(),
            lattice_values: 0,
            is_last: false,
        }
    }

    pub fn blocks(&self) -> usize {
        self.passes.iter().map(Vec::len).sum()
    }

    /// The slots of the chunks that the host needs.
    pub fn slots_for_host(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().zip(&self.on_host).filter(|(_, on_host)| **on_host).map(|(job, _)| job.slot)
    }
}
