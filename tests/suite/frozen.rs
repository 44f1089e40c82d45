//! Worlds that are promises. A line of `tests/frozen/*.txt` is never changed: see docs/compatibility.md.
//!
//! `built_in.txt` has every built-in pack and preset at three seeds, and at places up to the world's edge. `v1/` has
//! packs, a theme, a height map, foreign files and world files of the first formats, with digests in `stored.txt`. The
//! docs link to some as examples. `v1/wide/` has worlds with rivers, roads, sites, paint, hundreds of pins, fallback
//! blocks, an EXIF height map and each kind of import, with digests in `wide.txt`.
//!
//! `built_in_2.txt` is `built_in.txt` for generator 2. `v2/` has world files of format 2 with that generator: routes,
//! finite levels, set tiles, bundles, a kit and each kind of import, with digests in `stored_2.txt`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tileloom::{Cell, Generator, Gpu, Map, Pack, Region, World, WorldBuilder, WorldFile};

use crate::support::{gpu, square};

/// A seed, and the corner of a square that straddles four chunks.
const SAMPLES: [(&str, [i64; 2]); 3] = [
    ("1", [-24, -24]),
    ("18446744073709551615", [-999_999_990, 73_010]),
    ("far away", [1_073_741_770, -1_073_741_800]),
];

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(name)
}

fn fnv1a(bytes: impl Iterator<Item = u8>) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, step))
}

/// A hash of each cell's biome and the ids and names of its tiles.
fn digest(map: &Map) -> String {
    fnv1a(map.region().cells().flat_map(|cell| {
        let stack = map.tile(cell).unwrap();
        let tiles = stack.tiles().map(|tile| format!("{} {},", tile.index(), map.rules().tile_name(tile)));
        tiles.chain([format!("{};", stack.biome().unwrap_or_default())]).flat_map(String::into_bytes)
    }))
}

/// The [`digest`], then a hash of each cell's stamp, then the stamps that the map holds.
fn digest_with_stamps(map: &Map) -> String {
    let stamps = || map.region().cells().map(|cell| map.tile(cell).unwrap().stamp());
    let hash = fnv1a(stamps().flat_map(|stamp| stamp.unwrap_or_default().bytes().chain(*b";")));
    let names = Vec::from_iter(BTreeSet::from_iter(stamps().flatten()));
    format!("{} {hash} [{}]", digest(map), names.join(" "))
}

fn world_files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let files = std::fs::read_dir(frozen(folder)).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "world"))
}

fn open(path: &Path, gpu: Option<&Gpu>) -> (WorldFile, World) {
    let file = WorldFile::open(path).unwrap();
    let rules = file.pack().unwrap().compile().unwrap();
    let world = build(file.builder(rules).unwrap(), gpu);
    tileloom::check::art(&world).unwrap();
    (file, world)
}

fn build(builder: WorldBuilder, gpu: Option<&Gpu>) -> World {
    gpu.cloned().into_iter().fold(builder.pool_chunks(1).batch_blocks(64), WorldBuilder::gpu).build().unwrap()
}

fn assert_recorded(file: &str, lines: &[String]) {
    let recorded = std::fs::read_to_string(frozen(file)).unwrap();
    let only = |these: &[&str], not: &[&str]| {
        Vec::from_iter(these.iter().copied().filter(|line| !not.contains(line))).join("\n")
    };
    let (recorded, lines) = (Vec::from_iter(recorded.lines()), Vec::from_iter(lines.iter().map(String::as_str)));
    let (lost, new) = (only(&recorded, &lines), only(&lines, &recorded));
    assert!(
        lost.is_empty() && new.is_empty(),
        "{file} promises worlds that are gone:\n{lost}\nIt lacks these:\n{new}\n"
    );
}

fn built_in_worlds_are_as_recorded(gpu: Option<&Gpu>) {
    assert_recorded("built_in.txt", &built_in_worlds(Generator::V1, Pack::builtin_names(), gpu));
    assert_recorded(
        "built_in_2.txt",
        &built_in_worlds(Generator::V2, [Pack::builtin_names(), vec!["overworld@1"]].concat(), gpu),
    );
}

