//! Chooses a component's strategy as generator 2 does, within a budget of work.
//!
//! `grow` gives the mix of tiles that the weights ask for, and takes the most rounds. So the first order is the cheapest
//! whose mix is close to that. Where biomes decide most cells, this is `lattice`.

use super::background;
use super::budget::Budget;
use super::trial::{self, Trial};
use crate::grid::{BLOCK_SIDE, CHUNK_CELLS, CHUNK_SIDE, MARGIN, PASSES};
use crate::rules::{Background, Component, ComponentWeights, Order, Strategy};
use crate::solve::cpu::Block;
use crate::solve::log_64ths;

/// For all of a pack's trials, in the units of [`Budget`].
const PACK_BUDGET: u64 = 2_000_000_000;
/// Two mixes are close if at most this many cells in a hundred would have to change their class, in any layer.
const CLOSE_PERCENT: usize = 5;
/// In 64ths of a bit: how much rarer, by their weights, the tiles of many starts may be on average than those of few.
const MOST_ADDED_SURPRISE: usize = 8;
/// With a lower limit, too many contradictions are found too late.
pub(super) const LEAST_MOST_PUSHED: u32 = 16;
/// For a component whose trials tell nothing.
const UNTRIED: [Order; 3] = [Order::Grow, Order::Sweep, Order::Scatter];

/// The blocks at the origin under the pack's first preset, with its weights for one component.
pub(super) struct Zoned<'a> {
    pub blocks: &'a [Block; PASSES],
    pub weights: &'a ComponentWeights,
}

/// Fills in what the pack left open, and says whether the component is frozen. `plain` has the authored weights.
pub(super) fn choose(plain: &Trial, zoned: Option<Zoned>, mut progress: impl FnMut(f64)) -> Option<(Strategy, bool)> {
    // A quarter each goes to the background, the starts and the two ladders. Wide rules take one more.
    let share = PACK_BUDGET / 4 / plain.rules.components.len() as u64;
    let (background, is_frozen) = freest_background(plain, share)?;
    let mut strategy = Strategy { background, ..plain.component.strategy.clone() };
    progress(0.25);
    let bare = std::array::from_fn(|_| Block::new(plain.rules));
    strategy.most_pushed = most_pushed(plain, &strategy, &bare, share);
    if strategy.ladder.is_empty() {
        let plain = &Trial { most_pushed: strategy.most_pushed, ..*plain };
        strategy.has_many_starts = bears_many_starts(plain, &strategy.background, &bare, share);
        let plain = &Trial { has_many_starts: strategy.has_many_starts, ..*plain };
        progress(0.5);
        strategy.ladder = ladder(ranking(plain, &strategy.background, &bare, share));
        if let Some(Zoned { blocks, weights }) = zoned {
            progress(0.75);
            let own = ladder(ranking(&Trial { weights, ..*plain }, &strategy.background, blocks, share));
            strategy.plain_ladder = std::mem::replace(&mut strategy.ladder, own);
        }
    }
    let is_frozen = is_frozen && !thaws(plain, &strategy, bare, share);
    progress(1.0);
    Some((strategy, is_frozen))
}

/// Whether the chosen order changes some block. Equal weights and the cheap orders may fail where it does not.
fn thaws(trial: &Trial, strategy: &Strategy, blocks: [Block; PASSES], work: u64) -> bool {
    let trial = Trial { most_pushed: strategy.most_pushed, has_many_starts: strategy.has_many_starts, ..*trial };
    let mut budget = Budget::new(trial.component, trial.most_pushed, work);
    let (solved, _) = trial.solve_passes(&strategy.background, strategy.ladder_for(true)[0], blocks, &mut budget);
    (0..PASSES).any(|pass| trial.has_changed(&strategy.background, trial::chunk_of(pass), &solved[pass]))
}

/// Each cheap order gets an attempt in both halves, since some blocks that no trial has seen yield only to one.
fn ladder(ranking: [Order; 3]) -> Vec<Order> {
    let mut ladder = trial::ladder(ranking);
    if let Some(left_out) =
        [Order::Sweep, Order::Scatter, Order::Lattice].into_iter().find(|own| !ranking.contains(own))
    {
        (ladder[4], ladder[10]) = (left_out, left_out);
    }
    ladder
}

/// The background within which a block places the most classes, and whether that is known to be none.
fn freest_background(trial: &Trial, work: u64) -> Option<(Background, bool)> {
    let named = &trial.component.strategy.background;
    let candidates = if named.classes.is_empty() {
        background::candidates(trial.component, trial.weights)
    } else {
        vec![named.clone()]
    };
    let mut budget = Budget::new(trial.component, trial.most_pushed, work);
    let (mut best, mut most) = (candidates.first()?, 0);
    for candidate in &candidates {
        let freedom = trial.freedom(candidate, &mut budget);
        if freedom > most {
            (best, most) = (candidate, freedom);
        }
        if freedom == trial.component.bits() || budget.left() == 0 {
            break;
        }
    }
    Some((best.clone(), most == 0 && budget.left() > 0))
}

