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
        let (file, node) = split(name);
        let file = self.files.entry(file.replace('\\', "/"));
        let file = file.or_insert_with_key(|name| File::read(name, &mut self.store).map(Rc::new)).clone();
        let mesh = file.and_then(|file| self.assemble(&file, node));
        mesh.map_err(|[cause, fix]| [format!("cannot use the mesh `{name}`: {cause}"), fix])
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

/// The file and the node in a mesh's name. The names of both, and of folders, may hold a `#` too.
fn split(name: &str) -> (&str, Option<&str>) {
    let lower = name.to_ascii_lowercase();
    let ends = [".glb#", ".gltf#"].into_iter().filter_map(|end| Some(lower.find(end)? + end.len() - 1));
    ends.min().map_or((name, None), |hash| (&name[..hash], Some(&name[hash + 1..])))
}
