//! The packs that are embedded in the crate, and their versions.
//!
//! The folder `NAME` is a pack's first version, and `NAME@2` its second, which needs generator 2.

use include_dir::Dir;

use super::MANIFEST;
use crate::generator::Generator;

#[cfg(not(no_builtin_packs))]
pub(crate) static BUILTIN: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/packs");
#[cfg(no_builtin_packs)]
pub(crate) static BUILTIN: Dir = Dir::new("", &[]);

/// Without versions.
pub(crate) fn names() -> Vec<&'static str> {
    let packs = BUILTIN.dirs().filter(|dir| dir.contains(dir.path().join(MANIFEST)));
    packs.filter_map(|dir| dir.path().to_str()).filter(|name| !name.contains('@')).collect()
}

/// Whether a name, with or without a version, means a built-in pack. That version need not exist.
pub(crate) fn is_named(name: &str) -> bool {
    match name.split_once('@') {
        Some((bare, version)) => names().contains(&bare) && version.parse::<u32>().is_ok(),
        None => names().contains(&name),
    }
}

/// A bare name means the newest version that the generator can run.
pub(super) fn folder(name: &str, generator: Generator) -> String {
    if let Some(first) = name.strip_suffix("@1") {
        return first.to_owned();
    }
    let mut later = (2..=generator.number()).rev().map(|version| format!("{name}@{version}"));
    later.find(|folder| BUILTIN.contains(folder)).unwrap_or_else(|| name.to_owned())
}
