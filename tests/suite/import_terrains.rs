//! How generator 2 lays out Wang sets, whole or imperfect.

use std::collections::{BTreeMap, BTreeSet};

use image::{Rgba, RgbaImage};
use tileloom::check::Validator;
use tileloom::{Cell, Map, Pack, Region, Rules, World, WorldBuilder};

/// By Wang colour: nothing, green, blue, sand, grey, and further shades.
fn pixel(color: u8) -> Rgba<u8> {
    let known = [[0; 4], [60, 160, 60, 255], [40, 80, 220, 255], [220, 200, 130, 255], [90, 90, 90, 255]];
    Rgba(known.get(usize::from(color)).copied().unwrap_or([250, 8 * color, 0, 255]))
}

/// Clockwise from the top edge.
type Labels = [u8; 8];

const OUTER_CORNERS_AND_SIDES: [u8; 8] = [1, 2, 4, 8, 3, 5, 10, 12];

/// Each shape is the sum of the corners that `inner` has: top left 1, top right 2, bottom left 4, bottom right 8.
fn corners(outer: u8, inner: u8, shapes: impl IntoIterator<Item = u8>) -> Vec<Labels> {
    let tile = |shape: u8| {
        [0, 2, 0, 8, 0, 4, 0, 1].map(|bit| {
            if bit == 0 {
                0
            } else if shape & bit == 0 {
                outer
            } else {
                inner
            }
        })
    };
    shapes.into_iter().map(tile).collect()
}

fn pair(outer: u8, inner: u8) -> Vec<Labels> {
    corners(outer, inner, 0..16)
}

/// Each shape is the sum of the sides that have the colour: north 1, east 2, south 4, west 8.
fn edges(color: u8, shapes: impl IntoIterator<Item = u8>) -> Vec<Labels> {
    shapes.into_iter().map(|shape| [1, 0, 2, 0, 4, 0, 8, 0].map(|bit| color * u8::from(shape & bit != 0))).collect()
}

/// A tileset in the making. Each quarter of a tile's picture has the colour of its corner.
#[derive(Default)]
struct Tileset {
    pictures: Vec<Labels>,
    content: String,
    sets: String,
}

impl Tileset {
    fn set(mut self, name: &str, colors: &[&str], tiles: &[Labels]) -> Self {
        self.sets += &format!("<wangset name='{name}'>");
        self.sets.extend(colors.iter().map(|name| format!("<wangcolor name='{name}'/>")));
        for (id, labels) in (self.pictures.len()..).zip(tiles) {
            self.sets += &format!("<wangtile tileid='{id}' wangid='{}'/>", labels.map(|own| own.to_string()).join(","));
        }
        self.sets += "</wangset>";
        self.pictures.extend(tiles);
        self
    }

    fn write(&self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let quarter = |x: u32, y: u32| self.pictures[x as usize / 8][[7, 1, 5, 3][(x % 8 / 4 + y / 4 * 2) as usize]];
        let sheet = RgbaImage::from_fn(8 * self.pictures.len() as u32, 8, |x, y| pixel(quarter(x, y)));
        sheet.save(folder.path().join("sheet.png")).unwrap();
        let Self { content, sets, .. } = self;
        let text = format!(
            "<tileset name='t' tilewidth='8' tileheight='8'><image source='sheet.png'/>{content}<wangsets>{sets}</wangsets></tileset>"
        );
        std::fs::write(folder.path().join("t.tsx"), text).unwrap();
        folder
    }

    fn rules(&self) -> Rules {
        Pack::open(self.write().path().join("t.tsx"))
            .and_then(|pack| pack.compile())
            .unwrap_or_else(|error| panic!("{error}"))
    }
}

