//! Maps for Tiled, judged by Tiled's own rasteriser, and the other formats.

use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};
use serde_json::Value;
use tileloom::export::{ExportError, write_csv, write_json, write_tmj, write_tmx};
use tileloom::{Camera, Cell, Offscreen, Region, World};

use crate::fixtures::*;
use crate::support::{compile, difference, gpu, meadow, or_skip, overworld, small, square};

/// It ends well even when it finds no tileset, so only the pixels count.
fn rasterised(map: &Path) -> Option<RgbaImage> {
    let (mut command, picture) = (Command::new("tmxrasterizer"), map.with_extension("tiled.png"));
    let ran = command.env("QT_QPA_PLATFORM", "offscreen").arg("--no-smoothing").args([map, &picture]).output();
    let output = or_skip(ran.map_err(|error| format!("no tmxrasterizer: {error}")))?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(image::open(picture).unwrap().into_rgba8())
}

pub fn assert_tiled_agrees(folder: &Folder, world: &mut World, region: Region) {
    assert_tiled_agrees_by(folder, world, region, |ours, theirs| ours == theirs);
}

pub fn assert_tiled_agrees_by(
    folder: &Folder,
    world: &mut World,
    region: Region,
    same: fn(Rgba<u8>, Rgba<u8>) -> bool,
) {
    let ours = folder.picture(world, region, true);
    write_tmx(world, region, &folder.path("out & about/map.tmx"), |_| ()).unwrap();
    write_tmj(world, region, &folder.path("out & about/map.tmj"), |_| ()).unwrap();
    assert!(ours.pixels().any(|pixel| pixel != &ours[(0, 0)]));
    for name in ["out & about/map.tmx", "out & about/map.tmj"] {
        let Some(theirs) = rasterised(&folder.path(name)) else { return };
        assert_eq!(theirs.dimensions(), ours.dimensions());
        let wrong = Vec::from_iter(ours.pixels().zip(theirs.pixels()).filter(|(a, b)| !same(**a, **b)).take(12));
        assert!(wrong.is_empty(), "{name} of {} differs: {wrong:?}", world.rules().id());
    }
}

/// Diamonds of 16×8 with a bump on top, in pictures of 16×12.
fn isometric(folder: &Folder) -> World {
    let tiles = pair(1, 2);
    let pixel = |x: u32, y: u32| {
        let (across, down) = ((f64::from(x % 16) - 7.5) / 16.0, (f64::from(y) - 3.5) / 8.0);
        let [u, v] = [down + across, down - across].map(|share| (share * 2.0).floor());
        let is_inside = (0.0..2.0).contains(&u) && (0.0..2.0).contains(&v);
        Rgba(
            COLORS[if is_inside {
                tiles[x as usize / 16][(u + 2.0 * v) as usize]
            } else {
                3 * usize::from(x % 16 == 8 && y < 4 && x < 16)
            }],
        )
    };
    RgbaImage::from_fn(256, 12, pixel).save(folder.path("diamonds.png")).unwrap();
    let text = format!(
        "<tileset name='diamonds' tilewidth='16' tileheight='12'><grid orientation='isometric' width='16' height='8'/>\
        <image source='diamonds.png'/><wangsets>{}</wangsets></tileset>",
        wangset("land", 0, &tiles)
    );
    plain(&open(&folder.write("diamonds.tsx", text)))
}

#[test]
fn tiled_draws_an_imported_world_as_we_do() {
    let folder = Folder::new();
    let extra = "<transformations hflip='1' rotate='1'/><tile id='3'><animation><frame tileid='3' duration='9'/><frame tileid='0' duration='9'/></animation></tile>";
    let path = folder.tsx("flips.tsx", &[[3, 0, 0, 0], [3, 3, 0, 0], [3, 3, 3, 0], [3; 4]], extra);
    assert_tiled_agrees(&folder, &mut plain(&open(&path)), Region::new(-7, -9, 30, 21).unwrap());
    assert!(folder.read("out & about/map.tmx").contains("<tileset firstgid=\"1\" source=\"../flips.tsx\"/>"));

    let moved = folder
        .read("flips.tsx")
        .replace("<tileset ", "<tileset firstgid='4' ")
        .replace("<wangsets>", "<tileoffset x='3' y='-2'/><wangsets>");
    let map = folder.write("embedded.tmx", format!("<map tilewidth='8' tileheight='8'>{moved}</map>"));
    assert_tiled_agrees(&folder, &mut plain(&open(&map)), square(0, 0, 12));
    // Other loaders are stricter than Tiled.
    let [xml, json] = ["tmx", "tmj"].map(|form| folder.read(&format!("out & about/map.{form}")));
    assert!(xml.contains(" trans=\"ff00ff\"") && !json.contains("[]"), "{xml}{json}");
    assert!(xml.contains("tiledversion") && json.contains("tiledversion"));
    assert_tiled_agrees(&folder, &mut isometric(&folder), Region::new(-3, 2, 14, 9).unwrap());
}

#[test]
fn tiled_draws_the_built_in_packs_as_we_do() {
    let folder = Folder::new();
    assert_tiled_agrees(&folder, &mut small(&meadow()).preset("swamp").build().unwrap(), square(-8, -8, 16));
    assert_tiled_agrees(
        &folder,
        &mut small(&overworld()).theme("autumn").build().unwrap(),
        Region::new(-24, -14, 40, 18).unwrap(),
    );
    let json = |name: &str| serde_json::from_str::<Value>(&folder.read(&format!("out & about/{name}"))).unwrap();
    let find = |name, tile: &str| {
        json(name)["tiles"].as_array().unwrap().iter().find(|own| own["type"] == tile).unwrap().clone()
    };
    assert_eq!(find("map_tiles.tsj", "water")["animation"][7]["duration"], 200);
    assert!(
        find("map_objects.tsj", "oak")["properties"]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own["name"] == "solid" && own["value"] == true)
    );
    assert!(
        json("map.tmj")["layers"].as_array().unwrap().last().unwrap()["objects"]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own["name"] == "oak")
    );
}

