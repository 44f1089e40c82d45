//! Planes against domains, block by block.

use std::sync::Arc;

use crate::grid::Chunk;
use crate::rules::Order;
use crate::solve::Settings;
use crate::solve::cpu::SyncSolver;
use crate::solve::cpu::task::Onlooker;
use crate::{Generator, Pack};

#[test]
fn planes_give_the_classes_of_domains_through_repairs_and_failures() {
    let packs = [
        Pack::builtin("meadow").unwrap(),
        Pack::builtin("island").unwrap(),
        Pack::builtin("overworld@1").unwrap().generator(Generator::V1),
    ];
    let (mut repairs, mut second_attempts) = (0, 0);
    for pack in packs {
        let rules = pack.compile().unwrap();
        assert!(rules.compiled().components.iter().all(|component| component.plane_rules.is_some()));
        // With few rounds, some first attempts fail.
        for rounds in [200, 3] {
            let mut settings = Settings::by_default(rules.compiled(), 5.into());
            for strategy in &mut Arc::get_mut(&mut settings).unwrap().strategies {
                (strategy.ladder, strategy.rounds) = (vec![Order::Lattice, Order::Scatter], rounds);
            }
            let mut solver = SyncSolver::new(settings);
            for chunk in (0..36).map(|index| Chunk::new(index % 6 - 3, index / 6 - 3)) {
                let (expected, report) = solver.solve(chunk, &mut Onlooker);
                let (found, own) = solver.solve(chunk, &mut ());
                assert!(
                    found.classes == expected.classes && own.solved == report.solved,
                    "{} at {chunk:?}",
                    rules.id()
                );
                repairs += report.repairs;
                second_attempts += u32::from(own.rounds > 0);
            }
        }
    }
    assert!(repairs > 100 && second_attempts > 10, "{repairs} repairs and {second_attempts} second attempts");
}
