//! Edges of flat ground that frays out over whatever lies beneath.

use crate::canvas::Canvas;
use crate::colour::Colour;
use crate::corners::{Contour, Outline, edge_look};
use crate::ground::Ground;
use crate::point::point;
use crate::random::Noise;
use crate::shape::ramp;

/// The look of a flat ground and its edge.
pub struct Spread {
    pub ground: &'static Ground,
    pub contour: Contour,
    pub opacity: f32,
    /// How far the edge is broken up, in pixels.
    pub fray: f32,
    /// Half the width of the fade at the edge, in pixels.
    pub feather: f32,
    /// A translucent band just outside the edge.
    pub halo: Colour,
    /// A translucent band just inside the edge.
    pub verge: Colour,
}

impl Spread {
    pub fn fill(&self, variant: u32) -> Canvas {
        let ground = self.ground.fill(variant);
        Canvas::painted(|p| ground.at(p).faded(self.opacity))
    }

    pub fn edge(&self, mask: u32, variant: u32) -> Canvas {
        let (seed, look) = (self.ground.seed, edge_look(mask, variant));
        let outline = Outline::new(self.contour, seed, mask, variant);
        let [coarse, fine] = [1, 2].map(|i| Noise::new(seed + i, look));
        let top = self.ground.surface(look, |p| outline.depth(p) > 4.0);
        Canvas::painted(|p| {
            let (lobes, crumbs) = (coarse.at(p, point(13.0, 11.0)), fine.at(p, point(4.6, 3.6)));
            let depth = outline.depth(p) + (lobes * 0.7 + crumbs * 0.6) * self.fray;
            let outer = outline.depth(p) + (crumbs - lobes * 0.4) * self.fray;
            let halo = self.halo.faded(ramp(-6.5 - self.feather, -6.5 + self.feather, outer));
            let ground = self.verge.faded(ramp(10.0, 1.0, depth)).over(top.at(p));
            let cover = ramp(-self.feather, self.feather, depth);
            ground.faded(cover).over(halo).faded(self.opacity)
        })
    }
}
