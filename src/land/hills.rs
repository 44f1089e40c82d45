//! Turns a field into hills, before any landmark flattens them. Heights are in cells, and below 0 in the sea.

use super::Sampler;
use super::erosion::{LONGEST_GULLY, gullies};
use crate::fields::NODE_STEP;
use crate::grid::Cell;
use crate::landmarks::Point;

pub(super) const NODE_CELLS: i32 = NODE_STEP as i32;
/// Gullies follow the slope between points this many cells apart.
const SLOPE_CELLS: i32 = 64;
/// Gullies have half their depth at this height, and none at the shore.
const HALF_ERODED: f64 = 6.0;

impl Sampler<'_, '_> {
    /// At the node at or just before a cell.
    pub(super) fn bare(&mut self, cell: Cell) -> f64 {
        let Some(field) = self.land.field() else { return 0.0 };
        let value = self.planner.notes.probe.node(self.planner.fields, field, cell);
        let stops = &self.land.shape().heights;
        let rise =
            |&[[from, low], [to, high]]: &[[f64; 2]; 2]| (high - low) * ((value - from) / (to - from)).clamp(0.0, 1.0);
        stops[0][1] + stops.array_windows().map(rise).sum::<f64>()
    }

    /// The rise of the hills at large, for a step along each axis.
    fn slope(&mut self, at: Cell) -> Point {
        let first = Cell::new(at.x & -SLOPE_CELLS, at.y & -SLOPE_CELLS);
        let share = (Point::from(at) - Point::from(first)) * (1.0 / f64::from(SLOPE_CELLS));
        let [above, below] = [0, SLOPE_CELLS].map(|dy| {
            let [left, right] = [0, SLOPE_CELLS].map(|dx| self.slope_at_knot(first.offset(dx, dy)));
            left.towards(right, share.x)
        });
        above.towards(below, share.y)
    }

    fn slope_at_knot(&mut self, knot: Cell) -> Point {
        if let Some(&known) = self.slopes.get(&knot) {
            return known;
        }
        let [east, west, south, north] = [(1, 0), (-1, 0), (0, 1), (0, -1)]
            .map(|(dx, dy)| self.bare(knot.offset(dx * SLOPE_CELLS, dy * SLOPE_CELLS)).max(0.0));
        let slope = Point::new(east - west, south - north) * (0.5 / f64::from(SLOPE_CELLS));
        self.slopes.insert(knot, slope);
        slope
    }

    /// At a node, with the gullies that corners `step` cells apart can show.
    pub(super) fn weathered(&mut self, node: Cell, step: i32) -> f64 {
        let (height, erosion) = (self.bare(node), self.land.shape().erosion);
        let shortest = 4.0 * f64::from(step);
        if height <= 0.0 || erosion == 0.0 || shortest > LONGEST_GULLY {
            return height;
        }
        let cut = gullies(self.land.erosion_key, node.into(), self.slope(node), shortest) * erosion;
        (height + cut * height / (height + HALF_ERODED)).max(height / 4.0)
    }

    pub(super) fn node(&mut self, node: Cell) -> f64 {
        if let Some(&known) = self.nodes.get(&node) {
            return known;
        }
        let height = self.weathered(node, NODE_CELLS);
        self.nodes.insert(node, height);
        height
    }

    /// Anywhere. A quadratic B-spline through the nodes leaves no creases.
    pub(super) fn hill(&mut self, at: Point) -> f64 {
        let nodes = at * (1.0 / f64::from(NODE_CELLS));
        let nearest = nodes.corner();
        let weights = |off: f64| [(0.5 - off) * (0.5 - off) / 2.0, 0.75 - off * off, (0.5 + off) * (0.5 + off) / 2.0];
        let (across, down) = (weights(nodes.x - f64::from(nearest.x)), weights(nodes.y - f64::from(nearest.y)));
        let mut sum = 0.0;
        for (y, row_weight) in (nearest.y - 1..).zip(down) {
            for (x, weight) in (nearest.x - 1..).zip(across) {
                sum += self.node(Cell::new(x * NODE_CELLS, y * NODE_CELLS)) * weight * row_weight;
            }
        }
        sum
    }
}
