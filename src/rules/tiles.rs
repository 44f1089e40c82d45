//! Expands a manifest's short forms: terrains, rotations and many-cell props in, plain tiles out.

use super::sockets::{EAST, NORTH, SOUTH, Socket, Sockets, WEST};
use super::sprite::{self, Sprite};
use super::{Gameplay, Layer, MAX_LAYERS, MAX_SPACING, TileId, gameplay};
use crate::pack::manifest::{Exactly, LayerSpec, Manifest, Name, Names, Number, TileSpec};
use crate::pack::{Problems, Span};

/// Before merging. With [`MAX_LAYERS`], this keeps tile ids within 16 bits.
pub(crate) const MAX_TILES_IN_LAYER: usize = 4096;
const MAX_FOOTPRINT: u32 = 16;
pub(crate) const MAX_WEIGHT: f64 = 1e9;

/// A border's tiles by corner mask: top left is 1, top right 2, bottom left 4, bottom right 8.
/// A corner is named for where it lies on a patch of the terrain (out) or on a hole in it (in).
const BORDER_TILES: [(&str, u32); 14] = [
    ("corner_out_tl", 8),
    ("corner_out_bl", 2),
    ("corner_out_br", 1),
    ("corner_out_tr", 4),
    ("corner_in_tl", 7),
    ("corner_in_bl", 13),
    ("corner_in_br", 14),
    ("corner_in_tr", 11),
    ("side_t", 12),
    ("side_l", 10),
    ("side_b", 3),
    ("side_r", 5),
    ("diagonal_tl", 9),
    ("diagonal_tr", 6),
];

/// What stands in one layer of a cell.
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub name: String,
    pub span: Span,
    pub weight: f64,
    pub(super) sockets: Sockets,
    /// Its layer's terrains at the top left, top right, bottom left and bottom right.
    pub corners: Option<[usize; 4]>,
    pub sprites: Vec<Sprite>,
    /// The cells that its sprite stands on. The bottom left one holds this tile.
    pub footprint: [u32; 2],
    /// The terrain that shows through a border tile.
    pub underlay: Option<TileId>,
    /// A border tile's column in a sheet.
    pub corner_mask: Option<u32>,
    /// If it draws a prop of many cells, that prop's name.
    pub prop: Option<String>,
    /// Whether it belongs to a prop of many cells that another tile draws.
    pub is_covered: bool,
    /// Whether it only holds the place of a terrain that has no tile of its own.
    pub is_phantom: bool,
    /// In a layer that follows, the tile that stands in where this one does not fit.
    pub otherwise: Option<Name>,
    pub gameplay: Gameplay,
}

impl Tile {
    pub fn is_blank(&self) -> bool {
        self.sprites.is_empty() && !self.is_covered
    }
}

pub(super) fn expand(manifest: &Manifest, problems: &mut Problems) -> (Vec<Layer>, Vec<Tile>) {
    let specs = manifest.layers.get_ref();
    if specs.is_empty() {
        problems.add(manifest.layers.span(), "the pack has no layers", "add a [[layers]] table");
    }
    if let Some(extra) = specs.get(MAX_LAYERS) {
        let message = format!("the pack has {} layers, and the limit is {MAX_LAYERS} layers", specs.len());
        problems.add(extra.name.span(), message, "put tiles that never share a cell in one layer");
    }
    problems.require_unique("layer", specs.iter().map(|spec| (spec.name.get_ref().as_str(), spec.name.span())));

    let (mut layers, mut tiles) = (Vec::new(), Vec::new());
    for spec in specs.iter().take(MAX_LAYERS) {
        let first = tiles.len();
        let terrains = spec.terrains.iter().map(|terrain| terrain.name.get_ref().clone()).collect();
        let mut expander = Expander { spec, terrains, first, tiles: Vec::new(), problems };
        expander.run();
        let Expander { terrains, tiles: expanded, .. } = expander;
        tiles.extend(expanded);
        layers.push(Layer {
            name: spec.name.get_ref().clone(),
            span: spec.name.span(),
            upright: spec.upright,
            follows: spec.follows || spec.spacing.is_some(),
            opt_in: spec.opt_in,
            down_for_pins: spec.down_for_pins,
            crowding: crowding(problems.number("a spacing", spec.spacing.as_ref(), 1.0..=MAX_SPACING as f64, 1.0)),
            jitter: sprite::jitter(&spec.jitter, problems),
            terrains,
            tiles: first..tiles.len(),
            classes: Vec::new(),
            plane: None,
        });
    }
    (layers, tiles)
}

