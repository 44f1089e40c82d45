//! Builds the `pack.toml` that an importer writes, and keeps track of its images.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;
use indexmap::{IndexMap, IndexSet};
use toml::{Table, Value};
use toml_edit::{Array, DocumentMut, Item, value};

use super::Imported;
use super::toml_style::{inline, insert_commented, push_section, section};
use super::tree::{Document, Node};
use crate::files::Files;
use crate::generator::Generator;
use crate::grid::{Form, Grid};
use crate::images::{self, MAX_ART_MIB};
use crate::pack::source::Home;
use crate::pack::{PackError, ParsedPack, Problem, Source, Span};
use crate::text::line_for_each;
use crate::tiled::Origin;

/// Somewhere in a foreign file.
#[derive(Clone)]
pub(super) struct Place {
    source: Arc<Source>,
    span: Span,
}

impl Place {
    pub fn of(document: &Document, node: &Node) -> Self {
        Self { source: document.source.clone(), span: node.span.clone() }
    }

    /// Another place in the same file.
    pub fn at(&self, span: Span) -> Self {
        Self { source: self.source.clone(), span }
    }

    pub fn problem(&self, message: impl Display, fix: impl Display) -> Problem {
        self.source.problem(self.span.clone(), message.to_string(), Some(fix.to_string()))
    }

    pub fn error(&self, message: impl Display, fix: impl Display) -> PackError {
        PackError::Invalid { problems: vec![self.problem(message, fix)] }
    }
}

/// An image file that a foreign file names.
#[derive(Clone)]
pub(super) struct Picture {
    pub path: PathBuf,
    /// Premultiplied.
    pub pixels: Arc<RgbaImage>,
    /// As `#rrggbb`.
    pub color_key: Option<String>,
    /// Its PNG, if it is in no file, but was composed from the one at `path`.
    pub png: Option<Arc<[u8]>>,
}

impl Picture {
    /// One that a reader has made from a document. `pixels` are premultiplied.
    pub fn composed(document: &Document, pixels: RgbaImage) -> Result<Self, PackError> {
        let mut png = std::io::Cursor::new(Vec::new());
        images::straightened(pixels.clone())
            .write_to(&mut png, image::ImageFormat::Png)
            .map_err(|cause| PackError::Read { path: document.path.clone(), cause: std::io::Error::other(cause) })?;
        let png = Some(png.into_inner().into());
        Ok(Self { path: document.path.clone(), pixels: pixels.into(), color_key: None, png })
    }

    /// An export cannot refer to such a picture, since it is in no file.
    pub fn is_composed(&self) -> bool {
        self.png.is_some()
    }

    /// A failure is a problem at `node`.
    pub fn load(document: &Document, node: &Node, named: &Path) -> Option<Self> {
        Self::load_at(document, &Place::of(document, node), named)
    }

    /// A failure is a problem of `document` at `place`, which may be in another file.
    pub fn load_at(document: &Document, place: &Place, named: &Path) -> Option<Self> {
        let unreadable =
            |cause| (format!("cannot read `{}`: {cause}", named.display()), "put the image there, or correct its path");
        let complain = |(message, fix)| document.absorb(&document.root, place.error(message, fix));
        let path = document.files().find_loosely(named).map_err(unreadable).map_err(complain).ok()?;
        let mut known = document.images.borrow_mut();
        if let Some(pixels) = known.get(&path) {
            return Some(Self { pixels: pixels.clone(), path, color_key: None, png: None });
        }
        if known.values().map(|image| image.len()).sum::<usize>() > MAX_ART_MIB << 20 {
            complain((format!("the images are past the limit of {MAX_ART_MIB} MiB"), "use fewer or smaller ones"));
            return None;
        }
        let undecodable = |cause| (format!("cannot decode `{}`: {cause}", path.display()), images::FORMATS);
        let pixels = document
            .files()
            .read(&path)
            .map_err(unreadable)
            .and_then(|bytes| images::decode(&path.to_string_lossy(), &bytes).map_err(undecodable));
        let pixels = pixels.map_err(complain).ok()?;
        let pixels = known.entry(path.clone()).or_insert(pixels.into()).clone();
        Some(Self { path, pixels, color_key: None, png: None })
    }
}

/// As a sprite's `flip` has them.
pub(super) fn flip_letters(flips: [bool; 3]) -> String {
    ['d', 'h', 'v'].into_iter().zip(flips).filter(|(_, flipped)| *flipped).map(|(letter, _)| letter).collect()
}

/// Gives out names that differ from each other.
#[derive(Default)]
pub(super) struct Names {
    taken: rustc_hash::FxHashSet<String>,
}

