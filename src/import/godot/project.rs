//! Finds and opens the files that `res://` paths name.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;
use tscn::SectionKind;

use super::resource::{Object, Resource};
use crate::import::draft::Picture;
use crate::import::tiled::MAX_TILE_PIXELS;
use crate::import::tree::Document;
use crate::pack::PackError;

const PROJECT: &str = "project.godot";
/// How many folders up `project.godot` may be.
const MOST_FOLDERS: usize = 32;
/// Of all resources and scenes together.
const MAX_TEXT_MIB: usize = 128;
/// How many textures may wrap each other.
const MOST_WRAPPERS: usize = 8;

pub(super) struct Project<'a> {
    pub document: &'a Document,
    /// The folder of `project.godot`, if there is one.
    root: Option<PathBuf>,
    opened: IndexMap<PathBuf, Rc<Resource<'a>>>,
    text_bytes: usize,
}

/// The folder of a file, and each above it.
fn folders(file: &Path) -> impl Iterator<Item = PathBuf> {
    let above = |folder: &PathBuf| match folder.file_name() {
        Some(_) => folder.parent().map(Path::to_owned),
        None => (!folder.has_root() || folder.parent().is_some()).then(|| folder.join("..")),
    };
    std::iter::successors(file.parent().map(Path::to_owned), above).take(MOST_FOLDERS)
}

impl<'a> Project<'a> {
    pub fn new(document: &'a Document) -> Self {
        let root = folders(&document.path).find(|folder| document.files().is_file(&folder.join(PROJECT)));
        Self { document, root, opened: IndexMap::new(), text_bytes: 0 }
    }

    /// The resources and scenes that were opened.
    pub fn parts(self) -> Vec<PathBuf> {
        self.opened.into_keys().collect()
    }

    /// The file of an external resource. Without a project, any folder above may be its root, or the file may have
    /// been copied along with fewer of its folders.
    fn find(&self, external: &Object) -> Result<PathBuf, PackError> {
        let files = self.document.files();
        let named = external.field("path").unwrap_or_default().replace('\\', "/");
        let own_folder = external.file.path.parent().unwrap_or(Path::new(""));
        let (path, fix) = match (named.strip_prefix("res://").map(|rest| rest.trim_start_matches('/')), &self.root) {
            (None, _) => (own_folder.join(&named), "put the file there, or correct its path"),
            (Some(rest), Some(root)) => {
                (root.join(rest), "put the file there, or if it has moved, save this one again from Godot")
            }
            (Some(rest), None) => {
                let above = folders(&self.document.path).map(|folder| folder.join(rest));
                let beside =
                    rest.rmatch_indices('/').take(MOST_FOLDERS).map(|(at, _)| own_folder.join(&rest[at + 1..]));
                return above.chain(beside).find_map(|path| files.find_loosely(&path).ok()).ok_or_else(|| {
                    let message = format!("cannot find `{named}`, and no folder above this file has a `{PROJECT}`");
                    external
                        .place()
                        .error(message, "give the file where it lies in its project, or put that one beside it")
                });
            }
        };
        let unreadable = |cause| external.place().error(format!("cannot read `{}`: {cause}", path.display()), fix);
        files.find_loosely(&path).map_err(unreadable)
    }

    /// Parses the file of an external resource, once.
    pub fn open(&mut self, external: &Object) -> Result<Rc<Resource<'a>>, PackError> {
        let path = self.find(external)?;
        if let Some(known) = self.opened.get(&path) {
            return Ok(known.clone());
        }
        if self.text_bytes > MAX_TEXT_MIB << 20 {
            let message = format!("the scenes and resources are past the limit of {MAX_TEXT_MIB} MiB");
            return Err(external.place().error(message, "give a scene that uses fewer"));
        }
        let document = Document::read(self.document.files(), &path)?;
        self.text_bytes += document.source.manifest().len();
        let resource = Resource::parse(self.document, &document)?;
        self.opened.insert(path, resource.clone());
        Ok(resource)
    }

    /// The resource itself, if `object` only names its file.
    pub fn resolve(&mut self, object: Object<'a>) -> Result<Object<'a>, PackError> {
        if !object.is_external() {
            return Ok(object);
        }
        let resource = self.open(&object)?.objects(SectionKind::Resource).next();
        resource.ok_or_else(|| object.place().error("this file holds no resource", "correct its path"))
    }

    /// A texture's image and its part of that. `None` if it is not made from an image file, or has a problem.
    pub fn texture(&mut self, mut texture: Object<'a>) -> Result<Option<(Picture, [u32; 4])>, PackError> {
        // What the wrappers so far leave of it.
        let mut part = [0, 0, u32::MAX, u32::MAX];
        for _ in 0..MOST_WRAPPERS {
            let path = texture.field("path").unwrap_or_default().to_lowercase();
            if texture.is_external() && !path.ends_with(".tres") && !path.ends_with(".res") {
                let path = self.find(&texture).map_err(|error| self.document.absorb(&self.document.root, error));
                let picture = path.ok().and_then(|path| Picture::load_at(self.document, &texture.place(), &path));
                return Ok(picture.map(|picture| {
                    let rect = within(part, [0, 0, picture.pixels.width(), picture.pixels.height()]);
                    (picture, rect)
                }));
            }
            let wrapper = self.resolve(texture)?;
            let region = wrapper.numbers("region", 0.0..=MAX_TILE_PIXELS.into()).filter(|rect| rect[2] * rect[3] > 0.0);
            part = region.map_or(part, |rect| within(part, rect.map(|pixels| pixels as u32)));
            let Some(inner) = wrapper.link("diffuse_texture").or_else(|| wrapper.link("atlas")) else { break };
            texture = inner;
        }
        Ok(None)
    }
}

/// The part `inner` of the rectangle `outer`.
fn within([x, y, width, height]: [u32; 4], outer: [u32; 4]) -> [u32; 4] {
    [outer[0] + x, outer[1] + y, width.min(outer[2].saturating_sub(x)), height.min(outer[3].saturating_sub(y))]
}
