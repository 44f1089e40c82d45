//! Resolves the names that the later tables of a manifest use: layers, terrains, tiles and fields.

use indexmap::IndexMap;

use super::{Layer, Tile};
use crate::pack::manifest::{Name, Names, When};
use crate::pack::{Problems, Span};

/// For each field that matters, the values that fit: from the first, and below the second.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds(pub Vec<(usize, [f64; 2])>);

impl Bounds {
    pub fn allows(&self, field: usize, value: f64) -> bool {
        self.0.iter().all(|&(own, [above, below])| own != field || (above..below).contains(&value))
    }
}

pub(super) struct Reader<'a, 'p> {
    pub layers: &'a [Layer],
    pub tiles: &'a [Tile],
    pub field_names: Vec<&'a str>,
    pub problems: &'a mut Problems<'p>,
}

/// Each name of a list, with the list's place.
pub(super) fn listed(names: Option<&Names>) -> impl Iterator<Item = (&str, Span)> {
    names.into_iter().flat_map(|names| names.get_ref().0.iter().map(|name| (name.as_str(), names.span())))
}

impl Reader<'_, '_> {
    pub fn at_most<'n>(&mut self, kind: &str, most: usize, mut names: impl ExactSizeIterator<Item = &'n Name>) {
        let message = format!("the pack has {} {kind}, and the limit is {most} {kind}", names.len());
        if let Some(extra) = names.nth(most) {
            self.problems.add(extra.span(), message, "remove some");
        }
    }

    pub fn unique<'n>(&mut self, kind: &str, names: impl Iterator<Item = &'n Name>) {
        self.problems.require_unique(kind, names.map(|name| (name.get_ref().as_str(), name.span())));
    }

    pub fn find_field(&mut self, name: &Name) -> Option<usize> {
        self.problems.find("field", name.get_ref(), name.span(), self.field_names.iter().copied())
    }

    pub fn find_layer(&mut self, name: &str, span: Span) -> Option<usize> {
        self.problems.find("layer", name, span, self.layers.iter().map(|layer| layer.name.as_str()))
    }

    /// The ids of a layer's tiles that have this name, or that start with what precedes a `*`.
    pub fn matching(&mut self, layer: usize, pattern: &str, span: Span) -> Vec<usize> {
        let Layer { name, tiles: ids, .. } = &self.layers[layer];
        let names = self.tiles[ids.clone()].iter().map(|tile| tile.name.as_str());
        let matches = |name: &str| pattern.strip_suffix('*').map_or(name == pattern, |prefix| name.starts_with(prefix));
        let found: Vec<_> = ids.clone().filter(|&id| matches(&self.tiles[id].name)).collect();
        if found.is_empty() {
            self.problems.find(&format!("tile in the layer `{name}` called"), pattern, span, names);
        }
        found
    }

    /// For each tile, whether a pattern under its layer matches it.
    pub fn selection(&mut self, spec: &IndexMap<Name, Names>) -> Vec<bool> {
        let mut selected = vec![false; self.tiles.len()];
        for (name, patterns) in spec {
            let Some(layer) = self.find_layer(name.get_ref(), name.span()) else { continue };
            for (pattern, span) in listed(Some(patterns)) {
                self.matching(layer, pattern, span).into_iter().for_each(|id| selected[id] = true);
            }
        }
        selected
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
