//! Learning terrains, objects and windows from maps and bitmaps.

use std::collections::BTreeSet;
use std::path::PathBuf;

use image::{Rgba, RgbaImage};
use tileloom::{Cell, Layout, Map, Rules, WorldFile};

use crate::fixtures::*;
use crate::support::{name, on_both_solvers, small, square};

/// Tiles 0 to 15 have water at the corners of their bits, and grass at the others.
const GRASS: u32 = 0;
const WATER: u32 = 15;
const ROCK: u32 = 16;
/// The two halves of a hut, and a boat.
const HUT: [u32; 2] = [17, 18];
const BOAT: u32 = 19;

type Painter<'a> = &'a dyn Fn(i32, i32) -> Option<u32>;

fn map(folder: &Folder, side: i32, layers: &[Painter], extra: &str) -> PathBuf {
    folder.sheet("sheet.png", &[pair(1, 2), vec![[3; 4], [0, 3, 0, 3], [3, 0, 3, 0], [0, 0, 3, 3]]].concat());
    folder.write("tiles.tsx", tileset("", &format!("<wangsets>{}</wangsets>", wangset("land", 0, &pair(1, 2)))));
    let layer = |(index, paint): (usize, &Painter)| {
        let gids = Vec::from_iter((0..side * side).map(|at| paint(at % side, at / side).map_or(0, |tile| tile + 1)));
        format!(
            "<layer name='{index}' width='{side}' height='{side}'><data encoding='csv'>{}</data></layer>",
            commas(&gids)
        )
    };
    let layers = String::from_iter(layers.iter().enumerate().map(layer));
    let keys = format!("width='{side}' height='{side}' tilewidth='8' tileheight='8'");
    folder.write("map.tmx", format!("<map {keys}><tileset firstgid='1' source='tiles.tsx'/>{layers}{extra}</map>"))
}

/// A round lake, which is 19% of 40×40 cells.
fn lake(x: i32, y: i32) -> Option<u32> {
    let is_wet = |corner: i32| (x + corner % 2 - 15).pow(2) + (y + corner / 2 - 15).pow(2) < 98;
    Some((0..4).map(|corner| u32::from(is_wet(corner)) << corner).sum())
}

/// Three huts and two boats.
fn things(x: i32, y: i32) -> Option<u32> {
    match (x, y) {
        (30 | 31, 5 | 20 | 33) => Some(HUT[x as usize % 2]),
        (13 | 17, 15) => Some(BOAT),
        _ => None,
    }
}

/// The number of a cell's tile in the tileset.
fn tile(map: &Map, layer: usize, cell: Cell) -> Option<u32> {
    name(map, layer, cell)?.strip_prefix("test_")?.split(' ').next()?.parse().ok()
}

fn cells_of(map: &Map, layer: usize, wanted: u32) -> Vec<Cell> {
    map.region().cells().filter(|&cell| tile(map, layer, cell) == Some(wanted)).collect()
}

fn world(rules: &Rules, side: i64) -> Map {
    let mut world = small(rules).build().unwrap();
    let map = world.generate(square(0, 0, side)).unwrap();
    assert_eq!(world.stats().fallback_blocks, 0);
    map
}

