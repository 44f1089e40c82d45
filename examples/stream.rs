//! Walks a player east with no window, streaming chunks around them, and prints what they cross.

use tileloom::{Cell, Event, Pack, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Pack::builtin("meadow")?.compile()?;
    let mut world = World::builder(rules).seed("a long walk").build()?;
    let mut player = Cell::new(0, 0);
    let focus = world.add_focus(player, 96);
    let (mut spawned, mut despawned, mut biome) = (0, 0, String::new());

    while player.x < 500 {
        world.move_focus(focus, player);
        for event in world.update()? {
            match event {
                Event::Ready(_) => spawned += 1,
                Event::Dropped(_) => despawned += 1,
                _ => {}
            }
        }
        // A game would draw a frame here. The player waits until the ground is there.
        let Some(stack) = world.tile(player) else { continue };
        if let Some(entered) = stack.biome().filter(|name| *name != biome) {
            println!("{player}: {entered}, on {:?}", stack.names().collect::<Vec<_>>());
            biome = entered.to_owned();
        }
        player.x += 1;
    }
    println!("{spawned} chunks spawned and {despawned} despawned");
    Ok(())
}
