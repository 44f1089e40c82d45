//! Layers that follow those beneath them, and scattered ones.

use tileloom::{Cell, Rules};

use crate::support::{compile, cover, name, on_both_solvers, small, square};

const GROUND: &str = r#"
    [[layers]]
    name = "ground"
    terrains = [{ name = "sea", up = "wet" }, { name = "land", up = "dry", borders = [{ on = "sea", weight = 0.01 }] }]
"#;

fn with_layer(keys: &str) -> Rules {
    compile(&format!("{GROUND}[[layers]]\nname = 'top'\n{keys}"))
}

#[test]
fn a_tile_that_does_not_fit_gives_way_to_its_stand_ins_and_the_ground_stays() {
    let tiles = "[{ name = 'cart', down = 'dry', otherwise = 'boat' }, { name = 'boat', weight = 0, down = 'wet' }, { name = 'pier', weight = 0 }]";
    let rules = with_layer(&format!("follows = true\ntiles = {tiles}"));
    let map = on_both_solvers(|| small(&rules), square(-30, -30, 60));
    let alone = small(&compile(GROUND)).build().unwrap().generate(map.region()).unwrap();
    for cell in map.region().cells() {
        let expected = match name(&alone, 0, cell).unwrap() {
            "land" => "cart",
            "sea" => "boat",
            _ => "pier",
        };
        assert_eq!([0, 1].map(|layer| name(&map, layer, cell)), [name(&alone, 0, cell), Some(expected)]);
    }
    assert!(["cart", "boat", "pier"].iter().all(|tile| cover(&map, "top", tile) > 0.05));
}

#[test]
fn scattered_tiles_keep_their_spacing_across_chunks() {
    for (spacing, least_cover) in [(1.2, 0.18), (2.0, 0.1), (4.0, 0.02)] {
        let rules = with_layer(&format!(
            "spacing = {spacing}\ntiles = [{{ name = 'none', weight = 0 }}, {{ name = 'oak', weight = 3 }}, {{ name = 'elm' }}]"
        ));
        let map = on_both_solvers(|| small(&rules), square(-48, -48, 96));
        let trees: Vec<_> = map.region().cells().filter(|&cell| name(&map, 1, cell) != Some("none")).collect();
        let apart =
            |a: &Cell, b: &Cell| a == b || f64::from((a.x - b.x).pow(2) + (a.y - b.y).pow(2)) >= spacing * spacing;
        assert!(trees.iter().all(|a| trees.iter().all(|b| apart(a, b))));
        let (oaks, elms) = (cover(&map, "top", "oak"), cover(&map, "top", "elm"));
        assert!(oaks + elms > least_cover && (2.0..4.5).contains(&(oaks / elms)), "{spacing}: {oaks} {elms}");
    }
}

#[test]
fn spacing_leaves_a_weight_its_share_and_knobs_and_density_scale_that() {
    let tiles = |weight: f64| format!("tiles = [{{ name = 'none' }}, {{ name = 'oak', weight = {weight} }}]\n");
    let knob = "[knobs.woods]\nrange = [0, 3]\ndefault = 1\ntiles.top = 'oak'";
    let oaks = |keys: &str, woods: f64| {
        let mut world = small(&with_layer(&format!("{keys}{knob}"))).knob("woods", woods).build().unwrap();
        cover(&world.generate(square(0, 0, 256)).unwrap(), "top", "oak")
    };
    let is_near = |found: f64, asked: f64| assert!((found - asked).abs() <= 0.1 * asked, "{found} for {asked}");
    for spacing in [1.0, 1.2, 2.5] {
        let keys = format!("spacing = {spacing}\n{}", tiles(0.03));
        [0.0, 0.5, 1.0, 2.0].into_iter().for_each(|woods| is_near(oaks(&keys, woods), woods * 0.03 / 1.03));
    }
    is_near(oaks(&format!("spacing = 2\ndensity = 0.1\n{}", tiles(1.0)), 1.0), 0.05);
    // A wood that is as dense as its spacing allows can still be thinned.
    let dense = format!("spacing = 2\n{}", tiles(50.0));
    is_near(oaks(&dense, 0.5), oaks(&dense, 1.0) / 2.0);
}
