//! Chooses a component's strategy as generator 1 does. Stored worlds depend on every detail.
//!
//! It keeps the background within which a trial block places the most classes, and ranks three orders by the work
//! counted on four trial blocks.

use super::background;
use super::trial::{Trial, ladder};
use crate::rules::{Background, Order, Strategy};
use crate::solve::cpu::{Block, Report};

/// What a round costs beyond its visits, in visits.
const ROUND_COST: u64 = 100;

/// Fills in what the pack left open, and says whether the component is frozen.
pub(super) fn choose(trial: &Trial, mut progress: impl FnMut(f64)) -> Option<(Strategy, bool)> {
    let component = trial.component;
    let named = &component.strategy;
    let candidates = match named.background.classes.is_empty() {
        true => background::candidates(component, trial.weights),
        false => vec![named.background.clone()],
    };
    let mut best = None;
    // Backgrounds count as the first half of the work, and orders as the second.
    let count = candidates.len() as f64;
    for (tried, background) in candidates.into_iter().enumerate() {
        progress(0.5 * tried as f64 / count);
        let freedom = trial.freedom(&background, &mut ());
        if best.as_ref().is_none_or(|(most, _)| freedom > *most) {
            best = Some((freedom, background));
        }
        if freedom == component.bits() {
            break;
        }
    }
    let (freedom, background) = best?;
    let mut strategy = Strategy { background, ..named.clone() };
    if strategy.ladder.is_empty() {
        let mut orders = [Order::Lattice, Order::Scatter, Order::Sweep];
        let (mut tried, count) = (0.0, orders.len() as f64);
        orders.sort_by_cached_key(|&order| {
            progress(0.5 + 0.5 * tried / count);
            tried += 1.0;
            cost(trial, &strategy.background, order)
        });
        strategy.ladder = ladder(orders);
    }
    progress(1.0);
    Some((strategy, freedom == 0))
}

/// The work for a block of each pass, side by side. A failure is dear by the rounds that it wastes.
fn cost(trial: &Trial, background: &Background, order: Order) -> u64 {
    let blocks = std::array::from_fn(|_| Block::new(trial.rules));
    let reports = trial.solve_passes(background, order, blocks, &mut ()).1;
    let work = |report: Report| u64::from(report.visits) + ROUND_COST * u64::from(report.rounds);
    reports.into_iter().map(|report| work(report) * if report.solved { 1 } else { 4 }).sum()
}