/// The offsets of the cells that are nearer than `spacing`.
fn crowding(spacing: f64) -> Vec<[i32; 2]> {
    let steps = || -(MAX_SPACING as i32)..=MAX_SPACING as i32;
    let offsets = steps().flat_map(|dy| steps().map(move |dx| [dx, dy]));
    offsets.filter(|&[dx, dy]| [dx, dy] != [0, 0] && f64::from(dx * dx + dy * dy) < spacing * spacing).collect()
}

struct Expander<'a, 'p> {
    spec: &'a LayerSpec,
    terrains: Vec<String>,
    /// The id of the layer's first tile.
    first: usize,
    tiles: Vec<Tile>,
    problems: &'a mut Problems<'p>,
}

impl Expander<'_, '_> {
    fn run(&mut self) {
        self.terrain_tiles();
        self.border_tiles();
        for spec in &self.spec.tiles {
            if self.tiles.len() <= MAX_TILES_IN_LAYER {
                self.authored_tile(spec);
            }
        }
        let layer = &self.spec.name;
        if self.tiles.is_empty() {
            self.problems.add(layer.span(), format!("the layer `{layer}` has no tiles"), "give it tiles or terrains");
        }
        if self.tiles.len() > MAX_TILES_IN_LAYER {
            let message = format!("the layer `{layer}` is past the limit of {MAX_TILES_IN_LAYER} tiles before merging");
            self.problems.add(layer.span(), message, "make tiles that differ only in looks into variants of one");
        }
        self.problems.require_unique("tile", self.tiles.iter().map(|tile| (tile.name.as_str(), tile.span.clone())));
    }

    fn tile(&mut self, name: String, span: Span, weight: Option<&Number>, sockets: Sockets) -> Tile {
        let weight = weight.map_or(1.0, |weight| self.problems.within("a weight", weight, 0.0..=MAX_WEIGHT));
        Tile {
            name,
            span,
            weight,
            sockets,
            corners: None,
            sprites: Vec::new(),
            footprint: [1, 1],
            underlay: None,
            corner_mask: None,
            prop: None,
            is_covered: false,
            is_phantom: false,
            otherwise: None,
            gameplay: Gameplay::default(),
        }
    }

    fn terrain(&mut self, name: &toml::Spanned<String>) -> Option<usize> {
        let kind = format!("terrain in the layer `{}` called", self.spec.name);
        self.problems.find(&kind, name.get_ref(), name.span(), self.terrains.iter().map(String::as_str))
    }

    fn set_corners(&self, tile: &mut Tile, corners: [usize; 4]) {
        let [tl, tr, bl, br] = corners.map(|terrain| self.terrains[terrain].as_str());
        tile.sockets.sides = [[tl, tr], [tr, br], [br, bl], [bl, tl]].map(|ends| vec![Socket::from_parts(&ends)]);
        tile.corners = Some(corners);
    }

