//! A flight of stone steps down a cliff.

use crate::canvas::Canvas;
use crate::colour::{Colour, graded, stacked};
use crate::corners::{MIDDLE, by_compass};
use crate::point::{Point, point};
use crate::random::{Noise, Random};
use crate::rock::{Rock, Stone};
use crate::shape::{box_distance, coverage, ramp};

/// Half the width of the flight.
const BREADTH: f32 = 17.0;

/// Draws a flight through the middle of the cell that descends toward `facing`, a point of the compass.
pub fn draw(canvas: &mut Canvas, facing: Point, stone: &Stone, shadow: Colour) {
    let steps = by_compass(facing, [4.0, 5.0, 6.0, 5.0]);
    let tread = by_compass(facing, [7.0, 8.5, 5.0, 8.5]);
    // The rise is foreshortened where it would hide the treads or leave the cell.
    let rise = by_compass(facing, [0.0, 3.0, 3.8, 3.0]);
    let half =
        point(facing.x.abs(), facing.y.abs()) * (tread / 2.0) + point(facing.y.abs(), facing.x.abs() * 0.8) * BREADTH;
    for step in (0..steps as u32).rev() {
        let place = step as f32 - (steps - 1.0) / 2.0;
        let centre = MIDDLE + facing * (place * tread) + point(0.0, place * rise - 2.0);
        let height = rise + facing.x.abs() * rise * (steps - 1.0 - step as f32);
        let dim = 0.045 * step as f32;
        let wear = Noise::new(0, step);
        canvas.wash(|p| {
            let chips = wear.at(p, point(7.0, 7.0));
            let top = box_distance(centre - half, centre + half, p) + chips * 0.55;
            let block = |p| box_distance(centre - half, centre + half + point(0.0, height), p) + chips * 0.6;
            let nosing = ramp(tread / 2.0 - 2.5, tread / 2.0 - 1.0, (p - centre).dot(facing));
            let colour = graded(stone, 0.42 - dim * 0.5)
                .mix(graded(stone, 0.84 - dim + 0.16 * nosing + chips * 0.08), coverage(top));
            stacked([
                shadow.faded(0.6 * ramp(2.5, -0.5, block(p - point(1.0, 0.5)))),
                stone[0].faded(0.6 * coverage(block(p) - 0.9)),
                colour.faded(coverage(block(p))),
            ])
        });
    }
    // The rock to the west shades a flight that is cut into a south face.
    if facing.y > 0.0 {
        canvas.wash(|p| {
            let west = p.x - (MIDDLE.x - BREADTH);
            shadow.faded(coverage(-west) * ramp(7.0, 3.0, west) * ramp(8.0, 16.0, p.y) * ramp(58.0, 48.0, p.y))
        });
    }
}

/// Boulders along both sides of the flight, from the back to the front, which seat it in the cliff.
pub fn cheeks(facing: Point, random: &mut Random) -> Vec<Rock> {
    let places: &[Point] = match (facing.x != 0.0, facing.y > 0.0) {
        (true, _) => {
            &[point(-12.0, -24.0), point(11.0, -15.0), point(-13.0, 12.0), point(0.0, 17.0), point(13.0, 21.0)]
        }
        (_, true) => &[point(-20.0, -22.0), point(20.0, -22.0), point(-20.0, 16.0), point(20.0, 16.0)],
        _ => &[point(-21.0, -7.0), point(21.0, -7.0), point(-20.0, 1.0), point(20.0, 1.0)],
    };
    let mirror = if facing.x < 0.0 { -1.0 } else { 1.0 };
    let rock =
        |at: &Point| Rock::new(MIDDLE + point(at.x * mirror, at.y), point(7.0, 5.0), point(0.0, 5.5), 0.0, random);
    places.iter().map(rock).filter(Rock::fits).collect()
}
