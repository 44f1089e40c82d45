//! Where things are, beside the tiles that are then solved.

use serde_json::Value;
use tileloom::{Brush, Cell, Dab, Pack, Region, Route, RouteKind, WORLD_LIMIT, Way, World, WorldError};

use crate::fixtures::Folder;
use crate::support::{command, meadow, overworld, run, small, square};

fn distance(one: Cell, other: Cell) -> f64 {
    f64::from(one.x - other.x).hypot((one.y - other.y).into())
}

#[test]
fn the_biome_of_any_cell_is_that_of_its_tiles() {
    let hexworld = Pack::builtin("hexworld").unwrap().compile().unwrap();
    let lower = Dab::new(Cell::new(30, 10), 25, Brush::Raise { field: "elevation".into(), by: -0.4 });
    let painted = small(&meadow()).dabs([Dab::new(Cell::new(-20, 0), 15, Brush::Biome("desert".into())), lower]);
    for builder in [small(&overworld()), painted, small(&hexworld), small(&meadow()).preset("plain")] {
        let mut world = builder.build().unwrap();
        for region in [square(-64, -64, 128), square(i64::from(WORLD_LIMIT) - 63, 5000, 64)] {
            let found = Vec::from_iter(region.cells().map(|cell| world.biome(cell).map(str::to_owned)));
            let map = world.generate(region).unwrap();
            for (cell, biome) in region.cells().zip(found) {
                assert_eq!(biome.as_deref(), map.tile(cell).unwrap().biome(), "{cell}");
            }
        }
        assert_eq!(world.biome(Cell::new(i32::MAX, 0)), None);
    }
}

/// The share of a way's points near its middle at which the tiles pass a test.
fn share_along(world: &mut World, way: &Way, test: impl Fn(tileloom::Stack) -> bool) -> f64 {
    let cells = Vec::from_iter(way.points.iter().map(|[x, y]| Cell::new(x.round() as i32, y.round() as i32)));
    let middle = cells[cells.len() / 2];
    let map = world.generate(square(i64::from(middle.x) - 24, i64::from(middle.y) - 24, 48)).unwrap();
    let passed = Vec::from_iter(cells.into_iter().filter_map(|cell| map.tile(cell)).map(test));
    passed.iter().filter(|&&is| is).count() as f64 / passed.len() as f64
}

#[test]
fn landmarks_are_where_they_are_listed_and_keep_their_ids() {
    let mut world = small(&overworld()).seed(3).build().unwrap();
    let area = square(-700, -700, 1400);
    let (sites, roads, rivers) = (world.sites(area).unwrap(), world.roads(area).unwrap(), world.rivers(area).unwrap());
    assert!(sites.len() > 4 && roads.len() > 3 && rivers.len() > 1 && world.stats().blocks == 0);

    // Another world finds the same from the quarters of the area.
    let other = small(&overworld()).seed(3).build().unwrap();
    let quarters = [[0, 0], [-700, 0], [0, -700], [-700, -700]].map(|[x, y]| square(x, y, 700));
    let in_quarters = Vec::from_iter(quarters.iter().flat_map(|&own| other.sites(own).unwrap()));
    assert!(in_quarters.len() == sites.len() && sites.iter().all(|site| in_quarters.contains(site)));
    let ways = quarters.map(|own| [other.roads(own).unwrap(), other.rivers(own).unwrap()].concat()).concat();
    assert!(roads.iter().chain(&rivers).all(|way| ways.contains(way)));
    let ids = sites.iter().map(|site| site.id).chain(roads.iter().chain(&rivers).map(|way| way.id));
    let names = std::collections::BTreeSet::from_iter(ids.map(|id| id.to_string()));
    assert!(names.len() == sites.len() + roads.len() + rivers.len() && names.contains("site:0,0"), "{names:?}");

    let around = world.sites(square(-2000, -2000, 4000)).unwrap();
    for road in roads.iter().filter(|road| road.sites.len() == 2).take(3) {
        for (id, [x, y]) in road.sites.iter().zip([road.points[0], *road.points.last().unwrap()]) {
            let site = around.iter().find(|site| site.id == *id).unwrap();
            assert!(distance(site.cell, Cell::new(x as i32, y as i32)) <= site.radius + 2.0, "{site:?} {x} {y}");
        }
        assert_eq!(share_along(&mut world, road, |stack| stack.tags().any(|tag| tag == "road")), 1.0);
    }
    for river in rivers.iter().take(2) {
        assert!(share_along(&mut world, river, |stack| stack.names().any(|name| name.contains("water"))) > 0.9);
    }

    let place = square(5000, 5000, 1);
    world.add_route(Route::new(place.first(), Cell::new(5060, 5010), RouteKind::Road)).unwrap();
    assert!(world.roads(place).unwrap().iter().any(|road| road.id.to_string() == "route:road:5000,5000:5060,5010"));
    assert!(matches!(world.roads(Region::new(0, 0, 8193, 1).unwrap()), Err(WorldError::OutOfRange { .. })));
    world.set_preset("plain").unwrap();
    assert!(world.sites(area).unwrap().is_empty() && world.rivers(area).unwrap().is_empty());
    assert!(world.nearest_sites("village", Cell::new(0, 0), 1).unwrap().is_empty());
}

#[test]
fn the_nearest_is_the_nearest_of_all() {
    let world = small(&overworld()).seed(3).build().unwrap();
    let near = Cell::new(310, -420);
    let mut all = world.sites(square(-2500, -3000, 5500)).unwrap();
    all.retain(|site| site.kind == "ruin");
    all.sort_by(|a, b| distance(a.cell, near).total_cmp(&distance(b.cell, near)));
    assert_eq!(world.nearest_sites("ruin", near, 4).unwrap(), all[..4]);

    let (world, mut close) = (small(&meadow()).build().unwrap(), 0);
    for biome in ["lake", "forest", "beach", "desert", "ocean"] {
        let found = world.nearest_biome(biome, Cell::new(0, 0)).unwrap().unwrap();
        assert_eq!(world.biome(found), Some(biome));
        let cells = square(-45, -45, 91).cells().filter(|&cell| world.biome(cell) == Some(biome));
        if let Some(least) = cells.map(|cell| distance(cell, Cell::new(0, 0))).reduce(f64::min) {
            assert!(distance(found, Cell::new(0, 0)) <= least + 1e-9, "{biome}");
            close += 1;
        }
    }
    assert!(close > 1);
    assert!(world.nearest_biome("ocean", Cell::new(WORLD_LIMIT, -WORLD_LIMIT)).unwrap().is_some());
    assert!(world.nearest_biome("dessert", near).unwrap_err().to_string().contains("`desert`"));
}

#[test]
fn find_prints_what_the_library_finds() {
    let folder = Folder::new();
    let (status, out, err) =
        run(&mut command(folder.root(), "find --seed 3 --site village --near -900,40 --count 2 --json"));
    assert_eq!(status, 0, "{err}");
    let sites = small(&overworld()).seed(3).build().unwrap().nearest_sites("village", Cell::new(-900, 40), 2).unwrap();
    let object = |site: &tileloom::Site| serde_json::json!({"kind": "village", "x": site.cell.x, "y": site.cell.y, "id": site.id.to_string()});
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap(), Value::from_iter(sites.iter().map(object)));
    assert!(folder.succeeds("find meadow --preset plain --biome lake --json").contains("has no `lake` near 0,0"));
    folder.refuses("find meadow --site village", "the pack has no site `village`");
}