    /// These come first, so that a terrain's position is also its tile's.
    fn terrain_tiles(&mut self) {
        for (index, terrain) in self.spec.terrains.iter().enumerate() {
            let sockets = Sockets::stacked(terrain.up.as_ref(), terrain.down.as_ref());
            let mut tile =
                self.tile(terrain.name.get_ref().clone(), terrain.name.span(), terrain.weight.as_ref(), sockets);
            tile.sprites = sprite::read(terrain.sprite.as_ref(), self.problems);
            (tile.otherwise, tile.gameplay) =
                (terrain.otherwise.clone(), gameplay::read(&terrain.gameplay, self.problems));
            tile.is_phantom = terrain.tile == Some(false);
            self.set_corners(&mut tile, [index; 4]);
            self.tiles.push(tile);
        }
    }

    fn border_tiles(&mut self) {
        for (inner, terrain) in self.spec.terrains.iter().enumerate() {
            for border in &terrain.borders {
                let Some(outer) = self.terrain(&border.on) else { continue };
                if outer == inner {
                    let message = format!("the terrain `{}` borders on itself", terrain.name);
                    self.problems.add(border.on.span(), message, "name another terrain of this layer");
                    continue;
                }
                let prefix = border.prefix.clone().unwrap_or_else(|| match terrain.borders.len() {
                    1 => terrain.name.get_ref().clone(),
                    _ => format!("{}_on_{}", terrain.name, border.on),
                });
                // Without a sheet, a terrain's colour is cut to the corners.
                let sprites = sprite::read(border.sheet.as_ref(), self.problems);
                let fallback: Vec<_> = self.tiles[inner]
                    .sprites
                    .iter()
                    .filter(|s| matches!(s.cuts[0].paint, sprite::Paint::Color(_)))
                    .cloned()
                    .collect();
                let sprites = if sprites.is_empty() { fallback } else { sprites };
                let count = if border.diagonals.unwrap_or(true) { 14 } else { 12 };
                for (suffix, mask) in BORDER_TILES.into_iter().take(count) {
                    let sockets = Sockets::stacked(border.up.as_ref(), border.down.as_ref().or(terrain.down.as_ref()));
                    let mut tile =
                        self.tile(format!("{prefix}_{suffix}"), border.on.span(), border.weight.as_ref(), sockets);
                    self.set_corners(&mut tile, [1, 2, 4, 8].map(|bit| if mask & bit != 0 { inner } else { outer }));
                    tile.sprites = sprites.clone();
                    tile.corner_mask = Some(mask);
                    tile.gameplay = gameplay::read(&border.gameplay, self.problems);
                    tile.otherwise = (border.otherwise.as_ref())
                        .map(|prefix| Name::new(prefix.span(), format!("{prefix}_{suffix}")));
                    tile.underlay =
                        (!self.tiles[outer].sprites.is_empty()).then_some(TileId((self.first + outer) as u16));
                    self.tiles.push(tile);
                }
            }
        }
    }

    fn authored_tile(&mut self, spec: &TileSpec) {
        let sockets = Sockets::stacked(spec.up.as_ref(), spec.down.as_ref());
        let mut tile = self.tile(spec.name.get_ref().clone(), spec.name.span(), spec.weight.as_ref(), sockets);
        tile.sprites = sprite::read(spec.sprite.as_ref(), self.problems);
        (tile.otherwise, tile.gameplay) = (spec.otherwise.clone(), gameplay::read(&spec.gameplay, self.problems));
        if let Some(names) = &spec.corners {
            let [Some(tl), Some(tr), Some(bl), Some(br)] = names.0.each_ref().map(|name| self.terrain(name)) else {
                return self.tiles.push(tile);
            };
            self.set_corners(&mut tile, [tl, tr, bl, br]);
        }
        for (side, names) in [(NORTH, &spec.north), (EAST, &spec.east), (SOUTH, &spec.south), (WEST, &spec.west)] {
            if let Some(names) = names.as_ref().or(spec.sides.as_ref()) {
                tile.sockets.sides[side] = parse_sockets(names);
            }
        }
        match (&spec.rotations, &spec.size) {
            (None, None) if spec.parts.is_none() => self.tiles.push(tile),
            (Some(_), None) if spec.parts.is_none() => self.rotations(spec, tile),
            (None, Some(size)) => self.parts(spec, size, tile),
            _ => {
                let message = format!("the tile `{}` mixes keys that do not go together", spec.name);
                self.problems.add(spec.name.span(), message, "`parts` needs `size`, and neither goes with `rotations`");
                self.tiles.push(tile);
            }
        }
    }

