//! `cover` and `patch` give the shares and sizes that they state, or `check` says why not.

use tileloom::check::diagnose;
use tileloom::{Cell, Generator, Map, Pack, Region, Rules};

use crate::land::tile;
use crate::support::{HEADER, compile, cover, findings, on_both_solvers, overworld, refusal, small, square};

fn ground(sea: &str, sand: &str, rock: &str) -> String {
    format!(
        "[[layers]]
        name = 'ground'
        terrains = [
            {{ name = 'sea', {sea} }},
            {{ name = 'sand', borders = [{{ on = 'sea' }}], {sand} }},
            {{ name = 'grass', up = 'soil', borders = [{{ on = 'sand' }}] }},
            {{ name = 'rock', borders = [{{ on = 'grass' }}], {rock} }},
        ]\n"
    )
}

fn usual_ground() -> String {
    ground("cover = 0.2, patch = 20", "cover = 0.1", "cover = 0.1, patch = 8")
}

fn generate(rules: &Rules, side: i64) -> Map {
    small(rules).build().unwrap().generate(square(-side / 2, -side / 2, side)).unwrap()
}

/// The share of some cells whose top left corner has a terrain, in a pack of one such layer.
fn share(map: &Map, cells: impl Iterator<Item = Cell>, terrain: &str) -> f64 {
    let (found, all) = cells
        .fold((0, 0), |(found, all), cell| (found + u32::from(map.tile(cell).unwrap().terrain() == terrain), all + 1));
    f64::from(found) / f64::from(all)
}

#[test]
fn terrains_get_their_shares_and_their_sizes() {
    for (sea, patch) in [(0.05, 5), (0.2, 12), (0.45, 30), (0.7, 48)] {
        let pack = ground(&format!("cover = {sea}, patch = {patch}"), "cover = 0.1", "cover = 0.05, patch = 6");
        let rules = compile(
            &pack
                .replace("{ name = 'sea', ", "{ name = 'sea', empty = false, ")
                .replace("borders =", "empty = false, borders ="),
        );
        let mut world = small(&rules).build().unwrap();
        let (mut shares, mut runs) = ([0.0; 3], 0.0);
        for row in 0..24 {
            let region = Region::new(0, 5000 * row, 2048, 1).unwrap();
            let map = world.generate(region).unwrap();
            for (sum, terrain) in shares.iter_mut().zip(["sea", "sand", "rock"]) {
                *sum += share(&map, region.cells(), terrain) / 24.0;
            }
            let wet: Vec<_> = region.cells().map(|cell| map.tile(cell).unwrap().terrain() == "sea").collect();
            runs += wet.windows(2).filter(|pair| pair == &[false, true]).count() as f64;
        }
        assert!(
            shares.iter().zip([sea, 0.1, 0.05]).all(|(found, asked)| (found - asked).abs() < 0.03),
            "{sea}: {shares:?}"
        );
        let width = shares[0] * 24.0 * 2048.0 / runs;
        assert!((0.7..1.3).contains(&(width / f64::from(patch))), "{patch}: {width}");
        assert_eq!(world.stats().fallback_blocks, 0);
    }
}

#[test]
fn props_get_their_shares_whatever_the_spacing_and_however_many_cells_they_have() {
    let rules = compile(&format!(
        "{}[[layers]]
        name = 'buildings'
        tiles = [{{ name = 'none', up = 'free' }}, {{ name = 'barn', size = [3, 2], down = 'soil', cover = 0.04 }}]
        [[layers]]
        name = 'props'
        spacing = 2
        tiles = [{{ name = 'none' }}, {{ name = 'tree', down = ['soil', 'free'], cover = 0.12 }}, {{ name = 'gem', cover = 0.005 }}]",
        usual_ground()
    ));
    let map = generate(&rules, 512);
    let soil = cover(&map, "ground", "grass") - cover(&map, "ground", "grass_");
    let barns = cover(&map, "buildings", "barn");
    let found = [
        barns / soil / 0.04,
        cover(&map, "props", "tree") / (soil - barns) / 0.12,
        cover(&map, "props", "gem") / 0.005,
    ];
    assert!(found.iter().all(|ratio| (0.85..1.15).contains(ratio)), "{found:?}");
    assert_eq!(findings(&rules), [""; 0]);
    on_both_solvers(|| small(&rules), square(-40, -40, 80));
}

