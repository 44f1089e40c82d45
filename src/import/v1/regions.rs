//! Adds the fields, biomes and presets that lay out the colours of Wang sets as regions.
//!
//! The colours that touch form a tree around the one that touches most. Each colour lies within its
//! parent, where some field passes a threshold, so regions only meet where there are tiles for that.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use toml_edit::{InlineTable, Table, Value, value};

use crate::import::base;
use crate::import::draft::{Draft, Names};
use crate::import::tiled::File;
use crate::import::toml_style::{insert_dotted, push_section, section};
use crate::import::wang_layer::{COURSES, EMPTY, Layer, THIN};
use crate::rules::{MAX_BIOMES, MAX_FIELDS};

/// The last field is constant. Presets set it to reach colours that never touch the others.
const FAMILY: usize = MAX_FIELDS - 1;
/// Wavelength and amplitude: for the first field, which makes seas and lands, and for the patches of the others.
const OCTAVES: [[(u32, f64); 4]; 2] =
    [[(2048, 0.25), (128, 0.25), (32, 0.6), (16, 0.22)], [(128, 0.15), (64, 0.2), (32, 0.45), (16, 0.4)]];
/// The threshold of a colour that starts on a field, and what each colour within it adds.
const FIRST_STEP: f64 = 0.17;
const STEP: f64 = 0.12;
/// Steps shrink if a long chain of colours would pass this, which fields seldom do.
const LAST_STEP: f64 = 0.65;
/// The most groups of colours that never touch each other, and still get regions.
const FAMILIES: u8 = 18;
/// A parent keeps this much of a field around each child, so that two children do not touch.
const MARGIN: f64 = 0.07;
/// A colour's own preset scales all waves by this.
const CALM: f64 = 0.5;
/// In an edge set, the factor on the empty tile.
const EMPTY_FACTOR: i64 = 40;
/// In an edge set, the factor on each of [`COURSES`]. Lines end only where they must.
const COURSE_FACTORS: [f64; 4] = [0.0, 12.0, 1.0, 0.1];
/// The factor on [`THIN`] tiles.
const THIN_FACTOR: f64 = 0.00001;

/// One colour of one layer.
struct Branch {
    layer: usize,
    color: u8,
    children: Vec<Branch>,
}

impl Branch {
    fn depth(&self) -> u32 {
        1 + self.children.iter().map(Self::depth).max().unwrap_or(0)
    }

    fn colors(&self) -> Vec<(usize, u8)> {
        self.children.iter().flat_map(Self::colors).chain([(self.layer, self.color)]).collect()
    }

    fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }
}

/// Where a colour lies.
#[derive(Clone)]
struct Site {
    /// For some fields, the values above and below.
    bounds: BTreeMap<usize, [f64; 2]>,
    /// For each layer.
    colors: Vec<u8>,
}

/// A biome or a preset.
struct Region {
    /// The layer whose colour names it.
    layer: usize,
    site: Site,
}

impl Region {
    /// As a layer and a colour of that.
    fn color(&self) -> (usize, u8) {
        (self.layer, self.site.colors[self.layer])
    }
}

impl Site {
    /// With a field at least `threshold` from zero, on the side of `sign`.
    fn past(&self, (field, sign): (usize, i8), threshold: f64) -> Self {
        let mut site = self.clone();
        let threshold = threshold.min(0.95);
        site.bounds.insert(field, if sign < 0 { [f64::NEG_INFINITY, -threshold] } else { [threshold, f64::INFINITY] });
        site
    }

    fn shrunk(&self) -> Self {
        let mut site = self.clone();
        for (_, [above, below]) in site.bounds.iter_mut().filter(|(field, _)| **field != FAMILY) {
            *above = (*above + MARGIN).min(0.95);
            *below = (*below - MARGIN).max(-0.95);
        }
        site
    }
}

struct Writer<'a> {
    layers: &'a [Layer<'a>],
    step: f64,
    /// Each side of each field that some colour has taken.
    taken: BTreeSet<(usize, i8)>,
    biomes: Vec<Region>,
    presets: Vec<Region>,
}

