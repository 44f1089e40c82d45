//! Opaque fills: a flat colour, faint brush dabs and scattered motifs.

use crate::canvas::Canvas;
use crate::colour::Colour;
use crate::motif::Motif;
use crate::point::Point;
use crate::random::Random;
use crate::shape::Shape;

/// The brush dabs in a cell.
const DABS: u32 = 60;
/// The least distance between two motifs, in pixels.
const SPACING: f32 = 7.5;

/// The look of a fill.
pub struct Ground {
    pub seed: u32,
    /// The mean colour of every variant.
    pub colour: Colour,
    /// The two translucent colours of the dabs.
    pub dabs: [Colour; 2],
    /// The largest radii of a dab.
    pub dab_size: Point,
    /// Each motif and its mean number in a cell. Earlier ones get the first pick of the room.
    pub motifs: &'static [(Motif, f32)],
}

impl Ground {
    pub fn fill(&self, variant: u32) -> Canvas {
        let mut canvas = self.surface(variant, |_| true);
        canvas.level(self.colour);
        canvas
    }

    /// The colour and the dabs.
    ///
    /// Dabs that cross a border are shared by all looks and the rest are each look's own. Both
    /// come from one distribution, so the borders are neither barer nor busier than the middle.
    pub fn base(&self, look: u32) -> Canvas {
        let mut canvas = Canvas::new(self.colour);
        let mut shared = Random::new(&[self.seed]);
        let mut own = Random::new(&[self.seed, look]);
        for i in 0..DABS {
            let colour = self.dabs[i as usize % 2];
            let (outer, inner) = (self.dab(&mut shared), self.dab(&mut own));
            if !outer.fits(0.0) {
                canvas.draw_wrapped((outer, colour));
            }
            if inner.fits(0.0) {
                canvas.draw(&[(inner, colour)]);
            }
        }
        canvas
    }

    /// The surface of an edge tile, with motifs only where `allowed` says.
    pub fn surface(&self, look: u32, allowed: impl Fn(Point) -> bool) -> Canvas {
        let mut canvas = self.base(look);
        self.scatter(&mut canvas, look, allowed);
        canvas
    }

    fn dab(&self, random: &mut Random) -> Shape {
        let radii = self.dab_size * random.range(0.45, 1.0);
        Shape::ellipse(random.point(), radii.x, radii.y)
    }

    /// Draws motifs wherever `allowed` says, each wholly inside the cell.
    fn scatter(&self, canvas: &mut Canvas, look: u32, allowed: impl Fn(Point) -> bool) {
        let mut random = Random::new(&[self.seed, look, 1]);
        let mut taken: Vec<Point> = Vec::new();
        for &(motif, mean) in self.motifs {
            let count = (mean + random.range(0.0, 1.0)) as u32;
            for _ in 0..count {
                let found = (0..30).find_map(|_| {
                    let at = random.point();
                    let marks = motif.marks(at, &mut random);
                    let clear = taken.iter().all(|&other| (other - at).length() > SPACING);
                    (clear && marks.iter().all(|(shape, _)| shape.fits(0.0))).then_some((at, marks))
                });
                if let Some((at, marks)) = found.filter(|&(at, _)| allowed(at)) {
                    canvas.draw(&marks);
                    taken.push(at);
                }
            }
        }
    }
}
