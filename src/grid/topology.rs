//! Square, hex and triangle grids: which cells touch, and which one lies under a point. Solvers never know.
//!
//! ```text
//!  square       pointy hex      flat hex       triangle
//!  +--> x       +--> x          +              +-------+--> x
//!  |             \              |\              \ down / \
//!  v y            v y           v v x            \   / up \
//!                               y                 +-------+
//! ```

use super::Cell;

/// A part of a cell. A triangle grid has two triangles in each cell, and the others have whole cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Half {
    /// A square or a hex.
    Whole,
    /// The triangle that points down, which is the left one.
    Down,
    /// The triangle that points up.
    Up,
}

impl Half {
    /// Its corners, clockwise, among the cell's top left, top right, bottom left and bottom right. Side `i` starts at the `i`th.
    pub(crate) fn corners(self) -> &'static [usize] {
        match self {
            Self::Whole => &[0, 1, 3, 2],
            Self::Down => &[2, 0, 1],
            Self::Up => &[1, 3, 2],
        }
    }

    /// What lies beyond each of its sides.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Whole => Self::Whole,
            Self::Down => Self::Up,
            Self::Up => Self::Down,
        }
    }

    /// In cells from its cell's corner.
    pub(crate) fn middle(self) -> [f64; 2] {
        [[0.5; 2], [1.0 / 3.0; 2], [2.0 / 3.0; 2]][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Square,
    /// A square grid that is drawn as diamonds, with x running down to the right and y down to the left.
    Isometric,
    /// `side` is the length in pixels of the two sides that run along a side of its box.
    Hex {
        is_flat: bool,
        side: u32,
    },
    Triangle,
}

/// One side of a square, hex or triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub name: &'static str,
    /// To the cell beyond it.
    pub offset: [i32; 2],
    /// The position of the side that it meets there.
    pub facing: usize,
}

const SQUARE: &[(&str, [i32; 2])] = &[("north", [0, -1]), ("east", [1, 0]), ("south", [0, 1]), ("west", [-1, 0])];
const POINTY: &[(&str, [i32; 2])] = &[
    ("north-east", [1, -1]),
    ("east", [1, 0]),
    ("south-east", [0, 1]),
    ("south-west", [-1, 1]),
    ("west", [-1, 0]),
    ("north-west", [0, -1]),
];
const FLAT: &[(&str, [i32; 2])] = &[
    ("north", [0, -1]),
    ("north-east", [1, -1]),
    ("south-east", [1, 0]),
    ("south", [0, 1]),
    ("south-west", [-1, 1]),
    ("north-west", [-1, 0]),
];
const UP: &[(&str, [i32; 2])] = &[("right", [1, 0]), ("bottom", [0, 1]), ("left", [0, 0])];
const DOWN: &[(&str, [i32; 2])] = &[("left", [-1, 0]), ("top", [0, -1]), ("right", [0, 0])];

/// The shape of a pack's cells, and how they fit together.
///
/// A *point* is counted in cells, along the grid's own two axes. The cell (x, y) lies around the point (x + ½, y + ½).
///
/// ```
/// let grid = tileloom::Pack::builtin("hexworld")?.compile()?.grid();
/// let (cell, half) = grid.locate([3.2, -6.9]);
/// assert_eq!(grid.neighbours(cell, half).count(), 6);
/// # Ok::<(), tileloom::PackError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The width and height of the box around a square, diamond, hex or triangle in the art.
    pub(crate) pixels: [u32; 2],
    pub(crate) form: Form,
}

impl Grid {
    pub(crate) const fn square(side: u32) -> Self {
        Self { pixels: [side; 2], form: Form::Square }
    }

