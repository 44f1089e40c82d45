//! Reading a painted map, and learning its pairs as generator 1 does.

use std::collections::BTreeSet;
use std::io::Write;

use base64::Engine;
use serde_json::json;
use tileloom::{Cell, Generator, Rules};

use crate::fixtures::*;
use crate::support::{cover, square};

const FLIPPED: u32 = 1 << 31;

/// Ponds in grass, on 8×6 cells. Tile `n` of the sheet has water at the corners of the bits of `n`.
fn ground() -> Vec<u32> {
    let is_wet = |x: u32, y: u32| u32::from((2..5).contains(&x) && (2..4).contains(&y));
    let tile = |x, y| is_wet(x, y) + 2 * is_wet(x + 1, y) + 4 * is_wet(x, y + 1) + 8 * is_wet(x + 1, y + 1);
    // The east bank is the west one, flipped.
    (0..48)
        .map(|index| tile(index % 8, index / 8))
        .map(|tile| if tile == 5 { (10 + 1) | FLIPPED } else { tile + 1 })
        .collect()
}

/// Two rocks on the grass.
fn rocks() -> Vec<u32> {
    (0..48).map(|index| if [14, 30].contains(&index) { 17 } else { 0 }).collect()
}

fn open(path: &std::path::Path) -> Rules {
    import(path, |options| options.generator = Generator::V1).unwrap()
}

fn setting() -> Folder {
    let folder = Folder::new();
    folder.sheet("sheet.png", &[pair(1, 2), vec![[3, 0, 0, 3]]].concat());
    folder.write("tiles.tsx", tileset("", ""));
    folder
}

fn tmx(keys: &str, data: impl Fn(&[u32]) -> String) -> String {
    let layer = |name, gids: Vec<u32>| format!("<layer name='{name}' width='8' height='6'>{}</layer>", data(&gids));
    let hidden = format!("<group visible='0'>{}</group><objectgroup/>", layer("notes", rocks()));
    format!(
        "<map {keys} width='8' height='6' tilewidth='8' tileheight='8'><tileset firstgid='1' source='tiles.tsx'/>{}<group>{}</group>{hidden}</map>",
        layer("ground", ground()),
        layer("rocks", rocks())
    )
}

fn csv(gids: &[u32]) -> String {
    format!("<data encoding='csv'>\n{}\n</data>", commas(gids))
}

fn packed(gids: &[u32], compression: &str) -> String {
    let (bytes, level) =
        (Vec::from_iter(gids.iter().flat_map(|gid| gid.to_le_bytes())), flate2::Compression::default());
    let mut packed = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "zstd" => packed = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(packed)
}

fn summary(rules: &Rules) -> impl PartialEq + use<> {
    let tiles = rules.layers().flat_map(|layer| rules.tiles(layer));
    (Vec::from_iter(tiles.map(|tile| (rules.tile_name(tile).to_owned(), rules.tile_weight(tile)))), rules.links())
}

#[test]
fn flags_that_mean_nothing_are_ignored() {
    let stray = |(index, gid): (u32, &u32)| gid | ((index % 2) * if *gid == 0 { FLIPPED } else { 1 << 28 });
    let (folder, flagged) = (setting(), tmx("", |gids| csv(&Vec::from_iter((0..).zip(gids).map(stray)))));
    let [clean, flagged] = [tmx("", csv), flagged].map(|text| open(&folder.write("a.tmx", text)));
    assert!((0..2).all(|layer| tile_names(&clean, layer) == tile_names(&flagged, layer)));
}

#[test]
fn a_world_has_only_the_neighbours_of_its_example() {
    let folder = setting();
    let rules = open(&folder.write("example.tmx", tmx("", csv)));
    assert_eq!(tile_names(&rules, 1), ["empty", "test_16"]);
    assert_eq!(
        rules.tiles(rules.layer("rocks").unwrap()).map(|tile| rules.tile_weight(tile)).collect::<Vec<_>>(),
        [46.0, 2.0]
    );
    let name = |gid: u32| {
        if gid == 0 {
            "empty".to_owned()
        } else {
            format!("test_{}{}", (gid & 0xff) - 1, if gid & FLIPPED != 0 { "_h" } else { "" })
        }
    };
    let painted = [ground(), rocks()].map(|gids| Vec::from_iter(gids.into_iter().map(name)));
    let map = plain(&rules).generate(square(-30, -30, 60)).unwrap();
    for (dx, dy, a, b) in [(1, 0, 0, 0), (0, 1, 0, 0), (1, 0, 1, 1), (0, 1, 1, 1), (0, 0, 0, 1)] {
        let seen: BTreeSet<_> = (0..48 - 8 * dy)
            .filter(|at| at % 8 + dx < 8)
            .map(|at| (&*painted[a][at], &*painted[b][at + dx + 8 * dy]))
            .collect();
        let tile = |layer, x, y| crate::support::name(&map, layer, Cell::new(x, y));
        let mut pairs =
            map.region().cells().filter_map(|Cell { x, y }| tile(a, x, y).zip(tile(b, x + dx as i32, y + dy as i32)));
        assert!(pairs.all(|pair| seen.contains(&pair)));
    }
    assert!(cover(&map, "ground", "test_10_h") > 0.0 && cover(&map, "rocks", "test") > 0.0);
}

