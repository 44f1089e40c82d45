//! Reads how a pack's tiles look, by their ids: sprites, meshes, themes, tints, shading and the land. No tile depends on any of it, and
//! no image is opened here.

mod grammar;
mod growth;
mod land;
mod piece;
mod shading;
mod sprite;
mod theme;
mod tiles;

use std::sync::Arc;

#[cfg(feature = "mesh")]
pub(crate) use grammar::{Grammar, Symbol, parse_word};
#[cfg(feature = "mesh")]
pub(crate) use growth::{Growth, Rock, Size, Tree};
pub(crate) use land::LandShape;
#[cfg(feature = "mesh")]
pub(crate) use piece::Form;
#[cfg(feature = "art")]
pub(crate) use piece::Piece;
#[cfg(feature = "render")]
pub(crate) use shading::MAX_RAMP_STOPS;
pub(crate) use shading::Shading;
pub(crate) use sprite::Jitter;
#[cfg(feature = "import")]
pub(crate) use sprite::MAX_SEQUENCE;
#[cfg(feature = "art")]
pub(crate) use sprite::{Cut, Paint, Sprite};
#[cfg(feature = "art")]
pub(crate) use theme::Skin;
pub(crate) use theme::Theme;
use tiles::TileAppearance;

use crate::pack::manifest::{Manifest, PresetSpec};
use crate::pack::{Problems, Source};
use crate::rules::{Compiled, Reader, Stamp};

/// Art with cells up to this many pixels wide counts as pixel art, unless its pack says otherwise.
const WIDEST_PIXEL_ART: u32 = 32;

#[derive(Debug)]
pub(crate) struct LayerAppearance {
    /// Whether its sprites stand up and are sorted by y.
    pub upright: bool,
    pub jitter: Jitter,
    pub is_scattered: bool,
}

#[derive(Debug)]
pub(crate) struct Appearance {
    /// Where its sprites are.
    pub source: Arc<Source>,
    /// Whether each upright layer is drawn whole, and not row by row with the others.
    pub layer_by_layer: bool,
    pub pixel_art: bool,
    pub layers: Vec<LayerAppearance>,
    pub tiles: Vec<TileAppearance>,
    /// For each preset that the manifest lists, for each layer.
    tints: Vec<Vec<[f32; 3]>>,
    pub shading: Option<Shading>,
    pub land: LandShape,
    /// The width of a cell, in the units of its meshes.
    pub cell_size: f64,
    /// For each stamp, whether the overview shows it.
    pub stamps_on_map: Vec<bool>,
    pub themes: Vec<Arc<Theme>>,
}

impl Appearance {
    pub fn read(manifest: &Manifest, source: &Arc<Source>, rules: &Compiled, problems: &mut Problems) -> Self {
        let (mut layers, mut tiles) = (Vec::new(), Vec::new());
        for (index, layer) in rules.layers.iter().enumerate() {
            let spec = &manifest.layers.get_ref()[index / rules.shape.halves().len()];
            let jitter = sprite::jitter(&spec.jitter, problems);
            layers.push(LayerAppearance { upright: spec.upright, jitter, is_scattered: spec.spacing.is_some() });
            tiles.extend(tiles::read(spec, layer, rules, problems));
        }
        let themes = theme::read_all(manifest, source, rules, problems);
        let is_on_map =
            |stamp: &Stamp| manifest.stamps.iter().any(|spec| spec.on_map && *spec.name.get_ref() == stamp.name);
        let reader = &mut rules.reader(problems);
        Self {
            source: source.clone(),
            layer_by_layer: manifest.layer_by_layer,
            pixel_art: manifest.pixel_art.unwrap_or(rules.shape.pixels[0] <= WIDEST_PIXEL_ART),
            layers,
            tiles,
            tints: manifest.presets.iter().map(|preset| tints(preset, reader)).collect(),
            shading: manifest.shading.as_ref().map(|spec| shading::read(spec, rules.fields(), reader)),
            land: land::read(manifest, rules, reader),
            cell_size: reader.problems.number("a cell's size", manifest.cell_size.as_ref(), 1e-3..=1e4, 1.0),
            stamps_on_map: rules.stamps.iter().map(is_on_map).collect(),
            themes,
        }
    }

    /// A preset's factors on the red, green and blue of a layer.
    pub fn tint(&self, preset: usize, layer: usize) -> [f32; 3] {
        self.tints.get(preset).map_or([1.0; 3], |tints| tints[layer])
    }
}

fn tints(preset: &PresetSpec, reader: &mut Reader) -> Vec<[f32; 3]> {
    let mut tints = vec![[1.0; 3]; reader.layers.len()];
    for (layer, _, tint) in reader.by_layer(&preset.tint) {
        tints[layer] = sprite::tint(tint, reader.problems);
    }
    tints
}
