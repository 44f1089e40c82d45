//! Lists the pieces in a folder and those within it.

use std::io;
use std::path::Path;

use crate::files::Files;

const MAX_PIECES: usize = 1024;
/// Files and folders of any kind.
const MAX_ENTRIES: usize = 16_384;
const MAX_DEPTH: usize = 8;

pub(in crate::import) fn is_piece(name: &Path) -> bool {
    name.extension().is_some_and(|own| own.eq_ignore_ascii_case("glb") || own.eq_ignore_ascii_case("gltf"))
}

/// Each piece's path from the folder, with forward slashes, until a limit is passed. Hidden files, such as those that
/// macOS adds to an archive, are skipped, and no link to a folder is followed.
fn walk<'a>(files: &'a Files, folder: &'a Path) -> impl Iterator<Item = io::Result<String>> + 'a {
    let mut open = std::collections::VecDeque::from([String::new()]);
    let mut entries = 0;
    std::iter::from_fn(move || {
        while let Some(name) = open.pop_front() {
            let path = folder.join(&name);
            if !files.is_folder(&path) {
                if is_piece(&path) {
                    return Some(Ok(name));
                }
            } else if name.is_empty() || name.split('/').count() <= MAX_DEPTH && !(files.is_disk() && path.is_symlink())
            {
                let within = files.names_in(&path);
                entries += within.len();
                if entries > MAX_ENTRIES {
                    open.clear();
                    return Some(Err(past_limit(MAX_ENTRIES, "files")));
                }
                let shown = within.iter().filter_map(|own| own.to_str()).filter(|own| !own.starts_with('.'));
                open.extend(shown.map(|own| if name.is_empty() { own.to_owned() } else { format!("{name}/{own}") }));
            }
        }
        None
    })
}

fn past_limit(limit: usize, what: &str) -> io::Error {
    io::Error::other(format!("it is past the limit of {limit} {what} in a kit; give a folder with fewer"))
}

/// Whether a folder holds any piece.
pub(in crate::import) fn is_kit(files: &Files, folder: &Path) -> bool {
    files.is_folder(folder) && walk(files, folder).next().is_some_and(|first| first.is_ok())
}

/// In the same order on every machine.
pub(super) fn pieces(files: &Files, folder: &Path) -> io::Result<Vec<String>> {
    let mut names = walk(files, folder).take(MAX_PIECES + 1).collect::<io::Result<Vec<_>>>()?;
    names.sort();
    if names.len() > MAX_PIECES { Err(past_limit(MAX_PIECES, "pieces")) } else { Ok(names) }
}
