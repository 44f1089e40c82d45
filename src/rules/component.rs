//! Splits the rules into independent components, each with the support tables that the solvers read.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::links::Link;
use super::plane_rules::PlaneRules;
use super::{Layer, MAX_CLASSES, Strategy, TileId};
use crate::pack::Problems;

/// The offsets of every component's first four channels.
pub(crate) const FAN: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/// Entries for each byte in [`Component::fan_table`]. With just 256, those of empty bytes would crowd one set of a cache.
pub(crate) const FAN_ENTRIES: usize = 257;

/// Words of a table that start on a cache line, so that no vector load straddles two.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine([u32; 16]);

/// Tiles that the rules cannot tell apart. The solver sees one bit for them all.
#[derive(Debug)]
pub(crate) struct Class {
    pub members: Vec<TileId>,
    pub corners: Option<[usize; 4]>,
}

/// A layer's place in a component.
#[derive(Debug)]
pub(crate) struct Slice {
    pub layer: usize,
    pub plane: usize,
    /// Its bits in a domain, one for each class.
    pub bits: Range<usize>,
}

/// What a cell's domain allows at one offset: links that share the offset and differ in target layer.
#[derive(Debug)]
pub(crate) struct Channel {
    pub offset: [i32; 2],
    /// A domain for each bit: the tiles that it supports.
    pub rows: Vec<u32>,
    /// The layers that this channel leaves alone.
    pub untouched: Vec<u32>,
    /// A domain for each value of each byte of a domain. Support is the OR over the bytes.
    pub table: Vec<u32>,
}

/// Layers that constrain each other, and so are solved together.
#[derive(Debug)]
pub(crate) struct Component {
    pub slices: Vec<Slice>,
    /// 32-bit words in a domain: a power of two.
    pub words: usize,
    /// To other cells. The first four are [`FAN`].
    pub outward: Vec<Channel>,
    /// Between the layers of one cell.
    pub inward: Vec<Channel>,
    /// The first four tables interleaved, so that one lookup serves all four sides.
    pub fan_table: Vec<CacheLine>,
    /// The same for their rows.
    pub fan_rows: Vec<CacheLine>,
    /// If it has at most two layers and 64 classes, few sockets and no diagonal links.
    pub plane_rules: Option<PlaneRules>,
    /// If strict attempts keep out some classes whose weight is 0, a domain of all the others.
    pub weighted: Option<Vec<u32>>,
    pub strategy: Strategy,
}

impl Component {
    fn new(slices: Vec<Slice>, links: &[Link]) -> Self {
        let bits = slices.last().map_or(0, |slice| slice.bits.end);
        let words = bits.div_ceil(32).next_power_of_two();
        let mut groups: Vec<([i32; 2], Vec<&Link>)> = FAN.map(|offset| (offset, Vec::new())).into();
        for link in links.iter().filter(|link| slices.iter().any(|slice| slice.layer == link.from)) {
            let has_room = |(offset, group): &&mut ([i32; 2], Vec<&Link>)| {
                *offset == link.offset && group.iter().all(|other| other.to != link.to)
            };
            match groups.iter_mut().find(has_room) {
                Some((_, group)) => group.push(link),
                None => groups.push((link.offset, vec![link])),
            }
        }
        let channels = groups.iter().map(|(offset, group)| Channel::new(*offset, group, &slices, words));
        let (inward, outward): (Vec<_>, Vec<_>) = channels.partition(|channel| channel.offset == [0, 0]);
        let fan_table = {
            let padded = |entries: &[u32]| [entries, &vec![0; (FAN_ENTRIES - 256) * words]].concat();
            let tables =
                [0, 1, 2, 3].map(|side| outward[side].table.chunks(256 * words).flat_map(padded).collect::<Vec<_>>());
            interleaved(tables.each_ref().map(Vec::as_slice), words)
        };
        let fan_rows = interleaved(std::array::from_fn(|side| &outward[side].rows[..]), words);
        let plane_rules = plane_rules(&slices, words, &inward, &outward);
        Self {
            slices,
            words,
            outward,
            inward,
            fan_table,
            fan_rows,
            plane_rules,
            weighted: None,
            strategy: Strategy::default(),
        }
    }

    /// Classes in all its layers.
    pub fn bits(&self) -> usize {
        self.slices.last().map_or(0, |slice| slice.bits.end)
    }

    /// A domain with just these bits.
    pub fn mask(&self, bits: impl IntoIterator<Item = usize>) -> Vec<u32> {
        mask(self.words, bits)
    }

    /// Cells of one shade never constrain each other, so they can propagate at the same time.
    /// A chequerboard does for four neighbours; diagonal links need four shades.
    pub fn shades(&self) -> usize {
        if self.outward.iter().all(|channel| FAN.contains(&channel.offset)) { 2 } else { 4 }
    }

    /// Whether applying the inward channels once always reaches their fixed point.
    pub fn closes_at_once(&self) -> bool {
        self.slices.len() <= 2
    }
}

