//! Flies far without a window, drawing every frame, and prints the memory in use late in the flight against early.
//!
//! `cargo run --release --example flight -- CELLS`

use bevy::app::PluginsState;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_tileloom::tileloom::Cell;
use bevy_tileloom::{Focus, ORIGIN_REACH, TileChunk, TileWorld, TileloomError, TileloomPlugin, WorldSource};

const STEP_CELLS: usize = 32;
const LEGS: usize = 10;
const COLUMNS: [&str; 5] = ["RSS MiB", "chunks", "entities", "meshes", "images"];

fn main() -> Result {
    let cells: usize = std::env::args().nth(1).map_or(Ok(64_000), |text| text.parse())?;
    let steps_per_leg = (cells / STEP_CELLS / LEGS).max(1);
    let (mut app, camera) = app();

    println!("The most in each leg:\n{:>10}{}", "cells", String::from_iter(COLUMNS.map(|name| format!("{name:>10}"))));
    let mut legs = Vec::new();
    let mut cell = Cell::default();
    for _ in 0..LEGS {
        let mut most = [0; COLUMNS.len()];
        for _ in 0..steps_per_leg {
            cell.x += STEP_CELLS as i32;
            fly_to(&mut app, camera, cell)?;
            for (most, now) in most.iter_mut().zip(usage(app.world_mut())) {
                *most = now.max(*most);
            }
        }
        println!("{:>10}{}", cell.x, String::from_iter(most.map(|count| format!("{count:>10}"))));
        legs.push(most);
    }
    // A leg over the sea has few meshes, so single legs do not compare.
    let (early, late) = legs.split_at(LEGS / 2);
    let most = |half: &[[usize; COLUMNS.len()]], column: usize| half.iter().map(|leg| leg[column]).fold(0, usize::max);
    let ratio = |column| format!("{:>10.2}", most(late, column) as f64 / most(early, column) as f64);
    println!("{:>10}{}", "late/early", String::from_iter((0..COLUMNS.len()).map(ratio)));
    Ok(())
}

fn app() -> (App, Entity) {
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let engine = DefaultPlugins.set(window).disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins((engine, TileloomPlugin::default())).insert_resource(WorldSource::pack("overworld").seed(42));
    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();
    let image = Image::new_target_texture(320, 180, TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::from(app.world_mut().add_asset(image));
    let projection = Projection::from(OrthographicProjection { scale: 4.0, ..OrthographicProjection::default_2d() });
    let camera = app.world_mut().spawn((Camera2d, target, projection, Focus::View)).id();
    (app, camera)
}

/// Runs frames until all around a cell is drawn.
fn fly_to(app: &mut App, camera: Entity, cell: Cell) -> Result {
    while !app.world().contains_resource::<TileWorld>() {
        frame(app)?;
    }
    let mut world = app.world_mut().resource_mut::<TileWorld>();
    if cell.x.abs_diff(world.layout().origin().x) > ORIGIN_REACH / 2 {
        _ = world.move_origin(cell);
    }
    let place = Transform::from_translation(world.layout().middle(cell).extend(0.0));
    app.world_mut().entity_mut(camera).insert((place, GlobalTransform::from(place)));
    frame(app)?;
    while !app.world().resource::<TileWorld>().is_drawn() {
        frame(app)?;
    }
    Ok(())
}

fn frame(app: &mut App) -> Result {
    app.update();
    app.world_mut().resource_mut::<Messages<TileloomError>>().drain().next().map_or(Ok(()), |error| Err(error.into()))
}

fn usage(world: &mut World) -> [usize; COLUMNS.len()] {
    [
        memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem >> 20),
        world.query::<&TileChunk>().iter(world).len(),
        world.query::<Entity>().iter(world).len(),
        world.resource::<Assets<Mesh>>().len(),
        world.resource::<Assets<Image>>().len(),
    ]
}
