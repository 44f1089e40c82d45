//! Prefabs that are written in the manifest: at sites, scattered, and at the spawn.

use tileloom::Cell;
use tileloom::check::Promise;

use crate::land::{GRIDS, manifest, tile, validate};
use crate::support::{compile, cover, findings, reachable, refusal, small, square};

#[test]
fn prefabs_are_whole_on_every_grid() {
    for grid in GRIDS {
        assert!(validate(&compile(&manifest(grid)), 2)(Promise::Prefabs) > 200, "{grid}");
    }
}

#[test]
fn roads_meet_the_lanes_of_a_site_and_nothing_else_stands_in_it() {
    let map = small(&compile(&manifest("square"))).build().unwrap().generate(square(-200, -200, 400)).unwrap();
    let is_house = |cell: Cell| tile(&map, "props", cell) == "house";
    let inner = square(-180, -180, 360);
    let firsts: Vec<_> = inner.cells().filter(|&cell| is_house(cell) && is_house(cell + Cell::new(2, 0))).collect();
    let mut joined = 0;
    for first in firsts.iter().map(|&house| house - Cell::new(1, 0)) {
        let row = |y: i32, layer| Vec::from_iter((0..5).map(|x| tile(&map, layer, first + Cell::new(x, y))));
        assert_eq!(
            [0, 1, 2].map(|y| row(y, "props").join(" ").replace("none", ".")),
            [". house . house .", ". . . . .", ". . house . ."]
        );
        assert_eq!([0, 1, 2].map(|y| row(y, "roads")), [["none"; 5], ["road_10"; 5], ["none"; 5]]);
        assert_eq!(row(0, "ground"), ["grass"; 5]);
        let roads =
            reachable(&map, first + Cell::new(0, 1), |stack| stack.names().any(|name| name.starts_with("road_")));
        joined += usize::from(roads.len() > 30);
    }
    assert!(firsts.len() > 20 && 10 * joined > 8 * firsts.len(), "{joined} of {}", firsts.len());
}

#[test]
fn a_scattered_prefab_has_its_share_of_the_ground_that_fits() {
    let pack = |cover: f64| {
        format!(
            "[[layers]]
            name = 'ground'
            terrains = [{{ name = 'grass' }}, {{ name = 'sand', cover = 0.4, patch = 24, borders = [{{ on = 'grass' }}] }}]
            [[layers]]
            name = 'things'
            opt_in = true
            tiles = [{{ name = 'none' }}, {{ name = 'hut', size = [2, 2] }}, {{ name = 'fence' }}]
            [[prefabs]]
            name = 'yard'
            cover = {cover}
            rows = ['++++', '+..+', '+H.+', '++++']
            legend = {{ '+' = {{ tiles = ['sand', 'fence'] }}, '.' = 'sand', H = 'hut' }}"
        )
    };
    let rules = compile(&pack(0.05));
    let map = small(&rules).build().unwrap().generate(square(0, 0, 640)).unwrap();
    let sand = map.region().cells().filter(|&cell| map.tile(cell).unwrap().biome() == Some("sand")).count() as f64
        / 640.0
        / 640.0;
    let share = (cover(&map, "things", "hut") + cover(&map, "things", "fence")) / sand;
    assert!((0.85..1.15).contains(&(share / 0.05)), "{share}");
    let mut huts = map.region().cells().filter(|&cell| tile(&map, "things", cell).starts_with("hut"));
    assert!(huts.all(|cell| map.tile(cell).unwrap().biome() == Some("sand")));
    assert!(findings(&compile(&pack(0.6))).iter().any(|message| message.contains("too little ground that fits")));
}

#[test]
fn the_spawn_lies_before_an_entrance_of_its_site() {
    let rules = compile(&(manifest("square") + "[spawn]\nsite = 'hamlet'\ndistance = 12\nstamps.road = 1"));
    assert!(validate(&rules, 3)(Promise::WayOut) == 3);
    let map = small(&rules).build().unwrap().generate(square(-20, -20, 40)).unwrap();
    let roads = reachable(&map, Cell::new(0, 0), |stack| stack.names().any(|name| name.starts_with("road_")));
    assert!(roads.iter().any(|&cell| cell.y == 0 && tile(&map, "props", cell - Cell::new(0, 1)) == "house"));

    let inside = manifest("square").replacen("name = 'hamlet'", "name = 'hamlet'\nspawn = [3, 1]", 1);
    let rules = compile(&(inside + "[spawn]\nsite = 'hamlet'\nstamps.road = 0"));
    let map = small(&rules).build().unwrap().generate(square(-5, -5, 10)).unwrap();
    assert!([[-2, -1], [0, -1], [-1, 1]].into_iter().all(|[x, y]| tile(&map, "props", Cell::new(x, y)) == "house"));
}

#[test]
fn a_wrong_prefab_is_refused_with_its_cause() {
    let layers = "[[layers]]\nname = 'g'\nterrains = [{ name = 'grass' }, { name = 'sea', borders = [{ on = 'grass' }] }]
        [[layers]]\nname = 't'\ntiles = [{ name = 'none' }, { name = 'barn', size = [2, 2] }]\n[[prefabs]]\nname = 'p'\n";
    let wide = format!("rows = ['{}']\nlegend.a = 'sea'", "a".repeat(65));
    let cases = [
        ("", "has no cells"),
        ("map = 'p.tmx'", "needs a pack in a folder"),
        ("rows = ['ab']\nlegend.a = 'sea'", "`b` is not in the legend"),
        ("rows = ['a']\nlegend = { a = 'sea', bb = 'sea' }", "`bb` cannot stand for a cell"),
        ("rows = ['a']\nlegend.a = 'see'", "did you mean `sea`?"),
        ("rows = ['ab']\nlegend = { a = 'sea', b = 'grass' }", "`sea` at 0,0 does not fit `grass` at 1,0"),
        ("rows = ['b']\nlegend.b = 'barn'", "reaches outside it"),
        ("rows = ['...', 'bb.']\nlegend = { b = 'barn', '.' = 'grass' }", "overlaps"),
        ("rows = ['a']\nlegend.a = 'sea'\nentrances = [[1, 0]]", "lies outside its prefab"),
        ("rows = ['a']\nlegend.a = 'sea'\non = 'sea'", "no part of the world has only these terrains"),
        ("rows = ['a']\nlegend.a = 'sea'\n[[sites.kinds]]\nname = 's'", "lays nothing"),
        (&wide, "1 to 64 cells a side"),
    ];
    for (keys, why) in cases {
        let message = refusal(&format!("{layers}{keys}"));
        assert!(message.contains(why), "{keys}: {message}");
    }
    let unused = findings(&compile(&format!("{layers}rows = ['a']\nlegend.a = 'sea'")));
    assert_eq!(unused, ["the prefab `p` is never placed"]);
}
