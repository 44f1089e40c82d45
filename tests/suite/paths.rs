//! Roads and rivers that are one tile wide, and rivers that meet the sea.

use std::collections::{HashMap, HashSet};

use tileloom::check::Promise;
use tileloom::{Cell, Half, Map};

use crate::land::{manifest, path_tiles, tile, validate};
use crate::support::{compile, findings, small, square};

/// For each cell of a layer's paths, the cells that it leads to.
fn network(map: &Map, layer: &str, prefix: &str) -> HashMap<Cell, Vec<Cell>> {
    let leads = |cell: Cell| {
        let mask: usize = tile(map, layer, cell).strip_prefix(prefix)?.parse().ok()?;
        let sides = map.rules().grid().neighbours(cell, Half::Whole).enumerate();
        Some((cell, sides.filter(|(side, _)| mask >> side & 1 != 0).map(|(_, (other, _))| other).collect()))
    };
    map.region().cells().filter_map(leads).collect()
}

/// The steps from one cell to another, without the step straight between them, if those are at most `most`.
fn detour(network: &HashMap<Cell, Vec<Cell>>, from: Cell, to: Cell, most: usize) -> Option<usize> {
    let (mut seen, mut front) =
        (HashSet::from([from]), Vec::from_iter(network[&from].iter().copied().filter(|&own| own != to)));
    (1..=most).find(|_| {
        let has_arrived = front.contains(&to);
        front = front
            .iter()
            .filter(|&&cell| seen.insert(cell))
            .flat_map(|cell| network.get(cell))
            .flatten()
            .copied()
            .collect();
        has_arrived
    })
}

#[test]
fn paths_are_unbroken_and_have_no_loops_or_doubled_lanes() {
    for grid in ["square", "hex"] {
        let rules = compile(&manifest(grid));
        let checked = validate(&rules, 2);
        assert!(checked(Promise::Roads) > 1000 && checked(Promise::Rivers) > 200, "{grid}");
        let map = small(&rules).build().unwrap().generate(square(-300, -300, 600)).unwrap();
        // Roads between three or four sites enclose land, as they should.
        for (layer, prefix, longest_loop) in [("roads", "road_", 40), ("rivers", "river_", 2000)] {
            let network = network(&map, layer, prefix);
            assert!(network.len() > 1000, "{grid} {layer}");
            for (&cell, leads) in &network {
                let mut beside = rules.grid().neighbours(cell, Half::Whole).map(|(other, _)| other);
                // Where two hex paths fork, the branches share a side for one cell.
                let is_at_fork =
                    grid == "hex" && leads.iter().any(|own| network.get(own).is_none_or(|others| others.len() > 2));
                assert!(
                    is_at_fork || beside.all(|other| !network.contains_key(&other) || leads.contains(&other)),
                    "{grid} {layer}: two lanes at {cell}"
                );
                if leads.len() > 2 {
                    assert!(
                        leads.iter().all(|&to| detour(&network, cell, to, longest_loop).is_none()),
                        "{grid} {layer}: a loop at {cell}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_river_ends_where_it_meets_the_sea() {
    let narrow = compile(&manifest("square"));
    let map = small(&narrow).build().unwrap().generate(square(-300, -300, 600)).unwrap();
    let rivers = network(&map, "rivers", "river_");
    let on = |ground: &str| rivers.iter().filter(|(cell, _)| tile(&map, "ground", **cell) == ground).count();
    let mouths = rivers
        .iter()
        .filter(|(cell, leads)| leads.len() == 1 && tile(&map, "ground", **cell).starts_with("sand"))
        .count();
    assert!(mouths > 10 && on("sea") == 0 && on("sand") <= 2 * mouths, "{mouths} {} {}", on("sea"), on("sand"));

    // A wide river has banks, which must neither run out to sea nor close its mouth.
    let wide = compile(
        "[[layers]]
        name = 'ground'
        terrains = [{ name = 'grass' }, { name = 'sea', cover = 0.3, patch = 90, borders = [{ on = 'grass' }] }]
        [[stamps]]
        name = 'river'
        force.ground = 'sea'
        [[stamps]]
        name = 'bank'
        force.ground = 'grass'
        [rivers]
        into = 'sea'
        spacing = 96
        reach = 256
        stamps = { river = 0, bank = 3 }",
    );
    assert!(validate(&wide, 2)(Promise::Rivers) > 500);
    let map = small(&wide).build().unwrap().generate(square(-300, -300, 600)).unwrap();
    let count = |stamp| {
        let stacks =
            map.region().cells().map(|cell| map.tile(cell).unwrap()).filter(|stack| stack.stamp() == Some(stamp));
        stacks.fold([0, 0], |[all, at_sea], stack| [all + 1, at_sea + u32::from(stack.biome() == Some("sea"))])
    };
    let ([banks, banks_at_sea], [_, mouths]) = (count("bank"), count("river"));
    assert!(banks > 2000 && 50 * banks_at_sea < banks && mouths > 100, "{banks} {banks_at_sea} {mouths}");
}

#[test]
fn paths_of_one_layer_cross_only_where_a_tile_holds_both() {
    let shared = |extra: &str| {
        let own = format!("{}{}{extra}", path_tiles("road", 4), path_tiles("river", 4));
        let pack = manifest("square").replace(&path_tiles("river", 4), "").replace(&path_tiles("road", 4), &own);
        compile(&pack.replace("force.rivers", "force.roads"))
    };
    let without = shared("");
    assert!(validate(&without, 2)(Promise::Roads) > 500);
    assert!(findings(&without).iter().any(|message| message.contains("no tile has a road across a river")));

    let with =
        shared("{ name = 'bridge', weight = 0, edges = ['road', 'river', 'road', 'river'], rotations = [{}, {}] },");
    assert!(validate(&with, 2)(Promise::Roads) > 500);
    let map = small(&with).build().unwrap().generate(square(-200, -200, 400)).unwrap();
    assert!(map.region().cells().filter(|&cell| tile(&map, "roads", cell).starts_with("bridge")).count() > 3);
}

#[test]
fn check_names_the_shapes_that_a_path_lacks() {
    let pack = manifest("square")
        .replace("{ name = 'road_15', edges = [\"road\", \"road\", \"road\", \"road\"], empty = false },", "");
    let found = tileloom::check::findings(&compile(&pack));
    assert!(
        found
            .iter()
            .any(|own| own.message.contains("roads lack 1 shapes") && own.fix.ends_with("north + east + south + west")),
        "{found:?}"
    );
}
