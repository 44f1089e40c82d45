//! Warp, ridges and slopes, and that single questions see what the solvers see.

use tileloom::{Cell, World};

use crate::support::{compile, on_both_solvers, small, square};

const LAYER: &str = "layers = [{ name = 'l', tiles = [{ name = 't' }] }]\n";
const HEIGHT: &str = "[fields.height]\noctaves = { 2048 = 0.3, 64 = 0.5 }\n";

fn world(tables: &str) -> World {
    small(&compile(&format!("{LAYER}{tables}"))).build().unwrap()
}

fn samples(world: &World, field: &str) -> Vec<f64> {
    square(0, 0, 60).cells().map(|cell| world.field(field, Cell::new(cell.x * 44, cell.y * 44)).unwrap()).collect()
}

#[test]
fn biomes_and_stamps_follow_the_fields_that_a_game_reads() {
    let rules = compile(&format!(
        "{LAYER}biomes = [{{ name = 'hills', when.height.above = 0.125 }}, {{ name = 'plains' }}]\n\
        stamps = [{{ name = 'steep', when.slope.above = 0.75 }}]\nwarp = {{ 4096 = 900, 64 = 20 }}\n\
        {HEIGHT}offset = 0.1\nridges = {{ 1024 = 0.1, 32 = 0.2 }}\n[fields.slope]\nslope_of = 'height'"
    ));
    let map = on_both_solvers(|| small(&rules), square(-900, 230, 100));
    let mut counts = [0; 2];
    for stack in map.region().cells().map(|cell| map.tile(cell).unwrap()) {
        let classes = [("height", 0.125, stack.biome() == Some("hills")), ("slope", 0.75, stack.stamp().is_some())];
        for (count, (field, bound, is_above)) in counts.iter_mut().zip(classes) {
            let value = stack.field(field).unwrap();
            assert!((value - bound).abs() < 1e-4 || (value > bound) == is_above, "{field} {value}");
            *count += usize::from(is_above);
        }
    }
    assert!(counts.iter().all(|count| (200..9800).contains(count)), "{counts:?}");
}

#[test]
fn a_slope_is_the_rise_over_100_cells() {
    let world = world(&format!("{HEIGHT}[fields.slope]\nslope_of = 'height'"));
    for cell in square(0, 0, 20).cells().map(|cell| Cell::new(cell.x * 12, cell.y * 12)) {
        let rise = |dx, dy| {
            world.field("height", Cell::new(cell.x + dx, cell.y + dy)).unwrap() - world.field("height", cell).unwrap()
        };
        let exact = rise(4, 0).hypot(rise(0, 4)) * 25.0;
        assert!((exact - 1e-3..=exact * 1.12 + 1e-3).contains(&world.field("slope", cell).unwrap()));
    }
}

#[test]
fn ridges_roughen_only_high_ground_and_warp_moves_everything() {
    let smooth = samples(&world(HEIGHT), "height");
    let ridged = samples(&world(&format!("{HEIGHT}ridges = {{ 32 = 0.3 }}")), "height");
    let changes =
        |test: fn(f64) -> bool| smooth.iter().zip(&ridged).filter(move |(low, _)| test(**low)).map(|(a, b)| b - a);
    assert!(changes(|height| height <= 0.0).all(|change| change == 0.0));
    let (sum, size) =
        changes(|height| height > 0.1).fold((0.0, 0.0), |(sum, size), change| (sum + change, size + change.abs()));
    assert!(size > 10.0 && sum.abs() < size / 4.0, "{sum} of {size}");
    for warp in ["2048 = 300", "128 = 30"] {
        let warped = samples(&world(&format!("warp.{warp}\n{HEIGHT}")), "height");
        assert!(smooth.iter().zip(warped).filter(|(a, b)| *a != b).count() > smooth.len() * 9 / 10);
    }
}

#[test]
fn the_spawn_eases_a_field_into_its_bounds_and_leaves_far_land_alone() {
    let sunk = format!("stamps = [{{ name = 's' }}]\n{HEIGHT}offset = -1\n");
    let (before, after) = (world(&sunk), world(&format!("{sunk}[spawn]\nstamps.s = 1\nfields.height.above = 0.1")));
    assert!((after.field("height", Cell::new(0, 0)).unwrap() - 0.1).abs() < 0.005);
    assert_eq!(before.field("height", Cell::new(900, 0)), after.field("height", Cell::new(900, 0)));
}
