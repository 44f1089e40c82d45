//! The binary, run from an empty folder.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::fixtures::Folder;
use crate::support::{command, gpu, meadow, run, small};

/// Hides every adapter from wgpu.
fn without_adapter(mut command: Command) -> Command {
    command.env("WGPU_ADAPTER_NAME", "no such adapter");
    command
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn generate_writes_the_librarys_tiles_with_no_adapter() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "generate meadow --seed 7 --preset plain --region -100,-90,40,3 -o map.json";
    let (status, out, err) = run(&mut without_adapter(command(folder.path(), arguments)));
    assert!(status == 0 && out.is_empty(), "{err}");
    let mut written = read_json(&folder.path().join("map.json"));
    let layers = written.as_object_mut().unwrap().remove("layers").unwrap();
    let (rules, region) = (meadow(), tileloom::Region::new(-100, -90, 40, 3).unwrap());
    let mut world = small(&rules).seed(7).preset("plain").build().unwrap();
    let map = world.generate(region).unwrap();
    let heading = json!({
        "format": 1, "pack": "meadow", "seed": "7", "preset": "plain", "topology": "square", "solver": "cpu",
        "region": {"x": -100, "y": -90, "width": 40, "height": 3},
        "stats": {"blocks": world.stats().blocks, "fallback_blocks": 0},
    });
    assert_eq!(written, heading);
    for (layer, written) in rules.layers().map(|layer| (layer, &layers[layer.index()])) {
        assert_eq!(written["name"], rules.layer_name(layer));
        let names = written["cells"]
            .as_array()
            .unwrap()
            .iter()
            .map(|index| written["tiles"][index.as_u64().unwrap() as usize].as_str().unwrap());
        assert!(names.eq(map.layer(layer).iter().map(|&tile| rules.tile_name(tile))));
    }
}

#[test]
fn pictures_of_neighbouring_regions_join_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |region: &str| {
        let arguments = format!("generate --preset forest --region={region} --scale 8 -o MAP.PNG");
        assert_eq!(run(&mut without_adapter(command(folder.path(), &arguments))).0, 0);
        image::open(folder.path().join("MAP.PNG")).unwrap().into_rgb8()
    };
    // Taller than a strip.
    let (whole, part) = (picture("-9,-150,20,300"), picture("-2,99,7,20"));
    assert_eq!(whole.dimensions(), (160, 2400));
    assert!(image::imageops::crop_imm(&whole, 7 * 8, 249 * 8, 56, 160).to_image() == part);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_a_bare_run_writes_a_new_picture_and_says_why() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tileloom-1.png"), "mine").unwrap();
    let (status, out, err) = run(&mut without_adapter(command(folder.path(), "")));
    assert!(status == 0 && out.trim().ends_with("tileloom-2.png") && err.contains("no display"), "{out}{err}");
    assert!(image::image_dimensions(folder.path().join("tileloom-2.png")).unwrap().0 >= 1280);
    assert_eq!(std::fs::read(folder.path().join("tileloom-1.png")).unwrap(), b"mine");
    assert_eq!(run(&mut command(folder.path(), "fly")).0, 1);
}