/// How many pixels of each colour a picture of its world has.
fn shown(tileset: &Tileset) -> BTreeMap<[u8; 4], usize> {
    let folder = tileset.write();
    let rules = Pack::open(folder.path().join("t.tsx")).unwrap().compile().unwrap();
    let (path, mut options) = (folder.path().join("map.png"), tileloom::export::PngOptions::default());
    options.flat = true;
    let region = Region::new(0, 0, 96, 96).unwrap();
    tileloom::export::write_png(&mut world(&rules).build().unwrap(), region, &path, options, |_| ()).unwrap();
    let mut counts = BTreeMap::new();
    for pixel in image::open(path).unwrap().into_rgba8().pixels() {
        *counts.entry(pixel.0).or_default() += 1;
    }
    counts
}

#[track_caller]
fn assert_shows(tileset: &Tileset, colors: &[u8]) {
    assert_eq!(BTreeSet::from_iter(shown(tileset).into_keys()), colors.iter().map(|&color| pixel(color).0).collect());
}

fn one_set(colors: &[&str], tiles: &[Labels]) -> Rules {
    Tileset::default().set("land", colors, tiles).rules()
}

fn world(rules: &Rules) -> WorldBuilder {
    World::builder(rules.clone()).pool_chunks(64).batch_blocks(64)
}

fn generate(builder: WorldBuilder, side: i64) -> Map {
    let mut world = builder.build().unwrap();
    let map = world.generate(Region::new(-side / 2, -side / 2, side, side).unwrap()).unwrap();
    assert_eq!(world.stats().fallback_blocks, 0);
    map
}

/// The cells whose top left corner shows a terrain.
fn cells_of(map: &Map, terrain: &str) -> BTreeSet<(i32, i32)> {
    let own = map.region().cells().filter(|&cell| map.tile(cell).unwrap().terrain() == terrain);
    own.map(|cell| (cell.x, cell.y)).collect()
}

fn share(map: &Map, terrain: &str) -> f64 {
    cells_of(map, terrain).len() as f64 / map.region().cells().count() as f64
}

/// The groups of cells that share sides, the largest first.
fn patches(mut left: BTreeSet<(i32, i32)>) -> Vec<Vec<(i32, i32)>> {
    let mut all = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut patch, mut next) = (vec![first], 0);
        while let Some(&(x, y)) = patch.get(next) {
            patch.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(|cell| left.remove(cell)));
            next += 1;
        }
        all.push(patch);
    }
    all.sort_by_key(|patch| std::cmp::Reverse(patch.len()));
    all
}

/// The share of its bounding box that a patch fills.
fn fill(patch: &[(i32, i32)]) -> f64 {
    let columns = BTreeSet::from_iter(patch.iter().map(|cell| cell.0));
    let rows = BTreeSet::from_iter(patch.iter().map(|cell| cell.1));
    patch.len() as f64 / (columns.len() * rows.len()) as f64
}

