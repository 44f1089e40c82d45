//! Ten minutes of everything that a user can do, at random, and the memory that it takes.

use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use tileloom::{Brush, Camera, Cell, Dab, Gpu, Offscreen, Rules, World};

use crate::Result;
use crate::measure::resident_mib;

const MINUTES: u64 = 10;

pub fn fly(gpu: &Gpu, rules: &Rules) -> Result {
    let mut world = World::builder(rules.clone()).gpu(gpu.clone()).build()?;
    let (mut offscreen, mut random) = (Offscreen::new(gpu, &world, [640, 480])?, rand::rngs::StdRng::seed_from_u64(1));
    let (mut camera, mut motion, mut frames) = (Camera::new(Cell::new(0, 0), 20.0), [0.0; 3], 0);
    let (start, mut samples) = (Instant::now(), vec![resident_mib()]);
    for minute in 1..=MINUTES {
        while start.elapsed() < Duration::from_secs(60 * minute) {
            let here = camera.centre_cell();
            match random.gen_range(0..600) {
                0..=14 => motion = [40.0, 40.0, 0.06].map(|most| random.gen_range(-most..most)),
                15..=17 => {
                    camera = Camera::new(
                        Cell::new(random.gen_range(-1 << 29..1 << 29), random.gen_range(-1 << 29..1 << 29)),
                        random.gen_range(1.0..40.0),
                    )
                }
                18 => world.set_seed(random.r#gen::<u64>()),
                19 => world.set_preset(
                    rules.presets().nth(random.gen_range(0..rules.presets().len() - 1)).unwrap_or_default(),
                )?,
                20 => world
                    .set_theme(rules.themes().nth(random.gen_range(0..rules.themes().len())).unwrap_or_default())?,
                21 => world.paint(Dab::new(here, 30, Brush::Biome("desert".to_owned())))?,
                // A pin may be refused.
                22..=25 => drop(world.pin(here, "water")),
                26..=29 => drop(world.undo()?),
                _ => {}
            }
            camera.pan([motion[0], motion[1]]);
            camera.zoom_by(motion[2].exp2(), [0.0; 2]);
            world.update()?;
            offscreen.frame(&world, &camera, start.elapsed().as_secs_f64())?;
            frames += 1;
        }
        samples.push(resident_mib());
    }
    println!(
        "{frames} frames and {} chunks; MiB at the start and after each minute: {samples:.0?}",
        world.stats().chunks
    );
    println!("the end over the first minute: {:.3}×", samples[samples.len() - 1] / samples[1]);
    Ok(())
}
