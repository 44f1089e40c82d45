//! The work that a solver is given at a time, and the planning of its inputs on the host.

use std::sync::Arc;

use super::{ChunkTiles, Job, Settings};
use crate::fields::Lattice;

/// The most jobs in a [`Run`].
pub(crate) const RUN_JOBS: usize = 64;

/// Blocks to solve, and then chunks to compose. No slot is written twice.
#[derive(Debug)]
pub(crate) struct Batch {
    pub settings: Arc<Settings>,
    /// Each comes after its sources, unless an earlier batch has solved those.
    pub blocks: Vec<Job>,
    pub chunks: Vec<Job>,
    /// For each chunk, whether the host needs its tiles.
    pub on_host: Vec<bool>,
    /// Earlier results, whose memory the Rust solver fills again. Fresh pages would cost as much as composing.
    pub spare: Vec<ChunkTiles>,
}

impl Batch {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { settings, blocks: Vec::new(), chunks: Vec::new(), on_host: Vec::new(), spare: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.chunks.is_empty()
    }
}

/// Some neighbouring jobs with their inputs. One thread plans a run, while others plan the next.
pub(crate) struct Run {
    pub jobs: Vec<Job>,
    pub lattice: Lattice,
}

impl Run {
    /// With all that their zones are made from.
    pub fn of_blocks(settings: &Settings, jobs: &[Job]) -> Self {
        let (mut jobs, mut lattice) = (jobs.to_vec(), Lattice::default());
        settings.with_landmarks(|landmarks| {
            for job in &mut jobs {
                job.add_fields(settings, &mut lattice);
                job.add_landmarks(landmarks, &mut lattice);
            }
        });
        Self { jobs, lattice }
    }

    /// With their fixed tiles, which a device does not keep with its blocks.
    #[cfg(feature = "gpu")]
    pub fn of_chunks(settings: &Settings, jobs: &[Job]) -> Self {
        let (mut jobs, mut lattice) = (jobs.to_vec(), Lattice::default());
        if settings.rules.fixes_tiles() {
            settings.with_landmarks(|landmarks| {
                for job in &mut jobs {
                    job.add_fixed_tiles(landmarks, &mut lattice);
                }
            });
        }
        Self { jobs, lattice }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Chunk;
    use crate::solve::NO_SLOT;
    use crate::{Generator, Pack};

    #[test]
    fn several_threads_plan_what_one_does() {
        for (name, generator) in
            [("overworld", Generator::V2), ("overworld@1", Generator::V1), ("dungeon", Generator::V2)]
        {
            let rules = Pack::builtin(name).unwrap().generator(generator).compile().unwrap();
            let settings = &Settings::by_default(rules.compiled(), 7.into());
            let row = move |y: i32| {
                let jobs = Vec::from_iter((-12..12).map(|x| Job::new(Chunk::new(x, y), NO_SLOT, [NO_SLOT; 9])));
                Run::of_blocks(settings, &jobs).lattice.values
            };
            let rows = [-5, -4, -1, 0, 1, 2, 6, 9];
            let alone = rows.map(row);
            settings.forget_landmarks();
            let together =
                std::thread::scope(|scope| rows.map(|y| scope.spawn(move || row(y))).map(|own| own.join().unwrap()));
            assert!(alone == together, "{name}");
        }
    }
}
