//! Lets presets and knobs change the `cover` and `patch` of terrains.
//!
//! The biomes stay as they were cut. A new share shifts a terrain's field, and a new size gives it other waves.

use std::ops::RangeInclusive;

use super::noise::{self, share_below, threshold};
use super::{Layout, PATCHES};
use crate::pack::Span;
use crate::pack::manifest::{KnobSpec, Many, Name, Names, PresetSpec};
use crate::rules::{Field, Reader, listed};

/// Where a terrain ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rim {
    /// With its layer.
    pub terrain: (usize, usize),
    /// It lies where this field is below `value`.
    pub field: usize,
    pub value: f64,
    /// The share of the layer in which that field counts.
    pub room: f64,
}

/// What a knob does to the fields that `cover` has made.
#[derive(Clone, Debug)]
pub(crate) struct CoverKnob {
    /// The field of the terrain whose share it is, and the room for that.
    pub cover: Option<(usize, f64)>,
    /// If that terrain is a root: the field of each that gives way to it, and the share of that field which it has.
    pub others: Vec<(usize, f64)>,
    /// The fields whose patches grow with it.
    pub patches: Vec<usize>,
    pub default: f64,
}

fn resize(field: &mut Field, [share, patch]: [f64; 2]) {
    let Field { waves, fitted_to, .. } =
        noise::field(String::new(), share, patch.clamp(*PATCHES.start(), *PATCHES.end()));
    (field.waves, field.fitted_to) = (waves, fitted_to);
    for wave in &mut field.waves {
        wave.amplitude *= field.gain.unwrap_or(1.0);
    }
}

impl CoverKnob {
    /// At its default it changes nothing, so a preset's own values hold.
    pub fn turn(&self, fields: &mut [Field], value: f64) {
        let own = self.cover.map(|(field, room)| (field, [self.default / room, value / room]));
        let left = (1.0 - value) / (1.0 - self.default).max(1e-9);
        let others = self.others.iter().filter(|_| value != self.default);
        for (field, [before, after]) in others.map(|&(field, share)| (field, [share, share * left])).chain(own) {
            fields[field].offset += (threshold(before) - threshold(after)) * fields[field].gain.unwrap_or(1.0);
        }
        for &field in self.patches.iter().filter(|_| value != self.default) {
            if let Some([share, patch]) = fields[field].fitted_to {
                resize(&mut fields[field], [share, patch * value / self.default]);
            }
        }
    }
}

impl Reader<'_, '_> {
    /// The rim of the terrain with this name, as `NAME` or `LAYER/NAME`.
    pub(in crate::rules) fn rim(&mut self, name: &str, span: Span, layout: &Layout) -> Option<Rim> {
        let terrains = self.terrains_named(self.layers, &Names::new(span.clone(), Many(vec![name.to_owned()])));
        let rim = layout.rims.iter().find(|rim| terrains.contains(&rim.terrain));
        if rim.is_none() && !terrains.is_empty() {
            let fix = "give it a `cover` above 0, and leave another terrain of its layer without one";
            self.problems.add(span, format!("`{name}` forms no patches of its own"), fix);
        }
        rim.copied()
    }

    pub(in crate::rules) fn vary_cover(&mut self, spec: &PresetSpec, fields: &mut [Field], layout: &Layout) {
        let full_name = |layer: &Name, terrain: &Name| format!("{layer}/{terrain}");
        let mut moved: Vec<(Rim, f64)> = Vec::new();
        for (layer, terrain, cover) in
            spec.cover.iter().flat_map(|(layer, table)| table.iter().map(move |(name, own)| (layer, name, own)))
        {
            let Some(rim) = self.rim(&full_name(layer, terrain), terrain.span(), layout) else { continue };
            let (field, share) = (&mut fields[rim.field], self.share(cover) / rim.room);
            // Two rims of one field also set the width of the bands between them.
            if let Some((other, others_share)) = moved.iter().find(|(other, _)| other.field == rim.field) {
                let gain = (rim.value - other.value) / (threshold(share) - threshold(*others_share));
                field.gain = (gain > 0.0 && field.fitted_to.is_some()).then(|| gain.clamp(0.02, 4.0));
            }
            moved.push((rim, share));
            field.offset = rim.value - threshold(share) * field.gain.unwrap_or(1.0);
            if let Some([_, patch]) = field.fitted_to {
                resize(field, [share, patch]);
            }
        }
        for (layer, terrain, patch) in
            spec.patch.iter().flat_map(|(layer, table)| table.iter().map(move |(name, own)| (layer, name, own)))
        {
            let Some(rim) = self.rim(&full_name(layer, terrain), terrain.span(), layout) else { continue };
            let field = &mut fields[rim.field];
            resize(field, [share_below(rim.value - field.offset), self.problems.within("a patch", patch, PATCHES)]);
        }
    }

    /// `None` if the knob has neither key.
    pub(in crate::rules) fn cover_knob(
        &mut self,
        spec: &KnobSpec,
        range: &RangeInclusive<f64>,
        default: f64,
        layout: &Layout,
    ) -> Option<CoverKnob> {
        let (mut cover, mut others) = (None, Vec::new());
        if let Some(name) = &spec.cover {
            let named = self.terrains_named(self.layers, &Names::new(name.span(), Many(vec![name.get_ref().clone()])));
            let coasts = layout.coasts.iter().filter(|(root, rim)| named.contains(&(rim.terrain.0, *root)));
            others.extend(coasts.map(|(_, rim)| (rim.field, share_below(rim.value))));
            others.sort_by_key(|&(field, _)| field);
            others.dedup_by_key(|(field, _)| *field);
            if !named.is_empty() && (others.is_empty() || layout.rims.iter().any(|rim| named.contains(&rim.terrain))) {
                cover = self.rim(name.get_ref(), name.span(), layout);
                others.clear();
            }
        }
        let has_share = cover.is_some() || !others.is_empty();
        let mut patches: Vec<_> =
            listed(spec.patch.as_ref()).filter_map(|(name, span)| Some(self.rim(name, span, layout)?.field)).collect();
        patches.sort_unstable();
        patches.dedup();
        if has_share && (*range.start() < 0.0 || *range.end() > 1.0) || !patches.is_empty() && *range.start() <= 0.0 {
            let fix = "a `cover` lies from 0 to 1, and a `patch` above 0";
            self.problems.add(spec.range.0[0].span(), "this knob cannot have that range", fix);
        }
        (has_share || !patches.is_empty()).then(|| CoverKnob {
            cover: cover.map(|rim| (rim.field, rim.room)),
            others,
            patches,
            default,
        })
    }
}
