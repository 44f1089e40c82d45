//! Generator 2: weights give the mix that they ask for, on both solvers.

use tileloom::{Generator, Map, Pack, Rules, WorldFile};

use crate::support::{compile_for, cover, obeys_links, on_both_solvers, small, square};

fn isles(border_weight: f64) -> String {
    format!(
        "layers = [{{ name = 'l', terrains = [{{ name = 'sea' }}, \
        {{ name = 'land', borders = [{{ on = 'sea', prefix = 'shore', weight = {border_weight} }}] }}] }}]\n"
    )
}

fn generate(rules: &Rules, side: i64) -> Map {
    small(rules).build().unwrap().generate(square(0, 0, side)).unwrap()
}

#[test]
fn a_rare_border_is_rare_and_both_terrains_stay() {
    for (weight, most) in [(0.01, 0.12), (0.001, 0.05)] {
        let map = generate(&compile_for(Generator::V2, &isles(weight)), 512);
        let [shore, sea, land] = ["shore", "sea", "land"].map(|name| cover(&map, "l", name));
        assert!(shore < most && sea.min(land) > 0.15, "{weight}: {shore} {sea} {land}");
    }
    assert!(cover(&generate(&compile_for(Generator::V1, &isles(0.001)), 128), "l", "shore") > 0.4);
}

#[test]
fn a_tile_of_weight_zero_stays_out_unless_it_is_needed() {
    let tile = |mask: usize| {
        let corners = [1, 2, 4, 8].map(|bit| if mask & bit == 0 { "sea" } else { "land" });
        let (kind, weight) = if [6, 9].contains(&mask) { ("diagonal", 0) } else { ("shore", 1) };
        format!("{{ name = '{kind}_{mask}', corners = {corners:?}, weight = {weight} }},")
    };
    let tiles = String::from_iter((1..15).map(tile));
    let pack =
        format!("layers = [{{ name = 'l', terrains = [{{ name = 'sea' }}, {{ name = 'land' }}], tiles = [{tiles}] }}]");
    let rules = compile_for(Generator::V2, &pack);
    let map = on_both_solvers(|| small(&rules), square(0, 0, 128));
    assert!(cover(&map, "l", "diagonal") < 0.001 && cover(&map, "l", "shore") > 0.5);
    assert!(cover(&generate(&compile_for(Generator::V1, &pack), 128), "l", "diagonal") > 0.05);

    let biomes = "fields.e.octaves = { 32 = 1.0 }
        biomes = [{ name = 'ocean', when.e.below = 0.0, terrains.l = 'sea' }, { name = 'plains', terrains.l = 'land' }]";
    let rules = compile_for(Generator::V2, &(isles(0.0) + biomes));
    let map = on_both_solvers(|| small(&rules), square(0, 0, 128));
    assert!(obeys_links(&map) && cover(&map, "l", "shore") > 0.02);
    assert!(map == generate(&compile_for(Generator::V2, &(isles(1.0) + biomes)), 128));
}

#[test]
fn each_preset_gets_its_own_order_on_both_solvers_and_a_file_keeps_the_generator() {
    let rules = Pack::builtin("meadow").unwrap().generator(Generator::V2).compile().unwrap();
    for preset in [rules.presets().next().unwrap(), "plain"] {
        let map = on_both_solvers(|| small(&rules).preset(preset), square(-20, -20, 64));
        let text = WorldFile::to_text(&small(&rules).preset(preset).build().unwrap(), None).unwrap();
        let builder = WorldFile::parse(text).unwrap().builder(crate::support::meadow()).unwrap();
        let mut again = builder.pool_chunks(1).build().unwrap();
        assert!(obeys_links(&map) && again.generator() == Generator::V2);
        assert!(again.generate(map.region()).unwrap() == map, "{preset}");
    }
}

#[test]
fn a_tile_appears_although_all_that_fits_beside_it_has_weight_0() {
    let rules = compile_for(
        Generator::V2,
        "[[layers]]\nname = 'l'\ntiles = [{ name = 'lawn' }, { name = 'yard', weight = 0, south = 'eaves' }, \
         { name = 'house', weight = 0.1, north = 'eaves' }]",
    );
    let map = generate(&rules, 64);
    assert!((0.03..0.15).contains(&cover(&map, "l", "house")), "{}", cover(&map, "l", "house"));
}

#[test]
fn a_shore_of_weight_0_that_two_terrains_need_stays_a_thin_line() {
    let pack = "[[layers]]
        name = 'l'
        terrains = [{ name = 'land' }, { name = 'shore', weight = 0, borders = [{ on = 'land', weight = 0 }] }, { name = 'sea', borders = [{ on = 'shore' }] }]
        [fields.f]
        octaves.32 = 1
        [[biomes]]
        name = 'ocean'
        when.f.below = 0
        terrains.l = 'sea'
        [[biomes]]
        name = 'plains'
        terrains.l = 'land'";
    let [first, second] =
        [Generator::V1, Generator::V2].map(|own| cover(&generate(&compile_for(own, pack), 256), "l", "shore"));
    assert!(second < 1.1 * first, "{first} {second}");
}
