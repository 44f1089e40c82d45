//! Hex and triangle grids: turning, drawing, picking, and Tiled's hexagonal maps.

use std::collections::BTreeSet;

use image::{Rgba, RgbaImage};
use tileloom::export::{ExportError, PngOptions, write_png, write_tmx};
use tileloom::{Camera, Cell, Half, Offscreen, Pack, Region, Rules, World};

use crate::export::{assert_tiled_agrees, assert_tiled_agrees_by};
use crate::fixtures::{Folder, open};
use crate::random_rules::{SHAPES, Shape};
use crate::support::{HEADER, compile, gpu, obeys_links, small, square};

const SIZE: [u32; 2] = [256, 192];
const PAINTS: [[u8; 3]; 5] = [[200, 40, 40], [40, 200, 40], [40, 40, 200], [220, 220, 40], [240, 240, 240]];

/// Tiles of one colour each, in any order.
fn confetti(keys: &str) -> Rules {
    let tile =
        |(index, [r, g, b]): (usize, &[u8; 3])| format!("{{ name = '{index}', sprite = '#{r:02x}{g:02x}{b:02x}' }},");
    compile(&format!(
        "{keys}layers = [{{ name = 'l', tiles = [{}] }}]",
        String::from_iter(PAINTS.iter().enumerate().map(tile))
    ))
}

fn rendered(world: &mut World, camera: &Camera) -> Option<RgbaImage> {
    let mut offscreen = Offscreen::new(&gpu()?, world, SIZE).unwrap();
    assert_eq!(offscreen.settled_frame(world, camera, 0.0).unwrap().draw_calls, 1);
    RgbaImage::from_raw(SIZE[0], SIZE[1], offscreen.pixels().unwrap())
}

#[test]
fn picking_returns_the_cell_that_was_drawn() {
    let squat = "topology = 'hex'\ncell_pixels = 14\ncell_height = 12\nhex_side = 2\n";
    let odd = "topology = 'hex'\nflat_top = true\ncell_pixels = 17\ncell_height = 14\nhex_side = 9\n";
    for keys in SHAPES.map(Shape::keys).into_iter().chain([squat, odd, "isometric = true\n"]) {
        let rules = confetti(keys);
        let mut world = small(&rules).build().unwrap();
        // Four chunks meet at each of these.
        for (centre, zoom) in [(Cell::new(0, 0), 23.3), (Cell::new(-1_000_000_000, 999_999_968), 9.0)] {
            let camera = Camera::new(centre, zoom).shaped_for(&rules);
            let (Some(picture), map) =
                (rendered(&mut world, &camera), world.generate(Region::around(centre, [60; 2])).unwrap())
            else {
                return;
            };
            let mut checked = 0;
            for (x, y, pixel) in picture.enumerate_pixels() {
                let pixels = |[dx, dy]: [f64; 2]| {
                    [f64::from(x) + 0.5 + dx - f64::from(SIZE[0] / 2), f64::from(y) + 0.5 + dy - f64::from(SIZE[1] / 2)]
                };
                let pick = |shift| rules.grid().locate(camera.point_at(pixels(shift)));
                let (cell, half) = pick([0.0; 2]);
                assert!(
                    PAINTS.contains(&[pixel[0], pixel[1], pixel[2]]) && camera.cell_at(pixels([0.0; 2])) == cell,
                    "a crack at {x},{y} of {keys}: {pixel:?}"
                );
                // The view is snapped to whole pixels.
                if [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]]
                    .into_iter()
                    .all(|shift| pick(shift) == (cell, half))
                {
                    let tile: usize = map.tile(cell).unwrap().half(half).terrain().parse().unwrap();
                    assert_eq!(pixel.0[..3], PAINTS[tile], "at {x},{y} of {keys}");
                    checked += 1;
                }
            }
            assert!(checked > SIZE[0] * SIZE[1] / 2);
        }
    }
}

