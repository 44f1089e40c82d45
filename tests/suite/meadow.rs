//! The built-in pack `meadow`.
//!
//! Every preset is legal out to the world's limit, is the same on both solvers, and differs as its name says.

use tileloom::{Cell, Map, WORLD_LIMIT};

use crate::support::{cover, gpu, meadow, name, small, square};

/// Whether a terrain lies at a tile's top left, top right, bottom left and bottom right, by its name.
fn corners(tile: &str) -> [bool; 4] {
    let shapes = [
        ("void", "...."),
        ("out_tl", "...#"),
        ("out_tr", "..#."),
        ("out_bl", ".#.."),
        ("out_br", "#..."),
        ("in_tl", "###."),
        ("in_tr", "##.#"),
        ("in_bl", "#.##"),
        ("in_br", ".###"),
        ("side_t", "..##"),
        ("side_b", "##.."),
        ("side_l", ".#.#"),
        ("side_r", "#.#."),
    ];
    let shape = shapes.iter().find(|(suffix, _)| tile.ends_with(suffix)).map_or("####", |(_, shape)| shape);
    std::array::from_fn(|corner| shape.as_bytes()[corner] == b'#')
}

fn assert_legal(map: &Map) {
    for cell in map.region().cells() {
        let (east, south) = (Cell::new(cell.x + 1, cell.y), Cell::new(cell.x, cell.y + 1));
        let here: Vec<_> = map.tile(cell).unwrap().names().collect();
        for (layer, [_, tr, bl, br]) in (1..4).map(|layer| (layer, corners(here[layer]))) {
            assert!(name(map, layer, east).map(corners).is_none_or(|east| [east[0], east[2]] == [tr, br]), "at {cell}");
            assert!(
                name(map, layer, south).map(corners).is_none_or(|south| [south[0], south[1]] == [bl, br]),
                "at {cell}"
            );
        }
        assert!(here[2] == "void" || here[1] == "green_grass", "yellow grass off the green at {cell}");
        assert!(here[4] == "void" || here[3] == "void", "a prop in the water at {cell}");
        let halves_match = |east: &str| here[4].strip_suffix("_bl") == east.strip_suffix("_br");
        assert!(name(map, 4, east).is_none_or(halves_match), "half a tree at {cell}");
    }
}

#[test]
fn it_has_its_sixty_tiles_and_no_warnings() {
    let rules = meadow();
    let layers: Vec<_> = rules.layers().map(|layer| (rules.layer_name(layer), rules.tiles(layer).len())).collect();
    assert_eq!(layers, [("dirt", 1), ("grass", 14), ("yellow_grass", 14), ("water", 14), ("props", 17)]);
    let total = |layer| (rules.tiles(layer).map(|tile| rules.tile_weight(tile)).sum::<f64>() * 1000.0).round();
    assert_eq!(rules.layers().map(total).collect::<Vec<_>>(), [20_000.0, 18_000.0, 18_000.0, 1440.0, 1293.0]);
    assert!(rules.warnings().is_empty());
}

#[test]
fn every_preset_is_legal_out_to_the_limit_and_the_same_on_both_solvers() {
    let (rules, limit) = (meadow(), i64::from(WORLD_LIMIT));
    let mut on_cpu = small(&rules).seed("a walk").build().unwrap();
    let mut on_gpu = gpu().map(|gpu| small(&rules).seed("a walk").gpu(gpu).build().unwrap());
    for preset in rules.presets() {
        on_cpu.set_preset(preset).unwrap();
        for region in [square(-70, -70, 140), square(-1_000_000_020, 999_999_980, 40), square(limit - 19, -limit, 20)] {
            let map = on_cpu.generate(region).unwrap();
            assert_legal(&map);
            if let Some(on_gpu) = &mut on_gpu {
                on_gpu.set_preset(preset).unwrap();
                assert!(on_gpu.generate(region).unwrap() == map, "{preset} differs in {region:?}");
            }
        }
    }
    assert_eq!(on_cpu.stats().fallback_blocks, 0);
}

#[test]
fn presets_differ_as_their_names_say() {
    let [lakes, archipelago, forest, plains, swamp] = ["lakes", "archipelago", "forest", "plains", "swamp"]
        .map(|preset| small(&meadow()).preset(preset).build().unwrap().generate(square(-256, -256, 512)).unwrap());
    assert!((0.1..0.5).contains(&cover(&lakes, "water", "water")));
    assert!((0.55..0.9).contains(&cover(&archipelago, "water", "water")));
    assert!(cover(&forest, "props", "big_tree") > 1.5 * cover(&lakes, "props", "big_tree"));
    assert!(cover(&plains, "yellow_grass", "yellow") > 2.0 * cover(&lakes, "yellow_grass", "yellow"));
    assert!(cover(&swamp, "props", "plant_2") > 3.0 * cover(&lakes, "props", "plant_2"));
    // Open water has no speckle of islets: few of its cells are shore.
    assert!(cover(&archipelago, "water", "water_") < 0.2 * cover(&archipelago, "water", "water"));
}

#[test]
fn the_world_neither_repeats_nor_ignores_its_seed() {
    let props = |seed: u64, x| {
        let map = small(&meadow()).seed(seed).preset("plain").build().unwrap().generate(square(x, 0, 32)).unwrap();
        map.layer(map.rules().layer("props").unwrap()).to_vec()
    };
    assert!(props(1, 0) != props(2, 0) && props(1, 0) != props(1, 64) && props(1, 0) != props(1, 1 << 29));
}
