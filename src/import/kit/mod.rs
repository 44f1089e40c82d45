//! Imports a *kit*: a folder of glTF pieces with no manifest. `docs/kits.md` says what comes of it.
//!
//! `grid` finds the cells and `sides` the sockets. `tiles` and `props` sort the pieces into a `Catalog`, from which
//! `biomes` and `landmarks` plan a world. All of this decides tiles, so it uses only arithmetic that is the same on
//! every machine, and of glam only the types of `f64`, which have no vector instructions.

mod biomes;
mod catalog;
mod color;
mod folder;
mod grid;
mod grounds;
mod landmarks;
mod layer;
mod lines;
mod manifest;
mod outline;
mod piece;
mod props;
mod role;
mod sides;
mod streets;
mod tiles;
mod towns;
mod ways;
mod writer;

use std::path::{Path, PathBuf};

pub(super) use folder::{is_kit, is_piece};
use piece::Piece;

use crate::files::{Files, normal};
use crate::generator::Generator;
use crate::mesh::Pieces;
use crate::pack::source::Home;
use crate::pack::{ImportOptions, PackError, ParsedPack, Source};

/// In all pieces together.
const MAX_TRIANGLES: usize = 1 << 20;
/// The most files that an error, or a warning, names.
const MOST_NAMED: usize = 6;

/// The manifest names each file within `art`.
pub(super) fn import(files: &Files, path: &Path, options: &ImportOptions, art: &str) -> Result<ParsedPack, PackError> {
    let kit = Source::new(files.clone(), Home::Folder(path.to_owned()), path.display().to_string(), "");
    if options.generator == Generator::V1 {
        return Err(kit.error(0..0, "generator 1 reads no kits", Some("use a newer generator")));
    }
    if *options != (ImportOptions { generator: options.generator, ..ImportOptions::default() }) {
        return Err(kit.error(0..0, "a kit takes no options for importing", Some("leave them out")));
    }
    let names = folder::pieces(files, path).map_err(|cause| PackError::Read { path: path.to_owned(), cause })?;
    let mut reader = Pieces::new(&kit);
    let (empty, pieces): (Vec<_>, Vec<_>) =
        read(&kit, &mut reader, &names, art)?.into_iter().partition(|own| own.mesh.primitives.is_empty());
    if pieces.is_empty() {
        return Err(kit.error(0..0, "no piece of this kit has any triangles", Some("export them as meshes")));
    }

    let mut written = manifest::write(&id(files, path), pieces);
    written.left_out.entry("have no triangles").or_default().extend(empty.into_iter().filter_map(|piece| piece.file));
    let notes = written.left_out.iter().filter(|(_, own)| !own.is_empty()).map(|(reason, own)| {
        let named = Vec::from_iter(own.iter().take(MOST_NAMED).map(|file| format!("`{}`", &file[art.len() + 1..])));
        let more = if own.len() > MOST_NAMED { format!(" and {} more", own.len() - MOST_NAMED) } else { String::new() };
        let fix = "`tileloom new --from` copies them with the rest, for you to add".to_owned();
        kit.problem(0..0, format!("pieces that {reason} are left out: {}{more}", named.join(", ")), Some(fix))
    });

    let images = reader.files().filter_map(|name| Some((format!("{art}/{name}"), kit.image_path(name)?))).collect();
    let home =
        Home::Imported { images, composed: Default::default(), folder: Some(path.to_owned()), named_files: None };
    let source = Source::new(files.clone(), home, path.display().to_string(), &written.manifest);
    for file in kit.noted_files(files.is_disk()).iter().filter(|file| files.is_file(file)) {
        source.note_file(file);
    }
    Ok(ParsedPack { notes: notes.collect(), ..ParsedPack::new(source, options.generator, &mut |_| None)? })
}

fn read(kit: &Source, reader: &mut Pieces, names: &[String], art: &str) -> Result<Vec<Piece>, PackError> {
    let mut pieces = Vec::new();
    let mut problems = Vec::new();
    let mut triangles = 0;
    for name in names {
        match reader.read(name) {
            Ok(mesh) => {
                triangles += mesh.triangle_count();
                pieces.push(Piece::new(format!("{art}/{name}"), mesh));
            }
            Err([message, fix]) => problems.push(kit.problem(0..0, message, Some(fix))),
        }
        if triangles > MAX_TRIANGLES {
            let message = format!("this kit is past the limit of {MAX_TRIANGLES} triangles");
            return Err(kit.error(0..0, message, Some("use fewer or simpler pieces")));
        }
        if problems.len() == MOST_NAMED {
            break;
        }
    }
    if problems.is_empty() { Ok(pieces) } else { Err(PackError::Invalid { problems }) }
}

/// The folder's own name, even if it is given as `.`.
fn id(files: &Files, path: &Path) -> String {
    let plain = if files.is_disk() { path.canonicalize().ok() } else { normal(path).map(PathBuf::from) };
    plain.as_deref().and_then(Path::file_name).map_or("kit".into(), |name| name.to_string_lossy().into_owned())
}
