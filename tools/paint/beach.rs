//! Edges of water that shelves gently up a beach.

use std::f32::consts::TAU;

use crate::canvas::Canvas;
use crate::colour::{Colour, stacked};
use crate::corners::{Contour, Outline, edge_look};
use crate::point::point;
use crate::random::Noise;
use crate::shape::{coverage, ramp};
use crate::water::{Water, time};

/// The depth in the outline of the mean waterline.
const WATERLINE: f32 = -5.0;
/// The variant of the outline that does not swell, because a lone variant would repeat its bulge.
const LEVEL: u32 = 2;

/// The look of a shelving shore.
pub struct Beach {
    pub water: &'static Water,
    /// The translucent stain that a wave leaves on the sand.
    pub damp: Colour,
}

impl Beach {
    pub fn edge(&self, mask: u32, frame: u32) -> Canvas {
        let Water { surface, shallows, foam, .. } = self.water;
        let (look, time) = (edge_look(mask, 0), time(frame));
        let outline = Outline::new(Contour { roundness: 1.2, bend: 0.3, sway: 0.9 }, surface.seed, mask, LEVEL);
        let noise = Noise::new(surface.seed + 1, look);
        let open = self.water.open(look, time, |p| outline.depth(p) > 22.0);
        Canvas::painted(|p| {
            let depth = outline.depth(p);
            let (drift, lace) = (noise.at(p, point(26.0, 26.0)), noise.at(p, point(8.0, 8.0)));
            let lap = (time * TAU + drift * 0.9).cos();
            let wet = depth - WATERLINE + lap * 2.4 + drift * 2.0;

            // The shallows end short of half a cell, where the fill takes over.
            let shallow = 0.6 * ramp(30.0, 0.0, depth) + 0.12 * ramp(15.5, 13.5, depth + drift * 3.0);
            let calm = open.at(p).mix(surface.colour, ramp(22.0, 14.0, depth));
            let body = calm.mix(*shallows, shallow + 0.28 * ramp(9.0, 5.0, wet));

            let age = (time + drift * 0.14).rem_euclid(1.0);
            let wave = (depth - WATERLINE - 17.0 * (1.0 - age) + lace).abs() - (0.2 + lace * 1.3 + age * 0.8);
            let breaker = 0.7 * ramp(0.0, 0.6, age) * ramp(1.0, 0.85, age) * coverage(wave);
            let wash = coverage(wet - (2.7 + lap * 0.7 + lace * 1.7));
            let colour = stacked([
                self.damp.faded(ramp(-7.0, -2.5, depth - WATERLINE + drift * 2.0)),
                body.faded(coverage(-wet) * (0.62 + 0.38 * ramp(2.0, 14.0, wet))),
                foam.faded(coverage(-wet) * breaker.max(0.92 * wash)),
            ]);
            // The busy shoreline hides coarser colours, and they make the PNG much smaller.
            colour.posterised(if depth < 14.0 { 3.0 } else { 1.0 })
        })
    }
}
