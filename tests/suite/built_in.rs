//! What holds for every built-in pack.

use tileloom::check::{Promise, Validator};
use tileloom::{BIOMES, Cell, Pack, Rules, World};

use crate::support::{changed, obeys_links, small, square};

fn built_in(name: &str) -> Rules {
    Pack::builtin(name).unwrap().compile().unwrap()
}

#[test]
fn each_has_presets_shared_biome_names_art_and_no_findings() {
    for rules in Pack::builtin_names().into_iter().map(built_in) {
        let mut world = small(&rules).build().unwrap();
        assert!(
            rules.presets().len() > 3
                && rules.biomes().count() > 0
                && rules.biomes().all(|biome| BIOMES.contains(&biome)),
            "{}",
            rules.id()
        );
        tileloom::check::art(&world).unwrap();
        let findings = tileloom::check::diagnose(&mut world).unwrap().findings;
        assert!(rules.warnings().is_empty() && findings.is_empty(), "{}: {findings:?}", rules.id());
    }
}

#[test]
fn every_preset_of_the_other_grids_and_of_the_connected_packs_keeps_every_promise() {
    for name in ["hexworld", "island", "dungeon", "city"] {
        let rules = built_in(name);
        let (mut world, mut validator) = (small(&rules).build().unwrap(), Validator::new(&rules));
        for preset in rules.presets().filter(|&preset| preset != "plain") {
            world.set_preset(preset).unwrap();
            validator.validate(&mut world).unwrap();
        }
        let checked = |promise| validator.tallies().any(|(own, tally)| own == promise && tally.checked > 100);
        assert!(validator.tallies().all(|(_, tally)| tally.faults == 0), "{name}: {validator:?}");
        assert_eq!(
            [Promise::Connected, Promise::Reached].map(checked),
            [rules.grid().topology() == "square"; 2],
            "{name}"
        );
    }
}

#[test]
fn water_can_be_pinned_on_hexes_and_triangles() {
    for (name, tile) in [("hexworld", "terrain/deep_ocean"), ("island", "land/water"), ("island", "land.up/plateau")] {
        let mut world: World = small(&built_in(name)).build().unwrap();
        let before = world.generate(square(-20, -20, 40)).unwrap();
        let is_other = |cell: &Cell| before.tile(*cell).unwrap().is_solid() == tile.ends_with("plateau");
        let cell = square(-12, -12, 24).cells().find(is_other).unwrap();
        world.pin(cell, tile).unwrap();
        let after = world.generate(before.region()).unwrap();
        assert!(
            obeys_links(&after)
                && changed(&before, &after).len() > 6
                && after.tile(cell).unwrap().names().any(|own| tile.ends_with(own))
        );
    }
}
