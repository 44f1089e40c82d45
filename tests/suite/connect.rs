//! `[connect]`, on random styles, checked by a flood fill of its own.

use std::collections::HashSet;

use proptest::prelude::*;
use tileloom::{Cell, Pack, Region};

use crate::random_rules::{check, places};
use crate::support::{HEADER, compile, name, on_both_solvers, small, square};

/// Wherever the plan leaves a choice, both tiles are as likely, which would leave countless pockets.
const CAVES: &str = "fields.depth.octaves = { 64 = 0.8 }
    layers = [{ name = 'l', tiles = [{ name = 'wall', gameplay.solid = true }, { name = 'floor', gameplay.tags = 'open' }] }]
    stamps = [{ name = 'way' }, { name = 'door' }, { name = 'spot' }, { name = 'hollow' }, { name = 'rest' }]
    [connect]
    layer = 'l'
    tag = 'open'
    stamps = { way = 'way', door_x = 'door', door_y = 'door', spot = 'spot', hollow = 'hollow', rest = 'rest' }
    ";

fn styles() -> impl Strategy<Value = (u32, String)> {
    let share = || prop::sample::select(&[0.0, 0.5, 1.0][..]);
    let style = move |spacing: u32| {
        (1..=spacing - 4, any::<bool>(), 1..=4, [share(), share(), share(), share(), share()]).prop_map(move |(least, rough, width, shares)| {
            let [rooms, loops, spots, hollows, wander] = shares;
            format!("size = [{least}, {}], rough = {rough}, width = {width}, rooms = {rooms}, loops = {}, spots = {spots}, hollows = {hollows}, wander = {wander}", spacing - 4, loops / 4.0)
        })
    };
    (8..22_u32).prop_flat_map(move |spacing| {
        [style(spacing), style(spacing)].prop_map(move |[deep, other]| {
            (spacing, format!("spacing = {spacing}\nstyles = [{{ when.depth.above = 0, {deep} }}, {{ {other} }}]"))
        })
    })
}

#[test]
fn every_floor_is_reached_whatever_the_styles() {
    let seen = std::cell::RefCell::new(HashSet::new());
    check(60, (styles(), any::<u64>(), places()), |((spacing, styles), seed, (x, y))| {
        let centre = Cell::new(x as i32, y as i32);
        let map = small(&compile(&format!("{CAVES}{styles}")))
            .seed(seed)
            .build()
            .unwrap()
            .generate(Region::around(centre, [70 + 5 * spacing; 2]))
            .unwrap();
        let is_floor = |cell: &Cell| name(&map, 0, *cell) == Some("floor");
        let inner = Vec::from_iter(Region::around(centre, [70; 2]).cells().filter(is_floor));
        let (mut reached, mut frontier) = (HashSet::new(), vec![inner[0]]);
        while let Some(cell) = frontier.pop() {
            if is_floor(&cell) && reached.insert(cell) {
                frontier.extend([(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| Cell::new(cell.x + dx, cell.y + dy)));
            }
        }
        assert_eq!(inner.iter().find(|cell| !reached.contains(cell)), None);
        assert!(inner.len() < 141 * 141 && (x.abs().max(y.abs()) > 70 || reached.contains(&Cell::default())));
        seen.borrow_mut()
            .extend(square(x, y, 70).cells().map(|cell| map.tile(cell).unwrap().stamp().map(str::to_owned)));
    });
    assert_eq!(seen.into_inner().len(), 6, "each stamp, and edges, which have none");
}

#[test]
fn both_solvers_follow_the_plan() {
    let rules =
        compile(&CAVES.replace("{ name = 'wall',", "{ name = 'pillar', north = 'a', south = 'a' }, { name = 'wall',"));
    let map = on_both_solvers(|| small(&rules), square(-30, -30, 60));
    for stack in map.region().cells().map(|cell| map.tile(cell).unwrap()) {
        assert!(
            stack
                .stamp()
                .filter(|&stamp| stamp != "spot")
                .is_none_or(|stamp| matches!(stamp, "way" | "door") == (stack.terrain() == "floor"))
        );
    }
}

#[test]
fn a_plan_that_cannot_be_kept_is_refused() {
    for (from, to, message) in [
        ("tag = 'open'", "tag = 'opne'", "no tile with the tag `opne`"),
        ("rest = 'rest'", "rest = 'way'", "no tile without the tag `open`"),
        ("{ name = 'way' }", "{ name = 'way', force.l = 'wall' }", "no tile with the tag `open`"),
        (
            "{ name = 'way' }",
            "{ name = 'first', when.depth.above = 0 }, { name = 'way' }",
            "could lie elsewhere, or be hidden",
        ),
        ("name = 'l',", "name = 'l', follows = true,", "cannot be connected"),
        ("layer = 'l'", "layer = 'l'\nspacing = 10\nstyles = [{ size = [4, 9] }]", "a room's side cannot be 9"),
        ("layer = 'l'", "layer = 'l'\nstyles = [{ when.depth.above = 0 }]", "the last style has a `when`"),
    ] {
        let error = Pack::from_toml(&format!("{HEADER}{}", CAVES.replace(from, to)))
            .and_then(|pack| pack.compile())
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}
