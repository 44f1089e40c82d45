//! Which files an export may replace.

use tileloom::export::{self, ExportError, Exporter};
use tileloom::{Heightmap, WorldFile};

use crate::fixtures::{Folder, open, pair, plain, tileset};
use crate::support::{HEADER, meadow, small, square};

const GENERATE: &str = "generate pack --solver cpu --region 0,0,4,4";

/// With a pack that has tiles and objects, in two themes.
fn project() -> Folder {
    let folder = Folder::new();
    let pack = "cell_pixels = 8\nthemes = [{ name = 'day' }, { name = 'night', ambient = [0.3, 0.3, 0.5] }]\n\
        layers = [{ name = 'ground', tiles = [{ name = 'a', sprite = '#40c040' }, { name = 'b', sprite = '#4040c0' }] },\
        { name = 'props', upright = true, tiles = [{ name = 'none' }, { name = 'tree', sprite = '#205020' }] }]";
    folder.write("pack/pack.toml", format!("{HEADER}{pack}"));
    folder
}

const COMPANIONS: [(&str, &str); 7] = [
    ("map.tmx", "map_tiles.png"),
    ("map.tmx", "map_tiles.tsx"),
    ("map.tmx", "map_objects.png"),
    ("map.tmx", ".map.tmx.tileloom.json"),
    ("map.tmj", "map_objects.tsj"),
    ("map.csv", "map_ground.csv"),
    ("map.csv", "map_props.csv"),
];

#[test]
fn a_users_own_file_beside_the_output_is_replaced_only_by_force() {
    for (output, own) in COMPANIONS {
        let folder = project();
        folder.write(output, "an old map");
        folder.write(own, "mine");
        folder.refuses(&format!("{GENERATE} -o {output}"), &format!("`{own}`, which is not from an earlier export"));
        folder.succeeds(&format!("{GENERATE} -o {output} --force"));
        assert_ne!(folder.contents()[own], b"mine");
        folder.succeeds(&format!("{GENERATE} -o {output} --theme night"));
    }
}

#[test]
fn exporting_again_just_works_until_a_file_is_changed_and_every_file_is_listed() {
    for (output, own) in COMPANIONS.into_iter().filter(|(_, own)| !own.starts_with('.')) {
        let folder = project();
        let said = folder.succeeds(&format!("{GENERATE} -o {output}"));
        let mut listed = Vec::from_iter(said.lines().filter_map(|line| line.strip_prefix("wrote ")));
        listed.sort();
        let first = folder.contents();
        assert_eq!(listed, Vec::from_iter(first.keys()));

        // The map itself may be edited, or gone.
        let _ = std::fs::remove_file(folder.path(output));
        folder.succeeds(&format!("{GENERATE} -o {output} --theme night --seed 2"));
        assert!(folder.contents() != first);
        folder.succeeds(&format!("{GENERATE} -o {output}"));
        assert!(folder.contents() == first);

        folder.write(own, [&first[own][..], b"\n"].concat());
        folder.refuses(&format!("{GENERATE} -o {output}"), &format!("`{own}`, which has been changed"));
    }
}

#[test]
fn one_export_never_spoils_another() {
    let folder = project();
    let files_of = |names: &[&str]| Vec::from_iter(names.iter().map(|name| folder.contents()[*name].clone()));
    let xml = ["map.tmx", "map_tiles.tsx", "map_tiles.png", "map_objects.tsx", "map_objects.png"];
    let json = ["map.tmj", "map_tiles.tsj", "map_tiles_tmj.png", "map_objects.tsj", "map_objects_tmj.png"];
    folder.succeeds(&format!("{GENERATE} -o map.tmx"));
    let by_day = files_of(&xml);
    folder.succeeds(&format!("{GENERATE} -o map.tmj --theme night"));
    assert!(files_of(&xml) == by_day && folder.read("map_tiles.tsj").contains("\"map_tiles_tmj.png\""));
    let by_night = files_of(&json);
    folder.succeeds(&format!("{GENERATE} -o map.tmx --seed 2"));
    assert!(files_of(&json) == by_night && by_night[2] != by_day[2]);

    folder.refuses(&format!("{GENERATE} -o map_tiles.png"), "part of the export `map.tmx`");
    folder.write("other/pack.toml", folder.read("pack/pack.toml").replace("'props'", "'b_props'"));
    folder.succeeds(&format!("{GENERATE} -o a_b.csv"));
    folder.refuses("generate other --solver cpu --region 0,0,4,4 -o a.csv", "part of the export `a_b.csv`");
}

