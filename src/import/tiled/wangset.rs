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
const MAX_COLORS: usize = 254;

/// A tile's colours, clockwise from its top edge. Even positions are edges, odd ones corners, and 0 is no colour.
pub(in crate::import) type Labels = [u8; 8];

pub(in crate::import) struct Color {
    pub name: String,
    pub probability: f64,
    pub properties: Table,
}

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
    let allows = |key| tileset.child("transformations").and_then(|own| own.flag(key)).unwrap_or(false);
    let empty = |node: &Node, name: &str, colors: Vec<&Node>| {
        if colors.len() > MAX_COLORS {
            document.complain(node, format!("this Wang set is past the limit of {MAX_COLORS} colours"), "split it");
        }
        WangSet {
            name: name.to_owned(),
            place: Place::of(document, node),
            colors: colors.into_iter().take(MAX_COLORS).map(|node| color(document, node)).collect(),
            tiles: Vec::new(),
            transformations: ["rotate", "hflip", "vflip"].map(allows),
            prefers_untransformed: allows("preferuntransformed"),
        }
    };
    let mut sets = Vec::new();
    if let Some(terrains) = tileset.child("terraintypes").or(tileset.child("terrains")) {
        let mut set = empty(terrains, OLD_TERRAINS, terrains.children.iter().collect());
        for (tile, text) in tileset.list("tiles", "tile").filter_map(|tile| Some((tile, tile.get("terrain")?))) {
            let corner = |text: &str| {
                if matches!(text.trim(), "" | "-1") { Some(0) } else { text.trim().parse::<u8>().ok()?.checked_add(1) }
            };
            let corners = text
                .split(',')
                .map(corner)
                .collect::<Option<Vec<_>>>()
                .and_then(|corners| <[u8; 4]>::try_from(corners).ok());
            set.add(
                document,
                tile,
                tile_id(document, tile),
                corners.map(|[tl, tr, bl, br]| [0, tr, 0, br, 0, bl, 0, tl]),
            );
        }
        sets.push(set);
    }
    for node in tileset.list("wangsets", "wangset") {
        // Before 1.5, edges and corners each had colours of their own.
        let edges: Vec<_> = node.list("edgecolors", "wangedgecolor").collect();
        let colors = edges
            .iter()
            .copied()
            .chain(node.list("cornercolors", "wangcornercolor"))
            .chain(node.list("colors", "wangcolor"));
        let mut set = empty(node, node.get("name").unwrap_or_default(), colors.collect());
        let label = |(position, color): (usize, u8)| match (position % 2, node.get("type")) {
            (0, Some("corner")) | (1, Some("edge")) => 0,
            (1, _) if color > 0 => color.saturating_add(edges.len().min(MAX_COLORS) as u8),
            _ => color,
        };
        for tile in node.list("wangtiles", "wangtile") {
            let labels = wang_id(tile.get("wangid").unwrap_or_default())
                .map(|own| std::array::from_fn(|at| label((at, own[at]))));
            set.add(document, tile, document.required(tile, "tileid", 0..=Placed::NUMBER_BITS), labels);
        }
        sets.push(set);
    }
    // The order of a file's lines then has no bearing on the world.
    sets.iter_mut().for_each(|set| set.tiles.sort_by_key(|tile| (tile.id, tile.flips)));
    sets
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
