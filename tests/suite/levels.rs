//! Finite levels: a closed rim, a natural coast, and a way from the spawn to the exit.

use std::collections::BTreeSet;

use tileloom::check::Validator;
use tileloom::{Cell, Generator, Level, Pack, Region, WorldFile};

use crate::fixtures::Folder;
use crate::support::{compile, meadow, obeys_links, overworld, reachable, small};

fn rim(region: Region) -> impl Iterator<Item = Cell> {
    let (first, last) = (region.first(), region.last());
    region.cells().filter(move |cell| [first.x, last.x].contains(&cell.x) || [first.y, last.y].contains(&cell.y))
}

#[test]
fn the_edge_lies_all_round_the_rim_of_any_level_and_beyond_it() {
    let built_in = |name| Pack::builtin(name).unwrap().compile().unwrap();
    let packs =
        [(overworld(), "water"), (meadow(), "water"), (built_in("hexworld"), "ocean"), (built_in("island"), "deep")];
    let regions = [[-70, -50, 140, 100], [1003, -517, 48, 61], [5, 5, 3, 2]];
    for ((rules, edge), [x, y, width, height]) in packs.iter().flat_map(|pack| regions.map(|region| (pack, region))) {
        let region = Region::new(x, y, width, height).unwrap();
        for preset in [rules.presets().next().unwrap(), "plain"] {
            let mut world = small(rules).preset(preset).level(Level::new(region, *edge)).build().unwrap();
            let map = world.generate(Region::new(x - 20, y - 20, width + 40, height + 40).unwrap()).unwrap();
            let outside = map.region().cells().filter(|&cell| !region.contains(cell));
            for cell in outside.chain(rim(region)) {
                assert!(
                    map.tile(cell).unwrap().names().any(|name| name == *edge),
                    "{rules:?} {preset} {region:?} at {cell}"
                );
            }
            assert!(obeys_links(&map) && world.stats().fallback_blocks == 0);
        }
    }
}

#[test]
fn the_coast_is_no_rectangle_and_the_middle_is_the_endless_worlds() {
    let rules = compile(
        "[[layers]]\nname = 'l'\nterrains = [{ name = 'land' }, { name = 'sea', cover = 0.01, borders = [{ on = 'land' }] }]",
    );
    let region = Region::new(0, 0, 120, 120).unwrap();
    let map = small(&rules).level(Level::new(region, "sea")).build().unwrap().generate(region).unwrap();
    let is_land = |x, y| map.tile(Cell::new(x, y)).unwrap().names().eq(["land"]);
    let insets: BTreeSet<_> = (35..85).map(|y| (0..60).find(|&x| is_land(x, y))).collect();
    assert!(insets.len() > 4 && !is_land(10, 10), "{insets:?}");
    let land = region.cells().filter(|cell| is_land(cell.x, cell.y)).count();
    assert!((5000..12_000).contains(&land), "{land}");

    let wide = Level::new(Region::new(-600, -600, 1200, 1200).unwrap(), "sea");
    let middle = Region::new(-30, -30, 60, 60).unwrap();
    let [finite, endless] =
        [small(&rules).level(wide), small(&rules)].map(|builder| builder.build().unwrap().generate(middle).unwrap());
    assert_eq!(crate::support::changed(&finite, &endless), []);
}

#[test]
fn a_way_inside_the_level_joins_its_spawn_to_its_exit_and_to_every_floor() {
    let rules = Pack::builtin("dungeon").unwrap().compile().unwrap();
    let presets: Vec<_> = rules.presets().filter(|preset| *preset != "plain").collect();
    for seed in 0..12_i64 {
        let region = Region::new(seed * 37 - 100, -9, 32 + 11 * seed, 90 - 6 * seed).unwrap();
        let builder = small(&rules).seed(seed as u64).preset(presets[seed as usize % presets.len()]);
        let mut world = builder.level(Level::new(region, "rock")).build().unwrap();
        let ([spawn, exit], map) = (world.spawn_and_exit().unwrap(), world.generate(region).unwrap());
        let has = |cell, tile| map.tile(cell).unwrap().names().any(|name| name == tile);
        let stairs = |tile| Vec::from_iter(region.cells().filter(|&cell| has(cell, tile)));
        assert_eq!([stairs("prop_stairs_up"), stairs("prop_stairs_down")], [[spawn], [exit]], "{seed}");
        assert!(reachable(&map, spawn, |stack| !stack.is_solid()).contains(&exit), "{seed}");
        assert!(rim(region).all(|cell| has(cell, "rock")));
        let mut validator = Validator::new(&rules);
        validator.validate(&mut world).unwrap();
        assert!(validator.tallies().all(|(_, tally)| tally.faults == 0), "{seed}: {validator:#?}");
    }
}

#[test]
fn a_level_is_saved_with_its_world() {
    let level = Level::new(Region::new(-9, 4, 50, 40).unwrap(), "water").staggered(true);
    let world = small(&meadow()).level(level.clone()).build().unwrap();
    let file = WorldFile::parse(WorldFile::to_text(&world, None).unwrap()).unwrap();
    assert_eq!(file.builder(meadow()).unwrap().pool_chunks(1).build().unwrap().level(), Some(&level));
}

#[test]
fn the_command_closes_a_region_or_says_why_it_cannot() {
    let folder = Folder::new();
    let said = folder.succeeds("generate dungeon --solver cpu --region 0,0,48,40 --edge rock -o level.json");
    let json: serde_json::Value = serde_json::from_str(&folder.read("level.json")).unwrap();
    assert!(
        json["edge"] == "rock" && said.contains(&format!("the exit at {},{}", json["exit"]["x"], json["exit"]["y"])),
        "{said}"
    );
    folder.succeeds("generate dungeon --solver cpu --region 0,0,48,40 --edge rock -o level.tmx");
    assert!(folder.read("level.tmx").contains(&format!(r#"name="exit.x" type="int" value="{}""#, json["exit"]["x"])));
    folder.refuses("generate dungeon --solver cpu --region 0,0,20,20 --edge rock -o out.json", "at least 32×19 cells");
    folder.refuses("generate meadow --solver cpu --region 0,0,20,20 --edge wter -o out.json", "did you mean `water`?");
    folder.refuses(
        "generate meadow --solver cpu --region 0,0,20,20 --edge water_side_t -o out.json",
        "cannot stand beside itself",
    );

    let level = Level::new(Region::new(0, 0, 30, 30).unwrap(), "lava");
    let apart = compile(
        "[[layers]]\nname = 'l'\nterrains = [{ name = 'land' }, { name = 'sea', borders = [{ on = 'land' }] }, { name = 'lava' }]",
    );
    assert!(small(&apart).level(level.clone()).build().unwrap_err().to_string().contains("no tiles lead"));
    assert!(
        small(&apart).generator(Generator::V1).level(level).build().unwrap_err().to_string().contains("generator 1")
    );
}
