//! All that trial solves find out, in a form that can be kept and applied again.

use serde::{Deserialize, Serialize};

use crate::pack::Problems;
use crate::rules::{Compiled, Strategy};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// For each component, and whether it is frozen.
    strategies: Vec<(Strategy, bool)>,
    /// The bits of each number that is fitted for a `cover`, in the order of [`fitted`].
    numbers: Vec<u64>,
}

fn fitted(rules: &mut Compiled) -> impl Iterator<Item = &mut f64> {
    rules.biomes.iter_mut().flat_map(|biome| &mut biome.covers).flat_map(|cover| &mut cover.fitted_weight)
}

impl Outcome {
    pub(super) fn of(rules: &mut Compiled, frozen: Vec<bool>) -> Self {
        Self {
            strategies: rules.components.iter().map(|component| component.strategy.clone()).zip(frozen).collect(),
            numbers: fitted(rules).map(|number| number.to_bits()).collect(),
        }
    }

    /// Whether the trials could have found it for these rules. A bundle's may come from anyone.
    #[cfg(feature = "save")]
    pub fn suits(&self, rules: &Compiled) -> bool {
        let suits = |(component, (own, _)): (&crate::rules::Component, &(Strategy, bool))| {
            own.rounds == component.strategy.rounds
                && (1..=crate::rules::MAX_LADDER).contains(&own.ladder.len())
                && [0, own.ladder.len()].contains(&own.plain_ladder.len())
                && own.most_pushed.is_none_or(|most| component.words > 2 && most >= super::v2::LEAST_MOST_PUSHED)
                && super::background::is_legal(component, &own.background)
        };
        self.strategies.len() == rules.components.len()
            && rules.components.iter().zip(&self.strategies).all(suits)
            && self.numbers.iter().all(|&bits| (0.0..1e30).contains(&f64::from_bits(bits)))
    }

    /// Does to rules what the trials did to the same ones.
    #[cfg(feature = "save")]
    pub fn apply(&self, rules: &mut Compiled) {
        for (component, (strategy, _)) in rules.components.iter_mut().zip(&self.strategies) {
            component.strategy = strategy.clone();
        }
        for (number, &bits) in fitted(rules).zip(&self.numbers) {
            *number = f64::from_bits(bits);
        }
    }

    pub fn warn(&self, rules: &Compiled, warnings: &mut Problems) {
        for (component, _) in rules.components.iter().zip(&self.strategies).filter(|(_, (_, is_frozen))| *is_frozen) {
            let layer = &rules.layers[component.slices[0].layer];
            let message = format!(
                "the layer `{}` is frozen: its tiles fix each other so tightly that no block could change",
                layer.name
            );
            let fix = "the world is one repeating pattern; add tiles that end lines or fill gaps";
            warnings.add(layer.span.clone(), message, fix);
        }
    }
}
