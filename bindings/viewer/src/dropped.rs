//! Holds the files that a user has dropped, and finds those that name each other by paths that were lost in the drop.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use std::sync::Arc;

use tileloom::Files;
use toml_edit::{DocumentMut, Item};

use crate::fault::{Fault, Result};
use crate::recipe::NamedFile;

/// The page has the same limits, so that it reads nothing past them.
const MOST_FILES: usize = 20_000;
const MOST_MIB: u64 = 512;
/// The library sees all files in this folder, so that a path can climb out of what was dropped and still have a name.
pub const ROOT: &str = "~/~/~/~/~/~/~/~/~/~/~/~/";
/// These are opened together, as the kit of their folder.
const PIECES: &[&str] = &[".glb", ".gltf"];
/// Pieces that were dropped loose are put in a folder of this name.
const LOOSE_KIT: &str = "kit";
/// How the names of files that can be opened end, from those that say the most about a world.
const KINDS: [&[&str]; 8] = [
    &[".world"],
    &[".tileloom"],
    &["pack.toml"],
    &[".tmx", ".tmj", ".ldtk", ".tscn"],
    &[".tsx", ".tsj", ".tres"],
    PIECES,
    &[".xml", ".json"],
    &[".png", ".aseprite", ".ase", ".gif", ".bmp", ".webp", ".jpg", ".jpeg"],
];

#[derive(Default)]
pub struct Dropped {
    files: BTreeMap<String, Arc<[u8]>>,
    /// For a path that the library has looked for in vain, the dropped file of that name.
    aliases: BTreeMap<String, Arc<[u8]>>,
    /// Tells of each such file, since another of its name may have been meant.
    pub notes: BTreeSet<String>,
    bytes: u64,
}

/// Why dropped files do not open.
pub struct Refusal {
    pub message: String,
    /// The paths that they name, and that no dropped file answers to.
    pub missing: Vec<String>,
}

impl Dropped {
    /// Zip archives are unpacked. Of two files at one path, the later counts.
    pub fn new(files: Vec<NamedFile>) -> Result<Self> {
        let mut dropped = Self::default();
        for NamedFile { path, bytes } in files {
            if path.to_lowercase().ends_with(".zip") {
                let unpacked = dropped.unpack(&bytes);
                unpacked.map_err(|cause| Fault(format!("cannot unpack `{path}`: {}", cause.0)))?;
            } else {
                dropped.add(&path, bytes)?;
            }
        }
        if dropped.entries().first().is_some_and(String::is_empty) {
            let files = std::mem::take(&mut dropped.files);
            dropped.files = files.into_iter().map(|(path, bytes)| (format!("{LOOSE_KIT}/{path}"), bytes)).collect();
        }
        Ok(dropped)
    }

