//! Builds the `pack.toml` that an importer writes, and keeps track of its images.

use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;
use indexmap::{IndexMap, IndexSet};
use toml::{Table, Value};

use super::Imported;
use super::tree::{Document, Node};
use crate::files::Files;
use crate::grid::{Form, Grid};
use crate::images::{self, MAX_ART_MIB};
use crate::pack::source::{Home, Mapping};
use crate::pack::{PackError, ParsedPack, Problem, Source, Span};
use crate::tiled::Origin;

/// Somewhere in a foreign file.
#[derive(Clone)]
pub(super) struct Place(Arc<Source>, Span);

impl Place {
    pub fn of(document: &Document, node: &Node) -> Self {
        Self(document.source.clone(), node.span.clone())
    }

    pub fn problem(&self, message: impl Display, fix: impl Display) -> Problem {
        self.0.problem(self.1.clone(), message.to_string(), Some(fix.to_string()))
    }

    pub fn error(&self, message: impl Display, fix: impl Display) -> PackError {
        PackError::Invalid { problems: vec![self.problem(message, fix)] }
    }
}

/// An image file that a foreign file names.
pub(super) struct Picture {
    pub path: PathBuf,
    /// Premultiplied.
    pub pixels: Arc<RgbaImage>,
    /// As `#rrggbb`.
    pub color_key: Option<String>,
}

