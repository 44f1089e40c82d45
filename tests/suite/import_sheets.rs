//! Bare images, tilesets with no terrains, and files that are not read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use tempfile::TempDir;
use tileloom::export::{Exporter, PngOptions};
use tileloom::{Files, Generator, ImportOptions, Layout, Pack, Region, World};

type Color = [u8; 4];

const GRASS: Color = [70, 160, 60, 255];
const WATER: Color = [40, 90, 200, 255];
const SAND: Color = [230, 200, 130, 255];
const INK: Color = [30, 20, 20, 255];
const CLEAR: Color = [0; 4];
const SIDE: u32 = 16;
const CELLS: u32 = 96;

fn tile(color: impl Fn(u32, u32) -> Color) -> RgbaImage {
    RgbaImage::from_fn(SIDE, SIDE, |x, y| Rgba(color(x, y)))
}

/// `pattern` has a bit for each quarter.
fn corner_tile(pattern: u32, inner: Color, outer: Color) -> RgbaImage {
    tile(|x, y| if pattern >> (x / 8 + y / 8 * 2) & 1 == 1 { inner } else { outer })
}

/// In no usual order.
fn corner_tiles(inner: Color, outer: Color) -> Vec<RgbaImage> {
    (0..16).map(|index| corner_tile((7 * index + 3) % 16, inner, outer)).collect()
}

/// The 47, with a rim of `outer` where they do not join.
fn blob_tiles(outer: Color) -> Vec<RgbaImage> {
    let has = |mask: u32, at: u32| mask >> (at % 8) & 1 == 1;
    let masks = (0..256).map(|index| index * 77 % 256);
    let masks =
        masks.filter(|&mask| [1, 3, 5, 7].iter().all(|&at| !has(mask, at) || has(mask, at - 1) && has(mask, at + 1)));
    let third = |at: u32| usize::from(at >= 3) + usize::from(at >= 13);
    let is_in = |mask, x, y| [[7, 0, 1], [6, 8, 2], [5, 4, 3]][third(y)].map(|at| at == 8 || has(mask, at))[third(x)];
    masks.map(|mask| tile(|x, y| if is_in(mask, x, y) { GRASS } else { outer })).collect()
}

/// `pattern` has a bit for each side that the road leaves by.
fn road_tile(pattern: u32) -> RgbaImage {
    let is_on = |at: u32| (5..11).contains(&at);
    tile(|x, y| {
        let arms = [is_on(x) && y < 11, is_on(y) && x >= 5, is_on(x) && y >= 5, is_on(y) && x < 11];
        if (0..4).any(|side| arms[side] && pattern >> side & 1 == 1) { SAND } else { GRASS }
    })
}

/// A round thing that stands on `ground`.
fn prop(color: Color, ground: Color) -> RgbaImage {
    tile(|x, y| if x.abs_diff(8).pow(2) + y.abs_diff(8).pow(2) < 20 { color } else { ground })
}

/// An A2 block, whose fill has a dot at (3, 5) of each tile and a rim of ink.
fn block(fill: Color, around: Color) -> RgbaImage {
    RgbaImage::from_fn(2 * SIDE, 3 * SIDE, |x, y| {
        let from_end = |at: u32, length: u32| at.min(length - 1 - at);
        let depth = match (x / SIDE, y / SIDE) {
            (0, 0) => from_end(x, SIDE).min(from_end(y, SIDE)),
            (1, 0) => from_end(x - SIDE, SIDE).max(from_end(y, SIDE)),
            _ => from_end(x, 2 * SIDE).min(from_end(y - SIDE, 2 * SIDE)),
        };
        Rgba(match depth {
            0 | 1 if fill != around => around,
            2 if fill != around => INK,
            _ if (x % SIDE, y % SIDE) == (3, 5) => [fill[0] + 9, fill[1], fill[2], 255],
            _ => fill,
        })
    })
}

fn sheet(tiles: &[RgbaImage], columns: u32, gap: u32) -> RgbaImage {
    let [across, down] = [tiles[0].width() + gap, tiles[0].height() + gap];
    let mut sheet = RgbaImage::new(columns * across + gap, (tiles.len() as u32).div_ceil(columns) * down + gap);
    for (index, tile) in (0..).zip(tiles) {
        let [x, y] = [index % columns * across, index / columns * down].map(|at| i64::from(at + gap));
        image::imageops::replace(&mut sheet, tile, x, y);
    }
    sheet
}

