//! Drifts east over an endless world.

use bevy::prelude::*;
use bevy_tileloom::{Focus, TileloomPlugin, WorldSource};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, TileloomPlugin::default()))
        .insert_resource(WorldSource::pack("overworld").seed(42))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Focus::View)))
        .add_systems(Update, |mut eye: Single<&mut Transform, With<Focus>>| eye.translation.x += 2.0)
        .run();
}
