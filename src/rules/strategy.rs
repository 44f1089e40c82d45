//! How a component is solved: the background that its blocks start from, and the order of each attempt.

use serde::{Deserialize, Serialize};

use super::Order;
use crate::grid::Cell;

/// The longest side of a background that is searched for, and of one that a pack names, in cells.
pub(crate) const MAX_PERIOD: usize = 6;
pub(crate) const MAX_NAMED_PERIOD: usize = 256;

/// A small tiling that is valid when repeated for ever. The world starts as this.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Background {
    pub period: [usize; 2],
    /// For each cell, row by row, a class for each layer of the component.
    pub classes: Vec<u16>,
}

impl Background {
    /// The classes at a cell, by layer.
    pub fn at(&self, cell: Cell) -> &[u16] {
        let [width, height] = self.period;
        let layers = self.classes.len() / (width * height);
        let phase = cell.y.rem_euclid(height as i32) as usize * width + cell.x.rem_euclid(width as i32) as usize;
        &self.classes[phase * layers..][..layers]
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Strategy {
    pub background: Background,
    /// The order of each attempt at a block.
    pub ladder: Vec<Order>,
    /// What takes its place under the preset `plain`. It is empty, or as long.
    pub plain_ladder: Vec<Order>,
    /// Whether `grow` starts from about a dozen cells of each block, and not only from what is decided.
    pub has_many_starts: bool,
    /// In the first attempt, a cell with more classes than this does not narrow its neighbours. Such cells are the dearest
    /// to visit, and often rule out little. Only domains of more than two words have it.
    pub most_pushed: Option<u32>,
    /// An attempt's budget.
    pub rounds: u32,
}

impl Strategy {
    pub fn ladder_for(&self, is_plain: bool) -> &[Order] {
        if is_plain && !self.plain_ladder.is_empty() { &self.plain_ladder } else { &self.ladder }
    }

    /// As a preset has it. Its background of one cell, if it names one, is repeated to the same period,
    /// which is a constant of the GPU's kernel.
    pub fn of_preset(&self, is_plain: bool, cell: Option<&Background>) -> Self {
        let mut strategy = Self { ladder: self.ladder_for(is_plain).into(), ..self.clone() };
        if let Some(cell) = cell {
            strategy.background.classes = cell.classes.repeat(self.background.period.iter().product());
        }
        strategy
    }

    /// How many attempts start from only the tiles that the biomes want. Later ones start from all,
    /// in case the biomes ask for the impossible.
    pub fn strict_attempts(&self) -> usize {
        self.ladder.len().div_ceil(2)
    }
}