#[test]
fn a_biome_has_its_own_cover_and_keeps_its_name() {
    let rules = compile(&format!(
        "{}[[layers]]
        name = 'props'
        spacing = 1.5
        opt_in = true
        tiles = [{{ name = 'none' }}, {{ name = 'reed' }}]
        [fields.wet]
        octaves.256 = 1
        [[biomes]]
        name = 'swamp'
        when.wet.above = 0
        terrains.ground = 'sand'
        cover = {{ ground.sea = 0.4, props.reed = 0.1 }}
        [[biomes]]
        name = 'hills'
        terrains.ground = {{ grass = 1, rock = 1 }}",
        ground("patch = 8", "weight = 1", "cover = 0.3, patch = 10")
            .replace("name = '", "empty = false, name = '")
            .replacen("empty = false, ", "", 1)
    ));
    assert!(rules.biomes().eq(["swamp", "hills"]));
    let map = generate(&rules, 640);
    let within =
        |biome| map.region().cells().filter(|&cell| map.tile(cell).unwrap().biome() == Some(biome)).collect::<Vec<_>>();
    let [swamp, hills] = ["swamp", "hills"].map(within);
    let shares = [(&swamp, "sea", 0.4), (&swamp, "rock", 0.0), (&hills, "rock", 0.3), (&hills, "sea", 0.0)];
    for (cells, terrain, asked) in shares {
        let found = share(&map, cells.iter().copied(), terrain);
        assert!((found - asked).abs() < 0.03, "{terrain}: {found}");
    }
    let reeds = |cells: &[Cell]| {
        cells.iter().filter(|&&cell| tile(&map, "props", cell) == "reed").count() as f64 / cells.len() as f64
    };
    assert!((0.09..0.11).contains(&reeds(&swamp)) && reeds(&hills) == 0.0);
}

#[test]
fn an_upper_terrain_keeps_to_its_ground_and_still_has_its_share() {
    let woods = "[[layers]]\nname = 'woods'\nterrains = [{ name = 'air' }, { name = 'trees', cover = 0.2, patch = 8, on = 'grass', borders = [{ on = 'air' }] }]";
    let rules = compile(&(usual_ground() + woods));
    let map = generate(&rules, 300);
    let wooded = Vec::from_iter(map.region().cells().filter(|&cell| tile(&map, "woods", cell) == "trees"));
    assert!(wooded.len() > 5000 && wooded.into_iter().all(|cell| tile(&map, "ground", cell) == "grass"));
    assert_eq!(findings(&rules), [""; 0]);
}

#[test]
fn what_lies_on_different_ground_does_not_compete() {
    let rules = compile(
        "[[layers]]
        name = 'ground'
        terrains = [{ name = 'land', up = 'dry' }, { name = 'sea', up = 'wet', cover = 0.45, patch = 90, borders = [{ on = 'land' }] }]
        [[layers]]
        name = 'growth'
        terrains = [
            { name = 'none' },
            { name = 'wood', cover = 0.35, on = 'land', borders = [{ on = 'none' }] },
            { name = 'reef', cover = 0.1, patch = 8, on = 'sea', borders = [{ on = 'none' }] },
        ]
        [[layers]]
        name = 'life'
        spacing = 2
        tiles = [{ name = 'none' }, { name = 'deer', cover = 0.15, down = 'dry' }, { name = 'fish', cover = 0.15, down = 'wet' }]",
    );
    assert_eq!(findings(&rules), [""; 0]);
}

#[test]
fn presets_and_knobs_change_shares_and_sizes() {
    let rules = compile(&format!(
        "{}[[presets]]
        name = 'usual'
        [[presets]]
        name = 'drowned'
        cover.ground.sea = 0.6
        patch.ground.sea = 40
        [knobs]
        rock = {{ range = [0, 1], default = 0.1, cover = 'rock' }}
        size = {{ range = [0.5, 4], default = 1, patch = 'ground/sea' }}",
        usual_ground()
    ));
    let measure = |preset: &str, knob: &str, value: f64, terrain: &str| {
        let mut world = small(&rules).preset(preset).knob(knob, value).build().unwrap();
        let shares = diagnose(&mut world).unwrap().cover.remove(0).1;
        let map = world.generate(Region::new(0, 0, 16_000, 1).unwrap()).unwrap();
        let is_wet = |x| tile(&map, "ground", Cell::new(x, 0)) == "sea";
        let seas = (1..16_000).filter(|&x| is_wet(x) && !is_wet(x - 1)).count() as f64;
        [shares.into_iter().find(|(name, _)| name == terrain).unwrap().1, seas]
    };
    let [usual, drowned, wide] =
        [("usual", 1.0), ("drowned", 1.0), ("usual", 3.0)].map(|(preset, size)| measure(preset, "size", size, "sea"));
    assert!((drowned[0] - 0.6).abs() < 0.03 && (wide[0] - 0.2).abs() < 0.03, "{drowned:?} {wide:?}");
    assert!((1.8..4.0).contains(&(usual[1] / wide[1])), "{usual:?} {wide:?}");
    for rock in [0.0, 0.3] {
        assert!((measure("usual", "rock", rock, "rock")[0] - rock).abs() < 0.03, "{rock}");
    }
    assert!(
        refusal(&(usual_ground() + "[[presets]]\nname = 'p'\ncover.ground.grass = 0.1"))
            .contains("forms no patches of its own")
    );
}

