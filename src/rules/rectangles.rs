//! Reads a manifest's `[rectangles]`: patches for terrains whose tiles cannot follow a free outline.

use super::reader::{Reader, listed};
use super::{Biome, Ground, Stamp};
use crate::pack::Span;
use crate::pack::manifest::{Manifest, RectangleSpec};

/// Each lies within one chunk.
const SIDES: std::ops::RangeInclusive<f64> = 2.0..=30.0;
const CORNERS: [&str; 4] = ["tl", "tr", "bl", "br"];

#[derive(Clone, Debug)]
pub(crate) struct RectangleKind {
    pub stamp: usize,
    /// Its share of the ground that fits.
    pub cover: f64,
    pub ground: Option<Ground>,
    /// For each of [`CORNERS`], whether it may be cut back in steps.
    pub rounded: [bool; 4],
}

#[derive(Clone, Debug)]
pub(crate) struct Rectangles {
    /// The usual width and height, in cells.
    pub size: [f64; 2],
    pub kinds: Vec<RectangleKind>,
}

impl Rectangles {
    pub(super) fn scale(&mut self, factor: f64) {
        self.size = self.size.map(|cells| (cells * factor).clamp(*SIDES.start(), *SIDES.end()));
    }
}

impl Reader<'_, '_> {
    pub(super) fn rectangles(&mut self, manifest: &Manifest, stamps: &[Stamp], biomes: &[Biome]) -> Option<Rectangles> {
        let spec = self.newer("rectangles", manifest.rectangles.as_ref().map(|spec| &spec.size.0[0]));
        let spec = spec.and(manifest.rectangles.as_ref())?;
        Some(Rectangles {
            size: spec.size.0.each_ref().map(|cells| self.problems.within("a rectangle's side", cells, SIDES)),
            kinds: spec.kinds.iter().filter_map(|kind| self.rectangle_kind(kind, stamps, biomes)).collect(),
        })
    }

    fn rectangle_kind(&mut self, spec: &RectangleSpec, stamps: &[Stamp], biomes: &[Biome]) -> Option<RectangleKind> {
        let mut rounded = [false; 4];
        for (name, span) in listed(spec.rounded.as_ref()) {
            if let Some(corner) = self.problems.find("corner", name, span, CORNERS.into_iter()) {
                rounded[corner] = true;
            }
        }
        let names = stamps.iter().map(|stamp| stamp.name.as_str());
        Some(RectangleKind {
            cover: self.problems.within("a cover", &spec.cover, 0.0..=1.0),
            ground: self.ground(spec.on.as_ref(), biomes),
            stamp: self.problems.find("stamp", spec.stamp.get_ref(), spec.stamp.span(), names)?,
            rounded,
        })
    }

    /// The positions of the kinds that lay a stamp.
    pub(super) fn rectangles_of(&mut self, manifest: &Manifest, stamp: &str, span: Span) -> Vec<usize> {
        let kinds = manifest.rectangles.iter().flat_map(|spec| &spec.kinds);
        let stamps = kinds.map(|kind| kind.stamp.get_ref().as_str());
        self.problems.find("kind of rectangle with the stamp", stamp, span, stamps.clone());
        stamps.enumerate().filter(|(_, own)| *own == stamp).map(|(kind, _)| kind).collect()
    }
}