fn options(layout: Option<Layout>, tile_size: Option<[u32; 2]>) -> ImportOptions {
    let mut options = ImportOptions::default();
    options.layout = layout;
    options.tile_size = tile_size;
    options
}

fn world(pack: &Pack) -> World {
    World::builder(pack.compile().unwrap()).pool_chunks(1).threads(1).build().unwrap()
}

fn region() -> Region {
    Region::new(0, 0, CELLS.into(), CELLS.into()).unwrap()
}

fn notes(pack: &Pack) -> String {
    Vec::from_iter(pack.compile().unwrap().warnings().iter().map(|note| note.with_place())).join("\n")
}

fn refusal(path: &Path, options: &ImportOptions) -> String {
    Pack::import(path, options).err().unwrap_or_else(|| panic!("{} was read", path.display())).to_string()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn save(&self, image: &RgbaImage) -> PathBuf {
        image.save(self.path("sheet.png")).unwrap();
        self.path("sheet.png")
    }

    fn import(&self, image: &RgbaImage) -> Pack {
        Pack::import(self.save(image), &ImportOptions::default()).unwrap()
    }

    fn tileset(&self, image: &RgbaImage) -> PathBuf {
        self.save(image);
        self.write(
            "bare.tsx",
            "<tileset name='bare' tilewidth='16' tileheight='16'><image source='sheet.png'/></tileset>",
        )
    }

    fn picture(&self, pack: &Pack) -> RgbaImage {
        let mut options = PngOptions::default();
        options.flat = true;
        let path = self.path("world.png");
        Exporter::default().force(true).write_png(&mut world(pack), region(), &path, options, |_| ()).unwrap();
        image::open(path).unwrap().into_rgba8()
    }
}

fn colors(picture: &RgbaImage) -> BTreeSet<Color> {
    picture.pixels().map(|pixel| pixel.0).collect()
}

#[track_caller]
fn assert_seamless(picture: &RgbaImage, shown: &[Color]) {
    assert_eq!(picture.width(), CELLS * SIDE);
    for (seam, along) in (1..CELLS).flat_map(|cell| (0..CELLS * SIDE).map(move |along| (cell * SIDE, along))) {
        assert_eq!(picture[(seam - 1, along)], picture[(seam, along)], "at {seam}, {along}");
        assert_eq!(picture[(along, seam - 1)], picture[(along, seam)], "at {along}, {seam}");
    }
    let colors = colors(picture);
    assert!(colors.len() > 1 && shown.iter().all(|color| colors.contains(color)), "{colors:?}");
}

#[test]
fn corner_tiles_are_told_by_their_pixels_in_any_arrangement() {
    let folder = Folder::new();
    for (columns, gap, outer) in [(4, 0, WATER), (8, 1, WATER), (16, 0, CLEAR)] {
        let pack = folder.import(&sheet(&corner_tiles(GRASS, outer), columns, gap));
        let notes = notes(&pack);
        assert!(notes.contains("16×16") && notes.contains("dual grid") && notes.contains("grass"), "{notes}");
        assert_eq!(notes.contains("water"), outer == WATER);
        assert_seamless(&folder.picture(&pack), &[GRASS]);
    }
}

#[test]
fn a_blob_is_told_by_its_pixels_in_any_arrangement() {
    let folder = Folder::new();
    for (columns, outer) in [(7, CLEAR), (8, WATER), (11, CLEAR), (12, WATER)] {
        let mut tiles = blob_tiles(outer);
        assert_eq!(tiles.len(), 47);
        tiles.insert(20, tile(|_, _| outer));
        let pack = folder.import(&sheet(&tiles, columns, 0));
        assert!(notes(&pack).contains("47-tile blob"), "{}", notes(&pack));
        assert_seamless(&folder.picture(&pack), &[GRASS]);
    }
}

#[test]
fn an_a2_block_keeps_its_rim_whole_and_its_texture_in_step() {
    let folder = Folder::new();
    let pack = folder.import(&block(SAND, GRASS));
    assert!(notes(&pack).contains("A2"), "{}", notes(&pack));
    let picture = folder.picture(&pack);
    let mut dots = BTreeSet::new();
    for (x, y) in (1..picture.height() - 1).flat_map(|y| (1..picture.width() - 1).map(move |x| (x, y))) {
        let touches = |color| (0..9).any(|at| picture[(x + at % 3 - 1, y + at / 3 - 1)].0 == color);
        match picture[(x, y)].0 {
            GRASS => {}
            INK => assert!(touches(GRASS), "stray ink at {x}, {y}"),
            SAND => assert!(!touches(GRASS), "no rim at {x}, {y}"),
            _ => drop(dots.insert((x % SIDE, y % SIDE))),
        }
    }
    // The dual grid lies half a tile off.
    assert_eq!(dots, BTreeSet::from([(11, 13)]));
    assert!(colors(&picture).is_superset(&[GRASS, INK, SAND].into()));
}

