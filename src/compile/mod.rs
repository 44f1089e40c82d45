//! Opens a [`Pack`] from any source, and compiles it to [`Rules`].
//!
//! Compiling joins the modules above this one: `rules` checks what decides tiles, `appearance` checks how they look,
//! and `fit` runs the trial solves.

#[cfg(feature = "save")]
mod cache;
mod open;
mod pack;
mod rules;

use std::path::PathBuf;
use std::sync::Arc;

#[cfg(feature = "save")]
pub use cache::FitCache;

use crate::appearance::Appearance;
use crate::fit::Outcome;
use crate::generator::Generator;
#[cfg(feature = "mesh")]
use crate::mesh::GrowthCache;
use crate::pack::{ImportOptions, PackError, ParsedPack, Problem, Problems};
use crate::rules::Compiled;
use crate::tiled::Origin;

/// A tileset with its rules, fields, biomes and presets, as its author wrote it. Clones share their data.
///
/// [`Pack::compile`] turns it into the [`Rules`] that a world needs.
///
/// ```
/// let rules = tileloom::Pack::open("meadow")?.compile()?;
/// assert_eq!(rules.presets().last(), Some("plain"));
/// # Ok::<(), tileloom::PackError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pack {
    pub(crate) parsed: Arc<ParsedPack>,
    #[cfg_attr(not(feature = "export"), expect(dead_code, reason = "only exports refer to Tiled's tilesets"))]
    pub(crate) origin: Arc<Origin>,
    #[cfg_attr(not(feature = "save"), allow(dead_code, reason = "only world files open a pack again"))]
    pub(crate) address: Address,
    likeness: Option<crate::pack::Likeness>,
    generator: Generator,
    /// The generator that chose the versions of the built-in packs in it.
    opened_for: Generator,
}

/// How a pack can be opened again.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(all(feature = "save", feature = "import")), allow(dead_code, reason = "it serves to open a pack again"))]
pub(crate) struct Address {
    /// `None` if it is built in, or was made from text.
    pub path: Option<PathBuf>,
    pub is_on_disk: bool,
    /// How a foreign file was read.
    pub options: ImportOptions,
    /// If it is one: the options as they were given, which may leave more open.
    pub given: Option<ImportOptions>,
}

/// A compiled pack: all that a [`World`](crate::World) needs to know. Clones share their data.
///
/// It names the [`LayerId`](crate::LayerId)s and [`TileId`](crate::TileId)s that a world's cells hold. An id from
/// other rules may name nothing here. No method panics then: each answers as for a layer or a tile with no name
/// and no content.
///
/// ```
/// let rules = tileloom::Pack::builtin("meadow")?.compile()?;
/// for layer in rules.layers() {
///     let names: Vec<_> = rules.tiles(layer).map(|tile| rules.tile_name(tile)).collect();
///     println!("{}: {names:?}", rules.layer_name(layer));
/// }
/// # Ok::<(), tileloom::PackError>(())
/// ```
#[derive(Clone)]
pub struct Rules {
    pack: Pack,
    compiled: Arc<Compiled>,
    appearance: Arc<Appearance>,
    /// Its trees and rocks, under every theme.
    #[cfg(feature = "mesh")]
    pub(crate) grown: Arc<GrowthCache>,
    warnings: Arc<[Problem]>,
    /// What fitting chose, as a cache keeps it.
    #[cfg_attr(not(all(feature = "bundle", feature = "export")), expect(dead_code, reason = "only bundles hold it"))]
    fit_entry: Arc<[u8]>,
}

/// `fit` runs the trial solves, or knows their outcome. It also returns that as an entry of a cache.
fn compile(
    pack: &Pack,
    fit: impl FnOnce(&mut Arc<Compiled>, &mut Problems) -> Result<(Outcome, Vec<u8>), PackError>,
) -> Result<Rules, PackError> {
    let pack = &pack.for_its_generator()?;
    let ParsedPack { manifest, source, notes } = &*pack.parsed;
    let mut problems = Problems::new(source);
    let mut compiled = Compiled::read(manifest, pack.generator, &mut problems);
    let appearance = Appearance::read(manifest, source, &compiled, &mut problems);
    problems.check()?;

    let mut warnings = Problems::new(source);
    compiled.link(manifest, &mut problems, &mut warnings)?;
    let of_links = warnings.take();
    let mut compiled = Arc::new(compiled);
    let (outcome, fit_entry) = fit(&mut compiled, &mut problems)?;
    outcome.warn(&compiled, &mut warnings);
    Ok(Rules {
        pack: pack.clone(),
        compiled,
        appearance: Arc::new(appearance),
        #[cfg(feature = "mesh")]
        grown: Arc::default(),
        warnings: [notes.clone(), of_links, warnings.take()].concat().into(),
        fit_entry: fit_entry.into(),
    })
}
