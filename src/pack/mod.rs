//! Reads a pack's manifest as it was authored, with the place of each value.

mod error;
pub(crate) mod extend;
#[cfg(feature = "art")]
pub(crate) mod images;
mod landmarks;
pub(crate) mod manifest;
mod origin;
mod shorthand;
pub(crate) mod source;
mod theme;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use error::{PackError, Problem};
pub(crate) use error::{Problems, Span, suggest};
use manifest::Manifest;
pub(crate) use origin::*;
pub(crate) use source::Source;

/// The version of `pack.toml` that this crate reads.
const FORMAT: i64 = 1;

/// How a pack can be opened again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Address {
    /// `None` if it is built in, or was made from text.
    pub path: Option<PathBuf>,
    /// What was taken from a foreign file.
    pub wangset: Option<String>,
    pub subset: Option<String>,
    pub learn: bool,
}

/// A tileset with its rules, fields, biomes and presets, as its author wrote it.
///
/// [`Pack::compile`] turns it into the [`Rules`](crate::Rules) that a world needs.
#[derive(Debug)]
pub struct Pack {
    pub(crate) manifest: Manifest,
    pub(crate) source: Arc<Source>,
    pub(crate) origin: Arc<Origin>,
    pub(crate) address: Address,
    /// What opening or importing it has to tell. These become warnings.
    pub(crate) notes: Vec<Problem>,
}

impl Pack {
    /// The built-in pack that is used when none is named.
    pub const DEFAULT: &str = "overworld";

    /// Reads a pack folder, or the `pack.toml` in one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PackError> {
        let address = Address { path: Some(path.as_ref().to_owned()), ..Address::default() };
        Ok(Self { address, ..Self::parse(Source::folder(path.as_ref())?)? })
    }

    /// One of the packs that are embedded in this crate.
    pub fn builtin(name: &str) -> Result<Self, PackError> {
        Self::parse(Source::builtin(name)?)
    }

    /// The names that [`Pack::builtin`] takes.
    pub fn builtin_names() -> Vec<&'static str> {
        source::builtin_names()
    }

    /// A built-in pack if there is one of this name, else the pack at this path. With the feature
    /// `import`, that may also be a Tiled tileset or map, or an mxgmn tileset.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, PackError> {
        let path = name_or_path.as_ref();
        match path.to_str() {
            Some(name) if Self::builtin_names().contains(&name) => Self::builtin(name),
            #[cfg(feature = "import")]
            _ if Self::is_foreign(path) => Self::import(path, &Default::default()),
            _ => Self::load(path),
        }
    }

    /// Reads the text of a `pack.toml` that has no folder, so its sprites can only be colours.
    pub fn from_toml(text: &str) -> Result<Self, PackError> {
        Self::parse(Source::text(text))
    }

    pub(crate) fn parse(mut source: Source) -> Result<Self, PackError> {
        extend::resolve(&mut source, 0)?;
        let manifest = extend::merged(&source)?;
        let notes = extend::shadowed_folders(&source);
        Ok(Self { manifest, source: Arc::new(source), origin: Arc::default(), address: Address::default(), notes })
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
