//! Godot's TileSets and scenes.

use std::collections::BTreeSet;

use image::{Rgba, RgbaImage};
use tileloom::export::{Exporter, PngOptions, write_pack};
use tileloom::{Files, ImportOptions, Pack, PackError, Property, Region, Rules, World};

/// Pixels in a cell.
const SIDE: u32 = 6;
const WATER: [u8; 4] = [20, 60, 200, 255];
const GRASS: [u8; 4] = [40, 160, 40, 255];
const RED: [u8; 4] = [200, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const COLORS: [[u8; 4]; 4] = [WATER, GRASS, RED, WHITE];
/// Each peering bit, with its ninth of a tile.
const BITS: [(&str, [u32; 2]); 8] = [
    ("top_side", [1, 0]),
    ("top_right_corner", [2, 0]),
    ("right_side", [2, 1]),
    ("bottom_right_corner", [2, 2]),
    ("bottom_side", [1, 2]),
    ("bottom_left_corner", [0, 2]),
    ("left_side", [0, 1]),
    ("top_left_corner", [0, 0]),
];

type Project = Vec<(String, Vec<u8>)>;

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The last text is the file to import.
fn project(image: &RgbaImage, texts: &[(&str, &str)]) -> Project {
    let mut files = vec![("game/project.godot".to_owned(), vec![]), ("game/art/tiles.png".to_owned(), png(image))];
    files.extend(texts.iter().map(|(name, text)| (format!("game/maps/{name}"), text.as_bytes().to_vec())));
    files
}

fn import_with(files: &Project, options: &ImportOptions) -> Result<Pack, PackError> {
    Pack::import_from(&Files::in_memory(files.clone()), &files.last().unwrap().0, options)
}

fn import(files: &Project) -> Pack {
    import_with(files, &ImportOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn error(files: &Project) -> String {
    import_with(files, &ImportOptions::default()).unwrap_err().to_string()
}

fn manifest(files: &Project) -> String {
    let folder = tempfile::tempdir().unwrap();
    write_pack(&import(files), &folder.path().join("pack")).unwrap();
    std::fs::read_to_string(folder.path().join("pack/pack.toml")).unwrap()
}

fn picture(files: &Project, cells: i64) -> RgbaImage {
    let mut world = World::builder(import(files).compile().unwrap()).threads(1).build().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.png");
    let region = Region::new(0, 0, cells, cells).unwrap();
    Exporter::default().write_png(&mut world, region, &path, PngOptions::default(), |_| ()).unwrap();
    image::open(path).unwrap().into_rgba8()
}

fn colors(image: &RgbaImage) -> BTreeSet<[u8; 4]> {
    image.pixels().map(|pixel| pixel.0).collect()
}

fn has_warning(rules: &Rules, words: &str) -> bool {
    rules.warnings().iter().any(|warning| warning.to_string().contains(words))
}

/// A `.tres` with these atlases, all on one image.
fn tile_set(atlases: &[&str], keys: &str) -> String {
    let mut text = "[gd_resource type=\"TileSet\" format=3]\n\n".to_owned();
    text += "[ext_resource type=\"Texture2D\" path=\"res://art/tiles.png\" id=\"1_a\"]\n\n";
    let mut sources = String::new();
    for (id, atlas) in atlases.iter().enumerate() {
        text += &format!("[sub_resource type=\"TileSetAtlasSource\" id=\"a{id}\"]\ntexture = ExtResource(\"1_a\")\n");
        text += &format!("texture_region_size = Vector2i({SIDE}, {SIDE})\n{atlas}\n");
        sources += &format!("sources/{id} = SubResource(\"a{id}\")\n");
    }
    format!("{text}[resource]\ntile_size = Vector2i({SIDE}, {SIDE})\n{keys}\n{sources}")
}

fn terrains(mode: u8) -> String {
    format!(
        "terrain_set_0/mode = {mode}\nterrain_set_0/terrain_0/name = \"Water\"\nterrain_set_0/terrain_1/name = \"Grass\"\n"
    )
}

/// The keys of a tile that has grass at the set bits of `mask`, and water at the others.
fn marks(tile: &str, centre: u8, mask: u8) -> String {
    let bits = (0..8).map(|at| format!("{tile}/terrains_peering_bit/{} = {}\n", BITS[at].0, mask >> at & 1));
    format!("{tile} = 0\n{tile}/terrain_set = 0\n{tile}/terrain = {centre}\n{}", String::from_iter(bits))
}

/// `mask` with each corner set whose two sides are.
fn filled(mask: u8) -> u8 {
    mask | mask.rotate_left(1) & mask.rotate_right(1) & 0xaa
}

/// The ninths of a tile. Its middle is red if it is an islet.
fn ninth(centre: u8, mask: u8, at: [u32; 2]) -> Rgba<u8> {
    let bit = BITS.iter().position(|&(_, own)| own == at).map(|bit| mask >> bit & 1);
    Rgba(if bit.is_none() && (centre, mask) == (1, 0) { RED } else { COLORS[usize::from(bit.unwrap_or(centre))] })
}

/// Plain water, and a tile of grass for each mask. Bits that the mode does not match are in the file too.
fn coast(mode: u8, masks: impl Iterator<Item = u8>) -> Project {
    let tiles = Vec::from_iter([(0, 0)].into_iter().chain(masks.map(|mask| (1, mask))));
    let image = RgbaImage::from_fn(SIDE * tiles.len() as u32, SIDE, |x, y| {
        let (centre, mask) = tiles[(x / SIDE) as usize];
        ninth(centre, mask, [x % SIDE / 2, y / 2])
    });
    let atlas = tiles.iter().enumerate().map(|(x, &(centre, mask))| marks(&format!("{x}:0/0"), centre, mask));
    project(&image, &[("coast.tres", &tile_set(&[&String::from_iter(atlas)], &terrains(mode)))])
}

fn corner_masks() -> impl Iterator<Item = u8> {
    (0..=255).filter(|mask| mask & 0x55 == 0).map(|mask: u8| mask | mask.rotate_left(1) & mask.rotate_right(1))
}

fn side_masks() -> impl Iterator<Item = u8> {
    (0..=255).filter(|mask| mask & 0xaa == 0)
}

/// The share of pixels that differ from the one to their right, among those whose column `is_counted`.
fn roughness(image: &RgbaImage, is_counted: impl Fn(u32) -> bool) -> f64 {
    let pixels = image.enumerate_pixels().filter(|&(x, ..)| x + 1 < image.width() && is_counted(x));
    let changes = Vec::from_iter(pixels.map(|(x, y, pixel)| *pixel != image[(x + 1, y)]));
    changes.iter().filter(|&&differs| differs).count() as f64 / changes.len() as f64
}

#[test]
fn each_mode_gives_whole_shapes_without_islets() {
    let blob = (0..=255).filter(|&mask| filled(mask & 0x55) & mask == mask);
    for (mode, files) in
        [coast(0, blob), coast(1, corner_masks()), coast(2, side_masks().map(filled))].iter().enumerate()
    {
        let world = picture(files, 128);
        assert_eq!(colors(&world), BTreeSet::from([WATER, GRASS]), "mode {mode}");
        assert!(roughness(&world, |_| true) < 0.04, "mode {mode}");
        assert!(mode == 2 || roughness(&world, |x| x % SIDE == SIDE - 1) == 0.0, "mode {mode}");
    }
}

#[test]
fn sides_get_corners_only_if_they_are_ground() {
    assert!(manifest(&coast(2, side_masks().map(filled))).contains("corners = "));
    assert!(!manifest(&coast(2, side_masks())).contains("corners = "));
}

#[test]
fn a_terrain_set_spans_atlases_and_flipped_alternatives() {
    // Each atlas has one tile, with margins. Its alternatives are all its turns and mirrors.
    let masks = [0x00, 0x80, 0x83, 0x88, 0x8f, 0xff];
    let image = RgbaImage::from_fn(8 * masks.len() as u32, 8, |x, y| match (x % 8, y) {
        (1..7, 1..7) => ninth(0, masks[x as usize / 8], [(x % 8 - 1) / 2, (y - 1) / 2]),
        _ => Rgba(RED),
    });
    let atlas = |(column, &mask): (usize, &u8)| {
        let mut text = "margins = Vector2i(1, 1)\nseparation = Vector2i(2, 2)\n".to_owned();
        for number in 0..8 {
            let flips = [1, 2, 4].map(|bit| number & bit != 0);
            let shown = (0..8).filter(|bit| mask >> bit & 1 == 1).map(|bit| {
                let [x, y] = BITS[bit].1;
                let [x, y] = if flips[0] { [y, x] } else { [x, y] };
                let at = [if flips[1] { 2 - x } else { x }, if flips[2] { 2 - y } else { y }];
                1 << BITS.iter().position(|&(_, own)| own == at).unwrap()
            });
            let tile = format!("{column}:0/{number}");
            text += &marks(&tile, u8::from(mask != 0), shown.sum());
            for (key, is_set) in ["transpose", "flip_h", "flip_v"].into_iter().zip(flips) {
                text += &format!("{tile}/{key} = {is_set}\n");
            }
        }
        text
    };
    let atlases = Vec::from_iter(masks.iter().enumerate().map(atlas));
    let text = tile_set(&Vec::from_iter(atlases.iter().map(String::as_str)), &terrains(1));
    let world = picture(&project(&image, &[("coast.tres", &text)]), 128);
    assert_eq!(colors(&world), BTreeSet::from([WATER, GRASS]));
    assert_eq!(roughness(&world, |x| x % SIDE == SIDE - 1), 0.0);
}

/// A row of tiles in the four colours, above a row in which each has a white top left corner.
fn swatches() -> RgbaImage {
    RgbaImage::from_fn(4 * SIDE, 2 * SIDE, |x, y| {
        Rgba(if x % SIDE < 3 && (SIDE..SIDE + 1).contains(&y) { WHITE } else { COLORS[(x / SIDE) as usize] })
    })
}

#[test]
fn tiles_keep_their_data_and_animations() {
    let atlas = "0:0/0 = 0\n0:0/0/terrain_set = 0\n0:0/0/terrain = 1\n\
        1:0/animation_columns = 1\n1:0/animation_speed = 4.0\n\
        1:0/animation_frame_0/duration = 1.0\n1:0/animation_frame_1/duration = 2.0\n\
        1:0/0 = 0\n1:0/0/terrain_set = 0\n1:0/0/terrain = 1\n1:0/0/probability = 0.25\n1:0/0/custom_data_0 = 3\n\
        1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-3, -3, 3, -3, 3, 3)\n\
        2:0/size_in_atlas = Vector2i(1, 2)\n2:0/0 = 0\n2:0/0/terrain_set = 0\n2:0/0/terrain = 1\n\
        2:0/0/texture_origin = Vector2i(1, 3)\n";
    let keys = terrains(1) + "custom_data_layer_0/name = \"cost\"\ncustom_data_layer_0/type = 2";
    let files = project(&swatches(), &[("meadow.tres", &tile_set(&[atlas], &keys))]);
    let rules = import(&files).compile().unwrap();
    let tiles = rules.layers().flat_map(|layer| rules.tiles(layer));
    let [rock] = Vec::from_iter(tiles.filter(|&tile| rules.gameplay(tile).solid == Some(true)))[..] else { panic!() };
    assert_eq!(rules.tile_weight(rock), 0.25);
    assert_eq!(rules.gameplay(rock).cost, Some(3.0));
    assert_eq!(rules.gameplay(rock).properties, [("cost".to_owned(), Property::Integer(3))]);
    let text = manifest(&files);
    for part in
        ["rect = [6, 0, 6, 6], ms = 250", "rect = [6, 6, 6, 6], ms = 500", "rect = [12, 0, 6, 12], offset = [-1, 0]"]
    {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn files_as_people_keep_them_give_the_same_pack() {
    let clean = coast(1, corner_masks());
    let expected = manifest(&clean);
    let text = String::from_utf8(clean[2].1.clone()).unwrap();
    let mut windows = clean.clone();
    windows[2].1 = format!("\u{feff}; a note\n{text}").replace('\n', "\r\n").replace("art/tiles", "Art/TILES").into();
    let mut beside = clean[1..].to_vec();
    beside[0].0 = "game/maps/tiles.png".to_owned();
    let mut wrapped = clean.clone();
    let wrapper =
        "[sub_resource type=\"CanvasTexture\" id=\"lit\"]\ndiffuse_texture = ExtResource(\"1_a\")\n[resource]";
    wrapped[2].1 = text.replace("ExtResource(\"1_a\")", "SubResource(\"lit\")").replace("[resource]", wrapper).into();
    for files in [windows, clean[1..].to_vec(), beside, wrapped] {
        assert_eq!(manifest(&files), expected);
    }
}

/// A cell's x, y, source, column, row and alternative.
type PaintedCell = [i16; 6];

/// On 24×24 cells, of which some are negative.
fn painted(tile: impl Fn(i16, i16) -> [i16; 3]) -> Vec<PaintedCell> {
    let cell = |index: i16| {
        let [x, y] = [index % 24 - 6, index / 24 - 6];
        let [column, row, alternative] = tile(x, y);
        [x, y, 0, column, row, alternative]
    };
    (0..24 * 24).map(cell).collect()
}

fn stripes() -> Vec<PaintedCell> {
    painted(|x, y| [(x + y).rem_euclid(3), 0, 0])
}

fn bytes(cells: &[PaintedCell]) -> Vec<u8> {
    cells.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn listed(numbers: impl Iterator<Item = impl ToString>) -> String {
    Vec::from_iter(numbers.map(|number| number.to_string())).join(", ")
}

fn layer_data(cells: &[PaintedCell]) -> String {
    format!("tile_map_data = PackedByteArray(0, 0, {})\n", listed(bytes(cells).iter()))
}

fn layer(name: &str, cells: &[PaintedCell], keys: &str) -> String {
    format!(
        "[node name=\"{name}\" type=\"TileMapLayer\" parent=\".\"]\ntile_set = ExtResource(\"1\")\n{}{keys}\n",
        layer_data(cells)
    )
}

fn scene(nodes: &str) -> String {
    "[gd_scene format=4]\n[ext_resource type=\"TileSet\" path=\"res://maps/set.tres\" id=\"1\"]\n\
    [ext_resource type=\"PackedScene\" path=\"res://maps/inner.tscn\" id=\"2\"]\n[node name=\"Level\" type=\"Node2D\"]\n"
        .to_owned()
        + nodes
}

/// `keys` are those of its TileSet.
fn level(nodes: &str, keys: &str) -> Project {
    let atlas = String::from_iter((0..8).map(|index| format!("{}:{}/0 = 0\n", index % 4, index / 4)));
    let set = tile_set(&[&(atlas + "0:1/1 = 1\n0:1/1/flip_h = true")], keys);
    let inner = scene("").replace("type=\"Node2D\"]", "type=\"TileMapLayer\"]\ntile_set = ExtResource(\"1\")");
    project(&swatches(), &[("set.tres", &set), ("inner.tscn", &inner), ("level.tscn", &scene(nodes))])
}

#[test]
fn a_painted_layer_gives_more_of_it() {
    let world = picture(&level(&layer("Ground", &stripes(), ""), ""), 16);
    let first = COLORS.iter().position(|&color| color == world[(0, 0)].0).unwrap();
    let color = |x, y| Rgba(COLORS[(first + (x / SIDE + y / SIDE) as usize) % 3]);
    assert!(world == RgbaImage::from_fn(16 * SIDE, 16 * SIDE, color));
}

#[test]
fn each_way_to_store_a_layer_gives_the_same_pack() {
    let expected = manifest(&level(&layer("Ground", &stripes(), ""), ""));
    let data = bytes(&stripes());
    let integers = listed(data.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)));
    let tile_map = format!(
        "[node name=\"Map\" type=\"TileMap\" parent=\".\"]\ntile_set = ExtResource(\"1\")\nformat = 2\n\
        layer_0/name = \"Ground\"\nlayer_0/tile_data = PackedInt32Array({integers})\n\
        layer_1/enabled = false\nlayer_1/tile_data = PackedInt32Array(0, 196608, 0)\n"
    );
    let digits = Vec::from_iter(('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']));
    let sextets = |&[a, b, c]: &[u8; 3]| {
        [18, 12, 6, 0].map(|shift| digits[u32::from_be_bytes([0, a, b, c]) as usize >> shift & 63])
    };
    let mut base64 = String::from_iter([&[0, 0], &data[..], &[0]].concat().as_chunks().0.iter().flat_map(sextets));
    base64.replace_range(base64.len() - 1.., "=");
    let packed = layer("Ground", &stripes(), "")
        .replace(&layer_data(&stripes()), &format!("tile_map_data = PackedByteArray(\"{base64}\")"));
    let instanced =
        format!("[node name=\"Ground\" parent=\".\" instance=ExtResource(\"2\")]\n{}", layer_data(&stripes()));
    let white = painted(|_, _| [3, 0, 0]);
    let unseen = layer("Ground", &stripes(), "")
        + &layer("Shade", &white, "modulate = Color(1, 1, 1, 0.2)")
        + "[node name=\"Old\" type=\"Node2D\" parent=\".\"]\nvisible = false\n"
        + &layer("Snow", &white, "").replace("parent=\".\"", "parent=\"Old\"");
    for nodes in [tile_map, packed, instanced, unseen] {
        assert_eq!(manifest(&level(&nodes, "")), expected);
    }
}

#[test]
fn layers_are_stacked_by_their_z_index() {
    let nodes = layer("Top", &painted(|_, _| [2, 0, 0]), "z_index = 1") + &layer("Ground", &stripes(), "");
    assert_eq!(colors(&picture(&level(&nodes, ""), 8)), BTreeSet::from([RED]));
}

#[test]
fn a_layer_keeps_its_place_above_others_although_a_lower_one_has_its_name() {
    let [blue, green, red] = [0, 1, 2].map(|column| painted(|_, _| [column, 0, 0]));
    let nodes =
        layer("Tiles", &blue, "") + &layer("Moss", &green, "") + &layer("Tiles", &red, "").replace("\".\"", "\"Moss\"");
    assert_eq!(colors(&picture(&level(&nodes, ""), 8)), BTreeSet::from([RED]));
}

#[test]
fn a_cell_is_flipped_after_its_alternative() {
    // The alternative moves the white mark to the right, and transposing the cell then takes it to the bottom left.
    let world = picture(&level(&layer("Ground", &painted(|_, _| [0, 1, 1 | 1 << 14]), ""), ""), 1);
    assert!(world == RgbaImage::from_fn(SIDE, SIDE, |x, y| Rgba(if x == 0 && y >= 3 { WHITE } else { WATER })));
}

#[test]
fn every_layout_of_diamonds_and_hexes_has_the_same_neighbours() {
    // A cell's half steps across and down, for each layout. Three colours never touch their own there.
    let layouts: [fn(i16, i16) -> [i16; 2]; 5] = [
        |x, y| [2 * x + (y & 1), y],
        |x, y| [2 * x - (y & 1), y],
        |x, y| [2 * x + y, y],
        |x, y| [x, 2 * y + x],
        |x, y| [x + y, y - x],
    ];
    for shape in [1, 3] {
        for (number, steps) in layouts.iter().enumerate() {
            let cells = painted(|x, y| [steps(x, y)[0].rem_euclid(3), 0, 0]);
            let keys = format!("tile_shape = {shape}\ntile_layout = {number}");
            let rules = import(&level(&layer("Ground", &cells, ""), &keys)).compile().unwrap();
            assert_eq!(rules.grid().topology(), if shape == 1 { "square" } else { "hex" });
            let ground = rules.layer("Ground").unwrap();
            let mut world = World::builder(rules).threads(1).build().unwrap();
            let map = world.generate(Region::new(0, 0, 8, 8).unwrap()).unwrap();
            let tiles = map.layer(ground);
            // To the right on the screen is x + 1 on hexes, and x + 1, y - 1 on diamonds.
            let [across, down] = if shape == 1 { [1, 2] } else { [2, 1] };
            for (index, tile) in tiles.iter().enumerate() {
                let is_as_first = (across * (index % 8) + down * (index / 8)).is_multiple_of(3);
                assert_eq!(*tile == tiles[0], is_as_first, "shape {shape}, layout {number}");
            }
        }
    }
}

#[test]
fn a_scene_with_little_painted_gives_its_terrain_set() {
    let mut files = coast(1, corner_masks());
    let expected = picture(&files, 32);
    let few = scene(&layer("Ground", &stripes()[..30], "")).replace("set.tres", "coast.tres");
    files.push(("game/maps/level.tscn".to_owned(), few.into()));
    assert!(picture(&files, 32) == expected);
    let rules = import(&files).compile().unwrap();
    assert!(has_warning(&rules, "only 30 cells are painted"));
}

#[test]
fn what_is_left_out_is_named() {
    let nodes = layer("Ground", &stripes(), "")
        + &layer("Sky", &stripes()[..9], "scale = Vector2(2, 2)")
        + &layer("Chests", &[[0, 0, 7, 0, 0, 1]], "");
    let rules = import(&level(&nodes, "")).compile().unwrap();
    assert!(has_warning(&rules, "unlike `Ground` are left out: `Sky`"));
    assert!(has_warning(&rules, "as in `Chests`, because they hold scenes"));
}

#[test]
fn errors_point_at_their_line() {
    let good = tile_set(&["0:0/0 = 0\n0:0/0/probability = 1.0"], "");
    for (old, new, expected) in [
        ("1.0", "-1.0", "set.tres:9: `0:0/0/probability` must be a number from 0"),
        ("1.0", "}", "set.tres:9: Godot could not read this"),
        ("size = Vector2i(6, 6)\n0", "size = Vector2i(0, 6)\n0", "set.tres:7: `texture_region_size` must be 2 numbers"),
        ("(\"a0\")", "(\"b\")", "set.tres:13: `sources/0` names no resource"),
        ("tiles.png", "gone.png", "set.tres:3: cannot read `game/art/gone.png`"),
        ("format=3", "format=2", "from Godot 3"),
        ("type=\"TileSet\" ", "type=\"Theme\" ", "this is a Godot `Theme`, and no TileSet"),
        ("[resource]", "[resource]\ntile_shape = 3", "are learnt from painted layers"),
        ("[gd_resource", "RSRC\0", "binary Godot resource"),
        ("[gd_resource", "; A project\nconfig_version=5\n[", "no Godot resource or scene"),
        ("1.0", &"[".repeat(10_000), "nested more than 128"),
        ("1.0", &",".repeat(1 << 22), "past the limit of 4194304 values"),
    ] {
        let text = error(&project(&swatches(), &[("set.tres", &good.replace(old, new))]));
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
    assert!(error(&project(&swatches(), &[("set.tres", &good)])[2..].to_vec()).contains("has a `project.godot`"));

    let cut_short = layer("Ground", &stripes(), "").replace("(0, 0, ", "(0, 0, 0, ");
    assert!(error(&level(&cut_short, "")).contains("level.tscn:7: `tile_map_data` is damaged"));
    assert!(error(&level("", "")).contains("this Godot scene has no TileSet"));
    let mut circle = level("[node name=\"Again\" parent=\".\" instance=ExtResource(\"2\")]", "");
    circle[3].1 = circle[4].1.clone();
    assert!(error(&circle).contains("no scene instances itself"));
    let mut options = ImportOptions::default();
    options.learn = true;
    assert!(import_with(&coast(1, corner_masks()), &options).unwrap_err().to_string().contains("no painted layers"));
}
