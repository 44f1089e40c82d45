//! A flight of stone steps down a cliff.

use crate::canvas::Canvas;
use crate::colour::{Colour, graded, stacked};
use crate::corners::{MIDDLE, by_compass};
use crate::point::{Point, point};
use crate::rock::Stone;
use crate::shape::{box_distance, coverage, ramp};

/// Half the width of the flight.
const BREADTH: f32 = 15.0;

/// Draws a flight through the middle of the cell that descends toward `facing`, a point of the compass.
pub fn draw(canvas: &mut Canvas, facing: Point, stone: &Stone, shadow: Colour) {
    let steps = by_compass(facing, [4.0, 5.0, 6.0, 5.0]);
    let tread = by_compass(facing, [6.0, 7.5, 5.0, 7.5]);
    // The rise is foreshortened where it would hide the treads or leave the cell.
    let rise = by_compass(facing, [0.0, 3.0, 3.8, 3.0]);
    let half =
        point(facing.x.abs(), facing.y.abs()) * (tread / 2.0) + point(facing.y.abs(), facing.x.abs() * 0.8) * BREADTH;
    for step in (0..steps as u32).rev() {
        let place = step as f32 - (steps - 1.0) / 2.0;
        let centre = MIDDLE + facing * (place * tread) + point(0.0, place * rise - 2.0);
        let height = rise + facing.x.abs() * rise * (steps - 1.0 - step as f32);
        let dim = 0.045 * step as f32;
        canvas.wash(|p| {
            let top = box_distance(centre - half, centre + half, p);
            let block = |p| box_distance(centre - half, centre + half + point(0.0, height), p);
            let nosing = ramp(tread / 2.0 - 2.5, tread / 2.0 - 1.0, (p - centre).dot(facing));
            let colour = graded(stone, 0.42 - dim * 0.5).mix(graded(stone, 0.88 - dim + 0.16 * nosing), coverage(top));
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