fn warnings(rules: &Rules) -> String {
    rules.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

fn assert_keeps_its_promises(builder: WorldBuilder) {
    let mut world = builder.build().unwrap();
    let mut validator = Validator::new(world.rules());
    validator.validate(&mut world).unwrap();
    for (promise, tally) in validator.tallies() {
        assert_eq!(tally.first, None, "{promise:?}");
    }
}

#[test]
fn knobs_set_shares_and_sizes_and_the_sea_lies_low() {
    let rules = one_set(&["grass", "water", "sand"], &[pair(1, 2), pair(1, 3)].concat());
    assert!(rules.presets().eq(["regions", "islands", "rooms", "roads", "grass", "water", "sand", "plain"]));
    assert!(rules.warnings().len() == 1 && warnings(&rules).contains("laid out as `regions`"));
    for (terrain, wanted) in [("water", 0.6), ("sand", 0.04), ("grass", 0.85)] {
        let found = share(&generate(world(&rules).knob(terrain, wanted), 384), terrain);
        assert!((found - wanted).abs() < 0.07, "{terrain} has {found}");
    }
    let lakes = |size| patches(cells_of(&generate(world(&rules).knob("size", size), 256), "water")).len();
    assert!(lakes(6.0) > 4 * lakes(40.0));

    let map = generate(world(&rules), 128);
    let heights = |terrain| {
        cells_of(&map, terrain).into_iter().map(|(x, y)| map.tile(Cell::new(x, y)).unwrap().elevation().unwrap())
    };
    assert!(heights("water").fold(-1.0, f64::max) < heights("sand").fold(1.0, f64::min));
    assert!(share(&generate(world(&rules).preset("islands"), 384), "water") > 0.6);
}

#[test]
fn each_colour_prevails_in_its_preset_however_deep_it_lies() {
    let colors = ["grass", "water", "sand", "deep water", "rock", "lava", "ash"];
    let rules = one_set(&colors, &[pair(1, 3), pair(3, 2), pair(2, 4), pair(1, 5), pair(6, 7)].concat());
    for color in colors {
        let found = share(&generate(world(&rules).preset(color), 192), color);
        assert!((0.5..0.995).contains(&found), "{color} has {found}");
    }
}

#[test]
fn a_patch_without_inner_corners_forms_rectangles() {
    let patch = |on| corners(on, 1, OUTER_CORNERS_AND_SIDES.into_iter().chain([0, 15]));
    let rules = one_set(&["grass", "water", "sand"], &[patch(2), patch(3)].concat());
    for (preset, ground) in [("regions", "water"), ("sand", "sand")] {
        let map = generate(world(&rules).preset(preset).knob("grass", 0.45), 128);
        let islands = patches(cells_of(&map, "grass"));
        assert!(
            share(&map, ground) > 0.5
                && islands.len() > 10
                && islands.iter().all(|own| own.len() >= 4 && fill(own) == 1.0)
        );
    }
    let grass = |knob, value| share(&generate(world(&rules).knob(knob, value), 256), "grass");
    assert!((grass("grass", 0.15) - 0.15).abs() < 0.05 && (grass("water", 0.5) - 0.5).abs() < 0.07);
    let islands = |size| patches(cells_of(&generate(world(&rules).knob("size", size), 128), "grass")).len();
    assert!(islands(5.0) > 4 * islands(20.0));
}

#[test]
fn a_patch_that_is_marked_by_its_edges_forms_rectangles_too() {
    let map = generate(world(&one_set(&["stone"], &edges(1, [3, 6, 9, 12, 7, 11, 13, 14, 15]))), 96);
    let slabs = patches(cells_of(&map, "stone"));
    assert!(slabs.len() > 10 && slabs.iter().all(|own| fill(own) == 1.0));
}

#[test]
fn missing_transitions_give_whole_lakes() {
    let rules = one_set(&["grass", "water"], &corners(1, 2, (0..16).filter(|shape| ![6, 9, 13, 14].contains(shape))));
    let lakes = patches(cells_of(&generate(world(&rules), 128), "water"));
    assert!(
        lakes.len() > 10 && lakes.iter().all(|lake| fill(lake) > 0.75) && lakes.iter().any(|lake| fill(lake) < 0.95)
    );
}

#[test]
fn unpainted_midpoints_and_unmarked_plain_tiles_change_nothing() {
    let water = |rules: &Rules| cells_of(&generate(world(rules), 96), "water");
    let whole = water(&one_set(&["grass", "water"], &pair(1, 2)));
    assert!(patches(whole.clone())[0].len() > 200);

    let mut mixed = pair(1, 2);
    for (id, labels) in mixed.iter_mut().enumerate() {
        for edge in [0, 2, 4, 6] {
            let ends = [labels[(edge + 7) % 8], labels[edge + 1]];
            labels[edge] = if ends[0] == ends[1] { ends[0] } else { u8::from(id % 4 == 0) };
        }
    }
    assert!(water(&one_set(&["grass", "water"], &mixed)) == whole);

    let mut unmarked = Tileset::default().set("land", &["grass", "water"], &corners(1, 2, 1..15));
    assert!(warnings(&unmarked.rules()).contains("`land` has no tile that is all one colour for `grass`, `water`"));
    unmarked.pictures.extend([[3; 8], [2; 8], [4; 8], [1; 8]]);
    assert!(water(&unmarked.rules()) == whole);
}

#[test]
fn a_blank_world_is_explained() {
    let sides = one_set(&["grass", "water"], &corners(1, 2, [0, 15, 3, 12]));
    assert!(warnings(&sides).contains("nearly blank, because the terrain set `land` has too few transitions"));
    assert!(warnings(&one_set(&["grass"], &corners(1, 1, [0]))).contains("no tile on which two colours meet"));
}

#[test]
fn names_and_collisions_choose_connected_rooms() {
    let named = Tileset::default().set("land", &["Stone Walls", "floor"], &pair(1, 2));
    let mut solid = Tileset::default().set("land", &["a", "b", "c", "d"], &pair(3, 4));
    solid.content = "<tile id='0'><objectgroup><object id='1' width='8' height='8'/></objectgroup></tile>".to_owned();
    for (rules, floor) in [(named.rules(), "floor"), (solid.rules(), "d")] {
        assert!(rules.presets().next() == Some("rooms") && warnings(&rules).contains("laid out as `rooms`"));
        let map = generate(world(&rules), 128);
        assert!((0.25..0.55).contains(&share(&map, floor)) && cells_of(&map, floor).contains(&(0, 0)));
        assert_keeps_its_promises(world(&rules));
        assert_keeps_its_promises(world(&rules).knob("size", 6.0));
        assert!(cells_of(&generate(world(&rules).knob("size", 26.0), 128), floor) != cells_of(&map, floor));
    }
}

#[test]
fn a_road_of_corners_forms_a_narrow_network() {
    let rules = one_set(&["Road"], &pair(0, 1)[1..]);
    let road = cells_of(&generate(world(&rules), 128), "Road");
    let is_deep = |&&(x, y): &&(i32, i32)| (0..25).all(|at| road.contains(&(x + at % 5, y + at / 5)));
    assert!(rules.presets().next() == Some("roads") && road.iter().find(is_deep).is_none());
    assert!(patches(road.clone())[0].len() > road.len() * 8 / 10 && road.len() > 1500);
}

#[test]
fn an_edge_set_forms_a_network_with_or_without_ends() {
    for shapes in [Vec::from_iter(1..16), Vec::from_iter((1..16).filter(|shape: &u8| shape.count_ones() > 1))] {
        let rules = one_set(&["rail"], &edges(1, shapes.clone()));
        let map = generate(world(&rules), 96);
        let shape = |cell| {
            let id = map.tile(cell)?.names().last()?.rsplit('_').next()?.parse::<usize>().ok()?;
            Some(shapes[id])
        };
        let rails = BTreeSet::from_iter(
            map.region().cells().filter(|&cell| shape(cell).is_some()).map(|cell| (cell.x, cell.y)),
        );
        assert!(patches(rails.clone())[0].len() > rails.len() * 8 / 10 && (600..2500).contains(&rails.len()));
        // Rails that lie side by side are joined.
        assert!(rails.iter().all(|&(x, y)| !rails.contains(&(x + 1, y)) || shape(Cell::new(x, y)).unwrap() & 2 != 0));
    }
}

#[test]
fn overlays_keep_to_dry_land_and_a_saved_pack_gives_the_same_world() {
    let tileset = Tileset::default()
        .set("land", &["grass", "water", "sand", "trees"], &[pair(1, 2), corners(0, 4, 1..16)].concat())
        .set("paths", &["path"], &edges(1, 1..16));
    let rules = tileset.rules();
    assert!(rules.layers().map(|layer| rules.layer_name(layer)).eq(["land", "paths", "land_overlay"]));
    let names = |rules: &Rules| {
        let map = generate(world(rules), 192);
        Vec::from_iter(
            map.region().cells().map(|cell| Vec::from_iter(map.tile(cell).unwrap().names().map(str::to_owned))),
        )
    };
    let cells = names(&rules);
    for (layer, name) in [(1, "path_"), (2, "trees")] {
        let own = Vec::from_iter(cells.iter().filter(|stack| stack[layer].starts_with(name)));
        assert!(own.len() > 200 && own.iter().all(|stack| stack[0] != "water"), "{name}");
    }
    assert!(cells.iter().all(|stack| stack[1] == "empty" || stack[2] != "trees"));

    let folder = tileset.write();
    tileloom::export::write_pack(&Pack::open(folder.path().join("t.tsx")).unwrap(), &folder.path().join("pack"))
        .unwrap();
    assert!(names(&Pack::open(folder.path().join("pack")).unwrap().compile().unwrap()) == cells);
}

#[test]
fn a_border_that_could_never_end_is_left_out() {
    let rules = one_set(&["grass", "water", "sand"], &[pair(1, 2), pair(1, 3), corners(2, 3, [3, 12])].concat());
    let names = Vec::from_iter(rules.tiles(rules.layer("land").unwrap()).map(|tile| rules.tile_name(tile)));
    assert!(
        names.iter().any(|name| name.starts_with("grass+sand")) && !names.iter().any(|name| name.starts_with("water+"))
    );
}

#[test]
fn colours_past_the_limits_of_a_pack_are_named() {
    let colors = Vec::from_iter((1..=24).map(|number| format!("c{number}")));
    let tiles = Vec::from_iter((2..=24).flat_map(|color| pair(1, color)));
    let rules = one_set(&Vec::from_iter(colors.iter().map(String::as_str)), &tiles);
    assert!(warnings(&rules).contains("too many colours") && warnings(&rules).contains("`c24`"));
    assert!(share(&generate(world(&rules), 128), "c1") < 0.9);
}

#[test]
fn terrains_that_are_all_drawn_on_nothing_lie_on_grass() {
    let tiles = [1, 2, 3].map(|color| corners(0, color, 1..16)).concat();
    let three = Tileset::default().set("land", &["grass", "water", "rock"], &tiles);
    assert_shows(&three, &[1, 2, 3]);
    assert!(three.rules().presets().any(|preset| preset == "grass"));
    assert_shows(&Tileset::default().set("land", &["grass", "water"], &tiles[..30]), &[1, 2]);

    // Grass that has a border with rock is no mere base, or the rock could not show.
    let bordered = [&tiles[..30], &corners(1, 3, 1..16)].concat();
    assert!(shown(&Tileset::default().set("land", &["grass", "water", "rock"], &bordered)).contains_key(&pixel(3).0));
}

#[test]
fn land_on_nothing_lies_in_the_tilesets_water_and_the_rest_on_that_land() {
    let tiles = [1, 3].map(|color| corners(0, color, 1..16)).concat();
    let mut tileset = Tileset::default().set("land", &["grass", "sea", "soil"], &tiles);
    tileset.pictures.extend([[4; 8], [2; 8]]);
    assert_shows(&tileset, &[1, 2, 3]);
    let map = generate(world(&tileset.rules()), 128);
    let name = |layer: usize, cell: Cell| crate::support::name(&map, layer, cell).unwrap_or_default();
    let soil = Vec::from_iter(map.region().cells().filter(|&cell| name(2, cell) == "soil"));
    assert!(soil.len() > 200 && soil.iter().all(|&cell| name(1, cell) == "grass"), "{}", soil.len());

    // The other set is no ground for the first, but another season.
    let mut seasons =
        Tileset::default().set("summer", &["grass"], &tiles[..15]).set("dry", &["a", "b", "c"], &tiles[15..]);
    seasons.pictures.push([2; 8]);
    assert_shows(&seasons, &[1, 2]);
}

#[test]
fn the_base_is_the_ground_that_the_tiles_are_drawn_on_with_its_variants() {
    // The lake's outer corners are left unpainted, though they show grass.
    let tiles = [corners(0, 2, 1..16), vec![[0, 1, 0, 1, 0, 1, 0, 1]; 3]].concat();
    let mut tileset = Tileset::default().set("land", &["grass", "water"], &tiles);
    tileset.pictures = [corners(1, 2, 1..16), vec![[1; 8], [3; 8], [4; 8]]].concat();
    tileset.content = "<tile id='16' probability='0.1'/><tile id='17'><objectgroup><object width='8' height='8'/></objectgroup></tile>".to_owned();
    assert_shows(&tileset, &[1, 2, 3]);
    let counts = shown(&tileset);
    assert!((7..14).contains(&(counts[&pixel(1).0] / counts[&pixel(3).0])), "{counts:?}");
}

#[test]
fn a_richer_set_of_walls_gives_way_to_land() {
    let walls = [corners(0, 3, 1..16), corners(0, 4, 1..16)].concat();
    let tileset = Tileset::default().set("Houses", &["a wall", "b wall", "c wall", "d wall"], &walls).set(
        "land",
        &["grass", "water"],
        &corners(0, 1, 1..16),
    );
    assert!(warnings(&tileset.rules()).contains("the world has `land`, and not `Houses`"));
}

#[test]
fn carpets_stay_off_the_meadow() {
    let carpets = [corners(0, 3, 1..16), corners(0, 4, 1..16)].concat();
    let rules = Tileset::default()
        .set("Carpets", &["a", "b", "c", "d"], &carpets)
        .set("land", &["grass", "water"], &pair(1, 2))
        .rules();
    assert!(warnings(&rules).contains("the world has `land`, and not `Carpets`"));
}

#[test]
fn a_tile_with_only_edges_keeps_its_picture_in_a_mixed_set() {
    let rules = one_set(&["hedge"], &[vec![[1; 8]], edges(1, 1..16)].concat());
    let tiles = rules.tiles(rules.layer("land").unwrap());
    assert!(tiles.filter(|&tile| rules.is_empty(tile)).map(|tile| rules.tile_name(tile)).eq(["empty"]));
}

#[test]
fn wrong_rectangles_and_connected_presets_are_refused() {
    let header = "format = 1\nid = 't'\nversion = '1'\nlicense = 'x'\n[[layers]]\nname = 'l'\n\
        terrains = [{ name = 'sea' }, { name = 'land', borders = [{ on = 'sea' }] }]\n[[stamps]]\nname = 's'\n";
    let cases = [
        ("[rectangles]\nsize = [40, 4]\nkinds = []", "from 2 to 30"),
        ("[rectangles]\nsize = [4, 4]\nkinds = [{ stamp = 's', cover = 0.2, rounded = 'up' }]", "no corner `up`"),
        ("[[presets]]\nname = 'p'\nrectangles.s = 0.5", "no kind of rectangle with the stamp `s`"),
        ("[[presets]]\nname = 'p'\nconnect = { layer = 'l', stamps = { way = 's', rest = 's' } }", "which tiles are"),
        ("[knobs.size]\nrange = [0, 9]\ndefault = 1\nscales = true", "cannot reach 0"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (keys, why) in cases {
        std::fs::write(folder.path().join("pack.toml"), format!("{header}{keys}")).unwrap();
        let error = Pack::open(folder.path()).and_then(|pack| pack.compile()).err().unwrap().to_string();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn a_painted_corner_that_shows_nothing_counts_as_unpainted() {
    let inner = [7, 11, 13, 14];
    let patch = corners(0, 1, OUTER_CORNERS_AND_SIDES.into_iter().chain([15]));
    let tiles = |beneath| [corners(beneath, 1, inner), patch.clone(), corners(0, 2, 1..16)].concat();
    let clean = Tileset::default().set("land", &["moss", "water"], &tiles(0));
    let mut slipped = Tileset::default().set("land", &["moss", "water"], &tiles(2));
    slipped.pictures = clean.pictures.clone();
    assert_eq!(shown(&slipped), shown(&clean));
}

#[test]
fn grassland_wins_over_a_set_that_is_hardly_richer() {
    let desert = Tileset::default().set("desert", &["a", "b", "sand", "rock"], &pair(3, 4));
    let tileset =
        desert.set("meadow", &["grass", "water"], &corners(1, 2, (0..16).filter(|shape| ![6, 9].contains(shape))));
    assert_shows(&tileset, &[1, 2]);
}
