//! Writes the tilesets of a Tiled map: beside it, inside it, or where several maps share them.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use super::catalog::Atlas;
use super::memory::file_name;
use super::output::{Output, reference};
use super::png::stage_premultiplied;
use super::receipt::companion;
use super::spelling::Syntax;
use super::tiled::VERSION;
use super::xml::XmlWriter;
use super::{ExportError, Exporter};
use crate::staging::folder_of;
use crate::tiled::TilesetHome;

impl Exporter {
    /// Stages the files of each atlas, once all are claimed. Returns the tilesets with their first numbers.
    pub(super) fn stage_atlases(
        &self,
        output: &mut Output,
        atlases: Vec<Atlas>,
        syntax: Syntax,
    ) -> Result<Vec<(u32, TilesetHome)>, ExportError> {
        let (map_form, tileset_form) = syntax.extensions();
        // A dot in a shared name starts no extension.
        let owner =
            self.shared_tilesets.as_ref().map_or(output.main.clone(), |name| name.with_added_extension(map_form));
        let claim = |usual: String, spare: Option<String>| match (&self.shared_tilesets, spare) {
            (Some(_), _) => output.claim_shared(companion(&owner, &usual)),
            (None, Some(spare)) => output.claim_beside(output.choose_suffix(usual, spare)),
            (None, None) => output.claim_beside(usual),
        };
        let mut claims = Vec::new();
        for Atlas { kind, .. } in &atlases {
            let image = claim(format!("{kind}.png"), Some(format!("{kind}_{map_form}.png")))?;
            let tileset = (!self.embeds_tilesets).then(|| claim(format!("{kind}.{tileset_form}"), None));
            claims.push((image, tileset.transpose()?));
        }
        let folder = output.folder().map(|_| folder_of(&owner));
        let mut homes = Vec::new();
        for (Atlas { kind, first_gid, mut tileset, image }, (image_file, own_file)) in atlases.into_iter().zip(claims) {
            tileset["name"] = file_name(&companion(&owner, kind)).into();
            tileset["image"] = image_file.path.to_string_lossy().into();
            let file = own_file.as_ref().map(|claim| claim.path.clone());
            homes.push((first_gid, TilesetHome { file, content: tileset.clone() }));
            stage_premultiplied(output, image_file, image)?;
            let Some(own_file) = own_file else { continue };
            (tileset["type"], tileset["version"]) = ("tileset".into(), VERSION.into());
            output.stage(own_file, |file| {
                let tileset = as_written(tileset, folder)?;
                match syntax {
                    Syntax::Xml => XmlWriter::document(file)?.tileset(&tileset)?,
                    Syntax::Json => writeln!(file, "{tileset}")?,
                }
                Ok(())
            })?;
        }
        Ok(homes)
    }

    /// A tileset as a map in `folder` lists it.
    pub(super) fn listed(&self, (first_gid, home): &(u32, TilesetHome), folder: Option<&Path>) -> io::Result<Value> {
        let mut own = match home.file.as_ref().filter(|_| !self.embeds_tilesets) {
            Some(file) => json!({"source": reference(file, folder)?}),
            None => as_written(home.content.clone(), folder)?,
        };
        own["firstgid"] = (*first_gid).into();
        Ok(own)
    }
}

/// A tileset or a tile with relative paths and, since loaders take any animation to have frames, no empty lists.
fn as_written(mut owner: Value, folder: Option<&Path>) -> io::Result<Value> {
    if let Some(members) = owner.as_object_mut() {
        members.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
    }
    if let Some(image) = owner["image"].as_str() {
        owner["image"] = reference(Path::new(image), folder)?.into();
    }
    for tile in owner.get_mut("tiles").and_then(Value::as_array_mut).into_iter().flatten() {
        *tile = as_written(tile.take(), folder)?;
    }
    Ok(owner)
}