#[test]
fn the_blocks_of_an_a2_sheet_lie_on_each_other() {
    let folder = Folder::new();
    let blocks = [block(GRASS, GRASS), block(SAND, GRASS), block(WATER, CLEAR)];
    let pack = folder.import(&sheet(&blocks, 2, 0));
    assert!(notes(&pack).contains("A2 autotiles (31 in use: grass, sand, water)"), "{}", notes(&pack));
    let dotted_grass = [GRASS[0] + 9, GRASS[1], GRASS[2], 255];
    assert!(colors(&folder.picture(&pack)).is_superset(&[dotted_grass, SAND, WATER].into()));
}

#[test]
fn a_large_a2_sheet_has_a_set_for_each_row() {
    let folder = Folder::new();
    let blocks = Vec::from_iter((0..10).map(|index| block(if index < 5 { SAND } else { WATER }, GRASS)));
    let mut options = ImportOptions::default();
    options.wangset = Some("row 2".to_owned());
    let colors = colors(&folder.picture(&Pack::import(folder.save(&sheet(&blocks, 5, 0)), &options).unwrap()));
    assert!(colors.contains(&WATER) && colors.contains(&GRASS) && !colors.contains(&SAND), "{colors:?}");
}

#[test]
fn a_tileset_that_halves_its_art_is_read_at_the_size_of_the_art() {
    let folder = Folder::new();
    let art = sheet(&corner_tiles(GRASS, WATER), 4, 0);
    let path = folder.tileset(&image::imageops::resize(&art, 8 * SIDE, 8 * SIDE, image::imageops::Nearest));
    let pack = Pack::import(&path, &ImportOptions::default()).unwrap();
    assert!(notes(&pack).contains("twice the size"), "{}", notes(&pack));
    assert!(pack.compile().unwrap().files().contains(&path));
    Exporter::default().write_tmx(&mut world(&pack), region(), &folder.path("map.tmx"), |_| ()).unwrap();
    let map = std::fs::read_to_string(folder.path("map.tmx")).unwrap();
    assert!(map.contains("tilewidth=\"32\"") && map.contains("sheet.png") && !map.contains("bare.tsx"));
}

#[test]
fn a_tileset_that_joins_four_tiles_of_its_art_is_read_at_the_size_of_the_art() {
    let folder = Folder::new();
    let path = folder.tileset(&sheet(&corner_tiles(GRASS, WATER), 4, 0));
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace(&format!("{SIDE}'"), &format!("{}'", 2 * SIDE))).unwrap();
    let pack = Pack::import(&path, &ImportOptions::default()).unwrap();
    assert!(notes(&pack).contains("half the size"), "{}", notes(&pack));
    assert_seamless(&folder.picture(&pack), &[GRASS, WATER]);
}

#[test]
fn composed_tiles_are_saved_exported_and_extended() {
    let folder = Folder::new();
    let pack = folder.import(&block(SAND, CLEAR));
    let picture = folder.picture(&pack);
    Exporter::default().write_pack(&pack, &folder.path("saved")).unwrap();
    assert!(folder.picture(&Pack::open(folder.path("saved")).unwrap()) == picture);

    let files = Files::in_memory([("sheet.png", std::fs::read(folder.path("sheet.png")).unwrap())]);
    assert!(folder.picture(&Pack::import_from(&files, "sheet.png", &ImportOptions::default()).unwrap()) == picture);

    let header = "format = 1\nid = 'own'\nversion = '1.0.0'\nlicense = 'CC0-1.0'\nextends = 'sheet.png'\n";
    let extended = Pack::open(folder.write("pack.toml", header)).unwrap();
    assert!(colors(&folder.picture(&extended)).contains(&SAND));

    Exporter::default().write_tmx(&mut world(&pack), region(), &folder.path("map.tmx"), |_| ()).unwrap();
    let map = std::fs::read_to_string(folder.path("map.tmx")).unwrap();
    assert!(map.contains("map_tiles.tsx") && !map.contains("sheet.png"));
    assert!(colors(&image::open(folder.path("map_tiles.png")).unwrap().into_rgba8()).contains(&INK));
}

