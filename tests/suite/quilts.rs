//! Panels that tile the plane by the colours of their corners.

use std::collections::BTreeSet;

use tileloom::{Cell, Level};

use crate::support::{compile, findings, name, on_both_solvers, refusal, small, square};

const LAYERS: &str = "[[layers]]\nname = 'g'\n\
    tiles = [{ name = 'lawn' }, { name = 'a', weight = 0 }, { name = 'b', weight = 0 }, { name = 'sea', weight = 0 }]\n\
    [legend]\na = 'a'\nb = 'b'\n";

/// Each is 5×3 cells, with the colour of each corner in its cell.
fn panel(number: usize) -> String {
    let colors = [0, 1, 2, 3].map(|corner| number >> corner & 1);
    let [a, b, c, d] = colors.map(|color| ['a', 'b'][color]);
    format!("[[prefabs]]\nname = 'p{number}'\nquilt = {colors:?}\nrows = ['{a}   {b}', '', '{c}   {d}']\n")
}

fn pack(panels: usize) -> String {
    format!("{LAYERS}{}", String::from_iter((0..panels).map(panel)))
}

#[test]
fn panels_tile_the_plane_and_agree_at_their_corners() {
    let rules = compile(&pack(16));
    assert_eq!(findings(&rules), [""; 0]);
    let map = on_both_solvers(|| small(&rules), square(-60, -60, 120));
    let at = |x, y| name(&map, 0, Cell::new(x, y)).unwrap();
    let is_marked = |cell: Cell| (0..4).all(|corner| at(cell.x + corner % 2, cell.y + corner / 2) != "lawn");
    let first = square(-60, -60, 6).cells().find(|&cell| is_marked(cell)).unwrap();
    let mut panels = BTreeSet::new();
    for Cell { x, y } in square(-60, -60, 110).cells() {
        let [across, down] = [(x - first.x).rem_euclid(5), (y - first.y).rem_euclid(3)];
        assert_eq!(at(x, y) != "lawn", across < 2 && down < 2, "{x},{y}");
        if [across, down] == [0; 2] {
            assert!([at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)] == [at(x, y); 3], "{x},{y}");
            panels.insert([at(x, y), at(x + 5, y), at(x, y + 3), at(x + 5, y + 3)]);
        }
    }
    assert_eq!(panels.len(), 16);
    let other = small(&rules).seed(2).build().unwrap().generate(map.region()).unwrap();
    assert!(map.region().cells().any(|cell| name(&other, 0, cell) != name(&map, 0, cell)));
}

#[test]
fn the_edge_of_a_level_lies_over_its_panels() {
    let region = square(0, 0, 40);
    let map = small(&compile(&pack(16))).level(Level::new(region, "sea")).build().unwrap().generate(region).unwrap();
    assert!((0..40).all(|x| name(&map, 0, Cell::new(x, 0)) == Some("sea")));
    assert!(square(15, 15, 10).cells().any(|cell| name(&map, 0, cell) == Some("a")));
}

#[test]
fn a_quilt_with_a_gap_is_refused_with_its_cause() {
    let more = |keys: &str| format!("{}[[prefabs]]\nname = 'q'\n{keys}", pack(16));
    let cases = [
        (pack(15), "no prefab has `quilt = [1, 1, 1, 1]`"),
        (more("quilt = [0, 0, 0, 0]\nrows = ['aa']"), "give it 3 rows of 5 cells"),
        (more("quilt = [0, 0, 0, 9]\nrows = ['a    ', '', 'a']"), "use numbers below 4"),
        (more("quilt = [0, 0, 0, 0]\ncover = 0.1\nrows = ['a    ', '', 'a']"), "cannot be scattered too"),
        (more(&format!("quilt = [0, 0, 0, 0]\nrows = ['{}']", "a".repeat(129))), "1 to 128 cells a side"),
    ];
    for (pack, why) in cases {
        let message = refusal(&pack);
        assert!(message.contains(why), "{why}: {message}");
    }
}
