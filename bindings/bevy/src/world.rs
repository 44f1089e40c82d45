//! Holds the open world as a resource.

use std::path::Path;

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tileloom::{Cell, Chunk, Files, SaveError, Stack, ViewFocus, Viewpoint, WorldError, WorldFile};

use crate::layout::{Layout, within_world};

/// The open world. It dereferences to a [`tileloom::World`], for queries and edits, which show in the next frame.
///
/// It exists from [`WorldOpened`](crate::WorldOpened) on, so ask for `If<Res<TileWorld>>`. Remove it to close the world.
/// The plugin calls `update`, so a game calls neither that nor `settle`, which would take the plugin's events.
/// `wait_until_settled` leaves them.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_tileloom::{TileWorld, YSort};
///
/// fn dig(mut world: If<ResMut<TileWorld>>, player: Single<&Transform, With<YSort>>) -> Result {
///     let cell = world.layout().cell_at(player.translation.truncate());
///     Ok(world.queue_pin(cell, "water")?)
/// }
/// ```
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct TileWorld {
    #[deref]
    world: tileloom::World,
    origin: Cell,
    is_3d: bool,
    file: Option<WorldFile>,
    pub(crate) foci: EntityHashMap<ViewFocus>,
    pub(crate) spawned: HashMap<Chunk, Spawned>,
    themes_chosen: u64,
    pub(crate) is_drawn: bool,
}

/// A chunk's entity, and the revision of the tiles that it has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spawned {
    pub entity: Entity,
    pub revision: u64,
}

impl TileWorld {
    pub(crate) fn new(world: tileloom::World, origin: Cell, is_3d: bool, file: Option<WorldFile>) -> Self {
        let origin = within_world(origin);
        Self { world, origin, is_3d, file, foci: default(), spawned: default(), themes_chosen: 0, is_drawn: false }
    }

    /// Where its cells lie, until the origin moves.
    pub fn layout(&self) -> Layout {
        Layout { grid: self.rules().grid(), origin: self.origin, is_3d: self.is_3d }
    }

    /// What stands in the square, hex or triangle at a position: `None` until its chunk is ready.
    pub fn tile_at(&self, position: Vec2) -> Option<Stack<'_>> {
        let (cell, half) = self.layout().locate(position);
        Some(self.tile(cell)?.half(half))
    }

    /// The entity of a chunk, while it is spawned.
    pub fn chunk_entity(&self, chunk: Chunk) -> Option<Entity> {
        self.spawned.get(&chunk).map(|spawned| spawned.entity)
    }

    /// Whether all that the foci want had its meshes at the start of this frame, in the present theme.
    /// A loading screen can wait for this.
    pub fn is_drawn(&self) -> bool {
        self.is_drawn
    }

    /// Puts a cell at Bevy's 0,0, so that positions near it are [precise](crate::ORIGIN_REACH).
    ///
    /// The chunks move in this frame, and nothing is solved or meshed again. Add the result to the translations of
    /// your own root entities, the camera among them.
    #[must_use = "the game's own entities have to move by this much"]
    pub fn move_origin(&mut self, origin: Cell) -> Vec2 {
        let old = std::mem::replace(&mut self.origin, within_world(origin));
        self.layout().corner(old)
    }

    /// Chooses one of the pack's themes, or a folder with a `theme.toml`. It shows once its art has loaded.
    pub fn set_theme(&mut self, name_or_path: impl AsRef<Path>) -> Result<(), WorldError> {
        self.set_theme_from(&Files::disk(), name_or_path)
    }

    /// Like [`set_theme`](Self::set_theme), with the folder in any [`Files`].
    pub fn set_theme_from(&mut self, files: &Files, name_or_path: impl AsRef<Path>) -> Result<(), WorldError> {
        self.world.set_theme_from(files, name_or_path)?;
        self.themes_chosen += 1;
        Ok(())
    }

    /// It changes with the art. A name alone would not, since a theme from a folder may replace one of the same name.
    pub(crate) fn theme_key(&self) -> (Option<String>, u64) {
        (self.theme().map(str::to_owned), self.themes_chosen)
    }

    /// The world file that it was opened from, or last saved in.
    pub fn file(&self) -> Option<&WorldFile> {
        self.file.as_ref()
    }

    /// Saves its choices and edits, and maybe where a camera looks, for [`WorldSource::file`](crate::WorldSource::file).
    ///
    /// It replaces its own [`file`](Self::file), and never any other.
    pub fn save(&mut self, path: impl AsRef<Path>, view: Option<Viewpoint>) -> Result<(), SaveError> {
        match &mut self.file {
            Some(file) if file.path() == path.as_ref() => file.save(&self.world, view)?,
            other => *other = Some(WorldFile::create(path.as_ref(), &self.world, view)?),
        }
        Ok(())
    }
}
