//! Reads a pack's manifest as it was authored, with the place of each value.

pub(crate) mod builtin;
#[cfg(feature = "bundle")]
pub(crate) mod bundle;
mod error;
pub(crate) mod extend;
mod growth;
#[cfg(feature = "art")]
pub(crate) mod images;
mod import_options;
mod landmarks;
mod likeness;
pub(crate) mod manifest;
mod model;
mod problems;
mod shorthand;
pub(crate) mod source;
mod theme;
mod values;

use std::sync::Arc;

pub(crate) use error::Span;
pub use error::{PackError, Problem};
#[cfg(feature = "import")]
pub(crate) use extend::Base;
pub(crate) use extend::OpenForeign;
pub use import_options::{ImportOptions, Layout};
pub use likeness::Likeness;
use manifest::Manifest;
pub(crate) use problems::{Problems, suggest};
pub(crate) use source::Source;

use crate::generator::Generator;

pub(crate) const MANIFEST: &str = "pack.toml";
/// The version of `pack.toml` that this crate reads.
const FORMAT: i64 = 1;
/// The longest chain of packs, which also ends a loop.
const MOST_DEPTH: usize = 8;

/// A pack's manifest, merged with those that it extends.
#[derive(Debug)]
pub(crate) struct ParsedPack {
    pub manifest: Manifest,
    pub source: Arc<Source>,
    /// What opening or importing it has to tell. These become warnings.
    pub notes: Vec<Problem>,
}

impl ParsedPack {
    /// `generator` chooses the versions of the built-in packs that it extends.
    pub fn new(mut source: Source, generator: Generator, open_foreign: OpenForeign) -> Result<Self, PackError> {
        extend::Resolver { generator, open_foreign, has_layout: false }.resolve(&mut source, 0)?;
        let manifest = extend::merged(&source)?;
        let notes = extend::shadowed_folders(&source);
        Ok(Self { manifest, source: Arc::new(source), notes })
    }

    /// With a manifest merged over it.
    #[cfg(feature = "import")]
    pub fn supplemented(self, supplement: Source) -> Result<Self, PackError> {
        let mut source = Arc::unwrap_or_clone(self.source);
        let mut end = &mut source.base;
        while let Some(base) = end {
            end = &mut base.base;
        }
        *end = Some(Box::new(supplement));
        Ok(Self { manifest: extend::merged(&source)?, source: Arc::new(source), notes: self.notes })
    }

    /// Whether the generator has chosen the version of some built-in pack in it.
    pub fn depends_on_generator(&self) -> bool {
        self.source.chain().any(|own| own.bare_name.is_some())
    }
}

/// Whether a path names a bundle.
pub(crate) fn is_bundle(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tileloom"))
}

fn read<T: serde::de::DeserializeOwned>(source: &Source) -> Result<T, PackError> {
    toml::from_str(source.manifest()).map_err(|error| source.error(error.span().unwrap_or(0..0), error.message(), None))
}

/// The version is checked first: a newer format would otherwise fail on its first new key.
fn header(source: &Source) -> Result<manifest::Header, PackError> {
    let header: manifest::Header = read(source)?;
    if *header.format.get_ref() != FORMAT {
        let message = format!("this file has format {}, and this tileloom reads format {FORMAT}", header.format);
        let fix = (*header.format.get_ref() > FORMAT).then_some("upgrade tileloom to read newer packs");
        return Err(source.error(header.format.span(), message, fix));
    }
    Ok(header)
}

/// Reads a `theme.toml`.
pub(crate) fn parse_theme(source: &Source) -> Result<manifest::ThemeSpec, PackError> {
    header(source).and_then(|_| read(source))
}
