//! Lists the files that a theme's art is read from: images, and meshes with their buffers and textures.

use indexmap::IndexSet;

use super::skin_table::SkinTables;
use crate::appearance::Theme;
use crate::compile::Rules;
use crate::pack::Source;
use crate::pack::images::ImageFile;

fn source_of<'a>(rules: &'a Rules, theme: &'a Theme, is_swapped: bool) -> &'a Source {
    if is_swapped { &theme.source } else { &rules.appearance().source }
}

/// Their names, each with whether the theme gives it, and not the pack. Without the feature `mesh`, nothing can tell
/// which further files a mesh needs.
pub(crate) fn file_names(rules: &Rules, theme: &Theme) -> IndexSet<(bool, String)> {
    let mut names = IndexSet::new();
    let mut meshes = IndexSet::new();
    for skinned in SkinTables::new(rules, theme).skinned_tiles {
        let images = skinned.sprites.iter().flat_map(|sprite| sprite.images());
        names.extend(images.map(|name| (skinned.is_swapped, name.to_owned())));
        let shape = rules.appearance().tiles[skinned.tile].shape;
        for name in skinned.pieces.unwrap_or_default().iter().flat_map(|piece| piece.files(shape)) {
            meshes.insert((skinned.is_mesh_swapped, crate::pack::images::split_mesh_name(&name).0.to_owned()));
        }
    }
    names.extend(meshes.iter().cloned());
    #[cfg(feature = "mesh")]
    for is_swapped in [false, true] {
        let mut reader = crate::mesh::Pieces::new(source_of(rules, theme, is_swapped));
        for (_, file) in meshes.iter().filter(|mesh| mesh.0 == is_swapped) {
            reader.find_files(file);
        }
        names.extend(reader.files().map(|name| (is_swapped, name.to_owned())));
    }
    names
}

/// Those that are on the disk.
pub(crate) fn image_files(rules: &Rules, theme: &Theme) -> Vec<ImageFile> {
    let file = |(is_swapped, name): (bool, String)| source_of(rules, theme, is_swapped).image_file(&name);
    file_names(rules, theme).into_iter().filter_map(file).collect()
}