fn plane_rules(slices: &[Slice], words: usize, inward: &[Channel], outward: &[Channel]) -> Option<PlaneRules> {
    let has_diagonals = outward.iter().any(|channel| !FAN.contains(&channel.offset));
    if slices.len() > 2 || words > 2 || has_diagonals {
        return None;
    }
    let bits = slices.last()?.bits.end;
    let has = |domain: &[u32], bit: usize| domain[bit / 32] >> (bit % 32) & 1 != 0;
    let needs = |channel: &Channel| {
        let sources = |target| (0..bits).filter(move |source| has(&channel.rows[source * words..], target));
        let targets = (0..bits).filter(|&target| !has(&channel.untouched, target));
        Vec::from_iter(targets.map(|target| (target, sources(target).map(|source| 1 << source).sum())))
    };
    let layers = slices.iter().map(|slice| slice.bits.clone().map(|bit| 1 << bit).sum()).collect();
    let side = |offset| outward.iter().filter(|channel| channel.offset == offset).flat_map(needs).collect();
    PlaneRules::new(layers, inward.iter().flat_map(needs).collect(), FAN.map(side))
}

/// A domain of each table in turn.
fn interleaved(tables: [&[u32]; 4], words: usize) -> Vec<CacheLine> {
    let mut lines = vec![CacheLine::zeroed(); 4 * tables[0].len() / 16];
    for (index, domain) in bytemuck::cast_slice_mut::<_, u32>(&mut lines).chunks_mut(words).enumerate() {
        domain.copy_from_slice(&tables[index % 4][index / 4 * words..][..words]);
    }
    lines
}

fn mask(words: usize, bits: impl IntoIterator<Item = usize>) -> Vec<u32> {
    let mut mask = vec![0; words];
    bits.into_iter().for_each(|bit| mask[bit / 32] |= 1 << (bit % 32));
    mask
}

impl Channel {
    fn new(offset: [i32; 2], links: &[&Link], slices: &[Slice], words: usize) -> Self {
        let first_bit = |layer| slices.iter().find(|slice| slice.layer == layer).map_or(0, |slice| slice.bits.start);
        let mut rows = vec![0; 32 * words * words];
        for link in links {
            let (from, to) = (first_bit(link.from), first_bit(link.to));
            for (class, allowed) in link.allowed.iter().enumerate() {
                let row = &mut rows[(from + class) * words..][..words];
                allowed.ones().for_each(|target| row[(to + target) / 32] |= 1 << ((to + target) % 32));
            }
        }
        let alone = slices.iter().filter(|slice| links.iter().all(|link| link.to != slice.layer));
        let untouched = mask(words, alone.flat_map(|slice| slice.bits.clone()));

        let mut table = vec![0; 4 * words * 256 * words];
        // The first byte is always looked up, so its entries carry the untouched layers.
        table[..words].copy_from_slice(&untouched);
        for (byte, entries) in table.chunks_mut(256 * words).enumerate() {
            for value in 1..256_usize {
                let (rest, bit) = (value & (value - 1), byte * 8 + value.trailing_zeros() as usize);
                for word in 0..words {
                    entries[value * words + word] = entries[rest * words + word] | rows[bit * words + word];
                }
            }
        }
        Self { offset, rows, untouched, table }
    }
}

/// Groups the layers that need solving, and gives each its plane.
pub(super) fn split(layers: &mut [Layer], links: &[Link], problems: &mut Problems) -> Vec<Component> {
    let mut group_of: Vec<usize> = (0..layers.len()).collect();
    for link in links {
        let ends = [group_of[link.from], group_of[link.to]];
        group_of.iter_mut().filter(|group| ends.contains(group)).for_each(|group| *group = ends[0].min(ends[1]));
    }
    for (plane, layer) in layers.iter_mut().filter(|layer| layer.classes.len() > 1).enumerate() {
        layer.plane = Some(plane);
    }
    let mut components = Vec::new();
    for group in 0..layers.len() {
        let (mut slices, mut bits) = (Vec::new(), 0);
        for (index, layer) in layers.iter().enumerate().filter(|(index, _)| group_of[*index] == group) {
            if let Some(plane) = layer.plane {
                slices.push(Slice { layer: index, plane, bits: bits..bits + layer.classes.len() });
                bits += layer.classes.len();
            }
        }
        if bits > MAX_CLASSES {
            let names: Vec<_> = slices.iter().map(|slice| format!("`{}`", layers[slice.layer].name)).collect();
            let message = format!(
                "{bits} tiles of {} differ in their rules, and the limit is {MAX_CLASSES} tiles after merging",
                names.join(", ")
            );
            problems.add(
                layers[group].span.clone(),
                message,
                "use fewer distinct sockets, or layers that do not constrain each other",
            );
        } else if bits > 0 {
            components.push(Component::new(slices, links));
        }
    }
    components
}
