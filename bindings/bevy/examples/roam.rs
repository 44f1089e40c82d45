//! A small game in 3D: roam the hills, bump into trees and houses, and fell the trees.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy_tileloom::tileloom::{Cell, Region, Solid};
use bevy_tileloom::{ChunkColliders, Focus, TileScene, TileWorld, Tileloom3dPlugin, WorldSource};

const TITLE: &str = "Arrows or WASD walk and turn · Space fells · Z undoes · T changes the season";
const SKY: Color = Color::srgb(0.69, 0.82, 0.93);
/// Lengths are in cells.
const VIEW_DISTANCE: f32 = 48.0;
const HEIGHT: f32 = 0.8;
const RADIUS: f32 = 0.2;
const HIGHEST_STEP: f32 = 0.3;
const DRAUGHT: f32 = 0.4;
const SPEED: f32 = 3.5;
const FALL_SPEED: f32 = 6.0;
const TURN_SPEED: f32 = 2.2;
/// The player moves by no more than this at once, and so passes through nothing.
const STRIDE: f32 = 0.1;

/// Its translation is where its feet are.
#[derive(Component)]
struct Player;

fn main() {
    let window = Window { title: TITLE.into(), ..default() };
    let engine = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    App::new()
        .add_plugins((engine, Tileloom3dPlugin::default().with_ground_pixels(32)))
        .insert_resource(WorldSource::pack("overworld@2").seed(42))
        .insert_resource(ClearColor(SKY))
        .insert_resource(GlobalAmbientLight { color: SKY, brightness: 550.0, ..default() })
        .add_systems(Startup, spawn)
        .add_systems(Update, (walk, follow, work).chain())
        .run();
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let body = Capsule3d::new(RADIUS, HEIGHT - 2.0 * RADIUS).mesh().build().translated_by(Vec3::Y * HEIGHT / 2.0);
    let coat = materials.add(Color::srgb(0.85, 0.25, 0.2));
    commands.spawn((Player, Focus::Radius(VIEW_DISTANCE as u32), Mesh3d(meshes.add(body)), MeshMaterial3d(coat)));
    // The fog hides where the chunks end.
    let falloff = FogFalloff::Linear { start: VIEW_DISTANCE / 2.0, end: VIEW_DISTANCE };
    commands.spawn((Camera3d::default(), Tonemapping::None, DistanceFog { color: SKY, falloff, ..default() }));
    commands.spawn((
        DirectionalLight { illuminance: 2600.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: VIEW_DISTANCE * 0.7, ..default() }.build(),
        Transform::from_xyz(-0.6, 1.0, 0.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// The top of a solid, if the player would touch it at this x and z. A larger game gives solids to a physics engine.
fn top_of(solid: &Solid, place: Vec2) -> Option<f32> {
    match *solid {
        Solid::Box { middle, half_size, turn } => {
            let from_middle = Vec2::from_angle(turn).rotate(place - Vec3::from(middle).xz());
            let outside = (from_middle.abs() - Vec3::from(half_size).xz()).max(Vec2::ZERO);
            (outside.length() < RADIUS).then_some(middle[1] + half_size[1])
        }
        Solid::Capsule { foot, height, radius } => {
            (place.distance(Vec3::from(foot).xz()) < radius + RADIUS).then_some(foot[1] + height)
        }
    }
}

fn walk(
    world: If<Res<TileWorld>>,
    scene: If<Res<TileScene>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    chunks: Query<(&ChunkColliders, &Transform), Without<Player>>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    use KeyCode::*;
    // The height of the ground, and that of the highest thing on it. Both are unknown until the chunk is built.
    let heights = |place: Vec2| {
        let (own, corner) = chunks.get(world.chunk_entity(world.layout().cell_at(place).chunk())?).ok()?;
        let land = own.ground.height_at((place - corner.translation.xz()).into());
        let ground = land.max(scene.height_at(&world, place) - DRAUGHT);
        let tops = chunks.iter().flat_map(|(colliders, corner)| {
            colliders.solids.iter().filter_map(move |solid| top_of(solid, place - corner.translation.xz()))
        });
        Some((ground, tops.fold(ground, f32::max)))
    };
    let held = |either: [KeyCode; 2]| f32::from(u8::from(keys.any_pressed(either)));
    player.rotate_y((held([ArrowLeft, KeyA]) - held([ArrowRight, KeyD])) * TURN_SPEED * time.delta_secs());
    let way = player.forward() * (held([ArrowUp, KeyW]) - held([ArrowDown, KeyS])) * SPEED * time.delta_secs();

    let feet = &mut player.translation;
    let strides = (way.length() / STRIDE).ceil().max(1.0);
    for _ in 0..strides as u32 {
        // Each axis moves alone, so the player slides along a wall.
        for part in [way * Vec3::X, way * Vec3::Z] {
            let next = *feet + part / strides;
            if let Some((_, top)) = heights(next.xz()).filter(|(_, top)| *top < feet.y + HIGHEST_STEP) {
                *feet = next.with_y(next.y.max(top));
            }
        }
    }
    if let Some((ground, top)) = heights(feet.xz()) {
        // One whom a tree has caught is not lifted onto it.
        feet.y = (feet.y - FALL_SPEED * time.delta_secs()).max(top.min(feet.y)).max(ground);
    }
}

fn follow(
    world: If<Res<TileWorld>>,
    scene: If<Res<TileScene>>,
    player: Single<&Transform, With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera3d>, Without<Player>)>,
) {
    let mut eye = player.transform_point(Vec3::new(0.0, 3.0, 6.0));
    eye.y = eye.y.max(scene.height_at(&world, eye.xz()) + 1.0);
    **camera = Transform::from_translation(eye).looking_at(player.translation + Vec3::Y * 1.4, Vec3::Y);
}

fn work(
    mut world: If<ResMut<TileWorld>>,
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<&Transform, With<Player>>,
) -> Result {
    if keys.just_pressed(KeyCode::Space) {
        let trees = world.rules().layer("trees").ok_or("the pack has no trees")?;
        let is_tree = |&cell: &Cell| {
            let tags = world.tile(cell).map(|stack| &world.rules().gameplay(stack.get(trees)).tags);
            tags.is_some_and(|tags| tags.iter().any(|tag| tag == "tree"))
        };
        let reach = Region::around(world.layout().cell_at(player.translation.xz()), [1; 2]);
        if let Some(cell) = reach.cells().find(is_tree) {
            world.group_edits(true);
            world.set(cell, "trees/none")?;
            world.set(cell, "plants/stump")?;
            world.group_edits(false);
        }
    }
    if keys.just_pressed(KeyCode::KeyZ) {
        world.undo()?;
    }
    if keys.just_pressed(KeyCode::KeyT) {
        let next = world.themes().cycle().skip_while(|&name| Some(name) != world.theme()).nth(1).map(str::to_owned);
        world.set_theme(next.ok_or("the pack has no themes")?)?;
    }
    Ok(())
}
