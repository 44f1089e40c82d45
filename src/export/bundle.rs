//! Writes a compiled pack as one file that needs no other.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;

use super::error::at_most;
use super::output::Output;
use super::{ExportError, Exporter, PngOptions, Report, sources};
use crate::appearance::Theme;
use crate::art::{file_names, image_files};
use crate::files::MAX_FILE_MIB;
use crate::pack::Source;
use crate::pack::bundle::{FIT, FORMAT, INDEX, Index, ThemeIndex};
use crate::pack::manifest::Short;
use crate::{Executor, Region, Rules, World, images};

const PREVIEW_CELLS: [i64; 2] = [40, 24];
const PREVIEW_PIXELS_PER_CELL: u32 = 12;
const LICENSE: &str = "LICENSE.txt";
/// How the names of the files start that must travel with a pack's art.
const NOTICES: [&str; 6] = ["license", "licence", "copying", "credits", "notice", "attribution"];

impl Exporter {
    /// Writes a bundle to `path`: one file with a pack and all that it extends, the art of its themes, its licence, a
    /// preview and the results of fitting. [`Pack::open`](crate::Pack::open) takes it if its name ends in `.tileloom`.
    ///
    /// # Errors
    ///
    /// [`ExportError::Limit`] if it would be larger than 64 MiB, and [those of any export with art](super#errors).
    pub fn write_bundle(&self, rules: &Rules, path: &Path) -> Result<Report, ExportError> {
        let mut output = Output::new(self, sources::of_pack(rules), path);
        let claim = output.claim_main()?;
        let bytes;
        (bytes, output.copied) = self.bundle(rules, path)?;
        output.stage(claim, |file| Ok(file.write_all(&bytes)?))?;
        output.commit()
    }

    /// Also returns the images that came from Tiled's files. `path` is for messages.
    pub(super) fn bundle(&self, rules: &Rules, path: &Path) -> Result<(Vec<u8>, Vec<std::path::PathBuf>), ExportError> {
        let source = &rules.appearance().source;
        let bare = Theme::none(source);
        let themes = Vec::from_iter(rules.appearance().themes.iter().map(|theme| &**theme).chain([&bare]));
        let files = themes.iter().flat_map(|theme| image_files(rules, theme)).collect();
        let copied = self.permit(files, source.folders())?;
        let mut world = World::builder(rules.clone()).pool_chunks(1).executor(Executor::inline(1)).build()?;
        crate::check::art(&world)?;

        let mut contents = Contents::default();
        let preview = self.preview(&mut world)?;
        contents.files.insert("preview.png".into(), preview);
        contents.files.insert(FIT.into(), rules.fit_entry().into());
        let write = || {
            contents.files.insert(LICENSE.into(), license(rules)?);
            let index = contents.add_pack(rules, &themes);
            contents.files.insert(INDEX.into(), serde_json::to_vec_pretty(&index)?);
            contents.zipped()
        };
        let bytes = write().map_err(|cause| ExportError::Write { path: path.to_owned(), cause })?;
        at_most("bytes", bytes.len() as u64, MAX_FILE_MIB << 20)?;
        Ok((bytes, copied))
    }

    fn preview(&self, world: &mut World) -> Result<Vec<u8>, ExportError> {
        let [width, height] = PREVIEW_CELLS;
        let region = Region::new(-width / 2, -height / 2, width, height).map_err(crate::WorldError::from)?;
        let options = PngOptions { scale: Some(PREVIEW_PIXELS_PER_CELL), flat: false };
        let files =
            self.in_memory(|exporter| exporter.write_png(world, region, "preview.png".as_ref(), options, drop))?;
        Ok(files.into_iter().flat_map(|(_, bytes)| bytes).collect())
    }
}

#[derive(Default)]
struct Contents {
    files: IndexMap<String, Vec<u8>>,
    /// Each only once, whatever names it.
    images: IndexSet<Vec<u8>>,
}

