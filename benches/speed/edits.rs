//! How long pins take: one at a time, in a growing pond, and many from a world file.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use tileloom::{Brush, Camera, Cell, Dab, Gpu, Offscreen, Pin, Region, Rules, World, WorldBuilder, WorldFile};

use crate::Result;
use crate::measure::median;

const PINS: i32 = 10_000;
/// About what a window shows.
const VIEW_RADIUS: u32 = 96;
const POND_SIDE: i32 = 30;

fn milliseconds(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e3)
}

/// Each pin is the first in its view, so nothing around it is cached for the search.
pub fn single_pins(name: &str, builder: WorldBuilder) -> Result {
    let (mut world, mut times, mut views) = (builder.build()?, Vec::new(), Vec::new());
    let focus = world.add_focus(Cell::default(), VIEW_RADIUS);
    for step in 0..40 {
        let cell = Cell::new(step * 1001, step * -713);
        world.move_focus(focus, cell);
        views.push(milliseconds(|| Ok(world.settle().map(drop)?))?);
        let tile = if world.tile(cell).is_some_and(|stack| stack.terrain() == "water") { "highland" } else { "water" };
        times.push(milliseconds(|| Ok(world.pin(cell, tile)?))?);
    }
    let (worst, pin, view) =
        (times.iter().copied().fold(0.0, f64::max), median(times.into_iter()), median(views.into_iter()));
    println!(
        "{name}: a pin takes {pin:.1} ms, and at worst {worst:.1}; that is {:.2}× generating its view",
        pin / view
    );
    Ok(())
}

/// Digs a pond in several orders, and undoes its last pins. A late pin should cost little more than an early one.
pub fn pond(rules: &Rules) -> Result {
    let site = dry_site(rules)?;
    for (place, shift) in [("in one chunk", 1), ("across four", 17)] {
        for (order, cells) in pond_orders() {
            let first = site + Cell::new(shift, shift);
            let mut world = World::builder(rules.clone()).build()?;
            world.add_focus(first, VIEW_RADIUS);
            world.settle()?;
            let mut pins = Vec::new();
            for cell in cells {
                pins.push(milliseconds(|| Ok(world.pin(first + cell, "water")?))?);
            }
            let mut undos = Vec::new();
            for _ in 0..50 {
                undos.push(milliseconds(|| Ok(world.undo().map(drop)?))?);
            }
            let early = median(pins[10..60].iter().copied());
            let late = median(pins[pins.len() - 50..].iter().copied());
            let undo = median(undos.into_iter());
            println!(
                "a pond {place}, {order}: an early pin takes {early:.2} ms, a late one {late:.2} ({:.1}×), and its undo {undo:.2}",
                late / early
            );
        }
    }
    Ok(())
}

/// The corner of the driest among some squares of 2×2 chunks, since a pin on water has nothing to dig.
fn dry_site(rules: &Rules) -> Result<Cell> {
    let mut world = World::builder(rules.clone()).build()?;
    let mut sites = Vec::new();
    for step in 0..8 {
        let region = Region::new(step * 1024, step * -704, 64, 64)?;
        let map = world.generate(region)?;
        let wet = region.cells().filter_map(|cell| map.tile(cell)).filter(|stack| stack.terrain() == "water");
        sites.push((wet.count(), region.first()));
    }
    Ok(sites.into_iter().min().map_or(Cell::default(), |(_, corner)| corner))
}