#[test]
fn an_export_refers_to_the_sheet_itself() {
    let folder = Folder::new();
    let pack = folder.import(&sheet(&corner_tiles(GRASS, WATER), 4, 1));
    Exporter::default().write_tmj(&mut world(&pack), region(), &folder.path("map.tmj"), |_| ()).unwrap();
    let map: serde_json::Value = serde_json::from_slice(&std::fs::read(folder.path("map.tmj")).unwrap()).unwrap();
    let tileset = &map["tilesets"][0];
    assert_eq!(tileset["image"], "sheet.png");
    assert_eq!(["tilewidth", "margin", "spacing"].map(|key| tileset[key].as_u64()), [16, 1, 1].map(Some));
}

#[test]
fn a_tileset_with_no_terrains_keeps_only_the_tiles_that_fit() {
    const RED: Color = [220, 30, 30, 255];
    let folder = Folder::new();
    let mut tiles = vec![prop(RED, CLEAR), tile(|_, _| CLEAR), tile(|_, _| RED), prop(INK, GRASS)];
    // Its corners are those of a shore, but its edges meet no other tile's.
    tiles.push(tile(|x, y| if (3..13).contains(&y) { RED } else { corner_tile(3, GRASS, WATER)[(x, y)].0 }));
    tiles.extend(corner_tiles(GRASS, WATER).into_iter().chain(corner_tiles(SAND, GRASS)));
    let image = sheet(&tiles, 7, 0);
    for pack in [Pack::import(folder.tileset(&image), &ImportOptions::default()).unwrap(), folder.import(&image)] {
        assert!(notes(&pack).contains("terrains that meet at corners (32 in use"), "{}", notes(&pack));
        let picture = folder.picture(&pack);
        assert_seamless(&picture, &[GRASS, WATER, SAND, INK]);
        assert!(!colors(&picture).contains(&RED));
        let count = |color| picture.pixels().filter(|pixel| pixel.0 == color).count();
        assert!(20 * count(INK) < count(GRASS));
    }
}

#[test]
fn several_dual_grids_in_one_sheet_make_one_world() {
    let folder = Folder::new();
    let blocks = [GRASS, WATER, SAND].map(|color| sheet(&corner_tiles(color, CLEAR), 4, 0));
    let pack = folder.import(&sheet(&blocks, 2, 0));
    assert!(notes(&pack).contains("dual grid (45 in use: grass, water, sand)"), "{}", notes(&pack));
    assert_seamless(&folder.picture(&pack), &[GRASS, WATER, SAND]);
}

/// A patch of 3×3 tiles, with a rim of ink this many pixels in.
fn patch(fill: Color, around: Color, inset: u32) -> RgbaImage {
    RgbaImage::from_fn(3 * SIDE, 3 * SIDE, |x, y| {
        let [x, y] = [x, y].map(|at| at.min(3 * SIDE - 1 - at));
        Rgba(match x.min(y) {
            depth if depth < inset || x + y < 2 => around,
            depth if depth < inset + 2 => INK,
            _ => fill,
        })
    })
}

#[test]
fn a_patch_gets_its_inner_corners_and_only_those_are_not_the_tilesets_own() {
    let folder = Folder::new();
    let mut image = RgbaImage::from_pixel(4 * SIDE, 3 * SIDE, Rgba(GRASS));
    image::imageops::replace(&mut image, &patch(SAND, GRASS, 6), 0, 0);
    let pack = Pack::import(folder.tileset(&image), &ImportOptions::default()).unwrap();
    assert_seamless(&folder.picture(&pack), &[GRASS, SAND, INK]);
    Exporter::default().write_tmj(&mut world(&pack), region(), &folder.path("map.tmj"), |_| ()).unwrap();
    let map: serde_json::Value = serde_json::from_slice(&std::fs::read(folder.path("map.tmj")).unwrap()).unwrap();
    assert_eq!(map["tilesets"][0]["source"], "bare.tsx");
    let first_composed = map["tilesets"][1]["firstgid"].as_u64().unwrap();
    let gids = BTreeSet::from_iter(map["layers"][0]["data"].as_array().unwrap().iter().flat_map(|gid| gid.as_u64()));
    assert!(gids.range(13..first_composed).count() == 0 && gids.range(first_composed..).count() == 4, "{gids:?}");
}

