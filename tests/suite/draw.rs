//! Atlases and draw lists, composed by code of the test's own.

use std::collections::BTreeSet;

use image::{Rgba, RgbaImage};
use serde_json::Value;
use tileloom::export::{Exporter, JsonOptions};
use tileloom::{Atlas, Cell, Chunk, DrawItem, Pack, Region, World};

use crate::fixtures::Folder;
use crate::support::{HEADER, command, meadow, overworld, run, small, square};

fn read(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

/// Pastes each item's first frame, as a game would.
fn compose(folder: &Folder, map: &Value, [width, height]: [u32; 2]) -> Vec<[f64; 4]> {
    let atlas = read(folder, "art/atlas.json");
    let open = |name: &Value| image::open(folder.root().join("art").join(name.as_str().unwrap())).unwrap().into_rgba8();
    let pages = Vec::from_iter(atlas["pages"].as_array().unwrap().iter().map(open));
    let mut canvas = vec![[0.0; 4]; (width * height) as usize];
    for item in map["draw"].as_array().unwrap() {
        assert!(item["scale"].is_null());
        let frame = &atlas["sprites"][item["sprite"].as_u64().unwrap() as usize]["frames"][0];
        let [left, top, across, down]: [i64; 4] = serde_json::from_value(frame["rect"].clone()).unwrap();
        let page = &pages[frame["page"].as_u64().unwrap() as usize];
        let tint = [0, 1, 2].map(|channel| item["tint"][channel].as_f64().unwrap_or(1.0));
        let [start_x, start_y] = ["x", "y"].map(|key| item[key].as_i64().unwrap());
        for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
            if (0..width.into()).contains(&(start_x + x)) && (0..height.into()).contains(&(start_y + y)) {
                let mut above = page[((left + x) as u32, (top + y) as u32)].0.map(f64::from);
                (0..3).for_each(|channel| above[channel] = (above[channel] * tint[channel]).min(255.0));
                let below = &mut canvas[((start_y + y) * i64::from(width) + start_x + x) as usize];
                let above = premultiplied(above);
                *below = std::array::from_fn(|channel| above[channel] + below[channel] * (1.0 - above[3] / 255.0));
            }
        }
    }
    canvas
}

fn premultiplied([red, green, blue, alpha]: [f64; 4]) -> [f64; 4] {
    [red * alpha / 255.0, green * alpha / 255.0, blue * alpha / 255.0, alpha]
}

#[track_caller]
fn assert_composes(folder: &Folder, picture: &RgbaImage) {
    let composed = compose(folder, &read(folder, "map.json"), picture.dimensions().into());
    let apart = |(own, Rgba(pixel)): (&[f64; 4], &Rgba<u8>)| {
        own.iter().zip(premultiplied(pixel.map(f64::from))).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    };
    // Each of the painter's layers is rounded to 8 bits.
    let worst = composed.iter().zip(picture.pixels()).map(apart).fold(0.0, f64::max);
    assert!(worst <= 4.0, "{worst}");
    assert!(BTreeSet::from_iter(picture.pixels().map(|pixel| pixel.0)).len() > 2);
}

#[test]
fn the_atlas_and_the_draw_list_compose_to_the_flat_picture() {
    let builtin = |name| small(&Pack::builtin(name).unwrap().compile().unwrap());
    let village = small(&overworld()).theme("autumn");
    for builder in [village, small(&meadow()).preset("swamp"), builtin("hexworld"), builtin("island")] {
        let (folder, mut world) = (Folder::new(), builder.build().unwrap());
        let (region, mut options) = (Region::new(-7, -5, 14, 11).unwrap(), JsonOptions::default());
        (options.draw, options.flat) = (true, true);
        // The atlas serves every preset.
        let preset = world.preset().to_owned();
        world.set_preset("plain").unwrap();
        Exporter::default().write_atlas(&world, &folder.root().join("art")).unwrap();
        world.set_preset(&preset).unwrap();
        Exporter::default().write_json_with(&mut world, region, &folder.path("map.json"), options, |_| ()).unwrap();
        assert_composes(&folder, &folder.picture(&mut world, region, true));
    }
}

#[test]
fn the_commands_give_the_same_for_an_isometric_tileset_and_on_stdout() {
    let folder = Folder::new();
    folder.tsx("land.tsx", &crate::fixtures::land(), "<grid orientation='isometric' width='8' height='4'/>");
    let generate = "generate land.tsx --set size=4 --solver cpu --region 3,-4,12,9 --flat";
    // A second run replaces the files of the first.
    for arguments in ["atlas land.tsx -o art"; 2] {
        assert!(folder.succeeds(arguments).contains("atlas_0.png"));
    }
    folder.succeeds(&format!("{generate} -o map.png"));
    folder.succeeds(&format!("{generate} --draw -o map.json"));
    assert_composes(&folder, &image::open(folder.path("map.png")).unwrap().into_rgba8());
    let before = folder.contents();
    let (status, out, err) = run(&mut command(folder.root(), &format!("{generate} --draw -o -")));
    assert!(status == 0 && out == folder.read("map.json") && folder.contents() == before, "{err}");

    folder.refuses(&format!("{generate} --draw -o other.png"), "only JSON has a draw list");
    folder.refuses("generate land.tsx --region 0,0,4000,4000 --draw -o big.json", "cells with a draw list");
    folder.write("art/atlas_0.png", "mine");
    folder.refuses("atlas land.tsx -o art", "has been changed");
}

