//! Reads a manifest's presets and knobs, which are the variations that a user chooses among.

use std::ops::RangeInclusive;

use super::cover::{CoverKnob, Layout};
use super::reader::{Reader, listed};
use super::{Background, Connect, Field, Landmarks, Rectangles, Stamp};
use crate::generator::Generator;
use crate::pack::manifest::{Manifest, Name, PresetSpec};

const PLAIN: &str = "plain";
const MAX_KNOB: f64 = 1000.0;

#[derive(Clone, Debug)]
pub(crate) struct Preset {
    pub name: String,
    /// `plain` has no fields, biomes or landmarks.
    pub is_plain: bool,
    pub fields: Vec<Field>,
    /// For each tile.
    pub factors: Vec<f64>,
    /// For each tile, from generator 2 on: the product of its knobs, which is then no part of `factors`.
    pub densities: Vec<f64>,
    /// For each kind of site.
    pub site_chances: Vec<f64>,
    /// For each component, or for none.
    pub backgrounds: Vec<Option<Background>>,
    /// If it has its own, it has no rivers, sites or rectangles.
    pub connect: Option<Connect>,
    pub rectangles: Option<Rectangles>,
}

/// A number that a pack lets its user set, such as the sea level.
#[derive(Debug)]
pub struct Knob {
    pub(super) name: String,
    pub(super) range: RangeInclusive<f64>,
    pub(super) default: f64,
    /// Each field that it moves, and by how much at a value of 1.
    pub(super) offsets: Vec<(usize, f64)>,
    /// For each tile, whether the value multiplies its weight.
    pub(super) tiles: Vec<bool>,
    pub(super) sites: Vec<usize>,
    pub(super) cover: Option<CoverKnob>,
    /// Each kind of rectangle whose cover it moves, with what it adds at a value of 0, and for each 1 more.
    pub(super) rectangles: Vec<(usize, [f64; 2])>,
    /// If rectangles and rooms grow with it, the value at which they have their own size.
    pub(super) scales_from: Option<f64>,
}

impl Knob {
    /// The name that [`World::set_knob`](crate::World::set_knob) and `--set` take.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values that it takes.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.range.clone()
    }

    /// Its value until it is set.
    pub fn default_value(&self) -> f64 {
        self.default
    }
}

impl Preset {
    pub fn has_rivers(&self) -> bool {
        !self.is_plain && self.connect.is_none()
    }

    /// This preset with each knob at its value. `plain` keeps the authored weights.
    pub fn turned(&self, knobs: &[Knob], values: &[f64]) -> Self {
        let mut preset = self.clone();
        for (knob, value) in knobs.iter().zip(values).filter(|_| !self.is_plain) {
            knob.offsets.iter().for_each(|&(field, by)| preset.fields[field].offset += by * value);
            knob.sites.iter().for_each(|&kind| preset.site_chances[kind] *= value);
            if let Some(cover) = &knob.cover {
                cover.turn(&mut preset.fields, *value);
            }
            if let Some(rectangles) = &mut preset.rectangles {
                for &(kind, [start, by]) in &knob.rectangles {
                    rectangles.kinds[kind].cover = (rectangles.kinds[kind].cover + start + by * value).clamp(0.0, 1.0);
                }
            }
            if let Some(own_size) = knob.scales_from {
                preset.rectangles.iter_mut().for_each(|rectangles| rectangles.scale(value / own_size));
                preset.connect.iter_mut().for_each(|connect| connect.scale(value / own_size));
            }
            let factors = if self.densities.is_empty() { &mut preset.factors } else { &mut preset.densities };
            for (factor, _) in factors.iter_mut().zip(&knob.tiles).filter(|(_, own)| **own) {
                *factor *= value;
            }
        }
        preset
    }
}

impl Reader<'_, '_> {
    pub(super) fn presets(
        &mut self,
        manifest: &Manifest,
        fields: Vec<Field>,
        stamps: &mut [Stamp],
        landmarks: &Landmarks,
        layout: &Layout,
    ) -> Vec<Preset> {
        self.unique("preset", manifest.presets.iter().map(|preset| &preset.name));
        let unchanged = Preset {
            name: "default".to_owned(),
            is_plain: false,
            fields,
            factors: vec![1.0; self.tiles.len()],
            densities: vec![1.0; if self.generator == Generator::V1 { 0 } else { self.tiles.len() }],
            site_chances: landmarks.sites.iter().map(|site| site.chance).collect(),
            backgrounds: Vec::new(),
            connect: None,
            rectangles: self.rectangles(manifest, stamps, &layout.biomes),
        };
        let mut presets: Vec<_> =
            manifest.presets.iter().map(|spec| self.preset(manifest, &unchanged, spec, stamps, layout)).collect();
        let varies = manifest.biomes.len()
            + manifest.fields.len()
            + manifest.stamps.len()
            + manifest.knobs.len()
            + manifest.prefabs.len()
            > 0
            || !layout.goals.is_empty();
        if presets.is_empty() && varies {
            presets.push(unchanged.clone());
        }
        presets.push(Preset {
            name: PLAIN.to_owned(),
            is_plain: true,
            fields: Vec::new(),
            rectangles: None,
            ..unchanged
        });
        presets
    }

