//! Turns dropped files into a bundle, which the page opens at once.

use serde::{Deserialize, Serialize};
use tileloom::{Files, ImportOptions, Pack, PackError, World, WorldFile};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::dropped::{Dropped, ROOT, Refusal, without_root};
use crate::fault::{Fault, Result, from_js, to_js};
use crate::recipe::NamedFile;
use crate::saved::Saved;

/// Files to open, and how.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct OpenRequest {
    files: Vec<NamedFile>,
    /// The bundles of built-in packs, each under the name by which a pack extends it.
    bases: Vec<NamedFile>,
    /// The file to open. Left out, it is the likeliest.
    entry: Option<String>,
    /// These three are as on the command line.
    wangset: Option<String>,
    layout: Option<String>,
    tile_size: Option<[u32; 2]>,
}

/// What came of an `OpenRequest`.
#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    /// The files that could be opened, and the one that was tried.
    entries: Vec<String>,
    entry: String,
    /// Why it did not open, and the files that it names but that were not given.
    error: Option<String>,
    missing: Vec<String>,
    /// These two are a `Recipe`'s, but the bundle of a built-in pack is not among the files.
    files: Vec<NamedFile>,
    world: Option<String>,
    /// The built-in pack that a world file names, with its generator.
    built_in: Option<(String, u32)>,
    warnings: Vec<String>,
}

/// Imports, compiles and bundles one of some files.
#[wasm_bindgen(js_name = openFiles)]
pub fn open_files(request: Ts<OpenRequest>) -> Result<Ts<Opened>> {
    let request = from_js(&request)?;
    let mut options = ImportOptions::default();
    options.layout = request.layout.map(|name| name.parse()).transpose().map_err(Fault)?;
    options.wangset = request.wangset;
    options.tile_size = request.tile_size;

    let mut dropped = Dropped::new(request.files)?;
    for base in request.bases {
        dropped.add_base(base);
    }
    let entries = dropped.entries();
    let entry = request.entry.filter(|entry| entries.contains(entry)).or(entries.first().cloned());
    let entry = entry.ok_or_else(|| Fault::new("there is no file to open"))?;
    let mut opened = Opened { entries, entry, ..Opened::default() };
    if let Err(Refusal { message, missing }) = opened.fill(&mut dropped, &options) {
        (opened.error, opened.missing) = (Some(message), missing);
    }
    to_js(&opened)
}

impl From<Fault> for Refusal {
    fn from(Fault(message): Fault) -> Self {
        Self { message, missing: Vec::new() }
    }
}

impl Opened {
    fn fill(&mut self, dropped: &mut Dropped, options: &ImportOptions) -> std::result::Result<(), Refusal> {
        let entry = self.entry.clone();
        if !entry.to_lowercase().ends_with(".world") {
            let path = format!("{ROOT}{entry}");
            // The page offers options only for a file that is imported.
            return self.add_bundle(dropped, |files| match *options != ImportOptions::default() {
                true => Pack::import_from(files, &path, options),
                false => Pack::open_from(files, &path),
            });
        }
        let mut saved = Saved::parse(&entry, dropped.get(&entry).unwrap_or_default())?;
        let heightmap = saved.take_heightmap(dropped)?;
        let file = WorldFile::parse(saved.text()).map_err(Fault::from)?;
        match saved.built_in_pack() {
            Some(id) => self.built_in = Some((id.to_owned(), file.generator().number() as u32)),
            None => self.add_bundle(dropped, |files| file.clone().reading_from(files).pack())?,
        }
        self.files.extend(heightmap);
        self.world = Some(saved.text());
        Ok(())
    }

    fn add_bundle(
        &mut self,
        dropped: &mut Dropped,
        open: impl Fn(&Files) -> std::result::Result<Pack, PackError>,
    ) -> std::result::Result<(), Refusal> {
        let (rules, bytes) = dropped.open(&self.entry, |files| {
            let rules = open(files)?.compile()?;
            tileloom::check::art(&World::builder(rules.clone()).pool_chunks(1).build()?)?;
            let bytes = tileloom::export::bundle(&rules)?;
            Ok((rules, bytes))
        })?;
        self.warnings.extend(std::mem::take(&mut dropped.notes));
        self.warnings.extend(rules.warnings().iter().map(|warning| without_root(&warning.with_place())));
        self.files.push(NamedFile { path: format!("{}.tileloom", file_stem(rules.id())), bytes });
        Ok(())
    }
}

/// A pack's id as part of a file's name.
pub fn file_stem(id: &str) -> String {
    let stem = id.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
    if stem.is_empty() { "world".to_owned() } else { stem }
}
