//! How long pins take: one at a time, and many from a world file.

use std::time::Instant;

use tileloom::{Cell, Pin, Rules, World, WorldBuilder, WorldFile};

use crate::Result;
use crate::measure::median;

const PINS: i32 = 10_000;
/// About what a window shows.
const VIEW_RADIUS: u32 = 96;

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