    fn unpack(&mut self, zip: &[u8]) -> Result {
        let mut archive = zip::ZipArchive::new(Cursor::new(zip)).map_err(Fault::new)?;
        self.check_room(archive.len(), 0)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(Fault::new)?;
            let Some(path) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
            // An archive may hold more than it says, so no more than that is read.
            let (size, mut bytes) = (entry.size(), Vec::new());
            self.check_room(1, size)?;
            entry.take(size).read_to_end(&mut bytes).map_err(Fault::new)?;
            self.add(&path.to_string_lossy(), bytes)?;
        }
        Ok(())
    }

    fn check_room(&self, files: usize, bytes: u64) -> Result {
        if self.files.len() + files > MOST_FILES || self.bytes.saturating_add(bytes) > MOST_MIB << 20 {
            return Err(Fault(format!("the limit is {MOST_FILES} files and {MOST_MIB} MiB")));
        }
        Ok(())
    }

    fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result {
        self.check_room(1, bytes.len() as u64)?;
        self.bytes += bytes.len() as u64;
        self.files.insert(path.replace('\\', "/"), bytes.into());
        Ok(())
    }

    /// Has each pack that extends a built-in one of this name extend its bundle.
    pub fn add_base(&mut self, NamedFile { path: name, bytes }: NamedFile) {
        let (file, bundle) = (format!("{name}.tileloom"), Arc::<[u8]>::from(bytes));
        for (path, text) in self.files.iter_mut().filter(|(path, _)| path.ends_with("pack.toml")) {
            let Ok(mut manifest) = String::from_utf8_lossy(text).parse::<DocumentMut>() else { continue };
            if manifest.get("extends").and_then(Item::as_str) == Some(&name) {
                manifest["extends"] = file.as_str().into();
                *text = manifest.to_string().into_bytes().into();
                self.aliases.insert(format!("{ROOT}{}{file}", folder_of(path)), bundle.clone());
            }
        }
    }

    /// The files and kits that could be opened, the likeliest first. If none is of a known kind, the library says what they are.
    pub fn entries(&self) -> Vec<String> {
        let is_hidden = |path: &str| path.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
        let kind = |path: &str| {
            let path = path.to_lowercase();
            KINDS.iter().position(|ends| ends.iter().any(|end| path.ends_with(end)))
        };
        let mut entries = Vec::from_iter(self.files.keys().filter(|path| !is_hidden(path)).cloned());
        if entries.iter().any(|path| kind(path).is_some()) {
            entries.retain(|path| kind(path).is_some());
        }
        entries.sort_by_cached_key(|path| (kind(path), path.matches('/').count()));
        let is_piece = |path: &String| PIECES.iter().any(|end| path.to_lowercase().ends_with(end));
        let Some(first) = entries.iter().position(is_piece) else { return entries };
        // A kit is the folder that holds all the pieces, or else any folder of some.
        let mut all = folder_of(&entries[first]).to_owned();
        for path in entries.iter_mut().filter(|path| is_piece(path)) {
            while !path.starts_with(&all) {
                all = folder_of(&all[..all.len() - 1]).to_owned();
            }
            path.truncate(path.rfind('/').unwrap_or(0));
        }
        entries.insert(first, all.trim_end_matches('/').to_owned());
        entries.dedup();
        entries
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(|bytes| &**bytes)
    }

    /// The file of the same name as `wanted`. Of several, it is the one with the most of its folders too.
    pub fn namesake(&self, wanted: &str) -> Option<(&String, &Arc<[u8]>)> {
        let wanted = wanted.to_lowercase();
        let shared_parts = |path: &str| {
            path.to_lowercase().rsplit('/').zip(wanted.rsplit(['/', '\\'])).take_while(|(a, b)| a == b).count()
        };
        let ranked = self.files.iter().rev().map(|file| (shared_parts(file.0), file));
        ranked.filter(|(shared, _)| *shared > 0).max_by_key(|(shared, _)| *shared).map(|(_, file)| file)
    }

    /// Runs `open` until it succeeds, or lacks no file that was dropped under another path. It opens `entry`.
    pub fn open<T>(&mut self, entry: &str, open: impl Fn(&Files) -> Result<T>) -> std::result::Result<T, Refusal> {
        loop {
            let message = match open(&self.for_library()) {
                Ok(opened) => return Ok(opened),
                Err(Fault(message)) => message,
            };
            let (known, mut missing) = (self.aliases.len(), BTreeSet::new());
            for named in unread_paths(&message) {
                let Some((found, bytes)) = self.namesake(named) else {
                    missing.insert(without_root(named));
                    continue;
                };
                let (note, bytes) = (format!("`{found}` was taken for `{}`", without_root(named)), bytes.clone());
                self.notes.insert(note);
                // A pack's errors name an image as its manifest does, from the manifest's folder.
                let beside = (!named.starts_with(ROOT)).then(|| format!("{ROOT}{}{named}", folder_of(entry)));
                self.aliases.extend(beside.into_iter().chain([named.to_owned()]).map(|path| (path, bytes.clone())));
            }
            if self.aliases.len() == known {
                return Err(Refusal { message: without_root(&message), missing: missing.into_iter().collect() });
            }
        }
    }

    fn for_library(&self) -> Files {
        let mut all = self.aliases.clone();
        all.extend(self.files.iter().map(|(path, bytes)| (format!("{ROOT}{path}"), bytes.clone())));
        Files::from_reader(Vec::from_iter(all.keys().cloned()), move |path| Ok(all[path].to_vec()))
    }
}

/// The paths that the library's errors say it cannot read or find.
fn unread_paths(message: &str) -> impl Iterator<Item = &str> {
    let after =
        ["cannot read `", "cannot find `", "no pack at `"].into_iter().flat_map(|start| message.split(start).skip(1));
    after.filter_map(|rest| Some(rest.split_once('`')?.0))
}

pub fn without_root(text: &str) -> String {
    text.replace(ROOT, "")
}

/// With its last slash, unless it is empty.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}
