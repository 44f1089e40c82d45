//! Counts the work of trial solves, and stops them when it is spent.

use crate::rules::Component;
use crate::solve::cpu::{Report, StageObserver};

/// Work is counted, and not timed, so that every machine stops at the same round. A unit is about a nanosecond.
pub(super) struct Budget {
    limit: u64,
    pub spent: u64,
    visit_cost: u64,
    round_cost: u64,
    /// Those of the present block that have been counted.
    visits: u32,
}

impl Budget {
    pub fn new(component: &Component, most_pushed: Option<u32>, limit: u64) -> Self {
        // A visit looks up each byte of a domain, for a whole domain in each channel. A round may weigh many cells.
        let channels = component.outward.len() + component.inward.len();
        // Where cells with many classes do not push, it adds a domain for each of a few.
        let lookups = most_pushed.map_or(usize::MAX, |most| (most as usize / 16).max(4)).min(component.words);
        let visit_cost = (channels * (3 + lookups * component.words)) as u64;
        Self { limit, spent: 0, visit_cost, round_cost: 2000 + 100 * component.bits() as u64, visits: 0 }
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }
}

impl StageObserver for Budget {
    fn allows_round(&mut self, so_far: &Report) -> bool {
        // A new block counts from nothing again.
        let counted = if so_far.rounds == 0 { 0 } else { self.visits };
        self.spent += u64::from(so_far.visits - counted) * self.visit_cost + self.round_cost;
        self.visits = so_far.visits;
        self.left() > 0
    }
}
