//! Tries queued pins on the executor, a few at a time.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::edit_log::Change;
use super::patches::Patches;
use crate::edit::{Misfit, Pin, Pins};
use crate::executor::{Pending, Stopped, Workers};
use crate::grid::Chunk;
use crate::solve::{ChunkTiles, Settings};

/// More at a time would share their copies of the tiles, but show later.
const MOST_TRIED: usize = 8;
/// The refusals that are kept for a game which never asks.
const MOST_REFUSED: usize = 1024;

/// What some pins have come to.
pub(super) struct Tried {
    pub pins: Arc<Pins>,
    pub patches: Patches,
    /// For each pin that is new, and fits.
    pub steps: Vec<Vec<Change>>,
    /// The chunks that those alter.
    pub chunks: Vec<(Chunk, ChunkTiles)>,
    refused: Vec<Misfit>,
}

struct Running {
    /// How many it has, from the front of the queue.
    count: usize,
    /// The world's, as it began.
    pins: Arc<Pins>,
    settings: Arc<Settings>,
    work: Pending<Tried>,
}

#[derive(Default)]
pub(super) struct PinQueue {
    /// A pin stays here until its result is taken.
    pub waiting: VecDeque<Pin>,
    pub refused: VecDeque<Misfit>,
    running: Option<Running>,
}

impl PinQueue {
    /// Starts on the next pins, unless some are being tried.
    pub fn start(&mut self, settings: &Arc<Settings>, pins: &Arc<Pins>, patches: &Patches, workers: &Workers) {
        if self.running.is_some() || self.waiting.is_empty() {
            return;
        }
        // Without threads the caller does the work, so it takes the least.
        let most = if matches!(workers, Workers::Pool(_)) { MOST_TRIED } else { 1 };
        let next = Vec::from_iter(self.waiting.iter().take(most).cloned());
        let (count, own_pins, fork) = (next.len(), pins.clone(), patches.fork());
        let work = workers.spawn(move || try_pins(next, own_pins, fork));
        self.running = Some(Running { count, pins: pins.clone(), settings: settings.clone(), work });
    }

    /// The result, if it is ready. If the world's settings or pins have changed meanwhile, its pins are tried again.
    pub fn take(&mut self, settings: &Arc<Settings>, pins: &Arc<Pins>, wait: bool) -> Result<Option<Tried>, Stopped> {
        self.running.take_if(|own| !Arc::ptr_eq(&own.settings, settings) || !Arc::ptr_eq(&own.pins, pins));
        let Some(running) = &mut self.running else { return Ok(None) };
        let Some(mut tried) = running.work.take(wait)? else { return Ok(None) };
        self.waiting.drain(..running.count);
        self.running = None;
        self.refused.extend(tried.refused.drain(..));
        self.refused.drain(..self.refused.len().saturating_sub(MOST_REFUSED));
        Ok(Some(tried))
    }
}

fn try_pins(next: Vec<Pin>, mut pins: Arc<Pins>, mut patches: Patches) -> Tried {
    let (mut steps, mut refused, mut altered) = (Vec::new(), Vec::new(), BTreeSet::new());
    for pin in next {
        match patches.add(&mut pins, pin) {
            Ok((changes, chunks)) => {
                steps.extend(Some(changes).filter(|changes| !changes.is_empty()));
                altered.extend(chunks);
            }
            Err(misfit) => refused.push(*misfit),
        }
    }
    let chunks = altered.into_iter().map(|chunk| (chunk, patches.tiles(&pins, chunk))).collect();
    Tried { pins, patches, steps, chunks, refused }
}