#[test]
fn a_map_gives_its_terrains_and_its_objects_whole_and_as_often_on_the_same_ground() {
    let folder = Folder::new();
    let rules = open(&map(&folder, 40, &[&lake, &things], ""));
    assert!(rules.warnings().is_empty(), "{:?}", rules.warnings());
    let world = world(&rules, 800);
    let as_painted = |found: usize, painted: usize| (0.75..1.33).contains(&(found as f64 / 400.0 / painted as f64));
    let painted_water = (0..1600).filter(|at| lake(at % 40, at / 40) == Some(WATER)).count();
    let (huts, boats) = (cells_of(&world, 1, HUT[0]), cells_of(&world, 1, BOAT));
    let counts = [cells_of(&world, 0, WATER).len(), huts.len(), boats.len()];
    assert!(as_painted(counts[0], painted_water) && as_painted(counts[1], 3) && as_painted(counts[2], 2), "{counts:?}");
    for hut in huts.into_iter().filter(|cell| cell.x < 799) {
        assert!(tile(&world, 1, Cell::new(hut.x + 1, hut.y)) == Some(HUT[1]) && tile(&world, 0, hut) == Some(GRASS));
    }
    assert!(boats.into_iter().all(|boat| tile(&world, 0, boat) == Some(WATER)));
    // A circle has no cell with water at two opposite corners, so those tiles come from the Wang set.
    assert!(tile_names(&rules, 0).contains(&"test_6") && tile_names(&rules, 0).contains(&"test_9"));
    for cell in square(0, 0, 799).cells() {
        let [own, east, south] =
            [(0, 0), (1, 0), (0, 1)].map(|(dx, dy)| tile(&world, 0, Cell::new(cell.x + dx, cell.y + dy)).unwrap());
        assert!(own >> 1 & 5 == east & 5 && own >> 2 == south & 3, "{cell}");
    }
    on_both_solvers(|| small(&rules), square(-40, -40, 96));
}

#[test]
fn a_learnt_pack_is_saved_checked_and_exported_with_the_same_layers() {
    let folder = Folder::new();
    map(&folder, 40, &[&lake, &things], "");
    folder.succeeds("new copy --from map.tmx");
    let region = "--solver cpu --region 0,0,64,64";
    let layers = ["map.tmx", "copy"].map(|pack| {
        folder.succeeds(&format!("generate {pack} {region} -o out.json"));
        serde_json::from_str::<serde_json::Value>(&folder.read("out.json")).unwrap()["layers"].clone()
    });
    assert!(layers[0] == layers[1] && layers[0].is_array());
    folder.succeeds(&format!("generate map.tmx {region} -o out.tmx"));
    assert!(
        ["source=\"tiles.tsx\"", "name=\"0\"", "name=\"1\""].iter().all(|part| folder.read("out.tmx").contains(part))
    );
    assert!(folder.succeeds("check map.tmx --solver cpu").contains("it is like its example by"));
}

#[test]
fn tile_objects_count_and_straight_walls_come_in_several_lengths() {
    let folder = Folder::new();
    let wall = |x, y| Some(if (4..16).contains(&x) && (6..8).contains(&y) { ROCK } else { GRASS });
    let object = format!("<objectgroup><object gid='{}' x='161' y='200'/></objectgroup>", BOAT + 1);
    let rules = open(&map(&folder, 30, &[&wall], &object));
    let world = world(&rules, 300);
    assert!(rules.layer("objects").is_some() && (70..130).contains(&cells_of(&world, 1, BOAT).len()));
    let is_rock = |x, y| tile(&world, 0, Cell::new(x, y)) == Some(ROCK);
    let mut lengths = BTreeSet::new();
    for Cell { x, y } in
        square(1, 1, 270).cells().filter(|&Cell { x, y }| is_rock(x, y) && !is_rock(x - 1, y) && !is_rock(x, y - 1))
    {
        let length = (x..).take_while(|&x| is_rock(x, y)).count() as i32;
        assert!((x..x + length).all(|x| is_rock(x, y + 1) && !is_rock(x, y + 2)), "{x},{y}");
        lengths.insert(length);
    }
    assert!(lengths.len() >= 3 && lengths.first() >= Some(&6), "{lengths:?}");
}

const ROOMS: [&str; 12] = [
    "############",
    "#....##....#",
    "#..........#",
    "#....##....#",
    "##.######.##",
    "##.######.##",
    "##.######.##",
    "#....###...#",
    "#..........#",
    "#....###...#",
    "#....#######",
    "############",
];

fn is_wall(x: i32, y: i32) -> bool {
    ROOMS.get(y as usize).and_then(|row| row.as_bytes().get(x as usize)) != Some(&b'.')
}

fn windows(cells: std::ops::Range<i32>, has: impl Fn(i32, i32) -> bool) -> BTreeSet<[bool; 9]> {
    let all = cells.clone().flat_map(|y| cells.clone().map(move |x| (x, y)));
    all.map(|(x, y)| std::array::from_fn(|at| has(x + at as i32 % 3, y + at as i32 / 3))).collect()
}

