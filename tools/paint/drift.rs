//! Edges of ground that lies in a thick sheet, such as snow or ice.

use crate::canvas::Canvas;
use crate::colour::{Colour, stacked};
use crate::corners::{Contour, Outline, by_compass, edge_look};
use crate::ground::Ground;
use crate::point::{LIGHT, point};
use crate::random::Noise;
use crate::shape::{coverage, ramp};

/// The look of a sheet's edge.
pub struct Drift {
    pub ground: &'static Ground,
    /// The width of the lobes along the edge and how far they reach, in pixels.
    pub lobes: (f32, f32),
    /// The height of the side where it faces south, in pixels.
    pub height: f32,
    /// Half the width over which the top rounds into the side, in pixels.
    pub softness: f32,
    /// The sunlit brink of the top.
    pub brink: Colour,
    pub side: Colour,
    /// A translucent band around the foot, such as thin snow or ice under water.
    pub skirt: Colour,
    pub shadow: Colour,
}

impl Drift {
    pub fn edge(&self, mask: u32, variant: u32) -> Canvas {
        let (seed, look) = (self.ground.seed, edge_look(mask, variant));
        let outline = Outline::new(Contour::FLOWING, seed, mask, variant);
        let [lobes, crumbs] = [1, 2].map(|i| Noise::new(seed + i, look));
        let top = self.ground.surface(look, |p| outline.depth(p) > 16.0);
        let (width, reach) = self.lobes;
        Canvas::painted(|p| {
            let facing = outline.facing(p);
            let foot = outline.depth(p) + 2.0 + lobes.at(p, point(width, width)) * reach;
            let brink = foot - self.height * by_compass(facing, [0.1, 0.6, 1.0, 0.2]);
            let lit = 0.65 + 0.35 * facing.dot(LIGHT);
            let colour = self.brink.faded(lit * ramp(8.0, 2.0, brink)).over(top.at(p));
            let colour = colour.mix(self.side, ramp(self.softness, -self.softness, brink));
            let skirt = foot + 5.0 + crumbs.at(p, point(7.0, 6.0)) * 5.0;
            stacked([
                self.skirt.faded(ramp(-0.8, 0.8, skirt)),
                self.shadow.faded(ramp(-by_compass(facing, [1.2, 4.5, 5.5, 1.5]), 0.0, foot)),
                colour.faded(coverage(-foot)),
            ])
        })
    }
}
