//! What each part of the pack format does to a world.

use tileloom::{Cell, Map, Rules};

use crate::support::{compile, cover, name, small, square};

fn generate(rules: &Rules) -> Map {
    small(rules).build().unwrap().generate(square(-64, -64, 128)).unwrap()
}

fn names(rules: &Rules) -> Vec<&str> {
    rules.layers().flat_map(|layer| rules.tiles(layer)).map(|tile| rules.tile_name(tile)).collect()
}

/// Checks that wherever `tile` stands, a neighbour passes the test, and that it stands somewhere.
fn assert_beside(map: &Map, tile: &str, [dx, dy]: [i32; 2], test: impl Fn(&str) -> bool) {
    let places = map.region().cells().filter(|&cell| name(map, 0, cell) == Some(tile));
    let neighbours: Vec<_> = places.filter_map(|cell| name(map, 0, Cell::new(cell.x + dx, cell.y + dy))).collect();
    assert!(!neighbours.is_empty() && neighbours.into_iter().all(test), "beside {tile}");
}

#[test]
fn a_template_turns_clockwise_into_four_tiles() {
    let rules = compile(
        r#"[[layers]]
        name = "pipes"
        tiles = [{ name = "gap" }, { name = "end", north = "pipe", rotations = [{ name = "up" }, { name = "right" }, {}, {}] }]"#,
    );
    assert_eq!(names(&rules), ["gap", "up", "right", "end_2", "end_3"]);
    let map = generate(&rules);
    assert_beside(&map, "up", [0, -1], |tile| tile == "end_2");
    assert_beside(&map, "right", [1, 0], |tile| tile == "end_3");
}

#[test]
fn a_socket_with_parts_fits_only_its_reverse() {
    let map = generate(&compile(
        r#"[[layers]]
        name = "only"
        tiles = [{ name = "gap" }, { name = "a", east = "x/y" }, { name = "b", west = "y/x" }, { name = "c", west = ["x/y", "open"] }]"#,
    ));
    assert_beside(&map, "a", [1, 0], |tile| tile == "b");
}

#[test]
fn a_prop_of_several_cells_is_always_whole() {
    let map = generate(&compile(
        r#"[[layers]]
        name = "only"
        tiles = [{ name = "gap" }, { name = "hut", size = [3, 2], weight = 0.05 }]"#,
    ));
    for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (2, 1)] {
        assert_beside(&map, "hut_0_0", [x, y], |tile| tile == format!("hut_{x}_{y}"));
        assert_beside(&map, &format!("hut_{x}_{y}"), [-x, -y], |tile| tile == "hut_0_0");
    }
}

const SHORE: &str = r#"
    [[layers]]
    name = "ground"
    terrains = [{ name = "sea" }, { name = "sand", borders = [{ on = "sea" }] }, { name = "rock", borders = [{ on = "sand", diagonals = false }] }]
    [fields.height]
    octaves = { 64 = 0.6 }
    [[biomes]]
    name = "low"
    when.height.below = 0
    terrains.ground = "sea"
    [[biomes]]
    name = "high"
    terrains.ground = "rock"
"#;

#[test]
fn the_solver_places_what_lies_between_terrains_that_cannot_touch() {
    let rules = compile(SHORE);
    assert_eq!(names(&rules).len(), 3 + 14 + 12);
    let mut world = small(&rules).build().unwrap();
    let map = world.generate(square(-128, -128, 256)).unwrap();
    assert_eq!(world.stats().fallback_blocks, 0);
    assert_beside(&map, "sea", [1, 0], |tile| !tile.starts_with("rock"));
    let obeys = |cell: &Cell| {
        matches!(
            (map.tile(*cell).unwrap().biome(), name(&map, 0, *cell)),
            (Some("low"), Some("sea")) | (Some("high"), Some("rock"))
        )
    };
    assert!(map.region().cells().filter(obeys).count() > 256 * 256 * 8 / 10);
    assert!(cover(&map, "ground", "sand") > 0.01);
}

#[test]
fn plain_has_no_biomes_and_comes_last() {
    let rules = compile(SHORE);
    assert_eq!(rules.presets().collect::<Vec<_>>(), ["default", "plain"]);
    let map = small(&rules).preset("plain").build().unwrap().generate(square(0, 0, 4)).unwrap();
    assert_eq!(map.tile(Cell::new(1, 1)).unwrap().biome(), None);
}

