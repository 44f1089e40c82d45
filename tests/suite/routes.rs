//! Roads and rivers that a user lays between two cells.

use tileloom::{Cell, Generator, Map, Region, Route, RouteKind, Stack, WorldFile};

use crate::fixtures::{Folder, pair};
use crate::land::manifest;
use crate::support::{changed, compile, meadow, on_both_solvers, overworld, reachable, small, square};

fn joins(map: &Map, route: &Route, passes: impl Fn(Stack) -> bool) -> bool {
    reachable(map, route.from, passes).contains(&route.to)
}

#[test]
fn a_route_joins_its_ends_and_is_one_edit() {
    let region = square(-140, -140, 280);
    let mut world = small(&overworld()).build().unwrap();
    let before = world.generate(region).unwrap();
    let road = Route::new(Cell::new(-100, -60), Cell::new(90, 70), RouteKind::Road);
    let river = Route::new(Cell::new(60, -100), Cell::new(-50, 110), RouteKind::River);
    world.add_route(river.clone()).unwrap();
    world.add_route(road.clone()).unwrap();
    let map = world.generate(region).unwrap();
    assert!(joins(&map, &road, |stack| stack.tags().any(|tag| tag == "road") && !stack.is_solid()));
    assert!(joins(&map, &river, |stack| stack.tags().any(|tag| tag == "water")));
    assert_eq!(world.stats().fallback_blocks, 0);

    let file = WorldFile::parse(WorldFile::to_text(&world, None).unwrap()).unwrap();
    let mut again = file.builder(overworld()).unwrap().pool_chunks(1).build().unwrap();
    assert!(again.routes() == [river.clone(), road] && again.generate(region).unwrap() == map);
    assert!(again.remove_routes([river.to, river.from]) && again.routes().len() == 1 && again.undo().unwrap());
    assert_eq!(again.routes(), world.routes());
    assert!(world.undo().unwrap() && world.undo().unwrap() && !world.undo().unwrap());
    assert_eq!(changed(&before, &world.generate(region).unwrap()), []);
}

#[test]
fn a_route_of_edge_tiles_gets_there_even_across_the_sea() {
    let rules = compile(&manifest("square"));
    for (seed, kind) in (0..6_u64).zip([RouteKind::Road, RouteKind::River].into_iter().cycle()) {
        let route = Route::new(Cell::new(-61, 17 * seed as i32 - 40), Cell::new(70, 3), kind);
        let mut world = small(&rules).seed(seed).routes([route.clone()]).build().unwrap();
        let map = world.generate(square(-160, -160, 320)).unwrap();
        assert!(joins(&map, &route, |stack| stack.names().any(|name| name.starts_with(&format!("{kind}_")))), "{seed}");
        assert_eq!(world.stats().fallback_blocks, 0);
    }
}

#[test]
fn the_longest_route_is_one_piece_among_prefabs() {
    let rules = compile(&manifest("triangle"));
    for kind in [RouteKind::Road, RouteKind::River] {
        let route = Route::new(Cell::new(-1024, -20), Cell::new(1024, 30), kind).made_of("sand");
        let mut world = small(&rules).routes([route.clone()]).build().unwrap();
        let map = world.generate(Region::new(-1100, -400, 2200, 800).unwrap()).unwrap();
        let reached = reachable(&map, route.from, |stack| stack.names().any(|name| name == "sand"));
        assert!(reached.contains(&route.to), "the {kind} ends at {:?}", reached.iter().max_by_key(|cell| cell.x));
    }
}

#[test]
fn a_pack_without_rivers_lays_its_water_and_any_terrain_that_is_named() {
    let river = Route::new(Cell::new(-50, 9), Cell::new(40, -20), RouteKind::River);
    let road = Route::new(Cell::new(-20, -40), Cell::new(10, 40), RouteKind::Road).made_of("yellow_grass");
    for route in [river, road] {
        let map = on_both_solvers(|| small(&meadow()).routes([route.clone()]), square(-80, -80, 160));
        let tile = route.tile.as_deref().unwrap_or("water");
        assert!(joins(&map, &route, |stack| stack.names().any(|name| name == tile)), "{tile}");
    }
}

#[test]
fn a_route_that_cannot_be_laid_is_refused_with_its_cause() {
    let refusal = |builder: tileloom::WorldBuilder, route: Route| {
        builder.build().unwrap().add_route(route).unwrap_err().to_string()
    };
    let road = |x| Route::new(Cell::new(0, 0), Cell::new(x, 0), RouteKind::Road);
    let bare = compile(
        "[[layers]]\nname = 'l'\ntiles = [{ name = 'a' }, { name = 'b', east = 'x' }, { name = 'c', west = 'x' }]",
    );
    assert!(refusal(small(&bare), road(5)).contains("the pack has no roads, and no tile is called like one"));
    assert!(refusal(small(&bare), road(5).made_of("b")).contains("cannot stand beside itself"));
    assert!(refusal(small(&meadow()), road(5).made_of("wter")).contains("did you mean `water`?"));
    assert!(refusal(small(&meadow()), road(0)).contains("0 cells apart"));
    assert!(refusal(small(&meadow()), road(2049)).contains("the limit is 1 to 2048"));
    assert!(refusal(small(&meadow()).generator(Generator::V1), road(5)).contains("generator 1 has no routes"));
    // One that was stored is kept.
    let world = small(&bare).routes([road(5)]).build().unwrap();
    assert!(world.routes().len() == 1 && world.misfits()[0].cell() == Some(Cell::new(0, 0)));
}

#[test]
fn the_command_lays_a_river_in_an_imported_tileset() {
    let folder = Folder::new();
    folder.tsx("tiles.tsx", &pair(1, 2), "");
    folder.succeeds("route r.world --pack tiles.tsx --preset grass --from 40,45 --to 58,45 --as river");
    folder.succeeds("route r.world --from 40,45 --to 58,45 --as river");
    let open = || {
        let file = WorldFile::open(folder.path("r.world")).unwrap();
        file.builder(file.pack().unwrap().compile().unwrap()).unwrap().pool_chunks(1).build().unwrap()
    };
    let mut world = open();
    let map = world.generate(Region::new(32, 32, 32, 24).unwrap()).unwrap();
    assert!(
        world.routes().len() == 1 && joins(&map, &world.routes()[0], |stack| stack.names().any(|name| name == "water"))
    );
    folder.refuses("route r.world --from 0,0 --to 9,9 --as road", "name the terrain or the tiles to lay");
    folder.refuses("route r.world --from 0,0 --to 9,9 --remove", "there is no route between");
    folder.succeeds("route r.world --from 58,45 --to 40,45 --remove");
    assert_eq!(open().routes(), []);
}
