//! A small game: walk among the trees, fell them and dig ponds.

use bevy::prelude::*;
use bevy_tileloom::tileloom::{Cell, Region};
use bevy_tileloom::{Focus, Solids, TileWorld, TileloomPlugin, WorldSource, YSort};

const TITLE: &str = "Arrows or WASD walk · Space fells · E digs · Z undoes · T changes the season";
const START: Cell = Cell::new(17, 8);
/// Lengths are in pixels of the art, in which a cell has 64.
const SPEED: f32 = 260.0;
const FEET_SIZE: Vec2 = Vec2::new(24.0, 12.0);
const ARM_LENGTH: f32 = 56.0;
const ORIGIN_MOVES_AFTER: f32 = 64_000.0;
/// The sheet has the frames of a stride for each facing, stacked downward.
const FACINGS: [Vec2; 4] = [Vec2::NEG_Y, Vec2::Y, Vec2::NEG_X, Vec2::X];
const STRIDE_FRAMES: usize = 4;

/// Its translation is where its feet are.
#[derive(Component)]
struct Player {
    /// Among [`FACINGS`].
    facing: usize,
}

/// Marks the cell that the player can reach.
#[derive(Component)]
struct Target;

fn main() {
    let window = Window { title: TITLE.into(), ..default() };
    let engine = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    App::new()
        .add_plugins((engine, TileloomPlugin::default()))
        .insert_resource(WorldSource::pack("overworld@2").seed(42).origin(START))
        .add_systems(Startup, spawn)
        .add_systems(Update, (walk, keep_near_origin, follow, work).chain())
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>, mut layouts: ResMut<Assets<TextureAtlasLayout>>) {
    let layout = layouts.add(TextureAtlasLayout::from_grid(UVec2::new(40, 73), 1, 16, None, None));
    commands.spawn((
        Player { facing: 1 },
        YSort::default(),
        Sprite::from_atlas_image(assets.load("figure.png"), layout.into()),
        bevy::sprite::Anchor(Vec2::new(0.0, -0.38)),
        Transform::from_xyz(32.0, -32.0, 0.0),
    ));
    // A z of 0 is above the ground, and below all that stands upright.
    commands.spawn((Target, Sprite::from_color(Color::WHITE.with_alpha(0.12), Vec2::splat(60.0))));
    commands.spawn((Camera2d, Focus::View));
}

fn walk(
    world: If<Res<TileWorld>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    chunks: Query<(&Solids, &Transform), Without<Player>>,
    player: Single<(&mut Player, &mut Transform, &mut Sprite)>,
) {
    use KeyCode::*;
    let (mut player, mut transform, mut sprite) = player.into_inner();
    let mut heading = Vec2::ZERO;
    let bindings = [[ArrowDown, KeyS], [ArrowUp, KeyW], [ArrowLeft, KeyA], [ArrowRight, KeyD]];
    for (facing, either) in bindings.into_iter().enumerate() {
        if keys.any_pressed(either) {
            heading += FACINGS[facing];
            player.facing = facing;
        }
    }

    let is_blocked = |feet: Vec2| {
        world.tile_at(feet).is_none()
            || chunks.iter().any(|(solids, chunk)| {
                let own = Rect::from_center_size(feet - chunk.translation.truncate(), FEET_SIZE);
                solids.iter().any(|solid| !solid.rect().intersect(own).is_empty())
            })
    };
    // Each axis moves alone, so the player slides along a wall. One whom a new shore has caught can wade out.
    let step = heading.normalize_or_zero() * SPEED * time.delta_secs().min(0.1);
    for part in [step * Vec2::X, step * Vec2::Y] {
        let feet = transform.translation.truncate();
        if world.is_drawn() && is_blocked(feet) || !is_blocked(feet + part) {
            transform.translation += part.extend(0.0);
        }
    }

    let stride = if heading == Vec2::ZERO { 0 } else { (time.elapsed_secs() * 8.0) as usize % STRIDE_FRAMES };
    if let Some(atlas) = &mut sprite.texture_atlas {
        atlas.index = player.facing * STRIDE_FRAMES + stride;
    }
}

fn keep_near_origin(mut world: If<ResMut<TileWorld>>, mut player: Single<&mut Transform, With<Player>>) {
    let feet = player.translation.truncate();
    if feet.length() > ORIGIN_MOVES_AFTER {
        let cell = world.layout().cell_at(feet);
        // The camera and the target follow the player, so nothing else has to move.
        player.translation += world.move_origin(cell).extend(0.0);
    }
}

fn follow(
    player: Single<&Transform, With<Player>>,
    mut camera: Single<&mut Transform, (With<Focus>, Without<Player>)>,
) {
    // Whole pixels keep the art sharp.
    camera.translation = player.translation.truncate().round().extend(0.0);
}

fn work(
    mut world: If<ResMut<TileWorld>>,
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(&Player, &Transform), Without<Target>>,
    mut target: Single<&mut Transform, With<Target>>,
) -> Result {
    let (player, transform) = *player;
    let cell = world.layout().cell_at(transform.translation.truncate() + FACINGS[player.facing] * ARM_LENGTH);
    target.translation = world.layout().middle(cell).extend(0.0);

    // A great oak fills four cells, and is too much for this axe.
    let trees = world.rules().layer("trees").ok_or("the pack has no trees")?;
    let tags = world.tile(cell).map(|stack| &world.rules().gameplay(stack.get(trees)).tags);
    if keys.just_pressed(KeyCode::Space) && tags.is_some_and(|tags| tags.iter().any(|tag| tag == "tree")) {
        world.group_edits(true);
        world.set(cell, "trees/none")?;
        world.set(cell, "plants/stump")?;
        world.group_edits(false);
    }
    if keys.just_pressed(KeyCode::KeyE) {
        // A pond grows a shore all round, so it starts a step further away. Stumps would float on it.
        let cell = world.layout().cell_at(target.translation.truncate() + FACINGS[player.facing] * 64.0);
        world.group_edits(true);
        for near in Region::around(cell, [1; 2]).cells() {
            world.unset(near);
        }
        world.group_edits(false);
        world.queue_pin(cell, "water")?;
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
