//! Reads the glTF pieces that a manifest names.

mod accessor;
mod document;
mod fault;
mod file;
mod look;
mod nodes;
mod store;
mod textures;
mod triangles;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use fault::{Fault, damaged};
use file::File;
use indexmap::IndexMap;
use look::Look;
use store::Store;
use textures::Textures;

use super::{Mesh, Primitive};
use crate::pack::Source;
use crate::pack::images::split_mesh_name;

/// How far a vertex may lie from the origin, in the file's units.
const MAX_DISTANCE: f32 = 1e6;

/// Reads each file, and decodes each texture, only once.
pub(crate) struct Pieces<'a> {
    store: Store<'a>,
    files: HashMap<String, Result<Rc<File>, Fault>>,
    textures: Textures,
}

impl<'a> Pieces<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { store: Store::new(source), files: HashMap::new(), textures: Textures::default() }
    }

    /// A file's scene or, after a `#`, the node of that name without its own translation. A failure has what is wrong,
    /// and then a fix.
    pub fn read(&mut self, name: &str) -> Result<Mesh, [String; 2]> {
        let (file, node) = split_mesh_name(name);
        let mesh = self.file(file).and_then(|file| self.assemble(&file, node));
        mesh.map_err(|[cause, fix]| [format!("cannot use the mesh `{name}`: {cause}"), fix])
    }

    /// Adds a file, and all those that it names and that can be read, to the [`files`](Self::files). It decodes nothing.
    #[cfg(feature = "export")]
    pub fn find_files(&mut self, name: &str) {
        let Ok(file) = self.file(name) else { return };
        let uris = file.root.images.iter().take(textures::MAX_IMAGES).filter_map(|image| image.uri.as_deref());
        for uri in uris.filter(|uri| !uri.starts_with("data:")) {
            // Reading the mesh reports what is wrong with an image that it needs.
            _ = self.store.part(&file.name, uri);
        }
    }

    /// Those that were read, by the names that the manifest would give them.
    #[cfg(any(feature = "export", feature = "import"))]
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.store.files.keys().map(String::as_str)
    }

    fn file(&mut self, name: &str) -> Result<Rc<File>, Fault> {
        let file = self.files.entry(name.replace('\\', "/"));
        file.or_insert_with_key(|name| File::read(name, &mut self.store).map(Rc::new)).clone()
    }

    fn assemble(&mut self, file: &File, node: Option<&str>) -> Result<Mesh, Fault> {
        let unlit_glows = look::unlit_glows(&file.root);
        let mut triangles = 0;
        let mut by_material = IndexMap::<_, Primitive>::new();
        for (json, transform) in nodes::placed(file, node)? {
            let mut mesh = Mesh::default();
            for json in &json.primitives {
                let material = json.material.and_then(|index| file.root.get(index));
                let Some(look) = Look::of(material, unlit_glows) else { continue };
                let mut primitive = triangles::read(file, json, &look, &mut triangles)?;
                if !primitive.triangles.is_empty() {
                    look.apply(&mut primitive, file, &mut self.textures, &mut self.store)?;
                    mesh.primitives.push(primitive);
                }
            }
            mesh.transform(transform.as_affine3a());
            if !mesh.vertices().flat_map(|vertex| vertex.position).all(|along| along.abs() <= MAX_DISTANCE) {
                return Err(damaged(format!("a position is no number, or lies more than {MAX_DISTANCE} units away")));
            }
            for Primitive { vertices, triangles, material } in mesh.primitives {
                let key = (material.texture.as_ref().map(Arc::as_ptr), material.is_two_sided, material.glows);
                let whole = by_material.entry(key).or_insert_with(|| Primitive { material, ..Primitive::default() });
                let first = whole.vertices.len() as u32;
                whole.triangles.extend(triangles.iter().map(|triangle| triangle.map(|index| first + index)));
                whole.vertices.extend(vertices);
            }
        }
        Ok(Mesh { primitives: by_material.into_values().collect() })
    }
}