#[test]
fn failures_and_wrong_usage_say_why_and_leave_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.json"), "mine").unwrap();
    let cases = [
        ("generate --region 0,0,8,8 --solver gpu -o old.json", 1, "no GPU adapter"),
        ("generate --region 2000000000,0,8,8 -o old.json", 1, "whose limit is ±1073741824"),
        ("generate --region 0,0,900000,900000 -o old.json", 1, "limit of"),
        ("generate --region 0,0,900000,9 -o big.png", 1, "the limit is 131072 a side"),
        ("generate --region 0,0,8,8 meadow --preset lake -o old.json", 1, "did you mean `lakes`?"),
        ("generate nowhere --region 0,0,8,8 -o old.json", 1, "no pack at `nowhere`"),
        ("generate . --region 0,0,8,8 -o old.json", 1, "pack.toml"),
        ("generate --region 0,0,8,8 -o no/such.json", 1, "cannot write `no/such.json`"),
        ("fly --at -3000000000,0 --screenshot a.png", 1, "outside the world"),
        ("generate --region 0,0,8 -o old.json", 2, "X,Y,W,H"),
        ("generate --region 0,0,0,8 -o old.json", 2, "at least 1"),
        ("generate --region 0,0,8,8 -o map.bmp", 2, ".json or .png"),
        ("fly --zoom nan", 2, "from 1/64 to 256"),
        ("fly --size 0x9", 2, "WxH"),
        ("bench --chunks 0", 2, "--chunks"),
        ("check --set age", 2, "NAME=VALUE"),
        ("check --set age=old", 2, "`old` is not a number"),
        ("check --set age=99", 1, "its range is 0 to 5"),
        ("check --theme wintre", 1, "did you mean `winter`?"),
    ];
    for (arguments, expected, why) in cases {
        let (status, out, err) = run(&mut without_adapter(command(folder.path(), arguments)));
        assert!(status == expected && out.is_empty() && err.contains(why), "{arguments}: {status} {err}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(std::fs::read(folder.path().join("old.json")).unwrap(), b"mine");
}

#[test]
fn packs_lists_presets_as_json() {
    let listed: Value = serde_json::from_str(&run(&mut command(Path::new("."), "packs --json")).1).unwrap();
    let pack = |name: &str| listed.as_array().unwrap().iter().find(|pack| pack["name"] == name).unwrap().clone();
    let presets = ["lakes", "archipelago", "forest", "plains", "swamp", "plain"];
    assert_eq!(
        pack("meadow"),
        json!({"name": "meadow", "topology": "square", "presets": presets, "themes": [], "knobs": []})
    );
    assert_eq!(pack("overworld")["themes"], json!(["summer", "autumn", "winter"]));
    assert_eq!(pack("overworld")["knobs"][0], json!({"name": "sea_level", "min": -0.4, "max": 0.4, "default": 0.0}));
}

#[test]
fn check_validates_seeds_and_writes_the_rules_that_a_map_obeys() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run(&mut without_adapter(command(folder.path(), arguments)));
    let (status, out, err) = run("check --seeds 2 --rules rules.json --json");
    let report: Value = serde_json::from_str(&out).unwrap();
    assert!(status == 0 && report["road_cuts"]["faults"] == 0 && report["stranded_spawns"]["checked"] == 2, "{err}");

    assert_eq!(run("generate --set age=5 --region -30,-30,60,60 -o map.json").0, 0);
    let [map, rules] = ["map.json", "rules.json"].map(|name| read_json(&folder.path().join(name)));
    assert_eq!(map["knobs"]["age"], 5.0);
    let tile = |layer: &Value, index: i64| {
        let layer = map["layers"].as_array().unwrap().iter().find(|own| own["name"] == *layer).unwrap();
        &layer["tiles"][layer["cells"][index as usize].as_u64().unwrap() as usize]
    };
    for link in rules["links"].as_array().unwrap() {
        let step = link["dy"].as_i64().unwrap() * 60 + link["dx"].as_i64().unwrap();
        let pairs: std::collections::HashSet<_> =
            link["pairs"].as_array().unwrap().iter().map(|pair| (&pair[0], &pair[1])).collect();
        assert!(
            (0..59 * 60)
                .filter(|index| index % 60 < 59)
                .all(|index| pairs.contains(&(tile(&link["a"], index), tile(&link["b"], index + step))))
        );
    }

    let hopeless =
        "solver.rounds = 0\nlayers = [{ name = 'l', tiles = [{ name = 'a' }, { name = 'b', size = [2, 1] }] }]";
    std::fs::write(folder.path().join("pack.toml"), format!("{}{hopeless}", crate::support::HEADER)).unwrap();
    let (status, out, _) = run("check . --seeds 1");
    assert!(status == 1 && out.contains("the first is with seed 1, preset plain"), "{out}");
}

#[test]
fn bench_counts_finished_chunks_on_each_solver() {
    for solver in ["cpu"].into_iter().chain(gpu().map(|_| "gpu")) {
        let (status, out, err) =
            run(&mut command(Path::new("."), &format!("bench --chunks 30 --threads 1 --solver {solver} --json")));
        assert_eq!(status, 0, "{err}");
        let figures: Value = serde_json::from_str(&out).unwrap();
        let number = |key: &str| figures[key].as_f64().unwrap();
        assert!(figures["solver"] == solver && figures["adapter"].is_string());
        assert_eq!(["threads", "chunks", "fallback_blocks"].map(number), [1.0, 30.0, 0.0]);
        assert!(number("blocks") > 30.0, "it starts from an empty cache");
        assert!((number("chunks_per_second") * number("seconds") - 30.0).abs() < 1e-6);
        assert!((number("cells_per_second") / number("chunks_per_second") - 1024.0).abs() < 1e-6);
    }
}