fn pond_orders() -> [(&'static str, Vec<Cell>); 4] {
    let rows: Vec<_> = (0..POND_SIDE.pow(2)).map(|at| Cell::new(at % POND_SIDE, at / POND_SIDE)).collect();
    let columns = rows.iter().map(|cell| Cell::new(cell.y, cell.x)).collect();
    let ring_and_angle = |cell: &Cell| {
        let [x, y] = [cell.x, cell.y].map(|at| f64::from(2 * at + 1 - POND_SIDE));
        x.abs().max(y.abs()) * std::f64::consts::TAU + y.atan2(x)
    };
    let mut spiral = rows.clone();
    spiral.sort_by(|a, b| ring_and_angle(a).total_cmp(&ring_and_angle(b)));
    let mut shuffled = rows.clone();
    shuffled.sort_by_key(|cell| BuildHasherDefault::<DefaultHasher>::new().hash_one(cell));
    [("by rows", rows), ("by columns", columns), ("in a spiral", spiral), ("at random", shuffled)]
}

/// From the file's path until the view is ready.
pub fn loading(rules: &Rules) -> Result {
    let (folder, mut empty) = (tempfile::tempdir()?, None);
    for (name, count, spacing) in
        [("no pins", 0, 0), ("pins 40 cells apart", PINS, 40), ("a lake of pins in view", PINS, 1)]
    {
        let pin = |index: i32| {
            Pin::new(Cell::new((index % 100 - 50) * spacing, (index / 100 - 50) * spacing), "relief", "water")
        };
        let path = folder.path().join(name);
        WorldFile::create(&path, &World::builder(rules.clone()).pins((0..count).map(pin)).build()?, None)?;
        let time = milliseconds(|| {
            let file = WorldFile::open(&path)?;
            let mut world = file.builder(file.pack()?.compile()?)?.build()?;
            world.add_focus(Cell::default(), VIEW_RADIUS);
            Ok(world.settle().map(drop)?)
        })?;
        println!(
            "{name}: {count} pins load and show in {time:.0} ms, {:.1}× a world without",
            time / *empty.get_or_insert(time)
        );
    }
    Ok(())
}

/// Small dabs in a wide view: the call, and then all that follows from it, beside solving that view.
pub fn paint(rules: &Rules) -> Result {
    let mut world = World::builder(rules.clone()).threads(1).build()?;
    world.add_focus(Cell::default(), 5 * VIEW_RADIUS);
    let whole = milliseconds(|| Ok(world.settle().map(drop)?))?;
    let mut turns = Vec::new();
    for step in 0..21 {
        let dab = Dab::new(Cell::new(step * 37 - 370, step * 23 % 200), 12, Brush::Biome("desert".into()));
        let before = world.stats().chunks;
        let call = milliseconds(|| Ok(world.paint(dab)?))?;
        let rest = milliseconds(|| Ok(world.settle().map(drop)?))?;
        turns.push([call, rest / whole, (world.stats().chunks - before) as f64]);
    }
    let [call, share, solved] = [0, 1, 2].map(|part| median(turns.iter().map(|turn| turn[part])));
    let (pack, resident) = (rules.id(), world.chunks().len());
    println!("{pack}: {call:.3} ms, then {solved} of {resident} chunks in {share:.2}× the time of all");
    Ok(())
}

/// A player digs a trench with a cell in each frame, at 120 frames a second. The time is that of the edit and the update.
/// With an adapter, the last row is of whole frames, which are drawn too.
pub fn digs(rules: &Rules, gpu: Option<&Gpu>) -> Result {
    const DIGS: i32 = 1000;
    const FRAME: Duration = Duration::from_micros(8333);
    type Dig = fn(&mut World, Cell, &str) -> std::result::Result<(), tileloom::WorldError>;
    let site = dry_site(rules)?;
    let ways = [("pin", World::pin as Dig, None), ("queue_pin", World::queue_pin, None), ("set", World::set, None)];
    let drawn = gpu.map(|gpu| ("queue_pin, drawn", World::queue_pin as Dig, Some(gpu)));
    for (name, dig, gpu) in ways.into_iter().chain(drawn) {
        let mut world = World::builder(rules.clone()).build()?;
        world.add_focus(site, VIEW_RADIUS);
        world.settle()?;
        let camera = Camera::new(site + Cell::new(25, 30), 12.0);
        let mut screen = gpu.map(|gpu| Offscreen::new(gpu, &world, [1280, 720])).transpose()?;
        if let Some(screen) = &mut screen {
            screen.settled_frame(&mut world, &camera, 0.0)?;
        }
        let mut times = Vec::new();
        for step in 0..DIGS {
            let (start, cell) = (Instant::now(), site + Cell::new(step % 50, step / 50 * 3));
            times.push(milliseconds(|| {
                dig(&mut world, cell, "water")?;
                world.update()?;
                Ok(screen.iter_mut().try_for_each(|screen| screen.frame(&world, &camera, 0.0).map(drop))?)
            })?);
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
        }
        let behind = world.queued_pins().len();
        let [early, late] = [&times[..100], &times[900..]].map(|own| median(own.iter().copied()));
        times.sort_by(f64::total_cmp);
        let [middle, high, worst] = [500, 990, 999].map(|rank| times[rank]);
        println!(
            "{name}: {middle:.3} ms a frame, {high:.3} at the 99th percentile and {worst:.3} at worst; \
            late digs take {:.2}× early ones, and {behind} are still queued",
            late / early
        );
    }
    Ok(())
}
