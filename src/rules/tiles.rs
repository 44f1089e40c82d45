//! Expands a manifest's terrains, rotations and many-cell props into plain tiles.

use super::sockets::{EAST, NORTH, SOUTH, Socket, Sockets, WEST};
use super::spots::Spots;
use super::{Gameplay, Layer, MAX_LAYERS, MAX_SPACING, gameplay};
use crate::generator::Generator;
use crate::grid::{Grid, Half};
use crate::pack::manifest::{Exactly, LayerSpec, Manifest, Name, Names, Number, Points, TileSpec};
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

/// The same for a triangle, whose corners are 1, 2 and 4, clockwise from its tip.
const TRIANGLE_BORDER_TILES: [(&str, u32); 6] = [("1", 1), ("2", 2), ("3", 3), ("4", 4), ("5", 5), ("6", 6)];

/// The entry of its layer, in the manifest, that a tile comes from. Each number is a position in a list there.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Entry {
    Terrain(usize),
    /// One shape of a terrain's border on the terrain `outer`. The bits of `mask` are the corners of `terrain`.
    Border {
        terrain: usize,
        border: usize,
        outer: usize,
        mask: u32,
    },
    Tile {
        tile: usize,
        rotation: Option<usize>,
    },
}

/// What stands in one layer of a cell.
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub name: String,
    pub span: Span,
    pub entry: Entry,
    pub weight: f64,
    pub(super) sockets: Sockets,
    /// Its layer's terrains at the top left, top right, bottom left and bottom right.
    pub corners: Option<[usize; 4]>,
    /// Whether it stands for nothing, so that what is beneath counts as the cell's terrain.
    pub is_empty: bool,
    /// If it is the bottom left tile of a prop of many cells, that prop's size and name.
    pub footprint: [u32; 2],
    pub prop: Option<String>,
    /// Whether it is any other tile of such a prop.
    pub is_part: bool,
    /// Whether it only holds the place of a terrain that has no tile of its own.
    pub is_phantom: bool,
    /// In a layer that follows, the tile that stands in where this one does not fit.
    pub otherwise: Option<Name>,
    pub gameplay: Gameplay,
}

pub(super) fn expand(
    manifest: &Manifest,
    generator: Generator,
    grid: Grid,
    problems: &mut Problems,
) -> (Vec<Layer>, Vec<Tile>) {
    let (specs, most) = (manifest.layers.get_ref(), MAX_LAYERS / grid.halves().len());
    if specs.is_empty() {
        problems.add(manifest.layers.span(), "the pack has no layers", "add a [[layers]] table");
    }
    if let Some(extra) = specs.get(most) {
        let message = format!("the pack has {} layers, and the limit is {most} layers", specs.len());
        problems.add(extra.name.span(), message, "put tiles that never share a cell in one layer");
    }
    problems.require_unique("layer", specs.iter().map(|spec| (spec.name.get_ref().as_str(), spec.name.span())));

    let (mut layers, mut tiles) = (Vec::new(), Vec::new());
    for (spec, &half) in specs.iter().take(most).flat_map(|spec| grid.halves().iter().map(move |half| (spec, half))) {
        let first = tiles.len();
        let terrains = spec.terrains.iter().map(|terrain| terrain.name.get_ref().clone()).collect();
        let mut expander = Expander { spec, grid, half, terrains, tiles: Vec::new(), problems };
        expander.run();
        let Expander { terrains, tiles: expanded, .. } = expander;
        tiles.extend(expanded);
        let spacing = problems.number("a spacing", spec.spacing.as_ref(), 1.0..=MAX_SPACING as f64, 1.0);
        let crowding = crowding(grid, spacing);
        let density = spec.density.as_ref().map(|density| problems.within("a density", density, 0.0..=1.0));
        if let Some(density) = spec.density.as_ref().filter(|_| spec.spacing.is_none()) {
            problems.add(density.span(), "only a scattered layer has a `density`", "give the layer a `spacing`");
        }
        let is_new = generator >= Generator::V2;
        layers.push(Layer {
            name: format!("{}{}", spec.name, ["", ".down", ".up"][half as usize]),
            family: spec.name.get_ref().clone(),
            half,
            span: spec.name.span(),
            follows: spec.follows || spec.spacing.is_some(),
            opt_in: spec.opt_in,
            down_for_pins: spec.down_for_pins,
            spots: (is_new && !crowding.is_empty()).then(|| Box::new(Spots::new(&crowding))),
            density: (is_new && spec.spacing.is_some()).then(|| density.unwrap_or(1.0)),
            crowding,
            terrains,
            tiles: first..tiles.len(),
            classes: Vec::new(),
            plane: None,
        });
    }
    (layers, tiles)
}