impl Contents {
    /// `themes` are those of the manifest in its order, and then none.
    fn add_pack(&mut self, rules: &Rules, themes: &[&Theme]) -> Index {
        let source = &rules.appearance().source;
        let mut index = Index {
            format: FORMAT,
            generator: rules.generator().number(),
            manifests: Vec::new(),
            supplements: Vec::new(),
            images: BTreeMap::new(),
            themes: BTreeMap::new(),
            likeness: rules.likeness(),
        };
        for (depth, own) in source.chain().enumerate() {
            let file = if depth == 0 { crate::pack::MANIFEST.to_owned() } else { format!("bases/{depth}.toml") };
            self.files.insert(file.clone(), own.manifest().into());
            index.supplements.extend(own.is_supplement.then(|| file.clone()));
            index.manifests.push(file);
        }
        let mut of_pack = IndexSet::new();
        let specs = &rules.pack().parsed.manifest.themes;
        for (position, theme) in themes.iter().enumerate() {
            let (swapped, kept): (Vec<_>, Vec<_>) = file_names(rules, theme).into_iter().partition(|own| own.0);
            of_pack.extend(kept.into_iter().map(|own| own.1));
            let swapped = swapped.into_iter().map(|own| own.1);
            let Some(Short::Name(folder)) = specs.get(position).map(|spec| spec.get_ref()) else {
                of_pack.extend(swapped);
                continue;
            };
            let manifest = format!("themes/{position}.toml");
            self.files.insert(manifest.clone(), theme.source.manifest().into());
            let images = self.add_images(&theme.source, swapped.collect());
            index.themes.insert(folder.replace('\\', "/"), ThemeIndex { manifest, images });
        }
        index.images = self.add_images(source, of_pack.into_iter().collect());
        index
    }

    /// Every theme has loaded, so an image that cannot be read is one that they all replace.
    fn add_images(&mut self, source: &Source, names: Vec<String>) -> BTreeMap<String, String> {
        let read =
            |name: String| Some((name.replace('\\', "/"), images::as_raster(&name, source.read_image(&name).ok()?)?));
        let read: Vec<_> = names.into_par_iter().filter_map(read).collect();
        let add = |(name, bytes)| {
            let position = self.images.insert_full(bytes).0;
            (name, image_path(position, &self.images[position]))
        };
        read.into_iter().map(add).collect()
    }

    /// No entry has a date, so the same pack gives the same bytes.
    fn zipped(self) -> io::Result<Vec<u8>> {
        let images = self.images.into_iter().enumerate().map(|(position, own)| (image_path(position, &own), own));
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in self.files.into_iter().chain(images) {
            let method = if name.ends_with(".png") { Stored } else { Deflated };
            archive
                .start_file(name, SimpleFileOptions::DEFAULT.compression_method(method).system(zip::System::Unix))?;
            archive.write_all(&bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    }
}

fn image_path(position: usize, bytes: &[u8]) -> String {
    let extension = match image::guess_format(bytes) {
        Ok(format) => format.extensions_str()[0],
        Err(_) if images::is_raster(bytes) => "aseprite",
        Err(_) if bytes.starts_with(b"glTF") => "glb",
        Err(_) if bytes.trim_ascii_start().starts_with(b"{") => "gltf",
        Err(_) => "bin",
    };
    format!("art/{position}.{extension}")
}

/// The licence that the manifest names, and then the notices in the folders of the pack and its bases.
fn license(rules: &Rules) -> io::Result<Vec<u8>> {
    let mut texts = IndexSet::from([format!("{} {}: {}\n", rules.id(), rules.version(), rules.license()).into_bytes()]);
    let sources = rules.appearance().source.chain();
    for (source, folder) in
        sources.flat_map(|own| own.folders_of_notices().into_iter().map(move |folder| (own, folder)))
    {
        for name in source.files.names_in(folder) {
            let (path, name) = (folder.join(&name), name.to_string_lossy().to_lowercase());
            // A link could lead to any file.
            let is_plain = source.files.is_file(&path) && !(source.files.is_disk() && path.is_symlink());
            if is_plain && NOTICES.iter().any(|start| name.starts_with(start)) {
                texts.insert(source.files.read(&path)?);
            }
        }
    }
    Ok(Vec::from_iter(texts).join(&b'\n'))
}
