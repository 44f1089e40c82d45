//! Reads a theme's changes to the looks of tiles. Nothing here changes which tiles are placed.

use std::path::Path;
use std::sync::Arc;

use super::reader::{Reader, listed};
use super::sprite::{self, Sprite};
use super::{Biome, Compiled};
use crate::pack::manifest::{Manifest, Name, Short, SkinSpec, ThemeSpec};
use crate::pack::{self, PackError, Problems, Source, Span};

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
    /// The looks to keep, by position.
    pub variants: Option<(Vec<usize>, Span)>,
    /// Colours, each with what it becomes.
    pub palette: Vec<[[u8; 3]; 2]>,
}

#[derive(Debug)]
pub(crate) struct Theme {
    pub name: String,
    /// Where its sprites are.
    pub source: Arc<Source>,
    pub ambient: [f32; 3],
    pub skins: Vec<Skin>,
}

impl Theme {
    /// The art as it is.
    pub fn none(rules: &Compiled) -> Self {
        Self { name: String::new(), source: rules.source.clone(), ambient: [1.0; 3], skins: Vec::new() }
    }

    /// Reads a theme's own folder.
    pub fn load(path: &Path, rules: &Compiled) -> Result<Self, PackError> {
        let problems = &mut Problems::new(&rules.source);
        let reader = Reader { layers: &rules.layers, tiles: &rules.tiles, field_names: Vec::new(), problems };
        reader.theme_file(rules.source.theme_at(path)?, &rules.biomes)
    }
}

impl Reader<'_, '_> {
    pub fn themes(&mut self, manifest: &Manifest, source: &Arc<Source>, biomes: &[Biome]) -> Vec<Arc<Theme>> {
        let mut themes = Vec::new();
        for entry in &manifest.themes {
            let theme = match entry.get_ref() {
                Short::Table(spec) => Ok(self.theme(spec, source.clone(), biomes)),
                Short::Name(folder) => source.theme_within(folder).and_then(|own| self.theme_file(own, biomes)),
            };
            match theme {
                Ok(theme) => themes.push((theme, entry.span())),
                Err(error) => self.problems.absorb(entry.span(), error),
            }
        }
        self.problems.require_unique("theme", themes.iter().map(|(theme, span)| (theme.name.as_str(), span.clone())));
        themes.into_iter().map(|(theme, _)| Arc::new(theme)).collect()
    }

    fn theme_file(&self, source: Source, biomes: &[Biome]) -> Result<Theme, PackError> {
        let (spec, source) = (pack::parse_theme(&source)?, Arc::new(source));
        let problems = &mut Problems::new(&source);
        let mut reader = Reader { layers: self.layers, tiles: self.tiles, field_names: Vec::new(), problems };
        let theme = reader.theme(&spec, source.clone(), biomes);
        problems.check().map(|()| theme)
    }

    fn theme(&mut self, spec: &ThemeSpec, source: Arc<Source>, biomes: &[Biome]) -> Theme {
        if spec.skins.len() > MAX_SKINS {
            let message = format!("the theme `{}` is past the limit of {MAX_SKINS} skins", spec.name);
            self.problems.add(spec.name.span(), message, "let one skin change many tiles");
        }
        Theme {
            name: spec.name.get_ref().clone(),
            source,
            ambient: spec.ambient.as_ref().map_or([1.0; 3], |light| self.tint(light)),
            skins: spec.skins.iter().take(MAX_SKINS).map(|skin| self.skin(skin, biomes)).collect(),
        }
    }

    fn skin(&mut self, spec: &SkinSpec, biomes: &[Biome]) -> Skin {
        let names = biomes.iter().map(|biome| biome.name.as_str());
        for (name, span) in listed(spec.biomes.as_ref()) {
            self.problems.find("biome", name, span, names.clone());
        }
        if let Some(variants) = spec.variants.as_ref().filter(|variants| !(1..=256).contains(&variants.get_ref().len()))
        {
            self.problems.add(
                variants.span(),
                "this list of variants cannot be used",
                "list 1 to 256 positions, counted from 0",
            );
        }
        self.at_most("colours in one palette", MAX_PALETTE, spec.palette.keys());
        let mut color = |text: &Name| {
            let [r, g, b, _] = sprite::color(text.get_ref(), text.span(), self.problems);
            [r, g, b]
        };
        Skin {
            palette: spec.palette.iter().map(|(from, to)| [color(from), color(to)]).collect(),
            tiles: spec.tiles.as_ref().map_or(vec![true; self.tiles.len()], |tiles| self.selection(tiles)),
            biomes: (spec.biomes.as_ref())
                .map(|own| biomes.iter().map(|biome| own.get_ref().0.contains(&biome.name)).collect()),
            sprites: spec.sprite.as_ref().map(|looks| sprite::read(Some(looks), self.problems)),
            variants: spec.variants.as_ref().map(|variants| (variants.get_ref().clone(), variants.span())),
        }
    }
}
