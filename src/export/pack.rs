//! Writes a pack into a folder, to be edited.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::{ExportError, Exporter, Report};
use crate::pack::MANIFEST;
use crate::pack::builtin::BUILTIN;
use crate::pack::images::{ImageFile, Namer};
use crate::pack::source::Home;
use crate::staging::folder_of;
use crate::{Executor, Pack};

const STARTER: &str = include_str!("../../assets/starter.toml");

impl Exporter {
    /// Writes a pack, with its art and themes, into `folder`, which is made if need be. It gives the same worlds
    /// from there.
    ///
    /// An imported pack becomes a `pack.toml`, with its images in `art/`, and a bundle one that extends a copy of it.
    /// The manifest takes its place last.
    ///
    /// # Errors
    ///
    /// - [`ExportError::Write`] if the folder is not empty, even with [`force`](Self::force), if the pack reads a
    ///   file outside its own folder, or if the file system refuses.
    /// - [`ExportError::OutsideImage`] for an image that [may not be copied](Self::allow_read).
    /// - [`ExportError::Pack`] or [`ExportError::World`] if a pack from a folder cannot be compiled, or its art loaded.
    pub fn write_pack(&self, pack: &Pack, folder: &Path) -> Result<Report, ExportError> {
        let source = &pack.parsed.source;
        #[cfg(feature = "bundle")]
        let extending;
        let mut contents = vec![(PathBuf::from(MANIFEST), source.manifest().as_bytes())];
        let mut copies = Vec::new();
        let mut images = Vec::new();
        match &source.home {
            Home::Builtin(name) => contents.extend(builtin_files(name)),
            Home::Folder(home) => {
                // Loading the art of each theme tells which files the pack needs.
                let builder = crate::World::builder(pack.compile()?).pool_chunks(1).executor(Executor::inline(1));
                crate::check::art(&builder.build()?)?;
                for file in
                    source.noted_files(source.files.is_disk()).into_iter().filter(|file| source.files.exists(file))
                {
                    let outside = || {
                        io::Error::other(format!("the pack reads `{}`, which is outside its folder", file.display()))
                    };
                    let own = within(home, &file)
                        .ok_or_else(|| ExportError::Write { path: folder.to_owned(), cause: outside() })?;
                    if own != Path::new(MANIFEST) {
                        images.extend(
                            source.files.is_disk().then(|| ImageFile { path: file.clone(), namer: Namer::Pack }),
                        );
                        copies.push((own, file));
                    }
                }
            }
            #[cfg(feature = "import")]
            Home::Imported { images: named, composed, .. } => {
                contents.extend(composed.iter().map(|(name, png)| (name.into(), &png[..])));
                images.extend(named.keys().filter_map(|name| source.image_file(name)));
                copies.extend(named.iter().map(|(name, file)| (name.into(), file.clone())));
            }
            #[cfg(feature = "bundle")]
            Home::Bundled { bundle, .. } => {
                let crate::pack::manifest::Manifest { id, version, .. } = &pack.parsed.manifest;
                let [id, version] = [id.get_ref(), version].map(|text| toml::Value::from(text.as_str()));
                extending = format!("format = 1\nid = {id}\nversion = {version}\nextends = \"base.tileloom\"\n");
                contents = vec![(MANIFEST.into(), extending.as_bytes()), ("base.tileloom".into(), &bundle.bytes[..])];
            }
            Home::Nowhere => {}
        }
        let copied = self.permit(images, source.folders())?;
        fill(folder, |draft| {
            let place = |name: &Path| std::fs::create_dir_all(folder_of(&draft.join(name))).map(|()| draft.join(name));
            for (name, file) in &copies {
                std::fs::write(place(name)?, source.files.read(file)?)?;
            }
            for (name, bytes) in &contents {
                std::fs::write(place(name)?, bytes)?;
            }
            Ok(())
        })?;
        let names = copies.iter().map(|(name, _)| name).chain(contents.iter().map(|(name, _)| name));
        let written = BTreeSet::from_iter(names).into_iter().map(|name| folder.join(name)).collect();
        Ok(Report { written, receipt: None, copied })
    }
}

/// Writes the `pack.toml` of a small, commented pack that needs no art into `folder`, which is made if need be.
///
/// # Errors
///
/// [`ExportError::Write`] if the folder is not empty, or if the file system refuses.
pub fn write_starter_pack(folder: &Path) -> Result<(), ExportError> {
    fill(folder, |draft| std::fs::write(draft.join(MANIFEST), STARTER))
}

/// Each file of a built-in pack, by its path within that.
fn builtin_files(name: &str) -> Vec<(PathBuf, &'static [u8])> {
    let mut files = Vec::new();
    let mut folders = Vec::from_iter(BUILTIN.get_dir(name));
    while let Some(folder) = folders.pop() {
        for file in folder.files() {
            if let Ok(path) = file.path().strip_prefix(name) {
                files.push((path.to_owned(), file.contents()));
            }
        }
        folders.extend(folder.dirs());
    }
    files
}

/// The path of `file` from `home`, unless it leads outside.
fn within(home: &Path, file: &Path) -> Option<PathBuf> {
    let mut own = PathBuf::new();
    for part in file.strip_prefix(home).ok()?.components() {
        match part {
            Component::Normal(name) => own.push(name),
            Component::CurDir => {}
            Component::ParentDir if own.pop() => {}
            _ => return None,
        }
    }
    Some(own)
}

/// Has `write` fill a hidden folder, whose files then move into `folder`, the manifest last.
fn fill(folder: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), ExportError> {
    let attempt = || {
        std::fs::create_dir_all(folder)?;
        if std::fs::read_dir(folder)?.next().is_some() {
            return Err(io::Error::other("it is not empty; give a new folder"));
        }
        let draft = tempfile::Builder::new().prefix(".tileloom-").tempdir_in(folder)?;
        write(draft.path())?;
        let mut names =
            std::fs::read_dir(draft.path())?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names.sort_by_key(|name| name == MANIFEST);
        for name in names {
            std::fs::rename(draft.path().join(&name), folder.join(&name))?;
        }
        Ok(())
    };
    let is_new = !folder.exists();
    let outcome = attempt().map_err(|cause| ExportError::Write { path: folder.to_owned(), cause });
    if outcome.is_err() && is_new {
        // This removes only an empty folder.
        drop(std::fs::remove_dir(folder));
    }
    outcome
}