#[test]
fn a_picture_has_no_cracks_at_any_scale_and_its_parts_join() {
    let folder = Folder::new();
    for shape in SHAPES.into_iter().skip(1) {
        let mut world = small(&confetti(shape.keys())).build().unwrap();
        let mut picture = |region, scale| {
            let mut options = PngOptions::default();
            options.scale = Some(scale);
            write_png(&mut world, region, &folder.path("a.png"), options, |_| ()).unwrap();
            image::open(folder.path("a.png")).unwrap().into_rgba8()
        };
        for scale in [1, 7, 20, 32] {
            // Taller than one strip.
            let whole = picture(Region::new(-5, -3, 9, 300).unwrap(), scale);
            let is_inner = |at: u32, side: u32| (2 * scale + 2..side.saturating_sub(2 * scale + 2)).contains(&at);
            assert!(
                whole.enumerate_pixels().all(|(x, y, pixel)| pixel[3] == 255
                    || !is_inner(x, whole.width())
                    || !is_inner(y, whole.height())),
                "{shape:?} {scale}"
            );
            let part = picture(square(-5, -3, 4), scale);
            let differing = part.enumerate_pixels().find(|&(x, y, pixel)| pixel[3] != 0 && *pixel != whole[(x, y)]);
            assert_eq!(differing, None, "{shape:?} {scale}");
        }
    }
}

/// A tile with a line from its middle to its first side, in every rotation, among blank ones.
#[test]
fn sockets_and_pictures_turn_together() {
    let folder = Folder::new();
    for (shape, size, middle, towards, sides) in [
        (Shape::PointyHex, [64, 74], [32.0, 37.0], [0.5, -0.866], 6),
        (Shape::FlatHex, [64, 56], [32.0, 28.0], [0.0, -1.0], 6),
        (Shape::Triangle, [64, 56], [32.0, 37.3], [0.866, -0.5], 3),
    ] {
        let line = |x: u32, y: u32| {
            let [dx, dy] = [f64::from(x) - middle[0], f64::from(y) - middle[1]];
            let is_line = dx * towards[0] + dy * towards[1] > 0.0 && (dx * towards[1] - dy * towards[0]).abs() < 6.0;
            Rgba([if is_line { 255 } else { 0 }, 0, 0, 255])
        };
        RgbaImage::from_fn(size[0], size[1], line).save(folder.path("end.png")).unwrap();
        let tiles = format!(
            "{{ name = 'blank', sprite = '#000000' }}, {{ name = 'end', sprite = 'end.png', edges = ['line'{}], rotations = [{}] }}",
            ", 'open'".repeat(sides - 1),
            "{}, ".repeat(sides)
        );
        let text = format!("{HEADER}{}cell_pixels = 64\nlayers = [{{ name = 'l', tiles = [{tiles}] }}]", shape.keys());
        let rules = Pack::load(folder.write("pack.toml", text)).unwrap().compile().unwrap();
        let (mut world, grid, camera) =
            (small(&rules).build().unwrap(), rules.grid(), Camera::new(Cell::default(), 30.0).shaped_for(&rules));
        let (map, mut seen) = (world.generate(square(-9, -9, 18)).unwrap(), BTreeSet::new());
        let Some(picture) = rendered(&mut world, &camera) else { return };
        for (cell, &half) in map.region().cells().flat_map(|cell| grid.halves().iter().map(move |half| (cell, half))) {
            let name = map.tile(cell).unwrap().half(half).terrain();
            for (side, (other, other_half)) in grid.neighbours(cell, half).enumerate() {
                let (here, there) = (grid.middle(cell, half), grid.middle(other, other_half));
                let [x, y] = camera.pixels_to([0, 1].map(|axis| here[axis] * 0.62 + there[axis] * 0.38));
                let Some(pixel) =
                    picture.get_pixel_checked((x + 128.0).floor() as i32 as u32, (y + 96.0).floor() as i32 as u32)
                else {
                    continue;
                };
                assert_eq!(
                    pixel[0] > 128,
                    name == format!("end_{side}"),
                    "{shape:?}: {name} at {cell} {half:?}, side {side}"
                );
                seen.insert(name);
            }
        }
        assert!(seen.len() == sides + 1 && obeys_links(&map), "{seen:?}");
    }
}