#[test]
fn chunks_list_what_a_region_does_and_sort_into_its_order() {
    let (folder, mut world) = (Folder::new(), small(&meadow()).preset("forest").build().unwrap());
    let (atlas, mut options) = (Atlas::new(&world).unwrap(), JsonOptions::default());
    options.draw = true;
    let path = folder.path("map.json");
    Exporter::default().write_json_with(&mut world, square(-32, -32, 64), &path, options, |_| ()).unwrap();
    world.add_focus(Cell::new(0, 0), 16);
    world.settle().unwrap();

    let mut items = Vec::new();
    for chunk in [[0, 0], [-1, 0], [0, -1], [-1, -1]].map(|[x, y]| Chunk::new(x, y)) {
        let [left, top] = atlas.pixel_of(chunk.origin() + Cell::new(32, 32));
        let moved = |own: DrawItem| (own, left + f64::from(own.x), top + f64::from(own.y), top + f64::from(own.foot));
        items.extend(atlas.draw_chunk(world.chunk(chunk).unwrap()).into_iter().map(moved));
    }
    items.sort_by_key(|(item, _, _, foot)| (item.pass, *foot as i64, item.cell.x));
    let map = read(&folder, "map.json");
    assert_eq!(items.len(), map["draw"].as_array().unwrap().len());
    for ((item, x, y, foot), listed) in items.iter().zip(map["draw"].as_array().unwrap()) {
        let is_near = |key: &str, own: f64, usual: f64| (listed[key].as_f64().unwrap_or(usual) - own).abs() < 0.01;
        assert!(listed["sprite"] == item.sprite && is_near("x", *x, 0.0) && is_near("y", *y, 0.0), "{item:?} {listed}");
        assert!(is_near("scale", item.scale.into(), 1.0) && (item.pass == 0 || is_near("foot", *foot, 0.0)));
    }
    assert!(items.iter().filter(|(item, ..)| item.pass > 0).count() > 100);

    let mut other =
        small(&crate::support::compile("layers = [{ name = 'l', tiles = [{ name = 't' }] }]")).build().unwrap();
    other.add_focus(Cell::new(0, 0), 1);
    other.settle().unwrap();
    assert!(atlas.draw_chunk(other.chunks().next().unwrap()).is_empty());
}

#[test]
fn an_atlas_is_tight_and_keeps_its_frames_apart() {
    let atlas = Atlas::new(&small(&overworld()).build().unwrap()).unwrap();
    let frames =
        BTreeSet::from_iter(atlas.sprites().iter().flat_map(|own| &own.frames).map(|own| (own.page, own.rect)));
    let mut taken = Vec::from_iter(atlas.pages().iter().map(|page| vec![false; page.rgba.len() / 4]));
    for (page, [left, top, width, height]) in frames {
        let side = atlas.pages()[page as usize].size[0];
        for index in (top - 1..=top + height).flat_map(|y| (left - 1..=left + width).map(move |x| y * side + x)) {
            assert!(!std::mem::replace(&mut taken[page as usize][index as usize], true));
        }
    }
    let taken = taken.concat();
    let share = taken.iter().filter(|&&is| is).count() as f64 / taken.len() as f64;
    assert!(share > 0.85 && atlas.pages().iter().all(|page| page.size.iter().all(|&side| side <= 2048)), "{share}");

    let water = atlas.sprites().iter().find(|sprite| sprite.name == "relief/water").unwrap();
    let seconds = f64::from(water.frames[0].ms) / 1000.0;
    assert_eq!(water.frame_at(1.5 * seconds), water.frames[1]);
    assert_eq!(water.frame_at((water.frames.len() as f64 + 0.5) * seconds), water.frames[0]);
}

#[test]
fn equal_pictures_are_stored_once_and_a_pack_may_have_none() {
    let atlas = |tiles: &str| {
        let pack = Pack::from_toml(&format!("{HEADER}layers = [{{ name = 'l', tiles = [{tiles}] }}]")).unwrap();
        Atlas::new(&World::builder(pack.compile().unwrap()).pool_chunks(1).build().unwrap()).unwrap()
    };
    let twins = atlas("{ name = 'a', sprite = '#102030' }, { name = 'b', sprite = '#102030' }");
    assert_eq!(twins.sprites()[0].frames, twins.sprites()[1].frames);
    assert_eq!(twins.pages()[0].size, twins.cell_size().map(|side| side + 2));
    assert!(twins.pages()[0].rgba.chunks(4).all(|pixel| pixel == [0x10, 0x20, 0x30, 0xff]));
    let bare = atlas("{ name = 'a' }");
    assert!(bare.pages().is_empty() && bare.sprites().is_empty());
}
