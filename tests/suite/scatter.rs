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
