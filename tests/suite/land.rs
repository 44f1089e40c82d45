//! A pack without art that has cover, paths, prefabs and sites, on any grid.

use tileloom::check::{Promise, Validator};
use tileloom::{Cell, Map, Rules};

use crate::support::small;

pub const GRIDS: [&str; 3] = ["square", "hex", "triangle"];

/// A tile for every shape of a path, named `NAME_MASK`. The bits of the mask are its sides, clockwise.
pub fn path_tiles(name: &str, sides: usize) -> String {
    let tile = |mask: usize| {
        let edges: Vec<_> = (0..sides).map(|side| if mask >> side & 1 != 0 { name } else { "open" }).collect();
        format!("{{ name = '{name}_{mask}', edges = {edges:?}, empty = false }},\n")
    };
    (1..1 << sides).map(tile).collect()
}

/// Hexes have no terrains, so a biome lays their sea. Triangles have no edge paths, so their roads are a terrain.
pub fn manifest(grid: &str) -> String {
    let ground = match grid {
        "hex" => {
            "tiles = [{ name = 'grass', sides = 'land', up = 'soil' }, { name = 'sand', weight = 0, sides = ['land', 'sea'] }, { name = 'sea', sides = 'sea' }]
            [fields.height]
            octaves = { 128 = 0.8, 32 = 0.1 }
            [[biomes]]
            name = 'ocean'
            when.height.below = -0.2
            weights.ground.grass = 0
            [[biomes]]
            name = 'plains'
            weights.ground.sea = 0"
        }
        _ => {
            "terrains = [
                { name = 'grass', up = 'soil' },
                { name = 'sand', cover = 0.04, borders = [{ on = 'grass' }] },
                { name = 'sea', cover = 0.2, patch = 70, borders = [{ on = 'sand' }] },
            ]"
        }
    };
    let (fall, dry) = if grid == "hex" {
        ("downhill = 'height'\nsea_level = -0.2", "when.height.above = -0.15")
    } else {
        ("into = 'sand'", "")
    };
    let [(roads, road), (rivers, river)] = ["road", "river"].map(|name| match grid {
        "triangle" => (
            format!("terrains = [{{ name = 'none' }}, {{ name = '{name}', borders = [{{ on = 'none' }}] }}]"),
            name.to_owned(),
        ),
        _ => (
            format!("tiles = [{{ name = 'none' }},\n{}]", path_tiles(name, if grid == "hex" { 6 } else { 4 })),
            format!("{name}_*"),
        ),
    });
    let lane = match grid {
        "square" => "'road_10'",
        "hex" => "'road_18'",
        _ => "{ stamp = 'road' }",
    };
    format!(
        "topology = '{grid}'
        [[layers]]
        name = 'ground'
        {ground}
        [[layers]]
        name = 'rivers'
        opt_in = true
        {rivers}
        [[layers]]
        name = 'roads'
        opt_in = true
        {roads}
        [[layers]]
        name = 'props'
        spacing = 1
        tiles = [
            {{ name = 'none' }},
            {{ name = 'tree', cover = 0.1, down = 'soil', gameplay.solid = true }},
            {{ name = 'house', weight = 0, gameplay.solid = true }},
            {{ name = 'tent', weight = 0, down = 'soil' }},
        ]
        [[stamps]]
        name = 'crossing'
        over = ['road', 'river']
        force = {{ {crossing} }}
        clear = 'props'
        [[stamps]]
        name = 'road'
        force.roads = '{road}'
        clear = 'props'
        [[stamps]]
        name = 'river'
        force.rivers = '{river}'
        clear = 'props'
        [[prefabs]]
        name = 'hamlet'
        rows = ['.H.H.', '#####', '..H..']
        legend = {{ '.' = {{ tiles = [] }}, H = 'house', '#' = {lane} }}
        [[prefabs]]
        name = 'camp'
        cover = 0.004
        rows = ['A A', ' A ']
        legend.A = 'tent'
        {dry}
        [sites]
        spacing = 64
        [[sites.kinds]]
        name = 'hamlet'
        prefab = 'hamlet'
        {dry}
        [roads]
        stamps.road = 1.5
        {dry}
        [rivers]
        {fall}
        spacing = 64
        reach = 192
        stamps.river = 0.8
        ",
        crossing = if grid == "triangle" { "roads = 'road', rivers = 'river'" } else { "" },
    )
}

/// Validates some worlds, and returns how much was looked at for a promise.
#[track_caller]
pub fn validate(rules: &Rules, seeds: u64) -> impl Fn(Promise) -> u64 {
    let (mut world, mut validator) = (small(rules).build().unwrap(), Validator::new(rules));
    for seed in 0..seeds {
        world.set_seed(seed);
        validator.validate(&mut world).unwrap();
    }
    assert!(validator.tallies().all(|(_, tally)| tally.faults == 0), "{validator:#?}");
    move |wanted| validator.tallies().find(|(promise, _)| *promise == wanted).unwrap().1.checked
}

/// The name of the tile of a layer in a cell, which is empty outside the map.
pub fn tile<'a>(map: &'a Map, layer: &str, cell: Cell) -> &'a str {
    map.tile(cell).map_or("", |stack| map.rules().tile_name(stack.get(map.rules().layer(layer).unwrap())))
}