#[test]
fn rooms_of_two_tiles_are_learnt_as_windows() {
    let folder = Folder::new();
    let world = world(&open(&map(&folder, 12, &[&|x, y| Some(if is_wall(x, y) { ROCK } else { GRASS })], "")), 96);
    let found = windows(0..94, |x, y| tile(&world, 0, Cell::new(x, y)) == Some(ROCK));
    assert!(found.is_subset(&windows(-3..13, is_wall)) && found.len() > 30, "{}", found.len());
    assert!((0.25..0.6).contains(&(cells_of(&world, 0, GRASS).len() as f64 / 9216.0)));
}

#[test]
fn a_bitmap_gives_only_its_own_windows_and_a_world_file_keeps_its_options() {
    let folder = Folder::new();
    let pixel = |x: u32, y: u32| Rgba(if is_wall(x as i32, y as i32) { [0, 0, 0, 255] } else { [255; 4] });
    RgbaImage::from_fn(12, 12, pixel).save(folder.path("rooms.png")).unwrap();
    let rules = import(&folder.path("rooms.png"), |options| options.symmetry = Some(1)).unwrap();
    let map = on_both_solvers(|| small(&rules), square(0, 0, 64));
    let found = windows(0..62, |x, y| name(&map, 0, Cell::new(x, y)).unwrap().starts_with("000000"));
    let painted = windows(0..12, |x, y| is_wall(x % 12, y % 12));
    assert!(found.is_subset(&painted) && 10 * found.len() > 8 * painted.len(), "{} of {}", found.len(), painted.len());
    assert!(rules.likeness().unwrap().amount > 0.8, "{:?}", rules.likeness());

    folder.succeeds("pin a.world --pack rooms.png --pattern 2 --symmetry 2 --layout bitmap --at 0,0 --tile 000000");
    let text = folder.read("a.world");
    assert!(["pattern = 2", "symmetry = 2", "layout = \"bitmap\""].iter().all(|line| text.contains(line)), "{text}");
    let file = WorldFile::open(folder.path("a.world")).unwrap();
    assert!(tile_names(&file.pack().unwrap().compile().unwrap(), 0).len() <= 16);
}

/// A hall with an alcove and a pillar, in a void. Its outline has all sides and corners of the lake's tiles.
fn hall(x: i32, y: i32) -> Option<u32> {
    let is_floor = |x: i32, y: i32| {
        let is_in = |[left, top, right, bottom]: [i32; 4]| (left..right).contains(&x) && (top..bottom).contains(&y);
        (is_in([1, 1, 66, 14]) || is_in([20, 1, 34, 30]) || is_in([50, 1, 60, 66])) && !is_in([8, 5, 13, 9])
    };
    Some((0..4).map(|corner| u32::from(is_floor(x + corner % 2, y + corner / 2)) << corner).sum())
        .filter(|&own| own > 0)
}

#[test]
fn a_dungeon_is_quilted_with_closed_walls_and_whole_things_in_new_shapes() {
    let folder = Folder::new();
    let huts = |x: i32, y| matches!((x, y), (24 | 25 | 54 | 55, 10 | 20)).then(|| HUT[x as usize % 2]);
    map(&folder, 66, &[&hall, &huts], "");
    folder.succeeds("new copy --from map.tmx");
    assert!(folder.read("copy/pack.toml").contains("quilt = [1, 0, 1, 1]"));
    let rules = open(&folder.path("copy"));
    let world = world(&rules, 400);
    let corners = |x, y| tile(&world, 0, Cell::new(x, y)).unwrap_or(0);
    let mut widths = BTreeSet::new();
    for Cell { x, y } in square(0, 0, 399).cells() {
        let [own, east, south] = [corners(x, y), corners(x + 1, y), corners(x, y + 1)];
        assert!(own >> 1 & 5 == east & 5 && own >> 2 == south & 3, "{x},{y}");
        if own != WATER && east == WATER {
            widths.insert((x + 1..400).take_while(|&x| corners(x, y) == WATER).count());
        }
    }
    assert!(widths.len() > 30, "{widths:?}");
    let huts = cells_of(&world, 1, HUT[0]);
    let painted = (0..66 * 66).filter(|at| hall(at % 66, at / 66) == Some(WATER)).count();
    for (found, painted) in [(huts.len(), 4), (cells_of(&world, 0, WATER).len(), painted)] {
        assert!((0.6..1.6).contains(&(found as f64 / painted as f64 / (400.0_f64 / 66.0).powi(2))), "{found}");
    }
    for hut in huts.into_iter().filter(|cell| cell.x < 399) {
        assert!(tile(&world, 1, Cell::new(hut.x + 1, hut.y)) == Some(HUT[1]) && corners(hut.x, hut.y) == WATER);
    }
    on_both_solvers(|| small(&rules), square(-40, -40, 96));
}

