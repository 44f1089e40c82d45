//! World files, through the library and the binary.
//!
//! A file keeps every choice and edit. A damaged, newer or mismatched one is refused, and rival or killed savers lose
//! nothing.

use tileloom::{Brush, Cell, Dab, Heightmap, Pack, Pin, SaveError, Viewpoint, World, WorldFile};

use crate::fixtures::{Folder, land};
use crate::support::{HEADER, command, meadow, overworld, run, small, square};

const POND: &str = "layers = [{ name = 'l', terrains = [{ name = 'grass', sprite = '#408040' }, \
    { name = 'water', weight = 0, sprite = '#204080', borders = [{ on = 'grass', weight = 0 }] }] }]\n";

fn open(folder: &Folder, name: &str) -> Result<World, SaveError> {
    let file = WorldFile::open(folder.path(name))?;
    Ok(file.builder(file.pack()?.compile()?)?.pool_chunks(1).build().unwrap())
}

#[test]
fn a_file_holds_every_choice_and_edit_and_moves_with_its_folder() {
    let folder = Folder::new();
    image::GrayImage::from_fn(9, 9, |x, _| image::Luma([x as u8 * 30])).save(folder.path("one/art/hill.png")).unwrap();
    let heightmap = Heightmap::load(folder.path("one/art/hill.png")).unwrap().placed(Cell::new(5, -3), 2.5).unwrap();
    let builder = small(&overworld()).seed("a \"seed\"\n").preset("swamp").knob("age", 0.1).theme("winter");
    let mut world = builder.heightmap(heightmap).build().unwrap();
    world.paint(Dab::new(Cell::new(20, 20), 9, Brush::Biome("desert".to_owned()))).unwrap();
    world.paint(Dab::new(Cell::new(-20, 9), 30, Brush::Raise { field: "moisture".to_owned(), by: -0.3 })).unwrap();
    world.pin(Cell::new(3, -7), "highland").unwrap();
    let view = Some(Viewpoint::new([-1e9 + 0.25, 3.0], 0.1));
    WorldFile::create(folder.path("one/my.world"), &world, view).unwrap();
    std::fs::rename(folder.path("one"), folder.path("two")).unwrap();

    let text = folder.read("two/my.world");
    assert!(
        text.len() < 900 && text.contains("{ at = [3, -7], layer = \"relief\", tile = \"highland\" },\n"),
        "{text}"
    );
    folder.write("two/windows.world", format!("\u{feff}{}", text.replace(",\n", ",\r\n").replace("art/", "art\\\\")));
    for name in ["two/my.world", "two/windows.world"] {
        let mut again = open(&folder, name).unwrap();
        assert_eq!(
            (again.seed(), again.theme(), WorldFile::open(folder.path(name)).unwrap().view()),
            (world.seed(), Some("winter"), view)
        );
        assert!(again.knobs().map(|(_, value)| value).eq(world.knobs().map(|(_, value)| value)));
        assert!(again.generate(square(-50, -50, 100)).unwrap() == world.generate(square(-50, -50, 100)).unwrap());
    }
    image::GrayImage::new(9, 9).save(folder.path("two/art/hill.png")).unwrap();
    assert!(
        open(&folder, "two/my.world").err().unwrap().to_string().contains("the height map `art/hill.png` has changed")
    );
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_damaged() {
    let folder = Folder::new();
    let world = small(&meadow()).pins((0..3).map(|x| Pin::new(Cell::new(x, 0), "water", "water"))).build().unwrap();
    WorldFile::create(folder.path("whole"), &world, None).unwrap();
    let text = folder.read("whole");
    for length in 0..text.trim_end().len() {
        let opened = WorldFile::open(folder.write("cut", &text[..length]));
        assert!(matches!(opened, Err(SaveError::Damaged { .. })), "{length}: {opened:?}");
    }
}

#[test]
fn a_damaged_newer_or_mismatched_file_gets_a_message_and_is_left_untouched() {
    let folder = Folder::new();
    folder.write("pack/pack.toml", format!("{HEADER}{POND}"));
    folder.succeeds("pin good.world --pack pack --at -3,4 --tile water");
    let good = folder.read("good.world");
    let pin = good.lines().find(|line| line.contains("tile =")).unwrap();
    for (from, to, message) in [
        ("format = 2", "format = 3\nnews = 1", "its format is 3, and this one knows 2"),
        ("generator = 2", "generator = 7", "its generator is 7"),
        ("[-3, 4]", "[-3, 4, 5]", "bad.world:7: the world file is damaged: a cell is [x, y]"),
        ("[-3, 4]", "[-3, 4000000000]", "outside the world"),
        (pin, &pin.repeat(2), "has two pins at -3,4"),
        ("seed", "sead", "unknown field `sead`"),
        ("\"plain\"", "\"lush\"", "no preset `lush`"),
        ("hash = \"", "hash = \"0", "the rules of the pack `test` have changed"),
        ("\"pack\"", "\"gone\"", "there is no pack at"),
        (&good, "{\"layers\": []}", "bad.world:1: the world file is damaged"),
    ] {
        let bad = good.replace(from, to);
        folder.write("bad.world", &bad);
        for arguments in [
            "pin bad.world --at 9,9 --tile water",
            "generate --world bad.world --region 0,0,1,1 -o a.json",
            "fly --world bad.world",
        ] {
            let (status, _, err) = run(&mut command(folder.root(), arguments));
            let needs_window = arguments.starts_with("fly") && to == "\"lush\"";
            assert!(
                status == 1 && (needs_window || err.contains(message)) && folder.read("bad.world") == bad,
                "{arguments}: {err}"
            );
        }
    }
    let (_, _, err) = run(&mut command(folder.root(), "check meadow --world good.world"));
    assert!(err.contains("it needs the pack `test` 1, and not `meadow`") && err.contains("--accept-changes"), "{err}");
}

#[test]
fn only_a_packs_rules_count_and_a_changed_pack_keeps_the_edits() {
    let folder = Folder::new();
    folder.write("pack/pack.toml", format!("{HEADER}{POND}"));
    folder.succeeds("pin a.world --pack pack --at 0,0 --tile water");
    folder.write(
        "pack/pack.toml",
        format!("# Greener.\n{HEADER}{POND}")
            .replace('\n', "\r\n")
            .replace("#408040", "#40a040")
            .replace("= 0,", "= 0.0,"),
    );
    assert!(open(&folder, "a.world").is_ok());
    folder.write("pack/pack.toml", format!("{HEADER}{POND}").replace("water", "lava"));
    assert!(matches!(open(&folder, "a.world"), Err(SaveError::Mismatch { .. })));
    let said = folder.succeeds("pin a.world --accept-changes --at 9,0 --tile lava");
    assert!(said.contains("the pin `water` at 0,0 does not fit") && said.contains("it is kept"), "{said}");
    assert!(folder.succeeds("check --world a.world").contains("2 pins, 0 dabs and 0 routes, of which 1 do not fit"));
}

#[test]
fn the_binary_pins_and_unpins_in_an_imported_set() {
    let folder = Folder::new();
    folder.tsx("art/set.tsx", &land(), "");
    folder.sheet("art/sheet.png", &land());
    let generate = |options: &str| {
        folder.succeeds(&format!("generate {options} --solver cpu --region -9,-9,30,30 -o out.json"));
        serde_json::from_str::<serde_json::Value>(&folder.read("out.json")).unwrap()["layers"].take()
    };
    let before = generate("art/set.tsx --seed 5 --preset grass");
    std::fs::create_dir(folder.path("saves")).unwrap();
    folder.succeeds("pin saves/a.world --pack art/set.tsx --seed 5 --preset grass --at=-2,3 --tile water");
    let text = folder.read("saves/a.world");
    assert!(text.contains("path = \"../art/set.tsx\"") && text.contains("wangset = "), "{text}");
    assert_ne!(generate("--world saves/a.world"), before);
    folder.write("saves/a.json", &text);
    let (status, _, err) =
        run(&mut command(folder.root(), "generate --world saves/a.json --region 0,0,1,1 -o saves/a.json"));
    assert!(status == 1 && err.contains("would replace") && folder.read("saves/a.json") == text, "{err}");
    let (status, _, err) = run(&mut command(folder.root(), "pin saves/a.world --at=-1,3 --tile rock"));
    assert!(
        status == 1 && err.contains("conflicts with the pin `water` at -2,3") && folder.read("saves/a.world") == text,
        "{err}"
    );
    folder.succeeds("pin saves/a.world --at -2,3 --remove");
    assert_eq!(generate("--world saves/a.world"), before);
}

#[test]
fn savers_never_overwrite_each_other() {
    let folder = Folder::new();
    let world = small(&Pack::builtin("meadow").unwrap().compile().unwrap()).build().unwrap();
    let mut file = WorldFile::create(folder.path("a.world"), &world, None).unwrap();
    let pin = |x| {
        command(folder.root(), &format!("pin a.world --at {x}00,0 --tile water"))
            .stdout(std::process::Stdio::null())
            .spawn()
    };
    [1, 2, 3, 4].map(pin).into_iter().for_each(|process| assert!(process.unwrap().wait().unwrap().success()));
    assert!(matches!(file.save(&world, None), Err(SaveError::Overtaken { .. })));
    assert!(matches!(WorldFile::create(folder.path("a.world"), &world, None), Err(SaveError::Overtaken { .. })));
    assert_eq!(open(&folder, "a.world").unwrap().pins().count(), 4);
}

#[cfg(unix)]
#[test]
fn a_process_that_is_killed_while_saving_leaves_the_old_file_or_the_new() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::new();
    let world =
        small(&meadow()).pins((1..10_000).map(|x| Pin::new(Cell::new(50 * x, 0), "water", "water"))).build().unwrap();
    WorldFile::create(folder.path("a.world"), &world, None).unwrap();
    let old = folder.read("a.world");
    // The system kills a process as it writes past this many blocks of a file.
    for blocks in ["0", "1", "300", "unlimited"] {
        let script = format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" pin a.world --at 0,0 --tile water");
        let mut shell = std::process::Command::new("sh");
        let status = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_tileloom")])
            .current_dir(folder.root())
            .output()
            .unwrap()
            .status;
        assert_eq!(
            (status.signal().is_some(), folder.read("a.world") == old),
            (blocks != "unlimited", blocks != "unlimited")
        );
    }
    assert_eq!(open(&folder, "a.world").unwrap().pins().count(), 10_000);
}

