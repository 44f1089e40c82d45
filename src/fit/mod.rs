//! Finishes compiling a pack: short trial solves choose each component's background and ladder, and fit each `cover`.
//! The outcome depends on the rules and the generator alone, so it is the same on every machine.

mod background;
mod budget;
mod cover;
mod outcome;
#[cfg(feature = "import")]
mod sample;
mod trial;
mod v1;
mod v2;

use std::sync::Arc;

pub(crate) use outcome::Outcome;
#[cfg(feature = "import")]
pub(crate) use sample::Sample;
use trial::{Trial, chunk_of};

use crate::generator::Generator;
use crate::grid::PASSES;
use crate::pack::{PackError, Problems};
use crate::rules::{Compiled, MAX_PERIOD, Weights};
use crate::solve::Settings;
use crate::solve::cpu::{Block, zoned_block};

/// A pack's rules, if they compile and so tile the plane.
#[cfg(feature = "import")]
pub(crate) fn rules_of(pack: &crate::pack::ParsedPack, generator: Generator) -> Result<Arc<Compiled>, PackError> {
    let [problems, warnings] = &mut [(); 2].map(|()| Problems::new(&pack.source));
    let mut rules = Compiled::read(&pack.manifest, generator, problems);
    problems.check()?;
    rules.link(&pack.manifest, problems, warnings)?;
    let mut rules = Arc::new(rules);
    run(&mut rules, problems, |_| ()).map(|_| rules)
}

/// Gives the rules what their pack left open. `progress` is told the share that is done.
pub(crate) fn run(
    rules: &mut Arc<Compiled>,
    problems: &mut Problems,
    mut progress: impl FnMut(f64),
) -> Result<Outcome, PackError> {
    let plain = Weights::new(rules, &rules.presets[rules.presets.len() - 1]);
    let origin = (rules.generator >= Generator::V2 && !rules.presets[0].is_plain).then(|| origin(rules));
    let (mut chosen, mut frozen) = (Vec::new(), Vec::new());
    for (index, (component, weights)) in rules.components.iter().zip(&plain.components).enumerate() {
        let trial = Trial { rules, component, weights, has_many_starts: false, most_pushed: None };
        let mut progress = |share: f64| progress((index as f64 + share) / rules.components.len() as f64);
        progress(0.0);
        let zoned = origin.as_ref().map(|(blocks, weights)| v2::Zoned { blocks, weights: &weights.components[index] });
        let found = if rules.generator == Generator::V1 {
            v1::choose(&trial, progress)
        } else {
            v2::choose(&trial, zoned, progress)
        };

        let layer = &rules.layers[component.slices[0].layer];
        let Some((strategy, is_frozen)) = found else {
            let message = format!(
                "the layer `{}` has no background: no patch up to {MAX_PERIOD}×{MAX_PERIOD} was found that repeats legally",
                layer.name
            );
            let fix = "add a tile that may stand beside itself, or name a [solver.background]";
            problems.add(layer.span.clone(), message, fix);
            continue;
        };
        frozen.push(is_frozen);
        chosen.push(strategy);
    }
    problems.check()?;
    for (component, strategy) in unshared(rules).components.iter_mut().zip(chosen) {
        component.strategy = strategy;
    }
    cover::weights(rules);
    Ok(Outcome::of(unshared(rules), frozen))
}

fn unshared(rules: &mut Arc<Compiled>) -> &mut Compiled {
    Arc::get_mut(rules).expect("the trials' settings have been dropped")
}

/// The zones around the origin, and their weights.
fn origin(rules: &Arc<Compiled>) -> ([Block; PASSES], Arc<Weights>) {
    let settings = Settings::by_default(rules, Default::default());
    (
        std::array::from_fn(|pass| Block { fixed: Default::default(), ..zoned_block(&settings, chunk_of(pass)) }),
        settings.weights.clone(),
    )
}