    /// `square`, `hex` or `triangle`.
    pub fn topology(self) -> &'static str {
        match self.form {
            Form::Square | Form::Isometric => "square",
            Form::Hex { .. } => "hex",
            Form::Triangle => "triangle",
        }
    }

    /// The parts of each cell.
    pub fn halves(self) -> &'static [Half] {
        if self.form == Form::Triangle { &[Half::Down, Half::Up] } else { &[Half::Whole] }
    }

    /// Clockwise.
    pub(crate) fn sides(self, half: Half) -> impl ExactSizeIterator<Item = Side> + Clone {
        let table = match (self.form, half) {
            (Form::Square | Form::Isometric, _) => SQUARE,
            (Form::Hex { is_flat, .. }, _) => {
                if is_flat {
                    FLAT
                } else {
                    POINTY
                }
            }
            (Form::Triangle, Half::Down) => DOWN,
            (Form::Triangle, Half::Up) => UP,
            // Both triangles together.
            (Form::Triangle, Half::Whole) => SQUARE,
        };
        let across = if table.len() == 3 { 0 } else { table.len() / 2 };
        table.iter().enumerate().map(move |(at, &(name, offset))| Side {
            name,
            offset,
            facing: (at + across) % table.len(),
        })
    }

    /// All that share a side with a square, hex or triangle, clockwise.
    pub fn neighbours(self, cell: Cell, half: Half) -> impl ExactSizeIterator<Item = (Cell, Half)> + Clone {
        let beyond = move |[dx, dy]: [i32; 2]| Cell::new(cell.x.saturating_add(dx), cell.y.saturating_add(dy));
        self.sides(half).map(move |side| (beyond(side.offset), half.opposite()))
    }

    /// The point in the middle of a square, hex or triangle.
    pub fn middle(self, cell: Cell, half: Half) -> [f64; 2] {
        [f64::from(cell.x) + half.middle()[0], f64::from(cell.y) + half.middle()[1]]
    }

    /// Its corners, in order around it.
    pub fn outline(self, cell: Cell, half: Half) -> Vec<[f64; 2]> {
        let corners: Vec<_> = match self.hex() {
            Some((axes, tip)) => {
                let around =
                    [(0.0, -tip), (0.5, tip - 1.0), (0.5, 1.0 - tip), (0.0, tip), (-0.5, 1.0 - tip), (-0.5, tip - 1.0)];
                around
                    .into_iter()
                    .map(|(across, down)| axes.map(|axis| [across - down / 2.0, down][axis] + 0.5))
                    .collect()
            }
            None => half.corners().iter().map(|corner| [(corner % 2) as f64, (corner / 2) as f64]).collect(),
        };
        corners.into_iter().map(|[x, y]| [f64::from(cell.x) + x, f64::from(cell.y) + y]).collect()
    }

    /// The square, hex or triangle that a point lies in. `shaders/render/grid.wgsl` picks alike.
    pub fn locate(self, point: [f64; 2]) -> (Cell, Half) {
        let Some((axes, tip)) = self.hex() else {
            let [x, y] = point.map(f64::floor);
            let half = self.halves()[usize::from(self.form == Form::Triangle && point[0] - x + point[1] - y > 1.0)];
            return (Cell::new(x as i32, y as i32), half);
        };
        // Between the middles of two rows, the upper one's hexes reach down in a zigzag.
        let [along, down] = axes.map(|axis| point[axis] - 0.5);
        let (row, below) = (down.floor(), down - down.floor());
        let across = along + below / 2.0;
        let is_upper = below < tip - (across - (across + 0.5).floor()).abs() * 2.0 * (2.0 * tip - 1.0);
        let found = if is_upper { [(across + 0.5).floor(), row] } else { [across.floor(), row + 1.0] };
        let [x, y] = axes.map(|axis| found[axis] as i32);
        (Cell::new(x, y), Half::Whole)
    }

    /// On a hex or triangle grid: the axis that its straight rows run along, then the one that slants.
    pub(crate) fn slant(self) -> Option<[usize; 2]> {
        match self.form {
            Form::Square | Form::Isometric => None,
            Form::Hex { is_flat: true, .. } => Some([1, 0]),
            Form::Hex { .. } | Form::Triangle => Some([0, 1]),
        }
    }

    /// For hexes: their [`slant`](Self::slant), and the rows from a middle to a tip.
    pub(crate) fn hex(self) -> Option<([usize; 2], f64)> {
        let (Form::Hex { side, .. }, axes) = (self.form, self.slant()?) else { return None };
        Some((axes, f64::from(self.pixels[axes[1]]) / f64::from(self.pixels[axes[1]] + side)))
    }

    /// A point, or a step, with the slant taken out, so that distances are true to within 1%.
    pub(crate) fn unslanted(self, mut point: [f64; 2]) -> [f64; 2] {
        if let Some([along, down]) = self.slant() {
            (point[along], point[down]) = (point[along] + point[down] / 2.0, point[down] * 0.875);
        }
        point
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRIDS: [Grid; 6] = [
        Grid::square(8),
        Grid { pixels: [16, 8], form: Form::Isometric },
        Grid { pixels: [28, 32], form: Form::Hex { is_flat: false, side: 16 } },
        Grid { pixels: [14, 12], form: Form::Hex { is_flat: false, side: 2 } },
        Grid { pixels: [32, 28], form: Form::Hex { is_flat: true, side: 16 } },
        Grid { pixels: [32, 28], form: Form::Triangle },
    ];

    #[test]
    fn each_neighbour_has_a_way_back_and_lies_just_beyond_its_side() {
        for (grid, cell) in
            GRIDS.into_iter().flat_map(|grid| [Cell::new(0, -1), Cell::new(-1_000_000_001, 7)].map(|cell| (grid, cell)))
        {
            for &half in grid.halves() {
                let between = |from: [f64; 2], to: [f64; 2], share: f64| {
                    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
                };
                let (middle, outline) = (grid.middle(cell, half), grid.outline(cell, half));
                for (side, (other, other_half)) in grid.sides(half).zip(grid.neighbours(cell, half)) {
                    assert_eq!(grid.neighbours(other, other_half).nth(side.facing), Some((cell, half)), "{grid:?}");
                    let found =
                        [0.49, 0.51].map(|share| grid.locate(between(middle, grid.middle(other, other_half), share)));
                    assert_eq!(found, [(cell, half), (other, other_half)], "{grid:?} {side:?}");
                }
                assert_eq!(outline.len(), grid.sides(half).len());
                assert!(outline.iter().all(|&corner| {
                    [0.99, 1.01].map(|share| grid.locate(between(middle, corner, share)) == (cell, half))
                        == [true, false]
                }));
            }
        }
    }
}