#[test]
fn every_encoding_teaches_the_same() {
    let folder = setting();
    let reference = summary(&open(&folder.write("csv.tmx", tmx("", csv))));
    // Two chunks, the second of them with empty rows past the example's end.
    let chunks = |gids: &[u32]| [(-4, gids[..32].to_vec()), (0, [&gids[32..], &[0; 16]].concat())];
    let tmj = |infinite: bool, keys: &dyn Fn(&[u32]) -> serde_json::Value| {
        let layers = [("ground", ground()), ("rocks", rocks())].map(|(name, gids)| {
            let mut layer = keys(&gids);
            (layer["name"], layer["type"], layer["width"], layer["height"]) =
                (name.into(), "tilelayer".into(), 8.into(), 6.into());
            layer
        });
        let layers = json!([layers[0], {"type": "group", "layers": [layers[1]]}]);
        json!({"infinite": infinite, "tilewidth": 8, "tileheight": 8, "layers": layers, "tilesets": [{"firstgid": 1, "source": "tiles.tsx"}]}).to_string()
    };
    let mut forms = vec![
        tmx("", |gids| {
            format!(
                "<data>{}</data>",
                String::from_iter(gids.iter().map(|gid| if *gid == 0 {
                    "<tile/>".into()
                } else {
                    format!("<tile gid='{gid}'/>")
                }))
            )
        }),
        tmx("infinite='1'", |gids| {
            let own = chunks(gids)
                .map(|(y, gids)| format!("<chunk x='-16' y='{y}' width='8' height='4'>{}</chunk>", commas(&gids)));
            format!("<data encoding='csv'>{}</data>", own.concat())
        }),
        tmj(false, &|gids| json!({"data": gids})),
        tmj(true, &|gids| {
            let own = chunks(gids)
                .map(|(y, gids)| json!({"x": 8, "y": y, "width": 8, "height": 4, "data": packed(&gids, "zlib")}));
            json!({"chunks": own, "encoding": "base64", "compression": "zlib"})
        }),
    ];
    for way in ["", "zlib", "gzip", "zstd"] {
        forms.push(tmx("", |gids| {
            format!("<data encoding='base64' compression='{way}'>\n  {}\n</data>", packed(gids, way))
        }));
        forms.push(tmj(false, &|gids| json!({"data": packed(gids, way), "encoding": "base64", "compression": way})));
    }
    for form in forms {
        assert!(summary(&open(&folder.write("form.tmx", &form))) == reference, "{form}");
    }
}

#[test]
fn a_wang_set_wins_unless_learning_is_asked_for() {
    let folder = setting();
    folder.write("tiles.tsx", tileset("", &format!("<wangsets>{}</wangsets>", wangset("land", 0, &pair(1, 2)))));
    let path = folder.write("example.tmx", tmx("", csv));
    assert!(
        open(&path).layer("land").is_some()
            && import(&path, |options| (options.learn, options.generator) = (true, Generator::V1))
                .unwrap()
                .layer("rocks")
                .is_some()
    );
    // The generator of a pack decides, even if it was opened for another.
    let pack = tileloom::Pack::open(&path).unwrap();
    assert!(pack.compile().unwrap().layer("rocks").is_some());
    assert!(pack.generator(Generator::V1).compile().unwrap().layer("land").is_some());
}

#[test]
fn an_example_that_cannot_go_on_wraps_around_and_says_so() {
    let folder = setting();
    let text = format!(
        "<map width='7' height='2' tilewidth='8' tileheight='8'><tileset firstgid='1' source='tiles.tsx'/><layer name='l'>{}</layer></map>",
        csv(&Vec::from_iter(1..15))
    );
    let rules = open(&folder.write("strip.tmx", text));
    assert!(
        rules.warnings()[0].to_string().contains("opposite edges")
            && rules.warnings()[1].to_string().contains("frozen")
    );
    let map = crate::support::on_both_solvers(|| crate::support::small(&rules), square(-1_000_000_000, -9, 20));
    let expected = |Cell { x, y }| format!("test_{}", x.rem_euclid(7) + 7 * y.rem_euclid(2));
    assert!(map.region().cells().all(|cell| crate::support::name(&map, 0, cell) == Some(&expected(cell))));
}

#[test]
fn a_compressed_bomb_is_cut_short() {
    let folder = setting();
    let text =
        tmx("", |_| format!("<data encoding='base64' compression='zlib'>{}</data>", packed(&vec![0; 1 << 20], "zlib")));
    assert!(
        import(&folder.write("bomb.tmx", text), |_| ()).unwrap_err().to_string().contains("more tiles for 8×6 cells")
    );
}