pub(super) fn write(draft: &mut Draft, file: &File, layers: &[Layer]) {
    let mut forests: Vec<_> = (0..layers.len()).map(|index| forest(draft, file, layers, index)).collect();
    if forests.iter().any(Vec::is_empty) {
        let message = "some Wang set has no tile of a single colour, so its colours cannot form regions";
        return draft.notes.push(layers[0].set.place.problem(message, "add such a tile for each colour"));
    }
    let everywhere = Site { bounds: BTreeMap::new(), colors: forests.iter().map(|trees| trees[0].color).collect() };
    // Higher layers keep to the main colour of the first.
    let guests: Vec<_> =
        forests.drain(1..).flat_map(|trees| trees.into_iter().take(1).flat_map(|tree| tree.children)).collect();
    let mut trees = forests.remove(0);
    trees[0].children.extend(guests);
    let deepest = trees.iter().map(Branch::depth).max().unwrap_or(1);
    let step = STEP.min((LAST_STEP - FIRST_STEP) / f64::from(deepest.max(3) - 2));
    let mut writer = Writer { layers, step, taken: BTreeSet::new(), biomes: Vec::new(), presets: Vec::new() };
    for (family, tree) in (0..FAMILIES).zip(&trees).collect::<Vec<_>>().into_iter().rev() {
        let mut site = everywhere.clone();
        if family > 0 {
            let middle = f64::from(family) / 20.0;
            site.bounds.insert(FAMILY, [middle - 0.025, middle + 0.025]);
        }
        writer.taken.clear();
        writer.lay(tree, site, None);
    }
    writer.limit_biomes();
    let has_biome = |&(layer, color): &(usize, u8)| writer.biomes.iter().any(|biome| biome.site.colors[layer] == color);
    let left_out: Vec<_> = trees.iter().flat_map(Branch::colors).filter(|color| !has_biome(color)).collect();
    writer.presets.retain(|preset| !left_out.contains(&preset.color()));
    if !left_out.is_empty() {
        let names: Vec<_> = left_out.iter().map(|&(layer, color)| layers[layer].color_name(color)).collect();
        let message = format!(
            "there are too many colours for each to get a region and a preset; these have none: {}",
            names.join(", ")
        );
        draft.notes.push(
            layers[0].set.place.problem(message, "split the Wang set, or write biomes after `tileloom new --from`"),
        );
    }
    writer.write(draft, &everywhere);
}

/// A tree for each group of a layer's colours that touch, the main one first.
fn forest(draft: &Draft, file: &File, layers: &[Layer], index: usize) -> Vec<Branch> {
    let layer = &layers[index];
    let has_region =
        |&color: &u8| layer.full_tile(color).is_some() || !layer.has_corners && layer.full_tile(0).is_some();
    let mixes: Vec<_> = layer.tiles.iter().map(|tile| layer.colors_of(tile.labels)).collect();
    let mut left: BTreeSet<u8> =
        mixes.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().filter(has_region).collect();
    let pairs: BTreeSet<_> = mixes
        .iter()
        .filter(|mix| mix.len() == 2)
        .flat_map(|mix| mix.first().copied().zip(mix.last().copied()))
        .collect();
    let touch = |a: u8, b: u8| pairs.contains(&(a.min(b), a.max(b)));
    let is_watery = |color: u8| base::is_watery(file, draft.shape, layer, color);
    // What is empty surrounds the rest, and land surrounds water.
    let rank = |color: u8, left: &BTreeSet<u8>| {
        (color == 0, left.iter().filter(|&&other| touch(color, other)).count(), !is_watery(color), Reverse(color))
    };
    let mut trees = Vec::new();
    while let Some(root) = left.iter().copied().max_by_key(|&color| rank(color, &left)) {
        let mut parents = BTreeMap::new();
        let mut queue = VecDeque::from([root]);
        left.remove(&root);
        while let Some(color) = queue.pop_front() {
            for child in left.extract_if(.., |&other| touch(color, other)) {
                parents.insert(child, color);
                queue.push_back(child);
            }
        }
        trees.push(grow(index, root, &parents, &is_watery));
    }
    // Solid ground comes before colours that lie on the empty tile.
    trees.sort_by_key(|tree| Reverse((tree.size() > 1, tree.color != 0, tree.size())));
    trees
}