#[test]
#[cfg(unix)]
fn paths_are_saved_through_the_links_that_they_were_given_by() {
    let folder = Folder::new();
    folder.tsx("common/land.tsx", &land(), "");
    folder.sheet("project/sheet.png", &land());
    folder.sheet("store/sheet.png", &land());
    folder.write("store/land.tsx", folder.read("common/land.tsx"));
    folder.link("project/land.tsx", "../common/land.tsx");
    folder.link("project/assets", "../store");
    folder.link("alias", "project");
    let cases = [
        ("project/a.world", "project/land.tsx", "land.tsx"),
        ("project/b.world", "project/assets/land.tsx", "assets/land.tsx"),
        ("project/c.world", "alias/land.tsx", "land.tsx"),
        ("alias/d.world", "project/assets/../store/land.tsx", "../store/land.tsx"),
    ];
    for (world, pack, saved) in cases {
        folder.succeeds(&format!("pin {world} --pack {pack} --at 0,0 --tile water"));
        folder.succeeds(&format!("pin {world} --at 1,0 --tile water"));
        assert!(folder.read(world).contains(&format!("path = \"{saved}\"")), "{}", folder.read(world));
    }
    folder.succeeds("generate --world project/b.world --solver cpu --region 0,0,2,2 -o project/b.tmx");
    assert!(folder.read("project/b.tmx").contains("source=\"assets/land.tsx\""));
}

#[test]
fn options_of_the_import_win_over_those_in_the_file() {
    let folder = Folder::new();
    folder.tsx("land.tsx", &land(), "");
    folder.succeeds("pin a.world --pack land.tsx --at 0,0 --tile water");
    folder.write("land.tsx", folder.read("land.tsx").replace("name='land'", "name='ground'"));
    let generate = "generate --world a.world --accept-changes --solver cpu --region 0,0,2,2 -o a.json";
    folder.refuses(&format!("{generate} --wangset nope"), "no Wang set `nope`");
    folder.succeeds(&format!("{generate} --wangset ground"));
    assert!(folder.read("a.json").contains("\"name\":\"ground\""));

    folder.succeeds("pin b.world --pack meadow --at 0,0 --tile water");
    assert!(
        folder
            .succeeds("pin b.world --wangset ground --at 1,0 --tile water")
            .contains("only for files that are imported")
    );
}