    fn preset(
        &mut self,
        manifest: &Manifest,
        unchanged: &Preset,
        spec: &PresetSpec,
        stamps: &mut [Stamp],
        layout: &Layout,
    ) -> Preset {
        if spec.name.get_ref() == PLAIN {
            self.problems.add(spec.name.span(), "every pack already has the preset `plain`", "choose another name");
        }
        let factors = self.factors(&spec.weights).into_iter().map(|factor| factor.unwrap_or(1.0)).collect();
        let mut preset = Preset { name: spec.name.get_ref().clone(), factors, ..unchanged.clone() };
        for (name, changes) in &spec.fields {
            if let Some(field) = self.find_field(name) {
                preset.fields[field] = self.field(unchanged.fields[field].clone(), changes);
            }
            if let Some(source) = &changes.slope_of {
                self.problems.add(source.span(), "a preset cannot change `slope_of`", "set it under [fields]");
            }
        }
        self.vary_cover(spec, &mut preset.fields, layout);
        for (stamp, cover) in &spec.rectangles {
            let kinds = self.rectangles_of(manifest, stamp.get_ref(), stamp.span());
            let cover = self.problems.within("a cover", cover, 0.0..=1.0);
            let all = preset.rectangles.iter_mut().flat_map(|own| own.kinds.iter_mut().enumerate());
            for (_, kind) in all.filter(|(position, _)| kinds.contains(position)) {
                kind.cover = cover;
            }
        }
        if let Some(own) = &spec.connect
            && self.newer("presets.connect", Some(&own.layer)).is_some()
        {
            preset.connect = self.connect(manifest, own, stamps);
            preset.site_chances.fill(0.0);
            preset.rectangles = None;
        }
        preset
    }

    pub(super) fn knob(&mut self, manifest: &Manifest, name: &Name, landmarks: &Landmarks, layout: &Layout) -> Knob {
        let spec = &manifest.knobs[name];
        let kinds = landmarks.sites.iter().map(|site| site.name.as_str());
        let sites: Vec<_> = listed(spec.sites.as_ref())
            .filter_map(|(name, span)| self.problems.find("kind of site", name, span, kinds.clone()))
            .collect();
        // Weights and chances cannot be negative.
        let least = if sites.is_empty() && spec.tiles.is_empty() { -MAX_KNOB } else { 0.0 };
        let low = self.problems.within("the start of this knob's range", &spec.range.0[0], least..=MAX_KNOB);
        let high = self.problems.within("the end of this knob's range", &spec.range.0[1], low..=MAX_KNOB);
        let mut offsets = Vec::new();
        for (field, by) in &spec.offsets {
            let by = self.problems.within("an offset", by, -2.0..=2.0);
            offsets.extend(self.find_field(field).map(|field| (field, by)));
        }
        let default = self
            .problems
            .within("this knob's default", &spec.default, if low < high { low..=high } else { least..=MAX_KNOB })
            .clamp(low, high);
        let mut rectangles = Vec::new();
        for (stamp, by) in &spec.rectangles {
            let by = self.problems.within("a change of cover", by, -MAX_KNOB..=MAX_KNOB);
            let kinds = self.rectangles_of(manifest, stamp.get_ref(), stamp.span());
            rectangles.extend(kinds.into_iter().map(|kind| (kind, [-by * default, by])));
        }
        let scales = self.newer("scales", spec.scales.as_ref()).filter(|scales| *scales.get_ref());
        if let Some(scales) = scales.filter(|_| low <= 0.0) {
            self.problems.add(scales.span(), "a knob that scales cannot reach 0", "start its range above 0");
        }
        Knob {
            rectangles,
            scales_from: scales.map(|_| default),
            name: name.get_ref().clone(),
            range: low..=high,
            default,
            cover: self.cover_knob(spec, &(low..=high), default, layout),
            offsets,
            tiles: self.selection(&spec.tiles),
            sites,
        }
    }
}
