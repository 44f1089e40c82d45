//! What a world file's hash of its pack notices, and the generator that it records.

use tileloom::{Generator, Pack, SaveError, WorldFile};

use crate::fixtures::Folder;
use crate::support::{HEADER, command, compile, run, small};

const PACK: &str = "fields.elevation = { octaves = { 32 = 1.0 } }
biomes = [{ name = 'lake', when.elevation.below = -0.2, terrains.l = 'water' }, { name = 'plains', terrains.l = 'grass' }]
presets = [{ name = 'usual' }]
knobs.sea = { range = [-1, 1], default = 0, offsets.elevation = 1 }
stamps = [{ name = 'pond', force.l = 'water' }]
sites.kinds = [{ name = 'well', stamps.pond = 3 }]
layers = [
    { name = 'l', terrains = [{ name = 'grass', up = 'dry' }, { name = 'water', borders = [{ on = 'grass' }] }] },
    { name = 'props', follows = true, tiles = [{ name = 'none' }, { name = 'oak', down = 'dry' }] },
]\n";

/// `PACK` as release 0.1.0 saves it.
const FORMAT_1: &str = "format = 1\ngenerator = 1\nseed = '1'\npreset = 'usual'\n\
    [pack]\nid = 'test'\nversion = '1'\nhash = '3339e1efa5f045ea'";

fn opens(text: &str, from: &str, to: &str) -> bool {
    assert!(PACK.contains(from), "{from}");
    match WorldFile::parse(text).unwrap().builder(compile(&PACK.replace(from, to))) {
        Ok(_) => true,
        Err(SaveError::Mismatch { .. }) => false,
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn only_what_decides_tiles_locks_a_world() {
    let text = WorldFile::to_text(&small(&compile(PACK)).build().unwrap(), None).unwrap();
    for (from, to) in [
        ("name = 'oak'", "name = 'oak', sprite = '#00ff00', empty = false, gameplay.solid = true"),
        ("name = 'oak'", "weight = 1, name = 'oak'"),
        ("name = 'usual'", "name = 'usual', tint.l = [1, 0.5, 0.5]"),
        ("name = 'pond'", "name = 'pond', on_map = true"),
        (
            "presets =",
            "isometric = true\nlayer_by_layer = true\ncell_pixels = 64\nshading.field = 'elevation'\npresets =",
        ),
        ("follows = true", "follows = true, upright = true, jitter.scale = 0.1"),
        ("'dry'", "'soil'"),
        ("default = 0", "default = 0.5"),
    ] {
        assert!(opens(&text, from, to), "{to} locks the world");
    }
    for (from, to) in [
        ("name = 'oak'", "name = 'oak', weight = 2"),
        ("name = 'oak'", "name = 'elm'"),
        (", down = 'dry'", ""),
        ("on = 'grass'", "on = 'grass', diagonals = false"),
        ("follows = true", "spacing = 2"),
        ("follows = true", "follows = true, opt_in = true"),
        ("32 = 1.0", "64 = 1.0"),
        ("-0.2", "-0.21"),
        ("name = 'usual'", "name = 'usual', weights.props.oak = 3"),
        ("offsets.elevation = 1", "offsets.elevation = 0.5"),
        ("force.l = 'water'", "force.l = 'grass'"),
        ("stamps.pond = 3", "stamps.pond = 4"),
        ("presets =", "warp = { 64 = 3 }\npresets ="),
        ("presets =", "solver.rounds = 9\npresets ="),
    ] {
        assert!(!opens(&text, from, to), "{to} goes unnoticed");
    }
}

#[test]
fn a_file_of_format_1_is_recognised_by_its_own_hash_and_saved_in_the_present_format() {
    assert!(opens(FORMAT_1, "name = 'oak'", "name = 'oak', sprite = '#00ff00', empty = false"));
    assert!(!opens(FORMAT_1, "name = 'oak'", "name = 'oak', weight = 2"));
    let world = WorldFile::parse(FORMAT_1).unwrap().builder(compile(PACK)).unwrap().pool_chunks(1).build().unwrap();
    let text = WorldFile::to_text(&world, None).unwrap();
    assert!(text.contains("format = 2\ngenerator = 1\n") && opens(&text, "'dry'", "'soil'"), "{text}");
}

/// Stored worlds hold these hashes, so they stay as they are.
#[test]
fn the_hashes_of_the_built_in_packs_are_as_recorded() {
    let hash = |name| {
        let rules = Pack::builtin(name).unwrap().generator(Generator::V1).compile().unwrap();
        let text = WorldFile::to_text(&small(&rules).build().unwrap(), None).unwrap();
        text.rsplit('"').nth(1).unwrap().to_owned()
    };
    let recorded = [
        ("city", "95f24dd9eb125d45"),
        ("dungeon", "ea914748ed4c7d8f"),
        ("hexworld", "b628a2e760ea3606"),
        ("ice_dungeon", "7f09e2868cb804e2"),
        ("island", "af496246efe66bb4"),
        ("meadow", "bf9e24ad07a49886"),
        ("overworld", "796fadbcb92e8355"),
    ];
    for (name, expected) in recorded {
        assert_eq!(hash(name), expected, "{name}");
    }
}

#[test]
fn the_binary_takes_a_generator_and_records_it() {
    let folder = Folder::new();
    folder.write("pack/pack.toml", format!("{HEADER}{PACK}"));
    folder.succeeds("pin a.world --pack pack --generator 1 --at 0,0 --tile water");
    assert_eq!(WorldFile::open(folder.path("a.world")).unwrap().generator(), Generator::V1);
    folder.succeeds("generate --world a.world --generator 1 --solver cpu --region 0,0,2,2 -o a.json");
    for unknown in ["0", "99", "one"] {
        let arguments = format!("generate pack --generator {unknown} --region 0,0,2,2 -o b.json");
        let (status, _, err) = run(&mut command(folder.root(), &arguments));
        assert!(status == 2 && err.contains(&format!("there is no generator {unknown}")), "{err}");
    }
}