/// Water comes first, so that it gets the low side of the first field.
fn grow(layer: usize, color: u8, parents: &BTreeMap<u8, u8>, is_watery: &impl Fn(u8) -> bool) -> Branch {
    let own = parents.iter().filter(|(_, parent)| **parent == color);
    let mut children: Vec<_> = own.map(|(&child, _)| grow(layer, child, parents, is_watery)).collect();
    children.sort_by_cached_key(|child| Reverse((is_watery(child.color), child.size())));
    Branch { layer, color, children }
}

impl Writer<'_> {
    /// Adds the biomes of a colour, after those of all within it. `course` is the side of a field that it lies on, and its threshold.
    fn lay(&mut self, branch: &Branch, mut site: Site, course: Option<((usize, i8), f64)>) {
        site.colors[branch.layer] = branch.color;
        for (index, child) in branch.children.iter().enumerate() {
            let (around, (side, threshold)) = match course.filter(|_| index == 0) {
                Some((side, threshold)) => (site.clone(), (side, threshold + self.step)),
                None => {
                    let sides = (0..FAMILY)
                        .filter(|field| !site.bounds.contains_key(field))
                        .flat_map(|field| [(field, -1), (field, 1)]);
                    let Some(side) = sides.min_by_key(|side| self.taken.contains(side)) else { continue };
                    (site.shrunk(), (side, if self.layers[child.layer].has_corners { FIRST_STEP } else { 0.0 }))
                }
            };
            self.taken.insert(side);
            self.lay(child, around.past(side, threshold), Some((side, threshold)));
            if index + 1 < branch.children.len() && threshold > MARGIN {
                self.biomes.push(Region { layer: branch.layer, site: around.past(side, threshold - MARGIN) });
            }
        }
        if branch.color != 0 {
            self.presets.push(Region { layer: branch.layer, site: site.clone() });
        }
        self.biomes.push(Region { layer: branch.layer, site });
    }

    /// Margins go first, since the solver also keeps colours apart. The last biome is the main colour, which has no
    /// bounds.
    fn limit_biomes(&mut self) {
        while self.biomes.len() > MAX_BIOMES {
            let colors = |at: usize| &self.biomes[at].site.colors;
            let is_margin = |&at: &usize| (at + 1..self.biomes.len()).any(|later| colors(later) == colors(at));
            self.biomes.remove((0..self.biomes.len()).find(is_margin).unwrap_or(0));
        }
    }

    fn name(&self, layer: usize, site: &Site) -> &str {
        self.layers[layer].color_name(site.colors[layer])
    }

    fn write(mut self, draft: &mut Draft, everywhere: &Site) {
        let fields: BTreeSet<_> =
            self.biomes.iter().chain(&self.presets).flat_map(|region| region.site.bounds.keys().copied()).collect();
        let mut table = section("Fields are noise: wavelength in cells = amplitude. Longer waves make larger regions.");
        for &field in &fields {
            let keys = if field == FAMILY { ("offset", 0.into()) } else { ("octaves", octaves(field, 1.0)) };
            table[&field_name(field)] = value(InlineTable::from_iter([keys]));
        }
        draft.section("fields", table, &self.layers[0].set.place);

        let mut comment = "The first biome that fits is taken. \
            A colour lies within one that it can touch, which keeps a margin around it.";
        for Region { layer, site } in &self.biomes {
            let biome = self.biome(std::mem::take(&mut comment), self.name(*layer, site), site);
            push_section(&mut draft.manifest, "biomes", biome);
        }

        let mut names = Names::default();
        names.unique("plain");
        let comment = "The first preset is the default. Each of the others is mostly one colour.";
        push_section(&mut draft.manifest, "presets", self.preset(comment, &names.unique("regions"), everywhere));
        self.presets.sort_by_key(Region::color);
        for Region { layer, site } in &self.presets {
            let mut preset = self.preset("", &names.unique(self.name(*layer, site)), site);
            for &field in &fields {
                insert_dotted(&mut preset, &["fields"], &field_name(field), self.field_around(field, site));
            }
            push_section(&mut draft.manifest, "presets", preset);
        }
    }

    fn biome(&self, comment: &str, name: &str, site: &Site) -> Table {
        let mut biome = section(comment);
        biome["name"] = value(name);
        for (&field, &bounds) in &site.bounds {
            for (key, bound) in ["above", "below"].into_iter().zip(bounds).filter(|(_, bound)| bound.is_finite()) {
                insert_dotted(&mut biome, &["when", &field_name(field)], key, rounded(bound));
            }
        }
        for (index, layer) in self.layers.iter().enumerate() {
            let color = self.name(index, site);
            if layer.has_corners {
                insert_dotted(&mut biome, &["terrains"], &layer.name, color);
            } else {
                insert_dotted(&mut biome, &["weights"], &layer.name, line_factors(layer, color));
            }
        }
        biome
    }

    /// Blocks are solved within the colour that is commonest, which also reaches colours that touch no other.
    fn preset(&self, comment: &str, name: &str, site: &Site) -> Table {
        let mut preset = section(comment);
        preset["name"] = value(name);
        for (layer, &color) in self.layers.iter().zip(&site.colors) {
            if let Some(ground) = layer.full_tile(0).filter(|_| !layer.has_corners).or(layer.full_tile(color)) {
                insert_dotted(&mut preset, &["background"], &layer.name, &layer.tiles[ground].name);
            }
            if layer.tiles.iter().any(|tile| tile.name.starts_with(&format!("{THIN}_"))) {
                let factors = InlineTable::from_iter([(format!("{THIN}_*"), THIN_FACTOR)]);
                insert_dotted(&mut preset, &["weights"], &layer.name, factors);
            }
        }
        preset
    }

    /// The keys that keep a field mostly within a site's bounds.
    fn field_around(&self, field: usize, site: &Site) -> InlineTable {
        let offset = match site.bounds.get(&field) {
            Some([above, below]) if field == FAMILY => (above + below) / 2.0,
            Some([above, _]) if above.is_finite() => above + self.step / 2.0,
            Some([_, below]) => below - self.step / 2.0,
            None => 0.0,
        };
        let mut keys = InlineTable::from_iter([("offset", rounded(offset))]);
        if field != FAMILY {
            keys.insert("octaves", octaves(field, CALM));
        }
        keys
    }
}