#[test]
fn terrains_lie_on_the_corners_of_triangles() {
    let rules = compile(
        "topology = 'triangle'
        fields.wet.octaves = { 16 = 0.8 }
        biomes = [{ name = 'sea', when.wet.above = 0, terrains.l = 'water' }, { name = 'land', terrains.l = 'grass' }]
        layers = [{ name = 'l', terrains = [{ name = 'grass' }, { name = 'water', gameplay.solid = true, borders = [{ on = 'grass' }] }] }]",
    );
    let map = small(&rules).build().unwrap().generate(square(-20, -20, 40)).unwrap();
    let mut seen = BTreeSet::new();
    for cell in square(-20, -20, 39).cells() {
        let is_sea =
            |(dx, dy)| usize::from(map.tile(Cell::new(cell.x + dx, cell.y + dy)).unwrap().biome() == Some("sea"));
        for (half, corners) in [(Half::Up, [(1, 0), (1, 1), (0, 1)]), (Half::Down, [(0, 1), (0, 0), (1, 0)])] {
            let (mask, stack) = (
                is_sea(corners[0]) + 2 * is_sea(corners[1]) + 4 * is_sea(corners[2]),
                map.tile(cell).unwrap().half(half),
            );
            let name = match mask {
                0 => "grass".to_owned(),
                7 => "water".to_owned(),
                _ => format!("water_{mask}"),
            };
            assert_eq!((Vec::from_iter(stack.names()), stack.is_solid()), (vec![&*name], mask == 7));
            seen.insert((half, mask));
        }
    }
    assert_eq!(seen.len(), 16);
    let written = write_tmx(&mut small(&rules).build().unwrap(), map.region(), &Folder::new().path("a.tmx"), |_| ());
    assert!(matches!(written, Err(ExportError::NoTriangles)));
}

#[test]
fn tiled_draws_our_hexes_as_we_do() {
    let folder = Folder::new();
    let hexworld = Pack::builtin("hexworld").unwrap().compile().unwrap();
    // Its soft edges lie over one another. Tiled keeps such pixels with straight alpha, and so rounds them otherwise.
    assert_tiled_agrees_by(
        &folder,
        &mut small(&hexworld).build().unwrap(),
        Region::new(-4, -5, 14, 12).unwrap(),
        |a, b| {
            let shown =
                |pixel: image::Rgba<u8>, channel: usize| f64::from(pixel[channel]) * f64::from(pixel[3]) / 255.0;
            a[3] == b[3] && (0..3).all(|channel| (shown(a, channel) - shown(b, channel)).abs() < 2.0)
        },
    );
    for (shape, x, y) in [(Shape::PointyHex, 3, -8), (Shape::FlatHex, -7, 2), (Shape::FlatHex, 1000, -3)] {
        assert_tiled_agrees(
            &folder,
            &mut small(&confetti(shape.keys())).build().unwrap(),
            Region::new(x, y, 7, 6).unwrap(),
        );
    }
}

#[test]
fn a_hexagonal_map_teaches_the_neighbours_that_it_has() {
    let tiles = "{ name = 'a', sprite = '#c03030', weight = 4 }, \
        { name = 'b', sprite = '#3030c0', edges = ['x', 'open', 'open', 'open', 'open', 'open'] }, \
        { name = 'c', sprite = '#30c030', edges = ['open', 'open', 'open', 'x', 'open', 'open'] }";
    for (shape, first) in [(Shape::PointyHex, 0), (Shape::PointyHex, 1), (Shape::FlatHex, 0), (Shape::FlatHex, 1)] {
        let (folder, rules) =
            (Folder::new(), compile(&format!("{}layers = [{{ name = 'l', tiles = [{tiles}] }}]", shape.keys())));
        write_tmx(&mut small(&rules).build().unwrap(), square(first, first, 40), &folder.path("map.tmx"), |_| ())
            .unwrap();
        let learnt = open(&folder.path("map.tmx"));
        let pairs = |rules: &Rules, letter: &dyn Fn(&str) -> u8| {
            let own =
                rules.links().into_iter().flat_map(|link| link.pairs.into_iter().map(move |pair| (link.offset, pair)));
            BTreeSet::from_iter(own.map(|(offset, pair)| (offset, pair.map(|tile| letter(rules.tile_name(tile))))))
        };
        assert_eq!(learnt.grid(), rules.grid());
        assert_eq!(
            pairs(&learnt, &|name| name.bytes().last().unwrap() - b'0'),
            pairs(&rules, &|name| name.as_bytes()[0] - b'a')
        );
        assert_tiled_agrees(&folder, &mut small(&learnt).build().unwrap(), square(-3, -3, 9));
    }
}

