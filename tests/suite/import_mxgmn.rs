//! mxgmn's simple tiled XML, judged by the pixels along the tiles' edges.

use image::{Rgba, RgbaImage, imageops};

use crate::fixtures::*;
use crate::support::square;

/// A tile of each symmetry class. Pipes leave by the marked pixels, and the F is marked off its middle.
const TILES: [(&str, &str, [&str; 5]); 6] = [
    ("blank", "X", [".....", ".....", ".....", ".....", "....."]),
    ("line", "I", [".....", ".....", "#####", ".....", "....."]),
    ("bend", "L", ["..#..", "..#..", "..###", ".....", "....."]),
    ("fork", "T", [".....", ".....", "#####", "..#..", "..#.."]),
    ("pass", "\\", ["..#..", "...#.", "#...#", ".#...", "..#.."]),
    ("hook", "F", [".....", ".#...", ".####", ".....", "....."]),
];

/// Turned anticlockwise, and from 4 on mirrored.
fn variant(rows: [&str; 5], index: usize) -> RgbaImage {
    let base = RgbaImage::from_fn(5, 5, |x, y| Rgba([rows[y as usize].as_bytes()[x as usize], 0, 0, 255]));
    let turned = (0..index % 4).fold(base, |picture, _| imageops::rotate270(&picture));
    if index < 4 { turned } else { imageops::flip_horizontal(&turned) }
}

/// Declares the pairs side by side, with indexes past each tile's own variants.
fn set(keys: &str) -> String {
    let tiles = TILES.map(|(name, symmetry, _)| format!("<tile name='{name}' symmetry='{symmetry}'/>")).concat();
    let all = |count| {
        TILES
            .into_iter()
            .flat_map(move |(name, _, rows)| (0..count).map(move |index| (name, index, variant(rows, index))))
    };
    let pairs = all(4)
        .flat_map(|left| all(8).map(move |right| (left.clone(), right)))
        .filter(|(left, right)| left.2[(4, 2)] == right.2[(0, 2)]);
    let pairs: String = pairs
        .map(|(left, right)| format!("<neighbor left='{} {}' right='{} {}'/>", left.0, left.1, right.0, right.1))
        .collect();
    let subsets = "<subsets><subset name='Plain'><tile name='blank'/><tile name='bend'/></subset></subsets>";
    format!("<set {keys}><tiles>{tiles}</tiles><neighbors>{pairs}</neighbors>{subsets}</set>")
}

#[test]
fn both_layouts_and_unique_pictures_give_one_world_whose_pipes_all_join() {
    let folder = Folder::new();
    for (name, _, rows) in TILES {
        ["Pipes", "old"]
            .iter()
            .for_each(|home| variant(rows, 0).save(folder.path(&format!("{home}/{name}.png"))).unwrap());
        (0..8).for_each(|index| variant(rows, index).save(folder.path(&format!("Unique/{name} {index}.png"))).unwrap());
    }
    folder.write("old/data.xml", set("size='5'"));
    let paths =
        [folder.write("Pipes.xml", set("")), folder.path("old"), folder.write("Unique.xml", set("unique='True'"))];
    let rules = open(&paths[0]);
    assert!(
        tile_names(&rules, 0).len() == 1 + 2 + 4 + 4 + 2 + 8
            && tile_names(&rules, 0)[..3] == ["blank 0", "line 0", "line 1"]
    );
    let pictures = paths.each_ref().map(|path| folder.picture(&mut plain(&open(path)), square(0, 0, 40), false));
    let joints = (1..40).flat_map(|edge| (0..40).map(move |along| (5 * edge, 5 * along + 2)));
    assert!(
        joints
            .into_iter()
            .all(|(a, b)| pictures[0][(a, b)] == pictures[0][(a - 1, b)]
                && pictures[0][(b, a)] == pictures[0][(b, a - 1)])
    );
    assert!(pictures[0] == pictures[1] && pictures[0] == pictures[2]);
    let map = plain(&rules).generate(square(0, 0, 40)).unwrap();
    assert_eq!(std::collections::BTreeSet::from_iter(map.layer(rules.layer("tiles").unwrap())).len(), 21);

    let subset = import(&paths[0], |options| options.subset = Some("Plain".into())).unwrap();
    assert_eq!(tile_names(&subset, 0), ["blank 0", "bend 0", "bend 1", "bend 2", "bend 3"]);
    let refusal = import(&paths[0], |options| options.subset = Some("Plane".into())).unwrap_err();
    assert!(refusal.to_string().contains("there is no subset `Plane`"));
}
