//! The work that a solver is given at a time, and the planning of its inputs on the host.

use std::sync::Arc;

use super::{Job, Settings};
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
}

impl Batch {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { settings, blocks: Vec::new(), chunks: Vec::new(), on_host: Vec::new() }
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