/// How one order has fared.
struct Score {
    order: Order,
    failures: usize,
    work: u64,
    /// For each bit of a domain, the cells that have its class.
    mix: Vec<usize>,
}

impl Score {
    /// `None` if it takes more work than `limit`.
    fn new(trial: &Trial, background: &Background, blocks: &[Block; PASSES], order: Order, limit: u64) -> Option<Self> {
        let mut budget = Budget::new(trial.component, trial.most_pushed, limit);
        let (solved, reports) = trial.solve_passes(background, order, blocks.clone(), &mut budget);
        let failures = reports.iter().filter(|report| !report.solved).count();
        (budget.left() > 0).then(|| Self { order, failures, work: budget.spent, mix: mix(trial.component, &solved) })
    }
}

/// A limit on the cells that push, for wide rules, unless it leads to more failures or saves little.
fn most_pushed(trial: &Trial, strategy: &Strategy, blocks: &[Block; PASSES], work: u64) -> Option<u32> {
    let most = (trial.component.words > 2).then(|| (trial.component.bits() as u32 / 8).max(LEAST_MOST_PUSHED))?;
    let order = strategy.ladder.first().copied().unwrap_or(Order::Grow);
    let score =
        |most_pushed, limit| Score::new(&Trial { most_pushed, ..*trial }, &strategy.background, blocks, order, limit);
    let limited = score(Some(most), work / 2);
    // Past this, pushing from all has lost.
    let enough = limited.as_ref().filter(|own| own.failures == 0).map_or(work / 2, |own| own.work + own.work / 8);
    let whole = score(None, enough.min(work / 2));
    whole.is_none_or(|whole| limited.is_some_and(|limited| limited.failures < whole.failures)).then_some(most)
}

/// Many starts take fewer rounds, and keep terrains that do not spread by themselves in the world. But wherever two
/// of them meet, the tiles between are forced. So they are used only if that brings in no more rare tiles.
fn bears_many_starts(trial: &Trial, background: &Background, blocks: &[Block; PASSES], work: u64) -> bool {
    let commonness = |has_many_starts| {
        let score = Score::new(&Trial { has_many_starts, ..*trial }, background, blocks, Order::Grow, work / 2)?;
        let logarithms = trial.weights.choices.iter().map(|choice| log_64ths(choice.weight) as usize);
        let sum: usize = score.mix.iter().zip(logarithms).map(|(cells, logarithm)| cells * logarithm).sum();
        Some(sum / (PASSES * CHUNK_CELLS))
    };
    commonness(false).zip(commonness(true)).is_some_and(|(few, many)| few <= many + MOST_ADDED_SURPRISE)
}

/// The three best orders: those that are close to `grow` first, and among equals the cheapest.
fn ranking(trial: &Trial, background: &Background, blocks: &[Block; PASSES], work: u64) -> [Order; 3] {
    let score = |order, limit| Score::new(trial, background, blocks, order, limit);
    let Some(grown) = score(Order::Grow, work / 2) else { return UNTRIED };
    let mut scores: Vec<_> =
        [Order::Lattice, Order::Scatter, Order::Sweep].into_iter().filter_map(|order| score(order, work / 6)).collect();
    // A block that has failed holds the background, which says nothing of the weights.
    let target = (grown.failures <= 1).then(|| grown.mix.clone());
    scores.push(grown);
    scores.sort_by_key(|score| {
        let is_far = target.as_ref().is_some_and(|target| !is_close(trial.component, target, &score.mix));
        (is_far, score.failures, score.work)
    });
    let orders = indexmap::IndexSet::<_>::from_iter(scores.iter().map(|score| score.order).chain(UNTRIED));
    [orders[0], orders[1], orders[2]]
}

/// It leaves out the margins, where the background shows.
fn mix(component: &Component, blocks: &[Block; PASSES]) -> Vec<usize> {
    let inner = MARGIN as usize..(MARGIN + CHUNK_SIDE) as usize;
    let mut counts = vec![0; component.bits()];
    for block in blocks {
        for slice in &component.slices {
            for row in &block.classes[slice.plane].as_chunks::<BLOCK_SIDE>().0[inner.clone()] {
                for &class in &row[inner.clone()] {
                    counts[slice.bits.start + usize::from(class)] += 1;
                }
            }
        }
    }
    counts
}

fn is_close(component: &Component, one: &[usize], other: &[usize]) -> bool {
    component.slices.iter().all(|slice| {
        let surplus: usize = slice.bits.clone().map(|bit| one[bit].saturating_sub(other[bit])).sum();
        100 * surplus <= CLOSE_PERCENT * PASSES * CHUNK_CELLS
    })
}
