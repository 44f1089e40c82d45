//! Flattens rules and weights into the one array of words that the kernels index.

use crate::rules::{Compiled, Component, Weights};
use crate::solve::NO_SLOT;

/// WGSL constants, by name.
pub(super) type Offsets = Vec<(&'static str, usize)>;

/// The rules come first and never change. The weights follow, and change with the preset.
pub(super) struct Tables {
    pub rules: Vec<u32>,
    /// In words, with the weights.
    pub len: usize,
    /// For composing.
    pub shared: Offsets,
    pub components: Vec<Offsets>,
}

impl Tables {
    pub fn new(rules: &Compiled) -> Self {
        let mut words = Vec::new();
        let mut components: Vec<_> =
            rules.components.iter().map(|component| component_tables(component, &mut words)).collect();

        let mut layer_table = Vec::new();
        for layer in &rules.layers {
            let mut entries = Vec::new();
            for class in &layer.classes {
                let first = append(&mut words, class.members.iter().map(|tile| tile.index() as u32));
                entries.extend([first as u32, class.members.len() as u32]);
            }
            layer_table.extend([layer.plane.map_or(NO_SLOT, |plane| plane as u32), append(&mut words, entries) as u32]);
        }
        let mut shared = vec![("LAYER_TABLE", append(&mut words, layer_table))];

        // In the order of `weights`.
        let mut len = words.len();
        let mut reserve = |words_per_biome: usize| {
            len += words_per_biome * rules.biome_rows();
            len - words_per_biome * rules.biome_rows()
        };
        for (offsets, component) in components.iter_mut().zip(&rules.components) {
            offsets.extend([("CHOICES", reserve(2 * component.bits())), ("WANTED", reserve(4 * component.words))]);
        }
        shared.push(("SHARES", reserve(rules.tiles.len())));
        Self { rules: words, len, shared, components }
    }

    /// The words that follow the rules.
    pub fn weights(weights: &Weights) -> Vec<u32> {
        let parts = weights
            .components
            .iter()
            .flat_map(|component| [bytemuck::cast_slice(&component.choices), &component.wanted[..]]);
        parts.chain([&weights.shares[..]]).flatten().copied().collect()
    }
}

fn append(words: &mut Vec<u32>, more: impl IntoIterator<Item = u32>) -> usize {
    let start = words.len();
    words.extend(more);
    start
}

fn component_tables(component: &Component, words: &mut Vec<u32>) -> Offsets {
    let (slices, channels) = (component.slices.iter(), component.outward.iter().chain(&component.inward));
    vec![
        ("SUPPORT", append(words, channels.flat_map(|channel| &channel.table).copied())),
        ("OFFSETS", append(words, component.outward.iter().flat_map(|channel| channel.offset).map(|step| step as u32))),
        ("ALL_BITS", append(words, component.mask(0..component.bits()))),
        ("LAYER_MASKS", append(words, slices.clone().flat_map(|slice| component.mask(slice.bits.clone())))),
        ("FIRST_BITS", append(words, slices.clone().map(|slice| slice.bits.start as u32))),
        ("PLANES", append(words, slices.map(|slice| slice.plane as u32))),
        ("BACKGROUND", append(words, component.strategy.background.classes.iter().map(|&class| class.into()))),
    ]
}
