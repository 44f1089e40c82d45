//! A server with no window or GPU, which keeps the land around several players.
//!
//! `cargo run --example server --no-default-features`

use std::collections::HashMap;

use tileloom::{Cell, Chunk, Event, FocusId, Pack, Region, World};

const VIEW_RADIUS: u32 = 48;
const JOURNEY_CELLS: i32 = 300;

struct Player {
    name: &'static str,
    cell: Cell,
    heading: [i32; 2],
    steps: i32,
    focus: FocusId,
    biome: String,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::builder(Pack::builtin("overworld")?.compile()?).seed("a long walk").build()?;
    let starts = [
        ("east", Cell::new(0, 0), [1, 0]),
        ("south", Cell::new(0, 0), [0, 1]),
        ("afar", Cell::new(1_000_000, -70_000), [-1, -1]),
    ];
    let mut players = starts.map(|(name, cell, heading)| Player {
        name,
        cell,
        heading,
        steps: 0,
        focus: world.add_focus(cell, VIEW_RADIUS),
        biome: String::new(),
    });
    // What a physics engine would be given.
    let mut walls: HashMap<Chunk, Vec<Region>> = HashMap::new();

    while players.iter().any(|player| player.steps < JOURNEY_CELLS) {
        for event in world.update()? {
            match event {
                Event::Ready(chunk) | Event::Changed(chunk) => {
                    drop(walls.insert(chunk, world.collision_rects(chunk).unwrap_or_default()))
                }
                Event::Dropped(chunk) => drop(walls.remove(&chunk)),
                _ => {}
            }
        }
        for player in players.iter_mut().filter(|player| player.steps < JOURNEY_CELLS) {
            // A player waits until the ground is there.
            let Some(stack) = world.tile(player.cell) else { continue };
            if let Some(biome) = stack.biome().filter(|name| *name != player.biome) {
                println!("{} enters {biome} at {}, on {}", player.name, player.cell, stack.terrain());
                player.biome = biome.to_owned();
            }
            player.cell = Cell::new(player.cell.x + player.heading[0], player.cell.y + player.heading[1]);
            player.steps += 1;
            world.move_focus(player.focus, player.cell);
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let rects: usize = walls.values().map(Vec::len).sum();
    println!(
        "{} chunks were made; the {} that are left have {rects} collision rectangles",
        world.stats().chunks,
        walls.len()
    );
    Ok(())
}
