//! The ways to open a pack: built in, from a folder, a bundle or text, or by importing a foreign file.

use std::path::Path;
use std::sync::Arc;

use super::{Address, Pack, Rules};
use crate::files::Files;
use crate::generator::Generator;
use crate::pack::{PackError, Source, builtin};
#[cfg(feature = "import")]
use crate::{import, pack::ImportOptions};

impl Pack {
    /// The built-in pack that is used when none is named.
    pub const DEFAULT: &str = "overworld";

    fn parse(source: Source, path: Option<(&Files, &Path)>) -> Result<Self, PackError> {
        let (parsed, origin) = super::open::parse(source, Generator::default())?;
        let pack = Self {
            parsed: Arc::new(parsed),
            origin: Arc::new(origin),
            address: Address {
                path: path.map(|(_, path)| path.to_owned()),
                is_on_disk: path.is_some_and(|(files, _)| files.is_disk()),
                ..Address::default()
            },
            likeness: None,
            generator: Generator::default(),
            opened_for: Generator::default(),
        };
        #[cfg(feature = "bundle")]
        if let Some(bundle) = pack.parsed.source.bundle() {
            return Ok(Self { likeness: bundle.index.likeness, generator: bundle.generator, ..pack });
        }
        Ok(pack)
    }

    /// Itself, or else opened again as its generator imports it, or with the versions of built-in packs that it has.
    pub(super) fn for_its_generator(&self) -> Result<Self, PackError> {
        #[cfg(feature = "import")]
        if let Address { path: Some(path), given: Some(given), .. } = &self.address
            && self.opened_for != self.generator
        {
            let options = ImportOptions { generator: self.generator, ..given.clone() };
            return Self::import_from(&self.parsed.source.files, path, &options);
        }
        if self.opened_for == self.generator || !self.parsed.depends_on_generator() {
            return Ok(self.clone());
        }
        let mut source = Source::clone(&self.parsed.source);
        source.base = None;
        if let Some(name) = &source.bare_name {
            source = Source::builtin(name, self.generator)?;
        }
        let (parsed, origin) = super::open::parse(source, self.generator)?;
        Ok(Self { parsed: Arc::new(parsed), origin: Arc::new(origin), opened_for: self.generator, ..self.clone() })
    }

    /// Reads a pack folder, the `pack.toml` in one, or with the feature `bundle` a `.tileloom` file.
    /// Its art is read only when it is first drawn.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PackError> {
        Self::load_from(&Files::disk(), path)
    }

    /// Like [`load`](Self::load), from any [`Files`].
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, PackError> {
        Self::parse(Source::folder(files, path.as_ref())?, Some((files, path.as_ref())))
    }

    /// One of the packs that are embedded in this crate. `overworld@1` is that major version, and a bare name means the
    /// newest that the [`generator`](Self::generator) can run.
    pub fn builtin(name: &str) -> Result<Self, PackError> {
        Self::parse(Source::builtin(name, Generator::default())?, None)
    }

    /// The names that [`Pack::builtin`] takes.
    pub fn builtin_names() -> Vec<&'static str> {
        builtin::names()
    }

    /// A built-in pack if there is one of this name, else the pack at this path. With the feature
    /// `import`, that may also be a file to [`import`](Self::import), with the defaults.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, PackError> {
        match name_or_path.as_ref().to_str() {
            Some(name) if builtin::is_named(name) => Self::builtin(name),
            _ => Self::open_from(&Files::disk(), name_or_path),
        }
    }

    /// The pack, or with the feature `import` the foreign file, at a path in any [`Files`]. It is never a built-in one.
    pub fn open_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, PackError> {
        #[cfg(feature = "import")]
        if import::is_foreign(files, path.as_ref()) {
            return Self::import_from(files, path, &ImportOptions::default());
        }
        Self::load_from(files, path)
    }

    /// Reads the text of a `pack.toml` that has no folder, so its sprites can only be colours.
    pub fn from_toml(text: &str) -> Result<Self, PackError> {
        Self::parse(Source::text(text), None)
    }

    /// Reads the bytes of a `.tileloom` file, of at most 64 MiB. It compiles with no trial solves, and reads nothing else.
    #[cfg(feature = "bundle")]
    pub fn from_bundle(bytes: impl Into<Vec<u8>>) -> Result<Self, PackError> {
        Self::parse(Source::of_bundle(bytes.into(), Path::new("<bundle>"))?, None)
    }

    /// Has it compile for another generator than the default, which is the newest or a bundle's own.
    #[must_use]
    pub fn generator(self, generator: Generator) -> Self {
        Self { generator, ..self }
    }

    /// Checks the pack and compiles it. An error lists all the problems that were found.
    ///
    /// This runs trial solves on the caller's thread, so do it once and clone the result.
    pub fn compile(&self) -> Result<Rules, PackError> {
        self.compile_with_progress(|_| ())
    }

    /// Like [`compile`](Self::compile), and tells `progress` the share of the trial solves that is done, from 0 to 1.
    pub fn compile_with_progress(&self, progress: impl FnMut(f64)) -> Result<Rules, PackError> {
        #[cfg(feature = "save")]
        return self.compile_with(None, progress);
        #[cfg(not(feature = "save"))]
        super::compile(self, |rules, problems| Ok((crate::fit::run(rules, problems, progress)?, Vec::new())))
    }

    /// Like [`compile_with_progress`](Self::compile_with_progress), but runs no trial solves if `cache` has their outcome.
    #[cfg(feature = "save")]
    pub fn compile_with_cache(
        &self,
        cache: &mut dyn super::FitCache,
        progress: impl FnMut(f64),
    ) -> Result<Rules, PackError> {
        self.compile_with(Some(cache), progress)
    }

    #[cfg(feature = "save")]
    fn compile_with(
        &self,
        cache: Option<&mut dyn super::FitCache>,
        progress: impl FnMut(f64),
    ) -> Result<Rules, PackError> {
        #[cfg(feature = "bundle")]
        let bundled = self.parsed.source.chain().find_map(|own| own.bundle()?.fit());
        #[cfg(not(feature = "bundle"))]
        let bundled = None;
        super::compile(self, |rules, problems| {
            super::cache::fit(bundled, cache, rules, |rules| crate::fit::run(rules, problems, progress))
        })
    }
}

#[cfg(feature = "import")]
impl Pack {
    /// Whether [`Pack::open`] would import what is at this path.
    pub fn is_foreign(path: &Path) -> bool {
        import::is_foreign(&Files::disk(), path)
    }

    /// Reads a tileset or a map of Tiled, Godot or LDtk, an autotile sheet, a sample bitmap, mxgmn's XML, or a
    /// folder of glTF pieces.
    pub fn import(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Self, PackError> {
        Self::import_from(&Files::disk(), path, options)
    }

    /// Like [`import`](Self::import), from any [`Files`].
    pub fn import_from(files: &Files, path: impl AsRef<Path>, options: &ImportOptions) -> Result<Self, PackError> {
        let imported = import::read(files, path.as_ref(), options)?;
        Ok(Self {
            parsed: Arc::new(imported.pack),
            // An exported map can refer only to tilesets that are on the disk.
            origin: if files.is_disk() { Arc::new(imported.origin) } else { Arc::default() },
            address: Address {
                path: Some(path.as_ref().to_owned()),
                is_on_disk: files.is_disk(),
                options: ImportOptions { wangset: options.wangset.clone().or(imported.wangset), ..options.clone() },
                given: Some(options.clone()),
            },
            likeness: imported.likeness,
            generator: options.generator,
            opened_for: options.generator,
        })
    }
}
