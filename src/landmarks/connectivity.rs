//! Plans the rooms and ways of `[connect]`, and gives each cell of a block its role.
//!
//! Each square of a grid has a junction, and maybe a room around it. Squares form groups of 3×3. Ways
//! join each group's junctions in a hashed tree, and each group to its four neighbours, so ways and
//! rooms are one piece. A cell that may or may not be walkable always has a side on that piece.
//!
//! A finite level is one such group, of as many squares as fit in it.
//!
//! Every way is a function of a few squares, so a walk between two near cells needs only a bounded detour.

use super::geometry::chance;
use super::{LandmarkPlanner, Square};
use crate::fields::{BlockStamps, Frame, NO_STAMP, ZONE_STRIDE, wiggle};
use crate::grid::{BLOCK_SIDE, Cell};
use crate::hash::{fold, fold_xy};
use crate::rules::{Connect, Role};

/// Squares along a group's side.
pub(crate) const GROUP: i32 = 3;
/// A role depends on cells this far away: an edge on a spot, which depends on a hollow.
const APRON: i32 = 4;
const SIDE: i32 = BLOCK_SIDE as i32 + 1 + 2 * APRON;
/// The room that is left around a hollow.
const RIM: i32 = 2;
const FOUR: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

const WAY: u8 = 1;
const ROOM: u8 = 2;
const HAS_DOORS: u8 = 4;
const HAS_HOLLOW: u8 = 8;
const MAYBE_SPOT: u8 = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plot {
    junction: Cell,
    style: usize,
    /// The width and height of its room, which may be 0.
    size: [i32; 2],
    /// Whether someone arrives or leaves at its junction.
    is_landing: bool,
    key: u32,
}

/// One of `count` numbers from 0 up.
fn draw(key: u32, count: i32) -> i32 {
    (key % count as u32) as i32
}

/// Whether connectivity needs a way from a square to the next along an axis.
fn is_needed(stream: u32, square: Square, axis: usize) -> bool {
    let group = Square(square.0.div_euclid(GROUP), square.1.div_euclid(GROUP)).key(!stream);
    let here = [square.0, square.1].map(|at| at.rem_euclid(GROUP));
    if here[axis] == GROUP - 1 {
        return here[1 - axis] == draw(fold(group, axis as u32), GROUP);
    }
    is_in_tree(group, [GROUP; 2], here, axis)
}

/// Each square of a group but its root has a way one step towards that.
fn is_in_tree(group: u32, squares: [i32; 2], here: [i32; 2], axis: usize) -> bool {
    let root = [0, 1].map(|axis| draw(fold(group, 2 + axis as u32), squares[axis]));
    let leaves = |at: [i32; 2]| {
        if at[0] == root[0] || at[1] != root[1] && fold_xy(group, at[0], at[1]) & 1 == 0 { 1 } else { 0 }
    };
    let mut further = here;
    further[axis] += i32::from(here[axis] >= root[axis]);
    leaves(further) == axis
}

/// Where the squares lie: all over the world, or in the frame of a level.
#[derive(Clone, Copy)]
struct Layout {
    spacing: i32,
    frame: Option<Frame>,
    key: u32,
}

impl Layout {
    fn middle(self, square: Square) -> Cell {
        let first = self.frame.map_or(Cell::default(), |frame| frame.first.offset(self.spacing / 2, self.spacing / 2));
        first.offset(square.0 * self.spacing, square.1 * self.spacing)
    }

    fn has(self, square: Square) -> bool {
        self.frame
            .is_none_or(|frame| (0..frame.squares[0]).contains(&square.0) && (0..frame.squares[1]).contains(&square.1))
    }

    /// Those of a level's spawn and exit, in opposite corners.
    fn landings(self) -> Option<[Square; 2]> {
        let [right, bottom] = self.frame?.squares.map(|count| count - 1);
        let [x, y] = [right * draw(fold(self.key, 0), 2), bottom * draw(fold(self.key, 1), 2)];
        Some([Square(x, y), Square(right - x, bottom - y)])
    }

    fn is_needed(self, square: Square, axis: usize) -> bool {
        match self.frame {
            Some(frame) => is_in_tree(self.key, frame.squares, [square.0, square.1], axis),
            None => is_needed(self.key, square, axis),
        }
    }

    /// The nearest cell of any square.
    fn within(self, cell: Cell) -> Cell {
        let Some(Frame { first, squares }) = self.frame else { return cell };
        let last = first.offset(squares[0] * self.spacing - 1, squares[1] * self.spacing - 1);
        Cell::new(cell.x.clamp(first.x, last.x), cell.y.clamp(first.y, last.y))
    }
}

/// Flags for the cells of a block and its apron.
struct Sheet {
    first: Cell,
    flags: [u8; (SIDE * SIDE) as usize],
}

impl Sheet {
    fn index(&self, cell: Cell) -> Option<usize> {
        let (x, y) = (cell.x - self.first.x, cell.y - self.first.y);
        ((0..SIDE).contains(&x) && (0..SIDE).contains(&y)).then(|| (y * SIDE + x) as usize)
    }