#[test]
fn both_solvers_give_the_same_screenshot() {
    let Some(_) = gpu() else { return };
    let folder = tempfile::tempdir().unwrap();
    let [on_cpu, on_gpu] = ["cpu", "gpu"].map(|solver| {
        let arguments =
            format!("fly --at -17,-5 --zoom 12.5 --size 333x200 --solver {solver} --screenshot {solver}.png");
        assert_eq!(run(&mut command(folder.path(), &arguments)).0, 0);
        image::open(folder.path().join(format!("{solver}.png"))).unwrap().into_rgb8()
    });
    assert!(on_cpu.dimensions() == (333, 200) && on_cpu == on_gpu);
    assert!(on_cpu.pixels().map(|pixel| pixel.0).collect::<std::collections::BTreeSet<_>>().len() > 500);
}

#[test]
fn every_command_has_examples_that_work_and_completions() {
    let folder = tempfile::tempdir().unwrap();
    let tileloom = |arguments: &str| run(&mut command(folder.path(), arguments));
    let scripts =
        ["bash", "zsh", "fish", "powershell", "elvish"].map(|shell| tileloom(&format!("completions {shell}")).1);
    for name in ["", "generate", "atlas", "find", "bench", "check", "new", "pin", "packs", "completions", "fly"] {
        assert!(scripts.iter().all(|script| script.contains(name) && script.contains("heightmap")), "{name}");
        let help = tileloom(&format!("{name} --help")).1;
        let examples = Vec::from_iter(help.split_once("Examples:\n").unwrap().1.lines());
        assert!(!examples.is_empty());
        for example in examples {
            let arguments = example.trim().strip_prefix("tileloom ").unwrap().split(" > ").next().unwrap();
            // Unlike the window, a screenshot needs the file to exist.
            let arguments = arguments.replace("my.world", "lake.world");
            let is_flight = arguments.starts_with("fly");
            if !is_flight || gpu().is_some() {
                let opens_window = is_flight && !arguments.contains("--screenshot");
                let (status, _, err) = tileloom(&format!(
                    "{arguments}{}",
                    if opens_window { " --size 64x64 --screenshot a.png" } else { "" }
                ));
                assert_eq!(status, 0, "{example}: {err}");
            }
        }
    }
}

#[test]
fn a_name_that_hides_a_folder_gets_a_warning() {
    let folder = Folder::new();
    let generate = |pack: &str| folder.succeeds(&format!("generate {pack} --solver cpu --region 0,0,1,1 -o a.json"));
    assert!(!generate("meadow").contains("warning"));
    folder.succeeds("new meadow");
    assert!(generate("meadow").contains("write `./meadow`") && !generate("./meadow").contains("warning"));

    folder.write("pack.toml", format!("{}extends = 'meadow'", crate::support::HEADER));
    assert!(generate(".").contains("pack.toml:5: this extends the built-in pack `meadow`"));
    folder.write("winter/theme.toml", "format = 1\nname = 'mine'");
    assert!(generate("--theme winter").contains("write `./winter`"));
}

#[test]
fn a_warning_about_fallback_names_the_cells_on_both_solvers() {
    let pack = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v1/wide/hurried");
    // A block that falls back leaves the background in the middle of its chunk, and one that is solved does not.
    let rules = crate::fixtures::open(&pack);
    let map = small(&rules).build().unwrap().generate(crate::support::square(0, 0, 160)).unwrap();
    let is_bare = |&(x, y): &(i64, i64)| {
        let tile = |cell: tileloom::Cell, dx| crate::support::name(&map, 0, tileloom::Cell::new(cell.x + dx, cell.y));
        (1..=6).any(|period| {
            crate::support::square(x + 4, y + 4, 16).cells().all(|cell| tile(cell, 0) == tile(cell, period))
        })
    };
    let bare = (0..25).map(|index| (index % 5 * 32, index / 5 * 32)).filter(is_bare);
    let places = Vec::from_iter(bare.map(|(x, y)| format!("{x},{y} to {},{}", x + 31, y + 31)));
    assert!((2..12).contains(&places.len()), "{places:?}");
    for solver in ["cpu"].into_iter().chain(gpu().map(|_| "gpu")) {
        let folder = Folder::new();
        let arguments = format!("generate --solver {solver} --region 0,0,160,160 -o a.json");
        let (_, _, err) = run(command(folder.root(), &arguments).arg(&pack));
        assert!(err.contains(&format!("in the cells {}\n", places.join("; "))), "{err}{places:?}");
    }
}
