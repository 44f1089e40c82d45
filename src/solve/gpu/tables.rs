//! Flattens rules and weights into the one array of words that the kernels index.

use std::borrow::Cow;

use crate::rules::{Compiled, Component};
use crate::solve::{NO_SLOT, Settings};

/// WGSL constants, by name.
pub(super) type Offsets = Vec<(&'static str, usize)>;

/// The rules come first and never change. The weights follow, and change with the preset.
pub(super) struct Tables {
    pub rules: Vec<u32>,
    /// In words, with the weights.
    pub len: usize,
    /// Where each part of [`Tables::weights`] goes, in words.
    pub weight_starts: Vec<usize>,
    /// For composing.
    pub shared: Offsets,
    pub components: Vec<Offsets>,
}

impl Tables {
    pub fn new(rules: &Compiled) -> Self {
        let mut words = Vec::new();
        let mut components: Vec<_> =
            rules.components.iter().map(|component| component_tables(component, &mut words)).collect();
        let tile_classes = ("TILE_CLASSES", append(&mut words, rules.tile_classes.iter().map(|&class| class.into())));
        for offsets in &mut components {
            offsets.push(tile_classes);
        }

        let mut layer_table = Vec::new();
        for layer in &rules.layers {
            let mut entries = Vec::new();
            for class in &layer.classes {
                let first = append(&mut words, class.members.iter().map(|tile| tile.index() as u32));
                entries.extend([first as u32, class.members.len() as u32]);
            }
            let entries = append(&mut words, entries);
            let crowding = match &layer.spots {
                Some(spots) => {
                    append(&mut words, spots.rows.iter().flat_map(|row| [0, 32, 64, 96].map(|bit| (row >> bit) as u32)))
                }
                None => append(&mut words, layer.crowding.iter().flatten().map(|&step| step as u32)),
            };
            let plane = layer.plane.map_or(NO_SLOT, |plane| plane as u32);
            layer_table.extend([plane, entries as u32, crowding as u32, words.len() as u32]);
        }
        let mut shared = vec![
            tile_classes,
            ("LAYER_TABLE", append(&mut words, layer_table)),
            ("STAND_INS", append(&mut words, bytemuck::cast_slice(&rules.stand_ins).iter().copied())),
        ];

        // In the order of `weights`.
        let (mut len, mut weight_starts) = (words.len(), Vec::new());
        let mut reserve = |name, words: usize| {
            weight_starts.push(len);
            len += words;
            (name, len - words)
        };
        for (offsets, component) in components.iter_mut().zip(&rules.components) {
            let (choices, corners) = (2 * component.bits() * rules.zones(), 4 * component.words * rules.zones());
            offsets.extend([reserve("CHOICES", choices), reserve("WANTED", corners), reserve("ALLOWED", corners)]);
            offsets.push(reserve("BACKGROUND", component.strategy.background.classes.len()));
        }
        shared.push(reserve("SHARES", rules.tiles.len() * rules.zones()));
        Self { rules: words, len, weight_starts, shared, components }
    }

    /// The parts that follow the rules.
    pub fn weights(Settings { weights, strategies, .. }: &Settings) -> impl Iterator<Item = Cow<'_, [u32]>> {
        let parts = weights.components.iter().zip(strategies).flat_map(|(own, strategy)| {
            let background = strategy.background.classes.iter().map(|&class| u32::from(class)).collect();
            [bytemuck::cast_slice(&own.choices).into(), own.wanted[..].into(), own.allowed[..].into(), background]
        });
        parts.chain([weights.shares[..].into()])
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
        ("WEIGHTED", append(words, component.weighted.iter().flatten().copied())),
        ("LAYER_MASKS", append(words, slices.clone().flat_map(|slice| component.mask(slice.bits.clone())))),
        ("FIRST_BITS", append(words, slices.clone().map(|slice| slice.bits.start as u32))),
        ("SLICE_LAYERS", append(words, slices.clone().map(|slice| slice.layer as u32))),
        (
            "OTHER_LAYERS",
            append(
                words,
                slices
                    .clone()
                    .flat_map(|slice| component.mask((0..component.bits()).filter(|bit| !slice.bits.contains(bit)))),
            ),
        ),
        ("PLANES", append(words, slices.map(|slice| slice.plane as u32))),
    ]
}