impl Names {
    pub fn unique(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        std::iter::once(wanted.to_owned())
            .chain(numbered)
            .find(|name| self.taken.insert(name.clone()))
            .unwrap_or_default()
    }
}

/// A part of a manifest.
enum Part {
    Whole,
    Layer(usize),
    Entry { layer: usize, list: &'static str, index: usize },
    Section(&'static str),
}

impl Part {
    /// In bytes.
    fn start(&self, manifest: &Item) -> Option<usize> {
        let item = match *self {
            Self::Whole => return Some(0),
            Self::Layer(layer) => &manifest["layers"][layer],
            Self::Entry { layer, list, index } => &manifest["layers"][layer][list][index],
            Self::Section(key) => &manifest[key],
        };
        Some(item.span()?.start)
    }
}

/// The entries of a layer's tiles or terrains, each with the place that it comes from.
pub(super) type Entries<'a> = Vec<(Table, &'a Place)>;

/// A layer, as it is to be written.
pub(super) struct LayerDraft<'a> {
    pub comment: &'a str,
    pub name: &'a str,
    pub upright: bool,
    pub opt_in: bool,
    pub place: &'a Place,
    pub terrains: Option<Entries<'a>>,
    pub tiles: Entries<'a>,
}

pub(super) struct Draft {
    pub shape: Grid,
    pub origin: Origin,
    /// The tilesets of `origin`, by their positions in the foreign file.
    pub tilesets: IndexSet<usize>,
    pub notes: Vec<Problem>,
    /// Where its images belong, unless they may be anywhere.
    pub folder: Option<PathBuf>,
    pub manifest: DocumentMut,
    name: String,
    /// In the manifest's order. From each part on, faults are reported at its place.
    places: Vec<(Part, Place)>,
    layer_count: usize,
    images: IndexMap<PathBuf, String>,
    /// The PNGs of the images that are in no file, by their names.
    composed: IndexMap<String, Arc<[u8]>>,
    image_names: Names,
    image_folder: &'static str,
    /// If a pack names the foreign files: those that name images.
    named_files: Option<Vec<PathBuf>>,
    files: Files,
    /// The foreign files that it is made from.
    read: Vec<PathBuf>,
}

impl Draft {
    /// Writes the header.
    pub fn new(document: &Document, id: &str, shape: Grid, layer_by_layer: bool) -> Self {
        Self {
            shape,
            origin: Origin::default(),
            tilesets: IndexSet::new(),
            notes: Vec::new(),
            folder: None,
            name: document.path.display().to_string(),
            manifest: header(document, id, shape, layer_by_layer),
            places: vec![(Part::Whole, Place::of(document, &document.root))],
            layer_count: 0,
            images: IndexMap::new(),
            composed: IndexMap::new(),
            image_names: Names::default(),
            image_folder: document.image_folder.unwrap_or("art"),
            named_files: document.image_folder.map(|_| Vec::new()),
            files: document.files().clone(),
            read: vec![document.path.clone()],
        }
    }

    /// Adds a layer above the others.
    pub fn layer(&mut self, layer: LayerDraft) {
        self.places.push((Part::Layer(self.layer_count), layer.place.clone()));
        let mut table = section(layer.comment);
        table["name"] = value(layer.name);
        if layer.upright {
            table["upright"] = value(true);
        }
        if layer.opt_in {
            table["opt_in"] = value(true);
        }
        if let Some(terrains) = layer.terrains {
            let comment = "Its colours, each with a tile that has no other.";
            insert_commented(&mut table, comment, "terrains", self.list("terrains", terrains));
        }
        table["tiles"] = value(self.list("tiles", layer.tiles));
        push_section(&mut self.manifest, "layers", table);
        self.layer_count += 1;
    }

    /// The list `key` of the next layer, with a line for each entry.
    fn list(&mut self, key: &'static str, entries: Entries) -> Array {
        let mut list = Array::new();
        for (index, (entry, place)) in entries.into_iter().enumerate() {
            self.places.push((Part::Entry { layer: self.layer_count, list: key, index }, place.clone()));
            list.push(inline(entry));
        }
        line_for_each(&mut list);
        list
    }

    /// Adds a table after the layers. Faults in it, and in all that follows it, are reported at `place`.
    pub fn section(&mut self, key: &'static str, table: toml_edit::Table, place: &Place) {
        self.places.push((Part::Section(key), place.clone()));
        self.manifest[key] = table.into();
    }