#[test]
fn keys_of_another_grid_are_refused() {
    for (keys, tile, message) in [
        ("topology = 'hex'", "north = 'a'", "a hex pack cannot have `north` like this"),
        ("topology = 'hex'", "edges = ['a', 'a']", "list 6, clockwise"),
        ("topology = 'hex'", "size = [2, 2]", "cannot have `size`"),
        ("topology = 'hex'\ncell_pixels = 33", "", "cell_pixels cannot be 33"),
        ("topology = 'hex'\nhex_side = 7", "", "hex_side cannot be 7"),
        ("topology = 'hex'\nhex_side = 400", "", "hex_side cannot be 400"),
        ("topology = 'triangle'\nisometric = true", "", "`isometric` does not go with"),
        ("topology = 'triangle'", "rotations = [{}, {}, {}, {}]", "list up to 3"),
        ("topology = 'triangle'", "points = 'up'", "the layer `l` has no tiles"),
        ("topology = 'triangle'", "edges = [[], 'a', 'a']", "no tile fits its right side"),
        ("", "points = 'up'", "only triangles point up or down"),
        ("topology = 'cube'", "", "unknown variant `cube`"),
    ] {
        let text = format!("{HEADER}{keys}\n[[layers]]\nname = 'l'\n[[layers.tiles]]\nname = 't'\n{tile}");
        let error = Pack::from_toml(&text).and_then(|pack| pack.compile()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// The Tiled that draws the other tests' maps is older, and rounds all three lengths down.
#[test]
fn odd_hexes_keep_their_sizes_and_lie_where_current_tiled_has_them() {
    let folder = Folder::new();
    // A dot in the bottom left corner, on which Tiled stands a tile.
    image::RgbaImage::from_fn(15, 15, |x, y| image::Rgba([255 * u8::from((x, y) == (0, 14)); 4]))
        .save(folder.path("dot.png"))
        .unwrap();
    // The stagger axis, the stated sizes, then the pixels from hex to hex in a row, from row to row, and from tip to tip.
    for (axis, [width, height, side], [along, between, tall]) in [
        ("y", [15, 15, 7], [14, 11, 15]),
        ("y", [14, 16, 7], [14, 11, 15]),
        ("y", [14, 15, 8], [14, 11, 14]),
        ("x", [17, 15, 9], [14, 13, 17]),
    ] {
        let sizes = format!("tilewidth=\"{width}\" tileheight=\"{height}\" hexsidelength=\"{side}\"");
        let content = "<tileset firstgid='1' tilewidth='15' tileheight='15'><image source='dot.png'/></tileset>\
            <layer name='l'><data encoding='csv'>1,1,1,1,1,1,1,1,1</data></layer>";
        folder.write(
            "odd.tmx",
            format!("<map orientation='hexagonal' staggeraxis='{axis}' {sizes} width='3' height='3'>{content}</map>"),
        );
        folder.succeeds("generate odd.tmx --solver cpu --region 0,0,3,4 -o out.tmx");
        assert!(folder.read("out.tmx").contains(&sizes), "{}", folder.read("out.tmx"));

        folder.succeeds("generate odd.tmx --solver cpu --region 0,0,3,3 --flat -o out.png");
        let picture = image::open(folder.path("out.png")).unwrap().into_rgba8();
        let dots = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(x, y, _)| (x, y));
        let expected = (0..9).map(|index| {
            let (row, start) = (index / 3, index % 3 * along + index / 3 % 2 * along / 2);
            if axis == "y" { (start, row * between + tall - 1) } else { (row * between, start + along - 1) }
        });
        assert_eq!(BTreeSet::from_iter(dots), BTreeSet::from_iter(expected), "{sizes}");
    }
}
