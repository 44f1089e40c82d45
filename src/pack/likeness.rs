//! How much a pack that was learnt is like its example.

use std::fmt;

/// How much a trial world is like the example that its pack was learnt from. Each figure is from 0 to 1, which is the same.
///
/// Each layer's commonest tile is left out, so that plain ground hides no miss.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[non_exhaustive]
pub struct Likeness {
    /// The part of their mixes of tiles that they have in common.
    pub tiles: f64,
    /// The same for pairs of neighbours.
    pub pairs: f64,
    /// The share of the cells that is not plain, in the one with less, over that in the other.
    pub amount: f64,
}

impl fmt::Display for Likeness {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [tiles, pairs, amount] = [self.tiles, self.pairs, self.amount].map(|share| 100.0 * share);
        write!(formatter, "{tiles:.0}% in its tiles, {pairs:.0}% in their neighbours and {amount:.0}% in their amount")
    }
}
