//! Resolves the names that the later tables of a manifest use: layers, terrains, tiles and fields.

use indexmap::IndexMap;

use super::{Layer, Tile};
use crate::generator::Generator;
use crate::grid::Grid;
use crate::pack::manifest::{Name, Names, When};
use crate::pack::{Problems, Span};

/// For each field that matters, the values that fit: from the first, and below the second.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds(pub Vec<(usize, [f64; 2])>);

impl Bounds {
    /// What fits both.
    pub fn and(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }

    pub fn allows(&self, field: usize, value: f64) -> bool {
        self.0.iter().all(|&(own, [above, below])| own != field || (above..below).contains(&value))
    }
}

pub(crate) struct Reader<'a, 'p> {
    pub generator: Generator,
    pub grid: Grid,
    pub layers: &'a [Layer],
    pub tiles: &'a [Tile],
    pub field_names: Vec<&'a str>,
    pub problems: &'a mut Problems<'p>,
}

/// Each name of a list, with the list's place.
pub(crate) fn listed(names: Option<&Names>) -> impl Iterator<Item = (&str, Span)> {
    names.into_iter().flat_map(|names| names.get_ref().0.iter().map(|name| (name.as_str(), names.span())))
}

impl Reader<'_, '_> {
    pub fn at_most<'n>(&mut self, kind: &str, most: usize, mut names: impl ExactSizeIterator<Item = &'n Name>) {
        let message = format!("the pack has {} {kind}, and the limit is {most} {kind}", names.len());
        if let Some(extra) = names.nth(most) {
            self.problems.add(extra.span(), message, "remove some");
        }
    }

    /// Passes on the value of a key that generator 1 does not have.
    pub fn newer<'v, T>(&mut self, key: &str, value: Option<&'v toml::Spanned<T>>) -> Option<&'v toml::Spanned<T>> {
        if let Some(value) = value.filter(|_| self.generator == Generator::V1) {
            self.problems.add(
                value.span(),
                format!("generator 1 has no `{key}`"),
                "start a world of a later generator",
            );
            return None;
        }
        value
    }

    pub fn unique<'n>(&mut self, kind: &str, names: impl Iterator<Item = &'n Name>) {
        self.problems.require_unique(kind, names.map(|name| (name.get_ref().as_str(), name.span())));
    }

    pub fn find_field(&mut self, name: &Name) -> Option<usize> {
        self.problems.find("field", name.get_ref(), name.span(), self.field_names.iter().copied())
    }

    /// The layers that go by a name: one, or the two of a triangle grid. If there is none, that is a problem.
    pub fn find_layers(&mut self, name: &str, span: Span) -> Vec<usize> {
        let found: Vec<_> = (0..self.layers.len()).filter(|&layer| self.layers[layer].is_called(name)).collect();
        if found.is_empty() {
            self.problems.find("layer", name, span, self.layers.iter().map(|layer| layer.family.as_str()));
        }
        found
    }

    /// The ids of some layers' tiles that have this name, or that start with what precedes a `*`.
    pub fn matching(&mut self, layers: &[usize], pattern: &str, span: Span) -> Vec<usize> {
        let (all, tiles) = (self.layers, self.tiles);
        let ids = layers.iter().flat_map(|&layer| all[layer].tiles.clone());
        let matches = |name: &str| pattern.strip_suffix('*').map_or(name == pattern, |prefix| name.starts_with(prefix));
        let found: Vec<_> = ids.clone().filter(|&id| matches(&tiles[id].name)).collect();
        if let Some(&layer) = layers.first().filter(|_| found.is_empty()) {
            let kind = format!("tile in the layer `{}` called", all[layer].family);
            self.problems.find(&kind, pattern, span, ids.map(|id| tiles[id].name.as_str()));
        }
        found
    }

    /// For each tile, whether a pattern under its layer matches it.
    pub fn selection(&mut self, spec: &IndexMap<Name, Names>) -> Vec<bool> {
        let mut selected = vec![false; self.tiles.len()];
        for (name, patterns) in spec {
            let layers = self.find_layers(name.get_ref(), name.span());
            for (pattern, span) in listed(Some(patterns)) {
                self.matching(&layers, pattern, span).into_iter().for_each(|id| selected[id] = true);
            }
        }
        selected
    }

    /// Each entry of a table by layer, once for each layer that its key names.
    pub fn by_layer<'t, T>(&mut self, table: &'t IndexMap<Name, T>) -> Vec<(usize, &'t Name, &'t T)> {
        let entry = |(name, value): (&'t Name, _)| {
            self.find_layers(name.get_ref(), name.span()).into_iter().map(move |layer| (layer, name, value))
        };
        table.iter().flat_map(entry).collect()
    }

    /// The tags of a list that some tile has. Any other is a problem.
    pub fn tags(&mut self, list: Option<&Names>) -> Vec<String> {
        let known = self.tiles.iter().flat_map(|tile| &tile.gameplay.tags).map(String::as_str);
        let mut tags = Vec::new();
        for (tag, span) in listed(list) {
            if self.problems.find("tile with the tag", tag, span, known.clone()).is_some() {
                tags.push(tag.to_owned());
            }
        }
        tags
    }

    pub fn bounds(&mut self, when: &When) -> Bounds {
        let mut bounds = Bounds::default();
        for (name, range) in when {
            let above = self.problems.number("a bound", range.above.as_ref(), -0.99..=0.99, f64::NEG_INFINITY);
            let below = self.problems.number("a bound", range.below.as_ref(), -0.99..=0.99, f64::INFINITY);
            if above >= below {
                let message = format!("no value of `{name}` is above {above} and below {below}");
                self.problems.add(name.span(), message, "`above` must be the smaller");
            }
            bounds.0.extend(self.find_field(name).map(|field| (field, [above, below])));
        }
        bounds
    }
}
