//! Tracks whether the viewer has unsaved edits, and saves them to a world file.

use std::path::{Path, PathBuf};

use crate::staging::{folder_of, unused_path};
use crate::{Camera, SaveError, Viewpoint, World, WorldFile};

const EXTENSION: &str = "world";

/// Where the viewer saves the world: on Ctrl+S, and at the end if there are unsaved edits.
///
/// If that file cannot be written, a new one takes its place: beside it, in the current folder, or among the temporary
/// files. A [`Notice`](crate::viewer::Notice) tells where each save went.
#[derive(Debug, Default)]
#[non_exhaustive]
pub enum SavePlace {
    /// The first of `tileloom-1.world`, `tileloom-2.world` and so on that is free in the current folder.
    #[default]
    Unnamed,
    /// A file that does not exist yet. The first save makes it, and later ones replace it.
    New(PathBuf),
    /// The file that the world came from, which each save replaces.
    Open(Box<WorldFile>),
}

pub(super) struct SaveState {
    place: SavePlace,
    saved_edition: u64,
}

impl SaveState {
    pub fn new(place: SavePlace, world: &World) -> Self {
        Self { place, saved_edition: world.edition() }
    }

    pub fn has_unsaved(&self, world: &World) -> bool {
        world.edition() != self.saved_edition
    }

    /// Returns what to tell the user. If the usual file cannot be written, a new one takes its
    /// place: beside it, in the current folder, or among the temporary files.
    pub fn save(&mut self, world: &World, camera: &Camera) -> Result<String, SaveError> {
        let view = Some(Viewpoint { centre: camera.centre(), zoom: camera.zoom() });
        let create = |path: &Path| WorldFile::create(path, world, view).map(|file| Some(Box::new(file)));
        let path = match &self.place {
            SavePlace::Unnamed => unused_path(Path::new(""), EXTENSION),
            SavePlace::New(path) => path.clone(),
            SavePlace::Open(file) => file.path().to_owned(),
        };
        let saved = match &mut self.place {
            SavePlace::Open(file) => file.save(world, view).map(|()| None),
            _ => create(&path),
        };
        let (file, trouble) = match saved {
            Ok(file) => (file, String::new()),
            Err(error) => {
                let folders = [folder_of(&path).to_owned(), PathBuf::new(), std::env::temp_dir()];
                match folders.iter().find_map(|folder| create(&unused_path(folder, EXTENSION)).ok()) {
                    Some(file) => (file, format!(", because {error}")),
                    None => return Err(error),
                }
            }
        };
        let message = format!("saved {}{trouble}", file.as_ref().map_or(&*path, |file| file.path()).display());
        if let Some(file) = file {
            self.place = SavePlace::Open(file);
        }
        self.saved_edition = world.edition();
        Ok(message)
    }
}