#[test]
fn a_bitmap_with_a_row_of_ground_gives_levels_that_stand_on_it() {
    let folder = Folder::new();
    let pixel = |x, y| match (x, y) {
        (_, 11) => Rgba([255, 0, 0, 255]),
        (2, 4..) | (7, 7..) => Rgba([0, 255, 0, 255]),
        _ => Rgba([0, 0, 255, 255]),
    };
    RgbaImage::from_fn(12, 12, pixel).save(folder.path("stems.png")).unwrap();
    let rules = open(&folder.path("stems.png"));
    assert!(rules.warnings().iter().any(|own| own.to_string().contains("each 48 rows")), "{:?}", rules.warnings());
    let level = world(&rules, 48);
    let is = |color: &str, cell: Cell| name(&level, 0, cell).unwrap().starts_with(color);
    assert!(level.region().cells().all(|cell| is("ff0000", cell) == (cell.y == 47)));
    let stems = Vec::from_iter(level.region().cells().filter(|&cell| is("00ff00", cell)));
    assert!(!stems.is_empty() && stems.iter().all(|cell| !is("0000ff", Cell::new(cell.x, cell.y + 1))));
}

#[test]
fn a_bitmap_does_not_wrap_where_that_would_make_a_seam() {
    let folder = Folder::new();
    let pixel = |x: u32, y: u32| match x * x + y * y {
        0..40 => Rgba([0, 0, 255, 255]),
        40..75 => Rgba([255, 255, 0, 255]),
        _ => Rgba([0, 255, 0, 255]),
    };
    RgbaImage::from_fn(12, 12, pixel).save(folder.path("beach.png")).unwrap();
    let map = world(&open(&folder.path("beach.png")), 64);
    let color = |x, y| &name(&map, 0, Cell::new(x, y)).unwrap()[..6];
    let cells = square(0, 0, 63).cells();
    let pairs = BTreeSet::from_iter(
        cells.flat_map(|Cell { x, y }| [[color(x, y), color(x + 1, y)], [color(x, y), color(x, y + 1)]]),
    );
    assert!(pairs.contains(&["00ff00", "ffff00"]) && pairs.contains(&["ffff00", "0000ff"]), "{pairs:?}");
    assert!(!pairs.contains(&["00ff00", "0000ff"]) && !pairs.contains(&["0000ff", "00ff00"]), "{pairs:?}");
}

#[test]
fn a_bitmap_with_a_right_way_up_is_not_turned() {
    let folder = Folder::new();
    let pixel = |x, y| match (x, y) {
        (3..6, 2) | (2..7, 3) => Rgba([255, 0, 0, 255]),
        (3..6, 4) | (3 | 5, 5) => Rgba([0, 255, 0, 255]),
        _ => Rgba([0, 0, 0, 255]),
    };
    RgbaImage::from_fn(10, 9, pixel).save(folder.path("house.png")).unwrap();
    let map = world(&open(&folder.path("house.png")), 64);
    let is = |color: &str, x, y| name(&map, 0, Cell::new(x, y)).unwrap().starts_with(color);
    let above = |top, low| square(0, 0, 63).cells().filter(|at| is(top, at.x, at.y) && is(low, at.x, at.y + 1)).count();
    assert!(above("ff0000", "00ff00") > 30 && above("00ff00", "ff0000") == 0);
}

