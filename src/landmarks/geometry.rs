//! Points, strokes and splines, in cells. Only + − × ÷, rounding and square roots appear, which
//! every machine does alike.

use std::ops::{Add, Mul, Sub};

use crate::grid::Cell;
use crate::hash::mix;

/// A point whose coordinates are whole is the top left corner of that cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// Anywhere within 1 of the origin on each axis.
    pub fn random(key: u32) -> Self {
        Self::new(2.0 * chance(key) - 1.0, 2.0 * chance(!key) - 1.0)
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// A quarter turn.
    pub fn across(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline]
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    #[inline]
    pub fn middle_of(cell: Cell) -> Self {
        Self::from(cell) + Self::new(0.5, 0.5)
    }

    /// The cell that it lies in.
    #[inline]
    pub fn cell(self) -> Cell {
        // Plain x86-64 has no instruction for `floor`.
        let floor = |at: f64| (at as i32).saturating_sub(i32::from(at < f64::from(at as i32)));
        Cell::new(floor(self.x), floor(self.y))
    }

    /// The cell whose top left corner is nearest.
    #[inline]
    pub fn corner(self) -> Cell {
        (self + Self::new(0.5, 0.5)).cell()
    }
}

/// From 0 to just below 1.
#[inline]
pub(super) fn chance(key: u32) -> f64 {
    f64::from(mix(key) >> 8) / f64::from(1 << 24)
}

impl From<Cell> for Point {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self::new(cell.x.into(), cell.y.into())
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An upright rectangle, edges included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub low: Point,
    pub high: Point,
}

impl Extent {
    #[inline]
    pub fn between(a: Point, b: Point) -> Self {
        // No coordinate is NaN, which `min` and `max` take time to allow for.
        let sorted = |a: f64, b: f64| [if a < b { a } else { b }, if a > b { a } else { b }];
        let ([left, right], [top, bottom]) = (sorted(a.x, b.x), sorted(a.y, b.y));
        Self { low: Point::new(left, top), high: Point::new(right, bottom) }
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self { low: Self::between(self.low, other.low).low, high: Self::between(self.high, other.high).high }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { low: self.low - Point::new(by, by), high: self.high + Point::new(by, by) }
    }

    #[inline]
    pub fn touches(self, other: Self) -> bool {
        (self.low.x <= other.high.x)
            & (other.low.x <= self.high.x)
            & (self.low.y <= other.high.y)
            & (other.low.y <= self.high.y)
    }

    #[inline]
    pub fn contains(self, point: Point) -> bool {
        self.touches(Self { low: point, high: point })
    }

    pub fn nearest(self, point: Point) -> Point {
        Point::new(point.x.clamp(self.low.x, self.high.x), point.y.clamp(self.low.y, self.high.y))
    }
}

/// What a stroke belongs to, which says what stamps it lays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Spawn,
    Site(usize),
    River,
    /// The end of a river in the sea, where it has no banks.
    Mouth,
    Lake,
    Road,
    /// A route that has tiles of its own, by its position among the routes. It lays no stamp.
    Route(usize),
}

/// All that lies within `radius` of a line. Its stamps reach on from there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub from: Point,
    pub to: Point,
    pub radius: f64,
    pub kind: Kind,
}

impl Stroke {
    pub fn disc(at: Point, radius: f64, kind: Kind) -> Self {
        Self { from: at, to: at, radius, kind }
    }

    #[inline]
    pub fn extent(&self) -> Extent {
        Extent::between(self.from, self.to).grown(self.radius)
    }

    /// How far a point lies outside it. Inside, that is negative.
    #[inline(always)]
    pub fn distance(&self, point: Point) -> f64 {
        let (along, offset) = (self.to - self.from, point - self.from);
        let share = (offset.dot(along) * (1.0 / along.dot(along).max(1e-9))).clamp(0.0, 1.0);
        (offset - along * share).length() - self.radius
    }
}

/// Strokes from each point to the next.
pub(super) fn strokes(points: &[Point], kind: Kind) -> Vec<Stroke> {
    points.array_windows().map(|&[from, to]| Stroke { from, to, radius: 0.0, kind }).collect()
}

/// Points about `step` apart along a quadratic B-spline. It starts and ends at its outer controls,
/// and each bend depends on only three, so curves that come to share controls merge exactly.
pub(super) fn spline(controls: &[Point], step: f64) -> Vec<Point> {
    let mut points = Vec::new();
    for (index, &control) in controls.iter().enumerate() {
        let [start, end] = [index.saturating_sub(1), (index + 1).min(controls.len() - 1)]
            .map(|other| control.towards(controls[other], 0.5));
        let count = (((control - start).length() + (end - control).length()) / step).ceil() as u32;
        let shares = (0..count).map(|part| f64::from(part) / f64::from(count));
        points.extend(shares.map(|share| start.towards(control, share).towards(control.towards(end, share), share)));
    }
    points.extend(controls.last());
    points
}
