//! Tries a model out: fits the weights of its windows, and measures how like its example it comes out.

use std::sync::Arc;

use super::example::Frame;
use super::likeness;
use super::model::Model;
use super::write::{Entries, Writer};
use crate::fit::{self, Sample};
use crate::generator::Generator;
use crate::import::Imported;
use crate::import::draft::Place;
use crate::pack::{Likeness, PackError};
use crate::rules::Compiled;

/// In the units of [`Sample::work`]: for all rounds of fitting, and for the sample that is measured.
const WORK: [u64; 2] = if cfg!(fuzzing) { [25_000_000, 10_000_000] } else { [2_500_000_000, 1_000_000_000] };
const MOST_ROUNDS: u64 = 16;
/// The least and the most chunks along a side of a sample.
const CHUNKS: [usize; 2] = [2, 8];
/// The most that one round changes a weight by.
const MOST_CHANGE: f64 = 2.0;

/// No weights help rules with which this share of the blocks falls back.
const HOPELESS: f64 = 0.6;
/// A lower score gets a warning.
const UNLIKE: f64 = 0.55;

pub(super) struct Tried {
    pub imported: Imported,
    pub likeness: Likeness,
    /// The share of its blocks that fell back.
    pub fallback: f64,
}

impl Tried {
    /// Up to 1.
    fn score(&self) -> f64 {
        let Likeness { tiles, pairs, amount } = self.likeness;
        (tiles + pairs + amount) / 3.0 - 2.0 * self.fallback
    }

    pub fn is_unlike(&self) -> bool {
        self.score() < UNLIKE
    }

    /// With its score, less a cost.
    pub fn scored(self, cost: f64) -> (Self, f64) {
        let score = self.score() - cost;
        (self, score)
    }

    /// Its pack, with a warning if the world is unlike the example.
    pub fn with_warning(mut self, place: &Place) -> Imported {
        if self.is_unlike() {
            let unlike = |cause| format!("the world is like this example only by {}: {cause}", self.likeness);
            let message = match self.likeness {
                _ if self.fallback > 0.1 => {
                    "parts of the world repeat one pattern, since its tiles fit together in too few ways".to_owned()
                }
                Likeness { amount, tiles, .. } if amount < tiles => {
                    unlike("much of it is too crowded to repeat, or runs off its edge")
                }
                _ => unlike("some of its parts cannot be closed off"),
            };
            let fix = "paint whole objects and closed shapes, with plain ground around them";
            self.imported.pack.notes.push(place.problem(message, fix));
        }
        self.imported
    }
}

/// As many as fit into some work, by what an earlier sample took.
fn chunks_for(work: u64, earlier: &Sample, chunks: usize) -> usize {
    let blocks = work / (earlier.work / (chunks * chunks) as u64).max(1);
    (blocks.isqrt() as usize).clamp(CHUNKS[0], CHUNKS[1])
}

/// Where the entries of a layer begin among the pack's tiles.
fn first_id(rules: &Compiled, entries: &Entries, layer: usize) -> usize {
    rules.layers[layer].tiles.end - entries[layer].len()
}

pub(super) fn run(writer: &Writer, mut model: Model) -> Result<Tried, PackError> {
    let mut imported = writer.pack(&model)?;
    let mut rules = fit::rules_of(&imported.pack, Generator::V2)?;
    let entries = writer.entries(&model);
    let first = Sample::new(&rules, 0, CHUNKS[0], WORK[1] / 2);
    let mut chunks = chunks_for(WORK[1] / 2, &first, CHUNKS[0]);
    if first.fallback > HOPELESS && first.work < WORK[1] / 2 {
        chunks = CHUNKS[0];
    } else if model.is_overlapping() {
        fit_weights(&mut rules, &entries, &mut model, first);
        imported = writer.pack(&model)?;
        if model.background.is_empty() {
            rules = fit::rules_of(&imported.pack, Generator::V2)?;
        }
        chunks = chunks.min(CHUNKS[1] / 2);
    }
    let sample = Sample::new(&rules, 0, chunks, WORK[1]);
    let plane = |(layer, ids): (usize, &Vec<u16>)| {
        let entry = |&id: &u16| entries[layer].get_index(usize::from(id) - first_id(&rules, &entries, layer));
        ids.iter().map(|id| entry(id).map_or(0, |(entry, _)| entry.tile)).collect()
    };
    let planes = Vec::from_iter(sample.planes.iter().enumerate().map(plane));
    let likeness = likeness::measure(writer.example, &Frame::whole([sample.side; 2]), &planes);
    imported.likeness = Some(likeness);
    Ok(Tried { imported, likeness, fallback: sample.fallback })
}

/// Counts alone favour the windows that fit in most places. So each weight moves by how far its window was from its share.
fn fit_weights(rules: &mut Arc<Compiled>, entries: &Entries, model: &mut Model, mut sample: Sample) {
    let wanted = Vec::from_iter(model.nodes.iter().map(|node| node.weight));
    let (total, first) = (wanted.iter().sum::<f64>(), first_id(rules, entries, 0));
    let nodes = Vec::from_iter(entries[0].keys().map(|entry| entry.node.unwrap_or(0)));
    let (mut left, mut chunks) = (WORK[0], CHUNKS[0]);
    let mut best = (f64::INFINITY, wanted.clone());
    for round in 1..=MOST_ROUNDS {
        let mut found = vec![0.0; wanted.len()];
        sample.planes[0].iter().for_each(|&id| found[nodes[usize::from(id) - first]] += 1.0);
        let cells = sample.planes[0].len() as f64;
        let miss =
            wanted.iter().zip(&found).map(|(wanted, found)| (wanted / total - found / cells).abs()).sum::<f64>() / 2.0;
        left = left.saturating_sub(sample.work);
        if miss + sample.fallback < best.0 {
            best = (miss + sample.fallback, model.nodes.iter().map(|node| node.weight).collect());
        }
        if left < sample.work || round == MOST_ROUNDS {
            break;
        }
        for ((node, wanted), found) in model.nodes.iter_mut().zip(&wanted).zip(found) {
            let change = ((wanted / total * cells + 2.0) / (found + 2.0)).sqrt();
            node.weight = (node.weight * change.clamp(1.0 / MOST_CHANGE, MOST_CHANGE)).min(crate::rules::MAX_WEIGHT);
        }
        set_weights(rules, entries, model, &wanted);
        chunks = chunks_for(left / (MOST_ROUNDS - round), &sample, chunks).min(CHUNKS[1] / 2 + 1);
        sample = Sample::new(rules, round, chunks, left);
    }
    model.nodes.iter_mut().zip(best.1).for_each(|(node, weight)| node.weight = weight);
    set_weights(rules, entries, model, &wanted);
}

/// `before` are the weights of the nodes that `entries` were made for.
fn set_weights(rules: &mut Arc<Compiled>, entries: &Entries, model: &Model, before: &[f64]) {
    let first = first_id(rules, entries, 0);
    let tiles = &mut Arc::get_mut(rules).expect("samples keep no rules").tiles[first..];
    for (tile, (entry, weight)) in tiles.iter_mut().zip(&entries[0]) {
        tile.weight = entry.node.map_or(0.0, |node| weight * model.nodes[node].weight / before[node]);
    }
}
