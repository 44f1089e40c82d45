//! Merges a pack with those that it extends. Each value keeps its place for errors.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::Home;
use super::{MANIFEST, MOST_DEPTH, PackError, Problem, Source, builtin, header, read};
use crate::files::Files;
use crate::generator::Generator;

/// The keys of one of these belong together, so a new one replaces the old whole.
const WHOLE: [&str; 6] = ["sprite", "sheet", "mesh", "when", "octaves", "ridges"];

/// What a pack extends, if that is not built in.
#[cfg_attr(not(feature = "import"), expect(dead_code, reason = "only importers read it"))]
pub(crate) struct Base<'a> {
    pub files: &'a Files,
    pub path: &'a Path,
    pub wangset: Option<&'a str>,
    /// Whether the packs that build on it say where terrains lie, with biomes or `cover`.
    pub has_layout: bool,
}

/// Imports a base, or gives `None` if it is no foreign file.
pub(crate) type OpenForeign<'a> = &'a mut dyn FnMut(&Base) -> Option<Result<Source, PackError>>;

pub(super) struct Resolver<'a> {
    pub generator: Generator,
    pub open_foreign: OpenForeign<'a>,
    pub has_layout: bool,
}

impl Resolver<'_> {
    /// Opens the pack that `source` extends, and so on.
    pub fn resolve(&mut self, source: &mut Source, depth: usize) -> Result<(), PackError> {
        let header = header(source)?;
        // A bundle comes with its bases.
        #[cfg(feature = "bundle")]
        if source.bundle().is_some() {
            return Ok(());
        }
        let mut wangset = header.wangset;
        if let Some(name) = header.extends {
            if name.get_ref().is_empty() {
                return Err(source.error(name.span(), "this names nothing to extend", Some("give a pack or a file")));
            }
            if depth == MOST_DEPTH {
                let message = format!("more than {MOST_DEPTH} packs extend each other here");
                return Err(source.error(name.span(), message, Some("no pack can extend itself")));
            }
            self.has_layout |= has_layout(&read(source)?);
            let opened = match source.path_to(name.get_ref()).filter(|_| !builtin::is_named(name.get_ref())) {
                Some(path) => {
                    let wanted = wangset.as_ref().map(|name| name.get_ref().as_str());
                    let base = Base { files: &source.files, path: &path, wangset: wanted, has_layout: self.has_layout };
                    let imported = (self.open_foreign)(&base);
                    wangset.take_if(|_| imported.is_some());
                    imported.unwrap_or_else(|| Source::folder(&source.files, &path))
                }
                None => Source::builtin(name.get_ref(), self.generator),
            };
            let fix = "give a built-in pack's name, or a folder or a tileset from the folder of this pack.toml";
            let mut base = opened.map_err(|error| match error {
                PackError::Invalid { .. } => error,
                _ => source.error(name.span(), error.to_string(), Some(fix)),
            })?;
            self.resolve(&mut base, depth + 1)?;
            source.base = Some(Box::new(base));
        }
        match wangset {
            Some(unused) => {
                Err(source.error(unused.span(), "`wangset` needs a Tiled file", Some("name one in `extends`")))
            }
            None => Ok(()),
        }
    }
}

fn has_layout(manifest: &toml::Table) -> bool {
    fn list(value: Option<&toml::Value>) -> impl Iterator<Item = &toml::Value> {
        value.and_then(toml::Value::as_array).into_iter().flatten()
    }
    let mut terrains = list(manifest.get("layers")).flat_map(|layer| list(layer.get("terrains")));
    manifest.contains_key("biomes") || terrains.any(|terrain| terrain.get("cover").is_some())
}

/// A warning for each pack that extends a built-in one, although it holds a pack folder of that name.
pub(super) fn shadowed_folders(source: &Source) -> Vec<Problem> {
    let warning = |own: &Source| {
        let (Home::Folder(folder), Home::Builtin(_)) = (&own.home, &own.base.as_ref()?.home) else { return None };
        let extends = header(own).ok()?.extends?;
        let (name, span) = (extends.get_ref(), extends.span());
        let message = format!("this extends the built-in pack `{name}`, and not the folder of that name");
        let fix = format!("write `./{name}` for the folder");
        own.files.is_file(&folder.join(name).join(MANIFEST)).then(|| own.problem(span, message, Some(fix)))
    };
    source.chain().filter_map(warning).collect()
}

pub(crate) fn merged<T: DeserializeOwned>(source: &Source) -> Result<T, PackError> {
    let invalid = |error: toml::de::Error| source.error(error.span().unwrap_or(0..0), error.message(), None);
    // Spaces before each base move its places past those of the pack that extends it, as `Source::problem` expects.
    let mut start = 0;
    let padded = |own: &Source| {
        let text = " ".repeat(start) + own.manifest();
        start = text.len() + 1;
        (text, own.is_supplement)
    };
    let mut texts: Vec<_> = source.chain().map(padded).collect();
    texts.sort_by_key(|(_, is_supplement)| !is_supplement);
    let mut merged = Spanned::new(0..0, DeTable::new());
    for (text, is_supplement) in texts.iter().rev() {
        let own = DeTable::parse(text).map_err(invalid)?;
        // A world file tells packs apart by these.
        for key in ["id", "version"].into_iter().filter(|_| !is_supplement) {
            merged.get_mut().remove(key);
        }
        merge(merged.get_mut(), own.into_inner());
    }
    T::deserialize(toml::de::Deserializer::from(merged)).map_err(invalid)
}

fn name<'a>(entry: &'a Spanned<DeValue>) -> Option<&'a str> {
    entry.get_ref().get("name")?.get_ref().as_str()
}

fn merge<'i>(base: &mut DeTable<'i>, own: DeTable<'i>) {
    for (key, value) in own {
        let (span, is_whole) = (value.span(), WHOLE.contains(&&**key.get_ref()));
        match (base.get_mut(&key).filter(|_| !is_whole).map(Spanned::get_mut), value.into_inner()) {
            (Some(DeValue::Table(below)), DeValue::Table(table)) => merge(below, table),
            (Some(DeValue::Array(below)), DeValue::Array(list))
                if key.get_ref() == "themes" || below.iter().chain(&list).all(|entry| name(entry).is_some()) =>
            {
                let (mut entries, mut added) = (below.to_vec(), Vec::new());
                for entry in list {
                    // Of biomes with one name, the last is the ordinary form, and hands its wishes on.
                    match (
                        entries
                            .iter_mut()
                            .rfind(|other| name(&entry).is_some() && name(other) == name(&entry))
                            .map(Spanned::get_mut),
                        entry.get_ref(),
                    ) {
                        (Some(DeValue::Table(below)), DeValue::Table(table)) => merge(below, table.clone()),
                        _ => added.push(entry),
                    }
                }
                // The last biome would hide any that followed it, and a stamp with a `when` those that [connect] lays.
                let goes_first = |entry: &Spanned<DeValue>| {
                    key.get_ref() == "biomes" || key.get_ref() == "stamps" && entry.get_ref().get("when").is_none()
                };
                let (first, last) = added.into_iter().partition(goes_first);
                *below = [first, entries, last].into_iter().flatten().collect();
            }
            (_, value) => drop(base.insert(key, Spanned::new(span, value))),
        }
    }
}
