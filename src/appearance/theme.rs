//! Reads a theme's changes to the art of tiles. Nothing here changes which tiles are placed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::piece::{self, Piece};
use super::sprite::{self, Sprite};
use crate::files::Files;
use crate::pack::manifest::{Manifest, Name, Short, SkinSpec, ThemeSpec};
use crate::pack::{self, PackError, Problems, Source, Span};
use crate::rules::{Biome, Compiled, Reader, listed};

const MAX_SKINS: usize = 1024;
const MAX_PALETTE: usize = 64;

/// One change to some tiles.
#[derive(Debug)]
pub(crate) struct Skin {
    /// For each tile, whether it is changed.
    pub tiles: Vec<bool>,
    /// For each biome, whether it applies there. `None` is everywhere.
    pub biomes: Option<Vec<bool>>,
    pub sprites: Option<Vec<Sprite>>,
    pub pieces: Option<Vec<Piece>>,
    /// The variants to keep, by position.
    pub variants: Option<(Vec<usize>, Span)>,
    /// Colours, each with what it becomes.
    pub palette: Vec<[[u8; 3]; 2]>,
}

#[derive(Debug)]
pub(crate) struct Theme {
    pub name: String,
    /// Where its sprites are.
    pub source: Arc<Source>,
    /// Where it was loaded from, unless it comes with its pack.
    #[cfg_attr(
        all(feature = "render", not(any(feature = "save", feature = "export"))),
        expect(dead_code, reason = "only files record it")
    )]
    pub folder: Option<PathBuf>,
    pub ambient: [f32; 3],
    pub skins: Vec<Skin>,
}

impl Theme {
    /// The art of the pack at `source`, as it is.
    pub fn none(source: &Arc<Source>) -> Self {
        Self { name: String::new(), source: source.clone(), folder: None, ambient: [1.0; 3], skins: Vec::new() }
    }

    /// Reads a theme's own folder, for the pack at `source`.
    pub fn load(files: &Files, path: &Path, source: &Source, rules: &Compiled) -> Result<Self, PackError> {
        Ok(Self { folder: Some(path.to_owned()), ..read_file(source.theme_at(files, path)?, rules)? })
    }
}

/// The themes that a manifest lists.
pub(super) fn read_all(
    manifest: &Manifest,
    source: &Arc<Source>,
    rules: &Compiled,
    problems: &mut Problems,
) -> Vec<Arc<Theme>> {
    let mut themes = Vec::new();
    for entry in &manifest.themes {
        let theme = match entry.get_ref() {
            Short::Table(spec) => Ok(read(spec, source.clone(), rules, problems)),
            Short::Name(folder) => source.theme_within(folder).and_then(|own| read_file(own, rules)),
        };
        match theme {
            Ok(theme) => themes.push((theme, entry.span())),
            Err(error) => problems.absorb(entry.span(), error),
        }
    }
    problems.require_unique("theme", themes.iter().map(|(theme, span)| (theme.name.as_str(), span.clone())));
    themes.into_iter().map(|(theme, _)| Arc::new(theme)).collect()
}

fn read_file(source: Source, rules: &Compiled) -> Result<Theme, PackError> {
    let spec = pack::parse_theme(&source)?;
    let source = Arc::new(source);
    let problems = &mut Problems::new(&source);
    let theme = read(&spec, source.clone(), rules, problems);
    problems.check().map(|()| theme)
}

fn read(spec: &ThemeSpec, source: Arc<Source>, rules: &Compiled, problems: &mut Problems) -> Theme {
    if spec.skins.len() > MAX_SKINS {
        let message = format!("the theme `{}` is past the limit of {MAX_SKINS} skins", spec.name);
        problems.add(spec.name.span(), message, "let one skin change many tiles");
    }
    let reader = &mut rules.reader(problems);
    Theme {
        name: spec.name.get_ref().clone(),
        source,
        folder: None,
        ambient: spec.ambient.as_ref().map_or([1.0; 3], |light| sprite::tint(light, reader.problems)),
        skins: spec.skins.iter().take(MAX_SKINS).map(|spec| skin(spec, &rules.biomes, reader)).collect(),
    }
}

fn skin(spec: &SkinSpec, biomes: &[Biome], reader: &mut Reader) -> Skin {
    let names = biomes.iter().map(|biome| biome.name.as_str());
    for (name, span) in listed(spec.biomes.as_ref()) {
        reader.problems.find("biome", name, span, names.clone());
    }
    if let Some(variants) = spec.variants.as_ref().filter(|variants| !(1..=256).contains(&variants.get_ref().len())) {
        reader.problems.add(
            variants.span(),
            "this list of variants cannot be used",
            "list 1 to 256 positions, counted from 0",
        );
    }
    reader.at_most("colours in one palette", MAX_PALETTE, spec.palette.keys());
    let mut color = |text: &Name| {
        let [r, g, b, _] = sprite::color(text.get_ref(), text.span(), reader.problems);
        [r, g, b]
    };
    Skin {
        palette: spec.palette.iter().map(|(from, to)| [color(from), color(to)]).collect(),
        tiles: spec.tiles.as_ref().map_or(vec![true; reader.tiles.len()], |tiles| reader.selection(tiles)),
        biomes: (spec.biomes.as_ref())
            .map(|own| biomes.iter().map(|biome| own.get_ref().0.contains(&biome.name)).collect()),
        sprites: spec.sprite.as_ref().map(|list| sprite::read(Some(list), reader.problems)),
        pieces: piece::read(spec.mesh.as_ref(), None, reader.problems),
        variants: spec.variants.as_ref().map(|variants| (variants.get_ref().clone(), variants.span())),
    }
}