#[test]
fn a_path_or_an_islet_never_passes_for_ground() {
    let folder = Folder::new();
    let mut image = RgbaImage::new(4 * SIDE, 3 * SIDE);
    image::imageops::replace(&mut image, &patch(SAND, GRASS, 6), 0, 0);
    let path = tile(|x, _| [GRASS, GRASS, INK, SAND][x.min(SIDE - 1 - x) as usize / 2]);
    for (row, own) in (0..).zip([path, prop(SAND, GRASS)]) {
        image::imageops::replace(&mut image, &own, 48, 16 * row);
    }
    let picture = folder.picture(&Pack::import(folder.tileset(&image), &ImportOptions::default()).unwrap());
    assert_seamless(&picture, &[GRASS, SAND]);
    let count = |color| picture.pixels().filter(|pixel| pixel.0 == color).count();
    assert!(count(GRASS) > count(SAND) && count(SAND) > 10 * count(INK));
}

#[test]
fn a_page_of_a2_blocks_may_be_mostly_plain_and_its_fences_cover_no_areas() {
    let folder = Folder::new();
    let mut blocks = Vec::from_iter((0..32).map(|index| block(if index % 8 == 1 { SAND } else { GRASS }, GRASS)));
    blocks[2] = RgbaImage::from_fn(2 * SIDE, 3 * SIDE, |x, _| Rgba(if x % 4 < 2 { WATER } else { CLEAR }));
    let page = image::imageops::resize(&sheet(&blocks, 8, 0), 512, 384, image::imageops::Nearest);
    let pack = folder.import(&page);
    assert!(notes(&pack).contains("A2 autotiles"), "{}", notes(&pack));
    let colors = colors(&folder.picture(&pack));
    assert!(colors.contains(&SAND) && !colors.contains(&WATER), "{colors:?}");
}

#[test]
fn roads_and_exact_edges_become_edge_sets() {
    let folder = Folder::new();
    let mut roads = Vec::from_iter([0, 5, 10, 3, 6, 12, 9, 7, 15].map(road_tile));
    roads.push(prop(INK, CLEAR));
    // Each side has a triangle of one of two colours.
    let wedges = |pattern: u32| {
        tile(|x, y| {
            let depths = [y, 15 - x, 15 - y, x];
            let side = (0..4).min_by_key(|&side| depths[side]).unwrap();
            if x == y || x + y == 15 { INK } else { [WATER, SAND][pattern as usize >> side & 1] }
        })
    };
    let wedges = Vec::from_iter([0, 3, 5, 6, 9, 10, 12, 15].map(wedges));
    for (tiles, kind) in [(roads, "a path that joins at sides (8 in use"), (wedges, "match exactly (8 in use")] {
        let pack = Pack::import(folder.tileset(&sheet(&tiles, 5, 0)), &ImportOptions::default()).unwrap();
        assert!(notes(&pack).contains(kind), "{}", notes(&pack));
        assert_seamless(&folder.picture(&pack), &[SAND]);
    }
}

#[test]
fn options_say_what_the_pixels_cannot() {
    let folder = Folder::new();
    let square = sheet(&corner_tiles(GRASS, WATER), 4, 0);
    let path = folder.save(&image::imageops::resize(&square, 96, 40, image::imageops::Nearest));
    let pack = Pack::import(&path, &options(Some(Layout::Corner16), Some([24, 10]))).unwrap();
    assert!(!notes(&pack).contains("was cut"));
    assert_eq!(folder.picture(&pack).dimensions(), (CELLS * 24, CELLS * 10));

    for (layout, size, expected) in [
        (Some(Layout::Blob47), None, "does not show the 47 tiles of a blob"),
        (Some(Layout::A2), Some([5, 5]), "blocks of 2×3 tiles with even sides when cut at 5×5"),
        (None, Some([0, 8]), "has no tiles of 0×8"),
        (None, Some([u32::MAX, 8]), "has no tiles of 4294967295×8"),
    ] {
        let error = refusal(&path, &options(layout, size));
        assert!(error.contains(expected) && error.contains("--tile-size"), "{error}");
    }
}

#[test]
fn a_small_picture_that_could_be_tiles_shows_both_options() {
    let pond = |x, y| Rgba(if (4..20).contains(&x) && (4..20).contains(&y) { WATER } else { GRASS });
    let folder = Folder::new();
    let path = folder.save(&RgbaImage::from_fn(32, 24, pond));
    let error = refusal(&path, &ImportOptions::default());
    assert!(error.contains("--layout bitmap, or --layout tiles --tile-size 8x8"), "{error}");
    assert!(Pack::import(&path, &options(Some(Layout::Tiles), Some([8, 8]))).is_ok());
}

