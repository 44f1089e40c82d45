//! The files that a world is made from: those that no export replaces, and the images that one may copy.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::{ExportError, Exporter};
use crate::appearance::Theme;
use crate::art::image_files;
use crate::pack::images::{ImageFile, Namer};
use crate::{Heightmap, Rules, World};

/// Every file of a pack, with the art of all its themes, whether that was read yet or not.
pub(super) fn of_pack(rules: &Rules) -> Vec<PathBuf> {
    let bare = Theme::none(&rules.appearance().source);
    let themes = rules.appearance().themes.iter().map(|theme| &**theme).chain([&bare]);
    let images = themes.flat_map(|theme| image_files(rules, theme)).map(|image| image.path);
    IndexSet::<_>::from_iter(images.chain(rules.files())).into_iter().collect()
}

/// Those of its pack, of the themes that were loaded from folders, its height map and its world file.
pub(super) fn of_world(world: &World) -> Vec<PathBuf> {
    let mut files = of_pack(world.rules());
    let loaded = world.themes.all().iter().filter(|theme| theme.folder.is_some());
    let images = loaded.flat_map(|theme| image_files(world.rules(), theme));
    files.extend(images.map(|image| image.path));
    files.extend(
        world.heightmap().filter(|heightmap| heightmap.is_on_disk).and_then(Heightmap::file).map(Path::to_owned),
    );
    files.extend_from_slice(&world.inputs);
    files
}

impl Exporter {
    /// The images, in any of a world's themes, that this exporter may not copy, with links resolved.
    ///
    /// An export with the art of such a theme fails with [`ExportError::OutsideImage`]. This tells so beforehand, and
    /// [`allow_read`](Self::allow_read) on their folders prevents it.
    pub fn refused_images(&self, world: &World) -> Vec<PathBuf> {
        let refused = |theme: &Theme| self.outside(&image_files(world.rules(), theme), own_folders(world, theme));
        IndexSet::<_>::from_iter(world.themes.all().iter().flat_map(|theme| refused(theme))).into_iter().collect()
    }

    /// [`permit`](Self::permit) for the art of a world's present theme.
    pub(super) fn permit_art(&self, world: &World) -> Result<Vec<PathBuf>, ExportError> {
        self.permit(image_files(world.rules(), &world.themes.chosen), own_folders(world, &world.themes.chosen))
    }

    /// Fails unless all these images may be copied. Returns those from Tiled's files, for the report.
    pub(super) fn permit(
        &self,
        images: Vec<ImageFile>,
        own_folders: Vec<PathBuf>,
    ) -> Result<Vec<PathBuf>, ExportError> {
        if let Some(path) = self.outside(&images, own_folders).into_iter().next() {
            return Err(ExportError::OutsideImage { path });
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let from_tiled = images.into_iter().filter(|image| image.namer != Namer::Pack).map(|image| image.path);
        Ok(from_tiled.filter(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))).collect())
    }

    /// Paths are compared with all links resolved, since a link within a pack can lead anywhere.
    fn outside(&self, images: &[ImageFile], own_folders: Vec<PathBuf>) -> Vec<PathBuf> {
        let readable = self.readable.iter().filter_map(|folder| Path::new(".").join(folder).canonicalize().ok());
        let folders: Vec<_> = readable.chain(own_folders).collect();
        let confined = images.iter().filter(|image| image.namer != Namer::TiledFile);
        let real = confined.map(|image| image.path.canonicalize().unwrap_or_else(|_| image.path.clone()));
        real.filter(|image| !folders.iter().any(|folder| image.starts_with(folder))).collect()
    }
}

/// The folders of the pack and its bases, and that of the theme if the user named it. One that the pack names adds none.
fn own_folders(world: &World, theme: &Theme) -> Vec<PathBuf> {
    let of_theme = theme.folder.is_some().then(|| theme.source.folders());
    world.rules().appearance().source.folders().into_iter().chain(of_theme.into_iter().flatten()).collect()
}