#[test]
fn weights_hold_within_a_merged_class_and_presets_scale_them() {
    let rules = compile(
        r#"[[layers]]
        name = "only"
        tiles = [{ name = "a", weight = 6 }, { name = "b1", weight = 3 }, { name = "b2" }, { name = "never", weight = 0 }]
        [[presets]]
        name = "busy"
        weights.only = { b2 = 8, "b*" = 2 }"#,
    );
    for (preset, shares) in [("plain", [0.6, 0.3, 0.1, 0.0]), ("busy", [0.3, 0.3, 0.4, 0.0])] {
        let map = small(&rules).preset(preset).build().unwrap().generate(square(0, 0, 200)).unwrap();
        for (tile, share) in ["a", "b1", "b2", "never"].into_iter().zip(shares) {
            assert!((cover(&map, "only", tile) - share).abs() <= share * 0.06, "{tile} in {preset}");
        }
    }
}

#[test]
fn weights_hold_between_classes() {
    let map = generate(&compile(
        r#"[[layers]]
        name = "low"
        tiles = [{ name = "a", weight = 3, up = "firm" }, { name = "b" }]
        [[layers]]
        name = "high"
        tiles = [{ name = "gap" }, { name = "post", down = "firm" }]"#,
    ));
    assert!((cover(&map, "low", "a") - 0.75).abs() < 0.02 && (cover(&map, "high", "post") - 0.375).abs() < 0.02);
}

#[test]
fn a_weight_of_zero_is_placed_only_where_forced() {
    let pack = r#"[[layers]]
        name = "low"
        tiles = [{ name = "land", up = "dry" }, { name = "water" }]
        [[layers]]
        name = "high"
        tiles = [{ name = "tree", down = "dry" }, { name = "nothing", weight = 0 }]"#;
    let pairs = |generator| {
        let map = generate(&crate::support::compile_for(generator, pack));
        let stacks = map.region().cells().map(|cell| Vec::from_iter(map.tile(cell).unwrap().names()).join(" "));
        Vec::from_iter(std::collections::BTreeSet::from_iter(stacks))
    };
    assert_eq!(pairs(tileloom::Generator::V1), ["land tree", "water nothing"]);
    // Generator 2 does without the water too, since the rules allow that.
    assert_eq!(pairs(tileloom::Generator::V2), ["land tree"]);
}

#[test]
fn stranded_tiles_and_frozen_sets_are_warnings() {
    let rules = compile(
        r#"[[layers]]
        name = "board"
        tiles = [
            { name = "black", sides = "b/w" },
            { name = "white", sides = "w/b" },
            { name = "odd", sides = "b/w", south = "nothing" },
        ]"#,
    );
    let warnings: Vec<_> = rules.warnings().iter().map(|warning| (warning.line(), warning.to_string())).collect();
    assert_eq!(
        warnings[0],
        (10, "the tile `odd` can never be placed: no tile fits its south side, which is `nothing`".to_owned())
    );
    assert!(warnings[1].1.contains("frozen"), "{warnings:?}");
    assert_beside(&generate(&rules), "black", [1, 0], |tile| tile == "white");
}

#[test]
fn a_rare_prop_does_not_make_a_set_frozen_and_fields_alone_make_a_preset() {
    let rules = compile(
        r#"fields.height.octaves = { 64 = 1 }
        [[layers]]
        name = "only"
        tiles = [{ name = "gap" }, { name = "hall", size = [5, 5], weight = 1e-6 }]"#,
    );
    assert!(rules.warnings().is_empty() && rules.presets().eq(["default", "plain"]));
}

#[test]
fn where_every_factor_is_zero_the_authored_weights_decide() {
    let map = generate(&compile(
        r#"[[layers]]
        name = "only"
        tiles = [{ name = "a", weight = 9 }, { name = "b" }]
        [[presets]]
        name = "none"
        weights.only = { "*" = 0 }"#,
    ));
    assert!((cover(&map, "only", "a") - 0.9).abs() < 0.02);
}