#[test]
fn what_holds_no_terrain_or_is_too_large_is_refused_with_a_way_forward() {
    let folder = Folder::new();
    let plain = ImportOptions::default();
    let props = sheet(&Vec::from_iter((0..24).map(|index| prop([10 * index, 90, 40, 255], CLEAR))), 6, 0);
    let error = refusal(&folder.tileset(&props), &plain);
    assert!(error.contains("no group of its tiles fits together") && error.contains("mark terrains"), "{error}");
    let error = refusal(&folder.save(&props), &plain);
    assert!(error.contains("does not show tiles that fit") && error.contains("--layout"), "{error}");

    let cut_short = std::fs::read(folder.path("sheet.png")).unwrap()[..60].to_vec();
    assert!(refusal(&folder.write("short.png", cut_short), &plain).contains("cannot decode"));
    assert!(refusal(&folder.save(&RgbaImage::new(256, 256)), &options(None, Some([1, 1]))).contains("limit of 32768"));
    assert!(refusal(&folder.tileset(&RgbaImage::new(4112, 4096)), &plain).contains("limit of 32768"));
    assert!(refusal(&folder.path("sheet.png"), &plain).contains("limit of 16777216"));
}

#[test]
fn files_that_are_not_read_are_named() {
    let folder = Folder::new();
    let cases: [(&str, &[u8], &str); 14] = [
        ("rules.txt", b"\xef\xbb\xbf# walls\r\n[town*]\r\nrules/walls.tmx\r\n", "a list of Tiled's automapping rules"),
        ("all.world", br#"{"maps": [{"fileName": "a.tmx"}], "type": "world"}"#, "a Tiled world"),
        ("game.tiled-project", br#"{"automappingRulesFile": "", "folders": ["."]}"#, "a Tiled project"),
        ("chest.tx", b"<template><object/></template>", "a Tiled object template"),
        ("Grass.asset", b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", "a Unity asset"),
        ("art.unitypackage", b"\x1f\x8b\x08\0\0\0", "a Unity package"),
        ("Map001.json", br#"{"tilesetId": 1, "data": [2816, 0], "events": [null]}"#, "an RPG Maker map"),
        ("Tilesets.json", br#"[null, {"id": 1, "tilesetNames": ["World_A1"]}]"#, "RPG Maker data"),
        ("level.json", br#"{"ogmoVersion": "3.4.0", "layers": []}"#, "an Ogmo Editor file"),
        ("art.zip", b"PK\x03\x04\x14\0\0\0\xff", "a zip archive"),
        ("art.psd", b"8BPS\0\x01\0\0", "a paint program's own file"),
        ("art.svg", b"<svg/>", "a vector picture"),
        ("save.dat", b"\xfe\x81\0\0\0\x07", "a binary file"),
        ("low.dat", b"\x01\x02\x03\x04\x05", "a binary file"),
    ];
    for (name, bytes, expected) in cases {
        let error = refusal(&folder.write(name, bytes), &ImportOptions::default());
        assert!(error.contains(expected) && error.contains("give ") && !error.contains("UTF-8"), "{error}");
    }
    let error = Pack::open(folder.write("pack.toml", b"\xfe\x81\0\0\0\x07")).err().unwrap().to_string();
    assert!(error.contains("a binary file") && !error.contains("UTF-8"), "{error}");
    assert!(
        refusal(&folder.write("latin.tsx", b"<tileset name='\xe9'/>"), &ImportOptions::default()).contains("UTF-8")
    );
}

#[test]
fn automapping_rules_are_a_map_only_to_generator_1() {
    let folder = Folder::new();
    folder.tileset(&sheet(&corner_tiles(GRASS, WATER), 4, 0));
    let layer = |name| format!("<layer name='{name}'><data encoding='csv'>1,1,1,1</data></layer>");
    let map = format!(
        "<map width='2' height='2' tilewidth='16' tileheight='16'><tileset firstgid='1' source='bare.tsx'/>\
        {}<group>{}</group></map>",
        layer("InputNot_ground"),
        layer("output2_walls")
    );
    let path = folder.write("rule.tmx", map);
    let mut options = ImportOptions::default();
    assert!(refusal(&path, &options).contains("a map of Tiled's automapping rules"));
    options.generator = Generator::V1;
    assert_eq!(Pack::import(&path, &options).unwrap().compile().unwrap().layers().len(), 2);
}