    /// The path that an image has in the pack.
    pub fn image(&mut self, picture: &Picture) -> String {
        let part = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = part(picture.path.file_stem());
        if let Some(png) = &picture.png {
            let name = format!("{}/{stem} composed.png", self.image_folder);
            self.composed.insert(name.clone(), png.clone());
            return name;
        }
        let extension = part(picture.path.extension());
        let name = || format!("{}/{}.{extension}", self.image_folder, self.image_names.unique(&stem));
        self.images.entry(picture.path.clone()).or_insert_with(name).clone()
    }

    /// Notes the file that holds a tileset.
    pub fn note_holder(&mut self, path: &Path) {
        if let Some(files) = &mut self.named_files {
            files.push(path.to_owned());
        }
    }

    pub fn note_file(&mut self, path: &Path) {
        self.read.push(path.to_owned());
    }

    pub fn finish(mut self) -> Result<Imported, PackError> {
        let (notes, origin) = (std::mem::take(&mut self.notes), std::mem::take(&mut self.origin));
        let pack = ParsedPack { notes, ..ParsedPack::new(self.into_source()?, Generator::default(), &mut |_| None)? };
        Ok(Imported { pack, origin, wangset: None, likeness: None })
    }

    pub fn into_source(self) -> Result<Source, PackError> {
        let images = self.images.into_iter().map(|(path, name)| (name, path)).collect();
        let text = self.manifest.to_string();
        let mut source = Source::new(
            self.files,
            Home::Imported { images, composed: self.composed, folder: self.folder, named_files: self.named_files },
            self.name,
            &text,
        );
        // Only a document that was parsed knows where its parts are.
        let parsed = toml_edit::Document::parse(&text)
            .map_err(|error| source.error(error.span().unwrap_or_default(), error.message(), None))?;
        for (part, place) in self.places {
            if let Some(start) = part.start(parsed.as_item()) {
                source.mappings.push((start, place.source, place.span));
            }
        }
        for path in &self.read {
            source.note_file(path);
        }
        Ok(source)
    }
}

/// The keys that come before the layers.
fn header(document: &Document, id: &str, shape: Grid, layer_by_layer: bool) -> DocumentMut {
    let file = document.path.file_name().unwrap_or_default().to_string_lossy();
    let [width, height] = shape.pixels.map(i64::from);
    let mut manifest = DocumentMut::new();
    manifest["format"] = value(1);
    manifest["id"] = value(id);
    manifest["version"] = value("1.0.0");
    let comment = "The art keeps the licence that it came with. Name that here before you share the pack.";
    insert_commented(&mut manifest, comment, "license", "unknown");
    manifest["description"] = value(format!("Imported from {file}"));
    manifest["cell_pixels"] = value(width);
    if !shape.is_square() {
        manifest["cell_height"] = value(height);
        if let Form::Hex { is_flat, side } = shape.form {
            manifest["topology"] = value("hex");
            manifest["flat_top"] = value(is_flat);
            manifest["hex_side"] = value(i64::from(side));
        } else {
            manifest["isometric"] = value(shape.is_isometric());
        }
    }
    if layer_by_layer {
        let comment = "Tiles overhang their cells, and each layer covers all of those beneath it.";
        insert_commented(&mut manifest, comment, "layer_by_layer", true);
    }
    manifest
}

/// A tile's entry, with its weight unless that is 1.
pub(super) fn tile_entry(name: &str, weight: f64) -> Table {
    let mut entry = Table::from_iter([("name".to_owned(), name.into())]);
    if weight != 1.0 {
        entry.insert("weight".into(), weight.into());
    }
    entry
}

/// One socket on its own, and any other number as a list.
pub(super) fn sockets(mut names: Vec<String>) -> Value {
    if names.len() == 1 { names.remove(0).into() } else { names.into() }
}

/// Gives tiles the sockets on two facing sides that allow exactly these pairs of their positions.
/// Tiles with the same partners share a socket, which starts with `prefix`.
pub(super) fn join(
    entries: &mut [Table],
    [side, facing]: [&str; 2],
    prefix: &str,
    pairs: &std::collections::BTreeSet<(usize, usize)>,
) {
    let mut rows = IndexSet::new();
    let mut facing_sockets = vec![Vec::new(); entries.len()];
    for (index, entry) in entries.iter_mut().enumerate() {
        let row: Vec<_> = pairs.range((index, 0)..(index + 1, 0)).map(|&(_, partner)| partner).collect();
        let (number, is_new) = rows.insert_full(row.clone());
        let name = format!("{prefix}{}", number + 1);
        if is_new {
            for &partner in &row {
                facing_sockets[partner].push(name.clone());
            }
        }
        entry.insert(side.to_owned(), sockets(Vec::from_iter((!row.is_empty()).then_some(name))));
    }
    for (entry, own) in entries.iter_mut().zip(facing_sockets) {
        entry.insert(facing.to_owned(), sockets(own));
    }
}
