//! What the solver is asked to do with one component of a block, and what it tells of that.

use super::Sources;
use super::zone_masks::ZoneMasks;
use crate::rules::{Component, ComponentWeights, Strategy};

/// A part of the work on a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Long waves, paint and landmarks.
    Plan,
    Fields,
    Reset,
    Propagate,
    Collapse,
    Store,
    Compose,
}

/// Is told as each stage begins.
pub(crate) trait StageObserver {
    /// Whether it counts or watches rounds. If not, the solver takes shortcuts that give the same tiles.
    const SEES_ROUNDS: bool = true;

    fn enter(&mut self, _stage: Stage) {}

    /// Is asked before each round. With `false`, the block falls back. Only trials may refuse.
    fn allows_round(&mut self, _so_far: &Report) -> bool {
        true
    }

    /// Is shown the domain at any x and y: as an attempt starts, which is round 0, and as each round has propagated.
    fn watch<'a>(&mut self, _component: &Component, _round: u32, _domain: impl Fn(usize, usize) -> &'a [u32]) {}
}

impl StageObserver for () {
    const SEES_ROUNDS: bool = false;
}

/// Does nothing but see rounds, so that a [`Report`] has them all.
#[cfg(any(test, feature = "viewer"))]
pub(super) struct Onlooker;

#[cfg(any(test, feature = "viewer"))]
impl StageObserver for Onlooker {}

/// Shortcuts add nothing to its counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Report {
    /// False if every attempt failed, and the block kept what was there before.
    pub solved: bool,
    pub rounds: u32,
    pub repairs: u32,
    /// Cells whose domain was pushed to their neighbours.
    pub visits: u32,
}

pub(crate) struct Task<'a> {
    /// For each tile, its position among the classes of its layer.
    pub tile_classes: &'a [u16],
    pub component: &'a Component,
    pub strategy: &'a Strategy,
    pub weights: &'a ComponentWeights,
    pub sources: &'a Sources<'a>,
    /// Without these, it takes no shortcuts.
    pub zone_masks: Option<&'a ZoneMasks>,
    /// From the seed and the component.
    pub key: u32,
}
