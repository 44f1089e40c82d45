//! States the links of a narrow component between sets of classes, for the Rust solver's planes.

use indexmap::IndexMap;

/// Of one turn, in planes that are read or written. Past this, visiting single cells is quicker.
const MOST_WORK: u32 = 1200;

/// A cell allows the classes `targets` in another, or in itself, only if it has one of `sources`.
/// Each set has a bit for each class.
#[derive(Debug)]
pub(crate) struct Support {
    pub sources: u64,
    pub targets: u64,
    /// The other classes in the layer of the sources.
    pub rivals: u64,
}

#[derive(Debug)]
pub(crate) struct PlaneRules {
    /// The classes of each: at most two.
    pub layers: Vec<u64>,
    pub inward: Vec<Support>,
    /// For each side of the fan.
    pub outward: [Vec<Support>; 4],
}

impl PlaneRules {
    /// Each channel lists classes, each with those that allow it. `None` if planes would be slow, or a class has none.
    pub(super) fn new(layers: Vec<u64>, inward: Vec<(usize, u64)>, outward: [Vec<(usize, u64)>; 4]) -> Option<Self> {
        let supports = |needs: Vec<(usize, u64)>| {
            let mut groups = IndexMap::<u64, u64>::new();
            for (target, sources) in needs {
                *groups.entry(sources).or_default() |= 1 << target;
            }
            let support = |(sources, targets): (u64, u64)| {
                let layer = layers.iter().find(|&layer| layer & sources != 0)?;
                Some(Support { sources, targets, rivals: layer & !sources })
            };
            groups.into_iter().map(support).collect::<Option<Vec<_>>>()
        };
        let [right, left, below, above] = outward.map(supports);
        let (inward, outward) = (supports(inward)?, [right?, left?, below?, above?]);
        let all = outward.iter().flatten().chain(&inward);
        let work: u32 = all.map(|own| own.sources.count_ones() + own.targets.count_ones() + 4).sum();
        (work <= MOST_WORK).then_some(Self { layers, inward, outward })
    }

    /// What the links between the layers of a cell leave of its classes.
    #[inline(always)]
    pub fn narrowed(&self, classes: u64) -> u64 {
        self.inward
            .iter()
            .fold(classes, |left, own| if own.sources & classes == 0 { left & !own.targets } else { left })
    }
}