fn field_name(field: usize) -> String {
    match field {
        0 => "elevation".to_owned(),
        FAMILY => "family".to_owned(),
        _ => format!("patches_{field}"),
    }
}

fn octaves(field: usize, scale: f64) -> Value {
    OCTAVES[field.min(1)].into_iter().map(|(length, amplitude)| (length.to_string(), amplitude * scale)).collect()
}

/// To three decimals. Scaling by 1,000 would round some halves the other way, and so change worlds.
fn rounded(number: f64) -> f64 {
    format!("{number:.3}").parse().unwrap_or(number)
}

/// The weights that ask an edge set for lines of one colour.
fn line_factors(layer: &Layer, color: &str) -> InlineTable {
    let mut factors = InlineTable::from_iter([("*", 0)]);
    if layer.full_tile(0).is_some() {
        factors.insert(EMPTY, EMPTY_FACTOR.into());
    }
    for (course, factor) in COURSES.into_iter().zip(COURSE_FACTORS) {
        let prefix = format!("{color}_{course}_");
        if layer.tiles.iter().any(|tile| tile.name.starts_with(&prefix)) {
            let factor = if factor.fract() == 0.0 { Value::from(factor as i64) } else { factor.into() };
            factors.insert(format!("{prefix}*"), factor);
        }
    }
    factors
}