    fn has(&self, cell: Cell, flags: u8) -> bool {
        self.index(cell).is_some_and(|at| self.flags[at] & flags != 0)
    }

    fn mark(&mut self, cell: Cell, flags: u8) {
        self.index(cell).into_iter().for_each(|at| self.flags[at] |= flags);
    }

    /// Each row holds the junction's column, so the room is one piece.
    fn room(&mut self, connect: &Connect, Plot { junction, style, size: [width, height], is_landing, key }: Plot) {
        let style = &connect.styles[style];
        let has_hollow = width.min(height) >= 2 * RIM + 3 && !is_landing && chance(fold(key, 5)) < style.hollows;
        let flags = ROOM | if style.is_rough { 0 } else { HAS_DOORS } | if has_hollow { HAS_HOLLOW } else { 0 };
        for dy in (0..height).map(|row| row - height / 2) {
            let share = |side: i32| {
                let (down, noise) =
                    (f64::from(2 * dy) / f64::from(height + 1), wiggle(2, key, Cell::new(8 * side, dy)));
                if style.is_rough { ((1.0 - down * down).sqrt() * (0.95 + 0.45 * noise)).clamp(0.0, 1.0) } else { 1.0 }
            };
            let [left, right] = [(width / 2, 0), ((width - 1) / 2, 1)]
                .map(|(cells, side)| (f64::from(cells) * share(side)).round() as i32);
            for dx in -left..=right {
                let is_spot = dx & dy & 1 == 1 && chance(fold_xy(key, dx, dy)) < style.spots;
                self.mark(junction.offset(dx, dy), flags | if is_spot { MAYBE_SPOT } else { 0 });
            }
        }
    }

    /// Goes from each point to the next along x, and then along y.
    fn way(&mut self, points: &[Cell], width: i32) {
        for (from, to) in points.iter().zip(&points[1..]) {
            for [a, b] in [[*from, Cell::new(to.x, from.y)], [Cell::new(to.x, from.y), *to]] {
                let span = |a: i32, b: i32| a.min(b) - (width - 1) / 2..=a.max(b) + width / 2;
                span(a.y, b.y).for_each(|y| span(a.x, b.x).for_each(|x| self.mark(Cell::new(x, y), WAY)));
            }
        }
    }

    fn all_around(&self, cell: Cell, reach: i32, test: impl Fn(Cell) -> bool) -> bool {
        (-reach..=reach).all(|dy| (-reach..=reach).all(|dx| test(cell.offset(dx, dy))))
    }

    fn is_hollow(&self, cell: Cell) -> bool {
        self.has(cell, HAS_HOLLOW) && self.all_around(cell, RIM, |other| self.has(other, ROOM))
    }

    fn role(&self, cell: Cell) -> Role {
        let is_open = |[dx, dy]: [i32; 2]| self.has(cell.offset(dx, dy), WAY | ROOM);
        let is_door = |[dx, dy]: [i32; 2]| {
            let ends = [[dx, dy], [-dx, -dy]];
            ends.into_iter().all(is_open)
                && !is_open([dy, dx])
                && !is_open([-dy, -dx])
                && ends.into_iter().any(|[dx, dy]| self.has(cell.offset(dx, dy), HAS_DOORS))
        };
        let has_room = || self.all_around(cell, 1, |other| self.has(other, ROOM) && !self.is_hollow(other));
        match (self.has(cell, ROOM), self.has(cell, WAY)) {
            (true, _) if self.is_hollow(cell) => Role::Hollow,
            (true, false) if self.has(cell, MAYBE_SPOT) && has_room() => Role::Spot,
            (true, _) => Role::Room,
            (false, true) if is_door([1, 0]) => Role::DoorX,
            (false, true) if is_door([0, 1]) => Role::DoorY,
            (false, true) => Role::Way,
            // Spots and hollows have room all around, so what is open here is surely walkable.
            (false, false) if FOUR.into_iter().any(is_open) => Role::Edge,
            (false, false) => Role::Rest,
        }
    }
}

/// The points of a way between two junctions, of which the second is in the next square along `axis`.
fn course(connect: &Connect, middle: Cell, from: Plot, to: Cell, axis: usize) -> Vec<Cell> {
    let (start, end) = ([from.junction.x, from.junction.y], [to.x, to.y]);
    let point = |along: i32, across: i32| if axis == 0 { Cell::new(along, across) } else { Cell::new(across, along) };
    if !connect.styles[from.style].is_rough {
        let border = [middle.x, middle.y][axis] + connect.spacing / 2;
        return vec![from.junction, point(border, start[1 - axis]), point(border, end[1 - axis]), to];
    }
    let winding = |along: i32| {
        let share = f64::from(along - start[axis]) / f64::from(end[axis] - start[axis]);
        let swing = wiggle(3, fold(from.key, 6 + axis as u32), Cell::new(along - start[axis], 0)).clamp(-1.0, 1.0)
            * f64::from(connect.spacing);
        point(
            along,
            start[1 - axis]
                + (f64::from(end[1 - axis] - start[1 - axis]) * share + swing * share * (1.0 - share)).round() as i32,
        )
    };
    (start[axis]..=end[axis]).map(winding).collect()
}