    /// Each rotation is a quarter turn clockwise from the one before.
    fn rotations(&mut self, spec: &TileSpec, mut tile: Tile) {
        let Some(rotations) = &spec.rotations else { return };
        if !(1..=4).contains(&rotations.get_ref().len()) {
            let message = format!("the tile `{}` has {} rotations", spec.name, rotations.get_ref().len());
            self.problems.add(rotations.span(), message, "list up to four, as in [{}, {}, {}, {}]");
        }
        for (turns, rotation) in rotations.get_ref().iter().take(4).enumerate() {
            let mut turned = tile.clone();
            turned.name = rotation.name.clone().unwrap_or_else(|| format!("{}_{turns}", spec.name));
            match &rotation.sprite {
                Some(own) => turned.sprites = sprite::read(Some(own), self.problems),
                None => turned.sprites.iter_mut().for_each(|sprite| sprite.quarter_turns = turns as u32),
            }
            self.tiles.push(turned);
            tile.sockets.sides.rotate_right(1);
            tile.corners = tile.corners.map(|[tl, tr, bl, br]| [bl, tl, br, tr]);
        }
    }

    /// Private sockets hold the parts together; the outer sides keep the prop's own.
    fn parts(&mut self, spec: &TileSpec, size: &toml::Spanned<Exactly<u32, 2>>, whole: Tile) {
        let [width, height] = size.get_ref().0;
        if ![width, height].iter().all(|side| (1..=MAX_FOOTPRINT).contains(side)) {
            let message = format!("the tile `{}` cannot be {width}×{height} cells", spec.name);
            self.problems.add(size.span(), message, format!("the limit is 1 to {MAX_FOOTPRINT} cells a side"));
            return self.tiles.push(whole);
        }
        let names = spec.parts.as_ref();
        if let Some(names) = names.filter(|names| names.get_ref().len() != (width * height) as usize) {
            let message =
                format!("the tile `{}` has {} cells but {} parts", spec.name, width * height, names.get_ref().len());
            self.problems.add(names.span(), message, "name each cell, row by row");
        }
        let joint = |axis: char, x: u32, y: u32| vec![Socket::private(format!("{} {axis} {x} {y}", spec.name))];
        for (index, (x, y)) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).enumerate() {
            let mut part = whole.clone();
            let name = names.and_then(|names| names.get_ref().get(index));
            part.name = name.cloned().unwrap_or_else(|| format!("{}_{x}_{y}", spec.name));
            let inner = [
                (WEST, x > 0, joint('x', x, y)),
                (EAST, x + 1 < width, joint('x', x + 1, y)),
                (NORTH, y > 0, joint('y', x, y)),
                (SOUTH, y + 1 < height, joint('y', x, y + 1)),
            ];
            for (side, _, socket) in inner.into_iter().filter(|(_, is_inner, _)| *is_inner) {
                part.sockets.sides[side] = socket;
            }
            if (x, y) == (0, height - 1) {
                (part.footprint, part.prop) = ([width, height], Some(spec.name.get_ref().clone()));
            } else {
                part.is_covered = !std::mem::take(&mut part.sprites).is_empty();
                part.gameplay.resources.clear();
            }
            self.tiles.push(part);
        }
    }
}

fn parse_sockets(names: &Names) -> Vec<Socket> {
    names
        .get_ref()
        .0
        .iter()
        .map(|name| Socket::from_parts(&name.split('/').map(str::trim).collect::<Vec<_>>()))
        .collect()
}
