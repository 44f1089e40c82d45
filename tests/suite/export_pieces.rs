//! Tiled maps that share or embed their tilesets, and exports that stay in memory.

use serde_json::Value;
use tileloom::export::{self, in_memory};

use crate::fixtures::{Folder, land, open};
use crate::support::{meadow, small, square};

const MEADOW: &str = "generate meadow --solver cpu";

fn read(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[test]
fn pieces_share_one_set_of_tilesets_which_none_may_change() {
    let folder = Folder::new();
    folder.path("maps/a.tmj");
    let piece = |x: i32, rest: &str| format!("{MEADOW} --region {x},0,16,16 --tilesets land.v2 {rest}");
    folder.succeeds(&piece(0, "-o maps/a.tmj"));
    let shared = folder.contents();
    folder.succeeds(&piece(16, "-o maps/b.tmj"));
    assert!(folder.contents() == shared && std::fs::read_dir(folder.path("maps")).unwrap().count() == 2);
    let [a, b] = ["maps/a.tmj", "maps/b.tmj"].map(|name| read(&folder, name));
    assert!(a["tilesets"] == b["tilesets"] && a["layers"] != b["layers"]);
    assert_eq!(a["tilesets"][0]["source"], "../land.v2_tiles.tsj");
    assert_eq!(read(&folder, "land.v2_tiles.tsj")["image"], "land.v2_tiles.png");

    let other = piece(0, "-o c.tmj").replace("meadow", "dungeon");
    folder.refuses(&other, "other maps may use it");
    folder.succeeds(&format!("{other} --force"));
    folder.refuses(&piece(0, "-o c.png"), "need -o NAME.tmx");
}

#[test]
fn an_embedded_tileset_is_the_one_that_a_file_would_hold() {
    let folder = Folder::new();
    folder.succeeds(&format!("{MEADOW} --region 0,0,16,16 -o map.tmj --embed-tilesets"));
    assert!(folder.contents().keys().all(|name| !name.ends_with(".tsj")));
    let embedded = read(&folder, "map.tmj");
    folder.succeeds(&format!("{MEADOW} --region 0,0,16,16 -o map.tmj"));
    assert_eq!(embedded["layers"], read(&folder, "map.tmj")["layers"]);
    for key in ["name", "image", "tilecount", "tiles", "tileoffset"] {
        assert_eq!(embedded["tilesets"][0][key], read(&folder, "map_tiles.tsj")[key]);
    }

    // A user's own tileset keeps its numbers and its image.
    folder.tsx("land.tsx", &land(), "");
    let [plain, embedded] = ["", "--embed-tilesets"].map(|option| {
        folder.succeeds(format!("generate land.tsx --solver cpu --region 0,0,16,16 -o own.tmj {option}").trim());
        read(&folder, "own.tmj")
    });
    let tileset = &embedded["tilesets"][0];
    assert!(plain["layers"] == embedded["layers"] && tileset["source"].is_null());
    assert!(tileset["image"] == "sheet.png" && tileset["spacing"] == 2 && tileset["firstgid"] == 1);
}

#[test]
fn an_export_in_memory_has_the_files_of_one_on_the_disk() {
    let (mut world, region) = (small(&meadow()).build().unwrap(), square(-8, -8, 24));
    for name in ["map.tmx", "map.tmj", "map.csv", "map.png"] {
        let folder = Folder::new();
        let path = &folder.path(name);
        match &name[4..] {
            "tmx" => export::write_tmx(&mut world, region, path, drop),
            "tmj" => export::write_tmj(&mut world, region, path, drop),
            "csv" => export::write_csv(&mut world, region, path, drop).map(drop),
            _ => export::write_png(&mut world, region, path, Default::default(), drop),
        }
        .unwrap();
        let mut on_disk = folder.contents();
        on_disk.retain(|name, _| !name.starts_with('.'));
        assert!(on_disk == in_memory(&mut world, region, name).unwrap().into_iter().collect(), "{name}");
    }
    assert!(in_memory(&mut world, region, "map.doc").unwrap_err().to_string().contains("must end in"));
    assert!(in_memory(&mut world, square(0, 0, 5000), "map.json").unwrap_err().to_string().contains("limit"));

    let folder = Folder::new();
    let mut imported = small(&open(&folder.tsx("land.tsx", &land(), ""))).build().unwrap();
    let names = Vec::from_iter(in_memory(&mut imported, region, "map.tmx").unwrap().into_iter().map(|file| file.0));
    assert_eq!(names, ["map_tiles.png", "map_tiles.tsx", "map.tmx"]);
}