#[test]
fn the_renderer_draws_diamonds_and_rectangles_as_the_export_does() {
    let (Some(gpu), folder) = (gpu(), Folder::new()) else { return };
    let tall = "cell_pixels = 8\ncell_height = 32\nlayers = [{ name = 'l', tiles = [{ name = 't', sprite = ['#c03030', '#30c0f0'] }] }]";
    for (mut world, zoom, pixels) in
        [(isometric(&folder), 8.0, [16.0, 8.0]), (plain(&compile(tall)), 16.0, [8.0, 32.0])]
    {
        let exported = folder.picture(&mut world, square(-20, -20, 40), false);
        let middle =
            image::imageops::crop_imm(&exported, exported.width() / 2 - 64, exported.height() / 2 - 48, 128, 96)
                .to_image()
                .into_raw();
        let (mut offscreen, camera) =
            (Offscreen::new(&gpu, &world, [128, 96]).unwrap(), Camera::new(Cell::new(0, 0), zoom));
        offscreen.settled_frame(&mut world, &camera, 0.0).unwrap();
        let (apart, shifted) = (
            difference(&offscreen.pixels().unwrap(), &middle),
            difference(&middle[4 * 8..], &middle[..middle.len() - 4 * 8]),
        );
        assert!(apart < shifted / 3.0, "{pixels:?}: {apart} against {shifted}");
        // Two and a half boxes down from the origin.
        let picked = camera.shaped_for(world.rules()).cell_at([0.0, 2.5 * pixels[1]]);
        assert_eq!(picked, if zoom == 8.0 { Cell::new(2, 2) } else { Cell::new(0, 2) });
    }
}

#[test]
fn awkward_names_stay_text_in_every_format() {
    let (folder, name) = (Folder::new(), "a<b> & \"c\", 'd'");
    let tiles = format!(
        "{{ name = {name:?}, sprite = '#123456', gameplay.properties.{name:?} = {name:?} }}, {{ name = 'b', sprite = '#654321' }}"
    );
    let mut world = small(&compile(&format!("cell_pixels = 4\nlayers = [{{ name = {name:?}, tiles = [{tiles}] }}]")))
        .seed(name)
        .build()
        .unwrap();
    assert_tiled_agrees(&folder, &mut world, square(0, 0, 6));
    for map in ["map.tmx", "map.tmj"] {
        let rules = open(&folder.path(&format!("out & about/{map}")));
        let own = rules
            .tiles(rules.layer(name).unwrap())
            .map(|tile| rules.gameplay(tile))
            .find(|own| own.tags.len() == 1 && own.tags[0] == name)
            .unwrap();
        assert_eq!(own.properties, [(name.to_owned(), tileloom::Property::Text(name.to_owned()))]);
    }
    write_csv(&mut world, square(0, 0, 6), &folder.path("map.csv"), |_| ()).unwrap();
    assert!(folder.read("map.csv").contains("\"a<b> & \"\"c\"\", 'd'\""));
    write_json(&mut world, square(0, 0, 6), &folder.path("map.json"), |_| ()).unwrap();
    let json: Value = serde_json::from_str(&folder.read("map.json")).unwrap();
    assert!(
        [&json["seed"], &json["layers"][0]["name"], &json["layers"][0]["tiles"][0]].iter().all(|text| *text == name)
    );
}

#[test]
fn regions_join_exactly_across_files_and_strips() {
    let folder = Folder::new();
    let mut world = plain(&open(&folder.tsx("rocks.tsx", &pair(0, 3)[1..], "")));
    let mut rows = |x, y, width, height| {
        let files =
            write_csv(&mut world, Region::new(x, y, width, height).unwrap(), &folder.path("map.csv"), |_| ()).unwrap();
        assert_eq!(files, ["map_base.csv", "map_land.csv"].map(|name| folder.path(name)));
        Vec::from_iter(
            folder
                .read("map_land.csv")
                .lines()
                .map(|row| Vec::from_iter(row.split(',').map(|id| id.parse::<i8>().unwrap()))),
        )
    };
    // Two strips.
    let (whole, part) = (rows(-1000, 0, 4096, 1030), rows(-5, 1020, 40, 10));
    assert!(
        whole.len() == 1030 && whole[1020..].iter().map(|row| &row[995..1035]).eq(&part) && part.concat().contains(&-1)
    );
}

#[test]
fn an_export_never_replaces_its_own_sources_or_leaves_files_behind() {
    let folder = Folder::new();
    folder.tsx("land.tsx", &pair(1, 2), "");
    let text = "<map tilewidth='8' tileheight='8'><tileset firstgid='1' source='land.tsx'/></map>";
    let mut world = plain(&open(&folder.write("level.tmx", text)));
    let refusals = [
        write_tmx(&mut world, square(0, 0, 4), &folder.path("level.tmx"), |_| ()),
        tileloom::export::write_png(&mut world, square(0, 0, 4), &folder.path("sheet.png"), Default::default(), |_| ()),
    ];
    assert!(
        refusals.iter().all(|result| matches!(result, Err(ExportError::WouldReplace { .. })))
            && folder.read("level.tmx") == text
    );
    let too_wide = write_json(&mut world, Region::new(0, 0, 1 << 23, 1).unwrap(), &folder.path("wide.json"), |_| ());
    assert!(
        matches!(too_wide, Err(ExportError::Limit { .. })) && std::fs::read_dir(folder.root()).unwrap().count() == 3
    );
}
