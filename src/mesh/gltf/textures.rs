//! Decodes textures, and shares those that are equal, even between files.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use gltf::json::{Image, Index};

use super::fault::{Fault, compressed, damaged, entry, too_many};
use super::file::File;
use super::store::Store;
use crate::images;
use crate::mesh::Texture;

/// In one file.
pub(super) const MAX_IMAGES: usize = 256;

/// What is done to an image, so that it looks right as a [`Texture`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Treatment {
    /// The least alpha that is no hole.
    pub cutoff: u8,
    /// Whether its mirror image is put to its right, and below it.
    pub mirrors: [bool; 2],
}

#[derive(Default)]
pub(super) struct Textures {
    /// By the name of a file and the index of an image in it.
    by_place: HashMap<(String, usize, Treatment), Arc<Texture>>,
    by_content: HashMap<(Rc<[u8]>, Treatment), Arc<Texture>>,
}

impl Textures {
    pub fn get(
        &mut self,
        file: &File,
        index: Index<Image>,
        treatment: Treatment,
        store: &mut Store,
    ) -> Result<Arc<Texture>, Fault> {
        let place = (file.name.clone(), index.value(), treatment);
        if let Some(texture) = self.by_place.get(&place) {
            return Ok(texture.clone());
        }
        if file.root.images.len() > MAX_IMAGES {
            return Err(too_many("images", MAX_IMAGES));
        }
        let image = entry(&file.root.images, index, "image")?;
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => file.view(view)?.0.into(),
            (None, Some(uri)) => store.part(&file.name, uri)?,
            (None, None) => return Err(damaged(format!("image {index} has no data"))),
        };
        let content = (bytes, treatment);
        let texture = match self.by_content.get(&content) {
            Some(texture) => texture.clone(),
            None => {
                let texture = Arc::new(decode(&content.0, treatment, store)?);
                self.by_content.insert(content, texture.clone());
                texture
            }
        };
        self.by_place.insert(place, texture.clone());
        Ok(texture)
    }
}

fn decode(bytes: &[u8], Treatment { cutoff, mirrors }: Treatment, store: &mut Store) -> Result<Texture, Fault> {
    if bytes.starts_with(b"\xabKTX") {
        return Err(compressed("KTX2"));
    }
    let unreadable = |cause| [format!("a texture cannot be used: {cause}"), "use a PNG or a JPEG".to_owned()];
    let image = images::stored(bytes).map_err(unreadable)?.into_rgba8();
    let [width, height] = [image.width(), image.height()];
    let size = [width << u32::from(mirrors[0]), height << u32::from(mirrors[1])];
    let length = (size[0] as usize * size[1] as usize).saturating_mul(4);
    if length == 0 {
        return Err(unreadable("it has no pixels".to_owned()));
    }
    store.spend(length)?;
    let mut rgba = Vec::with_capacity(length);
    for y in 0..size[1] {
        for x in 0..size[0] {
            let [red, green, blue, alpha] = image.get_pixel(x.min(2 * width - 1 - x), y.min(2 * height - 1 - y)).0;
            rgba.extend([red, green, blue, if alpha >= cutoff { u8::MAX } else { 0 }]);
        }
    }
    Ok(Texture { size, rgba })
}
