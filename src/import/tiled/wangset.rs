//! Reads a tileset's Wang sets, in any form that Tiled has written.

use toml::Table;

use super::Placed;
use super::properties::properties;
use super::tile::{MAX_PROBABILITY, tile_id};
use crate::import::draft::Place;
use crate::import::tree::{Document, Node};
use crate::rules::MAX_TILES_IN_LAYER;

/// The name that the terrains of Tiled before 1.5 go by.
const OLD_TERRAINS: &str = "terrains";
pub(in crate::import) const MAX_COLORS: usize = 254;

/// A tile's colours, clockwise from its top edge. Even positions are edges, odd ones corners, and 0 is no colour.
pub(in crate::import) type Labels = [u8; 8];

#[derive(Clone)]
pub(in crate::import) struct Color {
    pub name: String,
    pub probability: f64,
    pub properties: Table,
}

#[derive(Clone)]
pub(in crate::import) struct WangTile {
    pub id: u32,
    pub flips: [bool; 3],
    pub labels: Labels,
    pub place: Place,
}

pub(in crate::import) struct WangSet {
    pub name: String,
    pub place: Place,
    /// From colour 1 on.
    pub colors: Vec<Color>,
    pub tiles: Vec<WangTile>,
    /// Whether the tileset lets tiles be turned, and flipped horizontally and vertically.
    pub transformations: [bool; 3],
    pub prefers_untransformed: bool,
}

pub(super) fn read(document: &Document, tileset: &Node) -> Vec<WangSet> {
    let terrains = tileset.child("terraintypes").or(tileset.child("terrains"));
    let mut sets = Vec::from_iter(terrains.map(|terrains| old_terrains(document, tileset, terrains)));
    sets.extend(tileset.list("wangsets", "wangset").map(|node| wangset(document, tileset, node)));
    // The order of a file's lines then has no bearing on the world.
    for set in &mut sets {
        set.tiles.sort_by_key(|tile| (tile.id, tile.flips));
    }
    sets
}

/// Before 1.5, a tile could list the terrains at its corners itself.
fn old_terrains(document: &Document, tileset: &Node, terrains: &Node) -> WangSet {
    let corner = |text: &str| match text.trim() {
        "" | "-1" => Some(0),
        number => number.parse::<u8>().ok()?.checked_add(1),
    };
    let labels = |text: &str| {
        let [tl, tr, bl, br] = text.split(',').map(corner).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some([0, tr, 0, br, 0, bl, 0, tl])
    };
    let mut set = WangSet::new(document, tileset, terrains, OLD_TERRAINS, terrains.children.iter().collect());
    for tile in tileset.list("tiles", "tile") {
        if let Some(text) = tile.get("terrain") {
            set.add(document, tile, tile_id(document, tile), labels(text));
        }
    }
    set
}

fn wangset(document: &Document, tileset: &Node, node: &Node) -> WangSet {
    // Before 1.5, edges and corners each had colours of their own.
    let mut colors: Vec<_> = node.list("edgecolors", "wangedgecolor").collect();
    let edge_colors = colors.len().min(MAX_COLORS) as u8;
    colors.extend(node.list("cornercolors", "wangcornercolor"));
    colors.extend(node.list("colors", "wangcolor"));
    let mut set = WangSet::new(document, tileset, node, node.get("name").unwrap_or_default(), colors);
    let label = |position: usize, color: u8| match (position % 2, node.get("type")) {
        (0, Some("corner")) | (1, Some("edge")) => 0,
        (1, _) if color > 0 => color.saturating_add(edge_colors),
        _ => color,
    };
    for tile in node.list("wangtiles", "wangtile") {
        let labels =
            wang_id(tile.get("wangid").unwrap_or_default()).map(|own| std::array::from_fn(|at| label(at, own[at])));
        set.add(document, tile, document.required(tile, "tileid", 0..=Placed::NUMBER_BITS), labels);
    }
    set
}

fn color(document: &Document, node: &Node) -> Color {
    Color {
        name: node.get("name").unwrap_or_default().to_owned(),
        probability: document.number(node, "probability", 0.0..=MAX_PROBABILITY).unwrap_or(1.0),
        properties: properties(node),
    }
}

/// Eight numbers with commas, or before 1.5 a hexadecimal digit for each, from the lowest up.
fn wang_id(text: &str) -> Option<Labels> {
    if text.contains(',') {
        return text.split(',').map(|color| color.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok();
    }
    let digits = u32::from_str_radix(text.trim().trim_start_matches("0x").trim_start_matches("0X"), 16).ok()?;
    Some(std::array::from_fn(|position| (digits >> (4 * position) & 15) as u8))
}

impl WangSet {
    /// It has no tiles yet.
    fn new(document: &Document, tileset: &Node, node: &Node, name: &str, colors: Vec<&Node>) -> Self {
        if colors.len() > MAX_COLORS {
            document.complain(node, format!("this Wang set is past the limit of {MAX_COLORS} colours"), "split it");
        }
        let allows = |key| tileset.child("transformations").and_then(|own| own.flag(key)).unwrap_or(false);
        Self {
            name: name.to_owned(),
            place: Place::of(document, node),
            colors: colors.into_iter().take(MAX_COLORS).map(|node| color(document, node)).collect(),
            tiles: Vec::new(),
            transformations: ["rotate", "hflip", "vflip"].map(allows),
            prefers_untransformed: allows("preferuntransformed"),
        }
    }

    fn add(&mut self, document: &Document, node: &Node, id: u32, labels: Option<Labels>) {
        match labels {
            None => document.complain(
                node,
                format!("the colours of tile {id} cannot be read"),
                "a `wangid` has 8 numbers, and a `terrain` 4",
            ),
            Some(labels) if labels.iter().any(|&color| usize::from(color) > self.colors.len()) => {
                let message =
                    format!("tile {id} has a colour past the {} of the Wang set `{}`", self.colors.len(), self.name);
                document.complain(node, message, "add the colour, or paint the tile again");
            }
            Some([0, 0, 0, 0, 0, 0, 0, 0]) => {}
            Some(_) if self.tiles.len() == MAX_TILES_IN_LAYER => {
                document.complain(
                    node,
                    format!("this Wang set is past the limit of {MAX_TILES_IN_LAYER} tiles"),
                    "split it",
                );
            }
            Some(labels) => {
                let flips = ["dflip", "hflip", "vflip"].map(|key| node.flag(key).unwrap_or(false));
                self.tiles.push(WangTile { id, flips, labels, place: Place::of(document, node) });
            }
        }
    }

    /// How many different tiles it has.
    pub fn richness(&self) -> usize {
        self.tiles.iter().map(|tile| tile.labels).collect::<rustc_hash::FxHashSet<_>>().len()
    }
}
