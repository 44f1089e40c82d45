//! A manifest's fields, biomes, presets and shading in; the same with names resolved and
//! numbers checked out.

use indexmap::IndexMap;

use super::{Layer, Tile};
use crate::pack::Problems;
use crate::pack::manifest::{BiomeSpec, Factors, FieldSpec, Manifest, Name, Number, PresetSpec, ShadingSpec, Short};

pub(crate) const MAX_FIELDS: usize = 8;
/// In one field.
pub(crate) const MAX_OCTAVES: usize = 12;
pub(crate) const MAX_BIOMES: usize = 64;
pub(crate) const MAX_RAMP_STOPS: usize = 8;
const MAX_FACTOR: f64 = 1e6;
/// Wavelengths are powers of two within these.
const WAVELENGTH_SHIFTS: std::ops::RangeInclusive<u32> = 3..=20;
const PLAIN: &str = "plain";

/// A smooth number over the world, about -1 to 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    pub name: String,
    /// log₂ of the wavelength in cells, and the amplitude.
    pub octaves: Vec<(u32, f64)>,
    pub offset: f64,
    /// How far a cell's value is jittered before it picks a biome, which mixes biomes at a border.
    pub blend: f64,
}

#[derive(Debug)]
pub(crate) struct Biome {
    pub name: String,
    /// For each field, the values at which this biome fits: from the first, and below the second.
    pub bounds: Vec<[f64; 2]>,
    /// For each layer, for each terrain, from 0 to 1.
    pub affinities: Vec<Vec<f64>>,
    /// For each tile.
    pub factors: Vec<f64>,
}

#[derive(Debug)]
pub(crate) struct Preset {
    pub name: String,
    /// `plain` has neither fields nor biomes.
    pub is_plain: bool,
    pub fields: Vec<Field>,
    /// For each tile.
    pub factors: Vec<f64>,
    /// For each layer.
    pub tints: Vec<[f32; 3]>,
}

/// Light and dark over the ground, from one field.
#[derive(Debug)]
pub(crate) struct Shading {
    pub field: usize,
    pub relief: f32,
    pub flat_below: f32,
    /// Field value and brightness, in rising order of value. Never empty.
    pub ramp: Vec<[f32; 2]>,
}

pub(super) struct Climate {
    pub biomes: Vec<Biome>,
    pub presets: Vec<Preset>,
    pub shading: Option<Shading>,
}

pub(super) fn read(manifest: &Manifest, layers: &[Layer], tiles: &[Tile], problems: &mut Problems) -> Climate {
    let mut reader = Reader { layers, tiles, fields: Vec::new(), problems };
    reader.limit("fields", MAX_FIELDS, manifest.fields.keys());
    reader.limit("biomes", MAX_BIOMES, manifest.biomes.iter().map(|biome| &biome.name));
    reader.limit("presets", usize::MAX, manifest.presets.iter().map(|preset| &preset.name));
    for (name, spec) in &manifest.fields {
        let field = reader.field(Field { name: name.get_ref().clone(), ..Field::default() }, spec);
        reader.fields.push(field);
    }
    if let Some(last) = manifest.biomes.last().filter(|biome| !biome.when.is_empty()) {
        let message = format!("the last biome, `{}`, has a `when`, so some places might have no biome", last.name);
        reader.problems.add(last.name.span(), message, "end the list with a biome that has no `when`");
    }
    if let Some(early) = manifest.biomes.iter().rev().skip(1).rfind(|biome| biome.when.is_empty()) {
        let message = format!("the biome `{}` has no `when`, so it hides all that follow it", early.name);
        reader.problems.add(early.name.span(), message, "give it a `when`, or move it to the end");
    }
    let biomes: Vec<_> = manifest.biomes.iter().map(|spec| reader.biome(spec)).collect();
    let mut presets: Vec<_> = manifest.presets.iter().map(|spec| reader.preset(spec)).collect();
    if presets.is_empty() && !(biomes.is_empty() && reader.fields.is_empty()) {
        presets.push(reader.unchanged("default"));
    }
    presets.push(Preset { is_plain: true, fields: Vec::new(), ..reader.unchanged(PLAIN) });
    let shading = manifest.shading.as_ref().map(|spec| reader.shading(spec));
    Climate { biomes, presets, shading }
}

