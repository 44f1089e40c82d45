//! Goes through the resident chunks after paint, a few at a time on the executor, to find those that it has reached.

use std::cmp::Reverse;
use std::sync::Arc;

use super::reach::Reach;
use super::snapshot::Validity;
use super::store::Store;
use crate::executor::{Pending, Stopped, Workers};
use crate::grid::Chunk;
use crate::solve::Settings;

/// Each keeps a cache of landmarks alive. Past this many, the one with the fewest chunks has them solved again.
const MOST_BASES: usize = 4;
/// On a pool. Without threads, the caller's own budget of blocks counts.
const CHUNKS_AT_A_TIME: usize = 256;

/// Earlier settings, and the chunks that still have their tiles.
struct Base {
    id: u64,
    settings: Arc<Settings>,
    /// The nearest to the paint come last, and are looked at first.
    chunks: Vec<Chunk>,
    /// From those settings to the present ones, unless it is away on the executor.
    reach: Option<Reach>,
}

/// For each chunk that was looked at, whether the paint has reached it.
type Verdicts = Vec<(Chunk, bool)>;

#[derive(Default)]
pub(super) struct Survey {
    bases: Vec<Base>,
    /// For the last chunks of the last base.
    running: Option<Pending<(Reach, Verdicts)>>,
    last_id: u64,
}

impl Survey {
    pub fn is_done(&self) -> bool {
        self.bases.is_empty()
    }

    /// Puts every chunk in doubt. Those under a new dab are outdated at once, and so are those that are `pinned`, since
    /// what a pin does depends on chunks far around it.
    pub fn begin(&mut self, store: &mut Store, [before, after]: [&Arc<Settings>; 2], pinned: impl Fn(Chunk) -> bool) {
        self.running = None;
        self.last_id += 1;
        let (id, latest) = (self.last_id, Reach::new(before, after));
        let mut chunks = Vec::new();
        store.outdate(after, |chunk, validity| match validity {
            _ if latest.distance(chunk) == 0 || pinned(chunk) => Validity::Outdated,
            Validity::Current => {
                chunks.push(chunk);
                Validity::InDoubt(id)
            }
            earlier => earlier,
        });
        chunks.sort_by_cached_key(|&chunk| Reverse((latest.distance(chunk), chunk)));
        self.bases.push(Base { id, settings: before.clone(), chunks, reach: None });
        self.bases.retain(|base| !base.chunks.is_empty());
        if self.bases.len() > MOST_BASES {
            let fewest = (0..MOST_BASES).min_by_key(|&base| self.bases[base].chunks.len()).unwrap_or(0);
            let Base { id, chunks, .. } = self.bases.remove(fewest);
            chunks.into_iter().for_each(|chunk| _ = store.resolve_doubt(chunk, id, Validity::Outdated));
        }
        for base in &mut self.bases {
            base.reach = Some(Reach::new(&base.settings, after));
        }
    }

    /// Takes in what has been found, and starts on more. Returns whether that has outdated any chunk.
    pub fn advance(&mut self, store: &mut Store, workers: &Workers, wait: bool) -> Result<bool, Stopped> {
        let mut has_outdated = false;
        if let Some((running, base)) = self.running.as_mut().zip(self.bases.last_mut()) {
            let Some((reach, verdicts)) = running.take(wait)? else { return Ok(false) };
            base.chunks.truncate(base.chunks.len() - verdicts.len());
            for (chunk, is_reached) in verdicts {
                let validity = if is_reached { Validity::Outdated } else { Validity::Current };
                has_outdated |= store.resolve_doubt(chunk, base.id, validity) && is_reached;
            }
            (base.reach, self.running) = (Some(reach), None);
            self.bases.pop_if(|base| base.chunks.is_empty());
        }
        if let Some(base) = self.bases.last_mut()
            && let Some(mut reach) = base.reach.take()
        {
            let most = match *workers {
                Workers::Pool(_) => CHUNKS_AT_A_TIME,
                Workers::Inline { blocks_per_update } => blocks_per_update.max(1),
            };
            let chunks = Vec::from_iter(base.chunks.iter().rev().take(most).copied());
            self.running = Some(workers.spawn(move || {
                let verdicts = chunks.into_iter().map(|chunk| (chunk, reach.has(chunk))).collect();
                (reach, verdicts)
            }));
        }
        Ok(has_outdated)
    }
}