#[test]
fn no_input_is_replaced_even_by_force() {
    let folder = project();
    let why = "which the world is made from";
    folder.paint("hill_tiles.png", [200; 3]);
    folder.refuses("generate meadow --heightmap hill_tiles.png --solver cpu --region 0,0,4,4 -o hill.tmx --force", why);
    folder.succeeds("pin map_ground.csv --pack pack --at 0,0 --tile tree");
    folder.refuses("generate --world map_ground.csv --solver cpu --region 0,0,4,4 -o map.csv --force", why);

    // Art that this export has no need to read.
    folder.paint("snow.png", [250; 3]);
    let themes = "themes = [{ name = 'summer' }, { name = 'winter', skins = [{ sprite = 'snow.png' }] }]";
    let layers = "layers = [{ name = 'l', tiles = [{ name = 't', sprite = '#408040' }] }]";
    folder.write("pack.toml", format!("{HEADER}cell_pixels = 8\n{themes}\n{layers}"));
    folder.refuses("generate . --solver cpu --region 0,0,4,4 -o snow.png --force", why);
    if crate::support::gpu().is_some() {
        folder.refuses("fly . --solver cpu --size 32x32 --theme winter --screenshot snow.png", why);
    }
    folder.tsx("land.tsx", &pair(1, 2), "");
    folder.write("spare.tsx", tileset("", "").replace("sheet.png", "snow.png"));
    let tilesets = "<tileset firstgid='1' source='land.tsx'/><tileset firstgid='99' source='spare.tsx'/>";
    folder.write("level.tmx", format!("<map tilewidth='8' tileheight='8'>{tilesets}</map>"));
    folder.refuses("generate level.tmx --solver cpu --region 0,0,4,4 -o snow.png", why);
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_read_only_files_are_refused() {
    use std::os::unix::fs::PermissionsExt;
    let folder = project();
    for (output, locked) in
        [("a.json", "a.json"), ("a.png", "a.png"), ("b.tmx", "b_objects.tsx"), ("c.csv", "c_props.csv")]
    {
        folder.succeeds(&format!("{GENERATE} -o {output}"));
        std::fs::set_permissions(folder.path(locked), PermissionsExt::from_mode(0o444)).unwrap();
        folder.refuses(&format!("{GENERATE} -o {output} --seed 2 --force"), "read-only");
    }

    folder.write("real/old.json", "stale");
    for (link, target, start) in [("old.json", "real/old.json", "{"), ("new.tmx", "real/map.tmx", "<?xml")] {
        folder.link(link, target);
        folder.succeeds(&format!("{GENERATE} -o {link}"));
        assert!(folder.path(link).is_symlink() && folder.read(target).starts_with(start));
    }
    assert!(folder.read("real/map.tmx").contains("\"map_tiles.tsx\"") && folder.path("real/map_tiles.tsx").is_file());

    folder.link("trap_tiles.png", "real/nothing yet");
    folder.refuses(&format!("{GENERATE} -o trap.tmx"), "`trap_tiles.png`");
    folder.link("loop.json", "loop.json");
    folder.refuses(&format!("{GENERATE} -o loop.json"), "cannot write");
    folder.link("folder.json", "real");
    folder.refuses(&format!("{GENERATE} -o folder.json"), "not a plain file");
}

#[test]
fn check_writes_neither_of_its_files_if_one_is_refused() {
    let folder = Folder::new();
    let pack = |sprite: &str| {
        format!("{HEADER}cell_pixels = 8\nlayers = [{{ name = 'l', tiles = [{{ name = 't', sprite = '{sprite}' }}] }}]")
    };
    let check = |options: &str| format!("check {options} --solver cpu");
    folder.paint("grass.png", [60, 200, 60]);
    folder.write("pack.toml", pack("grass.png"));
    folder.write("borrower/pack.toml", pack("../grass.png"));
    for name in ["locked.png", "locked.json"] {
        folder.write(name, "mine");
        let mut permissions = folder.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(name), permissions).unwrap();
    }
    for (options, why) in [
        (". --rules rules.json --sheet grass.png", "which the world is made from"),
        (". --rules rules.json --sheet locked.png", "read-only"),
        (". --rules locked.json --sheet sheet.png", "read-only"),
        (". --rules rules.json --sheet nowhere/sheet.png", "cannot write"),
        (". --rules nowhere/rules.json --sheet sheet.png", "cannot write"),
        (". --rules rules.json --sheet sheet.png --tile unknown", "unknown"),
        ("borrower --rules rules.json --sheet sheet.png", "--allow-read"),
    ] {
        folder.refuses(&check(options), why);
    }
    folder.succeeds(&check(". --rules rules.json --sheet sheet.png"));
    assert!(folder.path("rules.json").is_file() && folder.path("sheet.png").is_file());
}

#[test]
fn the_library_keeps_the_same_rules() {
    let (folder, region) = (project(), square(0, 0, 4));
    let mut world = plain(&open(&folder.path("pack")));
    folder.write("map_objects.png", "mine");
    let refused = export::write_tmx(&mut world, region, &folder.path("map.tmx"), |_| ());
    assert!(matches!(refused, Err(ExportError::InTheWay { .. })) && folder.contents().len() == 1);
    let report =
        Exporter::default().force(true).write_tmx(&mut world, region, &folder.path("map.tmx"), |_| ()).unwrap();
    assert_eq!((report.written.len(), report.receipt), (5, Some(folder.path(".map.tmx.tileloom.json"))));

    // A file that is saved while the export runs is not lost either.
    let refused =
        export::write_csv(&mut world, region, &folder.path("late.csv"), |_| _ = folder.write("late_props.csv", "mine"));
    assert!(matches!(refused, Err(ExportError::InTheWay { .. })) && !folder.path("late_ground.csv").exists());
    assert_eq!(folder.read("late_props.csv"), "mine");

    folder.paint("hill.png", [200; 3]);
    let world = small(&meadow()).heightmap(Heightmap::load(folder.path("hill.png")).unwrap()).build().unwrap();
    let file = WorldFile::create(folder.path("world.json"), &world, None).unwrap();
    let (mut world, before) = (file.builder(meadow()).unwrap().build().unwrap(), folder.contents());
    let refusals = [
        export::write_png(&mut world, region, &folder.path("hill.png"), Default::default(), |_| ()),
        export::write_json(&mut world, region, &folder.path("world.json"), |_| ()),
    ];
    assert!(refusals.iter().all(|result| matches!(result, Err(ExportError::WouldReplace { .. }))));
    assert!(folder.contents() == before);
}