#[test]
fn the_packs_of_the_guide_have_no_fault() {
    let guide = include_str!("../../docs/making-a-pack.md").split("## Start from your tileset").next().unwrap();
    let manifest: String = guide.split("```toml").skip(1).map(|part| part.split("```").next().unwrap()).collect();
    let rules = Pack::from_toml(&manifest).unwrap().compile().unwrap();
    assert_eq!(findings(&rules), [""; 0]);
    assert!(crate::land::validate(&rules, 2)(tileloom::check::Promise::Prefabs) > 20);
}

#[test]
fn check_says_what_prevents_a_cover() {
    let props = "[[layers]]\nname = 'props'\nspacing = 3\ntiles = [{ name = 'none' }, { name = 'tree', cover = 0.3 }]";
    let cases = [
        (usual_ground() + props, "`tree` covers", "`spacing` leaves room for only"),
        (
            ground("cover = 0.3, patch = 4", "cover = 0.01", "cover = 0"),
            "`sand` covers",
            "between terrains that cannot touch",
        ),
        (ground("cover = 0.7", "cover = 0.3", "cover = 0.4"), "`sea` covers", "add up to 140%"),
        (
            usual_ground().replace("borders = [{ on = 'grass' }],", ""),
            "`rock` covers 0.0%",
            "no tiles lead to it from `grass`",
        ),
    ];
    for (pack, what, why) in cases {
        let found = findings(&compile(&pack));
        assert!(found.iter().any(|message| message.contains(what) && message.contains(why)), "{why}: {found:?}");
    }
}

#[test]
fn a_wrong_cover_is_refused_with_its_cause() {
    assert!(refusal(&ground("cover = 20", "weight = 1", "weight = 1")).contains("write 0.2 for 20%"));
    assert!(refusal(&ground("cover = nan", "weight = 1", "weight = 1")).contains("a cover cannot be NaN"));
    assert!(refusal(&ground("cover = 0.1, patch = 0", "weight = 1", "weight = 1")).contains("a patch cannot be 0"));
    let reef = "[[layers]]\nname = 'l'\nterrains = [{ name = 'none' }, { name = 'reef', cover = 0.1, on = 'moon' }]";
    assert!(refusal(&(usual_ground() + reef)).contains("`moon`"));
    let many: String =
        (0..10).map(|n| format!("{{ name = 't{n}', cover = 0.02, borders = [{{ on = 'grass' }}] }},")).collect();
    assert!(
        refusal(&format!("[[layers]]\nname = 'l'\nterrains = [{{ name = 'grass' }}, {many}]"))
            .contains("10 fields, and the limit is 8")
    );
    let old = Pack::from_toml(&format!("{HEADER}{}", usual_ground())).unwrap().generator(Generator::V1).compile();
    assert!(old.unwrap_err().to_string().contains("generator 1 has no `cover`"));
}

#[test]
fn the_cover_that_check_reports_hardly_depends_on_the_seed() {
    let mut world = small(&overworld()).build().unwrap();
    let water = [1, 2, 3, 4].map(|seed: u64| {
        world.set_seed(seed);
        let cover = diagnose(&mut world).unwrap().cover;
        cover.into_iter().flat_map(|(_, shares)| shares).find(|(name, _)| name == "water").unwrap().1
    });
    assert!(water.iter().all(|a| water.iter().all(|b| (a - b).abs() <= 0.03)), "{water:?}");
}

#[test]
fn villages_stay_on_land_when_the_sea_covers_most() {
    let sites = "[[stamps]]\nname = 'town'\n[sites]\nspacing = 64\nkinds = [{ name = 't', stamps.town = 1 }]";
    let map = generate(&compile(&(ground("cover = 0.65, patch = 60", "cover = 0.05", "cover = 0") + sites)), 400);
    let towns = map.region().cells().filter(|&cell| map.tile(cell).unwrap().stamp() == Some("town"));
    let under: Vec<_> = towns.map(|cell| tile(&map, "ground", cell)).collect();
    assert!(under.len() > 10 && under.iter().all(|name| !name.contains("sea")), "{under:?}");
}
