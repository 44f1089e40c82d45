//! Finishes compiling a pack: short, seeded trial solves choose each component's background and
//! ladder. The choice depends on the rules alone, so it is the same on every machine.
//!
//! It keeps the background within which a trial block places the most classes, and ranks the three orders by the work
//! counted on four trial blocks. Trials use a fixed key and no clock.

mod background;
mod trial;

use trial::Trial;

use crate::pack::{PackError, Problems};
use crate::rules::{Compiled, Component, MAX_PERIOD, Order, Strategy, Weights};

/// Positions in the ranking of orders, for each attempt. The orders fail on different blocks, so
/// all get a turn, both before and after the biomes' wishes are relaxed halfway.
const LADDER: [usize; 12] = [0, 1, 0, 2, 1, 0, 0, 1, 2, 0, 1, 0];

/// Whether a pack's rules compile, and so tile the plane.
#[cfg(feature = "import")]
pub(crate) fn has_a_world(pack: &crate::pack::ParsedPack, generator: crate::generator::Generator) -> bool {
    let [problems, warnings] = &mut [(); 2].map(|()| Problems::new(&pack.source));
    let mut rules = Compiled::read(&pack.manifest, generator, problems);
    problems.check().is_ok()
        && rules.link(&pack.manifest, problems, warnings).is_ok()
        && strategies(&mut rules, problems, warnings, |_| ()).is_ok()
}

/// Gives each component what its pack left open. `progress` is told the share that is done.
pub(crate) fn strategies(
    rules: &mut Compiled,
    problems: &mut Problems,
    warnings: &mut Problems,
    mut progress: impl FnMut(f64),
) -> Result<(), PackError> {
    let plain = rules.presets.last().map(|plain| Weights::new(rules, plain));
    for (index, weights) in plain.iter().flat_map(|plain| &plain.components).enumerate() {
        let component = &rules.components[index];
        let layer = &rules.layers[component.slices[0].layer];
        let own_progress = |share: f64| progress((index as f64 + share) / rules.components.len() as f64);
        let Some((strategy, frozen)) = choose(component, &Trial { rules, component, weights }, own_progress) else {
            let message = format!(
                "the layer `{}` has no background: no patch up to {MAX_PERIOD}×{MAX_PERIOD} was found that repeats legally",
                layer.name
            );
            problems.add(
                layer.span.clone(),
                message,
                "add a tile that may stand beside itself, or name a [solver.background]",
            );
            continue;
        };
        if frozen {
            let message = format!(
                "the layer `{}` is frozen: its tiles fix each other so tightly that no block could change",
                layer.name
            );
            warnings.add(
                layer.span.clone(),
                message,
                "the world is one repeating pattern; add tiles that end lines or fill gaps",
            );
        }
        rules.components[index].strategy = strategy;
    }
    problems.check()
}

/// Fills in what the pack left open, and says whether the component is frozen.
fn choose(component: &Component, trial: &Trial, mut progress: impl FnMut(f64)) -> Option<(Strategy, bool)> {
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
        let freedom = trial.freedom(&background);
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
            trial.cost(&strategy.background, order)
        });
        strategy.ladder = LADDER.map(|rank| orders[rank]).into();
    }
    progress(1.0);
    Some((strategy, freedom == 0))
}