/// The offsets of the cells that are nearer than `spacing`.
fn crowding(grid: Grid, spacing: f64) -> Vec<[i32; 2]> {
    let (steps, slant) = (|| -(MAX_SPACING as i32)..=MAX_SPACING as i32, i32::from(grid.slant().is_some()));
    let offsets = steps().flat_map(|dy| steps().map(move |dx| [dx, dy]));
    offsets
        .filter(|&[dx, dy]| [dx, dy] != [0, 0] && f64::from(dx * dx + slant * dx * dy + dy * dy) < spacing * spacing)
        .collect()
}

struct Expander<'a, 'p> {
    spec: &'a LayerSpec,
    grid: Grid,
    half: Half,
    terrains: Vec<String>,
    tiles: Vec<Tile>,
    problems: &'a mut Problems<'p>,
}

impl Expander<'_, '_> {
    fn run(&mut self) {
        if let Some(terrain) = self.spec.terrains.first().filter(|_| self.grid.hex().is_some()) {
            self.refuse(
                terrain.name.span(),
                "terrains",
                "use `tiles`, with `sides` or `edges`, and choose them by `weights`",
            );
        }
        self.terrain_tiles();
        self.border_tiles();
        for (index, spec) in self.spec.tiles.iter().enumerate() {
            if self.tiles.len() <= MAX_TILES_IN_LAYER {
                self.authored_tile(index, spec);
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

    fn tile(&mut self, entry: Entry, name: String, span: Span, weight: Option<&Number>, sockets: Sockets) -> Tile {
        let weight = weight.map_or(1.0, |weight| self.problems.within("a weight", weight, 0.0..=MAX_WEIGHT));
        Tile {
            name,
            span,
            entry,
            weight,
            sockets,
            corners: None,
            is_empty: false,
            footprint: [1, 1],
            prop: None,
            is_part: false,
            is_phantom: false,
            otherwise: None,
            gameplay: Gameplay::default(),
        }
    }

    fn terrain(&mut self, name: &toml::Spanned<String>) -> Option<usize> {
        let kind = format!("terrain in the layer `{}` called", self.spec.name);
        self.problems.find(&kind, name.get_ref(), name.span(), self.terrains.iter().map(String::as_str))
    }

    /// `around` goes clockwise. The corner of a cell that a triangle lacks repeats its first, and counts for nothing.
    fn set_corners(&self, tile: &mut Tile, around: &[usize]) {
        let mut corners = [around[0]; 4];
        for (at, &corner) in self.half.corners().iter().enumerate() {
            let ends = [at, (at + 1) % around.len()].map(|end| self.terrains[around[end]].as_str());
            (corners[corner], tile.sockets.sides[at]) = (around[at], vec![Socket::from_parts(&ends)]);
        }
        tile.corners = Some(corners);
    }

    fn refuse(&mut self, span: Span, key: &str, fix: &str) {
        self.problems.add(span, format!("a {} pack cannot have `{key}` like this", self.grid.topology()), fix);
    }

    /// These come first, so that a terrain's position is also its tile's.
    fn terrain_tiles(&mut self) {
        for (index, terrain) in self.spec.terrains.iter().enumerate() {
            let sockets = Sockets::stacked(terrain.up.as_ref(), terrain.down.as_ref());
            let mut tile = self.tile(
                Entry::Terrain(index),
                terrain.name.get_ref().clone(),
                terrain.name.span(),
                terrain.weight.as_ref(),
                sockets,
            );
            tile.is_empty = terrain.is_empty();
            tile.otherwise = terrain.otherwise.clone();
            tile.gameplay = gameplay::read(&terrain.gameplay, self.problems);
            tile.is_phantom = terrain.tile == Some(false);
            self.set_corners(&mut tile, &[index; 4]);
            self.tiles.push(tile);
        }
    }

    fn border_tiles(&mut self) {
        for (inner, terrain) in self.spec.terrains.iter().enumerate() {
            for (index, border) in terrain.borders.iter().enumerate() {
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
                let count = if border.diagonals.unwrap_or(true) { 14 } else { 12 };
                let shapes = if self.half == Half::Whole { &BORDER_TILES[..count] } else { &TRIANGLE_BORDER_TILES };
                for &(suffix, mask) in shapes {
                    let sockets = Sockets::stacked(border.up.as_ref(), border.down.as_ref().or(terrain.down.as_ref()));
                    let entry = Entry::Border { terrain: inner, border: index, outer, mask };
                    let mut tile = self.tile(
                        entry,
                        format!("{prefix}_{suffix}"),
                        border.on.span(),
                        border.weight.as_ref(),
                        sockets,
                    );
                    let bits: &[u32] = if self.half == Half::Whole { &[1, 2, 8, 4] } else { &[1, 2, 4] };
                    self.set_corners(
                        &mut tile,
                        &Vec::from_iter(bits.iter().map(|bit| if mask & bit != 0 { inner } else { outer })),
                    );
                    tile.gameplay = gameplay::read(&border.gameplay, self.problems);
                    tile.otherwise = (border.otherwise.as_ref())
                        .map(|prefix| Name::new(prefix.span(), format!("{prefix}_{suffix}")));
                    self.tiles.push(tile);
                }
            }
        }
    }

    fn authored_tile(&mut self, index: usize, spec: &TileSpec) {
        let points = spec
            .points
            .as_ref()
            .map(|way| (if *way.get_ref() == Points::Up { Half::Up } else { Half::Down }, way.span()));
        match points {
            Some((_, span)) if self.half == Half::Whole => {
                self.refuse(span, "points", "only triangles point up or down")
            }
            Some((half, _)) if half != self.half => return,
            _ => {}
        }
        let sockets = Sockets::stacked(spec.up.as_ref(), spec.down.as_ref());
        let entry = Entry::Tile { tile: index, rotation: None };
        let mut tile = self.tile(entry, spec.name.get_ref().clone(), spec.name.span(), spec.weight.as_ref(), sockets);
        tile.is_empty = spec.is_empty(None);
        tile.otherwise = spec.otherwise.clone();
        tile.gameplay = gameplay::read(&spec.gameplay, self.problems);
        self.set_sides(spec, &mut tile);
        if let Some(size) = spec.size.as_ref().filter(|_| self.grid.slant().is_some()) {
            self.refuse(size.span(), "size", "join tiles with sockets of their own");
            return self.tiles.push(tile);
        }
        match (&spec.rotations, &spec.size) {
            (None, None) if spec.parts.is_none() => self.tiles.push(tile),
            (Some(_), None) if spec.parts.is_none() => self.rotations(index, spec, tile),
            (None, Some(size)) => self.parts(spec, size, tile),
            _ => {
                let message = format!("the tile `{}` mixes keys that do not go together", spec.name);
                self.problems.add(spec.name.span(), message, "`parts` needs `size`, and neither goes with `rotations`");
                self.tiles.push(tile);
            }
        }
    }

    fn set_sides(&mut self, spec: &TileSpec, tile: &mut Tile) {
        let count = self.grid.sides(self.half).len();
        if let Some(names) = &spec.corners {
            match names.get_ref().iter().map(|name| self.terrain(name)).collect::<Option<Vec<_>>>().as_deref() {
                Some(&[tl, tr, bl, br]) if count == 4 => self.set_corners(tile, &[tl, tr, br, bl]),
                Some(around @ [_, _, _]) if count == 3 => self.set_corners(tile, around),
                Some(_) => self.refuse(names.span(), "corners", "a square needs 4 items, and a triangle 3"),
                None => {}
            }
        }
        let edges = spec.edges.as_ref().map_or(&[][..], |edges| edges.get_ref());
        if let Some(own) = spec.edges.as_ref().filter(|_| edges.len() != count) {
            self.refuse(own.span(), "edges", &format!("list {count}, clockwise"));
        }
        let named = [("north", &spec.north), ("east", &spec.east), ("south", &spec.south), ("west", &spec.west)];
        for (key, names) in named.into_iter().filter(|_| count != 4) {
            names.iter().for_each(|names| self.refuse(names.span(), key, "use `edges` or `sides`"));
        }
        for at in 0..count {
            if let Some(names) =
                named.get(at).and_then(|(_, names)| names.as_ref()).or(edges.get(at)).or(spec.sides.as_ref())
            {
                tile.sockets.sides[at] = parse_sockets(names);
            }
        }
    }

    /// Each rotation is one side further clockwise than the one before.
    fn rotations(&mut self, index: usize, spec: &TileSpec, mut tile: Tile) {
        let (Some(rotations), count) = (&spec.rotations, self.grid.sides(self.half).len()) else { return };
        if !(1..=count).contains(&rotations.get_ref().len()) {
            let message = format!("the tile `{}` has {} rotations", spec.name, rotations.get_ref().len());
            self.problems.add(
                rotations.span(),
                message,
                format!("list up to {count}, as in [{}]", vec!["{}"; count].join(", ")),
            );
        }
        for (turns, rotation) in rotations.get_ref().iter().take(count).enumerate() {
            let mut turned = tile.clone();
            turned.name = rotation.name.clone().unwrap_or_else(|| format!("{}_{turns}", spec.name));
            turned.entry = Entry::Tile { tile: index, rotation: Some(turns) };
            turned.is_empty = spec.is_empty(Some(rotation));
            self.tiles.push(turned);
            tile.sockets.sides[..count].rotate_right(1);
            if let (Some(corners), order) = (&mut tile.corners, self.half.corners()) {
                let before = *corners;
                order.iter().zip(order.iter().cycle().skip(1)).for_each(|(&from, &to)| corners[to] = before[from]);
            }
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
                part.is_part = true;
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