impl LandmarkPlanner<'_> {
    fn layout(&self, connect: &Connect) -> Layout {
        let frame = self.fields.coat.coast.as_ref().and_then(|coast| coast.frame);
        Layout { spacing: connect.spacing, frame, key: self.notes.connectivity_key }
    }

    /// The two ends of a finite level, which ways join.
    pub fn spawn_and_exit(&mut self) -> Option<[Cell; 2]> {
        let connect = self.rules.connect(self.preset)?;
        Some(self.layout(connect).landings()?.map(|square| self.plot(connect, square).junction))
    }

    fn plot(&mut self, connect: &Connect, square: Square) -> Plot {
        let layout = self.layout(connect);
        let work_out = |landmarks: &mut Self| {
            let (key, middle) = (square.key(layout.key), layout.middle(square));
            let is_landing = layout.landings().map_or(square == Square(0, 0), |own| own.contains(&square));
            let position = connect
                .styles
                .iter()
                .position(|style| landmarks.misfit(&style.bounds, middle.into()) == 0.0)
                .unwrap_or(0);
            let style = &connect.styles[position];
            let has_room = is_landing || chance(fold(key, 0)) < style.rooms;
            let size = [1, 2].map(|index| {
                let least = if is_landing && layout.frame.is_some() { 3 } else { 0 };
                i32::from(has_room)
                    * (style.size[0] + draw(fold(key, index), style.size[1] - style.size[0] + 1)).max(least)
            });
            // Two rooms are always two cells or more apart.
            let slack = |side: i32| {
                if is_landing {
                    0
                } else {
                    (f64::from((connect.spacing - 3) / 2 - side / 2).max(0.0) * style.wander) as i32
                }
            };
            let [dx, dy] =
                [0, 1].map(|axis| draw(fold(key, 3 + axis as u32), 2 * slack(size[axis]) + 1) - slack(size[axis]));
            Plot { junction: middle.offset(dx, dy), style: position, size, is_landing, key }
        };
        self.noted(|notes| &mut notes.plots, square, work_out)
    }

    /// The rooms and ways of the block whose top left cell is `origin`.
    fn rooms_and_ways(&mut self, connect: &Connect, origin: Cell) -> Sheet {
        let mut sheet = Sheet { first: origin.offset(-APRON, -APRON), flags: [0; _] };
        // A way may wind a little way into the squares beside its own two.
        let squares = |first: i32| {
            (first + connect.spacing / 2).div_euclid(connect.spacing) - 1
                ..=(first + SIDE + connect.spacing / 2).div_euclid(connect.spacing) + 1
        };
        let layout = self.layout(connect);
        let first = sheet.first - layout.middle(Square(0, 0));
        for square in
            squares(first.y).flat_map(|y| squares(first.x).map(move |x| Square(x, y))).filter(|&own| layout.has(own))
        {
            let plot = self.plot(connect, square);
            let style = &connect.styles[plot.style];
            sheet.room(connect, plot);
            for (axis, next) in [Square(square.0 + 1, square.1), Square(square.0, square.1 + 1)].into_iter().enumerate()
            {
                if layout.has(next)
                    && (layout.is_needed(square, axis) || chance(fold(plot.key, 8 + axis as u32)) < style.loops)
                {
                    let points = course(connect, layout.middle(square), plot, self.plot(connect, next).junction, axis);
                    sheet.way(&Vec::from_iter(points.into_iter().map(|point| layout.within(point))), style.width);
                }
            }
        }
        sheet
    }

    /// Each pair of cells of rooms and ways that share a side, in and just around a block.
    pub(super) fn connected_pairs(&mut self, connect: &Connect, origin: Cell) -> Vec<[Cell; 2]> {
        let sheet = self.rooms_and_ways(connect, origin);
        let along = || -1..BLOCK_SIDE as i32;
        let cells = along().flat_map(|y| along().map(move |x| origin.offset(x, y)));
        let pairs = cells.flat_map(|cell| [[cell, cell.offset(1, 0)], [cell, cell.offset(0, 1)]]);
        pairs.filter(|pair| pair.iter().all(|&cell| sheet.has(cell, WAY | ROOM))).collect()
    }

    /// The stamp of each cell of the block whose top left one is `origin`. `None` if nothing is connected.
    pub fn connectivity_stamps(&mut self, origin: Cell) -> Option<BlockStamps> {
        let connect = self.rules.connect(self.preset)?;
        let (sheet, mut stamps) = (self.rooms_and_ways(connect, origin), [NO_STAMP; _]);
        for (x, y) in (0..=BLOCK_SIDE).flat_map(|y| (0..=BLOCK_SIDE).map(move |x| (x, y))) {
            stamps[y * ZONE_STRIDE + x] = connect.stamps[sheet.role(origin.offset(x as i32, y as i32)) as usize]
                .map_or(NO_STAMP, |stamp| stamp as u8);
        }
        Some(stamps)
    }
}