impl Picture {
    /// A failure is a problem at `node`.
    pub fn load(document: &Document, node: &Node, named: &Path) -> Option<Self> {
        let unreadable =
            |cause| (format!("cannot read `{}`: {cause}", named.display()), "put the image there, or correct its path");
        let complain = |(message, fix)| document.complain(node, message, fix);
        let path = document.files().find_loosely(named).map_err(unreadable).map_err(complain).ok()?;
        let mut known = document.images.borrow_mut();
        if let Some(pixels) = known.get(&path) {
            return Some(Self { pixels: pixels.clone(), path, color_key: None });
        }
        if known.values().map(|image| image.len()).sum::<usize>() > MAX_ART_MIB << 20 {
            document.complain(
                node,
                format!("the images are past the limit of {MAX_ART_MIB} MiB"),
                "use fewer or smaller ones",
            );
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
        Some(Self { path, pixels, color_key: None })
    }
}

/// As a sprite's `flip` has them.
pub(super) fn flip_letters(flips: [bool; 3]) -> String {
    ['d', 'h', 'v'].into_iter().zip(flips).filter(|(_, flipped)| *flipped).map(|(letter, _)| letter).collect()
}

/// Text as a TOML string, or as a key.
pub(super) fn quoted(text: &str) -> String {
    // JSON's escapes are all valid in TOML, which also wants the delete character escaped.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Gives out names that differ from each other.
#[derive(Default)]
pub(super) struct Names(rustc_hash::FxHashSet<String>);

impl Names {
    pub fn unique(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        std::iter::once(wanted.to_owned()).chain(numbered).find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

pub(super) struct Draft {
    pub shape: Grid,
    pub origin: Origin,
    /// The tilesets of `origin`, by their positions in the foreign file.
    pub tilesets: IndexSet<usize>,
    pub notes: Vec<Problem>,
    /// Where its images belong, unless they may be anywhere.
    pub folder: Option<PathBuf>,
    name: String,
    text: String,
    mappings: Vec<Mapping>,
    images: IndexMap<PathBuf, String>,
    image_names: Names,
    files: Files,
    /// The foreign files that it is made from.
    read: Vec<PathBuf>,
}

impl Draft {
    /// Writes the header.
    pub fn new(document: &Document, id: &str, shape: Grid, layer_by_layer: bool) -> Self {
        let mut draft = Self {
            shape,
            origin: Origin::default(),
            tilesets: IndexSet::new(),
            notes: Vec::new(),
            folder: None,
            name: document.path.display().to_string(),
            text: String::new(),
            mappings: Vec::new(),
            images: IndexMap::new(),
            image_names: Names::default(),
            files: document.files().clone(),
            read: vec![document.path.clone()],
        };
        let file = document.path.file_name().unwrap_or_default().to_string_lossy();
        draft.mark(&Place::of(document, &document.root));
        draft.line(format_args!("format = 1\nid = {}\nversion = \"1.0.0\"", quoted(id)));
        draft.line("# The art keeps the licence that it came with. Name that here before you share the pack.\nlicense = \"unknown\"");
        draft.line(format_args!(
            "description = {}\ncell_pixels = {}",
            quoted(&format!("Imported from {file}")),
            shape.pixels[0]
        ));
        if !shape.is_square() {
            draft.line(format_args!("cell_height = {}", shape.pixels[1]));
            draft.line(match shape.form {
                Form::Hex { is_flat, side } => format!("topology = \"hex\"\nflat_top = {is_flat}\nhex_side = {side}"),
                _ => format!("isometric = {}", shape.is_isometric()),
            });
        }
        if layer_by_layer {
            draft.line(
                "# Tiles overhang their cells, and each layer covers all of those beneath it.\nlayer_by_layer = true",
            );
        }
        draft
    }

    /// Faults in what follows are reported at this place.
    pub fn mark(&mut self, place: &Place) {
        self.mappings.push((self.text.len(), place.0.clone(), place.1.clone()));
    }

    pub fn line(&mut self, line: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{line}");
    }

    pub fn layer(&mut self, name: &str, upright: bool, place: &Place) {
        self.mark(place);
        self.line(format_args!("[[layers]]\nname = {}{}", quoted(name), if upright { "\nupright = true" } else { "" }));
    }

    /// Writes `key = [...]`, with a line for each table.
    pub fn list<'a>(&mut self, key: &str, entries: impl IntoIterator<Item = (Table, &'a Place)>) {
        self.line(format_args!("{key} = ["));
        for (entry, place) in entries {
            self.mark(place);
            self.line(format_args!("    {},", Value::Table(entry)));
        }
        self.line("]");
    }

    /// The path that an image has in the pack.
    pub fn image(&mut self, picture: &Picture) -> String {
        let part = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().to_lowercase();
        let (stem, extension) = (part(picture.path.file_stem()), part(picture.path.extension()));
        let name = || format!("art/{}.{extension}", self.image_names.unique(&stem));
        self.images.entry(picture.path.clone()).or_insert_with(name).clone()
    }

    pub fn note_file(&mut self, path: &Path) {
        self.read.push(path.to_owned());
    }

    pub fn finish(self) -> Result<Imported, PackError> {
        let images = self.images.into_iter().map(|(path, name)| (name, path)).collect();
        let mut source = Source::new(self.files, Home::Imported { images, folder: self.folder }, self.name, &self.text);
        source.mappings = self.mappings;
        self.read.iter().for_each(|path| source.note_file(path));
        let pack = ParsedPack { notes: self.notes, ..ParsedPack::new(source)? };
        Ok(Imported { pack, origin: self.origin, wangset: None })
    }
}

/// A tile's entry, with its weight unless that is 1.
pub(super) fn tile_entry(name: &str, weight: f64) -> Table {
    let mut entry = Table::from_iter([("name".to_owned(), name.into())]);
    entry.extend((weight != 1.0).then(|| ("weight".to_owned(), weight.into())));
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
    let (mut rows, mut facing_sockets) = (IndexSet::new(), vec![Vec::new(); entries.len()]);
    for (index, entry) in entries.iter_mut().enumerate() {
        let row: Vec<_> = pairs.range((index, 0)..(index + 1, 0)).map(|pair| pair.1).collect();
        let (number, is_new) = rows.insert_full(row.clone());
        let name = format!("{prefix}{}", number + 1);
        row.iter().filter(|_| is_new).for_each(|&other| facing_sockets[other].push(name.clone()));
        entry.insert(side.to_owned(), sockets(Vec::from_iter((!row.is_empty()).then_some(name))));
    }
    entries.iter_mut().zip(facing_sockets).for_each(|(entry, own)| drop(entry.insert(facing.to_owned(), sockets(own))));
}