struct Reader<'a, 'p> {
    layers: &'a [Layer],
    tiles: &'a [Tile],
    fields: Vec<Field>,
    problems: &'a mut Problems<'p>,
}

impl Reader<'_, '_> {
    fn limit<'n>(&mut self, kind: &str, most: usize, names: impl ExactSizeIterator<Item = &'n Name> + Clone) {
        if let Some(extra) = names.clone().nth(most) {
            let message = format!("the pack has {} {kind}, and the limit is {most} {kind}", names.len());
            self.problems.add(extra.span(), message, "remove some");
        }
        self.problems
            .require_unique(kind.trim_end_matches('s'), names.map(|name| (name.get_ref().as_str(), name.span())));
    }

    fn find_field(&mut self, name: &Name) -> Option<usize> {
        self.problems.find("field", name.get_ref(), name.span(), self.fields.iter().map(|field| field.name.as_str()))
    }

    fn find_layer(&mut self, name: &Name) -> Option<usize> {
        self.problems.find("layer", name.get_ref(), name.span(), self.layers.iter().map(|layer| layer.name.as_str()))
    }

    fn number(
        &mut self,
        what: &str,
        value: Option<&Number>,
        range: std::ops::RangeInclusive<f64>,
        default: f64,
    ) -> f64 {
        let is_given = |number: &f64| value.is_some_and(|value| value.get_ref() == number);
        value.map(|value| self.problems.within(what, value, range)).filter(is_given).unwrap_or(default)
    }

    /// `base`, with whatever `spec` gives in place of its own.
    fn field(&mut self, base: Field, spec: &FieldSpec) -> Field {
        Field {
            octaves: spec.octaves.as_ref().map_or(base.octaves, |octaves| self.octaves(octaves)),
            offset: self.number("an offset", spec.offset.as_ref(), -2.0..=2.0, base.offset),
            blend: self.number("a blend", spec.blend.as_ref(), 0.0..=0.5, base.blend),
            name: base.name,
        }
    }

    fn octaves(&mut self, octaves: &IndexMap<Name, Number>) -> Vec<(u32, f64)> {
        if let Some(extra) = octaves.keys().nth(MAX_OCTAVES) {
            self.problems.add(
                extra.span(),
                format!("this field is past the limit of {MAX_OCTAVES} octaves"),
                "remove some",
            );
        }
        let read = |(size, amplitude): (&Name, &Number)| {
            let shift = size.get_ref().parse::<u32>().ok().filter(|size| size.is_power_of_two()).map(u32::ilog2);
            let shift = shift.filter(|shift| WAVELENGTH_SHIFTS.contains(shift)).unwrap_or_else(|| {
                let fix = format!(
                    "use a power of two from {} to {}",
                    1 << WAVELENGTH_SHIFTS.start(),
                    1 << WAVELENGTH_SHIFTS.end()
                );
                self.problems.add(size.span(), format!("an octave cannot have the size `{size}`"), fix);
                *WAVELENGTH_SHIFTS.start()
            });
            (shift, self.problems.within("an amplitude", amplitude, -2.0..=2.0))
        };
        octaves.iter().map(read).collect()
    }

    /// A factor for each tile. Of the patterns that match a tile, the longest counts.
    fn factors(&mut self, spec: &Factors) -> Vec<f64> {
        let mut factors = vec![1.0; self.tiles.len()];
        for (layer_name, patterns) in spec {
            let Some(layer) = self.find_layer(layer_name) else { continue };
            let ids = self.layers[layer].tiles.clone();
            let names = self.tiles[ids.clone()].iter().map(|tile| tile.name.as_str());
            let mut patterns: Vec<_> = patterns.iter().collect();
            patterns.sort_by_key(|(pattern, _)| (!pattern.get_ref().ends_with('*'), pattern.get_ref().len()));
            for (pattern, factor) in patterns {
                let factor = self.problems.within("a factor", factor, 0.0..=MAX_FACTOR);
                let text = pattern.get_ref();
                let matches =
                    |name: &str| text.strip_suffix('*').map_or(name == text, |prefix| name.starts_with(prefix));
                if !names.clone().any(matches) {
                    self.problems.find(
                        &format!("tile in the layer `{layer_name}` called"),
                        text,
                        pattern.span(),
                        names.clone(),
                    );
                }
                ids.clone()
                    .zip(names.clone())
                    .filter(|(_, name)| matches(name))
                    .for_each(|(id, _)| factors[id] = factor);
            }
        }
        factors
    }

    fn biome(&mut self, spec: &BiomeSpec) -> Biome {
        let mut bounds = vec![[f64::NEG_INFINITY, f64::INFINITY]; self.fields.len()];
        for (name, range) in &spec.when {
            let above = self.number("a bound", range.above.as_ref(), -0.99..=0.99, f64::NEG_INFINITY);
            let below = self.number("a bound", range.below.as_ref(), -0.99..=0.99, f64::INFINITY);
            if above >= below {
                let message = format!("no value of `{name}` is above {above} and below {below}");
                self.problems.add(name.span(), message, "`above` must be the smaller");
            }
            if let Some(field) = self.find_field(name) {
                bounds[field] = [above, below];
            }
        }
        let mut affinities: Vec<_> = self.layers.iter().map(|layer| vec![1.0; layer.terrains.len()]).collect();
        for (layer_name, wanted) in &spec.terrains {
            let Some(layer) = self.find_layer(layer_name) else { continue };
            let wanted: Vec<_> = match wanted.get_ref() {
                Short::Name(name) => vec![(name, wanted.span(), 1.0)],
                Short::Table(table) => table
                    .iter()
                    .map(|(name, affinity)| {
                        (name.get_ref(), name.span(), self.problems.within("an affinity", affinity, 0.0..=1.0))
                    })
                    .collect(),
            };
            affinities[layer].fill(0.0);
            for (name, span, affinity) in wanted {
                let known = self.layers[layer].terrains.iter().map(String::as_str);
                if let Some(terrain) =
                    self.problems.find(&format!("terrain in the layer `{layer_name}` called"), name, span, known)
                {
                    affinities[layer][terrain] = affinity;
                }
            }
        }
        Biome { name: spec.name.get_ref().clone(), bounds, affinities, factors: self.factors(&spec.weights) }
    }

    fn unchanged(&self, name: &str) -> Preset {
        Preset {
            name: name.to_owned(),
            is_plain: false,
            fields: self.fields.clone(),
            factors: vec![1.0; self.tiles.len()],
            tints: vec![[1.0; 3]; self.layers.len()],
        }
    }

    fn preset(&mut self, spec: &PresetSpec) -> Preset {
        if spec.name.get_ref() == PLAIN {
            self.problems.add(spec.name.span(), "every pack already has the preset `plain`", "choose another name");
        }
        let mut preset = Preset { factors: self.factors(&spec.weights), ..self.unchanged(spec.name.get_ref()) };
        for (name, changes) in &spec.fields {
            if let Some(field) = self.find_field(name) {
                preset.fields[field] = self.field(self.fields[field].clone(), changes);
            }
        }
        for (name, tint) in &spec.tint {
            if let Some(layer) = self.find_layer(name) {
                preset.tints[layer] =
                    tint.0.each_ref().map(|factor| self.problems.within("a tint", factor, 0.0..=2.0) as f32);
            }
        }
        preset
    }

    fn shading(&mut self, spec: &ShadingSpec) -> Shading {
        let mut ramp = vec![[0.0; 2]];
        if let Some(stops) = &spec.ramp {
            let mut read = |number| self.problems.within("a ramp's number", number, -1.0..=1.0) as f32;
            ramp = stops.get_ref().iter().map(|stop| stop.0.each_ref().map(&mut read)).collect();
            if !(1..=MAX_RAMP_STOPS).contains(&ramp.len()) || !ramp.is_sorted_by(|a, b| a[0] < b[0]) {
                let fix = format!("give 1 to {MAX_RAMP_STOPS} stops, in rising order of their first number");
                self.problems.add(stops.span(), "this ramp cannot be used", fix);
            }
        }
        Shading {
            field: self.find_field(&spec.field).unwrap_or(0),
            relief: self.number("relief", spec.relief.as_ref(), 0.0..=100.0, 0.0) as f32,
            flat_below: self.number("flat_below", spec.flat_below.as_ref(), -2.0..=2.0, -2.0) as f32,
            ramp,
        }
    }
}