#[test]
fn the_unused_rest_of_a_large_map_does_not_thin_out_its_world() {
    let folder = Folder::new();
    let huts = |x: i32, y| matches!((x, y), (80 | 81, 70 | 85) | (92 | 93, 77)).then(|| HUT[x as usize % 2]);
    let rules = open(&map(&folder, 100, &[&|_, _| Some(GRASS), &huts], ""));
    assert!(
        rules.warnings().iter().any(|own| own.to_string().contains("24×24 cells in use")),
        "{:?}",
        rules.warnings()
    );
    let found = cells_of(&world(&rules, 144), 1, HUT[0]).len();
    assert!((75..140).contains(&found), "{found}");
}

#[test]
fn a_wide_sea_beside_the_part_in_use_is_plain_too() {
    let folder = Folder::new();
    let huts = |x: i32, y| matches!((x, y), (40 | 41, 50 | 60) | (52 | 53, 55)).then(|| HUT[x as usize % 2]);
    let rules = open(&map(&folder, 100, &[&|_, y| Some(if y < 64 { GRASS } else { WATER }), &huts], ""));
    let is_cropped = rules.warnings().iter().any(|own| own.to_string().contains("24×24 cells in use"));
    assert!(is_cropped, "{:?}", rules.warnings());
}

#[test]
fn a_bitmap_whose_world_varies_is_not_called_frozen() {
    let pixel = |x: u32, y: u32| {
        let is_room = (3..=16).contains(&x) && y <= 8 && (x == 3 || x == 16 || y == 0 || y == 8);
        let is_door = y == 5 || [(7, 0), (8, 8)].contains(&(x, y));
        let is_block = (10..17).contains(&y) && x != 0 && x != 3;
        Rgba(if is_room && !is_door || is_block { [0, 0, 0, 255] } else { [255; 4] })
    };
    let folder = Folder::new();
    RgbaImage::from_fn(18, 18, pixel).save(folder.path("plan.png")).unwrap();
    let rules = open(&folder.path("plan.png"));
    assert!(rules.warnings().is_empty(), "{:?}", rules.warnings());
}

#[test]
fn a_grid_that_is_finer_than_its_tiles_gives_the_world_of_theirs() {
    let [plain, fine] = [Folder::new(), Folder::new()];
    let sparse = |paint: fn(i32, i32) -> Option<u32>| {
        move |x: i32, y: i32| paint(x / 2, y / 2).filter(|_| x % 2 == 0 && y % 2 == 1)
    };
    let path = map(&fine, 80, &[&sparse(lake), &sparse(things)], "");
    fine.write("map.tmx", fine.read("map.tmx").replace("tilewidth='8' tileheight='8'", "tilewidth='4' tileheight='4'"));
    let [expected, found] = [map(&plain, 40, &[&lake, &things], ""), path].map(|path| world(&open(&path), 64));
    for (layer, cell) in (0..2).flat_map(|layer| square(0, 0, 64).cells().map(move |cell| (layer, cell))) {
        assert_eq!(name(&found, layer, cell), name(&expected, layer, cell));
    }
}

#[test]
fn examples_past_a_limit_are_refused_with_it() {
    let folder = Folder::new();
    let refusal = |side: u32, pattern| {
        let pixel = |x: u32, y: u32| Rgba([x as u8, y as u8, 0, 255]);
        RgbaImage::from_fn(side, side, pixel).save(folder.path("noise.png")).unwrap();
        let choose =
            |options: &mut tileloom::ImportOptions| (options.layout, options.pattern) = (Some(Layout::Bitmap), pattern);
        import(&folder.path("noise.png"), choose).unwrap_err().to_string()
    };
    assert!(refusal(40, None).contains("1600 different windows"));
    assert!(refusal(257, None).contains("256 a side") && refusal(8, Some(9)).contains("`pattern` cannot be 9"));
    let chunk = |at| format!("<chunk x='{at}' y='{at}' width='1' height='1'>1</chunk>");
    let far = format!("<layer name='far'><data encoding='csv'>{}{}</data></layer>", chunk(0), chunk(1_000_000));
    assert!(import(&map(&folder, 2, &[], &far), |_| ()).unwrap_err().to_string().contains("the limit is 1048576"));
}