fn built_in_worlds(generator: Generator, names: Vec<&str>, gpu: Option<&Gpu>) -> Vec<String> {
    let mut lines = Vec::new();
    for name in names {
        let rules = Pack::builtin(name).unwrap().generator(generator).compile().unwrap();
        let mut world = build(World::builder(rules.clone()), gpu);
        for preset in rules.presets() {
            world.set_preset(preset).unwrap();
            let digests = SAMPLES.map(|(seed, [x, y])| {
                world.set_seed(seed);
                digest(&world.generate(square(x, y, 48)).unwrap())
            });
            assert_eq!(world.stats().fallback_blocks, 0, "{name} {preset}");
            lines.push(format!("{} {} {preset} {}", rules.id(), rules.version(), digests.join(" ")));
        }
    }
    lines
}

fn stored_worlds_are_as_recorded(gpu: Option<&Gpu>) {
    let lines = world_files("v1").map(|path| {
        let (_, mut world) = open(&path, gpu);
        let map = world.generate(Region::around(Cell::default(), [30; 2])).unwrap();
        assert!(world.misfits().is_empty() && world.pins().count() > 0, "{}", path.display());
        format!("v1/{} {}", path.file_name().unwrap().display(), digest(&map))
    });
    assert_recorded("stored.txt", &Vec::from_iter(lines));
}

/// Each file's camera looks at the middle of its area, which is 384 cells a side for a built-in pack and else 160.
fn wide_areas_are_as_recorded(gpu: Option<&Gpu>) {
    let lines = world_files("v1/wide").map(|path| {
        let (file, mut world) = open(&path, gpu);
        let [x, y] = file.view().unwrap().centre.map(|cells| cells as i64);
        let side = if Pack::builtin_names().contains(&world.rules().id()) { 384 } else { 160 };
        let map = world.generate(square(x - side / 2, y - side / 2, side)).unwrap();
        let (pins, misfits, fell_back) =
            (world.pins().count(), world.misfits().len(), world.stats().fallback_blocks > 0);
        let name = path.file_name().unwrap().display();
        format!("v1/wide/{name} {} pins={pins} misfits={misfits} fell_back={fell_back}", digest_with_stamps(&map))
    });
    assert_recorded("wide.txt", &Vec::from_iter(lines));
}

/// The area around the origin is 384 cells a side for `overworld`, and else 128.
fn second_worlds_are_as_recorded(gpu: Option<&Gpu>) {
    let lines = world_files("v2").map(|path| {
        let (_, mut world) = open(&path, gpu);
        let side = if world.rules().id() == "overworld" { 384 } else { 128 };
        let map = world.generate(square(-side / 2, -side / 2, side)).unwrap();
        assert!(world.generator() == Generator::V2 && world.misfits().is_empty(), "{}", path.display());
        format!("v2/{} {}", path.file_name().unwrap().display(), digest_with_stamps(&map))
    });
    assert_recorded("stored_2.txt", &Vec::from_iter(lines));
}

#[test]
fn second_worlds_on_the_cpu() {
    second_worlds_are_as_recorded(None);
}

#[test]
fn second_worlds_on_the_gpu() {
    gpu().inspect(|gpu| second_worlds_are_as_recorded(Some(gpu)));
}

#[test]
fn wide_areas_on_the_cpu() {
    wide_areas_are_as_recorded(None);
}

#[test]
fn wide_areas_on_the_gpu() {
    gpu().inspect(|gpu| wide_areas_are_as_recorded(Some(gpu)));
}

#[test]
fn built_in_worlds_on_the_cpu() {
    built_in_worlds_are_as_recorded(None);
}

#[test]
fn built_in_worlds_on_the_gpu() {
    gpu().inspect(|gpu| built_in_worlds_are_as_recorded(Some(gpu)));
}

#[test]
fn stored_worlds_on_the_cpu() {
    stored_worlds_are_as_recorded(None);
}

#[test]
fn stored_worlds_on_the_gpu() {
    gpu().inspect(|gpu| stored_worlds_are_as_recorded(Some(gpu)));
}
