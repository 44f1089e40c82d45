//! Pulls the land to a set height along strokes, and lets it go smoothly beside them.

use crate::landmarks::{Extent, Point, Stroke};

/// A stroke that is flat across, out to its radius.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grade {
    pub stroke: Stroke,
    /// At its two ends.
    pub heights: [f64; 2],
    /// The cells past its radius in which the land comes back to its own height.
    pub verge: f64,
    /// Those of one river have the same number.
    pub course: u32,
}

impl Grade {
    pub fn flat(stroke: Stroke, height: f64, verge: f64) -> Self {
        Self { stroke, heights: [height; 2], verge, course: 0 }
    }

    pub fn reaches(&self, area: Extent) -> bool {
        self.stroke.extent().grown(self.verge).touches(area)
    }
}

/// What some grades do at a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pull {
    pub target: f64,
    /// 1 within a radius, and 0 past every verge.
    pub strength: f64,
    /// Cells past the nearest radius.
    pub gap: f64,
}

impl Pull {
    /// The nearest strokes count for the most, so a road keeps its own slope beside another.
    pub fn of(grades: &[Grade], at: Point) -> Self {
        let (mut sum, mut total, mut strength, mut least_gap) = (0.0, 0.0, 0.0_f64, f64::INFINITY);
        for Grade { stroke, heights: [from, to], verge, .. } in grades {
            let (along, offset) = (stroke.to - stroke.from, at - stroke.from);
            let share = (offset.dot(along) / along.dot(along).max(1e-9)).clamp(0.0, 1.0);
            let aside = offset - along * share;
            let (square, reach) = (aside.dot(aside), stroke.radius + verge);
            if square < reach * reach {
                let gap = (square.sqrt() - stroke.radius).max(0.0);
                let own = ease(1.0 - gap / verge);
                let nearness = 1.0 / ((1.0 + square) * (1.0 + gap * gap));
                sum += own * nearness * nearness * (from + (to - from) * share);
                total += own * nearness * nearness;
                (strength, least_gap) = (strength.max(own), least_gap.min(gap));
            }
        }
        Self { target: if total > 0.0 { sum / total } else { 0.0 }, strength, gap: least_gap }
    }

    /// `share` of it, on land of this height.
    pub fn on(self, height: f64, share: f64) -> f64 {
        height + (self.target - height) * self.strength * share
    }
}

/// From 0 to 1 as its argument goes from 0 to 1, and level at both ends.
pub(super) fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
