//! Reads a pack's manifest as it was authored, with the place of each value.

mod error;
pub(crate) mod extend;
#[cfg(feature = "art")]
pub(crate) mod images;
mod landmarks;
pub(crate) mod manifest;
mod problems;
mod shorthand;
pub(crate) mod source;
mod theme;
mod values;

use std::sync::Arc;

pub(crate) use error::Span;
pub use error::{PackError, Problem};
use manifest::Manifest;
pub(crate) use problems::{Problems, suggest};
pub(crate) use source::Source;

/// The version of `pack.toml` that this crate reads.
const FORMAT: i64 = 1;

/// A pack's manifest, merged with those that it extends.
#[derive(Debug)]
pub(crate) struct ParsedPack {
    pub manifest: Manifest,
    pub source: Arc<Source>,
    /// What opening or importing it has to tell. These become warnings.
    pub notes: Vec<Problem>,
}

impl ParsedPack {
    pub fn new(mut source: Source) -> Result<Self, PackError> {
        extend::resolve(&mut source, 0)?;
        let manifest = extend::merged(&source)?;
        let notes = extend::shadowed_folders(&source);
        Ok(Self { manifest, source: Arc::new(source), notes })
    }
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
