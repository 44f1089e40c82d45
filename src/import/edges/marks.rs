//! Holds the terrains that were found in a tileset's pixels, and makes a Wang set of them.

use super::swatch::Rgba;
use crate::import::draft::Names;
use crate::import::tiled::{Color, Labels, Tileset, WangSet, WangTile};

/// World files keep this name.
pub(in crate::import) const SET_NAME: &str = "terrains";
/// Less opacity than this counts as none.
const FAINT: u8 = 64;

/// What a Wang set would say.
#[derive(Default)]
pub(in crate::import) struct Marks {
    /// What was found, as in "a 47-tile blob".
    pub kind: &'static str,
    /// From colour 1 on.
    pub colors: Vec<String>,
    pub tiles: Vec<(u32, Labels)>,
    /// The probabilities that are not 1.
    pub rare: Vec<(u32, f64)>,
    names: Names,
}

/// `colors` are those of the corners, clockwise from the top right.
pub(in crate::import) fn on_corners(colors: [u8; 4]) -> Labels {
    std::array::from_fn(|at| if at % 2 == 1 { colors[at / 2] } else { 0 })
}

impl Marks {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Adds a colour, and returns its number.
    pub fn named(&mut self, name: &str) -> u8 {
        self.colors.push(self.names.unique(name));
        self.colors.len() as u8
    }

    /// Adds a colour that is named for its look.
    pub fn shown(&mut self, look: Rgba) -> u8 {
        self.named(if look[3] < FAINT { "clear" } else { name_of(look) })
    }

    /// Like [`shown`](Self::shown), but what is transparent is colour 0.
    pub fn terrain(&mut self, look: Rgba) -> u8 {
        if look[3] < FAINT { 0 } else { self.shown(look) }
    }

    /// How many of its tiles differ in their colours.
    pub fn richness(&self) -> usize {
        std::collections::BTreeSet::from_iter(self.tiles.iter().map(|(_, labels)| labels)).len()
    }

    pub fn summary(&self) -> String {
        let more = if self.colors.len() > 8 { format!(" and {} more", self.colors.len() - 8) } else { String::new() };
        let names = self.colors[..self.colors.len().min(8)].join(", ");
        format!("{} ({} in use: {names}{more})", self.kind, self.tiles.len())
    }

    /// Adds it to a tileset as a Wang set.
    pub fn apply(mut self, tileset: &mut Tileset, name: &str) {
        for (id, probability) in self.rare {
            tileset.tiles.entry(id).or_default().probability.get_or_insert(probability);
        }
        self.tiles.retain(|(_, labels)| *labels != [0; 8]);
        self.tiles.sort_unstable();
        let place = &tileset.place;
        let color = |name| Color { name, probability: 1.0, properties: toml::Table::new() };
        let tile = |(id, labels)| WangTile { id, flips: [false; 3], labels, place: place.clone() };
        tileset.wangsets.push(WangSet {
            name: name.to_owned(),
            place: place.clone(),
            colors: self.colors.into_iter().map(color).collect(),
            tiles: self.tiles.into_iter().map(tile).collect(),
            transformations: [false; 3],
            prefers_untransformed: false,
        });
    }
}

/// A word for a colour that is not transparent.
pub(in crate::import) fn name_of([r, g, b, a]: Rgba) -> &'static str {
    let [r, g, b] = [r, g, b].map(|channel| i32::from(channel) * 255 / i32::from(a));
    let light = r.max(g).max(b);
    let chroma = light - r.min(g).min(b);
    let hue = match light {
        _ if light == r => 360 + 60 * (g - b) / chroma.max(1),
        _ if light == g => 120 + 60 * (b - r) / chroma.max(1),
        _ => 240 + 60 * (r - g) / chroma.max(1),
    };
    match hue % 360 {
        _ if light < 48 => "dark",
        _ if light - chroma > 200 => "snow",
        _ if chroma * 5 < light => "stone",
        10..58 if light > 190 => "sand",
        10..58 => "dirt",
        58..170 => "grass",
        170..255 => "water",
        255..335 => "purple",
        _ => "red",
    }
}
