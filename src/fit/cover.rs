//! Fits what no formula gives for a `cover`: the weights of tiles that the solver places.

use std::sync::Arc;

use super::budget::Budget;
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Chunk};
use crate::hash::fold;
use crate::landmarks::Point;
use crate::rules::{Compiled, Goal, Subject};
use crate::solve::cpu::{Sources, compose, solve_block, wild_block};
use crate::solve::{ChunkTiles, Settings};

/// For all trials of weights, in the units of [`Budget`].
const BUDGET: u64 = 1_200_000_000;
/// The chunks of each round of trials. Early rounds only have to come near.
const ROUNDS: [u32; 7] = [6, 6, 12, 12, 48, 96, 192];
/// The most that one round changes a weight by.
const MOST_CHANGE: f64 = 8.0;
/// Cells from the origin within which places are tried.
const SPREAD: f64 = 100_000.0;

fn place(index: u32) -> Point {
    Point::random(fold(0, index)) * SPREAD
}

/// Scales each weight by how far its tiles were from their share, round after round.
pub(super) fn weights(rules: &mut Arc<Compiled>) {
    let is_fitted = |goal: &Goal| {
        let covers = rules.biomes.iter().flat_map(|biome| &biome.covers).filter(|cover| cover.fitted_weight.is_some());
        goal.share > 0.0
            && covers.into_iter().any(|cover| matches!(&goal.subject, Subject::Tiles(ids) if ids.contains(&cover.tile)))
    };
    let goals: Vec<_> = (0..rules.goals.len()).filter(|&goal| is_fitted(&rules.goals[goal])).collect();
    let Some(widest) = rules.components.iter().max_by_key(|component| component.bits()).filter(|_| !goals.is_empty())
    else {
        return;
    };
    let (mut budget, mut next_place) = (Budget::new(widest, widest.strategy.most_pushed, BUDGET), 0);
    for chunks in ROUNDS {
        let settings = Settings::by_default(rules, Default::default());
        let mut counts = vec![[0.0; 2]; goals.len()];
        for turn in 0..chunks as usize {
            let goal = &rules.goals[goals[turn % goals.len()]];
            let Some(tiles) = trial(&settings, goal, &mut next_place, &mut budget) else { continue };
            for (count, &goal) in counts.iter_mut().zip(&goals) {
                for [found, room] in (0..CHUNK_CELLS)
                    .filter_map(|cell| rules.goals[goal].count(rules, |plane| tiles[plane * CHUNK_CELLS + cell]))
                {
                    *count = [count[0] + found, count[1] + room];
                }
            }
        }
        drop(settings);
        let Compiled { goals: all, biomes, .. } = super::unshared(rules);
        for (goal, [found, room]) in
            goals.iter().map(|&goal| &all[goal]).zip(counts).filter(|(_, [_, room])| *room > 0.0)
        {
            let odds = |share: f64| share / (1.0 - share).max(0.01);
            let change = (odds(goal.share) / odds(found.max(0.5) / room)).clamp(1.0 / MOST_CHANGE, MOST_CHANGE);
            let covers = biomes
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| goal.ground.has(*index))
                .flat_map(|(_, biome)| &mut biome.covers);
            for cover in
                covers.filter(|cover| matches!(&goal.subject, Subject::Tiles(ids) if ids.contains(&cover.tile)))
            {
                cover.fitted_weight = cover.fitted_weight.map(|weight| weight * change);
            }
        }
    }
}

/// The tiles of a chunk that lies in one of a goal's biomes, solved on its own.
fn trial(settings: &Settings, goal: &Goal, next_place: &mut u32, budget: &mut Budget) -> Option<ChunkTiles> {
    const TRIES: u32 = 64;
    let mut places = (0..TRIES).filter(|_| budget.left() > 0).map(|_| {
        *next_place += 1;
        // Only a block of the first pass needs no other.
        let Chunk { x, y } = place(*next_place).cell().chunk();
        Chunk::new(x & !1, y & !1)
    });
    let biome = |cell: Cell| settings.with_landmarks(|landmarks| landmarks.notes.probe.biome(&settings.fields, cell));
    let chunk = places.find(|chunk| goal.ground.has(biome(chunk.origin().offset(CHUNK_SIDE / 2, CHUNK_SIDE / 2))))?;
    let (mut block, mut sources) = (wild_block(settings, chunk), Sources { chunk, blocks: [None; 9] });
    solve_block(settings, &sources, &mut block, budget).solved.then_some(())?;
    sources.blocks[4] = Some(&block);
    Some(compose(settings, &sources))
}
