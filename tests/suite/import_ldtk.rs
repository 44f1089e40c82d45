//! LDtk's projects.

use std::collections::BTreeSet;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use tileloom::export::{Exporter, PngOptions, write_pack};
use tileloom::{Files, ImportOptions, Pack, PackError, Property, Region, World};

/// Pixels in a tile, and in a level.
const SIDE: u32 = 4;
const LEVEL: u32 = 96;
const COLORS: [[u8; 4]; 4] = [[20, 60, 200, 255], [40, 160, 40, 255], [200, 0, 0, 255], [255; 4]];

/// Three tiles of one colour, and a clear one with a white top left pixel. Its padding is 1, and its spacing 2.
fn sheet() -> Vec<u8> {
    let image = RgbaImage::from_fn(24, 6, |x, y| match (x / 6, x % 6, y) {
        (3, 1, 1) => Rgba(COLORS[3]),
        (tile @ 0..3, 1..5, 1..5) => Rgba(COLORS[tile as usize]),
        _ => Rgba([0; 4]),
    });
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A tile in each cell of a level, by its number.
fn tiles(grid: u32, number: impl Fn(u32, u32) -> u32) -> Vec<Value> {
    let cells = (0..LEVEL / grid).flat_map(|y| (0..LEVEL / grid).map(move |x| (x, y)));
    cells.map(|(x, y)| json!({"px": [x * grid, y * grid], "src": [1 + 6 * number(x, y), 1], "f": 0})).collect()
}

fn stripes() -> Vec<Value> {
    tiles(SIDE, |x, y| (x + y) % 3)
}

/// Definition 1 is the upper layer, and 2 the lower.
fn layer(definition: u32, tiles: Vec<Value>) -> Value {
    json!({
        "layerDefUid": definition, "__cWid": LEVEL / SIDE, "__gridSize": SIDE, "__tilesetDefUid": 7, "visible": true,
        "gridTiles": tiles, "autoLayerTiles": [], "intGridCsv": [],
    })
}

fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

fn level(layers: &[Value]) -> Value {
    json!({"pxWid": LEVEL, "pxHei": LEVEL, "externalRelPath": null, "layerInstances": layers})
}

fn project(levels: &[Value]) -> Value {
    let values = json!([{"value": 2, "identifier": "lava", "color": "#C80000"}, {"value": 1, "color": "#143CC8"}]);
    json!({
        "__header__": {"app": "LDtk"},
        "defs": {
            "layers": [{"uid": 1, "identifier": "Top"}, {"uid": 2, "identifier": "Ground", "intGridValues": values}],
            "tilesets": [
                {"uid": 6, "identifier": "Internal_Icons", "relPath": null, "embedAtlas": "LdtkIcons", "tileGridSize": 16},
                {"uid": 7, "identifier": "Land", "relPath": "art/land.png", "tileGridSize": SIDE, "padding": 1, "spacing": 2},
                {"uid": 8, "identifier": "Unused", "relPath": "gone.png", "tileGridSize": SIDE},
            ],
        },
        "levels": levels,
    })
}

fn import_text(text: &str, level_file: &Value) -> Result<Pack, PackError> {
    let level_file = level_file.to_string().into_bytes();
    let files = Files::in_memory([("w.ldtk", text.into()), ("w/One.ldtkl", level_file), ("art/land.png", sheet())]);
    Pack::import_from(&files, "w.ldtk", &ImportOptions::default())
}

fn import(project: &Value) -> Pack {
    import_text(&project.to_string(), &Value::Null).unwrap_or_else(|error| panic!("{error}"))
}

fn manifest(pack: &Pack) -> String {
    let folder = tempfile::tempdir().unwrap();
    write_pack(pack, &folder.path().join("pack")).unwrap();
    std::fs::read_to_string(folder.path().join("pack/pack.toml")).unwrap()
}

fn picture(project: &Value) -> RgbaImage {
    let mut world = World::builder(import(project).compile().unwrap()).threads(1).build().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.png");
    let region = Region::new(0, 0, 12, 12).unwrap();
    Exporter::default().write_png(&mut world, region, &path, PngOptions::default(), |_| ()).unwrap();
    image::open(path).unwrap().into_rgba8()
}

/// Whether a picture is part of a pattern that repeats within 12 cells, and whose colours are given by pixel.
fn is_part_of(image: &RgbaImage, color: impl Fn(u32, u32) -> u32) -> bool {
    let mut shifts = (0..12).flat_map(|down| (0..12).map(move |across| [across * SIDE, down * SIDE]));
    shifts.any(|[across, down]| {
        image.enumerate_pixels().all(|(x, y, pixel)| pixel.0 == COLORS[color(x + across, y + down) as usize])
    })
}

#[test]
fn a_level_gives_more_of_it() {
    let world = picture(&project(&[level(&[layer(2, stripes())])]));
    assert!(is_part_of(&world, |x, y| (x / SIDE + y / SIDE) % 3));
}

#[test]
fn levels_side_by_side_are_not_neighbours() {
    // The second level does not go on where the first ends.
    let levels = [stripes(), tiles(SIDE, |x, y| (x + y + 1) % 3)].map(|tiles| level(&[layer(2, tiles)]));
    assert!(is_part_of(&picture(&project(&levels)), |x, y| (x / SIDE + y / SIDE) % 3));
}

#[test]
fn levels_with_other_tiles_are_left_out_unless_they_are_chosen() {
    let named = |name: &str, tiles| with(level(&[layer(2, tiles)]), "identifier", name.into());
    let levels = [named("House", tiles(SIDE, |_, _| 2)), named("Field", tiles(SIDE, |x, y| (x + y) % 2))];
    let text = project(&levels).to_string();
    let files = Files::in_memory([("w.ldtk", text.into()), ("art/land.png", sheet())]);
    let open = |subset: Option<&str>| {
        let mut options = ImportOptions::default();
        options.subset = subset.map(str::to_owned);
        Pack::import_from(&files, "w.ldtk", &options)
    };
    let pack = open(None).unwrap();
    assert_eq!(manifest(&pack), manifest(&import(&project(&levels[1..]))));
    let warnings = Vec::from_iter(pack.compile().unwrap().warnings().iter().map(ToString::to_string));
    assert!(warnings.concat().contains("like `Field`, and not like `House`"), "{warnings:?}");
    assert_eq!(manifest(&open(Some("House")).unwrap()), manifest(&import(&project(&levels[..1]))));
    assert!(open(Some("Field, Hose")).unwrap_err().to_string().contains("no level `Hose`"));
}

#[test]
fn levels_that_touch_in_their_world_are_one_example() {
    let shifted = stripes().into_iter().map(|tile| {
        let px = json!([tile["px"][0].as_u64().unwrap() + u64::from(LEVEL), tile["px"][1]]);
        with(tile, "px", px)
    });
    let whole = with(level(&[layer(2, stripes().into_iter().chain(shifted).collect())]), "pxWid", (2 * LEVEL).into());
    let halves = [0, -96].map(|left| with(level(&[layer(2, stripes())]), "worldX", left.into()));
    assert_eq!(manifest(&import(&project(&halves))), manifest(&import(&project(&[whole]))));
}

#[test]
fn a_picture_that_is_stamped_on_a_finer_grid_stays_whole() {
    // The 16 pixels of the red tile are each a tile of their own, in every sixth cell.
    let pieces = (0..16 * 4)
        .map(|at| json!({"px": [at / 16 * 24 + at % 4, at % 16 / 4], "src": [13 + at % 4, 1 + at % 16 / 4]}));
    let top = with(with(layer(1, pieces.collect()), "__gridSize", 1.into()), "__tilesetDefUid", 8.into());
    let mut project = project(&[level(&[top, layer(2, tiles(SIDE, |_, _| 1))])]);
    project["defs"]["tilesets"][2] =
        json!({"uid": 8, "identifier": "Fine", "relPath": "art/land.png", "tileGridSize": 1});
    let text = manifest(&import(&project));
    assert!(text.contains("[13, 1, 4, 4]") && text.matches("[[layers]]").count() == 2, "{text}");
}

#[test]
fn each_way_to_store_a_level_gives_the_same_pack() {
    let one = level(&[layer(2, stripes())]);
    let plain = project(std::slice::from_ref(&one));
    let expected = manifest(&import(&plain));
    let separate = json!({"pxWid": LEVEL, "pxHei": LEVEL, "externalRelPath": "W/one.ldtkl", "layerInstances": null});
    let red = || layer(1, tiles(SIDE, |_, _| 2));
    let beneath = |top| project(&[level(&[top, layer(2, stripes())])]);
    let all = [
        project(&[separate]),
        with(project(&[]), "worlds", json!([{"levels": [level(&[])]}, {"levels": [one]}])),
        project(&[level(&[with(layer(2, vec![]), "autoLayerTiles", stripes().into())])]),
        beneath(with(red(), "visible", false.into())),
        beneath(with(red(), "__opacity", 0.2.into())),
        beneath(with(red(), "__tilesetDefUid", 6.into())),
    ];
    let windows = format!("\u{feff}{plain:#}").replace('\n', "\r\n").replace("art/land", "Art\\\\LAND");
    for text in all.iter().map(Value::to_string).chain([windows]) {
        assert_eq!(manifest(&import_text(&text, &one).unwrap()), expected);
    }
}

#[test]
fn stacked_tiles_keep_their_order_flips_and_offsets() {
    let green = || tiles(SIDE, |_, _| 1);
    let marks = |flips: u8| Vec::from_iter(tiles(SIDE, |_, _| 3).into_iter().map(|tile| with(tile, "f", flips.into())));
    let moved = with(layer(1, marks(0)), "__pxTotalOffsetX", 1.into());
    for (layers, mark) in [
        (vec![layer(2, [green(), marks(1)].concat())], [3, 0]),
        (vec![layer(1, marks(2)), layer(2, green())], [0, 3]),
        (vec![moved, layer(2, green())], [1, 0]),
    ] {
        let world = picture(&project(&[level(&layers)]));
        assert!(is_part_of(&world, |x, y| if [x % SIDE, y % SIDE] == mark { 3 } else { 1 }), "{mark:?}");
    }
}

#[test]
fn a_coarser_layer_is_cut_into_cells() {
    let coarse = Vec::from_iter(tiles(8, |_, _| 0).into_iter().map(|tile| with(tile, "src", json!([0, 0]))));
    let top = with(with(layer(1, coarse), "__gridSize", 8.into()), "__tilesetDefUid", 8.into());
    let mut project = project(&[level(&[top, layer(2, stripes())])]);
    project["defs"]["tilesets"][2] = json!({"uid": 8, "identifier": "Big", "relPath": "big.png", "tileGridSize": 8});
    let image = RgbaImage::from_fn(8, 8, |x, y| Rgba(COLORS[(x / 4 + y / 4 * 2) as usize]));
    let folder = tempfile::tempdir().unwrap();
    image.save(folder.path().join("big.png")).unwrap();
    std::fs::create_dir(folder.path().join("art")).unwrap();
    std::fs::write(folder.path().join("art/land.png"), sheet()).unwrap();
    std::fs::write(folder.path().join("w.ldtk"), project.to_string()).unwrap();
    let text = manifest(&Pack::import(folder.path().join("w.ldtk"), &ImportOptions::default()).unwrap());
    for part in ["cell_pixels = 4", "[0, 0, 4, 4]", "[4, 0, 4, 4]", "[0, 4, 4, 4]", "[4, 4, 4, 4]"] {
        assert!(text.contains(part) && !text.contains("offset"), "{part} in {text}");
    }
}

#[test]
fn tags_and_custom_data_become_gameplay() {
    let mut project = project(&[level(&[layer(2, stripes())])]);
    let tileset = &mut project["defs"]["tilesets"][1];
    tileset["enumTags"] = json!([{"enumValueId": "Solid", "tileIds": [2]}]);
    tileset["customData"] = json!([{"tileId": 0, "data": "{\"cost\": 3}"}, {"tileId": 1, "data": "soft moss"}]);
    let rules = import(&project).compile().unwrap();
    let all = Vec::from_iter(rules.layers().flat_map(|layer| rules.tiles(layer)).map(|tile| rules.gameplay(tile)));
    assert!(all.iter().any(|own| own.solid == Some(true) && own.tags == ["Solid"]));
    assert!(all.iter().any(|own| own.cost == Some(3.0) && own.solid.is_none()));
    assert!(all.iter().any(|own| own.properties == [("data".to_owned(), Property::Text("soft moss".to_owned()))]));
}

#[test]
fn values_without_art_are_painted_in_their_colours() {
    let values = Vec::from_iter((0..24 * 24).map(|index| 1 + index % 2));
    let project = project(&[level(&[with(layer(2, vec![]), "intGridCsv", values.into())])]);
    assert!(is_part_of(&picture(&project), |x, _| x / SIDE % 2 * 2));
    let rules = import(&project).compile().unwrap();
    let tiles = rules.layers().flat_map(|layer| rules.tiles(layer));
    let tags = BTreeSet::from_iter(tiles.flat_map(|tile| rules.gameplay(tile).tags.clone()));
    assert_eq!(tags, BTreeSet::from(["lava".to_owned()]));
}

#[test]
fn what_is_left_out_is_named() {
    let lost = layer(1, vec![json!({"px": [0, 0], "src": [600, 1]})]);
    let huge = with(level(&[layer(2, stripes())]), "pxWid", 100_000.into());
    let rules = import(&project(&[level(&[lost, layer(2, stripes())]), huge])).compile().unwrap();
    for words in ["outside the image of `Land`", "only the first 1 are learnt from"] {
        assert!(rules.warnings().iter().any(|warning| warning.to_string().contains(words)), "{words}");
    }
}

#[test]
fn errors_point_at_their_place() {
    let one = level(&[layer(2, stripes()[..1].to_vec())]);
    let good = format!("{:#}", project(std::slice::from_ref(&one)));
    let line_of = |words| 1 + good.lines().position(|line| line.contains(words)).unwrap();
    for (old, new, expected) in [
        ("\"f\": 0", "\"f\": \"x\"", format!("w.ldtk:{}: invalid type: string", line_of("\"f\""))),
        ("land.png", "lost.png", "cannot read `art/lost.png`".to_owned()),
        ("\"__gridSize\": 4", "\"__gridSize\": 0", "the grid size cannot be 0".to_owned()),
        ("\"layerDefUid\": 2", "\"layerDefUid\": 9", "lacks the definition of this layer".to_owned()),
        ("\"__tilesetDefUid\": 7", "\"__tilesetDefUid\": 9", "lacks the tileset of this layer".to_owned()),
        ("\"visible\": true", "\"visible\": false", "no level of this LDtk project has a visible tile".to_owned()),
        ("\"pxWid\": 96", "\"pxWid\": 4000000000", "past the limit of 4194304 cells".to_owned()),
    ] {
        let text = import_text(&good.replace(old, new), &one).unwrap_err().to_string();
        assert!(text.contains(&expected), "{expected} is not in {text}");
    }
    let error = |project: Value| import_text(&project.to_string(), &json!({})).unwrap_err().to_string();
    let separate = |path| project(&[json!({"pxWid": 8, "pxHei": 8, "externalRelPath": path})]);
    assert!(error(separate("w/Two.ldtkl")).contains("cannot read `w/Two.ldtkl`"));
    assert!(error(separate("w/One.ldtkl")).contains("One.ldtkl:1: missing field `pxWid`"));
    assert!(error(with(one, "__header__", json!({}))).contains("give the `.ldtk` file"));
}
